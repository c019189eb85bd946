//! `cargo bench`: measures mlc beside ocamlopt, gcc and clang, and reports in Markdown.

mod chart;
mod latency;
mod measure;
mod programs;
mod scale;
mod space;
mod speed;
mod table;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use programs::Program;
use tools::Tools;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const NOTHING_SELECTED: &str = "The filters select no program here.\n";

/// Measures mlc beside ocamlopt, gcc and clang. The variable MLC names another mlc binary to measure.
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Measure only the programs whose GROUP/NAME contains one of these, or your own FILE.ml,
    /// beside which FILE.c is its twin in C and FILE.in its input
    filters: Vec<String>,
    /// The sections to run [default: all, or only speed for your own programs]
    #[arg(long, value_delimiter = ',')]
    sections: Vec<Section>,
    /// Report the best of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Replace the tables in docs/performance.md, and the chart beside it
    #[arg(long, conflicts_with = "filters")]
    publish: bool,
    /// Cargo passes this under `cargo bench`, and not under `cargo test --all-targets`.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Section {
    /// CPU time and memory of the compiled programs
    Speed,
    /// Peak memory, which must stay within a bound
    Space,
    /// Time from source to result
    Latency,
    /// Compile time of very large programs
    Scale,
}

impl Options {
    fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    if !options.bench {
        return Ok(());
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
    let tools = Tools::find(&folder)?;
    let mut programs = Program::find_all()?;
    programs.retain(|program| options.selects(&program.label()));
    let own: Vec<_> = options.filters.iter().filter(|filter| filter.ends_with(".ml")).collect();
    for path in &own {
        programs.push(Program::of_user(path)?);
    }
    let sections = match &options.sections[..] {
        [] if own.is_empty() => Section::value_variants(),
        [] => &[Section::Speed],
        chosen => chosen,
    };
    let (frugal, programs): (Vec<_>, Vec<_>) =
        programs.into_iter().partition(|program| program.group == space::GROUP);
    let docs = PathBuf::from(REPOSITORY).join("docs");

    let setup = tools.describe(options.runs);
    println!("{setup}");
    for section in sections {
        let report = match section {
            Section::Speed | Section::Latency if programs.is_empty() => NOTHING_SELECTED.to_owned(),
            Section::Speed => {
                let results = speed::measure(&tools, &programs, options.runs)?;
                if let Some(svg) = chart::draw(&results) {
                    let path =
                        if options.publish { &docs } else { &folder }.join("performance.svg");
                    fs::write(&path, svg)?;
                    eprintln!("The chart is in {}", path.display());
                }
                speed::report(&results)
            }
            Section::Space if frugal.is_empty() => NOTHING_SELECTED.to_owned(),
            Section::Space => space::report(&tools, &frugal)?,
            Section::Latency => latency::report(&tools, &programs, options.runs)?,
            Section::Scale => scale::report(&tools, |name| options.selects(name))?,
        };
        println!("## {section:?}\n\n{report}");
        if options.publish {
            replace_section(&docs.join("performance.md"), "Setup", &setup)?;
            replace_section(&docs.join("performance.md"), &format!("{section:?}"), &report)?;
        }
    }
    Ok(())
}

/// Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->`.
fn replace_section(page: &Path, name: &str, text: &str) -> Result<()> {
    let (opening, closing) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let old =
        fs::read_to_string(page).with_context(|| format!("cannot read {}", page.display()))?;
    let (before, rest) =
        old.split_once(&opening).with_context(|| format!("{} lacks {opening}", page.display()))?;
    let (_, after) =
        rest.split_once(&closing).with_context(|| format!("{} lacks {closing}", page.display()))?;
    Ok(fs::write(page, format!("{before}{opening}\n{text}{closing}{after}"))?)
}

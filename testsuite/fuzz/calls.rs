//! Random sequences of calls on the library must have the same outcomes as under OCaml.
//!
//! Each file in `calls/` is an ML program that draws its calls from `Random`, which gives the same
//! numbers under both compilers. So it is compiled once, and then tries any number of seeds.

use std::path::Path;
use std::{fs, io};

use crate::mode::{Outcome, Trial};
use crate::{ocaml, parse_modes, parse_seeds, setting};

const SHARED: &str = "sequence.ml";

#[test]
fn ocaml_agrees_on_sequences_of_library_calls() -> io::Result<()> {
    if !ocaml::is_there_for("sequences of library calls")? {
        return Ok(());
    }
    let seeds = parse_seeds(&setting("MLC_FUZZ_SEEDS", "0..400"));
    let modes = parse_modes(&setting("MLC_FUZZ_MODES", "ocamlopt,o0,o2"));
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testsuite/fuzz/calls");
    let shared = fs::read_to_string(folder.join(SHARED))?;
    let mut differences = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name().into_string().expect("the names are plain");
        if name == SHARED {
            continue;
        }
        let generator = fs::read_to_string(folder.join(&name))?;
        let arguments = [seeds.start, seeds.end - 1].map(|seed| seed.to_string());
        let trial = Trial::of_files([(SHARED, &shared), (&name, &generator)], &arguments)?;
        let expected = transcript(trial.run(modes[0])?);
        assert!(
            expected.ends_with("\ndone\n"),
            "{name} did not finish: {:?}",
            expected.lines().last()
        );
        for &mode in &modes[1..] {
            let found = transcript(trial.run(mode)?);
            let difference = first_difference(&expected, &found);
            differences.extend(difference.map(|it| format!("{name} under {mode:?}, {it}")));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}

fn transcript(outcome: Outcome) -> String {
    match outcome {
        Outcome::Ended { status, output } if status.success() => {
            String::from_utf8_lossy(&output).into_owned() + "done\n"
        }
        Outcome::Ended { status, output } => {
            format!("{}{status}", String::from_utf8_lossy(&output))
        }
        Outcome::NotCompiled { message } => message,
        Outcome::TimedOut => "out of time".to_owned(),
    }
}

fn first_difference(expected: &str, found: &str) -> Option<String> {
    let (mut seed, mut found_lines) = ("at the start", found.lines());
    for line in expected.lines() {
        let other = found_lines.next().unwrap_or("nothing");
        if line != other {
            return Some(format!("{seed}:\n  expected {line}\n  found    {other}"));
        }
        if line.starts_with("seed ") {
            seed = line;
        }
    }
    None
}

//! CPU time and peak memory of each compiler's executables.

use std::process::Command;

use anyhow::Result;

use crate::measure::{self, Cost};
use crate::programs::Program;
use crate::table::{Table, number};
use crate::tools::{Compiler, Tools};

/// One spectacular ratio must not carry a mean.
pub const RATIO_CAP: f64 = 8.0;

pub struct Timing<'a> {
    pub program: &'a Program,
    costs: Vec<(Compiler, Cost)>,
}

impl Timing<'_> {
    /// How many times faster mlc's executable is than ocamlopt's.
    pub fn against_ocamlopt(&self) -> Option<f64> {
        Some(self.cpu(Compiler::Ocamlopt)? / self.cpu(Compiler::Mlc)?)
    }

    /// The same against the faster of gcc and clang.
    pub fn against_c(&self) -> Option<f64> {
        let times = self
            .costs
            .iter()
            .filter(|(compiler, _)| compiler.compiles_c())
            .map(|(_, cost)| cost.cpu);
        Some(times.reduce(f64::min)? / self.cpu(Compiler::Mlc)?)
    }

    fn cost(&self, wanted: Compiler) -> Option<Cost> {
        self.costs.iter().find(|(compiler, _)| *compiler == wanted).map(|&(_, cost)| cost)
    }

    fn cpu(&self, compiler: Compiler) -> Option<f64> {
        self.cost(compiler).map(|cost| cost.cpu)
    }
}

pub fn measure<'a>(tools: &Tools, programs: &'a [Program], runs: u32) -> Result<Vec<Timing<'a>>> {
    let mut timings = Vec::new();
    for (index, program) in programs.iter().enumerate() {
        measure::show_progress("speed", index, programs.len(), &program.label());
        let mut rivals = Vec::new();
        for compiler in Compiler::ALL {
            let source =
                if compiler.compiles_c() { program.c_twin() } else { Some(program.source.clone()) };
            if let Some(source) =
                source.filter(|_| compiler == Compiler::Mlc || tools.has(compiler))
            {
                measure::run(&mut tools.build(compiler, compiler.flags(), &source)?)?;
                rivals.push(compiler);
            }
        }
        let run = |compiler| program.run(&mut Command::new(tools.executable(compiler)));
        timings.push(Timing { program, costs: measure::interleaved(runs, &rivals, run)? });
    }
    Ok(timings)
}

pub fn groups<'a, 'b>(timings: &'a [Timing<'b>]) -> impl Iterator<Item = &'a [Timing<'b>]> {
    timings.chunk_by(|a, b| a.program.group == b.program.group)
}

pub fn capped_mean<'a>(group: &[Timing<'a>], ratio: fn(&Timing<'a>) -> Option<f64>) -> Option<f64> {
    let logarithms: Vec<f64> =
        group.iter().filter_map(ratio).map(|ratio| ratio.min(RATIO_CAP).ln()).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

pub fn report(timings: &[Timing]) -> String {
    let headings = [
        "Program",
        "mlc s",
        "ocamlopt s",
        "gcc s",
        "clang s",
        "x ocamlopt",
        "x C",
        "mlc MB",
        "ocamlopt MB",
        "gcc MB",
    ];
    let mut details = Table::new(&headings, 1);
    for timing in timings {
        let mut cells = vec![timing.program.label()];
        cells.extend(Compiler::ALL.map(|compiler| number(timing.cpu(compiler), 3)));
        cells.extend([number(timing.against_ocamlopt(), 2), number(timing.against_c(), 2)]);
        let megabytes = |compiler| number(timing.cost(compiler).map(|cost| cost.megabytes), 0);
        cells.extend([Compiler::Mlc, Compiler::Ocamlopt, Compiler::Gcc].map(megabytes));
        details.row(cells);
    }

    let mut means = Table::new(&["Group", "Programs", "x ocamlopt", "Lowest", "x C", "Lowest"], 1);
    for group in groups(timings) {
        let mut cells = vec![group[0].program.group.clone(), group.len().to_string()];
        for ratio in [Timing::against_ocamlopt, Timing::against_c] {
            let lowest = group.iter().filter_map(ratio).reduce(f64::min);
            cells.extend([number(capped_mean(group, ratio), 2), number(lowest, 2)]);
        }
        means.row(cells);
    }
    format!("{details}\nGeometric means, with each ratio capped at {RATIO_CAP}:\n\n{means}")
}

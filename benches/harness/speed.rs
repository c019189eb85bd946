//! CPU time and peak memory of each compiler's executables.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;

use crate::measure::{self, Cost};
use crate::programs::Program;
use crate::table::{Table, number};
use crate::tools::{Compiler, NATIVE, Tools};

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

    /// The same against the fastest executable of gcc and clang.
    pub fn against_c(&self) -> Option<f64> {
        let times = self
            .costs
            .iter()
            .filter(|(compiler, _)| compiler.compiles_c())
            .map(|(_, cost)| cost.cpu);
        Some(times.reduce(f64::min)? / self.cpu(Compiler::Mlc)?)
    }

    fn cost(&self, wanted: Compiler) -> Option<Cost> {
        let costs = self.costs.iter().filter(|(compiler, _)| *compiler == wanted);
        costs.map(|&(_, cost)| cost).min_by(|a, b| a.cpu.total_cmp(&b.cpu))
    }

    fn cpu(&self, compiler: Compiler) -> Option<f64> {
        self.cost(compiler).map(|cost| cost.cpu)
    }
}

pub fn measure<'a>(tools: &Tools, programs: &'a [Program], runs: u32) -> Result<Vec<Timing<'a>>> {
    let mut timings = Vec::new();
    for (index, program) in programs.iter().enumerate() {
        measure::show_progress("speed", index, programs.len(), &program.label());
        let executables = build_all(tools, program)?;
        let rivals: Vec<_> = executables.iter().collect();
        let costs =
            measure::interleaved(runs, &rivals, |(_, path)| program.run(&mut Command::new(path)))?;
        let costs = costs.into_iter().map(|(&(compiler, _), cost)| (compiler, cost)).collect();
        timings.push(Timing { program, costs });
    }
    Ok(timings)
}

/// Each C compiler makes two executables: for the baseline CPU, and for this one.
fn build_all(tools: &Tools, program: &Program) -> Result<Vec<(Compiler, PathBuf)>> {
    let mut executables = Vec::new();
    for compiler in Compiler::ALL.into_iter().filter(|&it| it == Compiler::Mlc || tools.has(it)) {
        let (source, tunings): (_, &[&[&str]]) = match program.c_twin() {
            _ if !compiler.compiles_c() => (program.source.clone(), &[&[]]),
            Some(twin) => (twin, &[&[], &[NATIVE]]),
            None => continue,
        };
        for tuning in tunings {
            let flags = [compiler.flags(), tuning].concat();
            measure::run(&mut tools.build(compiler, &flags, &source)?)?;
            let path = tools.folder.join(format!("rival-{}", executables.len()));
            fs::rename(tools.executable(compiler), &path)?;
            // gcc 12 fuses some vector sums and products whatever its flags say.
            if !tuning.is_empty() && program.run(&mut Command::new(&path)).is_err() {
                eprintln!(
                    "{}: left out a C build with {NATIVE}, whose output differs",
                    program.label()
                );
                continue;
            }
            executables.push((compiler, path));
        }
    }
    Ok(executables)
}

pub fn groups<'a, 'b>(timings: &'a [Timing<'b>]) -> impl Iterator<Item = &'a [Timing<'b>]> {
    timings.chunk_by(|a, b| a.program.group == b.program.group)
}

/// In order, and only of the programs in which all do the same work.
fn fair_ratios<'a>(group: &[Timing<'a>], ratio: fn(&Timing<'a>) -> Option<f64>) -> Vec<f64> {
    let fair = group.iter().filter(|timing| !timing.program.is_unequal());
    fair.filter_map(ratio).sorted_by(f64::total_cmp).collect()
}

pub fn capped_mean<'a>(group: &[Timing<'a>], ratio: fn(&Timing<'a>) -> Option<f64>) -> Option<f64> {
    let logarithms: Vec<f64> =
        fair_ratios(group, ratio).iter().map(|ratio| ratio.min(RATIO_CAP).ln()).collect();
    (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
}

fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some((sorted[(sorted.len() - 1) / 2] + upper) / 2.0)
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
        let mark = if timing.program.is_unequal() { " †" } else { "" };
        let mut cells = vec![timing.program.label() + mark];
        cells.extend(Compiler::ALL.map(|compiler| number(timing.cpu(compiler), 3)));
        cells.extend([number(timing.against_ocamlopt(), 2), number(timing.against_c(), 2)]);
        let megabytes = |compiler| number(timing.cost(compiler).map(|cost| cost.megabytes), 0);
        cells.extend([Compiler::Mlc, Compiler::Ocamlopt, Compiler::Gcc].map(megabytes));
        details.row(cells);
    }

    let headings =
        ["Group", "Programs", "x ocamlopt", "Median", "Lowest", "x C", "Median", "Lowest"];
    let mut means = Table::new(&headings, 1);
    for group in groups(timings) {
        let counted = group.iter().filter(|timing| !timing.program.is_unequal()).count();
        let mut cells = vec![group[0].program.group.clone(), counted.to_string()];
        for ratio in [Timing::against_ocamlopt, Timing::against_c] {
            let ratios = fair_ratios(group, ratio);
            let figures = [capped_mean(group, ratio), median(&ratios), ratios.first().copied()];
            cells.extend(figures.map(|figure| number(figure, 2)));
        }
        means.row(cells);
    }
    format!(
        "{details}\nGeometric means, with each ratio capped at {RATIO_CAP}, and without the programs in which mlc does less work (†):\n\n{means}"
    )
}

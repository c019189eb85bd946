//! Peak memory of programs that need little of what they allocate, checked against ocamlopt's.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure;
use crate::programs::Program;
use crate::table::{Table, number};
use crate::tools::{Compiler, Tools};

/// The folder of these programs, which are not timed.
pub const GROUP: &str = "space";

const LEVELS: [&str; 4] = ["-O0", "-O1", "-O2", "-O3"];

fn bound(ocamlopt_megabytes: f64) -> f64 {
    1.5 * ocamlopt_megabytes + 32.0
}

/// Fails if a program takes more than its bound.
pub fn report(tools: &Tools, programs: &[Program]) -> Result<String> {
    let headings = ["Program", "ocamlopt", "Bound", "`-O0`", "`-O1`", "`-O2`", "`-O3`", "`--jit`"];
    let (mut table, mut excessive) = (Table::new(&headings, 1), Vec::new());
    let compiler_alone = jit_footprint(tools)?;
    for (index, program) in programs.iter().enumerate() {
        measure::show_progress("space", index, programs.len(), &program.label());
        let peak = |compiler, flags: &[&str]| -> Result<f64> {
            measure::run(&mut tools.build(compiler, flags, &program.source)?)?;
            Ok(program.run(&mut Command::new(tools.executable(compiler)))?.megabytes)
        };
        let has_ocamlopt = tools.has(Compiler::Ocamlopt);
        let theirs = has_ocamlopt.then(|| peak(Compiler::Ocamlopt, &[])).transpose()?;
        let mut ours = Vec::new();
        for level in LEVELS {
            ours.push(peak(Compiler::Mlc, &[level])?);
        }
        let jit = program.run(&mut tools.jit(&program.source)?)?.megabytes;
        ours.push((jit - compiler_alone).max(0.0));

        let bound = theirs.map(bound);
        if bound.is_some_and(|bound| ours.iter().any(|&peak| peak > bound)) {
            excessive.push(program.label());
        }
        let figures = [theirs, bound].into_iter().chain(ours.into_iter().map(Some));
        let mut cells = vec![program.label()];
        cells.extend(figures.map(|megabytes| number(megabytes, 0)));
        table.row(cells);
    }
    ensure!(excessive.is_empty(), "too much memory in {}:\n{table}", excessive.join(", "));
    Ok(format!("{table}\n`--jit` leaves out the {compiler_alone:.0} MB of mlc itself.\n"))
}

fn jit_footprint(tools: &Tools) -> Result<f64> {
    let source = tools.folder.join("small.ml");
    fs::write(&source, "let () = List.iter print_endline (List.init 10 string_of_int)")?;
    Ok(measure::cost_of(&mut tools.jit(&source)?)?.megabytes)
}

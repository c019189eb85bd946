//! How long a user waits between source and result, in elapsed time.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{self, Cost};
use crate::programs::Program;
use crate::table::{Table, number};
use crate::tools::{Compiler, Tools};

const SCRIPT: &str = "let squares = List.map (fun n -> n * n) [1; 2; 3; 4]
let total = List.fold_left ( + ) 0 squares
let () = Printf.printf \"%d\\n\" total
";
/// The script is so quick that it needs more runs than the benchmarks do.
const SCRIPT_RUNS: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    MlcO0,
    MlcO2,
    Jit,
    Ocamlopt,
    OcamloptExecutable,
}

pub fn report(tools: &Tools, programs: &[Program], runs: u32) -> Result<String> {
    let mut steps = vec![Step::MlcO0, Step::MlcO2, Step::Jit];
    if tools.has(Compiler::Ocamlopt) {
        steps.extend([Step::Ocamlopt, Step::OcamloptExecutable]);
    }
    let mut costs = Vec::new();
    for (index, program) in programs.iter().enumerate() {
        measure::show_progress("latency", index, programs.len(), &program.label());
        costs.extend(measure::interleaved(runs, &steps, |step| take(step, tools, program))?);
    }
    let total = |wanted: &[Step]| {
        costs
            .iter()
            .filter(|(step, _)| wanted.contains(step))
            .map(|(_, cost)| cost.elapsed)
            .reduce(|a, b| a + b)
    };

    let script = time_script(tools)?;
    let mut table =
        Table::new(&["Task", "With mlc", "With OCaml", "mlc s", "OCaml s", "mlc / OCaml"], 3);
    let mut row =
        |task: &str, ours: &str, theirs: &str, our_time: Option<f64>, their_time: Option<f64>| {
            let ratio = our_time.zip(their_time).map(|(ours, theirs)| ours / theirs);
            let figures = [number(our_time, 3), number(their_time, 3), number(ratio, 2)];
            table.row([task, ours, theirs].map(String::from).into_iter().chain(figures).collect());
        };
    let (run, build) = (
        format!("Run {} benchmarks", programs.len()),
        format!("Build {} benchmarks", programs.len()),
    );
    row(
        "Run a three-line script",
        "`--jit`",
        "`ocaml`",
        script.first().copied(),
        script.get(1).copied(),
    );
    row(
        &run,
        "`--jit`",
        "`ocamlopt`, then run",
        total(&[Step::Jit]),
        total(&[Step::Ocamlopt, Step::OcamloptExecutable]),
    );
    row(&build, "`-O0`", "`ocamlopt`", total(&[Step::MlcO0]), total(&[Step::Ocamlopt]));
    row(&build, "`-O2`", "`ocamlopt`", total(&[Step::MlcO2]), total(&[Step::Ocamlopt]));
    Ok(table.to_string())
}

fn take(step: Step, tools: &Tools, program: &Program) -> Result<Cost> {
    let build =
        |compiler, flags| measure::cost_of(&mut tools.build(compiler, flags, &program.source)?);
    match step {
        Step::MlcO0 => build(Compiler::Mlc, &["-O0"]),
        Step::MlcO2 => build(Compiler::Mlc, &["-O2"]),
        Step::Jit => program.run(&mut tools.jit(&program.source)?),
        Step::Ocamlopt => build(Compiler::Ocamlopt, Compiler::Ocamlopt.flags()),
        Step::OcamloptExecutable => {
            program.run(&mut Command::new(tools.executable(Compiler::Ocamlopt)))
        }
    }
}

/// The time under `mlc --jit`, then under `ocaml` if it is installed.
fn time_script(tools: &Tools) -> Result<Vec<f64>> {
    let script = tools.folder.join("script.ml");
    fs::write(&script, SCRIPT)?;
    let rivals: &[_] = if tools.has(Compiler::Ocamlopt) {
        &[Compiler::Mlc, Compiler::Ocamlopt]
    } else {
        &[Compiler::Mlc]
    };
    let costs = measure::interleaved(SCRIPT_RUNS, rivals, |rival| {
        let (cost, output) = match rival {
            Compiler::Mlc => measure::run(&mut tools.jit(&script)?)?,
            _ => measure::run(Command::new("ocaml").arg(&script))?,
        };
        ensure!(output == b"30\n", "{} printed the wrong sum", script.display());
        Ok(cost)
    })?;
    Ok(costs.iter().map(|(_, cost)| cost.elapsed).collect())
}

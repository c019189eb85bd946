//! Turns each program under `testsuite/` into tests. `testsuite/README.md` describes the files.

mod case;
mod programs;
#[expect(dead_code, reason = "the tests in cli/ use the rest")]
mod sandbox;
mod snapshots;
mod tour;

use case::Case;
use libtest_mimic::{Arguments, Trial};
use programs::Mode;
use std::path::Path;

fn main() {
    let cases = Case::all_under(&Path::new(sandbox::REPOSITORY).join("testsuite"));
    let mut trials: Vec<Trial> = cases.iter().flat_map(trials).collect();
    trials.push(trial("tour".into(), tour::listings_are_true));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trials(case: &Case) -> Vec<Trial> {
    let single = |test: fn(&Case)| {
        let case = case.clone();
        vec![trial(case.name.clone(), move || test(&case))]
    };
    if case.name.starts_with("passes/") {
        single(snapshots::pass)
    } else if case.name.starts_with("diagnostics/") {
        single(snapshots::diagnostic)
    } else if case.name.starts_with("signatures/") {
        single(snapshots::signature)
    } else if case.name.starts_with("toplevel/") {
        single(snapshots::session)
    } else if case.file("line").exists() {
        single(programs::is_refused)
    } else {
        let in_mode = |mode: Mode| {
            let case = case.clone();
            trial(format!("{}::{mode:?}", case.name), move || programs::runs(&case, mode))
        };
        let applies = |mode: &Mode| match mode {
            Mode::Uniform => !case.file("specialised").exists(),
            Mode::AArch64 => !case.file("host").exists(),
            _ => true,
        };
        let is_due = |mode: &Mode| is_due(case, *mode);
        Mode::ALL.into_iter().filter(applies).filter(is_due).map(in_mode).collect()
    }
}

/// The slowest modes differ from `-O2` only in the back end. A program that is about something else
/// runs in one of them, which its name decides.
fn is_due(case: &Case, mode: Mode) -> bool {
    const SLOWEST: [Mode; 3] = [Mode::Jit, Mode::AArch64, Mode::Large];
    const BACK_END: [&str; 6] =
        ["concurrency/", "lanes/", "regressions/", "runtime/", "space/", "stubs/"];
    let turn = case.name.bytes().map(usize::from).sum::<usize>() % SLOWEST.len();
    !SLOWEST.contains(&mode)
        || mode == SLOWEST[turn]
        || BACK_END.iter().any(|folder| case.name.starts_with(folder))
        || std::env::var_os("MLC_ALL_MODES").is_some()
}

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

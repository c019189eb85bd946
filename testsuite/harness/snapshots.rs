//! Compares what mlc says with stored text. With `MLC_BLESS=1`, stores it instead.

use crate::case::Case;
use crate::sandbox::{MLC, run};
use itertools::Itertools;
use similar::TextDiff;
use std::path::Path;
use std::{env, fs};

const LONGEST_DIFFERENCE: usize = 60;

pub fn diagnostic(case: &Case) {
    let outcome = case.compile(&case.sandbox(), "-O0 -o program");
    assert!(matches!(outcome.status.code(), Some(0 | 1)), "{}", outcome.stderr);
    assert!(!outcome.stderr.is_empty(), "mlc reported nothing");
    snapshot(&case.file("stderr"), &outcome.stderr);
}

/// The stored text is what `ocamlopt -i` prints, so it is never rewritten.
pub fn signature(case: &Case) {
    let outcome = case.compile(&case.sandbox(), "--emit=types");
    assert_same(
        &fs::read(case.file("out")).unwrap(),
        outcome.success().as_bytes(),
        "the signature",
    );
}

/// The stored text is what `ocaml` answers, so it is never rewritten.
pub fn session(case: &Case) {
    let sandbox = case.sandbox();
    let mut command = sandbox.command(MLC);
    command.args(["--repl", "--verify-ir"]).env("MLC_GC_STRESS", "1").env("MLC_STACK_SIZE", "8M");
    let outcome = run(&mut command, &fs::read(case.file("ml")).unwrap());
    assert_eq!(outcome.stderr, "");
    assert_same(&fs::read(case.file("out")).unwrap(), outcome.success().as_bytes(), "the answers");
}

/// Shows the first change that a pass makes, and checks that the program's output survives it.
pub fn pass(case: &Case) {
    let pass = case.source_name().split('.').next().unwrap();
    let sandbox = case.sandbox();
    let outcome = case.compile(&sandbox, "--jit --print-after=all");
    let without = case.compile(&sandbox, "--jit -O0");
    assert_same(without.success().as_bytes(), outcome.success().as_bytes(), "the output");

    // The source lies beside the snapshot, so its lines are left out.
    let is_quote =
        |line: &&str| line.trim_start().starts_with("(* ") && !line.starts_with("(* after ");
    let log: String = outcome.stderr.split_inclusive('\n').filter(|line| !is_quote(line)).collect();
    let (before, after) = first_change(&log, pass);
    snapshot(
        &case.file("ir"),
        &format!("(* before {pass} *)\n{before}\n(* after {pass} *)\n{after}"),
    );
}

/// The IR on either side of the first run of `pass` that changed it, in a `--print-after=all` log.
fn first_change<'a>(log: &'a str, pass: &str) -> (&'a str, &'a str) {
    let stages = log.split("(* after ").filter_map(|stage| stage.split_once(" *)\n"));
    let change = stages.tuple_windows().find_map(|((_, before), (name, after))| {
        (name == pass && before != after).then_some((before, after))
    });
    change.unwrap_or_else(|| panic!("the pass `{pass}` changed nothing"))
}

pub fn snapshot(path: &Path, actual: &str) {
    if env::var_os("MLC_BLESS").is_some() {
        fs::write(path, actual).unwrap();
    } else {
        let subject = format!("{} (MLC_BLESS=1 updates it)", path.display());
        assert_same(&fs::read(path).unwrap_or_default(), actual.as_bytes(), &subject);
    }
}

#[track_caller]
pub fn assert_same(expected: &[u8], actual: &[u8], subject: &str) {
    if expected != actual {
        let [expected, actual] = [expected, actual].map(String::from_utf8_lossy);
        let difference = TextDiff::from_lines(&*expected, &*actual);
        let difference = difference.unified_diff().header("expected", "actual").to_string();
        panic!("{subject} differs:\n{}", difference.lines().take(LONGEST_DIFFERENCE).join("\n"));
    }
}

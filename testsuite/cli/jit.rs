//! `--jit`, and mlc as the interpreter of a script.

use crate::assert_contains;
use crate::sandbox::{MLC, Sandbox, run};

const ECHO: &str = "let () = Array.iter (Printf.printf \"<%s>\") Sys.argv";

#[test]
fn needs_no_tools_and_leaves_no_files() {
    let sandbox = Sandbox::with_gcd();
    let outcome =
        run(sandbox.command(MLC).args(["--jit", "gcd.ml"]).env_clear().env("PATH", ""), b"");
    assert_eq!(outcome.success(), "6");
    assert_eq!(sandbox.files(), ["gcd.ml"]);
}

#[test]
fn passes_arguments_and_status() {
    let sandbox = Sandbox::with(&[("echo.ml", &format!("{ECHO}; exit 7"))]);
    let outcome = sandbox.mlc("--jit echo.ml -- -unsafe --help two");
    assert_eq!(outcome.stdout, b"<echo.ml><-unsafe><--help><two>");
    assert_eq!(outcome.status.code(), Some(7));
}

#[test]
fn reads_the_source_from_standard_input() {
    assert_eq!(Sandbox::new().shell("echo 'print_int (6 * 7)' | mlc --jit -").success(), "42");
}

#[test]
fn runs_a_script_with_its_arguments() {
    let sandbox = Sandbox::with(&[("text", &format!("#!/usr/bin/env -S mlc --jit\n{ECHO}"))]);
    let outcome = sandbox.shell("install text echo && ./echo -o 'a b' c.ml");
    assert_eq!(outcome.success(), "<./echo><-o><a b><c.ml>");
}

#[test]
fn dump_code_lists_addresses_bytes_and_instructions() {
    let outcome = Sandbox::with_gcd().mlc("--jit --dump-code gcd.ml");
    assert_eq!(outcome.success(), "6");
    assert_contains(&outcome.stderr, &["Gcd.gcd:\n  0x", "div", " ret", " Gcd.gcd\n"]);
}

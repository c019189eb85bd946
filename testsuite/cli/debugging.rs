//! gdb, symbols, and the places of exceptions.

use crate::assert_contains;
use crate::sandbox::Sandbox;

const SCALE: &str = "\
let scale count factor =
  let doubled = count * 2 in
  let result = float_of_int doubled *. factor in
  print_float result;
  result
let outer count = 1. +. scale count 1.5
let () = print_float (outer 21)
";

#[test]
fn gdb_breaks_on_a_line_and_prints_locals() {
    let sandbox = Sandbox::with(&[("scale.ml", SCALE)]);
    sandbox.mlc("-O0 -g scale.ml").success();
    let commands =
        ["break scale.ml:4", "run", "backtrace", "print doubled", "print factor", "print result"];
    let session =
        sandbox.shell(&format!("gdb -nx -batch -ex '{}' ./scale", commands.join("' -ex '")));
    assert_contains(
        &session.success(),
        &["scale (count=21", "outer (", "scale.ml:6", "$1 = 42", "$2 = 1.5", "$3 = 63"],
    );
}

#[test]
fn symbols_are_readable_without_debug_information() {
    let symbols = Sandbox::with_gcd().shell("mlc gcd.ml && nm gcd").success();
    assert!(symbols.lines().any(|line| line.contains(" t ") && line.contains("gcd")), "{symbols}");
}

#[test]
fn an_uncaught_exception_says_where_it_was_raised() {
    let source = "exception Stop of int\nlet f n =\n  raise (Stop n)\nlet () = f 3";
    let sandbox = Sandbox::with(&[("stop.ml", source)]);
    for line in ["mlc -g stop.ml && ./stop", "mlc -g --jit stop.ml"] {
        let outcome = sandbox.shell(line);
        assert_eq!(outcome.status.code(), Some(2));
        assert_contains(&outcome.stderr, &["Fatal error: exception Stop.Stop(3)", "stop.ml:3"]);
    }
}

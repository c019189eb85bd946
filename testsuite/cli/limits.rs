//! Programs that are too wide or have too many instances are refused, and long ones still work.

use crate::{Sandbox, assert_contains};
use itertools::Itertools;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).join("\n")
}

#[track_caller]
fn assert_refused(source: &str, message: &str) {
    let outcome = Sandbox::with(&[("large.ml", source)]).mlc("--error-format=short large.ml");
    assert_contains(outcome.refusal(), &["large.ml:", message]);
}

/// A record and a closure that are too wide for a header's counts, alive across collections.
#[test]
fn a_block_may_have_any_width() {
    let fields = lines(1100, |n| format!("s{n} : int list; i{n} : int;"));
    let values = lines(1100, |n| format!("s{n} = [k + {n}]; i{n} = k;"));
    let locals = lines(1100, |n| format!("let x{n} = Sys.opaque_identity r.s{n} in"));
    let sum = lines(1100, |n| format!("+ List.hd x{n}"));
    let source = format!(
        "type t = {{ {fields} }}
         let make k = Sys.opaque_identity {{ {values} }}
         let capture r = {locals} Sys.opaque_identity (fun () -> r.i1100 {sum})
         let records = List.init 3 make
         let () = Gc.full_major ()
         let closures = List.map capture records
         let () = Gc.full_major (); List.iter (fun f -> Printf.printf \"%d \" (f ())) closures"
    );
    let outcome = Sandbox::with(&[("wide.ml", &source)]).mlc("--jit -O0 --verify-ir wide.ml");
    assert_eq!(outcome.success(), "605550 606651 607752 ");
}

#[test]
fn instances_that_double_are_refused() {
    let functions = lines(40, |n| format!("let f{n} x = f{0} (x, 1); f{0} [x]", n - 1));
    assert_refused(&format!("let f0 _ = () {functions} let () = f40 1"), "too many copies");
    let values =
        lines(40, |n| format!("let v{n} = (fun x -> fst v{0} (x, 1); fst v{0} [x]), 0", n - 1));
    assert_refused(&format!("let v0 = ignore, 0 {values} let () = fst v40 1"), "too many copies");
}

/// The function is long enough to be cut into pieces, across which values and exceptions must pass.
#[test]
fn a_long_function_keeps_its_meaning() {
    let chain = lines(2000, |n| {
        format!("let x{n} = if x{0} = stop then raise Exit else x{0} + 1 in", n - 1)
    });
    let source = format!(
        "let f x0 stop = try {chain} x2000 + x1000 + x0 with Exit -> -1
         let () = Printf.printf \"%d %d\" (f 1 0) (f 1 1500)"
    );
    let outcome = Sandbox::with(&[("long.ml", &source)]).mlc("--jit -O0 --verify-ir long.ml");
    assert_eq!(outcome.success(), "3003 -1");
}

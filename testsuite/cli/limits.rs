//! Programs that are very wide or long, or would have endless instances, still work.

use crate::{Sandbox, assert_contains};
use itertools::Itertools;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).join("\n")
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

/// Each definition uses the one before it at two new types. At run time it takes one of the ways.
#[test]
fn instances_that_double_become_uniform() {
    let run = |source: String| {
        Sandbox::with(&[("large.ml", &source)]).mlc("--jit -O0 large.ml").success()
    };
    let choose = |name: &str, n: usize| {
        format!(
            "if k mod 2 = 0 then fst ({name}{n} (k / 2) (x, 1)) else List.hd ({name}{n} (k / 2) [x])"
        )
    };
    let functions = lines(40, |n| format!("let f{n} k x = {}", choose("f", n - 1)));
    assert_eq!(
        run(format!("let f0 _ x = x {functions} let () = print_float (f40 12345 1.5)")),
        "1.5"
    );
    let values = lines(40, |n| format!("let v{n} = (fun k x -> {}), 0", choose("fst v", n - 1)));
    let first = "let v0 = (fun _ x -> x), 0";
    assert_eq!(run(format!("{first} {values} let () = print_float (fst v40 12345 1.5)")), "1.5");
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

#[test]
fn a_tail_call_that_is_too_wide_for_a_thread_is_an_error() {
    let (params, args) =
        (lines(2100, |n| format!("x{n}")), lines(2100, |n| format!("x{}", n % 2100 + 1)));
    let source = format!(
        "let[@inline never] rec f k {params} = if k = 0 then x1 else g (k - 1) {args}
         and[@inline never] g k {params} = if k = 0 then x2 else f (k - 1) {args}
         let () = Thread.join (Thread.create ignore ()); print_int (f (read_int ()) {})",
        lines(2100, |n| n.to_string())
    );
    let outcome = Sandbox::with(&[("wide.ml", &source)]).mlc("-O0 --error-format=short wide.ml");
    assert_contains(outcome.refusal(), &["wide.ml:", "a tail call can pass at most 2046 values"]);
}

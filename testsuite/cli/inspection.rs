//! Watching the compiler work.

use crate::assert_contains;
use crate::sandbox::Sandbox;

#[test]
fn each_stage_is_readable_and_deterministic() {
    let sandbox = Sandbox::with_gcd();
    for stage in ["ast", "typed", "types", "specialised", "knf", "opt", "closure", "llvm", "asm"] {
        let text = sandbox.mlc(&format!("--emit={stage} gcd.ml")).success();
        assert_contains(&text, &["gcd"]);
        assert_eq!(sandbox.mlc(&format!("--emit={stage} gcd.ml -o text")).success(), "");
        assert_eq!(sandbox.read("text"), text.as_bytes(), "{stage}");
    }
}

#[test]
fn types_are_printed_as_ocaml_prints_them() {
    let sandbox = Sandbox::with(&[("twice.ml", "let twice f x = f (f x)")]);
    assert_eq!(sandbox.mlc("-i twice.ml").success(), "val twice : ('a -> 'a) -> 'a -> 'a\n");
}

/// The lists share their type and a function, but only one passes through an existential or `==`.
#[test]
fn a_value_is_slowed_only_by_what_it_meets() {
    let source = "type entry = Entry : 'a * ('a -> int) -> entry
        let samples = List.map float [1] and limits = List.map float [2]
        let log = [Entry (limits, List.length)] and reversed = List.rev limits
        let points = List.rev [(1., 2.)] and marked = List.rev [(3., 4.)]
        let () = print_float (List.hd (List.rev samples) +. fst (List.hd points))
        let () = assert (List.memq (List.hd marked) marked)";
    let listing = Sandbox::with(&[("flow.ml", source)]).mlc("--emit=specialised flow.ml").success();
    assert_contains(
        &listing,
        &["(samples : float list)", "(limits : uniform)", "(reversed : float list)"],
    );
    assert_contains(
        &listing,
        &["(points : (float * float) list)", "(marked : (float * float)! list)"],
    );
}

#[test]
fn each_listed_pass_can_be_printed() {
    let sandbox = Sandbox::with_gcd();
    let listing = sandbox.mlc("--list-passes").success();
    assert_contains(&listing, &["inline"]);
    for (pass, _summary) in listing.lines().map(|line| line.split_once(' ').unwrap()) {
        let outcome = sandbox.mlc(&format!("-O3 -c --print-after={pass} gcd.ml"));
        assert_contains(&outcome.stderr, &[&format!("(* after {pass} *)"), "gcd"]);
    }
}

#[test]
fn a_listing_can_be_limited_to_one_function() {
    let listing = Sandbox::with_gcd().mlc("--emit=knf --function gcd gcd.ml").success();
    let headings: Vec<_> = listing.lines().filter(|line| line.starts_with("let ")).collect();
    assert_eq!(headings, ["let gcd (a : int, b : int) : int ="]);
}

const HELPERS: &str = "let twice x = 2 * x
let unused x = x
let[@inline never] other x = x * x + 77
let[@inline never] step x =
  let y = twice x in
  y lxor (y lsr 3)
let () = print_int (step (read_int ()) + other (read_int ()))";

#[test]
fn every_listing_can_be_limited_to_a_function_that_exists() {
    let sandbox = Sandbox::with(&[("a.ml", HELPERS)]);
    for stage in ["ast", "types", "typed", "specialised", "knf", "opt", "closure", "llvm", "asm"] {
        let listing = sandbox.mlc(&format!("--emit={stage} --function step a.ml")).success();
        assert!(listing.contains("step") && !listing.contains("other"), "{listing}");
        let outcome = sandbox.mlc(&format!("--emit={stage} --function stpe a.ml"));
        assert_contains(outcome.refusal(), &["no such function: `stpe`"]);
    }
    let code =
        sandbox.shell("echo 1 2 | mlc --jit --dump-code --function A.step,twice a.ml").stderr;
    assert_contains(&code, &["A.step:", "`twice` was inlined into `step`"]);
    assert!(!code.contains("A.other:"), "{code}");
}

#[test]
fn a_function_may_be_named_with_its_inner_module() {
    let source = "module M = struct let[@inline never] next x = x + 1 end
        let () = print_int (M.next (read_int ()))";
    let sandbox = Sandbox::with(&[("a.ml", source)]);
    for stage in ["types", "specialised", "closure"] {
        let listing = sandbox.mlc(&format!("--emit={stage} --function A.M.next a.ml")).success();
        assert!(listing.contains("next") && !listing.contains("read_int"), "{listing}");
    }
}

#[test]
fn listings_quote_the_source_and_say_where_a_function_went() {
    let sandbox = Sandbox::with(&[("a.ml", HELPERS)]);
    for stage in ["opt", "closure", "llvm", "asm"] {
        assert_contains(
            &sandbox.mlc(&format!("--emit={stage} --function step,twice,unused a.ml")).success(),
            &[
                "a.ml:6: y lxor (y lsr 3)",
                "`twice` was inlined into `step`",
                "`unused` has no code",
            ],
        );
    }
}

#[test]
fn printing_after_all_passes_skips_those_that_change_nothing() {
    let log = Sandbox::with_gcd().mlc("-c --print-after=all --function gcd gcd.ml").stderr;
    let stages: Vec<_> = log.split("(* after ").filter_map(|it| it.split_once(" *)\n")).collect();
    assert!(stages.iter().any(|(pass, _)| *pass == "loops"), "{log}");
    assert!(stages.windows(2).all(|pair| pair[0].1 != pair[1].1), "{log}");
}

#[test]
fn a_pass_can_be_disabled() {
    let outcome = Sandbox::with_gcd().mlc("--jit --disable-pass inline --print-after=all gcd.ml");
    assert_eq!(outcome.success(), "6");
    assert!(outcome.stderr.contains("(* after ") && !outcome.stderr.contains("after inline "));
}

#[test]
fn time_reports_each_phase() {
    let sandbox = Sandbox::with_gcd();
    assert_contains(&sandbox.mlc("--time gcd.ml").stderr, &["parse and type", "link", "total"]);
    assert_contains(&sandbox.mlc("--time --jit gcd.ml").stderr, &["machine code", "run"]);
}

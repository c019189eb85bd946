//! A large program shares its equal functions, and is compiled in parts.

use crate::Sandbox;
use itertools::Itertools;

const MODULES: usize = 120;

/// Exceptions, results that do not fit in registers, and collections all cross between its parts.
fn program() -> Sandbox {
    let module = |n: usize| {
        format!(
            "module M{n} = struct
               module S = Set.Make (struct type t = string * int let compare = compare end)
               let[@inline never] rec step k (a, b, c) (d, e) =
                 if k = 0 then raise (Stop [a + {n}])
                 else if k mod 50 = 0 then Gc.minor ();
                 let set = S.of_list (List.init 5 (fun i -> string_of_int (i * k), a)) in
                 let (a, b, c), (d, e) = M{}.step (k - 1) (b, c, d) (e, a + S.cardinal set) in
                 (a + snd (S.min_elt set), b, c), (d, e)
             end",
            n - 1
        )
    };
    let source = format!(
        "exception Stop of int list
         module M0 = struct let step _ x y = x, y end
         {}
         let run k = match M{MODULES}.step k (1, 2, 3) (4, 5) with
           | (a, b, c), (d, e) -> Printf.printf \"%d %d %d %d %d, \" a b c d e
           | exception Stop l -> List.iter print_int l
         let () = run 1000; run 100",
        (1..=MODULES).map(module).join("\n")
    );
    Sandbox::with(&[("large.ml", &source)])
}

const OUTPUT: &str = "7381 122 123 124 125, 121";

#[test]
fn parts_work_together_however_they_are_linked() {
    let sandbox = program();
    sandbox.mlc("-w -a --as-large -c large.ml").success();
    assert!(sandbox.shell("nm large.o").success().contains("mlc.frames.2"), "it has several parts");
    assert_eq!(sandbox.shell("mlc large.o && MLC_GC_STRESS=1 ./large").success(), OUTPUT);
    assert_eq!(sandbox.mlc("-w -a --as-large --jit large.ml").success(), OUTPUT);
    assert_eq!(sandbox.shell("mlc -w -a --as-large -O0 -g large.ml && ./large").success(), OUTPUT);
}

/// Under any cap on memory, mlc uses one core.
#[test]
fn the_number_of_cores_does_not_change_the_executable() {
    let sandbox = program();
    sandbox.mlc("-w -a --as-large large.ml -o many").success();
    sandbox.shell("ulimit -v 16000000 && mlc -w -a --as-large large.ml -o one").success();
    assert!(sandbox.read("many") == sandbox.read("one"));
    assert_eq!(sandbox.execute("many").success(), OUTPUT);
}

#[test]
fn applications_of_a_functor_share_their_code() {
    let listing = program().mlc("-w -a --emit=opt large.ml").success();
    assert_eq!(listing.lines().filter(|line| line.starts_with("let rotate")).count(), 1);
}

#[test]
fn updates_of_a_wide_record_share_their_code() {
    let each = |line: fn(usize) -> String| (0..300).map(line).join("\n");
    let source = format!(
        "type t = {{ {} }}
         let update r = function {} | _ -> r
         let first = {{ {} }}
         let last = List.fold_left update first (List.init 600 (fun k -> k mod 300))
         let () = List.iter print_int (first.f7 @ last.f7 @ last.f299)",
        each(|n| format!("f{n} : int list;")),
        each(|n| format!("| {n} -> {{ r with f{n} = {n} :: r.f{n} }}")),
        each(|n| format!("f{n} = [0];")),
    );
    let sandbox = Sandbox::with(&[("wide.ml", &source)]);
    for stage in ["typed", "knf"] {
        assert!(sandbox.mlc(&format!("--emit={stage} wide.ml")).success().len() < 500_000);
    }
    for mode in ["-O2", "--uniform"] {
        let outcome =
            sandbox.shell(&format!("mlc --verify-ir {mode} wide.ml && MLC_GC_STRESS=1 ./wide"));
        assert_eq!(outcome.success(), "07702992990");
    }
}

//! What the language promises of the code that it is compiled to.

use crate::{Sandbox, assert_contains};

/// The assembly for a `largest` with this annotation on its elements, used at `float`.
fn assembly_of_largest(element: &str) -> String {
    let source = format!(
        "let[@inline never] rec largest ((best, count) : {element} * int) = function
           | [] -> (best, count)
           | x :: rest -> largest (if x > best then (x, count + 1) else (best, count)) rest
         let best, count = largest (Sys.opaque_identity (0., 0)) (Sys.opaque_identity [1.; 3.; 2.])
         let () = print_int (truncate best + count)"
    );
    let sandbox = Sandbox::with(&[("twin.ml", &source)]);
    sandbox.shell("mlc --emit=asm twin.ml | grep -v ' twin.ml:.*: '").success()
}

#[test]
fn a_polymorphic_function_compiles_like_its_specialised_twin() {
    let polymorphic = assembly_of_largest("'any ");
    assert_contains(&polymorphic, &["largest"]);
    assert_eq!(polymorphic, assembly_of_largest("float"));
}

#[test]
fn float_loops_allocate_nothing() {
    let source = r#"
        type point = { x : float; y : float }
        type body = { mutable mass : float; mutable place : point; name : string }
        let[@inline never] rotate (x, y) = (y, x +. 1.)
        let[@inline never] shift p = { x = p.y; y = p.x +. 1. }
        let body = Sys.opaque_identity { mass = 0.; place = { x = 0.; y = 0. }; name = "" }
        let allocates step =
          let before = Gc.minor_words () in
          for i = 1 to 100_000 do step (float i) done;
          Printf.printf "%b " (Gc.minor_words () -. before > 100.)
        let total = ref 0. and pair = ref (0., 0.) and list = ref []
        let () =
          allocates (fun x -> let sum = ref x in for _ = 1 to 3 do sum := !sum *. x done; total := !total +. !sum);
          allocates (fun _ -> pair := rotate !pair);
          allocates (fun x -> body.mass <- body.mass +. x; body.place <- shift body.place);
          allocates (fun x -> list := x :: !list);
          ignore (Sys.opaque_identity (!total, !pair, !list))"#;
    let sandbox = Sandbox::with(&[("floats.ml", source)]);
    sandbox.mlc("floats.ml").success();
    assert_eq!(sandbox.execute("floats").success(), "false false false true ");
}

#[test]
fn endless_recursion_does_not_become_a_loop() {
    let source = r#"
        let rec count n = 1 + count (n + 1)
        let rec factorial n = if n = 1 then 1 else n * factorial (n - 1)
        let rec ping n = 1 + pong (n + 1) and pong n = 2 + ping n
        let rec unhandled n = 1 + unhandled n
        let attempt f = try print_int (f 0) with Stack_overflow -> print_string "overflow "
        let () = List.iter attempt [count; factorial; ping]; ignore (unhandled 0)"#;
    let sandbox = Sandbox::with(&[("endless.ml", source)]);
    sandbox.mlc("endless.ml").success();
    let outcome = sandbox.shell("MLC_STACK_SIZE=1M exec ./endless");
    assert_eq!(outcome.stdout, b"overflow overflow overflow ");
    assert_contains(&outcome.stderr, &["Fatal error: exception Stack_overflow"]);
}

#[test]
fn one_executable_runs_its_lanes_on_any_x86() {
    let programs = [
        (
            "lanes",
            include_str!("../lanes/scratch_arrays.ml"),
            include_str!("../lanes/scratch_arrays.out"),
        ),
        (
            "vectors",
            include_str!("../lanes/inner_loops.ml"),
            include_str!("../lanes/inner_loops.out"),
        ),
        (
            "lanes",
            include_str!("../lanes/order_of_effects.ml"),
            include_str!("../lanes/order_of_effects.out"),
        ),
    ];
    for (pass, source, expected) in programs {
        let sandbox = Sandbox::with(&[("main.ml", source)]);
        let assembly = sandbox.mlc("--target x86_64-linux-gnu --emit=asm main.ml").success();
        assert_contains(
            &assembly,
            &[&format!("{pass}.Avx2"), "%ymm", &format!("{pass}.Avx512"), "%zmm"],
        );
        if cfg!(target_arch = "x86_64") {
            sandbox.mlc("main.ml").success();
            for cpu in ["qemu64", "max,avx512f=off"] {
                assert_eq!(
                    sandbox.shell(&format!("qemu-x86_64 -cpu {cpu} main")).success(),
                    expected
                );
            }
        }
    }
}

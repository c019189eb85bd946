//! gdb, symbols, and the places of exceptions.

use crate::sandbox::Sandbox;
use crate::{GCD, assert_contains};

const SCALE: &str = "\
let scale count factor =
  let step = 2 in
  let unused = 0.25 in
  let count = count * step in
  let add k =
    let sum = k + count in
    sum in
  float_of_int (add 1) *. factor
let outer count = 1. +. scale count 1.5
let () = print_float (outer 21)
";

/// What gdb prints when it runs these commands on `main.ml`.
fn debug(source: &str, commands: &[&str]) -> String {
    let sandbox = Sandbox::with(&[("main.ml", source)]);
    sandbox.mlc("-O0 -g --verify-ir main.ml").success();
    let gdb = "gdb -nx -batch -iex 'add-auto-load-safe-path .'";
    sandbox.shell(&format!("{gdb} -ex '{}' ./main", commands.join("' -ex '"))).success()
}

#[test]
fn gdb_breaks_on_a_line_and_shows_ml_frames() {
    assert_contains(
        &debug(SCALE, &["break main.ml:7", "run", "backtrace"]),
        &[
            "add (k=1) at main.ml:7",
            "scale (count=21, factor=1.5) at main.ml:8",
            "outer (count=21) at main.ml:9",
        ],
    );
}

#[test]
fn gdb_prints_constant_unused_hidden_and_captured_locals() {
    let commands = ["break main.ml:7", "run", "print sum", "print count", "up"];
    let in_caller = ["print step", "print unused", "print count", "print factor"];
    assert_contains(
        &debug(SCALE, &[&commands[..], &in_caller].concat()),
        &["$1 = 43\n$2 = 42\n", "$3 = 2\n$4 = 0.25\n$5 = 42\n$6 = 1.5\n"],
    );
}

#[test]
fn gdb_prints_values_as_they_are_written() {
    let source = r#"type shape = Dot | Circle of float | Box of int * int | Named of { label : string; inner : shape }
        type colour = Red | Green | Blue
        type user = { id : int; name : string; mutable tags : string list }
        exception Bad of int * string
        let primes = [2; 3; 5]
        let show n text =
          let words = String.split_on_char ' ' text and pair = (n, 1.5) in
          let user = { id = n; name = text; tags = words } and some = Some (-n) and none : string option = None in
          let shapes = [| Dot; Circle 2.; Named { label = "box"; inner = Box (n, 4) } |] and colour = Blue in
          let failure = Bad (n, "x") and count = ref n in
          let tagged : [ `Pair of int * string ] = `Pair (n, text) in
          incr count;
          List.length primes + Hashtbl.hash tagged
        let () = ignore (show 3 "a b")"#;
    assert_contains(
        &debug(source, &["break main.ml:13", "run", "info locals"]),
        &[
            r#"show (n=3, text="a b")"#,
            r#"words = ["a"; "b"]"#,
            "pair = (3, 1.5)",
            r#"user = {id = 3; name = "a b"; tags = ["a"; "b"]}"#,
            "some = Some (-3)",
            "none = None",
            r#"shapes = [|Dot; Circle 2.; Named {label = "box"; inner = Box (3, 4)}|]"#,
            "colour = Blue",
            r#"failure = Main.Bad (3, "x")"#,
            r#"tagged = `Pair (3, "a b")"#,
            "count = {contents = 4}",
            "primes = [2; 3; 5]",
        ],
    );
}

/// The C function finds its callers as `perf record -g` does.
#[test]
fn frame_pointers_lead_to_the_callers() {
    let walker = "struct frame { struct frame *caller; void *address; };
        long callers(long count) {
          struct frame *frame = __builtin_frame_address(0);
          for (; count > 0; count--, frame = frame->caller)
            __builtin_printf(\"%p\\n\", frame->address);
          return 0;
        }";
    let source = r#"external callers : int -> int = "callers"
        let[@inline never] inner n = 1 + callers n
        let[@inline never] middle n = 2 * inner n
        let[@inline never] outer n = 3 + middle n
        let () = exit (outer 3 - 5)"#;
    let sandbox = Sandbox::with(&[("a.ml", source), ("walker.c", walker)]);
    sandbox.mlc("-g a.ml walker.c --link-arg -no-pie").success();
    assert_contains(
        &sandbox.shell("./a | addr2line -f -e a | grep -v : | xargs").success(),
        &["inner middle outer"],
    );
}

#[test]
fn gdb_stops_at_the_top_level_and_prints_a_table_with_empty_places() {
    let source = "let table = Hashtbl.create 1 in
        Hashtbl.add table 1 \"one\";
        print_int (Hashtbl.length table)";
    assert_contains(
        &debug(source, &["break main.ml:3", "run", "print table"]),
        &["main () at main.ml:3", "\"one\""],
    );
}

#[test]
fn gdb_shows_the_argument_of_a_function_that_starts_with_a_branch() {
    let source = "type shape = Circle of float | Box of float * float
        let area = function Circle r -> 3. *. r *. r | Box (a, b) -> a *. b
        let () = print_float (area (Circle 2.)); print_float (area (Box (3., 4.)))";
    assert_contains(
        &debug(source, &["break main.ml:2", "run", "continue"]),
        &["area (argument=Circle 2.)", "area (argument=Box (3., 4.))"],
    );
}

#[test]
fn gdb_stops_at_each_tail_call() {
    assert_contains(
        &debug(GCD, &["break gcd", "run", "continue", "continue"]),
        &["gcd (a=48, b=18)", "gcd (a=18, b=12)", "gcd (a=12, b=6)"],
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

#[test]
fn an_exception_from_the_library_is_placed_at_the_call() {
    let source = r#"let table = Hashtbl.create 1 let () = Hashtbl.add table "1" 1
        let find key = Hashtbl.find table key
        let parse text = int_of_string text
        let search keys = List.find (fun key ->
          Hashtbl.mem table key) keys
        let protect key = Fun.protect ~finally:ignore (fun () -> find key)
        let () = print_int (find "1" + parse "1" + protect (search ["1"]));
          match Sys.argv.(1) with
          | "find" -> ignore (find "2")
          | "parse" -> ignore (parse "x")
          | "search" -> ignore (search ["2"; "3"])
          | _ -> ignore (protect "2")"#;
    let sandbox = Sandbox::with(&[("main.ml", source)]);
    let cases = [("find", 2), ("parse", 3), ("search", 4), ("protect", 2)];
    for level in ["-O0", "-O2"] {
        sandbox.mlc(&format!("{level} -g main.ml")).success();
        for (case, line) in cases {
            let report = sandbox.shell(&format!("./main {case}")).stderr;
            assert_contains(&report, &[&format!("Raised at main.ml:{line}:")]);
        }
    }
}

#[test]
fn a_bad_index_in_an_inlined_closure_keeps_its_place() {
    let source = "let cells = [| 1 |]\nlet () = List.iter (fun i ->\n  print_int cells.(i)) [0; 1]";
    let outcome = Sandbox::with(&[("main.ml", source)]).mlc("--jit main.ml");
    assert_contains(&outcome.stderr, &["index out of bounds", "main.ml:3:"]);
}

/// The expected text is OCaml's, from `ocamlopt -g -inline 0`.
#[test]
fn backtraces_show_the_frames_of_the_source() {
    let sandbox = Sandbox::with(&[("traces.ml", include_str!("traces/traces.ml"))]);
    for run in
        ["mlc -O0 -g -w -a traces.ml && ./traces", "mlc -g -w -a --verify-ir --jit traces.ml"]
    {
        let outcome = sandbox.shell(&format!("export OCAMLRUNPARAM=b; {run} 2>&1"));
        assert_eq!(outcome.status.code(), Some(2));
        assert_eq!(String::from_utf8_lossy(&outcome.stdout), include_str!("traces/traces.txt"));
    }
}

#[test]
fn a_function_that_asks_to_be_inlined_is_marked_in_a_backtrace() {
    let source = "let[@inline] stop () = raise Exit\nlet () = stop ()";
    let outcome = Sandbox::with(&[("a.ml", source)]).shell("OCAMLRUNPARAM=b mlc -g --jit a.ml");
    let frame = r#"Raised at A.stop in file "a.ml" (inlined), line 1, characters 23-33"#;
    assert_contains(&outcome.stderr, &[frame]);
}

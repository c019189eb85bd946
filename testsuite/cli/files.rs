//! Finding modules, odd files and paths, and builds that fail.

use crate::sandbox::{MLC, Sandbox, run};
use crate::{GCD, assert_contains};
use std::os::unix::process::ExitStatusExt;

#[test]
fn modules_are_found_beside_the_source_and_under_include() {
    let sandbox = Sandbox::with(&[
        ("src/main.ml", "let () = print_int (Near.value + Far.value)"),
        ("src/near.ml", "let value = Far.value * 10"),
        ("lib/far.ml", "let () = print_string \"once \"\nlet value = 4"),
    ]);
    assert_contains(sandbox.mlc("src/main.ml").refusal(), &["Far"]);
    assert_eq!(sandbox.mlc("--jit -I lib src/main.ml").success(), "once 44");
}

#[test]
fn a_file_hides_the_module_of_the_library() {
    let sandbox = Sandbox::with(&[
        ("random.ml", "let int bound = Random.int 1 + Early.zero + bound"),
        ("early.ml", "let zero = Random.int 1"),
        ("main.ml", "let () = print_int (Random.int 7); print_int (Stdlib.Random.int 1)"),
        ("opens.ml", "open Stdlib let () = print_int (Random.int 1)"),
        ("lacks.ml", "let _ = Random.bool ()"),
    ]);
    assert_eq!(sandbox.mlc("--jit main.ml").success(), "70");
    assert_eq!(sandbox.mlc("--jit early.ml random.ml main.ml").success(), "70");
    assert_eq!(sandbox.mlc("--jit opens.ml").success(), "0");
    assert_eq!(sandbox.mlc("--jit random.ml").success(), "");
    assert_contains(sandbox.mlc("lacks.ml").refusal(), &["no value `bool`"]);
}

#[test]
fn a_file_sees_its_own_folder_first() {
    let sandbox = Sandbox::with(&[
        ("a/util.ml", "let () = print_string \"once \" let name = \"a\""),
        ("a/first.ml", "let name = Util.name"),
        ("b/util.ml", "let name = \"b\""),
        ("b/second.ml", "let name = Util.name"),
        ("main.ml", "let () = print_string (First.name ^ Second.name)"),
        ("vague.ml", "let () = print_string (First.name ^ Util.name)"),
    ]);
    assert_eq!(sandbox.mlc("--jit -I a -I b main.ml").success(), "once ab");
    assert_eq!(sandbox.mlc("--jit -I a -I b a/util.ml main.ml").success(), "once ab");
    assert_contains(sandbox.mlc("-I a -I b vague.ml").refusal(), &["a/util.ml", "b/util.ml"]);
    assert_eq!(sandbox.mlc("--jit -I a -I b/../a vague.ml").success(), "once aa");
    assert_eq!(sandbox.mlc("--jit -I a b/util.ml vague.ml").success(), "once ab");
}

#[test]
fn an_interface_of_types_needs_no_implementation() {
    let sandbox = Sandbox::with(&[
        ("shape.mli", "type t = Dot | Line of int module Size : sig type t = int end"),
        (
            "main.ml",
            "let Shape.Line (n : Shape.Size.t) = Shape.Line 3
             module Boxed : module type of Promise.Box (Int) = struct type t = int list end
             let first (items : Promise.Box(Int).t) = List.hd items
             let () = print_int (first [n])",
        ),
        (
            "promise.mli",
            "val kept : int exception Broken
             module Box (X : sig type t end) : sig type t = X.t list end",
        ),
        ("broken.ml", "let () = print_int Promise.kept"),
    ]);
    assert_eq!(sandbox.mlc("--jit main.ml").success(), "3");
    assert_contains(sandbox.mlc("broken.ml").refusal(), &["no implementation", "promise.mli"]);
}

#[test]
fn an_alias_is_no_dependency() {
    let sandbox = Sandbox::with(&[
        ("lib.ml", "module Near = Lib__near module Far = Lib__far module Unused = Lib__unused"),
        ("lib__near.ml", "open Lib let value = Far.value + 1"),
        ("lib__far.ml", "open Lib let value = 1"),
        ("lib__unused.ml", "let () = print_string \"unused\""),
        ("main.ml", "let () = print_int Lib.Near.value"),
    ]);
    assert_eq!(sandbox.mlc("--jit main.ml").success(), "2");
}

#[test]
fn an_interface_hides_what_it_leaves_out() {
    let sandbox = Sandbox::with(&[
        ("counter.mli", "val shown : int"),
        ("counter.ml", "let shown = 1 let hidden = 2"),
        ("good.ml", "let () = print_int Counter.shown"),
        ("bad.ml", "let () = print_int Counter.hidden"),
    ]);
    assert_eq!(sandbox.mlc("--jit counter.mli counter.ml good.ml").success(), "1");
    assert_contains(sandbox.mlc("bad.ml").refusal(), &["hidden"]);
}

#[test]
fn a_cycle_of_modules_is_shown() {
    let sandbox = Sandbox::with(&[("hen.ml", "let x = Egg.x"), ("egg.ml", "let x = Hen.x")]);
    assert_contains(sandbox.mlc("hen.ml").refusal(), &["Hen", "Egg"]);
}

#[test]
fn earlier_files_supply_unbound_names() {
    let sandbox = Sandbox::with(&[
        ("globals.ml", "let cells = create_array 2 21 in 0"),
        ("main.ml", "print_int (cells.(0) + cells.(1))"),
    ]);
    assert_eq!(sandbox.mlc("--jit -warn-error +a globals.ml main.ml").success(), "42");
}

#[test]
fn mistakes_in_the_command_get_one_sentence() {
    let sandbox = Sandbox::with(&[("gcd.ml", GCD), ("other/gcd.ml", "")]);
    for (command, cause) in [
        ("absent.ml", "`absent.ml`: no such file"),
        ("gcd.ml absent.c", "`absent.c`: no such file"),
        ("gcd.ml -o absent/gcd", "the folder `absent` does not exist"),
        ("gcd.ml -o other", "it is a folder"),
        ("gcd.ml --linker absent-cc", "`absent-cc`"),
        ("gcd.ml other/gcd.ml", "both the module Gcd"),
        ("gcd.ml --target sparc-sun-solaris", "not a target"),
        ("gcd.ml --print-after=absent", "no pass `absent`"),
        ("absent.txt", "`absent.txt`: no such file"),
        ("--jit gcd.ml 12", "arguments go after `--`"),
        ("gcd.ml --runtime absent", "`absent/stdlib`: no such file"),
        ("gcd.ml --cpu abacus", "`abacus` is not a CPU"),
        ("gcd.ml --cpu abacus --target aarch64-linux-gnu", "`abacus` is not a CPU"),
        ("/dev/zero", "the limit is"),
    ] {
        let outcome = sandbox.mlc(command);
        assert_contains(outcome.refusal(), &[cause]);
        assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    }
    assert_eq!(sandbox.files(), ["gcd.ml", "other"]);
}

#[test]
fn every_encoding_of_a_source_works() {
    let sandbox = Sandbox::new();
    let sources: [(&[u8], &[u8]); 6] = [
        (b"let () =\r\n  print_int 1\r\n", b"1"),
        (b"\xef\xbb\xbfprint_int 2", b"2"),
        (b"#!/bin/false\nprint_int 3", b"3"),
        (b"\x0c\nprint_int\x0c4", b"4"),
        (b"(* \xa4\xb3 *) print_string \"\xff\"", b"\xff"),
        (b"", b""),
    ];
    for (source, expected) in sources {
        sandbox.write("odd.ml", source);
        let outcome = sandbox.mlc("--jit odd.ml");
        outcome.success();
        assert_eq!(outcome.stdout, expected);
    }
    sandbox.write("wide.ml", b"\xff\xfel\0e\0t\0");
    assert_contains(sandbox.mlc("wide.ml").refusal(), &["UTF-16"]);
}

#[test]
fn odd_paths_work() {
    for stem in ["two words", "caf\u{e9}", "-dash", "$(x);`y`'\"*", "@list"] {
        let sandbox = Sandbox::new();
        let source = format!("./{stem}/{stem}.ml");
        sandbox.write(&source, GCD);
        let output = format!("{stem}/{stem}");
        run(sandbox.command(MLC).args(["-g", &source, "-o", &format!("./{output}")]), b"")
            .success();
        assert_eq!(sandbox.execute(&output).success(), "6");
    }
}

#[test]
fn a_source_may_start_with_a_dash() {
    let sandbox = Sandbox::with(&[("-gcd.ml", GCD)]);
    for command in ["./-gcd.ml", "-gcd.ml", "-- -gcd.ml"] {
        sandbox.mlc(command).success();
        assert_eq!(sandbox.shell("./-gcd && rm ./-gcd").success(), "6");
    }
}

#[test]
fn inputs_are_never_overwritten() {
    let files = [("main.ml", "let x = Used.x"), ("used.ml", "let x = 1"), ("stubs.c", "int x;")];
    let sandbox = Sandbox::with(&files);
    sandbox.shell("ln -s main.ml soft && ln main.ml hard").success();
    for output in ["main.ml", "./main.ml", "soft", "hard", "used.ml", "stubs.c"] {
        for stage in ["", "--emit=typed"] {
            let outcome = sandbox.mlc(&format!("{stage} main.ml stubs.c -o {output}"));
            assert_contains(outcome.refusal(), &["one of the inputs"]);
        }
    }
    files.iter().for_each(|(name, text)| assert_eq!(sandbox.read(name), text.as_bytes()));
}

#[test]
fn a_failed_build_keeps_the_previous_output() {
    let sandbox = Sandbox::with(&[("gcd.ml", GCD), ("bad.ml", "let x ="), ("out", "previous")]);
    sandbox.mlc("bad.ml -o out").refusal();
    sandbox.mlc("gcd.ml -o out --linker false").refusal();
    sandbox.shell("ulimit -f 1; exec mlc gcd.ml -o out").refusal();
    assert_eq!(sandbox.read("out"), b"previous");
    assert_eq!(sandbox.files(), ["bad.ml", "gcd.ml", "out"]);
}

#[test]
fn an_interrupted_build_leaves_nothing_behind() {
    // The linker starts its output, and then has its parent, mlc, terminated.
    let linker = "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\necho partial >\"$2\"; kill -TERM $PPID; sleep 2";
    let sandbox = Sandbox::with(&[("gcd.ml", GCD), ("out", "previous"), ("script", linker)]);
    let outcome = sandbox.shell("install script cc && exec mlc gcd.ml -o out --linker ./cc");
    assert_eq!(outcome.status.signal(), Some(libc::SIGTERM));
    assert_eq!(sandbox.read("out"), b"previous");
    assert_eq!(sandbox.files(), ["cc", "gcd.ml", "out", "script"]);
}

#[test]
fn parallel_builds_give_the_same_bytes() {
    let sandbox = Sandbox::with_gcd();
    sandbox.shell("for out in a b b b; do mlc -g gcd.ml -o $out & done; wait").success();
    assert_eq!(sandbox.files(), ["a", "b", "gcd.ml"]);
    assert!(sandbox.read("a") == sandbox.read("b"));
}

#[test]
fn a_pipe_is_written_and_not_replaced() {
    let sandbox = Sandbox::with_gcd();
    let outcome =
        sandbox.shell("mkfifo pipe; cat pipe & mlc -i gcd.ml -o pipe; wait; test -p pipe");
    assert_contains(&outcome.success(), &["val gcd"]);
}

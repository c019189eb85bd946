//! The options of ocamlopt that change what a file means, scripts' directives, and `--deps`.

use crate::{Sandbox, assert_contains};

#[test]
fn open_applies_to_all_but_the_files_that_it_leads_to() {
    let sandbox = Sandbox::with(&[
        ("base.ml", "let zero = 0"),
        (
            "prelude.ml",
            "type t = int let one = Base.zero + 1 module Inner = struct let two = 2 end",
        ),
        ("util.mli", "val three : t"),
        ("util.ml", "let three = one + two"),
        ("main.ml", "let () = print_int (length [one] + Util.three)"),
    ]);
    for files in ["main.ml", "base.ml prelude.ml util.ml main.ml"] {
        let command = format!("--jit -open List -open Prelude -open Prelude.Inner {files}");
        assert_eq!(sandbox.mlc(&command).success(), "4");
    }
    assert_contains(sandbox.mlc("-open Absent main.ml").refusal(), &["`Absent`"]);
}

#[test]
fn noassert_checks_the_types_of_assertions_and_keeps_assert_false() {
    let sandbox = Sandbox::with(&[
        ("a.ml", "let () = assert (print_int 1; false); try assert false with _ -> print_int 2"),
        ("b.ml", "let () = assert 1"),
    ]);
    assert_eq!(sandbox.mlc("--jit -noassert a.ml").success(), "2");
    assert_contains(sandbox.mlc("-noassert b.ml").refusal(), &["bool"]);
}

#[test]
fn keywords_can_be_freed_and_reserved() {
    let source =
        "let nonrec effect x = match x with effect -> effect let () = print_int (nonrec 0 1)";
    let sandbox = Sandbox::with(&[("old.ml", source)]);
    sandbox.mlc("--check -keywords 4.2 -O0 old.ml").refusal();
    assert_eq!(sandbox.mlc("--jit -keywords 4.1+atomic old.ml").success(), "1");
    assert_contains(sandbox.mlc("-keywords 4.1+x old.ml").refusal(), &["`x` cannot be a name"]);
    assert_eq!(sandbox.mlc("-keywords new old.ml").status.code(), Some(2));
}

#[test]
fn a_preprocessor_gets_each_file_by_a_name_that_no_shell_reads() {
    let sandbox = Sandbox::with(&[
        ("a $(b)/util.mli", "val x : NUMBER"),
        ("a $(b)/util.ml", "let x : NUMBER = 7"),
        ("a $(b)/main.ml", "let () = print_NUMBER Util.x"),
    ]);
    let line = "mlc --jit -pp 'sed s/NUMBER/int/' 'a $(b)/main.ml'";
    assert_eq!(sandbox.shell(line).success(), "7");
    let failed = sandbox.shell("mlc -pp 'echo no >&2; false' 'a $(b)/main.ml'");
    assert_contains(failed.refusal(), &["the preprocessor", "main.ml", "no"]);
}

#[test]
fn an_interface_can_be_checked_alone() {
    let sandbox = Sandbox::with(&[
        ("types.ml", "type t = A"),
        ("good.mli", "val f : Types.t -> int"),
        ("good.ml", "not even ( parsed"),
        ("bad.mli", "val f : Types.u"),
    ]);
    sandbox.mlc("--check --verify-ir good.mli").success();
    assert_eq!(sandbox.mlc("-i good.mli").success(), "val f : Types.t -> int\n");
    assert_contains(sandbox.mlc("--check bad.mli").refusal(), &["bad.mli:1"]);
    assert_contains(sandbox.mlc("good.mli").refusal(), &["no .ml file"]);
}

#[test]
fn dependencies_are_rules_for_make() {
    let sandbox = Sandbox::with(&[
        ("main.ml", "let () = print_int Util.x"),
        ("my lib/util.ml", "let x = 1"),
        ("my lib/util.mli", "val x : int"),
        ("unused.ml", ""),
    ]);
    let expected = "fast: main.ml my\\ lib/util.ml my\\ lib/util.mli\n\
                    main.ml:\nmy\\ lib/util.ml:\nmy\\ lib/util.mli:\n";
    assert_eq!(sandbox.shell("mlc --deps -I 'my lib' main.ml -o fast").success(), expected);
    assert!(!sandbox.path("fast").exists());
}

#[test]
fn a_script_may_ask_for_the_built_in_libraries() {
    let script = "#!/usr/bin/env ocaml\n#use \"topfind\";;\n#thread\n#require \"str,unix\";;\n\
                  #load \"unix.cma\";; #directory \"lib\";;\n\
                  let o = object method load s = print_string s end;;\n\
                  o\n#load \"at \";; print_int (__LINE__ + Util.x)";
    let sandbox = Sandbox::with(&[("script.ml", script), ("lib/util.ml", "let x = 100")]);
    assert_eq!(sandbox.mlc("--jit script.ml").success(), "at 108");
}

#[test]
fn an_error_follows_a_line_directive_only_to_the_same_text() {
    let sandbox = Sandbox::with(&[
        ("origin.txt", "\nlet x = 1 + true\n"),
        ("same.ml", "# 2 \"origin.txt\"\nlet x = 1 + true\n"),
        ("other.ml", "# 2 \"origin.txt\"\nlet x = 1 + false\n"),
    ]);
    assert_contains(sandbox.mlc("same.ml").refusal(), &["origin.txt:2:13"]);
    assert_contains(sandbox.mlc("other.ml").refusal(), &["other.ml:2:13"]);
}

#[test]
fn a_long_build_shows_its_progress_on_a_terminal_only() {
    let sandbox = Sandbox::with_gcd();
    // The preprocessor ends once the line has been drawn.
    sandbox.write("wait.sh", "until grep -q 'mlc: read' screen; do sleep 0.1; done; cat \"$1\"");
    let line = "TERM=xterm script -qfec \"mlc --jit -pp 'sh wait.sh' gcd.ml\" screen";
    assert!(sandbox.shell(line).success().ends_with(" s)\r\x1b[K6"));
    assert_eq!(sandbox.shell("mlc --jit -pp 'sleep 1.5; cat' gcd.ml").stderr, "");
}

//! Options, and the spellings of other compilers.

use crate::sandbox::{REPOSITORY, Sandbox, entries};
use crate::{GCD, assert_contains};
use std::path::Path;

#[test]
fn output_is_the_last_stem_in_the_current_folder() {
    let sandbox = Sandbox::with(&[("src/first.ml", "let () = print_int 1"), ("src/gcd.ml", GCD)]);
    sandbox.mlc("src/first.ml src/gcd.ml").success();
    assert_eq!(sandbox.files(), ["gcd", "src"]);
    assert_eq!(sandbox.execute("gcd").success(), "16");
}

#[test]
fn every_way_to_build_gives_the_same_answer() {
    let sandbox = Sandbox::with_gcd();
    for command in [
        "-O1 gcd.ml",
        "-O3 --cpu native gcd.ml",
        "-inline 100 -iter 10 gcd",
        "-inline 0 -iter 0 gcd",
        "-O3 -unsafe -w -a -I +str str.cmxa -cc gcc -cclib -lm gcd.cmx -o gcd",
        "-package str -linkpkg -strict-sequence -warn-error +a -bin-annot gcd.ml",
    ] {
        sandbox.mlc(command).success();
        assert_eq!(sandbox.execute("gcd").success(), "6", "{command}");
    }
}

#[test]
fn options_of_ocamlopt_that_mlc_lacks_are_not_misread() {
    for option in ["-dlambda", "-config", "-output-obj", "-warn-help", "-intf-suffix", "-pack"] {
        let outcome = Sandbox::with_gcd().mlc(&format!("{option} gcd.ml"));
        assert_eq!(outcome.status.code(), Some(2));
        assert_contains(&outcome.stderr, &[&format!("unexpected argument '{option}'")]);
    }
}

#[test]
fn a_primitive_with_the_wrong_type_is_an_error() {
    for (ty, symbol, arguments) in [
        ("unit -> bool", "%not", "()"),
        ("unit -> int", "%convert", "()"),
        ("int -> float -> int", "%add", "1 2."),
        ("int -> int -> float", "%equal", "1 2"),
        ("int -> int -> int -> bool", "%swap", "1 2 3"),
    ] {
        let source = format!("external f : {ty} = \"{symbol}\"\nlet _ = f {arguments}");
        let outcome = Sandbox::with(&[("a.ml", &source)]).mlc("--emit=knf a.ml");
        assert_contains(outcome.refusal(), &["this primitive is not supported"]);
    }
}

#[test]
fn one_ccopt_may_hold_several_options() {
    let line = "mlc -ccopt '-static -s' gcd.ml && ./gcd && readelf -d gcd";
    assert_contains(&Sandbox::with_gcd().shell(line).success(), &["6", "no dynamic section"]);
}

#[test]
fn a_crash_is_an_internal_error_that_names_the_phase() {
    let sandbox =
        Sandbox::with(&[("gcd.ml", GCD), ("script", "#!/bin/sh\nkill -SEGV $PPID; sleep 2")]);
    let outcome = sandbox.shell("install script cc && mlc gcd.ml --linker ./cc");
    assert_eq!(outcome.status.code(), Some(70));
    assert_contains(&outcome.stderr, &["internal error in `link`", "not in your program"]);
    assert_eq!(sandbox.files(), ["cc", "gcd.ml", "script"]);
}

#[test]
fn unsafe_drops_the_bounds_checks() {
    let source = "let a = Array.make (read_int ()) 0 in print_int a.(read_int ())";
    let sandbox = Sandbox::with(&[("index.ml", source)]);
    let has_check = |command| sandbox.mlc(command).success().contains("index out of bounds");
    assert!(has_check("--emit=llvm index.ml"));
    assert!(!has_check("--emit=llvm --unsafe index.ml"));
}

#[test]
fn assembly_is_kept_beside_the_executable_or_alone() {
    let sandbox = Sandbox::with_gcd();
    sandbox.mlc("-S gcd.ml -o only.s").success();
    assert_eq!(sandbox.files(), ["gcd.ml", "only.s"]);
    sandbox.mlc("-S gcd.ml").success();
    // Only a listing by itself has the lines of the source as comments.
    let instructions = |name| -> Vec<String> {
        let text = String::from_utf8(sandbox.read(name)).unwrap();
        let is_instruction =
            |line: &&str| line.starts_with('\t') && line[1..].starts_with(char::is_alphabetic);
        text.lines().filter(is_instruction).map(str::to_owned).collect()
    };
    assert!(instructions("gcd.s").len() > 10);
    assert_eq!(instructions("gcd.s"), instructions("only.s"));
    assert_eq!(sandbox.execute("gcd").success(), "6");
}

#[test]
fn an_object_file_can_be_linked_later() {
    let sandbox = Sandbox::with_gcd();
    sandbox.mlc("-c gcd.ml").success();
    assert_eq!(sandbox.files(), ["gcd.ml", "gcd.o"]);
    sandbox.mlc("gcd.o").success();
    assert_eq!(sandbox.execute("gcd").success(), "6");
}

#[test]
fn check_writes_nothing() {
    let sandbox = Sandbox::with(&[("gcd.ml", GCD), ("bad.ml", "let x = 1 + true")]);
    assert_eq!(sandbox.mlc("--check gcd.ml").success(), "");
    assert_contains(sandbox.mlc("--check bad.ml").refusal(), &["bad.ml:1:13", "int", "bool"]);
    assert_eq!(sandbox.files(), ["bad.ml", "gcd.ml"]);
}

#[test]
fn errors_come_in_four_formats() {
    let sandbox = Sandbox::with(&[("bad.ml", "\nlet x = 1 + true")]);
    let short = sandbox.mlc("--error-format=short bad.ml");
    assert!(short.refusal().starts_with("bad.ml:2:13: ") && short.stderr.lines().count() == 1);
    let json = sandbox.mlc("--error-format=json bad.ml");
    let json: serde_json::Value = serde_json::from_str(json.refusal()).unwrap();
    assert_eq!((&json["severity"], &json["line"]), (&"error".into(), &2.into()));
    assert_contains(sandbox.mlc("bad.ml").refusal(), &["let x = 1 + true"]);
    let ocaml = sandbox.mlc("--error-format=ocaml bad.ml");
    let heading = "File \"bad.ml\", line 2, characters 12-16:\nError: ";
    assert!(ocaml.refusal().starts_with(heading), "{}", ocaml.stderr);
    let absent = sandbox.mlc("--error-format=json absent.ml");
    let absent: serde_json::Value = serde_json::from_str(absent.refusal()).unwrap();
    assert_contains(absent["message"].as_str().unwrap(), &["`absent.ml`"]);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let sandbox = Sandbox::with(&[("bad.ml", "let x = 1 + true")]);
    let is_coloured = |setting: &str, command: &str| {
        let line = format!("env -i PATH=\"$PATH\" TERM=xterm {setting} {command} 2>&1");
        sandbox.shell(&line).stdout.contains(&0x1b)
    };
    let on_terminal = "script -qc 'mlc bad.ml' /dev/null";
    assert!(is_coloured("", on_terminal));
    assert!(!is_coloured("NO_COLOR=1", on_terminal));
    assert!(!is_coloured("", "mlc bad.ml"));
}

#[test]
fn warnings_follow_ocamls_settings() {
    let source = "let f = function Some x -> x\nlet g a unused = a.(0) = 1; ()";
    let sandbox = Sandbox::with(&[("slips.ml", source)]);
    // Each report as its first letter and its number, as ocamlopt gives them.
    let settings = [
        ("", "W8 W10"),
        ("-w -a", ""),
        ("-w a", ""),
        ("-w -8 -w +27", "W27 W10"),
        ("-w -5..9", "W10"),
        ("-w -non-unit-statement", "W8"),
        ("-w Zs", "W8 W27"),
        ("-warn-error +a", "E8 E10"),
        ("-warn-error +a-8 -w -10", "W8"),
        ("-w -a@27", "E27"),
    ];
    for (setting, expected) in settings {
        let outcome = sandbox.mlc(&format!("--check --error-format=ocaml {setting} slips.ml"));
        let headings = outcome.stderr.lines().filter(|line| line.starts_with(['W', 'E']));
        let brief = |line: &str| {
            let number = line.split(' ').find(|word| word.parse::<u8>().is_ok()).unwrap();
            format!("{}{number}", &line[..1])
        };
        assert_eq!(headings.map(brief).collect::<Vec<_>>().join(" "), expected, "{setting}");
        assert_eq!(outcome.status.success(), !expected.contains('E'), "{setting}");
    }
    assert_contains(&sandbox.mlc("--check -w 8 slips.ml").stderr, &["invalid value '8'"]);
    let short = sandbox.mlc("--check --error-format=short slips.ml").stderr;
    assert_contains(&short, &["slips.ml:2:18: warning: ", "[10 non-unit-statement]; help: `=`"]);
}

#[test]
fn a_flood_of_warnings_is_cut_short() {
    let sandbox =
        Sandbox::with(&[("many.ml", &format!("let () = {}()", "let x = 1 in ".repeat(5000)))]);
    let report = sandbox.mlc("--check --error-format=short many.ml").stderr;
    assert_eq!(report.lines().count(), 101);
    assert_contains(&report, &["showing 100 of 5000 warnings"]);
}

#[test]
fn help_version_manual_and_completions() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.mlc("--help").success(), &["Examples:", "mlc --jit"]);
    assert_contains(&sandbox.mlc("--version").success(), &["LLVM 22."]);
    assert_contains(&sandbox.mlc("--generate man").success(), &[".TH mlc", "jit"]);
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(&sandbox.mlc(&format!("--generate {shell}")).success(), &["dump-code"]);
    }
}

#[test]
fn the_whole_library_is_well_typed() {
    let sandbox = Sandbox::new();
    let mention = |path: &std::path::PathBuf| {
        let (initial, rest) = path.file_stem().unwrap().to_str().unwrap().split_at(1);
        format!("open {}{rest}\n", initial.to_uppercase())
    };
    let modules = entries(&Path::new(REPOSITORY).join("runtime/stdlib"));
    for mention in modules.iter().map(mention).filter(|line| !line.contains("Mlc_")) {
        sandbox.write("all.ml", mention);
        sandbox.mlc("--check --check-library all.ml").success();
    }
}

#[test]
fn another_runtime_folder_replaces_the_embedded_one() {
    let sandbox = Sandbox::with(&[("main.ml", "let () = print_int (Extra.answer ())")]);
    sandbox.copy_runtime();
    sandbox.write("runtime/stdlib/extra.ml", r#"external answer : unit -> int = "mlc_answer""#);
    sandbox.write("runtime/extra.c", "long mlc_answer(void) { return 42; }");
    sandbox.mlc("--runtime runtime main.ml").success();
    assert_eq!(sandbox.execute("main").success(), "42");
}

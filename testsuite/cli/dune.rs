//! Targets of dune projects.

use crate::sandbox::{REPOSITORY, entries, run};
use crate::{Sandbox, assert_contains};

const PROJECT: (&str, &str) = ("dune-project", "(lang dune 3.0)");

/// Requires mlc's build of `target` to print what dune's own does, and returns that.
fn assert_same_as_dune(sandbox: &Sandbox, target: &str) -> String {
    let found =
        sandbox.with_ocaml(&format!("mlc --verify-ir -O0 {target} -o fast && ./fast")).success();
    assert_eq!(found, sandbox.with_ocaml(&format!("dune exec ./{target}")).success());
    found
}

#[test]
fn a_whole_project_gives_the_same_results_with_both_compilers() {
    let Some(sandbox) = Sandbox::with_tools(&["dune", "menhir"], &[]) else { return };
    let project = format!("{REPOSITORY}/testsuite/project/.");
    run(sandbox.command("cp").args(["-R", &project, "."]), b"").success();
    let builds =
        ["mlc --verify-ir . -o fast", "mlc -O0 --uniform bin/csvq.exe -o plain", "dune build"];
    builds.iter().for_each(|line| _ = sandbox.with_ocaml(line).success());

    let mut scripts = entries(&sandbox.path("tests"));
    scripts.retain(|file| file.extension().is_some_and(|extension| extension == "sql"));
    assert_eq!(scripts.len(), 3);
    for (script, program) in
        itertools::iproduct!(&scripts, ["_build/default/bin/csvq.exe", "fast", "plain"])
    {
        let mut command = sandbox.command(sandbox.path(program));
        let outcome = run(command.current_dir(sandbox.path("tests")).arg(script), b"");
        let expected = std::fs::read_to_string(script.with_extension("out")).unwrap();
        assert_eq!(String::from_utf8_lossy(&outcome.stdout), expected, "{program}");
        assert_eq!(outcome.status.code(), Some(i32::from(expected.contains("error: "))));
    }
}

#[test]
fn a_folder_stands_for_its_only_executable() {
    let files = [
        PROJECT,
        ("my bin/dune", "(executable (name main))"),
        ("my bin/main.ml", "let () = print_string (__FILE__ ^ __MODULE__ ^ Sys.argv.(1))"),
        ("test/dune", "(test (name check))"),
        ("test/check.ml", ""),
    ];
    let Some(sandbox) = Sandbox::with_tools(&["dune"], &files) else { return };
    for line in [
        "mlc . && ./main !",
        "mlc --jit . -- !",
        "cd test && mlc --jit '../my bin/main.exe' -- !",
        "mlc --jit '_build/default/my bin/main.exe' -- !",
    ] {
        assert_eq!(sandbox.with_ocaml(line).success(), "my bin/main.mlDune__exe__Main!");
    }
    assert_eq!(sandbox.with_ocaml("find _build -name '*.cm[xo]'").success(), "");

    sandbox.write("tools/dune", "(executables (names one two))");
    sandbox.write("tools/one.ml", "let () = print_int 1");
    sandbox.write("tools/two.ml", "let () = print_int true");
    let listing = "  my bin/main.exe\n  tools/one.exe\n  tools/two.exe\n";
    assert_contains(sandbox.with_ocaml("mlc .").refusal(), &[listing]);
    assert_eq!(sandbox.with_ocaml("mlc --jit tools/one.exe").success(), "1");
    assert_contains(sandbox.with_ocaml("cd tools && mlc two.exe").refusal(), &["[two.ml:1:20]"]);
    assert_contains(sandbox.with_ocaml("mlc tools/three.exe").refusal(), &["three.exe"]);
}

#[test]
fn what_a_project_lacks_is_named() {
    let files = [PROJECT, ("dune", "(executable (name main) (libraries absent))"), ("main.ml", "")];
    let outcome = Sandbox::with(&files).shell("mlc=$(command -v mlc); PATH=/nowhere $mlc main.exe");
    assert_contains(outcome.refusal(), &["needs dune and OCaml on PATH"]);
    assert_contains(Sandbox::with_gcd().mlc("gcd.exe").refusal(), &["not in a dune project"]);
    let Some(sandbox) = Sandbox::with_tools(&["dune"], &files) else { return };
    assert_contains(sandbox.with_ocaml("mlc .").refusal(), &["\"absent\" not found"]);
}

#[test]
fn modules_run_in_link_order_and_only_if_they_are_linked() {
    let files = [
        PROJECT,
        (
            "dune",
            "(executable (name main) (libraries plugins parts plain) (flags (:standard -w -a)))",
        ),
        (
            "main.ml",
            "let _ = Parts.Typed.Quiet
             let () = print_int (Parts.Z.z + Parts.A.a + Parts.Sealed.Inner.n + Option.own)
             module _ = Parts.Maker.Make (struct end)",
        ),
        ("parts/dune", "(library (name parts))"),
        ("parts/a.ml", "let () = print_string \"a \" let a = Option.value None ~default:1"),
        ("parts/z.ml", "let () = print_string \"z \" let z = 2"),
        ("parts/typed.ml", "type t = Quiet let () = print_string \"typed \""),
        ("parts/unused.ml", "let () = print_string \"unused \""),
        ("parts/hidden.ml", "let () = print_string \"hidden \" let n = 4"),
        ("parts/sealed.ml", "module Inner = Hidden"),
        ("parts/sealed.mli", "module Inner : sig val n : int end"),
        (
            "parts/maker.ml",
            "let () = print_string \"maker \" module Make (_ : sig end) = struct end",
        ),
        ("plain/dune", "(library (name plain) (wrapped false))"),
        ("plain/option.ml", "let own = 8"),
        ("plugins/dune", "(library (name plugins) (library_flags -linkall))"),
        ("plugins/plugin.ml", "let () = print_string \"plugin \""),
    ];
    let Some(sandbox) = Sandbox::with_tools(&["dune"], &files) else { return };
    assert_contains(&assert_same_as_dune(&sandbox, "main.exe"), &["plugin ", "hidden ", "15"]);
}

/// Turns `[%answer]` into 42. It is both a preprocessor that prints a tree, and a `-ppx`.
const REWRITER: &str = r#"
let expr mapper (expr : Parsetree.expression) =
  match expr.pexp_desc with
  | Pexp_extension ({ txt = "answer"; _ }, _) -> Ast_helper.(Exp.constant (Const.int 42))
  | _ -> Ast_mapper.default_mapper.expr mapper expr
let mapper = { Ast_mapper.default_mapper with expr }
let () =
  match Sys.argv with
  | [| _; file |] ->
      let tree = Pparse.parse_implementation ~tool_name:"answer" file in
      print_string Config.ast_impl_magic_number;
      output_value stdout file;
      output_value stdout (mapper.structure mapper tree)
  | _ -> Ast_mapper.run_main (fun _ -> mapper)
"#;

const REWRITTEN: &str = r#"
let attempt f = print_endline (try f () with failure -> Printexc.to_string failure)
let second = function [] -> ""
let first (Some x) : string -> string = function "" -> x
let () =
  attempt (fun () -> string_of_int [%answer] ^ __LOC__);
  attempt (fun () -> (assert ([%answer] = 0)); "");
  attempt (fun () -> match [%answer] with 0 -> "");
  attempt (fun () -> let [ x ] = [] in x);
  attempt (fun () -> first None "");
  attempt (fun () -> second [ 1 ]);
  attempt (fun () -> (function [] -> "") [ 1 ]);
  attempt (fun () -> (fun _ ~it:(Some x) -> x) 1 ~it:None);
  attempt (fun () -> first (Some "") "x")
"#;

#[test]
fn a_rewritten_module_keeps_the_places_that_it_can_see() {
    let files = [
        ("dune-project", "(lang dune 3.0)\n(executables_implicit_empty_intf false)"),
        ("ppx/dune", "(executable (name answer) (libraries compiler-libs.common))"),
        ("ppx/answer.ml", REWRITER),
        (
            "bin/dune",
            "(executable (name main) (flags (:standard -w -a))
              (preprocess (action (run ppx/answer.exe %{input-file}))))",
        ),
        ("bin/main.ml", REWRITTEN),
    ];
    let Some(sandbox) = Sandbox::with_tools(&["dune"], &files) else { return };
    let expected = assert_same_as_dune(&sandbox, "bin/main.exe");
    assert_contains(&expected, &["42File \"bin/main.ml\", line 6"]);
    let line = "mlc --jit -ppx _build/default/ppx/answer.exe bin/main.ml";
    assert_eq!(sandbox.with_ocaml(line).success(), expected);
}

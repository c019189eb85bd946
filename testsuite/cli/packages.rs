//! Installed packages. Each test builds and installs its own.

use crate::{Sandbox, assert_contains};

const INSTALL: &str = "(cd shapes && dune build -p shapes @install \
    && dune install --root . --prefix \"$PWD/../prefix\" --libdir \"$PWD/../prefix/lib\") >&2 \
    && rm -r shapes";

/// A wrapped library with a C stub, a preprocessor, flags, and modules of every visibility. It also
/// has a virtual library with two implementations.
const SHAPES: [(&str, &str); 19] = [
    ("shapes/dune-project", "(lang dune 3.0)\n(package (name shapes))"),
    (
        "shapes/lib/dune",
        "(include_subdirs unqualified)
         (library (name shapes) (public_name shapes) (libraries shapes.unit)
          (flags (:standard -open StdLabels)) (private_modules secret)
          (modules_without_implementation kind) (foreign_stubs (language c) (names double))
          (preprocess (per_module ((action (run sed s/SIDES/4/ %{input-file})) square))))",
    ),
    ("shapes/lib/kind.mli", "type t = Round | Pointed of int"),
    ("shapes/lib/inner/secret.ml", "let sum = List.fold_left ~f:( + ) ~init:0"),
    (
        "shapes/lib/site.ml",
        "let folder = \"%%DUNE_PLACEHOLDER:64:location:share:6:shapes%%%%%%%%%%%%%%%%%%%\"",
    ),
    ("shapes/lib/loud.ml", "type t = Quiet let () = print_string \"never\""),
    ("shapes/lib/first.ml", "let () = print_string \"first \" let one = 1"),
    (
        "shapes/lib/square.ml",
        "exception Flat
         external double : int -> int = \"shapes_double\"
         let kind = Kind.Pointed SIDES
         let rec depth : type a. a -> int -> int = fun x n -> if n = 0 then 0 else depth [x] (n - 1)
         module type S = sig val n : int end
         let get (module M : S) ?(more = 0) () = M.n + more
         module Pair = struct type t = { left : int; right : int } end
         let ( + ) : int -> int -> int = fun a b -> let Pair.{ left; _ } = { left = a; right = b } in left + b
         let rec itself : int -> (< again : 'a > as 'a) = fun n -> object method again = itself n end
         type _ Effect.t += Ask : int Effect.t
         let asked () : int = try Effect.perform Ask with effect Ask, k -> Effect.Deep.continue k 0
         let describe side =
           let ( let+ ) x f = f x and ( and+ ) a b = (a, b) in
           let+ side and+ extra = asked () and+ () = ignore (while false do () done) in
           let side = side + extra in
           if side = 0 then raise Flat;
           assert (side > 0);
           let n = get (module struct let n = Secret.sum [double side; depth () 2] end) () in
           Printf.sprintf \"%d %s \" (n * First.one) Measure.name",
    ),
    (
        "shapes/lib/double.c",
        "#include <caml/mlvalues.h>\nvalue shapes_double(value n) { return Val_long(2 * Long_val(n)); }",
    ),
    (
        "shapes/unit/dune",
        "(library (name measure) (public_name shapes.unit) (virtual_modules measure)
          (default_implementation shapes.metric))",
    ),
    ("shapes/unit/measure.mli", "val name : string"),
    (
        "shapes/metric/dune",
        "(library (name metric) (public_name shapes.metric) (implements measure))",
    ),
    ("shapes/metric/measure.ml", "let name = \"cm\""),
    ("shapes/old/dune", "(library (name old) (public_name shapes.old) (implements measure))"),
    ("shapes/old/measure.ml", "let name = \"in\""),
    (
        "app/main.ml",
        "open Shapes
         let _ : Loud.t * Kind.t = (Quiet, Square.kind)
         let show n = print_string (try Square.describe n with e -> Printexc.to_string e)
         let () = List.iter show [3; 0; -1]
         let () = print_char (Sys.opaque_identity Site.folder).[0]",
    ),
    ("app/dune-project", "(lang dune 3.0)"),
    ("app/dune", "(executable (name main) (modules main) (libraries shapes shapes.old))"),
    ("script.ml", "#require \"shapes\";; print_string (Shapes.Square.describe 1)"),
];

#[test]
fn a_package_that_dune_installed_runs_as_under_ocamlopt() {
    let Some(sandbox) = Sandbox::with_tools(&["dune"], &SHAPES) else { return };
    sandbox.with_ocaml(INSTALL).success();
    let expected = sandbox.with_ocaml("cd app && dune exec ./main.exe").success();
    assert_contains(&expected, &["first 6 in Shapes.Square.Flat", "lib/square.pp.ml", "failed="]);
    for command in ["app", "-package shapes,shapes.old app/main.ml"] {
        let line = format!("mlc --verify-ir -O0 {command} && ./main");
        assert_eq!(sandbox.with_ocaml(&line).success(), expected, "{command}");
    }
    assert_eq!(sandbox.with_ocaml("mlc --jit script.ml").success(), "first 2 cm ");
    let answers = sandbox.with_ocaml("mlc --repl < script.ml").success();
    assert_eq!(answers, "first 2 cm - : unit = ()\n");
}

/// As a makefile would install it: no sources, and no annotations.
const INSTALL_BARE: &str = "cd source && echo 'let number = \"1.2\"' > version.ml \
    && ocamllex -q digits.mll \
    && ocamlopt -a -o bare.cmxa version.ml option.ml digits.ml bare.mli bare.ml \
    && rm version.ml version.cmi digits.ml \
    && mv *.cm* *.a ../prefix/lib/bare";

#[test]
fn sources_are_looked_for_where_opam_keeps_them() {
    let files = [
        (
            "prefix/lib/bare/META",
            "# A comment\narchive(byte) = \"no.cma\" archive(native) = \"bare.cmxa\"",
        ),
        ("prefix/.opam-switch/install/ocaml-bare.changes", "added: [\"lib/bare/META\" {\"F:0\"}]"),
        ("source/option.ml", "let mark = \"v\""),
        ("source/bare.mli", "val version : string"),
        (
            "source/bare.ml",
            "let version = Option.mark ^ Digits.read (Lexing.from_string Version.number)",
        ),
        ("source/digits.mll", "rule read = parse ['0'-'9' '.']+ as digits { digits }"),
        ("main.ml", "let () = print_string Bare.version"),
    ];
    let Some(sandbox) = Sandbox::with_tools(&[], &files) else { return };
    sandbox.with_ocaml(INSTALL_BARE).success();
    let command = "mlc --jit -package bare main.ml";
    assert_contains(sandbox.with_ocaml(command).refusal(), &["`bare`", "without its sources"]);
    assert_eq!(sandbox.with_ocaml(&format!("{command} --sources source")).success(), "v1.2");
    let keep = "mkdir -p prefix/.opam-switch/sources && mv source prefix/.opam-switch/sources/ocaml-bare.1.2";
    assert_eq!(sandbox.with_ocaml(&format!("{keep} && {command}")).success(), "v1.2");
}

#[test]
fn a_package_that_is_absent_or_malformed_is_named() {
    let sandbox = Sandbox::with_gcd();
    sandbox.write("lib/needy/META", "requires = \"unix absent\"");
    sandbox.write("lib/broken/META", "requires = (");
    for (package, words) in [
        ("absent", "`absent`"),
        ("needy.part", "`needy.part`"),
        ("needy", "`needy` requires it"),
        ("broken", "broken/META` is malformed"),
        ("../lib/needy", "not the name of a package"),
    ] {
        let outcome = sandbox.shell(&format!("OCAMLPATH=lib mlc -package {package} gcd.ml"));
        assert_contains(outcome.refusal(), &[words]);
    }
}

//! Calling C, from executables and under the JIT.

use crate::assert_contains;
use crate::sandbox::{AARCH64, Sandbox};

const STUBS: &str = r#"
#include <stdbool.h>
#include <string.h>
double mix(long n, double x) { return n * x; }
bool is_long(const char *text, bool strict) { return strlen(text) > (strict ? 5 : 1); }
double total(const double *cells, long count) { return count ? *cells + total(cells + 1, count - 1) : 0; }
long sum(const long *cells) { return cells[0] + cells[1]; }
"#;

const CALLER: &str = r#"
external mix : int -> float -> float = "mix"
external is_long : string -> bool -> bool = "is_long"
external total : float array -> int -> float = "total"
external sum : int array -> int = "sum"
let () = Printf.printf "%g %b %g %d" (mix (-3) 1.5) (is_long "four" false) (total [| 1.; 2.5 |] 2) (sum [| 3; 4 |])
"#;

const ANSWER: &str = "-4.5 true 3.5 7";

/// With the mark that an object file needs after each `external`.
fn marked(source: &str) -> String {
    source.replace("\"\n", "\" [@@plain_c]\n")
}

#[test]
fn every_kind_of_c_file_links_and_loads() {
    let sandbox = Sandbox::with(&[("main.ml", &marked(CALLER)), ("stubs.c", STUBS)]);
    let build =
        "cc -c stubs.c && ar rc libstatic.a stubs.o && cc -shared -fPIC stubs.c -o libshared.so";
    sandbox.shell(build).success();
    for files in
        ["stubs.c", "stubs.o", "libstatic.a", "libshared.so", "-L . -lstatic", "-L. -lshared -lm"]
    {
        sandbox.mlc(&format!("main.ml {files}")).success();
        assert_eq!(sandbox.execute("main").success(), ANSWER, "{files}");
        if files != "stubs.c" {
            assert_eq!(sandbox.mlc(&format!("--jit main.ml {files}")).success(), ANSWER, "{files}");
        }
    }
    assert_contains(sandbox.mlc("--jit main.ml stubs.c").refusal(), &["cc -c"]);
}

#[test]
fn c_is_cross_compiled_too() {
    let sandbox = Sandbox::with(&[("main.ml", CALLER), ("stubs.c", STUBS)]);
    sandbox.mlc(&format!("{AARCH64} main.ml stubs.c")).success();
    assert_eq!(sandbox.shell("qemu-aarch64 main").success(), ANSWER);
}

#[test]
fn system_libraries_are_found() {
    let source = r#"external bound : int -> int = "compressBound" let () = print_int (bound 0)"#;
    let sandbox = Sandbox::with(&[("main.ml", source)]);
    assert_eq!(
        sandbox.shell("mlc main.ml -lz && ./main && mlc --jit main.ml -lz").success(),
        "1313"
    );
}

#[test]
fn unbound_names_are_min_caml_externals() {
    let stubs = "long min_caml_twice(long n) { return 2 * n; }
                 long min_caml_counts[] = {5, 6}; double min_caml_weights[] = {0.5, 1.5};";
    let source = "counts.(0) <- twice counts.(1); print_int counts.(0); print_float weights.(1)";
    let sandbox = Sandbox::with(&[("main.ml", source), ("stubs.c", stubs)]);
    assert_contains(sandbox.mlc("main.ml").refusal(), &["counts"]);
    let outcome = sandbox
        .shell("cc -c stubs.c && mlc main.ml stubs.o && ./main && mlc --jit main.ml stubs.o");
    assert_eq!(outcome.success(), "121.5121.5");
}

#[test]
fn min_caml_externals_are_values_too() {
    let stubs = "long min_caml_low[] = {5, 6}, min_caml_high[] = {100, 200};
                 double min_caml_weights[] = {0.5, 1.5};
                 long min_caml_twice(long n) { return 2 * n; }
                 long min_caml_second(long *cells) { return cells[1]; }";
    let source = r#"
        let update f cells = cells.(0) <- f cells.(0) in
        let all = [low; high; [| 1; 2 |]] in
        List.iter (update twice) all;
        List.iter (fun cells -> Printf.printf "%d %d " cells.(0) (second cells)) all;
        List.iter (fun cells -> Printf.printf "%g " cells.(1)) [weights; [| 0.; 2.5 |]];
        Printf.printf "%d %d " low.(0) (second high);
        try print_int (Array.length low) with Invalid_argument why -> print_string why"#;
    let sandbox = Sandbox::with(&[("main.ml", source), ("stubs.c", stubs)]);
    for line in ["mlc -O0 main.ml stubs.c && ./main", "cc -c stubs.c && mlc --jit main.ml stubs.o"]
    {
        let expected = "10 6 200 200 2 2 1.5 2.5 10 200 min_caml_low has no length";
        assert_eq!(sandbox.shell(line).success(), expected, "{line}");
    }
}

#[test]
fn a_missing_external_is_reported_at_its_place() {
    let sandbox = Sandbox::with(&[
        ("implied.ml", "let x = 1 in\nprint_int (absent x)"),
        ("dead.ml", "let unused x = absent x + 1"),
        ("declared.ml", "\n\nexternal f : int -> int = \"absent\"\nlet () = print_int (f 1)"),
        ("stubs.c", STUBS),
    ]);
    sandbox.shell("cc -c stubs.c").success();
    for mode in ["", "--jit"] {
        let implied = sandbox.mlc(&format!("{mode} implied.ml stubs.o"));
        assert_contains(implied.refusal(), &["implied.ml:2:12", "min_caml_absent"]);
        let dead = sandbox.mlc(&format!("{mode} dead.ml stubs.o"));
        assert_contains(dead.refusal(), &["dead.ml:1:16", "min_caml_absent"]);
        let declared = sandbox.mlc(&format!("{mode} declared.ml"));
        assert_contains(declared.refusal(), &["declared.ml:3:", "`absent`"]);
    }
}

#[test]
fn headers_are_found_under_include() {
    let stubs = ("stubs.c", "#include <stubs.h>");
    let sandbox = Sandbox::with(&[("main.ml", CALLER), ("include/stubs.h", STUBS), stubs]);
    assert_eq!(sandbox.shell("mlc -I include main.ml stubs.c && ./main").success(), ANSWER);
}

#[test]
fn c_files_that_would_go_wrong_silently_are_refused() {
    let sandbox = Sandbox::with(&[
        ("main.ml", &marked(CALLER)),
        ("stubs.c", STUBS),
        ("rival.c", "int main(void) { return 0; }"),
    ]);
    sandbox.shell("cc -c stubs.c").success();
    let mut foreign = sandbox.read("stubs.o");
    let (machine_offset, risc_v) = (18, 243);
    foreign[machine_offset] = risc_v;
    sandbox.write("foreign.o", foreign);
    for (command, cause) in [
        ("main.ml stubs.c rival.c", "multiple definition of `main'"),
        ("stubs.c", "there is no .ml file"),
        ("--jit main.ml foreign.o", "another architecture"),
    ] {
        assert_contains(sandbox.mlc(command).refusal(), &[cause]);
    }
}

const LIFE_CYCLE: &str = r#"
#include <stdio.h>
#include <stdlib.h>
static void handler(void) { puts("handler"); }
__attribute__((constructor)) static void start(void) { puts("start"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void stop(void) { puts("stop"); }
__attribute__((destructor(101))) static void last(void) { puts("last"); }
void work(long leaves) { puts("work"); atexit(handler); if (leaves) exit(0); }
"#;

#[test]
fn constructors_exit_handlers_and_destructors_run_in_order() {
    let sandbox = Sandbox::with(&[
        (
            "main.ml",
            "external work : int -> unit = \"work\" [@@plain_c] let () = work (Array.length Sys.argv - 1)",
        ),
        ("cycle.c", LIFE_CYCLE),
        (
            "unnamed.c",
            "int puts(const char *); __attribute__((constructor)) static void f(void) { puts(\"unnamed\"); }",
        ),
    ]);
    sandbox.shell("cc -c cycle.c unnamed.c && ar rc libcycle.a cycle.o").success();
    for files in ["cycle.o unnamed.o", "unnamed.o libcycle.a"] {
        let expected = sandbox.shell(&format!("mlc main.ml {files} && ./main")).success();
        assert_contains(
            &expected,
            &["first\n", "start\n", "unnamed\n", "work\nhandler\nstop\nlast\n"],
        );
        assert_eq!(sandbox.mlc(&format!("--jit main.ml {files}")).success(), expected);
        assert_eq!(sandbox.mlc(&format!("--jit main.ml {files} -- leave")).success(), expected);
    }
}

//! Which convention each C function is called in, and the ways to link stubs.

use crate::assert_contains;
use crate::sandbox::Sandbox;

const STUB: &str = r#"
#include <caml/alloc.h>
#include <caml/memory.h>
value pair(value n) {
  CAMLparam1(n);
  CAMLlocal1(text);
  text = caml_alloc_sprintf("%ld", Long_val(n));
  CAMLreturn(caml_alloc_2(0, text, Val_long(2 * Long_val(n))));
}
"#;

const CALLER: &str = r#"
external pair : int -> string * int = "pair"
external plain : int -> int = "plain"
let () = let text, n = pair 4 in Printf.printf "%s %d %d" text n (plain 4)
"#;

const PLAIN: &str = "long plain(long n) { return 3 * n; }";

/// What `Val_long (2 * Long_val (n))` compiles to.
const TRACELESS: &str = "long twice(long n) { return 2 * n - 1; }";

#[test]
fn stubs_link_and_load_from_every_kind_of_file() {
    let sandbox = Sandbox::with(&[("main.ml", CALLER), ("stub.c", STUB), ("plain.c", PLAIN)]);
    let build = r#"cc -I "$(mlc --where)" -c stub.c -o pie.o &&
        cc -I "$(mlc --where)" -fPIC -O2 -c stub.c -o pic.o &&
        cc -I "$(mlc --where)" -fPIC -fno-plt -c stub.c -o no_plt.o &&
        ar rc libstatic.a pic.o && cc -shared pic.o -o libshared.so &&
        cc -shared -fPIC plain.c -o libplain.so"#;
    sandbox.shell(build).success();
    assert_eq!(sandbox.shell("mlc main.ml stub.c plain.c && ./main").success(), "4 8 12");
    for files in ["pie.o", "pic.o", "no_plt.o", "libstatic.a", "libshared.so", "-L. -lstatic"] {
        let files = format!("main.ml {files} libplain.so");
        let outcome = sandbox.shell(&format!("mlc {files} && ./main && mlc --jit {files}"));
        assert_eq!(outcome.success(), "4 8 124 8 12", "{files}");
    }
    let as_for_ocamlopt = "mlc main.ml plain.c -ccopt -L. -cclib -lstatic && ./main";
    assert_eq!(sandbox.shell(as_for_ocamlopt).success(), "4 8 12");
}

#[test]
fn an_object_that_does_not_show_its_convention_needs_a_mark() {
    let sandbox = Sandbox::with(&[("twice.c", TRACELESS)]);
    sandbox.shell("cc -c twice.c && ar rc libtwice.a twice.o").success();
    let declare = |mark| {
        let source =
            format!("\nexternal f : int -> int = \"twice\" {mark}\nlet () = print_int (f 4)");
        sandbox.write("main.ml", source);
    };
    for files in ["twice.o", "--jit twice.o", "libtwice.a", "-L . -ltwice"] {
        declare("");
        let outcome = sandbox.mlc(&format!("main.ml {files}"));
        assert_contains(outcome.refusal(), &["main.ml:2:10", "twice.", "[@@plain_c]", "[@@stub]"]);
    }
    for (mark, answer) in [("[@@plain_c]", "7"), ("[@@stub]", "8"), ("[@@noalloc]", "8")] {
        declare(mark);
        assert_eq!(sandbox.mlc("--jit main.ml twice.o").success(), answer, "{mark}");
    }
}

#[test]
fn our_headers_leave_their_trace_in_an_object() {
    let stub = "#include <caml/mlvalues.h>\nvalue f(value n) { return Val_long(2 * Long_val(n)); }";
    let source = r#"external f : int -> int = "f" let () = print_int (f 4)"#;
    let sandbox = Sandbox::with(&[("main.ml", source), ("f.c", stub)]);
    let line = r#"cc -I "$(mlc --where)" -O2 -c f.c && mlc --jit main.ml f.o"#;
    assert_eq!(sandbox.shell(line).success(), "8");
}

#[test]
fn a_program_that_was_compiled_without_its_stubs_is_not_linked() {
    let sandbox = Sandbox::with(&[("main.ml", CALLER), ("stub.c", STUB), ("plain.c", PLAIN)]);
    let line = "mlc -c main.ml stub.c && mlc main.o stub.c plain.c && ./main";
    assert_eq!(sandbox.shell(line).success(), "4 8 12");
    sandbox.write("main.ml", r#"external pair : int -> int = "pair" let _ = pair 4"#);
    sandbox.mlc("-c main.ml").success();
    assert_contains(sandbox.mlc("main.o stub.c").refusal(), &["main.o", "`pair`", "[@@stub]"]);
}

//! Compiling for other systems and CPUs.

use crate::assert_contains;
use crate::sandbox::{AARCH64, MLC, Outcome, Sandbox, run};

fn without_tools(sandbox: &Sandbox, arguments: &str) -> Outcome {
    run(sandbox.command(MLC).args(arguments.split(' ')).env("PATH", ""), b"")
}

#[test]
fn objects_and_assembly_need_no_cross_tools() {
    let sandbox = Sandbox::with_gcd();
    assert_contains(
        &without_tools(&sandbox, &format!("{AARCH64} --emit=asm gcd.ml")).success(),
        &["sdiv"],
    );
    without_tools(&sandbox, &format!("{AARCH64} --emit=obj gcd.ml")).success();
    assert_contains(&sandbox.shell("readelf -h gcd.o").success(), &["AArch64"]);
}

#[test]
fn apple_objects_are_mach_o_for_arm64() {
    let sandbox = Sandbox::with_gcd();
    without_tools(&sandbox, "--target arm64-apple-darwin --emit=obj gcd.ml").success();
    assert_eq!(sandbox.read("gcd.o")[..8], [0xcf, 0xfa, 0xed, 0xfe, 0x0c, 0, 0, 1]);
}

#[test]
fn generated_code_calls_no_variadic_function() {
    let source =
        r#"let () = Printf.printf "%d %s %g" (read_int ()) (read_line ()) (read_float ())"#;
    let sandbox = Sandbox::with(&[("print.ml", source)]);
    let module = sandbox.mlc("--target arm64-apple-darwin --emit=llvm print.ml").success();
    assert!(module.contains("declare ") && !module.contains("...)"), "{module}");
}

#[test]
fn a_missing_compiler_is_named_with_its_package() {
    let sandbox = Sandbox::with_gcd();
    assert_contains(without_tools(&sandbox, "gcd.ml").refusal(), &["package gcc,"]);
    let (target, package) = match std::env::consts::ARCH {
        "aarch64" => ("x86_64-linux-gnu", "gcc-x86-64-linux-gnu"),
        _ => ("aarch64-linux-gnu", "gcc-aarch64-linux-gnu"),
    };
    assert_contains(
        without_tools(&sandbox, &format!("--target {target} gcd.ml")).refusal(),
        &[package],
    );
    assert_eq!(sandbox.files(), ["gcd.ml"]);
}

#[test]
fn cross_compiling_needs_no_cache() {
    let sandbox = Sandbox::with_gcd();
    let line = format!("XDG_CACHE_HOME=$PWD/gcd.ml mlc {AARCH64} gcd.ml && qemu-aarch64 gcd");
    assert_eq!(sandbox.shell(&line).success(), "6");
    assert_eq!(sandbox.files(), ["gcd", "gcd.ml"]);
}

#[test]
fn the_cpu_is_the_baseline_unless_one_is_named() {
    let sandbox = Sandbox::with(&[("root.ml", "print_float (sqrt (read_float ()))")]);
    let compile =
        |cpu: &str| sandbox.mlc(&format!("--target x86_64-linux-gnu {cpu} --emit=asm root.ml"));
    assert!(!compile("").success().contains("vsqrtsd"));
    assert_contains(&compile("--cpu haswell").success(), &["vsqrtsd"]);
    assert_contains(compile("--cpu i386").refusal(), &["64-bit"]);
}

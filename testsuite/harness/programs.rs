//! Runs a program in each mode, and compares it with what OCaml does.

use crate::case::Case;
use crate::sandbox::{AARCH64, MLC, run};
use crate::snapshots::assert_same;
use std::fs;
use std::process::Command;

const FLAGS_FILE: &str = "runtime/compile_flags.txt";
const SANITISE: &str = "-fsanitize=address,undefined";
/// The runtime switches stacks, and handles its own overflow.
const ASAN_OPTIONS: &str = "detect_stack_use_after_return=0:handle_segv=0:detect_leaks=0";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    O0,
    O2,
    Jit,
    AArch64,
    /// With debug information, and the runtime's C under ASan and UBSan.
    Sanitised,
    /// With no specialisation.
    Uniform,
    /// With shared code, and in many parts.
    Large,
}

impl Mode {
    pub const ALL: [Self; 7] =
        [Self::O0, Self::O2, Self::Jit, Self::AArch64, Self::Sanitised, Self::Uniform, Self::Large];
}

pub fn runs(case: &Case, mode: Mode) {
    let sandbox = case.sandbox();
    let stubs = case.stubs().unwrap_or_default();
    let build =
        |options: &str| case.compile(&sandbox, &format!("{options} {stubs} -o program")).success();
    let mut command;
    match mode {
        Mode::O0 | Mode::O2 => {
            build(&format!("-{mode:?}"));
            command = sandbox.command(sandbox.path("program"));
        }
        Mode::Uniform => {
            build("--uniform -O1");
            command = sandbox.command(sandbox.path("program"));
        }
        Mode::Large => {
            build("--as-large");
            command = sandbox.command(sandbox.path("program"));
        }
        Mode::Jit => {
            command = sandbox.command(MLC);
            command.args(case.arguments("--jit -w -a").split_whitespace());
            if !stubs.is_empty() {
                sandbox.shell(&format!("cc -I \"$(mlc --where)\" -c {stubs} -o stubs.o")).success();
                command.arg("stubs.o");
            }
        }
        Mode::AArch64 => {
            build(AARCH64);
            command = sandbox.command("qemu-aarch64");
            // qemu takes time for each page that the heap reserves, so give it fewer.
            command.arg("program").env("QEMU_RESERVED_VA", "4G");
        }
        Mode::Sanitised => {
            sandbox.copy_runtime();
            let flags = fs::read_to_string(sandbox.path(FLAGS_FILE)).unwrap();
            sandbox
                .write(FLAGS_FILE, format!("{flags}{SANITISE}\n-fno-sanitize-recover=all\n-g\n"));
            // Newer kernels may load a position-independent program where gcc 12's ASan needs room.
            build(&format!("-O0 -g --runtime runtime --link-arg {SANITISE} --link-arg -no-pie"));
            command = sandbox.command(sandbox.path("program"));
            command.env("ASAN_OPTIONS", ASAN_OPTIONS);
        }
    }
    command.envs(case.setting("stack").map(|size| ("MLC_STACK_SIZE", size.trim().to_owned())));
    behaves(case, &mut command, "the program");

    // The JIT has the same code as -O2, and would have to compile it again.
    if mode != Mode::Jit {
        behaves(case, command.env("MLC_GC_STRESS", "1"), "the program with MLC_GC_STRESS=1");
    }
}

fn behaves(case: &Case, command: &mut Command, label: &str) {
    let outcome = run(command, &fs::read(case.file("in")).unwrap_or_default());
    let status = case.setting("exit").map_or(0, |status| status.parse().unwrap());
    let stderr = &outcome.stderr;
    assert!(outcome.status.code() == Some(status), "{label}: {}\n{stderr}", outcome.status);
    let expected = fs::read(case.file("out")).expect("a program needs a .out or .line file");
    assert_same(&expected, &outcome.stdout, &format!("the output of {label}"));
    if let Some(expected) = case.setting("err") {
        assert!(stderr.contains(&expected), "{label} should report\n{expected}\nnot\n{stderr}");
    }
}

pub fn is_refused(case: &Case) {
    let sandbox = case.sandbox();
    let outcome = case.compile(&sandbox, "--error-format=short -w -a -o program");
    let place = format!("{}:{}:", case.source_name(), case.setting("line").unwrap());
    assert!(outcome.refusal().starts_with(&place), "expected {place}\n{}", outcome.stderr);
    assert!(!sandbox.path("program").exists());
}

//! The runtime's environment variables, and programs that run out of stack, memory or disk.

use crate::{Outcome, Sandbox, assert_contains};

const RECURSION: &str = "\
let rec depth n = if n = 0 then 0 else Sys.opaque_identity (depth (n - 1)) + 1
let () = print_string \"depth \"; print_int (depth (int_of_string Sys.argv.(1)))
";

fn built(source: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("program.ml", source)]);
    sandbox.mlc("program.ml").success();
    sandbox
}

/// Optimised, the recursion would need next to no stack.
fn built_recursion() -> Sandbox {
    let sandbox = Sandbox::with(&[("program.ml", RECURSION)]);
    sandbox.mlc("-O0 program.ml").success();
    sandbox
}

#[track_caller]
fn assert_fails(outcome: Outcome, stdout: &str, report: &str) {
    assert_eq!(outcome.status.code(), Some(2), "{}", outcome.stderr);
    assert_eq!(String::from_utf8_lossy(&outcome.stdout), stdout);
    assert_contains(&outcome.stderr, &[report]);
}

#[test]
fn the_stack_has_the_size_asked_for() {
    let sandbox = built_recursion();
    assert_eq!(sandbox.shell("./program 1000000").success(), "depth 1000000");
    assert_eq!(sandbox.shell("MLC_STACK_SIZE=1M ./program 1000").success(), "depth 1000");
    assert_fails(sandbox.shell("MLC_STACK_SIZE=1M ./program 1000000"), "depth ", "Stack_overflow");
    assert_fails(sandbox.shell("MLC_STACK_SIZE=big ./program 1"), "", "MLC_STACK_SIZE is \"big\"");
}

#[test]
fn a_memory_cap_gives_a_smaller_stack() {
    let sandbox = built_recursion();
    assert_eq!(sandbox.shell("ulimit -v 50000; ./program 100000").success(), "depth 100000");
    assert_fails(sandbox.shell("ulimit -v 50000; ./program 10000000"), "depth ", "Stack_overflow");
}

#[test]
fn running_out_of_memory_is_reported() {
    let sandbox = built(
        "let rec grow list = if Sys.opaque_identity true then grow (1 :: list) else list
         let () = at_exit (fun () -> print_string \"bye\"); print_int (List.length (grow []))",
    );
    let outcome = sandbox.shell("ulimit -v 200000; ./program");
    assert_fails(outcome, "bye", "Fatal error: exception Out_of_memory");
}

#[test]
fn memory_goes_back_to_the_system() {
    let sandbox = built(
        r#"let resident () = Scanf.bscanf (Scanf.Scanning.open_in "/proc/self/statm") "%_d %d" Fun.id
           let rows = Array.init 100_000 (fun i -> Array.make 200 i)
           let full = resident ()
           let () = Array.fill rows 0 100_000 [||]
           let () = for i = 1 to 10_000_000 do rows.(0) <- Array.make 100 i done
           let () = Printf.printf "%d %b" rows.(0).(0) (resident () < full / 3)"#,
    );
    assert_eq!(sandbox.execute("program").success(), "10000000 true");
}

#[test]
fn compaction_gives_back_the_room_between_survivors() {
    let sandbox = built(
        r#"let resident () = Scanf.bscanf (Scanf.Scanning.open_in "/proc/self/statm") "%_d %d" Fun.id
           let rows = Array.init 1_000_000 (fun i -> Array.make 16 i)
           let full = resident ()
           let few = Array.init 10_000 (fun i -> rows.(i * 100))
           let () = Array.fill rows 0 1_000_000 [||]; Gc.compact ()
           let () = Printf.printf "%d %b" few.(9999).(15) (resident () < full / 5)"#,
    );
    assert_eq!(sandbox.execute("program").success(), "999900 true");
}

/// Nothing touches the bytes, so they take no real memory.
#[test]
fn the_heap_may_be_nearly_as_large_as_the_machines_memory() {
    let sandbox = built(
        r#"let kilobytes = Scanf.bscanf (Scanf.Scanning.open_in "/proc/meminfo") "MemTotal: %d" Fun.id
           let tenth _ = Bytes.create (kilobytes * 102)
           let nine = List.init 9 tenth
           let () = try ignore (Sys.opaque_identity (List.init 2 tenth)) with Out_of_memory -> print_string "full "
           let () = print_int (List.length nine)"#,
    );
    assert_eq!(sandbox.execute("program").success(), "full 9");
}

#[test]
fn a_deep_stack_is_read_once() {
    let sandbox = Sandbox::with(&[(
        "program.ml",
        "let rec down n =
           if n > 0 then Sys.opaque_identity (down (n - 1)) + 1
           else (for _ = 1 to 100 do Gc.minor () done; 0)
         let rec holding n cell = if n = 0 then down 10_000 else let r = holding (n - 1) (ref n) in r + !cell
         let () = print_int (holding 10_000 (ref 0))",
    )]);
    for level in ["-O0", "-O2"] {
        let outcome = sandbox.shell(&format!("mlc {level} program.ml && MLC_GC_STATS=1 ./program"));
        let line = outcome.stderr.lines().find_map(|line| line.strip_prefix("frames read:"));
        let frames: u32 = line.unwrap().trim().parse().unwrap();
        assert!((100..21_000).contains(&frames), "{level} read {frames} frames");
        assert_eq!(outcome.success(), "50014999");
    }
}

/// The phrase is cut into several functions, and its last function has hundreds of roots.
#[test]
fn the_locals_of_a_long_phrase_live_as_long_as_they_must() {
    let each = |line: fn(usize) -> String| (0..300).map(line).collect::<String>();
    let source = format!(
        "let live () = Gc.full_major (); (Gc.stat ()).live_words
         let[@inline never] text i = string_of_int i
         let[@inline never] crowded () = {} 0 {}
         let () = let large = Array.make (Sys.opaque_identity 100_000) 1 in
           let first () = large.(0) in {} {} let kept = live () > 100_000 in
           let total = first () + first () + crowded () {} in
           Printf.printf \"%d %b %b\" total kept (live () > 100_000)",
        each(|i| format!("let a{i} = text {i} in ")),
        each(|i| format!("+ int_of_string a{i} ")),
        each(|i| format!("let b{i} = text {i} in ")),
        each(|i| format!("let c{i} = b{i} ^ b{i} in ")),
        each(|i| format!("+ String.length c{i} ")),
    );
    let sandbox = Sandbox::with(&[("program.ml", &source)]);
    for level in ["-O0", "-O2"] {
        let line = format!("mlc {level} program.ml && MLC_GC_STRESS=1 ./program");
        assert_eq!(sandbox.shell(&line).success(), "46432 true false", "{level}");
    }
}

#[test]
fn a_program_that_is_assembled_by_hand_has_its_stack_maps() {
    let sandbox = built("let () = print_int (List.length (List.init 100 string_of_int))");
    let line = "mlc --emit=asm program.ml -o again.s && cc -c again.s && mlc again.o -o again";
    sandbox.shell(line).success();
    assert_eq!(sandbox.shell("MLC_GC_STRESS=1 ./again").success(), "100");
}

#[test]
fn statistics_count_the_collections_of_stress_mode() {
    let sandbox = built(
        "let () = print_int (List.length (Sys.opaque_identity (List.init 100 string_of_int)))",
    );
    let minor_collections = |line: &str| -> u32 {
        let report = sandbox.shell(line).stderr;
        assert_contains(&report, &["allocated bytes:", "longest pause:"]);
        report.split_whitespace().nth(2).unwrap().parse().unwrap()
    };
    assert_eq!(minor_collections("MLC_GC_STATS=1 ./program"), 0);
    assert!(minor_collections("MLC_GC_STATS=1 MLC_GC_STRESS=1 ./program") >= 100);
}

#[test]
fn failed_output_ends_the_program() {
    let sandbox = built("let () = while true do print_endline \"y\" done");
    assert_fails(sandbox.shell("./program > /dev/full"), "", "No space left on device");
    for command in ["./program", "mlc --jit program.ml"] {
        let outcome = sandbox.shell(&format!("({command}; echo $? >&2) | head -1"));
        assert_eq!(outcome.stderr, "141\n", "{command} should die of SIGPIPE");
    }
}

#[test]
fn channels_start_where_their_descriptors_are() {
    let sandbox = built(
        r#"let start = pos_out stdout
           let () = print_string "????\n"; seek_out stdout start; print_int (pos_in stdin + 1000)"#,
    );
    sandbox.write("input", "skip\nrest");
    let line = "(echo header; read word; ./program) < input > output; cat output";
    assert_eq!(sandbox.shell(line).success(), "header\n1005\n");
}

#[test]
fn a_seek_within_the_buffer_works_on_a_pipe() {
    let sandbox = built(
        "let start = pos_in stdin
         let () = print_string (input_line stdin); seek_in stdin start; print_string (input_line stdin)",
    );
    assert_eq!(sandbox.shell("echo twice | ./program").success(), "twicetwice");
}

#[test]
fn the_executable_name_is_the_real_path() {
    let sandbox = built("let () = print_endline Sys.executable_name");
    let folder = sandbox.shell("pwd -P").success().trim_end().to_owned();
    let line = "mkdir bin && ln -s ../program bin/other && PATH=$PWD/bin:$PATH && cd / && other";
    assert_eq!(sandbox.shell(line).success(), format!("{folder}/program\n"));
    assert_eq!(sandbox.mlc("--jit program.ml").success(), format!("{folder}/program.ml\n"));
}

#[test]
fn a_failure_at_exit_does_not_hide_the_uncaught_exception() {
    let sandbox = built(
        r#"let () = at_exit (fun () -> failwith "cleanup")
           let () = Fun.protect ~finally:(fun () -> raise Not_found) ignore"#,
    );
    assert_fails(sandbox.execute("program"), "", "exception Fun.Finally_raised: Not_found");
    let sandbox = built(
        "let () = Printexc.set_uncaught_exception_handler (fun _ _ -> raise Not_found); failwith \"first\"",
    );
    let report =
        "Failure(\"first\")\nFatal error in uncaught exception handler: exception Not_found";
    assert_fails(sandbox.execute("program"), "", report);
}

#[test]
fn ocamlrunparam_randomises_hash_tables() {
    let sandbox = built("let () = print_string (string_of_bool (Hashtbl.is_randomized ()))");
    assert_eq!(sandbox.shell("./program; OCAMLRUNPARAM=b,R ./program").success(), "falsetrue");
}

#[test]
fn a_file_is_digested_in_little_memory() {
    let sandbox = built("let () = print_string (Digest.to_hex (Digest.channel stdin (-1)))");
    let zeros = "head -c 100000000 /dev/zero";
    let digest = sandbox.shell(&format!("{zeros} | (ulimit -v 60000; ./program)")).success();
    assert_contains(
        &sandbox.shell(&format!("{zeros} | md5sum")).success(),
        &[&format!("{digest}  -")],
    );
    assert_eq!(digest.len(), 32);
}

/// A cap that works says nothing about a larger one, so this tries many.
#[test]
fn mlc_works_under_every_memory_cap() {
    let sandbox = Sandbox::with_gcd();
    // Around these two ranges, one of the allocator's arenas would only just fit.
    let megabytes = (160..=320).step_by(10).chain((1100..=1220).step_by(10)).chain([2100]);
    for kilobytes in megabytes.map(|cap| cap << 10) {
        let line = format!("ulimit -v {kilobytes}; mlc --jit gcd.ml");
        assert_eq!(sandbox.shell(&line).success(), "6", "{line}");
    }
    assert_eq!(sandbox.shell("ulimit -v 250000; mlc gcd.ml && ./gcd").success(), "6");
}

#[test]
fn damaged_messages_stay_in_bounds() {
    let sandbox = Sandbox::with(&[("fuzz.c", include_str!("marshal_fuzz.c"))]);
    let runtime = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime");
    let sources = ["marshal/read.c", "marshal/header.c", "marshal/contents.c", "gc/vector.c"];
    let mut compiler = sandbox.command("cc");
    compiler.args(["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "fuzz.c"]);
    compiler.args(sources.map(|source| runtime.join(source))).arg("-I").arg(&runtime);
    crate::run(&mut compiler, b"").success();
    assert_contains(&sandbox.shell("./a.out 100000").success(), &["of 100000 read"]);
}

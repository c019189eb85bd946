//! Fits the compiler under `ulimit -v`, with room left for a program that `--jit` runs.

use rlimit::Resource;
use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// The passes recurse as deeply as the source nests. The stack is reserved but hardly touched.
const LARGEST_STACK: u64 = 4 << 30;
pub const SMALLEST_STACK: u64 = 8 << 20;
/// mlc's own code, and the heap that a small program takes to compile.
const FOOTPRINT: u64 = 128 << 20;

/// How much address space mimalloc reserves at a time.
const ARENA_SETTING: &str = "MIMALLOC_ARENA_RESERVE";
/// An arena of 1 GiB, or else of 128 MiB, could take nearly all of a smaller cap.
const SMALLEST_CAP_FOR_ARENAS: u64 = 2 << 30;

/// Under a tight cap, starts mlc again with an allocator that reserves only what it uses. The first
/// arena is reserved before `main`, so only the environment can prevent it.
pub fn restart_if_capped() {
    if cap() < SMALLEST_CAP_FOR_ARENAS
        && env::var_os(ARENA_SETTING).is_none()
        && let Ok(mlc) = env::current_exe()
    {
        // This returns only if it fails, and the arena may well leave enough.
        let _ = Command::new(mlc).args(env::args_os().skip(1)).env(ARENA_SETTING, "0").exec();
    }
}

/// The compiler's stack, which leaves most of a cap for the heap.
pub fn stack_size() -> u64 {
    (cap().saturating_sub(FOOTPRINT) / 4).clamp(SMALLEST_STACK, LARGEST_STACK)
}

pub fn is_capped() -> bool {
    cap() != rlimit::INFINITY
}

fn cap() -> u64 {
    let caps = [Resource::AS, Resource::DATA].into_iter().filter_map(|cap| cap.get_soft().ok());
    caps.fold(rlimit::INFINITY, u64::min)
}

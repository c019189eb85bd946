//! Runs the compiler's phases: on a deep stack, timed, and named if one of them breaks.

use super::memory::{self, SMALLEST_STACK};
use super::output::report;
use super::progress;
use super::scratch::remove_scratch_folders;
use crate::llvm;
use indexmap::IndexMap;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Builder};
use std::time::{Duration, Instant};

/// `EX_SOFTWARE`, which a script can tell from an error in the program.
const INTERNAL_ERROR: i32 = 70;

static CURRENT_PHASE: Mutex<&str> = Mutex::new("read");

/// Runs `compile` on the largest stack that the system allows, and exits with its status. Returns
/// a status only if that fails.
pub fn supervise(compile: impl Fn() -> i32 + Sync) -> i32 {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" ({place})")).unwrap_or_default();
        report_internal_error(&format!("{}{place}", panic.payload_as_str().unwrap_or("panic")));
    }));
    llvm::on_crash(|reason| {
        // LLVM has no other way to refuse a 32-bit CPU.
        if reason.contains("64-bit code requested") {
            report("mlc: --cpu does not name a 64-bit processor of this target");
            exit_at_once(1);
        }
        report_internal_error(reason);
        exit_at_once(INTERNAL_ERROR)
    });

    // Under --jit the program must get every signal, as the only thread of an executable does. The
    // child of a fork has no other thread, so this one ends the process.
    let signal_mask = exchange_signal_mask(None);
    let compile = || {
        exchange_signal_mask(Some(signal_mask));
        std::process::exit(compile())
    };
    let mut stack = memory::stack_size();
    thread::scope(|scope| {
        while stack >= SMALLEST_STACK {
            let builder = Builder::new().name("mlc".into()).stack_size(stack as usize);
            match builder.spawn_scoped(scope, compile) {
                Ok(thread) => {
                    progress::show(current_phase);
                    return thread.join().unwrap_or(INTERNAL_ERROR);
                }
                Err(_) => stack /= 2,
            }
        }
        report("mlc: there is not enough memory to start");
        1
    })
}

/// Sets this thread's mask, by default to every signal, and returns the previous one.
fn exchange_signal_mask(mask: Option<libc::sigset_t>) -> libc::sigset_t {
    // SAFETY: a set is plain bits, and both calls write only to the sets that they are given.
    unsafe {
        let [mut every, mut previous] = std::mem::zeroed::<[libc::sigset_t; 2]>();
        libc::sigfillset(&mut every);
        libc::pthread_sigmask(libc::SIG_SETMASK, &mask.unwrap_or(every), &mut previous);
        previous
    }
}

/// Runs no destructors, which a signal handler could not survive.
fn exit_at_once(status: i32) -> ! {
    let _folders = remove_scratch_folders();
    signal_hook::low_level::exit(status)
}

fn current_phase() -> &'static str {
    *CURRENT_PHASE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn report_internal_error(reason: &str) {
    progress::finish();
    let phase = current_phase();
    report(&format!(
        "mlc: internal error in `{phase}`: {reason}\n\
         This is a fault in mlc, not in your program. Please report it with the source."
    ));
}

/// The time spent in each phase, for `--time`.
pub struct Phases {
    totals: IndexMap<&'static str, Duration>,
    current: (&'static str, Instant),
}

impl Phases {
    pub fn starting_with(phase: &'static str) -> Self {
        Self { totals: IndexMap::new(), current: (phase, Instant::now()) }
    }

    /// Ends the current phase. A phase may be entered many times.
    pub fn enter(&mut self, phase: &'static str) {
        let (ended, start) = std::mem::replace(&mut self.current, (phase, Instant::now()));
        *self.totals.entry(ended).or_default() += start.elapsed();
        *CURRENT_PHASE.lock().unwrap_or_else(PoisonError::into_inner) = phase;
    }

    pub fn into_table(mut self) -> String {
        self.enter("total");
        self.totals.insert("total", self.totals.values().sum());
        let row = |(phase, time): (&&str, &Duration)| {
            format!("{phase:<24}{:>10.2} ms\n", time.as_secs_f64() * 1e3)
        };
        self.totals.iter().map(row).collect()
    }
}

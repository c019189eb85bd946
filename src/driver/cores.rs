//! Compiles the parts of a program on every core.

use super::{Phases, memory};
use crate::llvm::{Backend, Code};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Returns what `finish` makes of each part, in the order of the parts.
pub fn translate<T: Send>(
    backend: &Backend,
    phases: &mut Phases,
    finish: impl Fn(&Code) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = |enter: &mut dyn FnMut(&'static str)| {
        let mut results = Vec::new();
        loop {
            let part = next.fetch_add(1, Ordering::Relaxed);
            if part >= backend.part_count() {
                return results;
            }
            results.push((part, backend.translate(part, enter, &finish)));
        }
    };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start = |_| {
            let builder = thread::Builder::new().stack_size(memory::stack_size() as usize);
            builder.spawn_scoped(scope, || work(&mut |_| {})).ok()
        };
        let others: Vec<_> = (1..usable_cores(backend)).filter_map(start).collect();
        let mut results = work(&mut |phase| phases.enter(phase));
        for other in others {
            results.extend(other.join().unwrap_or_else(|reason| panic::resume_unwind(reason)));
        }
        results
    });
    results.sort_by_key(|&(part, _)| part);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Under `ulimit -v` there is no room for more stacks.
fn usable_cores(backend: &Backend) -> usize {
    if backend.part_count() == 1 || memory::is_capped() {
        return 1;
    }
    thread::available_parallelism().map_or(1, usize::from).min(backend.part_count())
}

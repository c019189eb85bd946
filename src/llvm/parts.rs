//! Cuts a large program into parts, each of which becomes an LLVM module and then an object file.
//!
//! Parts are compiled side by side, and each gets only the effort that its code will repay. The cut
//! depends on the program alone, so the result is the same on any number of cores.
//!
//! ```text
//! part 0    every static object, and the table through which the runtime enters
//! Full      the functions that do the most arithmetic for their size, up to a budget
//! Light     the others that may run often
//! Least     those that run a few times, and have no loop; and rarely chosen copies
//! ```

use super::Options;
use super::heat::Heat;
use super::profile::Weights;
use crate::ir::{CallGraph, Function, FunctionId, Phrase, Program, Role};
use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// How hard LLVM tries. The times are for a thousand operations of the IR.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The whole optimiser: 120 ms.
    Full,
    /// A few quick passes, and a good register allocator: 60 ms.
    Light,
    /// As at `-O0`: 15 ms.
    Least,
}

/// A program up to this size is one part, so LLVM sees all of it.
const LARGEST_UNCUT: usize = 10_000;
/// LLVM inlines only within a part, and each part takes a few milliseconds to set up.
const PART_SIZE: usize = 10_000;
/// The code that gets full effort: this much, and this share of the program.
const FULL_BUDGET: (usize, f64) = (4000, 0.08);

/// A function this small costs little at any effort.
const SMALL: usize = 16;
const SEVERAL_COPIES: usize = 4;

pub struct Part {
    pub effort: Effort,
    pub functions: Vec<FunctionId>,
}

/// The first part is the one that holds the static objects.
pub fn cut(program: &Program, graph: &CallGraph, options: &Options) -> Vec<Part> {
    let mut sizes = index_vec::index_vec![0; program.functions.len()];
    graph.functions().for_each(|id| sizes[id] = program.functions[id].body.size());
    let most = if options.level == 0 { Effort::Least } else { Effort::Full };
    // A test shrinks every limit.
    let scale = if options.as_large { 50 } else { 1 };
    if let Some(phrase) = program.phrase {
        let effort = match options.level {
            1 | 2 => effort_for_phrase(program, graph, phrase, sizes.iter().sum()),
            _ => most,
        };
        return vec![Part { effort, functions: graph.functions().collect() }];
    }
    if options.is_one_part || sizes.iter().sum::<usize>() <= LARGEST_UNCUT / scale {
        return vec![Part { effort: most, functions: graph.functions().collect() }];
    }
    let efforts = match options.level {
        1 | 2 => choose_efforts(program, graph, &sizes, scale),
        _ => index_vec::index_vec![most; sizes.len()],
    };

    let mut parts = vec![Part { effort: Effort::Least, functions: Vec::new() }];
    // The slowest come first, so that the cores finish together.
    for effort in [Effort::Full, Effort::Light, Effort::Least] {
        let mut room = 0;
        // In this order a function is near those that it calls.
        for id in graph.functions().filter(|&id| efforts[id] == effort) {
            if room == 0 {
                parts.push(Part { effort, functions: Vec::new() });
                room = PART_SIZE / scale;
            }
            room = room.saturating_sub(sizes[id]);
            parts.last_mut().expect("one was just made").functions.push(id);
        }
    }
    parts
}

/// Someone is waiting for it, so only one with a loop or a recursion of its own gets full effort.
fn effort_for_phrase(program: &Program, graph: &CallGraph, phrase: Phrase, size: usize) -> Effort {
    // A later loop may call any function that a closure points to.
    let is_kept = |id: FunctionId| graph.uses[id].escapes && graph.is_open(program, id);
    let is_busy = |id: FunctionId| is_kept(id) || program.functions[id].body.has_loop();
    match phrase.repeats && size <= LARGEST_UNCUT {
        true => Effort::Full,
        false if phrase.repeats || graph.functions().any(is_busy) => Effort::Light,
        false => Effort::Least,
    }
}

fn choose_efforts(
    program: &Program,
    graph: &CallGraph,
    sizes: &IndexVec<FunctionId, usize>,
    scale: usize,
) -> IndexVec<FunctionId, Effort> {
    let heat = Heat::new(program, graph);
    let mut efforts = index_vec::index_vec![Effort::Least; sizes.len()];
    let measured = |id| {
        let entries = program.counts.get(&id)?[0];
        Some(Weights::new(program, id).work(&program.functions[id].body, entries))
    };
    let measured: IndexVec<FunctionId, _> = sizes.indices().map(measured).collect();
    let seldom = seldom_entered(program, graph, sizes);
    let is_busy =
        |id: &FunctionId| !heat.is_idle(*id) && (measured[*id].is_some() || !seldom.contains(id));
    let mut busy: Vec<_> = graph.functions().filter(is_busy).collect();
    // Real programs spend most of their time in small functions that have many callers.
    let density = |id: FunctionId| {
        let callers = f64::from(graph.uses[id].calls.max(1));
        let guess = heat.work(id) * callers.sqrt() / (sizes[id] as f64).powf(1.4);
        measured[id].map_or(guess, |work| work / sizes[id] as f64)
    };
    busy.sort_by(|&left, &right| density(right).total_cmp(&density(left)));

    let (least, share) = FULL_BUDGET;
    let mut budget = least / scale + (share * sizes.iter().sum::<usize>() as f64) as usize;
    for id in busy {
        efforts[id] = if sizes[id] <= budget { Effort::Full } else { Effort::Light };
        if efforts[id] == Effort::Full {
            budget -= sizes[id];
        }
    }
    graph
        .functions()
        .filter(|&id| graph.uses[id].runs_in_lanes)
        .for_each(|id| efforts[id] = Effort::Full);
    efforts
}

/// A code pointer chooses among scores of functions. If the applications of a functor have made
/// several copies of one, each gets very few of the calls, and with no loop each is soon done.
fn seldom_entered(
    program: &Program,
    graph: &CallGraph,
    sizes: &IndexVec<FunctionId, usize>,
) -> FxHashSet<FunctionId> {
    let is_brief = |&id: &FunctionId| {
        let Function { role, body, .. } = &program.functions[id];
        *role != Role::Gate && sizes[id] > SMALL && !body.has_loop()
    };
    let entries = graph.indirect.iter().copied().filter(is_brief);
    let copies = entries.into_group_map_by(|&id| program.functions[id].span).into_values();
    copies.filter(|copies| copies.len() >= SEVERAL_COPIES).flatten().collect()
}

//! Runs several rounds of a loop side by side, in the lanes of vectors. A round may have branches,
//! inner loops and calls; it is enough that most of its work needs nothing from earlier rounds.
//!
//! That work runs *ahead*, in a function that changes nothing but an array of results. The loop
//! then goes through those rounds as usual, and does what is *ordered*: sums, stores and output.
//! If any lane fails a check, they all give up, and the loop runs the same rounds as it was written.
//! So each round does the same operations on the same values, and effects keep their order.
//!
//! ```text
//! for x = 0 to n do                    for each group of rounds, from x:
//!   sum := !sum * 31 + pixel x   =>      if (in each lane: results.(lane) <- pixel (x + lane)) then
//! done                                     for each lane: sum := !sum * 31 + results.(lane)
//!                                        else
//!                                          for each lane: sum := !sum * 31 + pixel (x + lane)
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `flatten.rs` | Copies the loop with its calls inlined |
//! | `memory.rs` | Finds what a round may read before earlier rounds have run |
//! | `rounds.rs` | Foresees the loop's variables in later rounds |
//! | `scratch.rs`, `doubts.rs`, `private.rs` | Give each lane its own copy of small arrays that rounds overwrite |
//! | `accumulators.rs` | Takes a sum out of an array while an inner loop adds to it |
//! | `split/` | Parts the work that runs ahead from the work that is ordered |
//! | `entry.rs`, `hoist.rs`, `groups.rs` | Write the function for the lanes, and the new loop |

mod accumulators;
mod doubts;
mod entry;
mod flatten;
mod groups;
mod hoist;
mod memory;
mod private;
mod rounds;
mod scratch;
mod split;

use super::Options;
use super::analysis::flow::Flow;
use super::simplify::simplify;
use crate::ir::*;
use accumulators::Accumulators;
use entry::Entry;
use flatten::{Flat, Summaries};
use itertools::Itertools;
use memory::Memory;
use rounds::{Knowledge, Rounds};
use rustc_hash::FxHashSet;
use scratch::Scratch;
use split::Split;

const LARGEST_LOOP: usize = 6000;
/// In one program. LLVM takes a few seconds on this much.
const MOST_VECTOR_CODE: usize = 12_000;
/// Estimates are rough, so lanes must promise this much.
const LEAST_SPEED_UP: f64 = 1.35;
/// Straight code gains less than it seems to, since a processor overlaps its rounds by itself.
const LEAST_STRAIGHT_SPEED_UP: f64 = 1.6;
const INNER_ADVANTAGE: f64 = 1.3;
/// About the size of a loop that does nothing but run another.
const FRAME: usize = 30;

/// A loop, and the function that it is in.
#[derive(Clone, Copy)]
struct Site<'a> {
    function: FunctionId,
    repeat: &'a Loop,
}

struct Plan {
    flat: Flat,
    rounds: Rounds,
    split: Split,
    entry: Entry,
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let summaries = Summaries::new(program, &graph);
    let mut flow = None;
    let mut chosen: Vec<(FunctionId, Loop, Plan)> = Vec::new();
    // The results lie in the frame, which must stay where it is.
    let moving = program.moving_functions(&graph);
    for function in graph.functions().filter(|id| !moving.contains(id)) {
        for repeat in numeric_loops(program, &summaries, function) {
            if chosen.iter().map(|(.., plan)| plan.split.ahead.size()).sum::<usize>()
                > MOST_VECTOR_CODE
            {
                break;
            }
            // The rounds of a search are few, and nearly all of their work is in its calls.
            if repeat.body.count_calls(function) > 0 {
                continue;
            }
            let flow = flow.get_or_insert_with(|| Flow::new(program, &graph));
            let site = Site { function, repeat: &repeat };
            let plan = match best_plan(program, flow, &summaries, site) {
                Ok(plan) => plan,
                Err(reason) => {
                    program.remarks.add_to_loop(repeat.label, Remark::NoLanes(reason));
                    continue;
                }
            };
            let is_inside = |inner: &Loop| plan.flat.loops.contains(&inner.label);
            if !chosen.iter().any(|(_, inner, rival)| is_inside(inner) && rival.beats(&plan)) {
                let is_only_there = |owner| owner == function || plan.flat.inlined.contains(&owner);
                chosen.retain(|(owner, inner, _)| !(is_inside(inner) && is_only_there(*owner)));
                chosen.push((function, repeat, plan));
            }
        }
    }
    let changed: Vec<_> = chosen.iter().map(|&(function, ..)| function).dedup().collect();
    for (function, repeat, plan) in chosen {
        program.remarks.add_to_loop(repeat.label, Remark::Lanes(plan.entry.group));
        for &inner in &plan.flat.loops {
            program.remarks.add_to_loop(inner, Remark::WithinLanes);
        }
        let groups = groups::write(program, &repeat, plan);
        program.edit(function, |_, body| body.replace_loop(repeat.label, groups));
    }
    for function in changed {
        simplify(program, function, &FxHashSet::default(), None);
    }
}

/// Each comes after the loops inside it.
fn numeric_loops(program: &Program, summaries: &Summaries, function: FunctionId) -> Vec<Loop> {
    let mut loops = Vec::new();
    program.functions[function].body.each_block(&mut |block| match &block.end {
        End::Loop(repeat) if repeat.body.size() <= LARGEST_LOOP => {
            loops.extend(summaries.is_numeric(program, &repeat.body).then(|| (**repeat).clone()))
        }
        _ => {}
    });
    loops.reverse();
    loops
}

impl Plan {
    /// An inner loop has more rounds than one around it, and neighbours there are more alike.
    fn beats(&self, outer: &Self) -> bool {
        let has_most_work = 4 * (self.split.ahead.size() + FRAME) >= 3 * outer.split.ahead.size();
        self.entry.repeats
            && has_most_work
            && INNER_ADVANTAGE * self.entry.speed_up >= outer.entry.speed_up
    }
}

/// Foreseeing more than counters takes time, and would take a sum's own work out of the lanes.
fn best_plan(
    program: &mut Program,
    flow: &mut Flow,
    summaries: &Summaries,
    site: Site,
) -> Result<Plan, &'static str> {
    const CHAINED: &str = "each round needs the one before it";
    let mut plan = |with_recurrences| {
        let mut flat = Flat::new(program, flow, summaries, site.repeat).ok_or("it is too large")?;
        let mut memory = Memory::new(program, flow, &flat);
        let mut rounds =
            Rounds::new(program, flow, &flat, &memory, with_recurrences).ok_or(CHAINED)?;
        let sums =
            Accumulators::find(&mut Knowledge { program, flow, memory: &memory }, &flat, &rounds);
        let cells = sums.map(|sums| sums.promote(program, flow, &mut flat, &rounds));
        if cells.is_some() {
            memory = Memory::new(program, flow, &flat);
            rounds = Rounds::new(program, flow, &flat, &memory, with_recurrences).ok_or(CHAINED)?;
        }
        let (scratch, split) = split_with_scratch(program, flow, site, (&flat, &memory, &rounds));
        if cells.is_some_and(|cells| !cells.stay_in_lanes(&split)) {
            return Err("it adds to elements that other work in it touches");
        }
        let entry = Entry::new(program, flow, site, (&flat, &rounds, &scratch, &split))
            .ok_or("too little of a round can run before the earlier ones end")?;
        let least = if entry.repeats { LEAST_SPEED_UP } else { LEAST_STRAIGHT_SPEED_UP };
        (entry.speed_up >= least)
            .then_some(Plan { flat, rounds, split, entry })
            .ok_or("lanes would gain too little")
    };
    // Without recurrences, the reason is the plainer one.
    plan(false).or_else(|reason| plan(true).map_err(|_| reason))
}

/// An array that ordered code touches cannot be private, and that may make more code ordered.
fn split_with_scratch(
    program: &mut Program,
    flow: &mut Flow,
    site: Site,
    (flat, memory, rounds): (&Flat, &Memory, &Rounds),
) -> (Scratch, Split) {
    let mut shared = Vec::new();
    loop {
        let scratch = Scratch::new(program, flow, site, flat, memory, &shared);
        let split = Split::new(program, flow, (flat, memory, rounds, &scratch));
        if split.touched_in_order.is_empty() {
            return (scratch, split);
        }
        shared.extend(split.touched_in_order);
    }
}

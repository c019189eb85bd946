//! Runs eight rounds of an inner loop at once, with vector instructions. Vectors do only the usual
//! rounds. They stop before one that leaves the loop, fails a check or is rare in some other way, and
//! the loop as it was written takes over from there.
//!
//! ```text
//! loop again (i = 0)                     let done = loop vectors (i = 0)
//!   if i < n && a.(i) <> x then            if i + 8 <= min n (length a) && all (a.(row i) <> x) then
//!     b.(i) <- 2 * a.(i);            =>      b.(row i) <- 2 * a.(row i); jump vectors (i + 8)
//!     jump again (i + 1)                   else i
//!   else return i                        in loop again (i = done) ... as before
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `straighten.rs`, `round.rs`, `rings.rs` | Write a round with no branches, and with plain indices |
//! | `cells.rs`, `carried.rs` | Find what one round hands to the next |
//! | `plan.rs`, `cost.rs` | Decide whether rounds can run together, and whether that pays |
//! | `guards.rs` | Counts, at run time, the rounds that may |
//! | `steps.rs`, `widen.rs`, `scans.rs`, `division.rs` | Write the loop over vectors |
//! | `handover.rs` | Joins the two loops |

mod carried;
mod cells;
mod cost;
mod division;
mod guards;
mod handover;
mod plan;
mod rings;
mod round;
mod scans;
mod steps;
mod straighten;
mod widen;

use super::analysis::flow::Flow;
use super::analysis::induction::Induction;
use super::{Options, speculate};
use crate::ir::*;
use plan::Plan;
use rustc_hash::FxHashMap;

const LARGEST_LOOP: usize = 600;
const LEAST_SPEED_UP: f64 = 1.25;
/// Each costs LLVM a few hundredths of a second, so only the most deeply nested get vectors.
const MOST_LOOPS: usize = 24;

pub fn run(program: &mut Program, _: &Options) {
    // Another thread could see an old value being written back.
    if program.concurrency != Concurrency::None {
        return;
    }
    let graph = CallGraph::new(program);
    let (mut flow, mut room) = (None, MOST_LOOPS);
    for (function, repeat) in candidates(program, &graph) {
        let flow = flow.get_or_insert_with(|| Flow::new(program, &graph));
        let name = program.functions[function].name.clone();
        if let Some(code) = vectorise(program, flow, &name, &repeat) {
            program.functions[function].body.replace_loop(repeat.label, code);
            room -= 1;
        }
        if room == 0 {
            break;
        }
    }
}

/// The small loops that call nothing, the most deeply nested first. One that goes over an array only
/// once spends its time waiting for memory.
fn candidates(program: &Program, graph: &CallGraph) -> Vec<(FunctionId, Loop)> {
    let (mut depths, mut loops) = (FxHashMap::<FunctionId, usize>::default(), Vec::new());
    let calls =
        |block: &Block| block.lets().any(|it| matches!(it.op, Op::Call(_) | Op::External(_)));
    let indexes = |block: &Block| block.lets().any(|it| matches!(it.op, Op::Get(..) | Op::Set(..)));
    // Callers go first.
    for id in graph.scalar_functions().rev() {
        let uses = graph.uses[id];
        let repeats = uses.is_recursive || uses.escapes && id > Program::UNCAUGHT;
        let mut pending = vec![(
            &program.functions[id].body,
            depths.get(&id).copied().unwrap_or(0) + usize::from(repeats),
        )];
        while let Some((block, mut depth)) = pending.pop() {
            for binding in block.lets() {
                if let Op::Call(callee) = binding.op {
                    let known = depths.entry(callee).or_default();
                    *known = depth.max(*known);
                }
            }
            pending.extend(block.joins().map(|it| (&it.body, depth)));
            if let End::Loop(repeat) = &block.end {
                let body = &repeat.body;
                if !body.contains(calls)
                    && (depth > 0 || !body.contains(indexes))
                    && body.size() <= LARGEST_LOOP
                {
                    loops.push((depth, id, repeat));
                }
                depth += 1;
            }
            pending.extend(block.end.blocks().map(|it| (it, depth)));
        }
    }
    loops.sort_by_key(|&(depth, ..)| std::cmp::Reverse(depth));
    loops.into_iter().map(|(_, id, repeat)| (id, (**repeat).clone())).collect()
}

fn vectorise(program: &mut Program, flow: &mut Flow, name: &str, repeat: &Loop) -> Option<Block> {
    if Induction::new(program, flow, repeat).is_short() {
        return None;
    }
    let mut round = straighten::straighten(program, flow, repeat)?;
    cells::carry_cells(program, flow, &mut round);
    carried::keep_records(program, &mut round);
    let has_rings = rings::open_rings(program, flow, &mut round);
    round.remove_dead_code();

    let straight = round.as_loop(program.new_label());
    let induction = Induction::new(program, flow, &straight);
    let plan = Plan::new(program, &round, &induction)?;
    // LLVM makes a call of `memset` of a loop that only fills an array.
    let only_fills = plan.round.writes().all(|(_, value)| induction.stride(value).is_some())
        && plan.carried.is_empty()
        && plan.tested.is_empty();
    if only_fills || cost::ends_at_once(&plan) || cost::speed_up(program, &plan) < LEAST_SPEED_UP {
        return None;
    }
    let may_end_soon = plan.tested.iter().any(|it| !it.is_check);
    if may_end_soon && (has_rings || cost::follows_a_trail(&plan)) {
        return None;
    }
    add_remarks(program, &plan, repeat.label);
    let mut builder = speculate::builder(program);
    let code = builder.block(|builder| match has_rings || plan.may_resume() {
        true => handover::take_turns(builder, &plan, name, repeat, may_end_soon),
        false => handover::vectors_then_rest(builder, &plan, name, repeat),
    });
    Some(if plan.needs_avx512() {
        handover::only_with_masks(&mut builder, code, repeat)
    } else {
        code
    })
}

fn add_remarks(program: &mut Program, plan: &Plan, label: Label) {
    program.remarks.add_to_loop(label, Remark::Lanes(plan.width.into()));
    for &(condition, span) in &plan.round.checks {
        if plan.foreseen.iter().any(|it| it.condition == condition) {
            program.remarks.add(span, Remark::CheckHoisted);
        }
    }
}

//! Makes a small recursion do several levels in each frame, so that few of its calls are left.
//!
//! 1. `share.rs` finds the calls that two levels have in common.
//! 2. `bottom.rs` writes out the last levels, if an int counts them.
//! 3. `accumulate.rs` hands a running sum from call to call, so that the last one ends the function.
//! 4. Calls that end the function become a loop.
//! 5. The other calls are replaced by the function's body, level after level.
//!
//! ```text
//! let size (t) =                         let size (t, sum) =
//!   if t = Leaf then 0                     loop outer (t, sum)
//!   else 1 + size (t.0) + size (t.1)  =>     if t = Leaf then return sum else
//!                                            let sum = loop inner (u = t.1, sum)
//!                                              if u = Leaf then sum
//!                                              else jump inner (u.0, size (u.1, sum) + 1)
//!                                            in jump outer (t.0, sum + 1)
//! ```

mod accumulate;
mod bottom;
mod share;

use super::loops::{Repetition, deepen};
use super::{Options, base_case};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// In a larger recursion the calls take little of the time.
const LARGEST: usize = 150;
/// What a function may grow to.
const LARGEST_UNFOLDED: usize = 400;
const LEVELS: RangeInclusive<usize> = 3..=8;
/// Each level has its own parameters, and about this many fit in registers.
const MOST_PARAMETERS: usize = 12;
/// Each costs LLVM a few hundredths of a second, so a large program has only its smallest unfolded.
const MOST_RECURSIONS: usize = 12;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut recursions: Vec<_> =
        graph.components.iter().filter(|it| is_small_recursion(program, &graph, it)).collect();
    recursions.sort_by_key(|members| size(program, members));
    for members in recursions.into_iter().take(MOST_RECURSIONS) {
        let mut members = members.clone();
        if let [id] = &mut members[..] {
            share::share_calls(program, *id);
            bottom::write_out_last_levels(program, *id);
            *id = accumulate::add_accumulator(program, *id).unwrap_or(*id);
        }
        unfold_all(program, &members);
    }
}

fn unfold_all(program: &mut Program, members: &[FunctionId]) {
    // A search that calls itself from a loop would only have more loops competing for registers.
    let is_search = members.iter().any(|&id| calls_from_loop(&program.functions[id].body));
    let mut entries = Vec::new();
    for &id in members {
        let worker = program.functions.push(program.functions[id].clone());
        entries.push((id, worker, base_case::tests_before(program, id, worker)));
        loop_last_calls(program, id);
    }
    let originals = members.iter().map(|&id| (id, program.functions[id].clone())).collect();
    for (mut id, worker, tests) in entries {
        if !has_calls(&program.functions[id].body) {
            continue;
        }
        if !is_search {
            program.edit(id, |program, body| unfold(program, body, &originals));
        }
        // Half of the calls that are left would be for base cases.
        if let Some(tests) = tests {
            program.functions[worker] = std::mem::replace(&mut program.functions[id], tests);
            id = worker;
        }
        program.functions[id].inline = Inline::Never;
        program.unfolded.insert(id);
    }
}

fn has_calls(code: &Block) -> bool {
    code.contains(|block| block.lets().any(|it| matches!(it.op, Op::Call(_))))
}

fn calls_from_loop(body: &Block) -> bool {
    body.contains(|block| matches!(&block.end, End::Loop(repeat) if has_calls(&repeat.body)))
}

type Bodies = FxHashMap<FunctionId, Function>;

fn size(program: &Program, members: &[FunctionId]) -> usize {
    members.iter().map(|&id| program.functions[id].body.size()).sum()
}

/// Whether some functions take stack to call one another, and call nothing else.
fn is_small_recursion(program: &Program, graph: &CallGraph, members: &[FunctionId]) -> bool {
    let is_plain = |&id: &FunctionId| {
        let function = &program.functions[id];
        let mut calls_others = false;
        function.body.each_call(&mut |call| calls_others |= !members.contains(&call.callee));
        function.inline != Inline::Never && !graph.indirect.contains(&id) && !calls_others
    };
    members.iter().any(|&id| graph.deepens(program, id))
        && size(program, members) <= LARGEST
        && members.iter().all(is_plain)
}

/// The call of `id` whose results a block returns, and whether that call has to keep its frame.
fn last_call(id: FunctionId, block: &Block) -> Option<(&Let, bool)> {
    let (call, keeps_frame) = match &block.statements[..] {
        [.., Statement::Let(call), Statement::Let(Let { op: Op::KeepFrame, .. })] => (call, true),
        [.., Statement::Let(call)] => (call, false),
        _ => return None,
    };
    let is_returned = matches!(&block.end, End::Return(values) if *values == atoms(&call.results));
    (call.op == Op::Call(id) && is_returned).then_some((call, keeps_frame))
}

/// The loop counts the frames that it stands for, unless it is known to end.
fn loop_last_calls(program: &mut Program, id: FunctionId) {
    let descents: Vec<Atoms> = program.descents(id).iter().map(|it| it.args.clone()).collect();
    let (mut has_last_call, mut keeps_frames, mut may_be_endless) = (false, false, false);
    program.functions[id].body.each_unguarded_block_mut(&mut |block| {
        if let Some((call, keeps_frame)) = last_call(id, block) {
            has_last_call = true;
            keeps_frames |= keeps_frame;
            may_be_endless |= !descents.contains(&call.args);
        }
    });
    if !has_last_call {
        return;
    }
    let depth = (keeps_frames && may_be_endless).then(|| program.new_var(Kind::Int));
    let repetition = Repetition::new(program, id);
    program.edit(id, |program, body| {
        body.each_unguarded_block_mut(&mut |block| {
            let Some((call, keeps_frame)) = last_call(id, block) else { return };
            let round = Builder::new(program, call.span).block(|builder| {
                let depth = depth.map(Atom::Var);
                let next = depth.map(|it| if keeps_frame { deepen(builder, it) } else { it });
                repetition.again(&call.args, next.as_slice())
            });
            block.statements.truncate(block.statements.len() - 1 - usize::from(keeps_frame));
            block.append(round);
        });
        repetition.enclose(program, body, depth.as_slice(), depth.map(|_| Atom::int(0)).as_slice());
    });
}

/// Every call is replaced at once, so that no chain of calls gets a large frame for each level.
fn unfold(program: &mut Program, body: &mut Block, originals: &Bodies) {
    let params = originals.values().map(|it| it.params.len()).fold(1, usize::max);
    for _ in 1..(MOST_PARAMETERS / params).clamp(*LEVELS.start(), *LEVELS.end()) {
        let mut size = body.size();
        body.each_call(&mut |call| {
            size += originals.get(&call.callee).map_or(0, |it| it.body.size())
        });
        if size > LARGEST_UNFOLDED {
            break;
        }
        replace_calls(program, body, originals);
    }
}

fn replace_calls(program: &mut Program, body: &mut Block, callees: &Bodies) {
    body.replace_lets(program, |builder, binding| {
        let Op::Call(id) = binding.op else { return Some(binding) };
        let Some(callee) = callees.get(&id) else { return Some(binding) };
        let mut body = body_for(builder.program, callee, &binding.args);
        let label = builder.program.new_label();
        body.replace_returns(|values| End::Jump(label, values.into()));
        let join = Join { label, params: binding.results, body, catches: None };
        builder.cursor.statements.push(Statement::Join(join));
        None
    });
}

/// A copy of a function's body, which works on these arguments.
fn body_for(program: &mut Program, function: &Function, args: &[Atom]) -> Block {
    let (mut body, mut renamer) = (function.body.clone(), Renamer::default());
    renamer.values.extend(function.params.iter().copied().zip(args.iter().copied()));
    renamer.rename(program, &mut body);
    body
}

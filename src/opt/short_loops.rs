//! Writes out each round of a loop that has only a few. Its counter becomes a constant, and the loop
//! around it becomes an inner loop, which can run in vectors.
//!
//! ```text
//! loop again (k = 0, sum = 0.)                   let sum = 0. +. a.(0) in
//!   let sum = sum +. a.(k) in             =>     let sum = sum +. a.(1) in
//!   if k < 2 then jump again (k + 1, sum)        return sum +. a.(2)
//!   else return sum
//! ```
//!
//! The copies go in front of the loop, which is always right. The simplifier then finds that
//! nothing is left for the loop to do.

use super::Options;
use super::analysis::induction::Induction;
use super::simplify::simplify;
use crate::ir::*;

const MOST_ROUNDS: usize = 16;
/// Of all the rounds together.
const LARGEST: usize = 320;
const LARGEST_FUNCTION: usize = 2500;
const DEEPEST_NEST: usize = 3;

pub fn run(program: &mut Program, _: &Options) {
    let nests = |block: &Block| matches!(&block.end, End::Loop(it) if !it.is_innermost());
    for id in CallGraph::new(program).functions() {
        // A large program has copies made only where they may lead to vectors.
        if !program.is_large || program.functions[id].body.contains(nests) {
            write_out(program, id);
        }
    }
}

pub fn write_out(program: &mut Program, id: FunctionId) {
    for _ in 0..DEEPEST_NEST {
        if !program.edit(id, write_out_innermost) {
            break;
        }
        simplify(program, id, &Default::default(), None);
    }
}

/// Tells whether there were any.
fn write_out_innermost(program: &mut Program, body: &mut Block) -> bool {
    let (first_size, mut growth) = (body.size(), 0);
    body.each_block_mut(&mut |block| {
        if let End::Loop(repeat) = &mut block.end
            && first_size + growth <= LARGEST_FUNCTION
            && repeat.is_innermost()
            && let Some(rounds) = Induction::of_counters(program, repeat).known_rounds()
            && rounds <= MOST_ROUNDS
            && rounds * repeat.body.size() <= LARGEST
        {
            growth += rounds * repeat.body.size();
            program.remarks.add_to_loop(repeat.label, Remark::WrittenOut);
            // A loop that tests first needs one more, to leave.
            for _ in 0..=rounds {
                block.statements.push(Statement::Join(take_first_round(program, repeat)));
            }
        }
    });
    growth > 0
}

/// The loop then starts with the values that this join gives.
fn take_first_round(program: &mut Program, repeat: &mut Loop) -> Join {
    let (mut body, mut renamer) = (repeat.body.clone(), Renamer::default());
    renamer.values.extend(repeat.params.iter().copied().zip(repeat.initial.iter().copied()));
    renamer.rename(program, &mut body);
    let (label, params) = (program.new_label(), program.copy_vars(&repeat.params));
    body.each_block_mut(&mut |block| match &mut block.end {
        End::Jump(target, _) if *target == repeat.label => *target = label,
        _ => {}
    });
    repeat.initial = atoms(&params);
    Join { label, params, body, catches: None }
}

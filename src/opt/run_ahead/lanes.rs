//! The loop in which the runs go side by side, each in a lane of its own.

use super::plan::{Conflicts, Plan};
use crate::ir::*;
use crate::opt::speculate::{Attempt, FIRST_ROUND, Forecast, attempt};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

pub const LANES: i64 = 4;

/// Gives the number of rounds that all lanes have completed, and the state of each.
pub fn run(builder: &mut Builder, whole: Attempt, plan: &Plan) -> (Atom, Vec<Atoms>) {
    let mut forecast = Forecast::inside(plan.outer, whole);
    let (mut inputs, mut initial) = (Vec::new(), vec![Atom::int(0)]);
    for lane in (0..LANES).map(Atom::int) {
        let mut foresee = |atom| forecast.value(builder, atom, lane);
        inputs.push(plan.inputs.iter().map(|&var| (var, foresee(Atom::Var(var)))).collect());
        initial.extend(plan.inner.initial.iter().copied().map(foresee));
    }
    let mut conflicts = plan.conflicts.clone();
    for array in conflicts.iter_mut().sorted_by_key(|it| *it.0).flat_map(|it| it.1) {
        *array = forecast.value(builder, *array, FIRST_ROUND);
    }

    let reached = builder.join(&builder.program.kinds(&initial), |builder, done| {
        builder.repeat(&initial, |builder, again, state| {
            let (rounds, lanes) = (state[0], split(plan, &state[1..]));
            let stop = End::Jump(done, [rounds].into_iter().chain(lanes.concat()).collect());
            attempt(builder, |builder, round| {
                let mut next: Atoms =
                    smallvec![builder.arithmetic(Arithmetic::Add, rounds, Atom::int(1))];
                for (inputs, state) in inputs.into_iter().zip(lanes) {
                    next.extend(advance(builder, round, plan, &conflicts, inputs, &state, &stop));
                }
                End::Jump(again, next)
            });
            stop
        })
    });
    (reached[0], split(plan, &reached[1..]))
}

/// Splits the state of all lanes. What they share is read from the first.
fn split(plan: &Plan, state: &[Atom]) -> Vec<Atoms> {
    let own = |lane: &[Atom]| {
        let source = |index| if plan.is_shared[index] { state } else { lane };
        (0..lane.len()).map(|index| source(index)[index]).collect()
    };
    state.chunks(plan.is_shared.len()).map(own).collect()
}

/// One round of one lane, which gives its next state or ends with `stop`.
fn advance(
    builder: &mut Builder,
    attempt: Attempt,
    plan: &Plan,
    conflicts: &Conflicts,
    inputs: FxHashMap<Var, Atom>,
    state: &[Atom],
    stop: &End,
) -> Atoms {
    let mut round = plan.round.clone();
    round.each_block_mut(&mut |block| protect(builder, attempt, block, conflicts));
    let mut renamer = Renamer::default();
    renamer.values = inputs;
    renamer.values.extend(plan.inner.params.iter().copied().zip(state.iter().copied()));
    renamer.rename(builder.program, &mut round);
    let next = builder.program.new_label();
    round.each_block_mut(&mut |block| match &mut block.end {
        End::Jump(label, _) if *label == plan.inner.label => *label = next,
        End::Jump(label, _) if *label == plan.stop => block.end = stop.clone(),
        _ => {}
    });
    builder.join_at(next, &builder.program.kinds(state), round)
}

/// A lane may be for a round of the outer loop that never comes, so it can count on nothing.
fn protect(builder: &mut Builder, attempt: Attempt, block: &mut Block, conflicts: &Conflicts) {
    let Block { statements, end } = std::mem::take(block);
    *block = builder.block(|builder| {
        for statement in statements {
            match statement {
                Statement::Let(Let { op: Op::Check(_), args, .. }) => {
                    attempt.give_up_unless(builder, args[0])
                }
                Statement::Let(Let { op, args, results, .. }) => {
                    for &written in conflicts.get(&results[0]).into_iter().flatten() {
                        attempt.require(builder, Comparison::NotEqual, args[0], written);
                    }
                    let kind = builder.program.variables[results[0]].kind;
                    let value = smallvec![attempt.protected(builder, &op, &args, kind)];
                    builder.cursor.statements.push(Statement::bind(
                        builder.program,
                        results,
                        value,
                    ));
                }
                join => builder.cursor.statements.push(join),
            }
        }
        end
    });
}

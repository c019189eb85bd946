//! The new loop, which takes its rounds in groups.
//!
//! ```text
//! loop group (i, sum)
//!   if enough rounds are left && lanes (i, count, results) then
//!     loop (i, sum, lane = 0): the rest of a round, until lane = count
//!   else
//!     loop (i, sum, lane = 0): a whole round, until lane = size
//! ```

use super::Plan;
use super::entry::bind_slots;
use crate::ir::*;
use crate::opt::speculate::{self, Attempt, attempt};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// A loop that may stop at any time runs this many groups alone, so lanes waste little if it does.
const TRIAL_GROUPS: i64 = 4;
/// Fewer rounds than this are not worth entering the lanes for.
const FEWEST_ROUNDS: i64 = 6;

pub fn write(program: &mut Program, original: &Loop, plan: Plan) -> Block {
    let Plan { flat, split, entry, rounds } = &plan;
    let size = Atom::int(entry.group.into());
    speculate::builder(program).block(|builder| {
        let results_of = |kind| split.slots.iter().filter(|slot| slot.1 == kind).count() as i64;
        let buffers = split.buffers.iter().map(|(&kind, &buffer)| (buffer, results_of(kind)));
        for ((buffer, element), rows) in buffers.chain(entry.states.iter().map(|&it| (it, 1))) {
            let length = Atom::int(rows * i64::from(entry.group));
            let array =
                builder.value(Op::NewArray(element, Placement::Stack), &[length], Kind::Pointer);
            builder.bind(smallvec![buffer], smallvec![array]);
        }
        let trial = rounds.may_stop_early.then_some(Atom::int(TRIAL_GROUPS));
        let initial: Atoms = original.initial.iter().copied().chain(trial).collect();
        builder.repeat(&initial, |builder, group, params| {
            let (state, trial) = params.split_at(original.params.len());
            attempt(builder, |builder, attempt| {
                trial.iter().for_each(|&left| {
                    attempt.require(builder, Comparison::LessOrEqual, left, Atom::int(0))
                });
                let count = run_lanes(builder, attempt, &plan, state);
                let rest =
                    Loop { body: split.rest.clone(), initial: state.into(), ..flat.repeat.clone() };
                let (mut rest, lane) = for_a_group(builder, rest, count, (group, trial));
                let mut body = builder.block(|builder| {
                    bind_slots(builder, &split.slots, lane, entry.group);
                    End::Unreachable
                });
                body.append(rest.body);
                rest.body = body;
                End::Loop(Box::new(rest))
            });
            let shorter =
                |&left: &Atom| builder.arithmetic(Arithmetic::Subtract, left, Atom::int(1));
            let trial: Atoms = trial.iter().map(shorter).collect();
            let whole = Loop { initial: state.into(), ..original.clone() };
            End::Loop(Box::new(for_a_group(builder, whole, size, (group, &trial)).0))
        })
    })
}

/// Gives the number of rounds whose results are ready.
fn run_lanes(builder: &mut Builder, attempt: Attempt, plan: &Plan, state: &[Atom]) -> Atom {
    let Plan { flat, split, entry, rounds } = plan;
    let mut known: FxHashMap<_, _> =
        flat.repeat.params.iter().copied().zip(state.iter().copied()).collect();
    let mut count = Atom::int(entry.group.into());
    if let Some(limit) = &rounds.limit {
        let bound = limit.bound.write(builder, attempt, &mut known);
        let step = rounds.counters[&limit.counter].write(builder, attempt, &mut known);
        let distance = builder.arithmetic(Arithmetic::Subtract, bound, known[&limit.counter]);
        let later = attempt.protected(
            builder,
            &Op::Arithmetic(Arithmetic::Divide),
            &[distance, step],
            Kind::Int,
        );
        attempt.require(builder, Comparison::LessOrEqual, Atom::int(FEWEST_ROUNDS - 1), later);
        let is_last_group = builder.compare(Comparison::Less, later, count);
        let left = builder.arithmetic(Arithmetic::Add, later, Atom::int(1));
        count = builder.select(is_last_group, left, count);
    }
    if !rounds.recurrences.is_empty() {
        count = step_ahead(builder, plan, &known, count);
    }
    known.insert(entry.count, count);
    for (array, rule) in &split.written_arrays {
        let value = rule.write(builder, attempt, &mut known);
        known.insert(*array, value);
    }
    let args: Atoms =
        entry.inputs.iter().map(|var| known.get(var).copied().unwrap_or(Atom::Var(*var))).collect();
    let has_finished = builder.call(entry.function, &args)[0];
    attempt.give_up_unless(builder, has_finished);
    count
}

/// Stores the recurrences' values for up to `count` rounds, and gives the number of those. If the
/// next values cannot be computed, as at the end of a list, then the next round never comes.
fn step_ahead(builder: &mut Builder, plan: &Plan, now: &FxHashMap<Var, Atom>, count: Atom) -> Atom {
    let Plan { entry, rounds, .. } = plan;
    let first = rounds.recurrences.keys().map(|param| now[param]);
    let initial: Atoms = [Atom::int(0)].into_iter().chain(first).collect();
    let step = |builder: &mut Builder, again, state: &[Atom], done| {
        let (lane, values) = (state[0], &state[1..]);
        for (&(array, element), &value) in entry.states.iter().zip(values) {
            builder.set(element, Atom::Var(array), lane, &[value]);
        }
        let stored = builder.arithmetic(Arithmetic::AddExact, lane, Atom::int(1));
        attempt(builder, |builder, attempt| {
            attempt.require(builder, Comparison::Less, stored, count);
            let mut known = rounds.counters_after(builder, attempt, now, lane);
            known.extend(rounds.recurrences.keys().copied().zip(values.iter().copied()));
            let next = rounds.recurrences.values().map(|it| it.write(builder, attempt, &mut known));
            End::Jump(again, [stored].into_iter().chain(next).collect())
        });
        End::Jump(done, smallvec![stored])
    };
    builder.join(&[Kind::Int], |builder, done| {
        builder.repeat(&initial, |builder, again, state| step(builder, again, state, done))
    })[0]
}

/// Makes a loop go back to `group` after `count` rounds. Also gives its count of them so far.
fn for_a_group(
    builder: &mut Builder,
    mut repeat: Loop,
    count: Atom,
    (group, extra): (Label, &[Atom]),
) -> (Loop, Atom) {
    let (lane, again) = (builder.program.new_var(Kind::Int), repeat.label);
    let kinds = builder.program.var_kinds(&repeat.params);
    let round_end = builder.program.new_label();
    repeat.body.each_block_mut(&mut |block| match &mut block.end {
        End::Jump(label, _) if *label == again => *label = round_end,
        _ => {}
    });
    repeat.body = builder.block(|builder| {
        let state = builder.join_at(round_end, &kinds, std::mem::take(&mut repeat.body));
        let next = builder.arithmetic(Arithmetic::AddExact, Atom::Var(lane), Atom::int(1));
        let has_more = builder.compare(Comparison::Less, next, count);
        let with = |more: &[Atom]| state.iter().chain(more).copied().collect();
        builder.branch(
            has_more,
            |_| End::Jump(again, with(&[next])),
            |_| End::Jump(group, with(extra)),
        )
    });
    repeat.params.push(lane);
    repeat.initial.push(Atom::int(0));
    (repeat, Atom::Var(lane))
}

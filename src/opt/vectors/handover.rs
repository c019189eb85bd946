//! Joins the vectors to the loop as it was written, which runs every round that they leave.

use super::plan::Plan;
use super::widen::Strides;
use super::{guards, steps};
use crate::ir::*;
use crate::opt::speculate::{FIRST_ROUND, Forecast, attempt};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A search that ends within this many rounds never starts vectors.
const FIRST_PATIENCE: i64 = 16;
/// A run of fewer vectors hardly repays the tests before it.
const SHORTEST_GOOD_RUN: i64 = 4;

pub fn vectors_then_rest(builder: &mut Builder, plan: &Plan, name: &str, repeat: &Loop) -> End {
    let (_, initial) = run_vectors(builder, plan, name, &repeat.initial);
    builder.program.leftovers.insert(repeat.label);
    End::Loop(Box::new(Loop { initial, ..repeat.clone() }))
}

/// Other processors run a copy of the loop as it was written.
pub fn only_with_masks(builder: &mut Builder, code: Block, repeat: &Loop) -> Block {
    let mut plain = Block::from(End::Loop(Box::new(repeat.clone())));
    Renamer::default().rename(builder.program, &mut plain);
    builder.block(|builder| {
        End::branch(builder.value(Op::Vector(Vector::HasMasks), &[], Kind::Bool), code, plain)
    })
}

/// Plain rounds and vectors take turns. While vectors keep stopping early, their turns get rarer.
pub fn take_turns(
    builder: &mut Builder,
    plan: &Plan,
    name: &str,
    repeat: &Loop,
    may_end_soon: bool,
) -> End {
    let width = i64::from(plan.width);
    let patience = Atom::int(if may_end_soon { FIRST_PATIENCE } else { 1 });
    builder.repeat(&[&[patience], &repeat.initial[..]].concat(), |builder, again, params| {
        let (patience, state) = (params[0], &params[1..]);
        let kinds = builder.program.kinds(state);
        let state = builder.join(&kinds, |builder, paused| {
            pausing(builder.program, repeat, state, patience, paused)
        });
        let (done, mut state) = run_vectors(builder, plan, name, &state);
        let was_short =
            builder.compare(Comparison::Less, done, Atom::int(SHORTEST_GOOD_RUN * width));
        let longer = builder.arithmetic(Arithmetic::Add, patience, patience);
        let longer = builder.arithmetic(Arithmetic::Add, longer, Atom::int(width));
        state.insert(0, builder.select(was_short, longer, Atom::int(width)));
        End::Jump(again, state)
    })
}

/// The loop, but for a jump to `paused` after some rounds.
fn pausing(
    program: &mut Program,
    repeat: &Loop,
    state: &[Atom],
    rounds: Atom,
    paused: Label,
) -> End {
    let (mut repeat, count) = (repeat.clone(), program.new_var(Kind::Int));
    repeat.body.each_block_mut(&mut |block| {
        let End::Jump(label, values) = block.end.clone() else { return };
        if label == repeat.label {
            block.append(crate::opt::speculate::builder(program).block(|builder| {
                let count =
                    builder.arithmetic(Arithmetic::AddExact, Atom::Var(count), Atom::int(1));
                let goes_on = builder.compare(Comparison::Below, count, rounds);
                let again = End::Jump(label, values.iter().copied().chain([count]).collect());
                End::branch(goes_on, again.into(), End::Jump(paused, values).into())
            }));
        }
    });
    repeat.params.push(count);
    repeat.initial = state.iter().copied().chain([Atom::int(0)]).collect();
    End::Loop(Box::new(repeat))
}

/// Gives the number of rounds that were run, and the loop's parameters after them.
fn run_vectors(builder: &mut Builder, plan: &Plan, name: &str, state: &[Atom]) -> (Atom, Atoms) {
    let (round, untouched) = (plan.round, [&[Atom::int(0)], state].concat());
    let results = builder.join(&builder.program.kinds(&untouched), |builder, ready| {
        attempt(builder, |builder, attempt| {
            let has_vectors = builder.value(Op::Vector(Vector::IsAvailable), &[], Kind::Bool);
            attempt.give_up_unless(builder, has_vectors);
            let mut forecast = Forecast::before(plan.induction, attempt);
            builder.bind(round.initial[..state.len()].into(), state.into());
            let cells = round.params[state.len()..]
                .iter()
                .filter_map(|&it| plan.cell_read_into(it))
                .collect_vec();
            for (cell, &initial) in cells.iter().zip(&round.initial[state.len()..]) {
                let place: Atoms =
                    cell.place.iter().map(|&it| forecast.value(builder, it, FIRST_ROUND)).collect();
                let value = attempt.protected(
                    builder,
                    &cell.read,
                    &place,
                    builder.program.variables[initial].kind,
                );
                builder.bind([initial][..].into(), [value][..].into());
            }

            let rounds = guards::count_rounds(builder, &mut forecast, plan);
            let (done, after) = call_vectors(builder, &mut forecast, plan, name, rounds.allowed);
            let last = builder.arithmetic(Arithmetic::Subtract, done, Atom::int(1));
            let after: FxHashMap<_, _> = round.params.iter().copied().zip(after).collect();
            for (cell, param) in round.cells.iter().filter_map(|it| Some((it, it.deferred?))) {
                let place = cell.place.iter().map(|&it| forecast.value(builder, it, last));
                let args: Atoms = place.chain([after[&param]]).collect();
                builder.effect(cell.read.as_write(), &args);
            }
            if let (Some(left), Some(test)) = (rounds.left, &round.final_test) {
                let mut exit = Block::from(End::Jump(test.exit, test.values.clone()));
                exit.substitute(&after);
                let has_ended = builder.compare(Comparison::Equal, done, left);
                builder.exit_if(has_ended, |_| exit.end);
            }
            let state = round.params[..state.len()].iter().map(|it| after[it]);
            End::Jump(ready, [done].into_iter().chain(state).collect())
        });
        End::Jump(ready, untouched[..].into())
    });
    (results[0], results[1..].into())
}

/// The vectors are a function of their own, so that there can be a copy for each kind of processor.
fn call_vectors(
    builder: &mut Builder,
    forecast: &mut Forecast,
    plan: &Plan,
    name: &str,
    allowed: Atom,
) -> (Atom, Atoms) {
    let mut strides = Strides::default();
    let body = builder.block(|builder| steps::write(builder, plan, allowed, &mut strides));
    let params = body.free_variables();
    let mut argument = |&param: &Var| match strides.iter().find(|&(_, &stride)| stride == param) {
        Some((&moving, _)) => forecast.stride(builder, Atom::Var(moving)),
        None => forecast.value(builder, Atom::Var(param), FIRST_ROUND),
    };
    let args: Atoms = params.iter().map(&mut argument).collect();

    let carried: Vars =
        plan.carried.iter().map(|&(position, _)| plan.round.params[position]).collect();
    let results = [&[Kind::Int], &builder.program.var_kinds(&carried)[..]].concat();
    let id = builder.declare(format!("{name}.vectors").into(), &[], &results);
    let function = &mut builder.program.functions[id];
    (function.params, function.body, function.role) = (params, body, Role::Vectors(plan.width));
    builder.program.functions[id] = builder.program.copy_function(id);

    let results = builder.call(id, &args);
    let after = |param: &Var| match carried.iter().position(|it| it == param) {
        Some(position) => results[1 + position],
        None => forecast.value(builder, Atom::Var(*param), results[0]),
    };
    (results[0], plan.round.params.iter().map(after).collect())
}

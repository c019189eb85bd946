//! The loop over vectors. Where the processor can mask lanes off, a part of a vector comes first, so
//! that the whole ones each lie in one line of the cache, and another does the rounds that are left.
//!
//! ```text
//! loop again (done = 0, goal = the rounds before the first aligned element)
//!   if done + 8 <= goal then 8 rounds; jump again (done + 8, goal)
//!   else if done < goal then goal - done rounds; jump again (goal, allowed)
//!   else return done
//! ```

use super::carried::{Carried, Operator};
use super::plan::{Motion, Plan};
use super::widen::{Step, Strides, Widener, across};
use crate::ir::*;
use crate::opt::speculate::attempt;
use Arithmetic::{Add, AddExact, And, DivideExact, Subtract, SubtractExact};

/// Fewer vectors than this gain less from being aligned than the extra step costs.
const FEWEST_ALIGNED: i64 = 8;

/// Runs up to `allowed` rounds. Returns how many it ran, and the carried values.
pub fn write(builder: &mut Builder, plan: &Plan, allowed: Atom, strides: &mut Strides) -> End {
    let width = Atom::int(plan.width.into());
    let has_masks = match plan.can_mask(builder.program) {
        true => builder.value(Op::Vector(Vector::HasMasks), &[], Kind::Bool),
        false => Atom::bool(false),
    };
    let mut initial =
        vec![Atom::int(0), first_goal(builder, plan, allowed, has_masks).unwrap_or(allowed)];
    initial.extend(
        plan.carried
            .iter()
            .map(|(it, how)| start(builder, Atom::Var(plan.round.initial[*it]), how)),
    );
    builder.repeat(&initial, |builder, again, params| {
        let (done, goal, carried) = (params[0], params[1], &params[2..]);
        attempt(builder, |builder, attempt| {
            let mut step = |builder: &mut Builder, part, progress: [Atom; 2]| {
                let next =
                    Widener::rounds(builder, plan, Step { attempt, done, part, carried }, strides);
                End::Jump(again, progress.into_iter().chain(next).collect())
            };
            let later = builder.arithmetic(AddExact, done, width);
            let is_whole = builder.compare(Comparison::LessOrEqual, later, goal);
            let whole = builder.block(|builder| step(builder, None, [later, goal]));
            let part = builder.block(|builder| {
                attempt.give_up_unless(builder, has_masks);
                if has_masks.is_known() {
                    return End::Unreachable;
                }
                attempt.require(builder, Comparison::Less, done, goal);
                let left = builder.arithmetic(SubtractExact, goal, done);
                step(builder, Some(left), [goal, allowed])
            });
            End::branch(is_whole, whole, part)
        });
        let results = carried
            .iter()
            .zip(&plan.carried)
            .map(|(&it, (_, how))| finish(builder, plan.width, it, how));
        End::Return([done].into_iter().chain(results).collect())
    })
}

/// A write that straddles two lines costs more than a read that does.
fn first_goal(builder: &mut Builder, plan: &Plan, allowed: Atom, has_masks: Atom) -> Option<Atom> {
    let mut cells = plan.round.writes().map(|(cell, _)| cell).chain(&plan.round.cells);
    let cell = cells.find(|it| plan.is_packed(builder.program, it))?;
    let (width, size) = (i64::from(plan.width), cell.packed_size(builder.program)?);
    let address = match cell.read {
        Op::Get(element, _) => {
            let first = builder.first_element(element, cell.place[0]);
            builder.value(Op::Vector(Vector::Address), &[first], Kind::Int)
        }
        _ => builder.value(Op::CustomWord, &[cell.place[0], super::guards::DATA_WORD], Kind::Int),
    };
    let position = builder.arithmetic(DivideExact, address, Atom::int(size as i64));
    let position = builder.arithmetic(Add, position, cell.index());
    let distance = match plan.motion(cell) {
        Motion::Row(1) => builder.arithmetic(Subtract, Atom::int(0), position),
        _ => builder.arithmetic(Add, position, Atom::int(1)),
    };
    let rounds = builder.arithmetic(And, distance, Atom::int(width - 1));
    let is_astray = builder.compare(Comparison::Less, Atom::int(0), rounds);
    let is_long =
        builder.compare(Comparison::LessOrEqual, Atom::int(FEWEST_ALIGNED * width), allowed);
    let aligns = [is_astray, is_long]
        .into_iter()
        .fold(has_masks, |all, it| builder.arithmetic(And, all, it));
    Some(builder.select(aligns, rounds, allowed))
}

/// A sum must count its first value only once.
fn start(builder: &mut Builder, first: Atom, how: &Carried) -> Atom {
    match how {
        Carried::Total(Operator::Arithmetic(Arithmetic::Add | Arithmetic::Xor)) => {
            let zero = Atom::zero(builder.program.kind(first));
            across(builder, Vector::Shift(1), &[first, zero])
        }
        Carried::Total(_) => across(builder, Vector::Shift(1), &[first, first]),
        _ => first,
    }
}

fn finish(builder: &mut Builder, width: u8, value: Atom, how: &Carried) -> Atom {
    let &Carried::Total(operator) = how else { return value };
    let mut total = value;
    for distance in (0..width.ilog2()).map(|power| 1 << power) {
        // The last lane takes nothing from the lanes that the filler goes to.
        let moved = across(
            builder,
            Vector::Shift(distance),
            &[Atom::zero(builder.program.kind(value)), total],
        );
        total = operator.apply(builder, total, moved);
    }
    across(builder, Vector::Pick(width - 1), &[total])
}

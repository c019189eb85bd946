//! The code before the vectors, which counts the rounds that they may run: those up to the loop's
//! end, up to an index out of bounds, or up to a write that a later lane would have to see.

use super::cost;
use super::plan::{self, Motion, Plan};
use super::round::{Cell, Requirement};
use crate::ir::*;
use crate::opt::analysis::induction::INVARIANT;
use crate::opt::limits::{self, SMALL};
use crate::opt::speculate::{FIRST_ROUND, Forecast};
use Arithmetic::{Add, And, Divide, Multiply, Subtract};

/// The word of a Bigarray's block that holds the address of its elements.
pub const DATA_WORD: Atom = Atom::int(1);

pub struct Rounds {
    pub allowed: Atom,
    /// How many the loop has left, if it ends with a final test.
    pub left: Option<Atom>,
}

/// Gives up unless there are enough to repay the call.
pub fn count_rounds(builder: &mut Builder, forecast: &mut Forecast, plan: &Plan) -> Rounds {
    let mut guards = Guards { builder, forecast, plan, allowed: None };
    let is_final = |it: &&Requirement| {
        plan.round.final_test.as_ref().is_some_and(|test| test.condition == it.condition)
    };
    // This comes first, so that a short loop gives up soon.
    let left = plan.foreseen.iter().find(is_final).and_then(|it| guards.rounds_that_pass(it, 1));
    let others = plan.foreseen.iter().filter(|it| left.is_none() || !is_final(it));
    let unlimited: Vec<_> = others.filter(|it| guards.rounds_that_pass(it, 0).is_none()).collect();
    plan.conflicts().for_each(|(written, other)| guards.keep_apart(written, other));
    let allowed = guards.allowed();
    unlimited.into_iter().for_each(|it| guards.require_throughout(it, allowed));
    Rounds { allowed, left }
}

struct Guards<'a, 'b, 'f> {
    builder: &'a mut Builder<'b>,
    forecast: &'a mut Forecast<'f>,
    plan: &'a Plan<'a>,
    allowed: Option<Atom>,
}

impl Guards<'_, '_, '_> {
    fn first(&mut self, atom: Atom) -> Atom {
        self.forecast.value(self.builder, atom, FIRST_ROUND)
    }

    fn allowed(&self) -> Atom {
        self.allowed.unwrap_or(Atom::int(SMALL))
    }

    fn allow_only(&mut self, rounds: Atom) {
        let fewest = Atom::int(cost::fewest_rounds(self.builder.program, self.plan));
        self.forecast.attempt.require(self.builder, Comparison::LessOrEqual, fewest, rounds);
        let fewer = |earlier| {
            let is_fewer = self.builder.compare(Comparison::Less, rounds, earlier);
            self.builder.select(is_fewer, rounds, earlier)
        };
        self.allowed = Some(self.allowed.map_or(rounds, fewer));
    }

    /// Allows those and `extra` more, if the requirement is a limit.
    fn rounds_that_pass(&mut self, requirement: &Requirement, extra: i64) -> Option<Atom> {
        let last =
            plan::limit(self.plan.induction, requirement)?.last_round(self.builder, self.forecast);
        let rounds = self.builder.arithmetic(Add, last, Atom::int(1 + extra));
        self.allow_only(rounds);
        self.require_at_first(requirement);
        Some(rounds)
    }

    fn require_at_first(&mut self, &Requirement { condition, holds, .. }: &Requirement) {
        let outcome = self.first(condition);
        let passes = if holds { outcome } else { self.builder.not(outcome) };
        self.forecast.attempt.give_up_unless(self.builder, passes);
    }

    fn require_throughout(&mut self, requirement: &Requirement, rounds: Atom) {
        let induction = self.plan.induction;
        match requirement.condition.var() {
            Some(test) if induction.stride(requirement.condition) != Some(INVARIANT) => {
                let last = self.builder.arithmetic(Subtract, rounds, Atom::int(1));
                limits::require_throughout(
                    self.builder,
                    self.forecast,
                    induction,
                    induction.definitions[&test],
                    last,
                )
            }
            _ => self.require_at_first(requirement),
        }
    }

    /// Whether two cells start in one array, and if so how many elements the first is beyond the
    /// second. Bigarrays may be parts of one another, so for them only addresses count.
    fn distance(&mut self, first: &Cell, second: &Cell) -> (Atom, Atom) {
        let objects = [first, second].map(|it| self.first(it.place[0]));
        let [ours, theirs] = [first, second].map(|it| self.first(it.index()));
        let distance = self.builder.arithmetic(Subtract, ours, theirs);
        let Op::GetOutside(Access { stride, .. }) = first.read else {
            return (self.builder.compare(Comparison::Equal, objects[0], objects[1]), distance);
        };
        let attempt = self.forecast.attempt;
        let [ours, theirs] = objects.map(|it| {
            attempt.protected(self.builder, &Op::CustomWord, &[it, DATA_WORD], Kind::Int)
        });
        let bytes = self.builder.arithmetic(Subtract, ours, theirs);
        let elements = self.builder.arithmetic(Divide, bytes, Atom::int(stride.into()));
        (Atom::bool(true), self.builder.arithmetic(Add, distance, elements))
    }

    fn keep_apart(&mut self, written: &Cell, other: &Cell) {
        let (step, forbidden) = match (self.plan.motion(written), self.plan.motion(other)) {
            (Motion::Fixed, Motion::Row(step)) => return self.stop_before(written, other, step),
            (Motion::Row(step), Motion::Fixed) => return self.stop_before(other, written, step),
            (Motion::Fixed, Motion::Fixed) => (1, 0..1),
            (Motion::Row(step), Motion::Row(same)) if step == same => {
                (step, self.plan.forbidden_leads(written, other))
            }
            _ => {
                let [ours, theirs] = [written, other].map(|it| self.first(it.place[0]));
                return self.forecast.attempt.require(
                    self.builder,
                    Comparison::NotEqual,
                    ours,
                    theirs,
                );
            }
        };
        let (is_same, distance) = self.distance(written, other);
        let builder = &mut *self.builder;
        let lead = builder.arithmetic(Multiply, distance, Atom::int(step));
        let offset = builder.arithmetic(Subtract, lead, Atom::int(forbidden.start));
        let is_near =
            builder.compare(Comparison::Below, offset, Atom::int(forbidden.end - forbidden.start));
        let overlaps = builder.arithmetic(And, is_same, is_near);
        let is_apart = builder.not(overlaps);
        self.forecast.attempt.give_up_unless(builder, is_apart);
    }

    fn stop_before(&mut self, fixed: &Cell, moving: &Cell, step: i64) {
        let ((is_same, distance), allowed) = (self.distance(fixed, moving), self.allowed());
        let rounds = self.builder.arithmetic(Multiply, distance, Atom::int(step));
        let is_near = self.builder.compare(Comparison::Below, rounds, allowed);
        let meets = self.builder.arithmetic(And, is_same, is_near);
        let rounds = self.builder.select(meets, rounds, allowed);
        self.allow_only(rounds);
    }
}

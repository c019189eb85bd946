//! Tells before a loop starts how many rounds will pass a test of its counter.
//!
//! ```text
//! loop again (i = 3) if i < n then .. jump again (i + 2)      =>      last round = (n - 3 - 1) / 2
//! ```

use super::analysis::induction::{INVARIANT, Induction, Stride};
use super::speculate::{Attempt, FIRST_ROUND, Forecast};
use crate::ir::*;

/// Rounds and strides stay below this, so that their product cannot wrap around.
pub const SMALL: i64 = 1 << 30;
/// A counter that starts nearer to zero than this cannot wrap around either.
const MODERATE: i64 = 1 << 60;

/// A test that every round must pass to go on: `lesser < greater`, or `<=`.
#[derive(Clone, Copy)]
pub struct Limit {
    pub condition: Var,
    /// The value of the condition while the test passes.
    pub passes_on: bool,
    pub lesser: Atom,
    pub greater: Atom,
    is_strict: bool,
    /// How much nearer the two come in each round. If that is not known, it is the step of `lesser`.
    approach: Option<i64>,
}

pub fn is_small(number: i64) -> bool {
    (-SMALL..SMALL).contains(&number)
}

fn small_stride(induction: &Induction, atom: Atom) -> Option<i64> {
    match induction.stride(atom)? {
        Stride::Constant(stride) if is_small(stride) => Some(stride),
        _ => None,
    }
}

impl Limit {
    pub fn of_test(induction: &Induction, binding: &Let) -> Option<Self> {
        let (&Op::Compare(comparison), &[left, right]) = (&binding.op, &binding.args[..]) else {
            return None;
        };
        let approach = small_stride(induction, left)? - small_stride(induction, right)?;
        let is_rising = approach > 0;
        let (passes_on, is_strict) = match comparison {
            Comparison::Less if approach != 0 => (is_rising, is_rising),
            Comparison::LessOrEqual if approach != 0 => (is_rising, !is_rising),
            Comparison::Equal if approach.abs() == 1 => (false, true),
            Comparison::NotEqual if approach.abs() == 1 => (true, true),
            _ => return None,
        };
        let (lesser, greater) = if is_rising { (left, right) } else { (right, left) };
        let (condition, approach) = (binding.results[0], Some(approach.abs()));
        Some(Self { condition, passes_on, lesser, greater, is_strict, approach })
    }

    /// The same for a counter whose step is a variable, as in a sieve. It is taken to rise.
    pub fn of_test_with_any_step(induction: &Induction, binding: &Let) -> Option<Self> {
        let (&Op::Compare(comparison), &[left, right]) = (&binding.op, &binding.args[..]) else {
            return None;
        };
        let (passes_on, lesser, greater) = match [induction.stride(left)?, induction.stride(right)?]
        {
            [Stride::Steady, INVARIANT] => (true, left, right),
            [INVARIANT, Stride::Steady] => (false, right, left),
            _ => return None,
        };
        let is_strict = match comparison {
            Comparison::Less => passes_on,
            Comparison::LessOrEqual => !passes_on,
            _ => return None,
        };
        let condition = binding.results[0];
        Some(Self { condition, passes_on, lesser, greater, is_strict, approach: None })
    }

    /// The end of its array that an index moves towards, given that it starts in bounds.
    pub fn of_index(induction: &Induction, binding: &Let) -> Option<Self> {
        let (Op::Compare(Comparison::Below), &[index, length]) = (&binding.op, &binding.args[..])
        else {
            return None;
        };
        let stride = small_stride(induction, index)
            .filter(|&it| it != 0 && induction.stride(length) == Some(INVARIANT))?;
        let (lesser, greater) = if stride > 0 { (index, length) } else { (Atom::int(-1), index) };
        let (condition, approach) = (binding.results[0], Some(stride.abs()));
        Some(Self { condition, passes_on: true, lesser, greater, is_strict: true, approach })
    }

    /// The number of the last round that passes the test, counting from 0.
    pub fn last_round(self, builder: &mut Builder, forecast: &mut Forecast) -> Atom {
        let [lesser, greater] =
            [self.lesser, self.greater].map(|it| forecast.value(builder, it, FIRST_ROUND));
        require_magnitude_below(builder, forecast.attempt, lesser, MODERATE);
        let distance = builder.arithmetic(Arithmetic::Subtract, greater, lesser);
        let distance =
            builder.arithmetic(Arithmetic::Subtract, distance, Atom::int(self.is_strict.into()));
        forecast.attempt.require(builder, Comparison::Below, distance, Atom::int(SMALL));
        let step = self.approach.map_or_else(|| self.step(builder, forecast, distance), Atom::int);
        builder.arithmetic(Arithmetic::DivideExact, distance, step)
    }

    /// Gives up unless the step is positive, and the rounds are enough to repay a division.
    fn step(self, builder: &mut Builder, forecast: &mut Forecast, distance: Atom) -> Atom {
        let step = forecast.stride(builder, self.lesser);
        let longest = builder.arithmetic(Arithmetic::DivideExact, distance, Atom::int(16));
        let below_step = builder.arithmetic(Arithmetic::Subtract, step, Atom::int(1));
        forecast.attempt.require(builder, Comparison::Below, below_step, longest);
        step
    }
}

fn require_magnitude_below(builder: &mut Builder, attempt: Attempt, value: Atom, bound: i64) {
    let shifted = builder.arithmetic(Arithmetic::Add, value, Atom::int(bound));
    attempt.require(builder, Comparison::Below, shifted, Atom::int(2 * bound));
}

/// An index that moves by equal steps is in bounds throughout if it is in the first round and the last.
pub fn require_throughout(
    builder: &mut Builder,
    forecast: &mut Forecast,
    induction: &Induction,
    comparison: &Let,
    last_round: Atom,
) {
    let index = comparison.args[0];
    if small_stride(induction, index).is_none() {
        let stride = forecast.stride(builder, index);
        require_magnitude_below(builder, forecast.attempt, stride, SMALL);
    }
    for round in [FIRST_ROUND, last_round] {
        let holds = forecast.value(builder, Atom::Var(comparison.results[0]), round);
        forecast.attempt.give_up_unless(builder, holds);
    }
}

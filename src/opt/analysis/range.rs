//! Ranges of ints, and what arithmetic and comparison make of them.

use crate::ir::{Arithmetic, Comparison};

const MIN_INT: i64 = i64::MIN / 2;
const MAX_INT: i64 = i64::MAX / 2;
/// No memory holds a longer array.
const LONGEST_ARRAY: i64 = 1 << 48;

/// Zero is kept apart, so that the lengths of `[||]` and `[|x; y; z|]` do not include 1 and 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub has_zero: bool,
    /// The least and greatest of the other members; in the wrong order if there are none.
    others: (i64, i64),
}

impl Range {
    pub const EMPTY: Self = Self { has_zero: false, others: (MAX_INT, MIN_INT) };
    pub const ANY: Self = Self { has_zero: true, others: (MIN_INT, MAX_INT) };
    pub const NATURAL: Self = Self { has_zero: true, others: (1, MAX_INT) };

    pub fn new(low: i64, high: i64) -> Self {
        let others = (low + i64::from(low == 0), high - i64::from(high == 0));
        Self {
            has_zero: low <= 0 && 0 <= high,
            others: if others.0 <= others.1 { others } else { Self::EMPTY.others },
        }
    }

    pub fn of(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn low(self) -> i64 {
        if self.has_zero { self.others.0.min(0) } else { self.others.0 }
    }

    pub fn high(self) -> i64 {
        if self.has_zero { self.others.1.max(0) } else { self.others.1 }
    }

    pub fn only_member(self) -> Option<i64> {
        (self.low() == self.high()).then_some(self.low())
    }

    pub fn without_zero(self) -> Self {
        Self { has_zero: false, ..self }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            has_zero: self.has_zero || other.has_zero,
            others: (self.others.0.min(other.others.0), self.others.1.max(other.others.1)),
        }
    }

    pub fn within(self, low: i64, high: i64) -> Self {
        let others = Self::new(self.others.0.max(low), self.others.1.min(high)).others;
        Self { has_zero: self.has_zero && low <= 0 && 0 <= high, others }
    }

    fn without(self, other: Self) -> Self {
        match other.only_member() {
            Some(0) => self.without_zero(),
            Some(value) if value == self.low() => self.within(value + 1, MAX_INT),
            Some(value) if value == self.high() => self.within(MIN_INT, value - 1),
            _ => self,
        }
    }

    /// The members that an array's length can be.
    pub fn as_length(self) -> Self {
        self.within(0, LONGEST_ARRAY)
    }

    /// Jumps ahead of a range that keeps growing: to the edge of `limit`, to zero, or to the end.
    pub fn widen(self, grown: Self, limit: Option<Self>) -> Self {
        let limits = limit.into_iter().flat_map(|it| [it.low(), it.high()]);
        let stops = limits.flat_map(|it| [it - 1, it, it + 1]).chain([MIN_INT, -1, 0, MAX_INT]);
        let stops = stops.filter(|stop| (MIN_INT..=MAX_INT).contains(stop));
        let low = stops.clone().filter(|&stop| grown.low() < self.low() && stop <= grown.low());
        let high = stops.filter(|&stop| grown.high() > self.high() && stop >= grown.high());
        Self::new(low.max().unwrap_or(grown.low()), high.min().unwrap_or(grown.high()))
    }

    /// The members of each side for which a comparison has this outcome.
    pub fn assuming(comparison: Comparison, holds: bool, [left, right]: [Self; 2]) -> [Self; 2] {
        let ordered = |lesser: Self, gap: i64, greater: Self| {
            [
                lesser.within(MIN_INT, greater.high() - gap),
                greater.within(lesser.low() + gap, MAX_INT),
            ]
        };
        let swapped = |[left, right]: [Self; 2]| [right, left];
        match (comparison, holds) {
            (Comparison::Equal, true) | (Comparison::NotEqual, false) => {
                [left.within(right.low(), right.high()), right.within(left.low(), left.high())]
            }
            (Comparison::Equal | Comparison::NotEqual, _) => {
                [left.without(right), right.without(left)]
            }
            (Comparison::Less, true) => ordered(left, 1, right),
            (Comparison::Less, false) => swapped(ordered(right, 0, left)),
            (Comparison::LessOrEqual, true) => ordered(left, 0, right),
            (Comparison::LessOrEqual, false) => swapped(ordered(right, 1, left)),
            (Comparison::Below, true) if right.low() >= 0 => {
                ordered(left.within(0, MAX_INT), 1, right)
            }
            (Comparison::Below, false) if left.low() >= 0 && right.low() >= 0 => {
                swapped(ordered(right, 0, left))
            }
            (Comparison::Below, _) => [left, right],
        }
    }

    /// The results of an operation, unless it may wrap around or nothing is known of them.
    pub fn arithmetic(operator: Arithmetic, [left, right]: [Self; 2]) -> Option<Self> {
        if left == Self::EMPTY || right == Self::EMPTY {
            return Some(Self::EMPTY);
        }
        let corners = |apply: fn(i128, i128) -> i128| {
            let results = [left.low(), left.high()].map(|left| {
                [right.low(), right.high()].map(|right| apply(left.into(), right.into()))
            });
            let (low, high) =
                (*results.as_flattened().iter().min()?, *results.as_flattened().iter().max()?);
            (low >= MIN_INT.into() && high <= MAX_INT.into())
                .then(|| Self::new(low as i64, high as i64))
        };
        let is_natural = |range: Self| range.low() >= 0;
        let is_shift = is_natural(right) && right.high() < 63;
        match operator.plain() {
            Arithmetic::Add => corners(|left, right| left + right),
            Arithmetic::Subtract => corners(|left, right| left - right),
            Arithmetic::Multiply => corners(|left, right| left * right),
            Arithmetic::Divide if is_natural(right) => corners(|left, right| left / right.max(1)),
            Arithmetic::Remainder => {
                let largest = right.high().max(-right.low()) - 1;
                Some(Self::new(left.low().min(0).max(-largest), left.high().max(0).min(largest)))
            }
            Arithmetic::And => {
                let masks = [left, right].into_iter().filter(|&it| is_natural(it));
                masks.map(Self::high).min().map(|high| Self::new(0, high))
            }
            Arithmetic::Or | Arithmetic::Xor if is_natural(left) && is_natural(right) => {
                Some(Self::new(
                    0,
                    (left.high().max(right.high()) as u64 + 1).next_power_of_two() as i64 - 1,
                ))
            }
            Arithmetic::ShiftLeft if is_shift => corners(|left, right| left << right),
            Arithmetic::ShiftRight if is_shift => corners(|left, right| left >> right),
            Arithmetic::ShiftRightLogical if is_shift && is_natural(left) => {
                corners(|left, right| left >> right)
            }
            Arithmetic::ShiftRightLogical if is_shift && right.low() > 0 => {
                Some(Self::new(0, i64::MAX >> right.low()))
            }
            _ => None,
        }
    }
}

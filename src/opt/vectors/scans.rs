//! Dynamic programming, where each cell waits for its left neighbour (Blelloch, "Prefix sums and
//! their applications", 1990).
//!
//! A round that only adds to the carried value `x`, and takes minimums with it, computes
//! `min fresh (x + gain)`. Two such rounds together have the same form:
//!
//! ```text
//! min f2 (min f1 (x + g1) + g2)   =   min (min f2 (f1 + g2)) (x + (g1 + g2))
//! ```
//!
//! So each lane takes in the lane before it, then the two before those, and then four. The law fails
//! if a sum wraps around, so vectors stop at large numbers.

use super::carried::{Extreme, Formula, Operator};
use super::widen::{Widener, across};
use crate::ir::*;

/// Operands lie within this distance of zero.
const LARGEST: i64 = 1 << 44;
/// Stands for a term that is absent. No sum of operands makes up for it, nor do eight wrap around.
const FAR: i64 = 1 << 56;

/// The better of `fresh` and `x + gain`.
#[derive(Clone, Copy)]
struct Terms {
    fresh: Option<Atom>,
    gain: Option<Atom>,
}

struct Scan<'w, 'a, 'b> {
    widener: &'w mut Widener<'a, 'b>,
    better: Operator,
    absent: Atom,
    operands: Vec<Atom>,
}

impl Widener<'_, '_> {
    /// Gives the value after each round, and the last of them by a shorter way.
    pub fn scan(&mut self, formula: &Formula, extreme: Extreme, previous: Atom) -> (Atom, Atom) {
        let (width, absent) =
            (self.plan.width, Atom::int(if extreme == Extreme::Least { FAR } else { -FAR }));
        let mut scan = Scan {
            widener: self,
            better: Operator::Extreme(extreme),
            absent,
            operands: Vec::new(),
        };
        let mut terms = scan.terms(formula);
        let operands = std::mem::take(&mut scan.operands);
        scan.require_small(&operands);
        scan.require_small(&[previous]);
        for distance in (0..width.ilog2()).map(|power| 1 << power) {
            let mut earlier = |filler, term: Option<Atom>| {
                term.map(|it| across(scan.widener.builder, Vector::Shift(distance), &[filler, it]))
            };
            let (fresh, gain) = (earlier(absent, terms.fresh), earlier(Atom::int(0), terms.gain));
            terms = Terms { fresh: scan.apply(terms, fresh), gain: scan.add(terms.gain, gain) };
        }
        let mut last = |term: Option<Atom>| {
            term.map(|it| across(scan.widener.builder, Vector::Pick(width - 1), &[it]))
        };
        let last = Terms { fresh: last(terms.fresh), gain: last(terms.gain) };
        [terms, last].map(|it| scan.apply(it, Some(previous)).expect("a cycle has a gain")).into()
    }
}

impl Scan<'_, '_, '_> {
    fn operand(&mut self, atom: Atom) -> Atom {
        let vector = self.widener.vector(atom);
        self.operands.push(vector);
        vector
    }

    fn add(&mut self, left: Option<Atom>, right: Option<Atom>) -> Option<Atom> {
        Some(self.widener.builder.arithmetic(Arithmetic::Add, left?, right?))
    }

    fn best(&mut self, left: Option<Atom>, right: Option<Atom>) -> Option<Atom> {
        [left, right]
            .into_iter()
            .flatten()
            .reduce(|left, right| self.better.apply(self.widener.builder, left, right))
    }

    fn apply(&mut self, terms: Terms, value: Option<Atom>) -> Option<Atom> {
        let sum = self.add(value, terms.gain);
        self.best(terms.fresh, sum)
    }

    fn terms(&mut self, formula: &Formula) -> Terms {
        match formula {
            Formula::Previous => Terms { fresh: None, gain: Some(Atom::int(0)) },
            Formula::Fresh(value) => Terms { fresh: Some(self.operand(*value)), gain: None },
            Formula::Apply(operator, inner, operand) => {
                let (Terms { fresh, gain }, operand) = (self.terms(inner), self.operand(*operand));
                let [fresh, gain] = [fresh, gain]
                    .map(|term| Some(self.widener.builder.arithmetic(*operator, term?, operand)));
                Terms { fresh, gain }
            }
            Formula::Extreme(_, parts) => {
                let [left, right] = parts.each_ref().map(|it| self.terms(it));
                Terms {
                    fresh: self.best(left.fresh, right.fresh),
                    gain: self.best(left.gain, right.gain),
                }
            }
            Formula::Choose(condition, parts) => {
                let [left, right] = parts.each_ref().map(|it| self.terms(it));
                let condition = self.widener.vector(*condition);
                let mut choose = |left: Option<Atom>, right: Option<Atom>| {
                    let [if_true, if_false] = [left, right].map(|it| it.unwrap_or(self.absent));
                    left.or(right)
                        .map(|_| self.widener.builder.select(condition, if_true, if_false))
                };
                Terms {
                    fresh: choose(left.fresh, right.fresh),
                    gain: choose(left.gain, right.gain),
                }
            }
        }
    }

    fn require_small(&mut self, operands: &[Atom]) {
        let builder = &mut *self.widener.builder;
        let mut bits = Atom::int(0);
        for &operand in operands {
            let natural = builder.arithmetic(Arithmetic::Add, operand, Atom::int(LARGEST));
            bits = builder.arithmetic(Arithmetic::Or, bits, natural);
        }
        let are_small = builder.compare(Comparison::Below, bits, Atom::int(2 * LARGEST));
        self.widener.require(are_small);
    }
}

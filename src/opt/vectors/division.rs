//! No vector instruction divides ints. But a quotient of floats, rounded to the nearest int, is the
//! true one or one more, and the sign of the remainder tells which.

use super::widen::Widener;
use crate::ir::*;
use Arithmetic::{Add, And, Divide, Multiply, Remainder, Subtract};

/// Four roundings leave a smaller quotient less than a quarter out.
const LARGEST_QUOTIENT: f64 = (1u64 << 49) as f64;
/// A sum with this has no fraction, and so holds an int in its low bits.
const ROUNDER: f64 = (1u64 << 52) as f64;

pub fn takes_floats(op: &Op, args: &[Atom], kind: Kind) -> bool {
    matches!(op.plain(), Op::Arithmetic(Divide | Remainder))
        && kind == Kind::Int
        && args[1].constant().is_none_or(|it| it.count_ones() != 1)
}

fn float(value: f64) -> Atom {
    Atom::Constant(Kind::Float, value.to_bits() as i64)
}

impl Widener<'_, '_> {
    /// Vectors stop at a negative operand.
    pub fn divide(&mut self, operator: Arithmetic, dividend: Atom, divisor: Atom) -> Atom {
        let (builder, zero) = (&mut *self.builder, Atom::int(0));
        let [above, below] = [dividend, divisor].map(|it| builder.convert(it, Kind::Float));
        let inverse = builder.arithmetic(Divide, float(1.0), below);
        let ratio = builder.arithmetic(Multiply, above, inverse);
        let signs = builder.arithmetic(Arithmetic::Or, dividend, divisor);
        let are_natural = builder.compare(Comparison::LessOrEqual, zero, signs);
        // This also fails for a divisor of zero.
        let is_small = builder.compare(Comparison::Less, ratio, float(LARGEST_QUOTIENT));
        let is_exact = builder.arithmetic(And, are_natural, is_small);

        let rounded = builder.arithmetic(Add, ratio, float(ROUNDER));
        let bits = builder.value(Op::Bits(Kind::Int64), &[rounded], Kind::Int64);
        let bits = builder.arithmetic(
            Subtract,
            bits,
            Atom::Constant(Kind::Int64, ROUNDER.to_bits() as i64),
        );
        let quotient = builder.convert(bits, Kind::Int);
        let product = builder.arithmetic(Multiply, quotient, divisor);
        let remainder = builder.arithmetic(Subtract, dividend, product);
        let is_over = builder.compare(Comparison::Less, remainder, zero);
        let (estimate, correction) =
            if operator == Divide { (quotient, Atom::int(-1)) } else { (remainder, divisor) };
        let corrected = builder.arithmetic(Add, estimate, correction);
        let result = builder.select(is_over, corrected, estimate);
        self.require(is_exact);
        result
    }
}

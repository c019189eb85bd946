//! Division of ints by a variable, which is slow. Hot code first tests for a case that is quicker.
//!
//! ```text
//! (i + 1) mod n      =>      if i + 1 below 2 * n then (if i + 1 < n then i + 1 else i + 1 - n)
//!                            else if both fit 32 bits then divide in 32 bits
//!                            else divide in 64 bits
//! ```

use super::builder::Value;
use super::function::Emitter;
use crate::ir::Arithmetic::{self, Divide, Remainder};
use crate::ir::{Kind, Let, Op};
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::{Add, Or, Shl, Sub, UDiv, URem};

impl<'c> Emitter<'_, 'c> {
    pub(super) fn is_slow_division(&self, Let { op, args, .. }: &Let) -> bool {
        matches!(op.plain(), Op::Arithmetic(Divide | Remainder))
            && self.program.kind(args[0]) == Kind::Int
            && !args[1].is_known()
            && self.is_hot()
    }

    pub(super) fn divide(
        &self,
        operator: Arithmetic,
        binding: &Let,
        args: &[Value<'c>],
    ) -> Value<'c> {
        let in_general = || match self.may_divide_narrowly(binding) {
            true => self.divide_narrowly(operator, args),
            false => self.arithmetic(operator, Kind::Int, args),
        };
        match binding.seldom_wraps(&self.definitions) {
            true => self.wrap_once(args[0], args[1], in_general),
            false => in_general(),
        }
    }

    fn wrap_once(
        &self,
        number: Value<'c>,
        divisor: Value<'c>,
        otherwise: impl FnOnce() -> Value<'c>,
    ) -> Value<'c> {
        let build = self.build;
        let (near, far, done) =
            (build.new_block(), build.new_block(), build.new_landing(&[Kind::Int]));
        // Nothing is near if the divisor is negative, or if twice it wraps around.
        let natural =
            |value| self.intrinsic("llvm.smax", &[build.ty(Kind::Int)], &[value, build.word(0)]);
        let limit = natural(build.binary(Add, natural(divisor), natural(divisor)));
        build.branch(build.compare(IntPredicate::ULT, number, limit), near, far);

        build.resume(far);
        build.jump(&done, &[otherwise()]);

        build.resume(near);
        let fits = build.compare(IntPredicate::ULT, number, divisor);
        build.jump(&done, &[build.select(fits, number, build.binary(Sub, number, divisor))]);
        build.land(&done)[0]
    }

    /// x86-64 divides faster in 32 bits. Whether a product fits them is hard to predict.
    fn may_divide_narrowly(&self, Let { args, .. }: &Let) -> bool {
        self.unit.target.is_x86() && !self.definition(args[0]).is_some_and(Let::is_product)
    }

    fn divide_narrowly(&self, operator: Arithmetic, args: &[Value<'c>]) -> Value<'c> {
        let build = self.build;
        let (narrow, wide, done) =
            (build.new_block(), build.new_block(), build.new_landing(&[Kind::Int]));
        let both = build.binary(Or, args[0], args[1]);
        build.branch(build.compare(IntPredicate::ULT, both, build.word(1 << 32)), narrow, wide);

        build.resume(wide);
        build.jump(&done, &[self.arithmetic(operator, Kind::Int, args)]);

        build.resume(narrow);
        let [left, right] = [0, 1].map(|index| build.resize(args[index], Kind::Int32, false));
        let widened = |opcode| build.resize(build.binary(opcode, left, right), Kind::Int64, false);
        let result = match operator.plain() {
            Divide => build.exact(Shl, widened(UDiv), build.word(1)),
            _ => widened(URem),
        };
        build.jump(&done, &[result]);
        build.land(&done)[0]
    }
}

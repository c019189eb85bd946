//! Arithmetic, comparisons and casts. Each takes vectors as well as numbers.

use super::{Builder, Type, Value, built, shaped_like};
use crate::ir::Kind;
use inkwell::values::{BasicValue, InstructionOpcode};
use inkwell::{FloatPredicate, IntPredicate};

impl<'c> Builder<'c> {
    pub fn binary(
        &self,
        opcode: InstructionOpcode,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        let (left, right) = self.alike(left, right);
        built(self.raw.build_binop(opcode, left, right, ""))
    }

    /// [`Self::binary`] on a word and a constant.
    pub fn with(&self, opcode: InstructionOpcode, word: Value<'c>, number: u64) -> Value<'c> {
        self.binary(opcode, word, self.word(number as i64))
    }

    /// An operation on signed numbers that is known not to wrap around.
    pub fn exact(&self, opcode: InstructionOpcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let result = self.binary(opcode, left, right);
        result
            .as_instruction_value()
            .inspect(|it| it.set_no_signed_wrap_flag(true).expect("it can wrap"));
        result
    }

    /// Halves an even number, with `AShr` or `LShr`.
    pub fn halve(&self, opcode: InstructionOpcode, value: Value<'c>) -> Value<'c> {
        let half = self.binary(opcode, value, self.word(1));
        half.as_instruction_value()
            .inspect(|it| it.set_exact_flag(true).expect("a shift can be exact"));
        half
    }

    pub fn negate(&self, value: Value<'c>) -> Value<'c> {
        match value {
            Value::VectorValue(value) => built(self.raw.build_float_neg(value, "")).into(),
            _ => built(self.raw.build_float_neg(value.into_float_value(), "")).into(),
        }
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        built(match self.alike(left, right) {
            (Value::VectorValue(left), Value::VectorValue(right)) => {
                return built(self.raw.build_int_compare(predicate, left, right, "")).into();
            }
            (Value::PointerValue(left), Value::PointerValue(right)) => {
                self.raw.build_int_compare(predicate, left, right, "")
            }
            _ => self.raw.build_int_compare(
                predicate,
                left.into_int_value(),
                right.into_int_value(),
                "",
            ),
        })
        .into()
    }

    pub fn compare_floats(
        &self,
        predicate: FloatPredicate,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        if let (Value::VectorValue(left), Value::VectorValue(right)) = self.alike(left, right) {
            return built(self.raw.build_float_compare(predicate, left, right, "")).into();
        }
        built(self.raw.build_float_compare(
            predicate,
            left.into_float_value(),
            right.into_float_value(),
            "",
        ))
        .into()
    }

    pub fn select(
        &self,
        condition: Value<'c>,
        if_true: Value<'c>,
        if_false: Value<'c>,
    ) -> Value<'c> {
        let Value::VectorValue(bits) = condition else {
            return built(self.raw.build_select(condition.into_int_value(), if_true, if_false, ""));
        };
        let [if_true, if_false] = [if_true, if_false].map(|it| self.alike(condition, it).1);
        built(self.raw.build_select(bits, if_true, if_false, ""))
    }

    pub fn cast(&self, opcode: InstructionOpcode, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
        built(self.raw.build_cast(opcode, value, shaped_like(value, ty), ""))
    }

    pub fn resize(&self, value: Value<'c>, kind: Kind, is_signed: bool) -> Value<'c> {
        if let Value::VectorValue(vector) = value {
            let ty = shaped_like(value, self.ty(kind)).into_vector_type();
            return built(self.raw.build_int_cast_sign_flag(vector, ty, is_signed, "")).into();
        }
        built(self.raw.build_int_cast_sign_flag(
            value.into_int_value(),
            self.ty(kind).into_int_type(),
            is_signed,
            "",
        ))
        .into()
    }

    pub fn address(&self, pointer: Value<'c>) -> Value<'c> {
        self.cast(InstructionOpcode::PtrToInt, pointer, self.ty(Kind::Int64))
    }
}

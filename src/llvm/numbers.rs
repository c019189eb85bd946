//! Arithmetic. The int n is the word 2n, so that sums and comparisons are the machine's own and
//! wrap at 63 bits as OCaml's do.

use super::builder::{Type, Value, shaped_like};
use super::function::Emitter;
use crate::ir::{Arithmetic, Comparison, Kind};
use inkwell::values::InstructionOpcode::{self, *};
use inkwell::{FloatPredicate, IntPredicate};

/// Floats this large have no fraction.
const WHOLE_FLOATS: f64 = (1u64 << 52) as f64;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn intrinsic(
        &self,
        name: &str,
        types: &[Type<'c>],
        args: &[Value<'c>],
    ) -> Value<'c> {
        self.call_intrinsic(name, types, args)[0]
    }

    pub(super) fn call_intrinsic(
        &self,
        name: &str,
        types: &[Type<'c>],
        args: &[Value<'c>],
    ) -> Vec<Value<'c>> {
        self.build.intrinsic(self.unit.module, name, types, args)
    }

    pub(super) fn prefetch(&self, object: Value<'c>) -> Vec<Value<'c>> {
        let [for_reading, nearest_cache, as_data] =
            [0, 3, 1].map(|it| self.build.constant(Kind::Int32, it));
        let args = [object, for_reading, nearest_cache, as_data];
        self.call_intrinsic("llvm.prefetch", &[self.build.ty(Kind::Pointer)], &args)
    }

    fn float_intrinsic(&self, name: &str, args: &[Value<'c>]) -> Value<'c> {
        self.intrinsic(name, &[args[0].get_type()], args)
    }

    pub(super) fn float(&self, value: f64) -> Value<'c> {
        self.build.constant(Kind::Float, value.to_bits() as i64)
    }

    pub(super) fn arithmetic(
        &self,
        operator: Arithmetic,
        kind: Kind,
        args: &[Value<'c>],
    ) -> Value<'c> {
        let build = self.build;
        let binary = |opcode| build.binary(opcode, args[0], args[1]);
        match (operator, kind) {
            (Arithmetic::Add, Kind::Float) => binary(FAdd),
            (Arithmetic::Subtract, Kind::Float) => binary(FSub),
            (Arithmetic::Multiply, Kind::Float) => binary(FMul),
            (Arithmetic::Divide, Kind::Float) => binary(FDiv),
            (Arithmetic::Negate, _) => build.negate(args[0]),
            (Arithmetic::Sqrt, _) => self.float_intrinsic("llvm.sqrt", args),
            (Arithmetic::Abs, _) => self.float_intrinsic("llvm.fabs", args),
            (Arithmetic::Floor, _)
                if self.unit.target.lacks_rounding() && self.vector_set.is_none() =>
            {
                self.floor(args[0])
            }
            (Arithmetic::Floor, _) => self.float_intrinsic("llvm.floor", args),
            (Arithmetic::Ceil, _) => self.float_intrinsic("llvm.ceil", args),
            (Arithmetic::Trunc, _) => self.float_intrinsic("llvm.trunc", args),

            (Arithmetic::Add, _) => binary(Add),
            (Arithmetic::AddExact, _) => build.exact(Add, args[0], args[1]),
            (Arithmetic::SubtractExact, _) => build.exact(Sub, args[0], args[1]),
            (Arithmetic::MultiplyExact, _) => build.exact(Mul, args[0], build.halve(AShr, args[1])),
            (Arithmetic::DivideExact, _) => build.exact(Shl, binary(UDiv), build.word(1)),
            (Arithmetic::RemainderExact, _) => binary(URem),
            (Arithmetic::Subtract, _) => binary(Sub),
            (Arithmetic::Multiply, Kind::Int) => {
                build.binary(Mul, args[0], build.halve(AShr, args[1]))
            }
            (Arithmetic::Multiply, _) => binary(Mul),
            (Arithmetic::Divide, Kind::Int) => self.convert(binary(SDiv), Kind::Int64, Kind::Int),
            (Arithmetic::Remainder, Kind::Int) => binary(SRem),
            (Arithmetic::Divide | Arithmetic::Remainder, _) => {
                // The processor traps on the smallest number over -1, where OCaml wraps around.
                let is_minus_one =
                    build.compare(IntPredicate::EQ, args[1], build.constant(kind, -1));
                let divisor = build.select(is_minus_one, build.constant(kind, 1), args[1]);
                if operator == Arithmetic::Remainder {
                    return build.binary(SRem, args[0], divisor);
                }
                build.select(
                    is_minus_one,
                    build.binary(Sub, build.constant(kind, 0), args[0]),
                    build.binary(SDiv, args[0], divisor),
                )
            }
            (Arithmetic::And, _) => binary(And),
            (Arithmetic::Or, _) => binary(Or),
            (Arithmetic::Xor, _) => binary(Xor),
            (Arithmetic::ShiftLeft, _) => self.shift(Shl, kind, args),
            (Arithmetic::ShiftRight, _) => self.shift(AShr, kind, args),
            (Arithmetic::ShiftRightLogical, _) => self.shift(LShr, kind, args),
        }
    }

    fn shift(&self, opcode: InstructionOpcode, kind: Kind, args: &[Value<'c>]) -> Value<'c> {
        let count = self.build.binary(
            And,
            self.build.halve(AShr, args[1]),
            self.build.word(if kind == Kind::Int32 { 31 } else { 63 }),
        );
        let shifted = self.build.binary(opcode, args[0], self.build.resize(count, kind, false));
        if kind == Kind::Int && opcode != Shl {
            self.build.binary(And, shifted, self.build.word(-2))
        } else {
            shifted
        }
    }

    /// Rounds down through an integer, where the alternative is a call to libm.
    fn floor(&self, value: Value<'c>) -> Value<'c> {
        let build = self.build;
        let whole =
            self.convert(self.convert(value, Kind::Float, Kind::Int64), Kind::Int64, Kind::Float);
        let excess = build.select(
            build.compare_floats(FloatPredicate::OGT, whole, value),
            self.float(1.0),
            self.float(0.0),
        );
        let rounded =
            self.float_intrinsic("llvm.copysign", &[build.binary(FSub, whole, excess), value]);
        build.select(self.is_within(value, WHOLE_FLOATS), rounded, value)
    }

    fn is_within(&self, value: Value<'c>, bound: f64) -> Value<'c> {
        self.build.compare_floats(
            FloatPredicate::OLT,
            self.float_intrinsic("llvm.fabs", &[value]),
            self.float(bound),
        )
    }

    pub(super) fn compare(
        &self,
        comparison: Comparison,
        kind: Kind,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Value<'c> {
        let is_signed = matches!(kind, Kind::Int | Kind::Int32 | Kind::Int64);
        let (on_floats, on_integers) = match comparison {
            Comparison::Equal => (FloatPredicate::OEQ, IntPredicate::EQ),
            Comparison::NotEqual => (FloatPredicate::UNE, IntPredicate::NE),
            Comparison::Less if is_signed => (FloatPredicate::OLT, IntPredicate::SLT),
            Comparison::Less | Comparison::Below => (FloatPredicate::OLT, IntPredicate::ULT),
            Comparison::LessOrEqual => {
                (FloatPredicate::OLE, if is_signed { IntPredicate::SLE } else { IntPredicate::ULE })
            }
        };
        if kind == Kind::Float {
            self.build.compare_floats(on_floats, left, right)
        } else {
            self.build.compare(on_integers, left, right)
        }
    }

    pub(super) fn is_immediate(&self, value: Value<'c>) -> Value<'c> {
        let low_bit = self.build.binary(And, self.build.address(value), self.build.word(1));
        self.build.compare(IntPredicate::NE, low_bit, self.build.word(0))
    }

    /// An int's uniform value is its word plus one. Every other conversion goes through a plain
    /// 64-bit integer.
    pub(super) fn convert(&self, value: Value<'c>, from: Kind, to: Kind) -> Value<'c> {
        let build = self.build;
        if to == Kind::Pointer {
            return build.cast(IntToPtr, build.binary(Or, value, build.word(1)), build.ty(to));
        }
        let plain = match from {
            Kind::Pointer => return build.binary(And, build.address(value), build.word(!1)),
            Kind::Int => build.halve(AShr, value),
            Kind::Float if self.unit.target.is_x86() => {
                self.intrinsic("llvm.x86.sse2.cvttsd2si64", &[], &[build.pair_with(value)])
            }
            // What x86-64 gives when out of range, so that both targets print the same.
            Kind::Float => build.select(
                self.is_within(value, -(i64::MIN as f64)),
                build.cast(FPToSI, value, build.ty(Kind::Int64)),
                build.word(i64::MIN),
            ),
            _ => build.resize(value, Kind::Int64, from == Kind::Int32),
        };
        match to {
            Kind::Int => build.binary(Shl, plain, build.word(1)),
            Kind::Float => build.cast(SIToFP, plain, build.ty(to)),
            _ => build.resize(plain, to, true),
        }
    }

    pub(super) fn reinterpret(&self, value: Value<'c>, kind: Kind) -> Value<'c> {
        let (build, single) = (self.build, self.build.context.f32_type().into());
        if kind == Kind::Int32 {
            build.cast(BitCast, build.cast(FPTrunc, value, single), build.ty(kind))
        } else if value.get_type() == shaped_like(value, build.ty(Kind::Int32)) {
            build.cast(FPExt, build.cast(BitCast, value, single), build.ty(kind))
        } else {
            build.cast(BitCast, value, build.ty(kind))
        }
    }

    pub(super) fn opaque(&self, value: Value<'c>, kind: Kind) -> Value<'c> {
        let slot = self.build.local(super::layout::WORD);
        self.build.store(slot, value, None);
        self.build.empty_assembly(
            self.build.function_type(&[Kind::Pointer], &[]),
            "r,~{memory}",
            true,
            &[slot],
        );
        self.build.load(kind, slot, None)
    }
}

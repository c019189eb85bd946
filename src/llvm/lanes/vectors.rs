//! Vectors with one value for each lane. A vector of bools is a mask: bits with AVX-512, and
//! otherwise words that are 0 or -1.

use crate::ir::Kind;
use crate::llvm::builder::{Builder, Type, Value, vector_type};
use crate::llvm::module::Unit;
use crate::llvm::target::VectorSet;
use inkwell::IntPredicate;
use inkwell::attributes::AttributeLoc;
use inkwell::types::{BasicType, VectorType};
use inkwell::values::InstructionOpcode::*;

/// The bits of 2^52. A smaller natural number can be put straight into its fraction.
pub const TWO_TO_THE_52: i64 = 0x4330 << 48;
const TWO_TO_THE_84: i64 = 0x4530 << 48;

pub struct Vectors<'a, 'c> {
    unit: &'a Unit<'a, 'c>,
    pub build: &'a Builder<'c>,
    pub set: VectorSet,
    pub width: u32,
}

impl<'a, 'c> Vectors<'a, 'c> {
    pub fn new(unit: &'a Unit<'a, 'c>, set: VectorSet, width: u32) -> Self {
        Self { unit, build: &unit.build, set, width }
    }

    fn masks_are_words(&self) -> bool {
        self.set != VectorSet::Avx512
    }

    pub fn ty(&self, kind: Kind) -> Type<'c> {
        let is_widened = kind == Kind::Bool && self.masks_are_words();
        vector_type(self.build.ty(if is_widened { Kind::Int64 } else { kind }), self.width)
    }

    pub fn all(&self) -> Value<'c> {
        self.spread(self.build.constant(Kind::Bool, 1))
    }

    pub fn none(&self) -> Value<'c> {
        self.spread(self.build.constant(Kind::Bool, 0))
    }

    /// 0, 1, 2 and so on, as ints.
    pub fn numbers(&self) -> Value<'c> {
        let number = |lane: u32| self.build.constant(Kind::Int, lane.into());
        VectorType::const_vector(&(0..self.width).map(number).collect::<Vec<_>>()).into()
    }

    /// A scalar in every lane. A vector stays as it is.
    pub fn spread(&self, value: Value<'c>) -> Value<'c> {
        if value.is_vector_value() {
            return value;
        }
        self.build.splat(self.in_lane_form(value), self.width)
    }

    fn in_lane_form(&self, value: Value<'c>) -> Value<'c> {
        match value.get_type() == self.build.ty(Kind::Bool) && self.masks_are_words() {
            true => self.build.cast(SExt, value, self.build.ty(Kind::Int64)),
            false => value,
        }
    }

    pub fn get(&self, vector: Value<'c>, kind: Kind, lane: Value<'c>) -> Value<'c> {
        let value = self.build.extract(vector, lane);
        if kind == Kind::Bool { self.bits(value) } else { value }
    }

    pub fn set(&self, vector: Value<'c>, lane: Value<'c>, value: Value<'c>) -> Value<'c> {
        self.build.insert(vector, lane, self.in_lane_form(value))
    }

    /// A mask as LLVM's bools, which its selects take.
    pub fn bits(&self, mask: Value<'c>) -> Value<'c> {
        if !self.masks_are_words() {
            return mask;
        }
        self.build.compare(IntPredicate::SLT, mask, self.build.word(0))
    }

    /// The mask for what a comparison gives.
    pub fn mask(&self, bits: Value<'c>) -> Value<'c> {
        if !self.masks_are_words() {
            return bits;
        }
        self.hidden(self.build.cast(SExt, bits, self.build.ty(Kind::Int64)))
    }

    /// If LLVM saw where masks come from and go to, it would narrow them to bits, and then pack
    /// and unpack them between any two blocks.
    fn hidden(&self, mask: Value<'c>) -> Value<'c> {
        let constraints = match self.set {
            VectorSet::Neon => "=w,0",
            VectorSet::Avx2 => "=x,0",
            VectorSet::Avx512 => return mask,
        };
        let hide = |part: Value<'c>| {
            let ty = part.get_type().fn_type(&[part.get_type().into()], false);
            self.build.results(self.build.empty_assembly(ty, constraints, false, &[part]))[0]
        };
        self.joined(self.registers(mask).into_iter().map(hide).collect())
    }

    /// A vector of words, in pieces that each fill a register.
    fn registers(&self, vector: Value<'c>) -> Vec<Value<'c>> {
        let lanes = self.set.words_in_a_register();
        let part = |first: u32| self.build.pick_lanes(vector, vector, first..first + lanes);
        (0..self.width).step_by(lanes as usize).map(part).collect()
    }

    fn joined(&self, mut parts: Vec<Value<'c>>) -> Value<'c> {
        while parts.len() > 1 {
            let both = 0..2 * self.width / parts.len() as u32;
            parts = parts
                .chunks(2)
                .map(|it| self.build.pick_lanes(it[0], it[1], both.clone()))
                .collect();
        }
        parts[0]
    }

    /// `bits | natural` read as a float, less the float that `bits` is by itself.
    pub fn in_fraction_of(&self, bits: i64, natural: Value<'c>) -> Value<'c> {
        let build = self.build;
        let sum = self.reinterpret(build.binary(Or, natural, build.word(bits)), Kind::Float);
        build.binary(FSub, sum, build.constant(Kind::Float, bits))
    }

    /// AVX2 has no such instruction. Each half of the word converts exactly, so the sum is rounded once.
    pub fn float_of_int(&self, doubled: Value<'c>) -> Value<'c> {
        let (build, float) =
            (self.build, |value: f64| self.build.constant(Kind::Float, value.to_bits() as i64));
        let natural = build.binary(Xor, doubled, build.word(i64::MIN));
        let high = self.in_fraction_of(TWO_TO_THE_84, build.binary(LShr, natural, build.word(32)));
        let low = self
            .in_fraction_of(TWO_TO_THE_52, build.binary(And, natural, build.word(u32::MAX.into())));
        let signed_high = build.binary(FAdd, high, float(i64::MIN as f64));
        build.binary(FMul, build.binary(FAdd, signed_high, low), float(0.5))
    }

    pub fn and(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.build.binary(And, left, right)
    }

    pub fn or(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.build.binary(Or, left, right)
    }

    pub fn without(&self, mask: Value<'c>, others: Value<'c>) -> Value<'c> {
        self.and(mask, self.build.binary(Xor, others, self.all()))
    }

    pub fn blend(&self, mask: Value<'c>, running: Value<'c>, idle: Value<'c>) -> Value<'c> {
        let kinds = [Kind::Float, Kind::Int, Kind::Pointer];
        let kind = kinds.into_iter().find(|&kind| self.ty(kind) == running.get_type());
        let Some(kind) = kind.filter(|_| self.masks_are_words()) else {
            return self.build.select(self.bits(self.hidden(mask)), running, idle);
        };
        let [running, idle] = [running, idle].map(|it| self.reinterpret(it, Kind::Int));
        let words = if running == self.none() {
            self.without(idle, mask)
        } else if running == self.all() {
            self.or(idle, mask)
        } else if idle == self.none() || self.set == VectorSet::Neon {
            self.or(self.and(running, mask), self.without(idle, mask))
        } else {
            let [idle, running, mask] =
                [idle, running, mask].map(|it| self.registers(self.reinterpret(it, Kind::Float)));
            let blend = |(idle, running, mask)| self.x86("blendv", &[idle, running, mask]);
            self.joined(itertools::izip!(idle, running, mask).map(blend).collect())
        };
        self.reinterpret(words, kind)
    }

    fn x86(&self, name: &str, args: &[Value<'c>]) -> Value<'c> {
        self.build.intrinsic(self.unit.module, &format!("llvm.x86.avx.{name}.pd.256"), &[], args)[0]
    }

    /// A word with a bit for each lane.
    pub fn packed(&self, mask: Value<'c>) -> Value<'c> {
        let bits = self.bits(self.hidden(mask));
        self.build.resize(self.build.pack_bits(bits), Kind::Int64, false)
    }

    pub fn any(&self, mask: Value<'c>) -> Value<'c> {
        if !self.masks_are_words() {
            return self.build.compare(IntPredicate::NE, self.packed(mask), self.build.word(0));
        }
        let folded = self.registers(mask).into_iter().reduce(|left, right| self.or(left, right));
        let (build, folded) = (self.build, folded.expect("there are lanes"));
        if self.set == VectorSet::Avx2 {
            let is_empty = self.x86("vtestz", &[self.reinterpret(folded, Kind::Float); 2]);
            return build.compare(IntPredicate::EQ, is_empty, build.constant(Kind::Int32, 0));
        }
        let [low, high] = [0, 1].map(|lane| build.extract(folded, build.word(lane)));
        build.compare(IntPredicate::NE, self.or(low, high), build.word(0))
    }

    fn on_word(&self, name: &str, args: &[Value<'c>]) -> Value<'c> {
        self.build.intrinsic(self.unit.module, name, &[self.build.ty(Kind::Int64)], args)[0]
    }

    pub fn count(&self, mask: Value<'c>) -> Value<'c> {
        self.on_word("llvm.ctpop", &[self.packed(mask)])
    }

    /// The first lane of what [`Self::packed`] gave, which has at least one.
    pub fn first(&self, packed: Value<'c>) -> Value<'c> {
        self.on_word("llvm.cttz", &[packed, self.build.constant(Kind::Bool, 1)])
    }

    pub fn reinterpret(&self, vector: Value<'c>, kind: Kind) -> Value<'c> {
        let is_pointers = vector.get_type() == self.ty(Kind::Pointer);
        let words = if is_pointers { self.build.address(vector) } else { vector };
        match kind {
            Kind::Pointer => {
                self.build.cast(IntToPtr, self.reinterpret(words, Kind::Int), self.build.ty(kind))
            }
            _ => self.build.cast(BitCast, words, self.build.ty(kind)),
        }
    }

    /// What `cvttsd2si` gives in each lane, whatever its float.
    pub fn truncate_with_avx512(&self, floats: Value<'c>) -> Value<'c> {
        const CURRENT_ROUNDING: i64 = 4;
        let (build, name) = (self.build, "llvm.x86.avx512.mask.cvttpd2qq.512");
        let unused =
            vector_type(build.ty(Kind::Int64), self.set.words_in_a_register()).const_zero();
        let (all, rounding) =
            (build.constant(Kind::Byte, 0xff), build.constant(Kind::Int32, CURRENT_ROUNDING));
        let convert =
            |part| build.intrinsic(self.unit.module, name, &[], &[part, unused, all, rounding])[0];
        self.joined(self.registers(floats).into_iter().map(convert).collect())
    }

    /// Reads a word for each running lane, from `first` on.
    pub fn load_row(&self, kind: Kind, first: Value<'c>, mask: Value<'c>) -> Value<'c> {
        let (build, ty) = (self.build, self.ty(kind));
        let args = [first, self.bits(mask), ty.const_zero()];
        let types = [ty, build.ty(Kind::Pointer)];
        let call = build.call_intrinsic(self.unit.module, "llvm.masked.load", &types, &args);
        call.add_attribute(AttributeLoc::Param(0), build.attribute("align", kind.size()));
        build.results(call)[0]
    }
}

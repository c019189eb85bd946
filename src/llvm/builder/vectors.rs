//! The builder's work on vectors. Its arithmetic takes them too, and spreads a scalar that meets one.

use super::{Builder, Type, Value, built};
use crate::ir::Kind;
use inkwell::types::VectorType;
use inkwell::values::VectorValue;
use std::num::NonZero;

pub fn vector_type(element: Type<'_>, width: u32) -> Type<'_> {
    match element {
        Type::FloatType(ty) => ty.vec_type(width).into(),
        Type::PointerType(ty) => ty.vec_type(width).into(),
        ty => ty.into_int_type().vec_type(width).into(),
    }
}

fn width(value: Value<'_>) -> Option<u32> {
    if let Value::VectorValue(vector) = value { Some(vector.get_type().get_size()) } else { None }
}

/// `ty`, or a vector of it if `value` is a vector.
pub fn shaped_like<'c>(value: Value<'c>, ty: Type<'c>) -> Type<'c> {
    width(value).map_or(ty, |width| vector_type(ty, width))
}

impl<'c> Builder<'c> {
    pub(super) fn alike(&self, left: Value<'c>, right: Value<'c>) -> (Value<'c>, Value<'c>) {
        match (width(left), width(right)) {
            (Some(width), None) => (left, self.splat(right, width)),
            (None, Some(width)) => (self.splat(left, width), right),
            _ => (left, right),
        }
    }

    /// A scalar in every lane. A vector stays as it is.
    pub fn spread(&self, value: Value<'c>, width: u32) -> Value<'c> {
        if value.is_vector_value() { value } else { self.splat(value, width) }
    }

    pub fn splat(&self, value: Value<'c>, width: u32) -> Value<'c> {
        let first =
            self.insert(vector_type(value.get_type(), width).const_zero(), self.word(0), value);
        self.shuffle(first, first, self.context.i32_type().vec_type(width).const_zero())
    }

    /// A vector of two floats, of which only the first matters.
    pub fn pair_with(&self, value: Value<'c>) -> Value<'c> {
        self.insert(self.context.f64_type().vec_type(2).get_poison().into(), self.word(0), value)
    }

    pub fn insert(&self, vector: Value<'c>, lane: Value<'c>, value: Value<'c>) -> Value<'c> {
        let (vector, lane) = (vector.into_vector_value(), lane.into_int_value());
        built(self.raw.build_insert_element(vector, value, lane, "")).into()
    }

    pub fn extract(&self, vector: Value<'c>, lane: Value<'c>) -> Value<'c> {
        built(self.raw.build_extract_element(vector.into_vector_value(), lane.into_int_value(), ""))
    }

    /// Picks `lanes` from the two vectors, laid end to end.
    fn shuffle(&self, left: Value<'c>, right: Value<'c>, lanes: VectorValue<'c>) -> Value<'c> {
        let (left, right) = (left.into_vector_value(), right.into_vector_value());
        built(self.raw.build_shuffle_vector(left, right, lanes, "")).into()
    }

    pub fn pick_lanes(
        &self,
        left: Value<'c>,
        right: Value<'c>,
        lanes: impl Iterator<Item = u32>,
    ) -> Value<'c> {
        let lanes: Vec<_> = lanes.map(|it| self.constant(Kind::Int32, it.into())).collect();
        self.shuffle(left, right, VectorType::const_vector(&lanes))
    }

    /// A vector of bools as an integer with that many bits.
    pub fn pack_bits(&self, bits: Value<'c>) -> Value<'c> {
        let width = width(bits).and_then(NonZero::new).expect("it is a vector");
        let ty = self.context.custom_width_int_type(width).expect("there are few lanes");
        built(self.raw.build_bit_cast(bits, ty, ""))
    }
}

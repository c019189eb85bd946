//! Reading and writing a Bigarray, whose elements lie outside the heap.
//!
//! They are freed when the array's block dies. So an element's address is computed as a step from
//! the block, which then counts as live for as long as the address does:
//!
//! ```text
//! block + (block.data - block) + index * stride
//! ```

use super::aliases::Memory;
use super::builder::{Type, Value};
use super::function::Emitter;
use super::layout::WORD;
use crate::ir::{Access, Kind};
use inkwell::values::InstructionOpcode::{AShr, Mul, Sub};

/// The address of the elements comes right after the block's operations.
const DATA_OFFSET: i64 = WORD as i64;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn custom_word(&self, block: Value<'c>, index: Value<'c>) -> Value<'c> {
        // The index is doubled already.
        let address = self.build.step(block, index, WORD / 2);
        let word = self.build.load(Kind::Int64, address, self.unit.alias(Memory::Header));
        self.convert(word, Kind::Int64, Kind::Int)
    }

    pub(super) fn get_outside(
        &self,
        access: Access,
        block: Value<'c>,
        index: Value<'c>,
    ) -> Value<'c> {
        self.load_bits(access, self.outside(access, block, index), Some(Memory::Outside))
    }

    pub(super) fn load_bits(
        &self,
        access: Access,
        address: Value<'c>,
        memory: Option<Memory>,
    ) -> Value<'c> {
        let alias = memory.and_then(|memory| self.unit.alias(memory));
        let bits = self.build.load_unaligned(self.accessed_type(access), address, alias);
        self.build.resize(bits, Kind::Int64, false)
    }

    pub(super) fn set_outside(
        &self,
        access: Access,
        block: Value<'c>,
        index: Value<'c>,
        value: Value<'c>,
    ) {
        let (address, alias) =
            (self.outside(access, block, index), self.unit.alias(Memory::Outside));
        let narrow = self.accessed_type(access).into_int_type();
        let bits = self.build.raw.build_int_cast(value.into_int_value(), narrow, "");
        self.build.store_unaligned(address, bits.expect("it is an integer").into(), alias);
    }

    pub(super) fn accessed_type(&self, access: Access) -> Type<'c> {
        match access.bytes {
            1 => self.build.ty(Kind::Byte),
            2 => self.build.context.i16_type().into(),
            4 => self.build.ty(Kind::Int32),
            _ => self.build.ty(Kind::Int64),
        }
    }

    pub(super) fn outside(&self, access: Access, block: Value<'c>, index: Value<'c>) -> Value<'c> {
        let build = self.build;
        let field = build.offset(block, DATA_OFFSET);
        let data = build.load(Kind::Int64, field, self.unit.alias(Memory::Header));
        let first = build.displace(block, build.binary(Sub, data, build.address(block)));
        build.displace(first, self.distance(access, index))
    }

    /// In bytes, from the first element.
    pub(super) fn distance(&self, access: Access, index: Value<'c>) -> Value<'c> {
        match i64::from(access.stride) {
            1 => self.build.halve(AShr, index),
            stride => self.build.binary(Mul, index, self.build.word(stride / 2)),
        }
    }
}

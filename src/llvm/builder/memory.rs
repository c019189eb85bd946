//! Addresses, loads and stores, and room in the frame.

use super::{Builder, Type, Value, built, instruction};
use crate::ir::Kind;
use inkwell::IntPredicate;
use inkwell::values::{FunctionValue, InstructionValue, MetadataValue};

impl<'c> Builder<'c> {
    /// `base` plus some bytes, which need not lie in the same object.
    pub fn displace(&self, base: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        let (base, bytes) = (base.into_pointer_value(), bytes.into_int_value());
        // SAFETY: there is one index, which steps over bytes and so selects no field.
        built(unsafe { self.raw.build_gep(self.context.i8_type(), base, &[bytes], "") }).into()
    }

    /// `base` plus `count` times `stride` bytes, within the object that `base` points to.
    pub fn step(&self, base: Value<'c>, count: Value<'c>, stride: u64) -> Value<'c> {
        let unit = self.context.i8_type().array_type(stride as u32);
        // SAFETY: there is one index, which steps over `unit`s and so selects no field.
        built(unsafe {
            self.raw.build_in_bounds_gep(
                unit,
                base.into_pointer_value(),
                &[count.into_int_value()],
                "",
            )
        })
        .into()
    }

    pub fn offset(&self, base: Value<'c>, bytes: i64) -> Value<'c> {
        if bytes == 0 { base } else { self.step(base, self.word(bytes), 1) }
    }

    /// [`Self::offset`] from the address of a global, which needs no instruction.
    pub fn constant_offset(&self, base: Value<'c>, bytes: u64) -> Value<'c> {
        let (base, bytes) = (base.into_pointer_value(), self.word(bytes as i64).into_int_value());
        // SAFETY: there is one index, which steps over bytes and so selects no field.
        unsafe { base.const_in_bounds_gep(self.context.i8_type(), &[bytes]) }.into()
    }

    /// A bool is a byte in memory. Accesses with different `alias` tags touch different memory.
    pub fn load(
        &self,
        kind: Kind,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        if kind == Kind::Bool {
            let byte = self.load(Kind::Byte, address, alias);
            let bounds = [0, 2].map(|bound| self.constant(Kind::Byte, bound).into());
            self.annotate(instruction(byte), "range", self.context.metadata_node(&bounds));
            return self.compare(IntPredicate::NE, byte, self.constant(Kind::Byte, 0));
        }
        let value = built(self.raw.build_load(self.ty(kind), address.into_pointer_value(), ""));
        alias.inspect(|&alias| self.annotate(instruction(value), "tbaa", alias));
        value
    }

    /// An integer of any width, at any address.
    pub fn load_unaligned(
        &self,
        ty: Type<'c>,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        let value = built(self.raw.build_load(ty, address.into_pointer_value(), ""));
        self.mark_unaligned(instruction(value), alias);
        value
    }

    pub fn store_unaligned(
        &self,
        address: Value<'c>,
        value: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) {
        self.mark_unaligned(
            built(self.raw.build_store(address.into_pointer_value(), value)),
            alias,
        );
    }

    fn mark_unaligned(&self, access: InstructionValue<'c>, alias: Option<MetadataValue<'c>>) {
        access.set_alignment(1).expect("it is a load or a store");
        alias.inspect(|&alias| self.annotate(access, "tbaa", alias));
    }

    /// Reads a word that is good only here, so that LLVM must not read it any earlier or later.
    pub fn load_once(
        &self,
        kind: Kind,
        address: Value<'c>,
        alias: Option<MetadataValue<'c>>,
    ) -> Value<'c> {
        let value = self.load(kind, address, alias);
        instruction(value).set_volatile(true).expect("it is a load");
        value
    }

    pub fn stored_form(&self, value: Value<'c>) -> Value<'c> {
        if value.get_type() != self.ty(Kind::Bool) {
            return value;
        }
        let known = value.into_int_value().get_zero_extended_constant();
        known.map_or_else(
            || self.resize(value, Kind::Byte, false),
            |bit| self.constant(Kind::Byte, bit as i64),
        )
    }

    pub fn store(&self, address: Value<'c>, value: Value<'c>, alias: Option<MetadataValue<'c>>) {
        let store =
            built(self.raw.build_store(address.into_pointer_value(), self.stored_form(value)));
        alias.inspect(|&alias| self.annotate(store, "tbaa", alias));
    }

    pub fn move_bytes(&self, to: Value<'c>, from: Value<'c>, count: Value<'c>) {
        built(self.raw.build_memmove(
            to.into_pointer_value(),
            1,
            from.into_pointer_value(),
            1,
            count.into_int_value(),
        ));
    }

    /// Room in the frame of the current function.
    pub fn local(&self, bytes: u64) -> Value<'c> {
        self.local_of(self.context.i64_type().array_type(bytes.div_ceil(8) as u32).into())
    }

    /// A local that starts with this value, and that [`Self::read`] and [`Self::assign`] work on.
    pub fn variable(&self, value: Value<'c>) -> Value<'c> {
        let place = self.local_of(value.get_type());
        self.assign(place, value);
        place
    }

    pub fn read(&self, ty: Type<'c>, place: Value<'c>) -> Value<'c> {
        built(self.raw.build_load(ty, place.into_pointer_value(), ""))
    }

    pub fn assign(&self, place: Value<'c>, value: Value<'c>) {
        built(self.raw.build_store(place.into_pointer_value(), value));
    }

    pub fn local_of(&self, ty: Type<'c>) -> Value<'c> {
        let entry = self
            .current()
            .get_parent()
            .and_then(FunctionValue::get_first_basic_block)
            .expect("a function has an entry");
        let at_entry = self.context.create_builder();
        match entry.get_first_instruction() {
            Some(first) => at_entry.position_before(&first),
            None => at_entry.position_at_end(entry),
        }
        built(at_entry.build_alloca(ty, "")).into()
    }
}

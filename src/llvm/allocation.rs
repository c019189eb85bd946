//! Making blocks and arrays. docs/runtime.md is the collector's side.

use super::aliases::Memory;
use super::builder::Value;
use super::convention::TOP;
use super::function::Emitter;
use super::layout::{ArrayForm, ArrayLayout, FIELDS_SHIFT, HEADER_OFFSET, WORD};
use super::layout::{STRING_LENGTH_OFFSET, STRING_MARK};
use super::runtime::Runtime;
use crate::ir::{Atom, ElementId, Kind, Let, Op, Placement, Program, ShapeId, Statement};
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::{Add, And, IntToPtr, LShr, Mul, Or, Shl, Sub, Xor};

const LARGEST_INLINE_ARRAY: u64 = 256;
/// The most bytes that allocations in a row take at once.
const LARGEST_BATCH: u64 = 8192;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn new_block(
        &mut self,
        binding: &Let,
        (shape, placement): (ShapeId, Placement),
        fields: &[Value<'c>],
        rest: &[Statement],
    ) -> Value<'c> {
        let (unit, build, layout) = (self.unit, self.build, &self.unit.blocks[shape]);
        let block = self.allocate(binding, layout.size, WORD, placement, rest);
        let header = build.word(layout.header_with(&binding.args) as i64);
        // The program reads no header of a local block, unless it also indexes it as an array.
        if !layout.in_header.is_empty() {
            build.store(
                build.offset(block, HEADER_OFFSET),
                header,
                unit.alias(Memory::WholeHeader),
            );
        } else if placement != Placement::Stack
            || self.program.shapes[shape].is_uniform()
            || self.is_scanned(binding)
        {
            self.write_frame(block, HEADER_OFFSET, header);
        }
        for (offset, word) in (0..).step_by(WORD as usize).zip(&layout.preamble) {
            self.write_frame(block, offset, unit.word(word));
        }
        let computed = layout.in_header.iter().filter(|&&index| !binding.args[index].is_known());
        for &index in computed.chain(&layout.fields.order) {
            let address = build.offset(block, layout.fields.offsets[index]);
            build.store(address, fields[index], unit.alias(unit.field_memory(shape, index as u32)));
        }
        block
    }

    /// Writes a header or a length.
    fn write_frame(&self, object: Value<'c>, offset: i64, word: Value<'c>) {
        let alias = self.unit.alias(Memory::Header);
        self.build.store(self.build.offset(object, offset), word, alias);
    }

    /// The bytes of the blocks that `rest` allocates before anything can collect or leave.
    fn bytes_ahead(&self, rest: &[Statement], mut room: u64) -> u64 {
        let mut total = 0;
        for statement in rest {
            match statement {
                Statement::Let(Let {
                    op: Op::New(shape, Placement::Heap | Placement::Unfinished),
                    ..
                }) => {
                    let Some(left) = room.checked_sub(self.unit.blocks[*shape].size) else { break };
                    (total, room) = (total + room - left, left);
                }
                Statement::Let(Let { op, .. })
                    if op.is_removable(self.program) && !matches!(op, Op::External(_)) => {}
                _ => break,
            }
        }
        total
    }

    /// A pointer `bytes_before` into room for an object. Allocations in a row share one test of
    /// the limit.
    fn allocate(
        &mut self,
        binding: &Let,
        size: u64,
        bytes_before: u64,
        placement: Placement,
        rest: &[Statement],
    ) -> Value<'c> {
        let (unit, build) = (self.unit, self.build);
        let Some(mut top) = self.top.filter(|_| placement != Placement::Stack) else {
            return self.local_object(binding, size, bytes_before);
        };
        if self.reserved == 0 {
            self.reserved = size + self.bytes_ahead(rest, LARGEST_BATCH.saturating_sub(size));
            let bytes = build.word(self.reserved as i64);
            top = if self.is_hot() {
                unit.bump(build, top, bytes)
            } else {
                build.results(build.call(unit.bump_function(), &[top, bytes]))[0]
            };
            self.top = Some(top);
            self.fresh.clear();
        }
        self.reserved -= size;
        self.fresh.insert(binding.results[0]);
        self.object_at(top, self.reserved + bytes_before - WORD)
    }

    /// A pointer to a new object. LLVM's optimiser cannot see how it came from the top, and so
    /// reaches the fields from this pointer, which the collector can be given.
    fn object_at(&self, top: Value<'c>, offset: u64) -> Value<'c> {
        let (build, pointer) = (self.build, self.build.ty(Kind::Pointer));
        let address =
            build.cast(IntToPtr, build.binary(Add, top, build.word(offset as i64)), pointer);
        match self.unit.options.level {
            0 => address,
            _ => self.intrinsic("llvm.strip.invariant.group", &[pointer], &[address]),
        }
    }

    /// Whether the collector will read a local object. LLVM keeps the fields of a block in
    /// variables, if it optimises the function.
    fn is_scanned(&self, binding: &Let) -> bool {
        let (pointers, is_split) = match binding.op {
            Op::New(shape, _) => {
                let is_split = self.is_optimised && !self.program.shapes[shape].is_uniform();
                (self.unit.blocks[shape].fields.pointers, is_split)
            }
            Op::NewArray(element, _) => (self.unit.elements[element].element.pointers, false),
            _ => unreachable!("this makes no object"),
        };
        self.effects.allocates && pointers > 0 && !is_split
    }

    /// One that the collector reads is hidden from LLVM, which then keeps it whole and up to date.
    /// It becomes a root like any other pointer, from here to its last use.
    fn local_object(&self, binding: &Let, size: u64, bytes_before: u64) -> Value<'c> {
        let build = self.build;
        let object = build.offset(build.local(size), bytes_before as i64);
        if self.is_scanned(binding) { build.hide(object) } else { object }
    }

    pub(super) fn new_array(
        &mut self,
        binding: &Let,
        (element, placement): (ElementId, Placement),
        args: &[Value<'c>],
    ) -> Value<'c> {
        let (build, layout) = (self.build, &self.unit.elements[element]);
        let length = match placement {
            Placement::Stack => binding.args[0].constant().map(|length| length as u64),
            _ => self.program.short_length(element, &binding.args),
        };
        let Some(length) = length else { return self.new_array_of_any_length(layout, args) };
        let (size, before) = (layout.size(length), layout.bytes_before());
        let array = self.allocate(binding, size, before, placement, &[]);
        for (offset, word) in layout.frame(length, 0) {
            // A string's last word also holds some of its bytes.
            let is_padding = layout.form == ArrayForm::String && offset >= 0;
            match is_padding {
                true => build.store(build.offset(array, offset), build.word(word as i64), None),
                false => self.write_frame(array, offset, build.word(word as i64)),
            }
        }
        let is_uniform = layout.form == ArrayForm::Uniform;
        let is_read = is_uniform || placement != Placement::Stack || self.is_scanned(binding);
        if layout.element.pointers > 0 && is_read {
            let filler = if is_uniform { Atom::tagged(0) } else { Atom::zero(Kind::Pointer) };
            for offset in (layout.first_element()..size - before).step_by(WORD as usize) {
                build.store(build.offset(array, offset as i64), self.atom(filler), None);
            }
        }
        array
    }

    /// Short strings and specialised arrays of numbers need no call.
    fn new_array_of_any_length(&mut self, layout: &ArrayLayout, args: &[Value<'c>]) -> Value<'c> {
        let (unit, build) = (self.unit, self.build);
        let length = self.convert(args[0], Kind::Int, Kind::Int64);
        let done = build.new_landing(&[TOP, Kind::Pointer]);
        let may_be_short = layout.element.pointers == 0 && layout.form != ArrayForm::Uniform;
        if let Some(top) = self.top.filter(|_| self.is_hot() && may_be_short) {
            let (short, long) = (build.new_block(), build.new_block());
            let longest = build.word((LARGEST_INLINE_ARRAY / layout.element.size.max(1)) as i64);
            build.branch(build.compare(IntPredicate::ULE, length, longest), short, long);
            build.resume(short);
            build.jump(&done, &self.new_short_array(layout, top, args[0]));
            build.resume(long);
        }
        let (create, description) = match args.get(1) {
            Some(&tag) => (Runtime::BLOCK_CREATE, self.convert(tag, Kind::Int, Kind::Int64)),
            None => (Runtime::ARRAY_CREATE, build.word(layout.header as i64)),
        };
        let array = self.sharing_top(|_| {
            build.results(build.call(unit.allocating(create), &[description, length]))[0]
        });
        let has_failed = build.compare(IntPredicate::EQ, array, build.constant(Kind::Pointer, 0));
        self.leave_unless(has_failed, false, |this| {
            this.raise_static(Program::OUT_OF_MEMORY, None)
        });
        build.jump(&done, &[self.top.expect("the function allocates"), array]);
        let results = build.land(&done);
        self.top = Some(results[0]);
        results[1]
    }

    /// Gives the new top, and the array. This is [`ArrayLayout::frame`] for a computed length.
    fn new_short_array(
        &self,
        layout: &ArrayLayout,
        top: Value<'c>,
        doubled_length: Value<'c>,
    ) -> [Value<'c>; 2] {
        let build = self.build;
        let length = self.convert(doubled_length, Kind::Int, Kind::Int64);
        let padded = build.with(
            Add,
            build.with(Mul, length, layout.element.size),
            layout.overhead() + WORD - 1,
        );
        let bytes = build.with(And, padded, !(WORD - 1));
        let top = self.unit.bump(build, top, bytes);
        let array = self.object_at(top, layout.bytes_before() - WORD);
        if layout.form == ArrayForm::Specialised {
            self.write_frame(array, HEADER_OFFSET, build.word(layout.header as i64));
            self.write_frame(array, 0, doubled_length);
            return [top, array];
        }
        let text_bytes = build.with(Sub, bytes, layout.bytes_before());
        let fields = build.with(Shl, build.with(LShr, text_bytes, 3), FIELDS_SHIFT);
        self.write_frame(array, HEADER_OFFSET, build.with(Or, fields, layout.header));
        let marked_length = build.with(Or, build.with(Shl, length, FIELDS_SHIFT), STRING_MARK);
        self.write_frame(array, STRING_LENGTH_OFFSET, marked_length);
        let last_word = build.offset(build.step(array, text_bytes, 1), -(WORD as i64));
        // Its last byte counts the other bytes of padding.
        let padding = build.with(Xor, build.with(And, length, 7), 7);
        build.store(last_word, build.with(Shl, padding, 56), None);
        [top, array]
    }
}

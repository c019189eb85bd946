//! Allocating, reading and writing blocks and arrays. docs/runtime.md is the collector's side.

use super::builder::{Value, instruction};
use super::function::Emitter;
use super::layout::{
    ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, LARGEST_INLINE_ALLOCATION, Layout, TAG_SHIFT, WORD,
};
use super::module::Memory;
use super::runtime::Runtime;
use crate::ir::{Atom, ElementId, Kind, Let, Op, Placement, Program, Role, ShapeId, Statement};
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode;

const LARGEST_INLINE_ARRAY: u64 = 256;
/// No stored length reaches this, which tells LLVM that index arithmetic does not overflow.
const LENGTH_BOUND: i64 = 1 << 50;

/// The size of an array that is allocated like a block, with no call.
pub fn inline_array_size(program: &Program, element: ElementId, length: Atom) -> Option<u64> {
    let length =
        u64::try_from(length.constant()?).ok().filter(|&length| length <= LARGEST_INLINE_ARRAY)?;
    Some(Layout::of_element(&program.elements[element]).array_size(length))
        .filter(|&size| size <= LARGEST_INLINE_ARRAY)
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn memory_operation(
        &mut self,
        binding: &Let,
        args: &[Value<'c>],
        rest: &[Statement],
    ) -> Option<Value<'c>> {
        let (unit, build) = (self.unit, self.build);
        let field = |block, shape: ShapeId, index: u32| {
            build.offset(block, unit.blocks[shape].offsets[index as usize] as i64)
        };
        let result_kind = || self.program.variables[binding.results[0]].kind;
        match binding.op {
            Op::New(shape, placement) => {
                let layout = &unit.blocks[shape];
                let block = self.allocate(binding, layout.size, layout.header, placement, rest);
                for &index in &layout.order {
                    build.store(
                        field(block, shape, index as u32),
                        args[index],
                        unit.alias(Memory::Field(shape, index as u32)),
                    );
                }
                return Some(block);
            }
            Op::NewArray(element, placement) => {
                return Some(self.new_array(binding, element, placement));
            }
            Op::Tag => {
                let tag = build.load(
                    Kind::Int32,
                    build.offset(args[0], TAG_SHIFT as i64 / 8),
                    unit.alias(Memory::Header),
                );
                instruction(tag).set_alignment(1).expect("it is a load");
                return Some(tag);
            }
            Op::Length => {
                let length = build.load(
                    Kind::Int,
                    build.offset(args[0], ARRAY_LENGTH_OFFSET as i64),
                    unit.alias(Memory::Length),
                );
                build.annotate(
                    instruction(length),
                    "range",
                    build
                        .context
                        .metadata_node(&[build.word(0).into(), build.word(LENGTH_BOUND).into()]),
                );
                return Some(length);
            }
            Op::Load(shape, index) => {
                return Some(build.load(
                    result_kind(),
                    field(args[0], shape, index),
                    unit.alias(Memory::Field(shape, index)),
                ));
            }
            Op::Get(element, part) => {
                return Some(build.load(
                    result_kind(),
                    self.part(element, part, args[0], args[1]),
                    unit.alias(Memory::Element(element, part)),
                ));
            }
            Op::Store(shape, index) => {
                let is_filling_in = !self.program.shapes[shape].fields[index as usize].mutable;
                self.write(
                    binding,
                    field(args[0], shape, index),
                    Memory::Field(shape, index),
                    is_filling_in,
                );
            }
            Op::Set(element, part) => self.write(
                binding,
                self.part(element, part, args[0], args[1]),
                Memory::Element(element, part),
                false,
            ),
            Op::Blit(element) => {
                let (layout, plain) = (&unit.elements[element], |index: usize| {
                    build.halve(InstructionOpcode::AShr, args[index])
                });
                if layout.pointers > 0 {
                    build.call(
                        unit.runtime(Runtime::ARRAY_BLIT),
                        &[args[0], plain(1), args[2], plain(3), plain(4)],
                    );
                } else {
                    let bytes = build.binary(
                        InstructionOpcode::Mul,
                        plain(4),
                        build.word(layout.size as i64),
                    );
                    build.move_bytes(
                        self.item(element, args[2], args[3]),
                        self.item(element, args[0], args[1]),
                        bytes,
                    );
                }
            }
            _ => unreachable!("this is no operation on memory"),
        }
        None
    }

    fn item(&self, element: ElementId, array: Value<'c>, index: Value<'c>) -> Value<'c> {
        let first = self.build.offset(array, ARRAY_DATA_OFFSET as i64);
        match self.unit.elements[element].size {
            // The index is doubled already.
            size if size % 2 == 0 => self.build.step(first, index, size / 2),
            size => self.build.step(first, self.build.halve(InstructionOpcode::LShr, index), size),
        }
    }

    fn part(&self, element: ElementId, part: u32, array: Value<'c>, index: Value<'c>) -> Value<'c> {
        self.build.offset(
            self.item(element, array, index),
            self.unit.elements[element].offsets[part as usize] as i64,
        )
    }

    /// Whether code here is worth more instructions than a call takes.
    fn is_hot(&self) -> bool {
        self.unit.options.level > 0
            && (self.loop_depth > 0 || self.program.functions[self.id].role != Role::TopLevel)
    }

    /// Stores the last argument of `binding` in its first, behind the write barrier if it needs one.
    fn write(&mut self, binding: &Let, address: Value<'c>, memory: Memory, is_filling_in: bool) {
        let (unit, build, stored) = (self.unit, self.build, binding.args[binding.args.len() - 1]);
        let is_local = |var| {
            matches!(
                self.definitions.get(&var),
                Some(Let {
                    op: Op::New(_, Placement::Stack) | Op::NewArray(_, Placement::Stack),
                    ..
                })
            )
        };
        let may_be_old = binding.args[0]
            .var()
            .is_some_and(|object| !self.fresh.contains(&object) && !is_local(object));
        let value = self.atom(stored);
        if may_be_old && !stored.is_known() && value.is_pointer_value() {
            match self.is_hot() {
                true => unit.barrier(build, address, value, is_filling_in),
                false => _ = build.call(unit.barrier_function(), &[address, value]),
            }
        }
        build.store(address, value, unit.alias(memory));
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

    /// An object with only its header written. Allocations in a row share one test of the limit.
    fn allocate(
        &mut self,
        binding: &Let,
        size: u64,
        header: u64,
        placement: Placement,
        rest: &[Statement],
    ) -> Value<'c> {
        let (unit, build) = (self.unit, self.build);
        let Some(mut top) = self.top.filter(|_| placement != Placement::Stack) else {
            return build.local(size);
        };
        if self.reserved == 0 {
            // Sharing needs the assembly below, which would slow the -O0 code generator.
            let room = if unit.options.level > 0 { LARGEST_INLINE_ALLOCATION } else { 0 };
            self.reserved = size + self.bytes_ahead(rest, room.saturating_sub(size));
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
        let mut object = build.offset(top, self.reserved as i64);
        if self.reserved > 0 {
            // Or LLVM might keep only the top, which the collector takes for another object.
            object = build.results(build.empty_assembly(
                build.function_type(&[Kind::Pointer], &[Kind::Pointer]),
                "=r,0",
                false,
                &[object],
            ))[0];
        }
        build.store(object, build.word(header as i64), unit.alias(Memory::Header));
        self.fresh.insert(binding.results[0]);
        object
    }

    /// Short strings and arrays of numbers need no call.
    fn new_array_of_any_length(&mut self, layout: &Layout, length: Value<'c>) -> Value<'c> {
        let (unit, build) = (self.unit, self.build);
        let (plain, header) =
            (self.convert(length, Kind::Int, Kind::Int64), build.word(layout.header as i64));
        let done = build.new_landing(&[Kind::Pointer; 2]);
        if let Some(top) = self.top.filter(|_| self.is_hot() && layout.pointers == 0) {
            let (short, long) = (build.new_block(), build.new_block());
            let longest = build.word((LARGEST_INLINE_ARRAY / layout.size.max(1)) as i64);
            build.branch(build.compare(IntPredicate::ULE, plain, longest), short, long);
            build.resume(short);
            let items = build.binary(InstructionOpcode::Mul, plain, build.word(layout.size as i64));
            let extra = ARRAY_DATA_OFFSET + u64::from(layout.size == 1) + WORD - 1;
            let padded = build.binary(InstructionOpcode::Add, items, build.word(extra as i64));
            let bytes = build.binary(InstructionOpcode::And, padded, build.word(-(WORD as i64)));
            let array = unit.bump(build, top, bytes);
            // The last word holds a string's terminator, or is the length of an empty array.
            build.store(
                build.offset(build.step(array, bytes, 1), -(WORD as i64)),
                build.word(0),
                None,
            );
            build.store(array, header, unit.alias(Memory::Header));
            build.store(
                build.offset(array, ARRAY_LENGTH_OFFSET as i64),
                length,
                unit.alias(Memory::Length),
            );
            build.jump(&done, &[array, array]);
            build.resume(long);
        }
        let array = self.sharing_top(|_| {
            build.results(build.call(unit.runtime(Runtime::ARRAY_CREATE), &[header, plain]))[0]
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

    fn new_array(&mut self, binding: &Let, element: ElementId, placement: Placement) -> Value<'c> {
        let (unit, build, layout) = (self.unit, self.build, &self.unit.elements[element]);
        let length = self.atom(binding.args[0]);
        let size = match placement {
            Placement::Stack => {
                binding.args[0].constant().map(|length| layout.array_size(length as u64))
            }
            _ => inline_array_size(self.program, element, binding.args[0]),
        };
        let Some(size) = size else { return self.new_array_of_any_length(layout, length) };
        let array = self.allocate(binding, size, layout.header, placement, &[]);
        build.store(
            build.offset(array, ARRAY_LENGTH_OFFSET as i64),
            length,
            unit.alias(Memory::Length),
        );
        // The collector reads the pointers, and C reads a string's terminator.
        let first_cleared = match layout {
            Layout { pointers: 1.., .. } if placement != Placement::Stack => ARRAY_DATA_OFFSET,
            Layout { size: 1, .. } => size - WORD,
            _ => size,
        };
        for offset in (first_cleared..size).step_by(WORD as usize) {
            build.store(build.offset(array, offset as i64), build.word(0), None);
        }
        array
    }
}

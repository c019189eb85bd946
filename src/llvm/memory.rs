//! Reading and writing blocks and arrays.

use super::aliases::Memory;
use super::builder::{Value, instruction};
use super::function::Emitter;
use super::layout::{ArrayForm, FIELDS_SHIFT, HEADER_OFFSET, HEADER_SPECIALISED, SIZE_MASK};
use super::layout::{SIZE_SHIFT, STRING_LENGTH_OFFSET, TAG_SHIFT};
use crate::ir::{Arithmetic, Atom, ElementId, Kind, Let, Op, Role, ShapeId, Statement, Var};
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::{AShr, And, LShr, Sub};

/// No doubled length reaches this, which tells LLVM that index arithmetic does not overflow.
const LENGTH_BOUND: i64 = 1 << 50;
/// In bytes.
const WIDEST_LOAD: i64 = 8;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn memory_operation(
        &mut self,
        binding: &Let,
        args: &[Value<'c>],
        rest: &[Statement],
    ) -> Option<Value<'c>> {
        let (unit, build) = (self.unit, self.build);
        let field = |shape: ShapeId, index: u32| {
            build.offset(args[0], unit.blocks[shape].fields.offsets[index as usize])
        };
        let read = |address, memory| {
            build.load(self.program.variables[binding.results[0]].kind, address, unit.alias(memory))
        };
        Some(match binding.op {
            Op::New(shape, placement) => self.new_block(binding, (shape, placement), args, rest),
            Op::NewArray(element, placement) => self.new_array(binding, (element, placement), args),
            Op::Tag(_) => {
                let address = build.offset(args[0], HEADER_OFFSET + TAG_SHIFT as i64 / 8);
                let tag = read(address, Memory::Header);
                instruction(tag).set_alignment(1).expect("it is a load");
                tag
            }
            Op::UniformTag => read(build.offset(args[0], HEADER_OFFSET), Memory::Header),
            Op::UniformSize => self.uniform_size(args[0]),
            Op::Length(element) => self.length(element, args[0]),
            Op::FirstElement(element) => self.first_element(element, args[0]),
            Op::Load(shape, index) => {
                let value = read(field(shape, index), unit.field_memory(shape, index));
                if self.program.shapes[shape].fields[index as usize].mutable {
                    self.read_once(value, binding);
                }
                value
            }
            Op::Get(element, part) => {
                let address = self.part(element, part, args[0], binding.args[1]);
                let value = read(address, unit.element_memory(element, part));
                self.read_once(value, binding);
                value
            }
            Op::Swap(shape, index) => {
                let address = field(shape, index);
                self.prepare_write(binding, address, false);
                self.swap(address, args[1], args[2])
            }
            Op::Store(shape, index) => {
                let is_filling_in = !self.program.shapes[shape].fields[index as usize].mutable;
                let memory = unit.field_memory(shape, index);
                self.write(binding, field(shape, index), memory, is_filling_in);
                return None;
            }
            Op::Set(element, part) => {
                let address = self.part(element, part, args[0], binding.args[1]);
                self.write(binding, address, unit.element_memory(element, part), false);
                return None;
            }
            Op::Blit(element) => {
                self.blit(element, binding, args);
                return None;
            }
            Op::CustomWord => self.custom_word(args[0], args[1]),
            Op::GetBytes(access) => {
                let address = build.step(args[0], self.distance(access, args[1]), 1);
                self.load_bits(access, address, None)
            }
            Op::GetOutside(access) => self.get_outside(access, args[0], args[1]),
            Op::SetOutside(access) => {
                self.set_outside(access, args[0], args[1], args[2]);
                return None;
            }
            _ => unreachable!("this is no operation on memory"),
        })
    }

    fn length(&self, element: ElementId, array: Value<'c>) -> Value<'c> {
        let build = self.build;
        // In a header or a string's length, the bit below the count is clear, so this doubles it.
        let (offset, shift) = match self.unit.elements[element].form {
            ArrayForm::Specialised => (0, 0),
            ArrayForm::String => (STRING_LENGTH_OFFSET, FIELDS_SHIFT as i64 - 1),
            ArrayForm::Uniform => (HEADER_OFFSET, FIELDS_SHIFT as i64 - 1),
        };
        let word =
            build.load(Kind::Int, build.offset(array, offset), self.unit.alias(Memory::Header));
        let bounds = [build.word(0).into(), build.word(LENGTH_BOUND << shift).into()];
        build.annotate(instruction(word), "range", build.context.metadata_node(&bounds));
        if shift == 0 { word } else { build.binary(LShr, word, build.word(shift)) }
    }

    /// A specialised array or wide block, which uniform code never looks into, gives no useful number.
    fn uniform_size(&self, object: Value<'c>) -> Value<'c> {
        let build = self.build;
        let address = build.offset(object, HEADER_OFFSET);
        let header = build.load(Kind::Int64, address, self.unit.alias(Memory::Header));
        let is_uniform = build.compare(
            IntPredicate::EQ,
            build.with(And, header, HEADER_SPECIALISED),
            build.word(0),
        );
        let specialised =
            build.with(Sub, build.with(And, build.with(LShr, header, SIZE_SHIFT), SIZE_MASK), 1);
        let size = build.select(is_uniform, build.with(LShr, header, FIELDS_SHIFT), specialised);
        self.convert(size, Kind::Int64, Kind::Int)
    }

    pub(super) fn first_element(&self, element: ElementId, array: Value<'c>) -> Value<'c> {
        self.build.offset(array, self.unit.elements[element].first_element() as i64)
    }

    pub(super) fn item(&self, element: ElementId, array: Value<'c>, index: Value<'c>) -> Value<'c> {
        let first = self.first_element(element, array);
        match self.unit.elements[element].element.size {
            // The index is doubled already.
            size if size % 2 == 0 => self.build.step(first, index, size / 2),
            size => self.build.step(first, self.build.halve(LShr, index), size),
        }
    }

    pub(super) fn part(
        &self,
        element: ElementId,
        part: u32,
        array: Value<'c>,
        index: Atom,
    ) -> Value<'c> {
        let (build, layout) = (self.build, &self.unit.elements[element].element);
        let item = match self.split_index(index) {
            // LLVM does not see through the halving that bytes are neighbours, and could be one load.
            (base, distance @ 1..) if layout.size == 1 => {
                let first = self.first_element(element, array);
                build.offset(build.step(first, build.halve(AShr, self.atom(base)), 1), distance)
            }
            _ => self.item(element, array, self.atom(index)),
        };
        build.offset(item, layout.offsets[part as usize])
    }

    /// An index as another one, and a small constant that is added to it.
    fn split_index(&self, index: Atom) -> (Atom, i64) {
        match index.var().and_then(|var| self.definitions.get(&var)) {
            Some(Let {
                op: Op::Arithmetic(Arithmetic::Add | Arithmetic::AddExact), args, ..
            }) if let Some(step @ 1..WIDEST_LOAD) = args[1].constant() => {
                let (base, distance) = self.split_index(args[0]);
                (base, distance + step)
            }
            _ => (index, 0),
        }
    }

    /// Whether code here is worth more instructions than a call takes.
    pub(super) fn is_hot(&self) -> bool {
        self.unit.options.level > 0
            && (self.loop_depth > 0 || self.program.functions[self.id].role != Role::TopLevel)
    }

    /// Stores the last argument of `binding` in its first, behind the write barrier if it needs one.
    fn write(&self, binding: &Let, address: Value<'c>, memory: Memory, is_filling_in: bool) {
        self.prepare_write(binding, address, is_filling_in);
        let value = self.atom(binding.args[binding.args.len() - 1]);
        self.build.store(address, value, self.unit.alias(memory));
        let is_unseen = binding.args[0].var().is_some_and(|it| self.is_local(it));
        if value.is_pointer_value() && !is_filling_in && !is_unseen {
            self.publish();
        }
    }

    fn is_local(&self, object: Var) -> bool {
        self.definitions.get(&object).is_some_and(|binding| binding.makes_local_object())
    }

    /// The write barrier for the last argument of `binding`, unless it needs none.
    fn prepare_write(&self, binding: &Let, address: Value<'c>, is_filling_in: bool) {
        let (unit, build, stored) = (self.unit, self.build, binding.args[binding.args.len() - 1]);
        let made_by = |var| self.definitions.get(&var).map(|binding| &binding.op);
        let may_be_old = binding.args[0]
            .var()
            .is_some_and(|object| !self.fresh.contains(&object) && !self.is_local(object));
        let value = self.atom(stored);
        let may_be_young = value.is_pointer_value()
            && stored.var().is_some_and(|var| !matches!(made_by(var), Some(Op::Convert(_))));
        if may_be_old && may_be_young {
            match self.is_hot() {
                true => unit.barrier(build, address, value, is_filling_in),
                false => _ = build.call(unit.barrier_function(), &[address, value]),
            }
        }
    }
}

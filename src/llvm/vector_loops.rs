//! The functions that `opt/vectors` writes. Each gets a copy for every set of vector instructions,
//! and a door that calls the widest copy that the processor can run.
//!
//! The copies are ordinary code, in which some values are vectors. Arithmetic spreads a number that
//! meets a vector, and an index that is a row makes one access for all lanes.

use super::aliases::Memory;
use super::builder::{Builder, Type, Value, vector_type};
use super::function::{self, Emitter};
use super::lanes::Vectors;
use super::module::Unit;
use super::runtime::Runtime;
use super::target::VectorSet;
use crate::ir::*;
use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::values::InstructionOpcode::{self, Add, Trunc};

const DEEPEST_CONDITION: u32 = 6;

pub fn define(unit: &Unit, id: FunctionId) {
    let (door, sets) = (unit.functions[&id].0, unit.target.vector_sets());
    let build = unit.start(door);
    for (position, &set) in (1..).zip(sets) {
        let name = format!("{}.{set:?}", unit.symbol(id));
        let copy = unit.module.add_function(&name, door.get_type(), Some(Linkage::Internal));
        copy.set_call_conventions(door.get_call_conventions());
        unit.prepare(copy, None);
        unit.allow_vectors(copy, set);
        build.add_attributes(copy, &["noinline"]);
        function::define_as(unit, id, copy, Some(set));

        let narrower = (position < sets.len()).then(|| {
            let (run, narrower) = (build.new_block(), build.new_block());
            build.branch(unit.can_run(&build, set), run, narrower);
            build.resume(run);
            narrower
        });
        build.ret(build.call(copy, &door.get_params()).try_as_basic_value().basic().as_slice());
        narrower.into_iter().for_each(|block| build.resume(block));
    }
}

impl<'c> Unit<'_, 'c> {
    fn can_run(&self, build: &Builder<'c>, set: VectorSet) -> Value<'c> {
        let level = build.load(
            Kind::Int64,
            self.variable(Runtime::VECTOR_LEVEL),
            self.alias(Memory::Header),
        );
        build.compare(IntPredicate::SGE, level, build.word(set.level()))
    }
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn has_vectors(&self) -> Value<'c> {
        let narrowest = self.unit.target.vector_sets().last().expect("every target has a set");
        self.unit.can_run(self.build, *narrowest)
    }

    pub(super) fn has_masks(&self) -> Value<'c> {
        match self.vector_set {
            None if self.unit.target.vector_sets().contains(&VectorSet::Avx512) => {
                self.unit.can_run(self.build, VectorSet::Avx512)
            }
            set => self.build.constant(Kind::Bool, (set == Some(VectorSet::Avx512)).into()),
        }
    }

    /// Gives nothing if the operation is the same for vectors as for numbers.
    pub(super) fn vector_operation(
        &self,
        binding: &Let,
        args: &[Value<'c>],
    ) -> Option<Vec<Value<'c>>> {
        let (Role::Vectors(width), Some(set)) =
            (self.program.functions[self.id].role, self.vector_set)
        else {
            return None;
        };
        let (build, width) = (self.build, u32::from(width));
        let has_vector = args.iter().any(|it| it.is_vector_value());
        let kind = || self.program.kind(binding.args[0]);
        Some(vec![match binding.op {
            Op::Vector(op) => self.across_lanes(op, args, width),
            _ if !has_vector => return None,
            Op::Get(..) | Op::GetOutside(_) | Op::Set(..) | Op::SetOutside(_) => {
                return Some(self.access_row(binding, args, width).into_iter().collect());
            }
            Op::Select if self.has_word_masks(binding, width) => {
                let vectors = Vectors::new(self.unit, set, width);
                let [if_true, if_false] = [args[1], args[2]].map(|it| build.spread(it, width));
                vectors.blend(self.word_mask(&vectors, binding.args[0], 0), if_true, if_false)
            }
            Op::Convert(Kind::Int)
                if self.is_avx2(width) && self.logic(binding.args[0]).is_some() =>
            {
                let mask = self.word_mask(&Vectors::new(self.unit, set, width), binding.args[0], 0);
                build.binary(InstructionOpcode::And, mask, build.constant(Kind::Int, 1))
            }
            Op::Select => build.select(build.spread(args[0], width), args[1], args[2]),
            Op::Convert(Kind::Float) if kind() == Kind::Int && set == VectorSet::Avx2 => {
                Vectors::new(self.unit, set, width).float_of_int(args[0])
            }
            Op::Arithmetic(operator) => {
                let args: Vec<_> = args.iter().map(|&it| build.spread(it, width)).collect();
                self.arithmetic(operator, kind(), &args)
            }
            _ => return None,
        }])
    }

    fn is_avx2(&self, width: u32) -> bool {
        self.vector_set == Some(VectorSet::Avx2) && width == 8
    }

    /// With AVX2, LLVM would pack the masks of a `&&` or `||` into short lanes and unpack them
    /// again, and would make a masked store, which is slow, of a select that may keep the old value.
    fn has_word_masks(&self, select: &Let, width: u32) -> bool {
        let is_stored = |it: &&Let| matches!(it.op, Op::Get(..));
        let keeps_old =
            select.args[1..].iter().any(|&it| self.definition(it).filter(is_stored).is_some());
        self.is_avx2(width)
            && matches!(self.program.kind(select.args[1]), Kind::Int | Kind::Float)
            && (keeps_old || self.logic(select.args[0]).is_some())
    }

    fn logic(&self, condition: Atom) -> Option<(InstructionOpcode, Atom, Atom)> {
        let is_condition = self.program.kind(condition) == Kind::Bool;
        let Let { op, args, .. } = self.definition(condition).filter(|_| is_condition)?;
        let opcode = match op {
            Op::Arithmetic(Arithmetic::And) => InstructionOpcode::And,
            Op::Arithmetic(Arithmetic::Or) => InstructionOpcode::Or,
            Op::Arithmetic(Arithmetic::Xor) => InstructionOpcode::Xor,
            _ => return None,
        };
        Some((opcode, args[0], args[1]))
    }

    /// A condition as words that are 0 or -1. A shared part is written again, so the depth is bounded.
    fn word_mask(&self, vectors: &Vectors<'_, 'c>, condition: Atom, depth: u32) -> Value<'c> {
        match self.logic(condition).filter(|_| depth < DEEPEST_CONDITION) {
            Some((opcode, left, right)) => {
                let [left, right] = [left, right].map(|it| self.word_mask(vectors, it, depth + 1));
                self.build.binary(opcode, left, right)
            }
            None if self.atom(condition).is_vector_value() => vectors.mask(self.atom(condition)),
            None => vectors.spread(self.atom(condition)),
        }
    }

    /// A loop that walks down an array keeps its first round in the last place of each vector, so
    /// that what it reads and writes need not be reversed.
    fn is_mirrored(&self) -> bool {
        self.definitions.values().any(|it| it.op == Op::Vector(Vector::Row(-1)))
    }

    fn across_lanes(&self, op: Vector, args: &[Value<'c>], width: u32) -> Value<'c> {
        let (build, is_mirrored) = (self.build, self.is_mirrored());
        let place =
            |lane: u32| build.word(if is_mirrored { width - 1 - lane } else { lane }.into());
        let spread = |position: usize| build.spread(args[position], width);
        let pack = |values: &mut dyn Iterator<Item = Value<'c>>| {
            let insert = |vector, (lane, value)| build.insert(vector, place(lane), value);
            (0..).zip(values).fold(vector_type(args[0].get_type(), width).const_zero(), insert)
        };
        match op {
            Vector::IsAvailable => self.has_vectors(),
            Vector::HasMasks => self.has_masks(),
            Vector::Address => self.convert(build.address(args[0]), Kind::Int64, Kind::Int),
            Vector::Row(step) => {
                let offset =
                    |lane: u32| build.constant(Kind::Int, i64::from(lane) * i64::from(step));
                build.binary(Add, args[0], pack(&mut (0..width).map(offset)))
            }
            Vector::Pack => pack(&mut args.iter().copied()),
            Vector::Pick(lane) => build.extract(spread(0), place(lane.into())),
            Vector::Shift(distance) if is_mirrored => {
                let first = u32::from(distance);
                build.pick_lanes(spread(1), spread(0), first..first + width)
            }
            Vector::Shift(distance) => {
                let first = width - u32::from(distance);
                build.pick_lanes(spread(0), spread(1), first..first + width)
            }
            Vector::All => {
                let failures = build.pack_bits(build.compare(
                    IntPredicate::EQ,
                    spread(0),
                    build.constant(Kind::Bool, 0),
                ));
                build.compare(IntPredicate::EQ, failures, failures.get_type().const_zero())
            }
        }
    }

    fn access_row(&self, binding: &Let, args: &[Value<'c>], width: u32) -> Option<Value<'c>> {
        let Some(&Let { op: Op::Vector(Vector::Row(step)), args: ref row, .. }) =
            self.definition(binding.args[1])
        else {
            unreachable!("the only vector of indices is a row")
        };
        let build = self.build;
        let (first, memory, kind, stored) = self.first_of_row(&binding.op, args[0], row[0]);
        let (ty, alias) = (vector_type(stored, width), self.unit.alias(memory));
        let size =
            if stored.is_int_type() { stored.into_int_type().get_bit_width() / 8 } else { 8 };
        let address = build
            .displace(first, build.word(if step < 0 { -i64::from((width - 1) * size) } else { 0 }));
        let is_reversed = (step < 0) != self.is_mirrored();
        let in_order = |vector| {
            if is_reversed { build.pick_lanes(vector, vector, (0..width).rev()) } else { vector }
        };
        let mask = row.get(1).map(|&count| {
            let lanes = self.across_lanes(Vector::Row(1), &[build.word(0)], width);
            in_order(build.compare(IntPredicate::SLT, lanes, self.atom(count)))
        });
        let masked =
            |name, args: &[_]| self.call_intrinsic(name, &[ty, build.ty(Kind::Pointer)], args);

        let Some(&value) = args.get(2) else {
            let vector = in_order(match mask {
                Some(mask) => masked("llvm.masked.load", &[address, mask, ty.const_zero()])[0],
                None => build.load_unaligned(ty, address, alias),
            });
            return Some(match kind {
                Kind::Float => vector,
                Kind::Bool => build.compare(IntPredicate::NE, vector, stored.const_zero()),
                _ => build.resize(vector, kind, false),
            });
        };
        let vector = in_order(build.spread(value, width));
        let vector = match kind {
            _ if stored == build.ty(kind) => vector,
            Kind::Bool => build.resize(vector, Kind::Byte, false),
            _ => build.cast(Trunc, vector, stored),
        };
        match mask {
            Some(mask) => _ = masked("llvm.masked.store", &[vector, address, mask]),
            None => build.store_unaligned(address, vector, alias),
        }
        None
    }

    /// The address of an element, the memory that it is in, its kind, and its type in memory.
    fn first_of_row(
        &self,
        access: &Op,
        array: Value<'c>,
        index: Atom,
    ) -> (Value<'c>, Memory, Kind, Type<'c>) {
        match access.as_read() {
            Op::Get(element, part) => {
                let kind = self.program.elements[element].kinds[part as usize];
                let stored = self.build.ty(if kind == Kind::Bool { Kind::Byte } else { kind });
                (
                    self.part(element, part, array, index),
                    self.unit.element_memory(element, part),
                    kind,
                    stored,
                )
            }
            Op::GetOutside(access) => (
                self.outside(access, array, self.atom(index)),
                Memory::Outside,
                Kind::Int64,
                self.accessed_type(access),
            ),
            _ => unreachable!("it is an access to an element"),
        }
    }
}

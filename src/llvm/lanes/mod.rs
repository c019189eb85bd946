//! Vector code for a function that runs in lanes. A value that varies is a vector, and one that the
//! lanes share stays a scalar. A mask says which lanes are running:
//!
//! ```text
//! if x < 0.0 then jump next (-. x)            taken = mask & (x < 0.0)
//! else jump next (sqrt x)              =>     r = -. x
//!                                             if any (mask & ~taken) then r = blend (r, sqrt x)
//! ```
//!
//! A failed check or a raise in any lane gives up for them all.

mod control;
mod operations;
mod vectors;

use super::builder::{Type, Value};
use super::function::Emitter;
use super::module::Unit;
use super::runtime::Runtime;
use crate::ir::*;
use control::Destination;
use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::module::Linkage;
use inkwell::types::BasicType;
use inkwell::values::{FunctionValue, InstructionOpcode};
use rustc_hash::FxHashMap;
pub use vectors::Vectors;

const FAST_CONVENTION: u32 = 8;

/// What the functions that one entry reaches have in common.
struct Family<'a, 'c> {
    unit: &'a Unit<'a, 'c>,
    vectors: Vectors<'a, 'c>,
    divergence: &'a Divergence,
    costs: Costs<'a>,
    functions: FxHashMap<FunctionId, FunctionValue<'c>>,
}

/// Writes one function. Its scalar emitter holds the variables, and does what the lanes share.
struct Widener<'a, 'c> {
    family: &'a Family<'a, 'c>,
    vectors: &'a Vectors<'a, 'c>,
    scalar: Emitter<'a, 'c>,
    mask: Value<'c>,
    /// With no label, where returns go.
    destinations: FxHashMap<Option<Label>, Destination<'c>>,
    /// The vectors whose idle lanes, under this mask, repeat the first running one.
    filled: FxHashMap<Var, Value<'c>>,
    /// The addresses of what the lanes have cost so far, and of what scalar code would have.
    tallies: [Value<'c>; 2],
    /// Only the entry asks for this.
    first_lane: Value<'c>,
    give_up: BasicBlock<'c>,
}

/// Defines the function that scalar code calls, which tells whether the lanes ran to the end. It
/// runs on any processor, and picks the widest copy of the vector code that this one has. A copy
/// that is narrower than the group of rounds runs more than once.
pub fn define<'c>(unit: &Unit<'_, 'c>, entry: FunctionId, Lanes { group, registers }: Lanes) {
    let (divergence, door) = (Divergence::new(unit.program, entry), unit.functions[&entry].0);
    unit.build.raw.unset_current_debug_location();
    let build = unit.start(door);
    let is_entry = |&id: &FunctionId| matches!(unit.program.functions[id].role, Role::Lanes(_));
    let earlier = unit.backend.graph.functions().filter(is_entry).take_while(|&id| id != entry);
    let number = build.word(earlier.count() as i64);
    let level = build.results(build.call(unit.runtime(Runtime::LANES_LEVEL), &[number]))[0];
    let refuse = build.new_block();
    for &set in unit.target.vector_sets() {
        let (mut run, narrower) = (build.new_block(), build.new_block());
        build.branch(
            build.compare(IntPredicate::SGE, level, build.word(set.level())),
            run,
            narrower,
        );
        let width = group.min(registers * set.words_in_a_register());
        let copy = define_copy(unit, &divergence, Vectors::new(unit, set, width));
        for first in (0..group).step_by(width as usize) {
            build.resume(run);
            let args = [&[number, build.constant(Kind::Int, first.into())], &door.get_params()[..]]
                .concat();
            run = build.new_block();
            build.branch(build.results(build.call(copy, &args))[0], run, refuse);
        }
        build.resume(run);
        build.ret(&[build.constant(Kind::Bool, 1)]);
        build.resume(narrower);
    }
    build.go_to(refuse);
    build.resume(refuse);
    build.ret(&[build.constant(Kind::Bool, 0)]);
}

/// Gives the copy's entry.
fn define_copy<'a, 'c>(
    unit: &'a Unit<'a, 'c>,
    divergence: &'a Divergence,
    vectors: Vectors<'a, 'c>,
) -> FunctionValue<'c> {
    let costs =
        Costs::new(unit.program, divergence, vectors.width, vectors.set.words_in_a_register());
    let mut family = Family { unit, vectors, divergence, costs, functions: Default::default() };
    family.functions = divergence.functions.iter().map(|&id| (id, family.declare(id))).collect();
    divergence.functions.iter().for_each(|&id| family.define(id));
    family.functions[&divergence.functions[0]]
}

impl<'a, 'c> Family<'a, 'c> {
    fn is_entry(&self, id: FunctionId) -> bool {
        id == self.divergence.functions[0]
    }

    fn type_of(&self, var: Var) -> Type<'c> {
        let kind = self.unit.program.variables[var].kind;
        match self.divergence.varies(Atom::Var(var)) {
            true => self.vectors.ty(kind),
            false => self.unit.build.ty(kind),
        }
    }

    /// The entry takes the numbers of its loop and of its first lane, and any other function the mask
    /// and the tallies. Each returns whether it ran to the end, and then its results.
    fn declare(&self, id: FunctionId) -> FunctionValue<'c> {
        let (build, function) = (&self.unit.build, &self.unit.program.functions[id]);
        let (pointer, mut results) = (build.ty(Kind::Pointer), vec![build.ty(Kind::Bool)]);
        let mut params = vec![build.ty(Kind::Int64), build.ty(Kind::Int)];
        if !self.is_entry(id) {
            params = vec![self.vectors.ty(Kind::Bool), pointer, pointer];
            results.extend(function.results.iter().map(|&kind| self.vectors.ty(kind)));
        }
        params.extend(function.params.iter().map(|&param| self.type_of(param)));
        let params: Vec<_> = params.into_iter().map(Into::into).collect();
        let result = match results[..] {
            [only] => only,
            _ => build.context.struct_type(&results, false).into(),
        };
        let name = format!("{}.{:?}", self.unit.symbol(id), self.vectors.set);
        let ty = result.fn_type(&params, false);
        let value = self.unit.module.add_function(&name, ty, Some(Linkage::Internal));
        value.set_call_conventions(FAST_CONVENTION);
        self.unit.prepare(value, None);
        self.unit.allow_vectors(value, self.vectors.set);
        build.add_attributes(value, &["noinline"]);
        value
    }

    fn define(&'a self, id: FunctionId) {
        let (build, vectors, value) = (&self.unit.build, &self.vectors, self.functions[&id]);
        let function = &self.unit.program.functions[id];
        build.raw.position_at_end(build.context.append_basic_block(value, ""));
        let params = value.get_params();
        let (extras, params) = params.split_at(params.len() - function.params.len());
        let (mask, tallies) = match *extras {
            [mask, spent, saved] => (mask, [spent, saved]),
            _ => (vectors.all(), [(); 2].map(|()| build.variable(build.word(0)))),
        };
        let mut widener = Widener {
            family: self,
            vectors,
            scalar: Emitter::new(self.unit, id),
            mask,
            destinations: Default::default(),
            filled: Default::default(),
            tallies,
            first_lane: extras[1],
            give_up: build.new_block(),
        };
        widener.scalar.vector_set = Some(vectors.set);
        // Scalar code looks behind its operands for better instructions, but cannot use a vector.
        widener.scalar.definitions.retain(|&var, _| !self.divergence.varies(Atom::Var(var)));
        widener.scalar.bind(&function.params, params);
        let kinds = if self.is_entry(id) { &[] } else { &function.results[..] };
        let results = widener.body(&function.body, kinds);

        let leave = |has_finished: bool, results: &[Value<'c>]| {
            if let [number, _] = *extras {
                let [spent, saved] = tallies.map(|it| build.load(Kind::Int64, it, None));
                let saved = if has_finished { saved } else { build.word(0) };
                let gain = build.binary(InstructionOpcode::Sub, saved, spent);
                build.call(self.unit.runtime(Runtime::LANES_REPORT), &[number, gain]);
            }
            build.ret(&[&[build.constant(Kind::Bool, has_finished.into())], results].concat());
        };
        leave(true, &results);
        build.resume(widener.give_up);
        leave(false, &results.iter().map(|it| it.get_type().const_zero()).collect::<Vec<_>>());
    }
}

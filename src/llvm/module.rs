//! The LLVM module of one part: what it declares, and the order in which it is written.

use super::aliases::Memory;
use super::backend::Backend;
use super::builder::{Builder, Value};
use super::convention::Convention;
use super::debug::{DebugInfo, Place};
use super::effects::Effects;
use super::layout::{ArrayLayout, BlockLayout};
use super::roots::{self, Collects};
use super::target::{Target, VectorSet};
use super::{Options, function};
use crate::ir::{
    Atom, Concurrency, ElementId, Function, FunctionId, Inline, Kind, Let, Program, Raises, Role,
    ShapeId, StaticId,
};
use crate::source::Sources;
use index_vec::IndexVec;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use inkwell::values::{FunctionValue, GlobalValue, MetadataValue};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A function larger than this would take LLVM's optimiser minutes, so it is compiled as it is.
const LARGEST_OPTIMISED: usize = 12_000;

pub fn is_too_large(function: &Function) -> bool {
    function.body.size() > LARGEST_OPTIMISED
}

fn has_local_objects(function: &Function) -> bool {
    function.body.contains(|block| block.lets().any(Let::makes_local_object))
}

/// Returns the module, and the places that its line numbers stand for.
pub fn emit<'c>(
    context: &'c Context,
    backend: &Backend,
    part: usize,
    machine: &TargetMachine,
    options: &Options,
) -> (Module<'c>, Vec<Place>) {
    let Backend { program, sources, target, graph, .. } = backend;
    let module = context.create_module("program");
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let mut unit = Unit {
        build: Builder::new(context),
        debug: (options.debug || options.numbers_places())
            .then(|| DebugInfo::new(context, &module, sources, options)),
        module: &module,
        backend,
        part,
        program,
        sources,
        target,
        options,
        effects: &backend.effects,
        raises: &backend.raises,
        blocks: &backend.blocks,
        elements: &backend.elements,
        functions: Default::default(),
        statics: Default::default(),
        aliases: Default::default(),
    };
    let own = &backend.parts[part].functions;
    own.iter().for_each(|&id| unit.declare_once(id));
    if !unit.is_whole() {
        unit.declare_those_of_other_parts();
    }
    unit.declare_own_globals();
    unit.build.summarise_profile(&module, program);
    if unit.holds_data() {
        unit.define_statics(&graph.statics);
    }
    own.iter().for_each(|&id| function::define(&unit, id));
    unit.define_frame_table();
    if unit.holds_data() {
        unit.define_entry_table(&graph.statics);
    }
    if unit.holds_data() && !program.watched.is_empty() && !options.is_jit && !target.is_apple() {
        unit.embed_printers();
    }
    let places = unit.debug.as_ref().map(DebugInfo::finish).unwrap_or_default();
    drop(unit);
    (module, places)
}

pub struct Unit<'a, 'c> {
    pub build: Builder<'c>,
    pub module: &'a Module<'c>,
    pub backend: &'a Backend<'a>,
    pub part: usize,
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub target: &'a Target,
    /// With the level of this part.
    pub options: &'a Options,
    pub debug: Option<DebugInfo<'a, 'c>>,
    pub effects: &'a IndexVec<FunctionId, Effects>,
    pub raises: &'a Raises,
    pub blocks: &'a IndexVec<ShapeId, BlockLayout>,
    pub elements: &'a IndexVec<ElementId, ArrayLayout>,
    /// These two have what the part defines or mentions.
    pub functions: FxHashMap<FunctionId, (FunctionValue<'c>, Convention)>,
    pub statics: FxHashMap<StaticId, Value<'c>>,
    pub aliases: RefCell<FxHashMap<Memory, MetadataValue<'c>>>,
}

impl<'c> Unit<'_, 'c> {
    pub fn symbol(&self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        self.unique_name(super::symbol(function, self.sources), id.index())
    }

    fn declare(&self, id: FunctionId) -> (FunctionValue<'c>, Convention) {
        let function = &self.program.functions[id];
        let convention = self.backend.convention(id);
        let ty = self
            .build
            .function_type(&convention.params.direct_kinds(), &convention.results.direct_kinds());
        let value = self.module.add_function(&self.symbol(id), ty, None);
        self.share(value.as_global_value());
        if self.backend.graph.indirect.contains(&id) {
            // A code pointer is its address plus one.
            value.as_global_value().set_alignment(16);
        }
        let component = self.effects[id].component;
        value.set_call_conventions(convention.id);
        self.prepare(value, self.effects[id].allocates.then_some(Collects::Within(component)));
        if is_too_large(function) {
            self.build.add_attributes(value, &["noinline", "optnone"]);
        } else if function.inline == Inline::Never
            || self.effects[id].has_moving_caller && has_local_objects(function)
        {
            self.build.add_attributes(value, &["noinline"]);
        }
        if self.effects[id].moves {
            roots::forbid_homes(self.build.context, value);
        } else if self.options.debug {
            // A profiler follows these to the callers. They would be wrong in a frame that has moved.
            self.build.add_setting(value, "frame-pointer", "all");
        }
        (value, convention)
    }

    pub(super) fn declare_once(&mut self, id: FunctionId) {
        if !self.functions.contains_key(&id) && self.program.functions[id].role != Role::InLanes {
            self.functions.insert(id, self.declare(id));
        }
    }

    /// Gives a function that we define the attributes that they all have.
    pub fn prepare(&self, function: FunctionValue<'c>, collects: Option<Collects>) {
        self.build.add_attributes(function, &["nounwind"]);
        if self.options.debug {
            function.add_attribute(AttributeLoc::Function, self.build.attribute("uwtable", 2));
        }
        // LLVM would replace a loop that copies shared words by a call that no library defines.
        if self.program.concurrency == Concurrency::Domains {
            self.build.add_setting(function, "no-builtin-memcpy", "");
        }
        if let Some(collects) = collects {
            collects.mark(self.build.context, function);
            // The collector needs each frame to have a fixed size, and to find its return address.
            self.build.add_setting(function, "no-realign-stack", "");
            if !self.target.is_x86() {
                self.build.add_setting(function, "frame-pointer", "non-leaf");
            }
        }
    }

    pub fn allow_vectors(&self, function: FunctionValue<'c>, set: VectorSet) {
        self.build.add_setting(function, "target-features", &self.target.features_with(set));
    }

    /// Starts writing a small function that has no source.
    pub fn start(&self, function: FunctionValue<'c>) -> Builder<'c> {
        let build = Builder::new(self.build.context);
        build.raw.position_at_end(build.context.append_basic_block(function, ""));
        build
    }

    pub fn private_global(
        &self,
        name: &str,
        value: Value<'c>,
        is_constant: bool,
    ) -> GlobalValue<'c> {
        let global = self.module.add_global(value.get_type(), None, name);
        global.set_linkage(Linkage::Internal);
        global.set_initializer(&value);
        global.set_constant(is_constant);
        global
    }

    fn declare_own_globals(&self) {
        let spill = self.build.context.i64_type().array_type(self.backend.spill_slots as u32);
        self.convention_global("mlc.spill", spill.const_zero().into());
        self.convention_global("mlc.exception", self.build.constant(Kind::Pointer, 0));
        if self.options.debug {
            self.convention_global("mlc.position", self.build.constant(Kind::Pointer, 0));
        }
    }

    pub fn own_global(&self, name: &str) -> Value<'c> {
        self.module.get_global(name).expect("it was declared first").as_pointer_value().into()
    }

    pub fn constant(&self, atom: Atom) -> Value<'c> {
        match atom {
            Atom::Constant(kind, value) => self.build.constant(kind, value),
            Atom::Static(id) => self.statics[&id],
            Atom::Var(_) => unreachable!("a variable is no constant"),
        }
    }
}

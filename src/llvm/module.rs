//! The LLVM module as a whole: its declarations, and the table through which the runtime enters it.

use super::builder::{Builder, Value};
use super::convention::{Convention, TOP};
use super::debug::DebugInfo;
use super::effects::{self, Effects};
use super::layout::{ArrayLayout, BlockLayout, WORD};
use super::roots::{self, Collects};
use super::runtime::Runtime;
use super::target::Target;
use super::{Options, function};
use crate::ir::{
    Atom, CallGraph, ElementId, Function, FunctionId, Inline, Kind, Let, Op, Placement, Program,
    Raises, ShapeId, StaticId,
};
use crate::source::Sources;
use index_vec::IndexVec;
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::{FunctionValue, GlobalValue, MetadataValue};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A function larger than this would take LLVM's optimiser minutes, so it is compiled as it is.
const LARGEST_OPTIMISED: usize = 12_000;

pub fn is_too_large(function: &Function) -> bool {
    function.body.size() > LARGEST_OPTIMISED
}

fn has_local_objects(function: &Function) -> bool {
    let is_local = |it: &Let| {
        matches!(it.op, Op::New(_, Placement::Stack) | Op::NewArray(_, Placement::Stack))
    };
    function.body.contains(|block| block.lets().any(is_local))
}

pub fn emit<'c>(
    context: &'c Context,
    program: &Program,
    sources: &Sources,
    target: &Target,
    options: &Options,
) -> Module<'c> {
    let module = context.create_module("program");
    module.set_triple(&target.machine.get_triple());
    module.set_data_layout(&target.machine.get_target_data().get_data_layout());
    let graph = CallGraph::new(program);
    let raises = Raises::new(program, &graph);
    let mut unit = Unit {
        build: Builder::new(context),
        debug: options.debug.then(|| DebugInfo::new(context, &module, sources, options.level)),
        module: &module,
        program,
        sources,
        target,
        options,
        effects: effects::analyse(program, &graph, &raises),
        raises,
        blocks: program.shapes.iter().map(BlockLayout::new).collect(),
        elements: program.elements.iter().map(ArrayLayout::new).collect(),
        functions: Default::default(),
        statics: Default::default(),
        aliases: Default::default(),
    };
    unit.functions =
        graph.functions().map(|id| (id, unit.declare(id, graph.uses[id].component))).collect();
    unit.declare_own_globals();
    unit.define_statics(&graph.statics);
    graph.functions().for_each(|id| function::define(&unit, id));
    unit.define_entry_table(&graph.statics);
    unit.debug.iter().for_each(DebugInfo::finish);
    drop(unit);
    module
}

pub struct Unit<'a, 'c> {
    pub build: Builder<'c>,
    pub module: &'a Module<'c>,
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub target: &'a Target,
    pub options: &'a Options,
    pub debug: Option<DebugInfo<'a, 'c>>,
    pub effects: IndexVec<FunctionId, Effects>,
    pub raises: Raises,
    pub blocks: IndexVec<ShapeId, BlockLayout>,
    pub elements: IndexVec<ElementId, ArrayLayout>,
    pub functions: FxHashMap<FunctionId, (FunctionValue<'c>, Convention)>,
    pub statics: FxHashMap<StaticId, Value<'c>>,
    aliases: RefCell<FxHashMap<Memory, MetadataValue<'c>>>,
}

/// Parts of memory that never overlap, except that `Slots` holds each `Slot` of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Field(ShapeId, u32),
    Element(ElementId, u32),
    /// One field, or any field, of a uniform block.
    Slot(Kind, u32),
    Slots(Kind),
    /// With an array's length.
    Header,
    /// The runtime's variables, and our own.
    Control,
}

impl<'c> Unit<'_, 'c> {
    /// Named like `List.map`, which reads well in a profile and clashes with no C symbol.
    fn declare(&self, id: FunctionId, component: usize) -> (FunctionValue<'c>, Convention) {
        let function = &self.program.functions[id];
        let convention = Convention::new(self.program, function, &self.effects[id]);
        let ty = self
            .build
            .function_type(&convention.params.direct_kinds(), &convention.results.direct_kinds());
        let file = std::path::Path::new(&self.sources.file(function.span.file).name);
        let mut owner = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        owner.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        let value = self.module.add_function(
            &format!("{owner}.{}", function.name),
            ty,
            Some(Linkage::Internal),
        );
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
        }
        (value, convention)
    }

    /// Gives a function that we define the attributes that they all have.
    pub fn prepare(&self, function: FunctionValue<'c>, collects: Option<Collects>) {
        self.build.add_attributes(function, &["nounwind"]);
        if self.options.debug {
            function.add_attribute(AttributeLoc::Function, self.build.attribute("uwtable", 2));
        }
        if let Some(collects) = collects {
            collects.mark(self.build.context, function);
            // The collector needs each frame to have a fixed size, and to find its return address.
            let add = |name, value| {
                let attribute = self.build.context.create_string_attribute(name, value);
                function.add_attribute(AttributeLoc::Function, attribute);
            };
            add("no-realign-stack", "");
            if !self.target.is_x86() {
                add("frame-pointer", "non-leaf");
            }
        }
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
        let conventions = self
            .functions
            .values()
            .flat_map(|(_, convention)| [&convention.params, &convention.results]);
        let slots = conventions
            .map(|passing| passing.0.len() - passing.direct_kinds().len())
            .max()
            .unwrap_or(0);
        self.private_global(
            "mlc.spill",
            self.build.context.i64_type().array_type(slots as u32).const_zero().into(),
            false,
        );
        self.private_global("mlc.exception", self.build.constant(Kind::Pointer, 0), false);
        if self.options.debug {
            self.private_global("mlc.position", self.build.constant(Kind::Pointer, 0), false);
        }
    }

    fn own_global(&self, name: &str) -> Value<'c> {
        self.module.get_global(name).expect("it was declared first").as_pointer_value().into()
    }

    pub fn spill_slot(&self, slot: usize) -> Value<'c> {
        self.build.offset(self.own_global("mlc.spill"), (slot as u64 * WORD) as i64)
    }

    pub fn callers_position(&self) -> Value<'c> {
        self.own_global("mlc.position")
    }

    /// Holds the exception while functions return their flags.
    pub fn pending_exception(&self) -> Value<'c> {
        self.own_global("mlc.exception")
    }

    pub fn constant(&self, atom: Atom) -> Value<'c> {
        match atom {
            Atom::Constant(kind, value) => self.build.constant(kind, value),
            Atom::Static(id) => self.statics[&id],
            Atom::Var(_) => unreachable!("a variable is no constant"),
        }
    }

    pub fn field_memory(&self, id: ShapeId, index: u32) -> Memory {
        let shape = &self.program.shapes[id];
        match shape.is_uniform() {
            true => Memory::Slot(shape.fields[index as usize].kind, index),
            false => Memory::Field(id, index),
        }
    }

    pub fn element_memory(&self, id: ElementId, part: u32) -> Memory {
        let element = &self.program.elements[id];
        match element.is_uniform() {
            true => Memory::Slots(element.kinds[0]),
            false => Memory::Element(id, part),
        }
    }

    /// The tag that tells LLVM which memory an access touches.
    pub fn alias(&self, memory: Memory) -> Option<MetadataValue<'c>> {
        let make = || {
            let ty = self.alias_type(memory).into();
            self.build.context.metadata_node(&[ty, ty, self.build.word(0).into()])
        };
        (self.options.level > 0)
            .then(|| *self.aliases.borrow_mut().entry(memory).or_insert_with(make))
    }

    fn alias_type(&self, memory: Memory) -> MetadataValue<'c> {
        let context = self.build.context;
        let parent = match memory {
            Memory::Slot(kind, _) => self.alias_type(Memory::Slots(kind)),
            _ => context.metadata_node(&[context.metadata_string("mlc").into()]),
        };
        let name = context.metadata_string(&format!("{memory:?}"));
        context.metadata_node(&[name.into(), parent.into(), self.build.word(0).into()])
    }

    /// A function through which C calls one of ours. `begin` writes what it does first.
    fn wrapper(&self, name: &str, id: FunctionId, begin: impl FnOnce(&Builder<'c>)) -> Value<'c> {
        let Function { params, results, .. } = &self.program.functions[id];
        let ty = self.build.function_type(&self.program.var_kinds(params), results);
        let wrapper = self.module.add_function(name, ty, Some(Linkage::Internal));
        self.prepare(wrapper, Some(Collects::Entry));
        let build = self.start(wrapper);
        begin(&build);
        let top = self.effects[id]
            .allocates
            .then(|| build.load(TOP, self.variable(Runtime::HEAP_TOP), None));
        let call = build.call(
            self.functions[&id].0,
            &top.into_iter().chain(wrapper.get_params()).collect::<Vec<_>>(),
        );
        call.add_attribute(AttributeLoc::Function, build.attribute("noinline", 0));
        let mut results = build.results(call);
        if top.is_some() {
            build.store(self.variable(Runtime::HEAP_TOP), results.remove(0), None);
        }
        build.ret(&results);
        wrapper.as_global_value().as_pointer_value().into()
    }

    pub fn entry_from_c(&self, id: FunctionId) -> Value<'c> {
        self.wrapper("mlc.entry", id, |_| {})
    }

    /// Defines `mlc_compiled_program`, as `mlc_program` in runtime/mlc.h describes it.
    fn define_entry_table(&self, statics: &[StaticId]) {
        let (roots, root_count) = self.root_table(statics);
        let [functions, maps] = roots::declare_tables(self.build.context, self.module);
        let callback = self.program.callback.map(|id| self.wrapper("mlc.callback", id, |_| {}));
        let fields = [
            self.wrapper("mlc.main", Program::MAIN, |it| self.write_array_headers(it, statics)),
            self.wrapper("mlc.uncaught", Program::UNCAUGHT, |_| {}),
            self.constant(Atom::Static(Program::STACK_OVERFLOW)),
            self.constant(Atom::Static(Program::OUT_OF_MEMORY)),
            roots,
            root_count,
            functions.as_pointer_value().into(),
            maps.as_pointer_value().into(),
            callback.unwrap_or(self.build.constant(Kind::Pointer, 0)),
        ];
        let table = self.private_global(
            super::PROGRAM_SYMBOL,
            self.build.context.const_struct(&fields, false).into(),
            true,
        );
        table.set_linkage(Linkage::External);
    }
}

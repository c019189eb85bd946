//! The ways into a program from C: a wrapper for each function that C calls, and the table through
//! which the runtime finds them.

use super::builder::{Builder, Value};
use super::convention::TOP;
use super::module::Unit;
use super::roots::Collects;
use super::runtime::Runtime;
use super::threads::Own;
use super::{PROGRAM_SYMBOL, phrase_symbol};
use crate::ir::{Atom, Function, FunctionId, Kind, Program, StaticId};
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;

impl<'c> Unit<'_, 'c> {
    /// Defines `mlc_compiled_program`, as `mlc_program` in runtime/mlc.h describes it.
    pub fn define_entry_table(&self, statics: &[StaticId]) {
        let (roots, root_count) = self.root_table(statics);
        let (frame_tables, part_count) = self.frame_tables();
        let callback = self.program.callback.map(|id| self.wrapper("mlc.callback", id, |_| {}));
        let start_threads =
            self.program.has_threads().then(|| self.runtime(Runtime::START_THREADS));
        let null = self.build.constant(Kind::Pointer, 0);
        let fields = [
            self.wrapper("mlc.main", Program::MAIN, |it| self.write_array_headers(it, statics)),
            self.wrapper("mlc.uncaught", Program::UNCAUGHT, |_| {}),
            self.constant(Atom::Static(Program::STACK_OVERFLOW)),
            self.constant(Atom::Static(Program::OUT_OF_MEMORY)),
            roots,
            root_count,
            frame_tables,
            part_count,
            callback.unwrap_or(null),
            start_threads.map_or(null, |it| it.as_global_value().as_pointer_value().into()),
        ];
        let name = self.program.phrase.map_or(PROGRAM_SYMBOL.into(), |it| phrase_symbol(it.number));
        let table = self.private_global(
            &name,
            self.build.context.const_struct(&fields, false).into(),
            true,
        );
        table.set_linkage(Linkage::External);
    }

    pub fn entry_from_c(&self, id: FunctionId) -> Value<'c> {
        self.wrapper("mlc.entry", id, |_| {})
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
            .then(|| build.load(TOP, self.own(&build, Own::HeapTop), None));
        let call = build.call(
            self.functions[&id].0,
            &top.into_iter().chain(wrapper.get_params()).collect::<Vec<_>>(),
        );
        call.add_attribute(AttributeLoc::Function, build.attribute("noinline", 0));
        let mut results = build.results(call);
        if top.is_some() {
            build.store(self.own(&build, Own::HeapTop), results.remove(0), None);
        }
        build.ret(&results);
        wrapper.as_global_value().as_pointer_value().into()
    }
}

//! How the parts of a program refer to one another.
//!
//! The first part defines all data, and the others declare what they mention. Each part has stack
//! maps of its own, which the first lists for the runtime. A program of one part hides everything
//! but its entry table, so LLVM may do as it likes with the rest.

use super::builder::Value;
use super::module::Unit;
use super::parts::Effort;
use super::roots;
use crate::ir::{CallGraph, Divergence, Function, FunctionId, Kind, Node, Program, Role};
use crate::source::Sources;
use inkwell::GlobalVisibility;
use inkwell::module::Linkage;
use inkwell::values::GlobalValue;

/// Named like `List.map`, which reads well in a profile and clashes with no C symbol.
pub fn symbol(function: &Function, sources: &Sources) -> String {
    let owner = sources.file(function.span.file).module_name();
    match function.name.as_str() {
        name if function.role == Role::TopLevel => format!("Program.{name}"),
        "fun" => format!("{owner}.fun.line{}", sources.position(function.span).line),
        name => format!("{owner}.{name}"),
    }
}

impl<'c> Unit<'_, 'c> {
    /// Whether this is the only part.
    pub fn is_whole(&self) -> bool {
        self.backend.parts.len() == 1
    }

    pub fn effort(&self) -> Effort {
        self.backend.parts[self.part].effort
    }

    pub fn holds_data(&self) -> bool {
        self.part == 0
    }

    /// Within one module, LLVM numbers namesakes itself.
    pub fn unique_name(&self, name: String, number: usize) -> String {
        // To a linker, what follows `@` is a symbol's version.
        let name = name.replace('@', "<at>");
        if self.is_whole() { name } else { format!("{name}.{number}") }
    }

    /// Lets the other parts see a symbol. The JIT may load them too far apart for direct access.
    pub fn share(&self, global: GlobalValue<'c>) {
        global.set_linkage(if self.is_whole() { Linkage::Internal } else { Linkage::External });
        if !self.is_whole() && !self.options.is_jit {
            global.set_visibility(GlobalVisibility::Hidden);
        }
    }

    /// A variable of our own, which is the same one in every part.
    pub fn shared_global(&self, name: &str, initial: Value<'c>) -> GlobalValue<'c> {
        let global = self.module.add_global(initial.get_type(), None, name);
        if self.holds_data() {
            global.set_initializer(&initial);
        }
        self.share(global);
        global
    }

    /// One through which functions talk. In the toplevel, the first phrase defines it for all.
    pub fn convention_global(&self, name: &str, initial: Value<'c>) {
        match self.program.phrase.map(|phrase| phrase.number) {
            None => _ = self.shared_global(name, initial),
            Some(0) => {
                self.module.add_global(initial.get_type(), None, name).set_initializer(&initial)
            }
            Some(_) => _ = self.module.add_global(initial.get_type(), None, name),
        }
    }

    /// Data of any size that another part defines.
    pub fn foreign_global(&self, name: &str) -> GlobalValue<'c> {
        let global =
            self.module.add_global(self.build.context.i64_type().array_type(0), None, name);
        self.share(global);
        global
    }

    pub fn declare_those_of_other_parts(&mut self) {
        let (graph, own) = (&self.backend.graph, &self.backend.parts[self.part].functions);
        let nodes = match self.holds_data() {
            true => {
                graph.functions().filter(|&id| graph.uses[id].escapes).map(Node::Function).collect()
            }
            false => {
                let written = own.iter().flat_map(|&id| self.written_with(id));
                CallGraph::mentions(self.program, written.map(Node::Function))
            }
        };
        let implicit = [Program::STACK_OVERFLOW, Program::OUT_OF_MEMORY].map(Node::Static);
        for node in nodes.into_iter().chain(implicit) {
            match node {
                Node::Function(id) => self.declare_once(id),
                Node::Static(id) if !self.holds_data() && !self.statics.contains_key(&id) => {
                    self.declare_static(id)
                }
                Node::Static(_) => {}
            }
        }
    }

    /// An entry to lanes brings the code of all that they call, whichever part that has fallen in.
    fn written_with(&self, id: FunctionId) -> Vec<FunctionId> {
        match self.program.functions[id].role {
            Role::Lanes(_) => Divergence::new(self.program, id).functions,
            _ => vec![id],
        }
    }

    /// Defines this part's `mlc_frame_table`, as runtime/mlc.h describes it.
    pub fn define_frame_table(&self) {
        let tables = roots::declare_tables(self.build.context, self.module);
        let fields = tables.map(|table| table.as_pointer_value().into());
        let value = self.build.context.const_struct(&fields, false).into();
        self.share(self.private_global(&frame_table_name(self.part), value, true));
        if !self.is_whole() {
            // LLVM writes no maps at all for a module in which no call has one.
            let allocate = self.bump_function().as_global_value().as_pointer_value().into();
            self.share(self.private_global(&format!("mlc.mapped.{}", self.part), allocate, true));
        }
    }

    /// The array of every part's table, and its length.
    pub fn frame_tables(&self) -> (Value<'c>, Value<'c>) {
        let table = |name: String| {
            let global = self.module.get_global(&name);
            global.unwrap_or_else(|| self.foreign_global(&name)).as_pointer_value()
        };
        let tables: Vec<_> =
            (0..self.backend.parts.len()).map(frame_table_name).map(table).collect();
        let array = self.build.ty(Kind::Pointer).into_pointer_type().const_array(&tables);
        let array = self.private_global("mlc.frames", array.into(), true);
        (array.as_pointer_value().into(), self.build.word(tables.len() as i64))
    }
}

fn frame_table_name(part: usize) -> String {
    format!("mlc.frames.{part}")
}

//! What all the parts of a program have in common, and the way from a part to its machine code.

use super::convention::Convention;
use super::debug::Place;
use super::effects::{self, Effects};
use super::layout::{ArrayLayout, BlockLayout};
use super::listing::{Lister, is_copy_of};
use super::parts::{self, Effort, Part};
use super::remarks::{self, Remark};
use super::target::{self, Target};
use super::threads::MOST_SPILLED;
use super::{Options, jit, module, optimise, roots};
use crate::diagnostic::Diagnostic;
use crate::ir::{CallGraph, ElementId, FunctionId, Program, Raises, ShapeId};
use crate::source::{Sources, Span};
use index_vec::IndexVec;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};
use std::ffi::CString;

/// The first phrase makes the room for all. No function with this many parameters can be compiled.
const SPILL_SLOTS_OF_PHRASES: usize = 1 << 16;

pub struct Backend<'a> {
    pub(super) program: &'a Program,
    pub(super) sources: &'a Sources,
    pub(super) target: &'a Target,
    pub(super) options: Options,
    pub(super) graph: CallGraph,
    pub(super) effects: IndexVec<FunctionId, Effects>,
    pub(super) raises: Raises,
    pub(super) blocks: IndexVec<ShapeId, BlockLayout>,
    pub(super) elements: IndexVec<ElementId, ArrayLayout>,
    pub(super) parts: Vec<Part>,
    /// The most values that any call passes through memory.
    pub(super) spill_slots: usize,
}

impl<'a> Backend<'a> {
    pub fn new(
        program: &'a Program,
        sources: &'a Sources,
        target: &'a Target,
        options: Options,
    ) -> Self {
        let graph = CallGraph::new(program);
        let raises = Raises::new(program, &graph);
        let effects = effects::analyse(program, &graph, &raises);
        let parts = parts::cut(program, &graph, &options);
        target::set_llvm_options(parts.len() > 1, options.explains);
        let spilled = |id| Convention::new(program, &program.functions[id], &effects[id]).spilled();
        let for_later_phrases = program.phrase.map(|_| SPILL_SLOTS_OF_PHRASES);
        Self {
            spill_slots: graph.functions().map(spilled).chain(for_later_phrases).max().unwrap_or(0),
            program,
            sources,
            target,
            options,
            effects,
            raises,
            blocks: program.shapes.iter().map(BlockLayout::new).collect(),
            elements: program.elements.iter().map(ArrayLayout::new).collect(),
            parts,
            graph,
        }
    }

    /// A program with no threads has as much room for arguments as it needs.
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        let is_too_wide = |&id: &FunctionId| {
            self.program.has_threads() && self.convention(id).spilled() > MOST_SPILLED
        };
        let Some(id) = self.graph.functions().find(is_too_wide) else { return Ok(()) };
        let message = format!(
            "in a program with threads, a tail call can pass at most {MOST_SPILLED} values through memory"
        );
        let error =
            Diagnostic::error(message, self.program.functions[id].span, "this function takes more");
        Err(error.with_help(
            "put its parameters, and the variables that it captures, in a record or an array",
        ))
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn convention(&self, id: FunctionId) -> Convention {
        Convention::new(self.program, &self.program.functions[id], &self.effects[id])
    }

    /// Emits and optimises one part, and gives it to `finish`. Any thread may do so. `enter` is
    /// told as each phase begins.
    pub fn translate<T>(
        &self,
        part: usize,
        enter: &mut dyn FnMut(&'static str),
        finish: impl FnOnce(&Code) -> T,
    ) -> T {
        enter("emit LLVM IR");
        let (context, effort) = (Context::create(), self.parts[part].effort);
        let level = match effort {
            Effort::Full => self.options.level,
            Effort::Light => 1,
            Effort::Least => 0,
        };
        let machine = self.target.machine(level);
        let (module, places) =
            module::emit(&context, self, part, &machine, &Options { level, ..self.options });
        if self.options.verify {
            module.verify().unwrap_or_else(|fault| panic!("{}", fault.to_string()));
        }
        enter("LLVM's optimiser");
        let optimise = || optimise::run(&context, &module, &machine, effort, level);
        let mut messages = Vec::new();
        match self.options.explains {
            true => messages = remarks::overhear(&context, optimise),
            false => optimise(),
        }
        roots::record(&context, &module);
        enter("machine code");
        let code = Code { backend: self, module, machine, places, messages };
        let result = finish(&code);
        if self.parts.len() == 1 && self.program.phrase.is_none() {
            // The process is about to exit, which frees it faster.
            std::mem::forget(code);
            std::mem::forget(context);
        }
        result
    }
}

/// A part that is ready for LLVM's code generator.
pub struct Code<'c> {
    backend: &'c Backend<'c>,
    module: Module<'c>,
    machine: TargetMachine,
    places: Vec<Place>,
    /// From LLVM's optimiser.
    messages: Vec<String>,
}

impl Code<'_> {
    pub fn remarks(&self) -> Vec<(Span, Remark)> {
        self.messages.iter().filter_map(|it| remarks::understand(it, &self.places)).collect()
    }

    /// Whether LLVM has kept the function with this symbol, or a copy of it.
    pub fn defines(&self, symbol: &str) -> bool {
        self.module.get_functions().any(|it| is_copy_of(&it.get_name().to_string_lossy(), symbol))
    }

    fn lister<'a>(&'a self, wanted: Option<&'a [String]>) -> Lister<'a> {
        Lister { sources: self.backend.sources, places: &self.places, wanted }
    }

    /// Of the functions with these symbols, or of everything.
    pub fn listing(&self, wanted: Option<&[String]>) -> String {
        self.lister(wanted).llvm(&self.module)
    }

    /// Generating code changes a module, so this works on a copy.
    pub fn assembly(&self, wanted: Option<&[String]>) -> String {
        let whole = self.generate(&self.module.clone(), FileType::Assembly);
        self.lister(wanted)
            .assembly(&String::from_utf8_lossy(&whole), self.backend.target.comment())
    }

    /// Makes each function visible to the JIT, and returns the names of the wanted ones.
    pub fn export_functions(&self, wanted: Option<&[String]>) -> Vec<CString> {
        let mut names = jit::export_functions(&self.module);
        names.retain(|name| self.lister(wanted).is_wanted(&name.to_string_lossy()));
        names
    }

    pub fn object(&self) -> Vec<u8> {
        let mut object = self.generate(&self.module, FileType::Object);
        assert!(roots::pack(&mut object), "every frame has a map that can be packed");
        object
    }

    fn generate(&self, module: &Module, kind: FileType) -> Vec<u8> {
        let buffer = self.machine.write_to_memory_buffer(module, kind);
        buffer.expect("the target writes both kinds of file").as_slice().to_vec()
    }
}

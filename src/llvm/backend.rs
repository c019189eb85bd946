//! What all the parts of a program have in common, and the way from a part to its machine code.

use super::convention::Convention;
use super::effects::{self, Effects};
use super::layout::{ArrayLayout, BlockLayout};
use super::parts::{self, Effort, Part};
use super::target::{self, Target};
use super::{Options, jit, module, optimise, roots};
use crate::ir::{CallGraph, ElementId, FunctionId, Program, Raises, ShapeId};
use crate::source::Sources;
use index_vec::IndexVec;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::{FileType, TargetMachine};
use std::ffi::CString;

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
        target::set_llvm_options(parts.len() > 1);
        let spilled = |id| Convention::new(program, &program.functions[id], &effects[id]).spilled();
        Self {
            spill_slots: graph.functions().map(spilled).max().unwrap_or(0),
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
        let module =
            module::emit(&context, self, part, &machine, &Options { level, ..self.options });
        if self.options.verify {
            module.verify().unwrap_or_else(|fault| panic!("{}", fault.to_string()));
        }
        enter("LLVM's optimiser");
        optimise::run(&context, &module, &machine, effort, level);
        roots::record(&context, &module);
        enter("machine code");
        let code = Code { module, machine };
        let result = finish(&code);
        if self.parts.len() == 1 {
            // The process is about to exit, which frees it faster.
            std::mem::forget(code);
            std::mem::forget(context);
        }
        result
    }
}

/// A part that is ready for LLVM's code generator.
pub struct Code<'c> {
    module: Module<'c>,
    machine: TargetMachine,
}

impl Code<'_> {
    pub fn listing(&self) -> String {
        self.module.to_string()
    }

    /// Generating code changes a module, so this works on a copy.
    pub fn assembly(&self) -> String {
        String::from_utf8_lossy(&self.generate(&self.module.clone(), FileType::Assembly)).into()
    }

    /// Makes each function visible to the JIT, and returns their names.
    pub fn export_functions(&self) -> Vec<CString> {
        jit::export_functions(&self.module)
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

//! DWARF: source lines, function names, and the numbers that variables hold.

use super::builder::{Builder, Value};
use super::layout::WORD;
use crate::ir::{Function, Kind, Variable};
use crate::source::{FileId, Sources, Span};
use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DIFile, DIFlags, DIFlagsConstants, DIScope, DWARFEmissionKind, DWARFSourceLanguage,
    DebugInfoBuilder,
};
use inkwell::llvm_sys::debuginfo::LLVMDIBuilderInsertDeclareRecordAtEnd;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{AsValueRef, FunctionValue, InstructionOpcode};
use std::cell::Cell;

/// DWARF's codes for base types.
const BOOLEAN: u32 = 2;
const FLOAT: u32 = 4;
const SIGNED: u32 = 5;
const UNSIGNED_CHAR: u32 = 8;

pub struct DebugInfo<'a, 'c> {
    context: &'c Context,
    sources: &'a Sources,
    builder: DebugInfoBuilder<'c>,
    is_optimised: bool,
    /// The function being written, and the last place in its source that code came from.
    current: Cell<Option<(DIScope<'c>, Span)>>,
}

fn working_folder() -> String {
    std::env::current_dir().unwrap_or_default().to_string_lossy().into()
}

impl<'a, 'c> DebugInfo<'a, 'c> {
    pub fn new(context: &'c Context, module: &Module<'c>, sources: &'a Sources, level: u8) -> Self {
        module.add_basic_value_flag(
            "Debug Info Version",
            FlagBehavior::Warning,
            context.i32_type().const_int(3, false),
        );
        let (name, language, kind) =
            (&sources.file(FileId::new(0)).name, DWARFSourceLanguage::C, DWARFEmissionKind::Full);
        let (builder, _) = module.create_debug_info_builder(
            true,
            language,
            name,
            &working_folder(),
            "mlc",
            level > 0,
            "",
            0,
            "",
            kind,
            0,
            false,
            false,
            "",
            "",
        );
        Self { context, sources, builder, is_optimised: level > 0, current: Cell::new(None) }
    }

    fn file(&self, span: Span) -> DIFile<'c> {
        self.builder.create_file(&self.sources.file(span.file).name, &working_folder())
    }

    fn line(&self, span: Span) -> u32 {
        self.sources.position(span).line as u32
    }

    pub fn enter_function(
        &self,
        build: &Builder<'c>,
        value: FunctionValue<'c>,
        function: &Function,
    ) {
        let (file, line) = (self.file(function.span), self.line(function.span));
        let ty = self.builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let scope = file.as_debug_info_scope();
        let subprogram = self.builder.create_function(
            scope,
            &function.name,
            None,
            file,
            line,
            ty,
            true,
            true,
            line,
            DIFlags::ZERO,
            self.is_optimised,
        );
        value.set_subprogram(subprogram);
        self.current.set(Some((subprogram.as_debug_info_scope(), function.span)));
        // Code with no location counts as the prologue, so a breakpoint comes after it.
        build.raw.unset_current_debug_location();
    }

    /// Attributes the next instructions to `span`. Code from another file keeps the last line.
    pub fn locate(&self, build: &Builder<'c>, span: Span) {
        let Some((scope, _)) = self.current.get().filter(|(_, last)| last.file == span.file) else {
            return;
        };
        self.current.set(Some((scope, span)));
        let column = self.sources.position(span).column as u32 + 1;
        build.raw.set_current_debug_location(self.builder.create_debug_location(
            self.context,
            self.line(span),
            column,
            scope,
            None,
        ));
    }

    /// Copies a named number to the frame, in the form that a debugger expects.
    pub fn describe(&self, build: &Builder<'c>, variable: &Variable, value: Value<'c>) {
        let Some((scope, span)) =
            self.current.get().filter(|_| !self.is_optimised && !variable.name.is_empty())
        else {
            return;
        };
        let (name, bits, encoding) = match variable.kind {
            Kind::Int => ("int", 64, SIGNED),
            Kind::Int64 => ("int64", 64, SIGNED),
            Kind::Int32 => ("int32", 32, SIGNED),
            Kind::Float => ("float", 64, FLOAT),
            Kind::Byte => ("char", 8, UNSIGNED_CHAR),
            Kind::Bool => ("bool", 8, BOOLEAN),
            Kind::Pointer => return,
        };
        let ty = self
            .builder
            .create_basic_type(name, bits, encoding, DIFlags::ZERO)
            .expect("the type has a name")
            .as_type();
        let info = self.builder.create_auto_variable(
            scope,
            &variable.name,
            self.file(span),
            self.line(span),
            ty,
            true,
            DIFlags::ZERO,
            0,
        );
        let slot = build.local(WORD);
        build.store(
            slot,
            if variable.kind == Kind::Int {
                build.halve(InstructionOpcode::AShr, value)
            } else {
                value
            },
            None,
        );
        let (expression, place) = (
            self.builder.create_expression(Vec::new()),
            self.builder.create_debug_location(self.context, self.line(span), 0, scope, None),
        );
        // SAFETY: every handle belongs to this module. inkwell's wrapper mistakes the record that
        // LLVM returns for an instruction.
        unsafe {
            let (info, expression, place) =
                (info.as_mut_ptr(), expression.as_mut_ptr(), place.as_mut_ptr());
            LLVMDIBuilderInsertDeclareRecordAtEnd(
                self.builder.as_mut_ptr(),
                slot.as_value_ref(),
                info,
                expression,
                place,
                build.current().as_mut_ptr(),
            );
        }
    }

    pub fn finish(&self) {
        self.builder.finalize();
    }
}

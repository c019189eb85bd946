//! DWARF: source lines, function names, and variables.
//!
//! Listings and `--explain` use the same means to follow code through LLVM. For them, the line of an
//! instruction is the number of a [`Place`].

use super::Options;
use super::builder::{Builder, Value};
use super::layout::WORD;
use crate::ir::{Appearance, Function, Kind, Look, Role, Watch, Watched};
use crate::source::{FileId, Sources, Span};
use indexmap::IndexSet;
use inkwell::AddressSpace;
use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DIFile, DIFlags, DIFlagsConstants, DILocation, DIScope, DIType, DWARFEmissionKind,
    DWARFSourceLanguage, DebugInfoBuilder,
};
use inkwell::llvm_sys::debuginfo::LLVMDIBuilderInsertDeclareRecordAtEnd;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{AsValueRef, FunctionValue, InstructionOpcode};
use std::cell::{Cell, RefCell};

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
    current: Cell<Option<Scope<'c>>>,
    /// Numbered from 1. There are none if the lines are for a debugger.
    places: Option<RefCell<IndexSet<Place>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub operation: Span,
    /// The innermost loop.
    pub around: Option<Span>,
}

/// Where in a function the next code belongs.
#[derive(Clone, Copy)]
pub struct Scope<'c> {
    function: DIScope<'c>,
    /// The innermost of the blocks that each local opens, so that it hides any namesake.
    block: DIScope<'c>,
    parameters: u32,
    /// The last place in the block's own file that code came from.
    span: Span,
    /// Whether the function runs the user's files, one after another.
    is_top_level: bool,
    around: Option<Span>,
}

fn working_folder() -> String {
    std::env::current_dir().unwrap_or_default().to_string_lossy().into()
}

impl<'a, 'c> DebugInfo<'a, 'c> {
    pub fn new(
        context: &'c Context,
        module: &Module<'c>,
        sources: &'a Sources,
        options: &Options,
    ) -> Self {
        let is_optimised = options.level > 0;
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
            is_optimised,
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
        let places = options.numbers_places().then(RefCell::default);
        Self { context, sources, builder, is_optimised, current: Cell::new(None), places }
    }

    fn file(&self, span: Span) -> DIFile<'c> {
        self.builder.create_file(&self.sources.file(span.file).name, &working_folder())
    }

    fn line(&self, span: Span) -> u32 {
        let Some(places) = &self.places else { return self.sources.position(span).line as u32 };
        let around = self.current.get().and_then(|scope| scope.around);
        places.borrow_mut().insert_full(Place { operation: span, around }).0 as u32 + 1
    }

    pub fn enter_function(
        &self,
        build: &Builder<'c>,
        value: FunctionValue<'c>,
        function: &Function,
    ) {
        self.current.set(None);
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
        let scope = subprogram.as_debug_info_scope();
        self.return_to(Scope {
            function: scope,
            block: scope,
            parameters: 0,
            span: function.span,
            is_top_level: function.role == Role::TopLevel,
            around: None,
        });
        // Code with no location counts as the prologue, so a breakpoint comes after it.
        build.raw.unset_current_debug_location();
    }

    pub fn scope(&self) -> Scope<'c> {
        self.current.get().expect("a function has been entered")
    }

    pub fn return_to(&self, scope: Scope<'c>) {
        self.current.set(Some(scope));
    }

    fn location(&self, scope: DIScope<'c>, span: Span) -> DILocation<'c> {
        let column =
            if self.places.is_some() { 0 } else { self.sources.position(span).column as u32 + 1 };
        self.builder.create_debug_location(self.context, self.line(span), column, scope, None)
    }

    /// Attributes the next instructions to `span`. Code from another file keeps the last line,
    /// except at the top level, where each of the user's files gets a block.
    pub fn locate(&self, build: &Builder<'c>, span: Span) {
        let mut scope = self.scope();
        let is_new_file = span.file != scope.span.file && !self.sources.is_library(span);
        if scope.is_top_level && is_new_file && self.places.is_none() {
            let (file, line) = (self.file(span), self.line(span));
            let block = self.builder.create_lexical_block(scope.function, file, line, 0);
            scope = Scope { block: block.as_debug_info_scope(), span, ..scope };
        }
        let span =
            if span.file == scope.span.file || self.places.is_some() { span } else { scope.span };
        self.return_to(Scope { span, ..scope });
        build.raw.set_current_debug_location(self.location(scope.block, span));
    }

    /// A breakpoint on a function stops at its first located code, which must come before any branch.
    pub fn end_prologue(&self, build: &Builder<'c>) {
        if self.places.is_none() && build.raw.get_current_debug_location().is_none() {
            self.locate(build, self.scope().span);
        }
    }

    /// LLVM's remarks on the next instructions are then about this loop of the source.
    pub fn enter_loop(&self, build: &Builder<'c>, around: Option<Span>) {
        if self.places.is_some() {
            self.return_to(Scope { around, ..self.scope() });
            self.locate(build, around.unwrap_or(self.scope().span));
        }
    }

    /// Copies a value to the frame, a word for each atom, where the debugger finds it by its name.
    pub fn watch(
        &self,
        build: &Builder<'c>,
        shown: Option<(&Watched, &Appearance)>,
        values: &[Value<'c>],
        span: Span,
    ) {
        match shown.map(|(watched, _)| watched.watch) {
            Some(Watch::Parameter | Watch::Capture) => build.raw.unset_current_debug_location(),
            Some(Watch::Local) | None => self.locate(build, span),
        }
        let slot = build.local(WORD * values.len().max(1) as u64);
        let Some((watched, appearance)) = shown else {
            return build.store(slot, build.word(0), None);
        };
        let is_int = matches!(appearance.look, Look::Number) && appearance.kinds[0] == Kind::Int;
        for (offset, &value) in (0..).step_by(WORD as usize).zip(values) {
            let value = if is_int { build.halve(InstructionOpcode::AShr, value) } else { value };
            build.store(build.offset(slot, offset), value, None);
        }
        self.declare(build, watched, self.type_of(appearance), slot);
    }

    fn declare(&self, build: &Builder<'c>, watched: &Watched, ty: DIType<'c>, slot: Value<'c>) {
        let mut scope = self.scope();
        let (file, line) = (self.file(scope.span), self.line(scope.span));
        let (name, watch, flags) = (&watched.name, watched.watch, DIFlags::ZERO);
        let info = if watch == Watch::Parameter {
            scope.parameters += 1;
            let (owner, number) = (scope.function, scope.parameters);
            self.builder.create_parameter_variable(owner, name, number, file, line, ty, true, flags)
        } else {
            if watch == Watch::Local {
                let block = self.builder.create_lexical_block(scope.block, file, line, 0);
                scope.block = block.as_debug_info_scope();
            }
            self.builder.create_auto_variable(scope.block, name, file, line, ty, true, flags, 0)
        };
        self.return_to(scope);
        // SAFETY: every handle belongs to this module. inkwell's wrapper mistakes the record that
        // LLVM returns for an instruction.
        unsafe {
            LLVMDIBuilderInsertDeclareRecordAtEnd(
                self.builder.as_mut_ptr(),
                slot.as_value_ref(),
                info.as_mut_ptr(),
                self.builder.create_expression(Vec::new()).as_mut_ptr(),
                self.location(scope.block, scope.span).as_mut_ptr(),
                build.current().as_mut_ptr(),
            );
        }
    }

    /// gdb itself prints numbers and strings. It leaves the rest to printers.py, which goes by name.
    fn type_of(&self, Appearance { name, kinds, look }: &Appearance) -> DIType<'c> {
        let (bits, file) = (8 * WORD, self.file(self.scope().span));
        let scope = file.as_debug_info_scope();
        let stored = match look {
            Look::Number => return self.number_type(kinds[0]),
            Look::String => {
                let (char, space) = (self.number_type(Kind::Byte), AddressSpace::default());
                self.builder.create_pointer_type("", char, bits, 0, space).as_type()
            }
            _ => {
                let (size, flags) = (bits * kinds.len() as u64, DIFlags::ZERO);
                let opaque = self.builder.create_struct_type(
                    scope,
                    "",
                    file,
                    0,
                    size,
                    0,
                    flags,
                    None,
                    &[],
                    0,
                    None,
                    "",
                );
                opaque.as_type()
            }
        };
        self.builder.create_typedef(stored, name, file, 0, scope, 0).as_type()
    }

    fn number_type(&self, kind: Kind) -> DIType<'c> {
        let (name, bits, encoding) = match kind {
            Kind::Int => ("int", 64, SIGNED),
            Kind::Int64 => ("int64", 64, SIGNED),
            Kind::Int32 => ("int32", 32, SIGNED),
            Kind::Float => ("float", 64, FLOAT),
            Kind::Byte => ("char", 8, UNSIGNED_CHAR),
            Kind::Bool => ("bool", 8, BOOLEAN),
            Kind::Pointer => unreachable!("a pointer is no number"),
        };
        let ty = self.builder.create_basic_type(name, bits, encoding, DIFlags::ZERO);
        ty.expect("the type has a name").as_type()
    }

    pub fn finish(&self) -> Vec<Place> {
        self.builder.finalize();
        self.places.iter().flat_map(RefCell::take).collect()
    }
}

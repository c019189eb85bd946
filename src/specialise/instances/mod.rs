//! Instances: removes modules and polymorphism, by copying.
//!
//! ```text
//! module Twice (X : sig val f : int -> int end) =
//!   struct let g x = X.f (X.f x) end                   let g (x : int) = succ (succ x)
//! module A = Twice (struct let f = succ end)     =>    let id (x : int) = x
//! let id x = x                                         let id' (x : float) = x
//! let p = (id (A.g 1), id 2.0)                         let p = (id (g 1), id' 2.0)
//! ```
//!
//! A block is read forwards, which evaluates its modules and notes its definitions. Each mention of
//! a definition asks for an instance. At the block's end every request is known, so the definitions
//! are copied from the last to the first. One that nothing asks for is never copied.
//!
//! Casts stay implicit here: a mention has the type that it asked for, whatever it got.

mod any_block;
mod build;
mod classes;
mod copy;
mod definitions;
mod members;
mod modules;
mod packages;
mod packed_extensions;
mod phrases;
mod recursive_modules;
mod retype;
mod scope;
mod stubs;
mod types;
mod views;

pub use phrases::{History, LENT_WALKS, LentWalks, Phrase};

use super::plan::{Plan, Report};
use super::{CALLBACK_HOOK, Ground, Grounds, Program};
use crate::core::{self, Statement, Variable, VariableId};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Sources, Span};
use index_vec::IndexVec;
use phrases::{Age, Progress};
use rustc_hash::FxHashMap;
use scope::{FrameId, Frames};

/// The hooks that every program needs.
const ENDINGS: [&str; 2] = ["finish", "uncaught"];
/// The names under which a phrase has these and one more, and those that the library gives them.
const PHRASE_HOOKS: [(&str, &str); 3] =
    [("finish", "phrase finish"), ("uncaught", "phrase uncaught"), ("poll", "phrase poll")];

/// What is done with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Value,
    /// It is only called, so `==` cannot see which instance it gets.
    Call,
    /// It names a class that is being defined or inherited, which makes no object of it.
    Class,
}

struct Instantiator<'a> {
    source: &'a core::Program,
    sources: &'a Sources,
    plan: &'a Plan,
    grounds: Grounds,
    variables: IndexVec<VariableId, Variable>,
    frames: Frames<'a>,
    frame: FrameId,
    /// The place that new nodes get.
    span: Span,
    /// The last place in the user's files on the way to the code being copied.
    user_span: Span,
    /// Whether the code being copied may run more than once.
    is_repeated: bool,
    /// Whether some method is called by a label that is no constant.
    has_computed_labels: bool,
    /// The statements of the block being copied.
    entries: Vec<definitions::Entry>,
    definitions: definitions::Definitions<'a>,
    classes: classes::Classes<'a>,
    casts_blocks: bool,
    casts_to_unit: bool,
    modules: modules::Modules<'a>,
    packages: packages::Packages,
    types: types::Resolutions,
    views: views::Views,
    /// The pattern of each variable that `as` binds.
    aliases: FxHashMap<VariableId, &'a core::Pattern>,
    concurrency: core::Concurrency,
    phrase: Option<Progress<'a>>,
    error: Option<Diagnostic>,
}

pub fn instantiate(
    source: &core::Program,
    sources: &Sources,
    plan: &Plan,
    phrase: Option<Phrase>,
) -> Result<(Program, Report), Diagnostic> {
    let instantiator = Instantiator {
        source,
        sources,
        plan,
        grounds: Grounds::new(),
        variables: IndexVec::new(),
        frames: Frames::new(),
        frame: Frames::ROOT,
        span: Span::start_of(FileId::new(0)),
        user_span: Span::start_of(FileId::new(0)),
        is_repeated: false,
        has_computed_labels: false,
        entries: Vec::new(),
        definitions: Default::default(),
        classes: Default::default(),
        casts_blocks: false,
        casts_to_unit: false,
        modules: Default::default(),
        packages: Default::default(),
        types: Default::default(),
        views: Default::default(),
        aliases: Default::default(),
        concurrency: Default::default(),
        phrase: phrase.map(Progress::new),
        error: None,
    };
    instantiator.program()
}

impl<'a> Instantiator<'a> {
    fn program(mut self) -> Result<(Program, Report), Diagnostic> {
        let source = self.source;
        self.resolve_predefined_types();
        let mut exceptions: Vec<_> = source.predefined_exceptions.iter().collect();
        exceptions.sort_by_key(|(_, constructor)| **constructor);
        let predefined_exceptions = (exceptions.into_iter())
            .map(|(name, &constructor)| (name.clone(), self.declare_extension(constructor)))
            .collect();

        self.definitions.is_in_library = true;
        self.read_library(&source.library);
        self.definitions.is_in_library = false;
        let mut library = std::mem::take(&mut self.entries);
        let earlier = self.read_program(&source.statements);
        let mut statements = std::mem::take(&mut self.entries);

        let hooks = self.hooks();
        let uniform_views = self.uniform_views();
        let lent_walks = self.lent_walks(uniform_views.len());
        self.copy_definitions_from(0);
        while self.request_views() {
            self.copy_definitions_from(0);
        }
        self.use_table(&mut library, &mut statements, earlier);
        self.resolve_all_fields();
        self.grounds.find_recursive_types();

        let (library, statements) = (self.collect(library), self.collect(statements));
        if self.phrase.is_some() && self.concurrency != core::Concurrency::None {
            let message = "the toplevel cannot start a thread or a domain";
            self.refuse(message, "this needs a whole program, which `mlc --jit` can run");
        }
        if let Some(error) = self.error {
            return Err(error);
        }
        let (types, variables, views) = (self.grounds, self.variables, self.views.instances);
        let program = Program {
            types,
            variables,
            library,
            statements,
            predefined_exceptions,
            hooks,
            views,
            uniform_views,
            uniform_variables: Vec::new(),
            casts_blocks: self.casts_blocks,
            casts_to_unit: self.casts_to_unit,
            lent_walks,
            extension_numbers: self.phrase.map(|phrase| phrase.numbers),
            concurrency: self.concurrency,
        };
        let report = Report {
            origins: self.definitions.origins,
            has_abstract_packages: self.packages.has_abstract,
            has_computed_labels: self.has_computed_labels,
            has_late_classes: self.classes.need_run_time,
        };
        Ok((program, report))
    }

    fn hooks(&mut self) -> FxHashMap<&'static str, VariableId> {
        let mut names = match self.phrase {
            Some(_) => PHRASE_HOOKS.to_vec(),
            None => ENDINGS.map(|name| (name, name)).to_vec(),
        };
        names.extend(self.has_stubs().then_some((CALLBACK_HOOK, CALLBACK_HOOK)));
        // A phrase has its own copy of those that are tiny.
        let usage = if self.phrase.is_some() { Usage::Call } else { Usage::Value };
        names.into_iter().map(|(name, hook)| (name, self.hook_instance(hook, usage))).collect()
    }

    /// A hook's instance at its own type.
    fn hook_instance(&mut self, name: &str, usage: Usage) -> VariableId {
        let variable = self.source.hooks[name];
        let ty = self.ground(self.source.variables[variable].ty);
        self.library_instance(variable, ty, usage)
    }

    fn library_instance(&mut self, function: VariableId, ty: Ground, usage: Usage) -> VariableId {
        match self.mention(Frames::ROOT, function, ty, usage).kind {
            core::ExprKind::Variable(instance) => instance,
            _ => unreachable!("the compiler calls only functions of the library"),
        }
    }

    fn statements(&mut self, statements: &'a [Statement]) {
        for statement in statements {
            match statement {
                Statement::Eval(_) if self.age() == Some(Age::Old) => {}
                Statement::Eval(expr) => {
                    let expr = self.expr(expr);
                    self.emit(Statement::Eval(expr));
                }
                Statement::Let(binding) => self.define(std::slice::from_ref(binding), false),
                Statement::LetRec(bindings) => self.define(bindings, true),
                Statement::Types(declarations) => {
                    self.frames[self.frame].declarations.extend(declarations)
                }
                &Statement::Extension(constructor) => _ = self.declare_extension(constructor),
                Statement::Module(id, module) => {
                    let value = self.module(module);
                    self.frames[self.frame].modules.insert(*id, value);
                }
                Statement::ModuleRec(group) => self.recursive_modules(group),
            }
        }
    }

    fn in_frame<T>(&mut self, frame: FrameId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.span, self.user_span);
        self.span = span;
        if !self.sources.is_library(span) {
            self.user_span = span;
        }
        let result = work(self);
        (self.span, self.user_span) = outer;
        result
    }

    fn is_in_user_code(&self) -> bool {
        self.span == self.user_span
    }

    /// Copies the body of a function or a loop.
    fn repeated<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_repeated, true);
        let result = work(self);
        self.is_repeated = outer;
        result
    }

    fn refuse(&mut self, message: &str, label: &str) {
        self.error.get_or_insert(Diagnostic::error(message, self.user_span, label));
    }
}

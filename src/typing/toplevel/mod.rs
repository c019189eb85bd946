//! The toplevel's checker, which takes a program one phrase at a time.
//!
//! A phrase is checked in the scope that the earlier ones left, and is then put at the end of a core
//! program that holds them all. It stays there only if it runs to its end.

mod answer;
mod literals;
mod show;
mod values;

pub use show::KindToShow;
pub use values::{Contents, Heap, Limits, Word};

use super::checker::{Checker, Context};
use super::env::Env;
use super::errors::{self, Result};
use super::infer::as_ocaml_or_mincaml;
use super::print::types::TypePrinter;
use super::signatures::Item;
use super::types::{Id, Shape, Type};
use super::{Loader, Options, Unit};
use crate::core::{self, Statement};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Sources, Span};
use crate::syntax::ast;
use std::rc::Rc;

/// The library's module that serves the toplevel.
const SUPPORT: &str = "Mlc_toplevel";
/// The variable that holds the value of an expression. No program can mention it.
const RESULT: Name = Name::new_static("");

pub struct Session<'a> {
    checker: Checker<'a>,
    env: Env,
    /// It remembers the names of weak variables, and which types later ones have hidden.
    printer: TypePrinter,
    program: core::Program,
}

/// A phrase that has been checked.
#[derive(Default)]
pub struct Phrase {
    /// The scope that it leaves, unless that is unchanged.
    env: Option<Env>,
    items: Vec<Item>,
    /// The values that it hands over to be printed, in that order.
    shown: Vec<Name>,
    statements: Vec<Statement>,
    /// The files whose code it is, if it was not typed in.
    files: Vec<Id>,
    /// Where its statements start in the program, once they are there.
    pub start: usize,
    pub warnings: Vec<Diagnostic>,
}

impl Phrase {
    /// Whether it only defines functions and types, and so has nothing to run.
    pub fn is_inert(&self) -> bool {
        let is_function = |it: &core::Binding| {
            it.variable().is_some() && matches!(it.value.kind, core::ExprKind::Function(_))
        };
        self.statements.iter().all(|statement| match statement {
            Statement::Let(_) | Statement::LetRec(_) => {
                statement.bindings().iter().all(is_function)
            }
            other => matches!(other, Statement::Types(_)),
        })
    }
}

impl<'a> Session<'a> {
    /// `unit` is an empty file, which has the flags for every phrase.
    pub fn new(
        unit: Unit,
        sources: &'a mut Sources,
        loader: &'a mut dyn Loader,
    ) -> std::result::Result<Self, Diagnostic> {
        let mut checker = Checker::new(sources, loader, Options::default());
        let started = checker.start_toplevel(&unit).and_then(|env| {
            checker.library_unit(&SUPPORT.into(), Span::start_of(unit.implementation))?;
            Ok(env)
        });
        let env = started.map_err(|error| errors::explain(&mut checker, error))?;
        let (printer, program) = (TypePrinter::for_signatures(), core::Program::default());
        Ok(Self { checker, env, printer, program })
    }

    pub fn sources(&mut self) -> &mut Sources {
        self.checker.sources
    }

    pub fn sources_and_loader(&mut self) -> (&mut Sources, &mut dyn Loader) {
        (self.checker.sources, self.checker.loader)
    }

    pub fn program(&self) -> &core::Program {
        &self.program
    }

    /// The C symbols that the phrases have declared.
    pub fn externals(&self) -> &[Rc<core::External>] {
        &self.checker.externals
    }

    pub fn uses_library(&self, module: &str) -> bool {
        self.checker.is_library_loaded(module)
    }

    /// With `needs_functions`, even the functions are handed over, and so are compiled at once.
    pub fn check(
        &mut self,
        items: &[ast::Item],
        needs_functions: bool,
    ) -> std::result::Result<Phrase, Diagnostic> {
        let named = name_result(items);
        as_ocaml_or_mincaml(|dialect| {
            let first = self.checker.variables.next_idx();
            self.checker.inference.dialect = dialect;
            let outcome = self.attempt(|checker, env| {
                let mut phrase = checker.phrase(env, named.as_deref().unwrap_or(items))?;
                checker.hand_over(&mut phrase, needs_functions)?;
                checker.settle_program(first)?;
                phrase.env.take_if(|_| named.is_some());
                Ok(Phrase { warnings: checker.take_warnings(), ..phrase })
            });
            outcome.map_err(|error| (error, self.checker.may_be_mincaml()))
        })
    }

    /// After an error, the checker is as it was, but for the files that it has read.
    fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Checker<'a>, &Env) -> Result<T>,
    ) -> std::result::Result<T, Diagnostic> {
        let checker = &mut self.checker;
        let (context, known) = (checker.context.clone(), checker.types.extent());
        let snapshot = checker.types.snapshot();
        checker.types.fuel.refill(0);
        let outcome = work(checker, &self.env);
        match checker.or_earlier_failure(outcome) {
            Ok(result) => {
                checker.types.commit(snapshot);
                Ok(result)
            }
            Err(error) => {
                let diagnostic = errors::explain(checker, error);
                checker.types.abandon(snapshot, known);
                checker.recover(context);
                Err(diagnostic)
            }
        }
    }

    /// The code of the files that have been read since the last time, which must run first.
    pub fn new_files(&mut self) -> Phrase {
        let (files, statements) = self.checker.take_files();
        Phrase { files, statements, ..Phrase::default() }
    }

    /// Puts the phrase at the end of the program. [`Self::accept`] or [`Self::reject`] must follow.
    pub fn stage(&mut self, phrase: &mut Phrase) {
        if !phrase.is_inert() {
            self.checker.export_into(&mut self.program);
        }
        phrase.start = self.program.statements.len();
        self.program.statements.append(&mut phrase.statements);
    }

    pub fn accept(&mut self, phrase: Phrase) {
        match phrase.env {
            Some(env) => self.env = env,
            None if phrase.files.is_empty() => self.program.statements.truncate(phrase.start),
            None => {}
        }
    }

    pub fn reject(&mut self, phrase: Phrase) {
        self.program.statements.truncate(phrase.start);
        self.checker.forget_files(&phrase.files);
    }
}

/// `e` and `let _ = e` become a definition of [`RESULT`].
fn name_result(items: &[ast::Item]) -> Option<Vec<ast::Item>> {
    let pattern = |span| ast::Pattern { kind: ast::PatternKind::Variable(RESULT), span };
    let binding = match items {
        [ast::Item::Eval(value)] => ast::Binding {
            pattern: pattern(value.span),
            annotation: None,
            value: value.clone(),
            attributes: ast::Attributes::default(),
            span: value.span,
        },
        [ast::Item::Let(ast::Let { is_recursive: false, bindings, .. })] => match &bindings[..] {
            [only] if matches!(only.pattern.kind, ast::PatternKind::Any) => {
                ast::Binding { pattern: pattern(only.pattern.span), ..only.clone() }
            }
            _ => return None,
        },
        _ => return None,
    };
    let span = binding.span;
    Some(vec![ast::Item::Let(ast::Let { is_recursive: false, bindings: [binding].into(), span })])
}

impl Checker<'_> {
    fn phrase(&mut self, env: &Env, items: &[ast::Item]) -> Result<Phrase> {
        let (env, items, statements) = self.more_items(env, items)?;
        Ok(Phrase { env: Some(env), items, statements, ..Phrase::default() })
    }

    /// Ends the phrase with a call of `Mlc_toplevel.show` on each value that it defines.
    fn hand_over(&mut self, phrase: &mut Phrase, needs_functions: bool) -> Result<()> {
        let env = phrase.env.clone().expect("it has been checked");
        for item in &phrase.items {
            let Item::Value(name, value) = item else { continue };
            let (span, scheme) = (self.modules.units.start(), self.scheme(value)?);
            if value.external.is_some() || self.is_function(scheme) && !needs_functions {
                continue;
            }
            let path = ast::Ident { name: name.clone(), span }.into();
            let (value, unit) = (self.any_variable(&env, &path, span)?.0, self.unit_type());
            let call = self.library_call(SUPPORT, "show", vec![value], unit, span)?;
            phrase.statements.push(Statement::Eval(call));
            phrase.shown.push(name.clone());
        }
        Ok(())
    }

    fn is_function(&self, ty: Type) -> bool {
        matches!(self.types.shape(ty), Shape::Arrow(..))
    }

    /// Drops what an error left half done.
    fn recover(&mut self, context: Context) {
        self.context = context;
        self.solver.state = Default::default();
        self.inference.recover();
        self.warnings = Default::default();
        self.classes.recover();
        self.modules.recover();
    }
}

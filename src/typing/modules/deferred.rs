//! Where statements go, and the library's definitions, which are checked only if they are used.

use crate::syntax::ast;
use crate::typing::checker::{Checker, Context};
use crate::typing::declaration::Entries;
use crate::typing::env::{Entry, Env, Target, Value};
use crate::typing::errors::Result;
use crate::typing::tree::{Statement, VariableId};
use crate::typing::types::Type;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub enum Output {
    /// The top level of the library, where a definition takes its place when it is first needed.
    Library,
    /// Statements that run in the order that they are written.
    Local(Vec<Pending>),
}

pub enum Pending {
    Checked(Statement),
    /// A function of a library functor, which may yet be used.
    Deferred(Rc<Deferred>),
}

pub struct Deferred {
    definition: ast::Let,
    env: Env,
    context: Context,
    pub is_function: bool,
    variables: OnceCell<Vec<VariableId>>,
    /// Absent at the top level of the library.
    statements: Option<RefCell<Vec<Statement>>>,
}

impl Output {
    pub fn local() -> Self {
        Self::Local(Vec::new())
    }

    /// The statements, once nothing more can refer to them.
    pub fn finish(self) -> Vec<Statement> {
        let mut statements = Vec::new();
        let Self::Local(pending) = self else { return statements };
        for pending in pending {
            match pending {
                Pending::Checked(statement) => statements.push(statement),
                Pending::Deferred(it) => {
                    statements.extend(it.statements.iter().flat_map(RefCell::take))
                }
            }
        }
        statements
    }
}

impl Checker<'_> {
    pub fn emit(&mut self, output: &mut Output, statements: impl IntoIterator<Item = Statement>) {
        match output {
            Output::Library => self.library.extend(statements),
            Output::Local(pending) => pending.extend(statements.into_iter().map(Pending::Checked)),
        }
    }

    /// The names that `definition` binds, if checking it can wait until one of them is used.
    pub(super) fn defer(
        &mut self,
        env: &Env,
        definition: &ast::Let,
        output: &mut Output,
    ) -> Option<Entries> {
        let bindings = &definition.bindings;
        let is_function =
            bindings.iter().all(|it| matches!(it.value.kind, ast::ExprKind::Function(_)));
        let is_global = matches!(output, Output::Library);
        // The compiler calls a view though no program mentions it.
        let has_view = bindings.iter().any(|binding| match &binding.value.kind {
            ast::ExprKind::Function(function) => function.attributes.view.is_some(),
            _ => false,
        });
        if has_view || !self.is_library(definition.span) || !(is_function || is_global) {
            return None;
        }
        let deferred = Rc::new(Deferred {
            definition: definition.clone(),
            env: env.clone(),
            context: self.context.clone(),
            is_function,
            variables: OnceCell::new(),
            statements: (!is_global).then(RefCell::default),
        });
        let entries = bindings.iter().enumerate().map(|(index, binding)| {
            let ast::PatternKind::Variable(name) = &binding.pattern.kind else { return None };
            let (target, span) = (Target::Deferred(deferred.clone(), index), binding.pattern.span);
            Some((name.clone(), Entry::Value(Value { target, scheme: None, span })))
        });
        let entries = entries.collect::<Option<_>>()?;
        if self.options.check_whole_library {
            self.units.unchecked.push(deferred.clone());
        }
        if let Output::Local(pending) = output {
            pending.push(Pending::Deferred(deferred));
        }
        Some(entries)
    }

    /// The variable of the binding at `index`, which is checked now if it has not been.
    pub fn force(&mut self, deferred: &Deferred, index: usize) -> Result<VariableId> {
        if let Some(variables) = deferred.variables.get() {
            return Ok(variables[index]);
        }
        let check = |this: &mut Self| this.let_item(&deferred.env, &deferred.definition);
        let (statements, variables) = self.within(deferred.context.clone(), check)?;
        match &deferred.statements {
            Some(place) => *place.borrow_mut() = statements,
            None => self.library.extend(statements),
        }
        Ok(deferred.variables.get_or_init(|| variables)[index])
    }

    pub fn scheme(&mut self, value: &Value) -> Result<Type> {
        match (value.scheme, &value.target) {
            (Some(scheme), _) => Ok(scheme),
            (None, Target::Deferred(deferred, index)) => {
                let variable = self.force(deferred, *index)?;
                Ok(self.variables[variable].ty)
            }
            (None, _) => unreachable!("only a deferred value lacks a scheme"),
        }
    }
}

//! The warnings that need more than a glance: results that are dropped, and variables never used.
//!
//! ```text
//! let total = ref 0 in        `total` is never used
//! a.(0) = 1;                  this drops a `bool`
//! List.iter print_int;        this call is missing arguments
//! ```

use super::checker::Checker;
use super::errors::type_in_message;
use super::types::{Shape, Type};
use crate::core::{Pattern, PatternKind, VariableId};
use crate::diagnostic::{Diagnostic, Warning};
use crate::source::{FileId, Span};
use crate::syntax;
use crate::syntax::ast::{self, ExprKind};
use itertools::Itertools;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Warnings {
    pub found: Vec<Diagnostic>,
    /// The statements whose types were not known yet.
    undecided: Vec<Dropped>,
    watched: Vec<Watched>,
    /// The binders of the variables that have been mentioned. Some code is checked twice, so a
    /// binder can have several variables.
    used: FxHashSet<Span>,
}

/// An expression whose value is thrown away.
struct Dropped {
    ty: Type,
    /// The calls that may give the value.
    calls: Vec<Span>,
    /// Where it should have been `()`, unless `ignore` or `_` says otherwise.
    statement: Option<Span>,
    is_comparison: bool,
}

/// Variables that are bound together.
struct Watched {
    variables: Vec<VariableId>,
    /// The warning for each if none is used.
    warning: Warning,
    /// Those that the definitions of their own `let rec` mention.
    called_back: Vec<VariableId>,
}

impl Checker<'_> {
    /// Whether `span` is outside the library, the packages and any dune project.
    /// A project's warnings are for its build system to choose, and a package's are not the user's.
    pub fn is_users_own(&self, span: Span) -> bool {
        !self.is_library(span) && self.sources.file(span.file).compilation.is_none()
    }

    pub fn warn(&mut self, warning: Diagnostic) {
        if self.is_users_own(warning.place()) {
            self.warnings.found.push(warning);
        }
    }

    pub fn warn_of_backslashes(&mut self, file: FileId) {
        if self.is_users_own(Span::start_of(file)) {
            for span in syntax::stray_backslashes(file, &self.sources.file(file).bytes) {
                let warning = Warning::IllegalBackslash.at("this is no escape", span, "");
                self.warn(warning.with_help(r"for a backslash itself, write `\\`"));
            }
        }
    }

    /// Notes that the value of `expr` is not used.
    pub fn drop_value(&mut self, expr: &ast::Expr, ty: Type, is_statement: bool) {
        if !self.is_users_own(expr.span) || self.is_predefined(ty, "unit") {
            return;
        }
        let (mut calls, last) = (Vec::new(), last_of_chain(expr));
        let has_other_results = !find_calls(expr, &mut calls);
        let is_comparison = matches!(&last.kind, ExprKind::Apply(operator, _)
            if matches!(&operator.kind, ExprKind::Variable(it) if it.last.name == "="));
        let is_function = matches!(self.peek_shape(ty), Shape::Arrow(..));
        let statement = (is_statement && (has_other_results || !is_function)).then_some(last.span);
        let dropped = Dropped { ty, calls, statement, is_comparison };
        match self.peek_shape(ty) {
            Shape::Variable(_) => self.warnings.undecided.push(dropped),
            _ => self.judge_dropped(dropped),
        }
    }

    fn judge_dropped(&mut self, Dropped { ty, calls, statement, is_comparison }: Dropped) {
        let shape = self.peek_shape(ty);
        if matches!(shape, Shape::Variable(_)) || self.is_predefined(ty, "unit") {
            return;
        }
        let is_partial = matches!(shape, Shape::Arrow(..)) && !calls.is_empty();
        if !is_partial && statement.is_none() {
            return;
        }
        let label = format!("this has type {}", type_in_message(self, ty));
        if is_partial {
            let message = "this call is missing arguments, so it does nothing";
            let warn = |call| Warning::IgnoredPartialApplication.at(message, call, &label);
            self.warnings.found.extend(calls.into_iter().map(warn));
        } else if let Some(span) = statement {
            let help = match is_comparison {
                true => "`=` compares; to assign, write `<-` or `:=`",
                false => "if that is meant, write `ignore (..)`",
            };
            let warning = Warning::NonUnitStatement.at("this value is thrown away", span, label);
            self.warn(warning.with_help(help));
        }
    }

    /// For a statement whose type could be any.
    pub fn warn_of_no_return(&mut self, expr: &ast::Expr) {
        let last = first_result(expr);
        if !matches!(last.kind, ExprKind::While(..)) {
            let label = "so what follows it does not run";
            let warning = Warning::NonreturningStatement.at("this never returns", last.span, label);
            self.warn(warning);
        }
    }

    pub fn note_mention(&mut self, binder: Span) {
        if self.is_users_own(binder) {
            self.warnings.used.insert(binder);
        }
    }

    pub fn watch(&mut self, variables: Vec<VariableId>, warning: Warning) {
        if variables.first().is_some_and(|&it| self.is_users_own(self.binders[it])) {
            self.warnings.watched.push(Watched { variables, warning, called_back: Vec::new() });
        }
    }

    /// Watches the variables of a case or a parameter. Only an `as` is written just to be used.
    pub fn watch_case(&mut self, pattern: &Pattern) {
        match pattern.kind {
            PatternKind::Variable(it) => self.watch(vec![it], Warning::UnusedVariableStrict),
            PatternKind::Alias(ref inner, it) if inner.span != pattern.span => {
                self.watch(vec![it], Warning::UnusedVariable)
            }
            PatternKind::Or(ref choices) => return self.watch_case(&choices[0]),
            _ => {}
        }
        pattern.parts().iter().for_each(|part| self.watch_case(part));
    }

    /// Follows the definitions of a `let rec`, whose mentions of one another are not yet uses.
    pub fn watch_recursion(&mut self, variables: &[VariableId], is_local: bool) {
        let Some(first) = variables.first().map(|&it| self.binders[it]) else { return };
        let was_used = |it: &VariableId| self.warnings.used.remove(&self.binders[*it]);
        let called_back: Vec<_> = variables.iter().copied().filter(was_used).collect();
        if called_back.is_empty() {
            let message = "this `rec` is not needed";
            self.warn(Warning::UnusedRecFlag.at(message, first, "this does not call itself"));
        }
        if is_local && self.is_users_own(first) {
            let (variables, warning) = (variables.to_vec(), Warning::UnusedVariable);
            self.warnings.watched.push(Watched { variables, warning, called_back });
        }
    }

    /// Gives the warnings that had to wait until everything was checked.
    pub fn settle_warnings(&mut self) {
        for dropped in std::mem::take(&mut self.warnings.undecided) {
            self.judge_dropped(dropped);
        }
        for Watched { variables, warning, called_back } in
            std::mem::take(&mut self.warnings.watched)
        {
            let is_unused = |it: &VariableId| !self.warnings.used.contains(&self.binders[*it]);
            let mut unused: Vec<_> = variables.iter().copied().filter(is_unused).collect();
            let is_partly_used = unused.len() < variables.len();
            if is_partly_used {
                let called_back: FxHashSet<_> = called_back.iter().collect();
                unused.retain(|it| !called_back.contains(it));
            }
            let is_innocuous = is_partly_used && called_back.is_empty();
            let warning = if is_innocuous { Warning::UnusedVariableStrict } else { warning };
            unused.into_iter().for_each(|it| self.warn_of_unused(it, warning));
        }
    }

    fn warn_of_unused(&mut self, variable: VariableId, warning: Warning) {
        let (name, binder) = (&self.variables[variable].name, self.binders[variable]);
        if !name.starts_with('_') {
            let warning = warning.at(format!("`{name}` is never used"), binder, "it is bound here");
            self.warn(warning.with_help(format!("if that is meant, call it `_{name}`")));
        }
    }

    /// Each warning so far, once, in the order of the source.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let all = std::mem::take(&mut self.warnings).found.into_iter();
        let distinct = all.unique_by(|it| (it.warning, it.place()));
        distinct.sorted_by_key(|it| (it.place().file, it.place().start)).collect()
    }
}

fn last_of_chain(expr: &ast::Expr) -> &ast::Expr {
    match &expr.kind {
        ExprKind::Block(_, last) => last_of_chain(last),
        _ => expr,
    }
}

fn first_result(expr: &ast::Expr) -> &ast::Expr {
    match &expr.kind {
        ExprKind::Block(_, result) | ExprKind::Try(result, _) | ExprKind::If(_, result, _) => {
            first_result(result)
        }
        ExprKind::Match(_, cases) => first_result(&cases[0].body),
        _ => expr,
    }
}

/// Adds the calls among the results of `expr`, and returns whether each result is one.
fn find_calls(expr: &ast::Expr, calls: &mut Vec<Span>) -> bool {
    let results: Vec<&ast::Expr> = match &expr.kind {
        ExprKind::Block(_, last) => vec![last],
        ExprKind::If(_, then, Some(otherwise)) => vec![then, otherwise],
        ExprKind::Match(_, cases) => cases.iter().map(|case| &case.body).collect(),
        ExprKind::Try(body, cases) => cases.iter().map(|it| &it.body).chain([&**body]).collect(),
        ExprKind::Apply(..) | ExprKind::LetOperator(..) | ExprKind::Object(_) => {
            calls.push(expr.span);
            return true;
        }
        _ => return false,
    };
    let mut are_all_calls = true;
    for result in results {
        are_all_calls &= find_calls(result, calls);
    }
    are_all_calls
}

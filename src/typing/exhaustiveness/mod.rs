//! Warns of values that a match misses, and of cases that can never be chosen.
//!
//! ```text
//! match pair with
//! | (true, _) -> 1
//! | (_, Some x) -> x
//! | (true, None) -> 2     warning: this case is never chosen
//!                         warning: nothing matches (false, None)
//! ```

mod coverage;
mod example;

use super::tree::{Case, ExprKind, Pattern, Program, Statement};
use super::types::Types;
use super::walk::{Node, walk};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use coverage::{Coverage, cover};
use itertools::Itertools;

/// One misplaced wildcard can hide thousands of cases, and the first few make the point.
const MAX_UNUSED_CASES: usize = 10;

/// The warnings about the user's files.
pub fn check(program: &Program, sources: &Sources) -> Vec<Diagnostic> {
    let mut checker = Checker { types: &program.types, sources, warnings: Vec::new() };
    walk(&program.statements, &mut |node| checker.visit(node));
    // The body of a functor is in the program once for each application.
    checker.warnings.into_iter().unique_by(|it| (it.place(), it.message.clone())).collect()
}

struct Checker<'a> {
    types: &'a Types,
    sources: &'a Sources,
    warnings: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Statement(Statement::Let(binding)) => self.check_pattern(&binding.pattern),
            Node::Statement(_) => {}
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Function(function) => {
                    function.parameters.iter().for_each(|pattern| self.check_pattern(pattern));
                }
                ExprKind::Match(matching) => {
                    self.check_cases(&matching.cases, Some(expr.span));
                    self.check_cases(&matching.exception_cases, None);
                }
                ExprKind::Try(_, handlers) => self.check_cases(handlers, None),
                _ => {}
            },
        }
    }

    fn check_pattern(&mut self, pattern: &Pattern) {
        if !self.sources.is_library(pattern.span)
            && let Some(Coverage { missed: Some(example), .. }) =
                cover(self.types, [(pattern, false)])
        {
            let label = format!("it does not match `{}`", example.show(self.types));
            let warning = Diagnostic::warning("this pattern can fail", pattern.span, label);
            self.warnings
                .push(warning.with_help("use `match` to say what happens to the other values"));
        }
    }

    /// `whole` is the place of a match that should cover every value; a handler need not.
    fn check_cases(&mut self, cases: &[Case], whole: Option<Span>) {
        if cases.first().is_none_or(|case| self.sources.is_library(case.pattern.span)) {
            return;
        }
        let rows = cases.iter().map(|case| (&case.pattern, case.guard.is_some()));
        let Some(Coverage { missed, is_reachable }) = cover(self.types, rows) else { return };
        if let (Some(span), Some(example)) = (whole, missed) {
            let message = format!("this match has no case for `{}`", example.show(self.types));
            let label = "such a value raises `Match_failure`";
            let help = match cases.iter().any(|case| case.guard.is_some()) {
                true => "add a case with no guard, since any `when` might be false",
                false => "add a case for it",
            };
            self.warnings.push(Diagnostic::warning(message, span, label).with_help(help));
        }
        // `-> .` and `-> assert false` say that the programmer knows.
        let unused = cases.iter().zip(is_reachable).filter(|(case, is_reachable)| {
            !is_reachable && !matches!(case.body.kind, ExprKind::AssertFailure)
        });
        self.warnings.extend(unused.take(MAX_UNUSED_CASES).map(|(case, _)| {
            let label = "the cases before it match all that it does";
            Diagnostic::warning("this case is never chosen", case.pattern.span, label)
        }));
    }
}

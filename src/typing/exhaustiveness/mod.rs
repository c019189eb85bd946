//! Warns of values that a match misses and of cases that can never be chosen, and checks `-> .`.
//!
//! ```text
//! match pair with
//! | (true, _) -> 1
//! | (_, Some x) -> x
//! | (true, None) -> 2     warning: this case is never chosen
//!                         warning: nothing matches (false, None)
//! ```

mod closing;
mod coverage;
mod example;
mod inhabitants;
mod matrix;

use super::checker::Checker;
use super::errors::Result;
use super::types::Type;
use crate::core::{Pattern, PatternKind};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use coverage::{Coverage, cover};
use inhabitants::SPLITS;

/// One misplaced wildcard can hide thousands of cases, and the first few make the point.
const MAX_UNUSED_CASES: usize = 10;

pub struct Arm<'a> {
    pub pattern: &'a Pattern,
    pub has_guard: bool,
    /// Whether its body is `.`.
    pub is_refutation: bool,
    /// Whether its body is `.` or `assert false`, which say that it is not meant to be chosen.
    pub is_unexpected: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    Cases,
    /// It need not cover every exception.
    Handler,
    /// The one pattern of a `let` or of a parameter.
    Binding,
}

impl Checker<'_> {
    pub fn check_cases(
        &mut self,
        arms: &[Arm],
        scrutinee: Type,
        span: Span,
        matching: Matching,
    ) -> Result<()> {
        let is_trivial = match arms {
            [] => true,
            [Arm { pattern, has_guard: false, is_refutation: false, .. }] => {
                matches!(pattern.kind, PatternKind::Any | PatternKind::Variable(_))
            }
            _ => false,
        };
        if is_trivial || !self.should_warn(span) {
            return Ok(());
        }
        let Some(Coverage { missed, unrefuted, is_reachable }) = cover(self, arms) else {
            return Ok(());
        };
        for (case, example) in unrefuted {
            let span = arms[case].pattern.span;
            if let Some(example) = self.inhabitant(example, scrutinee, SPLITS, span) {
                let label = format!("`{}` would reach it", example.show(self));
                let error = Diagnostic::error("this case cannot be refuted", span, label);
                return Err(error.with_help("`-> .` is for a case that the types rule out").into());
            }
        }
        let splits = if arms.len() == 1 { SPLITS } else { 0 };
        let mut missed = missed.into_iter().filter(|_| matching != Matching::Handler);
        if let Some(example) = missed.find_map(|it| self.inhabitant(it, scrutinee, splits, span)) {
            self.warnings.push(missed_value(&example.show(self), arms, span, matching));
        }
        let unused = arms
            .iter()
            .zip(is_reachable)
            .filter(|(arm, is_reachable)| !is_reachable && !arm.is_unexpected);
        self.warnings.extend(unused.take(MAX_UNUSED_CASES).map(|(arm, _)| {
            let label = "the cases before it match all that it does";
            Diagnostic::warning("this case is never chosen", arm.pattern.span, label)
        }));
        Ok(())
    }
}

fn missed_value(example: &str, arms: &[Arm], span: Span, matching: Matching) -> Diagnostic {
    if matching == Matching::Binding {
        let label = format!("it does not match `{example}`");
        return Diagnostic::warning("this pattern can fail", arms[0].pattern.span, label)
            .with_help("use `match` to say what happens to the other values");
    }
    let help = match arms.iter().any(|arm| arm.has_guard) {
        true => "add a case with no guard, since any `when` might be false",
        false => "add a case for it",
    };
    let message = format!("this match has no case for `{example}`");
    Diagnostic::warning(message, span, "such a value raises `Match_failure`").with_help(help)
}

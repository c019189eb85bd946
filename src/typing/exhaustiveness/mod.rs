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
mod guards;
mod inhabitants;
mod matrix;

use super::checker::Checker;
use super::errors::Result;
use super::types::Type;
use crate::core::{Pattern, PatternKind};
use crate::diagnostic::{Diagnostic, Warning};
use crate::source::Span;
use coverage::{Coverage, cover};
use inhabitants::SPLITS;
use rustc_hash::FxHashSet;

/// One misplaced wildcard can hide thousands of cases, and the first few make the point.
const MAX_UNUSED_CASES: usize = 10;

pub struct Arm<'a> {
    pub pattern: &'a Pattern,
    pub has_guard: bool,
    /// Whether its body is `.`.
    pub is_refutation: bool,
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
        if is_trivial || self.is_library(span) {
            return Ok(());
        }
        let Some(Coverage { missed, unrefuted, is_reachable, useful }) = cover(self, arms) else {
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
            self.warn(missed_value(&example.show(self), arms, span, matching));
        }
        let mut unused = Vec::new();
        let cases = arms.iter().zip(is_reachable).filter(|(arm, _)| !arm.is_refutation);
        for (arm, is_reachable) in cases {
            if is_reachable {
                find_unused_alternatives(arm.pattern, &useful, &mut unused);
            } else {
                let label = "the cases before it match all that it does";
                let message = "this case is never chosen";
                unused.push(Warning::RedundantCase.at(message, arm.pattern.span, label));
            }
        }
        unused.into_iter().take(MAX_UNUSED_CASES).for_each(|warning| self.warn(warning));
        Ok(())
    }
}

fn find_unused_alternatives(
    pattern: &Pattern,
    useful: &FxHashSet<Span>,
    found: &mut Vec<Diagnostic>,
) {
    for part in pattern.parts() {
        // The alternatives that `#t` stands for have no places of their own.
        let is_alternative =
            matches!(pattern.kind, PatternKind::Or(_)) && part.span != pattern.span;
        if is_alternative && !useful.contains(&part.span) {
            let (message, label) = ("this alternative is never chosen", "it is matched before");
            found.push(Warning::RedundantSubpattern.at(message, part.span, label));
        } else {
            find_unused_alternatives(part, useful, found);
        }
    }
}

fn missed_value(example: &str, arms: &[Arm], span: Span, matching: Matching) -> Diagnostic {
    if matching == Matching::Binding {
        let label = format!("it does not match `{example}`");
        return Warning::PartialMatch
            .at("this pattern can fail", arms[0].pattern.span, label)
            .with_help("use `match` to say what happens to the other values");
    }
    let help = match arms.iter().any(|arm| arm.has_guard) {
        true => "add a case with no guard, since any `when` might be false",
        false => "add a case for it",
    };
    let message = format!("this match has no case for `{example}`");
    Warning::PartialMatch.at(message, span, "such a value raises `Match_failure`").with_help(help)
}

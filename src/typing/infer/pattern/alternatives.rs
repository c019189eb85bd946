//! `p | q`, and the cases that match both values and exceptions.

use super::{Bound, CasePattern, Checked, Names, Occurrence, Outline, Walk, contains};
use crate::core::{Pattern, PatternKind};
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};

/// Requires the pattern at `span`, which binds `names`, to bind all of `others` too.
fn check_covers(names: &Names, others: &Names, span: Span) -> Result<()> {
    match others.iter().find(|(name, _)| !names.contains_key(*name)) {
        Some((name, other)) => {
            Err(PatternProblem::UnevenAlternatives(name.clone(), other.span).at(span))
        }
        None => Ok(()),
    }
}

/// Sorts the alternatives of a case into those for values and those for exceptions.
fn split(pattern: Pattern, outline: &Outline, halves: &mut [Vec<Pattern>; 2]) {
    match (pattern.kind, outline) {
        (kind, Outline::Annotated(inner, _)) => split(Pattern { kind, ..pattern }, inner, halves),
        (PatternKind::Or(alternatives), Outline::Or(outlines)) => {
            for (alternative, (outline, _)) in alternatives.into_iter().zip(outlines) {
                split(alternative, outline, halves);
            }
        }
        (kind, _) => {
            halves[usize::from(matches!(outline, Outline::Exception))]
                .push(Pattern { kind, ..pattern });
        }
    }
}

pub fn either(mut alternatives: Vec<Pattern>) -> Option<Pattern> {
    let [first, .., last] = &alternatives[..] else { return alternatives.pop() };
    let (ty, span) = (first.ty, first.span.to(last.span));
    Some(Pattern { kind: PatternKind::Or(alternatives), ty, span })
}

impl Checker<'_> {
    /// The pattern of a case of `match`.
    pub fn case_pattern(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<CasePattern> {
        let (checked, outline) = self.whole_pattern(env, pattern, expected, bound, true)?;
        if !contains(pattern, |kind| matches!(kind, ast::PatternKind::Exception(_))) {
            return Ok(CasePattern { value: Some(checked), exception: None });
        }
        let mut halves = Default::default();
        split(checked, &outline, &mut halves);
        let [value, exception] = halves.map(either);
        Ok(CasePattern { value, exception })
    }

    /// Checks patterns that must all bind the same variables. Each has its equations to itself.
    pub(super) fn alternatives(
        &mut self,
        walk: &mut Walk,
        all: &[ast::Pattern],
        span: Span,
        expected: Expected,
        is_case: bool,
    ) -> Result<Checked> {
        let (outer, scope) = (std::mem::take(&mut walk.names), walk.scope);
        let (mut patterns, mut outlines) = (Vec::new(), Vec::new());
        for alternative in all {
            let (env, equations) = (walk.env.clone(), self.context.equations.clone());
            let known = walk.types.len();
            walk.scope = self.context.level + 1;
            let (pattern, outline) =
                self.deeper(|this| this.any_pattern(walk, alternative, expected, is_case))?;
            let names = std::mem::take(&mut walk.names);
            for &Occurrence { ty, span, .. } in names.values() {
                let outcome = self.check_scope_escape(ty, self.context.level);
                outcome.map_err(|clash| PatternProblem::EscapesAlternative(ty, clash).at(span))?;
            }
            (walk.env, self.context.equations) = (env, equations);
            walk.types.truncate(known);
            match walk.shared.last().filter(|_| !patterns.is_empty()) {
                Some(first) => self.bind_again((first, all[0].span), (&names, alternative.span))?,
                None => walk.shared.push(names),
            }
            patterns.push(pattern);
            outlines.push((outline, alternative.span));
        }
        (walk.names, walk.scope) = (outer, scope);
        for (name, occurrence) in walk.shared.pop().unwrap_or_default() {
            walk.insert(&name, occurrence)?;
        }
        let ty = self.instance(expected.ty);
        Ok((Pattern { kind: PatternKind::Or(patterns), ty, span }, Outline::Or(outlines)))
    }

    fn bind_again(
        &mut self,
        (first, first_span): (&Names, Span),
        (later, later_span): (&Names, Span),
    ) -> Result<()> {
        check_covers(later, first, later_span)?;
        check_covers(first, later, first_span)?;
        for (name, again) in later {
            let first = first[name];
            // The type of an alias has generic variables, which the alternatives must agree on.
            let lowered = self.fresh_type();
            let outcome = self
                .unify(lowered, first.ty)
                .and_then(|()| self.unify_at(again.ty, first.ty, again.span));
            outcome.map_err(|clash| {
                let expected = Reason::Alternative(first.span).expects(first.ty);
                Problem::Mismatch { subject: Subject::Pattern, found: again.ty, expected, clash }
                    .at(again.span)
            })?;
        }
        Ok(())
    }
}

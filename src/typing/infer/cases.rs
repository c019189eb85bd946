//! The cases of `match`, `try` and `function`; a parameter is one case too.
//!
//! Every pattern is checked before any body, so each body knows all that the patterns say about the
//! type. The cases are one level deeper than the match. That is the scope of their existentials and
//! equations, which therefore cannot reach the type of the whole. The patterns are deeper again, so
//! that the variables which they bind can be generalised.

use super::build::block;
use super::expression::result_span;
use super::pattern::{Bound, CasePattern, has_tags, may_have_gadts};
use crate::core::{Case, Expr, ExprKind, Match, Pattern, Statement, VariableId};
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::{Checker, Context};
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::exhaustiveness::{Arm, Matching};
use crate::typing::types::{GENERIC, Level, Shape, Tag, Type};

/// A checked pattern, with the scope that it makes for the guard and the body.
pub(super) struct Branch {
    /// Which of the written patterns it is.
    pub position: usize,
    pub pattern: Pattern,
    pub is_exception: bool,
    pub scope: BranchScope,
}

pub(super) struct BranchScope {
    pub env: Env,
    context: Context,
    pub bound: Bound,
}

pub struct MatchedTag {
    name: Name,
    ty: Type,
    span: Span,
    context: Context,
}

#[derive(Default)]
pub(super) struct Cases {
    pub values: Vec<Case>,
    pub exceptions: Vec<Case>,
}

impl Checker<'_> {
    pub(super) fn branches(
        &mut self,
        env: &Env,
        patterns: &[&ast::Pattern],
        matched: Expected,
        allows_exceptions: bool,
    ) -> Result<Vec<Branch>> {
        let (level, may_equate) =
            (self.context.level, patterns.iter().any(|it| may_have_gadts(it)));
        let has_tags = patterns.iter().any(|it| has_tags(it));
        // The patterns alone decide which tags they handle, whatever upper bound is known.
        let is_outlined = has_tags && self.has_possible_tags(matched.ty);
        let ty = if may_equate || is_outlined { self.duplicate(matched.ty) } else { matched.ty };
        let context = Context { level: level + 2, weak_level: level + 2, ..self.context.clone() };
        let branches = self.within(context, |this| {
            let outline = if is_outlined { this.outline(ty) } else { ty };
            let (mut branches, expected) = (Vec::new(), Expected { ty: outline, ..matched });
            for (position, pattern) in patterns.iter().enumerate() {
                let (CasePattern { value, mut exception }, mut scope) =
                    this.branch(env, pattern, expected, allows_exceptions)?;
                if may_equate {
                    this.check_escape(outline, level, pattern.span)?;
                }
                if let Some(value) = value {
                    // A case for both a value and an exception becomes one of each.
                    let twin =
                        exception.map(|_| this.branch(env, pattern, expected, true)).transpose()?;
                    branches.push(Branch { position, pattern: value, is_exception: false, scope });
                    let Some(twin) = twin else { continue };
                    (exception, scope) = (twin.0.exception, twin.1);
                }
                branches.extend(exception.map(|pattern| Branch {
                    position,
                    pattern,
                    is_exception: true,
                    scope,
                }));
            }
            if has_tags {
                let values = branches.iter().filter(|it| !it.is_exception).map(|it| &it.pattern);
                this.close_variants(&values.collect::<Vec<_>>())?;
                for Branch { pattern, scope, .. } in &branches {
                    this.finalise_variants(pattern)?;
                    this.note_tags(pattern, &scope.context);
                }
            }
            if is_outlined {
                this.require(
                    Subject::Pattern,
                    patterns[0].span,
                    outline,
                    Expected { ty, ..matched },
                )?;
            }
            Ok(branches)
        })?;
        branches.iter().for_each(|branch| self.watch_case(&branch.pattern));
        self.at_level(level + 1, |this| {
            branches.iter().for_each(|it| this.generalise_variables(&it.scope.bound.variables));
        });
        Ok(branches)
    }

    fn branch(
        &mut self,
        env: &Env,
        pattern: &ast::Pattern,
        expected: Expected,
        allows_exceptions: bool,
    ) -> Result<(CasePattern, BranchScope)> {
        let (mut env, mut bound, level) = (env.clone(), Bound::default(), self.context.level - 1);
        bound.scope = Some(level);
        let (outer, variables) = (self.context.equations.clone(), self.variables.len());
        let checked = match allows_exceptions {
            true => self.case_pattern(&mut env, pattern, expected, &mut bound)?,
            false => CasePattern {
                value: Some(self.pattern(&mut env, pattern, expected, &mut bound)?),
                exception: None,
            },
        };
        let mut context = Context { level, weak_level: level, ..self.context.clone() };
        if context.equations.size() > outer.size() {
            context.variables_before_equations = variables;
            self.types.epoch += 1;
        }
        self.context.equations = outer;
        Ok((checked, BranchScope { env, context, bound }))
    }

    pub(super) fn check_escape(&mut self, ty: Type, level: Level, span: Span) -> Result<()> {
        self.check_scope_escape(ty, level)
            .map_err(|clash| Problem::escape(Subject::Pattern, ty, clash).at(span))
    }

    fn note_tags(&mut self, pattern: &Pattern, context: &Context) {
        if let Some(name) = self.tag_of(pattern) {
            let (ty, span, context) = (pattern.ty, pattern.span, context.clone());
            self.inference.matched_tags.push(MatchedTag { name, ty, span, context });
        }
        pattern.parts().iter().for_each(|part| self.note_tags(part, context));
    }

    /// Refuses a case for a tag that its type has turned out not to have.
    pub(super) fn check_matched_tags(&mut self) -> Result<()> {
        for MatchedTag { name, ty, span, context } in
            std::mem::take(&mut self.inference.matched_tags)
        {
            self.within(context, |this| {
                let variant = this.shielded(ty);
                let variant = this.expand(variant);
                let is_allowed = this
                    .types
                    .find_tag(variant, &name)
                    .is_some_and(|tag| !matches!(tag, Tag::Absent));
                if is_allowed || !matches!(this.types.shape(variant), Shape::Variant(_)) {
                    return Ok(());
                }
                let row = this.types.row(variant);
                match row.is_static() || row.fixed.is_some() {
                    true => Err(Problem::AbsentTag(name, ty).at(span)),
                    false => Ok(()),
                }
            })?;
        }
        Ok(())
    }

    fn has_possible_tags(&mut self, ty: Type) -> bool {
        self.types.reachable(&[ty]).into_iter().any(|part| {
            matches!(self.types.shape(part), Shape::Variant(_)) && {
                let row = self.types.row(part);
                row.fixed.is_none()
                    && row.tags.iter().any(|(_, tag)| matches!(tag, Tag::Possible(_)))
            }
        })
    }

    pub(super) fn generalise_variables(&mut self, variables: &[VariableId]) {
        for &variable in variables {
            let ty = self.variables[variable].ty;
            if self.types.level(ty) == GENERIC {
                // An annotation's structure is generic already, but its variables are not.
                self.types.reachable(&[ty]).into_iter().for_each(|part| self.generalise(part));
            }
            self.generalise(ty);
        }
    }

    /// Runs `check` where the branch's pattern has matched. It is given the scope there, what is
    /// expected there, and the statements that unpack the pattern's modules.
    pub(super) fn in_branch<T>(
        &mut self,
        scope: &BranchScope,
        expected: Expected,
        check: impl FnOnce(&mut Self, &Env, Expected, Vec<Statement>) -> Result<T>,
    ) -> Result<T> {
        let has_equations = scope.context.equations.size() > self.context.equations.size();
        let ty = if has_equations { self.duplicate(expected.ty) } else { expected.ty };
        self.types.epoch += 1;
        let result = self.within(scope.context.clone(), |this| {
            let (mut env, mut statements) = (scope.env.clone(), Vec::new());
            this.bind_pattern(&mut env, &scope.bound, &mut statements)?;
            check(this, &env, Expected { ty, ..expected }, statements)
        });
        self.types.epoch += 1;
        result
    }

    /// Puts in scope what a pattern has bound.
    pub(super) fn bind_pattern(
        &mut self,
        env: &mut Env,
        bound: &Bound,
        output: &mut Vec<Statement>,
    ) -> Result<()> {
        self.bind_variables(env, &bound.variables);
        self.bind_modules(env, bound, output)
    }

    pub(super) fn bind_modules(
        &mut self,
        env: &mut Env,
        bound: &Bound,
        output: &mut Vec<Statement>,
    ) -> Result<()> {
        for (name, variable) in &bound.modules {
            let package = Expr {
                ty: self.instance(self.variables[*variable].ty),
                ..self.read(*variable, name.span)
            };
            self.bind_unpacked(env, name, package, output)?;
        }
        Ok(())
    }

    /// Checks the guard and the body of a case. `extra` is bound in the body alone.
    pub(super) fn case(
        &mut self,
        branch: Branch,
        case: &ast::Case,
        extra: &[VariableId],
        expected: Expected,
    ) -> Result<Case> {
        let guard = case.guard.as_ref().map(|guard| {
            self.in_branch(&branch.scope, expected, |this, env, _, unpacking| {
                Ok(block(unpacking, this.condition(env, guard)?, guard.span))
            })
        });
        let guard = guard.transpose()?;
        guard.iter().for_each(|guard| self.check_guard(&branch.pattern, guard));
        let body = self.in_branch(&branch.scope, expected, |this, env, expected, unpacking| {
            let mut env = env.clone();
            this.bind_variables(&mut env, extra);
            Ok(block(unpacking, this.check(&env, &case.body, expected)?, case.body.span))
        })?;
        Ok(Case { pattern: branch.pattern, guard, body })
    }

    pub(super) fn cases(
        &mut self,
        env: &Env,
        written: &[&ast::Case],
        matched: Expected,
        mut expected: Expected,
        (matching, allows_exceptions, span): (Matching, bool, Span),
    ) -> Result<Cases> {
        let patterns: Vec<_> = written.iter().map(|case| &case.pattern).collect();
        let (mut cases, mut refutations) = (Cases::default(), [Vec::new(), Vec::new()]);
        for branch in self.branches(env, &patterns, matched, allows_exceptions)? {
            let (case, is_exception) = (written[branch.position], branch.is_exception);
            let later = self.expected_after(expected, Reason::Branch(result_span(&case.body)));
            let checked = self.case(branch, case, &[], expected)?;
            expected = later;
            if is_exception { &mut cases.exceptions } else { &mut cases.values }.push(checked);
            refutations[usize::from(is_exception)]
                .push(matches!(case.body.kind, ast::ExprKind::Unreachable));
        }
        if cases.values.is_empty() && allows_exceptions {
            return Err(Problem::OnlyExceptionCases.at(span));
        }
        let raised = self.exn_type();
        let groups =
            [(&cases.values, matched.ty, matching), (&cases.exceptions, raised, Matching::Handler)];
        for ((group, ty, matching), refutations) in groups.into_iter().zip(refutations) {
            let mut arms = Vec::with_capacity(group.len());
            for (Case { pattern, guard, .. }, is_refutation) in group.iter().zip(refutations) {
                arms.push(Arm { pattern, has_guard: guard.is_some(), is_refutation });
            }
            if !arms.is_empty() {
                self.check_cases(&arms, ty, span, matching)?;
            }
        }
        Ok(cases)
    }

    pub(super) fn matching(
        &mut self,
        env: &Env,
        scrutinee: &ast::Expr,
        written: &[ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        // It is as deep as the patterns, since what they bind can be as polymorphic as it is.
        let scrutinee = self.at_level(self.context.level + 2, |this| this.infer(env, scrutinee))?;
        self.restrict(&scrutinee, scrutinee.ty);
        let matched = Reason::Scrutinee(scrutinee.span).expects(scrutinee.ty);
        let (effects, others): (Vec<_>, Vec<_>) = written.iter().partition(|case| is_effect(case));
        let cases = self.cases(env, &others, matched, expected, (Matching::Cases, true, span))?;
        if !effects.is_empty() {
            return self.handle_effects(env, scrutinee, cases, &effects, span, expected);
        }
        let matching = Match { scrutinee, cases: cases.values, exception_cases: cases.exceptions };
        Ok(Expr { kind: ExprKind::Match(Box::new(matching)), ty: self.instance(expected.ty), span })
    }

    pub(super) fn try_with(
        &mut self,
        env: &Env,
        body: &ast::Expr,
        written: &[ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let later = self.expected_after(expected, Reason::Branch(result_span(body)));
        let (body, raised) =
            (self.check(env, body, expected)?, Reason::Handler.expects(self.exn_type()));
        let (effects, others): (Vec<_>, Vec<_>) = written.iter().partition(|case| is_effect(case));
        let exceptions =
            self.cases(env, &others, raised, later, (Matching::Handler, false, span))?.values;
        if !effects.is_empty() {
            return self.handle_effects(
                env,
                body,
                Cases { values: Vec::new(), exceptions },
                &effects,
                span,
                later,
            );
        }
        Ok(Expr { ty: body.ty, kind: ExprKind::Try(Box::new(body), exceptions), span })
    }
}

fn is_effect(case: &ast::Case) -> bool {
    matches!(case.pattern.kind, ast::PatternKind::Effect(..))
}

//! Functions, and the cases of `function`, `match` and `try`.
//!
//! ```ocaml
//! fun ?(x = 1) -> function [] -> x | _ -> 0
//! ```
//! becomes
//! ```ocaml
//! fun optional argument ->
//!   let x = match optional with Some given -> given | _ -> 1 in
//!   match argument with [] -> x | _ -> 0
//! ```

use super::expression::{block, result_span};
use super::pattern::Bound;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionBody, Label};
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::tree::{
    Binding, Case, Expr, ExprKind, Function, Match, Pattern, PatternKind, Statement,
};
use crate::typing::types::{Shape, Type};

/// The pattern of a case, with the scope that it makes for the guard and the body.
struct Arm<'a> {
    case: &'a ast::Case,
    env: Env,
    pattern: Pattern,
    is_exception: bool,
}

impl Checker<'_> {
    /// The parameter and result of `ty`, which must be a function with this `label`.
    pub(super) fn split_arrow(
        &mut self,
        ty: Type,
        label: &Label,
        span: Span,
    ) -> Result<(Type, Type)> {
        self.expect_arrow(Expected::inferred(ty), label, Subject::Expression, span)
    }

    fn expect_arrow(
        &mut self,
        expected: Expected,
        label: &Label,
        subject: Subject,
        span: Span,
    ) -> Result<(Type, Type)> {
        if let Shape::Arrow(known, [parameter, result]) = self.types.expanded_shape(expected.ty)
            && known == *label
        {
            return Ok((parameter, result));
        }
        let (parameter, result) = (self.fresh_parameter(label), self.fresh_type());
        let arrow = self.types.arrow(label.clone(), parameter, result);
        self.require(subject, span, arrow, expected)?;
        Ok((parameter, result))
    }

    pub(super) fn fresh_parameter(&mut self, label: &Label) -> Type {
        let unknown = self.fresh_type();
        if let Label::Optional(_) = label { self.option_type(unknown) } else { unknown }
    }

    pub(super) fn function(
        &mut self,
        env: &Env,
        function: &ast::Function,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (mut env, mut rest) = (env.clone(), expected);
        let (mut parameters, mut defaults) = (Vec::new(), Vec::new());
        let subject = |taken: usize| match taken {
            0 => Subject::Expression,
            _ => Subject::LaterParameter(expected.ty),
        };
        for parameter in &function.parameters {
            let site = if parameters.is_empty() { span } else { parameter.pattern.span };
            let (ty, result) =
                self.expect_arrow(rest, &parameter.label, subject(parameters.len()), site)?;
            rest = expected.part(result);
            parameters.push(match &parameter.default {
                Some(default) => {
                    self.defaulted(&mut env, &parameter.pattern, default, ty, &mut defaults)?
                }
                None => self.open_pattern(&mut env, &parameter.pattern, expected.part(ty))?,
            });
        }
        let body = match &function.body {
            FunctionBody::Expr(body) => self.check(&env, body, rest)?,
            FunctionBody::Cases { cases, annotation, span } => {
                if let Some(annotation) = annotation {
                    let written = self.written_type(&env, annotation)?;
                    self.require(Subject::Annotation, annotation.span, written, rest)?;
                    rest = Reason::Annotation(annotation.span).expects(written);
                }
                let (ty, result) =
                    self.expect_arrow(rest, &Label::None, subject(parameters.len()), *span)?;
                let argument = self.new_variable("argument", ty, *span);
                parameters.push(self.binder(argument, *span));
                let cases = self.plain_cases(&env, cases, rest.part(ty), rest.part(result))?;
                let kind = ExprKind::matching(self.read(argument, *span), cases);
                Expr { kind, ty: result, span: *span }
            }
        };
        let body = block(defaults, body, span);
        let (inline, attributes) = (function.inline, function.attributes.clone());
        let function = Function { parameters, body, inline, attributes };
        Ok(Expr { kind: ExprKind::Function(Box::new(function)), ty: expected.ty, span })
    }

    /// The parameter for `?(pattern = default)`, which is an `option`.
    fn defaulted(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        default: &ast::Expr,
        option: Type,
        statements: &mut Vec<Statement>,
    ) -> Result<Pattern> {
        let (outer, ty, span) = (env.clone(), self.option_element(option), pattern.span);
        let pattern = self.open_pattern(env, pattern, Expected::inferred(ty))?;
        let default = self.check(&outer, default, Reason::Pattern(span).expects(ty))?;
        let optional = self.new_variable("optional", option, span);
        let given = self.new_variable("given", ty, span);
        let field = self.binder(given, span);
        let some = PatternKind::Construct(self.predefined_constructor("Some"), vec![field]);
        let case =
            |kind, body| Case { pattern: Pattern { kind, ty: option, span }, guard: None, body };
        let cases = vec![case(some, self.read(given, span)), case(PatternKind::Any, default)];
        let value = Expr { kind: ExprKind::matching(self.read(optional, span), cases), ty, span };
        statements
            .push(Statement::Let(Binding { span, ..Binding::monomorphic(pattern, value, true) }));
        Ok(self.binder(optional, span))
    }

    pub(super) fn matching(
        &mut self,
        env: &Env,
        scrutinee: Expr,
        cases: &[ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let matched = Reason::Scrutinee(scrutinee.span).expects(scrutinee.ty);
        let raised = Reason::Handler.expects(self.predefined.exn);
        let mut arms = Vec::with_capacity(cases.len());
        for case in cases {
            let (mut values, mut exceptions) = (Vec::new(), Vec::new());
            split_exceptions(&case.pattern, &mut values, &mut exceptions);
            if exceptions.is_empty() {
                self.value_arms(env, case, matched, &mut arms)?;
                continue;
            }
            if !values.is_empty() {
                let all = values.iter().map(|it| (*it, matched));
                let all = all.chain(exceptions.iter().map(|it| (*it, raised)));
                self.alternatives(env, all, &mut Bound::default())?;
            }
            // A case for both a value and an exception becomes one of each.
            for (patterns, expected, is_exception) in
                [(values, matched, false), (exceptions, raised, true)]
            {
                let kind = match patterns[..] {
                    [] => continue,
                    [only] => only.kind.clone(),
                    _ => ast::PatternKind::Or(patterns.into_iter().cloned().collect()),
                };
                let pattern = ast::Pattern { kind, span: case.pattern.span };
                arms.push(self.arm(env, case, &pattern, expected, is_exception)?);
            }
        }
        let (cases, exception_cases) = self.bodies(arms, expected)?;
        if cases.is_empty() {
            return Err(Problem::OnlyExceptionCases.at(span));
        }
        let matching = Match { scrutinee, cases, exception_cases };
        Ok(Expr { kind: ExprKind::Match(Box::new(matching)), ty: expected.ty, span })
    }

    pub(super) fn try_with(
        &mut self,
        env: &Env,
        body: &ast::Expr,
        cases: &[ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let later = self.expected_after(expected, Reason::Branch(result_span(body)));
        let body = self.check(env, body, expected)?;
        let cases =
            self.plain_cases(env, cases, Reason::Handler.expects(self.predefined.exn), later)?;
        Ok(Expr { kind: ExprKind::Try(Box::new(body), cases), ty: expected.ty, span })
    }

    fn plain_cases(
        &mut self,
        env: &Env,
        cases: &[ast::Case],
        matched: Expected,
        expected: Expected,
    ) -> Result<Vec<Case>> {
        let mut arms = Vec::with_capacity(cases.len());
        for case in cases {
            self.value_arms(env, case, matched, &mut arms)?;
        }
        Ok(self.bodies(arms, expected)?.0)
    }

    /// In `(Error _ as e), _ | _, (Error _ as e) -> e` the two `e`s may have different types, so a
    /// case that only returns an alias becomes one case for each alternative.
    fn value_arms<'c>(
        &mut self,
        env: &Env,
        case: &'c ast::Case,
        matched: Expected,
        arms: &mut Vec<Arm<'c>>,
    ) -> Result<()> {
        let patterns = match (&case.pattern.kind, &case.guard, &case.body.kind) {
            (ast::PatternKind::Or(all), None, ast::ExprKind::Variable(path))
                if all.iter().all(|it| has_alias(it, &path.last.name)) =>
            {
                all
            }
            _ => std::slice::from_ref(&case.pattern),
        };
        for pattern in patterns {
            arms.push(self.arm(env, case, pattern, matched, false)?);
        }
        Ok(())
    }

    fn arm<'c>(
        &mut self,
        env: &Env,
        case: &'c ast::Case,
        pattern: &ast::Pattern,
        matched: Expected,
        is_exception: bool,
    ) -> Result<Arm<'c>> {
        let mut env = env.clone();
        let pattern = self.open_pattern(&mut env, pattern, matched)?;
        Ok(Arm { case, env, pattern, is_exception })
    }

    /// The cases for values and those for exceptions. Every pattern has been checked by now, so
    /// each body knows all that the patterns say about the type.
    fn bodies(&mut self, arms: Vec<Arm>, mut expected: Expected) -> Result<(Vec<Case>, Vec<Case>)> {
        let (mut values, mut exceptions) = (Vec::new(), Vec::new());
        for Arm { case, env, pattern, is_exception } in arms {
            let guard = case.guard.as_ref().map(|guard| self.condition(&env, guard)).transpose()?;
            let later = self.expected_after(expected, Reason::Branch(result_span(&case.body)));
            let body = self.check(&env, &case.body, expected)?;
            expected = later;
            let cases = if is_exception { &mut exceptions } else { &mut values };
            cases.push(Case { pattern, guard, body });
        }
        Ok((values, exceptions))
    }
}

fn has_alias(pattern: &ast::Pattern, name: &str) -> bool {
    match &pattern.kind {
        ast::PatternKind::Alias(_, alias) => alias.name == name,
        ast::PatternKind::Tuple(parts) => parts.iter().any(|part| has_alias(part, name)),
        ast::PatternKind::Construct(_, Some(argument)) => has_alias(argument, name),
        _ => false,
    }
}

fn split_exceptions<'a>(
    pattern: &'a ast::Pattern,
    values: &mut Vec<&'a ast::Pattern>,
    exceptions: &mut Vec<&'a ast::Pattern>,
) {
    match &pattern.kind {
        ast::PatternKind::Exception(inner) => exceptions.push(inner),
        ast::PatternKind::Or(all) => {
            all.iter().for_each(|it| split_exceptions(it, values, exceptions))
        }
        _ => values.push(pattern),
    }
}

//! Functions, and locally abstract types.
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

use super::build::{block, matching, plain_let, wildcard};
use super::pattern::may_have_gadts;
use crate::core::{Case, Expr, ExprKind, Function, Pattern, PatternKind, Statement};
use crate::diagnostic::Warning;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionBody, Label};
use crate::typing::checker::Checker;
use crate::typing::declared::Nature;
use crate::typing::env::{Entry, Env};
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::exhaustiveness::Matching;
use crate::typing::solve::{Copier, Renamed};
use crate::typing::types::{Shape, Storage, Type};

/// A function whose parameters are being checked, one after another.
struct Progress<'f> {
    written: &'f ast::Function,
    span: Span,
    /// The type that is expected of the whole.
    whole: Type,
    parameters: Vec<Pattern>,
    /// How many `(type a)`s between the parameters have been passed.
    new_types: usize,
    /// What runs before the body: default values, and the unpacking of modules.
    prologue: Vec<Statement>,
}

impl Checker<'_> {
    /// A function, a `fun (type a) -> e`, or a function whose first parameters are types.
    pub(super) fn abstraction(
        &mut self,
        env: &Env,
        expr: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        let (checked, function) = self.leading_types(env, expr, expected)?;
        if let Some(function) = function
            && function.parameters.iter().any(|parameter| may_have_gadts(&parameter.pattern))
        {
            self.check_arity(function, checked.ty, expr.span)?;
        }
        Ok(checked)
    }

    /// The checked `expr`, and the function that its `(type a)`s are parameters of.
    fn leading_types<'e>(
        &mut self,
        env: &Env,
        expr: &'e ast::Expr,
        expected: Expected,
    ) -> Result<(Expr, Option<&'e ast::Function>)> {
        let (name, body) = match &expr.kind {
            ast::ExprKind::NewType(name, body) => (name, body),
            ast::ExprKind::Function(function) => {
                return Ok((self.function(env, function, expr.span, expected)?, Some(function)));
            }
            _ => return Ok((self.check(env, expr, expected)?, None)),
        };
        let ((body, function), ty) = self.with_new_type(env, name, |this, env| {
            let unknown = Expected::inferred(this.fresh_type());
            let (body, function) = match body.span.contains(name.span) {
                true => this.leading_types(env, body, unknown)?,
                false => (this.check(env, body, unknown)?, None),
            };
            let ty = body.ty;
            Ok(((body, function), ty))
        })?;
        Ok((self.conform(Subject::Expression, Expr { ty, ..body }, expected)?, function))
    }

    fn function(
        &mut self,
        env: &Env,
        written: &ast::Function,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (parameters, prologue) = Default::default();
        let mut progress =
            Progress { written, span, whole: expected.ty, parameters, new_types: 0, prologue };
        let context = self.context.clone();
        let (body, ty) =
            self.within(context, |this| this.rest_of_function(env, &mut progress, expected))?;
        let Progress { parameters, prologue, .. } = progress;
        let (inline, is_tail_mod_cons) = (written.inline, written.is_tail_mod_cons);
        let function = Function {
            parameters,
            body: block(prologue, body, span),
            inline,
            is_tail_mod_cons,
            tail_calls: written.tail_calls.clone(),
        };
        Ok(Expr { kind: ExprKind::Function(Box::new(function)), ty, span })
    }

    /// A parameter is matched only when all have arrived, so its equations cannot be what makes the
    /// rest a function.
    fn check_arity(&mut self, written: &ast::Function, mut ty: Type, span: Span) -> Result<()> {
        let last = matches!(written.body, FunctionBody::Cases { .. }).then_some(&Label::None);
        let whole = ty;
        for label in written.parameters.iter().map(|parameter| &parameter.label).chain(last) {
            ty = self.split_arrow(ty, label).map_err(|_| Problem::HiddenArity(whole).at(span))?.1;
        }
        Ok(())
    }

    /// The body, and the type of the function from the next parameter on.
    fn rest_of_function(
        &mut self,
        env: &Env,
        progress: &mut Progress,
        expected: Expected,
    ) -> Result<(Expr, Type)> {
        let (written, taken) = (progress.written, progress.parameters.len());
        if let Some((_, name)) =
            written.new_types.get(progress.new_types).filter(|(before, _)| *before == taken)
        {
            progress.new_types += 1;
            let (body, ty) = self.with_new_type(env, name, |this, env| {
                let unknown = Expected::inferred(this.fresh_type());
                this.rest_of_function(env, progress, unknown)
            })?;
            self.require(Subject::Expression, progress.span, ty, expected)?;
            return Ok((body, ty));
        }
        match (written.parameters.get(taken), &written.body) {
            (Some(parameter), _) => self.parameter(env, parameter, progress, expected),
            (None, FunctionBody::Expr(body)) => {
                self.check(env, body, expected).map(super::expression::with_type)
            }
            (None, FunctionBody::Cases { cases, annotation: None, span }) => {
                self.last_parameter(env, cases, *span, progress, expected)
            }
            (None, FunctionBody::Cases { cases, annotation: Some(annotation), span }) => {
                let annotated = self.annotated_type(env, annotation)?;
                let (body, _) = self.last_parameter(env, cases, *span, progress, annotated)?;
                let ty = self.instance(annotated.ty);
                self.require(Subject::Annotation, annotation.span, ty, expected)?;
                Ok((body, ty))
            }
        }
    }

    /// The arrow that is `expected`, its parameter and its result.
    fn expect_arrow(
        &mut self,
        label: &Label,
        site: Span,
        progress: &Progress,
        expected: Expected,
    ) -> Result<[Type; 3]> {
        if let Shape::Arrow(known, [parameter, result]) = self.types.shape(expected.ty).clone()
            && known == *label
        {
            return Ok([self.instance(expected.ty), parameter, result]);
        }
        let (subject, site) = match progress.parameters.len() {
            0 => (Subject::Expression, progress.span),
            _ => (Subject::LaterParameter(progress.whole), site),
        };
        let (arrow, parts) = self.decompose(subject, site, expected, |this| {
            let (parameter, result) = (this.fresh_parameter(label), this.fresh_type());
            (this.arrow_type(label.clone(), parameter, result), vec![parameter, result])
        })?;
        Ok([arrow, parts[0], parts[1]])
    }

    fn parameter(
        &mut self,
        env: &Env,
        parameter: &ast::Parameter,
        progress: &mut Progress,
        expected: Expected,
    ) -> Result<(Expr, Type)> {
        let ast::Parameter { label, pattern, default, span } = parameter;
        let [arrow, ty, result] = self.expect_arrow(label, pattern.span, progress, expected)?;
        let matched = if default.is_some() { self.option_element(ty) } else { ty };
        let default = match (default, &pattern.kind) {
            (None, _) => None,
            (Some(default), ast::PatternKind::Constraint(_, annotation)) => {
                Some(self.annotated(env, default, annotation, Expected::inferred(matched))?)
            }
            (Some(default), _) => {
                Some(self.check(env, default, Reason::Pattern(pattern.span).expects(matched))?)
            }
        };
        let branch = self.branches(env, &[pattern], expected.part(matched), false)?.remove(0);
        let pattern = Pattern { span: *span, ..branch.pattern };
        self.check_binding(&pattern, matched)?;
        let pattern = match default {
            Some(default) => self.defaulted(pattern, default, ty, &mut progress.prologue),
            None => self.after_prologue(pattern, &mut progress.prologue),
        };
        progress.parameters.push(pattern);
        let (body, _) = self.in_branch(
            &branch.scope,
            expected.part(result),
            |this, env, expected, unpacking| {
                progress.prologue.extend(unpacking);
                this.rest_of_function(env, progress, expected)
            },
        )?;
        if matches!(label, Label::Optional(_)) && self.is_users_own(*span) {
            self.warn_if_unerasable(parameter, result);
        }
        Ok((body, arrow))
    }

    /// A pattern is matched after the earlier defaults have run, and may name a module that an earlier
    /// parameter holds.
    fn after_prologue(&mut self, pattern: Pattern, prologue: &mut Vec<Statement>) -> Pattern {
        if prologue.is_empty()
            || matches!(pattern.kind, PatternKind::Any | PatternKind::Variable(_))
        {
            return pattern;
        }
        let span = pattern.span;
        let argument = self.new_variable("argument", pattern.ty, span);
        prologue.push(plain_let(pattern, self.read(argument, span), span));
        self.binder(argument, span)
    }

    /// An optional argument counts as left out only once a later one without a label is given.
    fn warn_if_unerasable(&mut self, parameter: &ast::Parameter, rest: Type) {
        let (labels, may_have_more) = self.known_labels(rest);
        if !may_have_more && !labels.contains(&Label::None) {
            let warning = Warning::UnerasableOptionalArgument.at(
                "this optional argument can never be left out",
                parameter.pattern.span,
                "no parameter without a label follows it",
            );
            self.warn(warning.with_help("add a last parameter `()`"));
        }
    }

    /// The parameter for `?(pattern = default)`, which is an `option`.
    pub fn defaulted(
        &mut self,
        pattern: Pattern,
        default: Expr,
        option: Type,
        statements: &mut Vec<Statement>,
    ) -> Pattern {
        let (ty, span) = (pattern.ty, pattern.span);
        let (optional, given) =
            (self.new_variable("optional", option, span), self.new_variable("given", ty, span));
        let some = PatternKind::Construct(
            self.predefined_constructor("Some"),
            vec![self.binder(given, span)],
        );
        let cases = vec![
            Case {
                pattern: Pattern { kind: some, ty: option, span },
                guard: None,
                body: self.read(given, span),
            },
            Case { pattern: wildcard(option, span), guard: None, body: default },
        ];
        statements.push(plain_let(
            pattern,
            matching(self.read(optional, span), cases, ty, span),
            span,
        ));
        self.binder(optional, span)
    }

    /// `function cases`.
    fn last_parameter(
        &mut self,
        env: &Env,
        cases: &[ast::Case],
        span: Span,
        progress: &mut Progress,
        expected: Expected,
    ) -> Result<(Expr, Type)> {
        let [arrow, ty, result] = self.expect_arrow(&Label::None, span, progress, expected)?;
        let argument = self.new_variable("argument", ty, span);
        progress.parameters.push(self.binder(argument, span));
        let cases: Vec<&ast::Case> = cases.iter().collect();
        let cases = self.cases(
            env,
            &cases,
            expected.part(ty),
            expected.part(result),
            (Matching::Cases, false, span),
        )?;
        Ok((matching(self.read(argument, span), cases.values, self.instance(result), span), arrow))
    }

    /// Runs `check` where `name` is an abstract type, which becomes a variable in the result.
    pub fn with_new_type<T>(
        &mut self,
        env: &Env,
        name: &ast::Ident,
        check: impl FnOnce(&mut Self, &Env) -> Result<(T, Type)>,
    ) -> Result<(T, Type)> {
        let (mut env, variable) =
            (env.clone(), self.new_type(Shape::Variable(Some(name.name.clone()))));
        let local = self.new_local_type(
            &name.name,
            name.span,
            self.context.level + 1,
            Nature::LocallyAbstract,
        );
        if let Some(id) = self.types.path_id(local) {
            self.types.ids[id].storage = Storage::Variable(variable);
        }
        env.add(name.name.clone(), Entry::Type(local));
        let (result, ty) = self.deeper(|this| check(this, &env))?;
        let mut as_variable = |_: &mut _, _, path| {
            if path == local {
                Renamed::Function(Vec::new(), variable)
            } else {
                Renamed::Path(path)
            }
        };
        let ty = self.types.copy_renaming(&mut Copier::duplicate(), ty, &mut as_variable);
        self.lower_here(ty, name.span)?;
        Ok((result, ty))
    }
}

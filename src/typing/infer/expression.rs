//! The forms of expression that need no file of their own.

use super::build::{block, cast};
use crate::core::{Expr, ExprKind, For, Statement};
use crate::diagnostic::Warning;
use crate::source::Span;
use crate::syntax::ast::{self, Label, Literal};
use crate::typing::checker::Checker;
use crate::typing::descriptions::VariantSource;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::types::{GENERIC, Shape, Type};

impl Checker<'_> {
    pub fn infer(&mut self, env: &Env, expr: &ast::Expr) -> Result<Expr> {
        let unknown = Expected::inferred(self.fresh_type());
        self.check(env, expr, unknown)
    }

    pub fn check(&mut self, env: &Env, expr: &ast::Expr, expected: Expected) -> Result<Expr> {
        use ast::ExprKind as Ast;
        let span = expr.span;
        match &expr.kind {
            Ast::Literal(literal) => self.constant(literal, span, expected),
            Ast::Variable(path) => self.variable(env, path, span, expected),
            Ast::Construct(path, argument) if self.names_format(env, path, expected.ty) => {
                self.format_construction(env, path, argument.as_deref(), span, expected)
            }
            Ast::Construct(path, argument) => {
                self.construction(env, path, argument.as_deref(), span, expected)
            }
            Ast::Tag(name, argument) => self.tagged(env, name, argument.as_deref(), span, expected),
            Ast::Block(statements, last) => self.block(env, statements, last, span, expected),
            Ast::LetOperator(bindings, body) => {
                self.let_operator(env, bindings, body, span, expected)
            }
            Ast::Function(_) | Ast::NewType(..) => self.abstraction(env, expr, expected),
            Ast::Apply(function, arguments) => {
                let call = self.application(env, function, arguments, span)?;
                self.check_size(call.ty, span)?;
                self.conform(Subject::Call(function.span), call, expected)
            }
            Ast::Match(scrutinee, cases) => self.matching(env, scrutinee, cases, span, expected),
            Ast::Try(body, cases) => self.try_with(env, body, cases, span, expected),
            Ast::If(condition, then, otherwise) => {
                self.conditional(env, condition, then, otherwise.as_deref(), span, expected)
            }
            Ast::While(condition, body) => self.while_loop(env, condition, body, span, expected),
            Ast::For(header) => self.for_loop(env, header, span, expected),
            Ast::Tuple(parts) => self.tuple(env, parts, span, expected),
            Ast::Array(elements) => self.array(env, elements, span, expected),
            Ast::List(elements) => self.list(env, elements, span, expected),
            Ast::Record(base, fields) => {
                self.record_value(env, base.as_deref(), fields, span, expected)
            }
            Ast::Field(record, field) => self.field(env, record, field, span, expected),
            Ast::SetField(record, field, value) => {
                self.assign_field(env, record, field, value, span, expected)
            }
            Ast::Constraint(inner, annotation) => self.annotated(env, inner, annotation, expected),
            Ast::Coerce(inner, from, to) => {
                self.coercion(env, inner, from.as_deref(), to, span, expected)
            }
            Ast::Assert(condition, place) => self.assertion(env, condition, *place, expected),
            Ast::Lazy(body) => self.suspension(env, body, span, expected),
            Ast::Pack(module) => self.packed(env, module, span, expected),
            Ast::ExtensionConstructor(path) => self.slot(env, path, span, expected),
            Ast::Object(object) => {
                let object = self.object_expression(env, object, span)?;
                self.conform(Subject::Expression, object, expected)
            }
            Ast::Unreachable => {
                Ok(Expr { kind: ExprKind::AssertFailure, ty: self.instance(expected.ty), span })
            }
        }
    }

    /// Requires a finished expression to have the `expected` type.
    pub fn conform(&mut self, subject: Subject, expr: Expr, expected: Expected) -> Result<Expr> {
        self.require(subject, expr.span, expr.ty, expected)?;
        Ok(expr)
    }

    pub(super) fn of_unit_type(
        &mut self,
        kind: ExprKind,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let ty = self.unit_type();
        self.conform(Subject::Expression, Expr { kind, ty, span }, expected)
    }

    /// Finds what is expected of the parts of a value. `make` gives fresh types for the whole and for
    /// the parts, and they come back with as much generic structure as `expected` has.
    pub(super) fn decompose(
        &mut self,
        subject: Subject,
        span: Span,
        expected: Expected,
        make: impl FnOnce(&mut Self) -> (Type, Vec<Type>),
    ) -> Result<(Type, Vec<Type>)> {
        let is_separate =
            self.types.level(expected.ty) == GENERIC || !self.context.equations.is_empty();
        let level = self.context.level + u32::from(is_separate);
        let (whole, parts) = self.at_level(level, |this| {
            let (whole, parts) = make(this);
            this.require(subject, span, whole, expected).map(|()| (whole, parts))
        })?;
        if !is_separate {
            return Ok((whole, parts));
        }
        parts.iter().chain([&whole]).for_each(|&ty| self.generalise_structure(ty));
        // An equation may have linked the whole to an abstract type, and that is not how it is stored.
        let natural = self.types.unresolved(whole).0.clone();
        if self.context.equations.is_empty() || matches!(natural, Shape::Variable(_)) {
            return Ok((self.instance(whole), parts));
        }
        let natural = natural.map(|part| self.instance(part));
        let (natural, whole) = (self.new_type(natural), self.instance(whole));
        self.require(subject, span, natural, Expected::inferred(whole))?;
        Ok((natural, parts))
    }

    fn constant(&mut self, literal: &Literal, span: Span, expected: Expected) -> Result<Expr> {
        if let Literal::String(text) = literal
            && let Some(usage) = self.format_usage(expected.ty)
        {
            return self.format_literal(text, usage, span, expected);
        }
        let (constant, ty) = self.literal(literal);
        self.conform(
            Subject::Literal,
            Expr { kind: ExprKind::Constant(constant), ty, span },
            expected,
        )
    }

    pub(super) fn condition(&mut self, env: &Env, condition: &ast::Expr) -> Result<Expr> {
        let expected = Reason::Condition.expects(self.bool_type());
        self.check(env, condition, expected)
    }

    fn conditional(
        &mut self,
        env: &Env,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let condition = Box::new(self.condition(env, condition)?);
        let Some(otherwise) = otherwise else {
            let unit = Reason::NoElse(condition.span).expects(self.unit_type());
            let then = Box::new(self.check(env, then, unit)?);
            return self.of_unit_type(ExprKind::If(condition, then, None), span, expected);
        };
        let later = self.expected_after(expected, Reason::Branch(result_span(then)));
        let then = self.check(env, then, expected)?;
        let otherwise = self.check(env, otherwise, later)?;
        // If either branch depends on an equation, so does the whole.
        self.require(
            Subject::Expression,
            otherwise.span,
            otherwise.ty,
            later.reason.expects(then.ty),
        )?;
        Ok(Expr {
            ty: then.ty,
            kind: ExprKind::If(condition, Box::new(then), Some(Box::new(otherwise))),
            span,
        })
    }

    /// If nothing is expected yet, the first of several alternatives is the `reason` for the rest.
    pub(super) fn expected_after(&self, expected: Expected, reason: Reason) -> Expected {
        if self.types.is_variable(expected.ty) { reason.expects(expected.ty) } else { expected }
    }

    fn while_loop(
        &mut self,
        env: &Env,
        condition: &ast::Expr,
        body: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (condition, body) = (self.condition(env, condition)?, self.effect(env, body)?);
        let never_ends = self.is_constant(&condition, "true");
        let kind = ExprKind::While(Box::new(condition), Box::new(body));
        let unit = self.unit_type();
        if !never_ends || self.types.head(expected.ty) == self.types.head(unit) {
            return self.of_unit_type(kind, span, expected);
        }
        // `while true do .. done` has any type.
        let endless = Statement::Eval(Expr { kind, ty: unit, span });
        let unreached =
            Expr { kind: ExprKind::AssertFailure, ty: self.instance(expected.ty), span };
        self.judge(span, false);
        Ok(block(vec![endless], unreached, span))
    }

    fn is_constant(&self, expr: &Expr, name: &str) -> bool {
        matches!(expr.kind, ExprKind::Construct(id, _) if self.core_types().constructors[id].name == name)
    }

    fn for_loop(
        &mut self,
        env: &Env,
        header: &ast::For,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let [first, last] = [(); 2].map(|_| Reason::LoopBound.expects(self.int_type()));
        let (first, last) =
            (self.check(env, &header.first, first)?, self.check(env, &header.last, last)?);
        let name = match &header.index.kind {
            ast::PatternKind::Variable(name) => name.as_str(),
            _ => "_",
        };
        let (mut env, ty) = (env.clone(), self.int_type());
        let index = self.new_variable(name, ty, header.index.span);
        self.bind_variables(&mut env, &[index]);
        self.watch(vec![index], Warning::UnusedForIndex);
        let (body, is_upward) = (self.effect(&env, &header.body)?, header.is_upward);
        let kind = ExprKind::For(Box::new(For { index, first, last, is_upward, body }));
        self.of_unit_type(kind, span, expected)
    }

    /// What an annotation asks for, with generic structure.
    pub(super) fn annotated_type(&mut self, env: &Env, annotation: &ast::Type) -> Result<Expected> {
        let ty = self.deeper(|this| this.annotation(env, annotation))?;
        self.generalise_structure(ty);
        Ok(Reason::Annotation(annotation.span).expects(ty))
    }

    pub(super) fn annotated(
        &mut self,
        env: &Env,
        inner: &ast::Expr,
        annotation: &ast::Type,
        expected: Expected,
    ) -> Result<Expr> {
        let written = self.annotated_type(env, annotation)?;
        let (inner, ty) = (self.check_argument(env, inner, written)?, self.instance(written.ty));
        self.conform(Subject::Expression, self.retype(inner, ty), expected)
    }

    fn coercion(
        &mut self,
        env: &Env,
        inner: &ast::Expr,
        from: Option<&ast::Type>,
        to: &ast::Type,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (inner, ty) = match from {
            Some(from) => {
                let (source, target) = self.coerce_between(env, from, to, span)?;
                let inner =
                    self.check_argument(env, inner, Reason::Annotation(from.span).expects(source))?;
                (inner, self.instance(target))
            }
            None => {
                let inner = self.deeper(|this| this.infer(env, inner))?;
                let parts = self.types.reachable(&[inner.ty]);
                let is_fresh =
                    parts.iter().all(|&part| self.types.level(part) > self.context.level);
                self.lower_here(inner.ty, inner.span)?;
                let outline = self.outline_of_type(env, to)?;
                let ty = match self.coerce_self(&inner, outline, span) {
                    true => self.annotation(env, to)?,
                    false => self.coerce_to(env, inner.ty, is_fresh, to, inner.span)?,
                };
                (inner, ty)
            }
        };
        self.conform(Subject::Expression, cast(inner, ty), expected)
    }

    /// Brings the type of the expression at `span` back to the present level.
    pub(super) fn lower_here(&mut self, ty: Type, span: Span) -> Result<()> {
        let outcome = self.lower(ty, self.context.level);
        let (subject, expected) = (Subject::Expression, Expected::inferred(ty));
        outcome.map_err(|clash| Problem::Mismatch { subject, found: ty, expected, clash }.at(span))
    }

    fn assertion(
        &mut self,
        env: &Env,
        condition: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let condition = self.condition(env, condition)?;
        let failure = |ty| Expr { kind: ExprKind::AssertFailure, ty, span };
        if self.is_constant(&condition, "false") {
            return Ok(failure(self.instance(expected.ty)));
        }
        let unit = self.unit_type();
        let success = Box::new(self.construct("()", Vec::new(), unit, span));
        if self.context.flags.skips_assertions {
            return self.of_unit_type(success.kind, span, expected);
        }
        let kind = ExprKind::If(Box::new(condition), success, Some(Box::new(failure(unit))));
        self.of_unit_type(kind, span, expected)
    }

    /// `lazy e` is `Mlc_lazy.make (fun () -> e)`, or `Mlc_lazy.from_val e` if `e` takes no work.
    fn suspension(
        &mut self,
        env: &Env,
        body: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (ty, parts) = self.decompose(Subject::Expression, span, expected, |this| {
            let result = this.fresh_type();
            (this.lazy_type(result), vec![result])
        })?;
        let body = self.check(env, body, expected.part(parts[0]))?;
        self.judge(span, self.is_nonexpansive(&body));
        let is_ready = match &body.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Member(..) => true,
            ExprKind::External(_) | ExprKind::Function(_) => true,
            ExprKind::Construct(_, parts) | ExprKind::List(parts) => parts.is_empty(),
            _ => false,
        };
        let (name, argument) =
            if is_ready { ("from_val", body) } else { ("make", self.thunk(body, span)) };
        self.library_call("Mlc_lazy", name, vec![argument], ty, span)
    }

    /// A call that the compiler makes. The types are known to be right, and only pick the instance.
    pub fn library_call(
        &mut self,
        module: &str,
        name: &str,
        arguments: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Result<Expr> {
        let mut function = self.library_expr(module, name, span)?;
        function.ty =
            arguments.iter().rfold(ty, |result, it| self.arrow_type(Label::None, it.ty, result));
        Ok(Expr { kind: ExprKind::Apply(Box::new(function), arguments), ty, span })
    }

    fn packed(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let wanted = self.instance(expected.ty);
        let package = self.expand(wanted);
        if !matches!(self.types.shape(package), Shape::Package(_)) {
            return Err(Problem::UnknownPackage(expected.ty).at(span));
        }
        let packed = self.pack(env, module, package, span)?;
        self.conform(Subject::Expression, packed, expected)
    }

    /// `[%extension_constructor C]`.
    fn slot(
        &mut self,
        env: &Env,
        path: &ast::Path,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let entry = self.lookup(env, Namespace::Constructor, path)?;
        let variant = self.variant_of(&entry);
        let VariantSource::Extension(extension) = variant.source else {
            return Err(Problem::NotAnExtension(variant).at(path.span()));
        };
        let kind = ExprKind::Slot(self.core_extension(extension));
        let ty = self.predefined_type("extension_constructor", &[]);
        self.conform(Subject::Expression, Expr { kind, ty, span }, expected)
    }
}

pub(super) fn with_type(expr: Expr) -> (Expr, Type) {
    let ty = expr.ty;
    (expr, ty)
}

/// The part of `expr` that gives it its value.
pub(super) fn result_span(expr: &ast::Expr) -> Span {
    match &expr.kind {
        ast::ExprKind::Block(_, last) => result_span(last),
        _ => expr.span,
    }
}

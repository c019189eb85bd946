//! Hands each form of expression to its file, and checks those that need none of their own.

use crate::core::{Expr, ExprKind};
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
        self.check_fuel(span)?;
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

    /// If nothing is expected yet, the first of several alternatives is the `reason` for the rest.
    pub(super) fn expected_after(&self, expected: Expected, reason: Reason) -> Expected {
        if self.types.is_variable(expected.ty) { reason.expects(expected.ty) } else { expected }
    }

    /// Brings the type of the expression at `span` back to the present level.
    pub(super) fn lower_here(&mut self, ty: Type, span: Span) -> Result<()> {
        let outcome = self.lower(ty, self.context.level);
        outcome.map_err(|clash| Problem::escape(Subject::Expression, ty, clash).at(span))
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
        let Shape::Package(package) = self.expanded_shape(wanted) else {
            return Err(Problem::UnknownPackage(expected.ty).at(span));
        };
        let packed = self.pack(env, module, &package, span)?;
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

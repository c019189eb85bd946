//! The forms of expression that need no file of their own.

use crate::source::Span;
use crate::syntax::ast::{self, Label, Literal};
use crate::typing::checker::{Checker, Context};
use crate::typing::env::{Entry, Env};
use crate::typing::errors::{self, Expected, Problem, Reason, Result, Subject};
use crate::typing::format;
use crate::typing::modules::deferred::Output;
use crate::typing::tree::{Expr, ExprKind, For, Pattern, PatternKind, Statement, VariableId};
use crate::typing::types::{Shape, Type};

impl Checker<'_> {
    pub fn infer(&mut self, env: &Env, expr: &ast::Expr) -> Result<Expr> {
        let unknown = Expected::inferred(self.fresh_type());
        self.check(env, expr, unknown)
    }

    pub fn check(&mut self, env: &Env, expr: &ast::Expr, expected: Expected) -> Result<Expr> {
        use ast::ExprKind as Ast;
        let span = expr.span;
        match &expr.kind {
            Ast::Literal(literal) => self.literal(literal, span, expected),
            Ast::Variable(path) => self.variable(env, path, span, expected),
            Ast::Construct(path, argument) => {
                self.construction(env, path, argument.as_deref(), span, expected)
            }
            Ast::Block(statements, last) => self.block(env, statements, last, span, expected),
            Ast::LetOperator(bindings, body) => {
                self.let_operator(env, bindings, body, span, expected)
            }
            Ast::Function(function) => {
                let context = self.context.in_function(span);
                self.within(context, |this| this.function(env, function, span, expected))
            }
            Ast::Apply(function, arguments) => {
                let call = self.application(env, function, arguments, span)?;
                self.check_size(call.ty, span)?;
                self.conform(Subject::Call(function.span), call, expected)
            }
            Ast::Match(scrutinee, cases) => {
                let scrutinee = self.infer(env, scrutinee)?;
                self.matching(env, scrutinee, cases, span, expected)
            }
            Ast::Try(body, cases) => self.try_with(env, body, cases, span, expected),
            Ast::If(condition, then, otherwise) => {
                self.conditional(env, condition, then, otherwise.as_deref(), span, expected)
            }
            Ast::While(condition, body) => self.while_loop(env, condition, body, span, expected),
            Ast::For(header) => self.for_loop(env, header, span, expected),
            Ast::Tuple(parts) => self.tuple(env, parts, span, expected),
            Ast::Array(elements) => {
                let elements = self.elements(env, elements, Self::array_type, span, expected)?;
                Ok(Expr { kind: ExprKind::Array(elements), ty: expected.ty, span })
            }
            Ast::List(elements) => {
                let elements = self.elements(env, elements, Self::list_type, span, expected)?;
                Ok(Expr { kind: ExprKind::List(elements), ty: expected.ty, span })
            }
            Ast::Record(base, fields) => {
                self.record_value(env, base.as_deref(), fields, span, expected)
            }
            Ast::Field(record, field) => self.field(env, record, field, None, span, expected),
            Ast::SetField(record, field, value) => {
                self.field(env, record, field, Some(value), span, expected)
            }
            Ast::Constraint(inner, annotation) => self.annotated(env, inner, annotation, expected),
            Ast::Coerce(inner, from, to) => {
                self.coercion(env, inner, from.as_deref(), to, expected)
            }
            Ast::NewType(name, body) => self.new_type(env, name, body, expected),
            Ast::Assert(condition) => self.assertion(env, condition, span, expected),
            Ast::Lazy(body) => self.suspension(env, body, span, expected),
            Ast::Unreachable => Ok(Expr { kind: ExprKind::AssertFailure, ty: expected.ty, span }),
        }
    }

    /// Requires a finished expression to have the `expected` type.
    pub(super) fn conform(
        &mut self,
        subject: Subject,
        expr: Expr,
        expected: Expected,
    ) -> Result<Expr> {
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

    fn literal(&mut self, literal: &Literal, span: Span, expected: Expected) -> Result<Expr> {
        if let Literal::String(text) = literal
            && let Some(usage) = self.format_usage(expected.ty)
        {
            let expansion = format::expand(text, span, usage)?;
            let format = self.infer(&Env::default(), &expansion)?;
            return self.conform(Subject::Format, format, expected);
        }
        let (constant, ty) = self.predefined.literal(literal);
        self.conform(
            Subject::Literal,
            Expr { kind: ExprKind::Constant(constant), ty, span },
            expected,
        )
    }

    /// What a string literal is for, if its `expected` type makes it a format.
    fn format_usage(&mut self, expected: Type) -> Option<format::Usage> {
        let Shape::Named(id, arguments) = self.types.expanded_shape(expected) else { return None };
        let device = self.types.expand(*arguments.get(1)?);
        (Some(id) == self.library_type("format6")).then(|| match self.types.shape(device) {
            Shape::Variable(_) => format::Usage::Either,
            Shape::Named(id, _) if Some(*id) == self.library_type("scanner") => {
                format::Usage::Scanning
            }
            _ => format::Usage::Printing,
        })
    }

    fn block(
        &mut self,
        env: &Env,
        statements: &[ast::Statement],
        last: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (mut env, mut output, level) = (env.clone(), Output::local(), self.context.level);
        for statement in statements {
            self.statement(&mut env, statement, &mut output)?;
        }
        let last = self.check(&env, last, expected)?;
        self.context.level = level;
        Ok(block(output.finish(), last, span))
    }

    /// Checks one link of a chain of `let .. in` and `;`, and returns the variables that it binds.
    /// A local module leaves the level deeper, so that its types cannot escape from the chain.
    pub fn statement(
        &mut self,
        env: &mut Env,
        statement: &ast::Statement,
        output: &mut Output,
    ) -> Result<Vec<VariableId>> {
        match statement {
            ast::Statement::Eval(expr) => {
                let expr = self.effect(env, expr)?;
                self.emit(output, [Statement::Eval(expr)]);
            }
            ast::Statement::Let(definition) => {
                let (statements, variables) = self.let_bindings(env, definition)?;
                self.emit(output, statements);
                for (name, entry) in variables.iter().map(|&variable| self.entry_of(variable)) {
                    env.add(name, entry);
                }
                return Ok(variables);
            }
            ast::Statement::Open(module) => {
                let context = self.local_module_context();
                let opened = self.within(context, |this| this.module(env, module, output))?;
                env.open(opened.into_structure(module.span)?);
            }
            ast::Statement::Module(binding) => {
                self.context.level += 1;
                let (scope, qualifier) = (self.context.level, binding.name.name.clone());
                let context = Context { scope, qualifier, ..self.local_module_context() };
                let module =
                    self.within(context, |this| this.module(env, &binding.value, output))?;
                env.add(binding.name.name.clone(), Entry::Module(module));
            }
            ast::Statement::Exception(exception) => {
                let context = self.local_module_context();
                let variant =
                    self.within(context, |this| this.exception(env, exception, output))?;
                env.add(variant.name.clone(), Entry::Constructor(variant));
            }
        }
        Ok(Vec::new())
    }

    fn local_module_context(&self) -> Context {
        Context { runtime_path: None, is_local: true, ..self.context.clone() }
    }

    /// An expression whose result is dropped.
    fn effect(&mut self, env: &Env, expr: &ast::Expr) -> Result<Expr> {
        let expr = self.infer(env, expr)?;
        if matches!(expr.kind, ExprKind::Apply(..))
            && self.should_warn(expr.span)
            && let Shape::Arrow(..) = self.types.expanded_shape(expr.ty)
        {
            let warning = errors::partial_application(self, &expr);
            self.warnings.push(warning);
        }
        Ok(expr)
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
        let then = Box::new(self.check(env, then, expected)?);
        let otherwise = Box::new(self.check(env, otherwise, later)?);
        Ok(Expr { kind: ExprKind::If(condition, then, Some(otherwise)), ty: expected.ty, span })
    }

    /// If nothing is expected yet, the first of several alternatives is the `reason` for the rest.
    pub(super) fn expected_after(&self, expected: Expected, reason: Reason) -> Expected {
        if self.types.is_unknown(expected.ty) { reason.expects(expected.ty) } else { expected }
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
        if !never_ends || self.types.are_identical(unit, expected.ty) {
            return self.of_unit_type(kind, span, expected);
        }
        // `while true do .. done` has any type.
        let endless = Statement::Eval(Expr { kind, ty: unit, span });
        let unreached = Expr { kind: ExprKind::AssertFailure, ty: expected.ty, span };
        Ok(block(vec![endless], unreached, span))
    }

    fn is_constant(&self, expr: &Expr, name: &'static str) -> bool {
        matches!(expr.kind, ExprKind::Construct(id, _) if id == self.predefined_constructor(name))
    }

    fn for_loop(
        &mut self,
        env: &Env,
        header: &ast::For,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let bound = Reason::LoopBound.expects(self.predefined.int);
        let first = self.check(env, &header.first, bound)?;
        let last = self.check(env, &header.last, bound)?;
        let name = match &header.index.kind {
            ast::PatternKind::Variable(name) => name.as_str(),
            _ => "_",
        };
        let index = self.new_variable(name, bound.ty, header.index.span);
        let (mut env, (name, entry)) = (env.clone(), self.entry_of(index));
        env.add(name, entry);
        let (body, is_upward) = (self.effect(&env, &header.body)?, header.is_upward);
        let kind = ExprKind::For(Box::new(For { index, first, last, is_upward, body }));
        self.of_unit_type(kind, span, expected)
    }

    /// The types of the parts of a tuple that is to have the `expected` type.
    pub(super) fn tuple_parts(
        &mut self,
        count: usize,
        subject: Subject,
        span: Span,
        expected: Expected,
    ) -> Result<Vec<Type>> {
        let parts: Vec<_> = (0..count).map(|_| self.fresh_type()).collect();
        let tuple = self.types.tuple(&parts);
        self.require(subject, span, tuple, expected)?;
        Ok(self.types.expanded_shape(expected.ty).parts().to_vec())
    }

    fn tuple(
        &mut self,
        env: &Env,
        parts: &[ast::Expr],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let types = self.tuple_parts(parts.len(), Subject::Expression, span, expected)?;
        let parts =
            parts.iter().zip(types).map(|(part, ty)| self.check(env, part, expected.part(ty)));
        Ok(Expr { kind: ExprKind::Tuple(parts.collect::<Result<_>>()?), ty: expected.ty, span })
    }

    /// The elements of a list or an array.
    fn elements(
        &mut self,
        env: &Env,
        elements: &[ast::Expr],
        container: fn(&mut Self, Type) -> Type,
        span: Span,
        expected: Expected,
    ) -> Result<Vec<Expr>> {
        let element = self.fresh_type();
        let container = container(self, element);
        self.require(Subject::Expression, span, container, expected)?;
        let mut expected = expected.part(element);
        let mut checked = Vec::with_capacity(elements.len());
        for element in elements {
            let later = self.expected_after(expected, Reason::Element(element.span));
            checked.push(self.check(env, element, expected)?);
            expected = later;
        }
        Ok(checked)
    }

    fn annotated(
        &mut self,
        env: &Env,
        inner: &ast::Expr,
        annotation: &ast::Type,
        expected: Expected,
    ) -> Result<Expr> {
        let ty = self.written_type(env, annotation)?;
        let inner = self.argument(env, inner, Reason::Annotation(annotation.span).expects(ty))?;
        self.conform(Subject::Expression, Expr { ty, ..inner }, expected)
    }

    fn coercion(
        &mut self,
        env: &Env,
        inner: &ast::Expr,
        from: Option<&ast::Type>,
        to: &ast::Type,
        expected: Expected,
    ) -> Result<Expr> {
        let unknown = Expected::inferred(self.fresh_type());
        let inner = match from {
            Some(from) => self.annotated(env, inner, from, unknown)?,
            None => self.check(env, inner, unknown)?,
        };
        let target = Reason::Annotation(to.span).expects(self.written_type(env, to)?);
        if let Err(clash) = self.types.coerce(inner.ty, target.ty, inner.span) {
            let (subject, found) = (Subject::Expression, inner.ty);
            return Err(
                Problem::Mismatch { subject, found, expected: target, clash }.at(inner.span)
            );
        }
        self.conform(Subject::Expression, Expr { ty: target.ty, ..inner }, expected)
    }

    fn new_type(
        &mut self,
        env: &Env,
        name: &ast::Ident,
        body: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        let (mut env, mut context) = (env.clone(), self.context.clone());
        context.level += 1;
        let local = self.types.add(Shape::Rigid(name.name.clone()), context.level);
        context.local_types.push(local);
        env.add(name.name.clone(), Entry::LocalType(local));
        let body = self.within(context, |this| this.infer(&env, body))?;
        self.types.release(local);
        self.conform(Subject::Expression, body, expected)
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
            return Ok(failure(expected.ty));
        }
        let unit = self.unit_type();
        let success = Box::new(self.construct("()", Vec::new(), unit, span));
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
        let make = self.library_expr("Mlc_lazy", "make", span)?;
        let (thunk, ty) = self.split_arrow(make.ty, &Label::None, span)?;
        let (unit, result) = self.split_arrow(thunk, &Label::None, span)?;
        self.require(Subject::Expression, span, ty, expected)?;
        let body = self.check(env, body, expected.part(result))?;
        let is_ready = match &body.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => true,
            ExprKind::External(_) | ExprKind::Function(_) => true,
            ExprKind::Construct(_, parts) | ExprKind::List(parts) => parts.is_empty(),
            _ => false,
        };
        if is_ready {
            let from_val = self.library_expr("Mlc_lazy", "from_val", span)?;
            let arrow = self.types.arrow(Label::None, result, ty);
            self.require(Subject::Expression, span, from_val.ty, Expected::inferred(arrow))?;
            return Ok(Expr { kind: ExprKind::Apply(Box::new(from_val), vec![body]), ty, span });
        }
        let parameter = Pattern { kind: PatternKind::Any, ty: unit, span };
        let thunk = Expr { kind: ExprKind::function(parameter, body), ty: thunk, span };
        Ok(Expr { kind: ExprKind::Apply(Box::new(make), vec![thunk]), ty, span })
    }
}

pub(super) fn block(statements: Vec<Statement>, last: Expr, span: Span) -> Expr {
    if statements.is_empty() {
        return last;
    }
    Expr { ty: last.ty, kind: ExprKind::Block(statements, Box::new(last)), span }
}

/// The part of `expr` that gives it its value.
pub(super) fn result_span(expr: &ast::Expr) -> Span {
    match &expr.kind {
        ast::ExprKind::Block(_, last) => result_span(last),
        _ => expr.span,
    }
}

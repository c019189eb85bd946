//! Replaces each node's class by its ground type, and writes a cast wherever a value moves between
//! types that are stored differently. One side of a cast is always a number or an enumeration.
//!
//! ```text
//! Box (x +. 1.0)              =>    Box (x +. 1.0 :> uniform)
//! match b with Box (y : float)      match b with Box (%identity -> (y : float))
//! ```

use super::Graph;
use crate::core::*;
use crate::specialise::primitives::{RETYPE, our_name, tie_operands};
use crate::specialise::{Form, Ground, Grounds, Part};
use std::rc::Rc;

impl Graph {
    pub(super) fn cast_statements(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            match statement {
                Statement::Eval(expr) => _ = self.settle_expr(expr),
                Statement::Let(binding) => self.cast_binding(binding),
                Statement::LetRec(bindings) => {
                    bindings.iter_mut().for_each(|it| self.cast_binding(it))
                }
                _ => {}
            }
        }
    }

    fn cast_binding(&mut self, binding: &mut Binding) {
        let mut ty = self.settle_expr(&mut binding.value);
        if let Some(variable) = binding.variable() {
            ty = self.layout_of(self.variables[variable]);
            self.cast(&mut binding.value, ty);
        }
        self.expect_pattern(&mut binding.pattern, ty);
    }

    fn expect(&mut self, expr: &mut Expr, expected: Ground) {
        self.settle_expr(expr);
        self.cast(expr, expected);
    }

    fn cast(&mut self, expr: &mut Expr, ty: Ground) {
        if !self.types.are_stored_alike(expr.ty, ty) {
            *expr = Expr { span: expr.span, ty, kind: ExprKind::Cast(Box::new(expr.take())) };
        }
    }

    /// Settles a record or a function. Only dead code, or a cast, makes it a number.
    fn settle_object(&mut self, expr: &mut Expr) -> Ground {
        let ty = self.settle_expr(expr);
        if self.types.is_scalar(ty) {
            self.cast(expr, Grounds::UNIFORM);
        }
        expr.ty
    }

    fn settle_expr(&mut self, expr: &mut Expr) -> Ground {
        let mut ty = self.layout_of(expr.ty);
        if let Some(branch) = self.chosen_branch(expr) {
            *expr = branch;
            self.expect(expr, ty);
            return expr.ty;
        }
        match &mut expr.kind {
            ExprKind::Block(statements, result) => {
                self.cast_statements(statements);
                self.expect(result, ty);
            }
            ExprKind::Function(function) => {
                let (parameters, result) = self.types.split_arrows(ty, function.parameters.len());
                for (pattern, parameter) in function.parameters.iter_mut().zip(parameters) {
                    self.expect_pattern(pattern, parameter);
                }
                self.expect(&mut function.body, result);
            }
            ExprKind::Apply(function, _) if function.external().is_some_and(|it| it.arity > 0) => {
                return self.settle_external(expr);
            }
            ExprKind::Apply(function, arguments) => {
                let function = self.settle_object(function);
                let (parameters, result) = self.types.split_arrows(function, arguments.len());
                self.expect_all(arguments, &parameters);
                ty = result;
            }
            ExprKind::Match(matching) => {
                let scrutinee = self.settle_expr(&mut matching.scrutinee);
                self.cast_cases(&mut matching.cases, scrutinee, ty);
                self.cast_cases(&mut matching.exception_cases, Grounds::EXTENSIBLE, ty);
            }
            ExprKind::Try(body, handlers) => {
                self.expect(body, ty);
                self.cast_cases(handlers, Grounds::EXTENSIBLE, ty);
            }
            ExprKind::If(condition, if_true, if_false) => {
                self.expect(condition, Grounds::BOOL);
                self.expect(if_true, ty);
                if_false.iter_mut().for_each(|if_false| self.expect(if_false, ty));
            }
            ExprKind::While(condition, body) => {
                self.expect(condition, Grounds::BOOL);
                self.settle_expr(body);
            }
            ExprKind::For(header) => {
                self.expect(&mut header.first, Grounds::INT);
                self.expect(&mut header.last, Grounds::INT);
                self.settle_expr(&mut header.body);
            }
            ExprKind::Tuple(parts) => {
                let case = self.types.tuple_case(parts.len());
                self.expect_all(parts, &self.types.fields(ty, case));
            }
            ExprKind::Construct(case, fields) => {
                self.expect_all(fields, &self.types.fields(ty, *case))
            }
            ExprKind::List(items) => {
                let item = self.types.part(ty, Part::Field(self.types.list_cases[1], 0));
                items.iter_mut().for_each(|it| self.expect(it, item));
            }
            ExprKind::Array(items) => {
                let element = self.types.part(ty, Part::Element);
                items.iter_mut().for_each(|it| self.expect(it, element));
            }
            ExprKind::Field(record, case, field) => {
                let owner = self.settle_object(record);
                ty = self.types.part(owner, Part::Field(*case, *field));
            }
            ExprKind::Copy(record, _) => self.expect(record, ty),
            ExprKind::SetField(record, case, field, value) => {
                let owner = self.settle_object(record);
                self.expect(value, self.types.part(owner, Part::Field(*case, *field)));
            }
            _ => {}
        }
        expr.ty = ty;
        ty
    }

    fn expect_all(&mut self, exprs: &mut [Expr], types: &[Ground]) {
        exprs.iter_mut().zip(types).for_each(|(expr, &ty)| self.expect(expr, ty));
    }

    fn settle_external(&mut self, expr: &mut Expr) -> Ground {
        let ExprKind::Apply(function, arguments) = &mut expr.kind else { return expr.ty };
        let symbol = function.external().map(|it| it.symbol.clone()).unwrap_or_default();
        let (parameters, result) = self.signatures[function.ty.index()].clone();
        let mut parameters: Vec<_> = parameters.into_iter().map(|it| self.layout_of(it)).collect();
        let mut result = self.layout_of(result);
        let element_of = |array| self.types.part(array, Part::Element);
        tie_operands(our_name(&symbol), &mut parameters, &mut result, Grounds::UNIFORM, element_of);
        self.expect_all(arguments, &parameters);
        function.ty = self.types.arrows(&parameters, result);
        expr.ty = result;
        match symbol.as_str() {
            RETYPE => {
                let keeps_original = self.types.is_uniform(parameters[0]);
                *expr = arguments.swap_remove(usize::from(!keeps_original));
                self.cast(expr, result);
            }
            "%sequand" | "%sequor" if result != Grounds::BOOL => {
                let (second, first) =
                    (Box::new(arguments.remove(1)), Box::new(arguments.remove(0)));
                let known = ExprKind::Construct(
                    self.types.bool_cases[usize::from(symbol == "%sequor")],
                    Vec::new(),
                );
                let mut known = Box::new(Expr { kind: known, ty: Grounds::BOOL, span: expr.span });
                self.cast(&mut known, result);
                let (if_true, if_false) =
                    if symbol == "%sequor" { (known, second) } else { (second, known) };
                expr.kind = ExprKind::If(first, if_true, Some(if_false));
            }
            _ => {}
        }
        expr.ty
    }

    fn cast_cases(&mut self, cases: &mut [Case], scrutinee: Ground, result: Ground) {
        for case in cases {
            self.expect_pattern(&mut case.pattern, scrutinee);
            case.guard.iter_mut().for_each(|guard| self.expect(guard, Grounds::BOOL));
            self.expect(&mut case.body, result);
        }
    }

    fn expect_pattern(&mut self, pattern: &mut Pattern, matched: Ground) {
        let mut ty = self.layout_of(pattern.ty);
        match &mut pattern.kind {
            PatternKind::Any => ty = matched,
            PatternKind::Variable(_) | PatternKind::Constant(_) | PatternKind::CharRange(..) => {}
            PatternKind::Alias(inner, _) => self.expect_pattern(inner, ty),
            PatternKind::Tuple(parts) => {
                let case = self.types.tuple_case(parts.len());
                self.expect_fields(parts, ty, case);
                pattern.kind = PatternKind::Construct(case, std::mem::take(parts));
            }
            PatternKind::Construct(case, fields) => self.expect_fields(fields, ty, *case),
            PatternKind::Array(items) => {
                let element = self.types.part(ty, Part::Element);
                items.iter_mut().for_each(|it| self.expect_pattern(it, element));
            }
            PatternKind::Or(choices) => {
                ty = matched;
                choices.iter_mut().for_each(|it| self.expect_pattern(it, matched));
            }
            PatternKind::View(function, inner) => {
                let function = self.settle_object(function);
                self.expect_pattern(inner, self.types.part(function, Part::Result));
                ty = self.types.part(function, Part::Argument);
            }
        }
        pattern.ty = ty;
        if !self.types.are_stored_alike(ty, matched) {
            let span = pattern.span;
            let identity = ExprKind::External(Rc::new(External::primitive("%identity", 1, span)));
            let cast =
                Expr { kind: identity, ty: self.types.intern(Form::Arrow(matched, ty)), span };
            let inner =
                std::mem::replace(pattern, Pattern { kind: PatternKind::Any, ty: matched, span });
            pattern.kind = PatternKind::View(Box::new(cast), Box::new(inner));
        }
    }

    fn expect_fields(&mut self, fields: &mut [Pattern], owner: Ground, case: ConstructorId) {
        for (field, ty) in fields.iter_mut().zip(self.types.fields(owner, case)) {
            self.expect_pattern(field, ty);
        }
    }
}

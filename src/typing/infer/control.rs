//! `if`, loops and `assert`.

use super::build::block;
use super::expression::result_span;
use crate::core::{Expr, ExprKind, For, Statement};
use crate::diagnostic::Warning;
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Reason, Result, Subject};

impl Checker<'_> {
    pub(super) fn condition(&mut self, env: &Env, condition: &ast::Expr) -> Result<Expr> {
        let expected = Reason::Condition.expects(self.bool_type());
        self.check(env, condition, expected)
    }

    pub(super) fn conditional(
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

    pub(super) fn while_loop(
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
        let ExprKind::Construct(id, _) = expr.kind else { return false };
        self.core_types().constructors[id].name == name
    }

    pub(super) fn for_loop(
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

    pub(super) fn assertion(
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
}

//! Binding operators.
//!
//! `let* p = a and* q = b in body` is `( let* ) (( and* ) a b) (fun (p, q) -> body)`.

use super::application::apply;
use super::expression::block;
use crate::source::Span;
use crate::syntax::ast::{self, Label};
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Reason, Result, Subject};
use crate::typing::tree::{Expr, ExprKind};
use crate::typing::types::Type;

impl Checker<'_> {
    pub(super) fn let_operator(
        &mut self,
        env: &Env,
        bindings: &[ast::OperatorBinding],
        body: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (bind, [mut left, continuation], ty) =
            self.binding_operator(env, &bindings[0].operator)?;
        let mut pairings = Vec::new();
        for binding in bindings[1..].iter().rev() {
            let (pair, [first, second], result) = self.binding_operator(env, &binding.operator)?;
            self.require(Subject::Call(pair.span), pair.span, result, left)?;
            pairings.push((binding, pair, second, result));
            left = first;
        }
        // The operands are evaluated from left to right.
        let (mut statements, mut pattern) = (Vec::new(), bindings[0].pattern.clone());
        let mut value = self.check(env, &bindings[0].value, left)?;
        for (binding, pair, second, result) in pairings.into_iter().rev() {
            let first = self.evaluate_now(value, &mut statements);
            value =
                apply(pair, vec![first, self.check(env, &binding.value, second)?], result, span);
            let span = pattern.span.to(binding.pattern.span);
            pattern = ast::Pattern {
                kind: ast::PatternKind::Tuple(vec![pattern, binding.pattern.clone()]),
                span,
            };
        }
        let (parameter, result) = self.split_arrow(continuation.ty, &Label::None, span)?;
        let mut inner = env.clone();
        let parameter = self.open_pattern(&mut inner, &pattern, continuation.part(parameter))?;
        let body = self.check(&inner, body, continuation.part(result))?;
        let kind = ExprKind::function(parameter, body);
        let call = apply(bind, vec![value, Expr { kind, ty: continuation.ty, span }], ty, span);
        self.conform(Subject::Expression, block(statements, call, span), expected)
    }

    /// A binding operator, what it expects of its two operands, and its result.
    fn binding_operator(
        &mut self,
        env: &Env,
        name: &ast::Ident,
    ) -> Result<(Expr, [Expected; 2], Type)> {
        let (operator, _) = self.any_variable(env, &name.clone().into(), name.span)?;
        let (first, rest) = self.split_arrow(operator.ty, &Label::None, name.span)?;
        let (second, result) = self.split_arrow(rest, &Label::None, name.span)?;
        let operand = |position, ty| Reason::Argument { function: name.span, position }.expects(ty);
        Ok((operator, [operand(0, first), operand(1, second)], result))
    }
}

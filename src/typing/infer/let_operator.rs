//! Binding operators.
//!
//! `let* p = a and* q = b in body` is `( let* ) (( and* ) a b) (fun (p, q) -> body)`.

use super::build::block;
use crate::core::{Expr, Pattern};
use crate::source::Span;
use crate::syntax::ast::{self, Label};
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Reason, Result, Subject};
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
        let (mut parameter, result) = (self.fresh_type(), self.fresh_type());
        for _ in &bindings[1..] {
            let operand = self.fresh_type();
            parameter = self.tuple_type(&[parameter, operand]);
        }
        let arrow = self.arrow_type(Label::None, parameter, result);
        self.require(Subject::Expression, span, arrow, continuation)?;
        let mut pairings = Vec::new();
        for binding in bindings[1..].iter().rev() {
            let (pair, [first, second], result) = self.binding_operator(env, &binding.operator)?;
            pairings.push((binding, pair, second, result, left));
            left = first;
        }
        // The operands are evaluated from left to right.
        let (mut statements, mut pattern) = (Vec::new(), bindings[0].pattern.clone());
        let mut value = self.check(env, &bindings[0].value, left)?;
        for (binding, pair, second, result, wanted) in pairings.into_iter().rev() {
            let operands = vec![
                self.evaluate_now(value, &mut statements),
                self.check(env, &binding.value, second)?,
            ];
            self.require(Subject::Call(pair.span), pair.span, result, wanted)?;
            value = self.applied(pair, operands, result, span);
            let span = pattern.span.to(binding.pattern.span);
            pattern = ast::Pattern {
                kind: ast::PatternKind::Tuple(vec![pattern, binding.pattern.clone()]),
                span,
            };
        }
        let branch =
            self.branches(env, &[&pattern], continuation.part(parameter), false)?.remove(0);
        let body = self.in_branch(
            &branch.scope,
            continuation.part(result),
            |this, env, expected, unpacking| {
                Ok(block(unpacking, this.check(env, body, expected)?, body.span))
            },
        )?;
        self.check_binding(&branch.pattern, parameter)?;
        // OCaml's `Match_failure` names the body.
        let pattern = Pattern { span: body.span, ..branch.pattern };
        let function = Expr { ty: arrow, ..self.lambda(Label::None, pattern, body, span) };
        let call = self.applied(bind, vec![value, function], ty, span);
        self.conform(Subject::Expression, block(statements, call, span), expected)
    }

    /// A binding operator, what it expects of its two operands, and its result.
    fn binding_operator(
        &mut self,
        env: &Env,
        name: &ast::Ident,
    ) -> Result<(Expr, [Expected; 2], Type)> {
        let (operator, subject) = self.any_variable(env, &name.clone().into(), name.span)?;
        let [first, second, result] = [(); 3].map(|_| self.fresh_type());
        let rest = self.arrow_type(Label::None, second, result);
        let binary = Expected::inferred(self.arrow_type(Label::None, first, rest));
        let operand = |position, ty| Reason::Argument { function: name.span, position }.expects(ty);
        Ok((
            self.conform(subject, operator, binary)?,
            [operand(0, first), operand(1, second)],
            result,
        ))
    }
}

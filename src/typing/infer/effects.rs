//! Handlers of effects, which become a call of the library.
//!
//! ```ocaml
//! match e with x -> a | exception E -> b | effect F, k -> c
//! ```
//! becomes
//! ```ocaml
//! Mlc_effect.handle (fun () -> e)
//!   (function x -> a)
//!   (function E -> b | other -> raise other)
//!   (fun performed k -> match performed with
//!     | F -> Mlc_effect.run_case (fun k -> c) k
//!     | _ -> Mlc_effect.forward performed k)
//! ```

use super::build::{matching, wildcard};
use super::cases::Cases;
use crate::core::{Case, Expr, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, Label};
use crate::typing::checker::Checker;
use crate::typing::declared::Nature;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Result};
use crate::typing::types::Type;

impl Checker<'_> {
    /// With no cases for values, the result of `body` is that of the whole.
    pub(super) fn handle_effects(
        &mut self,
        env: &Env,
        body: Expr,
        Cases { values, mut exceptions }: Cases,
        effects: &[&ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (ty, raised) = (self.instance(expected.ty), self.exn_type());
        let (result, raised) =
            (self.new_variable("result", body.ty, span), self.new_variable("raised", raised, span));
        let on_value = match values.is_empty() {
            true => Expr { ty, ..self.read(result, span) },
            false => matching(self.read(result, span), values, ty, span),
        };
        exceptions.push(self.fallback("Stdlib", "raise", &[raised], ty, span)?);
        let on_exception = matching(self.read(raised, span), exceptions, ty, span);
        let arguments = vec![
            self.thunk(body, span),
            self.lambda(Label::None, self.binder(result, span), on_value, span),
            self.lambda(Label::None, self.binder(raised, span), on_exception, span),
            self.deeper(|this| this.effect_handler(env, effects, ty, span, expected))?,
        ];
        self.library_call("Mlc_effect", "handle", arguments, ty, span)
    }

    /// A last case, which passes `variables` to a function of the library.
    fn fallback(
        &mut self,
        module: &str,
        name: &str,
        variables: &[VariableId],
        ty: Type,
        span: Span,
    ) -> Result<Case> {
        let pattern = wildcard(self.variables[variables[0]].ty, span);
        let arguments = variables.iter().map(|&variable| self.read(variable, span)).collect();
        Ok(Case {
            pattern,
            guard: None,
            body: self.library_call(module, name, arguments, ty, span)?,
        })
    }

    fn effect_handler(
        &mut self,
        env: &Env,
        effects: &[&ast::Case],
        ty: Type,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let answer =
            self.new_local_type(&"%eff".into(), span, self.context.level, Nature::LocallyAbstract);
        let answer = self.named_type(answer, &[]);
        let effect = self.predefined_type("eff", &[answer]);
        let resumption = self.predefined_type("continuation", &[answer, ty]);
        let (performed, rest) = (
            self.new_variable("performed", effect, span),
            self.new_variable("k", resumption, span),
        );
        let (mut patterns, mut continuations) = (Vec::new(), Vec::new());
        for case in effects {
            let ast::PatternKind::Effect(pattern, continuation) = &case.pattern.kind else {
                continue;
            };
            let name = match &continuation.kind {
                ast::PatternKind::Variable(name) => name.as_str(),
                ast::PatternKind::Any => "_",
                _ => return Err(Problem::ContinuationPattern.at(continuation.span)),
            };
            patterns.push(&**pattern);
            let variable = self.new_variable(name, resumption, continuation.span);
            continuations.push((variable, continuation.span));
        }
        let mut cases = Vec::new();
        for branch in self.branches(env, &patterns, Expected::inferred(effect), false)? {
            let (written, (continuation, place)) =
                (effects[branch.position], continuations[branch.position]);
            branch.scope.bound.require_absent(&self.variables[continuation].name, place)?;
            let case = self.case(branch, written, &[continuation], expected)?;
            let body = self.lambda(Label::None, self.binder(continuation, span), case.body, span);
            let arguments = vec![body, self.read(rest, span)];
            let body = self.library_call("Mlc_effect", "run_case", arguments, ty, span)?;
            cases.push(Case { body, ..case });
        }
        cases.push(self.fallback("Mlc_effect", "forward", &[performed, rest], ty, span)?);
        let body = matching(self.read(performed, span), cases, ty, span);
        let body = self.lambda(Label::None, self.binder(rest, span), body, span);
        Ok(self.lambda(Label::None, self.binder(performed, span), body, span))
    }
}

//! Values that must be polymorphic: a field or a method whose type has its own variables.
//!
//! ```ocaml
//! type t = { id : 'a. 'a -> 'a }
//! { id = fun x -> x }      (* accepted *)
//! { id = succ }            (* refused: its `'a` has become `int` *)
//! ```
//!
//! The value is checked one level deeper, against a fresh instance. It is general enough if each
//! variable of that instance is still a variable afterwards, and can be generalised.

use crate::core::Expr;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Result};
use crate::typing::types::{Shape, Type};

impl Checker<'_> {
    /// Checks the body of a method. It runs at each call, so the value restriction does not apply.
    pub fn check_method(
        &mut self,
        env: &Env,
        body: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        self.check_polymorphic(env, body, expected, false)
    }

    pub(super) fn check_field(
        &mut self,
        env: &Env,
        value: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        self.check_polymorphic(env, value, expected, true)
    }

    /// Checks `value` against a type that may be polymorphic.
    fn check_polymorphic(
        &mut self,
        env: &Env,
        value: &ast::Expr,
        expected: Expected,
        is_stored: bool,
    ) -> Result<Expr> {
        match self.types.shape(expected.ty) {
            Shape::Poly(_, variables) if !variables.is_empty() => {}
            Shape::Poly(body, _) => {
                return self.check_argument(env, value, Expected { ty: *body, ..expected });
            }
            _ => return self.check_argument(env, value, expected),
        }
        let (variables, ty, value) = self.deeper(|this| {
            let (variables, ty) = this.instance_poly(expected.ty, true);
            this.check_argument(env, value, Expected { ty, ..expected })
                .map(|it| (variables, ty, it))
        })?;
        if is_stored {
            self.restrict(&value, ty);
        }
        self.generalise(ty);
        self.check_generality(&value, ty, &variables, expected)?;
        Ok(value)
    }

    /// Requires the `variables` of an annotation to have stayed general in `ty`, the type of `value`.
    pub(super) fn check_generality(
        &mut self,
        value: &Expr,
        ty: Type,
        variables: &[Type],
        wanted: Expected,
    ) -> Result<()> {
        variables.iter().for_each(|&variable| self.generalise(variable));
        // They must not have leaked into a variable that the annotation does not bind, either.
        self.generalise(wanted.ty);
        let annotation = self.instance(wanted.ty);
        let (copies, agrees) = self.deeper(|this| {
            let (copies, (_, general)) = (
                this.instances(&[&[ty], variables].concat()),
                this.instance_poly(annotation, true),
            );
            let agrees = this.unify(copies[0], general).is_ok();
            (copies, agrees)
        });
        copies.iter().for_each(|&copy| self.generalise(copy));
        let (found, is_general) = self.polyfy(copies[0], &copies[1..]);
        if is_general && agrees {
            return Ok(());
        }
        let is_weak =
            |variable: &Type| self.inference.weak.contains(&self.types.resolve(*variable));
        let problem = match variables.iter().any(is_weak) && !self.is_nonexpansive(value) {
            true => Problem::NotGeneralisable,
            false => Problem::LessGeneral(found, wanted),
        };
        Err(problem.at(value.span))
    }
}

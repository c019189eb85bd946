//! Expressions whose types are written: `(e : t)`, `(e :> t)` and `(e : s :> t)`.

use super::build::cast;
use crate::core::Expr;
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Reason, Result, Subject};

impl Checker<'_> {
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

    pub(super) fn coercion(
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
}

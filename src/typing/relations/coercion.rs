//! The types of `(e :> t)` and `(e : s :> t)`.

use super::subtype::Condition;
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::types::Type;

impl Checker<'_> {
    /// The two types of `(e : from :> to)`.
    pub fn coerce_between(
        &mut self,
        env: &Env,
        from: &ast::Type,
        to: &ast::Type,
        span: Span,
    ) -> Result<(Type, Type)> {
        let (from, from_variables) = self.deeper(|this| this.delayed_annotation(env, from))?;
        let (to, to_variables) = self.deeper(|this| this.delayed_annotation(env, to))?;
        // The equations that prove the subtyping must not mark the types that are returned.
        self.generalise_structure(from);
        self.generalise_structure(to);
        let (source, target) = (self.instance(from), self.instance(to));
        let conditions = self.subtype_conditions(source, target);
        self.connect(from_variables)?;
        self.connect(to_variables)?;
        self.require_subtype(conditions, from, to, span)?;
        Ok((from, to))
    }

    /// The type of `(e :> to)`, where `e` has the type `found`. If either type has variables, the
    /// subtyping is not checked but guessed.
    pub fn coerce_to(
        &mut self,
        env: &Env,
        found: Type,
        is_generalisable: bool,
        to: &ast::Type,
        span: Span,
    ) -> Result<Type> {
        let (target, variables) = self.delayed_annotation(env, to)?;
        let is_exact = self.is_ground(found) && self.is_ground(target);
        if is_exact && is_generalisable {
            let conditions = self.subtype_conditions(found, target);
            self.connect(variables)?;
            self.require_subtype(conditions, found, target, span)?;
            return Ok(target);
        }
        let (enlarged, is_approximate) = self.enlarge(env, target);
        self.check_fuel(span)?;
        self.connect(variables)?;
        match self.attempt(|this| this.unify_at(found, enlarged, span)) {
            Ok(()) => {}
            Err(_) if is_exact => {
                let conditions = self.subtype_conditions(found, target);
                self.require_subtype(conditions, found, target, span)?;
            }
            Err(clash) => {
                let needs_source = is_approximate || !self.types.is_variable(found);
                return Err(
                    DeclarationProblem::NotSubtype { found, target, clash, needs_source }.at(span)
                );
            }
        }
        Ok(target)
    }

    /// Whether `ty` has no variables, but for any that an abbreviation ignores.
    fn is_ground(&mut self, ty: Type) -> bool {
        if self.types.free_variables(&[ty]).is_empty() {
            return true;
        }
        let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop().map(|ty| self.types.resolve(ty)) {
            if !seen.insert(ty) || self.types.free_variables(&[ty]).is_empty() {
                continue;
            }
            if self.types.is_variable(ty) {
                return false;
            }
            let mut parts = self.types.parts(ty);
            if let Some(path) = self.types.head(ty)
                && self.type_declaration(path).is_some_and(|it| it.is_abstract())
            {
                let mut variances = self.variances(path, parts.len()).into_iter();
                parts.retain(|_| variances.next().is_some_and(|variance| !variance.is_unused()));
            }
            pending.extend(parts);
        }
        true
    }

    fn require_subtype(
        &mut self,
        conditions: Vec<Condition>,
        found: Type,
        target: Type,
        span: Span,
    ) -> Result<()> {
        self.enforce(conditions).map_err(|clash| {
            DeclarationProblem::NotSubtype { found, target, clash, needs_source: false }.at(span)
        })
    }
}

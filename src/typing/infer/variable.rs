//! Uses of variables, and the names that mean something only when nothing else binds them.

use super::build::cast;
use crate::core::{Expr, ExprKind};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Path};
use crate::typing::checker::Checker;
use crate::typing::env::{Access, Entry, Env, Namespace};
use crate::typing::errors::{Expected, Problem, Result, Subject};
use crate::typing::lookup::Place;
use crate::typing::modules::deferred::Role;
use crate::typing::signatures::Value;

impl Checker<'_> {
    pub(super) fn variable(
        &mut self,
        env: &Env,
        path: &Path,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (mut expr, subject) = self.any_variable(env, path, span)?;
        if self.is_inline_record(expr.ty) {
            return Err(Problem::InlineRecordEscapes.at(span));
        }
        // Under `a = int`, unifying could turn `int -> string` into `a -> string`. But the type of an
        // external says how it is called, so a copy takes its place.
        if expr.external().is_some_and(|it| it.arity > 0) && !self.context.equations.is_empty() {
            let copy = self.shielded(expr.ty);
            expr = cast(expr, copy);
        }
        self.conform(subject, expr, expected)
    }

    /// A variable, even one that holds an inline record.
    pub fn any_variable(&mut self, env: &Env, path: &Path, span: Span) -> Result<(Expr, Subject)> {
        let (place, name) = (self.place(env, &path.modules)?, &path.last);
        match self.find_at(&place, Namespace::Value, &name.name) {
            Some(Entry::Value(value, access)) => {
                self.note_mention(value.span);
                let mut expr = self.use_value(&name.name, &value, &access, span)?;
                if self.role(&expr) == Some(Role::TakesInt) && self.is_users_own(span) {
                    expr = self.lenient_print_char(expr);
                }
                Ok((expr, Subject::Variable(value.span)))
            }
            Some(Entry::ObjectVariable(variable)) => {
                Ok((self.object_variable(&variable, name)?, Subject::Expression))
            }
            _ => Ok((self.otherwise_unbound(&place, name, span)?, Subject::Expression)),
        }
    }

    /// A value of the library that some construct of the language stands for.
    pub fn library_expr(&mut self, module: &str, name: &str, span: Span) -> Result<Expr> {
        self.library_value(module, &name.into(), span)?.ok_or_else(|| {
            Problem::Unreadable(format!("the library has no `{module}.{name}`")).at(span)
        })
    }

    pub fn library_value(&mut self, module: &str, name: &Name, span: Span) -> Result<Option<Expr>> {
        let Some(module) = self.library_unit(&module.into(), span)? else { return Ok(None) };
        self.require_structure(module, span)?;
        match self.members(module, Namespace::Value, name).first() {
            Some(Entry::Value(value, access)) => {
                self.use_value(name, value, access, span).map(Some)
            }
            _ => Ok(None),
        }
    }

    pub fn use_value(
        &mut self,
        name: &Name,
        value: &Value,
        access: &Access,
        span: Span,
    ) -> Result<Expr> {
        let mut scheme = self.scheme(value)?;
        // An equation can be applied to a variable from outside its case, but only to this use of it.
        let first_inside = self.context.variables_before_equations;
        if !matches!(access, Access::Variable(it) if it.index() >= first_inside) {
            scheme = self.shielded(scheme);
        }
        let kind = match (&value.external, access) {
            (Some(external), _) => self.external_value(external, span)?,
            (None, Access::Variable(variable)) => ExprKind::Variable(*variable),
            (None, Access::Member(module)) => {
                ExprKind::Member(self.core_module_path(*module), name.clone())
            }
            (None, Access::Deferred(deferred, index)) => {
                ExprKind::Variable(self.force(deferred, *index)?)
            }
            // Only `module type of` can have an expression in a signature, and that never runs.
            (None, Access::Specified) => ExprKind::AssertFailure,
        };
        Ok(Expr { kind, ty: self.instance(scheme), span })
    }

    fn otherwise_unbound(&mut self, place: &Place, name: &ast::Ident, span: Span) -> Result<Expr> {
        if place.module.is_none()
            && !self.is_library(span)
            && let Some(value) = self.mincaml_value(&name.name, span)?
        {
            return Ok(value);
        }
        Err(self.unbound(place, Namespace::Value, name))
    }
}

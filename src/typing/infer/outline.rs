//! As much of a recursive definition's type as its text shows.
//!
//! Its own body, and those of its group, must know its labels before it has been checked:
//!
//! ```ocaml
//! let rec count ?(from = 0) list = match list with [] -> from | _ :: rest -> 1 + count rest
//! ```

use crate::syntax::ast::{self, FunctionBody, Label};
use crate::typing::checker::Checker;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::types::Type;

impl Checker<'_> {
    pub fn outline_of_value(&mut self, env: &Env, value: &ast::Expr) -> Result<Type> {
        use ast::ExprKind as Ast;
        match &value.kind {
            Ast::Function(function) => self.outline_of_function(env, function),
            Ast::Block(statements, last)
                if statements
                    .iter()
                    .all(|it| matches!(it, ast::Statement::Eval(_) | ast::Statement::Let(_))) =>
            {
                self.outline_of_value(env, last)
            }
            Ast::Match(_, cases) if !cases.is_empty() => self.outline_of_value(env, &cases[0].body),
            Ast::Try(first, _) | Ast::If(_, first, _) => self.outline_of_value(env, first),
            Ast::Tuple(parts) => {
                let parts: Result<Vec<Type>> =
                    parts.iter().map(|it| self.outline_of_value(env, it)).collect();
                Ok(self.tuple_type(&parts?))
            }
            Ast::Constraint(inner, annotation) => {
                let (found, written) =
                    (self.outline_of_value(env, inner)?, self.outline_of_type(env, annotation)?);
                // If they disagree, checking the value will say so, and at a better place.
                Ok(if self.attempt(|this| this.unify(found, written)).is_ok() {
                    written
                } else {
                    self.fresh_type()
                })
            }
            Ast::Coerce(_, _, target) => self.outline_of_type(env, target),
            _ => Ok(self.fresh_type()),
        }
    }

    fn outline_of_function(&mut self, env: &Env, function: &ast::Function) -> Result<Type> {
        let visible = function.new_types.first().map(|(before, _)| *before);
        let mut ty = match &function.body {
            _ if visible.is_some() => self.fresh_type(),
            FunctionBody::Expr(body) => self.outline_of_value(env, body)?,
            FunctionBody::Cases { annotation: Some(annotation), .. } => {
                self.outline_of_type(env, annotation)?
            }
            FunctionBody::Cases { cases, .. } => {
                let (parameter, result) =
                    (self.fresh_type(), self.outline_of_value(env, &cases[0].body)?);
                self.arrow_type(Label::None, parameter, result)
            }
        };
        let parameters = &function.parameters[..visible.unwrap_or(function.parameters.len())];
        for ast::Parameter { label, pattern, default, .. } in parameters.iter().rev() {
            let parameter = self.fresh_parameter(label);
            if let ast::PatternKind::Constraint(_, annotation) = &pattern.kind {
                let matched =
                    if default.is_some() { self.option_element(parameter) } else { parameter };
                let written = self.outline_of_type(env, annotation)?;
                self.require(
                    Subject::Pattern,
                    annotation.span,
                    written,
                    Expected::inferred(matched),
                )?;
            }
            ty = self.arrow_type(label.clone(), parameter, ty);
        }
        Ok(ty)
    }

    pub fn outline_of_type(&mut self, env: &Env, written: &ast::Type) -> Result<Type> {
        let all = |this: &mut Self, parts: &[ast::Type]| -> Result<Vec<Type>> {
            parts.iter().map(|part| this.outline_of_type(env, part)).collect()
        };
        Ok(match &written.kind {
            ast::TypeKind::Arrow(label, _, result) => {
                let (parameter, result) =
                    (self.fresh_parameter(label), self.outline_of_type(env, result)?);
                self.arrow_type(label.clone(), parameter, result)
            }
            ast::TypeKind::Tuple(parts) => {
                let parts = all(self, parts)?;
                self.tuple_type(&parts)
            }
            ast::TypeKind::Named(path, arguments) => {
                let (path, arguments) =
                    (self.lookup_path(env, Namespace::Type, path)?, all(self, arguments)?);
                match self.type_declaration(path) {
                    Some(it) if it.parameters.len() == arguments.len() => {
                        self.named_type(path, &arguments)
                    }
                    _ => self.fresh_type(),
                }
            }
            _ => self.fresh_type(),
        })
    }
}

//! Uses of variables, and the names that mean something only when nothing else binds them.

use super::late::Late;
use crate::source::Span;
use crate::syntax::ast::{self, Literal, Path};
use crate::typing::checker::Checker;
use crate::typing::declared::Kind;
use crate::typing::env::{Entry, Env, Namespace, Target, Value};
use crate::typing::errors::{Expected, Problem, Result, Subject};
use crate::typing::lookup::Place;
use crate::typing::tree::{Expr, ExprKind};
use crate::typing::types::Type;

impl Checker<'_> {
    pub(super) fn variable(
        &mut self,
        env: &Env,
        path: &Path,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (expr, subject) = self.any_variable(env, path, span)?;
        if self.is_inline_record(expr.ty) && !self.is_inline_record(expected.ty) {
            return Err(Problem::InlineRecordEscapes.at(span));
        }
        self.conform(subject, expr, expected)
    }

    pub(super) fn is_inline_record(&self, ty: Type) -> bool {
        let kind = self.types.head(ty).map(|id| &self.types.source(id).kind);
        matches!(kind, Some(Kind::Record(record)) if record.is_inline)
    }

    /// A variable, even one that holds an inline record.
    pub(super) fn any_variable(
        &mut self,
        env: &Env,
        path: &Path,
        span: Span,
    ) -> Result<(Expr, Subject)> {
        let place = self.place(env, &path.modules)?;
        let Some(Entry::Value(value)) = self.find(&place, Namespace::Value, &path.last.name) else {
            return Ok((self.otherwise_unbound(&place, &path.last, span)?, Subject::Expression));
        };
        let mut expr = self.use_value(&value, span)?;
        if path.last.name == "print_char" && self.is_library(value.span) && !self.is_library(span) {
            expr = self.lenient_print_char(expr);
        }
        Ok((expr, Subject::Variable(value.span)))
    }

    pub fn library_expr(&mut self, module: &str, name: &str, span: Span) -> Result<Expr> {
        let value = self.library_value(module, name, span)?;
        self.use_value(&value, span)
    }

    fn use_value(&mut self, value: &Value, span: Span) -> Result<Expr> {
        let scheme = self.scheme(value)?;
        let level = match value.target {
            // No inner `let` may generalise this use, which has yet to be tied to the definition.
            Target::Recursive(_, level) => level,
            _ => self.context.level,
        };
        let ty = self.types.instance(scheme, level);
        let kind = match &value.target {
            Target::Variable(variable) => ExprKind::Variable(*variable),
            Target::External(external) => ExprKind::External(external.clone()),
            Target::Deferred(deferred, index) => ExprKind::Variable(self.force(deferred, *index)?),
            Target::Alias(alias) => return Ok(self.late_use(Late::Alias(alias.clone()), ty, span)),
            Target::Recursive(variable, _) => {
                self.recursive_uses.push((*variable, ty, span));
                ExprKind::Variable(*variable)
            }
        };
        Ok(Expr { kind, ty, span })
    }

    fn otherwise_unbound(&mut self, place: &Place, name: &ast::Ident, span: Span) -> Result<Expr> {
        if place.module.is_none() {
            if let Some(location) = self.location(&name.name, span) {
                return self.infer(place.env, &location);
            }
            if !self.is_library(span) {
                if let Some(value) = self.mincaml_value(name)? {
                    return self.use_value(&value, span);
                }
                if self.options.implicit_externals {
                    return Ok(self.implicit_external(&name.name, span));
                }
            }
        }
        Err(self.unbound(place, Namespace::Value, name))
    }

    /// MinCaml's programs see the definitions of earlier files, and a library of their own.
    fn mincaml_value(&mut self, name: &ast::Ident) -> Result<Option<Value>> {
        let runtime = self.library_unit(&"MiniMLRuntime".into(), name.span)?;
        let earlier = self.units.earlier_values.iter().rev();
        Ok(earlier.chain(&runtime).find_map(|items| {
            match items.get(Namespace::Value, &name.name) {
                Some(Entry::Value(value)) => Some(value.clone()),
                _ => None,
            }
        }))
    }

    /// The constant that `__LOC__` or one of its family stands for at `span`.
    pub(super) fn location(&self, name: &str, span: Span) -> Option<ast::Expr> {
        let name = name.strip_prefix("__")?.strip_suffix("__")?;
        let (file, start) = self.sources.reported(span);
        let end = start.column + (span.end - span.start) as usize;
        let literal = |literal| ast::Expr { kind: ast::ExprKind::Literal(literal), span };
        let text = |text: &str| literal(Literal::String(text.as_bytes().into()));
        let number = |number: usize| literal(Literal::Int(number as i64));
        let (line, column) = (start.line, start.column);
        Some(match name {
            "FILE" => text(file),
            "LINE" => number(line),
            "MODULE" => text(self.context.definition.split('.').next()?),
            "FUNCTION" => text(&self.context.definition),
            "LOC" => text(&format!("File {file:?}, line {line}, characters {column}-{end}")),
            "POS" => {
                let parts = vec![text(file), number(line), number(column), number(end)];
                ast::Expr { kind: ast::ExprKind::Tuple(parts), span }
            }
            _ => return None,
        })
    }
}

//! `__LOC__` and its family, which are constants that depend on where they are written.
//!
//! ```text
//! let f x = __FUNCTION__, __LINE_OF__ x      =>      let f x = "Main.f", (1, x)
//! ```

use crate::core::{Expr, ExprKind, External};
use crate::source::{Name, Span};
use crate::syntax::Scopes;
use crate::syntax::ast::{self, Label, Literal};
use crate::typing::checker::Checker;
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::signatures::Value;
use std::cell::OnceCell;

/// The file or the phrase that is being checked.
#[derive(Default)]
pub struct Enclosing {
    module: Name,
    is_phrase: bool,
    items: ast::Structure,
    scopes: OnceCell<Scopes>,
}

impl Enclosing {
    pub fn file(module: Name, items: ast::Structure) -> Self {
        Self { module, items, ..Self::default() }
    }

    pub fn phrase(module: Name, items: ast::Structure) -> Self {
        Self { is_phrase: true, ..Self::file(module, items) }
    }

    fn function_at(&self, span: Span) -> String {
        let scopes = self.scopes.get_or_init(|| Scopes::of("", span.file, &self.items));
        let path = scopes.name_at(span);
        match self.is_phrase {
            true => path.strip_prefix('.').unwrap_or("<unknown>").into(),
            false => format!("{}{path}", self.module),
        }
    }
}

impl Checker<'_> {
    /// The constant that `external` stands for at `span`, if it is `"%loc_FILE"` or the like.
    fn location(&self, external: &External, span: Span) -> Option<ast::Expr> {
        let name = external.symbol.strip_prefix("%loc_")?;
        let (file, start) = self.sources.reported(span);
        let (line, column) = (start.line, start.column);
        let end = column + span.range().len();
        let literal = |literal| ast::Expr { kind: ast::ExprKind::Literal(literal), span };
        let text = |text: &str| literal(Literal::String(text.as_bytes().into()));
        let number = |number: usize| literal(Literal::Int(number as i64));
        Some(match name {
            "FILE" => text(file),
            "LINE" => number(line),
            "MODULE" => text(&self.context.enclosing.module),
            "FUNCTION" => {
                let name = self.context.enclosing.function_at(span);
                self.types.fuel.spend(2 * name.len());
                text(&name)
            }
            "LOC" => text(&format!("File {file:?}, line {line}, characters {column}-{end}")),
            "POS" => {
                let parts = vec![text(file), number(line), number(column), number(end)];
                ast::Expr { kind: ast::ExprKind::Tuple(parts), span }
            }
            _ => return None,
        })
    }

    /// `__LOC_OF__ e` is the place of the whole call, paired with `e`.
    pub(super) fn located_call(
        &mut self,
        env: &Env,
        function: &ast::Expr,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Result<Option<ast::Expr>> {
        let (ast::ExprKind::Variable(path), [ast::Argument { label: Label::None, value }]) =
            (&function.kind, arguments)
        else {
            return Ok(None);
        };
        let place = self.place(env, &path.modules)?;
        let location = match self.find_at(&place, Namespace::Value, &path.last.name) {
            Some(Entry::Value(Value { external: Some(external), .. }, _))
                if external.arity == 1 =>
            {
                self.location(&external, span)
            }
            _ => None,
        };
        let pair = |location| ast::ExprKind::Tuple(vec![location, value.clone()]);
        Ok(location.map(|location| ast::Expr { kind: pair(location), span }))
    }

    /// A mention that is not called at once. If it takes an argument, it makes the pair later.
    pub fn location_primitive(&mut self, external: &External, span: Span) -> Result<Option<Expr>> {
        let Some(location) = self.location(external, span) else {
            return Ok(None);
        };
        let location = self.infer(&self.initial_env(), &location)?;
        if external.arity == 0 {
            return Ok(Some(location));
        }
        let ty = self.fresh_type();
        let argument = self.new_variable("located", ty, span);
        let (parameter, argument) = (self.binder(argument, span), self.read(argument, span));
        let ty = self.tuple_type(&[location.ty, ty]);
        let pair = Expr { kind: ExprKind::Tuple(vec![location, argument]), ty, span };
        Ok(Some(self.lambda(Label::None, parameter, pair, span)))
    }
}

//! String literals that are formats, and the constructor `Format`, through which a program looks
//! inside one. That constructor belongs to another type, to which the library converts.
//!
//! ```text
//! let text (Format (_, s)) = s      =>    let text (parts -> Format (_, s)) = s
//! let f = Format (tree, "%d")             let f = of_parts (Format (tree, "%d"))
//! ```

use crate::core::{Expr, ExprKind};
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::format::{self, Usage};
use crate::typing::types::{Shape, Type};

impl Checker<'_> {
    /// What a string literal is for, if its `expected` type makes it a format.
    pub(super) fn format_usage(&mut self, expected: Type) -> Option<Usage> {
        let Shape::Named(path, arguments) = self.peek_shape(expected) else { return None };
        let device = *arguments.get(1)?;
        (Some(path) == self.library_type("format6")).then(|| match self.peek_shape(device) {
            Shape::Variable(_) => Usage::Either,
            Shape::Named(path, _) if Some(path) == self.library_type("scanner") => Usage::Scanning,
            _ => Usage::Printing,
        })
    }

    pub(super) fn format_literal(
        &mut self,
        text: &[u8],
        usage: Usage,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (number, is_lenient) =
            (self.inference.format_literals, self.context.flags.has_lenient_formats);
        let expansion = format::expand(text, number, span, usage, is_lenient)?;
        self.inference.format_literals += 1;
        // The programmer did not write this code, and so gets no warning about it.
        let warnings = std::mem::take(&mut self.warnings);
        let format = self.infer(&self.initial_env(), &expansion);
        self.warnings = warnings;
        self.conform(Subject::Format, format?, expected)
    }

    /// Whether `path` stands for the constructor of a format. In the library it is an ordinary one.
    pub fn names_format(&mut self, env: &Env, path: &ast::Path, expected: Type) -> bool {
        if path.last.name != "Format" || self.is_library(path.last.span) {
            return false;
        }
        self.format_usage(expected).is_some()
            || self.choose_variant(env, path, expected).is_ok_and(|it| self.is_library(it.span))
    }

    /// The library's `parts` or `of_parts`, and the types that it converts between.
    pub fn format_conversion(&mut self, name: &str, span: Span) -> Result<(Expr, Type, Type)> {
        let function = self.library_expr("Mlc_format_value", name, span)?;
        let &Shape::Arrow(_, [from, to]) = self.types.shape(function.ty) else {
            unreachable!("the library defines `{name}` as a function")
        };
        Ok((function, from, to))
    }

    pub(super) fn format_construction(
        &mut self,
        env: &Env,
        path: &ast::Path,
        argument: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (of_parts, parts, ty) = self.format_conversion("of_parts", span)?;
        self.require(Subject::Expression, span, ty, expected)?;
        let parts = self.construction(env, path, argument, span, expected.part(parts))?;
        self.judge(span, self.is_nonexpansive(&parts));
        Ok(Expr { kind: ExprKind::Apply(Box::new(of_parts), vec![parts]), ty, span })
    }
}

//! Shorthands for the syntax that a format string expands to.

use crate::source::{Name, Span};
use crate::syntax::ast::{
    Argument, Binding, Expr, ExprKind, Function, FunctionBody, Ident, Inline, Label, Let, Literal,
    Parameter, Path, Pattern, PatternKind, Statement,
};
use std::rc::Rc;

/// Gives every node the span of the string literal.
#[derive(Clone, Copy)]
pub struct Builder {
    pub span: Span,
}

impl Builder {
    pub fn int(self, value: i64) -> Expr {
        self.expr(ExprKind::Literal(Literal::Int(value)))
    }

    pub fn char(self, value: u8) -> Expr {
        self.expr(ExprKind::Literal(Literal::Char(value)))
    }

    pub fn string(self, value: impl AsRef<[u8]>) -> Expr {
        self.expr(ExprKind::Literal(Literal::String(value.as_ref().into())))
    }

    pub fn local(self, name: &str) -> Expr {
        self.expr(ExprKind::Variable(Box::new(self.ident(name).into())))
    }

    pub fn value(self, module: &str, name: &str) -> Expr {
        self.expr(ExprKind::Variable(Box::new(self.path(module, name))))
    }

    pub fn construct(self, module: &str, name: &str, mut arguments: Vec<Expr>) -> Expr {
        let argument = match arguments.len() {
            0 | 1 => arguments.pop(),
            _ => Some(self.expr(ExprKind::Tuple(arguments))),
        };
        self.expr(ExprKind::Construct(Box::new(self.path(module, name)), argument.map(Box::new)))
    }

    pub fn unit(self) -> Expr {
        self.expr(ExprKind::Construct(Box::new(self.ident("()").into()), None))
    }

    pub fn record<const N: usize>(self, module: &str, fields: [(&str, Expr); N]) -> Expr {
        let fields = fields.map(|(name, value)| (self.path(module, name), value));
        self.expr(ExprKind::Record(None, fields.into()))
    }

    /// With no arguments, this is `function` itself.
    pub fn apply(self, function: Expr, arguments: Vec<Expr>) -> Expr {
        if arguments.is_empty() {
            return function;
        }
        let arguments = arguments.into_iter().map(|value| Argument { label: Label::None, value });
        self.expr(ExprKind::Apply(Box::new(function), arguments.collect()))
    }

    /// With no parameters, this is `body` itself.
    pub fn function(self, parameters: &[impl AsRef<str>], body: Expr) -> Expr {
        if parameters.is_empty() {
            return body;
        }
        let parameters = parameters.iter().map(|name| Parameter {
            label: Label::None,
            pattern: self.variable(name.as_ref()),
            default: None,
            span: self.span,
        });
        self.expr(ExprKind::Function(Rc::new(Function {
            parameters: parameters.collect(),
            body: FunctionBody::Expr(body),
            inline: Inline::Auto,
            new_types: Vec::new(),
            is_tail_mod_cons: false,
            tail_calls: Vec::new(),
        })))
    }

    /// `fun continue -> fun parameters -> continue action`, the shape of both halves of a format.
    pub fn collect_then(self, parameters: &[Name], action: Expr) -> Expr {
        let body = self.apply(self.local("continue"), vec![action]);
        self.function(&["continue"], self.function(parameters, body))
    }

    pub fn bind(self, name: &str, value: Expr) -> Statement {
        let (span, attributes) = (self.span, Default::default());
        let binding =
            Binding { pattern: self.variable(name), annotation: None, value, attributes, span };
        Statement::Let(Let { is_recursive: false, bindings: Rc::new([binding]), span })
    }

    pub fn block(self, statements: Vec<Statement>, result: Expr) -> Expr {
        if statements.is_empty() {
            return result;
        }
        self.expr(ExprKind::Block(statements, Box::new(result)))
    }

    fn expr(self, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span }
    }

    fn variable(self, name: &str) -> Pattern {
        Pattern { kind: PatternKind::Variable(name.into()), span: self.span }
    }

    fn ident(self, name: &str) -> Ident {
        Ident { name: name.into(), span: self.span }
    }

    fn path(self, module: &str, name: &str) -> Path {
        Path { modules: vec![self.ident(module)], last: self.ident(name) }
    }
}

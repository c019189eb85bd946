//! Shorthands for the core that sugar is translated to.

use crate::core::*;
use crate::source::Span;
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;

pub fn block(statements: Vec<Statement>, last: Expr, span: Span) -> Expr {
    if statements.is_empty() {
        return last;
    }
    Expr { ty: last.ty, kind: ExprKind::Block(statements, Box::new(last)), span }
}

pub fn matching(scrutinee: Expr, cases: Vec<Case>, ty: Type, span: Span) -> Expr {
    let matching = Match { scrutinee, cases, exception_cases: Vec::new() };
    Expr { kind: ExprKind::Match(Box::new(matching)), ty, span }
}

/// A `let` that generalises nothing.
pub fn plain_let(pattern: Pattern, value: Expr, span: Span) -> Statement {
    Statement::Let(Binding { pattern, value, generics: Vec::new(), span })
}

pub fn wildcard(ty: Type, span: Span) -> Pattern {
    Pattern { kind: PatternKind::Any, ty, span }
}

pub fn cast(value: Expr, ty: Type) -> Expr {
    Expr { span: value.span, kind: ExprKind::Cast(Box::new(value)), ty }
}

impl Checker<'_> {
    /// As in OCaml, `(f a) b` is one call, unless `f a` is a whole use of a primitive.
    pub fn applied(&self, callee: Expr, mut arguments: Vec<Expr>, ty: Type, span: Span) -> Expr {
        let is_saturated = |function: &Expr, count| match &function.kind {
            ExprKind::External(external) => external.arity <= count,
            _ => false,
        };
        match callee.kind {
            ExprKind::Apply(function, mut earlier) if !is_saturated(&function, earlier.len()) => {
                earlier.append(&mut arguments);
                Expr { kind: ExprKind::Apply(function, earlier), ty, span }
            }
            // `o#m a` is one call too, after `o` has been evaluated.
            ExprKind::Block(receiver, call) if self.classes.sends.contains(&callee.span) => {
                block(receiver, self.applied(*call, arguments, ty, span), span)
            }
            kind => Expr {
                kind: ExprKind::Apply(Box::new(Expr { kind, ..callee }), arguments),
                ty,
                span,
            },
        }
    }

    pub fn lambda(&mut self, label: Label, parameter: Pattern, body: Expr, span: Span) -> Expr {
        let ty = self.arrow_type(label, parameter.ty, body.ty);
        let function = Function {
            parameters: vec![parameter],
            body,
            inline: Inline::Auto,
            is_tail_mod_cons: false,
            tail_calls: Vec::new(),
        };
        Expr { kind: ExprKind::Function(Box::new(function)), ty, span }
    }

    /// `fun () -> body`.
    pub fn thunk(&mut self, body: Expr, span: Span) -> Expr {
        let parameter = wildcard(self.unit_type(), span);
        self.lambda(Label::None, parameter, body, span)
    }

    /// Binds `value` to a new variable.
    pub fn save(&mut self, name: &str, value: Expr, statements: &mut Vec<Statement>) -> VariableId {
        let (variable, span) = (self.new_variable(name, value.ty, value.span), value.span);
        statements.push(plain_let(self.binder(variable, span), value, span));
        variable
    }

    /// Something that stands for `value` and has no effect.
    pub fn evaluate_now(&mut self, value: Expr, statements: &mut Vec<Statement>) -> Expr {
        use ExprKind::{Constant, External, Member, Variable};
        if let Variable(_) | Member(..) | External(_) | Constant(_) = value.kind {
            return value;
        }
        let (span, variable) = (value.span, self.save("given", value, statements));
        self.read(variable, span)
    }

    /// `value`, whose type has been unified with `ty`, as an expression of that type.
    pub fn retype(&self, value: Expr, ty: Type) -> Expr {
        if self.context.equations.is_empty() { Expr { ty, ..value } } else { cast(value, ty) }
    }
}

//! Visits the expressions directly inside a node of the typed tree.

use super::tree::{Binding, Case, Expr, ExprKind, PatternKind, Statement, VariableId};

impl Binding {
    /// The variable that it binds, if its pattern is no more than that.
    pub fn variable(&self) -> Option<VariableId> {
        if let PatternKind::Variable(variable) = self.pattern.kind { Some(variable) } else { None }
    }
}

impl Statement {
    pub fn bindings(&self) -> &[Binding] {
        match self {
            Self::Let(binding) => std::slice::from_ref(binding),
            Self::LetRec(bindings) => bindings,
            Self::Eval(_) | Self::LocalException(_) => &[],
        }
    }

    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Self::Eval(value) => visit(value),
            _ => self.bindings().iter().for_each(|binding| visit(&binding.value)),
        }
    }
}

impl Case {
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.guard.iter().chain([&self.body]).for_each(visit);
    }
}

impl Expr {
    /// In the order of the source.
    pub fn for_each_child<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Variable(_) | External(_) | AssertFailure => {}
            Block(statements, last) => {
                statements.iter().for_each(|statement| statement.for_each_child(visit));
                visit(last);
            }
            Function(function) => visit(&function.body),
            Apply(function, arguments) => {
                [&**function].into_iter().chain(arguments).for_each(visit)
            }
            Match(matching) => {
                visit(&matching.scrutinee);
                let cases = matching.cases.iter().chain(&matching.exception_cases);
                cases.for_each(|case| case.for_each_child(visit));
            }
            Try(body, cases) => {
                visit(body);
                cases.iter().for_each(|case| case.for_each_child(visit));
            }
            If(test, yes, no) => [test, yes].into_iter().chain(no).for_each(|child| visit(child)),
            While(first, second) | SetField(first, _, _, second) => {
                visit(first);
                visit(second);
            }
            For(looping) => {
                [&looping.first, &looping.last, &looping.body].into_iter().for_each(visit)
            }
            Tuple(parts) | Array(parts) | List(parts) | Construct(_, parts) => {
                parts.iter().for_each(visit)
            }
            Field(record, ..) => visit(record),
        }
    }
}

/// Visits every statement and expression, each before its parts.
pub fn walk<'a>(statements: &'a [Statement], visit: &mut impl FnMut(Node<'a>)) {
    for statement in statements {
        visit(Node::Statement(statement));
        statement.for_each_child(&mut |child| walk_expr(child, visit));
    }
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
}

fn walk_expr<'a>(expr: &'a Expr, visit: &mut impl FnMut(Node<'a>)) {
    visit(Node::Expr(expr));
    if let ExprKind::Block(statements, last) = &expr.kind {
        walk(statements, visit);
        walk_expr(last, visit);
    } else {
        expr.for_each_child(&mut |child| walk_expr(child, visit));
    }
}

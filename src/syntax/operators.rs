//! Operator precedence.
//!
//! The grammar reads `a + b * -c, d` as a flat run of operands and operators, and a [`Chain`]
//! groups it by Dijkstra's shunting yard. That keeps the automaton small, and an operand is not
//! passed up through a rule for each level. Each operator first completes those that bind tighter:
//!
//! ```text
//! a +          waiting: [a +]
//! b *          waiting: [a +] [b *]
//! -c ,         waiting: [(a + (b * (-c))) ,]
//! ```

use super::ast::{Expr, ExprKind, Ident, ObjectExpr, Path};
use super::builder::Builder;
use super::literal;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Assignment,
    Tuple,
    Or,
    And,
    Comparison,
    Append,
    Cons,
    Sum,
    Product,
    Power,
    Sign,
}

impl Level {
    fn of(operator: &str) -> Self {
        match operator {
            ":=" => Self::Assignment,
            "," => Self::Tuple,
            "||" | "or" => Self::Or,
            "&&" | "&" => Self::And,
            "::" => Self::Cons,
            "mod" | "land" | "lor" | "lxor" => Self::Product,
            "lsl" | "lsr" | "asr" => Self::Power,
            _ if operator.starts_with("**") => Self::Power,
            _ if operator.starts_with(['*', '/', '%']) => Self::Product,
            _ if operator.starts_with(['+', '-']) => Self::Sum,
            _ if operator.starts_with(['@', '^']) => Self::Append,
            _ => Self::Comparison,
        }
    }

    fn groups_to_the_left(self) -> bool {
        matches!(self, Self::Comparison | Self::Sum | Self::Product)
    }
}

/// What can be read, or assigned with `<-`.
pub enum Place {
    Field(Expr, Path),
    /// A collection and its indices, with the functions that read and write an element.
    Element {
        operands: Vec<Expr>,
        get: Path,
        set: Path,
    },
}

/// An operator that waits for its right operand.
pub enum Pending {
    Sign(Ident),
    /// `place <-`, which takes the whole rest of the chain.
    Assignment(Box<Place>),
    /// `x <-`, where `x` is an instance variable.
    VariableAssignment(Ident),
    Infix(Expr, Ident),
    Tuple(Vec<Expr>),
}

#[derive(Default)]
pub struct Chain {
    pending: Vec<(Level, Pending)>,
}

impl Chain {
    pub fn prefix(mut self, prefix: Pending) -> Self {
        let level =
            if matches!(prefix, Pending::Sign(_)) { Level::Sign } else { Level::Assignment };
        self.pending.push((level, prefix));
        self
    }

    pub fn infix(mut self, builder: &mut Builder, mut operand: Expr, operator: Ident) -> Self {
        let level = Level::of(&operator.name);
        let goes_first =
            |waiting| waiting > level || waiting == level && level.groups_to_the_left();
        while let Some((_, pending)) = self.pending.pop_if(|(waiting, _)| goes_first(*waiting)) {
            operand = pending.complete(builder, operand);
        }
        match (level, self.pending.last_mut()) {
            (Level::Tuple, Some((_, Pending::Tuple(elements)))) => elements.push(operand),
            (Level::Tuple, _) => self.pending.push((level, Pending::Tuple(vec![operand]))),
            _ => self.pending.push((level, Pending::Infix(operand, operator))),
        }
        self
    }

    pub fn finish(self, builder: &mut Builder, last: Expr) -> Expr {
        self.pending.into_iter().rfold(last, |right, (_, pending)| pending.complete(builder, right))
    }
}

impl Pending {
    fn complete(self, builder: &mut Builder, right: Expr) -> Expr {
        let end = right.span;
        match self {
            Self::Sign(Ident { name, span }) => {
                if let ExprKind::Literal(value) = &right.kind
                    && let Some(value) = literal::signed(&name, value)
                {
                    return Expr { kind: ExprKind::Literal(value), span: span.to(end) };
                }
                let function = Ident { name: format!("~{name}").into(), span };
                builder.call(function.into(), [right], span.to(end))
            }
            Self::Assignment(place) => match *place {
                Place::Field(record, field) => {
                    let span = record.span.to(end);
                    builder
                        .expr(ExprKind::SetField(record.into(), field.into(), right.into()), span)
                }
                Place::Element { operands, set, .. } => {
                    let span = operands[0].span.to(end);
                    builder.call(set, operands.into_iter().chain([right]), span)
                }
            },
            Self::VariableAssignment(name) => {
                let span = name.span.to(end);
                builder.expr(ExprKind::Object(ObjectExpr::Assign(name, right).into()), span)
            }
            Self::Infix(left, operator) => {
                let span = left.span.to(end);
                if operator.name != "::" {
                    return builder.call(operator.into(), [left, right], span);
                }
                let pair = Expr { kind: ExprKind::Tuple(vec![left, right]), span };
                builder
                    .expr(ExprKind::Construct(Box::new(operator.into()), Some(pair.into())), span)
            }
            Self::Tuple(mut elements) => {
                let span = elements[0].span.to(end);
                elements.push(right);
                builder.expr(ExprKind::Tuple(elements), span)
            }
        }
    }
}

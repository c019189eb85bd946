//! Expressions. Operands are evaluated right to left, as ocamlopt does.
//!
//! `evaluate` writes the code of an expression and returns its atoms. `deliver` sends them on
//! instead, to the caller or to a join point, so that each branch ends by itself.
//!
//! ```text
//! 1 + (if c then f x else 0)      =>      let a = join next
//!                                           if c then let b = apply f x in jump next b
//!                                           else jump next 0
//!                                         in 1 + a
//! ```

use super::derive::Derived;
use super::{Lowerer, Target, jump};
use crate::core::{Case, Constant, Expr, ExprKind, For, Match};
use crate::ir::{
    Arithmetic, Atom, Atoms, Build, Comparison, End, Join, Kind, Label, Let, Op, Statement, Static,
    atoms,
};
use crate::specialise::Ground;
use smallvec::smallvec;

/// The name and arguments of the primitive that `expr` applies.
fn applied_primitive(expr: &Expr) -> Option<(&str, &[Expr])> {
    let ExprKind::Apply(function, args) = &expr.kind else { return None };
    Some((&function.external()?.symbol, args))
}

fn is_short_circuit(expr: &Expr) -> bool {
    matches!(applied_primitive(expr), Some(("%sequand" | "%sequor", [_, _])))
}

impl<'a> Lowerer<'a> {
    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Atoms {
        self.at(expr.span, |this| this.evaluate_here(expr))
    }

    pub(super) fn evaluate_all(&mut self, exprs: &'a [Expr]) -> Vec<Atoms> {
        let mut values: Vec<_> = exprs.iter().rev().map(|expr| self.evaluate(expr)).collect();
        values.reverse();
        values
    }

    fn evaluate_here(&mut self, expr: &'a Expr) -> Atoms {
        let ty = expr.ty;
        match &expr.kind {
            ExprKind::Constant(constant) => smallvec![self.constant(constant)],
            &ExprKind::Variable(variable) => self.variable(variable),
            ExprKind::External(external) => self.call_external(external, ty, &[]),
            ExprKind::Cast(inner) => {
                let value = self.evaluate(inner);
                self.cast(inner.ty, ty, &value)
            }
            ExprKind::Function(_) => smallvec![self.lambda(expr)],
            ExprKind::Apply(function, args) if !is_short_circuit(expr) => {
                self.apply(function, args, ty)
            }
            ExprKind::Block(statements, result) => {
                statements.iter().for_each(|statement| self.statement(statement));
                self.evaluate(result)
            }
            ExprKind::Tuple(parts) => {
                let parts = self.evaluate_fields(expr, parts);
                self.construct_tuple(ty, &parts)
            }
            ExprKind::Construct(constructor, fields) => {
                let layout = self.case_layout(ty, *constructor);
                self.wide_update(expr, &layout, fields).unwrap_or_else(|| {
                    let fields = self.evaluate_fields(expr, fields);
                    self.construct(&layout, &fields)
                })
            }
            ExprKind::List(items) => {
                let cases =
                    [0, 1].map(|index| self.case_layout(ty, self.grounds.list_cases[index]));
                let empty = self.construct(&cases[0], &[]);
                if self.plan.has_hole_in(expr) {
                    let items = self.evaluate_fields(expr, items).into_iter().rev();
                    return items
                        .fold(empty, |rest, item| self.construct(&cases[1], &[item, rest]));
                }
                items.iter().rev().fold(empty, |rest, item| {
                    let item = self.evaluate(item);
                    self.construct(&cases[1], &[item, rest])
                })
            }
            ExprKind::Array(items) => smallvec![self.array_literal(ty, items)],
            ExprKind::Field(record, constructor, field) => {
                let (value, owner) = (self.evaluate(record), record.ty);
                let layout = self.case_layout(owner, *constructor);
                self.note_read(owner, &value);
                self.project(&layout, &value, *field)
            }
            ExprKind::Copy(record, constructor) => {
                let shape = self.case_layout(ty, *constructor).shape();
                let original = self.evaluate(record);
                self.call_derived(Derived::Copy(shape), &original)
            }
            ExprKind::SetField(record, constructor, field, value) => {
                let (value, block, owner) =
                    (self.evaluate(value), self.evaluate(record), record.ty);
                let layout = self.case_layout(owner, *constructor);
                let value = self.pack_field(&layout, *field, value);
                self.store(layout.shape(), layout.fields[*field].1.start, block[0], &value);
                smallvec![]
            }
            ExprKind::While(condition, body) => self.join(&[], |this, done| {
                this.repeat(&[], |this, again, _| {
                    this.join(&[], |this, go_on| this.condition(condition, go_on, done));
                    this.evaluate(body);
                    jump(again)
                })
            }),
            ExprKind::For(header) => self.for_loop(header),
            ExprKind::Apply(..)
            | ExprKind::If(..)
            | ExprKind::Match(_)
            | ExprKind::Try(..)
            | ExprKind::AssertFailure => {
                let kinds = self.kinds(ty);
                self.join(&kinds, |this, next| this.deliver(expr, Target::Jump(next)))
            }
            &ExprKind::Slot(case) => smallvec![self.slot(case)],
            ExprKind::Member(..) | ExprKind::Pack(..) => {
                unreachable!("specialisation leaves no modules")
            }
        }
    }

    fn construct_tuple(&mut self, ty: Ground, parts: &[Atoms]) -> Atoms {
        let case = self.grounds.tuple_case(parts.len());
        let layout = self.case_layout(ty, case);
        self.construct(&layout, parts)
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Atom {
        match constant {
            Constant::Int(value) => Atom::int(*value),
            Constant::Int32(value) => Atom::Constant(Kind::Int32, (*value).into()),
            Constant::Int64(value) => Atom::Constant(Kind::Int64, *value),
            Constant::Char(value) => Atom::Constant(Kind::Byte, (*value).into()),
            Constant::Float(bits) => Atom::Constant(Kind::Float, *bits as i64),
            Constant::String(bytes) => self.string_literal(bytes),
        }
    }

    /// As under ocamlopt, equal literals are one object only within a file. `Marshal` shows that.
    fn string_literal(&mut self, bytes: &[u8]) -> Atom {
        let (text, file) = (Static::String(bytes.into()), self.cursor.span.file);
        let first = self.program.intern(text.clone());
        let copies =
            self.literals.entry(first).or_insert_with(|| [(file, first)].into_iter().collect());
        *copies.entry(file).or_insert_with(|| Atom::Static(self.program.statics.push(text)))
    }

    /// Evaluates `expr` and sends its value to `target`, so that a call in tail position stays there.
    pub(super) fn deliver(&mut self, expr: &'a Expr, target: Target) -> End {
        self.at(expr.span, |this| match (&expr.kind, applied_primitive(expr)) {
            (ExprKind::Block(statements, result), _) => {
                statements.iter().for_each(|statement| this.statement(statement));
                this.deliver(result, target)
            }
            (ExprKind::If(condition, if_true, if_false), _) => this.choose(
                condition,
                |this| this.deliver(if_true, target),
                |this| {
                    if_false
                        .as_ref()
                        .map_or(target.with(smallvec![]), |it| this.deliver(it, target))
                },
            ),
            (ExprKind::Match(matching), _) => this.match_expression(matching, target),
            (ExprKind::Try(body, handlers), _) => {
                this.guarded(handlers, target, |this| this.deliver(body, target))
            }
            (ExprKind::AssertFailure, _) => this.raise_at("Assert_failure", expr.span),
            (_, Some(("%sequand", [left, right]))) => this.choose(
                left,
                |this| this.deliver(right, target),
                |_| target.with(smallvec![Atom::bool(false)]),
            ),
            (_, Some(("%sequor", [left, right]))) => this.choose(
                left,
                |_| target.with(smallvec![Atom::bool(true)]),
                |this| this.deliver(right, target),
            ),
            (ExprKind::Constant(_) | ExprKind::Variable(_), _) => {
                this.watch_line();
                target.with(this.evaluate(expr))
            }
            (ExprKind::Apply(..), primitive) if !matches!(primitive, Some(("%ignore", _))) => {
                target.with(this.evaluate(expr))
            }
            _ => {
                let values = this.evaluate(expr);
                // Endless recursion through `f x; ()` or `Wrap (f x)` must still overflow the stack.
                if matches!(target, Target::Return) && this.has_just_called(&values) {
                    this.effect(Op::KeepFrame, &[]);
                }
                target.with(values)
            }
        })
    }

    /// Whether the last statement is a call with these results, or a join that may end in one.
    fn has_just_called(&self, values: &[Atom]) -> bool {
        match self.cursor.statements.last() {
            Some(Statement::Join(join)) => !values.is_empty() && *atoms(&join.params) == *values,
            Some(Statement::Let(Let { op: Op::Call(_) | Op::Apply(_), results, .. })) => {
                *atoms(results) == *values
            }
            _ => false,
        }
    }

    fn choose(
        &mut self,
        condition: &'a Expr,
        if_true: impl FnOnce(&mut Self) -> End,
        if_false: impl FnOnce(&mut Self) -> End,
    ) -> End {
        if !is_short_circuit(condition) {
            let decision = self.evaluate(condition)[0];
            return self.branch(decision, if_true, if_false);
        }
        self.join(&[], |this, fails| {
            this.join(&[], |this, holds| this.condition(condition, holds, fails));
            if_true(this)
        });
        if_false(self)
    }

    /// Jumps to one of two labels, without making a value of `&&` and `||`.
    pub(super) fn condition(&mut self, expr: &'a Expr, holds: Label, fails: Label) -> End {
        match applied_primitive(expr) {
            Some(("%not", [operand])) => self.condition(operand, fails, holds),
            Some(("%sequand", [left, right])) => {
                self.join(&[], |this, next| this.condition(left, next, fails));
                self.condition(right, holds, fails)
            }
            Some(("%sequor", [left, right])) => {
                self.join(&[], |this, next| this.condition(left, holds, next));
                self.condition(right, holds, fails)
            }
            _ => End::branch(self.evaluate(expr)[0], jump(holds).into(), jump(fails).into()),
        }
    }

    fn match_expression(&mut self, matching: &'a Match, target: Target) -> End {
        let Match { scrutinee, cases, exception_cases } = matching;
        let (ty, span) = (scrutinee.ty, self.cursor.span);
        let value = match &scrutinee.kind {
            _ if !exception_cases.is_empty() => {
                let kinds = self.kinds(ty);
                self.join(&kinds, |this, returned| {
                    this.guarded(exception_cases, target, |this| {
                        this.deliver(scrutinee, Target::Jump(returned))
                    })
                })
            }
            // The one place where OCaml evaluates a tuple from left to right.
            ExprKind::Tuple(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.evaluate(part)).collect();
                self.construct_tuple(ty, &parts)
            }
            _ => self.evaluate(scrutinee),
        };
        self.match_cases(value, cases, target, |this| this.raise_at("Match_failure", span))
    }

    /// Runs `body`, and matches any exception from it against `handlers`.
    fn guarded(
        &mut self,
        handlers: &'a [Case],
        target: Target,
        body: impl FnOnce(&mut Self) -> End,
    ) -> End {
        let (label, exception) = (self.program.new_label(), self.program.new_var(Kind::Pointer));
        let (body, catches) = (self.block(body), Some(self.caught_by(handlers)));
        self.cursor.statements.push(Statement::Join(Join {
            label,
            params: smallvec![exception],
            body,
            catches,
        }));
        // Passing an exception on is not where it was raised, so it gets a position in the library.
        let again = End::Raise(Atom::Var(exception), self.library_span);
        self.match_cases(smallvec![Atom::Var(exception)], handlers, target, |_| again)
    }

    fn for_loop(&mut self, header: &'a For) -> Atoms {
        let (first, last) = (self.evaluate(&header.first)[0], self.evaluate(&header.last)[0]);
        let ordered = |this: &mut Self, comparison, index| {
            if header.is_upward {
                this.compare(comparison, index, last)
            } else {
                this.compare(comparison, last, index)
            }
        };
        // The index is tested before it moves, so it never wraps around.
        let run = |this: &mut Self, done| {
            this.repeat(&[first], |this, again, index| {
                this.bind_value(header.index, index.into());
                this.evaluate(&header.body);
                let has_more = ordered(this, Comparison::Less, index[0]);
                let step = Atom::int(if header.is_upward { 1 } else { -1 });
                let go_on = |this: &mut Self| {
                    End::Jump(
                        again,
                        smallvec![this.arithmetic(Arithmetic::AddExact, index[0], step)],
                    )
                };
                this.branch(has_more, go_on, |_| jump(done))
            })
        };
        let runs = ordered(self, Comparison::LessOrEqual, first);
        self.join(&[], |this, done| this.branch(runs, |this| run(this, done), |_| jump(done)))
    }
}

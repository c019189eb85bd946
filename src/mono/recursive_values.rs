//! `let rec` on values other than functions.
//!
//! A value that is a block is allocated first and filled in last, so that others can point to it.
//! Any other value lives in a cell, which the functions that mention it read when they run.

use super::Lowerer;
use super::instances::{bound_variable, is_function};
use super::layout::Storage;
use super::scope::Meaning;
use crate::ir::{Atom, Build, Kind, Op, Placement, Shape, ShapeId};
use crate::typing::tree::{Binding, Expr, ExprKind, Statement, VariableId};
use smallvec::smallvec;

struct Member<'a> {
    variable: VariableId,
    value: &'a Expr,
    block: Atom,
    shape: ShapeId,
    is_cell: bool,
}

impl<'a> Lowerer<'a> {
    pub(super) fn recursive_values(&mut self, bindings: &'a [Binding]) {
        let mut pending = Vec::new();
        for binding in bindings {
            match bound_variable(binding) {
                Some(variable) if !is_function(binding) => {
                    pending.push(self.reserve(variable, &binding.value))
                }
                _ => self.bind_function(binding),
            }
        }
        while !pending.is_empty() {
            let waits_for = |member: &Member, other: &Member| {
                other.is_cell && stores(member.value, other.variable)
            };
            let ready = pending
                .iter()
                .position(|member| !pending.iter().any(|other| waits_for(member, other)));
            let member = pending.remove(ready.unwrap_or(0));
            let value = self.evaluate(member.value);
            let fields = if member.is_cell { value } else { self.load_all(member.shape, value[0]) };
            self.store(member.shape, 0, member.block, &fields);
        }
    }

    fn reserve(&mut self, variable: VariableId, value: &'a Expr) -> Member<'a> {
        let ty = self.ground(value.ty);
        let own_shape = self.block_shape(value);
        let shape = own_shape.unwrap_or_else(|| {
            let kinds = self.kinds(ty);
            self.program.shapes.push(Shape::new("cell".into(), 0, &kinds, true))
        });
        let fillers: Vec<_> =
            self.program.shapes[shape].kinds().into_iter().map(Atom::zero).collect();
        let block = self.value(Op::New(shape, Placement::Unfinished), &fillers, Kind::Pointer);
        let meaning = if own_shape.is_some() {
            Meaning::Value(smallvec![block])
        } else {
            Meaning::Cell(block, shape)
        };
        self.frames.bind(self.frame, variable, meaning);
        Member { variable, value, block, shape, is_cell: own_shape.is_none() }
    }

    /// The shape of the new block that `value` evaluates to, if it plainly does.
    fn block_shape(&mut self, value: &Expr) -> Option<ShapeId> {
        let ty = self.ground(value.ty);
        let layout = match &value.kind {
            ExprKind::Block(_, result) => return self.block_shape(result),
            ExprKind::Construct(constructor, _) => self.case_layout(ty, Some(*constructor)),
            ExprKind::Tuple(_) => self.case_layout(ty, None),
            ExprKind::List(items) if !items.is_empty() => self.cases(ty).remove(1),
            _ => return None,
        };
        if let Storage::Block(shape) = layout.storage { Some(shape) } else { None }
    }
}

/// Whether evaluating `expr` puts `variable` in the data that it builds.
fn stores(expr: &Expr, variable: VariableId) -> bool {
    match &expr.kind {
        ExprKind::Variable(other) => *other == variable,
        ExprKind::Construct(_, parts)
        | ExprKind::Tuple(parts)
        | ExprKind::List(parts)
        | ExprKind::Array(parts) => parts.iter().any(|part| stores(part, variable)),
        ExprKind::Apply(_, args) => args.iter().any(|arg| stores(arg, variable)),
        ExprKind::Block(statements, result) => {
            let binds = |statement: &Statement| matches!(statement, Statement::Let(it) if stores(&it.value, variable));
            statements.iter().any(binds) || stores(result, variable)
        }
        _ => false,
    }
}

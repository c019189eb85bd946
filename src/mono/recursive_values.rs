//! `let rec` on values other than functions.
//!
//! The type checker has shown that a value which mentions its group only stores those mentions in a
//! new object. That object is allocated first and filled in last, so that others can point to it.
//!
//! ```text
//! let rec ones = 1 :: ones    =>    let ones = unfinished (::) {_, _} in
//!                                   let value = new (::) {1, ones} in
//!                                   ones.0 <- value.0; ones.1 <- value.1
//! ```

use super::Lowerer;
use super::derive::Derived;
use super::ground::{Form, Ground};
use super::layout::Storage;
use super::scope::Meaning;
use crate::ir::{Atom, Build, ElementId, End, Kind, Op, Placement, Shape, ShapeId};
use crate::typing::tree::{Binding, Expr, ExprKind, VariableId};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// What is set aside for a value before it is computed.
#[derive(Clone, Copy)]
enum Room {
    Block(Atom, ShapeId),
    Array(Atom, ElementId),
    /// A block that will hold the value, and that each mention reads.
    Cell(Atom, ShapeId),
}

impl<'a> Lowerer<'a> {
    pub(super) fn recursive_values(&mut self, group: &'a [Binding]) {
        let members: FxHashSet<_> = group.iter().filter_map(Binding::variable).collect();
        let mut values = Vec::new();
        for binding in group {
            match binding.variable() {
                Some(variable) if !self.is_function(binding) => {
                    let is_recursive = mentions(&binding.value, &members);
                    let value = &binding.value;
                    let object = is_recursive.then(|| self.reserve_object(value)).flatten();
                    let room = object.unwrap_or_else(|| self.reserve_cell(value));
                    match room {
                        Room::Block(it, _) | Room::Array(it, _) => {
                            self.hold(variable, smallvec![it])
                        }
                        Room::Cell(cell, shape) => {
                            self.bound.extend(cell.var().map(|var| (variable, var)));
                            self.frames.bind(self.frame, variable, Meaning::Cell(cell, shape))
                        }
                    }
                    // One that ends in a constant only seems to need the others, which may store it.
                    let ty = self.ground(value.ty);
                    let is_closure = matches!(self.grounds.form(ty), Form::Arrow(..));
                    let may_read_cells = is_recursive
                        && (object.is_some() || is_closure)
                        && !matches!(value.kind, ExprKind::Function(_));
                    values.push((may_read_cells, value, room));
                }
                _ => self.bind_function(binding),
            }
        }
        for (_, value, room) in values.into_iter().sorted_by_key(|&(is_late, ..)| is_late) {
            let value = self.evaluate(value);
            match room {
                Room::Block(block, shape) => {
                    let fields = self.load_all(shape, value[0]);
                    self.store(shape, 0, block, &fields);
                }
                Room::Array(array, element) => {
                    let length = self.length(element, array);
                    self.copy_array(element, value[0], array, length);
                }
                Room::Cell(cell, shape) => self.store(shape, 0, cell, &value),
            }
        }
    }

    /// Allocates the block or array that `value` will be, if it is one.
    fn reserve_object(&mut self, value: &Expr) -> Option<Room> {
        let ty = self.ground(value.ty);
        let origin = origin(value, &mut FxHashMap::default());
        let layout = match (&origin.kind, self.grounds.form(ty)) {
            (ExprKind::Array(items), Form::Array(element)) if !items.is_empty() => {
                let (element, length) = (self.element(element), Atom::int(items.len() as i64));
                return Some(Room::Array(self.new_array(element, length), element));
            }
            (ExprKind::Construct(constructor, fields), _) if !fields.is_empty() => {
                self.case_layout(ty, Some(*constructor))
            }
            // The only applications that may be recursive are `ref` and `lazy`.
            (ExprKind::Tuple(_) | ExprKind::Apply(..), _) => self.cases(ty).remove(0),
            (ExprKind::List(items), _) if !items.is_empty() => self.cases(ty).remove(1),
            _ => return None,
        };
        self.require_identity(ty);
        let Storage::Block(shape) = layout.storage else { return None };
        Some(Room::Block(self.unfinished_block(shape), shape))
    }

    /// A function may be stored before it is made. Until then, its cell holds a stand-in that calls it.
    fn reserve_cell(&mut self, value: &Expr) -> Room {
        let ty = self.ground(value.ty);
        let kinds = self.kinds(ty);
        let shape = self.program.shapes.push(Shape::new("cell".into(), 0, &kinds, true));
        let cell = self.unfinished_block(shape);
        if let Form::Arrow(parameter, _) = self.grounds.form(ty) {
            let stand_in = self.derived_closure(Derived::Forward(ty, shape), &[cell], &[parameter]);
            self.store(shape, 0, cell, &[stand_in]);
        }
        Room::Cell(cell, shape)
    }

    /// The body of a stand-in, whose parameters are the cell and then the argument.
    pub(super) fn define_forward(&mut self, ty: Ground, shape: ShapeId, params: &[Atom]) -> End {
        let (function, result) = (self.load_all(shape, params[0])[0], self.split_arrows(ty, 1).1);
        End::Return(self.apply_closure(function, &[params[1..].into()], result))
    }

    fn unfinished_block(&mut self, shape: ShapeId) -> Atom {
        let fillers = self.program.shapes[shape].kinds().into_iter().map(Atom::zero).collect_vec();
        self.value(Op::New(shape, Placement::Unfinished), &fillers, Kind::Pointer)
    }
}

fn mentions(expr: &Expr, variables: &FxHashSet<VariableId>) -> bool {
    let mut is_found = matches!(&expr.kind, ExprKind::Variable(it) if variables.contains(it));
    expr.for_each_child(&mut |child| is_found = is_found || mentions(child, variables));
    is_found
}

/// The expression that makes the value of `expr`: in `let x = 1 :: l in x`, it is `1 :: l`.
fn origin<'e>(expr: &'e Expr, locals: &mut FxHashMap<VariableId, &'e Expr>) -> &'e Expr {
    match &expr.kind {
        ExprKind::Variable(variable) => locals.get(variable).unwrap_or(&expr),
        ExprKind::Block(statements, result) => {
            for binding in statements.iter().flat_map(|it| it.bindings()) {
                let made_by = origin(&binding.value, locals);
                locals.extend(binding.variable().map(|variable| (variable, made_by)));
            }
            origin(result, locals)
        }
        _ => expr,
    }
}

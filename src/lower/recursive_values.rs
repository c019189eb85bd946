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
use super::layout::Storage;
use super::statements::{Meaning, function_name};
use crate::core::{Binding, Expr, ExprKind, VariableId};
use crate::ir::{Atom, Build, ElementId, End, Kind, Op, Placement, Shape, ShapeId};
use crate::specialise::{Form, Ground, Part};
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
        let (mut closures, mut values) = (Vec::new(), Vec::new());
        for binding in group {
            let (value, variable) =
                (&binding.value, binding.variable().expect("it binds a variable"));
            if function_name(binding).is_some() {
                if self.is_made_once(variable) {
                    let (cell, shape) = self.new_cell(value.ty);
                    self.scope.bind(variable, Meaning::Cell(cell, shape));
                    closures.push((variable, cell, shape));
                }
                continue;
            }
            let is_recursive = mentions(value, &members);
            let origin = origin(value, &mut FxHashMap::default());
            let object = is_recursive.then(|| self.reserve_object(origin, value.ty)).flatten();
            let is_closure = matches!(self.grounds.form(value.ty), Form::Arrow(..))
                || matches!(origin.kind, ExprKind::Function(_));
            let room = object.unwrap_or_else(|| self.reserve_cell(value.ty, is_closure));
            self.scope.bind(
                variable,
                match room {
                    Room::Block(it, _) | Room::Array(it, _) => Meaning::Value(smallvec![it]),
                    Room::Cell(cell, shape) => Meaning::Cell(cell, shape),
                },
            );
            // One that ends in a constant only seems to need the others, which may store it.
            let may_read_cells = is_recursive && (object.is_some() || is_closure);
            values.push((may_read_cells, value, room));
        }
        for (variable, cell, shape) in closures {
            let closure = self.unique_closure(variable);
            self.store(shape, 0, cell, &closure);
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

    /// Allocates the block or array that `origin` will make, if it makes one.
    fn reserve_object(&mut self, origin: &Expr, ty: Ground) -> Option<Room> {
        let case = match &origin.kind {
            ExprKind::Array(items) if !items.is_empty() => {
                let (element, length) = (self.storage(ty).element, Atom::int(items.len() as i64));
                return Some(Room::Array(self.new_array(element, length), element));
            }
            ExprKind::Construct(case, fields) if !fields.is_empty() => *case,
            ExprKind::Tuple(parts) => self.grounds.tuple_case(parts.len()),
            ExprKind::List(items) if !items.is_empty() => self.grounds.list_cases[1],
            // The only applications that may be recursive are those of `ref` and of `lazy`, which
            // are functions that make one block.
            ExprKind::Apply(function, _) => {
                let ExprKind::Variable(function) = function.kind else { return None };
                let body = self.uncurry(self.scope.functions.get(&function)?.code).1;
                return self.reserve_object(body, ty);
            }
            _ => return None,
        };
        match (&self.case_layout(ty, case).storage, &origin.kind) {
            (&Storage::Block(shape), _) => Some(Room::Block(self.unfinished_block(shape), shape)),
            // Under `[@@unboxed]`, a uniform value is its field.
            (_, ExprKind::Construct(_, fields)) if self.grounds.is_uniform(ty) => {
                self.reserve_object(&fields[0], ty)
            }
            _ => None,
        }
    }

    fn new_cell(&mut self, ty: Ground) -> (Atom, ShapeId) {
        let kinds = self.kinds(ty);
        let shape = self.program.shapes.push(Shape::new("cell".into(), 0, &kinds, true));
        (self.unfinished_block(shape), shape)
    }

    /// A function may be stored before it is made. Until then, its cell holds a stand-in that calls it.
    fn reserve_cell(&mut self, ty: Ground, is_closure: bool) -> Room {
        let (cell, shape) = self.new_cell(ty);
        if is_closure {
            let parameter = self.grounds.part(ty, Part::Argument);
            let stand_in = self.derived_closure(Derived::Forward(ty, shape), &[cell], &[parameter]);
            self.store(shape, 0, cell, &[stand_in]);
        }
        Room::Cell(cell, shape)
    }

    /// The body of a stand-in, whose parameters are the cell and then the argument.
    pub(super) fn define_forward(&mut self, ty: Ground, shape: ShapeId, params: &[Atom]) -> End {
        let (function, result) =
            (self.load_all(shape, params[0])[0], self.grounds.split_arrows(ty, 1).1);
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

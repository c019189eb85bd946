//! `{ r with f = v }` names every field of `r`. For a wide record, that much code at each update
//! would grow with the square of the program, so all its updates share a function that copies it.
//! Where the type of the widest records cannot change, the checker has already written that call.
//!
//! ```text
//! new t {r.0, v, r.2, .., r.99}      =>      let c = copy (r) in c.1 <- v; c
//! ```

use super::Lowerer;
use super::derive::Derived;
use super::layout::{CaseLayout, Storage};
use crate::core::{Expr, ExprKind, VariableId, WIDE_RECORD};
use crate::ir::{Atom, Atoms, Build, End, Kind, Op, Placement, ShapeId};
use smallvec::smallvec;

const FEWEST_KEPT: usize = 64;

impl<'a> Lowerer<'a> {
    /// The value of a construction, if it takes nearly all of its `fields` from one record.
    pub(super) fn wide_update(
        &mut self,
        whole: &Expr,
        layout: &CaseLayout,
        fields: &'a [Expr],
    ) -> Option<Atoms> {
        let Storage::Block(shape) = layout.storage else { return None };
        let is_order_seen = self.program.shapes[shape].is_mutable() && fields.len() < WIDE_RECORD;
        if fields.len() < FEWEST_KEPT || is_order_seen || self.plan.has_hole_in(whole) {
            return None;
        }
        let source = |index: usize| -> Option<VariableId> {
            let ExprKind::Field(record, case, field) = &fields[index].kind else { return None };
            let ExprKind::Variable(variable) = record.kind else { return None };
            (record.ty == whole.ty && *case == layout.case && *field == index).then_some(variable)
        };
        let base = (0..fields.len()).find_map(source)?;
        let changed: Vec<_> = (0..fields.len()).filter(|&it| source(it) != Some(base)).collect();
        if fields.len() - changed.len() < FEWEST_KEPT {
            return None;
        }
        let base = self.variable(base);
        let copy = self.call_derived(Derived::Copy(shape), &base);
        for index in changed.into_iter().rev() {
            let value = self.evaluate(&fields[index]);
            self.store(shape, layout.fields[index].1.start, copy[0], &value);
        }
        Some(copy)
    }

    pub(super) fn define_copy(&mut self, shape: ShapeId, original: Atom) -> End {
        let fields = self.load_all(shape, original);
        let copy = self.value(Op::New(shape, Placement::Unfinished), &fields, Kind::Pointer);
        End::Return(smallvec![copy])
    }
}

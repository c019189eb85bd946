//! Memory that several domains may share.
//!
//! A store of several words could be seen half done. So where a program has domains, a mutable
//! field or an element holds such a value in a box that never changes. Variables stay flat.
//!
//! ```text
//! cell := (n, x)      =>      let box = new {n, x} in cell.0 <- box
//! ```

use super::Lowerer;
use super::layout::{CaseLayout, Scheme};
use crate::core::{Concurrency, Expr, ExprKind};
use crate::ir::{Atom, Atoms, Build, Kind, Kinds, Op, Shape, ShapeId};
use crate::specialise::Ground;
use smallvec::smallvec;

impl<'a> Lowerer<'a> {
    pub(super) fn has_domains(&self) -> bool {
        self.program.concurrency == Concurrency::Domains
    }

    fn shared_box(&mut self, ty: Ground) -> Option<ShapeId> {
        let kinds = self.has_domains().then(|| self.kinds(ty)).filter(|it| it.len() > 1)?;
        let shapes = &mut self.program.shapes;
        let new_shape = |kinds: &Kinds| shapes.push(Shape::new("box".into(), 0, kinds, false));
        Some(*self.layouts.boxes.entry(kinds).or_insert_with_key(new_shape))
    }

    /// What mutable memory holds for a value of this type.
    pub(super) fn stored_kinds(&mut self, ty: Ground) -> Kinds {
        self.shared_box(ty).map_or_else(|| self.kinds(ty), |_| smallvec![Kind::Pointer])
    }

    pub(super) fn pack(&mut self, ty: Ground, value: Atoms) -> Atoms {
        match self.shared_box(ty) {
            Some(shape) => smallvec![self.new_block(shape, &value)],
            None => value,
        }
    }

    pub(super) fn unpack(&mut self, ty: Ground, stored: Atoms) -> Atoms {
        match self.shared_box(ty) {
            Some(shape) => self.load_all(shape, stored[0]),
            None => stored,
        }
    }

    /// The type of a field, if it is mutable.
    fn mutable_type(&self, layout: &CaseLayout, field: usize) -> Option<Ground> {
        self.grounds.case(layout.case).is_mutable[field].then_some(layout.fields[field].0)
    }

    pub(super) fn pack_field(&mut self, layout: &CaseLayout, field: usize, value: Atoms) -> Atoms {
        match self.mutable_type(layout, field) {
            Some(ty) => self.pack(ty, value),
            None => value,
        }
    }

    pub(super) fn unpack_field(&mut self, layout: &CaseLayout, field: usize, kept: Atoms) -> Atoms {
        match self.mutable_type(layout, field) {
            Some(ty) => self.unpack(ty, kept),
            None => kept,
        }
    }

    /// `%is_unset`: whether a race has read the filler of `%unset`, and that is no value of this type.
    pub(super) fn is_false_value(&mut self, ty: Ground, value: &[Atom]) -> Atom {
        if self.are_zeros_a_value(ty) {
            return Atom::bool(false);
        }
        let zeros: Atoms = self.kinds(ty).into_iter().map(Atom::zero).collect();
        self.has_same_bits(value, &zeros)
    }

    fn are_zeros_a_value(&mut self, ty: Ground) -> bool {
        let scheme = self.layout(ty).scheme;
        let case = match scheme {
            _ if !self.kinds(ty).contains(&Kind::Pointer) => return true,
            Scheme::Uniform => return false,
            _ if self.is_never_null(ty) => return false,
            Scheme::Niche { .. } => self.cases(ty).into_iter().find(|it| !it.fields.is_empty()),
            _ => self.cases(ty).into_iter().next(),
        };
        case.is_some_and(|it| it.fields.iter().all(|(field, _)| self.are_zeros_a_value(*field)))
    }

    /// `%swap record.field expected value` stores the value if the field has the expected bits, all
    /// in one step, and tells whether it did. Any other use of it is `None`.
    pub(super) fn swap(&mut self, args: &'a [Expr]) -> Option<Atoms> {
        let [place, _, _] = args else { return None };
        let mut place = place;
        while let ExprKind::Cast(inner) = &place.kind {
            place = inner;
        }
        let ExprKind::Field(record, case, field) = &place.kind else { return None };
        let (values, block) = (self.evaluate_all(&args[1..]), self.evaluate(record)[0]);
        let layout = self.case_layout(record.ty, *case);
        let ty = self.mutable_type(&layout, *field)?;
        let (shape, range) = (layout.shape(), layout.fields[*field].1.clone());

        let stored = self.load(shape, range.clone(), block);
        let current = self.unpack(ty, stored.clone());
        let current = self.cast(ty, args[1].ty, &current);
        let is_expected = self.has_same_bits(&current, &values[0]);
        Some(self.either(is_expected, &[Kind::Bool], |this, is_expected| {
            if !is_expected {
                return smallvec![Atom::bool(false)];
            }
            let value = this.cast(args[2].ty, ty, &values[1]);
            let value = this.pack(ty, value);
            if this.has_domains() && !value.is_empty() {
                let swap = Op::Swap(shape, range.start as u32);
                return this.emit(swap, &[block, stored[0], value[0]], &[Kind::Bool]);
            }
            this.store(shape, range.start, block, &value);
            smallvec![Atom::bool(true)]
        }))
    }
}

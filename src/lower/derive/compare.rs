//! `=`, `<` and `compare`, which follow OCaml's boxed layout: constant constructors come before
//! the others, and a shorter array before a longer one.

use super::Derived;
use crate::core::Viewer;
use crate::ir::{Arithmetic, Atom, Build, Comparison, End, Kind};
use crate::lower::Lowerer;
use crate::lower::layout::{CaseLayout, Scheme};
use crate::specialise::{Form, Ground, Grounds};
use smallvec::smallvec;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Relation {
    /// Gives a bool.
    Equal,
    /// Gives -1, 0 or 1, with NaN equal to itself and below every other float.
    Total,
    /// Like `Total`, but gives [`UNORDERED`] on reaching a NaN.
    Partial,
}

const UNORDERED: Atom = Atom::int(2);

impl Relation {
    pub(super) fn same(self) -> Atom {
        if self == Self::Equal { Atom::bool(true) } else { Atom::int(0) }
    }
}

pub(super) fn give(outcome: Atom) -> End {
    End::Return(smallvec![outcome])
}

impl Lowerer<'_> {
    /// Whether a type is one number that orders its values.
    fn is_scalar(&mut self, ty: Ground) -> bool {
        match self.grounds.form(ty) {
            Form::Primitive(_) => self.kinds(ty)[0] != Kind::Pointer,
            Form::Data(..) => {
                self.layout(ty).scheme == Scheme::FlatTagged
                    && self.cases(ty).iter().all(|it| it.fields.is_empty())
            }
            _ => false,
        }
    }

    pub(in crate::lower) fn precedes(
        &mut self,
        comparison: Comparison,
        ty: Ground,
        left: &[Atom],
        right: &[Atom],
    ) -> Atom {
        if self.is_scalar(ty) {
            return self.compare(comparison, left[0], right[0]);
        }
        let order = self.relate(Relation::Partial, ty, left, right);
        self.compare(comparison, order, Atom::int(0))
    }

    pub(in crate::lower) fn relate(
        &mut self,
        relation: Relation,
        ty: Ground,
        left: &[Atom],
        right: &[Atom],
    ) -> Atom {
        if self.is_scalar(ty) {
            return self.relate_scalars(relation, left[0], right[0]);
        }
        let ty = if self.grounds.is_uniform(ty) { Grounds::UNIFORM } else { ty };
        // `l = []` and `o <> None` only look at the constructor.
        if relation == Relation::Equal
            && (self.is_constant_constructor(ty, left) || self.is_constant_constructor(ty, right))
        {
            let (left, right) = (self.discriminant(ty, left), self.discriminant(ty, right));
            return self.compare(Comparison::Equal, left, right);
        }
        self.call_derived(Derived::Relate(relation, ty), &[left, right].concat())[0]
    }

    /// Whether a part of a value is the filler that `%unset` gives, if that differs from every value.
    pub(super) fn is_unset(&mut self, ty: Ground, value: &[Atom]) -> Option<Atom> {
        self.is_never_null(ty)
            .then(|| self.compare(Comparison::Equal, value[0], Atom::zero(Kind::Pointer)))
    }

    /// Whether each value of a specialised type is one pointer, which is never 0.
    pub(in crate::lower) fn is_never_null(&mut self, ty: Ground) -> bool {
        match (self.grounds.form(ty), self.layout(ty).scheme) {
            (Form::Tuple(_) | Form::Data(..), Scheme::Boxed) => self.cases(ty)[0].key.is_none(),
            (Form::Tuple(_) | Form::Data(..), scheme) => scheme == Scheme::BoxedTagged,
            _ => self.kinds(ty)[0] == Kind::Pointer && !self.grounds.is_uniform(ty),
        }
    }

    fn relate_parts(
        &mut self,
        relation: Relation,
        ty: Ground,
        left: &[Atom],
        right: &[Atom],
    ) -> Atom {
        let (Some(no_left), Some(no_right)) = (self.is_unset(ty, left), self.is_unset(ty, right))
        else {
            return self.relate(relation, ty, left, right);
        };
        let lacks_one = self.arithmetic(Arithmetic::Or, no_left, no_right);
        self.join(&[self.program.kind(relation.same())], |this, done| {
            this.exit_if(lacks_one, |this| {
                End::Jump(done, smallvec![this.relate_scalars(relation, no_right, no_left)])
            });
            End::Jump(done, smallvec![this.relate(relation, ty, left, right)])
        })[0]
    }

    pub(in crate::lower) fn is_constant_constructor(&mut self, ty: Ground, value: &[Atom]) -> bool {
        if self.grounds.is_uniform(ty) {
            return value[0].constant().is_some();
        }
        let is_candidate = matches!(self.grounds.form(ty), Form::Data(..))
            && value.iter().all(|atom| atom.is_known());
        is_candidate
            && self
                .cases(ty)
                .iter()
                .any(|case| case.fields.is_empty() && *self.construct(case, &[]) == *value)
    }

    pub(super) fn relate_scalars(&mut self, relation: Relation, left: Atom, right: Atom) -> Atom {
        if relation == Relation::Equal {
            return self.compare(Comparison::Equal, left, right);
        }
        let (is_less, is_greater) = (
            self.compare(Comparison::Less, left, right),
            self.compare(Comparison::Less, right, left),
        );
        let mut tie = Atom::int(0);
        if self.program.kind(left) == Kind::Float && relation == Relation::Partial {
            let is_equal = self.compare(Comparison::Equal, left, right);
            tie = self.select(is_equal, tie, UNORDERED);
        } else if self.program.kind(left) == Kind::Float {
            let [left, right] = [left, right].map(|side| {
                let is_number = self.compare(Comparison::Equal, side, side);
                self.convert(is_number, Kind::Int)
            });
            // Arithmetic, since LLVM turns a choice that hangs on floats into a branch.
            let [above, below] = [is_greater, is_less].map(|it| self.convert(it, Kind::Int));
            let [left, right] = [(left, above), (right, below)].map(|(is_number, is_larger)| {
                self.arithmetic(Arithmetic::Add, is_number, is_larger)
            });
            return self.arithmetic(Arithmetic::Subtract, left, right);
        }
        let otherwise = self.select(is_greater, Atom::int(1), tie);
        self.select(is_less, Atom::int(-1), otherwise)
    }

    pub(super) fn return_unless_same(&mut self, relation: Relation, outcome: Atom) {
        let differs = self.compare(Comparison::NotEqual, outcome, relation.same());
        self.exit_if(differs, |_| give(outcome));
    }

    pub(super) fn define_relation(
        &mut self,
        relation: Relation,
        ty: Ground,
        left: &[Atom],
        right: &[Atom],
    ) -> End {
        let form = self.grounds.form(ty);
        let is_boxed = matches!(self.layout(ty).scheme, Scheme::Boxed | Scheme::BoxedTagged)
            || matches!(form, Form::Array(_) | Form::Arrow(..) | Form::Uniform);
        // Only `compare` may skip a shared part: to `=`, a NaN in it differs from itself.
        let is_ordering_strings = matches!(form, Form::Primitive(_)) && relation != Relation::Equal;
        if relation == Relation::Total && is_boxed || is_ordering_strings {
            self.note_identity_test(ty);
            let is_shared = self.has_same_bits(left, right);
            self.exit_if(is_shared, |_| give(relation.same()));
        }
        if ty == Grounds::EXTENSIBLE && self.source.is_phrase() {
            let [left, right] = [left, right].map(|side| self.extension_as_block(side[0]));
            return give(self.relate(relation, Grounds::UNIFORM, &[left], &[right]));
        }
        if ty == Grounds::EXTENSIBLE {
            for side in [left, right] {
                self.exit_if_foreign(side[0], |this, _| {
                    give(this.relate(relation, Grounds::UNIFORM, left, right))
                });
            }
        }
        if let Some(view) = self.view(Viewer::Compare, ty) {
            let [(seen, left), (_, right)] =
                [left, right].map(|it| self.call_library(view, ty, it));
            return give(self.relate(relation, seen, &left, &right));
        }
        match form {
            Form::Uniform | Form::UniformArray(_) => {
                self.relate_uniform(relation, left[0], right[0])
            }
            Form::Arrow(..) => {
                End::Raise(self.invalid_argument("compare: functional value"), self.cursor.span)
            }
            Form::Primitive(_) if relation == Relation::Equal => {
                self.strings_equal(left[0], right[0])
            }
            Form::Primitive(_) => self.order_strings(left[0], right[0]),
            Form::Array(element_type) => {
                let lengths = [left[0], right[0]].map(|it| self.length_of(ty, it));
                let outcome = self.relate_scalars(relation, lengths[0], lengths[1]);
                self.return_unless_same(relation, outcome);
                self.fold_indices(lengths[0], &[], |this, index, _| {
                    let (left, right) =
                        (this.read(ty, left[0], index), this.read(ty, right[0], index));
                    let outcome = this.relate_parts(relation, element_type, &left, &right);
                    this.return_unless_same(relation, outcome);
                    smallvec![]
                });
                give(relation.same())
            }
            Form::Tuple(_) | Form::Data(..) | Form::Extensible => {
                let ranks = [left, right].map(|value| self.rank(relation, ty, value));
                let outcome = self.relate_scalars(relation, ranks[0], ranks[1]);
                self.return_unless_same(relation, outcome);
                self.each_case(ty, left, |this, case| {
                    this.relate_fields(relation, ty, case, left, right)
                })
            }
        }
    }

    /// A number that orders the cases of a type, or at least tells them apart if that is enough.
    fn rank(&mut self, relation: Relation, ty: Ground, value: &[Atom]) -> Atom {
        let cases = self.cases(ty);
        let is_in_order =
            relation == Relation::Equal || cases.is_sorted_by_key(|case| !case.fields.is_empty());
        if cases.len() <= 1 {
            return Atom::int(0);
        }
        if is_in_order && matches!(self.layout(ty).scheme, Scheme::FlatTagged | Scheme::BoxedTagged)
        {
            return self.discriminant(ty, value);
        }
        self.join(&[Kind::Int], |this, done| {
            let mut position = 0;
            this.each_case(ty, value, |_, case| {
                position += 1;
                let after_constants = if case.fields.is_empty() { 0 } else { cases.len() as i64 };
                End::Jump(done, smallvec![Atom::int(after_constants + position)])
            })
        })[0]
    }

    /// The last field is compared by a tail call, so lists take no stack.
    fn relate_fields(
        &mut self,
        relation: Relation,
        ty: Ground,
        case: &CaseLayout,
        left: &[Atom],
        right: &[Atom],
    ) -> End {
        let mut outcome = relation.same();
        if ty == Grounds::EXTENSIBLE
            && let [Some(left), Some(right)] = [left, right].map(|it| self.local_slot(case, it[0]))
        {
            let ids = [left, right].map(|slot| self.slot_id(slot));
            outcome = self.relate_scalars(relation, ids[0], ids[1]);
        }
        for (field, &(field_type, _)) in case.fields.iter().enumerate() {
            self.return_unless_same(relation, outcome);
            let (left, right) = (self.project(case, left, field), self.project(case, right, field));
            outcome = self.relate_parts(relation, field_type, &left, &right);
        }
        give(outcome)
    }
}

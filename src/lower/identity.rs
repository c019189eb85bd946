//! `==`. A type whose values it can tell apart has one object for each, which flow classes see to.

use super::Lowerer;
use crate::ir::contract::{DOUBLE_TAG, OBJECT_TAG};
use crate::ir::{Arithmetic, Atom, Atoms, Build, Comparison, End, Hidden, Kind, Op, Purity};
use crate::specialise::{Form, Ground, Grounds};
use smallvec::smallvec;

impl Lowerer<'_> {
    pub(super) fn is_identical(&mut self, ty: Ground, left: &[Atom], right: &[Atom]) -> Atom {
        self.note_identity_test(ty);
        let is_constant =
            self.is_constant_constructor(ty, left) || self.is_constant_constructor(ty, right);
        if ty == Grounds::UNIFORM && !is_constant {
            return self.are_identical_words(left[0], right[0]);
        }
        let is_same = self.has_same_bits(left, right);
        match ty == Grounds::EXTENSIBLE && self.source.is_phrase() {
            true => self.or_same_constant(is_same, left[0], right[0]),
            false => is_same,
        }
    }

    /// Keeps the optimiser from merging the closures that a value of this type may be.
    pub(super) fn note_identity_test(&mut self, ty: Ground) {
        if self.is_unboxed(ty) && !self.grounds.is_recursive(ty) {
            let field = self.cases(ty)[0].fields[0].0;
            return self.note_identity_test(field);
        }
        let may_be_closure = matches!(self.grounds.form(ty), Form::Arrow(..) | Form::Uniform);
        self.program.compares_closures |= may_be_closure && self.grounds.has_identity(ty);
    }

    pub(super) fn has_same_bits(&mut self, left: &[Atom], right: &[Atom]) -> Atom {
        left.iter().zip(right).fold(Atom::bool(true), |so_far, (&left, &right)| {
            let [left, right] = [left, right].map(|atom| match self.program.kind(atom) {
                Kind::Float => self.value(Op::Bits(Kind::Int64), &[atom], Kind::Int64),
                _ => atom,
            });
            let is_same = self.compare(Comparison::Equal, left, right);
            self.arithmetic(Arithmetic::And, is_same, so_far)
        })
    }

    /// A number is boxed anew wherever it becomes uniform, so its bits count and its box does not.
    fn are_identical_words(&mut self, left: Atom, right: Atom) -> Atom {
        self.join(&[Kind::Bool], |this, done| {
            let is_same = this.compare(Comparison::Equal, left, right);
            let is_immediate = this.is_immediate(left);
            let is_settled = this.arithmetic(Arithmetic::Or, is_same, is_immediate);
            this.exit_if(is_settled, |_| End::Jump(done, smallvec![is_same]));
            let (tag, lowest) =
                (this.uniform_tag(left), Atom::Constant(Kind::Byte, DOUBLE_TAG as i64));
            if this.source.is_phrase() {
                let first = Atom::Constant(Kind::Byte, OBJECT_TAG as i64);
                let is_plain = this.compare(Comparison::Less, tag, first);
                this.exit_if(is_plain, |_| End::Jump(done, smallvec![Atom::bool(false)]));
                let is_copy = this.or_same_constant(is_same, left, right);
                this.exit_if(is_copy, |_| End::Jump(done, smallvec![Atom::bool(true)]));
            }
            let is_no_number = this.compare(Comparison::Less, tag, lowest);
            this.exit_if(is_no_number, |_| End::Jump(done, smallvec![Atom::bool(false)]));
            End::Jump(
                done,
                this.call_runtime(
                    "mlc_value_is_same_number",
                    Purity::Reads,
                    &[left, right],
                    &[Kind::Bool],
                ),
            )
        })[0]
    }

    /// Hides a closure from the optimiser if a copy of it would be noticed.
    pub(super) fn protect_from_copying(&mut self, ty: Ground, value: Atoms) -> Atoms {
        if self.grounds.has_identity(ty) && matches!(self.grounds.form(ty), Form::Arrow(..)) {
            return smallvec![self.hide_closure(value[0])];
        }
        value
    }

    pub(super) fn hide_closure(&mut self, closure: Atom) -> Atom {
        self.value(Op::Hidden(Hidden::Closure), &[closure], Kind::Pointer)
    }
}

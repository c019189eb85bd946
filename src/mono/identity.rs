//! Values whose identity a program can observe.
//!
//! A small tuple has no block, and a closure is made anew at each mention of its function. `==`
//! would notice both, and a cycle of flat values cannot be built at all. So lowering notes the
//! types at which that happens, and then starts again with one object for each of their values.
//!
//! ```text
//! let h x = x + n in register h; List.memq h !handlers     `h` is made once, where it is defined
//! let origin = { x; y } in p == origin                     this record type gets a block
//! ```

use super::Lowerer;
use super::ground::{Form, Ground};
use super::layout::Scheme;
use crate::ir::{Arithmetic, Atom, Atoms, Build, Comparison, Kind, Op};
use crate::typing::tree::VariableId;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

/// What earlier attempts at lowering found to need an identity.
#[derive(Default)]
pub struct Identities {
    pub types: FxHashSet<Ground>,
    pub functions: FxHashSet<VariableId>,
}

/// What the current attempt has seen.
#[derive(Default)]
pub struct Observations {
    types: FxHashSet<Ground>,
    /// Functions that are mentioned other than to be called.
    pub passed_functions: FxHashSet<(VariableId, Ground)>,
}

impl Identities {
    /// Returns whether anything was new.
    pub fn learn(&mut self, seen: Observations) -> bool {
        let before = self.types.len() + self.functions.len();
        self.types.extend(seen.types);
        let passed = seen.passed_functions.into_iter();
        self.functions.extend(passed.filter_map(|(it, ty)| self.types.contains(&ty).then_some(it)));
        self.types.len() + self.functions.len() > before
    }
}

impl Lowerer<'_> {
    pub(super) fn require_identity(&mut self, ty: Ground) {
        let lacks_one = match self.grounds.form(ty) {
            Form::Arrow(..) => {
                self.program.compares_closures = true;
                true
            }
            Form::Tuple(_) | Form::Data(..) => {
                !matches!(self.layout(ty).scheme, Scheme::Boxed | Scheme::BoxedTagged)
                    && self.cases(ty).iter().any(|case| !case.fields.is_empty())
            }
            Form::Primitive(_) | Form::Array(_) => false,
        };
        if lacks_one {
            self.observations.types.insert(ty);
        }
    }

    /// `==`.
    pub(super) fn is_identical(&mut self, ty: Ground, left: &[Atom], right: &[Atom]) -> Atom {
        if self.is_unboxed(ty)
            && let [case] = &self.cases(ty)[..]
            && case.fields[0].0 != ty
        {
            let [left, right] = [left, right].map(|value| self.project(case, value, 0));
            return self.is_identical(case.fields[0].0, &left, &right);
        }
        if !self.is_constant_constructor(ty, left) && !self.is_constant_constructor(ty, right) {
            self.require_identity(ty);
        }
        self.has_same_bits(left, right)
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

    /// Hides a closure from the optimiser if a copy of it would be noticed.
    pub(super) fn protect_from_copying(&mut self, ty: Ground, value: Atoms) -> Atoms {
        if self.identities.types.contains(&ty) && matches!(self.grounds.form(ty), Form::Arrow(..)) {
            return smallvec![self.value(Op::Opaque, &value, Kind::Pointer)];
        }
        value
    }
}

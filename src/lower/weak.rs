//! What weak pointers and finalisers need: each value as one word, and OCaml's lifetimes for the
//! values of structures, which otherwise die at their last use.
//!
//! ```text
//! let key = ref 0                        let key = new ref {0} in
//! let () = Gc.finalise report key   =>   @kept.0 <- key; ..
//! ```

use super::Lowerer;
use crate::core::Statement;
use crate::ir::{Atom, Atoms, Build, Kind, Op};
use crate::specialise::{Ground, Grounds};

/// A program that calls one of these can tell when a value dies.
const OBSERVERS: [&str; 2] = ["mlc_value_ephemeron_create", "mlc_value_finaliser_add"];

impl Lowerer<'_> {
    /// Must follow the lowering of the library.
    pub(super) fn note_observers(&mut self) {
        let externals = &self.program.externals;
        self.program.observes_deaths |= externals.iter().any(|it| OBSERVERS.contains(&&*it.symbol));
        // A custom block may have a finaliser, and another phrase may add one.
        self.program.observes_deaths |= self.source.has_stubs() || self.source.is_phrase();
    }

    pub(super) fn keep_alive(&mut self, statement: &Statement) {
        // The toplevel's table keeps what a phrase defines.
        if !self.program.observes_deaths || self.source.is_phrase() {
            return;
        }
        for variable in statement.bindings().iter().flat_map(|it| it.pattern.variables()) {
            for atom in self.scope.atoms_of(variable).to_vec() {
                if atom.var().is_some() && self.program.kind(atom) == Kind::Pointer {
                    let (global, shape) =
                        self.program.new_global("kept".into(), Kind::Pointer, false);
                    self.store(shape, 0, global, &[atom]);
                }
            }
        }
    }

    /// A program may keep a value alive just by ignoring it later.
    pub(super) fn count_as_use(&mut self, value: &[Atom]) {
        for &atom in value {
            let is_object = atom.constant().is_none() && self.program.kind(atom) == Kind::Pointer;
            if self.program.observes_deaths && is_object {
                self.value(Op::Opaque, &[atom], Kind::Pointer);
            }
        }
    }

    /// A read of a field may be moved or answered early, but must still keep a finaliser from running.
    pub(super) fn note_read(&mut self, ty: Ground, owner: &[Atom]) {
        if self.finalised.contains(&ty) && !self.grounds.is_uniform(ty) {
            self.count_as_use(owner);
        }
    }

    pub(super) fn value_as_word(&mut self, ty: Ground, value: &[Atom]) -> Atoms {
        match self.number_in(ty) {
            Some(number) => self.cast(number, Grounds::UNIFORM, value),
            None => value.into(),
        }
    }

    pub(super) fn word_as_value(&mut self, ty: Ground, word: &[Atom]) -> Atoms {
        match self.number_in(ty) {
            Some(number) => self.cast(Grounds::UNIFORM, number, word),
            None => word.into(),
        }
    }

    /// A type with an identity is one pointer already, unless it is a number or only wraps one.
    fn number_in(&mut self, ty: Ground) -> Option<Ground> {
        if self.kinds(ty)[..] == [Kind::Pointer] {
            return None;
        }
        if !self.is_unboxed(ty) {
            return Some(ty);
        }
        let field = self.cases(ty)[0].fields[0].0;
        self.number_in(field)
    }
}

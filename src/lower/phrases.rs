//! What a phrase of the toplevel does otherwise than a whole program, because it cannot see all.
//!
//! It may meet an exception that a later phrase declares. So wherever a program would have a case
//! for each exception, a phrase asks the runtime for OCaml's form of it, which describes itself.

use super::Lowerer;
use crate::ir::{Arithmetic, Atom, Build, End, Inline, Kind, Purity};
use crate::specialise::Grounds;
use smallvec::smallvec;

impl Lowerer<'_> {
    pub(super) fn define_poller(&mut self) {
        let Some(&hook) = self.source.hooks.get("poll") else { return };
        let poller = self.declare("poll".into(), &[], &[]);
        self.define(poller, |this, _| {
            this.call_library(hook, Grounds::UNIT, &[]);
            End::Return(smallvec![])
        });
        self.program.functions[poller].inline = Inline::Never;
        self.program.poller = Some(poller);
        self.program.compares_closures = true;
    }

    /// The slot of an extension that has no arguments, or else a block of the slot and those.
    pub(super) fn extension_as_block(&mut self, extension: Atom) -> Atom {
        let symbol = "mlc_value_extension_as_block";
        self.call_runtime(symbol, Purity::Impure, &[extension], &[Kind::Pointer])[0]
    }

    /// `==`, to which the copies that phrases have of a constant exception are all one.
    pub(super) fn or_same_constant(&mut self, is_same: Atom, left: Atom, right: Atom) -> Atom {
        let symbol = "mlc_value_is_same_constant";
        let is_copy = self.call_runtime(symbol, Purity::Reads, &[left, right], &[Kind::Bool])[0];
        self.arithmetic(Arithmetic::Or, is_same, is_copy)
    }
}

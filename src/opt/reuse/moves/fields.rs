//! A tree that is loaded from a mutable field stays in that field too. It may move all the same, if
//! the field is written again before any other code can look at it.
//!
//! ```text
//! let t = r.0 in                    `t` is held: the field has the same tree
//! let u = insert (t, 1) in          `t` has moved, so a load, a return or a caught exception here
//! r.0 <- u                          would make the holder shared
//! ```

use super::{Owner, RETURNED, State, Walker};
use crate::ir::*;
use crate::opt::reuse::holders::{Accesses, Holder};
use crate::opt::reuse::trees::FOR_EVER;

/// The field of one object.
pub(super) type Slot = (Holder, Atom);

/// A variable whose tree is still what a slot holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Held {
    pub slot: Slot,
    pub root: Var,
}

impl Walker<'_> {
    pub(super) fn load_held(&mut self, slot: Slot, result: Var) {
        let holder = Owner::Holder(slot.0);
        if let Some(held) = self.state.held.iter().find(|held| held.slot == slot) {
            let root = held.root;
            self.place_of.insert(result, self.place_of[&root]);
            self.depths.insert(result, self.depth);
            return;
        }
        // Another object may be this one.
        self.give_back(|held| held.slot.0 == slot.0);
        self.expose(|it| it == slot.0);
        self.bind(&[result], Some(holder));
        self.receivers.entry(Owner::Var(result)).or_default().push(holder);
        self.state.held.push(Held { slot, root: result });
        self.shared.extend((!self.is_followed).then_some(holder));
    }

    pub(super) fn store_held(&mut self, slot: Slot, value: Atom) {
        self.give(value, Owner::Holder(slot.0), FOR_EVER);
        self.state.held.retain(|held| held.slot != slot);
        self.state.emptied.remove(&slot);
        self.give_back(|held| held.slot.0 == slot.0);
    }

    /// Leaves some trees to their fields alone. A field whose tree is not whole counts as empty.
    pub(super) fn give_back(&mut self, is_chosen: impl Fn(&Held) -> bool) {
        let chosen: Vec<_> = self.state.held.extract_if(.., |held| is_chosen(held)).collect();
        for Held { slot, root } in chosen {
            let mut moves = self.state.moves.iter().filter(|it| it.lifetime != RETURNED);
            if moves.any(|it| self.places[it.place].root == root) {
                self.state.emptied.insert(slot);
            } else {
                self.give(Atom::Var(root), Owner::Holder(slot.0), FOR_EVER);
            }
        }
    }

    /// Notes that other code may read some holders here.
    pub(super) fn expose(&mut self, is_seen: impl Fn(Holder) -> bool) {
        for held in self.state.held.clone().into_iter().filter(|held| is_seen(held.slot.0)) {
            self.look_at(Atom::Var(held.root), true);
        }
        let emptied = self.state.emptied.iter().filter(|(holder, _)| is_seen(*holder));
        self.shared.extend(emptied.map(|&(holder, _)| Owner::Holder(holder)));
    }

    /// A handler may read any holder.
    pub(super) fn expose_if_caught(&mut self, raised: &ExceptionSet) {
        let awaited = self.holders.awaited(self.graph.uses[self.function].component);
        if raised.meets(awaited) || self.handlers.iter().any(|(_, caught)| raised.meets(caught)) {
            self.expose(|_| true);
        }
    }

    /// Before a loop or a handler, in which a store could come at any time.
    pub(super) fn give_back_before(&mut self, body: &Block) {
        if !self.state.held.is_empty() {
            let mut accesses = Accesses::default();
            self.holders.add_accesses(body, &mut accesses);
            self.give_back(|held| accesses.written.contains(&held.slot.0));
        }
    }

    /// Leaves this state and another with only those trees held that both hold.
    pub(super) fn agree_on_held(&mut self, other: &mut State) {
        for _ in 0..2 {
            self.give_back(|held| !other.held.contains(held));
            std::mem::swap(&mut self.state, other);
        }
    }
}

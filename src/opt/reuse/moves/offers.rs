//! Offers each place that makes a node the nodes that have been taken apart on the way there.

use super::{Move, Opened, PlaceId, RETURNED, Walker};
use crate::ir::*;
use crate::opt::analysis::flow::Class;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

index_vec::define_index_type! { pub struct OfferId = u32; }

const MOST_OFFERS_FOR_SITE: usize = 4;

/// A node that a `New` could take, or a call could once it is inlined.
#[derive(PartialEq)]
pub struct Offer {
    /// The variable that the `New` or the call binds.
    pub site: Var,
    pub is_for_call: bool,
    pub node: Var,
    pub place: PlaceId,
    pub shape: ShapeId,
    /// The fields that are right already.
    pub unchanged: Vec<usize>,
    /// The offers of the same node on some path through this site.
    pub rivals: Vec<OfferId>,
    pub is_valid: bool,
}

/// A field of a node.
pub type Origin = (PlaceId, usize);

#[derive(Default)]
pub struct Offers {
    pub all: IndexVec<OfferId, Offer>,
    /// The result of each [`Ownership::IsUnique`] that is true, and the class of its tree.
    pub unique: FxHashMap<Var, Class>,
    pub(super) loads: FxHashMap<Var, Origin>,
}

impl Offers {
    /// Whether a value is what this field of a node held.
    pub fn was_loaded(&self, value: Var, node: PlaceId, field: usize) -> bool {
        self.loads.get(&value) == Some(&(node, field))
    }
}

impl Walker<'_> {
    /// Offers a site the nodes that are open and have not moved. A later use withdraws an offer.
    pub(super) fn offer(
        &mut self,
        site: Var,
        fields: Option<&[Atom]>,
        is_wanted: impl Fn(ShapeId) -> bool,
    ) {
        // Code that runs once gains nothing, and might keep a whole tree alive for its root.
        if self.loops == 0 && self.program.functions[self.function].role == Role::TopLevel {
            return;
        }
        let is_free = |it: &Opened| {
            let blocks = |moved: &Move| {
                let is_harmless = moved.lifetime == RETURNED && self.shared.contains(&moved.to);
                self.is_within(self.place_of[&it.node], moved.place) && !is_harmless
            };
            self.trees.classes.get(&it.node) == self.trees.classes.get(&site)
                && is_wanted(it.shape)
                && !self.state.moves.iter().any(blocks)
        };
        let free = self.state.opened.iter().copied().rev().filter(is_free);
        for Opened { node, shape } in free.take(MOST_OFFERS_FOR_SITE).collect::<Vec<_>>() {
            let (place, id) = (self.place_of[&node], self.offers.all.next_idx());
            let values = fields.unwrap_or_default().iter().enumerate();
            let unchanged = values.filter(|&(at, &it)| self.origins(it).contains(&(place, at)));
            let unchanged = unchanged.map(|(field, _)| field).collect();
            let earlier = self.state.offers.iter().copied();
            let rivals: Vec<_> = earlier.filter(|&it| self.offers.all[it].place == place).collect();
            rivals.iter().for_each(|&rival| self.offers.all[rival].rivals.push(id));
            let (is_for_call, is_valid) = (fields.is_none(), true);
            self.offers.all.push(Offer {
                site,
                is_for_call,
                node,
                place,
                shape,
                unchanged,
                rivals,
                is_valid,
            });
            self.record(|state| _ = state.offers.insert(id));
        }
    }

    /// The fields that are known to have held this value when their nodes were opened.
    pub(super) fn origins(&self, value: Atom) -> Vec<Origin> {
        let tested = self.tested.iter().filter(|(_, known)| value.constant() == Some(*known));
        let loaded = value.var().and_then(|var| self.offers.loads.get(&var).copied());
        tested.map(|&(origin, _)| origin).chain(loaded).collect()
    }
}

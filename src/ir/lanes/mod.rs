//! Functions that run in several vector lanes at once. To most passes they are ordinary code, which
//! each lane runs by itself. `opt/lanes` makes them, `llvm/lanes` turns them into vector code, and
//! both need to know what the lanes have in common, and what that costs.

mod cost;
mod divergence;

pub use cost::Costs;
pub use divergence::Divergence;

use super::*;

/// How wide an entry to the lanes is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Lanes {
    /// The most rounds that one call runs.
    pub group: u32,
    /// How many vector registers a value may fill. More hide more waiting, until they run out.
    pub registers: u32,
}

impl Program {
    /// Whether another thread may make an operation give two results. Lanes may read such memory
    /// early, but what they have checked must not be read again.
    pub fn may_race(&self, binding: &Let) -> bool {
        self.has_threads() && !binding.op.is_repeatable(self)
    }

    /// Whether two atoms are one value, or are computed alike, as two copies of `i + 1` are.
    pub fn is_same_value(
        &self,
        definitions: &FxHashMap<Var, &Let>,
        left: Atom,
        right: Atom,
    ) -> bool {
        const DEEPEST: u32 = 3;
        self.is_same_within(DEEPEST, definitions, left, right)
    }

    fn is_same_within(
        &self,
        depth: u32,
        definitions: &FxHashMap<Var, &Let>,
        left: Atom,
        right: Atom,
    ) -> bool {
        let definition = |atom: Atom| definitions.get(&atom.var()?).filter(|_| depth > 0);
        let (Some(first), Some(second)) = (definition(left), definition(right)) else {
            return left == right;
        };
        let is_same = |(&left, &right)| self.is_same_within(depth - 1, definitions, left, right);
        left == right
            || first.op.plain() == second.op.plain()
                && first.op.is_repeatable(self)
                && first.args.iter().zip(&second.args).all(is_same)
    }
}

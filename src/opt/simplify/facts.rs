//! What the simplifier knows at one point. A fact holds to the end of the block that it is learnt in.

use super::Definitions;
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// An operation and its arguments.
pub type Computation = (Op, Atoms);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact {
    /// This has been computed, with these results.
    Computed(Computation),
    /// A test has shown the value of this variable.
    Tested(Var),
    /// This variable can take a step of 1 or -1 without wrapping around.
    CanStep(Var, i64),
}

#[derive(Default)]
pub struct Facts {
    known: FxHashMap<Fact, Atoms>,
    /// In the order of learning.
    trail: Vec<Fact>,
}

impl Facts {
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn forget_after(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|fact| _ = self.known.remove(&fact));
    }

    fn learn(&mut self, fact: Fact, values: Atoms) {
        if self.known.insert(fact.clone(), values).is_none() {
            self.trail.push(fact);
        }
    }

    /// The constant that a test has shown an atom to be, or else the atom.
    pub fn value_of(&self, atom: Atom) -> Atom {
        let tested = atom.var().and_then(|var| self.known.get(&Fact::Tested(var)));
        tested.map_or(atom, |value| value[0])
    }

    pub fn can_step(&self, var: Var, step: i64) -> bool {
        self.known.contains_key(&Fact::CanStep(var, step))
    }

    pub fn results_of(&self, computation: &Computation) -> Option<Atoms> {
        let results = self.known.get(&Fact::Computed(computation.clone()))?;
        Some(results.iter().map(|&result| self.value_of(result)).collect())
    }

    pub fn note_results(&mut self, computation: Computation, results: Atoms) {
        self.learn(Fact::Computed(computation), results);
    }

    /// Learns the outcome of a test, and what follows from it.
    pub fn assume(&mut self, definitions: &Definitions, tested: Atom, value: Atom) {
        let Some(var) = tested.var() else { return };
        self.learn(Fact::Tested(var), smallvec![value]);
        let Some((Op::Compare(comparison), sides)) = definitions.get(&var) else { return };
        let (lesser, greater) = match (comparison, value == Atom::bool(true)) {
            (Comparison::Less, true) => (sides[0], sides[1]),
            (Comparison::LessOrEqual, false) => (sides[1], sides[0]),
            // An index lies well inside the ints.
            (Comparison::Below, true) => (sides[0], sides[0]),
            _ => return,
        };
        for (side, step) in [(lesser, 1), (greater, -1)] {
            if let Atom::Var(side) = side {
                self.learn(Fact::CanStep(side, step), smallvec![]);
            }
        }
    }
}

//! How our functions call one another.
//!
//! A function that allocates takes the heap's top first and returns the new top first, so the top
//! stays in a register. One that may raise then returns a flag. Swift's conventions return four
//! integers and four floats in registers, where C's returns two.
//!
//! A guaranteed tail call is safe in LLVM only if nothing is passed on the stack, so functions that
//! need one pass what does not fit in registers through a global area. So do the results of a
//! function that allocates, since LLVM cannot give a stack map to a call that returns in memory.

use super::effects::Effects;
use crate::ir::{Function, Kind, Program};

/// The heap's top is a number to LLVM, so that it is never taken for a pointer to an object.
pub const TOP: Kind = Kind::Int64;

const SWIFT: u32 = 16;
const SWIFT_TAIL: u32 = 20;
/// For slow paths: the callee saves the registers, so the fast path need not.
pub const PRESERVE_MOST: u32 = 14;

/// How many integers and floats fit in registers on both targets.
const ARGUMENT_REGISTERS: [usize; 2] = [6, 8];
const RESULT_REGISTERS: [usize; 2] = [4, 4];

/// The values that go one way, each with its kind and whether it goes through the global area.
#[derive(PartialEq)]
pub struct Passing(pub Vec<(Kind, bool)>);

impl Passing {
    fn new(kinds: impl Iterator<Item = Kind>, mut registers: [usize; 2]) -> Self {
        let place = |kind| {
            let left = &mut registers[usize::from(kind == Kind::Float)];
            (kind, std::mem::replace(left, left.saturating_sub(1)) == 0)
        };
        Self(kinds.map(place).collect())
    }

    pub fn direct_kinds(&self) -> Vec<Kind> {
        self.0.iter().filter(|(_, is_spilled)| !is_spilled).map(|(kind, _)| *kind).collect()
    }
}

pub struct Convention {
    pub id: u32,
    pub params: Passing,
    pub results: Passing,
}

impl Convention {
    pub fn new(program: &Program, function: &Function, effects: &Effects) -> Self {
        Self::of_kinds(&program.var_kinds(&function.params), &function.results, effects)
    }

    /// How many slots of the global area a call needs.
    pub fn spilled(&self) -> usize {
        let count = |passing: &Passing| passing.0.len() - passing.direct_kinds().len();
        count(&self.params).max(count(&self.results))
    }

    pub fn of_kinds(params: &[Kind], returned: &[Kind], effects: &Effects) -> Self {
        let (id, arguments, results) = match effects.tail_cycle {
            Some(_) => (SWIFT_TAIL, ARGUMENT_REGISTERS, RESULT_REGISTERS),
            None if effects.allocates || effects.has_moving_caller => {
                (SWIFT, [usize::MAX; 2], RESULT_REGISTERS)
            }
            None => (SWIFT, [usize::MAX; 2], [usize::MAX; 2]),
        };
        let (top, flag) =
            (effects.allocates.then_some(TOP), effects.has_flag.then_some(Kind::Bool));
        Self {
            id,
            params: Passing::new(top.into_iter().chain(params.iter().copied()), arguments),
            results: Passing::new(
                top.into_iter().chain(flag).chain(returned.iter().copied()),
                results,
            ),
        }
    }
}

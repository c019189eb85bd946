//! Copying each root to a slot before each call takes code that grows quadratically in a function
//! with many of both. So a root that lives through many crowded calls is stored once, where it is
//! defined, in an array in the frame. A call then lists that array, and a mask of the live roots.
//!
//! ```text
//! call @f() [ "deopt"(%a, %b, %c) ]      =>      call @f() [ "deopt"(%c, %homes, i32 0b11) ]
//! ```

use super::node::Node;
use crate::ir::Kind;
use crate::llvm::builder::{Builder, Value};
use crate::llvm::layout::WORD;
use indexmap::{IndexMap, IndexSet};
use inkwell::attributes::AttributeLoc;
use inkwell::context::Context;
use inkwell::values::FunctionValue;
use rustc_hash::FxBuildHasher;

/// A call with this many roots is crowded.
const CROWD: usize = 8;
const FEWEST_CROWDED_CALLS: usize = 6;
/// LLVM writes a wider constant out of line.
pub const MASK_BITS: usize = 32;

const FORBIDDEN: &str = "no-homes";

/// For a function whose frame may move, and so must hold no address of its own.
pub fn forbid_homes(context: &Context, function: FunctionValue) {
    function.add_attribute(AttributeLoc::Function, context.create_string_attribute(FORBIDDEN, ""));
}

pub struct Homes<'c> {
    array: Value<'c>,
    residents: IndexSet<Node<'c>, FxBuildHasher>,
}

impl<'c> Homes<'c> {
    /// Takes the roots of each call. Most functions need no homes.
    pub fn new(
        build: &Builder<'c>,
        function: FunctionValue<'c>,
        calls: &[Vec<Node<'c>>],
    ) -> Option<Self> {
        let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
        for &root in calls.iter().filter(|roots| roots.len() >= CROWD).flatten() {
            *counts.entry(root).or_default() += 1;
        }
        counts.retain(|_, count| *count >= FEWEST_CROWDED_CALLS);
        let residents: IndexSet<_, _> = counts.into_keys().collect();
        let is_forbidden =
            function.get_string_attribute(AttributeLoc::Function, FORBIDDEN).is_some();
        if residents.is_empty() || is_forbidden {
            return None;
        }

        build.raw.position_at_end(function.get_first_basic_block()?);
        let array = build.local(residents.len() as u64 * WORD);
        for (index, &root) in (0..).zip(&residents) {
            // A parameter is there from the start.
            let definition = if root.opcode().is_some() { root } else { array.into() };
            definition.write_after(build);
            build.store(build.offset(array, index * WORD as i64), root.as_value(), None);
        }
        Some(Self { array, residents })
    }

    /// Removes the roots that have a home, and returns the operands that stand for them.
    pub fn take_from(&self, build: &Builder<'c>, roots: &mut Vec<Node<'c>>) -> Vec<Node<'c>> {
        let mut masks = Vec::new();
        for index in roots.iter().filter_map(|root| self.residents.get_index_of(root)) {
            masks.resize(masks.len().max(index / MASK_BITS + 1), 0);
            masks[index / MASK_BITS] |= 1 << (index % MASK_BITS);
        }
        roots.retain(|root| !self.residents.contains(root));
        let masks = masks.into_iter().map(|mask| build.constant(Kind::Int32, mask));
        std::iter::once(self.array).chain(masks).map(Node::from).collect()
    }
}

//! Finds the object that a pointer lies in, since the collector takes only pointers to objects.
//!
//! Usually that means leaving out the steps that lead from the object to an address. Where LLVM has
//! merged such addresses, a second merge of their objects is added beside it.
//!
//! ```text
//! %p = phi [%a + 8], [%b + 16]      =>      %p = phi [%a + 8], [%b + 16]
//!                                           %base = phi [%a], [%b]
//! ```

use super::node::Node;
use crate::llvm::builder::Builder;
use inkwell::llvm_sys::LLVMOpcode::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Bases<'a, 'c> {
    build: &'a Builder<'c>,
    known: FxHashMap<Node<'c>, Node<'c>>,
}

/// Whether the pointers in an instruction's result are just those of its operands.
fn passes_on(value: Node) -> bool {
    matches!(
        value.opcode(),
        Some(
            LLVMPHI
                | LLVMSelect
                | LLVMFreeze
                | LLVMInsertValue
                | LLVMExtractValue
                | LLVMInsertElement
                | LLVMExtractElement
                | LLVMShuffleVector
        )
    )
}

impl<'a, 'c> Bases<'a, 'c> {
    pub fn new(build: &'a Builder<'c>) -> Self {
        Self { build, known: FxHashMap::default() }
    }

    /// A value of the same type, with the object in place of each address.
    pub fn of(&mut self, value: Node<'c>) -> Node<'c> {
        let mut unfinished = Vec::new();
        let base = self.find_or_copy(value, &mut unfinished);
        while let Some(copy) = unfinished.pop() {
            for (index, operand) in copy.operands().enumerate() {
                if operand.holds_pointers() {
                    copy.set_operand(index, self.find_or_copy(operand, &mut unfinished));
                } else if copy.is(LLVMGetElementPtr) {
                    // This one spreads an object over the lanes of a vector, so it has to stay.
                    copy.set_operand(index, operand.zero());
                }
            }
        }
        base
    }

    /// A copy goes in `unfinished`, and still has the operands of the original.
    fn find_or_copy(&mut self, value: Node<'c>, unfinished: &mut Vec<Node<'c>>) -> Node<'c> {
        let value = value.without_steps();
        if value.is(LLVMAlloca) {
            return value.zero();
        }
        if let Some(&base) = self.known.get(&value) {
            return base;
        }
        if !self.may_be_address(value) {
            return value;
        }
        let copy = value.copy_beside(self.build);
        self.known.insert(value, copy);
        unfinished.push(copy);
        copy
    }

    /// Whether anything but a pointer to an object flows into a value.
    fn may_be_address(&mut self, value: Node<'c>) -> bool {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(source) = pending.pop() {
            match self.known.get(&source) {
                Some(&base) if base == source => {}
                Some(_) => return true,
                None if source.is(LLVMGetElementPtr) || source.is(LLVMAlloca) => return true,
                None if seen.insert(source) && passes_on(source) => {
                    pending.extend(source.operands().filter(|it| it.holds_pointers()));
                }
                None => {}
            }
        }
        self.known.extend(seen.into_iter().map(|object| (object, object)));
        false
    }
}

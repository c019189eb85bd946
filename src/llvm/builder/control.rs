//! Basic blocks, and the branches between them.

use super::{Builder, Type, Value, built};
use crate::ir::Kind;
use inkwell::basic_block::BasicBlock;
use inkwell::values::{InstructionValue, PhiValue};

/// The variables that a block receives from the blocks that jump to it.
#[derive(Clone)]
pub struct Landing<'c> {
    pub block: BasicBlock<'c>,
    pub phis: Vec<PhiValue<'c>>,
}

impl<'c> Builder<'c> {
    pub fn current(&self) -> BasicBlock<'c> {
        self.raw.get_insert_block().expect("the builder has a position")
    }

    pub fn new_block(&self) -> BasicBlock<'c> {
        self.context
            .append_basic_block(self.current().get_parent().expect("a block is in a function"), "")
    }

    /// Goes on in `block`, which moves so that the function reads in the order that it is written.
    pub fn resume(&self, block: BasicBlock<'c>) {
        block.move_after(self.current()).expect("both blocks are in the function");
        self.raw.position_at_end(block);
    }

    pub fn new_landing(&self, kinds: &[Kind]) -> Landing<'c> {
        self.new_landing_of(kinds.iter().map(|&kind| self.ty(kind)))
    }

    pub fn new_landing_of(&self, types: impl Iterator<Item = Type<'c>>) -> Landing<'c> {
        let (current, block) = (self.current(), self.new_block());
        self.raw.position_at_end(block);
        let phis = types.map(|ty| built(self.raw.build_phi(ty, ""))).collect();
        self.raw.position_at_end(current);
        Landing { block, phis }
    }

    /// Records what the current block passes to `landing`, which it must then branch to.
    pub fn pass(&self, landing: &Landing<'c>, values: &[Value<'c>]) {
        for (phi, &value) in landing.phis.iter().zip(values) {
            phi.add_incoming(&[(&self.alike(phi.as_basic_value(), value).1, self.current())]);
        }
    }

    pub fn jump(&self, landing: &Landing<'c>, values: &[Value<'c>]) {
        self.pass(landing, values);
        self.go_to(landing.block);
    }

    pub fn go_to(&self, block: BasicBlock<'c>) {
        built(self.raw.build_unconditional_branch(block));
    }

    pub fn land(&self, landing: &Landing<'c>) -> Vec<Value<'c>> {
        self.resume(landing.block);
        let value = |phi: &PhiValue<'c>| {
            if phi.count_incoming() > 0 {
                return phi.as_basic_value();
            }
            // Nothing jumps here, and a phi may not be empty.
            let zero = phi.as_basic_value().get_type().const_zero();
            phi.as_instruction().erase_from_basic_block();
            zero
        };
        landing.phis.iter().map(value).collect()
    }

    pub fn branch(
        &self,
        condition: Value<'c>,
        if_true: BasicBlock<'c>,
        if_false: BasicBlock<'c>,
    ) -> InstructionValue<'c> {
        built(self.raw.build_conditional_branch(condition.into_int_value(), if_true, if_false))
    }

    /// A branch that nearly always goes to `usual`, if `condition` is `expected`.
    pub fn branch_rarely(
        &self,
        condition: Value<'c>,
        expected: bool,
        usual: BasicBlock<'c>,
        rare: BasicBlock<'c>,
    ) {
        let mut ways = [(usual, 1 << 20), (rare, 1)];
        ways.rotate_left(usize::from(!expected));
        self.weigh(self.branch(condition, ways[0].0, ways[1].0), ways.map(|(_, weight)| weight));
    }

    /// Keeps LLVM from making branches of a select, or several branches of one.
    pub fn mark_unpredictable(&self, choice: InstructionValue<'c>) {
        self.annotate(choice, "unpredictable", self.context.metadata_node(&[]));
    }

    /// Says how often a branch goes each way.
    pub fn weigh(&self, branch: InstructionValue<'c>, weights: impl IntoIterator<Item = i64>) {
        let mut parts = vec![self.context.metadata_string("branch_weights").into()];
        for weight in weights {
            parts.push(self.constant(Kind::Int32, weight).into());
        }
        self.annotate(branch, "prof", self.context.metadata_node(&parts));
    }

    pub fn switch(&self, on: Value<'c>, cases: &[(i64, BasicBlock<'c>)], default: BasicBlock<'c>) {
        let on = if on.is_pointer_value() { self.address(on) } else { on }.into_int_value();
        let mask = u64::MAX >> (64 - on.get_type().get_bit_width());
        let cases: Vec<_> = cases
            .iter()
            .map(|&(key, block)| (on.get_type().const_int(key as u64 & mask, false), block))
            .collect();
        built(self.raw.build_switch(on, default, &cases));
    }

    pub fn unreachable(&self) {
        built(self.raw.build_unreachable());
    }

    pub fn ret(&self, values: &[Value<'c>]) {
        built(match values {
            [] => self.raw.build_return(None),
            [only] => self.raw.build_return(Some(only)),
            _ => self.raw.build_aggregate_return(values),
        });
    }
}

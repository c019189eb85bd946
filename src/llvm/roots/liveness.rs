//! Finds the pointers that are live across each call that may collect.
//!
//! A value is live on every path that leads back from a use of it to its definition. A use of an
//! address inside an object counts as a use of the pointer that it was computed from.

use super::Collects;
use super::node::Node;
use indexmap::IndexMap;
use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::LLVMOpcode::*;
use inkwell::values::FunctionValue;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The position of an instruction.
#[derive(Clone, Copy)]
struct Point {
    block: usize,
    index: usize,
}

impl Point {
    fn end_of(block: usize) -> Self {
        Self { block, index: usize::MAX }
    }
}

#[derive(Default)]
struct Block<'c> {
    predecessors: Vec<usize>,
    calls: Vec<Call<'c>>,
}

struct Call<'c> {
    instruction: Node<'c>,
    index: usize,
    live: Vec<Node<'c>>,
}

#[derive(Default)]
struct Survey<'c> {
    numbers: FxHashMap<BasicBlock<'c>, usize>,
    blocks: Vec<Block<'c>>,
    /// A parameter has none.
    definitions: FxHashMap<Node<'c>, Point>,
    uses: IndexMap<Node<'c>, Vec<Point>, FxBuildHasher>,
}

pub fn across_calls(function: FunctionValue, caller: Collects) -> Vec<(Node, Vec<Node>)> {
    let blocks = function.get_basic_blocks();
    let mut survey = Survey {
        numbers: blocks.iter().copied().zip(0..).collect(),
        blocks: blocks.iter().map(|_| Block::default()).collect(),
        ..Survey::default()
    };
    for (number, &block) in blocks.iter().enumerate() {
        for (index, instruction) in block.get_instructions().enumerate() {
            survey.add(instruction.into(), Point { block: number, index }, caller);
        }
    }
    for (value, uses) in std::mem::take(&mut survey.uses) {
        survey.spread(value, uses);
    }
    let calls = survey.blocks.into_iter().flat_map(|block| block.calls);
    calls.map(|call| (call.instruction, call.live)).collect()
}

impl<'c> Survey<'c> {
    fn add(&mut self, instruction: Node<'c>, mut point: Point, caller: Collects) {
        if instruction.stepped_from().is_some() {
            return;
        }
        if instruction.holds_pointers() {
            self.definitions.insert(instruction, point);
        }
        if let Some(callee) = caller.callee(instruction) {
            let call = Call { instruction, index: point.index, live: Vec::new() };
            self.blocks[point.block].calls.push(call);
            // C needs its arguments until it returns.
            point.index += usize::from(callee == Collects::InC);
        }
        for (index, operand) in instruction.operands().enumerate() {
            if let Some(successor) = operand.as_block() {
                self.blocks[self.numbers[&successor]].predecessors.push(point.block);
            } else if instruction.is(LLVMPHI) {
                self.add_use(operand, Point::end_of(self.numbers[&instruction.incoming(index)]));
            } else {
                self.add_use(operand, point);
            }
        }
    }

    fn add_use(&mut self, operand: Node<'c>, point: Point) {
        if operand.holds_pointers() {
            let value = operand.without_steps();
            if !value.is_constant() && !value.is_assembly() && !value.is(LLVMAlloca) {
                self.uses.entry(value).or_default().push(point);
            }
        }
    }

    /// Adds a value to each call between its definition and one of its uses.
    fn spread(&mut self, value: Node<'c>, mut pending: Vec<Point>) {
        let definition = self.definitions.get(&value).copied();
        let start_in = |block| definition.filter(|it| it.block == block).map(|it| it.index + 1);
        // Where the value dies, in each block that it is live in.
        let mut ends = FxHashMap::<usize, usize>::default();
        while let Some(Point { block, index }) = pending.pop() {
            if !ends.contains_key(&block) && start_in(block).is_none() {
                pending.extend(self.blocks[block].predecessors.iter().copied().map(Point::end_of));
            }
            let end = ends.entry(block).or_default();
            *end = index.max(*end);
        }
        for (block, end) in ends {
            let (start, calls) = (start_in(block).unwrap_or(0), &mut self.blocks[block].calls);
            let first = calls.partition_point(|call| call.index < start);
            for call in calls[first..].iter_mut().take_while(|call| call.index < end) {
                call.live.push(value);
            }
        }
    }
}

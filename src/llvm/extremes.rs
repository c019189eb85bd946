//! Orders a minimum or maximum of several ints, so that the one from the loop's last round comes
//! last. In dynamic programming each cell waits for its left neighbour, and then waits less.
//!
//! ```text
//! min (min (left + 1) (up + 1)) diagonal      =>      min (min (up + 1) diagonal) (left + 1)
//! ```
//!
//! This follows LLVM's optimiser, which finds minimums however they are spelt, and keeps the
//! neighbour in a register.

use super::builder::{Builder, Value, instruction};
use inkwell::IntPredicate;
use inkwell::module::Module;
use inkwell::values::{BasicValue, CallSiteValue, InstructionOpcode, InstructionValue};
use rustc_hash::FxHashMap;

/// For each value that is computed from a phi, how many operations lie between them.
type Delays<'c> = FxHashMap<InstructionValue<'c>, u32>;

pub fn reorder<'c>(build: &Builder<'c>, module: &Module<'c>) {
    for function in module.get_functions() {
        let blocks = function.get_basic_block_iter();
        let code: Vec<_> = blocks.flat_map(|block| block.get_instructions()).collect();
        if !code.iter().any(|&it| predicate(it).is_some()) {
            continue;
        }
        let (delays, mut parts) = (delays(&code), Vec::new());
        // Users come first, so each tree is met at its root.
        for &root in code.iter().rev() {
            let Some(chooses_left) = predicate(root).filter(|_| !parts.contains(&root)) else {
                continue;
            };
            let (mut leaves, mut nodes) = (Vec::new(), Vec::new());
            take_apart(root, &mut nodes, &mut leaves);
            let delay = |leaf: &Value<'c>| delays.get(&leaf.as_instruction_value()?).copied();
            if leaves.len() > 2 && leaves.iter().any(|leaf| delay(leaf).is_some()) {
                leaves.sort_by_key(delay);
                build.raw.position_before(&root);
                let chosen = leaves.into_iter().reduce(|a, b| choose(build, chooses_left, a, b));
                root.replace_all_uses_with(&instruction(chosen.expect("there are leaves")));
                parts.extend(nodes);
            }
        }
        parts.into_iter().for_each(InstructionValue::erase_from_basic_block);
    }
}

/// The comparison that a minimum or maximum of two ints makes.
fn predicate(instruction: InstructionValue) -> Option<IntPredicate> {
    let callee = CallSiteValue::try_from(instruction).ok()?.get_called_fn_value()?;
    match callee.get_name().to_bytes() {
        b"llvm.smin.i64" => Some(IntPredicate::SLT),
        b"llvm.smax.i64" => Some(IntPredicate::SGT),
        _ => None,
    }
}

fn operands<'c>(instruction: InstructionValue<'c>) -> impl Iterator<Item = Value<'c>> {
    (0..2).filter_map(move |index| instruction.get_operand(index)?.value())
}

fn delays<'c>(code: &[InstructionValue<'c>]) -> Delays<'c> {
    use InstructionOpcode::{Add, Phi, Select, Sub};
    let mut delays = Delays::default();
    for &instruction in code {
        let opcode = instruction.get_opcode();
        if opcode == Phi {
            delays.insert(instruction, 0);
        } else if matches!(opcode, Add | Sub | Select) || predicate(instruction).is_some() {
            let known =
                operands(instruction).filter_map(|it| delays.get(&it.as_instruction_value()?));
            let longest = known.max().copied();
            delays.extend(longest.map(|delay| (instruction, delay + 1)));
        }
    }
    delays
}

fn take_apart<'c>(
    node: InstructionValue<'c>,
    nodes: &mut Vec<InstructionValue<'c>>,
    leaves: &mut Vec<Value<'c>>,
) {
    nodes.push(node);
    for operand in operands(node) {
        let is_used_once = || operand.get_first_use().is_some_and(|it| it.get_next_use().is_none());
        match operand.as_instruction_value() {
            Some(inner)
                if predicate(inner) == predicate(node)
                    && inner.get_parent() == node.get_parent()
                    && is_used_once() =>
            {
                take_apart(inner, nodes, leaves)
            }
            _ => leaves.push(operand),
        }
    }
}

/// A select that the code generator will not turn into a branch.
fn choose<'c>(
    build: &Builder<'c>,
    chooses_left: IntPredicate,
    left: Value<'c>,
    right: Value<'c>,
) -> Value<'c> {
    let chosen = build.select(build.compare(chooses_left, left, right), left, right);
    chosen.as_instruction_value().into_iter().for_each(|it| build.mark_unpredictable(it));
    chosen
}

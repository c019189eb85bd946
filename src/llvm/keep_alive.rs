//! Keeps arrays visible to the collector, which finds them by scanning registers and the stack.
//!
//! To index an array in a loop, LLVM may keep only an address such as `array - 8000`, which points
//! outside it. So after LLVM's optimiser, each call that may collect is followed by an empty use of
//! every array that is still to be indexed. Coming last, the uses hinder no optimisation.

use super::builder::{Builder, Value};
use crate::ir::Kind;
use indexmap::IndexMap;
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::values::{
    BasicValue, CallSiteValue, FunctionValue, InstructionOpcode, InstructionValue, Operand,
};
use rustc_hash::{FxHashMap, FxHashSet};

const MAY_COLLECT: &str = "may-collect";

pub fn mark_may_collect(context: &Context, function: FunctionValue) {
    function
        .add_attribute(AttributeLoc::Function, context.create_string_attribute(MAY_COLLECT, ""));
}

fn may_collect(function: FunctionValue) -> bool {
    function.get_string_attribute(AttributeLoc::Function, MAY_COLLECT).is_some()
}

fn operand(instruction: InstructionValue<'_>, index: u32) -> Option<Value<'_>> {
    instruction.get_operand(index).and_then(Operand::value)
}

/// The object that an address lies in, if a variable index leads from it to the address.
fn indexed_object(mut address: Value<'_>) -> Option<Value<'_>> {
    let mut is_indexed = false;
    while let Some(step) = address
        .as_instruction_value()
        .filter(|it| it.get_opcode() == InstructionOpcode::GetElementPtr)
    {
        is_indexed |= (1..step.get_num_operands()).any(
            |index| !matches!(operand(step, index), Some(Value::IntValue(it)) if it.is_const()),
        );
        address = operand(step, 0)?;
    }
    let is_local = address
        .as_instruction_value()
        .is_some_and(|it| it.get_opcode() == InstructionOpcode::Alloca);
    matches!(address, Value::PointerValue(object) if is_indexed && !is_local && !object.is_const())
        .then_some(address)
}

pub fn insert_uses<'c>(context: &'c Context, module: &Module<'c>) {
    let build = Builder::new(context);
    for function in module.get_functions().filter(|&function| may_collect(function)) {
        for (call, arrays) in arrays_live_across_calls(function) {
            build.raw.position_before(
                &call.get_next_instruction().expect("a call does not end a block"),
            );
            for array in arrays {
                build.empty_assembly(
                    build.function_type(&[Kind::Pointer], &[]),
                    "r",
                    true,
                    &[array],
                );
            }
        }
    }
}

fn arrays_live_across_calls(
    function: FunctionValue<'_>,
) -> IndexMap<InstructionValue<'_>, Vec<Value<'_>>> {
    let mut predecessors = FxHashMap::<BasicBlock, Vec<BasicBlock>>::default();
    let mut calls = FxHashMap::<BasicBlock, Vec<(usize, InstructionValue)>>::default();
    let mut positions = FxHashMap::default();
    let mut accesses = IndexMap::<Value, Vec<(BasicBlock, usize)>>::new();
    for block in function.get_basic_block_iter() {
        for (position, instruction) in block.get_instructions().enumerate() {
            positions.insert(instruction, position);
            let callee = CallSiteValue::try_from(instruction)
                .ok()
                .and_then(CallSiteValue::get_called_fn_value);
            if callee.is_some_and(may_collect) {
                calls.entry(block).or_default().push((position, instruction));
            }
            if instruction.is_terminator() {
                let successors = instruction.get_operands().flatten().filter_map(Operand::block);
                successors
                    .for_each(|successor| predecessors.entry(successor).or_default().push(block));
            }
            if matches!(
                instruction.get_opcode(),
                InstructionOpcode::Load | InstructionOpcode::Store | InstructionOpcode::Call
            ) {
                let addresses = instruction
                    .get_operands()
                    .flatten()
                    .filter_map(Operand::value)
                    .filter(|it| it.is_pointer_value());
                addresses
                    .filter_map(indexed_object)
                    .for_each(|array| accesses.entry(array).or_default().push((block, position)));
            }
        }
    }

    // An array is live on each path back from an access to its definition.
    let mut live = IndexMap::<_, Vec<_>>::new();
    for (array, mut pending) in accesses {
        let definition = array.as_instruction_value().map(|it| (it.get_parent(), positions[&it]));
        let (mut seen_blocks, mut seen_calls) = (FxHashSet::default(), FxHashSet::default());
        while let Some((block, end)) = pending.pop() {
            let start =
                definition.filter(|(home, _)| *home == Some(block)).map(|(_, position)| position);
            for &(position, call) in calls.get(&block).into_iter().flatten() {
                if start.is_none_or(|start| start < position)
                    && position < end
                    && seen_calls.insert(call)
                {
                    live.entry(call).or_default().push(array);
                }
            }
            let earlier =
                predecessors.get(&block).into_iter().flatten().filter(|_| start.is_none());
            pending.extend(
                earlier
                    .filter(|&&earlier| seen_blocks.insert(earlier))
                    .map(|&earlier| (earlier, usize::MAX)),
            );
        }
    }
    live
}

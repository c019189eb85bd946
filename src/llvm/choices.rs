//! x86-64 cannot choose between two floats without a branch, so LLVM writes one, even where the
//! condition is known to be unpredictable. Such a choice is made between their bits instead.
//!
//! ```text
//! select c x y      =>      float (select c (bits x) (bits y))
//! ```
//!
//! This follows LLVM's optimiser, which would undo it.

use super::builder::{Builder, Value, instruction};
use crate::ir::Kind;
use inkwell::module::Module;
use inkwell::values::InstructionOpcode::{BitCast, Select};
use inkwell::values::{AnyValue, InstructionValue};
use itertools::Itertools;

pub fn choose_bits<'c>(build: &Builder<'c>, module: &Module<'c>) {
    let unpredictable = build.context.get_kind_id("unpredictable");
    let is_wanted = |it: &InstructionValue| {
        it.get_opcode() == Select
            && it.as_any_value_enum().is_float_value()
            && it.get_metadata(unpredictable).is_some()
    };
    let blocks = module.get_functions().flat_map(|it| it.get_basic_block_iter());
    let selects = blocks.flat_map(|it| it.get_instructions()).filter(is_wanted).collect_vec();
    for select in selects {
        let operands = select.get_operands().flatten().filter_map(|it| it.value());
        let [condition, if_true, if_false] = operands.collect_array().expect("it is a select");
        build.raw.position_before(&select);
        let bits = |float: Value<'c>| build.cast(BitCast, float, build.ty(Kind::Int64));
        let chosen = build.select(condition, bits(if_true), bits(if_false));
        build.mark_unpredictable(instruction(chosen));
        select.replace_all_uses_with(&instruction(build.cast(BitCast, chosen, if_true.get_type())));
        select.erase_from_basic_block();
    }
}

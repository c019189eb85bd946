//! Which functions depend only on their arguments and change nothing.

use crate::ir::*;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Pure {
    /// A second call with the same arguments may reuse the first one's results, which are numbers.
    pub shareable: FxHashSet<FunctionId>,
    /// These always return too, so a call may run later than it is written.
    pub movable: FxHashSet<FunctionId>,
}

/// Whether an operation reads nothing that changes, writes nothing and cannot raise.
pub fn is_inert(program: &Program, op: &Op) -> bool {
    op.is_repeatable(program)
        || *op == Op::KeepFrame
        || matches!(op, Op::New(shape, Placement::Heap) if !program.shapes[*shape].is_mutable())
}

pub fn pure_functions(program: &Program, graph: &CallGraph) -> Pure {
    let (mut pure, mut result) = (FxHashSet::default(), Pure::default());
    for (index, component) in graph.components.iter().enumerate() {
        let (mut is_pure, mut may_not_return) = (true, false);
        for &id in component {
            program.functions[id].body.each_block(&mut |block| {
                may_not_return |= matches!(block.end, End::Raise(..) | End::Loop(_));
                for binding in block.lets() {
                    match binding.op {
                        Op::Call(callee) if graph.uses[callee].component == index => {}
                        Op::Call(callee) => {
                            is_pure &= pure.contains(&callee);
                            may_not_return |= !result.movable.contains(&callee);
                        }
                        Op::Check(_) => may_not_return = true,
                        Op::Prefetch | Op::Ownership(_) => {}
                        ref op => is_pure = is_pure && is_inert(program, op),
                    }
                }
            });
        }
        for &id in component.iter().filter(|_| is_pure) {
            may_not_return |= component.len() > 1
                || program.descents(id).len() < program.functions[id].body.count_calls(id);
            pure.insert(id);
            result
                .shareable
                .extend((!program.functions[id].results.contains(&Kind::Pointer)).then_some(id));
            result.movable.extend((!may_not_return).then_some(id));
        }
    }
    result
}

//! The simplifier runs many times, but most functions stop changing after the first few. It skips
//! one that looks just as it did when a run last began on it, since that run changed nothing.

use crate::ir::*;
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// A hash of all that the simplifier sees of a function. A collision only loses an optimisation.
pub fn fingerprint(program: &Program, id: FunctionId, pure: &FxHashSet<FunctionId>) -> u64 {
    let mut hasher = FxHasher::default();
    program.functions[id].body.each_block(&mut |block| {
        (block.statements.len(), std::mem::discriminant(&block.end)).hash(&mut hasher);
        block.end.operands().hash(&mut hasher);
        for Let { op, args, .. } in block.lets() {
            (op, args).hash(&mut hasher);
            match (op, &args[..]) {
                (Op::Call(callee), _) => pure.contains(callee).hash(&mut hasher),
                // A global may have turned out to be a constant.
                (&Op::Load(_, field), &[Atom::Static(object)]) => {
                    if let Static::Block(_, fields) = &program.statics[object] {
                        fields.get(field as usize).hash(&mut hasher);
                    }
                }
                _ => {}
            }
        }
    });
    hasher.finish()
}

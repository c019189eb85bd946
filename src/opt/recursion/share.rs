//! In a recursion that writes nothing, two levels often make the same call. Each call is replaced by
//! the function's body, and the simplifier then makes equal calls once. If there are none, nothing
//! changes.
//!
//! ```text
//! choose (n - 1, k) + choose (n - 1, k - 1)
//!   =>  let middle = choose (n - 2, k - 1) in
//!       (choose (n - 2, k) + middle) + (middle + choose (n - 2, k - 2))
//! ```
//!
//! A result can be reused only where every path has computed it. So the code after a call is copied
//! to the end of the body's busiest path, and the base cases go on with the original.

use super::body_for;
use crate::ir::*;
use crate::opt::analysis::purity;
use crate::opt::simplify::simplify;

const MOST_CALLS: usize = 6;

pub fn share_calls(program: &mut Program, id: FunctionId) {
    let original = program.functions[id].clone();
    if !(2..=MOST_CALLS).contains(&original.body.count_calls(id)) || !only_reads(program, id) {
        return;
    }
    let mut body = original.body.clone();
    unfold_path(program, id, &original, &mut body);
    program.functions[id].body = body;
    // Calls in branches that cannot be taken must not count as shared.
    simplify(program, id, &Default::default(), None);
    let before = program.functions[id].body.count_calls(id);
    simplify(program, id, &[id].into_iter().collect(), None);
    if program.functions[id].body.count_calls(id) == before {
        program.functions[id] = original;
    }
}

/// Two calls must not return one object where there would be two, so the results are numbers.
fn only_reads(program: &Program, id: FunctionId) -> bool {
    let function = &program.functions[id];
    let reads = |Let { op, .. }: &Let| {
        purity::is_inert(program, op)
            || matches!(op, Op::Call(_) | Op::Check(_) | Op::Get(..) | Op::Load(..) | Op::Prefetch)
    };
    // Code that is moved into a handler's body would have its exceptions caught.
    let is_unfit =
        |block: &Block| !block.lets().all(reads) || block.joins().any(|it| it.catches.is_some());
    !function.results.contains(&Kind::Pointer) && !function.body.contains(is_unfit)
}

/// Unfolds the calls on the path that makes the most of them.
fn unfold_path(program: &mut Program, id: FunctionId, original: &Function, block: &mut Block) {
    let position = block
        .statements
        .iter()
        .position(|statement| matches!(statement, Statement::Let(it) if it.op == Op::Call(id)));
    let Some(position) = position else {
        if let Some(inner) = busiest_part(id, block) {
            unfold_path(program, id, original, inner);
        }
        return;
    };
    // A tail call has to stay one.
    if position + 1 == block.statements.len() && block.tail_let().is_some() {
        return;
    }
    let mut rest = block.split_off(position);
    let Statement::Let(call) = rest.statements.remove(0) else { unreachable!("it is the call") };

    let mut body = body_for(program, original, &call.args);
    // The simplifier adds up the steps of `n - 1 - 1` only if they carry no promise.
    body.each_let_mut(&mut |binding| binding.op = binding.op.plain());
    let label = program.new_label();
    body.replace_returns(|values| End::Jump(label, values.into()));
    if let Some(exit) = busiest_exit(id, &mut body, label) {
        let (mut copy, mut renamer) = (rest.clone(), Renamer::default());
        renamer.values.extend(call.results.iter().copied().zip(exit.end.operands().to_vec()));
        renamer.rename(program, &mut copy);
        unfold_path(program, id, original, &mut copy);
        exit.append(copy);
    }
    let join = Join { label, params: call.results, body, catches: None };
    rest.statements.insert(0, Statement::Join(join));
    block.append(rest);
}

/// The block within this one that has the most calls, if any has some.
fn busiest_part(id: FunctionId, block: &mut Block) -> Option<&mut Block> {
    let joins = block.statements.iter_mut().filter_map(|statement| match statement {
        Statement::Join(join) => Some(&mut join.body),
        Statement::Let(_) => None,
    });
    let parts = joins.chain(block.end.blocks_mut());
    parts.filter(|part| part.count_calls(id) > 0).max_by_key(|part| part.count_calls(id))
}

/// The block at the end of the path with the most calls, if it jumps to `label`.
fn busiest_exit(id: FunctionId, block: &mut Block, label: Label) -> Option<&mut Block> {
    let calls_here = block.lets().any(|it| it.op == Op::Call(id));
    match block.end {
        End::Jump(target, _) if target == label && calls_here => Some(block),
        End::Switch(_) if calls_here => {
            let case = block.end.blocks_mut().max_by_key(|case| case.count_calls(id))?;
            Some(case).filter(|it| matches!(it.end, End::Jump(target, _) if target == label))
        }
        _ => busiest_exit(id, busiest_part(id, block)?, label),
    }
}

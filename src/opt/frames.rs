//! Marks each call that is no tail call, so that no later pass makes it one. An
//! endless recursion then overflows the stack, as it does in OCaml, where a loop would hang.
//!
//! ```text
//! let r = f (n + 1) in          let r = f (n + 1) in keep frame;
//! log (r); return r       =>    log (r); return r               even if `log` does nothing
//! ```

use super::Options;
use crate::ir::*;
use crate::source::Span;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        let function = &mut program.functions[id];
        if function.role != Role::TopLevel {
            Marker::default().block(&mut function.body, false);
        }
    }
}

#[derive(Default)]
struct Marker {
    /// The joins that do nothing but return what they are given.
    returning: FxHashSet<Label>,
}

impl Marker {
    fn block(&mut self, block: &mut Block, is_guarded: bool) {
        let returned = match &block.end {
            _ if is_guarded => None,
            End::Return(values) => Some(values.clone()),
            End::Jump(label, values) if self.returning.contains(label) => Some(values.clone()),
            _ => None,
        };
        let count = block.statements.len();
        for (position, mut statement) in (1..).zip(std::mem::take(&mut block.statements)) {
            let is_tail = position == count && returned == Some(atoms(statement.bound()));
            let mut mark = None;
            match &mut statement {
                Statement::Join(join) => {
                    self.returning.extend(is_tail.then_some(join.label));
                    self.block(&mut join.body, is_guarded || join.catches.is_some());
                }
                Statement::Let(Let { op: Op::Call(_) | Op::Apply(_), span, .. }) if !is_tail => {
                    mark = Some(keep_frame(*span));
                }
                Statement::Let(_) => {}
            }
            block.statements.push(statement);
            block.statements.extend(mark);
        }
        block.statements.shrink_to_fit();
        block.end.blocks_mut().for_each(|inner| self.block(inner, is_guarded));
    }
}

fn keep_frame(span: Span) -> Statement {
    Statement::Let(Let { results: smallvec![], op: Op::KeepFrame, args: smallvec![], span })
}

/// Hands the mark of an inlined call on to the calls that ended its body, and drops any other mark
/// that no longer follows a call.
pub fn pass_on_marks(body: &mut Block) {
    body.each_block_mut(&mut |block| {
        if block.lets().all(|binding| binding.op != Op::KeepFrame) {
            return;
        }
        for statement in std::mem::take(&mut block.statements) {
            match statement {
                Statement::Let(Let { op: Op::KeepFrame, span, .. }) => mark_last(block, span),
                other => block.statements.push(other),
            }
        }
    });
}

fn mark_last(block: &mut Block, span: Span) {
    match block.statements.last_mut() {
        Some(Statement::Let(Let { op: Op::Call(_) | Op::Apply(_), .. })) => {
            block.statements.push(keep_frame(span))
        }
        Some(Statement::Join(Join { label, body, .. })) => body.each_block_mut(&mut |inner| {
            if matches!(inner.end, End::Jump(target, _) if target == *label) {
                mark_last(inner, span);
            }
        }),
        _ => {}
    }
}

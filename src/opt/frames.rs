//! Marks each call in the user's code that is no tail call, so that no later pass makes it one. An
//! endless recursion then overflows the stack, as it does in OCaml, where a loop would hang.
//!
//! ```text
//! let r = f (n + 1) in          let r = f (n + 1) in keep frame;
//! log (r); return r       =>    log (r); return r               even if `log` does nothing
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        if program.functions[id].role == Role::User {
            let results = program.functions[id].results.clone();
            program.edit(id, |program, body| {
                Marker { program, results, returning: Default::default() }.block(body, false)
            });
        }
    }
}

struct Marker<'a> {
    program: &'a Program,
    results: Kinds,
    /// The joins that do nothing but return what they are given.
    returning: FxHashSet<Label>,
}

impl Marker<'_> {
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
                Statement::Let(Let { op: Op::Call(_) | Op::Apply(_), results, span, .. })
                    if !is_tail && self.program.var_kinds(results) == self.results =>
                {
                    mark = Some(keep_frame(*span));
                }
                Statement::Let(_) => {}
            }
            block.statements.push(statement);
            block.statements.extend(mark);
        }
        block.end.blocks_mut().for_each(|inner| self.block(inner, is_guarded));
    }
}

fn keep_frame(span: crate::source::Span) -> Statement {
    Statement::Let(Let { results: smallvec![], op: Op::KeepFrame, args: smallvec![], span })
}

/// Drops the marks whose calls have been inlined or moved.
pub fn drop_stale_marks(body: &mut Block) {
    let is_call = |it: &Let| matches!(it.op, Op::Call(_) | Op::Apply(_));
    let ends_in_call = |block: &Block| matches!(block.statements.last(), Some(Statement::Let(last)) if is_call(last));
    body.each_block_mut(&mut |block| {
        let mut statements = std::mem::take(&mut block.statements).into_iter().peekable();
        while let Some(statement) = statements.next() {
            let is_kept = match (&statement, block.statements.last()) {
                (Statement::Let(Let { op: Op::KeepFrame, .. }), before) => match before {
                    Some(Statement::Let(before)) => is_call(before),
                    Some(Statement::Join(join)) => {
                        statements.peek().is_none()
                            && matches!(block.end, End::Return(_) | End::Jump(..))
                            && join.body.contains(ends_in_call)
                    }
                    None => false,
                },
                _ => true,
            };
            block.statements.extend(is_kept.then_some(statement));
        }
    });
}

//! Under -g, gives a site to all that a backtrace may show, while the code is still as it was
//! written. A tail call gets none. The inliner extends the sites, the back end stores them as the
//! program runs, and runtime/trace.c reads them.
//!
//! ```text
//! let e = try handler                 let e = try handler
//!   let x = f (a) in ..        =>       let x = f (a) in ..         site 1
//! in raise e                          in mlc_trace_catch (e);       site 2
//!                                     raise e                       site 3, a re-raise
//! ```

mod table;

pub use table::add_table;

use super::Options;
use crate::ir::*;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    if !program.is_traced {
        return;
    }
    let catch = program.runtime_function(Sites::CATCH);
    for id in CallGraph::new(program).functions() {
        let is_top_level = program.functions[id].role == Role::TopLevel;
        let caught = caught_exceptions(&program.functions[id].body);
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                mark_statements(program, block, catch, is_top_level);
                if let End::Raise(exception, span @ Span { site: 0, .. }) = &mut block.end {
                    let is_again = caught.contains(exception);
                    let kind = if is_again { SiteKind::Reraise } else { SiteKind::Raise };
                    *span = program.sites.mark(*span, kind);
                }
            });
        });
    }
}

/// What the handlers receive, and the variables that their patterns bind to it.
fn caught_exceptions(body: &Block) -> FxHashSet<Atom> {
    let (mut pending, mut params) = (Vec::new(), FxHashMap::default());
    let mut receivers = FxHashMap::<Atom, Vec<Atom>>::default();
    body.each_block(&mut |block| {
        pending.extend(block.joins().filter_map(exception_of));
        params.extend(block.joins().map(|join| (join.label, atoms(&join.params))));
        if let End::Jump(label, values) = &block.end {
            for (&value, &param) in values.iter().zip(params.get(label).into_iter().flatten()) {
                receivers.entry(value).or_default().push(param);
            }
        }
    });
    let mut caught = FxHashSet::default();
    while let Some(exception) = pending.pop() {
        caught.insert(exception);
        pending.extend(receivers.remove(&exception).unwrap_or_default());
    }
    caught
}

fn exception_of(join: &Join) -> Option<Atom> {
    join.catches.as_ref().map(|_| Atom::Var(join.params[0]))
}

fn mark_statements(
    program: &mut Program,
    block: &mut Block,
    catch: ExternalId,
    is_top_level: bool,
) {
    let mut statements = std::mem::take(&mut block.statements).into_iter().peekable();
    while let Some(mut statement) = statements.next() {
        let keeps_frame = is_top_level
            || matches!(statements.peek(), Some(Statement::Let(Let { op: Op::KeepFrame, .. })));
        let mut caught = None;
        match &mut statement {
            Statement::Join(join) => caught = exception_of(join),
            Statement::Let(binding) if is_frame(program, binding, keeps_frame) => {
                binding.span = program.sites.mark(binding.span, SiteKind::Operation);
            }
            Statement::Let(_) => {}
        }
        block.statements.push(statement);
        if let Some(exception) = caught {
            let nowhere = program.functions[Program::MAIN].span;
            block.statements.push(Statement::Let(Let {
                results: smallvec![],
                op: Op::External(catch),
                args: smallvec![exception],
                span: program.sites.mark(nowhere, SiteKind::Operation),
            }));
        }
    }
}

fn is_frame(program: &Program, binding: &Let, keeps_frame: bool) -> bool {
    match binding.op {
        Op::Call(_) | Op::Apply(_) => keeps_frame,
        Op::Check(_) => true,
        Op::External(id) => program.externals[id].may_see_frames(),
        _ => false,
    }
}

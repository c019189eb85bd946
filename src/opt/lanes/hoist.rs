//! Reads before a loop what each of its rounds would read again. Lanes write only to their own
//! cells, so all other memory stands still, and a read at varying addresses is slow. LLVM cannot do
//! this: such a read depends on the mask, and may not be safe before the tests in the loop.
//!
//! ```text
//! loop again (j)                           let x = if i below length a then a.(i) else 0. in
//!   if j <> i then .. a.(i) ..      =>     loop again (j)
//!                                            if j <> i then .. x ..
//! ```

use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::speculate::{self, attempt};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

/// `cells` is the block that does change.
pub fn hoist(program: &mut Program, flow: &mut Flow, body: &mut Block, cells: Option<Atom>) {
    for statement in &mut body.statements {
        if let Statement::Join(join) = statement {
            hoist(program, flow, &mut join.body, cells);
        }
    }
    if let End::Loop(repeat) = &mut body.end {
        let invariants = invariants(program, flow, repeat, cells);
        let moved: FxHashSet<_> = invariants.iter().map(|binding| binding.results[0]).collect();
        repeat.body.replace_lets(program, |_, binding| {
            binding.results.first().is_none_or(|var| !moved.contains(var)).then_some(binding)
        });
        let mut builder = speculate::builder(program);
        invariants.into_iter().for_each(|binding| write_safely(&mut builder, binding));
        body.statements.append(&mut builder.cursor.statements);
    }
    body.end.blocks_mut().for_each(|inner| hoist(program, flow, inner, cells));
}

/// The reads that every round would repeat, and what leads to their addresses.
fn invariants(program: &Program, flow: &mut Flow, repeat: &Loop, cells: Option<Atom>) -> Vec<Let> {
    let (mut changing, mut found) = (repeat.bound_variables(), Vec::new());
    repeat.body.each_let(&mut |binding| {
        let is_steady =
            |arg: &Atom| Some(*arg) != cells && arg.var().is_none_or(|it| !changing.contains(&it));
        let is_cheap = match binding.op.plain() {
            Op::Load(..) | Op::Get(..) | Op::Length(_) => flow.can_run_early(program, binding),
            Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply) => true,
            _ => false,
        };
        if is_cheap && binding.args.iter().all(is_steady) {
            changing.remove(&binding.results[0]);
            found.push(binding.clone());
        }
    });
    // What lies at a fixed address is as near as a copy in the frame would be.
    let mut needed = FxHashSet::default();
    found.reverse();
    found.retain(|Let { op, args, results, .. }| {
        let is_far = !matches!(op, Op::Arithmetic(_)) && args.iter().any(|arg| !arg.is_known());
        let is_kept = is_far || needed.contains(&results[0]);
        needed.extend(args.iter().filter_map(|arg| arg.var()).filter(|_| is_kept));
        is_kept
    });
    found.reverse();
    found
}

/// Where a read is not safe, the loop never uses its value.
fn write_safely(builder: &mut Builder, Let { op, args, results, .. }: Let) {
    let kind = builder.program.variables[results[0]].kind;
    let value = builder.join(&[kind], |builder, done| {
        attempt(builder, |builder, attempt| {
            End::Jump(done, smallvec![attempt.protected(builder, &op, &args, kind)])
        });
        End::Jump(done, smallvec![Atom::zero(kind)])
    });
    builder.bind(results, value);
}

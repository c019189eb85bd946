//! Finds the cases of effect handlers that use their continuation only to resume it, and as their
//! last act. Such a case need not wait for the fiber to stop: `perform` calls it, and `continue`
//! returns the answer. `runtime/stdlib/mlc_level.ml` does that; this pass only tells it where.
//!
//! ```text
//! effect Get, k -> continue k !state          resumes last, so `perform Get` is a call
//! effect Yield, k -> Queue.add k ready        keeps `k`, so the fiber stops
//! ```
//!
//! A program with no such case keeps no list of its handlers.

use super::Options;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// Marks the library's functions that resume their first parameter.
const RESUMES: &str = "mlc_resumes";
/// The library asks with this whether any case runs in place.
const IS_IN_USE: &str = "mlc_resumes_in_place";

pub fn run(program: &mut Program, _: &Options) {
    if !program.externals.iter().any(|it| it.symbol == RESUMES || it.symbol == IS_IN_USE) {
        return;
    }
    let graph = CallGraph::new(program);
    let cases = if is_possible(program) { resuming_closures(program, &graph) } else { Vec::new() };
    cases.iter().for_each(|&id| program.functions[id].resumes_last = true);
    for id in graph.functions() {
        program.edit(id, |program, body| {
            body.replace_lets(program, |builder, binding| {
                if builder.program.calls_c(&binding, IS_IN_USE) {
                    builder.bind(binding.results, smallvec![Atom::bool(!cases.is_empty())]);
                } else if !builder.program.calls_c(&binding, RESUMES) {
                    return Some(binding);
                }
                None
            });
        });
    }
}

/// The list of handlers is one global, which knows nothing of threads or of C's frames. A backtrace
/// would show a case above the code that performed its effect.
fn is_possible(program: &Program) -> bool {
    program.concurrency == Concurrency::None
        && program.callback.is_none()
        && !program.open_world
        && !program.is_traced
}

fn resuming_closures(program: &Program, graph: &CallGraph) -> Vec<FunctionId> {
    // Each function comes after those that it calls.
    let mut resumed = FxHashSet::default();
    for &id in graph.components.iter().flatten() {
        let positions = resumed_parameters(program, &program.functions[id], &resumed);
        resumed.extend(positions.into_iter().map(|position| (id, position)));
    }
    let mut cases = Vec::new();
    let mut consider = |id: FunctionId, awaited: &Groups| {
        let last = || program.functions[id].params.len() - 1;
        cases.extend((awaited.last() == Some(&1) && resumed.contains(&(id, last()))).then_some(id));
    };
    for &id in &graph.statics {
        if let Static::Closure(function, awaited, _) = &program.statics[id] {
            consider(*function, awaited);
        }
    }
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |binding| {
            if let Op::Closure(function, awaited) = &binding.op {
                consider(*function, awaited);
            }
        });
    }
    cases
}

/// The positions of the parameters that a function only passes to a tail call which resumes them.
fn resumed_parameters(
    program: &Program,
    function: &Function,
    resumed: &FxHashSet<(FunctionId, usize)>,
) -> Vec<usize> {
    if function.body.lets().any(|it| program.calls_c(it, RESUMES)) {
        return vec![0];
    }
    let mut resumptions = FxHashMap::<Atom, usize>::default();
    function.body.each_call(&mut |call| {
        for (position, &arg) in call.args.iter().enumerate() {
            if call.is_tail && resumed.contains(&(call.callee, position)) {
                *resumptions.entry(arg).or_default() += 1;
            }
        }
    });
    let has_no_other_use = |&position: &usize| {
        let param = function.params[position];
        resumptions
            .get(&Atom::Var(param))
            .is_some_and(|&count| function.body.count_uses(param) == count)
    };
    (0..function.params.len()).filter(has_no_other_use).collect()
}

//! When a handler can get what it wants only from a `raise` in the same function, that `raise` is a
//! jump, and other exceptions pass the handler by. `raise Exit` then leaves a loop as `break` would.
//!
//! ```text
//! let e = try handler                      let e = join next
//!   .. if found then raise Exit ..    =>     .. if found then jump next Exit ..
//! in match tag e with ..                   in match tag e with ..
//! ```

use super::Options;
use crate::ir::*;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// What each function may raise, whether or not it then handles it.
type Raised = IndexVec<FunctionId, ExceptionSet>;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let raised = raised_by_functions(program, &graph);
    for id in graph.functions() {
        program.edit(id, |program, body| {
            let sets = raised_by_variables(program, body);
            body.each_block_mut(&mut |block| {
                for statement in &mut block.statements {
                    if let Statement::Join(join) = statement {
                        convert(program, &raised, &sets, join);
                    }
                }
            });
        });
    }
}

fn raised_by_variables(program: &Program, body: &Block) -> FxHashMap<Atom, ExceptionSet> {
    let (mut sets, mut definitions) = (FxHashMap::default(), None);
    body.each_block(&mut |block| {
        if let End::Raise(value, _) = block.end {
            sets.insert(
                value,
                program.raised_by(definitions.get_or_insert_with(|| body.definitions()), value),
            );
        }
    });
    sets
}

fn raised_by_operation(program: &Program, raised: &Raised, op: &Op) -> ExceptionSet {
    match *op {
        Op::Check(exception) => program.exception_set(exception),
        Op::Call(callee) => raised[callee].union(program.exception_set(Program::STACK_OVERFLOW)),
        Op::NewArray(..) => program.exception_set(Program::OUT_OF_MEMORY),
        _ => ExceptionSet::NONE,
    }
}

fn raised_by_functions(program: &Program, graph: &CallGraph) -> Raised {
    let mut raised = index_vec::index_vec![ExceptionSet::NONE; program.functions.len()];
    for component in &graph.components {
        let mut set = ExceptionSet::NONE;
        for body in component.iter().map(|&id| &program.functions[id].body) {
            // Raising again what a handler got adds nothing.
            let mut handled = FxHashSet::default();
            body.each_block(&mut |block| {
                handled.extend(
                    block
                        .joins()
                        .filter(|it| it.catches.is_some())
                        .map(|it| Atom::Var(it.params[0])),
                );
                set = block
                    .lets()
                    .map(|it| raised_by_operation(program, &raised, &it.op))
                    .fold(set, ExceptionSet::union);
            });
            let own = raised_by_variables(program, body)
                .into_iter()
                .filter(|it| !handled.contains(&it.0));
            set = own.map(|it| it.1).fold(set, ExceptionSet::union);
        }
        component.iter().for_each(|&id| raised[id] = set);
    }
    raised
}

fn convert(
    program: &Program,
    raised: &Raised,
    sets: &FxHashMap<Atom, ExceptionSet>,
    join: &mut Join,
) {
    let Some(wanted) = join.catches else { return };
    let needs_handler = |block: &Block| {
        block.joins().any(|inner| inner.catches.is_some())
            || block.lets().any(|it| raised_by_operation(program, raised, &it.op).meets(wanted))
    };
    if !join.body.contains(needs_handler) {
        join.catches = None;
        join.body.each_block_mut(&mut |block| match block.end {
            End::Raise(value, _) if sets[&value].meets(wanted) => {
                block.end = End::Jump(join.label, Atoms::from_elem(value, 1))
            }
            _ => {}
        });
    }
}

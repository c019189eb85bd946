//! `Set.add` and its like return their argument if nothing changes, so no proof could let them reuse
//! its nodes. The library says instead what it would write in a unique tree, and each call asks
//! whether its own is one. So two maps of one type need not both be unique.
//!
//! ```text
//! let u = is unique m in                          let r = change (true, k, m) in ..
//! let r = change (u, k, m) made from m in ..
//!                                           =>
//! let n = new Node {c, t.1, t.2} in               t.0 <- c;
//! return n in the place of t                      return t
//! ```

use super::trees::Trees;
use crate::ir::*;
use crate::opt::Options;
use crate::opt::analysis::flow::Class;
use rustc_hash::{FxHashMap, FxHashSet};

/// `unique` has the results of the questions whose answer is yes, and the class of each one's tree.
/// Gives the kinds of node that are now written to.
pub fn write_in_place(
    program: &mut Program,
    graph: &CallGraph,
    trees: &Trees,
    unique: &FxHashMap<Var, Class>,
) -> Vec<(Class, ShapeId)> {
    let classes: FxHashSet<_> = unique.values().copied().collect();
    let mut written = Vec::new();
    for id in functions_that_ask(program, graph) {
        let definitions = program.functions[id].body.definitions();
        let definitions: FxHashMap<_, _> =
            definitions.into_iter().map(|(var, it)| (Atom::Var(var), it.clone())).collect();
        answer(program, id, |builder, question, Let { args, results, .. }| match question {
            Ownership::IsUnique => Some(Atom::bool(unique.contains_key(&results[0]))),
            Ownership::Inherit => None,
            Ownership::Replace => {
                let (new, old) = (definitions.get(&args[0])?, args[1]);
                let class = trees.class(old).filter(|class| classes.contains(class))?;
                let Op::New(shape, Placement::Heap) = new.op else { return None };
                for (field, value) in new.args.iter().enumerate() {
                    let load = Op::Load(shape, field as u32);
                    if !definitions.get(value).is_some_and(|it| it.op == load && it.args[0] == old)
                    {
                        builder.store(shape, field, old, &[*value]);
                    }
                }
                written.push((class, shape));
                Some(old)
            }
        });
    }
    written
}

pub fn take_all_as_shared(program: &mut Program, _: &Options) {
    for id in functions_that_ask(program, &CallGraph::new(program)) {
        answer(program, id, |_, question, binding| match question {
            Ownership::IsUnique => Some(Atom::bool(false)),
            Ownership::Replace | Ownership::Inherit => Some(binding.args[0]),
        });
    }
}

fn functions_that_ask(program: &Program, graph: &CallGraph) -> Vec<FunctionId> {
    let is_question = |binding: &Let| matches!(binding.op, Op::Ownership(_));
    graph.functions().filter(|&id| program.functions[id].body.contains_let(is_question)).collect()
}

fn answer(
    program: &mut Program,
    id: FunctionId,
    mut reply: impl FnMut(&mut Builder, Ownership, &Let) -> Option<Atom>,
) {
    program.edit(id, |program, body| {
        body.answer_lets(program, |builder, binding| {
            let Op::Ownership(question) = binding.op else { return None };
            reply(builder, question, binding)
        })
    });
}

//! Code that searches a tree asks for both children of a node at once. The one that it goes on to
//! is then already on its way from memory, however the processor guessed the branch.
//!
//! ```text
//! loop again (t = root)                      loop again (t = root)
//!   let l = t.0 and r = t.1 in         =>      let l = t.0 and r = t.1 in prefetch l; prefetch r;
//!   if x < t.2 then jump again l               if x < t.2 then jump again l
//!   else jump again r                          else jump again r
//! ```

use super::Options;
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).scalar_functions() {
        let mut children = children(id, &program.functions[id]);
        children.retain(|&child| program.variables[child].kind == Kind::Pointer);
        if children.is_empty() {
            continue;
        }
        program.functions[id].body.each_block_mut(&mut |block| {
            for statement in std::mem::take(&mut block.statements) {
                let hint = match &statement {
                    Statement::Let(load) if load.results.iter().any(|it| children.contains(it)) => {
                        Some(Let {
                            results: smallvec![],
                            op: Op::Prefetch,
                            args: atoms(&load.results),
                            span: load.span,
                        })
                    }
                    _ => None,
                };
                block.statements.push(statement);
                block.statements.extend(hint.map(Statement::Let));
            }
        });
    }
}

/// The fields of a parameter that become its next value, where one block has several of them.
fn children(id: FunctionId, function: &Function) -> FxHashSet<Var> {
    let (mut steps, mut is_useless) = (Vec::new(), false);
    function.body.each_block(&mut |block| {
        let calls = block.lets().filter(|it| it.op == Op::Call(id)).collect_vec();
        // A walk over the whole tree meets nodes in the order that the collector laid them out.
        is_useless |= calls.len() > 1 || block.lets().any(|it| it.op == Op::Prefetch);
        steps.extend(calls.iter().flat_map(|call| function.params.iter().zip(&call.args)));
        if let End::Loop(repeat) = &block.end {
            steps.extend(
                repeat.rounds().into_iter().flat_map(|values| repeat.params.iter().zip(values)),
            );
        }
    });
    if steps.is_empty() || is_useless {
        return FxHashSet::default();
    }
    let definitions = function.body.definitions();
    let as_child = |(&param, next): (&Var, &Atom)| match definitions.get(&next.var()?)? {
        Let { op: Op::Load(shape, _), args, results, .. } if args[0] == Atom::Var(param) => {
            Some(((param, *shape), results[0]))
        }
        _ => None,
    };
    let siblings = steps.into_iter().filter_map(as_child).unique().into_group_map();
    siblings.into_values().filter(|it| it.len() > 1).flatten().collect()
}

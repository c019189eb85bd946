//! Moves an allocation or a pure call into the only branch that uses its result.
//!
//! ```text
//! let z = costly (a) in             if c then return x
//! if c then return x          =>    else let z = costly (a) in f (z)
//! else f (z)
//! ```

use super::Options;
use super::analysis::purity;
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Finding the uses takes time for each level of nesting, so large code is left as it is.
const LARGEST: usize = 3000;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let movable = purity::pure_functions(program, &graph).movable;
    for id in
        graph.functions().filter(|&id| program.functions[id].body.size() <= LARGEST).collect_vec()
    {
        program.edit(id, |program, body| {
            sink(body, &|op| {
                purity::is_inert(program, op)
                    || matches!(op, Op::Call(callee) if movable.contains(callee))
            });
        });
    }
}

fn uses(statement: &Statement) -> Vec<Var> {
    match statement {
        Statement::Let(binding) => binding.args.iter().filter_map(|atom| atom.var()).collect(),
        Statement::Join(join) => join.body.free_variables(),
    }
}

/// Whether a statement only computes its results.
fn is_movable(statement: &Statement, is_pure: &dyn Fn(&Op) -> bool) -> bool {
    let join = match statement {
        Statement::Let(binding) => return is_pure(&binding.op),
        Statement::Join(join) => join,
    };
    let mut is_movable = join.catches.is_none();
    join.body.each_block(&mut |block| {
        is_movable &= block.lets().all(|binding| is_pure(&binding.op));
        is_movable &= matches!(block.end, End::Switch(_))
            || matches!(block.end, End::Jump(label, _) if label == join.label);
    });
    is_movable
}

fn sink(block: &mut Block, is_pure: &dyn Fn(&Op) -> bool) {
    if matches!(block.end, End::Switch(_))
        && block.statements.iter().any(|it| is_movable(it, is_pure))
    {
        let mut needed_here: FxHashSet<Var> =
            block.end.operands().iter().filter_map(|atom| atom.var()).collect();
        let mut cases = block
            .end
            .blocks_mut()
            .map(|case| (FxHashSet::from_iter(case.free_variables()), case))
            .collect_vec();
        for statement in std::mem::take(&mut block.statements).into_iter().rev() {
            let is_in =
                |set: &FxHashSet<Var>| statement.bound().iter().any(|var| set.contains(var));
            match cases.iter_mut().filter(|(needed, _)| is_in(needed)).exactly_one() {
                Ok((needed, case)) if !is_in(&needed_here) && is_movable(&statement, is_pure) => {
                    needed.extend(uses(&statement));
                    case.statements.insert(0, statement);
                }
                _ => {
                    needed_here.extend(uses(&statement));
                    block.statements.push(statement);
                }
            }
        }
        block.statements.reverse();
    }
    for statement in &mut block.statements {
        if let Statement::Join(join) = statement {
            sink(&mut join.body, is_pure);
        }
    }
    block.end.blocks_mut().for_each(|inner| sink(inner, is_pure));
}

//! Escape analysis: a block or short array that is only read and written, in the function that
//! makes it, goes in that function's frame.
//!
//! ```text
//! let v = new array 3 in               let v = local array 3 in
//! v.(i) <- x; v.(j)             =>     v.(i) <- x; v.(j)
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::FxHashSet;

const LONGEST_LOCAL_ARRAY: i64 = 16;
const MOST_LOCAL_FIELDS: usize = 60;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let moving = program.moving_functions(&graph);
    for id in graph.functions().filter(|id| !moving.contains(id)) {
        let body = &mut program.functions[id].body;
        let escaping = escaping_variables(body);
        body.each_let_mut(&mut |binding| match (&mut binding.op, &binding.args[..]) {
            (Op::New(_, placement), _)
            | (Op::NewArray(_, placement), [Atom::Constant(_, 0..=LONGEST_LOCAL_ARRAY)])
                if !escaping.contains(&binding.results[0])
                    && binding.args.len() <= MOST_LOCAL_FIELDS =>
            {
                *placement = Placement::Stack;
            }
            _ => {}
        });
    }
}

/// Those with any use but reading and writing the object that they point to.
pub fn escaping_variables(body: &Block) -> FxHashSet<Var> {
    let mut escaping = FxHashSet::default();
    body.each_block(&mut |block| {
        escaping.extend(block.lets().flat_map(Let::escaping_args).filter_map(|atom| atom.var()));
        escaping.extend(block.end.operands().iter().filter_map(|atom| atom.var()));
    });
    escaping
}

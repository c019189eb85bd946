//! Walks a tree in the order in which it lies in memory. OCaml evaluates operands from right to
//! left, but the collector lays out the first field first, and the processor fetches ahead only in
//! a walk that goes one way. A call that is pure and always returns may wait for its turn.
//!
//! ```text
//! let b = size (t.1) in             let a = size (t.0) in
//! let a = size (t.0) in       =>    let b = size (t.1) in
//! return a + b                      return a + b
//! ```

use super::Options;
use super::analysis::purity;
use crate::ir::*;
use rustc_hash::FxHashMap;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let movable = purity::pure_functions(program, &graph).movable;
    for id in graph.functions().filter(|id| graph.uses[*id].is_recursive && movable.contains(id)) {
        let mut fields = FxHashMap::default();
        program.functions[id].body.each_let(&mut |binding| {
            if let Op::Load(_, field) = binding.op
                && program.variables[binding.results[0]].kind == Kind::Pointer
            {
                fields.insert(Atom::Var(binding.results[0]), (binding.args[0], field));
            }
        });
        let walk = Walk { function: id, fields };
        program.functions[id].body.each_block_mut(&mut |block| walk.sort(&mut block.statements));
    }
}

struct Walk {
    function: FunctionId,
    /// The node and the field that each pointer was loaded from.
    fields: FxHashMap<Atom, (Atom, u32)>,
}

impl Walk {
    /// Puts each recursive call after the last one that goes into an earlier field of its node.
    fn sort(&self, statements: &mut [Statement]) {
        for start in (0..statements.len()).rev() {
            let Some((node, field)) = self.branch(&statements[start]) else { continue };
            let results = atoms(statements[start].bound());
            let is_independent = |later: &&Statement| match later {
                Statement::Let(binding) => binding.args.iter().all(|it| !results.contains(it)),
                Statement::Join(_) => false,
            };
            let passable = statements[start + 1..].iter().take_while(is_independent).count();
            let comes_first = |later| {
                self.branch(later)
                    .is_some_and(|(its_node, its_field)| its_node == node && its_field < field)
            };
            if let Some(last) = statements[start..=start + passable].iter().rposition(comes_first) {
                statements[start..=start + last].rotate_left(1);
            }
        }
    }

    /// The node and the field that a recursive call goes into.
    fn branch(&self, statement: &Statement) -> Option<(Atom, u32)> {
        let Statement::Let(Let { op, args, .. }) = statement else { return None };
        let mut loaded = args.iter().filter_map(|arg| self.fields.get(arg).copied());
        loaded.next().filter(|_| *op == Op::Call(self.function))
    }
}

//! Inlines a small pure function into its own recursive calls, once. The simplifier then finds
//! calls with equal arguments and makes each of them once. If it finds none, nothing changes.
//!
//! ```text
//! fib (n - 2) + fib (n - 1)    =>    let a = fib (n - 2) in a + (a + fib (n - 3))
//! ```

use super::Options;
use super::analysis::purity;
use super::simplify::simplify;
use crate::ir::*;

const LARGEST: usize = 60;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let pure = purity::pure_functions(program, &graph).shareable;
    for id in graph.functions().filter(|id| pure.contains(id)) {
        let original = program.functions[id].body.clone();
        let calls = original.count_calls(id);
        if calls < 2 || original.size() > LARGEST {
            continue;
        }
        // The last call of a block has the most results before it to reuse.
        let (mut body, mut expected) = (original.clone(), calls);
        body.each_block_mut(&mut |block| {
            let is_recursive = |statement: &Statement| matches!(statement, Statement::Let(it) if it.op == Op::Call(id));
            if block.statements.iter().filter(|it| is_recursive(it)).count() >= 2
                && let Some(last) = block.statements.iter_mut().rfind(|it| is_recursive(it))
                && let Statement::Let(call) = last
            {
                *last = expand(program, id, call);
                expected += calls - 1;
            }
        });
        program.functions[id].body = body;
        simplify(program, id, &pure, None);
        if program.functions[id].body.count_calls(id) >= expected {
            program.functions[id].body = original;
        }
    }
}

fn expand(program: &mut Program, id: FunctionId, call: &Let) -> Statement {
    let Function { params, mut body, .. } = program.copy_function(id);
    let label = program.new_label();
    body.substitute(&params.into_iter().zip(call.args.iter().copied()).collect());
    body.replace_returns(|values| End::Jump(label, values.into()));
    Statement::Join(Join { label, params: call.results.clone(), body, catches: None })
}

//! Splits a recursive function into the test for its base cases, which is then inlined into each
//! caller, and the rest. In a tree, half of all calls are for leaves.
//!
//! ```text
//! let size (t) =                        let size (t) = if t = Leaf then 0 else size_step (t)
//!   if t = Leaf then 0            =>    let size_step (t) = size (t.0) + size (t.1) + 1
//!   else size (t.0) + size (t.1) + 1
//! ```

use super::Options;
use super::analysis::purity;
use super::loops::count_tail_calls;
use crate::ir::*;

const LARGEST_TEST: usize = 4;
const LARGEST_BASE_CASE: usize = 12;
/// Of all the base cases of one function together.
const LARGEST_COPY: usize = 50;
/// Each call gets a copy of the test, so a function with many gains less than it grows.
const MOST_CALLS: u32 = 20;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    for id in graph.functions().filter(|&id| graph.uses[id].calls <= MOST_CALLS) {
        let body = &mut program.functions[id].body;
        if body.count_calls(id) > count_tail_calls(id, body)
            && has_cheap_test(program, &program.functions[id])
        {
            split(program, id);
        }
    }
}

fn is_base_case(block: &Block) -> bool {
    let mut calls = false;
    block.each_let(&mut |binding| calls |= matches!(binding.op, Op::Call(_)));
    !calls && !matches!(block.end, End::Unreachable) && block.size() <= LARGEST_BASE_CASE
}

fn has_cheap_test(program: &Program, function: &Function) -> bool {
    let Block { statements, end } = &function.body;
    let is_cheap = |statement: &Statement| matches!(statement, Statement::Let(it) if purity::is_inert(program, &it.op));
    let copied: usize = end.blocks().filter(|case| is_base_case(case)).map(Block::size).sum();
    function.inline != Inline::Never
        && matches!(end, End::Switch(_))
        && statements.len() <= LARGEST_TEST
        && statements.iter().all(is_cheap)
        && (1..=LARGEST_COPY).contains(&copied)
}

fn split(program: &mut Program, id: FunctionId) {
    let mut step = program.copy_function(id);
    step.body
        .end
        .blocks_mut()
        .filter(|case| is_base_case(case))
        .for_each(|case| *case = Block::default());
    let (args, span) = (atoms(&program.functions[id].params), step.span);
    step.inline = Inline::Never;
    let step = program.functions.push(step);
    program.functions[id].inline = Inline::Always;
    program.edit(id, |program, body| {
        let End::Switch(switch) = &mut body.end else { unreachable!("it has a test") };
        let mut call =
            || Builder::new(program, span).block(|builder| End::Return(builder.call(step, &args)));
        if is_base_case(&switch.default) {
            switch
                .cases
                .iter_mut()
                .filter(|(_, case)| !is_base_case(case))
                .for_each(|(_, case)| *case = call());
        } else {
            switch.cases.retain(|(_, case)| is_base_case(case));
            switch.default = call();
        }
    });
}

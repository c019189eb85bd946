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

/// For the first test, and for each that may follow it.
const LARGEST_TESTS: [usize; 3] = [4, 2, 2];
const LARGEST_BASE_CASE: usize = 12;
/// Of all the base cases of one function together.
const LARGEST_COPY: usize = 50;
/// Each call gets a copy of the test, so a function with many gains less than it grows.
const MOST_CALLS: u32 = 20;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    for id in graph.scalar_functions().filter(|&id| graph.uses[id].calls <= MOST_CALLS) {
        let body = &mut program.functions[id].body;
        let deepens = body.count_calls(id) > count_tail_calls(id, body);
        if deepens && program.functions[id].inline != Inline::Never {
            split(program, id);
        }
    }
}

fn is_base_case(block: &Block) -> bool {
    let calls = block.contains_let(|binding| matches!(binding.op, Op::Call(_)));
    !calls && !matches!(block.end, End::Unreachable) && block.size() <= LARGEST_BASE_CASE
}

/// Whether a block is a cheap test, from which such tests lead to a base case.
fn is_test(program: &Program, block: &Block, level: usize) -> bool {
    let is_cheap = |statement: &Statement| {
        statement.as_let().is_some_and(|it| purity::is_inert(program, &it.op))
    };
    matches!(block.end, End::Switch(_))
        && LARGEST_TESTS.get(level).is_some_and(|&largest| block.statements.len() <= largest)
        && block.statements.iter().all(is_cheap)
        && block.end.blocks().any(|case| is_base_case(case) || is_test(program, case, level + 1))
}

/// Visits the blocks that the cheap tests lead to.
fn each_case(
    program: &Program,
    test: &mut Block,
    level: usize,
    visit: &mut impl FnMut(&mut Block),
) {
    for case in test.end.blocks_mut() {
        if !is_base_case(case) && is_test(program, case, level + 1) {
            each_case(program, case, level + 1, visit);
        } else {
            visit(case);
        }
    }
}

fn split(program: &mut Program, id: FunctionId) {
    let Some(tests) = tests_before(program, id, program.functions.next_idx()) else { return };
    let mut step = program.copy_function(id);
    each_case(program, &mut step.body, 0, &mut |case| {
        if is_base_case(case) {
            *case = Block::default();
        }
    });
    step.inline = Inline::Never;
    program.functions.push(step);
    program.functions[id] = tests;
}

/// A function that does the base cases of `id` itself, and leaves the other cases to `callee`.
pub fn tests_before(program: &mut Program, id: FunctionId, callee: FunctionId) -> Option<Function> {
    if !is_test(program, &program.functions[id].body, 0) {
        return None;
    }
    let Function { body: mut tests, params, .. } = program.copy_function(id);
    let (recurse, mut copied) = (program.new_label(), 0);
    each_case(program, &mut tests, 0, &mut |case| match is_base_case(case) {
        true => copied += case.size(),
        false => *case = End::Jump(recurse, Atoms::new()).into(),
    });
    tests.each_block_mut(&mut |test| {
        let recurses = |case: &Block| matches!(case.end, End::Jump(label, _) if label == recurse);
        if let End::Switch(switch) = &mut test.end
            && recurses(&switch.default)
        {
            switch.cases.retain(|(_, case)| !recurses(case));
        }
    });
    let function = program.functions[id].clone();
    let body = Builder::new(program, function.span).block(|builder| {
        builder.join_at(recurse, &[], tests);
        End::Return(builder.emit(Op::Call(callee), &atoms(&params), &function.results))
    });
    (copied <= LARGEST_COPY).then_some(Function {
        params,
        body,
        inline: Inline::Always,
        ..function
    })
}

//! Splits a recursive function into the test for its base cases, which is then inlined into each
//! caller, and the rest. In a tree, half of all calls are for leaves.
//!
//! ```text
//! let size (t) =                        let size (t) = if t = Leaf then 0 else size_step (t)
//!   if t = Leaf then 0            =>    let size_step (t) = size (t.0) + size (t.1) + 1
//!   else size (t.0) + size (t.1) + 1
//! ```
//!
//! The commonest leaf of an interpreter is a variable, which takes a search. That is copied too, so
//! that the processor learns for each caller how far its search goes.

use super::Options;
use super::analysis::purity;
use super::loops::count_tail_calls;
use crate::ir::*;

/// For the first test, and for each that may follow it.
const LARGEST_TESTS: [usize; 3] = [4, 2, 2];
const LARGEST_BASE_CASE: usize = 12;
const LARGEST_LOOKUP: usize = 70;
/// Of all the base cases of one function together.
const LARGEST_COPY: usize = 50;
/// Each call gets a copy of the test, so a function with many gains less than it grows.
const MOST_CALLS: usize = 40;
const MOST_CALLS_IF_LARGE: usize = 20;
/// For the copies of one function's lookups together.
const MOST_GROWTH: usize = 1200;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let most_calls = if program.is_large { MOST_CALLS_IF_LARGE } else { MOST_CALLS };
    for id in graph.scalar_functions() {
        let (calls, recursion) =
            (graph.uses[id].calls as usize, &graph.components[graph.uses[id].component]);
        let body = &mut program.functions[id].body;
        let deepens = body.count_calls(id) > count_tail_calls(id, body);
        if deepens && calls <= most_calls && program.functions[id].inline != Inline::Never {
            let room = if program.is_large { 0 } else { MOST_GROWTH / calls };
            split(program, id, Lookups { recursion, room: room.min(LARGEST_LOOKUP) });
        }
    }
}

fn is_base_case(block: &Block) -> bool {
    let calls = block.contains_let(|binding| matches!(binding.op, Op::Call(_)));
    !calls && !matches!(block.end, End::Unreachable) && block.size() <= LARGEST_BASE_CASE
}

/// Whether a block is a cheap test, from which such tests lead to a base case or a constructor.
fn is_test(program: &Program, block: &Block, level: usize) -> bool {
    let is_cheap = |statement: &Statement| {
        statement.as_let().is_some_and(|it| purity::is_inert(program, &it.op))
    };
    let leads_on = |case: &Block| is_base_case(case) || is_test(program, case, level + 1);
    matches!(block.end, End::Switch(_))
        && LARGEST_TESTS.get(level).is_some_and(|&largest| block.statements.len() <= largest)
        && block.statements.iter().all(is_cheap)
        && (tests_tag(block) || block.end.blocks().any(leads_on))
}

fn tests_tag(block: &Block) -> bool {
    block.lets().last().is_some_and(|it| matches!(it.op, Op::Tag(_) | Op::UniformTag))
}

/// Visits the blocks that the cheap tests lead to, and tells of each whether a tag chose it.
fn each_case(
    program: &Program,
    test: &mut Block,
    level: usize,
    visit: &mut impl FnMut(&mut Block, bool),
) {
    let is_by_tag = tests_tag(test);
    for case in test.end.blocks_mut() {
        if !is_base_case(case) && is_test(program, case, level + 1) {
            each_case(program, case, level + 1, visit);
        } else {
            visit(case, is_by_tag);
        }
    }
}

fn split(program: &mut Program, id: FunctionId, lookups: Lookups) {
    let Some(tests) = tests_with(program, id, program.functions.next_idx(), lookups) else {
        return;
    };
    let mut step = program.copy_function(id);
    each_case(program, &mut step.body, 0, &mut |case, _| {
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
    tests_with(program, id, callee, Lookups { recursion: &[], room: 0 })
}

fn tests_with(
    program: &mut Program,
    id: FunctionId,
    callee: FunctionId,
    mut lookups: Lookups,
) -> Option<Function> {
    if !is_test(program, &program.functions[id].body, 0) {
        return None;
    }
    let Function { body: mut tests, params, .. } = program.copy_function(id);
    let (recurse, mut copied, mut has_leaf) = (program.new_label(), 0, false);
    each_case(program, &mut tests, 0, &mut |case, is_by_tag| {
        if is_base_case(case) {
            copied += case.size();
        } else if !is_by_tag || !lookups.accept(program, case, recurse) {
            *case = End::Jump(recurse, Atoms::new()).into();
            return;
        }
        has_leaf = true;
    });
    tests.each_block_mut(&mut |test| {
        let recurses = |case: &Block| {
            case.statements.is_empty()
                && matches!(case.end, End::Jump(label, _) if label == recurse)
        };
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
    (has_leaf && copied <= LARGEST_COPY).then_some(Function {
        params,
        body,
        inline: Inline::Always,
        ..function
    })
}

/// Chooses the larger leaves that are worth copying.
struct Lookups<'a> {
    recursion: &'a [FunctionId],
    room: usize,
}

impl Lookups<'_> {
    /// If the case changes nothing, its failures start again at `recurse` and need no copy.
    fn accept(&mut self, program: &Program, case: &mut Block, recurse: Label) -> bool {
        let recurs =
            |it: &Let| matches!(it.op, Op::Call(callee) if self.recursion.contains(&callee));
        if self.room == 0 || case.contains_let(recurs) {
            return false;
        }
        let mut trimmed = case.clone();
        trimmed.each_unguarded_block_mut(&mut |block| {
            if let End::Raise(..) = block.end {
                let last_join = block.statements.iter().rposition(|it| it.as_let().is_none());
                block.statements.truncate(last_join.map_or(0, |position| position + 1));
                block.end = End::Jump(recurse, Atoms::new());
            }
        });
        let has_effect = |it: &Let| {
            !it.op.is_removable(program) && !matches!(it.op, Op::Check(_) | Op::Prefetch)
        };
        if !trimmed.contains_let(has_effect) {
            *case = trimmed;
        }
        let is_accepted = case.size() <= self.room && case.ways_out().contains(&None);
        self.room -= if is_accepted { case.size() } else { 0 };
        is_accepted
    }
}

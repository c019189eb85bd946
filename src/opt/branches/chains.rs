//! A chain of `&&` or `||` on elements of arrays has a branch for each test, and each may be
//! mispredicted. This makes all the tests, and branches once.
//!
//! ```text
//! if column.(c) then jump skip               if r below length rising then
//! else                                         if column.(c) | rising.(r) then jump skip
//!   check (r below length rising);     =>      else jump place
//!   if rising.(r) then jump skip             else the original tests
//!   else place the queen
//! ```

use super::early::Early;
use super::{Place, as_branch};
use crate::ir::*;

const MOST_TESTS: usize = 4;
const BUDGET: usize = 20;

/// Gives the tests, as a join that is left if all of them pass, and the code that follows then.
pub fn convert(program: &mut Program, place: &mut Place, end: &End) -> Option<(Join, Block)> {
    (2..=MOST_TESTS).rev().find_map(|length| {
        let chain =
            [false, true].into_iter().find_map(|it| find(program, place, end, it, length))?;
        merge(program, place, end, &chain)
    })
}

/// A test, after which the chain goes on with `next` or leaves by `exit`.
struct Link<'a> {
    condition: Atom,
    leaves_on: bool,
    exit: &'a End,
    next: &'a Block,
}

fn link<'a>(program: &Program, place: &Place, end: &'a End, leaves_on: bool) -> Option<Link<'a>> {
    let (condition, arms) = as_branch(program, end)?;
    let (exit, next) = (arms[usize::from(leaves_on)], arms[usize::from(!leaves_on)]);
    (place.guesses.is_unpredictable_branch(end) && exit.statements.is_empty()).then_some(Link {
        condition,
        leaves_on,
        exit: &exit.end,
        next,
    })
}

fn is_same_exit(left: &End, right: &End) -> bool {
    match (left, right) {
        (End::Jump(left, ours), End::Jump(right, theirs)) => left == right && ours == theirs,
        (End::Return(ours), End::Return(theirs)) => ours == theirs,
        _ => false,
    }
}

fn find<'a>(
    program: &Program,
    place: &Place,
    end: &'a End,
    leaves_on: bool,
    length: usize,
) -> Option<Vec<Link<'a>>> {
    let mut chain = vec![link(program, place, end, leaves_on)?];
    while chain.len() < length {
        let Link { exit, next, .. } = chain[chain.len() - 1];
        if next.joins().next().is_some() {
            return None;
        }
        let mut links =
            [false, true].into_iter().filter_map(|it| link(program, place, &next.end, it));
        chain.push(links.find(|it| is_same_exit(it.exit, exit))?);
    }
    Some(chain)
}

fn merge(
    program: &mut Program,
    place: &mut Place,
    end: &End,
    chain: &[Link],
) -> Option<(Join, Block)> {
    let (last, earlier) = chain.split_last()?;
    let between: Vec<&Let> = earlier.iter().flat_map(|link| link.next.lets()).collect();
    let reads = between.iter().filter(|it| matches!(it.op, Op::Get(..)));
    let indices: Vec<_> = reads.map(|it| it.args[1]).collect();
    // LLVM can weigh a chain with no reads for itself, and a slow read is better skipped.
    if indices.is_empty() || indices.iter().any(|&it| place.guesses.is_scattered(it)) {
        return None;
    }
    let bound: Vars = between.iter().flat_map(|it| it.results.iter().copied()).collect();
    let passed = program.new_label();
    let fast = Early::attempt(program, place, BUDGET, |mut early| {
        between.iter().try_for_each(|binding| early.run(binding))?;
        let mut leaves = Atom::bool(false);
        for link in chain {
            let condition = early.atom(link.condition);
            let fails = if link.leaves_on { condition } else { early.builder.not(condition) };
            leaves = early.builder.arithmetic(Arithmetic::Or, leaves, fails);
        }
        let leaves = early.builder.value(Op::Unpredictable, &[leaves], Kind::Bool);
        let go_on = End::Jump(passed, early.atoms(&atoms(&bound)));
        Some(End::branch(leaves, last.exit.clone().into(), go_on.into()))
    })?;

    let mut tests = Block::from(end.clone());
    let mut arm = &mut tests;
    for link in chain {
        arm = arm.end.blocks_mut().nth(usize::from(!link.leaves_on))?;
    }
    let rest = std::mem::replace(arm, End::Jump(passed, atoms(&bound)).into());
    Renamer::default().rename(program, &mut tests);
    tests.statements = fast;
    Some((Join { label: passed, params: bound, body: tests, catches: None }, rest))
}

//! Which inner loops can run ahead.

use crate::ir::*;
use crate::opt::analysis::flow::{Class, Flow, Part};
use crate::opt::analysis::induction::{INVARIANT, Induction};
use rustc_hash::FxHashMap;

const LARGEST_LOOP: usize = 50;

/// For each read that the outer loop may overwrite, the arrays that it must not be from.
pub type Conflicts = FxHashMap<Var, Vec<Atom>>;

pub struct Plan<'a> {
    pub outer: &'a Induction<'a>,
    pub inner: &'a Loop,
    /// The inner loop's body, with a jump to `stop` in the place of every exit.
    pub round: Block,
    pub stop: Label,
    /// What a round uses from outside the inner loop.
    pub inputs: Vec<Var>,
    /// Which parameters have the same value in every lane.
    pub is_shared: Vec<bool>,
    pub conflicts: Conflicts,
}

impl<'a> Plan<'a> {
    pub fn new(
        program: &mut Program,
        flow: &mut Flow,
        outer: &'a Induction,
        inner: &'a Loop,
    ) -> Option<Self> {
        let is_small = inner.is_innermost() && inner.body.size() <= LARGEST_LOOP;
        if !is_small || !has_slow_steps(program, inner) || inner.body.contains(has_effects) {
            return None;
        }
        let induction = Induction::new(program, flow, inner);
        let mut conflicts = Conflicts::default();
        for binding in induction.definitions.values() {
            if !flow.can_run_early(program, binding) {
                return None;
            }
            if !outer.leaves_unchanged(program, flow, binding) {
                let arrays = written_arrays(outer, flow.location(program, binding)?)?;
                conflicts.insert(binding.results[0], arrays);
            }
        }

        let stop = program.new_label();
        let round = with_one_exit(inner, stop);
        let mut inputs = round.free_variables();
        inputs.retain(|var| !inner.params.contains(var));
        let is_foreseen =
            atoms(&inputs).iter().chain(&inner.initial).all(|&it| outer.is_predictable(it));
        let is_invariant = |atom| outer.stride(atom) == Some(INVARIANT);
        let counts_alike = |param| {
            let counter = induction.counters.get(param);
            counter.is_some_and(|&(first, step)| is_invariant(first) && is_invariant(step))
        };
        let is_shared = inner.params.iter().map(counts_alike).collect();
        let plan = Self { outer, inner, round, stop, inputs, is_shared, conflicts };
        (is_foreseen && !induction.is_short()).then_some(plan)
    }
}

/// Whether a loop carries a float from round to round, or multiplies or divides as it goes.
fn has_slow_steps(program: &Program, inner: &Loop) -> bool {
    use Arithmetic::{Divide, Multiply, Remainder};
    let is_slow = |it: &Let| matches!(it.op.plain(), Op::Arithmetic(Multiply | Divide | Remainder));
    let carried = program.var_kinds(&inner.params);
    carried.contains(&Kind::Float)
        || !carried.is_empty() && inner.body.contains(|block| block.lets().any(is_slow))
}

fn has_effects(block: &Block) -> bool {
    block.joins().any(|join| join.catches.is_some())
        || block.lets().any(|it| it.results.is_empty() && !matches!(it.op, Op::Check(_)))
}

/// The arrays through which a loop writes to a location, if they are the same in every round.
fn written_arrays(outer: &Induction, location: (Class, Part)) -> Option<Vec<Atom>> {
    let arrays = outer
        .writes
        .get(&location)
        .filter(|_| !outer.has_calls && matches!(location.1, Part::Element(_) | Part::Slots))?;
    arrays.iter().all(|&array| outer.stride(array) == Some(INVARIANT)).then(|| arrays.clone())
}

fn with_one_exit(inner: &Loop, stop: Label) -> Block {
    let (mut round, mut inside) = (inner.body.clone(), vec![inner.label]);
    round.each_block(&mut |block| inside.extend(block.joins().map(|join| join.label)));
    round.each_block_mut(&mut |block| match &block.end {
        End::Jump(label, _) if inside.contains(label) => {}
        End::Switch(_) => {}
        _ => block.end = End::Jump(stop, Atoms::new()),
    });
    round
}

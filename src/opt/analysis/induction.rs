//! How the values in a loop change from one round to the next.

use super::flow::{Class, Flow, Part};
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// What a value gains in each round, wrapping around as ints do.
#[derive(Clone, Copy, PartialEq)]
pub enum Stride {
    Constant(i64),
    /// The same in every round, but not known.
    Steady,
}

pub const INVARIANT: Stride = Stride::Constant(0);

/// A loop shorter than this does not repay work that is done ahead of it.
pub const FEW_ROUNDS: i64 = 12;

pub struct Induction<'a> {
    pub definitions: FxHashMap<Var, &'a Let>,
    /// For each parameter that no round changes, or that each adds one int to: its first value, and its step.
    pub counters: FxHashMap<Var, (Atom, Atom)>,
    /// What the loop writes to, and through which pointers.
    pub writes: FxHashMap<(Class, Part), Vec<Atom>>,
    /// If so, it may also write to anything mutable.
    pub has_calls: bool,
    /// The loop's own label, and those of the joins in it.
    pub labels: Vec<Label>,
    bound: FxHashSet<Var>,
    /// The operands of each comparison that decides whether to leave.
    exit_tests: Vec<&'a [Atom]>,
    /// The values that can be computed for any round without running those before it.
    predictable: FxHashMap<Var, Option<Stride>>,
}

impl<'a> Induction<'a> {
    /// Knows only the counters, and the tests that end the loop.
    pub fn of_counters(program: &Program, repeat: &'a Loop) -> Self {
        let mut induction = Self {
            definitions: repeat.body.definitions(),
            counters: Default::default(),
            writes: Default::default(),
            has_calls: false,
            labels: vec![repeat.label],
            bound: repeat.bound_variables(),
            exit_tests: Vec::new(),
            predictable: Default::default(),
        };
        induction.find_counters(program, repeat);
        induction.find_exit_tests(repeat);
        induction
    }

    pub fn new(program: &Program, flow: &mut Flow, repeat: &'a Loop) -> Self {
        let mut induction = Self::of_counters(program, repeat);
        repeat.body.each_let(&mut |binding| induction.note_writes(program, flow, binding));
        repeat.body.each_let(&mut |binding| {
            if let [result] = binding.results[..]
                && binding.args.iter().all(|&arg| induction.is_predictable(arg))
                && flow.can_run_early(program, binding)
                && induction.leaves_unchanged(program, flow, binding)
            {
                induction.predictable.insert(result, induction.stride_of(program, binding));
            }
        });
        induction
    }

    pub fn is_predictable(&self, atom: Atom) -> bool {
        atom.var()
            .is_none_or(|var| !self.bound.contains(&var) || self.predictable.contains_key(&var))
    }

    pub fn stride(&self, atom: Atom) -> Option<Stride> {
        match atom.var().filter(|var| self.bound.contains(var)) {
            Some(var) => *self.predictable.get(&var)?,
            None => Some(INVARIANT),
        }
    }

    /// How many rounds a counter takes to reach a constant at which the loop seems to end.
    pub fn known_rounds(&self) -> Option<usize> {
        let rounds = |counter: Atom, bound: Atom| {
            let (first, step) = self.counters.get(&counter.var()?)?;
            let steps = (bound.constant()? - first.constant()?).checked_div(step.constant()?)?;
            usize::try_from(steps).ok().map(|it| it + 1)
        };
        let either_way = |test: &&[Atom]| rounds(test[0], test[1]).or(rounds(test[1], test[0]));
        self.exit_tests.iter().filter_map(either_way).min()
    }

    pub fn is_short(&self) -> bool {
        self.known_rounds().is_some_and(|rounds| rounds as i64 <= FEW_ROUNDS)
    }

    /// Whether neither the loop nor another thread can write to what an operation reads.
    pub fn leaves_unchanged(&self, program: &Program, flow: &mut Flow, binding: &Let) -> bool {
        flow.location(program, binding).is_none_or(|location| {
            let is_alone = !self.has_calls && program.concurrency == Concurrency::None;
            !self.writes.contains_key(&location) && (is_alone || binding.op.is_repeatable(program))
        })
    }

    fn note_writes(&mut self, program: &Program, flow: &mut Flow, binding: &Let) {
        match binding.op {
            Op::Store(..) | Op::Set(..) => {
                if let Some(location) = flow.location(program, binding) {
                    self.writes.entry(location).or_default().push(binding.args[0]);
                }
            }
            Op::Call(_) | Op::Blit(_) | Op::ExternalElement(_) | Op::Swap(..) => {
                self.has_calls = true
            }
            Op::External(id) => self.has_calls |= program.externals[id].purity == Purity::Impure,
            _ => {}
        }
    }

    fn find_counters(&mut self, program: &Program, repeat: &Loop) {
        let rounds = repeat.rounds();
        for (index, (&param, &first)) in repeat.params.iter().zip(&repeat.initial).enumerate() {
            let steps = rounds.iter().map(|values| self.step(param, values[index]));
            if let Ok(Some(step)) = steps.into_iter().all_equal_value()
                && program.kind(step) == Kind::Int
            {
                self.counters.insert(param, (first, step));
                self.predictable
                    .insert(param, Some(step.constant().map_or(Stride::Steady, Stride::Constant)));
            }
        }
    }

    fn find_exit_tests(&mut self, repeat: &Loop) {
        repeat.body.each_block(&mut |block| {
            self.labels.extend(block.joins().map(|join| join.label));
            if let End::Switch(switch) = &block.end
                && block.end.blocks().any(|case| !case.jumps_to(&self.labels))
                && let Some(Let { op: Op::Compare(_), args, .. }) =
                    switch.on.var().and_then(|var| self.definitions.get(&var))
            {
                self.exit_tests.push(args);
            }
        });
    }

    fn step(&self, param: Var, next: Atom) -> Option<Atom> {
        if next == Atom::Var(param) {
            return Some(Atom::int(0));
        }
        let Let { op, args, .. } = self.definitions.get(&next.var()?)?;
        let is_outside = |step: Atom| match step {
            Atom::Var(var) => !self.bound.contains(&var),
            _ => matches!(step, Atom::Constant(Kind::Int, _)),
        };
        (op.plain() == Op::Arithmetic(Arithmetic::Add)
            && args[0] == Atom::Var(param)
            && is_outside(args[1]))
        .then(|| args[1])
    }

    fn stride_of(&self, program: &Program, Let { op, args, .. }: &Let) -> Option<Stride> {
        let strides: Vec<_> = args.iter().map(|&arg| self.stride(arg)).collect::<Option<_>>()?;
        if strides.iter().all(|&stride| stride == INVARIANT) {
            return Some(INVARIANT);
        }
        let Op::Arithmetic(operator) = op.plain() else { return None };
        let known = |stride: Option<i64>| stride.map_or(Stride::Steady, Stride::Constant);
        match (operator, &strides[..]) {
            _ if program.kind(args[0]) != Kind::Int => None,
            (Arithmetic::Add, &[Stride::Constant(left), Stride::Constant(right)]) => {
                Some(known(left.checked_add(right)))
            }
            (Arithmetic::Subtract, &[Stride::Constant(left), Stride::Constant(right)]) => {
                Some(known(left.checked_sub(right)))
            }
            (Arithmetic::Multiply, &[Stride::Constant(stride), INVARIANT]) => {
                Some(known(args[1].constant().and_then(|factor| factor.checked_mul(stride))))
            }
            (Arithmetic::Add | Arithmetic::Subtract, _)
            | (Arithmetic::Multiply, [INVARIANT, _] | [_, INVARIANT]) => Some(Stride::Steady),
            _ => None,
        }
    }
}

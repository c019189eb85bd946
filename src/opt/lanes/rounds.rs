//! What can be known of later rounds without running the earlier ones: the counters, how many
//! rounds are left, and any variable with a short rule of its own, such as a seed or a list.

use super::flatten::Flat;
use super::memory::Memory;
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::speculate::Attempt;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most operations that foreseeing one value may take.
const LONGEST_RULE: usize = 30;

/// How to compute a value: the operations, each after those that it uses.
#[derive(Clone)]
pub struct Rule {
    pub value: Atom,
    steps: Vec<Let>,
}

impl Rule {
    /// `known` has what stands for the loop's variables, and gains what is computed on the way.
    pub fn write(
        &self,
        builder: &mut Builder,
        attempt: Attempt,
        known: &mut FxHashMap<Var, Atom>,
    ) -> Atom {
        let find = |known: &FxHashMap<Var, Atom>, atom: Atom| {
            atom.var().and_then(|var| known.get(&var).copied()).unwrap_or(atom)
        };
        for Let { op, args, results, .. } in &self.steps {
            if !known.contains_key(&results[0]) {
                let args: Atoms = args.iter().map(|&arg| find(known, arg)).collect();
                let kind = builder.program.variables[results[0]].kind;
                known.insert(results[0], attempt.protected(builder, op, &args, kind));
            }
        }
        find(known, self.value)
    }
}

/// The loop ends when `counter` reaches `bound`.
pub struct Limit {
    pub counter: Var,
    pub bound: Rule,
    first: Atom,
}

pub struct Rounds {
    /// Each has the step that it takes in every round.
    pub counters: IndexMap<Var, Rule>,
    /// Each has its value in the next round.
    pub recurrences: IndexMap<Var, Rule>,
    pub limit: Option<Limit>,
    /// Whether there is another way out, so that lanes may run rounds that never come.
    pub may_stop_early: bool,
    definitions: FxHashMap<Var, Let>,
    bound: FxHashSet<Var>,
}

/// What deciding whether an operation can run early takes.
pub struct Knowledge<'a> {
    pub program: &'a Program,
    pub flow: &'a mut Flow,
    pub memory: &'a Memory,
}

impl Rounds {
    pub fn new(
        program: &Program,
        flow: &mut Flow,
        flat: &Flat,
        memory: &Memory,
        with_recurrences: bool,
    ) -> Option<Self> {
        let (repeat, definitions) = (&flat.repeat, flat.repeat.body.definitions());
        let mut rounds = Self {
            counters: IndexMap::new(),
            recurrences: IndexMap::new(),
            limit: None,
            may_stop_early: true,
            definitions: definitions
                .iter()
                .map(|(&var, &binding)| (var, binding.clone()))
                .collect(),
            bound: repeat.bound_variables(),
        };
        let (known, jumps) = (&mut Knowledge { program, flow, memory }, repeat.rounds());
        let mut others = Vec::new();
        for (index, &param) in repeat.params.iter().enumerate() {
            let next = jumps.first()?[index];
            if jumps.iter().all(|values| program.is_same_value(&definitions, values[index], next)) {
                match rounds.step(known, param, next) {
                    Some(step) => _ = rounds.counters.insert(param, step),
                    None => others.push((param, next)),
                }
            }
        }
        if with_recurrences {
            rounds.find_recurrences(known, others);
        }
        rounds.find_limit(known, flat);
        let foreseen = if with_recurrences { &rounds.recurrences } else { &rounds.counters };
        (!foreseen.is_empty()).then_some(rounds)
    }

    pub fn is_foreseen(&self, param: Var) -> bool {
        self.counters.contains_key(&param) || self.recurrences.contains_key(&param)
    }

    /// About how many rounds there are, if that is a constant.
    pub fn known_count(&self) -> Option<i64> {
        let Limit { counter, bound, first } = self.limit.as_ref()?;
        let distance = bound.value.constant()? - first.constant()?;
        Some(distance.checked_div(self.counters[counter].value.constant()?)? + 1)
    }

    /// The counters `count` rounds from now. `now` has their values, unless they stand for themselves.
    pub fn counters_after(
        &self,
        builder: &mut Builder,
        attempt: Attempt,
        now: &FxHashMap<Var, Atom>,
        count: Atom,
    ) -> FxHashMap<Var, Atom> {
        let mut known = now.clone();
        let after = |(&counter, step): (&Var, &Rule)| {
            let step = step.write(builder, attempt, &mut known);
            let distance = builder.arithmetic(Arithmetic::Multiply, count, step);
            let first = now.get(&counter).copied().unwrap_or(Atom::Var(counter));
            (counter, builder.arithmetic(Arithmetic::Add, first, distance))
        };
        self.counters.iter().map(after).collect()
    }

    /// The rule for a value that is the same in every round.
    pub fn invariant(&self, known: &mut Knowledge, value: Atom) -> Option<Rule> {
        self.rule(known, value, &[])
    }

    /// The rule for an index that is different in every round, as `row + i` is.
    pub fn own_index(&self, known: &mut Knowledge, index: Atom) -> Option<Rule> {
        let counters: Vec<_> = self.counters.keys().copied().collect();
        self.rule(known, index, &counters).filter(|_| self.keeps_moving(known, index))
    }

    fn keeps_moving(&self, known: &mut Knowledge, index: Atom) -> bool {
        use Arithmetic::{Add, Subtract};
        let Some(var) = index.var() else { return false };
        if let Some(step) = self.counters.get(&var) {
            return step.value.constant().is_some_and(|step| step != 0 && step.abs() < 1 << 32);
        }
        let sum = self
            .definitions
            .get(&var)
            .filter(|it| matches!(it.op.plain(), Op::Arithmetic(Add | Subtract)));
        sum.is_some_and(|Let { args, .. }| {
            [(args[0], args[1]), (args[1], args[0])].into_iter().any(|(moving, fixed)| {
                self.invariant(known, fixed).is_some() && self.keeps_moving(known, moving)
            })
        })
    }

    /// Whether `other` is computed in the same way as a value that has a rule.
    pub fn is_alike(&self, value: Atom, other: Atom) -> bool {
        let definition = |atom: Atom| self.definitions.get(&atom.var()?);
        value == other
            || definition(value).zip(definition(other)).is_some_and(|(first, second)| {
                first.op.plain() == second.op.plain()
                    && first
                        .args
                        .iter()
                        .zip(&second.args)
                        .all(|(&left, &right)| self.is_alike(left, right))
            })
    }

    fn rule(&self, known: &mut Knowledge, value: Atom, params: &[Var]) -> Option<Rule> {
        let mut rule = Rule { value, steps: Vec::new() };
        self.add_steps(known, value, params, &mut rule.steps, 0)?;
        Some(rule)
    }

    fn add_steps(
        &self,
        known: &mut Knowledge,
        atom: Atom,
        params: &[Var],
        steps: &mut Vec<Let>,
        depth: usize,
    ) -> Option<()> {
        let Some(var) = atom.var().filter(|var| self.bound.contains(var)) else { return Some(()) };
        if params.contains(&var) || steps.iter().any(|step| step.results[0] == var) {
            return Some(());
        }
        let binding = self.definitions.get(&var).filter(|_| steps.len() + depth < LONGEST_RULE)?;
        let Knowledge { program, flow, memory } = known;
        if !flow.can_run_early(program, binding) || !memory.leaves_unchanged(program, flow, binding)
        {
            return None;
        }
        for &arg in &binding.args {
            self.add_steps(known, arg, params, steps, depth + 1)?;
        }
        steps.push(binding.clone());
        Some(())
    }

    fn step(&self, known: &mut Knowledge, param: Var, next: Atom) -> Option<Rule> {
        let Let { op, args, .. } = self.definitions.get(&next.var()?)?;
        let adds = op.plain() == Op::Arithmetic(Arithmetic::Add) && args[0] == Atom::Var(param);
        (adds && known.program.kind(next) == Kind::Int).then(|| self.invariant(known, args[1]))?
    }

    /// Keeps those whose rules need only one another, and the counters.
    fn find_recurrences(&mut self, known: &mut Knowledge, mut candidates: Vec<(Var, Atom)>) {
        loop {
            let own = candidates.iter().map(|&(param, _)| param);
            let params: Vec<_> = own.chain(self.counters.keys().copied()).collect();
            let rule =
                |&(param, next): &(Var, Atom)| Some((param, self.rule(known, next, &params)?));
            let rules: IndexMap<_, _> = candidates.iter().filter_map(rule).collect();
            if rules.len() == candidates.len() {
                return self.recurrences = rules;
            }
            candidates.retain(|(param, _)| rules.contains_key(param));
        }
    }

    fn find_limit(&mut self, known: &mut Knowledge, flat: &Flat) {
        let inside = flat.repeat.labels();
        let leaves = |block: &Block| match &block.end {
            End::Jump(label, _) => !inside.contains(label),
            end => matches!(end, End::Return(_)),
        };
        let mut exits = 0;
        flat.live.each_block(&mut |block| exits += usize::from(leaves(block)));
        flat.live.each_block(&mut |block| {
            if let End::Switch(switch) = &block.end
                && self.limit.is_none()
                && block.end.blocks().any(leaves)
            {
                self.limit = self.as_limit(known, &flat.repeat, switch.on);
            }
        });
        self.may_stop_early = self.limit.is_none() || exits > 1;
    }

    fn as_limit(&self, known: &mut Knowledge, repeat: &Loop, condition: Atom) -> Option<Limit> {
        let Let { op: Op::Compare(_), args, .. } = self.definitions.get(&condition.var()?)? else {
            return None;
        };
        [(args[0], args[1]), (args[1], args[0])].into_iter().find_map(|(counter, bound)| {
            let counter = counter.var().filter(|var| self.counters.contains_key(var))?;
            let first = repeat.initial[repeat.params.iter().position(|&param| param == counter)?];
            Some(Limit { counter, bound: self.invariant(known, bound)?, first })
        })
    }
}

//! An inner loop in which each round waits for a slow result of the last leaves most of a processor
//! idle. If it changes nothing, and its inputs in the next rounds of the outer loop can be foreseen,
//! four of its runs go side by side until one of them would stop. Each then resumes in its own turn,
//! so every run does the same operations in the same order as before.
//!
//! ```text
//! for j = 0 to n - 1 do                for j = 0 to n - 1 do
//!   loop (k = 0, s = 0.)        =>       every fourth j: loop (k, s0, s1, s2, s3) for j .. j + 3
//!     .. s +. a.(k) *. b.(k).(j)         loop (k, s = where that run had got to)
//!                                          .. s +. a.(k) *. b.(k).(j)
//! ```

use super::Options;
use super::analysis::flow::{Class, Flow, Part};
use super::analysis::induction::{FEW_ROUNDS, INVARIANT, Induction};
use super::simplify::simplify;
use super::speculate::{self, FIRST_ROUND, Forecast, attempt, give_up_unless, protected, require};
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

const LANES: i64 = 4;
const LARGEST_INNER_LOOP: usize = 50;
const LARGEST_OUTER_LOOP: usize = 1000;
/// A processor overlaps short runs by itself, so after one the outer loop goes on alone this long.
const PAUSE: i64 = 24;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    for id in graph.functions() {
        let mut has_changed = false;
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                has_changed |= convert(program, &mut flow, block).is_some()
            });
        });
        if has_changed {
            simplify(program, id, &FxHashSet::default(), None);
        }
    }
}

/// What the lanes have to do.
struct Plan<'a> {
    outer: &'a Induction<'a>,
    inner: &'a Loop,
    /// The inner loop's body, with `stop` in the place of every exit.
    round: Block,
    stop: Label,
    /// Which parameters have the same value in every lane.
    is_shared: Vec<bool>,
    /// For each read that the outer loop may overwrite, the arrays that it must not be from.
    conflicts: FxHashMap<Var, Vec<Atom>>,
}

/// What lasts from one round of the outer loop to the next.
struct Memory {
    /// The state of each lane.
    states: Atom,
    element: ElementId,
    /// A block that holds the outer counter's value for the first lane, and what is left of a pause.
    progress: Atom,
    shape: ShapeId,
}

fn convert(program: &mut Program, flow: &mut Flow, block: &mut Block) -> Option<()> {
    let End::Loop(outer) = &block.end else { return None };
    if outer.is_innermost() || outer.body.size() > LARGEST_OUTER_LOOP {
        return None;
    }
    let induction = Induction::new(program, flow, outer);
    let (counter, first, step) = outer.params.iter().find_map(|param| {
        let &(first, step) = induction.counters.get(param)?;
        matches!(step.constant(), Some(1 | -1)).then_some((Atom::Var(*param), first, step))
    })?;
    let plan = nested_loops(&outer.body)
        .into_iter()
        .find_map(|inner| Plan::new(program, flow, &induction, inner))?;

    let mut builder = speculate::builder(program);
    let kinds = builder.program.var_kinds(&plan.inner.params);
    let element = builder.program.elements.push(Element::new(kinds.clone()));
    let shape =
        builder.program.shapes.push(Shape::new("progress".into(), 0, &[Kind::Int; 2], true));
    let long_ago =
        builder.arithmetic(Arithmetic::Subtract, first, Atom::int(LANES * step.constant()?));
    let memory = Memory {
        states: builder.value(
            Op::NewArray(element, Placement::Stack),
            &[Atom::int(LANES)],
            Kind::Pointer,
        ),
        progress: builder.value(
            Op::New(shape, Placement::Stack),
            &[long_ago, Atom::int(0)],
            Kind::Pointer,
        ),
        element,
        shape,
    };
    block.statements.append(&mut builder.cursor.statements);
    let start = builder
        .join(&kinds, |builder, start| plan.choose_start(builder, &memory, counter, step, start));

    let label = plan.inner.label;
    block.each_block_mut(&mut |block| {
        if let End::Loop(inner) = &mut block.end
            && inner.label == label
        {
            inner.initial = start.clone();
            block.statements.append(&mut builder.cursor.statements);
        }
    });
    Some(())
}

/// The loops in a block that are in no other.
fn nested_loops(block: &Block) -> Vec<&Loop> {
    let joins = block.joins().map(|join| &join.body);
    match &block.end {
        End::Loop(inner) => joins.flat_map(nested_loops).chain([&**inner]).collect(),
        end => joins.chain(end.blocks()).flat_map(nested_loops).collect(),
    }
}

/// Whether a loop carries a float from round to round, or multiplies or divides.
fn has_slow_steps(program: &Program, inner: &Loop) -> bool {
    use Arithmetic::{Divide, Multiply, Remainder};
    let is_slow = |it: &Let| matches!(it.op.plain(), Op::Arithmetic(Multiply | Divide | Remainder));
    program.var_kinds(&inner.params).contains(&Kind::Float)
        || inner.body.contains(|block| block.lets().any(is_slow))
}

impl<'a> Plan<'a> {
    fn new(
        program: &mut Program,
        flow: &mut Flow,
        outer: &'a Induction,
        inner: &'a Loop,
    ) -> Option<Self> {
        if inner.params.is_empty()
            || !has_slow_steps(program, inner)
            || !inner.is_innermost()
            || inner.body.size() > LARGEST_INNER_LOOP
        {
            return None;
        }
        let induction = Induction::new(program, flow, inner);
        let is_shared = |param| {
            let (first, step) = *induction.counters.get(param)?;
            Some([first, step].iter().all(|&it| outer.stride(it) == Some(INVARIANT)))
        };
        let is_shared = inner.params.iter().map(|param| is_shared(param) == Some(true)).collect();
        let mut conflicts = FxHashMap::default();
        for binding in induction.definitions.values() {
            if !flow.can_run_early(program, binding) {
                return None;
            }
            if !outer.leaves_unchanged(program, flow, binding) {
                conflicts
                    .insert(binding.results[0], written_arrays(outer, flow.location(binding)?)?);
            }
        }

        let (stop, mut round) = (program.new_label(), inner.body.clone());
        let (mut labels, mut is_pure) = (vec![inner.label], true);
        inner.body.each_block(&mut |block| {
            labels.extend(block.joins().map(|join| join.label));
            is_pure &= block.joins().all(|join| join.catches.is_none())
                && block.lets().all(|it| !it.results.is_empty() || matches!(it.op, Op::Check(_)));
        });
        round.each_block_mut(&mut |block| match &block.end {
            End::Jump(label, _) if labels.contains(label) => {}
            End::Switch(_) => {}
            _ => block.end = End::Jump(stop, Atoms::new()),
        });
        let plan = Self { outer, inner, round, stop, is_shared, conflicts };
        let is_foreseen = plan
            .inputs()
            .into_iter()
            .map(Atom::Var)
            .chain(inner.initial.clone())
            .all(|it| outer.is_predictable(it));
        (is_pure && is_foreseen && !induction.is_short()).then_some(plan)
    }

    fn inputs(&self) -> Vec<Var> {
        self.round
            .free_variables()
            .into_iter()
            .filter(|var| !self.inner.params.contains(var))
            .collect()
    }

    /// Jumps to `start` with the state that the inner loop is to start from in this round.
    fn choose_start(
        &self,
        builder: &mut Builder,
        memory: &Memory,
        counter: Atom,
        step: Atom,
        start: Label,
    ) -> End {
        let Memory { states, element, progress, shape } = *memory;
        let (base, pause) = builder
            .load_all(shape, progress)
            .into_iter()
            .collect_tuple()
            .expect("it has two fields");
        let lane = builder.arithmetic(Arithmetic::Subtract, counter, base);
        let lane = builder.arithmetic(Arithmetic::Multiply, lane, step);
        let has_run = builder.compare(Comparison::Below, lane, Atom::int(LANES));
        builder.exit_if(has_run, |builder| End::Jump(start, builder.get(element, states, lane)));
        let is_paused = builder.compare(Comparison::Less, Atom::int(0), pause);
        let rest = builder.arithmetic(Arithmetic::Add, pause, Atom::int(-1));
        builder.store(shape, 1, progress, &[rest]);
        builder.exit_if(is_paused, |_| End::Jump(start, self.inner.initial.clone()));
        attempt(builder, |builder| {
            let (rounds, lanes) = self.run_lanes(builder);
            let was_short = builder.compare(Comparison::Less, rounds, Atom::int(FEW_ROUNDS));
            let pause = builder.select(was_short, Atom::int(PAUSE), Atom::int(0));
            builder.store(shape, 0, progress, &[counter, pause]);
            (0..)
                .zip(&lanes)
                .for_each(|(lane, state)| builder.set(element, states, Atom::int(lane), state));
            End::Jump(start, lanes[0].clone())
        });
        End::Jump(start, self.inner.initial.clone())
    }

    /// Gives the number of rounds that all lanes have completed, and the state of each.
    fn run_lanes(&self, builder: &mut Builder) -> (Atom, Vec<Atoms>) {
        let mut forecast = Forecast::inside(self.outer);
        let (mut inputs, mut initial) = (Vec::new(), vec![Atom::int(0)]);
        for lane in (0..LANES).map(Atom::int) {
            let values = self
                .inputs()
                .into_iter()
                .map(|var| (var, forecast.value(builder, Atom::Var(var), lane)));
            inputs.push(values.collect::<FxHashMap<_, _>>());
            initial.extend(self.inner.initial.iter().map(|&it| forecast.value(builder, it, lane)));
        }
        let mut conflicts = self.conflicts.clone();
        for (_, arrays) in conflicts.iter_mut().sorted_by_key(|it| *it.0) {
            arrays
                .iter_mut()
                .for_each(|array| *array = forecast.value(builder, *array, FIRST_ROUND));
        }

        let reached = builder.join(&builder.program.kinds(&initial), |builder, done| {
            builder.repeat(&initial, |builder, again, state| {
                let lanes = self.lanes(&state[1..]);
                let stopped = [&state[..1], &lanes.concat()].concat();
                attempt(builder, |builder| {
                    let mut next = Atoms::from_elem(
                        builder.arithmetic(Arithmetic::Add, state[0], Atom::int(1)),
                        1,
                    );
                    for (mut values, lane) in inputs.into_iter().zip(lanes) {
                        values.extend(self.inner.params.iter().copied().zip(lane.iter().copied()));
                        let mut round = self.round.clone();
                        protect(builder, &mut round, &conflicts);
                        let mut renamer = Renamer::default();
                        renamer.values = values;
                        renamer.rename(builder.program, &mut round);
                        let label = builder.program.new_label();
                        round.each_block_mut(&mut |block| match &mut block.end {
                            End::Jump(target, _) if *target == self.inner.label => *target = label,
                            End::Jump(target, _) if *target == self.stop => {
                                block.end = End::Jump(done, stopped[..].into())
                            }
                            _ => {}
                        });
                        next.extend(builder.join_at(label, &builder.program.kinds(&lane), round));
                    }
                    End::Jump(again, next)
                });
                End::Jump(done, stopped[..].into())
            })
        });
        (reached[0], self.lanes(&reached[1..]))
    }

    /// Splits the state of all lanes. What they share is read from the first.
    fn lanes(&self, state: &[Atom]) -> Vec<Atoms> {
        let own = |lane: &[Atom]| {
            (0..lane.len())
                .map(|index| if self.is_shared[index] { state[index] } else { lane[index] })
                .collect()
        };
        state.chunks(self.is_shared.len()).map(own).collect()
    }
}

/// The arrays through which a loop writes to a location, if they are the same in every round.
fn written_arrays(outer: &Induction, location: (Class, Part)) -> Option<Vec<Atom>> {
    let arrays = outer
        .writes
        .get(&location)
        .filter(|_| !outer.has_calls && matches!(location.1, Part::Element(_)))?;
    arrays.iter().all(|&array| outer.stride(array) == Some(INVARIANT)).then(|| arrays.clone())
}

/// A lane may be for a round that never comes, so it can count on nothing.
fn protect(builder: &mut Builder, round: &mut Block, conflicts: &FxHashMap<Var, Vec<Atom>>) {
    round.each_block_mut(&mut |block| {
        let (statements, end) =
            (std::mem::take(&mut block.statements), std::mem::take(&mut block.end));
        *block = builder.block(|builder| {
            for statement in statements {
                let statement = match statement {
                    Statement::Let(Let { op: Op::Check(_), args, .. }) => {
                        give_up_unless(builder, args[0]);
                        continue;
                    }
                    Statement::Let(Let { op, args, results, .. }) => {
                        for &written in conflicts.get(&results[0]).into_iter().flatten() {
                            require(builder, Comparison::NotEqual, args[0], written);
                        }
                        let value = protected(
                            builder,
                            &op,
                            &args,
                            builder.program.variables[results[0]].kind,
                        );
                        Statement::bind(builder.program, results, Atoms::from_elem(value, 1))
                    }
                    join => join,
                };
                builder.cursor.statements.push(statement);
            }
            end
        });
    });
}

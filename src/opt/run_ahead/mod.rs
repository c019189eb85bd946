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

mod lanes;
mod plan;

use super::Options;
use super::analysis::flow::Flow;
use super::analysis::induction::{FEW_ROUNDS, Induction};
use super::simplify::simplify;
use super::speculate::{self, attempt};
use crate::ir::*;
use lanes::LANES;
use plan::Plan;
use rustc_hash::FxHashSet;

const LARGEST_OUTER_LOOP: usize = 1000;
/// A processor overlaps short runs by itself, so after one the outer loop goes on alone this long.
const PAUSE: i64 = 24;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let moving = program.moving_functions(&graph);
    for id in graph.functions().filter(|id| !moving.contains(id)) {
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

fn convert(program: &mut Program, flow: &mut Flow, block: &mut Block) -> Option<()> {
    let End::Loop(outer) = &block.end else { return None };
    if outer.is_innermost() || outer.body.size() > LARGEST_OUTER_LOOP {
        return None;
    }
    let induction = Induction::new(program, flow, outer);
    let counter =
        outer.params.iter().find_map(|&param| match induction.counters.get(&param)? {
            &(first, Atom::Constant(_, step @ (1 | -1))) => {
                Some(Counter { value: Atom::Var(param), first, step })
            }
            _ => None,
        })?;
    let mut candidates = nested_loops(&outer.body).into_iter();
    let plan = candidates.find_map(|inner| Plan::new(program, flow, &induction, inner))?;

    let mut builder = speculate::builder(program);
    let kinds = builder.program.var_kinds(&plan.inner.params);
    let memory = Memory::new(&mut builder, counter, &kinds);
    block.statements.append(&mut builder.cursor.statements);
    let start = builder.join(&kinds, |builder, start| memory.choose_start(builder, &plan, start));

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

/// A variable of the outer loop that moves by 1 or -1.
struct Counter {
    value: Atom,
    first: Atom,
    step: i64,
}

/// What lasts from one round of the outer loop to the next.
struct Memory {
    counter: Counter,
    /// An array of the state of each lane.
    states: Atom,
    element: ElementId,
    /// A block that holds the counter's value for the first lane, and what is left of a pause.
    progress: Atom,
    shape: ShapeId,
}

impl Memory {
    fn new(builder: &mut Builder, counter: Counter, state: &Kinds) -> Self {
        let program = &mut *builder.program;
        let element = program.elements.push(Element::new(state.clone()));
        let shape = program.shapes.push(Shape::new("progress".into(), 0, &[Kind::Int; 2], true));
        let distance = Atom::int(LANES * counter.step);
        let long_ago = builder.arithmetic(Arithmetic::Subtract, counter.first, distance);
        let mut local = |op, args: &[Atom]| builder.value(op, args, Kind::Pointer);
        let states = local(Op::NewArray(element, Placement::Stack), &[Atom::int(LANES)]);
        let progress = local(Op::New(shape, Placement::Stack), &[long_ago, Atom::int(0)]);
        Self { counter, states, element, progress, shape }
    }

    /// Jumps to `start` with the state that the inner loop is to start from in this round.
    fn choose_start(&self, builder: &mut Builder, plan: &Plan, start: Label) -> End {
        let Self { ref counter, states, element, progress, shape } = *self;
        let afresh = End::Jump(start, plan.inner.initial.clone());
        let fields = builder.load_all(shape, progress);
        let (base, pause) = (fields[0], fields[1]);

        let moved = builder.arithmetic(Arithmetic::Subtract, counter.value, base);
        let lane = builder.arithmetic(Arithmetic::Multiply, moved, Atom::int(counter.step));
        let has_run = builder.compare(Comparison::Below, lane, Atom::int(LANES));
        builder.exit_if(has_run, |builder| End::Jump(start, builder.get(element, states, lane)));

        let is_paused = builder.compare(Comparison::Less, Atom::int(0), pause);
        let rest = builder.arithmetic(Arithmetic::Add, pause, Atom::int(-1));
        builder.store(shape, 1, progress, &[rest]);
        builder.exit_if(is_paused, |_| afresh.clone());

        attempt(builder, |builder, attempt| {
            let (rounds, lanes) = lanes::run(builder, attempt, plan);
            let was_short = builder.compare(Comparison::Less, rounds, Atom::int(FEW_ROUNDS));
            let pause = builder.select(was_short, Atom::int(PAUSE), Atom::int(0));
            builder.store(shape, 0, progress, &[counter.value, pause]);
            for (lane, state) in (0..).zip(&lanes) {
                builder.set(element, states, Atom::int(lane), state);
            }
            End::Jump(start, lanes[0].clone())
        });
        afresh
    }
}

//! A sum that an inner loop keeps in its round's own element of an array moves to a cell, and is
//! stored once that loop has ended. The loop then changes no shared memory, and can run ahead.
//!
//! ```text
//! for k = 0 to n do                       let sum = ref c.(j) in
//!   c.(j) <- c.(j) +. b.(k)        =>     for k = 0 to n do check (b != c); sum := !sum +. b.(k) done;
//! done                                    c.(j) <- !sum
//! ```
//!
//! This is right only for code that runs ahead, where a failing check makes the lanes give up.

use super::flatten::{Flat, pruned};
use super::memory::Location;
use super::rounds::{Knowledge, Rounds, Rule};
use super::split::{Split, with_one_exit};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::speculate::{self, Attempt};
use itertools::Itertools;
use rustc_hash::FxHashMap;

struct Accumulator {
    location: Location,
    element: ElementId,
    array: Rule,
    index: Rule,
}

/// An accumulator's array, index and cell, as the new code has them.
struct Promoted {
    original: Accumulator,
    array: Atom,
    index: Atom,
    cell: Atom,
    shape: ShapeId,
}

/// The sums of one loop.
pub struct Accumulators(Vec<Accumulator>);

/// What must not be left in the ordered code.
pub struct Cells(Vec<ShapeId>);

impl Accumulators {
    pub fn find(known: &mut Knowledge, flat: &Flat, rounds: &Rounds) -> Option<Self> {
        let mut in_loops = Vec::new();
        flat.live.each_block(&mut |block| {
            if let End::Loop(inner) = &block.end {
                inner.body.each_let(&mut |binding| in_loops.push(binding));
            }
        });
        let mut found: Vec<Accumulator> = Vec::new();
        for store in in_loops.into_iter().filter(|it| matches!(it.op, Op::Set(..))) {
            let Some(location) = known.flow.location(known.program, store) else { continue };
            if found.iter().all(|it| it.location != location) {
                let stores = known.memory.stores.get(&location)?;
                let each = stores.iter().map(|it| Accumulator::new(known, rounds, location, it));
                for new in each.collect::<Option<Vec<_>>>().unwrap_or_default() {
                    if !found.iter().any(|it| it.is_at(rounds, &[new.array.value, new.index.value]))
                    {
                        found.push(new);
                    }
                }
            }
        }
        (!found.is_empty() && flat.callees.is_empty() && !known.program.has_threads())
            .then_some(Self(found))
    }

    pub fn promote(
        self,
        program: &mut Program,
        flow: &mut Flow,
        flat: &mut Flat,
        rounds: &Rounds,
    ) -> Cells {
        let locations = self.0.iter().map(|it| it.location).collect_vec();
        let mut touches = |program: &Program, binding: &Let| {
            flow.location(program, binding).is_some_and(|it| locations.contains(&it))
        };
        let region = narrowest_region(&mut flat.repeat.body, &mut |it| touches(program, it));
        let (mut builder, mut known) = (speculate::builder(program), FxHashMap::default());
        let sums =
            self.0.into_iter().map(|it| it.start(&mut builder, flow, &mut known)).collect_vec();
        for (left, right) in sums.iter().tuple_combinations() {
            Attempt::Checks.require(&mut builder, Comparison::NotEqual, left.array, right.array);
        }
        let start = builder.cursor.statements;
        Rewriter { flow, rounds, sums: &sums }.outside_loops(program, region);
        region.statements.splice(0..0, start);
        flat.live = pruned(program, &flat.repeat.body);
        Cells(sums.iter().map(|it| it.shape).collect())
    }
}

impl Cells {
    pub fn stay_in_lanes(&self, split: &Split) -> bool {
        let is_ours = |binding: &Let| match binding.op {
            Op::New(shape, _) | Op::Load(shape, _) | Op::Store(shape, _) => self.0.contains(&shape),
            ref op => *op == Op::Check(Program::STACK_OVERFLOW),
        };
        !split.rest.contains(|block| block.lets().any(is_ours))
    }
}

impl Accumulator {
    fn new(
        known: &mut Knowledge,
        rounds: &Rounds,
        location: Location,
        store: &Let,
    ) -> Option<Self> {
        let Op::Set(element, _) = store.op else { return None };
        let is_number =
            matches!(known.program.elements[element].kinds[..], [Kind::Int | Kind::Float]);
        let array = rounds.invariant(known, store.args[0]).filter(|_| is_number)?;
        Some(Self { location, element, array, index: rounds.own_index(known, store.args[1])? })
    }

    fn is_at(&self, rounds: &Rounds, operands: &[Atom]) -> bool {
        rounds.is_alike(self.array.value, operands[0])
            && rounds.is_alike(self.index.value, operands[1])
    }

    fn start(
        self,
        builder: &mut Builder,
        flow: &mut Flow,
        known: &mut FxHashMap<Var, Atom>,
    ) -> Promoted {
        let [array, index] =
            [&self.array, &self.index].map(|it| it.write(builder, Attempt::Checks, known));
        known.iter().for_each(|(&original, copy)| {
            copy.var().into_iter().for_each(|it| flow.note_copy(it, original))
        });
        let kind = builder.program.elements[self.element].kinds[0];
        let first =
            Attempt::Checks.protected(builder, &Op::Get(self.element, 0), &[array, index], kind);
        let shape = builder.program.shapes.push(Shape::new("sum".into(), 0, &[kind], true));
        let cell = builder.value(Op::New(shape, Placement::Heap), &[first], Kind::Pointer);
        Promoted { original: self, array, index, cell, shape }
    }
}

/// Goes down the branches, as long as only one of them has the operations in question.
fn narrowest_region<'a>(
    block: &'a mut Block,
    test: &mut impl FnMut(&Let) -> bool,
) -> &'a mut Block {
    let mut count = |block: &Block| {
        let mut count = 0;
        block.each_let(&mut |binding| count += usize::from(test(binding)));
        count
    };
    let all = count(block);
    let case = block.end.blocks().position(|case| count(case) == all);
    match case.filter(|_| matches!(block.end, End::Switch(_))) {
        Some(case) => {
            narrowest_region(block.end.blocks_mut().nth(case).expect("it was found"), test)
        }
        None => block,
    }
}

struct Rewriter<'a> {
    flow: &'a mut Flow,
    rounds: &'a Rounds,
    sums: &'a [Promoted],
}

impl Rewriter<'_> {
    fn outside_loops(&mut self, program: &mut Program, block: &mut Block) {
        for statement in std::mem::take(&mut block.statements) {
            let mut builder = speculate::builder(program);
            let kept = match statement {
                Statement::Let(binding) => {
                    self.access(&mut builder, binding, true).map(Statement::Let)
                }
                Statement::Join(mut join) => {
                    self.outside_loops(builder.program, &mut join.body);
                    Some(Statement::Join(join))
                }
            };
            block.statements.extend(builder.cursor.statements.into_iter().chain(kept));
        }
        let End::Loop(inner) = &mut block.end else {
            return block.end.blocks_mut().for_each(|case| self.outside_loops(program, case));
        };
        inner.body.replace_lets(program, |builder, binding| self.access(builder, binding, false));
        let writes = |sum: &&Promoted| {
            inner.body.contains(|it| it.lets().any(|it| it.op == Op::Store(sum.shape, 0)))
        };
        let mut builder = speculate::builder(program);
        for sum in self.sums.iter().filter(writes) {
            let value = builder.load(sum.shape, 0..1, sum.cell);
            builder.set(sum.original.element, sum.array, sum.index, &value);
        }
        let stores = builder.cursor.statements;
        let mut wrapped =
            with_one_exit(program, std::mem::replace(&mut block.end, End::Unreachable));
        wrapped.statements.extend(stores);
        block.append(wrapped);
    }

    fn access(&mut self, builder: &mut Builder, binding: Let, stores_at_once: bool) -> Option<Let> {
        let location = self.flow.location(builder.program, &binding);
        let mut candidates = self.sums.iter().filter(|it| Some(it.original.location) == location);
        let Some(sum) = candidates.clone().find(|it| it.original.is_at(self.rounds, &binding.args))
        else {
            for sum in &mut candidates {
                Attempt::Checks.require(builder, Comparison::NotEqual, binding.args[0], sum.array);
            }
            return Some(binding);
        };
        if let Op::Get(..) = binding.op {
            let value = builder.load(sum.shape, 0..1, sum.cell);
            builder.bind(binding.results, value);
            return None;
        }
        builder.store(sum.shape, 0, sum.cell, &binding.args[2..]);
        if stores_at_once {
            builder.set(sum.original.element, sum.array, sum.index, &binding.args[2..]);
        }
        None
    }
}

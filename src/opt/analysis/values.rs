//! The range of every int, and of the length of every array, across the whole program (Cousot and
//! Cousot, "Abstract interpretation", 1977).
//!
//! Each function is run on ranges instead of values, until no parameter, result or field gains a
//! member. The range of a pointer is that of the lengths of the arrays that it may point to.

use super::flow::{Class, Flow, Part};
use super::range::Range;
use crate::ir::*;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// How often a range may grow before it jumps to a bound that it is compared with, and to the end.
const EXACT_GROWTHS: u32 = 3;
const BOUNDED_GROWTHS: u32 = 8;
/// Most programs are read about five times over. Once one has been read this many times, the
/// analysis gives up on each component that has too.
const MOST_READINGS: usize = 40;

const NEAR_ZERO: i64 = 1 << 56;
const OUT_OF_REACH: i64 = (1 << 62) - (1 << 56);

/// For the result of each `Let`, and for parameters.
#[derive(Clone, Copy)]
pub struct Known {
    pub range: Range,
    /// The first two arguments, given the tests that lead to the `Let`.
    pub operands: [Range; 2],
}

pub fn analyse(program: &Program, graph: &CallGraph) -> IndexVec<Var, Known> {
    let order: Vec<_> = graph.functions().rev().collect();
    let sizes: Vec<_> = order.iter().map(|&id| program.functions[id].body.size()).collect();
    let mut budgets = vec![0; graph.components.len()];
    for (&id, size) in order.iter().zip(&sizes) {
        budgets[graph.uses[id].component] += MOST_READINGS * size;
    }
    let mut shared_budget: usize = budgets.iter().sum();
    let mut abandoned = FxHashSet::default();
    let mut solver = Solver::new(program, graph);
    solver.stale = (0..order.len()).collect();
    while !solver.stale.is_empty() {
        // Callers go first, and a round takes each stale function once.
        solver.round += 1;
        let mut next = 0;
        while let Some(&position) = solver.stale.range(next..).next() {
            solver.stale.remove(&position);
            next = position + 1;
            if abandoned.contains(&position) {
                continue;
            }
            let budget = &mut budgets[graph.uses[order[position]].component];
            solver.enter(order[position], position);
            loop {
                *budget = budget.saturating_sub(sizes[position]);
                shared_budget = shared_budget.saturating_sub(sizes[position]);
                if *budget == 0 && shared_budget == 0 {
                    abandoned.insert(position);
                    break solver.abandon();
                }
                if solver.function_is_settled() {
                    break;
                }
            }
        }
    }
    solver.known
}

/// Where values from several sources meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Param(Var),
    Result(FunctionId, usize),
    Memory(Class, Part),
}

struct Contents {
    range: Range,
    growths: u32,
    last_round: u32,
    readers: FxHashSet<usize>,
}

impl Default for Contents {
    fn default() -> Self {
        Self { range: Range::EMPTY, growths: 0, last_round: 0, readers: FxHashSet::default() }
    }
}

struct Solver<'a> {
    program: &'a Program,
    flow: Flow,
    known: IndexVec<Var, Known>,
    places: FxHashMap<Place, Contents>,
    /// What each variable was last compared with.
    limits: FxHashMap<Var, Range>,
    /// The positions of the functions that read a place which has grown since.
    stale: BTreeSet<usize>,
    round: u32,

    function: FunctionId,
    position: usize,
    definitions: FxHashMap<Var, &'a Let>,
    /// The parameters of each label, and whether it is a loop's.
    labels: FxHashMap<Label, (&'a [Var], bool)>,
    loop_growths: FxHashMap<Var, u32>,
    is_settled: bool,
    /// If so, every variable of the function may have any value.
    is_abandoned: bool,
    /// The ranges that tests have narrowed, as they were before.
    trail: Vec<(Var, Range)>,
}

impl<'a> Solver<'a> {
    fn new(program: &'a Program, graph: &CallGraph) -> Self {
        let nothing = Known { range: Range::EMPTY, operands: [Range::EMPTY; 2] };
        let mut solver = Self {
            program,
            flow: Flow::new(program, graph),
            known: index_vec::index_vec![nothing; program.variables.len()],
            places: Default::default(),
            limits: Default::default(),
            stale: Default::default(),
            round: 0,
            function: Program::MAIN,
            position: 0,
            definitions: Default::default(),
            labels: Default::default(),
            loop_growths: Default::default(),
            is_settled: true,
            is_abandoned: false,
            trail: Vec::new(),
        };
        for &id in &graph.statics {
            for (part, value) in Part::of_static(program, id) {
                solver.store(Atom::Static(id), part, solver.range(value));
            }
        }
        // A call through a code pointer may pass anything.
        for id in graph.functions().filter(|&id| graph.uses[id].escapes) {
            for &param in &program.functions[id].params {
                solver.write(Place::Param(param), Range::ANY);
            }
        }
        solver
    }

    fn enter(&mut self, function: FunctionId, position: usize) {
        (self.function, self.position) = (function, position);
        self.definitions = self.program.functions[function].body.definitions();
        self.loop_growths.clear();
    }

    /// Reads the function once, and tells whether its loops learnt nothing new.
    fn function_is_settled(&mut self) -> bool {
        let function = &self.program.functions[self.function];
        for &param in &function.params {
            self.known[param].range = self.read(Place::Param(param));
        }
        self.is_settled = true;
        self.scope(|this| this.block(&function.body));
        self.is_settled
    }

    /// Reads the function for the last time, so that all that it computes may have any value.
    fn abandon(&mut self) {
        self.is_abandoned = true;
        self.function_is_settled();
        self.is_abandoned = false;
        let function = &self.program.functions[self.function];
        let mut forget =
            |var| self.known[var] = Known { range: Range::ANY, operands: [Range::ANY; 2] };
        function.params.iter().copied().for_each(&mut forget);
        function.body.each_bound(&mut forget);
    }

    fn range(&self, atom: Atom) -> Range {
        match (atom, self.program.kind(atom)) {
            (Atom::Var(_), Kind::Int | Kind::Pointer) if self.is_abandoned => Range::ANY,
            (Atom::Var(var), Kind::Int | Kind::Pointer) => self.known[var].range,
            (Atom::Constant(_, value), Kind::Int) => Range::of(value),
            (Atom::Static(id), _) => match &self.program.statics[id] {
                Static::Block(shape, _) => self.length_of_block(*shape),
                object => object.length().map_or(Range::EMPTY, Range::of),
            },
            _ => Range::EMPTY,
        }
    }

    /// A uniform block may also be used as an array.
    fn length_of_block(&self, shape: ShapeId) -> Range {
        let shape = &self.program.shapes[shape];
        match shape.format {
            Format::Uniform => Range::of(shape.fields.len() as i64),
            Format::Number(_) => Range::new(1, 2),
            _ => Range::EMPTY,
        }
    }

    fn read(&mut self, place: Place) -> Range {
        let contents = self.places.entry(place).or_default();
        contents.readers.insert(self.position);
        contents.range
    }

    fn write(&mut self, place: Place, range: Range) {
        let contents = self.places.entry(place).or_default();
        let grown = contents.range.union(range);
        if grown != contents.range {
            contents.growths += u32::from(contents.last_round != self.round);
            contents.last_round = self.round;
            let limit = if let Place::Param(var) = place { self.limits.get(&var) } else { None };
            contents.range = grow(contents.range, grown, contents.growths, limit);
            self.stale.extend(contents.readers.drain());
        }
    }

    fn load(&mut self, object: Atom, part: Part) -> Range {
        match self.flow.part_of(object, part) {
            Some((class, _)) if self.flow.is_seen_by_c(class) => Range::ANY,
            Some((class, part)) => self.read(Place::Memory(class, part)),
            None => Range::EMPTY,
        }
    }

    fn store(&mut self, object: Atom, part: Part, range: Range) {
        if let Some((class, part)) = self.flow.part_of(object, part) {
            self.write(Place::Memory(class, part), range);
        }
    }

    fn scope(&mut self, work: impl FnOnce(&mut Self)) {
        let mark = self.trail.len();
        work(self);
        for (var, range) in self.trail.drain(mark..).rev() {
            self.known[var].range = range;
        }
    }

    fn assume(&mut self, condition: Atom, holds: bool) {
        let definition = condition.var().and_then(|var| self.definitions.get(&var));
        let Some(Let { op: Op::Compare(comparison), args, .. }) = definition else { return };
        if self.program.kind(args[0]) != Kind::Int {
            return;
        }
        let sides = [self.range(args[0]), self.range(args[1])];
        for (side, narrowed) in Range::assuming(*comparison, holds, sides).into_iter().enumerate() {
            if let Some(var) = args[side].var() {
                if *comparison != Comparison::Below {
                    self.limits.insert(var, sides[1 - side]);
                }
                self.trail.push((var, std::mem::replace(&mut self.known[var].range, narrowed)));
            }
        }
    }

    /// A variable keeps its members from earlier readings, so that a loop's can grow.
    fn pass(&mut self, values: &[Atom], params: &[Var], goes_round: bool) {
        for (&value, &param) in values.iter().zip(params) {
            let range = self.range(value);
            let contents = self.places.entry(Place::Param(param)).or_default();
            let grown = contents.range.union(range);
            if goes_round && grown != contents.range {
                let growths = self.loop_growths.entry(param).or_insert(EXACT_GROWTHS - 1);
                *growths += 1;
                contents.range = grow(contents.range, grown, *growths, self.limits.get(&param));
                self.is_settled = false;
            } else {
                contents.range = grown;
            }
        }
    }

    fn arrive(&mut self, params: &[Var]) {
        for &param in params {
            self.known[param].range = self.places.entry(Place::Param(param)).or_default().range;
        }
    }

    /// A counter that starts near zero and goes by ones or twos would take decades to wrap around.
    fn bound_counters(&mut self, repeat: &Loop) {
        let rounds = repeat.rounds();
        for (index, (&param, &first)) in repeat.params.iter().zip(&repeat.initial).enumerate() {
            let step = |values: &&Atoms| match self.definitions.get(&values[index].var()?) {
                _ if values[index] == Atom::Var(param) => Some(0),
                Some(Let { op, args, .. })
                    if op.plain() == Op::Arithmetic(Arithmetic::Add)
                        && args[0] == Atom::Var(param) =>
                {
                    args[1].constant()
                }
                _ => None,
            };
            let is_slow =
                rounds.iter().map(step).all(|it| it.is_some_and(|it| (-2..=2).contains(&it)));
            let start = self.range(first);
            if is_slow
                && self.program.kind(first) == Kind::Int
                && -NEAR_ZERO <= start.low()
                && start.high() <= NEAR_ZERO
            {
                let range = &mut self.known[param].range;
                *range = range.within(-OUT_OF_REACH, OUT_OF_REACH);
            }
        }
    }

    fn block(&mut self, block: &'a Block) {
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.operation(binding),
                Statement::Join(join) => {
                    self.labels.insert(join.label, (&join.params, false));
                    self.scope(|this| this.block(&join.body));
                    self.arrive(&join.params);
                }
            }
        }
        match &block.end {
            End::Return(values) => {
                for (index, &value) in values.iter().enumerate() {
                    self.write(Place::Result(self.function, index), self.range(value));
                }
            }
            End::Jump(label, values) => {
                let (params, is_loop) = self.labels[label];
                self.pass(values, params, is_loop);
            }
            End::Loop(repeat) => {
                self.labels.insert(repeat.label, (&repeat.params, true));
                self.pass(&repeat.initial, &repeat.params, false);
                self.arrive(&repeat.params);
                self.bound_counters(repeat);
                self.block(&repeat.body);
            }
            End::Switch(switch) => {
                for (position, case) in block.end.blocks().enumerate() {
                    self.scope(|this| {
                        if let [(key, _)] = switch.cases[..] {
                            this.assume(switch.on, (position == 0) == (key != 0));
                        }
                        this.block(case);
                    });
                }
            }
            End::Raise(..) | End::Unreachable => {}
        }
    }

    fn operation(&mut self, Let { op, args, results, .. }: &Let) {
        let operands =
            [0, 1].map(|index| args.get(index).map_or(Range::EMPTY, |&it| self.range(it)));
        let program = self.program;
        let range = match *op {
            // Taking all remainders at once spares the steps by which a sum of them would grow.
            Op::Arithmetic(Arithmetic::Remainder | Arithmetic::RemainderExact)
                if args[1].is_known() && operands[0] != Range::EMPTY && operands[0].low() >= 0 =>
            {
                let sides = [Range::NATURAL, operands[1]];
                Range::arithmetic(Arithmetic::Remainder, sides).unwrap_or(Range::ANY)
            }
            Op::Arithmetic(operator) => Range::arithmetic(operator, operands).unwrap_or(Range::ANY),
            Op::Convert(_) => match self.program.kind(args[0]) {
                Kind::Bool => Range::new(0, 1),
                Kind::Byte => Range::new(0, u8::MAX.into()),
                Kind::Int32 => Range::new(i32::MIN.into(), i32::MAX.into()),
                _ => Range::ANY,
            },
            Op::Select => operands[1].union(self.range(args[2])),
            Op::NewArray(..) if args.len() == 2 => Range::ANY,
            Op::NewArray(..) | Op::Length(_) => operands[0].as_length(),
            Op::Load(shape, field) => self.load(args[0], Part::of_field(program, shape, field)),
            Op::Get(element, part) => self.load(args[0], Part::of_item(program, element, part)),
            Op::New(shape, _) => {
                for (field, &value) in (0..).zip(args) {
                    self.store(
                        Atom::Var(results[0]),
                        Part::of_field(program, shape, field),
                        self.range(value),
                    );
                }
                self.length_of_block(shape)
            }
            Op::Store(shape, field) => {
                return self.store(args[0], Part::of_field(program, shape, field), operands[1]);
            }
            Op::Swap(shape, field) => {
                self.store(args[0], Part::of_field(program, shape, field), self.range(args[2]));
                Range::ANY
            }
            Op::Set(element, part) => {
                return self.store(
                    args[0],
                    Part::of_item(program, element, part),
                    self.range(args[2]),
                );
            }
            Op::Blit(element) => {
                for part in Part::of_element(self.program, element) {
                    let range = self.load(args[0], part);
                    self.store(args[2], part, range);
                }
                return;
            }
            Op::Check(_) => return self.assume(args[0], true),
            Op::Call(callee) => return self.call(callee, args, results),
            _ => Range::ANY,
        };
        results.iter().for_each(|&result| self.known[result] = Known { range, operands });
    }

    fn call(&mut self, callee: FunctionId, args: &[Atom], results: &[Var]) {
        for (&arg, &param) in args.iter().zip(&self.program.functions[callee].params) {
            self.write(Place::Param(param), self.range(arg));
        }
        for (index, &result) in results.iter().enumerate() {
            self.known[result].range = self.read(Place::Result(callee, index));
        }
    }
}

fn grow(range: Range, grown: Range, growths: u32, limit: Option<&Range>) -> Range {
    if growths <= EXACT_GROWTHS {
        return grown;
    }
    range.widen(grown, limit.copied().filter(|_| growths <= BOUNDED_GROWTHS))
}

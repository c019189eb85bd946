//! Which recursive calls cannot go on for ever, since one parameter shrinks at each of them.
//!
//! ```text
//! size (t.0)          a part of `t`, which is immutable and holds no cycle
//! fib (n - 1)         a step that is known not to wrap around, so some test bounds `n`
//! ```

use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Inwards,
    Up,
    Down,
}

/// The position of a parameter, and the way that a value has moved from it.
type Measure = (usize, Direction);

impl Program {
    /// Notes the shapes that `let rec` fills in after it makes them, since only those can form an
    /// immutable cycle. Passes fill in blocks too, so this comes before them.
    pub fn find_knots(&mut self) {
        for function in &self.functions {
            function.body.each_let(&mut |binding| {
                if let Op::Store(shape, _) = binding.op {
                    self.knotted.insert(shape);
                }
            });
        }
    }

    pub fn is_knotted(&self, shape: ShapeId) -> bool {
        self.knotted.contains(&shape)
    }

    /// Some calls of a function by itself, of which no chain is endless. They include its last one.
    pub fn descents(&self, id: FunctionId) -> Vec<&Let> {
        let (function, mut calls) = (&self.functions[id], Vec::new());
        function.body.each_let(&mut |it| calls.extend((it.op == Op::Call(id)).then_some(it)));
        let Some(&last) = calls.last() else { return calls };
        let mut walk = Walk {
            program: self,
            function,
            measures: Default::default(),
            arrivals: Default::default(),
        };
        walk.block(&function.body);
        let measure = |call: &Let, position: usize| {
            walk.measure(call.args[position]).filter(|&(from, _)| from == position)
        };
        let chosen = (0..last.args.len()).find_map(|position| measure(last, position));
        calls.retain(|call| chosen.is_some_and(|(position, _)| measure(call, position) == chosen));
        calls
    }
}

struct Walk<'a> {
    program: &'a Program,
    function: &'a Function,
    measures: FxHashMap<Var, Measure>,
    /// For each label, what all the jumps so far have in common.
    arrivals: FxHashMap<Label, Vec<Option<Measure>>>,
}

impl Walk<'_> {
    fn measure(&self, atom: Atom) -> Option<Measure> {
        self.measures.get(&atom.var()?).copied()
    }

    fn block(&mut self, block: &Block) {
        for statement in &block.statements {
            let measures = match statement {
                Statement::Let(binding) => vec![self.step(binding)],
                Statement::Join(join) => {
                    self.block(&join.body);
                    let arrivals = self.arrivals.remove(&join.label);
                    arrivals.filter(|_| join.catches.is_none()).unwrap_or_default()
                }
            };
            for (&var, measure) in statement.bound().iter().zip(measures) {
                self.measures.extend(measure.map(|measure| (var, measure)));
            }
        }
        if let End::Jump(label, values) = &block.end {
            let given: Vec<_> = values.iter().map(|&value| self.measure(value)).collect();
            let common = self.arrivals.entry(*label).or_insert_with(|| given.clone());
            for (common, given) in common.iter_mut().zip(given) {
                *common = given.filter(|_| given == *common);
            }
        }
        block.end.blocks().for_each(|inner| self.block(inner));
    }

    fn step(&self, Let { op, args, .. }: &Let) -> Option<Measure> {
        let direction = match (op, args.get(1).and_then(|amount| amount.constant())) {
            (Op::Load(shape, _), _)
                if op.is_repeatable(self.program) && !self.program.is_knotted(*shape) =>
            {
                Direction::Inwards
            }
            (Op::Arithmetic(Arithmetic::AddExact), Some(1..)) => Direction::Up,
            (Op::Arithmetic(Arithmetic::AddExact), Some(..=-1)) => Direction::Down,
            (Op::Arithmetic(Arithmetic::SubtractExact), Some(1..)) => Direction::Down,
            _ => return None,
        };
        match self.function.params.iter().position(|&param| Atom::Var(param) == args[0]) {
            Some(position) => Some((position, direction)),
            None => self.measure(args[0]).filter(|&(_, so_far)| so_far == direction),
        }
    }
}

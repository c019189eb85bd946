//! Guesses, with no profile, where a program spends its time.
//!
//! Code that no loop or recursion leads to runs a number of times that can be counted. For the rest,
//! each loop around an operation multiplies its weight. Floats and arrays weigh the most, since
//! that is where LLVM's optimiser gains the most.
//!
//! ```text
//! let usage () = print_string "..."                    idle: it runs once
//! let dot a b = for i = .. do s := !s +. a.(i) *. b.(i) done     much work for its size
//! let rec show = function Leaf -> .. | Node (l, r) -> ..         busy, but little to gain
//! ```

use crate::ir::*;
use index_vec::IndexVec;

/// Optimising a statement takes about as long as running it unoptimised this many times.
const MOST_IDLE_RUNS: u32 = 10_000;
/// What a loop in the function itself multiplies a weight by.
const OWN_LOOP: f64 = 8.0;
/// The same for a loop in some caller, which may well take another path.
const CALLERS_LOOP: f64 = 3.0;
/// Beyond this depth, the guess says nothing.
const DEEPEST: u32 = 3;

pub struct Heat(IndexVec<FunctionId, Guess>);

#[derive(Clone, Copy, Default)]
struct Guess {
    /// The most times that it, or anything in it, runs. The largest number means no bound.
    runs: u32,
    /// How many loops and recursions surround its calls.
    depth: u32,
    work: f64,
}

impl Heat {
    pub fn new(program: &Program, graph: &CallGraph) -> Self {
        let mut heat = Self(index_vec::index_vec![Guess::default(); program.functions.len()]);
        // Callers go first.
        for component in graph.components.iter().rev() {
            let depth = component.iter().map(|&id| heat.0[id].depth).max().unwrap_or(0);
            for &id in component {
                let uses = graph.uses[id];
                let runs = match uses.is_recursive || uses.escapes && id > Program::UNCAUGHT {
                    true => u32::MAX,
                    false => heat.0[id].runs.max(1),
                };
                let weight = CALLERS_LOOP.powi(depth.min(DEEPEST) as i32);
                let entry = Place { runs, depth, weight, own_depth: 0 };
                let start = if uses.is_recursive { entry.in_recursion() } else { entry };
                heat.block(program, id, &program.functions[id].body, start);
            }
        }
        heat
    }

    /// Whether all of a function runs so seldom that its speed cannot matter.
    pub fn is_idle(&self, id: FunctionId) -> bool {
        self.0[id].runs <= MOST_IDLE_RUNS
    }

    pub fn work(&self, id: FunctionId) -> f64 {
        self.0[id].work
    }

    fn block(&mut self, program: &Program, id: FunctionId, block: &Block, place: Place) {
        self.0[id].runs = self.0[id].runs.max(place.runs);
        for binding in block.lets() {
            self.0[id].work += place.weight * weight(program, binding);
            if let Op::Call(callee) = binding.op {
                let callee = &mut self.0[callee];
                callee.runs = callee.runs.saturating_add(place.runs);
                callee.depth = callee.depth.max(place.depth);
            }
        }
        block.joins().for_each(|join| self.block(program, id, &join.body, place));
        let inner = if matches!(block.end, End::Loop(_)) { place.in_loop() } else { place };
        block.end.blocks().for_each(|block| self.block(program, id, block, inner));
    }
}

/// What surrounds a block.
#[derive(Clone, Copy)]
struct Place {
    runs: u32,
    depth: u32,
    /// The loops of the function itself, which `depth` includes.
    own_depth: u32,
    weight: f64,
}

impl Place {
    fn in_loop(self) -> Self {
        let factor = if self.own_depth < DEEPEST { OWN_LOOP } else { 1.0 };
        let (depth, own_depth) = (self.depth + 1, self.own_depth + 1);
        Self { runs: u32::MAX, depth, own_depth, weight: self.weight * factor }
    }

    fn in_recursion(self) -> Self {
        Self { depth: self.depth + 1, weight: self.weight * CALLERS_LOOP, ..self }
    }
}

fn weight(program: &Program, binding: &Let) -> f64 {
    match binding.op {
        Op::Arithmetic(_) if program.kind(binding.args[0]) == Kind::Float => 16.0,
        Op::Get(..) | Op::Set(..) => 4.0,
        Op::Arithmetic(_) => 2.0,
        _ => 1.0,
    }
}

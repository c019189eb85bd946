//! What code costs in lanes, and what it would cost without them, in simple instructions.
//!
//! The estimate for the whole decides whether to use lanes at all. It cannot know how many lanes
//! will be idle, so loops and long cases also tally their costs as they run, and the runtime stops
//! using lanes that lose.

use super::Divergence;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// The guess for how often a loop goes round.
const ROUNDS: f64 = 12.0;
/// The guess for how often some lane takes a case that each lane takes half of the time.
const CASE_SHARE: f64 = 0.7;
/// A tally takes about four instructions, so a shorter case is counted with the code around it.
const SHORTEST_TALLIED: f64 = 120.0;
/// Entering the lanes and reporting on them.
const ENTRY: f64 = 45.0;
/// What an entry does to find its round, which scalar code need not.
const LANE_TESTS: f64 = 8.0;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    /// For one lane, in scalar code.
    pub alone: f64,
    /// For all lanes, in vector code.
    pub together: f64,
}

impl Cost {
    fn add(&mut self, other: Self, alone: f64, together: f64) {
        self.alone += alone * other.alone;
        self.together += together * other.together;
    }
}

/// The cost of a block.
#[derive(Clone, Copy, Default)]
struct Parts {
    /// What no tally inside it counts.
    untallied: Cost,
    whole: Cost,
}

impl Parts {
    fn of(alone: f64, together: f64) -> Self {
        Self { untallied: Cost { alone, together }, whole: Cost { alone, together } }
    }

    fn add(&mut self, other: Self, alone: f64, together: f64) {
        self.untallied.add(other.untallied, alone, together);
        self.whole.add(other.whole, alone, together);
    }
}

pub struct Costs<'a> {
    program: &'a Program,
    divergence: &'a Divergence,
    width: f64,
    /// How many of them a vector fills.
    registers: f64,
    tallies: FxHashMap<*const Block, Cost>,
    callees: FxHashMap<FunctionId, Cost>,
    definitions: FxHashMap<Var, &'a Let>,
    estimate: Cost,
}

impl<'a> Costs<'a> {
    pub fn new(
        program: &'a Program,
        divergence: &'a Divergence,
        width: u32,
        lanes_in_a_register: u32,
    ) -> Self {
        let registers = width.div_ceil(lanes_in_a_register).into();
        let (tallies, callees, definitions, estimate) = Default::default();
        let mut costs = Self {
            program,
            divergence,
            width: width.into(),
            registers,
            tallies,
            callees,
            definitions,
            estimate,
        };
        for (position, &id) in divergence.functions.iter().enumerate().rev() {
            let body = &program.functions[id].body;
            costs.definitions = body.definitions();
            let mut parts = costs.block(body);
            if position == 0 {
                parts.add(Parts::of(-LANE_TESTS, ENTRY + 2.0 * costs.width), 1.0, 1.0);
            }
            costs.estimate = costs.tally(body, parts).whole;
            costs.callees.insert(id, costs.estimate);
        }
        costs
    }

    /// How many times faster the lanes should be than scalar code, if none is idle, and if `rest`
    /// is left for scalar code to do.
    pub fn speed_up(&self, rest: usize) -> f64 {
        let rest = rest as f64 / 2.0;
        (self.estimate.alone + rest) / (self.estimate.together / self.width + rest)
    }

    /// What to tally at the start of a block, if anything.
    pub fn tally_of(&self, block: &Block) -> Option<Cost> {
        self.tallies.get(&std::ptr::from_ref(block)).copied()
    }

    fn tally(&mut self, block: &Block, parts: Parts) -> Parts {
        self.tallies.insert(block, parts.untallied);
        Parts { untallied: Cost::default(), ..parts }
    }

    fn block(&mut self, block: &Block) -> Parts {
        let mut sum = Parts::default();
        for statement in &block.statements {
            let parts = match statement {
                Statement::Let(binding) => self.operation(binding),
                Statement::Join(join) => self.block(&join.body),
            };
            sum.add(parts, 1.0, 1.0);
        }
        match &block.end {
            End::Loop(repeat) => {
                let round = self.block(&repeat.body);
                sum.add(self.tally(&repeat.body, round), ROUNDS, ROUNDS);
            }
            End::Switch(switch) => sum.add(self.switch(&block.end, switch.on), 1.0, 1.0),
            End::Jump(label, values) if self.divergence.is_meeting_point(*label) => {
                let blends = self.registers
                    * (1 + values.iter().filter(|&&it| !self.divergence.is_usual(it)).count())
                        as f64;
                sum.add(Parts::of(0.0, blends), 1.0, 1.0);
            }
            _ => {}
        }
        sum
    }

    fn switch(&mut self, end: &End, on: Atom) -> Parts {
        // A case that does nothing is mostly the way out of a loop.
        let works = |case: &&Block| !case.statements.is_empty() || case.end.blocks().count() > 0;
        let share = 1.0 / end.blocks().filter(works).count().max(1) as f64;
        if !self.divergence.varies(on) {
            let mut sum = Parts::of(1.0, 1.0);
            end.blocks().for_each(|case| sum.add(self.block(case), share, share));
            return sum;
        }
        // Such a branch is often mispredicted in scalar code.
        let mut sum = Parts::of(3.0, 2.0 * self.registers);
        for case in end.blocks() {
            let mut parts = self.block(case);
            if self.divergence.runs_unguarded(self.program, case) {
                sum.add(parts, share, 1.0);
                continue;
            }
            if parts.untallied.together >= SHORTEST_TALLIED {
                parts = self.tally(case, parts);
            }
            sum.add(Parts::of(0.0, 2.0), 1.0, 1.0);
            sum.add(parts, share, (2.0 * share * CASE_SHARE).min(1.0));
        }
        sum
    }

    fn operation(&self, binding: &Let) -> Parts {
        use Arithmetic::*;
        let (divergence, Let { op, args, results, .. }) = (self.divergence, binding);
        let (registers, width) = (self.registers, self.width);
        let is_float = args.first().is_some_and(|&it| self.program.kind(it) == Kind::Float);
        let divisor = args.get(1).and_then(|it| it.constant());
        let (alone, together) = match op.plain() {
            Op::Call(callee) => {
                let mut parts = Parts::of(6.0, 12.0 * registers);
                parts.whole.add(self.callees.get(&callee).copied().unwrap_or_default(), 4.0, 4.0);
                return parts;
            }
            // The library's own time is the same either way, and would hide the rest.
            Op::External(_) => return Parts::of(20.0, 20.0 + 24.0 * width),
            Op::Set(..) => return Parts::of(0.0, registers + width),
            Op::HasTime | Op::Lane | Op::New(..) => return Parts::of(0.0, 1.0),
            Op::Store(..) => return Parts::of(1.0, 2.0 * registers),
            Op::Load(..) if divergence.is_private(op) => (0.5, 0.5 * registers),
            Op::Get(..) if divergence.reads_in_a_row(self.program, binding) => {
                (1.0, 2.0 * registers)
            }
            Op::Get(..) if divergence.may_read_in_a_row(self.program, binding) => {
                (1.0, 6.0 * registers + 0.3 * width)
            }
            Op::Arithmetic(Divide | Sqrt) if is_float => (14.0, 15.0 * registers),
            Op::Arithmetic(Divide | Remainder) => match divisor {
                None if binding.seldom_wraps(&self.definitions) => (5.0, 32.0 * registers),
                None => (30.0, 32.0 * registers),
                Some(divisor) if divisor.count_ones() == 1 => (2.0, 4.0 * registers),
                Some(_) => (7.0, 24.0 * registers),
            },
            Op::Arithmetic(Multiply) if !is_float => (2.0, 7.0 * registers),
            // Scalar code waits for each of these, where lanes share the wait.
            Op::Arithmetic(_) if is_float => (1.5, 1.5 * registers),
            Op::Convert(_) if is_float => (2.0, 3.0 * width),
            Op::Convert(Kind::Float) => (2.0, 6.0 * registers),
            Op::Compare(Comparison::Below) => (0.5, 2.0 * registers),
            Op::Check(_) => (0.5, 2.0 * registers),
            Op::Arithmetic(_) | Op::Compare(_) | Op::Convert(_) | Op::Select | Op::IsImmediate => {
                (1.0, registers)
            }
            _ => (1.0, 2.5 * width),
        };
        let varies = args.iter().copied().chain(atoms(results)).any(|it| divergence.varies(it));
        Parts::of(alone, if varies { together } else { alone })
    }
}

//! Decides whether rounds can run together, and what each part of a round becomes.

use super::carried::{self, Carried, Formula};
use super::round::{Cell, Requirement, Round};
use crate::ir::*;
use crate::opt::analysis::induction::{INVARIANT, Induction, Stride};
use crate::opt::limits::Limit;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The rounds that run together: one AVX-512 register of words, or of bytes.
pub const WORD_LANES: u8 = 8;
const BYTE_LANES: u8 = 64;

pub struct Plan<'a> {
    pub round: &'a Round,
    pub induction: &'a Induction<'a>,
    pub width: u8,
    /// The parameters that are not counters, by position.
    pub carried: Vec<(usize, Carried)>,
    /// What has to be computed lane after lane, since each needs the one before.
    pub serial: FxHashSet<Var>,
    /// The requirements that can be tested for all rounds in advance, and the others.
    pub foreseen: Vec<Requirement>,
    pub tested: Vec<Requirement>,
}

/// How the cell that an access is to changes from round to round.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Fixed,
    /// To the next index, up or down.
    Row(i64),
    Scattered,
}

pub fn motion(induction: &Induction, cell: &Cell) -> Option<Motion> {
    (induction.stride(cell.place[0])? == INVARIANT).then(|| match induction.stride(cell.index()) {
        Some(INVARIANT) => Motion::Fixed,
        Some(Stride::Constant(step @ (1 | -1))) => Motion::Row(step),
        _ => Motion::Scattered,
    })
}

impl<'a> Plan<'a> {
    pub fn new(program: &Program, round: &'a Round, induction: &'a Induction<'a>) -> Option<Self> {
        let cycles = carried::cycles(round);
        let changing = round.params.iter().positions(|it| !induction.counters.contains_key(it));
        let carried: Vec<_> =
            changing.map(|it| (it, carried::classify(program, round, &cycles, it))).collect();
        let is_serial = |cycle: &&Vec<Var>| {
            carried.iter().any(|(it, how)| {
                matches!(how, Carried::Serial) && cycle.contains(&round.params[*it])
            })
        };
        let serial = cycles.iter().filter(is_serial).flatten().copied().collect();
        let (foreseen, tested) =
            round.requirements.iter().partition(|it| is_foreseeable(induction, it));
        let mut plan =
            Self { round, induction, width: WORD_LANES, carried, serial, foreseen, tested };
        if round.cells.iter().any(|it| motion(induction, it).is_none()) {
            return None;
        }
        if plan.has_only_bytes(program) {
            plan.width = BYTE_LANES;
        }
        let holds_number =
            |&(it, _): &(usize, Carried)| program.variables[round.params[it]].kind != Kind::Pointer;
        let is_possible = plan.carried.iter().all(holds_number)
            && plan.varying().all(|it| plan.can_compute(program, it))
            && round.cells.iter().all(|it| plan.can_access(program, it))
            && plan.conflicts().all(|(written, other)| plan.may_be_apart(written, other));
        is_possible.then_some(plan)
    }

    pub fn motion(&self, cell: &Cell) -> Motion {
        motion(self.induction, cell).expect("a plan has no moving objects")
    }

    pub fn cell_read_into(&self, old: Var) -> Option<&'a Cell> {
        self.round.cells.iter().find(|it| it.old == old)
    }

    /// The operations whose results do not simply move by equal steps.
    pub fn varying(&self) -> impl Iterator<Item = &'a Let> {
        let induction = self.induction;
        self.round
            .lets
            .iter()
            .filter(move |it| induction.stride(Atom::Var(it.results[0])).is_none())
    }

    /// Whether a cell is a piece of one vector in memory.
    pub fn is_packed(&self, program: &Program, cell: &Cell) -> bool {
        matches!(self.motion(cell), Motion::Row(_)) && cell.packed_size(program).is_some()
    }

    /// Whether there is no vector instruction for an operation.
    pub fn is_by_lane(&self, program: &Program, binding: &Let) -> bool {
        let result = binding.results[0];
        match self.cell_read_into(result) {
            Some(cell) => self.motion(cell) != Motion::Fixed && !self.is_packed(program, cell),
            None => {
                self.serial.contains(&result)
                    || matches!(binding.op, Op::Convert(_))
                        && program.kind(binding.args[0]) == Kind::Float
            }
        }
    }

    /// Each cell that is written, with each other cell that may overlap it.
    pub fn conflicts(&self) -> impl Iterator<Item = (&'a Cell, &'a Cell)> {
        let round = self.round;
        let accessed = round.cells.iter().filter(|it| it.new.is_some() || !round.is_carried(it));
        accessed
            .tuple_combinations()
            .filter(|(a, b): &(&Cell, &Cell)| {
                a.location == b.location && a.deferred != Some(b.old) && b.deferred != Some(a.old)
            })
            .filter_map(|(a, b)| match (a.new, b.new) {
                (None, None) => None,
                (None, Some(_)) => Some((b, a)),
                _ => Some((a, b)),
            })
    }

    /// The distances by which a write must not lead another access in the same direction. Vectors
    /// do all their reads first, and then each write for all lanes.
    pub fn forbidden_leads(&self, written: &Cell, other: &Cell) -> std::ops::Range<i64> {
        let width = i64::from(self.width);
        match other.new {
            Some(_) => 1 - width..width,
            None if Some(other.last_read) > written.first_write => 0..width,
            None => 1..width,
        }
    }

    fn may_be_apart(&self, written: &Cell, other: &Cell) -> bool {
        let is_same_object = written.place[0] == other.place[0];
        let lead = self.round.difference(written.index(), other.index()).filter(|_| is_same_object);
        written.read == other.read
            && match (self.motion(written), self.motion(other)) {
                (Motion::Row(step), Motion::Row(same)) if step == same => lead
                    .is_none_or(|it| !self.forbidden_leads(written, other).contains(&(step * it))),
                (Motion::Fixed | Motion::Row(_), Motion::Fixed)
                | (Motion::Fixed, Motion::Row(_)) => true,
                _ => !is_same_object && !written.is_outside(),
            }
    }

    fn can_access(&self, program: &Program, cell: &Cell) -> bool {
        let is_row = matches!(self.motion(cell), Motion::Row(_));
        let is_changed = cell.new.is_some() && cell.deferred.is_none();
        let holds_number = program.variables[cell.old].kind != Kind::Pointer;
        // A Bigarray has no length to test, so vectors touch only what the program certainly would.
        let is_safe = !cell.is_outside()
            || cell.is_certain && self.tested.is_empty() && cell.packed_size(program).is_some();
        is_safe && (!is_changed || is_row && holds_number)
    }

    fn can_compute(&self, program: &Program, binding: &Let) -> bool {
        let (result, args) = (binding.results[0], &binding.args);
        let is_number = |atom| program.kind(atom) != Kind::Pointer;
        let is_serial = self.serial.contains(&result);
        is_number(Atom::Var(result))
            && match binding.op.plain() {
                Op::Get(..) | Op::GetOutside(_) => !is_serial,
                Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => {
                    match program.kind(args[0]) {
                        Kind::Float => true,
                        _ if let Some(divisor) = args[1].constant() => divisor > 0,
                        kind => kind == Kind::Int && !is_serial,
                    }
                }
                Op::Arithmetic(_) | Op::Compare(_) | Op::Convert(_) | Op::Bits(_) | Op::Select => {
                    args.iter().all(|&arg| is_number(arg))
                }
                _ => false,
            }
    }

    fn has_only_bytes(&self, program: &Program) -> bool {
        let mut moving =
            self.round.cells.iter().filter(|it| self.motion(it) != Motion::Fixed).peekable();
        moving.peek().is_some()
            && moving.all(|it| self.is_packed(program, it) && it.packed_size(program) == Some(1))
            && self.carried.iter().all(|it| matches!(it.1, Carried::Total(_) | Carried::Delayed))
            && self.varying().all(|it| program.variables[it.results[0]].kind != Kind::Float)
    }

    /// A scan of both gains and maximums loses with fewer lanes in a register, and no instruction
    /// for a maximum.
    pub fn needs_avx512(&self) -> bool {
        let is_double = |it: &Formula| it.has_extreme() && it.has_uneven_gain(self.induction);
        self.carried.iter().any(|(_, how)| matches!(how, Carried::Scan(it, _) if is_double(it)))
    }

    /// Whether a part of a vector can run, with the other lanes idle.
    pub fn can_mask(&self, program: &Program) -> bool {
        self.carried.iter().all(|it| matches!(it.1, Carried::Total(_)))
            && self.varying().all(|it| !self.is_by_lane(program, it))
            && self.round.writes().all(|(cell, _)| self.is_packed(program, cell))
    }

    /// Whether vectors may stop for a reason other than the loop's end, so that more could follow.
    pub fn may_resume(&self) -> bool {
        let is_overtaken = |(written, other): (&Cell, &Cell)| {
            written.place[0] == other.place[0]
                && self.motion(written) != Motion::Fixed
                && self.motion(other) == Motion::Fixed
        };
        let tests_counter = |it: &Let| {
            matches!(it.op, Op::Compare(_))
                && it.args.iter().all(|&arg| self.induction.stride(arg).is_some())
                && self.foreseen.iter().all(|known| known.condition != Atom::Var(it.results[0]))
        };
        let is_filtered =
            self.round.cells.iter().any(|it| !it.is_certain) && self.varying().any(tests_counter);
        self.tested.iter().any(|it| !it.is_check)
            || self.conflicts().any(is_overtaken)
            || is_filtered
    }
}

/// The test that a requirement makes, if it has to fail in some round, and that round is known.
pub fn limit(induction: &Induction, requirement: &Requirement) -> Option<Limit> {
    let test = induction.definitions.get(&requirement.condition.var()?)?;
    Limit::of_test(induction, test)
        .or_else(|| Limit::of_index(induction, test))
        .filter(|it| it.passes_on == requirement.holds)
}

fn is_foreseeable(induction: &Induction, requirement: &Requirement) -> bool {
    let &Requirement { mask, condition, holds, is_check } = requirement;
    let is_index_test = |test: &&Let| {
        test.op == Op::Compare(Comparison::Below)
            && induction.stride(test.args[0]).is_some()
            && induction.stride(test.args[1]) == Some(INVARIANT)
    };
    (is_check || mask == Atom::bool(true))
        && (induction.stride(condition) == Some(INVARIANT)
            || limit(induction, requirement).is_some()
            || holds
                && condition
                    .var()
                    .and_then(|it| induction.definitions.get(&it))
                    .is_some_and(is_index_test))
}

//! Writes several rounds as one, on vectors. A value that is the same in all lanes stays a single number.
//!
//! A variable that is invariant, or moves by equal steps, is left free here, and stands for its
//! value in the first round.

use super::carried::Carried;
use super::plan::{Motion, Plan};
use super::round::{Cell, Requirement};
use crate::ir::*;
use crate::opt::analysis::induction::{INVARIANT, Stride};
use crate::opt::speculate::Attempt;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn across(builder: &mut Builder, op: Vector, args: &[Atom]) -> Atom {
    let kind = builder.program.kind(args[0]);
    builder.value(Op::Vector(op), args, kind)
}

/// For some variables that move by equal steps, the variables that stand for those steps.
pub type Strides = IndexMap<Var, Var>;

/// The rounds that run together.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Giving up leaves the loop, with these rounds not done.
    pub attempt: Attempt,
    /// How many came before.
    pub done: Atom,
    /// How many there are, unless they fill a vector.
    pub part: Option<Atom>,
    /// What the rounds before have left for each of the plan's carried parameters.
    pub carried: &'a [Atom],
}

pub struct Widener<'a, 'b> {
    pub builder: &'a mut Builder<'b>,
    pub plan: &'a Plan<'a>,
    step: Step<'a>,
    /// Which lanes have no round to run.
    is_idle: Atom,
    strides: &'a mut Strides,
    vectors: FxHashMap<Var, Atom>,
    lanes: FxHashMap<(Var, u8), Atom>,
    required: FxHashSet<Atom>,
    /// For each scan, its values after each round, and the last of them.
    scanned: FxHashMap<usize, (Atom, Atom)>,
}

impl<'a, 'b> Widener<'a, 'b> {
    /// Gives the carried values.
    pub fn rounds(
        builder: &'a mut Builder<'b>,
        plan: &'a Plan,
        step: Step<'a>,
        strides: &'a mut Strides,
    ) -> Atoms {
        let is_idle = step.part.map_or(Atom::bool(false), |count| {
            let lanes = across(builder, Vector::Row(1), &[Atom::int(0)]);
            builder.compare(Comparison::LessOrEqual, count, lanes)
        });
        let (vectors, lanes, required, scanned) = Default::default();
        Self { builder, plan, step, is_idle, strides, vectors, lanes, required, scanned }
            .test_and_write()
    }

    /// Nothing is written until all tests have passed.
    fn test_and_write(&mut self) -> Atoms {
        let plan = self.plan;
        let next = (0..plan.carried.len()).map(|it| self.next(it)).collect();
        let values: Vec<_> = plan.round.writes().map(|(_, value)| self.vector(value)).collect();
        let passes: Vec<_> = plan.tested.iter().map(|it| self.passes(it)).collect();
        let all = passes
            .into_iter()
            .reduce(|left, right| self.builder.arithmetic(Arithmetic::And, left, right));
        all.into_iter().for_each(|it| self.require(it));
        for ((cell, new), value) in plan.round.writes().zip(values) {
            self.write(cell, new, value);
        }
        next
    }

    fn passes(&mut self, &Requirement { mask, condition, holds, .. }: &Requirement) -> Atom {
        let [mask, outcome] = [mask, condition].map(|it| self.vector(it));
        let is_spared = self.builder.not(mask);
        let passes = if holds { outcome } else { self.builder.not(outcome) };
        self.builder.arithmetic(Arithmetic::Or, passes, is_spared)
    }

    fn all(&mut self, condition: Atom) -> Atom {
        let passes = self.builder.arithmetic(Arithmetic::Or, condition, self.is_idle);
        across(self.builder, Vector::All, &[passes])
    }

    /// Stops unless a condition holds in every lane.
    pub fn require(&mut self, condition: Atom) {
        if self.required.insert(condition) {
            let holds = self.all(condition);
            self.step.attempt.give_up_unless(self.builder, holds);
        }
    }

    fn next(&mut self, carried: usize) -> Atom {
        let (position, how) = &self.plan.carried[carried];
        let next = self.plan.round.next[*position];
        match how {
            Carried::Total(_) => {
                let total = self.vector(next);
                self.builder.select(self.is_idle, self.step.carried[carried], total)
            }
            Carried::Scan(..) => self.scan_once(carried).1,
            Carried::Delayed | Carried::Serial => self.lane(next, self.plan.width - 1),
        }
    }

    fn scan_once(&mut self, carried: usize) -> (Atom, Atom) {
        if let (None, Carried::Scan(formula, extreme)) =
            (self.scanned.get(&carried), &self.plan.carried[carried].1)
        {
            let results = self.scan(formula, *extreme, self.step.carried[carried]);
            self.scanned.insert(carried, results);
        }
        self.scanned[&carried]
    }

    fn carried_as(&self, param: Var) -> Option<usize> {
        self.plan.carried.iter().position(|&(it, _)| self.plan.round.params[it] == param)
    }

    pub fn vector(&mut self, atom: Atom) -> Atom {
        let Some(var) = atom.var() else { return atom };
        if let Some(&known) = self.vectors.get(&var) {
            return known;
        }
        let plan = self.plan;
        let scans_to = |(it, how): &(usize, Carried)| {
            matches!(how, Carried::Scan(..)) && plan.round.next[*it] == atom
        };
        let vector = match plan.induction.stride(atom) {
            Some(INVARIANT) => atom,
            Some(_) => {
                let rounds = across(self.builder, Vector::Row(1), &[self.step.done]);
                self.in_round(var, rounds)
            }
            None if let Some(carried) = plan.carried.iter().position(scans_to) => {
                self.scan_once(carried).0
            }
            None if self.is_by_lane(var) => {
                let lanes: Vec<_> = (0..plan.width).map(|lane| self.lane(atom, lane)).collect();
                across(self.builder, Vector::Pack, &lanes)
            }
            None => match self.carried_as(var) {
                Some(carried) if matches!(plan.carried[carried].1, Carried::Total(_)) => {
                    self.step.carried[carried]
                }
                Some(carried) => {
                    let later = self.vector(plan.round.next[plan.carried[carried].0]);
                    across(self.builder, Vector::Shift(1), &[self.step.carried[carried], later])
                }
                None => self.operation(plan.induction.definitions[&var]),
            },
        };
        self.vectors.insert(var, vector);
        vector
    }

    fn is_by_lane(&self, var: Var) -> bool {
        let definition = self.plan.induction.definitions.get(&var);
        self.plan.serial.contains(&var)
            || definition.is_some_and(|it| self.plan.is_by_lane(self.builder.program, it))
    }

    fn lane(&mut self, atom: Atom, lane: u8) -> Atom {
        let Some(var) = atom.var() else { return atom };
        if let Some(&known) = self.lanes.get(&(var, lane)) {
            return known;
        }
        let plan = self.plan;
        let value = match plan.induction.stride(atom) {
            Some(INVARIANT) => atom,
            Some(_) => {
                let round = self.builder.arithmetic(
                    Arithmetic::AddExact,
                    self.step.done,
                    Atom::int(lane.into()),
                );
                self.in_round(var, round)
            }
            None if !self.is_by_lane(var) => {
                let vector = self.vector(atom);
                across(self.builder, Vector::Pick(lane), &[vector])
            }
            None => match (self.carried_as(var), lane) {
                (Some(carried), 0) => self.step.carried[carried],
                (Some(carried), _) => self.lane(plan.round.next[plan.carried[carried].0], lane - 1),
                (None, _) => {
                    plan.cell_read_into(var).into_iter().for_each(|cell| self.require_bound(cell));
                    let Let { op, args, .. } = plan.induction.definitions[&var];
                    let args: Atoms = args.iter().map(|&arg| self.lane(arg, lane)).collect();
                    self.builder.value(op.clone(), &args, self.builder.program.kind(atom))
                }
            },
        };
        self.lanes.insert((var, lane), value);
        value
    }

    fn require_bound(&mut self, cell: &Cell) {
        if self.plan.tested.iter().any(|it| it.condition == cell.bound) {
            let bound = self.vector(cell.bound);
            self.require(bound);
        }
    }

    /// A value that moves by equal steps.
    fn in_round(&mut self, var: Var, round: Atom) -> Atom {
        // Neighbours then need only one register.
        if let Some((
            Op::Arithmetic(Arithmetic::Add),
            &[Atom::Var(base), offset @ Atom::Constant(..)],
        )) = self.plan.round.definition(Atom::Var(var))
        {
            let base = self.in_round(base, round);
            return self.builder.arithmetic(Arithmetic::Add, base, offset);
        }
        let stride = match self.plan.induction.stride(Atom::Var(var)) {
            Some(Stride::Constant(stride)) => Atom::int(stride),
            _ => Atom::Var(
                *self.strides.entry(var).or_insert_with(|| self.builder.program.new_var(Kind::Int)),
            ),
        };
        let distance = self.builder.arithmetic(Arithmetic::Multiply, round, stride);
        self.builder.arithmetic(Arithmetic::Add, Atom::Var(var), distance)
    }

    fn operation(&mut self, Let { op, args, results, .. }: &Let) -> Atom {
        let kind = self.builder.program.variables[results[0]].kind;
        if let Some(cell) = self.plan.cell_read_into(results[0]) {
            let index = self.indices(cell);
            return self.builder.value(op.clone(), &[args[0], index], kind);
        }
        let operands: Atoms = args.iter().map(|&arg| self.vector(arg)).collect();
        match *op {
            Op::Arithmetic(operator) if super::division::takes_floats(op, args, kind) => {
                self.divide(operator.plain(), operands[0], operands[1])
            }
            _ => self.builder.value(op.clone(), &operands, kind),
        }
    }

    fn indices(&mut self, cell: &Cell) -> Atom {
        let Motion::Row(step) = self.plan.motion(cell) else { return cell.index() };
        let first = self.lane(cell.index(), 0);
        let args: Atoms = [first].into_iter().chain(self.step.part).collect();
        across(self.builder, Vector::Row(step as i8), &args)
    }

    fn write(&mut self, cell: &Cell, new: Atom, values: Atom) {
        let (op, object) = (cell.read.as_write(), cell.place[0]);
        if !self.plan.is_packed(self.builder.program, cell) {
            for lane in 0..self.plan.width {
                let [index, value] = [cell.index(), new].map(|it| self.lane(it, lane));
                self.builder.effect(op.clone(), &[object, index, value]);
            }
            return;
        }
        let args = [object, self.indices(cell), values];
        if !cell.is_in_string(self.builder.program)
            || !self.plan.round.sources([new]).contains(&cell.old)
        {
            return self.builder.effect(op, &args);
        }
        // A string that the loop never really changes may lie in memory that cannot be written.
        let old = self.vector(Atom::Var(cell.old));
        let is_same = self.builder.compare(Comparison::Equal, old, values);
        let is_same = self.all(is_same);
        self.builder.join(&[], |builder, next| {
            let write = |builder: &mut Builder| {
                builder.effect(op, &args);
                End::Jump(next, Atoms::new())
            };
            builder.branch(is_same, |_| End::Jump(next, Atoms::new()), write)
        });
    }
}

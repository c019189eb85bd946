//! Copies statements to before the branch that they stand under.

use super::Place;
use crate::ir::*;
use crate::opt::speculate::{self, Attempt};
use rustc_hash::FxHashMap;

/// How many of the latest accesses are searched for one that shows a new one to be safe.
const REMEMBERED: usize = 64;
const DIVISION_COST: usize = 4;

pub fn is_access(op: &Op) -> bool {
    matches!(op, Op::Get(..) | Op::Set(..) | Op::Load(..) | Op::Store(..) | Op::Length(_))
}

pub struct Early<'a, 'p, 'f> {
    pub builder: &'a mut Builder<'p>,
    pub place: &'a mut Place<'f>,
    attempt: Attempt,
    copies: FxHashMap<Var, Atom>,
    originals: FxHashMap<Atom, Var>,
    /// Both arms may compute the same thing.
    computed: FxHashMap<(Op, Atoms), Atom>,
    /// How many more instructions are worth running.
    budget: usize,
}

impl Early<'_, '_, '_> {
    /// Code that leaves by the end that `write` gives, or else gives up and falls through.
    pub fn attempt(
        program: &mut Program,
        place: &mut Place,
        budget: usize,
        write: impl FnOnce(Early) -> Option<End>,
    ) -> Option<Vec<Statement>> {
        let (mut builder, mut is_written) = (speculate::builder(program), false);
        speculate::attempt(&mut builder, |builder, attempt| {
            let (copies, originals, computed) = Default::default();
            let end = write(Early { builder, place, attempt, copies, originals, computed, budget });
            is_written = end.is_some();
            end.unwrap_or_default()
        });
        is_written.then_some(builder.cursor.statements)
    }

    pub fn atom(&self, atom: Atom) -> Atom {
        atom.var().and_then(|var| self.copies.get(&var)).map_or(atom, |&copy| copy)
    }

    pub fn atoms(&self, atoms: &[Atom]) -> Atoms {
        atoms.iter().map(|&atom| self.atom(atom)).collect()
    }

    /// The variable that a value is the copy of, if it is one.
    pub fn original(&self, value: Atom) -> Atom {
        self.originals.get(&value).map_or(value, |&var| Atom::Var(var))
    }

    pub fn bind(&mut self, vars: &[Var], values: &[Atom]) {
        self.copies.extend(vars.iter().copied().zip(values.iter().copied()));
    }

    pub fn spend(&mut self, cost: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(cost)?;
        Some(())
    }

    /// Fails if the statement has an effect, or costs too much.
    pub fn run(&mut self, binding: &Let) -> Option<()> {
        let args = self.atoms(&binding.args);
        if let Op::Check(_) = binding.op {
            self.attempt.give_up_unless(self.builder, args[0]);
            return Some(());
        }
        let [result] = binding.results[..] else { return None };
        let computation = (binding.op.plain(), args.clone());
        if let Some(&copy) = self.computed.get(&computation) {
            self.copies.insert(result, copy);
            return Some(());
        }
        let kind = self.builder.program.variables[result].kind;
        self.spend(cost(&binding.op, &args, kind)?)?;
        if !self.place.flow.can_run_early(self.builder.program, binding) {
            return None;
        }
        let copy = self.protected(&binding.op, &args, kind);
        self.copies.insert(result, copy);
        self.originals.insert(copy, result);
        self.computed.insert(computation, copy);
        Some(())
    }

    /// An operation, after the tests that earlier accesses have not made already.
    pub fn protected(&mut self, op: &Op, args: &[Atom], kind: Kind) -> Atom {
        if !is_access(op) {
            return self.attempt.protected(self.builder, op, args, kind);
        }
        let latest = || self.place.reached.iter().rev().take(REMEMBERED);
        if !latest().any(|it| it.args[0] == args[0]) {
            self.attempt.require_object(self.builder, args[0]);
        }
        let is_same_element =
            |it: &Let| matches!(it.op, Op::Get(..) | Op::Set(..)) && it.args[..2] == *args;
        if let Op::Get(element, _) = *op
            && !latest().any(is_same_element)
        {
            self.attempt.require_index(self.builder, element, args[0], args[1]);
        }
        self.builder.value(op.clone(), args, kind)
    }
}

/// Roughly in instructions. What only serves a bounds check would have run anyway.
fn cost(op: &Op, args: &[Atom], kind: Kind) -> Option<usize> {
    match op.plain() {
        Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => {
            (kind != Kind::Float && args[1].is_known()).then_some(DIVISION_COST)
        }
        Op::Arithmetic(
            Arithmetic::Sqrt | Arithmetic::Floor | Arithmetic::Ceil | Arithmetic::Trunc,
        ) => None,
        Op::Length(_) | Op::Compare(Comparison::Below) => Some(0),
        Op::Arithmetic(_) | Op::Compare(_) | Op::Convert(_) | Op::Select => Some(1),
        Op::Get(..) | Op::Load(..) => Some(1),
        _ => None,
    }
}

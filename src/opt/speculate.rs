//! Runs code before its time, where the tests that protect it have not been made. Whatever could
//! go wrong is tested first, and a test that fails jumps out of the attempt.
//!
//! ```text
//!                            join given_up
//! let x = a.(i) / n    =>      if i below length a && n <> 0 then let x = a.(i) / n in ..
//!                              else jump given_up
//! ```

use super::analysis::induction::{INVARIANT, Induction};
use crate::ir::*;
use indexmap::IndexMap;

pub const FIRST_ROUND: Atom = Atom::int(0);

/// The span of code that has no place of its own in the source.
pub fn no_place(program: &Program) -> crate::source::Span {
    program.functions[Program::UNCAUGHT].span
}

pub fn builder(program: &mut Program) -> Builder<'_> {
    Builder::new(program, no_place(program))
}

/// Code that is being written, and how it gives up.
#[derive(Clone, Copy)]
pub enum Attempt {
    Jumps(Label),
    /// By failing a check, under a handler that does not ask which.
    Checks,
}

/// Writes code that leaves by its own end, unless it gives up.
pub fn attempt(builder: &mut Builder, write: impl FnOnce(&mut Builder, Attempt) -> End) {
    builder.join(&[], |builder, given_up| write(builder, Attempt::Jumps(given_up)));
}

impl Attempt {
    pub fn require(self, builder: &mut Builder, comparison: Comparison, left: Atom, right: Atom) {
        let holds = builder.compare(comparison, left, right);
        self.give_up_unless(builder, holds);
    }

    pub fn give_up_unless(self, builder: &mut Builder, condition: Atom) {
        let Self::Jumps(given_up) = self else {
            return builder.effect(Op::Check(Program::STACK_OVERFLOW), &[condition]);
        };
        builder.join(&[], |_, next| {
            let [go_on, give_up] =
                [next, given_up].map(|label| End::Jump(label, Atoms::new()).into());
            End::branch(condition, go_on, give_up)
        });
    }

    pub fn require_object(self, builder: &mut Builder, pointer: Atom) {
        self.require(builder, Comparison::LessOrEqual, Atom::SMALLEST_ADDRESS, pointer);
        if builder.program.has_tagged_ints {
            let is_int = builder.is_immediate(pointer);
            self.require(builder, Comparison::Equal, is_int, Atom::bool(false));
        }
    }

    pub fn require_index(
        self,
        builder: &mut Builder,
        element: ElementId,
        array: Atom,
        index: Atom,
    ) {
        let length = builder.length(element, array);
        self.require(builder, Comparison::Below, index, length);
    }

    /// Tests an operation's index or divisor.
    pub fn require_operands(self, builder: &mut Builder, op: &Op, args: &[Atom]) {
        match op.plain() {
            Op::Get(element, _) => self.require_index(builder, element, args[0], args[1]),
            Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => {
                let kind = builder.program.kind(args[1]);
                if kind != Kind::Float {
                    self.require(builder, Comparison::NotEqual, args[1], Atom::zero(kind));
                }
            }
            _ => {}
        }
    }

    /// An operation, after tests of all that it needs of its arguments.
    pub fn protected(self, builder: &mut Builder, op: &Op, args: &[Atom], kind: Kind) -> Atom {
        let reads_header =
            matches!(op, Op::Length(_) | Op::Tag(_) | Op::UniformTag | Op::UniformSize);
        if reads_header || matches!(op, Op::Load(..) | Op::Get(..) | Op::CustomWord) {
            self.require_object(builder, args[0]);
        }
        self.require_operands(builder, op, args);
        builder.value(op.plain(), args, kind)
    }
}

/// Computes what the values in a loop will be in later rounds.
pub struct Forecast<'a> {
    induction: &'a Induction<'a>,
    pub attempt: Attempt,
    /// The values computed so far, each with its round.
    values: IndexMap<(Var, Atom), Atom>,
}

impl<'a> Forecast<'a> {
    pub fn before(induction: &'a Induction, attempt: Attempt) -> Self {
        Self { induction, attempt, values: IndexMap::new() }
    }

    /// The atom must be predictable.
    pub fn value(&mut self, builder: &mut Builder, atom: Atom, round: Atom) -> Atom {
        let Some(var) = atom.var() else { return atom };
        let round =
            if self.induction.stride(atom) == Some(INVARIANT) { FIRST_ROUND } else { round };
        if let Some(&value) = self.values.get(&(var, round)) {
            return value;
        }
        let value = match (self.induction.counters.get(&var), self.induction.definitions.get(&var))
        {
            (Some(&(first, _)), _) if round == FIRST_ROUND => first,
            (Some(&(_, step)), _) => {
                let first = self.value(builder, atom, FIRST_ROUND);
                let distance = builder.arithmetic(Arithmetic::Multiply, round, step);
                builder.arithmetic(Arithmetic::Add, first, distance)
            }
            (_, Some(Let { op, args, .. })) => {
                let args: Atoms = args.iter().map(|&arg| self.value(builder, arg, round)).collect();
                self.attempt.protected(builder, op, &args, builder.program.kind(atom))
            }
            (None, None) => return atom,
        };
        self.values.insert((var, round), value);
        value
    }

    /// What an int that moves by equal steps gains in each round.
    pub fn stride(&mut self, builder: &mut Builder, atom: Atom) -> Atom {
        let [first, second] = [0, 1].map(|round| self.value(builder, atom, Atom::int(round)));
        builder.arithmetic(Arithmetic::Subtract, second, first)
    }

    /// The values computed so far that hold in every round.
    pub fn invariants(&self) -> impl Iterator<Item = (Var, Atom)> {
        let values = self.values.iter().map(|(&(var, _), &value)| (var, value));
        values.filter(|&(var, _)| self.induction.stride(Atom::Var(var)) == Some(INVARIANT))
    }
}

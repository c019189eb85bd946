//! What a piece of code does that shows when it runs.

use crate::ir::*;
use crate::opt::analysis::purity::Pure;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// Mutable memory.
    reads: bool,
    /// Memory, or the world outside.
    writes: bool,
    /// Whether it may raise, jump away or never end.
    stops: bool,
}

const NONE: Effects = Effects { reads: false, writes: false, stops: false };
const READS: Effects = Effects { reads: true, ..NONE };
const WRITES: Effects = Effects { writes: true, ..NONE };
const STOPS: Effects = Effects { stops: true, ..NONE };
const ANY: Effects = Effects { reads: true, writes: true, stops: true };

impl Effects {
    pub fn and(self, other: Self) -> Self {
        Self {
            reads: self.reads || other.reads,
            writes: self.writes || other.writes,
            stops: self.stops || other.stops,
        }
    }

    pub fn commutes_with(self, other: Self) -> bool {
        let disturbs = |one: Self, other: Self| {
            one.writes && (other.reads || other.writes || other.stops) || one.stops && other.stops
        };
        !disturbs(self, other) && !disturbs(other, self)
    }

    /// Those of a block that goes on as usual by jumping to one of `exits`.
    pub fn of(program: &Program, pure: &Pure, body: &Block, exits: &[Label]) -> Self {
        let (mut effects, mut labels) = (NONE, exits.to_vec());
        body.each_block(&mut |block| {
            labels.extend(block.joins().map(|join| join.label));
            let stops = match &block.end {
                End::Return(_) | End::Raise(..) => true,
                End::Jump(label, _) => !labels.contains(label),
                End::Loop(repeat) => {
                    labels.push(repeat.label);
                    !always_ends(program, repeat)
                }
                End::Switch(_) | End::Unreachable => false,
            };
            let own = block.lets().map(|binding| Self::of_operation(program, pure, binding));
            effects = own.fold(effects.and(Self { stops, ..NONE }), Self::and);
        });
        effects
    }

    pub fn of_statement(program: &Program, pure: &Pure, statement: &Statement) -> Self {
        match statement {
            Statement::Let(binding) => Self::of_operation(program, pure, binding),
            Statement::Join(join) => Self::of(program, pure, &join.body, &[join.label]),
        }
    }

    fn of_operation(program: &Program, pure: &Pure, binding: &Let) -> Self {
        match binding.op {
            ref op if op.is_repeatable(program) => NONE,
            Op::New(..) | Op::KeepFrame => NONE,
            Op::Call(callee) if pure.movable.contains(&callee) => NONE,
            Op::Call(callee) if pure.shareable.contains(&callee) => STOPS,
            Op::Check(_) => STOPS,
            // Another thread may count on the order of two reads.
            _ if program.concurrency != Concurrency::None => ANY,
            Op::Load(..) | Op::Get(..) => READS,
            Op::External(id) if program.externals[id].purity == Purity::Reads => READS,
            // This finishes a block that no one else has seen, unless it is a global.
            Op::Store(shape, field)
                if !program.shapes[shape].fields[field as usize].mutable
                    && !binding.args[0].is_known() =>
            {
                NONE
            }
            Op::Store(..) | Op::Set(..) => WRITES,
            _ => ANY,
        }
    }
}

/// Whether each round takes some variable further into immutable data, or one step nearer to the
/// bound that it is first tested against.
fn always_ends(program: &Program, repeat: &Loop) -> bool {
    let (definitions, rounds) = (repeat.body.definitions(), repeat.rounds());
    let definition = |atom: Atom| definitions.get(&atom.var()?).map(|it| (&it.op, &it.args[..]));
    let is_fixed = |atom: Atom| atom.var().is_none_or(|it| !repeat.bound_variables().contains(&it));
    let stops_at_bound = |param: Atom| match &repeat.body.end {
        End::Switch(switch) => {
            matches!(definition(switch.on), Some((Op::Compare(Comparison::Equal), &[tested, bound]))
                if tested == param && is_fixed(bound) && !switch.default.jumps_to(&[repeat.label]))
        }
        _ => false,
    };
    atoms(&repeat.params).into_iter().enumerate().any(|(position, param)| {
        rounds.iter().all(|round| match definition(round[position]) {
            Some((op @ &Op::Load(shape, _), &[from])) => {
                from == param && op.is_repeatable(program) && !program.is_knotted(shape)
            }
            Some((Op::Arithmetic(Arithmetic::Add | Arithmetic::AddExact), &[from, step])) => {
                from == param && step == Atom::int(1) && stops_at_bound(param)
            }
            _ => false,
        })
    })
}

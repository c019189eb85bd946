//! An index that goes round a ring moves by equal steps, until it comes to the end of its lap.
//!
//! ```text
//! a.((i + 1) mod n)      =>      require (i + 1 - start) below n;  a.(i + 1 - start)
//! ```
//!
//! Here `start` is the multiple of `n` at which the lap of the first round began.

use super::round::{Requirement, Round};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::analysis::induction::{INVARIANT, Induction, Stride};
use Arithmetic::{And, Remainder, Subtract};

/// Vectors would hardly start before a shorter lap was over.
const SHORTEST_LAP: i64 = 32;

/// Tells whether there were any.
pub fn open_rings(program: &mut Program, flow: &mut Flow, round: &mut Round) -> bool {
    let straight = round.as_loop(program.new_label());
    let induction = Induction::new(program, flow, &straight);
    let indices = round.sources(round.cells.iter().map(|it| it.index()));
    let mut has_rings = false;
    for binding in round.take_lets() {
        let result = binding.results[0];
        let Some(size) = ring_size(&induction, &binding).filter(|_| indices.contains(&result))
        else {
            round.lets.push(binding);
            continue;
        };
        let first = in_first_round(program, round, &induction, binding.args[0]);
        let offset = round.compute(program, Op::Arithmetic(Remainder), &[first, size], Kind::Int);
        let start = round.compute(program, Op::Arithmetic(Subtract), &[first, offset], Kind::Int);
        round.define(result, Op::Arithmetic(Subtract), [binding.args[0], start].into());
        for (comparison, sides) in [
            (Comparison::Less, [Atom::int(0), size]),
            (Comparison::LessOrEqual, [Atom::int(0), first]),
            (Comparison::Below, [Atom::Var(result), size]),
        ] {
            let condition = round.compute(program, Op::Compare(comparison), &sides, Kind::Bool);
            round.require(Requirement::check(condition));
        }
        has_rings = true;
    }
    has_rings
}

fn ring_size(induction: &Induction, binding: &Let) -> Option<Atom> {
    let (position, size) = match (binding.op.plain(), &binding.args[..]) {
        (Op::Arithmetic(Remainder), &[position, size]) => (position, size),
        (Op::Arithmetic(And), &[position, Atom::Constant(_, mask @ 0..=0xffff_ffff)])
            if mask & (mask + 1) == 0 =>
        {
            (position, Atom::int(mask + 1))
        }
        _ => return None,
    };
    let is_ring = matches!(induction.stride(position)?, Stride::Constant(1 | -1))
        && induction.stride(size)? == INVARIANT
        && size.constant().is_none_or(|it| it >= SHORTEST_LAP);
    is_ring.then_some(size)
}

fn in_first_round(
    program: &mut Program,
    round: &mut Round,
    induction: &Induction,
    atom: Atom,
) -> Atom {
    let Some(var) = atom.var().filter(|_| induction.stride(atom) != Some(INVARIANT)) else {
        return atom;
    };
    if let Some(&(first, _)) = induction.counters.get(&var) {
        return first;
    }
    let Let { op, args, .. } = induction.definitions[&var];
    let args: Atoms =
        args.iter().map(|&arg| in_first_round(program, round, induction, arg)).collect();
    round.compute(program, op.clone(), &args, Kind::Int)
}

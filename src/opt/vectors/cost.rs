//! Estimates what vectors gain. The unit is one simple instruction, of which a processor starts
//! about four in a cycle.

use super::carried::Carried;
use super::division;
use super::plan::{Plan, WORD_LANES};
use super::round::Requirement;
use crate::ir::*;
use Arithmetic::{Divide, Multiply, Remainder, Sqrt};

/// An operation on eight words takes two instructions in AVX2, and fewer of those start at once.
const VECTOR: usize = 3;
/// Moving one lane out of a vector or into one.
const MOVE: usize = 1;
/// Stepping the counter, and testing it.
const LOOP: usize = 2;
const SCAN: usize = 14 * VECTOR;
const DIVISION: usize = 12 * VECTOR;
/// The tests before the vectors, and their call.
const START: usize = 72;

pub fn fewest_rounds(program: &Program, plan: &Plan) -> i64 {
    let least = if plan.can_mask(program) { WORD_LANES } else { plan.width };
    (START / (LOOP + plan.varying().count())).max(least.into()) as i64
}

/// Whether a search is likely to end in its first rounds. So does one that goes on only while two
/// values are equal, and a partition, which skips one side of a value with no limit on its index.
pub fn ends_at_once(plan: &Plan) -> bool {
    let test = |it: &Requirement| match plan.round.definition(it.condition)? {
        (&Op::Compare(comparison), _) if !it.is_check => Some((comparison, it.holds)),
        _ => None,
    };
    let needs_equals = plan.tested.iter().any(|it| {
        matches!(test(it), Some((Comparison::Equal, true) | (Comparison::NotEqual, false)))
    });
    let compares_order =
        |it| matches!(test(it), Some((Comparison::Less | Comparison::LessOrEqual, _)));
    let is_partition = !plan.round.cells.is_empty()
        && plan.round.writes().next().is_none()
        && plan.foreseen.iter().all(|it| it.is_check)
        && plan.tested.iter().all(compares_order);
    needs_equals || is_partition
}

/// Whether each index comes from the one before by more than a step, as in a probe of a hash table.
/// Such a search is short.
pub fn follows_a_trail(plan: &Plan) -> bool {
    let indices = plan.round.cells.iter().map(|it| it.index());
    !plan.round.sources(indices).is_disjoint(&plan.serial)
}

pub fn speed_up(program: &Program, plan: &Plan) -> f64 {
    let width = usize::from(plan.width);
    let (mut scalar, mut vector, mut waiting) = (LOOP, LOOP, 0);
    for binding in plan.varying() {
        let result = binding.results[0];
        let is_needed = |it: &Requirement| it.condition == Atom::Var(result);
        if plan.foreseen.iter().any(is_needed) {
            continue;
        }
        let kind = program.variables[result].kind;
        let (work, latency) = work_and_latency(binding, kind);
        scalar += work;
        waiting += if plan.serial.contains(&result) { latency } else { 0 };
        vector += match binding.op.plain() {
            _ if plan.is_by_lane(program, binding) => {
                let picked = binding.args.iter().filter(|&&it| plan.induction.stride(it).is_none());
                width * (work + MOVE * picked.count().max(1))
            }
            _ if division::takes_floats(&binding.op, &binding.args, kind) => DIVISION * width / 8,
            Op::Arithmetic(Divide | Sqrt) if kind == Kind::Float => 2 * work,
            Op::Arithmetic(Multiply) if kind != Kind::Float => 3 * VECTOR * width / 8,
            _ => VECTOR,
        };
    }
    for (cell, _) in plan.round.writes() {
        scalar += 2;
        vector += if plan.is_packed(program, cell) { VECTOR } else { width * (2 + MOVE) };
    }
    scalar += plan.tested.len();
    vector += plan.tested.len() * VECTOR;
    vector += SCAN * plan.carried.iter().filter(|it| matches!(it.1, Carried::Scan(..))).count();
    // Separate chains, such as three sums, wait at the same time.
    let chains = plan.carried.iter().filter(|it| matches!(it.1, Carried::Serial)).count();
    let waiting = waiting / chains.max(1);
    (width * scalar.max(waiting)) as f64 / vector.max(width * waiting) as f64
}

fn work_and_latency(Let { op, args, .. }: &Let, kind: Kind) -> (usize, usize) {
    match (op.plain(), kind) {
        (Op::Arithmetic(Divide), Kind::Float) => (18, 52),
        (Op::Arithmetic(Sqrt), _) => (32, 80),
        (Op::Arithmetic(Divide | Remainder), _) if !args[1].is_known() => (28, 56),
        (Op::Arithmetic(Divide | Remainder), _) => (5, 36),
        (Op::Arithmetic(_) | Op::Convert(_), Kind::Float) => (2, 10),
        (Op::Arithmetic(Multiply), _) => (2, 12),
        // This was a branch.
        (Op::Select, _) => (2, 4),
        _ => (1, 4),
    }
}

//! Uses the ranges of ints and of array lengths. A comparison that they settle goes, and with it a
//! bounds check. Arithmetic that cannot wrap around, or has no negative operand, tells LLVM so.
//!
//! ```text
//! let k = h land 255 in                        let k = h land 255 in
//! check (k below length table);         =>     table.(k) +! k /! 2
//! table.(k) + k / 2
//! ```
//!
//! An empty array is the usual filler for an array of arrays, so "empty or long enough" counts too:
//! then one check that the array is not empty serves for all its indices.

use super::Options;
use super::analysis::range::Range;
use super::analysis::values::{self, Known};
use crate::ir::*;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let known = values::analyse(program, &graph);
    for id in graph.functions() {
        program.edit(id, |program, body| {
            let mut constants = FxHashMap::default();
            let mut settle = |var: Var| {
                let value = known[var]
                    .range
                    .only_member()
                    .filter(|_| program.variables[var].kind == Kind::Int);
                constants.extend(value.map(|value| (var, Atom::int(value))));
            };
            program.functions[id].params.iter().for_each(|&param| settle(param));
            body.each_bound(&mut settle);
            body.each_let_mut(&mut |binding| {
                if binding.op == Op::Compare(Comparison::Below)
                    && let operands = known[binding.results[0]].operands
                    && !operands.contains(&Range::EMPTY)
                {
                    let [index, length] = operands.map(|it| it.low()..=it.high());
                    program.remarks.add(binding.span, Remark::Ranges { index, length });
                }
                if let ([left, _], &[result]) = (&binding.args[..], &binding.results[..])
                    && program.kind(*left) == Kind::Int
                    && let Some(outcome) = improve(binding, known[result])
                {
                    constants.insert(result, Atom::bool(outcome));
                }
            });
            let sums = sums_of_data(body);
            body.replace_lets(program, |builder, binding| {
                subtract_for_remainder(builder, binding, &known, &sums)
            });
            body.substitute(&constants);
        });
    }
}

/// Gives the outcome of a comparison that always has the same one.
fn improve(binding: &mut Let, Known { operands, .. }: Known) -> Option<bool> {
    let [left, right] = operands;
    if left == Range::EMPTY || right == Range::EMPTY {
        return None;
    }
    match &mut binding.op {
        &mut Op::Compare(comparison) => {
            let is_possible = |outcome, sides| {
                !Range::assuming(comparison, outcome, sides).contains(&Range::EMPTY)
            };
            let outcome =
                [true, false].into_iter().find(|&outcome| !is_possible(!outcome, operands));
            if comparison == Comparison::Below && !is_possible(false, [left, right.without_zero()])
            {
                binding.args[0] = Atom::int(0);
            }
            return outcome;
        }
        Op::Arithmetic(operator) if is_exact(*operator, operands) => *operator = operator.exact(),
        _ => {}
    }
    None
}

/// The sums of two variables. A counter plus a constant goes round a ring, which `vectors` does better.
fn sums_of_data(body: &Block) -> FxHashSet<Atom> {
    let mut sums = FxHashSet::default();
    body.each_let(&mut |Let { op, args, results, .. }| {
        if op.plain() == Op::Arithmetic(Arithmetic::Add) && !args[1].is_known() {
            sums.insert(Atom::Var(results[0]));
        }
    });
    sums
}

/// The sum of two remainders needs no division: `x mod m` is `if x < m then x else x - m`.
fn subtract_for_remainder(
    builder: &mut Builder,
    binding: Let,
    known: &IndexVec<Var, Known>,
    sums: &FxHashSet<Atom>,
) -> Option<Let> {
    let (Op::Arithmetic(Arithmetic::RemainderExact), &[number, divisor]) =
        (&binding.op, &binding.args[..])
    else {
        return Some(binding);
    };
    let [numbers, divisors] = known[binding.results[0]].operands;
    let is_mask = divisors.only_member().is_some_and(|it| it.count_ones() == 1);
    if numbers.high() / 2 >= divisors.low() || is_mask || !sums.contains(&number) {
        return Some(binding);
    }
    let fits = builder.compare(Comparison::Less, number, divisor);
    let less = builder.arithmetic(Arithmetic::SubtractExact, number, divisor);
    Some(Let { op: Op::Select, args: [fits, number, less][..].into(), ..binding })
}

fn is_exact(operator: Arithmetic, operands: [Range; 2]) -> bool {
    match operator {
        Arithmetic::Divide | Arithmetic::Remainder => operands.iter().all(|it| it.low() >= 0),
        _ => Range::arithmetic(operator, operands).is_some(),
    }
}

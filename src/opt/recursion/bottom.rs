//! In a recursion that branches, nearly all calls are in the last few levels. If an int counts the
//! levels down to a constant, those can be written out, with no calls and no tests of that int.
//!
//! ```text
//! let walk (n, x) =                     let walk (n, x) =
//!   if n > 0 then                 =>      if n = 2 then visit (x); visit (x); visit (x + 1)
//!     walk (n - 1, x); visit (x);         else if n > 0 then ... as before
//!     walk (n - 1, x + 1)
//! ```
//!
//! Nothing here reads the test of the base case. The int is given one value after another, and the
//! simplifier shows which calls remain.

use super::{Bodies, calls_from_loop, replace_calls};
use crate::ir::*;
use crate::opt::short_loops;
use crate::opt::simplify::simplify;
use rustc_hash::FxHashMap;

const MOST_LEVELS: usize = 5;
const LARGEST: usize = 300;

pub fn write_out_last_levels(program: &mut Program, id: FunctionId) {
    let body = &program.functions[id].body;
    if body.count_calls(id) < 2 && !calls_from_loop(body) {
        return;
    }
    let found = counters(program, id).into_iter().find_map(|(position, base, direction)| {
        let mut copies = Copies { program, id, position, made: Default::default() };
        Some((position, copies.highest(base, direction)?))
    });
    let Some((position, cases)) = found else { return };
    let Function { params, span, .. } = program.functions[id].clone();
    let args = atoms(&params);
    program.edit(id, |program, body| {
        let call = |(value, copy)| {
            (value, Builder::new(program, span).block(|it| End::Return(it.call(copy, &args))))
        };
        let cases = cases.into_iter().map(call).collect();
        *body = End::switch(args[position], cases, std::mem::take(body)).into();
    });
}

/// The position of each parameter that the function first compares with a constant, that constant,
/// and a side from which the parameter might come.
fn counters(program: &Program, id: FunctionId) -> Vec<(usize, i64, i64)> {
    let Function { params, body, .. } = &program.functions[id];
    let mut tests = Vec::new();
    body.each_block(&mut |block| {
        let is_test = |it: &&Let| matches!(it.op, Op::Compare(_)) && !it.is_guard();
        for comparison in block.lets().filter(is_test) {
            let (left, right) = (comparison.args[0], comparison.args[1]);
            tests.extend([(left, right.constant()), (right, left.constant())]);
        }
        if let End::Switch(switch) = &block.end {
            tests.push((switch.on, switch.cases.first().map(|(key, _)| *key)));
        }
    });
    let base = |&param: &Var| {
        let constants = tests.iter().filter(|(tested, _)| *tested == Atom::Var(param));
        let is_int = program.variables[param].kind == Kind::Int;
        constants.filter_map(|(_, constant)| *constant).find(|it| is_int && it.abs() < 1 << 32)
    };
    let bases = params.iter().enumerate().filter_map(|(at, param)| Some((at, base(param)?)));
    bases.flat_map(|(at, base)| [(at, base, 1), (at, base, -1)]).collect()
}

struct Copies<'a> {
    program: &'a mut Program,
    id: FunctionId,
    /// Of the counter among the parameters.
    position: usize,
    made: FxHashMap<i64, Option<Copy>>,
}

/// The function for one value of the counter, which calls nothing.
#[derive(Clone, Copy)]
struct Copy {
    function: FunctionId,
    levels: usize,
    /// The most that the counter changes in one of the calls that it stands for.
    longest_step: usize,
}

impl Copies<'_> {
    /// The copies furthest from the base: as many as it takes for no call to step over them all.
    fn highest(&mut self, base: i64, direction: i64) -> Option<Vec<(i64, FunctionId)>> {
        let values = (0..=MOST_LEVELS as i64).map(|distance| base + direction * distance);
        let copies: Vec<_> = values.map_while(|it| Some((it, self.copy(it, 0)?))).collect();
        let (_, top) = copies.last()?;
        // A result that is settled here would be an entry in a table, and not faster code.
        let is_settled = self.program.functions[top.function].body.statements.is_empty();
        let window = copies.iter().rev().take(top.longest_step);
        (top.levels > 1 && !is_settled)
            .then(|| window.map(|(value, copy)| (*value, copy.function)).collect())
    }

    fn copy(&mut self, value: i64, depth: usize) -> Option<Copy> {
        if depth <= MOST_LEVELS && !self.made.contains_key(&value) {
            // A call that leaves the counter as it is finds this, and fails.
            self.made.insert(value, None);
            let copy = self.make(value, depth);
            self.made.insert(value, copy);
        }
        *self.made.get(&value)?
    }

    fn make(&mut self, value: i64, depth: usize) -> Option<Copy> {
        let mut fixed = self.program.copy_function(self.id);
        fixed
            .body
            .substitute(&[(fixed.params[self.position], Atom::int(value))].into_iter().collect());
        fixed.inline = Inline::Never;
        let function = self.program.functions.push(fixed);
        simplify(self.program, function, &Default::default(), None);
        short_loops::write_out(self.program, function);

        let mut body = std::mem::take(&mut self.program.functions[function].body);
        let (mut copy, mut callees) =
            (Copy { function, levels: 0, longest_step: 0 }, Bodies::default());
        let mut is_complete = true;
        body.each_let_mut(&mut |binding| {
            if binding.op != Op::Call(self.id) || !is_complete {
                return;
            }
            let next = binding.args[self.position].constant();
            let Some((next, inner)) = next.and_then(|it| Some((it, self.copy(it, depth + 1)?)))
            else {
                is_complete = false;
                return;
            };
            copy.levels = copy.levels.max(inner.levels + 1);
            copy.longest_step = copy.longest_step.max(next.abs_diff(value) as usize);
            callees.insert(inner.function, self.program.functions[inner.function].clone());
            binding.op = Op::Call(inner.function);
        });
        if !is_complete {
            return None;
        }
        replace_calls(self.program, &mut body, &callees);
        self.program.functions[function].body = body;
        simplify(self.program, function, &Default::default(), None);
        (self.program.functions[function].body.size() <= LARGEST).then_some(copy)
    }
}

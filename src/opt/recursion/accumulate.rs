//! Sums of ints can be taken in any order, since they wrap around. So a function that adds up its
//! own results can hand the sum so far to each call, and has nothing left to do after the last.
//! The same goes for products, and for the operations on bits.
//!
//! ```text
//! let paths (n) =                          let paths (n) = paths' (n, 0)
//!   if n < 2 then 1                  =>    let paths' (n, sum) =
//!   else paths (n / 2) + paths (n / 3)       if n < 2 then sum + 1
//!        + n                                 else paths' (n / 2, paths' (n / 3, sum) + n)
//! ```

use crate::ir::*;
use rustc_hash::FxHashMap;

/// Each with the operand that changes nothing.
const OPERATORS: [(Arithmetic, i64); 5] = [
    (Arithmetic::Add, 0),
    (Arithmetic::Multiply, 1),
    (Arithmetic::And, -1),
    (Arithmetic::Or, 0),
    (Arithmetic::Xor, 0),
];

/// Gives the function with the accumulator, which `id` now calls.
pub fn add_accumulator(program: &mut Program, id: FunctionId) -> Option<FunctionId> {
    if program.functions[id].results[..] != [Kind::Int] {
        return None;
    }
    let mut worker = program.copy_function(id);
    let mut uses = FxHashMap::default();
    worker.body.each_use(&mut |atom| *uses.entry(atom).or_insert(0) += 1);
    let (sums, neutral) = OPERATORS.into_iter().find_map(|(operator, neutral)| {
        let (sums, mut gains) = (Sums { function: id, operator, uses: &uses }, false);
        worker.body.each_unguarded_block_mut(&mut |block| {
            gains |= sums.ending(program, block).is_some_and(|sum| !sum.partial_sums.is_empty())
        });
        gains.then_some((sums, Atom::int(neutral)))
    })?;

    let (span, worker_id) = (worker.span, program.functions.next_idx());
    let accumulator = program.new_var(Kind::Int);
    worker.params.push(accumulator);
    worker.body.each_block_mut(&mut |block| {
        let End::Return(values) = block.end.clone() else { return };
        let sum = sums.ending(program, block);
        let statements = std::mem::take(&mut block.statements);
        *block = Builder::new(program, span).block(|builder| {
            let start = Atom::Var(accumulator);
            let total = match sum {
                Some(sum) => sums.thread(builder, statements, &sum, start, worker_id),
                None => {
                    builder.cursor.statements = statements;
                    builder.arithmetic(sums.operator, start, values[0])
                }
            };
            End::Return([total][..].into())
        });
    });
    worker.body.each_let_mut(&mut |binding| {
        if binding.op == Op::Call(id) {
            binding.op = Op::Call(worker_id);
            binding.args.push(neutral);
        }
    });
    program.functions.push(worker);
    program.functions[id].inline = Inline::Always;
    Builder::new(program, span).define(id, |builder, params| {
        End::Return(builder.call(worker_id, &[params, &[neutral]].concat()))
    });
    Some(worker_id)
}

struct Sums<'a> {
    function: FunctionId,
    operator: Arithmetic,
    uses: &'a FxHashMap<Atom, usize>,
}

/// What a block returns, taken apart.
#[derive(Default)]
struct Sum {
    /// The terms that are results of recursive calls, and that nothing else uses.
    calls: Vec<Var>,
    other_terms: Vec<Atom>,
    partial_sums: Vec<Var>,
    /// The position of the last of those calls in the block.
    last_call: usize,
}

impl Sums<'_> {
    /// The sum that a block returns, if all that follows its last call could be done before it.
    fn ending(&self, program: &Program, block: &Block) -> Option<Sum> {
        let End::Return(values) = &block.end else { return None };
        let mut sum = Sum::default();
        self.take_apart(block, values[0], &mut sum);
        let is_term = |it: &Statement| it.bound().iter().any(|var| sum.calls.contains(var));
        sum.last_call = block.statements.iter().rposition(is_term)?;
        let can_move = |statement: &Statement| match statement {
            Statement::Let(Let { op, .. }) => op.is_repeatable(program) || *op == Op::KeepFrame,
            Statement::Join(_) => false,
        };
        block.statements[sum.last_call + 1..].iter().all(can_move).then_some(sum)
    }

    fn take_apart(&self, block: &Block, value: Atom, sum: &mut Sum) {
        let definition = block.lets().find(|it| atoms(&it.results)[..] == [value]);
        match definition.filter(|_| self.uses[&value] == 1) {
            Some(call) if call.op == Op::Call(self.function) => sum.calls.push(call.results[0]),
            Some(partial) if partial.op.plain() == Op::Arithmetic(self.operator) => {
                sum.partial_sums.push(partial.results[0]);
                partial.args.iter().for_each(|&term| self.take_apart(block, term, sum));
            }
            _ => sum.other_terms.push(value),
        }
    }

    /// Writes a block's statements again, with each call adding to the total of the one before it.
    fn thread(
        &self,
        builder: &mut Builder,
        mut statements: Vec<Statement>,
        sum: &Sum,
        mut total: Atom,
        worker: FunctionId,
    ) -> Atom {
        // The last call goes to the end, with the mark that keeps its frame.
        let mark = statements.get(sum.last_call + 1);
        let has_mark = matches!(mark, Some(Statement::Let(Let { op: Op::KeepFrame, .. })));
        statements[sum.last_call..].rotate_left(1 + usize::from(has_mark));
        let last_call = statements.len() - 1 - usize::from(has_mark);
        for (position, mut statement) in statements.into_iter().enumerate() {
            if position == last_call {
                for &term in &sum.other_terms {
                    total = builder.arithmetic(self.operator, total, term);
                }
            }
            if let Statement::Let(Let { results, op, args, .. }) = &mut statement
                && let [result] = results[..]
            {
                if sum.partial_sums.contains(&result) {
                    continue;
                }
                if sum.calls.contains(&result) {
                    *op = Op::Call(worker);
                    args.push(std::mem::replace(&mut total, Atom::Var(result)));
                }
            }
            builder.cursor.statements.push(statement);
        }
        total
    }
}

//! Tail recursion modulo constructors: a function that only wraps its recursive result in a block
//! makes the block first, and the next round fills in the hole.
//!
//! ```text
//! let rec map f = function                 let head = unfinished (::) {_, _} in
//!   | [] -> []                             loop again (l, last = head)
//!   | x :: rest ->                   =>      | [] -> last.1 <- []; return head.1
//!     let y = f x in y :: map f rest         | x :: rest -> let cell = unfinished (::) {f x, _} in
//!                                                           last.1 <- cell; jump again (rest, cell)
//! ```

use super::Options;
use super::analysis::purity;
use super::loops::{Repetition, count_tail_calls, deepen, redirect_returns};
use crate::ir::*;
use itertools::Itertools;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    for id in graph.functions().filter(|&id| graph.uses[id].is_recursive) {
        let (holes, other_calls) = program.edit(id, |program, body| {
            let mut holes = Vec::new();
            body.each_unguarded_block_mut(&mut |block| {
                holes.extend(find_site(program, id, block).map(|site| site.hole))
            });
            (holes, body.count_calls(id) - count_tail_calls(id, body))
        });
        if holes.len() == other_calls
            && let Ok(&hole) = holes.iter().all_equal_value()
        {
            convert(program, id, hole);
        }
    }
}

struct Site {
    /// The position of the recursive call among the block's statements.
    call: usize,
    hole: (ShapeId, usize),
}

/// A recursive call followed by work that could come before it, and then by the constructor.
fn find_site(program: &Program, id: FunctionId, block: &Block) -> Option<Site> {
    let Let { op: Op::New(shape, Placement::Heap), args: fields, .. } = block.tail_let()? else {
        return None;
    };
    let mut before = block.statements.iter().enumerate().rev().skip(1);
    let (call, statement) = before
        .find(|(_, it)| !matches!(it, Statement::Let(it) if purity::is_inert(program, &it.op)))?;
    let Statement::Let(Let { op, results, .. }) = statement else { return None };
    let result = Atom::Var(*results.first().filter(|_| *op == Op::Call(id))?);
    let uses = block.statements[call + 1..]
        .iter()
        .filter(|it| matches!(it, Statement::Let(it) if it.args.contains(&result)));
    let field = fields.iter().positions(|&field| field == result).exactly_one().ok()?;
    (uses.count() == 1).then_some(Site { call, hole: (*shape, field) })
}

fn convert(program: &mut Program, id: FunctionId, (shape, field): (ShapeId, usize)) {
    let repetition = Repetition::new(program, id);
    let Function { span, role, .. } = program.functions[id];
    // The last block, and in the user's code the number of frames that the loop stands for.
    let state = program.new_vars(if role == Role::User {
        &[Kind::Pointer, Kind::Int]
    } else {
        &[Kind::Pointer]
    });
    let last = Atom::Var(state[0]);
    program.edit(id, |program, body| {
        let mut builder = Builder::new(program, span);
        let fillers =
            builder.program.shapes[shape].kinds().into_iter().map(Atom::zero).collect_vec();
        let head = builder.value(Op::New(shape, Placement::Unfinished), &fillers, Kind::Pointer);
        repetition.replace_tail_calls(body, &atoms(&state));
        body.each_unguarded_block_mut(&mut |block| {
            let Some(site) = find_site(builder.program, id, block) else { return };
            let (Statement::Let(call), Some(Statement::Let(mut cell))) =
                (block.statements.remove(site.call), block.statements.pop())
            else {
                unreachable!("a site is a call and a constructor")
            };
            cell.args[field] = fillers[field];
            let rest = builder.block(|builder| {
                builder.cursor.span = cell.span;
                let mut next = builder.emit(
                    Op::New(shape, Placement::Unfinished),
                    &cell.args,
                    &[Kind::Pointer],
                );
                builder.cursor.span = span;
                builder.store(shape, field, last, &next);
                next.extend(state.get(1).map(|&depth| deepen(builder, Atom::Var(depth))));
                repetition.again(&call.args, &next)
            });
            block.append(rest);
        });
        let finish = |builder: &mut Builder, values: Atoms| {
            builder.store(shape, field, last, &values);
            End::Return(builder.load(shape, field..field + 1, head))
        };
        redirect_returns(
            &mut builder,
            body,
            |builder| builder.compare(Comparison::Equal, last, head),
            finish,
        );
        repetition.enclose(builder.program, body, &state, &[head, Atom::int(0)][..state.len()]);
        body.statements = builder.cursor.statements;
    });
}

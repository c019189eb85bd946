//! Linear recursion as two loops: one goes down and saves what each call would need afterwards,
//! and one comes back up. A processor predicts only a few dozen returns, but any number of rounds.
//!
//! ```text
//! let sum (n) =                      loop down (n, depth = 0)
//!   if n = 0 then 0            =>      if n <> 0 then saved.(depth) <- n; jump down (n - 1, depth + 1)
//!   else n + sum (n - 1)               else loop up (r = 0, depth)
//!                                        if depth = 0 then return r
//!                                        else jump up (saved.(depth - 1) + r, depth - 1)
//! ```
//!
//! The saved values are a short array in the function's own frame. When it is full the function
//! really calls itself, so the collector and the guard page see an ordinary stack.

use super::Options;
use super::loops::{Repetition, count_tail_calls, redirect_returns, with_depth};
use crate::ir::*;

const LEVELS_PER_FRAME: i64 = 128;
/// With nothing to save, frames are so small that endless recursion would take minutes to overflow.
const LEVELS_PER_EMPTY_FRAME: i64 = 16;
const MOST_SAVED: usize = 4;

pub fn run(program: &mut Program, _: &Options) {
    let moving = program.moving_functions(&CallGraph::new(program));
    for id in linear_recursions(program).into_iter().filter(|id| !moving.contains(id)) {
        convert(program, id);
    }
}

/// The functions that call themselves in one place, not counting tail calls.
pub fn linear_recursions(program: &mut Program) -> Vec<FunctionId> {
    let components = CallGraph::new(program).components;
    let is_linear = |&id: &FunctionId| {
        let Function { body, role, .. } = &mut program.functions[id];
        !role.runs_in_lanes() && body.count_calls(id) == count_tail_calls(id, body) + 1
    };
    components.iter().filter(|it| it.len() == 1).map(|it| it[0]).filter(is_linear).collect()
}

/// The block and position of the call that is not a tail call, unless it is in a join or a loop.
pub fn find_call(id: FunctionId, block: &mut Block) -> Option<(&mut Block, usize)> {
    let inner = block.statements.len()
        - usize::from(block.tail_let().is_some_and(|it| it.op == Op::Call(id)));
    match block.statements[..inner]
        .iter()
        .position(|it| matches!(it, Statement::Let(it) if it.op == Op::Call(id)))
    {
        Some(position) => Some((block, position)),
        None if matches!(block.end, End::Switch(_)) => {
            block.end.blocks_mut().find_map(|case| find_call(id, case))
        }
        None => None,
    }
}

/// A body that has been cut at its recursive call.
pub struct Cut<'a> {
    /// The block that the call was in, which now ends before it.
    pub site: &'a mut Block,
    pub call: Let,
    pub after: Block,
    /// What the code after the call needs from before it.
    pub saved: Vars,
}

pub fn cut_at_call(id: FunctionId, body: &mut Block) -> Option<Cut<'_>> {
    let (site, position) = find_call(id, body)?;
    let mut after = site.split_off(position);
    let Statement::Let(call) = after.statements.remove(0) else { return None };
    let saved =
        after.free_variables().into_iter().filter(|var| !call.results.contains(var)).collect();
    Some(Cut { site, call, after, saved })
}

fn convert(program: &mut Program, id: FunctionId) {
    let repetition = Repetition::new(program, id);
    let Function { params, results, span, mut body, .. } = program.functions[id].clone();
    let Some(Cut { site, call, mut after, mut saved }) = cut_at_call(id, &mut body) else { return };
    let is_fixed = |var: &Var| {
        params.iter().zip(&repetition.varies).any(|(param, varies)| param == var && !varies)
    };
    saved.retain(|var| !is_fixed(var));
    if saved.len() > MOST_SAVED {
        return;
    }

    let mut builder = Builder::new(program, span);
    let levels =
        Atom::int(if saved.is_empty() { LEVELS_PER_EMPTY_FRAME } else { LEVELS_PER_FRAME });
    let element = builder.program.elements.push(Element::new(builder.program.var_kinds(&saved)));
    let stack = builder.value(Op::NewArray(element, Placement::Stack), &[levels], Kind::Pointer);
    let has_pointers = builder.program.var_kinds(&saved).contains(&Kind::Pointer);
    let note_depth = |builder: &mut Builder, depth| {
        if has_pointers {
            builder.effect(Op::InUse, &[stack, depth]);
        }
    };
    note_depth(&mut builder, Atom::int(0));
    let (depth_var, returned) = (builder.program.new_var(Kind::Int), builder.program.new_label());
    let depth = Atom::Var(depth_var);

    let descent = builder.block(|builder| {
        builder.set(element, stack, depth, &atoms(&saved));
        let deeper = builder.arithmetic(Arithmetic::AddExact, depth, Atom::int(1));
        note_depth(builder, deeper);
        let has_room = builder.compare(Comparison::Less, deeper, levels);
        builder.branch(
            has_room,
            |_| repetition.again(&call.args, &[deeper]),
            |builder| End::Jump(returned, with_depth(&builder.call(id, &call.args), deeper)),
        )
    });
    site.append(descent);

    let leave = |builder: &mut Builder, code: &mut Block, depth, target| {
        repetition.replace_tail_calls(code, &[depth]);
        let is_outermost =
            |builder: &mut Builder| builder.compare(Comparison::Equal, depth, Atom::int(0));
        redirect_returns(builder, code, is_outermost, |_, values| {
            End::Jump(target, with_depth(&values, depth))
        });
    };
    leave(&mut builder, &mut body, depth, returned);

    let mut whole = builder.block(|builder| {
        let arrived = builder.join_at(returned, &[&results[..], &[Kind::Int]].concat(), body);
        builder.repeat(&arrived, |builder, up, state| {
            let (values, depth) = (&state[..results.len()], state[results.len()]);
            let is_done = builder.compare(Comparison::Equal, depth, Atom::int(0));
            builder.exit_if(is_done, |_| End::Return(values.into()));
            let depth = builder.arithmetic(Arithmetic::AddExact, depth, Atom::int(-1));
            let restored = builder.get(element, stack, depth);
            note_depth(builder, depth);
            after.substitute(
                &saved
                    .iter()
                    .copied()
                    .zip(restored)
                    .chain(call.results.iter().copied().zip(values.iter().copied()))
                    .collect(),
            );
            leave(builder, &mut after, depth, up);
            builder.splice(after)
        })
    });
    repetition.enclose(builder.program, &mut whole, &[depth_var], &[Atom::int(0)]);
    whole.statements = builder.cursor.statements;
    program.functions[id].body = whole;
}

//! A recursive call after which nothing is needed but parameters that it passes on unchanged: all
//! its frames would be alike, so it is enough to count them.
//!
//! ```text
//! let power (x, n) =                   let r = (loop down (n = n - 1, depth = 0)
//!   if n = 0 then 1                               if n <> 0 then jump down (n - 1, depth + 1)
//!   else                        =>                else loop up (r = 1, depth)
//!     let r = power (x, n - 1) in                   if depth = 0 then r
//!     x * r                                         else jump up (x * r, depth - 1))
//! ```

use super::Options;
use super::explicit_stack::{Cut, cut_at_call, find_call, linear_recursions};
use super::loops::{deepen, with_depth};
use crate::ir::*;

/// The function is copied into itself.
const LARGEST: usize = 150;

pub fn run(program: &mut Program, _: &Options) {
    for id in linear_recursions(program) {
        if program.functions[id].body.size() <= LARGEST {
            convert(program, id);
        }
    }
}

fn convert(program: &mut Program, id: FunctionId) -> Option<()> {
    let Function { params, results, span, mut body, .. } = program.copy_function(id);
    let Cut { site, call, mut after, saved } = cut_at_call(id, &mut body)?;
    let keeps_saved = |args: &[Atom]| {
        saved.iter().all(|var| {
            params.iter().zip(args).any(|(param, arg)| param == var && arg.var() == Some(*var))
        })
    };
    if !keeps_saved(&call.args) {
        return None;
    }

    let mut builder = Builder::new(program, span);
    let [down, bottom, done] = [(); 3].map(|()| builder.program.new_label());
    let depth = builder.program.new_var(Kind::Int);
    let descend = |args: &[Atom], depth| End::Jump(down, with_depth(args, depth));
    site.append(builder.block(|builder| descend(&call.args, deepen(builder, Atom::Var(depth)))));
    // Any other tail call becomes a real one, which costs a frame where the original had one too.
    let leave = |code: &mut Block, depth, target| {
        code.each_unguarded_block_mut(&mut |block| {
            if let Some(call) =
                block.tail_let().filter(|it| it.op == Op::Call(id) && keeps_saved(&it.args))
            {
                block.end = descend(&call.args, depth);
                block.statements.pop();
            }
        });
        code.replace_returns(|values| End::Jump(target, with_depth(values, depth)));
    };
    leave(&mut body, Atom::Var(depth), bottom);
    let rounds = builder.block(|builder| {
        let arrived = builder.join_at(bottom, &[&results[..], &[Kind::Int]].concat(), body);
        builder.repeat(&arrived, |builder, up, state| {
            let (values, depth) = (&state[..results.len()], state[results.len()]);
            let is_done = builder.compare(Comparison::Equal, depth, Atom::int(0));
            builder.exit_if(is_done, |_| End::Jump(done, values.into()));
            let depth = builder.arithmetic(Arithmetic::AddExact, depth, Atom::int(-1));
            after.substitute(&call.results.iter().copied().zip(values.iter().copied()).collect());
            leave(&mut after, depth, up);
            builder.splice(after)
        })
    });

    let (block, position) = find_call(id, &mut program.functions[id].body)?;
    let Statement::Let(original) = &block.statements[position] else { return None };
    let (params, initial) =
        (params.iter().copied().chain([depth]).collect(), with_depth(&original.args, Atom::int(0)));
    let body = End::Loop(Box::new(Loop { label: down, params, initial, body: rounds })).into();
    block.statements[position] = Statement::Join(Join {
        label: done,
        params: original.results.clone(),
        body,
        catches: None,
    });
    Some(())
}

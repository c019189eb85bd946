//! Turns a function's tail calls of itself into a loop. Arguments that never change stay outside.
//!
//! ```text
//! let sum (i, n, s) =                      let sum (i0, n, s0) =
//!   if i < n then                    =>      loop again (i = i0, s = s0)
//!     sum (i + 1, n, s + i)                    if i < n then jump again (i + 1, s + i)
//!   else s                                     else s
//! ```

use super::Options;
use super::parameters::keep_marked;
use crate::ir::*;

/// Leaves functions that also call themselves in other places for the passes on recursion.
pub fn run(program: &mut Program, _: &Options) {
    convert(program, |tail_calls, calls| tail_calls == calls);
}

pub fn run_on_mixed(program: &mut Program, _: &Options) {
    convert(program, |_, _| true);
}

fn convert(program: &mut Program, is_wanted: fn(usize, usize) -> bool) {
    let graph = CallGraph::new(program);
    for id in graph.scalar_functions().filter(|&id| graph.uses[id].is_recursive) {
        let body = &mut program.functions[id].body;
        let tail_calls = count_tail_calls(id, body);
        if tail_calls > 0 && is_wanted(tail_calls, body.count_calls(id)) {
            let repetition = Repetition::new(program, id);
            program.edit(id, |program, body| {
                repetition.replace_tail_calls(body, &[]);
                repetition.enclose(program, body, &[], &[]);
            });
        }
    }
}

pub fn count_tail_calls(id: FunctionId, body: &mut Block) -> usize {
    let mut count = 0;
    body.each_unguarded_block_mut(&mut |block| {
        count += usize::from(block.tail_let().is_some_and(|it| it.op == Op::Call(id)))
    });
    count
}

/// A loop around the body of a function, which stands for calling it again.
pub struct Repetition {
    function: FunctionId,
    label: Label,
    /// Which parameters some recursive call changes.
    varies: Vec<bool>,
}

impl Repetition {
    pub fn new(program: &mut Program, id: FunctionId) -> Self {
        let label = program.new_label();
        program.remarks.place_loop(label, program.functions[id].span);
        Self { function: id, label, varies: varying_parameters(id, &program.functions[id]) }
    }

    /// Goes round again with these arguments, and with `state` for the loop's other variables.
    pub fn again(&self, args: &[Atom], state: &[Atom]) -> End {
        let mut values: Atoms = keep_marked(args, &self.varies);
        values.extend_from_slice(state);
        End::Jump(self.label, values)
    }

    pub fn replace_tail_calls(&self, body: &mut Block, state: &[Atom]) {
        body.each_unguarded_block_mut(&mut |block| {
            if let Some(call) = block.tail_let().filter(|it| it.op == Op::Call(self.function)) {
                block.end = self.again(&call.args, state);
                block.statements.pop();
            }
        });
    }

    pub fn enclose(
        &self,
        program: &mut Program,
        body: &mut Block,
        state: &[Var],
        initial_state: &[Atom],
    ) {
        let (mut params, mut initial) = (Vars::new(), Atoms::new());
        for index in (0..self.varies.len()).filter(|&index| self.varies[index]) {
            let outer = program.copy_var(program.functions[self.function].params[index]);
            params.push(std::mem::replace(
                &mut program.functions[self.function].params[index],
                outer,
            ));
            initial.push(Atom::Var(outer));
        }
        params.extend_from_slice(state);
        initial.extend_from_slice(initial_state);
        *body = End::Loop(Box::new(Loop {
            label: self.label,
            params,
            initial,
            body: std::mem::take(body),
        }))
        .into();
    }
}

pub fn varying_parameters(id: FunctionId, function: &Function) -> Vec<bool> {
    let mut varies = vec![false; function.params.len()];
    function.body.each_let(&mut |binding| {
        for ((varies, &param), &arg) in varies.iter_mut().zip(&function.params).zip(&binding.args) {
            *varies |= binding.op == Op::Call(id) && arg != Atom::Var(param);
        }
    });
    varies
}

/// Counts one more frame that a loop stands for. Recursion that OCaml's stack could not hold still
/// ends with `Stack_overflow`, instead of running for ever or taking all of memory.
pub fn deepen(builder: &mut Builder, depth: Atom) -> Atom {
    const MOST_FRAMES: i64 = 1 << 26;
    let has_room = builder.compare(Comparison::Less, depth, Atom::int(MOST_FRAMES));
    builder.effect(Op::Check(Program::STACK_OVERFLOW), &[has_room]);
    builder.arithmetic(Arithmetic::AddExact, depth, Atom::int(1))
}

/// Makes each return of a body that now loops go through `finish`, since calls that the loop
/// stands for are waiting. A tail call stays one if `is_outermost` shows that none is.
pub fn redirect_returns(
    builder: &mut Builder,
    body: &mut Block,
    is_outermost: impl Fn(&mut Builder) -> Atom,
    finish: impl Fn(&mut Builder, Atoms) -> End,
) {
    body.each_block_mut(&mut |block| {
        let End::Return(values) = block.end.clone() else { return };
        let tail_call =
            block.tail_let().filter(|it| matches!(it.op, Op::Call(_) | Op::Apply(_))).cloned();
        let rest = builder.block(|builder| {
            let Some(call) = tail_call else { return finish(builder, values) };
            block.statements.pop();
            let kinds = builder.program.kinds(&values);
            let make_call =
                |builder: &mut Builder| builder.emit(call.op.clone(), &call.args, &kinds);
            let is_outermost = is_outermost(builder);
            builder.exit_if(is_outermost, |builder| End::Return(make_call(builder)));
            let values = make_call(builder);
            finish(builder, values)
        });
        block.append(rest);
    });
}

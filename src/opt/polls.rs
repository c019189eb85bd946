//! Lets signal handlers and finalisers run. The runtime only sets a flag, which each loop and each
//! recursion then tests. The test leads to an ordinary call, so every later pass knows what a handler
//! may read, write and raise. Threads use the same tests as safepoints. A program that has none of
//! these gets no tests.
//!
//! ```text
//! loop again (i)                 loop again (i)
//!   ..                    =>       if poll requested then run_pending ();
//!   jump again (i + 1)             .. jump again (i + 1)
//! ```

use super::Options;
use super::analysis::flow::Flow;
use super::analysis::induction::{Induction, Stride};
use crate::ir::*;
use rustc_hash::FxHashSet;
use smallvec::smallvec;

/// A library function that calls one of these is a runner, which each test leads to.
const TAKES: [&str; 2] = ["mlc_signal_take", "mlc_finaliser_take"];
/// The library asks for a test with this, as after a system call that was interrupted.
const POLL: &str = "mlc_poll";
/// It asks with this whether the program has any.
const CAN_POLL: &str = "mlc_can_poll";

/// The runtime's function that lets another thread collect, or have its turn.
const THREAD_POLL: &str = "mlc_thread_poll";

/// What a test leads to.
struct Actions {
    runners: Vec<FunctionId>,
    /// The functions that get no tests.
    exempt: Vec<FunctionId>,
    thread_poll: Option<ExternalId>,
}

impl Actions {
    fn new(program: &mut Program, graph: &CallGraph) -> Self {
        let runner_for = |take| graph.functions().find(|&id| calls(program, id, take));
        let runners: Vec<_> = TAKES.into_iter().filter_map(runner_for).collect();
        let thread_poll = (program.concurrency != Concurrency::None).then(|| {
            program.externals.push(External {
                symbol: THREAD_POLL.into(),
                purity: Purity::Impure,
                is_runtime: true,
                takes_values: false,
                allocates: true,
                raises: false,
            })
        });
        Self { exempt: runners.clone(), runners, thread_poll }
    }

    fn is_empty(&self) -> bool {
        self.runners.is_empty() && self.thread_poll.is_none()
    }
}

fn calls(program: &Program, id: FunctionId, symbol: &str) -> bool {
    program.functions[id].body.contains_let(|it| program.calls_c(it, symbol))
}

fn add_all_polls(program: &mut Program, graph: &CallGraph, actions: &Actions) {
    let mut flow = Flow::new(program, graph);
    // In an open world, every closure counts as recursive. But each call of one goes through a gate.
    let in_cycles = program.open_world.then(|| directly_recursive(program, graph));
    for id in graph.scalar_functions().filter(|id| !actions.exempt.contains(id)) {
        let is_recursive = match &in_cycles {
            Some(functions) => functions.contains(&id) || program.functions[id].role == Role::Gate,
            None => graph.uses[id].is_recursive,
        };
        add_polls(program, &mut flow, id, is_recursive, actions);
    }
}

fn directly_recursive(program: &Program, graph: &CallGraph) -> FxHashSet<FunctionId> {
    let mut calls = Vec::new();
    for id in graph.functions() {
        program.functions[id].body.each_call(&mut |call| calls.push((id, call.callee)));
    }
    cycles(calls).into_iter().flatten().collect()
}

/// No pass may assume that another thread leaves memory alone, with a test or without one. So tests
/// that serve only threads come last, where they hinder none.
pub fn run_for_threads(program: &mut Program, _: &Options) {
    if program.concurrency == Concurrency::None {
        return;
    }
    let graph = CallGraph::new(program);
    let actions = Actions::new(program, &graph);
    if actions.runners.is_empty() {
        add_all_polls(program, &graph, &actions);
    }
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut actions = Actions::new(program, &graph);
    // The toplevel's runners may be in any phrase, so it has one function that leads to them.
    if let Some(poller) = program.poller.take() {
        actions.exempt.push(poller);
        actions.runners = vec![poller];
    }
    if !actions.runners.is_empty() {
        add_all_polls(program, &graph, &actions);
    }
    for id in graph.functions() {
        if calls(program, id, POLL) || calls(program, id, CAN_POLL) {
            program.edit(id, |program, body| {
                body.replace_lets(program, |builder, binding| {
                    if builder.program.calls_c(&binding, POLL) {
                        poll(builder, &actions);
                    } else if builder.program.calls_c(&binding, CAN_POLL) {
                        builder.bind(binding.results, smallvec![Atom::bool(!actions.is_empty())]);
                    } else {
                        return Some(binding);
                    }
                    None
                })
            });
        }
    }
}

fn add_polls(
    program: &mut Program,
    flow: &mut Flow,
    id: FunctionId,
    is_recursive: bool,
    actions: &Actions,
) {
    let span = program.functions[id].span;
    let start_with_poll = |program: &mut Program, block: &mut Block| {
        let mut builder = Builder::new(program, span);
        poll(&mut builder, actions);
        block.statements.splice(0..0, builder.cursor.statements);
    };
    program.edit(id, |program, body| {
        body.each_block_mut(&mut |block| {
            if let End::Loop(repeat) = &mut block.end
                && !walks_an_array(program, flow, repeat)
            {
                start_with_poll(program, &mut repeat.body);
            }
        });
        if is_recursive {
            start_with_poll(program, body);
        }
    });
}

fn poll(builder: &mut Builder, actions: &Actions) {
    if actions.is_empty() {
        return;
    }
    let is_requested = builder.value(Op::IsPollRequested, &[], Kind::Bool);
    builder.join(&[], |builder, next| {
        let run = |builder: &mut Builder| {
            if let Some(thread_poll) = actions.thread_poll {
                let clears_flag = Atom::bool(actions.runners.is_empty());
                builder.effect(Op::External(thread_poll), &[clears_flag]);
            }
            for &runner in &actions.runners {
                let params = builder.program.var_kinds(&builder.program.functions[runner].params);
                let unit: Atoms = params.into_iter().map(Atom::zero).collect();
                builder.call(runner, &unit);
            }
            End::Jump(next, smallvec![])
        };
        builder.branch(is_requested, run, |_| End::Jump(next, smallvec![]))
    });
}

/// Whether each round does a little work on another element of an array. Such a loop soon ends,
/// and a test would keep it from being vectorised.
fn walks_an_array(program: &Program, flow: &mut Flow, repeat: &Loop) -> bool {
    if !repeat.is_innermost() {
        return false;
    }
    let induction = Induction::new(program, flow, repeat);
    let moves_on = |it: &Let| {
        matches!(it.op, Op::Get(..) | Op::Set(..) | Op::GetOutside(_) | Op::SetOutside(_))
            && matches!(induction.stride(it.args[1]), Some(Stride::Constant(step)) if step != 0)
    };
    !induction.has_calls && comes_before_jumps(&repeat.body, repeat.label, &moves_on)
}

/// Whether each way to a jump to `label` has an operation that passes the test.
fn comes_before_jumps(block: &Block, label: Label, test: &dyn Fn(&Let) -> bool) -> bool {
    for statement in &block.statements {
        match statement {
            Statement::Let(binding) if test(binding) => return true,
            Statement::Join(join) if !comes_before_jumps(&join.body, label, test) => return false,
            _ => {}
        }
    }
    !matches!(block.end, End::Jump(target, _) if target == label)
        && block.end.blocks().all(|inner| comes_before_jumps(inner, label, test))
}

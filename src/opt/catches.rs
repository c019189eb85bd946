//! Answers the library's question `mlc_is_caught exception`: could a handler catch it, if it were
//! raised here? `read_int` asks, since it may read more than OCaml's does only where OCaml's
//! failure would end the program. This comes before all other passes, so every level agrees.
//!
//! ```text
//! read_int () + (try read_int () with Failure _ -> 0)     the second is a copy, whose answer is yes
//! ```

use super::Options;
use super::analysis::flow::{Class, Flow};
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

const QUESTION: &str = "mlc_is_caught";

/// A function, or the closures of a class, that may run under a handler.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Function(FunctionId),
    Closures(Class),
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let (mut askers, mut exceptions) = (Vec::new(), ExceptionSet::NONE);
    for id in graph.functions() {
        let body = &program.functions[id].body;
        body.each_let(&mut |binding| {
            if program.calls_c(binding, QUESTION) {
                askers.push(id);
                exceptions.add(&match binding.args[0] {
                    Atom::Static(exception) => program.exception_set(exception),
                    _ => ExceptionSet::ALL,
                });
            }
        });
    }
    if askers.is_empty() {
        return;
    }
    // The handler may be in another phrase.
    if program.phrase.is_some() {
        return askers.into_iter().for_each(|id| answer(program, id, true));
    }
    let mut guards = Guards::new(program, &graph, exceptions);
    let mut twins = FxHashMap::default();
    for id in askers {
        let twin = program.copy_function(id);
        let twin = program.functions.push(twin);
        answer(program, id, false);
        answer(program, twin, true);
        twins.insert(id, twin);
    }
    for id in graph.functions() {
        program.functions[id].body.each_let_mut(&mut |binding| {
            let (Op::Call(callee) | Op::Closure(callee, _)) = binding.op else { return };
            let Some(&twin) = twins.get(&callee) else { return };
            binding.op = match binding.op.clone() {
                Op::Closure(_, awaited)
                    if guards.runs_closure(Atom::Var(binding.results[0]), &awaited) =>
                {
                    Op::Closure(twin, awaited)
                }
                // A direct call is told apart only by its callee.
                Op::Call(_) if guards.guarded.contains(&Callee::Function(callee)) => Op::Call(twin),
                unchanged => unchanged,
            };
        });
    }
    for &id in &graph.statics {
        if let Static::Closure(function, awaited, _) = &mut program.statics[id]
            && let Some(&twin) = twins.get(function)
            && guards.runs_closure(Atom::Static(id), awaited)
        {
            *function = twin;
        }
    }
}

fn answer(program: &mut Program, id: FunctionId, is_caught: bool) {
    program.edit(id, |program, body| {
        body.answer_lets(program, |builder, binding| {
            builder.program.calls_c(binding, QUESTION).then_some(Atom::bool(is_caught))
        })
    });
}

struct Guards {
    flow: Flow,
    exceptions: ExceptionSet,
    /// What each callee may run in its turn. `None` stands for the handlers.
    calls: FxHashMap<Option<Callee>, Vec<Callee>>,
    guarded: FxHashSet<Callee>,
}

impl Guards {
    fn new(program: &Program, graph: &CallGraph, exceptions: ExceptionSet) -> Self {
        let (calls, guarded) = Default::default();
        let mut guards = Self { flow: Flow::new(program, graph), exceptions, calls, guarded };
        for id in graph.functions() {
            let function = &program.functions[id];
            guards.note_calls(function.role, Some(Callee::Function(id)), &function.body);
        }
        for &id in &graph.statics {
            if let Static::Closure(function, awaited, _) = &program.statics[id] {
                guards.note_closure(Atom::Static(id), *function, awaited);
            }
        }
        let mut pending = guards.calls.remove(&None).unwrap_or_default();
        while let Some(callee) = pending.pop() {
            guards.guarded.insert(callee);
            pending.extend(guards.calls.remove(&Some(callee)).unwrap_or_default());
        }
        guards
    }

    /// What a closure has become when it gets its argument at this position.
    fn stage(&mut self, closure: Atom, position: usize) -> Option<Callee> {
        let class = self.flow.class(closure)?;
        Some(Callee::Closures(self.flow.after(class, position)))
    }

    fn runs_closure(&mut self, closure: Atom, awaited: &[u8]) -> bool {
        self.stage(closure, awaited.len() - 1).is_some_and(|it| self.guarded.contains(&it))
    }

    fn note_closure(&mut self, closure: Atom, function: FunctionId, awaited: &[u8]) {
        let last = self.stage(closure, awaited.len() - 1);
        self.calls.entry(last).or_default().push(Callee::Function(function));
    }

    fn note_calls(&mut self, role: Role, caller: Option<Callee>, block: &Block) {
        for (position, statement) in block.statements.iter().enumerate() {
            match statement {
                Statement::Join(join) => {
                    let catches =
                        join.catches.as_ref().is_some_and(|it| it.meets(&self.exceptions))
                            && !(role == Role::Library && only_cleans_up(join, block, position));
                    self.note_calls(role, caller.filter(|_| !catches), &join.body);
                }
                Statement::Let(Let { op, args, results, .. }) => match op {
                    &Op::Call(callee) => {
                        self.calls.entry(caller).or_default().push(Callee::Function(callee))
                    }
                    Op::Closure(function, awaited) => {
                        self.note_closure(Atom::Var(results[0]), *function, awaited)
                    }
                    Op::Apply(given) => {
                        let stages: Vec<_> =
                            (0..given.len()).filter_map(|it| self.stage(args[0], it)).collect();
                        self.calls.entry(caller).or_default().extend(stages);
                    }
                    _ => {}
                },
            }
        }
        block.end.blocks().for_each(|inner| self.note_calls(role, caller, inner));
    }
}

/// Whether the handler at `position` always raises again, as that of `Fun.protect` does.
fn only_cleans_up(handler: &Join, block: &Block, position: usize) -> bool {
    let rest =
        Block { statements: block.statements[position + 1..].to_vec(), end: block.end.clone() };
    let mut own_labels = FxHashSet::default();
    rest.each_block(&mut |block| own_labels.extend(block.joins().map(|join| join.label)));
    !rest.contains(|block| match &block.end {
        End::Raise(exception, _) => *exception != Atom::Var(handler.params[0]),
        End::Jump(label, _) => !own_labels.contains(label),
        End::Return(_) | End::Loop(_) => true,
        End::Switch(_) | End::Unreachable => false,
    })
}

//! What each function must be ready for, which decides how it is called.
//!
//! An exception is returned as a flag only by functions that can raise one which some caller's
//! handler may want. Any other raise ends the program on the spot, and costs its callers nothing.

use super::allocation::inline_length;
use crate::ir::*;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects {
    pub allocates: bool,
    /// What the handlers of its callers may catch.
    pub awaited: ExceptionSet,
    /// What it may return to them.
    pub raises: ExceptionSet,
    pub tests_stack: bool,
    /// Functions that can call one another have the same number here.
    pub component: usize,
    /// Functions that can tail-call one another for ever have the same number here.
    pub tail_cycle: Option<usize>,
}

#[derive(Clone, Copy)]
enum Event {
    Raise(ExceptionSet),
    Call { callee: FunctionId, is_tail: bool },
}

#[derive(Default)]
struct Summary {
    allocates: bool,
    /// Each with what the function's own handlers around it catch, if there are any.
    events: Vec<(Event, Option<ExceptionSet>)>,
}

impl Summary {
    fn add(
        &mut self,
        program: &Program,
        definitions: &FxHashMap<Var, &Let>,
        block: &Block,
        caught: Option<ExceptionSet>,
    ) {
        for statement in &block.statements {
            let binding = match statement {
                Statement::Let(binding) => binding,
                Statement::Join(join) => {
                    let inner = join.catches.map(|set| set.union(caught.unwrap_or_default()));
                    self.add(program, definitions, &join.body, inner.or(caught));
                    continue;
                }
            };
            self.allocates |= match binding.op {
                Op::New(_, placement) | Op::NewArray(_, placement) => placement != Placement::Stack,
                Op::External(external) => program.externals[external].allocates,
                _ => false,
            };
            let event = match binding.op {
                Op::Check(exception) => Event::Raise(program.exception_set(exception)),
                Op::NewArray(element, Placement::Heap)
                    if inline_length(program, element, &binding.args).is_none() =>
                {
                    Event::Raise(program.exception_set(Program::OUT_OF_MEMORY))
                }
                Op::Call(callee) => Event::Call {
                    callee,
                    is_tail: caught.is_none()
                        && block.tail_let().is_some_and(|it| std::ptr::eq(it, binding)),
                },
                _ => continue,
            };
            self.events.push((event, caught));
        }
        if let End::Raise(value, _) = block.end {
            self.events.push((Event::Raise(program.raised_by(definitions, value)), caught));
        }
        block.end.blocks().for_each(|inner| self.add(program, definitions, inner, caught));
    }

    fn calls(&self) -> impl Iterator<Item = (FunctionId, bool, ExceptionSet)> {
        self.events.iter().filter_map(|&(event, caught)| match event {
            Event::Call { callee, is_tail } => Some((callee, is_tail, caught.unwrap_or_default())),
            Event::Raise(_) => None,
        })
    }
}

pub fn analyse(program: &Program, graph: &CallGraph) -> IndexVec<FunctionId, Effects> {
    let mut effects = index_vec::index_vec![Effects::default(); program.functions.len()];
    let summarise = |id: FunctionId| {
        let (mut summary, body) = (Summary::default(), &program.functions[id].body);
        summary.add(program, &body.definitions(), body, None);
        (id, summary)
    };
    let summaries: FxHashMap<_, _> = graph.functions().map(summarise).collect();

    for component in graph.components.iter().rev() {
        settle(component, |id| {
            let mut has_changed = false;
            for (callee, _, caught) in summaries[&id].calls() {
                let awaited = effects[callee].awaited.union(effects[id].awaited).union(caught);
                has_changed |= std::mem::replace(&mut effects[callee].awaited, awaited) != awaited;
            }
            has_changed
        });
    }

    let overflow = program.exception_set(Program::STACK_OVERFLOW);
    for (index, component) in graph.components.iter().enumerate() {
        settle(component, |id| {
            let (summary, mut own) = (&summaries[&id], effects[id]);
            own.allocates =
                summary.allocates || summary.calls().any(|(callee, ..)| effects[callee].allocates);
            let deepens = summary
                .calls()
                .any(|(callee, is_tail, _)| !is_tail && graph.uses[callee].component == index);
            own.tests_stack = own.awaited.meets(overflow) && deepens;
            own.component = index;
            let unhandled =
                summary.events.iter().filter(|(_, caught)| caught.is_none()).map(|(event, _)| {
                    match *event {
                        Event::Raise(set) => set,
                        Event::Call { callee, .. } => effects[callee].raises,
                    }
                });
            own.raises = unhandled
                .chain(own.tests_stack.then_some(overflow))
                .fold(own.raises, ExceptionSet::union)
                .intersection(own.awaited);
            std::mem::replace(&mut effects[id], own) != own
        });
    }

    let tail_calls = graph.functions().flat_map(|id| {
        summaries[&id].calls().filter(|call| call.1).map(move |call| (id.raw(), call.0.raw()))
    });
    let tail_calls = petgraph::graph::DiGraph::<(), ()>::from_edges(tail_calls);
    for (cycle, members) in petgraph::algo::kosaraju_scc(&tail_calls).into_iter().enumerate() {
        if members.len() > 1 || tail_calls.contains_edge(members[0], members[0]) {
            members.iter().for_each(|member| {
                effects[FunctionId::new(member.index())].tail_cycle = Some(cycle)
            });
        }
    }
    effects
}

/// Updates the functions of a component, there and back, until none changes.
fn settle(component: &[FunctionId], mut update: impl FnMut(FunctionId) -> bool) {
    while component.iter().chain(component.iter().rev()).filter(|&&id| update(id)).count() > 0 {}
}

impl Effects {
    pub fn has_flag(self) -> bool {
        self.raises != ExceptionSet::NONE
    }
}

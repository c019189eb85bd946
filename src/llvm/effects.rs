//! What each function must be ready for, which decides how it is called.
//!
//! An exception is returned as a flag only by functions that can raise one which some caller's
//! handler may want. Any other raise ends the program on the spot, and costs its callers nothing.
//!
//! Functions that can call one another are ready for the same things. So the code that a closure
//! points to is always called in one way, since [`CallGraph`] puts it all in one component.

use crate::ir::*;
use index_vec::IndexVec;

#[derive(Clone, Default)]
pub struct Effects {
    pub allocates: bool,
    /// What the handlers of its callers may catch.
    pub awaited: ExceptionSet,
    /// Whether it may return one of those to them.
    pub has_flag: bool,
    pub tests_stack: bool,
    /// Whether its frame may be copied elsewhere, as part of a suspended fiber.
    pub moves: bool,
    /// Whether that may happen to a caller's frame, which must then not lend it an address.
    pub has_moving_caller: bool,
    /// Functions that can call one another have the same number here.
    pub component: usize,
    /// Functions that can tail-call one another for ever have the same number here.
    pub tail_cycle: Option<usize>,
}

pub fn analyse(
    program: &Program,
    graph: &CallGraph,
    raises: &Raises,
) -> IndexVec<FunctionId, Effects> {
    let mut effects = index_vec::index_vec![Effects::default(); program.functions.len()];
    let overflow = program.exception_set(Program::STACK_OVERFLOW);
    let awaited = program.awaited_by_components(graph);
    let moving = program.moving_functions(graph);
    for (index, (component, awaited)) in graph.components.iter().zip(awaited).enumerate() {
        let allocates = component.iter().any(|&id| {
            let does_allocate = |binding: &Let| allocates(program, &effects, &binding.op);
            graph.is_open(program, id)
                || program.functions[id].body.contains(|block| block.lets().any(does_allocate))
        });
        for &id in component {
            effects[id] = Effects {
                allocates,
                awaited: awaited.clone(),
                has_flag: raises.of_function(id).meets(&awaited),
                tests_stack: awaited.meets(&overflow) && graph.deepens(program, id),
                moves: moving.contains(&id),
                has_moving_caller: !moving.is_empty(),
                component: index,
                tail_cycle: None,
            };
        }
    }
    for (cycle, members) in tail_cycles(program, graph).into_iter().enumerate() {
        members.into_iter().for_each(|id| effects[id].tail_cycle = Some(cycle));
    }
    effects
}

fn allocates(program: &Program, effects: &IndexVec<FunctionId, Effects>, op: &Op) -> bool {
    match *op {
        Op::New(_, placement) | Op::NewArray(_, placement) => placement != Placement::Stack,
        Op::External(external) => program.externals[external].allocates,
        Op::Call(callee) => effects[callee].allocates,
        _ => false,
    }
}

fn tail_cycles(program: &Program, graph: &CallGraph) -> Vec<Vec<FunctionId>> {
    let mut edges = Vec::new();
    for id in graph.functions() {
        program.functions[id]
            .body
            .each_call(&mut |call| edges.extend(call.is_tail.then_some((id, call.callee))));
    }
    edges.extend(graph.indirect_ring());
    cycles(edges)
}

//! Which code may run in a fiber. The runtime copies the frames of a suspended fiber to other
//! addresses, so no function that may be among them keeps an object in its frame.

use super::*;
use rustc_hash::FxHashSet;

impl External {
    /// Whether this is the runtime's function that passes control from one fiber to another.
    pub fn switches_fibers(&self) -> bool {
        self.symbol == "mlc_value_fiber_switch"
    }
}

impl Program {
    /// The functions at which C starts a fiber or a thread.
    pub fn entries(&self, graph: &CallGraph) -> Vec<FunctionId> {
        let mut entries = Vec::new();
        // Only the library's top level asks for one.
        for id in graph.functions().filter(|&id| self.functions[id].role == Role::TopLevel) {
            self.functions[id].body.each_let(&mut |binding| {
                if let Op::Entry(function) = binding.op {
                    entries.push(function);
                }
            });
        }
        entries
    }

    /// The functions that lie between the start of a fiber and a switch. Closures must have been
    /// converted.
    pub fn moving_functions(&self, graph: &CallGraph) -> FxHashSet<FunctionId> {
        // A phrase's closures may run in the fiber of another, and call those that switch.
        let is_shared = |id| self.phrase.is_some() && graph.is_open(self, id);
        if !self.externals.iter().any(External::switches_fibers) && self.phrase.is_none() {
            return FxHashSet::default();
        }
        let count = graph.components.len();
        let (mut callees, mut switches) = (vec![Vec::new(); count], vec![false; count]);
        for id in graph.functions() {
            let own = graph.uses[id].component;
            switches[own] |= is_shared(id);
            self.functions[id].body.each_let(&mut |binding| match binding.op {
                Op::Call(callee) => {
                    callees[own].push(graph.uses[callee].component);
                    switches[own] |= switches[graph.uses[callee].component];
                }
                Op::External(id) => switches[own] |= self.externals[id].switches_fibers(),
                _ => {}
            });
        }
        let mut is_in_fiber = vec![false; count];
        let starts =
            self.entries(graph).into_iter().chain(graph.functions().filter(|&id| is_shared(id)));
        starts.for_each(|id| is_in_fiber[graph.uses[id].component] = true);
        for caller in (0..count).rev() {
            if is_in_fiber[caller] {
                callees[caller].iter().for_each(|&callee| is_in_fiber[callee] = true);
            }
        }
        let moves = |component: usize| is_in_fiber[component] && switches[component];
        graph.functions().filter(|&id| moves(graph.uses[id].component)).collect()
    }
}

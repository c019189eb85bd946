//! Keeps apart the closures that `==` may compare. Two closures of one function over the same
//! values look alike to the simplifier, so it is not shown one of those values.
//!
//! ```text
//! let f = closure listener [counter] in          let unseen = hidden counter in
//! .. f == g ..                            =>     let f = closure listener [unseen] in ..
//! ```

use super::Options;
use super::analysis::flow::Flow;
use crate::ir::*;
use rustc_hash::FxHashSet;

pub fn run(program: &mut Program, _: &Options) {
    if !program.compares_closures {
        return;
    }
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let (mut compared, mut closures) = (FxHashSet::default(), FxHashSet::default());
    // Another phrase may compare whatever it can reach.
    compared.extend(program.phrase.map(|_| flow.outside()));
    for id in graph.functions() {
        program.functions[id].body.each_let(
            &mut |binding| match (&binding.op, &binding.args[..]) {
                (Op::Compare(_), &[left, right]) => {
                    if let (Some(left), Some(right)) = (flow.class(left), flow.class(right)) {
                        compared.extend([left, right]);
                    }
                }
                // A partial application makes a closure too.
                (Op::Closure(_, awaited), _) => {
                    let whole =
                        flow.class(Atom::Var(binding.results[0])).expect("a variable has a class");
                    closures.extend((0..awaited.len()).map(|given| flow.after(whole, given)));
                }
                _ => {}
            },
        );
    }
    let mut needs_identity = |binding: &Let| {
        let may_capture = match binding.op {
            Op::Closure(..) => !binding.args.is_empty(),
            Op::Apply(_) => binding.args.len() > 1 && binding.results.len() == 1,
            _ => false,
        };
        let is_compared = |class| compared.contains(&class) && closures.contains(&class);
        may_capture && flow.class(Atom::Var(binding.results[0])).is_some_and(is_compared)
    };
    for id in graph.functions() {
        program.edit(id, |program, body| {
            body.replace_lets(program, |builder, mut binding| {
                if needs_identity(&binding)
                    && let Some(last) = binding.args.last_mut()
                {
                    let kind = builder.program.kind(*last);
                    *last = builder.value(Op::Hidden(Hidden::Capture), &[*last], kind);
                }
                Some(binding)
            })
        });
    }
}

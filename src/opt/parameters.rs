//! Removes each parameter that nothing reads, or that every caller gives the same constant.
//!
//! ```text
//! let f (unused, n, x) = x * n             let f (x) = x * 3
//! .. f (a, 3, b) .. f (c, 3, d)      =>    .. f (b) .. f (d)
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
enum Given {
    Nothing,
    Always(Atom),
    Various,
}

impl Given {
    fn and(self, arg: Atom) -> Self {
        match self {
            Self::Nothing if arg.is_known() => Self::Always(arg),
            Self::Always(value) if value == arg => self,
            _ => Self::Various,
        }
    }
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut given: FxHashMap<FunctionId, Vec<Given>> = FxHashMap::default();
    let mut kept = FxHashMap::default();
    // Callers go first, so that a constant travels down a chain of calls.
    for component in graph.components.iter().rev() {
        for &id in component.iter().filter(|_| graph.uses[component[0]].is_recursive) {
            note_arguments(program, id, &mut given);
        }
        for &id in component.iter().filter(|&&id| !graph.uses[id].escapes) {
            let function = &mut program.functions[id];
            let values = function.params.iter().zip(&given[&id]);
            let constants: FxHashMap<_, _> = values
                .filter_map(|(&param, given)| {
                    if let Given::Always(value) = *given { Some((param, value)) } else { None }
                })
                .collect();
            if !constants.is_empty() {
                function.body.substitute(&constants);
            }
            kept.insert(id, read_parameters(id, function));
        }
        component.iter().for_each(|&id| note_arguments(program, id, &mut given));
    }
    for id in graph.functions() {
        let function = &mut program.functions[id];
        function.body.each_let_mut(&mut |binding| {
            if let Op::Call(callee) = binding.op
                && let Some(is_kept) = kept.get(&callee)
            {
                binding.args = keep_marked(&binding.args, is_kept);
            }
        });
        if let Some(is_kept) = kept.get(&id) {
            function.params = keep_marked(&function.params, is_kept);
        }
    }
}

pub fn keep_marked<T: Copy, C: FromIterator<T>>(items: &[T], marks: &[bool]) -> C {
    items.iter().zip(marks).filter(|(_, is_marked)| **is_marked).map(|(item, _)| *item).collect()
}

fn note_arguments(
    program: &Program,
    caller: FunctionId,
    given: &mut FxHashMap<FunctionId, Vec<Given>>,
) {
    program.functions[caller].body.each_let(&mut |binding| {
        let Op::Call(callee) = binding.op else { return };
        let so_far =
            given.entry(callee).or_insert_with(|| vec![Given::Nothing; binding.args.len()]);
        for ((so_far, &arg), &param) in
            so_far.iter_mut().zip(&binding.args).zip(&program.functions[callee].params)
        {
            if arg != Atom::Var(param) {
                *so_far = so_far.and(arg);
            }
        }
    });
}

/// Which parameters have a use besides being passed on unchanged to the function itself.
fn read_parameters(id: FunctionId, function: &Function) -> Vec<bool> {
    let mut uses: FxHashMap<Var, usize> = function.params.iter().map(|&param| (param, 0)).collect();
    function.body.each_use(&mut |atom| {
        if let Some(count) = atom.var().and_then(|var| uses.get_mut(&var)) {
            *count += 1;
        }
    });
    function.body.each_let(&mut |binding| {
        for (arg, param) in binding.args.iter().zip(&function.params) {
            if binding.op == Op::Call(id) && *arg == Atom::Var(*param) {
                uses.entry(*param).and_modify(|count| *count -= 1);
            }
        }
    });
    function.params.iter().map(|param| uses[param] > 0).collect()
}

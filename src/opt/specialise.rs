//! Copies a higher-order function for the closures that it is given. The copy takes what they
//! captured as parameters, so its calls become direct and the closures are never built.
//!
//! ```text
//! let f = closure add [n] in                map' (n, l)
//! map (f, l)                          =>    where map' (n, l) = let f = closure add [n] in ..
//! ```

use super::Options;
use super::loops::varying_parameters;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// How far closures inside closures are followed. Continuations can nest without end.
const DEEPEST: usize = 3;
/// How much the program may grow in one run, beyond doubling.
const FREE_GROWTH: usize = 5000;

/// What is known about an argument.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Known {
    Nothing,
    Constant(Atom),
    Closure(FunctionId, Groups, Vec<Known>),
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let budget =
        FREE_GROWTH + graph.functions().map(|id| program.functions[id].body.size()).sum::<usize>();
    let applied = applied_parameters(program, &graph);
    let originals = graph
        .functions()
        .filter(|&id| program.functions[id].params.iter().any(|it| applied.contains(it)));
    let originals = originals.map(|id| (id, program.functions[id].clone())).collect();
    let pending = graph.functions().collect();
    let mut specialiser = Specialiser {
        program,
        graph: &graph,
        applied,
        originals,
        copies: Default::default(),
        pending,
        budget,
    };
    while let Some(id) = specialiser.pending.pop() {
        specialiser.rewrite(id);
    }
}

/// The parameters that are applied, here or in a callee, and that recursion passes on unchanged.
fn applied_parameters(program: &Program, graph: &CallGraph) -> FxHashSet<Var> {
    let mut applied = FxHashSet::default();
    for component in &graph.components {
        let mut count = None;
        while count.replace(applied.len()) != Some(applied.len()) {
            for &id in component {
                let function = &program.functions[id];
                let mut found = FxHashSet::default();
                function.body.each_let(&mut |binding| match binding.op {
                    Op::Apply(_) => found.extend(binding.args[0].var()),
                    Op::Call(callee) | Op::Closure(callee, _) => {
                        for (arg, param) in
                            binding.args.iter().zip(&program.functions[callee].params)
                        {
                            found.extend(arg.var().filter(|_| applied.contains(param)));
                        }
                    }
                    _ => {}
                });
                if !found.is_empty() {
                    for (&param, varies) in
                        function.params.iter().zip(varying_parameters(id, function))
                    {
                        applied.extend((!varies && found.contains(&param)).then_some(param));
                    }
                }
            }
        }
    }
    applied
}

struct Specialiser<'a> {
    program: &'a mut Program,
    graph: &'a CallGraph,
    applied: FxHashSet<Var>,
    /// Higher-order functions as they were before this pass, so that copies recur into themselves.
    originals: FxHashMap<FunctionId, Function>,
    copies: FxHashMap<(FunctionId, Vec<Known>), FunctionId>,
    pending: Vec<FunctionId>,
    budget: usize,
}

type Closures = FxHashMap<Var, (FunctionId, Groups, Atoms)>;

impl Specialiser<'_> {
    fn rewrite(&mut self, id: FunctionId) {
        let mut body = std::mem::take(&mut self.program.functions[id].body);
        let (mut closures, mut marks) = (Closures::default(), FxHashSet::default());
        body.each_let(&mut |binding| {
            if binding.op == Op::Hidden(Hidden::Capture) {
                marks.insert(Atom::Var(binding.results[0]));
            }
            // The copy would build another closure, and `==` may look at one that has a mark.
            if let Op::Closure(function, awaited) = &binding.op
                && !binding.args.iter().any(|arg| marks.contains(arg))
            {
                closures
                    .insert(binding.results[0], (*function, awaited.clone(), binding.args.clone()));
            }
        });
        let component = self.graph.uses.get(id).map(|uses| uses.component);
        body.each_let_mut(&mut |binding| {
            let (Op::Call(callee) | Op::Closure(callee, _)) = &mut binding.op else { return };
            if !self.originals.contains_key(callee)
                || Some(self.graph.uses[*callee].component) == component
            {
                return;
            }
            let mut args = Atoms::new();
            let mut known =
                self.describe_all(&closures, *callee, &binding.args, DEEPEST, &mut args);
            while matches!(known.last(), Some(Known::Nothing)) {
                known.pop();
            }
            if !known.is_empty()
                && let Some(copy) = self.copy(*callee, known)
            {
                self.program.remarks.add(binding.span, Remark::Specialised(*callee));
                (*callee, binding.args) = (copy, args);
            }
        });
        self.program.functions[id].body = body;
    }

    /// What is worth knowing about the arguments of `callee`. The atoms left unknown go in `rest`.
    fn describe_all(
        &self,
        closures: &Closures,
        callee: FunctionId,
        args: &[Atom],
        depth: usize,
        rest: &mut Atoms,
    ) -> Vec<Known> {
        let describe = |(&arg, param): (&Atom, &Var)| {
            let is_applied = self.applied.contains(param);
            match (arg, arg.var().and_then(|var| closures.get(&var))) {
                (Atom::Static(_), _) if is_applied => Known::Constant(arg),
                (_, Some((function, awaited, captured))) if is_applied && depth > 0 => {
                    let parts = self.describe_all(closures, *function, captured, depth - 1, rest);
                    Known::Closure(*function, awaited.clone(), parts)
                }
                _ => {
                    rest.push(arg);
                    Known::Nothing
                }
            }
        };
        args.iter().zip(&self.program.functions[callee].params).map(describe).collect()
    }

    fn copy(&mut self, original: FunctionId, known: Vec<Known>) -> Option<FunctionId> {
        let key = (original, known);
        if let Some(&copy) = self.copies.get(&key) {
            return Some(copy);
        }
        self.budget = self.budget.checked_sub(self.originals[&original].body.size())?;
        let mut function = self.originals[&original].clone();
        let mut builder = Builder::new(self.program, function.span);
        let (mut renamer, mut params) = (Renamer::default(), Vec::new());
        for (index, &param) in function.params.iter().enumerate() {
            let known = key.1.get(index).unwrap_or(&Known::Nothing);
            renamer.values.insert(param, rebuild(&mut builder, known, param, &mut params));
        }
        renamer.rename(builder.program, &mut function.body);
        function.body.statements.splice(0..0, builder.cursor.statements);
        let copy = self.program.functions.push(Function { params, ..function });
        self.copies.insert(key, copy);
        self.pending.push(copy);
        Some(copy)
    }
}

/// The value of `param` in a copy, adding parameters for its unknown parts.
fn rebuild(builder: &mut Builder, known: &Known, param: Var, params: &mut Vec<Var>) -> Atom {
    match known {
        Known::Constant(value) => *value,
        Known::Nothing => {
            params.push(builder.program.copy_var(param));
            Atom::Var(params[params.len() - 1])
        }
        Known::Closure(function, awaited, parts) => {
            let inner = builder.program.functions[*function].params.clone();
            let captured: Atoms = parts
                .iter()
                .zip(inner)
                .map(|(part, param)| rebuild(builder, part, param, params))
                .collect();
            builder.value(Op::Closure(*function, awaited.clone()), &captured, Kind::Pointer)
        }
    }
}

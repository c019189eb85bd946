//! Which exceptions code may raise.
//!
//! A handler receives what its body raises. It lets that out only by raising it again, so `f` here
//! may raise `Exit` and `Not_found`, and `g` nothing:
//!
//! ```text
//! let f () = try if a then raise Exit else raise Not_found with Exit -> ()
//! let g () = try f () with _ -> ()
//! ```

use super::*;
use itertools::{EitherOrBoth, Itertools};

/// A superset of some exceptions, by their tags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExceptionSet {
    is_all: bool,
    /// A bit for each tag.
    words: Vec<u64>,
}

impl ExceptionSet {
    pub const NONE: Self = Self { is_all: false, words: Vec::new() };
    pub const ALL: Self = Self { is_all: true, words: Vec::new() };

    pub fn of_tag(tag: u32) -> Self {
        let mut words = vec![0; tag as usize / 64];
        words.push(1 << (tag % 64));
        Self { is_all: false, words }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_all && self.words.is_empty()
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.is_all || other.is_all {
            return Self::ALL;
        }
        let pairs = self.words.iter().copied().zip_longest(other.words.iter().copied());
        let words = pairs.map(|pair| EitherOrBoth::reduce(pair, |left, right| left | right));
        Self { is_all: false, words: words.collect() }
    }

    pub fn add(&mut self, other: &Self) {
        *self = self.union(other);
    }

    pub fn meets(&self, other: &Self) -> bool {
        match (self.is_all, other.is_all) {
            (true, _) => !other.is_empty(),
            (_, true) => !self.is_empty(),
            _ => self.words.iter().zip(&other.words).any(|(left, right)| left & right != 0),
        }
    }
}

impl Program {
    /// For each component of the graph, what the handlers of its callers may catch.
    pub fn awaited_by_components(&self, graph: &CallGraph) -> Vec<ExceptionSet> {
        let mut awaited = vec![ExceptionSet::NONE; graph.components.len()];
        for (index, component) in graph.components.iter().enumerate().rev() {
            let mut calls = Vec::new();
            for &id in component {
                self.functions[id].body.each_call(&mut |call| {
                    calls.push((graph.uses[call.callee].component, call.caught.clone()))
                });
                if graph.is_open(self, id) {
                    awaited[index] = ExceptionSet::ALL;
                }
            }
            // The component's own handlers come first, since they surround all that it calls.
            calls.iter().for_each(|(callee, caught)| awaited[*callee].add(caught));
            let own = awaited[index].clone();
            calls.iter().for_each(|(callee, _)| awaited[*callee].add(&own));
        }
        awaited
    }

    /// The set that holds a static exception.
    pub fn exception_set(&self, exception: StaticId) -> ExceptionSet {
        match self.statics[exception] {
            Static::Block(shape, _) => ExceptionSet::of_tag(self.shapes[shape].tag),
            _ => ExceptionSet::ALL,
        }
    }
}

/// For a program whose closures have been converted.
pub struct Raises {
    /// What may leave each function. Those that are mutually recursive share a set.
    functions: IndexVec<FunctionId, ExceptionSet>,
    /// What each new exception is, and what each handler receives.
    variables: FxHashMap<Var, ExceptionSet>,
}

impl Raises {
    pub fn new(program: &Program, graph: &CallGraph) -> Self {
        let functions = index_vec::index_vec![ExceptionSet::NONE; program.functions.len()];
        let mut raises = Self { functions, variables: FxHashMap::default() };
        for component in &graph.components {
            let mut set = ExceptionSet::NONE;
            for &id in component {
                set.add(&raises.block(program, &program.functions[id].body));
                if graph.deepens(program, id) {
                    set.add(&program.exception_set(Program::STACK_OVERFLOW));
                }
                if graph.is_open(program, id) {
                    set = ExceptionSet::ALL;
                }
            }
            component.iter().for_each(|&id| raises.functions[id] = set.clone());
            // Only now is it known what a handler around a recursive call receives.
            for &id in component.iter().filter(|&&id| graph.uses[id].is_recursive) {
                raises.block(program, &program.functions[id].body);
            }
        }
        raises
    }

    pub fn of_function(&self, id: FunctionId) -> &ExceptionSet {
        &self.functions[id]
    }

    /// The exceptions that raising `value` may raise.
    pub fn of_value(&self, program: &Program, value: Atom) -> ExceptionSet {
        match value {
            Atom::Static(exception) => program.exception_set(exception),
            Atom::Var(var) => self.variables.get(&var).cloned().unwrap_or(ExceptionSet::ALL),
            Atom::Constant(..) => ExceptionSet::ALL,
        }
    }

    pub fn of_operation(&self, program: &Program, binding: &Let) -> ExceptionSet {
        match binding.op {
            Op::Check(exception) => program.exception_set(exception),
            Op::Call(callee) => self.functions[callee].clone(),
            Op::NewArray(element, Placement::Heap)
                if program.short_length(element, &binding.args).is_none() =>
            {
                program.exception_set(Program::OUT_OF_MEMORY)
            }
            // `Enter` has no handler around it, and stays within its component.
            _ => ExceptionSet::NONE,
        }
    }

    /// What may leave a block.
    fn block(&mut self, program: &Program, block: &Block) -> ExceptionSet {
        let mut set = ExceptionSet::NONE;
        for statement in &block.statements {
            match statement {
                Statement::Let(Let { op: Op::New(shape, _), results, .. }) => {
                    let Shape { tag, format, .. } = program.shapes[*shape];
                    if format == Format::Extension {
                        self.variables.insert(results[0], ExceptionSet::of_tag(tag));
                    }
                }
                Statement::Let(binding) => set.add(&self.of_operation(program, binding)),
                Statement::Join(Join { body, catches: None, .. }) => {
                    set.add(&self.block(program, body))
                }
                Statement::Join(handler) => {
                    let received = self.block(program, &handler.body);
                    self.variables.insert(handler.params[0], received);
                }
            }
        }
        if let End::Raise(value, _) = block.end {
            set.add(&self.of_value(program, value));
        }
        block.end.blocks().for_each(|inner| set.add(&self.block(program, inner)));
        set
    }
}

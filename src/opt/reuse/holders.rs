//! The mutable fields that hold trees, and the code that may get to see each of them.
//!
//! ```text
//! let seen = ref Leaf                              `seen.0` is a holder
//! let count () = size !seen                        `count` reads it
//! let visit x = seen := insert x !seen             `visit` writes it, and so do its callers
//! ```

use super::trees::Trees;
use crate::ir::*;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

index_vec::define_index_type! { pub struct Holder = u32; }

#[derive(Clone, Default)]
pub struct Accesses {
    /// Includes those that are written.
    pub seen: FxHashSet<Holder>,
    pub written: FxHashSet<Holder>,
}

pub struct Holders {
    fields: FxHashMap<(Atom, ShapeId, u32), Holder>,
    functions: FxHashMap<FunctionId, Accesses>,
    raises: Raises,
    awaited: Vec<ExceptionSet>,
}

impl Holders {
    pub fn new(program: &Program, graph: &CallGraph, trees: &mut Trees) -> Self {
        let is_known = is_all_control_known(program, graph);
        let fields = if is_known { find_fields(program, graph, trees) } else { Default::default() };
        let (raises, awaited) = (Raises::new(program, graph), program.awaited_by_components(graph));
        let mut holders = Self { fields, functions: FxHashMap::default(), raises, awaited };
        for component in graph.components.iter().filter(|_| is_known) {
            let mut accesses = Accesses::default();
            for &id in component {
                holders.add_accesses(&program.functions[id].body, &mut accesses);
            }
            holders.functions.extend(component.iter().map(|&id| (id, accesses.clone())));
        }
        // This one may start at any point.
        if let Some(last_words) = holders.functions.get(&Program::UNCAUGHT) {
            holders.fields.retain(|_, holder| !last_words.seen.contains(holder));
        }
        holders
    }

    pub fn get(&self, object: Atom, shape: ShapeId, field: u32) -> Option<Holder> {
        self.fields.get(&(object, shape, field)).copied()
    }

    pub fn of_function(&self, id: FunctionId) -> Option<&Accesses> {
        self.functions.get(&id)
    }

    pub fn add_accesses(&self, block: &Block, accesses: &mut Accesses) {
        block.each_let(&mut |binding| match binding.op {
            Op::Load(shape, field) => accesses.seen.extend(self.get(binding.args[0], shape, field)),
            Op::Store(shape, field) => {
                let holder = self.get(binding.args[0], shape, field);
                accesses.seen.extend(holder);
                accesses.written.extend(holder);
            }
            Op::Call(callee) if let Some(theirs) = self.of_function(callee) => {
                accesses.seen.extend(&theirs.seen);
                accesses.written.extend(&theirs.written);
            }
            _ => {}
        });
    }

    pub fn raises(&self) -> &Raises {
        &self.raises
    }

    /// What the handlers of the callers of a component of the graph may catch.
    pub fn awaited(&self, component: usize) -> &ExceptionSet {
        &self.awaited[component]
    }
}

/// Whether calls are the only way in which other code may run in the middle of a function.
fn is_all_control_known(program: &Program, graph: &CallGraph) -> bool {
    let starts_stack = |binding: &Let| matches!(binding.op, Op::Entry(_));
    !program.is_large
        && !program.has_threads()
        && program.callback.is_none()
        && graph.indirect.is_empty()
        && !graph.functions().any(|id| program.functions[id].body.contains_let(starts_stack))
}

fn find_fields(
    program: &Program,
    graph: &CallGraph,
    trees: &mut Trees,
) -> FxHashMap<(Atom, ShapeId, u32), Holder> {
    let (mut holders, mut swapped, mut objects) = (IndexSet::new(), Vec::new(), Vec::new());
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |binding| {
            let (object, shape) = match binding.op {
                Op::New(shape, _) => (Atom::Var(binding.results[0]), shape),
                Op::Load(shape, _) | Op::Store(shape, _) => (binding.args[0], shape),
                Op::Swap(shape, _) => return swapped.push(shape),
                _ => return,
            };
            objects.push((object, shape));
            if let Op::Load(_, field) = binding.op
                && program.shapes[shape].fields[field as usize].mutable
                && matches!(program.shapes[shape].format, Format::Short | Format::Specialised)
                && trees.classes.contains_key(&binding.results[0])
            {
                holders.insert((trees.class_of_object(object), shape, field));
            }
        });
    }
    for &id in &graph.statics {
        if let Static::Block(shape, _) = program.statics[id] {
            objects.push((Atom::Static(id), shape));
        }
    }
    objects.retain(|(_, shape)| program.shapes[*shape].is_mutable() && !swapped.contains(shape));
    let mut fields = FxHashMap::default();
    for (object, shape) in objects {
        for field in 0..program.shapes[shape].fields.len() as u32 {
            let index = holders.get_index_of(&(trees.class_of_object(object), shape, field));
            fields.extend(index.map(|index| ((object, shape, field), Holder::new(index))));
        }
    }
    fields
}

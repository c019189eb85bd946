//! Gives a large program one copy of code that is the same for several types.
//!
//! Each instance of a polymorphic function or a functor is a copy, but many differ only in the
//! names of their types. So shapes that have one name and one layout become one shape, and then
//! functions with equal bodies become one function. Callees go first, which makes callers equal.
//!
//! ```text
//! let length/1 (l) = .. l.1 ..     on string list          let length/1 (l) = ..
//! let length/2 (l) = .. l.1 ..     on tree list      =>
//! length/1 (a) + length/2 (b)                              length/1 (a) + length/1 (b)
//! ```
//!
//! Small programs keep their copies, since analyses know more about code that has fewer callers.

use super::Options;
use crate::ir::*;
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{Hash, Hasher};

pub fn run(program: &mut Program, _: &Options) {
    if !program.is_large {
        return;
    }
    let graph = CallGraph::new(program);
    let shapes = first_of_each_shape(program);
    let functions = program.functions.indices().collect();
    let mut sharer = Sharer { program, shapes, functions, constants: Default::default() };
    let mut originals = FxHashMap::<Vec<u8>, &[FunctionId]>::default();
    for component in &graph.components {
        let known_constants = sharer.constants.len();
        component.iter().for_each(|&id| sharer.redirect_function(id));
        if let Some(key) = key(sharer.program, &graph, component) {
            let original = *originals.entry(key).or_insert(component);
            for (&copy, &original) in component.iter().zip(original) {
                sharer.functions[copy] = original;
            }
            if original != component {
                // These may hold closures of the copies.
                sharer.constants.truncate(known_constants);
            }
        }
    }
    for &id in &graph.statics {
        sharer.program.statics[id] = sharer.redirected(id);
    }
}

/// Shapes of different names stay apart, so that a store to one still cannot change the other.
fn first_of_each_shape(program: &Program) -> IndexVec<ShapeId, ShapeId> {
    let mut firsts = FxHashMap::default();
    let shapes = program.shapes.iter_enumerated();
    let first = shapes.map(|(id, shape)| {
        let key = (&shape.name, shape.tag, shape.format, &shape.fields, program.is_knotted(id));
        if matches!(shape.format, Format::Specialised | Format::Short) {
            *firsts.entry(key).or_insert(id)
        } else {
            id
        }
    });
    first.collect()
}

struct Sharer<'a> {
    program: &'a mut Program,
    /// What stands for each shape, function and constant from now on.
    shapes: IndexVec<ShapeId, ShapeId>,
    functions: IndexVec<FunctionId, FunctionId>,
    constants: IndexMap<StaticId, Atom, FxBuildHasher>,
}

impl Sharer<'_> {
    fn redirect_function(&mut self, id: FunctionId) {
        let mut body = std::mem::take(&mut self.program.functions[id].body);
        body.each_use_mut(&mut |atom| self.redirect_atom(atom));
        body.each_let_mut(&mut |binding| {
            if let Some(shape) = binding.op.shape_mut() {
                *shape = self.shapes[*shape];
            } else if let Op::Call(callee) | Op::Closure(callee, _) = &mut binding.op {
                *callee = self.functions[*callee];
            }
        });
        self.program.functions[id].body = body;
    }

    fn redirect_atom(&mut self, atom: &mut Atom) {
        let Atom::Static(id) = *atom else { return };
        if let Some(&known) = self.constants.get(&id) {
            *atom = known;
            return;
        }
        if self.program.is_interned(id) {
            let object = self.redirected(id);
            *atom = self.program.intern(object);
        }
        self.constants.insert(id, *atom);
    }

    fn redirected(&mut self, id: StaticId) -> Static {
        let mut object = self.program.statics[id].clone();
        match &mut object {
            Static::Block(shape, fields) => {
                *shape = self.shapes[*shape];
                fields.iter_mut().flatten().for_each(|atom| self.redirect_atom(atom))
            }
            Static::Table(_, _, items) => items.iter_mut().for_each(|it| self.redirect_atom(it)),
            Static::Closure(function, _, captured) => {
                *function = self.functions[*function];
                captured.iter_mut().for_each(|atom| self.redirect_atom(atom));
            }
            Static::Array(..) | Static::String(_) | Static::Code(_) => {}
        }
        object
    }
}

/// Bytes that are equal for two groups of functions only if one can stand for the other.
fn key(program: &Program, graph: &CallGraph, component: &[FunctionId]) -> Option<Vec<u8>> {
    let members = component.iter().copied().zip(0..).collect();
    let (bytes, variables, labels) = Default::default();
    let mut key = Key { program, members, bytes, variables, labels };
    for &id in component {
        let function = &program.functions[id];
        // Passes rely on each of these running once.
        if function.role == Role::TopLevel {
            return None;
        }
        // `==` tells apart the closures of two definitions, even if they do the same.
        let may_be_compared = program.compares_closures && graph.uses[id].escapes;
        key.add(may_be_compared.then_some(function.span));
        key.add((
            std::mem::discriminant(&function.role),
            function.inline as u8,
            function.is_tail_mod_cons,
            function.resumes_last,
        ));
        key.add(&function.results);
        key.bind(&function.params);
        key.block(&function.body);
    }
    Some(key.bytes.0)
}

/// Keeps all that it is given, where a hasher would keep a summary.
#[derive(Default)]
struct Recorder(Vec<u8>);

impl Hasher for Recorder {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and the numbers of variants, which are nearly always small.
    fn write_usize(&mut self, number: usize) {
        match u8::try_from(number) {
            Ok(byte) if byte < u8::MAX => self.0.push(byte),
            _ => self.0.extend([u8::MAX].into_iter().chain(number.to_le_bytes())),
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("only the bytes are used")
    }
}

/// Writes out code with its variables, its labels and its own functions numbered from zero.
struct Key<'a> {
    program: &'a Program,
    members: FxHashMap<FunctionId, u32>,
    bytes: Recorder,
    variables: FxHashMap<Var, u32>,
    labels: FxHashMap<Label, u32>,
}

impl Key<'_> {
    fn add(&mut self, item: impl Hash) {
        item.hash(&mut self.bytes);
    }

    fn bind(&mut self, vars: &[Var]) {
        self.add(vars.len());
        for &var in vars {
            self.variables.insert(var, self.variables.len() as u32);
            self.add(self.program.variables[var].kind);
        }
    }

    fn bind_label(&mut self, label: Label) {
        self.labels.insert(label, self.labels.len() as u32);
    }

    fn function(&mut self, id: FunctionId) {
        self.add(self.members.get(&id).copied().ok_or(id));
    }

    fn atoms(&mut self, atoms: &[Atom]) {
        self.add(atoms.len());
        for &atom in atoms {
            match atom {
                Atom::Var(var) => self.add((b'v', self.variables[&var])),
                // A function may mention its own closure.
                Atom::Static(id)
                    if let Static::Closure(function, awaited, captured) =
                        &self.program.statics[id]
                        && self.program.is_interned(id) =>
                {
                    self.add((b'f', awaited, captured));
                    self.function(*function);
                }
                _ => self.add((b'c', atom)),
            }
        }
    }

    fn block(&mut self, block: &Block) {
        self.add(block.statements.len());
        for statement in &block.statements {
            self.add(std::mem::discriminant(statement));
            match statement {
                Statement::Let(binding) => self.operation(binding),
                Statement::Join(join) => {
                    self.add(&join.catches);
                    self.bind_label(join.label);
                    self.block(&join.body);
                }
            }
            self.bind(statement.bound());
        }
        self.add(std::mem::discriminant(&block.end));
        self.atoms(block.end.operands());
        match &block.end {
            End::Jump(label, _) => self.add(self.labels[label]),
            End::Switch(switch) => {
                self.add(switch.cases.len());
                switch.cases.iter().for_each(|(value, _)| self.add(value));
            }
            End::Loop(repeat) => {
                self.bind_label(repeat.label);
                self.bind(&repeat.params);
            }
            End::Return(_) | End::Raise(..) | End::Unreachable => {}
        }
        block.end.blocks().for_each(|inner| self.block(inner));
    }

    fn operation(&mut self, Let { op, args, span, .. }: &Let) {
        self.add(std::mem::discriminant(op));
        match op {
            Op::Call(callee) => self.function(*callee),
            Op::Closure(function, awaited) => {
                self.function(*function);
                self.add(awaited);
            }
            _ => self.add(op),
        }
        // A check that fails says where it is.
        if matches!(op, Op::Check(_)) {
            self.add(span);
        }
        self.atoms(args);
    }
}

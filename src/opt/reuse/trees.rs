//! The variables that hold lists and trees, and how long each keeps what it is given.
//!
//! ```text
//! let size (t) = .. size (t.0) + size (t.1) ..       `t` only borrows its tree, until the return
//! let left (t) = return t.0                          `t` keeps some of it for ever
//! ```

use crate::ir::*;
use crate::opt::analysis::flow::{Class, Flow};
use rustc_hash::{FxHashMap, FxHashSet};

/// How deeply a block lies in its function. What lasts for a depth ends when control leaves that block.
pub type Depth = u32;
pub const FOR_EVER: Depth = 0;
pub const BODY: Depth = 1;

pub struct Trees {
    flow: Flow,
    /// Has only the variables of classes whose objects hold others of the same class.
    pub classes: FxHashMap<Var, Class>,
    /// The shapes of those objects.
    pub shapes: FxHashSet<ShapeId>,
    /// How long the value of a variable, or some part of it, may stay in use.
    lifetimes: FxHashMap<Var, Depth>,
    /// The others at most fill in an unfinished block.
    readers: FxHashSet<Var>,
    /// The variables of its own function that each variable gives its value to, or a branch of it.
    heirs: FxHashMap<Var, Vec<Var>>,
    statics: FxHashMap<(Class, ShapeId), Vec<StaticId>>,
    /// The fields in which the objects of each such class hold the others.
    branches: FxHashMap<Class, FxHashSet<(ShapeId, u32)>>,
}

/// The variables that each variable gets its value from, and whether through a call.
type Sources = FxHashMap<Var, Vec<(Var, bool)>>;

impl Trees {
    pub fn new(program: &Program, graph: &CallGraph) -> Self {
        let (classes, shapes, lifetimes, readers, heirs, statics, branches) = Default::default();
        let flow = Flow::new(program, graph);
        let mut trees =
            Self { flow, classes, shapes, lifetimes, readers, heirs, statics, branches };
        trees.find_classes(program, graph);
        for &id in &graph.statics {
            if let Static::Block(shape, _) = program.statics[id] {
                let class = trees.flow.class(Atom::Static(id)).expect("an object has a class");
                trees.statics.entry((class, shape)).or_default().push(id);
            }
        }
        let mut sources = Sources::default();
        for id in graph.functions() {
            let body = &program.functions[id].body;
            let (definitions, labels) = (body.definitions(), FxHashMap::default());
            Survey { program, trees: &mut trees, sources: &mut sources, definitions, labels }
                .block(body, BODY);
        }
        trees.spread(&sources);
        trees
    }

    pub fn class(&self, atom: Atom) -> Option<Class> {
        self.classes.get(&atom.var()?).copied()
    }

    /// For any object, be it a tree or not.
    pub fn class_of_object(&mut self, object: Atom) -> Option<Class> {
        self.flow.class(object)
    }

    pub fn statics(&self, kind: (Class, ShapeId)) -> &[StaticId] {
        self.statics.get(&kind).map_or(&[], Vec::as_slice)
    }

    /// Whether the library's trees of this class get no shared part from the library: neither a
    /// static node, nor an entry that is itself such a tree, as in a trie.
    pub fn has_only_own_nodes(&self, class: Class) -> bool {
        let branches = &self.branches[&class];
        branches.len() <= 2 && branches.iter().all(|it| self.statics((class, it.0)).is_empty())
    }

    /// A variable, and all in its function that may get some of its tree from it.
    pub fn with_heirs(&self, var: Var) -> FxHashSet<Var> {
        let (mut found, mut pending) = (FxHashSet::from_iter([var]), vec![var]);
        while let Some(var) = pending.pop() {
            let heirs = self.heirs.get(&var).into_iter().flatten();
            pending.extend(heirs.filter(|&&heir| found.insert(heir)));
        }
        found
    }

    pub fn lifetime(&self, var: Var) -> Depth {
        self.lifetimes.get(&var).copied().unwrap_or(Depth::MAX)
    }

    pub fn is_reader(&self, var: Var) -> bool {
        self.readers.contains(&var)
    }

    /// Whether a pointer that this field holds is part of the same tree as its object.
    pub fn is_branch(&self, program: &Program, op: &Op, object: Atom, child: Atom) -> bool {
        is_fixed_field(program, op)
            && self.class(object).is_some_and(|class| self.class(child) == Some(class))
    }

    fn find_classes(&mut self, program: &Program, graph: &CallGraph) {
        for id in graph.functions() {
            program.functions[id].body.each_let(&mut |binding| {
                if let Op::Load(shape, field) = binding.op
                    && is_fixed_field(program, &binding.op)
                    && let Some(class) = self.flow.class(binding.args[0])
                    && self.flow.class(Atom::Var(binding.results[0])) == Some(class)
                {
                    self.branches.entry(class).or_default().insert((shape, field));
                    self.shapes.insert(shape);
                }
            });
        }
        for function in graph.functions().map(|id| &program.functions[id]) {
            let mut add = |var| {
                let class =
                    self.flow.class(Atom::Var(var)).filter(|it| self.branches.contains_key(it));
                self.classes.extend(class.map(|class| (var, class)));
            };
            function.params.iter().for_each(|&var| add(var));
            function.body.each_bound(&mut add);
        }
    }

    /// A value lasts as long as any variable that it flows to, and is read if one of those is.
    fn spread(&mut self, sources: &Sources) {
        let mut pending: Vec<_> = self.lifetimes.keys().chain(&self.readers).copied().collect();
        while let Some(var) = pending.pop() {
            let (lifetime, is_reader) = (self.lifetime(var), self.is_reader(var));
            for &(source, is_argument) in sources.get(&var).into_iter().flatten() {
                let outlasts_call = !is_argument || lifetime == FOR_EVER;
                let is_longer = outlasts_call && lifetime < self.lifetime(source);
                if is_longer {
                    self.lifetimes.insert(source, lifetime);
                }
                let is_new_reader = is_reader && self.readers.insert(source);
                pending.extend((is_longer || is_new_reader).then_some(source));
            }
        }
    }
}

/// Whether an operation reads or fills in an immutable field of a specialised constructor.
pub fn is_fixed_field(program: &Program, op: &Op) -> bool {
    let (&Op::Load(shape, field) | &Op::Store(shape, field)) = op else { return false };
    let shape = &program.shapes[shape];
    shape.format == Format::Short && !shape.fields[field as usize].mutable
}

struct Survey<'a> {
    program: &'a Program,
    trees: &'a mut Trees,
    sources: &'a mut Sources,
    definitions: FxHashMap<Var, &'a Let>,
    labels: FxHashMap<Label, &'a [Var]>,
}

impl<'a> Survey<'a> {
    fn block(&mut self, block: &'a Block, depth: Depth) {
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.operation(binding),
                Statement::Join(join) => {
                    self.declare(join.label, &join.params, depth);
                    self.block(&join.body, depth + 1);
                }
            }
        }
        match &block.end {
            End::Jump(label, values) => self.pass(values, self.labels[label], false),
            End::Loop(repeat) => {
                self.declare(repeat.label, &repeat.params, depth + 1);
                self.pass(&repeat.initial, &repeat.params, false);
            }
            End::Switch(switch) => self.read(&[switch.on]),
            end => self.keep(end.operands()),
        }
        block.end.blocks().for_each(|inner| self.block(inner, depth + 1));
    }

    fn operation(&mut self, Let { op, args, results, .. }: &Let) {
        let is_unfinished = |atom: &Atom| {
            let definition = atom.var().and_then(|var| self.definitions.get(&var));
            matches!(definition, Some(Let { op: Op::New(_, Placement::Unfinished), .. }))
        };
        match *op {
            Op::Call(callee) => self.pass(args, &self.program.functions[callee].params, true),
            Op::Store(..) if is_fixed_field(self.program, op) => self.keep(&args[1..]),
            // This is how a loop that builds a list tells its first round.
            Op::Compare(_) if args.iter().any(is_unfinished) => {}
            Op::Load(..) => {
                self.read(args);
                if self.trees.is_branch(self.program, op, args[0], Atom::Var(results[0])) {
                    self.pass(args, results, false);
                }
            }
            _ if only_looks(op) => self.read(args),
            _ => self.keep(args),
        }
    }

    fn declare(&mut self, label: Label, params: &'a [Var], depth: Depth) {
        self.labels.insert(label, params);
        let trees = params.iter().filter(|param| self.trees.classes.contains_key(param));
        self.trees.lifetimes.extend(trees.map(|&param| (param, depth)));
    }

    fn pass(&mut self, values: &[Atom], params: &[Var], is_argument: bool) {
        for (&value, &param) in values.iter().zip(params) {
            if let Some(var) = value.var().filter(|_| self.trees.class(value).is_some()) {
                self.sources.entry(param).or_default().push((var, is_argument));
                self.trees.heirs.entry(var).or_default().extend((!is_argument).then_some(param));
            }
        }
    }

    fn read(&mut self, values: &[Atom]) {
        let vars = values.iter().filter_map(|atom| atom.var());
        self.trees.readers.extend(vars.filter(|var| self.trees.classes.contains_key(var)));
    }

    fn keep(&mut self, values: &[Atom]) {
        self.read(values);
        let vars = values.iter().filter_map(|atom| atom.var());
        let trees = vars.filter(|var| self.trees.classes.contains_key(var));
        self.trees.lifetimes.extend(trees.map(|var| (var, FOR_EVER)));
    }
}

/// Whether an operation neither keeps a pointer that it is given, nor follows it to another.
pub fn only_looks(op: &Op) -> bool {
    matches!(op, Op::Tag(_) | Op::IsImmediate | Op::Compare(_) | Op::Convert(_) | Op::Prefetch)
}

//! Gives a fixed address to the small arrays and shared blocks that the top level allocates outside
//! any loop. Their lengths become constants, and LLVM sees that they alias nothing else. Also drops
//! writes to globals that nothing reads. If the program can tell when an object dies, those writes
//! stay, and only what a global holds for ever gets an address.
//!
//! ```text
//! let v = new array 3 in               static @array = array of 3
//! @v.0 <- v;                     =>    @v.0 <- @array;
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// Larger arrays stay in the heap, which can free them and gives them huge pages.
const MOST_ATOMS: i64 = 1 << 15;
/// Every collection scans the pointers of static objects.
const MOST_ATOMS_WITH_POINTERS: i64 = 512;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut read = FxHashSet::default();
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |binding| {
            if let Op::Load(shape, field) | Op::Swap(shape, field) = binding.op {
                read.insert((shape, field));
            }
        });
    }
    // A uniform field may be read through any shape.
    for (id, shape) in program.shapes.iter_enumerated().filter(|(_, shape)| shape.is_uniform()) {
        read.extend((0..shape.fields.len() as u32).map(|field| (id, field)));
    }
    let observes_deaths = program.observes_deaths;
    let is_unread = |statement: &Statement| match statement {
        _ if observes_deaths => false,
        Statement::Let(Let { op: Op::Store(shape, field), args, .. }) => {
            args[0].is_known() && !read.contains(&(*shape, *field))
        }
        _ => false,
    };
    for id in graph.functions() {
        if program.functions[id].role == Role::TopLevel {
            program.edit(id, |program, body| {
                body.each_block_mut(&mut |block| {
                    block.statements.retain(|statement| !is_unread(statement))
                });
                let mut placer =
                    Placer { program, shared: Default::default(), addresses: Default::default() };
                placer.block(body);
                body.substitute(&placer.addresses);
            });
        }
    }
}

struct Placer<'a> {
    program: &'a mut Program,
    /// The variables that are stored in static blocks.
    shared: FxHashSet<Var>,
    addresses: FxHashMap<Var, Atom>,
}

impl Placer<'_> {
    /// Goes backwards, so as to meet a store before the allocation of what it stores.
    fn block(&mut self, block: &mut Block) {
        if let End::Switch(_) = block.end {
            block.end.blocks_mut().for_each(|case| self.block(case));
        }
        for mut statement in std::mem::take(&mut block.statements).into_iter().rev() {
            match &mut statement {
                Statement::Join(join) => self.block(&mut join.body),
                Statement::Let(binding) => {
                    if let Some(stores) = self.place(binding) {
                        block.statements.extend(stores);
                        continue;
                    }
                }
            }
            block.statements.push(statement);
        }
        block.statements.reverse();
    }

    fn note_store(&mut self, shape: ShapeId, field: usize, value: Atom) {
        if !(self.program.observes_deaths && self.program.shapes[shape].fields[field].mutable) {
            self.shared.extend(value.var());
        }
    }

    /// Makes an allocation static if it can be, and returns the stores that then fill it in.
    fn place(&mut self, binding: &Let) -> Option<Vec<Statement>> {
        let object = match (&binding.op, &binding.args[..]) {
            (&Op::Store(shape, field), &[Atom::Static(_), value]) => {
                self.note_store(shape, field as usize, value);
                return None;
            }
            (Op::NewArray(..), _)
                if self.program.observes_deaths && !self.shared.contains(&binding.results[0]) =>
            {
                return None;
            }
            (&Op::NewArray(element, Placement::Heap), &[Atom::Constant(_, length)]) => {
                let kinds = &self.program.elements[element].kinds;
                let limit = if kinds.contains(&Kind::Pointer) {
                    MOST_ATOMS_WITH_POINTERS
                } else {
                    MOST_ATOMS
                };
                (0..=limit / kinds.len().max(1) as i64)
                    .contains(&length)
                    .then_some(Static::Array(element, length))?
            }
            (&Op::New(shape, Placement::Heap), fields)
                if self.shared.contains(&binding.results[0]) =>
            {
                Static::Block(
                    shape,
                    fields.iter().map(|field| field.is_known().then_some(*field)).collect(),
                )
            }
            _ => return None,
        };
        let address = Atom::Static(self.program.statics.push(object));
        self.addresses.insert(binding.results[0], address);
        let Op::New(shape, _) = binding.op else { return Some(Vec::new()) };
        let mut stores = Vec::new();
        for (field, &value) in binding.args.iter().enumerate().filter(|(_, it)| !it.is_known()) {
            self.note_store(shape, field, value);
            let (op, args) = (Op::Store(shape, field as u32), smallvec![address, value]);
            stores.push(Statement::Let(Let { results: smallvec![], op, args, span: binding.span }));
        }
        Some(stores)
    }
}

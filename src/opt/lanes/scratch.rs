//! Finds the small arrays and records that a round uses as working space. Each lane can have its
//! own copy of such *cells*, as long as it writes one before it uses what the cell holds.
//!
//! `doubts.rs` proves that where it can, and `private.rs` tracks the other cells as the lanes run.

use super::flatten::Flat;
use super::memory::{Footprint, Memory};
use super::{Site, doubts};
use crate::ir::*;
use crate::opt::analysis::flow::{Class, Flow};
use crate::opt::locals::escaping_variables;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

const MOST_CELLS_IN_OBJECT: i64 = 16;

/// A field, or an atom of an element.
#[derive(PartialEq)]
pub struct Cell {
    pub object: Atom,
    pub read: Op,
    pub index: Option<i64>,
    pub kind: Kind,
}

pub struct Object {
    pub pointer: Atom,
    /// With none, each round makes the object, and no other pointer leads to it.
    pub class: Option<Class>,
    pub length: Option<i64>,
}

pub type Cells = BTreeSet<usize>;

#[derive(Default)]
pub struct Scratch {
    pub objects: Vec<Object>,
    pub cells: Vec<Cell>,
    /// The reads that may find what an earlier round left.
    pub doubtful_reads: FxHashSet<Var>,
    /// For each cell that is tracked: the cells whose old contents it may hold.
    pub origins: FxHashMap<usize, Cells>,
    /// For each inner loop: the cells whose contents may be used by a round that did not write them.
    pub kept_by_loop: FxHashMap<Label, Cells>,
    /// The cells whose contents outlast the round.
    pub lasting: Cells,
    /// The block that holds a lane's cells, and then where the contents of each came from.
    pub block: Option<(Var, ShapeId)>,
}

/// The cells of an object that this made, and its length if it is an array.
fn cells_made_by(
    program: &Program,
    object: Atom,
    op: &Op,
    args: &[Atom],
) -> Option<(Vec<Cell>, Option<i64>)> {
    match (op, args) {
        (&Op::New(shape, _), _) if !program.shapes[shape].is_uniform() => {
            let cell =
                |(field, kind)| Cell { object, read: Op::Load(shape, field), index: None, kind };
            Some(((0..).zip(program.shapes[shape].kinds()).map(cell).collect(), None))
        }
        (&Op::NewArray(element, _), &[Atom::Constant(_, length @ ..=MOST_CELLS_IN_OBJECT)])
            if !program.elements[element].is_uniform() =>
        {
            let parts = (0..).zip(program.elements[element].kinds.clone());
            let cell = |(index, (part, kind))| Cell {
                object,
                read: Op::Get(element, part),
                index: Some(index),
                kind,
            };
            Some((itertools::iproduct!(0..length, parts).map(cell).collect(), Some(length)))
        }
        _ => None,
    }
}

impl Scratch {
    /// None of `shared` will be among the objects.
    pub fn new(
        program: &mut Program,
        flow: &mut Flow,
        site: Site,
        flat: &Flat,
        memory: &Memory,
        shared: &[Atom],
    ) -> Self {
        let mut scratch = Self::default();
        scratch.add_locals(program, flat, shared);
        if !program.has_threads() {
            scratch.add_lasting_objects(program, flow, site, memory, shared);
        }
        if let Some(carrier) = doubts::find(program, flow, flat, &mut scratch) {
            return Self::new(program, flow, site, flat, memory, &[shared, &[carrier]].concat());
        }
        scratch.find_lasting(program, flow, site, flat);
        if !scratch.cells.is_empty() {
            let origins = scratch.cells.iter().map(|_| Kind::Int);
            let kinds: Vec<_> = scratch.cells.iter().map(|cell| cell.kind).chain(origins).collect();
            let shape = program.shapes.push(Shape::new("scratch".into(), 0, &kinds, true));
            scratch.block = Some((program.new_var(Kind::Pointer), shape));
        }
        scratch
    }

    pub fn object(&self, pointer: Atom) -> Option<&Object> {
        self.objects.iter().find(|object| object.pointer == pointer)
    }

    pub fn class_of(&self, cell: &Cell) -> Option<Class> {
        self.object(cell.object)?.class
    }

    /// The cells that an access may be to.
    pub fn cells_of(&self, flow: &mut Flow, Let { op, args, .. }: &Let) -> Cells {
        let read = op.as_read();
        if self.cells.is_empty() || !matches!(read, Op::Load(..) | Op::Get(..)) {
            return Cells::new();
        }
        let is_known = args[0].is_known() || self.object(args[0]).is_some();
        let class = flow.class(args[0]).filter(|_| !is_known);
        let may_be = |cell: &Cell| {
            let is_in_class = class.is_some() && self.class_of(cell) == class;
            let has_index = |index| args[1].constant().is_none_or(|constant| constant == index);
            cell.read == read
                && (cell.object == args[0] || is_in_class)
                && cell.index.is_none_or(has_index)
        };
        (0..self.cells.len()).filter(|&number| may_be(&self.cells[number])).collect()
    }

    /// The cell that an access is sure to be to.
    pub fn only_cell_of(&self, flow: &mut Flow, binding: &Let) -> Option<usize> {
        let number = self.cells_of(flow, binding).pop_first()?;
        let cell = &self.cells[number];
        let is_sure =
            cell.object == binding.args[0] && (cell.index.is_none() || binding.args[1].is_known());
        is_sure.then_some(number)
    }

    fn add_locals(&mut self, program: &Program, flat: &Flat, shared: &[Atom]) {
        let escaping = escaping_variables(&flat.live);
        flat.live.each_let(&mut |Let { op, args, results, .. }| {
            if let [var] = results[..]
                && !escaping.contains(&var)
                && !shared.contains(&Atom::Var(var))
                && let Some((cells, length)) = cells_made_by(program, Atom::Var(var), op, args)
            {
                self.objects.push(Object { pointer: Atom::Var(var), class: None, length });
                self.cells.extend(cells);
            }
        });
    }

    /// Takes each class whose objects the loop writes to by name alone.
    fn add_lasting_objects(
        &mut self,
        program: &Program,
        flow: &mut Flow,
        site: Site,
        memory: &Memory,
        shared: &[Atom],
    ) {
        let mut stores: indexmap::IndexMap<Class, Vec<&Let>> = Default::default();
        for (&(class, _), found) in &memory.stores {
            let is_lasting = |store: &&Let| self.object(store.args[0]).is_none();
            stores.entry(class).or_default().extend(found.iter().filter(is_lasting));
        }
        let outside = program.functions[site.function].body.definitions();
        let cells_of = |object: Atom| match object {
            Atom::Var(var) => {
                outside.get(&var).and_then(|it| cells_made_by(program, object, &it.op, &it.args))
            }
            Atom::Static(id) => match program.statics[id] {
                Static::Block(shape, _) => {
                    cells_made_by(program, object, &Op::New(shape, Placement::Heap), &[])
                }
                Static::Array(element, length) => cells_made_by(
                    program,
                    object,
                    &Op::NewArray(element, Placement::Heap),
                    &[Atom::int(length)],
                ),
                _ => None,
            },
            Atom::Constant(..) => None,
        };
        for (class, stores) in stores {
            let is_named = |store: &&Let| {
                !shared.contains(&store.args[0]) && cells_of(store.args[0]).is_some()
            };
            if !stores.iter().all(is_named) || memory.hidden.may_touch(flow, class) {
                continue;
            }
            for Let { op, args, .. } in stores {
                let (mut cells, length) = cells_of(args[0]).expect("it is named");
                if self.object(args[0]).is_none() {
                    self.objects.push(Object { pointer: args[0], class: Some(class), length });
                }
                let has_index = |index| args[1].constant().is_none_or(|constant| constant == index);
                cells.retain(|cell| cell.read == op.as_read() && cell.index.is_none_or(has_index));
                cells.retain(|cell| !self.cells.contains(cell));
                self.cells.extend(cells);
            }
        }
    }

    /// A cell lasts if a later round, or any code outside the loop, may read it.
    fn find_lasting(&mut self, program: &Program, flow: &mut Flow, site: Site, flat: &Flat) {
        if self.objects.iter().all(|object| object.class.is_none()) {
            return;
        }
        let (mut elsewhere, mut around) =
            (Footprint::default(), program.functions[site.function].body.clone());
        around.each_block_mut(&mut |block| {
            if matches!(&block.end, End::Loop(repeat) if repeat.label == site.repeat.label) {
                block.end = End::Unreachable;
            }
        });
        elsewhere.skip(site.function);
        let entries =
            [Program::MAIN, Program::UNCAUGHT].into_iter().filter(|&id| id != site.function);
        for block in
            entries.map(|id| &program.functions[id].body).chain([&around]).chain(&flat.doomed)
        {
            elsewhere.add_block(program, flow, block);
        }
        for (number, cell) in self.cells.iter().enumerate() {
            let Some(class) = self.class_of(cell) else { continue };
            if self.origins.contains_key(&number) || elsewhere.may_read(flow, class) {
                self.lasting.insert(number);
                self.origins.entry(number).or_default().insert(number);
            }
        }
    }
}

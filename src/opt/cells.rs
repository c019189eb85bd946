//! A mutable block that never leaves its function becomes plain variables. Each join or loop that
//! writes to it passes the new contents as an argument.
//!
//! ```text
//! let i = new ref {0} in                   loop again (i = 0)
//! loop again ()                      =>      if i < n then jump again (i + 1)
//!   if i.0 < n then                          else return i
//!     i.0 <- i.0 + 1; jump again ()
//!   else return i.0
//! ```

use super::Options;
use super::locals::escaping_variables;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// A block, and one of its fields.
type Slot = (Var, u32);

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        program.edit(id, |program, body| {
            let cells = find_cells(program, body);
            if cells.is_empty() {
                return;
            }
            let (carried, contents, loaded) = Default::default();
            let mut promoter = Promoter { program, cells, carried, contents, loaded };
            promoter.find_writes(body);
            promoter.block(body);
            body.substitute(&promoter.loaded);
        });
    }
}

fn find_cells(program: &Program, body: &Block) -> FxHashSet<Var> {
    let mut shapes = FxHashMap::default();
    body.each_let(&mut |binding| match (&binding.op, binding.args.first()) {
        (&Op::New(shape, _), _) if program.shapes[shape].is_mutable() => {
            _ = shapes.insert(binding.results[0], shape)
        }
        // Code that never runs may take the block for another constructor's.
        (Op::Load(shape, _) | Op::Store(shape, _), Some(Atom::Var(block)))
            if shapes.get(block) != Some(shape) =>
        {
            _ = shapes.remove(block)
        }
        // A uniform block may also be indexed.
        (Op::Get(..) | Op::Set(..) | Op::Length(_), Some(Atom::Var(block))) => {
            _ = shapes.remove(block)
        }
        _ => {}
    });
    let escaping = if shapes.is_empty() { FxHashSet::default() } else { escaping_variables(body) };
    shapes.into_keys().filter(|cell| !escaping.contains(cell)).collect()
}

struct Promoter<'a> {
    program: &'a mut Program,
    cells: FxHashSet<Var>,
    /// The slots from outside each join or loop that it writes to.
    carried: FxHashMap<Label, BTreeSet<Slot>>,
    contents: rpds::HashTrieMap<Slot, Atom>,
    loaded: FxHashMap<Var, Atom>,
}

impl Promoter<'_> {
    fn cell(&self, atom: Atom) -> Option<Var> {
        atom.var().filter(|var| self.cells.contains(var))
    }

    fn find_writes(&mut self, block: &Block) -> BTreeSet<Slot> {
        let mut written: BTreeSet<_> =
            block.end.blocks().flat_map(|it| self.find_writes(it)).collect();
        if let End::Loop(repeat) = &block.end {
            self.carried.insert(repeat.label, written.clone());
        }
        for statement in block.statements.iter().rev() {
            match statement {
                Statement::Let(Let { op: Op::Store(_, field), args, .. }) => {
                    written.extend(self.cell(args[0]).map(|cell| (cell, *field)));
                }
                Statement::Let(Let { op: Op::New(..), args, results, .. }) => {
                    (0..args.len() as u32)
                        .for_each(|field| _ = written.remove(&(results[0], field)));
                }
                Statement::Let(_) => {}
                Statement::Join(join) => {
                    let inner = self.find_writes(&join.body);
                    if join.catches.is_some() {
                        // An exception carries nothing else, so these stay in memory.
                        inner.iter().for_each(|(cell, _)| _ = self.cells.remove(cell));
                    }
                    written.extend(&inner);
                    self.carried.insert(join.label, inner);
                }
            }
        }
        written
    }

    fn slots(&self, label: Label) -> Vec<Slot> {
        self.carried[&label].iter().copied().filter(|(cell, _)| self.cells.contains(cell)).collect()
    }

    fn send(&self, label: Label, values: &mut Atoms) {
        values.extend(self.slots(label).iter().map(|slot| self.contents[slot]));
    }

    fn receive(&mut self, label: Label, params: &mut Vars) {
        for slot in self.slots(label) {
            let param = self.program.new_var(self.program.kind(self.contents[&slot]));
            self.program.variables[param].name = self.program.variables[slot.0].name.clone();
            self.contents.insert_mut(slot, Atom::Var(param));
            params.push(param);
        }
    }

    fn write(&mut self, slot: Slot, value: Atom) {
        let value = value.var().and_then(|var| self.loaded.get(&var)).map_or(value, |&it| it);
        self.contents.insert_mut(slot, value);
    }

    /// Does an operation on a cell, or tells that this is none.
    fn perform(&mut self, Let { op, args, results, .. }: &Let) -> Option<()> {
        match *op {
            Op::New(..) => {
                let cell = self.cell(Atom::Var(results[0]))?;
                (0..).zip(args).for_each(|(field, &value)| self.write((cell, field), value));
            }
            Op::Store(_, field) => self.write((self.cell(args[0])?, field), args[1]),
            Op::Load(_, field) => {
                let value = self.contents[&(self.cell(args[0])?, field)];
                self.loaded.insert(results[0], value);
            }
            _ => return None,
        }
        Some(())
    }

    fn block(&mut self, block: &mut Block) {
        let outer = self.contents.clone();
        block.statements.retain_mut(|statement| match statement {
            Statement::Let(binding) => self.perform(binding).is_none(),
            Statement::Join(join) => {
                self.block(&mut join.body);
                self.receive(join.label, &mut join.params);
                true
            }
        });
        match &mut block.end {
            End::Jump(label, values) => self.send(*label, values),
            End::Loop(repeat) => {
                self.send(repeat.label, &mut repeat.initial);
                self.receive(repeat.label, &mut repeat.params);
            }
            _ => {}
        }
        block.end.blocks_mut().for_each(|inner| self.block(inner));
        self.contents = outer;
    }
}

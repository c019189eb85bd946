//! Parts a round into the code that runs ahead and the rest, which keeps its order.
//!
//! A statement runs ahead if it uses nothing from earlier rounds and changes only scratch. The
//! branches and joins around such statements appear on both sides.
//!
//! ```text
//! if i < n then                    ahead: if i < n then results.(lane) <- f (i)
//!   let y = f (i) in        =>
//!   jump again (i + 1, s +. y)     rest:  if i < n then jump again (i + 1, s +. results.(lane))
//! ```

mod ahead;
mod ends;
mod ordered;

pub use ends::with_one_exit;

use super::flatten::Flat;
use super::memory::{Footprint, Location, Memory};
use super::rounds::{Rounds, Rule};
use super::scratch::{Cells, Scratch};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::speculate;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Split {
    /// This ends by jumping to `done`.
    pub ahead: Block,
    pub done: Label,
    pub rest: Block,
    /// The arrays that pass results from one side to the other, and the index of each result in one.
    pub buffers: IndexMap<Kind, (Var, ElementId)>,
    pub slots: Vec<(Var, Kind)>,
    /// The arrays that the loop writes to, and that lanes must make sure not to read.
    pub written_arrays: Vec<(Var, Rule)>,
    /// Whether lanes may read memory after passing a test that they could not make.
    pub skips_tests: bool,
    /// Scratch that turns out to be none.
    pub touched_in_order: Vec<Atom>,
}

/// The statements of one block, on each side.
#[derive(Default)]
struct Sides {
    ahead: Vec<Statement>,
    rest: Vec<Statement>,
    /// The lasting cells that have changed since they were last written back.
    changed: Cells,
}

/// A join that appears on both sides.
struct Shared {
    is_ordered: Vec<bool>,
    /// Whether some rounds come to it in a way that lanes cannot follow.
    is_lost: bool,
}

struct Splitter<'a> {
    program: &'a mut Program,
    flow: &'a mut Flow,
    flat: &'a Flat,
    memory: &'a Memory,
    rounds: &'a Rounds,
    scratch: &'a Scratch,
    split: Split,
    ordered: FxHashSet<Var>,
    /// The values that the rest reads from a buffer. It computes the others again.
    imported: FxHashSet<Var>,
    joins: FxHashMap<Label, Shared>,
    /// What the rest has touched and written so far.
    in_order: Footprint,
    written: FxHashSet<Location>,
    has_skipped: bool,
    old_contents: FxHashMap<usize, Atom>,
}

impl Split {
    pub fn new(
        program: &mut Program,
        flow: &mut Flow,
        (flat, memory, rounds, scratch): (&Flat, &Memory, &Rounds, &Scratch),
    ) -> Self {
        let (ahead, rest, buffers, slots, written_arrays, touched_in_order) = Default::default();
        let done = program.new_label();
        let split = Self {
            ahead,
            done,
            rest,
            buffers,
            slots,
            written_arrays,
            skips_tests: false,
            touched_in_order,
        };
        let mut builder = speculate::builder(program);
        let old_contents = scratch
            .lasting
            .iter()
            .map(|&cell| (cell, scratch.cells[cell].load(&mut builder)))
            .collect();
        let sides = Sides { rest: builder.cursor.statements, ..Sides::default() };
        let ordered =
            flat.repeat.params.iter().copied().filter(|&it| !rounds.is_foreseen(it)).collect();
        let (imported, joins, in_order, written) = Default::default();
        let mut splitter = Splitter {
            program,
            flow,
            flat,
            memory,
            rounds,
            scratch,
            split,
            ordered,
            imported,
            joins,
            in_order,
            written,
            has_skipped: false,
            old_contents,
        };
        let (ahead, rest) = splitter.block(flat.repeat.body.clone(), sides);
        let Splitter { program, flow, in_order, split, .. } = splitter;
        let mut split = Self { ahead, rest, ..split };
        let is_touched = |class| in_order.may_touch(flow, class);
        let touched = scratch.objects.iter().filter(|it| it.class.is_some_and(is_touched));
        split.touched_in_order.extend(touched.map(|object| object.pointer));
        split.drop_unused_results(program);
        split
    }

    fn drop_unused_results(&mut self, program: &mut Program) {
        crate::opt::dead_code::remove(program, &mut self.rest);
        let used: FxHashSet<_> = self.rest.free_variables().into_iter().collect();
        let unused: FxHashSet<_> = self
            .slots
            .extract_if(.., |(slot, _)| !used.contains(slot))
            .map(|(slot, _)| Atom::Var(slot))
            .collect();
        self.ahead.replace_lets(program, |_, binding| {
            let is_unused = matches!(binding.op, Op::Set(..)) && unused.contains(&binding.args[1]);
            (!is_unused).then_some(binding)
        });
        self.buffers.retain(|_, (buffer, _)| used.contains(buffer));
    }
}

impl Splitter<'_> {
    fn block(&mut self, block: Block, mut sides: Sides) -> (Block, Block) {
        let Block { statements, end } = block;
        let mut statements = statements.into_iter();
        while let Some(statement) = statements.next() {
            if !self.run_ahead(&statement, &mut sides) && !self.in_order(statement, &mut sides) {
                let left = Block { statements: statements.collect(), end };
                self.note_in_order(&left);
                self.lose(&left);
                sides.rest.extend(left.statements);
                return sides.finish(End::Jump(self.split.done, Atoms::new()), left.end);
            }
        }
        self.end(end, sides)
    }

    fn is_ordered(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| self.ordered.contains(&var))
    }

    fn write(&mut self, side: &mut Vec<Statement>, code: impl FnOnce(&mut Builder)) {
        let mut builder = speculate::builder(self.program);
        code(&mut builder);
        side.append(&mut builder.cursor.statements);
    }
}

impl Sides {
    fn finish(self, ahead: End, rest: End) -> (Block, Block) {
        (Block { statements: self.ahead, end: ahead }, Block { statements: self.rest, end: rest })
    }
}

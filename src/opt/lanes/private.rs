//! Makes code use its lane's own cells.
//!
//! A doubtful cell also has an *origin*: 0 once it holds what this round computed, and otherwise the
//! number of the cell whose old contents it stands for. A lane may copy such a value, as a tracer
//! copies the side of a box that it never hit. If it uses one, the lanes give up.
//!
//! ```text
//! face.(0) <- side.(0);        =>      own.face <- own.side; own.face_origin <- own.side_origin;
//! normal.(face.(0)) <- 1.0             check (own.face_origin = 0); ..
//! ```

use super::scratch::{Cell, Cells, Scratch};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::speculate::Attempt;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

const FRESH: Atom = Atom::int(0);

fn origin_named(cell: usize) -> Atom {
    Atom::int(cell as i64 + 1)
}

/// One function's view of its lane's cells.
#[derive(Clone, Copy)]
pub struct Private<'a> {
    pub scratch: &'a Scratch,
    pub block: Atom,
    shape: ShapeId,
}

impl Cell {
    fn operands(&self) -> Atoms {
        [self.object].into_iter().chain(self.index.map(Atom::int)).collect()
    }

    /// These two work on the object itself.
    pub fn load(&self, builder: &mut Builder) -> Atom {
        builder.value(self.read.clone(), &self.operands(), self.kind)
    }

    fn store(&self, builder: &mut Builder, value: Atom) {
        builder.effect(self.read.as_write(), &[&self.operands()[..], &[value]].concat());
    }
}

impl<'a> Private<'a> {
    pub fn new(scratch: &'a Scratch) -> Option<Self> {
        scratch.block.map(|(block, shape)| Self { scratch, block: Atom::Var(block), shape })
    }

    pub fn through(self, block: Var) -> Self {
        Self { block: Atom::Var(block), ..self }
    }

    pub fn holds(self, binding: &Let) -> bool {
        binding.args.first() == Some(&self.block)
    }

    pub fn create(self, builder: &mut Builder) {
        let cells = &self.scratch.cells;
        let origins = (0..cells.len()).map(origin_named);
        let args = cells.iter().map(|cell| Atom::zero(cell.kind)).chain(origins).collect();
        let (op, span) = (Op::New(self.shape, Placement::Stack), builder.cursor.span);
        let results = self.block.var().into_iter().collect();
        builder.cursor.statements.push(Statement::Let(Let { results, op, args, span }));
    }

    pub fn value(self, builder: &mut Builder, cell: usize) -> Atom {
        builder.load(self.shape, cell..cell + 1, self.block)[0]
    }

    pub fn origin(self, builder: &mut Builder, cell: usize) -> Atom {
        self.value(builder, self.scratch.cells.len() + cell)
    }

    fn store(self, builder: &mut Builder, cell: usize, value: Atom, origin: Atom) {
        builder.store(self.shape, cell, self.block, &[value]);
        if self.scratch.origins.contains_key(&cell) {
            builder.store(self.shape, self.scratch.cells.len() + cell, self.block, &[origin]);
        }
    }

    /// Writes what a lane left in a cell to the object. `old` has what cells held before the round.
    pub fn write_back(
        self,
        builder: &mut Builder,
        cell: usize,
        (mut value, origin): (Atom, Atom),
        old: &FxHashMap<usize, Atom>,
    ) {
        for &source in &self.scratch.origins[&cell] {
            let is_source = builder.compare(Comparison::Equal, origin, origin_named(source));
            value = builder.select(is_source, old[&source], value);
        }
        self.scratch.cells[cell].store(builder, value);
    }

    pub fn rewrite(self, program: &mut Program, flow: &mut Flow, body: &mut Block) {
        let mut origins = FxHashMap::default();
        body.each_let(&mut |binding| {
            if let [result] = binding.results[..]
                && self.scratch.doubtful_reads.contains(&result)
                && self.scratch.only_cell_of(flow, binding).is_some()
            {
                origins.insert(result, program.new_var(Kind::Int));
            }
        });
        let origin_of = |atom: Atom| origins.get(&atom.var()?).map(|&origin| Atom::Var(origin));
        body.each_block_mut(&mut |block| {
            let mut builder = crate::opt::speculate::builder(program);
            for origin in block.end.operands().iter().filter_map(|&atom| origin_of(atom)) {
                require_fresh(&mut builder, origin);
            }
            block.statements.append(&mut builder.cursor.statements);
        });
        body.each_block_mut(&mut |block| {
            if let End::Loop(repeat) = &mut block.end {
                self.forget_between_rounds(program, flow, repeat);
            }
        });
        body.replace_lets(program, |builder, binding| {
            let only = self.scratch.only_cell_of(flow, &binding);
            let copies = only.is_some() && binding.results.is_empty();
            let used = &binding.args[..binding.args.len() - usize::from(copies)];
            used.iter().filter_map(|&arg| origin_of(arg)).for_each(|it| require_fresh(builder, it));
            match (only, &binding.results[..]) {
                (Some(cell), &[result]) => {
                    let value = self.value(builder, cell);
                    builder.bind(smallvec![result], smallvec![value]);
                    if let Some(&own) = origins.get(&result) {
                        let origin = self.origin(builder, cell);
                        builder.bind(smallvec![own], smallvec![origin]);
                    }
                    None
                }
                (Some(cell), _) => {
                    let value = binding.args[binding.args.len() - 1];
                    self.store(builder, cell, value, origin_of(value).unwrap_or(FRESH));
                    None
                }
                (None, _) => self.other_operation(builder, flow, binding),
            }
        });
    }

    /// Clears the cells that each round writes before it uses them, so that nothing keeps them.
    fn forget_between_rounds(self, program: &mut Program, flow: &mut Flow, repeat: &mut Loop) {
        let (scratch, mut written) = (self.scratch, Cells::new());
        let Some(kept) = scratch.kept_by_loop.get(&repeat.label) else { return };
        repeat.body.each_let(&mut |binding| {
            written.extend(
                scratch.cells_of(flow, binding).into_iter().filter(|_| binding.results.is_empty()),
            )
        });
        let mut builder = crate::opt::speculate::builder(program);
        for &cell in written.difference(kept).filter(|cell| !scratch.origins.contains_key(cell)) {
            self.store(&mut builder, cell, Atom::zero(scratch.cells[cell].kind), FRESH);
        }
        repeat.body.statements.splice(0..0, builder.cursor.statements);
    }

    fn other_operation(self, builder: &mut Builder, flow: &mut Flow, binding: Let) -> Option<Let> {
        let (scratch, Let { op, args, results, .. }) = (self.scratch, &binding);
        let local = |pointer: Atom| scratch.object(pointer).filter(|it| it.class.is_none());
        match op {
            Op::New(..) => {
                let is_own = |cell: &usize| scratch.cells[*cell].object == Atom::Var(results[0]);
                for (cell, &value) in (0..scratch.cells.len()).filter(is_own).zip(args) {
                    self.store(builder, cell, value, FRESH);
                }
            }
            Op::NewArray(..) => {}
            Op::Length(_) if local(args[0]).is_some() => {
                let length = local(args[0]).and_then(|it| it.length).unwrap_or(0);
                builder.bind(results.clone(), smallvec![Atom::int(length)]);
            }
            _ => {
                let cells = scratch.cells_of(flow, &binding);
                let is_local = args.first().is_some_and(|&pointer| local(pointer).is_some());
                let writes =
                    matches!(op, Op::Store(..) | Op::Set(..)) && scratch.object(args[0]).is_some();
                if cells.is_empty() && !is_local && !writes {
                    return Some(binding);
                }
                let values = self.choose(builder, &binding, cells, is_local || writes);
                builder.bind(binding.results, values);
            }
        }
        None
    }

    /// An access that may be to any of `cells`, or to none of them.
    fn choose(
        self,
        builder: &mut Builder,
        binding: &Let,
        cells: Cells,
        must_be_one: bool,
    ) -> Atoms {
        let (Let { op, args, results, .. }, scratch) = (binding, self.scratch);
        let kinds = builder.program.var_kinds(results);
        builder.join(&kinds, |builder, done| {
            for number in cells {
                let mut is_chosen = Atom::bool(true);
                for (&given, own) in args.iter().zip(scratch.cells[number].operands()) {
                    if given != own {
                        let is_own = builder.compare(Comparison::Equal, given, own);
                        is_chosen = builder.arithmetic(Arithmetic::And, is_own, is_chosen);
                    }
                }
                builder.exit_if(is_chosen, |builder| {
                    let Some(result) = results.first() else {
                        self.store(builder, number, args[args.len() - 1], FRESH);
                        return End::Jump(done, Atoms::new());
                    };
                    if scratch.doubtful_reads.contains(result)
                        && scratch.origins.contains_key(&number)
                    {
                        let origin = self.origin(builder, number);
                        require_fresh(builder, origin);
                    }
                    End::Jump(done, smallvec![self.value(builder, number)])
                });
            }
            if must_be_one {
                Attempt::Checks.give_up_unless(builder, Atom::bool(false));
                return End::Unreachable;
            }
            End::Jump(done, builder.emit(op.clone(), args, &kinds))
        })
    }
}

fn require_fresh(builder: &mut Builder, origin: Atom) {
    Attempt::Checks.require(builder, Comparison::Equal, origin, FRESH);
}

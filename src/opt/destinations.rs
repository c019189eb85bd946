//! Gives `[@tail_mod_cons]` its constant stack. A call under a constructor becomes a call of a copy
//! of the callee, which is given the block and stores its result there. In the copy, that is a tail
//! call.
//!
//! ```text
//! let r = map (f, rest) in            let cell = unfinished (::) {y, _} in
//! let cell = new (::) {y, r} in  =>   map' (cell, f, rest); return cell        in `map`
//! return cell                         last.1 <- cell; map' (cell, f, rest)     in `map' (last, ..)`
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    let marked = CallGraph::new(program);
    let marked = marked.functions().filter(|&id| program.functions[id].is_tail_mod_cons);
    let originals: Vec<_> = marked.map(|id| (id, program.functions[id].clone())).collect();
    let mut pending: Vec<_> = originals.iter().map(|&(id, _)| (id, None)).collect();
    let builder = Builder::new(program, program.functions[Program::MAIN].span);
    let originals = originals.into_iter().collect();
    let mut filler = Filler { builder, originals, copies: Default::default(), pending: Vec::new() };
    while let Some((id, hole)) = pending.pop() {
        let mut body = std::mem::take(&mut filler.builder.program.functions[id].body);
        filler.redirect(&mut body, None, hole.as_ref());
        filler.builder.program.functions[id].body = body;
        pending.extend(filler.pending.drain(..).map(|(id, hole)| (id, Some(hole))));
    }
}

/// Where a value belongs: a field for each of its atoms.
#[derive(Clone)]
struct Hole {
    block: Atom,
    shape: ShapeId,
    fields: Vec<usize>,
}

struct Filler<'a> {
    builder: Builder<'a>,
    originals: FxHashMap<FunctionId, Function>,
    copies: FxHashMap<(FunctionId, ShapeId, Vec<usize>), FunctionId>,
    /// The copies that still return their results.
    pending: Vec<(FunctionId, Hole)>,
}

/// The values that a block gives to `exit`, which is a label or else the function's caller.
fn given(end: &mut End, exit: Option<Label>) -> Option<&mut Atoms> {
    match end {
        End::Return(values) if exit.is_none() => Some(values),
        End::Jump(label, values) if exit == Some(*label) => Some(values),
        _ => None,
    }
}

impl Filler<'_> {
    /// Rewrites each way to `exit`. If there is a hole, the values go there and `exit` gets none.
    fn redirect(&mut self, code: &mut Block, exit: Option<Label>, hole: Option<&Hole>) {
        code.each_unguarded_block_mut(&mut |block| _ = self.delay_last_call(block, exit, hole));
        let Some(hole) = hole else { return };
        code.each_block_mut(&mut |block| {
            if let Some(values) = given(&mut block.end, exit).map(std::mem::take) {
                block.statements.extend(self.stores(hole, &values, &[]));
            }
        });
    }

    /// Moves the constructors that follow a block's last call, or last join, ahead of it.
    fn delay_last_call(
        &mut self,
        block: &mut Block,
        exit: Option<Label>,
        outer: Option<&Hole>,
    ) -> Option<()> {
        let values = given(&mut block.end, exit)?.clone();
        let position = block.statements.iter().rposition(|it| !self.can_come_first(it))?;
        let awaited = atoms(block.statements[position].bound());
        if awaited.is_empty() || !self.can_fill(&block.statements[position]) {
            return None;
        }
        let inner = find_hole(&block.statements[position + 1..], &values, &awaited, outer)?;

        let mut later = block.statements.split_off(position + 1);
        let filling = block.statements.pop()?;
        later.retain(|it| !matches!(it, Statement::Let(Let { op: Op::KeepFrame, .. })));
        for statement in &mut later {
            if let Statement::Let(Let { op: Op::New(_, placement), args, results, .. }) = statement
                && Atom::Var(results[0]) == inner.block
            {
                *placement = Placement::Unfinished;
                for &field in &inner.fields {
                    args[field] = Atom::zero(self.builder.program.kind(args[field]));
                }
            }
        }
        block.statements.extend(later);
        if let Some(outer) = outer {
            block.statements.extend(self.stores(outer, &values, &awaited));
            given(&mut block.end, exit)?.clear();
        }
        block.statements.push(self.aim(filling, &inner));
        Some(())
    }

    fn can_come_first(&self, statement: &Statement) -> bool {
        let Statement::Let(Let { op, .. }) = statement else { return false };
        matches!(op, Op::New(_, Placement::Heap) | Op::KeepFrame | Op::Watch(_))
            || op.is_repeatable(self.builder.program)
    }

    fn can_fill(&self, statement: &Statement) -> bool {
        let is_marked =
            |it: &Let| matches!(it.op, Op::Call(id) if self.originals.contains_key(&id));
        match statement {
            Statement::Let(binding) => is_marked(binding),
            Statement::Join(join) => join.catches.is_none() && join.body.contains_let(is_marked),
        }
    }

    /// Makes a call or a join put its results in a hole.
    fn aim(&mut self, mut statement: Statement, hole: &Hole) -> Statement {
        match &mut statement {
            Statement::Join(join) => {
                join.params.clear();
                self.redirect(&mut join.body, Some(join.label), Some(hole));
            }
            Statement::Let(call) => {
                let Op::Call(callee) = &mut call.op else { unreachable!("only calls fill holes") };
                *callee = self.copy(*callee, hole);
                call.args.insert(0, hole.block);
                call.results.clear();
            }
        }
        statement
    }

    fn copy(&mut self, original: FunctionId, hole: &Hole) -> FunctionId {
        let key = (original, hole.shape, hole.fields.clone());
        *self.copies.entry(key).or_insert_with(|| {
            let program = &mut *self.builder.program;
            let (mut copy, mut renamer) = (self.originals[&original].clone(), Renamer::default());
            renamer.bind(program, &mut copy.params);
            renamer.rename(program, &mut copy.body);
            let block = program.new_var(Kind::Pointer);
            copy.params.insert(0, block);
            let id = program.functions.push(Function { results: smallvec![], ..copy });
            self.pending.push((id, Hole { block: Atom::Var(block), ..hole.clone() }));
            id
        })
    }

    /// Fills a hole, apart from the atoms that are still awaited.
    fn stores(&mut self, hole: &Hole, values: &[Atom], awaited: &[Atom]) -> Vec<Statement> {
        for (&field, value) in hole.fields.iter().zip(values) {
            if !awaited.contains(value) {
                self.builder.store(hole.shape, field, hole.block, &[*value]);
            }
        }
        std::mem::take(&mut self.builder.cursor.statements)
    }
}

/// The one place where the `awaited` atoms go: a block that `later` makes, or else the outer hole.
fn find_hole(
    later: &[Statement],
    values: &[Atom],
    awaited: &[Atom],
    outer: Option<&Hole>,
) -> Option<Hole> {
    let lets = || later.iter().filter_map(Statement::as_let);
    let uses =
        |atom: &Atom| lets().flat_map(|it| &it.args).chain(values).filter(|it| *it == atom).count();
    let places = |among: &[Atom]| -> Option<Vec<usize>> {
        awaited.iter().map(|atom| among.iter().position(|it| it == atom)).collect()
    };
    let reads_new_block = |binding: &Let| {
        matches!(binding.op, Op::Load(..))
            && lets().any(|it| atoms(&it.results) == binding.args && matches!(it.op, Op::New(..)))
    };
    if awaited.iter().any(|atom| uses(atom) != 1) || lets().any(reads_new_block) {
        return None;
    }
    if let Some(places) = places(values) {
        let outer = outer?;
        return Some(Hole {
            fields: places.iter().map(|&it| outer.fields[it]).collect(),
            ..*outer
        });
    }
    lets().find_map(|binding| {
        let Op::New(shape, _) = binding.op else { return None };
        Some(Hole { block: Atom::Var(binding.results[0]), shape, fields: places(&binding.args)? })
    })
}

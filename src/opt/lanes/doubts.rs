//! Which reads of a cell may find what an earlier round left there. A write often goes with a
//! result, so the search also knows what has been written *if* some value is not zero:
//!
//! ```text
//! let hit = if t > 0. then (distance.(0) <- t; true) else false in
//! if hit then distance.(0) < nearest                 no doubt
//! ```

use super::flatten::Flat;
use super::scratch::{Cells, Scratch};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use rustc_hash::FxHashMap;

/// Gives an object that plainly carries a value from round to round, if there is one.
pub fn find(
    program: &Program,
    flow: &mut Flow,
    flat: &Flat,
    scratch: &mut Scratch,
) -> Option<Atom> {
    let is_local = |cell: &usize| {
        scratch.object(scratch.cells[*cell].object).is_some_and(|it| it.class.is_none())
    };
    let locals: Cells = (0..scratch.cells.len()).filter(is_local).collect();
    let (read_from, arrivals, tainted, carrier) = Default::default();
    let (definitions, ever_written) = (flat.live.definitions(), locals.clone());
    let mut search =
        Search { scratch, flow, definitions, read_from, arrivals, ever_written, tainted, carrier };
    for &copy in flat.callees.values() {
        let body = &program.functions[copy].body;
        body.each_let(&mut |binding| {
            search.ever_written.extend(search.scratch.cells_of(search.flow, binding))
        });
        body.each_let(&mut |binding| search.access(binding, &mut Cells::new()));
    }
    while !search.scratch.cells.is_empty() {
        let before = search.progress();
        search.arrivals.clear();
        search
            .block(&flat.live, Written { surely: locals.clone(), unless_zero: Default::default() });
        if search.carrier.is_some() || search.progress() == before {
            break;
        }
    }
    search.carrier
}

#[derive(Clone)]
struct Written {
    surely: Cells,
    unless_zero: FxHashMap<Var, Cells>,
}

/// What all jumps to a label have written, and those that pass no zero for each parameter.
struct Arrivals {
    surely: Cells,
    unless_zero: Vec<Option<Cells>>,
}

struct Search<'a> {
    scratch: &'a mut Scratch,
    flow: &'a mut Flow,
    definitions: FxHashMap<Var, &'a Let>,
    /// The cell that each doubtful read is sure to be of.
    read_from: FxHashMap<Var, usize>,
    arrivals: FxHashMap<Label, Arrivals>,
    ever_written: Cells,
    /// The cells that a doubtful value is copied to. A write proves nothing about these.
    tainted: Cells,
    carrier: Option<Atom>,
}

impl Written {
    fn given_non_zero(&self, value: Atom) -> Cells {
        let more = value.var().and_then(|var| self.unless_zero.get(&var));
        more.map_or(self.surely.clone(), |more| &self.surely | more)
    }
}

impl Search<'_> {
    fn progress(&self) -> usize {
        let origins = self.scratch.origins.values().map(Cells::len);
        origins.sum::<usize>() + self.tainted.len() + self.scratch.doubtful_reads.len()
    }

    fn block(&mut self, block: &Block, mut written: Written) {
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.access(binding, &mut written.surely),
                Statement::Join(join) => {
                    self.block(&join.body, written.clone());
                    let Some(Arrivals { surely, unless_zero }) = self.arrivals.remove(&join.label)
                    else {
                        continue;
                    };
                    for (&param, cells) in join.params.iter().zip(unless_zero) {
                        let more =
                            cells.map(|cells| &cells - &surely).filter(|more| !more.is_empty());
                        written.unless_zero.extend(more.map(|more| (param, more)));
                    }
                    written.surely = surely;
                }
            }
        }
        match &block.end {
            End::Jump(label, values) => self.jump(*label, values, &written),
            End::Loop(repeat) => {
                let kept = written
                    .unless_zero
                    .values()
                    .flatten()
                    .chain(&written.surely)
                    .copied()
                    .collect();
                self.scratch.kept_by_loop.insert(repeat.label, kept);
                self.block(&repeat.body, written);
            }
            End::Switch(switch) => {
                let keys = switch.cases.iter().map(|&(key, _)| Some(key)).chain([None]);
                for (key, case) in keys.zip(block.end.blocks()) {
                    let is_non_zero =
                        key.map_or(switch.cases.iter().any(|it| it.0 == 0), |key| key != 0);
                    let surely = match self.non_zero_in_case(switch.on, key == Some(0), is_non_zero)
                    {
                        Some(value) => written.given_non_zero(value),
                        None => written.surely.clone(),
                    };
                    self.block(case, Written { surely, ..written.clone() });
                }
            }
            _ => {}
        }
    }

    /// A value that cannot be zero, given what is known of the one tested.
    fn non_zero_in_case(&self, tested: Atom, is_zero: bool, is_non_zero: bool) -> Option<Atom> {
        match self.definitions.get(&tested.var()?).map(|it| (&it.op, &it.args[..])) {
            Some((Op::Compare(Comparison::NotEqual), &[value, Atom::Constant(_, 0)])) => {
                is_non_zero.then_some(value)
            }
            Some((Op::Compare(Comparison::Equal), &[value, Atom::Constant(_, 0)])) => {
                is_zero.then_some(value)
            }
            _ => is_non_zero.then_some(tested),
        }
    }

    fn jump(&mut self, label: Label, values: &[Atom], written: &Written) {
        let first =
            || Arrivals { surely: written.surely.clone(), unless_zero: vec![None; values.len()] };
        let arrivals = self.arrivals.entry(label).or_insert_with(first);
        arrivals.surely = &arrivals.surely & &written.surely;
        for (earlier, &value) in arrivals.unless_zero.iter_mut().zip(values) {
            if value.constant() != Some(0) {
                let here = written.given_non_zero(value);
                *earlier = Some(earlier.as_ref().map_or(here.clone(), |earlier| earlier & &here));
            }
        }
    }

    fn access(&mut self, binding: &Let, written: &mut Cells) {
        let cells = self.scratch.cells_of(self.flow, binding);
        let only = self.scratch.only_cell_of(self.flow, binding);
        if let Some(&result) = binding.results.first() {
            let is_named =
                cells.iter().all(|&cell| self.scratch.cells[cell].object == binding.args[0]);
            if is_named && !cells.is_empty() && cells.is_disjoint(&self.ever_written) {
                self.carrier = Some(binding.args[0]);
            }
            for cell in cells
                .into_iter()
                .filter(|cell| !written.contains(cell) || self.tainted.contains(cell))
            {
                self.scratch.doubtful_reads.insert(result);
                self.scratch.origins.entry(cell).or_default().insert(cell);
                self.read_from.extend(only.map(|cell| (result, cell)));
            }
            return;
        }
        self.ever_written.extend(cells);
        let Some(cell) = only else { return };
        written.insert(cell);
        if let Some(source) =
            binding.args.last().and_then(|value| self.read_from.get(&value.var()?))
        {
            let origins = self.scratch.origins[source].clone();
            self.scratch.origins.entry(cell).or_default().extend(origins);
            self.tainted.insert(cell);
        }
    }
}

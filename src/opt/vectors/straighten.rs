//! Writes one round of a loop with no branches. Both arms of an `if` run, and selects choose among
//! their values. Writes wait until the end, and a way out of the loop becomes a requirement that it
//! is not taken.
//!
//! ```text
//! if i < n then                              require i < n
//!   if a.(i) < 0 then a.(i) <- 0;     =>     let old = a.(i) in
//!   jump again (i + 1)                       a.(i) <- select (old < 0) 0 old
//! else jump done                             jump again (i + 1)
//! ```

use super::round::{Cell, FinalTest, Requirement, Round};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const LONGEST_ROUND: usize = 600;
const ALWAYS: Atom = Atom::bool(true);

pub fn straighten(program: &mut Program, flow: &mut Flow, repeat: &Loop) -> Option<Round> {
    let round = Round::new(program, &repeat.params);
    let values = repeat.params.iter().copied().zip(atoms(&round.params)).collect();
    let mut walk = Walk { program, flow, round, values, inside: repeat.labels(), steps: 0 };
    let start = Path { mask: ALWAYS, contents: Contents::new() };
    let again = walk.code(&repeat.body.statements, &repeat.body.end, start)?.pop()?;
    let mut round = walk.round;
    again.contents.into_iter().for_each(|(cell, value)| round.cells[cell].new = Some(value));
    round.next = again.values;
    Some(round)
}

/// What has been written to each cell.
type Contents = BTreeMap<usize, Atom>;

#[derive(Clone)]
struct Path {
    /// Whether the round really comes this way.
    mask: Atom,
    contents: Contents,
}

/// All the jumps that some code makes to one label.
struct Jumps {
    label: Label,
    /// Whether the code, if it runs, ends by one of them.
    is_taken: Atom,
    values: Atoms,
    contents: Contents,
}

struct Walk<'a> {
    program: &'a mut Program,
    flow: &'a mut Flow,
    round: Round,
    values: FxHashMap<Var, Atom>,
    /// The loop's own label, and then those within it.
    inside: Vec<Label>,
    steps: usize,
}

impl Walk<'_> {
    fn atoms(&self, atoms: &[Atom]) -> Atoms {
        let own = |atom: &Atom| atom.var().and_then(|var| self.values.get(&var).copied());
        atoms.iter().map(|atom| own(atom).unwrap_or(*atom)).collect()
    }

    fn bind(&mut self, vars: &[Var], values: &[Atom]) {
        self.values.extend(vars.iter().copied().zip(values.iter().copied()));
    }

    fn code(&mut self, statements: &[Statement], end: &End, mut path: Path) -> Option<Vec<Jumps>> {
        for (position, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Let(binding) => self.operation(binding, &mut path)?,
                Statement::Join(Join { label, params, body, catches: None }) => {
                    let jumps = self.code(&body.statements, &body.end, path.clone())?;
                    return self.after(jumps, *label, path.mask, |this, values, path| {
                        this.bind(params, values);
                        this.code(&statements[position + 1..], end, path)
                    });
                }
                Statement::Join(_) => return None,
            }
        }
        let values = self.atoms(end.operands());
        match end {
            &End::Jump(label, _) if self.inside.contains(&label) => {
                Some(vec![Jumps { label, is_taken: ALWAYS, values, contents: path.contents }])
            }
            End::Switch(switch) => self.switch(values[0], &switch.cases, &switch.default, path),
            End::Loop(_) => None,
            _ => {
                let condition = path.mask;
                self.round.require(Requirement { condition, holds: false, ..Requirement::EXIT });
                Some(Vec::new())
            }
        }
    }

    /// Goes on with `rest` where the jumps are to `label`.
    fn after(
        &mut self,
        mut jumps: Vec<Jumps>,
        label: Label,
        mask: Atom,
        rest: impl FnOnce(&mut Self, &[Atom], Path) -> Option<Vec<Jumps>>,
    ) -> Option<Vec<Jumps>> {
        let Some(position) = jumps.iter().position(|it| it.label == label) else {
            return Some(jumps);
        };
        let Jumps { is_taken, values, contents, .. } = jumps.remove(position);
        let is_taken = if jumps.is_empty() { ALWAYS } else { is_taken };
        let mask = self.round.select(self.program, is_taken, mask, Atom::bool(false));
        let later = rest(self, &values, Path { mask, contents })?;
        Some(self.merge(is_taken, later, jumps))
    }

    fn switch(
        &mut self,
        on: Atom,
        cases: &[(i64, Block)],
        default: &Block,
        path: Path,
    ) -> Option<Vec<Jumps>> {
        let Some(((key, case), others)) = cases.split_first() else {
            return self.code(&default.statements, &default.end, path);
        };
        let (condition, in_case) = match self.program.kind(on) {
            Kind::Bool => (on, *key != 0),
            kind => {
                let sides = [on, Atom::Constant(kind, *key)];
                let equal = Op::Compare(Comparison::Equal);
                (self.round.compute(self.program, equal, &sides, Kind::Bool), true)
            }
        };
        let arm = |this: &mut Self, holds: bool, path| match holds == in_case {
            true => this.code(&case.statements, &case.end, path),
            false => this.switch(on, others, default, path),
        };
        if let Some(known) = condition.constant() {
            return arm(self, known != 0, path);
        }
        let ways = [
            Some((case, default, !in_case)),
            others.is_empty().then_some((default, case, in_case)),
        ];
        for (leaving, staying, holds) in ways.into_iter().flatten() {
            if !leaving.jumps_to(&self.inside) {
                let is_check = matches!(leaving.end, End::Raise(..) | End::Unreachable);
                let is_new = self.round.requirements.iter().all(|it| it.condition != condition);
                self.round.require(Requirement { mask: path.mask, condition, holds, is_check });
                let is_certain = is_new && path.mask == ALWAYS && others.is_empty();
                let jumps = arm(self, holds, path)?;
                if is_certain && self.only_steps(staying) {
                    self.note_final_test(condition, leaving, jumps.first()?);
                }
                return Some(jumps);
            }
        }
        let [if_true, if_false] = [true, false].map(|holds| {
            let [first, second] = [path.mask, Atom::bool(false)];
            let (first, second) = if holds { (first, second) } else { (second, first) };
            let mask = self.round.select(self.program, condition, first, second);
            arm(self, holds, Path { mask, contents: path.contents.clone() })
        });
        Some(self.merge(condition, if_true?, if_false?))
    }

    fn only_steps(&self, block: &Block) -> bool {
        let steps =
            |it: &Statement| matches!(it, Statement::Let(Let { op: Op::Arithmetic(_), .. }));
        block.statements.iter().all(steps)
            && matches!(block.end, End::Jump(label, _) if label == self.inside[0])
    }

    fn note_final_test(&mut self, condition: Atom, leaving: &Block, again: &Jumps) {
        let ([], End::Jump(label, passed)) = (&leaving.statements[..], &leaving.end) else {
            return;
        };
        let source = |(&original, own): (&Atom, Atom)| match original.var() {
            Some(var) if self.values.contains_key(&var) => {
                let position = again.values.iter().position(|&it| it == own)?;
                Some(Atom::Var(self.round.params[position]))
            }
            _ => Some(original),
        };
        let values: Option<_> = passed.iter().zip(self.atoms(passed)).map(source).collect();
        self.round.final_test = values.map(|values| FinalTest { condition, exit: *label, values });
    }

    fn merge(&mut self, condition: Atom, if_true: Vec<Jumps>, if_false: Vec<Jumps>) -> Vec<Jumps> {
        if if_true.is_empty() || if_false.is_empty() {
            return if_true.into_iter().chain(if_false).collect();
        }
        let (program, round, never) = (&mut *self.program, &mut self.round, Atom::bool(false));
        let (mut merged, mut others) = (if_true, if_false);
        for ours in &mut merged {
            let theirs = others.iter().position(|it| it.label == ours.label);
            let Some(theirs) = theirs.map(|position| others.remove(position)) else {
                ours.is_taken = round.select(program, condition, ours.is_taken, never);
                continue;
            };
            ours.is_taken = round.select(program, condition, ours.is_taken, theirs.is_taken);
            for (value, other) in ours.values.iter_mut().zip(theirs.values) {
                *value = round.select(program, condition, *value, other);
            }
            let written: Vec<_> = ours.contents.keys().chain(theirs.contents.keys()).collect();
            let choose = |&cell: &usize| {
                let old = Atom::Var(round.cells[cell].old);
                let [first, second] = [&ours.contents, &theirs.contents]
                    .map(|contents| contents.get(&cell).copied().unwrap_or(old));
                (cell, round.select(program, condition, first, second))
            };
            ours.contents = written.into_iter().map(choose).collect();
        }
        for theirs in &mut others {
            theirs.is_taken = round.select(program, condition, never, theirs.is_taken);
        }
        merged.extend(others);
        merged
    }

    fn operation(&mut self, binding: &Let, path: &mut Path) -> Option<()> {
        self.steps += 1;
        if self.steps > LONGEST_ROUND {
            return None;
        }
        let args = self.atoms(&binding.args);
        let value = match binding.op {
            Op::Check(_) => {
                let (mask, condition) = (path.mask, args[0]);
                self.round.checks.push((condition, binding.span));
                self.round.require(Requirement { mask, condition, holds: true, is_check: true });
                return Some(());
            }
            Op::Set(..) | Op::Store(..) | Op::SetOutside(_) => {
                let (&value, place) = args.split_last()?;
                let cell = self.cell(binding, place, self.program.kind(value), path.mask)?;
                self.round.cells[cell].first_write.get_or_insert(self.steps);
                path.contents.insert(cell, value);
                return Some(());
            }
            Op::Get(..) | Op::Load(..) | Op::GetOutside(_) => {
                let kind = self.program.variables[binding.results[0]].kind;
                let cell = self.cell(binding, &args, kind, path.mask)?;
                self.round.cells[cell].last_read = self.steps;
                path.contents.get(&cell).copied().unwrap_or(Atom::Var(self.round.cells[cell].old))
            }
            Op::Usually(_) | Op::Unpredictable => args[0],
            _ if self.flow.can_run_early(self.program, binding) => {
                let kind = self.program.variables[binding.results[0]].kind;
                self.round.compute(self.program, without_promise(binding), &args, kind)
            }
            _ => return None,
        };
        self.bind(&binding.results, &[value]);
        Some(())
    }

    /// The cell that an access is to. `place` is its object, and its index if it has one.
    fn cell(&mut self, access: &Let, place: &[Atom], kind: Kind, mask: Atom) -> Option<usize> {
        let read = Let { op: access.op.as_read(), ..access.clone() };
        let is_outside = matches!(read.op, Op::GetOutside(_));
        let is_filling_in = read.op != access.op && read.op.is_repeatable(self.program);
        if is_filling_in || !is_outside && !self.flow.can_run_early(self.program, &read) {
            return None;
        }
        let known =
            self.round.cells.iter().position(|it| it.read == read.op && *it.place == *place);
        let position = known.unwrap_or_else(|| {
            let bound = self.round.require_index(self.program, &read.op, place);
            let old = self.program.new_var(kind);
            self.round.cells.push(Cell {
                old,
                read: read.op.clone(),
                place: place.into(),
                location: self.flow.location(self.program, &read),
                bound,
                new: None,
                deferred: None,
                is_certain: false,
                first_write: None,
                last_read: 0,
            });
            self.round.define(old, read.op.clone(), place.into());
            self.round.cells.len() - 1
        });
        self.round.cells[position].is_certain |= mask == ALWAYS;
        Some(position)
    }
}

/// The tests that justified a promise may have failed. But an unsigned division is harmless.
fn without_promise(Let { op, args, .. }: &Let) -> Op {
    match op {
        Op::Arithmetic(Arithmetic::DivideExact | Arithmetic::RemainderExact)
            if args[1].is_known() =>
        {
            op.clone()
        }
        _ => op.plain(),
    }
}

//! Which statements may run before the earlier rounds have, and how the rest gets their values.

use super::{Sides, Splitter};
use crate::ir::*;
use crate::opt::lanes::flatten::{fits_in_lanes, pruned};
use crate::opt::lanes::private::Private;
use crate::opt::lanes::rounds::{Knowledge, Rule};
use crate::opt::lanes::scratch::Cells;
use crate::opt::speculate::{self, Attempt};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

impl Splitter<'_> {
    /// Gives the rest a value that the lanes have, under the same name.
    fn export(&mut self, var: Var, sides: &mut Sides) {
        let (span, program) = (speculate::no_place(self.program), &mut *self.program);
        let (kind, slot) = (program.variables[var].kind, program.new_var(Kind::Int));
        let (buffer, element) = *self.split.buffers.entry(kind).or_insert_with(|| {
            (program.new_var(Kind::Pointer), program.elements.push(Element::new(smallvec![kind])))
        });
        let access = |results: Vars, op, args: &[Var]| {
            Statement::Let(Let { results, op, args: atoms(args), span })
        };
        sides.ahead.push(access(smallvec![], Op::Set(element, 0), &[buffer, slot, var]));
        sides.rest.push(access(smallvec![var], Op::Get(element, 0), &[buffer, slot]));
        self.split.slots.push((slot, kind));
        self.imported.insert(var);
    }

    /// Moves a statement ahead, if it can go.
    pub(super) fn run_ahead(&mut self, statement: &Statement, sides: &mut Sides) -> bool {
        let mut alone =
            Block { statements: vec![statement.clone()], end: End::Return(Atoms::new()) };
        if let Statement::Join(join) = statement {
            if join.body.ways_out() != [Some(join.label)] {
                return false;
            }
            alone = pruned(self.program, &alone);
        }
        let has_handler = alone.contains(|block| block.joins().any(|it| it.catches.is_some()));
        if has_handler || alone.free_variables().iter().any(|var| self.ordered.contains(var)) {
            return false;
        }
        let (mut operations, own) = (Vec::new(), alone.definitions());
        self.flat.each_let_within(self.program, &alone, &mut |it| operations.push(it.clone()));
        let (mut apart, mut changed) = (FxHashMap::default(), Cells::new());
        for binding in &operations {
            let Some(arrays) = self.arrays_to_avoid(binding) else { return false };
            match binding.results.first() {
                Some(result) if !arrays.is_empty() && !own.contains_key(result) => return false,
                Some(&result) => _ = apart.insert(result, arrays),
                None => changed.extend(self.scratch.cells_of(self.flow, binding)),
            }
        }
        sides.changed.extend(&changed & &self.scratch.lasting);
        let takes_pointer = |it: &Let| self.program.kinds(&it.args).contains(&Kind::Pointer);
        self.split.skips_tests |= self.has_skipped && operations.iter().any(takes_pointer);
        let written = &mut self.split.written_arrays;
        alone.replace_lets(self.program, |builder, binding| {
            for rule in binding.results.first().and_then(|it| apart.remove(it)).unwrap_or_default()
            {
                let position = written
                    .iter()
                    .position(|(_, known)| known.value == rule.value)
                    .unwrap_or_else(|| {
                        written.push((builder.program.new_var(Kind::Pointer), rule));
                        written.len() - 1
                    });
                let array = Atom::Var(written[position].0);
                Attempt::Checks.require(builder, Comparison::NotEqual, binding.args[0], array);
            }
            Some(binding)
        });
        sides.ahead.extend(alone.statements);
        match statement {
            Statement::Let(binding) if self.is_light(binding) => sides.rest.push(statement.clone()),
            Statement::Let(Let { op: Op::New(..) | Op::NewArray(..), .. }) => {}
            _ => statement.bound().iter().for_each(|&var| self.export(var, sides)),
        }
        true
    }

    /// Whether the rest may as well compute a value again. It then knows more about it, too.
    fn is_light(&mut self, binding: &Let) -> bool {
        use Arithmetic::{Add, Subtract};
        let is_cheap = match binding.op.plain() {
            Op::Arithmetic(Add | Subtract) | Op::Compare(_) | Op::Length(_) => true,
            Op::Load(..) | Op::Get(..) => self.scratch.cells_of(self.flow, binding).is_empty(),
            _ => false,
        };
        let is_at_hand = |arg: &Atom| {
            arg.var().is_none_or(|var| !self.imported.contains(&var)) && self.local(*arg).is_none()
        };
        is_cheap && !self.program.may_race(binding) && binding.args.iter().all(is_at_hand)
    }

    pub(super) fn local(&self, pointer: Atom) -> Option<Atom> {
        self.scratch.object(pointer).filter(|it| it.class.is_none()).map(|it| it.pointer)
    }

    /// `None` if an operation cannot run ahead. Otherwise it can, unless it reads one of these.
    fn arrays_to_avoid(&mut self, binding: &Let) -> Option<Vec<Rule>> {
        let (program, scratch, args) = (&*self.program, self.scratch, &binding.args);
        let is_scratch = |pointer: Atom| scratch.object(pointer).is_some();
        match binding.op {
            _ if !fits_in_lanes(program, binding) => return None,
            Op::New(..) | Op::NewArray(..) => {
                return is_scratch(Atom::Var(binding.results[0])).then(Vec::new);
            }
            Op::Store(..) | Op::Set(..) => return is_scratch(args[0]).then(Vec::new),
            Op::Load(..) | Op::Get(..) if !is_scratch(args[0]) => {}
            _ => return Some(Vec::new()),
        }
        let stores = self.memory.stores_before(program, self.flow, binding)?;
        let stores: Vec<_> = stores.iter().filter(|store| !is_scratch(store.args[0])).collect();
        if stores.is_empty() || self.reads_own_element(binding, &stores) {
            return Some(Vec::new());
        }
        let known = &mut Knowledge { program: self.program, flow: self.flow, memory: self.memory };
        let other_array = |store: &Let| {
            let may_differ = matches!(store.op, Op::Set(..)) && store.args[0] != args[0];
            may_differ.then(|| self.rounds.invariant(known, store.args[0]))?
        };
        stores.into_iter().map(other_array).collect()
    }

    /// Whether this is `a.(i)` before `a.(i) <- ..`, which no other round writes to.
    fn reads_own_element(&mut self, read: &Let, stores: &[&Let]) -> bool {
        let Some(&index) = read.args.get(1) else { return false };
        let known = &mut Knowledge { program: self.program, flow: self.flow, memory: self.memory };
        self.rounds.own_index(known, index).is_some()
            && stores.iter().all(|store| {
                matches!(store.op, Op::Set(..)) && self.rounds.is_alike(index, store.args[1])
            })
            && self.flow.location(self.program, read).is_some_and(|it| !self.written.contains(&it))
    }

    pub(super) fn write_back(&mut self, sides: &mut Sides) {
        for cell in std::mem::take(&mut sides.changed) {
            let private = Private::new(self.scratch).expect("there is a cell");
            let mut contents = Vec::new();
            self.write(&mut sides.ahead, |builder| {
                contents = vec![private.value(builder, cell), private.origin(builder, cell)]
            });
            contents.iter().filter_map(|it| it.var()).for_each(|var| self.export(var, sides));
            let old = self.old_contents.clone();
            self.write(&mut sides.rest, |builder| {
                private.write_back(builder, cell, (contents[0], contents[1]), &old)
            });
        }
    }
}

//! Which values differ from lane to lane, and where lanes part ways (Pharr and Mark, "ispc", 2012).
//! Only the lanes that are still running count, so a loop's counter stays shared while some leave.
//!
//! ```text
//! let x = float lane in                   x varies
//! let n = join next                       lanes get to `next` at different times, so n varies
//!   loop again (i = 0, z = x)             i is shared, and z varies
//!     if 4.0 < z then jump next i
//!     else jump again (i + 1, z *. z)
//! ```

use crate::ir::*;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// A case larger than this is skipped when no lane takes it.
const LARGEST_UNGUARDED: usize = 7;

#[derive(Default)]
pub struct Divergence {
    /// The entry, and then what it calls.
    pub functions: Vec<FunctionId>,
    varying: FxHashSet<Var>,
    /// The varying ints that grow by one from each lane to the next.
    consecutive: FxHashSet<Var>,
    /// Those that mostly do, as an index does that wraps around or stops at an edge.
    nearly_consecutive: FxHashSet<Var>,
    /// The labels at which some lanes may have to wait for others.
    meeting_points: FxHashSet<Label>,
    /// For a parameter there: what most jumps pass, if that is at hand before any lane arrives.
    usual: FxHashMap<Var, Atom>,
    usual_values: FxHashSet<Atom>,
    /// The shapes of the blocks of which each lane has its own.
    private: FxHashSet<ShapeId>,
}

impl Divergence {
    pub fn new(program: &Program, entry: FunctionId) -> Self {
        let mut found = Self { functions: vec![entry], ..Self::default() };
        let size = |it: &Self| {
            it.functions.len()
                + it.varying.len()
                + it.nearly_consecutive.len()
                + it.meeting_points.len()
        };
        loop {
            let before = size(&found);
            for id in found.functions.clone() {
                let body = &program.functions[id].body;
                let (definitions, open, depths) =
                    (body.definitions(), Vec::new(), Default::default());
                Walk { program, found: &mut found, definitions, open, depths, splits: 0, depth: 0 }
                    .block(body);
            }
            if size(&found) == before {
                return found;
            }
        }
    }

    pub fn varies(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| self.varying.contains(&var))
    }

    pub fn is_meeting_point(&self, label: Label) -> bool {
        self.meeting_points.contains(&label)
    }

    pub fn usual_value(&self, param: Var) -> Option<Atom> {
        self.usual.get(&param).copied().filter(|_| self.varying.contains(&param))
    }

    /// Whether some parameter of a label is usually this.
    pub fn is_usual(&self, value: Atom) -> bool {
        self.usual_values.contains(&value)
    }

    pub fn is_private(&self, op: &Op) -> bool {
        matches!(op, Op::Load(shape, _) | Op::Store(shape, _) if self.private.contains(shape))
    }

    fn is_consecutive(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| self.consecutive.contains(&var))
    }

    fn is_nearly_consecutive(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| self.nearly_consecutive.contains(&var))
    }

    /// Whether the lanes read neighbouring words of one array, which is one load.
    pub fn reads_in_a_row(&self, program: &Program, read: &Let) -> bool {
        self.may_read_in_a_row(program, read) && self.is_consecutive(read.args[1])
    }

    /// Whether that is worth testing for.
    pub fn may_read_in_a_row(&self, program: &Program, Let { op, args, .. }: &Let) -> bool {
        let &Op::Get(element, _) = op else { return false };
        matches!(program.elements[element].kinds[..], [kind] if kind.size() == 8)
            && !self.varies(args[0])
            && self.is_nearly_consecutive(args[1])
    }

    /// Whether a case is so short and harmless that it may as well run when no lane takes it.
    pub fn runs_unguarded(&self, program: &Program, case: &Block) -> bool {
        let is_harmless = |block: &Block| {
            let mut is_checked = false;
            block.lets().all(|Let { op, args, .. }| match op.plain() {
                Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::Sqrt) => false,
                Op::Arithmetic(_) | Op::Compare(_) | Op::Select => true,
                Op::Convert(_) => program.kind(args[0]) != Kind::Float,
                // At worst the lanes give up for nothing.
                Op::Check(_) => {
                    is_checked = true;
                    true
                }
                _ if self.is_private(op) => true,
                _ if args.iter().any(|&arg| self.varies(arg)) => false,
                Op::Load(shape, _) => matches!(args[0], Atom::Static(id) if matches!(program.statics[id], Static::Block(own, _) if own == shape)),
                Op::Length(_) => !program.has_tagged_ints,
                Op::Get(..) => args[1].is_known() && (is_checked || args[0].is_known()),
                _ => false,
            })
        };
        let needs_guard = |block: &Block| {
            !is_harmless(block)
                || match &block.end {
                    End::Jump(..) | End::Return(_) => false,
                    End::Switch(switch) => !self.varies(switch.on),
                    End::Loop(_) | End::Raise(..) | End::Unreachable => true,
                }
        };
        let mut work = 0;
        case.each_block(&mut |block| {
            let blends = block.end.operands().iter().filter(|&&value| !self.is_usual(value));
            work += block.lets().count() + blends.count();
        });
        work <= LARGEST_UNGUARDED && !case.contains(needs_guard)
    }
}

/// A label that surrounds the code being read.
struct Open<'a> {
    label: Label,
    /// How many varying switches, and how many loops, surround its body.
    splits: usize,
    depth: usize,
    jumps: Vec<&'a Atoms>,
}

struct Walk<'a, 'd> {
    program: &'a Program,
    found: &'d mut Divergence,
    definitions: FxHashMap<Var, &'a Let>,
    open: Vec<Open<'a>>,
    /// How many loops surround the place where each variable is bound.
    depths: IndexMap<Var, usize>,
    splits: usize,
    depth: usize,
}

impl<'a> Walk<'a, '_> {
    fn block(&mut self, block: &'a Block) {
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.operation(binding),
                Statement::Join(join) => self.labelled(join.label, &join.params, &join.body),
            }
            self.depths.extend(statement.bound().iter().map(|&var| (var, self.depth)));
        }
        match &block.end {
            End::Jump(label, values) => self.jump(*label, values),
            End::Switch(switch) => {
                let split = usize::from(self.found.varies(switch.on));
                self.splits += split;
                block.end.blocks().for_each(|case| self.block(case));
                self.splits -= split;
            }
            End::Loop(repeat) => {
                self.pass(&repeat.initial, &repeat.params);
                self.depth += 1;
                self.depths.extend(repeat.params.iter().map(|&var| (var, self.depth)));
                self.labelled(repeat.label, &repeat.params, &repeat.body);
                self.depth -= 1;
            }
            End::Return(_) | End::Raise(..) | End::Unreachable => {}
        }
    }

    fn pass(&mut self, values: &[Atom], params: &[Var]) {
        for (&value, &param) in values.iter().zip(params) {
            if self.found.varies(value) {
                self.found.varying.insert(param);
            }
        }
    }

    /// All lanes can take a jump together, unless some are in another case or wait on the way.
    fn jump(&mut self, label: Label, values: &'a Atoms) {
        let position = self.open.iter().rposition(|it| it.label == label).expect("it is in scope");
        let passes_a_wait =
            self.open[position + 1..].iter().any(|it| self.found.is_meeting_point(it.label));
        if passes_a_wait || self.splits > self.open[position].splits {
            self.found.meeting_points.insert(label);
        }
        self.open[position].jumps.push(values);
    }

    fn labelled(&mut self, label: Label, params: &[Var], body: &'a Block) {
        self.open.push(Open { label, splits: self.splits, depth: self.depth, jumps: Vec::new() });
        let bound_before = self.depths.len();
        let is_join = params.iter().all(|param| !self.depths.contains_key(param));
        self.block(body);
        let Open { jumps, depth, .. } = self.open.pop().expect("it was pushed above");
        jumps.iter().for_each(|values| self.pass(values, params));
        for (&value, &param) in jumps.iter().flat_map(|values| values.iter().zip(params)) {
            if self.found.is_nearly_consecutive(value) && is_join {
                self.found.nearly_consecutive.insert(param);
            }
        }
        if !self.found.is_meeting_point(label) {
            return;
        }
        for (index, &param) in params.iter().enumerate() {
            let is_shared = jumps.iter().all(|values| {
                self.is_steady(values[index], depth)
                    && self.program.is_same_value(&self.definitions, values[index], jumps[0][index])
            });
            if !is_shared {
                self.found.varying.insert(param);
            }
            let is_at_hand = |atom: &Atom| {
                atom.var()
                    .and_then(|var| self.depths.get_index_of(&var))
                    .is_none_or(|it| it < bound_before)
            };
            let at_hand = jumps.iter().map(|values| values[index]).filter(is_at_hand).collect_vec();
            let rank = |&&value: &&Atom| {
                (at_hand.iter().filter(|&&it| it == value).count(), value == Atom::zero(Kind::Bool))
            };
            if let Some(&usual) = at_hand.iter().max_by_key(rank).filter(|_| jumps.len() > 1) {
                self.found.usual.insert(param, usual);
                self.found.usual_values.insert(usual);
            }
        }
    }

    /// Whether a value is the same in each round of the loops that lie deeper than `depth`.
    fn is_steady(&self, atom: Atom, depth: usize) -> bool {
        let is_outside = |atom: Atom| {
            atom.var().and_then(|var| self.depths.get(&var)).is_none_or(|&bound| bound <= depth)
        };
        let definition = atom.var().and_then(|var| self.definitions.get(&var));
        is_outside(atom)
            || definition.is_some_and(|it| {
                it.op.is_repeatable(self.program) && it.args.iter().all(|&arg| is_outside(arg))
            })
    }

    fn operation(&mut self, Let { op, args, results, .. }: &Let) {
        let found = &mut *self.found;
        let varies = match *op {
            Op::Lane => true,
            Op::New(shape, _) => {
                found.private.insert(shape);
                false
            }
            Op::Call(callee) => {
                if !found.functions.contains(&callee) {
                    found.functions.push(callee);
                }
                self.pass(args, &self.program.functions[callee].params);
                true
            }
            _ => found.is_private(op) || args.iter().any(|&arg| found.varies(arg)),
        };
        let found = &mut *self.found;
        found.varying.extend(results.iter().filter(|_| varies));

        let is_near = |row: Atom, by: Atom| found.is_nearly_consecutive(row) && !found.varies(by);
        let is_nearly_consecutive = match op.plain() {
            Op::Lane => true,
            Op::Arithmetic(Arithmetic::Add) => {
                is_near(args[0], args[1]) || is_near(args[1], args[0])
            }
            Op::Arithmetic(Arithmetic::Subtract | Arithmetic::Remainder | Arithmetic::And) => {
                is_near(args[0], args[1])
            }
            Op::Select => is_near(args[1], args[2]) || is_near(args[2], args[1]),
            _ => false,
        };
        found.nearly_consecutive.extend(results.iter().filter(|_| is_nearly_consecutive));

        let is_shifted = |row: Atom, by: Atom| found.is_consecutive(row) && !found.varies(by);
        let is_consecutive = match op.plain() {
            Op::Lane => true,
            Op::Arithmetic(Arithmetic::Add) => {
                is_shifted(args[0], args[1]) || is_shifted(args[1], args[0])
            }
            Op::Arithmetic(Arithmetic::Subtract) => is_shifted(args[0], args[1]),
            _ => return,
        };
        match is_consecutive {
            true => found.consecutive.insert(results[0]),
            false => found.consecutive.remove(&results[0]),
        };
    }
}

//! An immutable block that only passes through joins and loops, and is then taken apart, is never
//! built. Its fields travel beside a static stand-in, which answers the tests of its constructor.
//!
//! ```text
//! loop again (best = None)                 loop again (best = None, t = 0., o = 0)
//!   ..                                       ..
//!   jump again (new Hit {u, p})      =>      jump again (@Hit, u, p)
//!   ..                                       ..
//!   if is block best then best.0             if is block best then t
//! ```

use super::Options;
use crate::ir::*;
use indexmap::IndexSet;
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

/// More fields than this would mostly be moved about in the frame.
const MOST_FIELDS: usize = 10;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        program.edit(id, |program, body| unbox(program, body, MOST_FIELDS));
    }
}

/// Gives each new variable that holds a field, with the block and the field that it stands for.
pub fn unbox(program: &mut Program, body: &mut Block, most_fields: usize) -> Vec<(Var, Var, Slot)> {
    let mut made = Vec::new();
    // A block inside another is free once that one has gone.
    loop {
        let slots = Webs::new(program, body).slots(program, most_fields);
        if slots.is_empty() {
            return made;
        }
        let mut fields = FxHashMap::default();
        body.each_bound(&mut |var| {
            let Some(slots) = slots.get(&var) else { return };
            let kind = |&(shape, field): &Slot| program.shapes[shape].fields[field as usize].kind;
            let vars = program.new_vars(&slots.iter().map(kind).collect::<Kinds>());
            made.extend(vars.iter().zip(slots).map(|(&field, &slot)| (field, var, slot)));
            fields.insert(var, vars);
        });
        Rewriter {
            program,
            slots,
            fields,
            labels: Default::default(),
            renamed: Default::default(),
        }
        .run(body);
    }
}

pub type Slot = (ShapeId, u32);

/// The variables of one piece of code, in sets whose members pass their values to one another.
struct Webs<'a> {
    vars: IndexSet<Var>,
    sets: UnionFind<usize>,
    labels: FxHashMap<Label, &'a [Var]>,
    /// What a block is made as or read as, and whether it is made.
    shapes: Vec<(Var, ShapeId, bool)>,
    needed_whole: Vec<Var>,
}

impl<'a> Webs<'a> {
    fn new(program: &Program, body: &'a Block) -> Self {
        let (vars, labels, shapes, needed_whole) = Default::default();
        let mut webs = Self { vars, sets: UnionFind::new_empty(), labels, shapes, needed_whole };
        body.each_block(&mut |block| {
            for join in block.joins().filter(|join| join.catches.is_none()) {
                webs.open(program, join.label, &join.params);
            }
            if let End::Loop(repeat) = &block.end {
                webs.open(program, repeat.label, &repeat.params);
            }
            for binding in block.lets() {
                if let Op::New(shape, Placement::Heap) = binding.op
                    && can_dissolve(program, shape)
                {
                    webs.add(binding.results[0]);
                    webs.shapes.push((binding.results[0], shape, true));
                }
            }
        });
        if !webs.shapes.is_empty() {
            body.each_block(&mut |block| webs.uses(program, block));
        }
        webs
    }

    fn add(&mut self, var: Var) {
        self.vars.insert(var);
        self.sets.new_set();
    }

    fn open(&mut self, program: &Program, label: Label, params: &'a [Var]) {
        self.labels.insert(label, params);
        for &param in params.iter().filter(|&&it| program.variables[it].kind == Kind::Pointer) {
            self.add(param);
        }
    }

    fn need_whole(&mut self, atoms: &[Atom]) {
        self.needed_whole.extend(atoms.iter().filter_map(|atom| atom.var()));
    }

    fn uses(&mut self, program: &Program, block: &Block) {
        for Let { op, args, .. } in block.lets() {
            let is_with_number = args.iter().any(|arg| arg.constant().is_some());
            match (op, args.first().and_then(|arg| arg.var())) {
                (&Op::Load(shape, _), Some(block)) => self.shapes.push((block, shape, false)),
                (Op::Tag(_) | Op::IsImmediate | Op::UniformTag | Op::UniformSize, _) => {}
                (Op::Compare(_), _) if is_with_number => {}
                _ => self.need_whole(args),
            }
        }
        match &block.end {
            End::Jump(label, values) if self.labels.contains_key(label) => {
                self.pass(program, values, self.labels[label])
            }
            End::Loop(repeat) => self.pass(program, &repeat.initial, &repeat.params),
            End::Switch(_) => {}
            end => self.need_whole(end.operands()),
        }
    }

    fn pass(&mut self, program: &Program, values: &[Atom], params: &[Var]) {
        for (&value, &param) in values.iter().zip(params) {
            let Some(to) = self.vars.get_index_of(&param) else { continue };
            match value {
                Atom::Constant(..) => {}
                Atom::Var(var) if self.vars.contains(&var) => {
                    self.sets.union(to, self.vars.get_index_of(&var).expect("it is there"));
                }
                Atom::Static(id) => match &program.statics[id] {
                    Static::Block(shape, fields) if !fields.contains(&None) => {
                        self.shapes.push((param, *shape, false))
                    }
                    _ => self.needed_whole.push(param),
                },
                Atom::Var(_) => self.needed_whole.push(param),
            }
        }
    }

    fn web(&self, var: Var) -> Option<usize> {
        Some(self.sets.find(self.vars.get_index_of(&var)?))
    }

    /// The fields that are to travel with each variable that need not be whole.
    fn slots(&self, program: &Program, most_fields: usize) -> FxHashMap<Var, Vec<Slot>> {
        let mut kept: FxHashSet<_> =
            self.needed_whole.iter().filter_map(|&it| self.web(it)).collect();
        let (mut slots, mut is_made) =
            (FxHashMap::<usize, IndexSet<Slot>>::default(), FxHashSet::default());
        for &(var, shape, makes) in &self.shapes {
            let Some(web) = self.web(var) else { continue };
            let fields = 0..program.shapes[shape].fields.len() as u32;
            let known = slots.entry(web).or_default();
            // A uniform block may be read through another shape than it was made with.
            let is_alias = known.iter().any(|&(other, _)| other != shape)
                && program.shapes[shape].is_uniform();
            known.extend(fields.map(|field| (shape, field)));
            if !can_dissolve(program, shape) || is_alias || known.len() > most_fields {
                kept.insert(web);
            }
            is_made.extend(makes.then_some(web));
        }
        let own_slots = |&var: &Var| {
            let web = self.web(var).filter(|web| is_made.contains(web) && !kept.contains(web))?;
            Some((var, slots[&web].iter().copied().collect()))
        };
        self.vars.iter().filter_map(own_slots).collect()
    }
}

fn can_dissolve(program: &Program, shape: ShapeId) -> bool {
    !program.shapes[shape].is_mutable() && program.shapes[shape].format != Format::Code
}

struct Rewriter<'a> {
    program: &'a mut Program,
    slots: FxHashMap<Var, Vec<Slot>>,
    fields: FxHashMap<Var, Vars>,
    /// The parameters that each label had.
    labels: FxHashMap<Label, Vars>,
    renamed: FxHashMap<Var, Atom>,
}

impl Rewriter<'_> {
    fn run(mut self, body: &mut Block) {
        body.each_block_mut(&mut |block| {
            for statement in &mut block.statements {
                if let Statement::Join(join) = statement {
                    self.widen(join.label, &mut join.params);
                }
            }
            if let End::Loop(repeat) = &mut block.end {
                self.widen(repeat.label, &mut repeat.params);
            }
        });
        body.each_block_mut(&mut |block| {
            block.statements.retain(|it| !matches!(it, Statement::Let(it) if self.dissolve(it)));
            match &mut block.end {
                End::Jump(label, values) => self.pass_fields(*label, values),
                End::Loop(repeat) => self.pass_fields(repeat.label, &mut repeat.initial),
                _ => {}
            }
        });
        body.each_use_mut(&mut |atom| {
            while let Some(&value) = atom.var().and_then(|var| self.renamed.get(&var)) {
                *atom = value;
            }
        });
    }

    fn widen(&mut self, label: Label, params: &mut Vars) {
        let fields: Vars =
            params.iter().filter_map(|it| self.fields.get(it)).flatten().copied().collect();
        self.labels.insert(label, params.clone());
        params.extend(fields);
    }

    /// Tells whether the operation has gone.
    fn dissolve(&mut self, Let { op, args, results, .. }: &Let) -> bool {
        match (op, args.first().and_then(|arg| arg.var())) {
            (&Op::New(shape, _), _) if self.slots.contains_key(&results[0]) => {
                let values = self.values(shape, args, &self.slots[&results[0]]);
                self.renamed.extend(self.fields[&results[0]].iter().copied().zip(values));
                let zeros: Atoms = self.program.kinds(args).into_iter().map(Atom::zero).collect();
                let stand_in = self.program.constant_block(shape, &zeros).expect("it is immutable");
                self.renamed.insert(results[0], stand_in);
            }
            (&Op::Load(shape, field), Some(block)) if self.slots.contains_key(&block) => {
                let position = self.slots[&block].iter().position(|&slot| slot == (shape, field));
                let held =
                    self.fields[&block][position.expect("each shape that is read has slots")];
                self.renamed.insert(results[0], Atom::Var(held));
            }
            _ => return false,
        }
        true
    }

    /// What a block with these fields puts in each slot.
    fn values(&self, shape: ShapeId, fields: &[Atom], slots: &[Slot]) -> Atoms {
        let value = |&(owner, field): &Slot| match fields.get(field as usize) {
            Some(&value) if owner == shape => value,
            _ => Atom::zero(self.program.shapes[owner].fields[field as usize].kind),
        };
        slots.iter().map(value).collect()
    }

    fn pass_fields(&self, label: Label, values: &mut Atoms) {
        let Some(params) = self.labels.get(&label) else { return };
        for (param, value) in params.iter().zip(values.clone()) {
            let Some(slots) = self.slots.get(param) else { continue };
            values.extend(match value {
                Atom::Var(var) => atoms(&self.fields[&var]),
                Atom::Static(id) => {
                    let Static::Block(shape, _) = self.program.statics[id] else {
                        unreachable!("it is whole")
                    };
                    self.values(shape, &self.program.statics[id].contents(), slots)
                }
                Atom::Constant(..) => self.values(slots[0].0, &[], slots),
            });
        }
    }
}

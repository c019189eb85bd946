//! Control flow under masks. Where all running lanes go the same way, a jump is a jump. Otherwise
//! the cases of a switch run one after another, and a jump leaves its lanes waiting at the label.
//! Code whose lanes have all gone falls through to `next`, where others may be waiting.

use super::Widener;
use crate::ir::*;
use crate::llvm::builder::{Type, Value};
use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionOpcode::{Add, Mul};

/// A label, with variables for the lanes that have come to it and what they have passed. LLVM makes
/// registers of those.
#[derive(Clone)]
pub struct Destination<'c> {
    block: BasicBlock<'c>,
    is_meeting_point: bool,
    arrived: Value<'c>,
    params: Vec<Param<'c>>,
    /// Whether lanes may be waiting there when the next jump is made.
    may_hold_lanes: bool,
    loop_depth: u32,
}

#[derive(Clone, Copy)]
struct Param<'c> {
    place: Value<'c>,
    ty: Type<'c>,
    /// What it holds until a jump passes something else.
    usual: Option<Atom>,
}

impl<'a, 'c> Widener<'a, 'c> {
    /// Writes a whole function's code, and gives what its lanes return.
    pub(super) fn body(&mut self, body: &'a Block, results: &[Kind]) -> Vec<Value<'c>> {
        let types: Vec<_> = results.iter().map(|&kind| (self.vectors.ty(kind), None)).collect();
        let exit = self.open(None, &types);
        self.clear(&exit);
        self.block(body, exit.block);
        self.scalar.build.resume(exit.block);
        self.passed_to(&exit)
    }

    fn open(
        &mut self,
        label: Option<Label>,
        types: &[(Type<'c>, Option<Atom>)],
    ) -> Destination<'c> {
        let build = self.scalar.build;
        let destination = Destination {
            block: build.new_block(),
            is_meeting_point: label.is_none_or(|it| self.family.divergence.is_meeting_point(it)),
            arrived: build.local_of(self.vectors.ty(Kind::Bool)),
            params: types
                .iter()
                .map(|&(ty, usual)| Param { place: build.local_of(ty), ty, usual })
                .collect(),
            may_hold_lanes: false,
            loop_depth: self.scalar.loop_depth,
        };
        self.destinations.insert(label, destination.clone());
        destination
    }

    fn open_with(&mut self, label: Label, params: &[Var]) -> Destination<'c> {
        let types: Vec<_> = params
            .iter()
            .map(|&it| (self.family.type_of(it), self.family.divergence.usual_value(it)))
            .collect();
        self.open(Some(label), &types)
    }

    fn clear(&self, destination: &Destination<'c>) {
        let build = self.scalar.build;
        build.store(destination.arrived, self.vectors.none(), None);
        for &Param { place, ty, usual } in &destination.params {
            build.assign(place, usual.map_or(ty.const_zero(), |usual| self.vector(usual)));
        }
    }

    fn passed_to(&self, destination: &Destination<'c>) -> Vec<Value<'c>> {
        destination.params.iter().map(|it| self.scalar.build.read(it.ty, it.place)).collect()
    }

    fn arrived_at(&self, destination: &Destination<'c>) -> Value<'c> {
        self.scalar.build.read(self.vectors.ty(Kind::Bool), destination.arrived)
    }

    /// Goes on only if some lane is running.
    fn skip_if_idle(&self, next: BasicBlock<'c>) {
        let (build, running) = (self.scalar.build, self.scalar.build.new_block());
        build.branch(self.vectors.any(self.mask), running, next);
        build.resume(running);
    }

    fn block(&mut self, block: &'a Block, next: BasicBlock<'c>) {
        self.tally(block);
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.operation(binding),
                // The entry's handler, which says in the IR what giving up does.
                Statement::Join(join) if join.catches.is_some() => {
                    return self.block(&join.body, next);
                }
                Statement::Join(join) => self.join(join, next),
            }
        }
        match &block.end {
            End::Jump(label, values) => self.jump(Some(*label), values, next),
            End::Return(values) => self.jump(None, values, next),
            End::Raise(..) | End::Unreachable => self.scalar.build.go_to(self.give_up),
            End::Loop(repeat) => self.repeat(repeat, next),
            End::Switch(switch) if self.family.divergence.varies(switch.on) => {
                self.split(switch, next)
            }
            End::Switch(switch) => {
                let mask = self.mask;
                for (case, target) in self.scalar.branch_to_cases(switch) {
                    self.scalar.build.resume(target);
                    self.mask = mask;
                    self.block(case, next);
                }
            }
        }
    }

    fn tally(&self, block: &Block) {
        let Some(cost) = self.family.costs.tally_of(block) else { return };
        let build = self.scalar.build;
        let rounded = |cost: f64| build.word(cost.ceil() as i64);
        let saved = build.binary(Mul, self.vectors.count(self.mask), rounded(cost.alone));
        for (tally, more) in self.tallies.into_iter().zip([rounded(cost.together + 1.0), saved]) {
            build.assign(tally, build.binary(Add, build.load(Kind::Int64, tally, None), more));
        }
    }

    fn join(&mut self, join: &'a Join, next: BasicBlock<'c>) {
        let (destination, mask) = (self.open_with(join.label, &join.params), self.mask);
        self.clear(&destination);
        self.block(&join.body, if destination.is_meeting_point { destination.block } else { next });
        self.scalar.build.resume(destination.block);
        self.scalar.bind(&join.params, &self.passed_to(&destination));
        let keeps_all_lanes = join.body.ways_out().iter().all(|&way| way == Some(join.label));
        self.mask = if keeps_all_lanes { mask } else { self.arrived_at(&destination) };
        if destination.is_meeting_point && !keeps_all_lanes {
            self.skip_if_idle(next);
        }
    }

    fn repeat(&mut self, repeat: &'a Loop, next: BasicBlock<'c>) {
        let build = self.scalar.build;
        self.scalar.loop_depth += 1;
        let head = self.open_with(repeat.label, &repeat.params);
        build.assign(head.arrived, self.mask);
        for (&value, param) in repeat.initial.iter().zip(&head.params) {
            let is_vector = param.ty.is_vector_type();
            build.assign(
                param.place,
                if is_vector { self.vector(value) } else { self.scalar.atom(value) },
            );
        }
        build.go_to(head.block);
        build.resume(head.block);
        self.mask = self.arrived_at(&head);
        self.scalar.bind(&repeat.params, &self.passed_to(&head));
        if head.is_meeting_point {
            let round_end = build.new_block();
            self.clear(&head);
            self.block(&repeat.body, round_end);
            build.resume(round_end);
            build.branch(self.vectors.any(self.arrived_at(&head)), head.block, next);
        } else {
            self.block(&repeat.body, next);
        }
        self.scalar.loop_depth -= 1;
    }

    fn jump(&mut self, label: Option<Label>, values: &[Atom], next: BasicBlock<'c>) {
        let destination = self.destinations[&label].clone();
        let may_meet =
            destination.may_hold_lanes || self.scalar.loop_depth > destination.loop_depth;
        self.pass(&destination, values, destination.is_meeting_point && may_meet);
        self.scalar.build.go_to(if destination.is_meeting_point {
            next
        } else {
            destination.block
        });
        self.destinations.entry(label).and_modify(|it| it.may_hold_lanes = true);
    }

    fn pass(&self, destination: &Destination<'c>, values: &[Atom], others_wait: bool) {
        let (build, vectors) = (self.scalar.build, self.vectors);
        let waiting = if others_wait { self.arrived_at(destination) } else { vectors.none() };
        build.assign(destination.arrived, vectors.or(waiting, self.mask));
        for (&value, &Param { place, ty, usual }) in values.iter().zip(&destination.params) {
            let passed = match ty.is_vector_type() {
                false => self.scalar.atom(value),
                true if usual == Some(value) => continue,
                true if others_wait || usual.is_some() => {
                    vectors.blend(self.mask, self.vector(value), build.read(ty, place))
                }
                true => self.vector(value),
            };
            build.assign(place, passed);
        }
    }

    /// A switch on a value that varies.
    fn split(&mut self, switch: &'a Switch, next: BasicBlock<'c>) {
        let (build, vectors) = (self.scalar.build, self.vectors);
        let (on, kind) = (self.vector(switch.on), self.scalar.program.kind(switch.on));
        let mut left = self.mask;
        for (key, case) in &switch.cases {
            let matching = match kind {
                Kind::Bool if *key == 0 => vectors.without(vectors.all(), on),
                Kind::Bool => on,
                _ => {
                    let key = build.constant(kind, *key);
                    vectors.mask(self.scalar.compare(Comparison::Equal, kind, on, key))
                }
            };
            let following = build.new_block();
            self.case(case, vectors.and(left, matching), following);
            build.resume(following);
            left = vectors.without(left, matching);
        }
        self.case(&switch.default, left, next);
    }

    fn case(&mut self, case: &'a Block, mask: Value<'c>, next: BasicBlock<'c>) {
        self.mask = mask;
        if !self.family.divergence.runs_unguarded(self.scalar.program, case) {
            self.skip_if_idle(next);
        }
        self.block(case, next);
    }
}

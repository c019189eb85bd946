//! Follows every path through a function: each case of a switch starts from the same state, a join
//! merges those of its jumps, and a loop must be able to start again from where a round ends.

use super::{Move, Opened, Origin, Owner, PlaceId, RETURNED, State, Walker};
use crate::ir::*;
use crate::opt::reuse::trees::{Depth, FOR_EVER};

/// A join or a loop.
pub(super) struct Target<'a> {
    params: &'a [Var],
    depth: Depth,
    is_loop: bool,
    /// At the start of a loop; or after the jumps to a join so far.
    pub state: Option<State>,
    /// For each parameter of a join, the fields whose value every jump so far has given it.
    origins: Vec<Vec<Origin>>,
}

impl<'a> Target<'a> {
    fn new(params: &'a [Var], depth: Depth, is_loop: bool, state: Option<State>) -> Self {
        Self { params, depth, is_loop, state, origins: Vec::new() }
    }
}

impl<'a> Walker<'a> {
    pub(super) fn block(&mut self, block: &'a Block, depth: Depth) {
        for statement in &block.statements {
            self.depth = depth;
            match statement {
                Statement::Let(binding) => {
                    self.operation(binding);
                    self.expose_if_caught(
                        &self.holders.raises().of_operation(self.program, binding),
                    );
                }
                Statement::Join(join) => self.join(join, depth),
            }
        }
        self.depth = depth;
        match &block.end {
            End::Return(values) => {
                for (index, &value) in values.iter().enumerate() {
                    self.give(value, Owner::Result(self.function, index), FOR_EVER);
                }
                if self.function != Program::MAIN {
                    self.leave_deeper_blocks(FOR_EVER);
                    self.expose(|_| true);
                }
            }
            &End::Raise(exception, _) => {
                self.give(exception, Owner::Outside, FOR_EVER);
                self.expose_if_caught(&self.holders.raises().of_value(self.program, exception));
            }
            End::Jump(label, values) => self.jump(*label, values),
            End::Loop(repeat) => {
                self.pass(&repeat.initial, &repeat.params, |lifetime| lifetime);
                self.give_back_before(&repeat.body);
                let (params, state) = (&repeat.params[..], Some(self.state.clone()));
                self.depth += 1;
                self.targets.insert(repeat.label, Target::new(params, self.depth, true, state));
                self.bind(params, None);
                self.loops += 1;
                self.block(&repeat.body, depth + 1);
                self.loops -= 1;
            }
            End::Switch(switch) => self.switch(switch, depth),
            End::Unreachable => {}
        }
    }

    fn switch(&mut self, Switch { on, cases, default }: &'a Switch, depth: Depth) {
        let (before, outer) = (std::mem::take(&mut self.state), self.tested.len());
        let origin = on.var().and_then(|var| self.offers.loads.get(&var).copied());
        let is_if = self.program.kind(*on) == Kind::Bool && matches!(cases[..], [(0, _)]);
        let cases = cases.iter().map(|(key, case)| (Some(*key), case));
        for (value, case) in cases.chain([(is_if.then_some(1), default)]) {
            self.state = before.clone();
            self.tested.extend(origin.zip(value));
            self.block(case, depth + 1);
            self.tested.truncate(outer);
        }
    }

    fn join(&mut self, join: &'a Join, depth: Depth) {
        let (params, is_handler) = (&join.params[..], join.catches.is_some());
        if is_handler {
            self.give_back_before(&join.body);
        }
        let (state, outer) = (is_handler.then(|| self.state.clone()), self.handlers.len());
        self.targets.insert(join.label, Target::new(params, depth, false, state));
        self.handlers.extend(join.catches.as_ref().map(|caught| (join.label, caught)));
        self.block(&join.body, depth + 1);
        self.handlers.truncate(outer);
        let target = self.targets.remove(&join.label).expect("it was just declared");
        for (&param, origins) in params.iter().zip(target.origins).filter(|_| !is_handler) {
            self.offers.loads.extend(origins.first().map(|&origin| (param, origin)));
        }
        self.state = target.state.unwrap_or_default();
        self.depth = depth;
        self.leave_deeper_blocks(depth);
        self.bind(params, is_handler.then_some(Owner::Outside));
    }

    fn jump(&mut self, label: Label, values: &[Atom]) {
        let Target { params, depth, is_loop, .. } = self.targets[&label];
        self.pass(values, params, |lifetime| lifetime);
        self.leave_deeper_blocks(depth);
        if is_loop {
            return self.repeat(label, depth);
        }
        let mut earlier = self.targets.get_mut(&label).and_then(|target| target.state.take());
        earlier.iter_mut().for_each(|earlier| self.agree_on_held(earlier));
        let arriving = std::mem::take(&mut self.state);
        let origins: Vec<_> = values.iter().map(|&value| self.origins(value)).collect();
        let target = self.targets.get_mut(&label).expect("it is in scope");
        target.state = earlier;
        match &mut target.state {
            Some(state) => {
                for (common, here) in target.origins.iter_mut().zip(origins) {
                    common.retain(|origin| here.contains(origin));
                }
                state.moves.extend(arriving.moves);
                state.offers.extend(arriving.offers);
                state.emptied.extend(arriving.emptied);
                let is_open =
                    |it: &Opened, other: &Opened| (it.node, it.shape) == (other.node, other.shape);
                state.opened.retain(|it| arriving.opened.iter().any(|other| is_open(it, other)));
            }
            None => (target.state, target.origins) = (Some(arriving), origins),
        }
    }

    /// The next round may use again whatever this one has taken from the trees outside the loop.
    fn repeat(&mut self, label: Label, depth: Depth) {
        let start = self.targets[&label].state.clone().expect("a loop has a start");
        self.give_back(|held| !start.held.contains(held));
        let State { mut moves, mut offers, emptied, .. } = std::mem::take(&mut self.state);
        self.shared.extend(emptied.difference(&start.emptied).map(|slot| Owner::Holder(slot.0)));
        let is_outer = |place: PlaceId| self.depths[&self.places[place].root] < depth;
        moves.retain(|it| is_outer(it.place) && !start.moves.contains(it));
        offers.retain(|&it| is_outer(self.offers.all[it].place) && !start.offers.contains(&it));
        for moved in moves {
            // The next round could give away what this one has lent, without knowing of the loan.
            let lifetime = if moved.is_open_loan() { FOR_EVER } else { moved.lifetime };
            self.undo(Move { lifetime, ..moved });
        }
        offers.into_iter().for_each(|it| self.offers.all[it].is_valid = false);
    }

    /// Ends their loans, and forgets their variables.
    pub(super) fn leave_deeper_blocks(&mut self, depth: Depth) {
        let returned =
            |it: &Move| if it.lifetime > depth { Move { lifetime: RETURNED, ..*it } } else { *it };
        self.state.moves = self.state.moves.iter().map(returned).collect();
        let mut ending = self.state.held.clone();
        ending.retain(|held| self.depths[&held.root] > depth);
        self.give_back(|held| ending.contains(held));
        let is_in_scope = |place: PlaceId| self.depths[&self.places[place].root] <= depth;
        self.state.moves.retain(|it| is_in_scope(it.place));
        self.state.offers.retain(|&it| is_in_scope(self.offers.all[it].place));
        self.state.opened.retain(|it| self.depths[&it.node] <= depth);
    }
}

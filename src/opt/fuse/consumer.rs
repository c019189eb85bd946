//! Recognises a loop that takes one cell of a list in each round, and keeps none.

use super::producer::Producer;
use crate::ir::*;

pub struct Consumer {
    pub label: Label,
    /// The loop's other variables, and their first values.
    pub state: Vars,
    pub initial: Atoms,
    /// The body, where the list is known to have a cell, and where it is known to have none.
    pub on_cell: Block,
    pub on_end: Block,
    list: Var,
    position: usize,
}

impl Consumer {
    pub fn new(walk: &Loop, produced: Var, producer: &Producer) -> Option<Self> {
        let position = walk.initial.iter().position(|&it| it == Atom::Var(produced))?;
        let (label, mut state, mut initial) =
            (walk.label, walk.params.clone(), walk.initial.clone());
        let list = state.remove(position);
        initial.remove(position);
        let on_cell = assuming(&walk.body, list, None);
        let on_end = assuming(&walk.body, list, Some(producer.empty?));
        let consumer = Self { label, state, initial, on_cell, on_end, list, position };
        (consumer.keeps_no_cell(producer) && !consumer.on_end.jumps_to(&[label]))
            .then_some(consumer)
    }

    /// Whether it only reads the fields of a cell, and uses the next one only to go round with.
    fn keeps_no_cell(&self, producer: &Producer) -> bool {
        let (mut reads, mut tails, mut rounds) = (0, Vec::new(), Vec::new());
        self.on_cell.each_let(&mut |binding| match binding.op {
            Op::Load(shape, field)
                if shape == producer.shape && binding.args[0] == Atom::Var(self.list) =>
            {
                reads += 1;
                tails.extend((field == producer.link).then_some(binding.results[0]));
            }
            _ => {}
        });
        self.on_cell.each_block(&mut |block| match &block.end {
            End::Jump(label, values) if *label == self.label => rounds.push(values[self.position]),
            _ => {}
        });
        let uses_of_tails: usize = tails.iter().map(|&tail| self.on_cell.count_uses(tail)).sum();
        reads == self.on_cell.count_uses(self.list)
            && uses_of_tails == rounds.len()
            && rounds.iter().all(|next| next.var().is_some_and(|it| tails.contains(&it)))
    }

    /// A copy of one of the two bodies, for this list and these values of the other variables.
    pub fn copy(&self, program: &mut Program, body: &Block, list: Atom, state: &[Var]) -> Block {
        let (mut copy, mut renamer) = (body.clone(), Renamer::default());
        renamer.values.extend(self.state.iter().copied().zip(atoms(state)));
        renamer.values.insert(self.list, list);
        renamer.rename(program, &mut copy);
        copy
    }

    /// The new values of the other variables, if this end goes round again.
    pub fn next_state(&self, end: &End) -> Option<Atoms> {
        let End::Jump(label, values) = end else { return None };
        let mut values = Some(values.clone()).filter(|_| *label == self.label)?;
        values.remove(self.position);
        Some(values)
    }
}

/// A copy of `body` with no tests of `list`, which is this constant or else a cell.
fn assuming(body: &Block, list: Var, constant: Option<Atom>) -> Block {
    let (mut body, key) = (body.clone(), constant.and_then(Atom::constant));
    body.each_block_mut(&mut |block| {
        if let End::Switch(switch) = &mut block.end
            && switch.on == Atom::Var(list)
        {
            let chosen = switch.cases.iter_mut().find(|(other, _)| Some(*other) == key);
            let chosen = std::mem::take(chosen.map_or(&mut switch.default, |(_, case)| case));
            block.append(chosen);
        }
    });
    // What follows a join that nothing jumps to any more would seem to go round.
    body.each_block_mut(&mut |block| {
        let is_final = |statement: &Statement| {
            matches!(statement, Statement::Join(it) if it.catches.is_none() && !it.body.jumps_to(&[it.label]))
        };
        let Some(position) = block.statements.iter().position(is_final) else { return };
        if let Statement::Join(join) = block.split_off(position).statements.swap_remove(0) {
            block.append(join.body);
        }
    });
    body
}

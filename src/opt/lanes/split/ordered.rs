//! The code that keeps its order, and how the lanes get past it to what follows.

use super::{Shared, Sides, Splitter};
use crate::ir::*;

impl Splitter<'_> {
    /// Leaves a statement in the rest, and tells whether the lanes can go on after it.
    pub(super) fn in_order(&mut self, statement: Statement, sides: &mut Sides) -> bool {
        self.write_back(sides);
        let Statement::Join(Join { label, params, body, catches: None }) = statement else {
            self.ordered.extend(statement.bound());
            let alone = Block { statements: vec![statement], end: End::Unreachable };
            self.note_in_order(&alone);
            self.has_skipped |= alone.lets().any(|it| matches!(it.op, Op::Check(_)));
            let has_other_exits = !alone.ways_out().is_empty();
            self.lose(&alone);
            sides.rest.extend(alone.statements);
            return !has_other_exits;
        };
        self.joins.insert(label, Shared { is_ordered: vec![false; params.len()], is_lost: false });
        let (ahead, rest) = self.block(body, Sides::default());
        let Shared { is_ordered, is_lost } = self.joins.remove(&label).expect("it was added above");
        for (&param, is_ordered) in params.iter().zip(is_ordered) {
            if is_ordered { &mut self.ordered } else { &mut self.imported }.insert(param);
        }
        let join =
            |body| Statement::Join(Join { label, params: params.clone(), body, catches: None });
        sides.ahead.push(join(ahead));
        sides.rest.push(join(rest));
        !is_lost
    }

    pub(super) fn note_in_order(&mut self, code: &Block) {
        self.in_order.add_block(self.program, self.flow, code);
        code.each_let(&mut |binding| {
            if binding.results.is_empty() {
                self.written.extend(self.flow.location(self.program, binding));
            }
        });
        let locals: Vec<_> = code
            .free_variables()
            .into_iter()
            .filter_map(|var| self.local(Atom::Var(var)))
            .collect();
        self.split.touched_in_order.extend(locals);
    }

    /// The joins in this round that code may jump to.
    pub(super) fn joins_after(&self, code: &Block) -> Vec<Label> {
        code.ways_out()
            .into_iter()
            .flatten()
            .filter(|label| self.joins.contains_key(label))
            .collect()
    }

    /// No lane follows the rounds that run this code.
    pub(super) fn lose(&mut self, code: &Block) {
        for label in self.joins_after(code) {
            self.joins.entry(label).and_modify(|join| join.is_lost = true);
        }
    }

    /// Leaves the end of a block in the rest, and gives the end that the lanes take in its place.
    pub(super) fn keep_in_order(&mut self, code: &Block) -> End {
        self.note_in_order(code);
        let [label] = self.joins_after(code)[..] else {
            self.lose(code);
            return End::Jump(self.split.done, Atoms::new());
        };
        self.has_skipped |=
            code.ways_out().len() > 1 || code.contains(|it| matches!(it.end, End::Raise(..)));
        let mut kinds = Kinds::new();
        code.each_block(&mut |block| match &block.end {
            End::Jump(target, values) if *target == label => kinds = self.program.kinds(values),
            _ => {}
        });
        self.joins.entry(label).and_modify(|join| join.is_ordered.fill(true));
        End::Jump(label, kinds.into_iter().map(Atom::zero).collect())
    }
}

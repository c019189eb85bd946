//! The branch that ends a block with a `Switch`, and what LLVM is told of how it goes.

use super::builder::Value;
use super::function::Emitter;
use crate::ir::{Atom, Block, Kind, Let, Op, Switch};
use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::values::InstructionValue;

impl<'a, 'c> Emitter<'a, 'c> {
    /// Gives each case with the basic block that is to hold its code, in the order of the source.
    pub fn branch_to_cases(&self, switch: &'a Switch) -> Vec<(&'a Block, BasicBlock<'c>)> {
        if let Some(cases) = self.branch_by_table(switch) {
            return cases;
        }
        let (on, kind) = (self.atom(switch.on), self.program.kind(switch.on));
        let targets: Vec<_> = (0..=switch.cases.len()).map(|_| self.build.new_block()).collect();
        let keys = switch.cases.iter().map(|(key, _)| key << u32::from(kind == Kind::Int));
        match switch.cases[..] {
            [(0, _)] if kind == Kind::Bool => {
                self.two_way_branch(switch.on, on, [targets[1], targets[0]])
            }
            [(key, _)] => {
                let key = self.build.constant(kind, key);
                let is_key = self.build.compare(IntPredicate::EQ, on, key);
                self.two_way_branch(switch.on, is_key, [targets[0], targets[1]])
            }
            _ => self.build.switch(
                on,
                &keys.zip(targets.iter().copied()).collect::<Vec<_>>(),
                targets[switch.cases.len()],
            ),
        }
        if let Some(counts) = self.weights.of(switch) {
            let mut counts = counts.to_vec();
            // The default is the first successor, except where one key is tested for.
            let is_default_first =
                counts.len() != 2 || kind == Kind::Bool && switch.cases[0].0 == 0;
            counts.rotate_right(usize::from(is_default_first));
            let branch = self.build.current().get_terminator().expect("it was just written");
            self.build.weigh_by_counts(branch, &counts);
        }
        let blocks = switch.cases.iter().map(|(_, case)| case).chain([&switch.default]);
        let mut cases: Vec<_> = blocks.zip(targets).collect();
        cases.rotate_right(usize::from(kind == Kind::Bool));
        cases
    }

    fn two_way_branch(&self, tested: Atom, condition: Value<'c>, ways: [BasicBlock<'c>; 2]) {
        let [if_true, if_false] = ways;
        if self.definition(tested).is_some_and(Let::is_guard) {
            return self.build.branch_rarely(condition, true, if_true, if_false);
        }
        let branch = self.build.branch(condition, if_true, if_false);
        self.note_predictability(tested, Some(branch));
        // LLVM takes an inner loop to run far more often than an outer one, and gives it all the
        // registers. But the levels of a recursion are all alike.
        if self.program.unfolded.contains(&self.id) {
            self.build.weigh(branch, [1, 1]);
        }
    }

    pub fn note_predictability(&self, condition: Atom, choice: Option<InstructionValue<'c>>) {
        if self.definition(condition).is_some_and(|it| it.op == Op::Unpredictable)
            && let Some(choice) = choice
        {
            self.build.mark_unpredictable(choice);
        }
    }
}

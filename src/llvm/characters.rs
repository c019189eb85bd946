//! A match on a character looks up its case in a table. A tree of comparisons would part characters
//! that have the same case, such as a space and a letter, and text makes such branches unpredictable.
//!
//! ```text
//! match c with '<' -> A | '&' -> B | '\n' -> C | _ -> D      =>      match table.[c] with 0 -> D | 1 -> C ..
//! ```

use super::function::Emitter;
use crate::ir::{Block, End, Kind, Op, Switch};
use inkwell::basic_block::BasicBlock;
use itertools::Itertools;

/// With fewer runs of characters that have one case, the comparisons cost less than the load.
const FEWEST_RUNS: usize = 6;
/// A match with only smaller keys is on an enumeration.
const FIRST_PRINTABLE: i64 = 32;

/// Whether two blocks do nothing but the same jump.
fn go_same_way(left: &Block, right: &Block) -> bool {
    let are_empty = left.statements.is_empty() && right.statements.is_empty();
    are_empty
        && matches!((&left.end, &right.end), (End::Jump(a, x), End::Jump(b, y)) if (a, x) == (b, y))
}

impl<'a, 'c> Emitter<'a, 'c> {
    /// Like [`Self::branch_to_cases`], if a table suits the switch.
    pub(super) fn branch_by_table(
        &self,
        switch: &'a Switch,
    ) -> Option<Vec<(&'a Block, BasicBlock<'c>)>> {
        let is_tag = self
            .definition(switch.on)
            .is_some_and(|it| matches!(it.op, Op::Tag(_) | Op::UniformTag));
        let is_on_char = self.program.kind(switch.on) == Kind::Byte
            && switch.cases.iter().any(|(key, _)| *key >= FIRST_PRINTABLE)
            && !matches!(switch.default.end, End::Unreachable);
        if is_tag || !is_on_char || switch.cases.len() > usize::from(u8::MAX) || !self.is_hot() {
            return None;
        }
        if self.weights.of(switch).is_some() {
            // A profile tells LLVM which characters to test first.
            return None;
        }
        let (mut blocks, mut table) = (vec![&switch.default], [0; 256]);
        for (key, case) in &switch.cases {
            let known = blocks.iter().position(|other| go_same_way(case, other));
            table[*key as usize] = known.unwrap_or(blocks.len()) as u8;
            blocks.extend(known.is_none().then_some(case));
        }
        if table.iter().dedup().count() < FEWEST_RUNS {
            return None;
        }

        let build = self.build;
        let bytes = build.context.const_string(&table, false).into();
        let table = self.unit.private_global("cases", bytes, true).as_pointer_value().into();
        let index = build.resize(self.atom(switch.on), Kind::Int64, false);
        let case = build.load(Kind::Byte, build.step(table, index, 1), None);
        let targets = blocks.iter().map(|_| build.new_block()).collect_vec();
        build.switch(case, &(0..).zip(targets.iter().copied()).skip(1).collect_vec(), targets[0]);
        Some(blocks.into_iter().zip(targets).collect())
    }
}

//! One step of a decision tree: the code that tests a value and goes to the block for its outcome.

use super::rows::Head;
use crate::core::Constant;
use crate::ir::{Atom, Block, Build, Comparison, End, Label};
use crate::lower::derive::Relation;
use crate::lower::layout::CaseLayout;
use crate::lower::{Lowerer, fall_back, jump};
use crate::specialise::{Ground, Grounds};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::rc::Rc;

type StringArm = (Rc<[u8]>, Block);

fn switch(on: Atom, cases: Vec<(i64, Block)>, otherwise: Option<Label>) -> End {
    End::switch(on, cases, fall_back(otherwise))
}

impl Lowerer<'_> {
    /// Runs the block for the outcome that `value` has. The outcomes are all of one sort.
    pub(super) fn test(
        &mut self,
        ty: Ground,
        value: &[Atom],
        arms: Vec<(Head, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let (mut numbers, mut lengths, mut strings, mut constructors) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (head, block) in arms {
            match head {
                Head::Viewed => return self.splice(block),
                Head::Case(case) => {
                    let layout = self.case_layout(ty, case);
                    let block = self.test_slot(&layout, value, block, otherwise);
                    constructors.push((layout, block));
                }
                Head::Length(length) => lengths.push((length as i64, block)),
                Head::Constant(Constant::String(text)) => strings.push((text, block)),
                Head::Constant(float @ Constant::Float(_)) => {
                    let float = self.constant(&float);
                    let is_equal = self.compare(Comparison::Equal, value[0], float);
                    self.exit_if(is_equal, |this| this.splice(block));
                }
                Head::Constant(number) => {
                    numbers.extend(self.constant(&number).constant().map(|key| (key, block)));
                }
            }
        }
        match otherwise {
            _ if !constructors.is_empty() => self.switch_cases(ty, value, constructors, otherwise),
            _ if !lengths.is_empty() => switch(self.length_of(ty, value[0]), lengths, otherwise),
            _ if !numbers.is_empty() => switch(value[0], numbers, otherwise),
            Some(otherwise) if !strings.is_empty() => {
                let length = self.length_of(Grounds::STRING, value[0]);
                self.switch_strings(value[0], strings, otherwise, length, |it| it.len() as i64)
            }
            _ => fall_back(otherwise).end,
        }
    }

    /// Makes `block` run only for the exception that this run of `let exception` declared.
    fn test_slot(
        &mut self,
        layout: &CaseLayout,
        value: &[Atom],
        block: Block,
        otherwise: Option<Label>,
    ) -> Block {
        let (Some(&slot), Some(otherwise)) = (self.scope.slots.get(&layout.case), otherwise) else {
            return block;
        };
        self.block(|this| {
            let found =
                this.local_slot(layout, value[0]).expect("a local extension holds its slot");
            let is_same = this.compare(Comparison::Equal, found, slot);
            End::branch(is_same, block, jump(otherwise).into())
        })
    }

    /// Switches `on` a length or a byte of `string`. `key` gives the same part of each arm's text.
    fn switch_strings(
        &mut self,
        string: Atom,
        arms: Vec<StringArm>,
        otherwise: Label,
        on: Atom,
        key: impl Fn(&[u8]) -> i64,
    ) -> End {
        let mut groups = BTreeMap::<i64, Vec<StringArm>>::new();
        arms.into_iter().for_each(|arm| groups.entry(key(&arm.0)).or_default().push(arm));
        let cases = groups.into_iter().map(|(key, arms)| {
            (key, self.block(|this| this.test_equally_long(string, arms, otherwise)))
        });
        switch(on, cases.collect(), Some(otherwise))
    }

    /// Narrows the arms down by the bytes in which they differ, and compares with the last in full.
    fn test_equally_long(
        &mut self,
        string: Atom,
        mut arms: Vec<StringArm>,
        otherwise: Label,
    ) -> End {
        let differs = |&at: &usize| !arms.iter().map(|(text, _)| text[at]).all_equal();
        if let Some(at) = (0..arms[0].0.len()).find(differs) {
            let byte = self.byte_at(string, at);
            return self.switch_strings(string, arms, otherwise, byte, move |it| it[at].into());
        }
        let (text, block) = arms.remove(0);
        let text = self.constant(&Constant::String(text));
        let is_equal = self.relate(Relation::Equal, Grounds::STRING, &[string], &[text]);
        End::branch(is_equal, block, jump(otherwise).into())
    }
}

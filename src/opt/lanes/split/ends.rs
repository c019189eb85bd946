//! The end of a block. Lanes follow a branch whose test they can make, and run an inner loop whole.

use super::{Sides, Splitter};
use crate::ir::*;
use crate::opt::lanes::flatten::is_doomed;
use rustc_hash::FxHashSet;

impl Splitter<'_> {
    pub(super) fn end(&mut self, end: End, mut sides: Sides) -> (Block, Block) {
        if let End::Loop(_) = end {
            let mut wrapped = with_one_exit(self.program, end.clone());
            if self.run_ahead(&wrapped.statements.remove(0), &mut sides) {
                return self.end(wrapped.end, sides);
            }
        }
        self.write_back(&mut sides);
        match end {
            End::Jump(label, values) if self.joins.contains_key(&label) => {
                let mut passed = values.clone();
                for (index, value) in passed.iter_mut().enumerate() {
                    if self.is_ordered(*value) {
                        *value = Atom::zero(self.program.kind(*value));
                        self.joins.entry(label).and_modify(|join| join.is_ordered[index] = true);
                    }
                }
                sides.finish(End::Jump(label, passed), End::Jump(label, values))
            }
            End::Switch(switch) if !self.is_ordered(switch.on) => {
                let (mut ahead, mut rest) = (End::Switch(switch.clone()), End::Switch(switch));
                for (ahead, rest) in ahead.blocks_mut().zip(rest.blocks_mut()) {
                    (*ahead, *rest) = self.case(std::mem::take(rest));
                }
                sides.finish(ahead, rest)
            }
            mut end => {
                let Some(staying) = self.only_case_that_stays(&end) else {
                    let code = Block::from(end);
                    return sides.finish(self.keep_in_order(&code), code.end);
                };
                self.has_skipped = true;
                let mut ahead = Block::default();
                for (position, case) in end.blocks_mut().enumerate() {
                    match position == staying {
                        true => (ahead, *case) = self.case(std::mem::take(case)),
                        false => self.note_in_order(case),
                    }
                }
                sides.ahead.append(&mut ahead.statements);
                sides.finish(ahead.end, end)
            }
        }
    }

    fn case(&mut self, case: Block) -> (Block, Block) {
        if is_doomed(&case) {
            self.has_skipped = true;
            return (self.keep_in_order(&case).into(), case);
        }
        self.block(case, Sides::default())
    }

    /// For a test such as `if found < wanted`, whose other cases leave the loop.
    fn only_case_that_stays(&self, end: &End) -> Option<usize> {
        let End::Switch(switch) = end else { return None };
        let test = self.flat.repeat.body.definitions().get(&switch.on.var()?)?.op.clone();
        let stays = |case: &Block| {
            !self.joins_after(case).is_empty() || case.jumps_to(&[self.flat.repeat.label])
        };
        let mut staying = end.blocks().enumerate().filter(|(_, case)| stays(case));
        // Any other test might tell what type a value has.
        let is_on_numbers = matches!(test, Op::Compare(Comparison::Less | Comparison::LessOrEqual));
        staying
            .next()
            .filter(|_| is_on_numbers && staying.next().is_none())
            .map(|(position, _)| position)
    }
}

/// Puts a loop in a join, which gives the number of the exit taken and the loop's values for it.
pub fn with_one_exit(program: &mut Program, repeat: End) -> Block {
    let mut body = Block::from(repeat);
    let (label, ways, mut inside) = (program.new_label(), body.ways_out(), FxHashSet::default());
    body.each_bound(&mut |var| _ = inside.insert(var));
    let leaves = |end: &End| match end {
        End::Jump(target, _) => ways.contains(&Some(*target)),
        end => matches!(end, End::Return(_)),
    };
    let mut values = Vec::new();
    body.each_block(&mut |block| {
        let operands = block.end.operands().iter().filter(|_| leaves(&block.end));
        values.extend(operands.filter_map(|it| it.var()).filter(|var| inside.remove(var)));
    });
    let (number, params) = (program.new_var(Kind::Int), program.copy_vars(&values));
    let renamed = values.iter().copied().zip(atoms(&params)).collect();
    let mut exits: Vec<(i64, Block)> = Vec::new();
    body.each_block_mut(&mut |block| {
        if leaves(&block.end) {
            let own = |&var: &Var| match block.end.operands().contains(&Atom::Var(var)) {
                true => Atom::Var(var),
                false => Atom::zero(program.variables[var].kind),
            };
            let passed =
                [Atom::int(exits.len() as i64)].into_iter().chain(values.iter().map(own)).collect();
            let mut exit = Block::from(std::mem::replace(&mut block.end, End::Jump(label, passed)));
            exit.substitute(&renamed);
            exits.push((exits.len() as i64, exit));
        }
    });
    let last = exits.pop().map_or_else(Block::default, |(_, exit)| exit);
    let end = if exits.is_empty() { last.end } else { End::switch(Atom::Var(number), exits, last) };
    let params = [number].into_iter().chain(params).collect();
    Block { statements: vec![Statement::Join(Join { label, params, body, catches: None })], end }
}

//! Moves the code that runs after a loop out of its body, where tail recursion leaves it. Later
//! passes can then copy a loop, and see what it writes, without all that follows it.
//!
//! ```text
//! loop again (i = 0)                         let j = join next
//!   if i < n then jump again (i + 1)    =>     loop again (i = 0)
//!   else print (i); return ()                    if i < n then jump again (i + 1) else jump next i
//!                                            in print (j); return ()
//! ```

use super::Options;
use super::parameters::keep_marked;
use crate::ir::*;
use rustc_hash::FxHashSet;

/// Finding the exits takes time for each level of nesting, so a larger loop is left as it is.
const LARGEST: usize = 3000;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        program
            .edit(id, |program, body| body.each_block_mut(&mut |block| move_exits(program, block)));
    }
}

fn move_exits(program: &mut Program, block: &mut Block) {
    let End::Loop(repeat) = &mut block.end else { return };
    if repeat.body.size() > LARGEST {
        return;
    }
    drop_constant_parameters(repeat);
    let (bound, inside) = (repeat.bound_variables(), vec![repeat.label]);
    let mut finder = Finder { program, bound, inside, exits: Vec::new() };
    finder.block(&mut repeat.body);
    let mut code = Block::from(std::mem::take(&mut block.end));
    for (label, params, mut exit) in finder.exits {
        exit.statements
            .insert(0, Statement::Join(Join { label, params, body: code, catches: None }));
        code = exit;
    }
    block.append(code);
}

/// A cell that is written only on the way out leaves such a parameter.
fn drop_constant_parameters(repeat: &mut Loop) {
    let rounds = repeat.rounds();
    let changes = |(index, &param): (usize, &Var)| {
        rounds.iter().any(|values| values[index] != Atom::Var(param))
    };
    let varies: Vec<_> = repeat.params.iter().enumerate().map(changes).collect();
    let starts = repeat.params.iter().copied().zip(repeat.initial.iter().copied());
    let constants = starts.zip(&varies).filter_map(|(start, &varies)| (!varies).then_some(start));
    repeat.body.substitute(&constants.collect());
    (repeat.params, repeat.initial) =
        (keep_marked(&repeat.params, &varies), keep_marked(&repeat.initial, &varies));
    repeat.body.each_block_mut(&mut |block| match &mut block.end {
        End::Jump(label, values) if *label == repeat.label => {
            *values = keep_marked(values, &varies)
        }
        _ => {}
    });
}

struct Finder<'a> {
    program: &'a mut Program,
    bound: FxHashSet<Var>,
    /// The labels, of the loop and within it, that surround the current block.
    inside: Vec<Label>,
    exits: Vec<(Label, Vars, Block)>,
}

impl Finder<'_> {
    fn block(&mut self, block: &mut Block) {
        let stays = |statement: &Statement| matches!(statement, Statement::Join(it) if it.body.jumps_to(&self.inside));
        if block.end.blocks().any(|inner| inner.jumps_to(&self.inside)) {
            if let End::Switch(_) = block.end {
                block.end.blocks_mut().for_each(|case| self.block(case));
            }
        } else if !matches!(&block.end, End::Jump(label, _) if self.inside.contains(label)) {
            self.cut(block, block.statements.iter().rposition(stays).map_or(0, |last| last + 1));
        }
        for statement in &mut block.statements {
            if let Statement::Join(Join { label, body, catches: None, .. }) = statement {
                self.inside.push(*label);
                self.block(body);
                self.inside.pop();
            }
        }
    }

    fn cut(&mut self, block: &mut Block, start: usize) {
        if start == block.statements.len() && block.end.blocks().next().is_none() {
            return;
        }
        let mut exit = block.split_off(start);
        let used: Vars =
            exit.free_variables().into_iter().filter(|var| self.bound.contains(var)).collect();
        let (label, params) = (self.program.new_label(), self.program.copy_vars(&used));
        exit.substitute(&used.iter().copied().zip(atoms(&params)).collect());
        block.end = End::Jump(label, atoms(&used));
        self.exits.push((label, params, exit));
    }
}

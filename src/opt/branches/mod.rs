//! Removes branches that a processor cannot predict, each of which costs it some fifteen cycles
//! half of the time. `selects.rs` runs both arms of a branch, `chains.rs` all the tests of a `&&` or
//! `||`, and `skips.rs` the first rounds of a short search.
//!
//! All run code that the program might have skipped. So they first test that all its indices are
//! in bounds, which is easy to predict, and go back to the original code if one is not.

mod chains;
mod early;
mod guess;
mod selects;
mod skips;

use super::Options;
use super::analysis::flow::{Class, Flow, Part};
use crate::ir::*;
use guess::Guesses;
use rustc_hash::FxHashSet;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    for id in graph.scalar_functions() {
        program.edit(id, |program, body| {
            let guesses = Guesses::new(program, body);
            if guesses.has_unpredictable() {
                let mut written = FxHashSet::default();
                body.each_let(&mut |binding| {
                    if let Op::Set(..) = binding.op {
                        written.extend(flow.location(program, binding));
                    }
                });
                let (reached, sequels) = Default::default();
                let place = Place { flow: &mut flow, guesses, written, reached, sequels };
                Walk { program, place }.block(body, graph.uses[id].is_recursive);
            }
        });
    }
}

/// What is known at a branch.
struct Place<'a> {
    flow: &'a mut Flow,
    guesses: Guesses,
    /// The arrays that the function writes to.
    written: FxHashSet<(Class, Part)>,
    /// The reads and writes that are certain to have come before, and so were safe.
    reached: Vec<Let>,
    /// For the joins around it that have little code after them, the innermost last.
    sequels: Vec<Sequel>,
}

/// The code that a jump to `label` goes on with.
#[derive(Clone)]
struct Sequel {
    label: Label,
    params: Vars,
    code: Block,
}

impl Sequel {
    const LONGEST: usize = 16;

    fn of(join: &Join, rest: &[Statement], end: &End) -> Option<Self> {
        let is_short = rest.len() <= Self::LONGEST
            && rest.iter().all(|it| matches!(it, Statement::Let(_)))
            && matches!(end, End::Jump(..) | End::Return(_));
        is_short.then(|| Self {
            label: join.label,
            params: join.params.clone(),
            code: Block { statements: rest.to_vec(), end: end.clone() },
        })
    }
}

struct Walk<'a> {
    program: &'a mut Program,
    place: Place<'a>,
}

impl Walk<'_> {
    fn block(&mut self, block: &mut Block, repeats: bool) {
        let mark = self.place.reached.len();
        self.statements(block, repeats);
        let mut is_done = false;
        if repeats && self.place.guesses.is_unpredictable_branch(&block.end) {
            if let Some(code) = selects::convert(self.program, &mut self.place, &block.end) {
                block.append(code);
                is_done = true;
            } else if let Some((tests, mut rest)) =
                chains::convert(self.program, &mut self.place, &block.end)
            {
                self.block(&mut rest, repeats);
                block.statements.push(Statement::Join(tests));
                block.append(rest);
                is_done = true;
            } else if let Some((condition, arms)) = as_branch(self.program, &block.end)
                && let Some(usual) = self.place.guesses.usual_in_match(condition, arms)
            {
                let branch = std::mem::take(&mut block.end);
                block.append(selects::expecting(self.program, branch, usual));
            }
        }
        if repeats && let End::Loop(repeat) = &mut block.end {
            let skip = skips::convert(self.program, &mut self.place, repeat);
            block.statements.extend(skip.map(Statement::Join));
        }
        if !is_done {
            let repeats = repeats || matches!(block.end, End::Loop(_));
            block.end.blocks_mut().for_each(|inner| self.block(inner, repeats));
        }
        self.place.reached.truncate(mark);
    }

    fn statements(&mut self, block: &mut Block, repeats: bool) {
        for position in 0..block.statements.len() {
            let (done, rest) = block.statements.split_at_mut(position + 1);
            match &mut done[position] {
                Statement::Let(binding) if early::is_access(&binding.op) => {
                    self.place.reached.push(binding.clone())
                }
                Statement::Let(_) => {}
                // Code from outside a handler must not move under it.
                Statement::Join(join) if join.catches.is_some() => {
                    let outer = std::mem::take(&mut self.place.sequels);
                    self.block(&mut join.body, repeats);
                    self.place.sequels = outer;
                }
                Statement::Join(join) => {
                    let outer = self.place.sequels.len();
                    self.place.sequels.extend(Sequel::of(join, rest, &block.end));
                    self.block(&mut join.body, repeats);
                    self.place.sequels.truncate(outer);
                }
            }
        }
    }
}

/// The condition of an `if`, and its arms for false and for true.
fn as_branch<'a>(program: &Program, end: &'a End) -> Option<(Atom, [&'a Block; 2])> {
    let End::Switch(switch) = end else { return None };
    let [(0, if_false)] = &switch.cases[..] else { return None };
    (program.kind(switch.on) == Kind::Bool).then_some((switch.on, [if_false, &switch.default]))
}

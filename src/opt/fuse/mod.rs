//! Fusion: where one loop builds a list and the next only walks it, the second one's body takes the
//! place of each new cell, and the list is never made.
//!
//! ```text
//! let squares = join done                          loop again (i = 0, s = 0)
//!   loop again (i = 0, last = head)                  if i = n then return s
//!     if i = n then                                  else jump again (i + 1, s + i * i)
//!       last.1 <- []; jump done head.1
//!     else                                   =>
//!       let cell = unfinished (::) {i * i, _} in
//!       last.1 <- cell; jump again (i + 1, cell)
//! in loop next (l = squares, s = 0)
//!   match l with [] -> return s | _ -> jump next (l.1, s + l.0)
//! ```
//!
//! The first loop is what `tail-constructors` makes of a recursion, so any type like a list will do,
//! and the user's functions fuse as the library's do. A fused loop may build a list in its turn.
//! The two loops now take turns, which [`effects`] must show that no one can tell.

mod consumer;
mod effects;
mod producer;

use super::Options;
use super::analysis::purity::{self, Pure};
use crate::ir::*;
use consumer::Consumer;
use effects::Effects;
use producer::{Producer, Site};

/// How much code the second and later copies of a consumer may add.
const MOST_GROWTH: usize = 100;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let is_filled_later = |it: &Let| matches!(it.op, Op::New(_, Placement::Unfinished));
    let builds_list = |&id: &FunctionId| program.functions[id].body.contains_let(is_filled_later);
    let builders: Vec<_> = graph.functions().filter(builds_list).collect();
    let pure = purity::pure_functions(program, &graph);
    for id in builders {
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                let mut position = 0;
                while position < block.statements.len() {
                    let has_moved = fuse(program, &pure, block, position).is_some();
                    position += usize::from(!has_moved);
                }
            })
        });
    }
}

/// Moves the statement at `position` into its consumer, if it is a producer and has one.
fn fuse(program: &mut Program, pure: &Pure, block: &mut Block, position: usize) -> Option<()> {
    let Statement::Join(join) = &block.statements[position] else { return None };
    let producer = Producer::find(join)?;
    let (list, ours) = (join.params[0], Effects::of(program, pure, &join.body, &[join.label]));
    let mut later = block.split_off(position + 1);
    let outcome = (|| {
        let mut between = Effects::default();
        (later.count_uses(list) == 1).then_some(())?;
        let home = find_walk(program, pure, &mut later, list, &mut between)?;
        let End::Loop(walk) = &home.end else { return None };
        let consumer = Consumer::new(walk, list, &producer)?;
        let theirs = Effects::of(program, pure, &consumer.on_cell, &[consumer.label]);
        let growth = (producer.cells - 1) * consumer.on_cell.size()
            + (producer.ends - 1) * consumer.on_end.size();
        (growth <= MOST_GROWTH && ours.commutes_with(between.and(theirs))).then_some(())?;
        let Some(Statement::Join(Join { mut body, .. })) = block.statements.pop() else {
            unreachable!("the producer is now the last statement")
        };
        merge(program, &producer, producer::main_loop_mut(&mut body), &consumer);
        home.append(body);
        Some(())
    })();
    block.append(later);
    outcome
}

/// The block whose end may be a loop over `list`, if control goes straight there. Adds to `between`
/// what happens on the way.
fn find_walk<'a>(
    program: &Program,
    pure: &Pure,
    block: &'a mut Block,
    list: Var,
    between: &mut Effects,
) -> Option<&'a mut Block> {
    let is_user = |statement: &Statement| match statement {
        Statement::Let(binding) => binding.args.contains(&Atom::Var(list)),
        Statement::Join(join) => join.body.count_uses(list) > 0,
    };
    let user = block.statements.iter().position(is_user);
    for statement in &block.statements[..user.unwrap_or(block.statements.len())] {
        *between = between.and(Effects::of_statement(program, pure, statement));
    }
    let Some(user) = user else { return Some(block) };
    match &mut block.statements[user] {
        Statement::Join(Join { body, catches: None, .. }) => {
            find_walk(program, pure, body, list, between)
        }
        _ => None,
    }
}

/// Makes the producer's loop carry the consumer's variables in place of its last cell.
fn merge(program: &mut Program, producer: &Producer, repeat: &mut Loop, consumer: &Consumer) {
    let (label, state) = (repeat.label, program.copy_vars(&consumer.state));
    let again = |mut own: Atoms, state: &[Atom]| {
        own.remove(producer.last_position);
        own.extend_from_slice(state);
        End::Jump(label, own)
    };
    repeat.body.each_block_mut(&mut |block| match producer.site(block) {
        None => {}
        Some(Site::Skip) => block.end = again(block.end.operands().into(), &atoms(&state)),
        Some(Site::End(last)) => {
            block.statements.truncate(block.statements.len() - 2);
            block.append(consumer.copy(program, &consumer.on_end, last, &state));
        }
        Some(Site::Cell(link)) => {
            block.statements.remove(link);
            // The simplifier reads the fields out of this block, and then drops it.
            let Statement::Let(cell) = &mut block.statements[link - 1] else {
                unreachable!("a cell is made just before it is linked")
            };
            cell.op = Op::New(producer.shape, Placement::Heap);
            let cell = Atom::Var(cell.results[0]);
            let mut round = consumer.copy(program, &consumer.on_cell, cell, &state);
            round.each_block_mut(&mut |inner| {
                if let Some(state) = consumer.next_state(&inner.end) {
                    inner.end = again(block.end.operands().into(), &state);
                }
            });
            block.append(round);
        }
    });
    repeat.params.remove(producer.last_position);
    repeat.params.extend(state);
    repeat.initial.remove(producer.last_position);
    repeat.initial.extend_from_slice(&consumer.initial);
}

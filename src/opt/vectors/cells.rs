//! Makes parameters of the cells through which a round talks to the next: one that every round
//! writes, as a sum in a record is, and one that the round before has just written.
//!
//! ```text
//! loop again (j = 1)                         loop again (j = 1, left = d.(0))
//!   d.(j) <- f d.(j - 1);              =>      let x = f left in d.(j) <- x;
//!   jump again (j + 1)                         jump again (j + 1, x)
//! ```

use super::plan::{Motion, motion};
use super::round::{Cell, Round};
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::analysis::induction::Induction;

pub fn carry_cells(program: &mut Program, flow: &mut Flow, round: &mut Round) {
    // Each may turn out to be the index of a later one.
    while let Some((read, written)) = find(program, flow, round) {
        let Cell { old, new: overwritten, .. } = round.cells[read];
        round.lets.retain(|it| it.results[0] != old);
        round.definitions.remove(&old);
        round.params.push(old);
        round.initial.push(program.copy_var(old));
        round.next.extend(round.cells[written].new);
        if overwritten.is_some() {
            round.cells[written].deferred = Some(old);
        }
    }
}

/// The position of a cell, and that of the cell that was in its place one round earlier.
fn find(program: &mut Program, flow: &mut Flow, round: &Round) -> Option<(usize, usize)> {
    let straight = round.as_loop(program.new_label());
    let induction = Induction::new(program, flow, &straight);
    let is_suitable = |cell: &Cell| {
        !round.is_carried(cell)
            && !cell.is_outside()
            && (cell.new.is_none() || !cell.is_in_string(program))
    };
    let stays = |cell: &Cell| cell.new.is_some() && motion(&induction, cell) == Some(Motion::Fixed);
    if let Some(position) = round.cells.iter().position(|it| is_suitable(it) && stays(it)) {
        return Some((position, position));
    }
    round.cells.iter().enumerate().filter(|(_, cell)| is_suitable(cell)).find_map(
        |(position, cell)| {
            let Motion::Row(step) = motion(&induction, cell)? else { return None };
            let is_ahead = |it: &Cell| {
                it.new.is_some()
                    && it.is_beside(cell)
                    && round.difference(it.index(), cell.index()) == Some(step)
            };
            Some((position, round.cells.iter().position(is_ahead)?))
        },
    )
}

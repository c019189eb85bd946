//! Recognises a join whose one result is the list that its loop builds from front to back.

use crate::ir::*;
use itertools::Itertools;

pub struct Producer {
    pub shape: ShapeId,
    /// The field of a cell that holds the next one.
    pub link: u32,
    /// Where the latest cell is among the loop's variables.
    pub last_position: usize,
    /// How many sites add a cell, and how many end the list.
    pub cells: usize,
    pub ends: usize,
    /// The constant that ends the list, unless there are several.
    pub empty: Option<Atom>,
    last: Atom,
    head: Atom,
    again: Label,
    done: Label,
}

/// What a block does before it leaves a round of the loop.
pub enum Site {
    Skip,
    /// The statement at this position links the cell that the one before it makes.
    Cell(usize),
    /// Its last two statements end the list with this constant, and read the first cell.
    End(Atom),
}

impl Producer {
    pub fn find(join: &Join) -> Option<Self> {
        (join.params.len() == 1 && join.catches.is_none()).then_some(())?;
        let repeat = main_loop(&join.body)?;
        let mut links = Vec::new();
        repeat.body.each_let(&mut |binding| {
            let is_object = |&param: &Var| binding.args[0] == Atom::Var(param);
            if let Op::Store(shape, field) = binding.op {
                links.extend(repeat.params.iter().position(is_object).map(|it| (shape, field, it)));
            }
        });
        links.into_iter().unique().find_map(|(shape, link, last_position)| {
            let (last, head) =
                (Atom::Var(repeat.params[last_position]), repeat.initial[last_position]);
            let (again, done) = (repeat.label, join.label);
            Self {
                shape,
                link,
                last_position,
                cells: 0,
                ends: 0,
                empty: None,
                last,
                head,
                again,
                done,
            }
            .counted(join, repeat)
        })
    }

    /// Counts the sites, if nothing else goes round, gives the result or sees a cell.
    fn counted(mut self, join: &Join, repeat: &Loop) -> Option<Self> {
        let (mut skips, mut jumps, mut endings) = (0, 0, Vec::new());
        let mut body = repeat.body.clone();
        body.each_unguarded_block_mut(&mut |block| match self.site(block) {
            Some(Site::Skip) => skips += 1,
            Some(Site::Cell(_)) => self.cells += 1,
            Some(Site::End(constant)) => endings.push(constant),
            None => {}
        });
        join.body.each_block(&mut |block| {
            jumps += usize::from(
                matches!(block.end, End::Jump(to, _) if to == self.again || to == self.done),
            )
        });
        (self.ends, self.empty) = (endings.len(), endings.into_iter().all_equal_value().ok());
        let sites = skips + self.cells + self.ends;
        let is_whole = jumps == sites && repeat.body.count_uses(self.last.var()?) == sites;
        (is_whole && self.cells > 0 && self.ends > 0).then_some(self)
    }

    pub fn site(&self, block: &Block) -> Option<Site> {
        let End::Jump(label, values) = &block.end else { return None };
        let binding = |position: usize| block.statements.get(position)?.as_let();
        let is_link =
            |it: &Let| it.op == Op::Store(self.shape, self.link) && it.args[0] == self.last;
        let position = (0..block.statements.len()).find(|&it| binding(it).is_some_and(is_link));
        if *label == self.again && values[self.last_position] == self.last {
            return position.is_none().then_some(Site::Skip);
        }
        let position = position?;
        let linked = binding(position)?.args[1];
        if *label == self.again {
            let cell = binding(position.checked_sub(1)?)?;
            let is_site = cell.op == Op::New(self.shape, Placement::Unfinished)
                && [linked, values[self.last_position]] == [Atom::Var(cell.results[0]); 2]
                && block.count_uses(cell.results[0]) == 2;
            return is_site.then_some(Site::Cell(position));
        }
        let first = binding(position + 1)?;
        let is_site = *label == self.done
            && position + 2 == block.statements.len()
            && linked.constant().is_some()
            && (&first.op, &first.args[..]) == (&Op::Load(self.shape, self.link), &[self.head][..])
            && *values == atoms(&first.results);
        is_site.then_some(Site::End(linked))
    }
}

/// The first loop that a block ends with, perhaps after some tests.
fn main_loop(block: &Block) -> Option<&Loop> {
    match &block.end {
        End::Loop(repeat) => Some(repeat),
        end => end.blocks().find_map(main_loop),
    }
}

pub fn main_loop_mut(block: &mut Block) -> &mut Loop {
    match &mut block.end {
        End::Loop(repeat) => repeat,
        end => main_loop_mut(
            end.blocks_mut().find(|it| main_loop(it).is_some()).expect("it was found"),
        ),
    }
}

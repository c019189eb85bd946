//! Finds which cases of a match some value reaches, and the values that reach none.
//!
//! The matrix is split until nothing is left to test. A row is reachable if it then comes first, and
//! an empty matrix stands for values that are missed. One search answers both questions, so a match
//! of many simple cases takes linear time.

use super::Arm;
use super::example::{Example, Step};
use super::matrix::{Row, Split, TooLong, Unnamed, Work};
use crate::source::Span;
use crate::typing::checker::Checker;
use rustc_hash::FxHashSet;

const BASE_WORK: usize = 400_000;
const WORK_PER_ROW: usize = 500;

/// The examples take no account of GADTs, so some may be impossible.
#[derive(Default)]
pub struct Coverage {
    pub missed: Vec<Example>,
    /// The values that reach each `-> .`, by its position.
    pub unrefuted: Vec<(usize, Example)>,
    /// One for each case.
    pub is_reachable: Vec<bool>,
    /// The alternatives of or-patterns that some value is the first to match.
    pub useful: FxHashSet<Span>,
}

/// Gives `None` if the search is too long.
pub fn cover(checker: &mut Checker, arms: &[Arm]) -> Option<Coverage> {
    let rows =
        arms.iter().enumerate().map(|(case, arm)| Row::new(case, arm.pattern, arm.has_guard));
    let coverage = Coverage { is_reachable: vec![false; arms.len()], ..Coverage::default() };
    let work = Work(BASE_WORK + WORK_PER_ROW * arms.len());
    let mut search = Search { checker, arms, coverage, steps: Vec::new(), work };
    search.explore(rows.collect(), 1).ok()?;
    Some(search.coverage)
}

struct Search<'a, 'c> {
    checker: &'a mut Checker<'c>,
    arms: &'a [Arm<'a>],
    coverage: Coverage,
    /// What is known so far of the value.
    steps: Vec<Step>,
    work: Work,
}

impl Search<'_, '_> {
    fn explore(&mut self, mut rows: Vec<Row>, width: usize) -> Result<(), TooLong> {
        // Values that fail a guard go on to the next row.
        let decided = rows.iter().take_while(|row| row.matches_anything()).count();
        for row in rows.drain(..decided) {
            self.coverage.is_reachable[row.case] = true;
            self.coverage.useful.extend(row.alternatives.iter());
            if self.arms[row.case].is_refutation {
                let example = self.example(width)?;
                self.coverage.unrefuted.push((row.case, example));
            }
            if !row.is_guarded {
                return Ok(());
            }
        }
        if rows.is_empty() {
            let example = self.example(width)?;
            self.coverage.missed.push(example);
            return Ok(());
        }

        let split = Split::new(rows, false, &mut self.work)?;
        match split.unnamed(self.checker) {
            Unnamed::None => {}
            Unnamed::Any => self.branch(Step::Any, split.others, width - 1)?,
            Unnamed::Heads(heads) => {
                self.branch(Step::OneOf(heads.into()), split.others, width - 1)?
            }
        }
        for (head, branch) in split.named {
            self.branch(Step::Into(head), branch.rows, width - 1 + branch.arity)?;
        }
        Ok(())
    }

    fn branch(&mut self, step: Step, rows: Vec<Row>, width: usize) -> Result<(), TooLong> {
        self.steps.push(step);
        self.explore(rows, width)?;
        self.steps.pop();
        Ok(())
    }

    fn example(&mut self, width: usize) -> Result<Example, TooLong> {
        self.work.spend((self.steps.len() + width) / 8)?;
        let rest = std::iter::repeat_n(Step::Any, width);
        Ok(Example(self.steps.iter().cloned().chain(rest).collect()))
    }
}

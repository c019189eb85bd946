//! Finds which rows of a match some value reaches, and a value that reaches none.
//!
//! The patterns form a matrix with a row for each case, as in Maranget's "Warnings for pattern
//! matching" (2007). Splitting on the first column gives a smaller matrix for each constructor that
//! it names, and one for all the others. A row is reachable if it comes first in some matrix that
//! has nothing left to test, and an empty matrix stands for values that are missed. One search
//! answers both questions, so a match of many simple cases takes linear time.

use super::example::Example;
use crate::typing::tree::{Constant, Pattern, PatternKind};
use crate::typing::types::{ConstructorId, Definition, Types};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;

/// The problem is NP-hard, so the search gives up after copying this many cells, plus
/// [`WORK_PER_ROW`] for each row.
const BASE_WORK: usize = 200_000;
const WORK_PER_ROW: usize = 500;

pub struct Coverage {
    pub missed: Option<Example>,
    /// One for each row.
    pub is_reachable: Vec<bool>,
}

/// Each row is a pattern and whether it has a guard. Gives `None` if the search is too long.
pub fn cover<'a>(
    types: &'a Types,
    rows: impl IntoIterator<Item = (&'a Pattern, bool)>,
) -> Option<Coverage> {
    let rows = rows.into_iter().enumerate();
    let rows: Vec<_> = rows
        .map(|(case, (pattern, is_guarded))| Row { cells: vec![Some(pattern)], case, is_guarded })
        .collect();
    let work = BASE_WORK + WORK_PER_ROW * rows.len();
    let mut search = Search { types, is_reachable: vec![false; rows.len()], work };
    let missed = search.explore(rows, 1).ok()?.and_then(|mut columns| columns.pop());
    Some(Coverage { missed, is_reachable: search.is_reachable })
}

/// The outermost form of a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    Constant(Constant),
    Constructor(ConstructorId),
    Tuple(usize),
    Array(usize),
    Lazy,
}

#[derive(Clone)]
struct Row<'a> {
    /// The first column is last. `None` matches anything.
    cells: Vec<Option<&'a Pattern>>,
    case: usize,
    is_guarded: bool,
}

/// A value for each column, with the first column last.
type Missed = Option<Vec<Example>>;

struct TooLong;

/// The matrices for the rest of a value, once its first column's head is known.
#[derive(Default)]
struct Split<'a> {
    named: IndexMap<Head, Vec<Row<'a>>, FxBuildHasher>,
    others: Vec<Row<'a>>,
    /// Where each run of characters that no row tells apart starts. The first stands for the run.
    run_starts: BTreeSet<u8>,
}

impl Split<'_> {
    fn note_characters(&mut self, pattern: &Pattern) {
        let mut note = |low: u8, high: u8| self.run_starts.extend([low, high.wrapping_add(1)]);
        match &pattern.kind {
            &PatternKind::Constant(Constant::Char(byte)) => note(byte, byte),
            &PatternKind::CharRange(low, high) => note(low, high),
            PatternKind::Alias(inner, _) => self.note_characters(inner),
            PatternKind::Or(choices) => choices.iter().for_each(|it| self.note_characters(it)),
            _ => {}
        }
    }

    fn names_character(&self, byte: u8) -> bool {
        let start = self.run_starts.range(..=byte).next_back();
        start.is_some_and(|&start| self.named.contains_key(&character(start)))
    }
}

fn character(byte: u8) -> Head {
    Head::Constant(Constant::Char(byte))
}

struct Search<'a> {
    types: &'a Types,
    is_reachable: Vec<bool>,
    work: usize,
}

impl<'a> Search<'a> {
    fn explore(&mut self, mut rows: Vec<Row<'a>>, width: usize) -> Result<Missed, TooLong> {
        // Values that fail a guard go on to the next row.
        let decided =
            rows.iter().take_while(|row| row.cells.iter().all(|&cell| is_wild(cell))).count();
        for row in rows.drain(..decided) {
            self.is_reachable[row.case] = true;
            if !row.is_guarded {
                return Ok(None);
            }
        }
        if rows.is_empty() {
            return Ok(Some((0..width).map(|_| Example::Any).collect()));
        }

        let mut split = Split::default();
        rows.iter().filter_map(|row| row.cells[width - 1]).for_each(|it| split.note_characters(it));
        for mut row in rows {
            let first = row.cells.pop().flatten();
            self.distribute(first, &row, &mut split)?;
        }
        let mut missed = None;
        if let Some(other) = self.unnamed_value(&split) {
            missed = self.explore(split.others, width - 1)?;
            if let Some(columns) = &mut missed {
                columns.push(other);
            }
        }
        for (head, rows) in split.named {
            let arity = self.arity(&head);
            if let Some(mut columns) = self.explore(rows, width - 1 + arity)?
                && missed.is_none()
            {
                let parts = columns.drain(width - 1..).rev().collect();
                columns.push(Example::Built(head, parts));
                missed = Some(columns);
            }
        }
        Ok(missed)
    }

    /// Adds `rest` to each matrix whose head `first` can match.
    fn distribute(
        &mut self,
        first: Option<&'a Pattern>,
        rest: &Row<'a>,
        split: &mut Split<'a>,
    ) -> Result<(), TooLong> {
        match first.map(|pattern| &pattern.kind) {
            None | Some(PatternKind::Any | PatternKind::Variable(_)) => {
                for (head, rows) in &mut split.named {
                    rows.push(self.extend(rest, &[], self.arity(head))?);
                }
                split.others.push(self.extend(rest, &[], 0)?);
                Ok(())
            }
            Some(PatternKind::Alias(inner, _)) => self.distribute(Some(inner), rest, split),
            Some(PatternKind::Or(choices)) => {
                choices.iter().try_for_each(|choice| self.distribute(Some(choice), rest, split))
            }
            Some(&PatternKind::CharRange(low, high)) => {
                let runs: Vec<_> = split.run_starts.range(low..=high).copied().collect();
                runs.into_iter().try_for_each(|start| self.add(character(start), &[], rest, split))
            }
            Some(PatternKind::Constant(value)) => {
                self.add(Head::Constant(value.clone()), &[], rest, split)
            }
            Some(PatternKind::Tuple(parts)) => {
                self.add(Head::Tuple(parts.len()), parts, rest, split)
            }
            Some(PatternKind::Array(parts)) => {
                self.add(Head::Array(parts.len()), parts, rest, split)
            }
            Some(PatternKind::Construct(id, parts)) => {
                self.add(Head::Constructor(*id), parts, rest, split)
            }
            Some(PatternKind::Lazy(_, inner)) => {
                self.add(Head::Lazy, std::slice::from_ref(inner), rest, split)
            }
        }
    }

    fn add(
        &mut self,
        head: Head,
        parts: &'a [Pattern],
        rest: &Row<'a>,
        split: &mut Split<'a>,
    ) -> Result<(), TooLong> {
        let rows = split.named.entry(head).or_default();
        if rows.is_empty() {
            for earlier in &split.others {
                rows.push(self.extend(earlier, &[], parts.len())?);
            }
        }
        rows.push(self.extend(rest, parts, 0)?);
        Ok(())
    }

    /// A copy of `row` with new first columns: `parts`, or so many `wildcards`.
    fn extend(
        &mut self,
        row: &Row<'a>,
        parts: &'a [Pattern],
        wildcards: usize,
    ) -> Result<Row<'a>, TooLong> {
        let added = parts.iter().rev().map(Some).chain(std::iter::repeat_n(None, wildcards));
        let cells: Vec<_> = row.cells.iter().copied().chain(added).collect();
        self.work = self.work.checked_sub(cells.len() + 1).ok_or(TooLong)?;
        Ok(Row { cells, ..*row })
    }

    fn arity(&self, head: &Head) -> usize {
        match head {
            Head::Constant(_) => 0,
            Head::Constructor(id) => self.types.constructors[*id].fields.len(),
            Head::Tuple(length) | Head::Array(length) => *length,
            Head::Lazy => 1,
        }
    }

    /// A value of the first column whose head no row names, if there is one.
    fn unnamed_value(&self, split: &Split) -> Option<Example> {
        let Some((named, _)) = split.named.first() else { return Some(Example::Any) };
        let constants = |make: fn(i64) -> Constant| Box::new((0..).map(make).map(Head::Constant));
        let owner = |id: ConstructorId| self.types.constructors[id].owner;
        let mut candidates: Box<dyn Iterator<Item = Head>> = match named {
            Head::Tuple(_) | Head::Lazy => return None,
            Head::Array(_) => Box::new((0..).map(Head::Array)),
            Head::Constructor(id) => match &self.types.declarations[owner(*id)].definition {
                Definition::Variant(all) => Box::new(all.iter().copied().map(Head::Constructor)),
                Definition::Extensible => return Some(Example::Any),
                _ => return None,
            },
            Head::Constant(Constant::Int(_)) => constants(Constant::Int),
            Head::Constant(Constant::Int32(_)) => constants(|n| Constant::Int32(n as i32)),
            Head::Constant(Constant::Int64(_)) => constants(Constant::Int64),
            Head::Constant(Constant::Float(_)) => {
                constants(|n| Constant::Float((n as f64).to_bits()))
            }
            Head::Constant(Constant::String(_)) => {
                constants(|n| Constant::String(vec![b'*'; n as usize].into()))
            }
            Head::Constant(Constant::Char(_)) => {
                let readable_first = (b'a'..=b'z').chain(b' '..=u8::MAX).chain(0..b' ');
                Box::new(readable_first.filter(|&byte| !split.names_character(byte)).map(character))
            }
        };
        let head = candidates.find(|head| !split.named.contains_key(head))?;
        let parts = (0..self.arity(&head)).map(|_| Example::Any).collect();
        Some(Example::Built(head, parts))
    }
}

fn is_wild(cell: Option<&Pattern>) -> bool {
    cell.is_none_or(|pattern| matches!(pattern.kind, PatternKind::Any | PatternKind::Variable(_)))
}

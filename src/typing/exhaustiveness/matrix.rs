//! The patterns of a match as a matrix, with a row for each case, as in Maranget's "Warnings for
//! pattern matching" (2007). Splitting on the first column gives a smaller matrix for each head that
//! it names, and one for all the others.
//!
//! ```text
//! Some 1, true                  for `Some`:  1, true        for the others:  false
//! _,      false         =>                   _, false
//! ```

use crate::core::{Constant, ConstructorId, Definition, Origin, Pattern, PatternKind};
use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::types::{self, Shape, Tag, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;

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
pub struct Row<'a> {
    /// The first column is last. `None` matches anything.
    pub cells: Vec<Option<&'a Pattern>>,
    pub case: usize,
    pub is_guarded: bool,
    /// The alternatives of or-patterns that were taken to make this row.
    pub alternatives: rpds::List<Span>,
}

impl<'a> Row<'a> {
    pub fn new(case: usize, pattern: &'a Pattern, is_guarded: bool) -> Self {
        Self { cells: vec![Some(pattern)], case, is_guarded, alternatives: rpds::List::new() }
    }

    pub fn matches_anything(&self) -> bool {
        let is_wild =
            |it: &&Pattern| matches!(it.kind, PatternKind::Any | PatternKind::Variable(_));
        self.cells.iter().flatten().all(is_wild)
    }
}

/// How many more cells may be copied. The problem is NP-hard, so a search can give up.
pub struct Work(pub usize);

pub struct TooLong;

impl Work {
    pub fn spend(&mut self, amount: usize) -> Result<(), TooLong> {
        self.0 = self.0.checked_sub(amount).ok_or(TooLong)?;
        Ok(())
    }

    /// A copy of `row` with new first columns: `parts`, or so many `wildcards`.
    fn extend<'a>(
        &mut self,
        row: &Row<'a>,
        parts: &'a [Pattern],
        wildcards: usize,
    ) -> Result<Row<'a>, TooLong> {
        let added = parts.iter().rev().map(Some).chain(std::iter::repeat_n(None, wildcards));
        let cells: Vec<_> = row.cells.iter().copied().chain(added).collect();
        self.spend(cells.len() + 1)?;
        Ok(Row { cells, alternatives: row.alternatives.clone(), ..*row })
    }
}

/// The rows that a value with a certain head can match.
pub struct Branch<'a> {
    pub rows: Vec<Row<'a>>,
    /// How many columns the parts of the head add.
    pub arity: usize,
}

/// The matrices for the rest of a value, once its first column's head is known.
#[derive(Default)]
pub struct Split<'a> {
    pub named: IndexMap<Head, Branch<'a>, FxBuildHasher>,
    pub others: Vec<Row<'a>>,
    /// The type of the first pattern that names a constructor.
    ty: Option<Type>,
    /// Where each run of characters that no row tells apart starts. The first stands for the run.
    run_starts: BTreeSet<u8>,
}

/// The values whose heads no row names.
pub enum Unnamed {
    None,
    /// There is no end of them, and none can be written.
    Any,
    /// Every such constructor, or else one example.
    Heads(Vec<Head>),
}

impl<'a> Split<'a> {
    /// If it `is_marked`, a row counts as guarded in the branch of each head that it names.
    pub fn new(rows: Vec<Row<'a>>, is_marked: bool, work: &mut Work) -> Result<Self, TooLong> {
        let mut split = Self::default();
        let first_column = rows.iter().filter_map(|row| *row.cells.last()?);
        first_column.for_each(|pattern| split.note_characters(pattern));
        for mut row in rows {
            let first = row.cells.pop().flatten();
            split.distribute(first, &row, is_marked, work)?;
        }
        Ok(split)
    }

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

    /// Adds `rest` to each matrix whose head `first` can match.
    fn distribute(
        &mut self,
        first: Option<&'a Pattern>,
        rest: &Row<'a>,
        is_marked: bool,
        work: &mut Work,
    ) -> Result<(), TooLong> {
        let (heads, parts): (Vec<Head>, &[Pattern]) = match first.map(|pattern| &pattern.kind) {
            None | Some(PatternKind::Any | PatternKind::Variable(_)) => {
                for Branch { rows, arity } in self.named.values_mut() {
                    rows.push(work.extend(rest, &[], *arity)?);
                }
                self.others.push(work.extend(rest, &[], 0)?);
                return Ok(());
            }
            Some(PatternKind::Alias(inner, _)) => {
                return self.distribute(Some(inner), rest, is_marked, work);
            }
            Some(PatternKind::Or(choices)) => {
                let (mut row, taken) = (work.extend(rest, &[], 0)?, &rest.alternatives);
                return choices.iter().try_for_each(|choice| {
                    row.alternatives = taken.push_front(choice.span);
                    self.distribute(Some(choice), &row, is_marked, work)
                });
            }
            Some(&PatternKind::CharRange(low, high)) => {
                (self.run_starts.range(low..=high).copied().map(character).collect(), &[])
            }
            Some(PatternKind::Constant(value)) => (vec![Head::Constant(value.clone())], &[]),
            Some(PatternKind::Tuple(parts)) => (vec![Head::Tuple(parts.len())], parts),
            Some(PatternKind::Array(parts)) => (vec![Head::Array(parts.len())], parts),
            Some(PatternKind::Construct(id, parts)) => {
                self.ty = self.ty.or(first.map(|pattern| pattern.ty));
                (vec![Head::Constructor(*id)], parts)
            }
            Some(PatternKind::View(_, inner)) => (vec![Head::Lazy], std::slice::from_ref(inner)),
        };
        for head in heads {
            let arity = parts.len();
            let rows =
                &mut self.named.entry(head).or_insert(Branch { rows: Vec::new(), arity }).rows;
            if rows.is_empty() {
                for earlier in &self.others {
                    rows.push(work.extend(earlier, &[], arity)?);
                }
            }
            rows.push(Row {
                is_guarded: rest.is_guarded || is_marked,
                ..work.extend(rest, parts, 0)?
            });
        }
        Ok(())
    }

    /// The row of the first column, if that is a polymorphic variant.
    pub fn variant(&self, checker: &mut Checker) -> Option<types::Row> {
        let ty = checker.expand(self.ty?);
        matches!(checker.types.shape(ty), Shape::Variant(_)).then(|| checker.types.row(ty))
    }

    /// The tags of `row` that pass the `test`, and that the first column does not name.
    pub fn unnamed_tags(
        &self,
        checker: &mut Checker,
        row: &types::Row,
        test: impl Fn(&Tag) -> bool,
    ) -> Vec<Head> {
        let mut heads = Vec::new();
        for (name, tag) in row.tags.iter().filter(|(_, tag)| test(tag)) {
            let [bare, applied] =
                [false, true].map(|it| Head::Constructor(checker.tag_id(name, it)));
            if !self.named.contains_key(&bare) && !self.named.contains_key(&applied) {
                heads.push(if tag.arguments().is_empty() { bare } else { applied });
            }
        }
        heads
    }

    pub fn unnamed(&self, checker: &mut Checker) -> Unnamed {
        let Some((named, _)) = self.named.first() else { return Unnamed::Any };
        let constants = |make: fn(i64) -> Constant| Box::new((0..).map(make).map(Head::Constant));
        let mut candidates: Box<dyn Iterator<Item = Head>> = match named {
            Head::Tuple(_) | Head::Lazy => return Unnamed::None,
            Head::Constructor(id) => return self.unnamed_constructors(checker, *id),
            Head::Array(_) => Box::new((0..).map(Head::Array)),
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
                Box::new(readable_first.filter(|&byte| !self.names_character(byte)).map(character))
            }
        };
        let example = candidates.find(|head| !self.named.contains_key(head));
        example.map_or(Unnamed::None, |head| Unnamed::Heads(vec![head]))
    }

    fn unnamed_constructors(&self, checker: &mut Checker, named: ConstructorId) -> Unnamed {
        let core = checker.core_types();
        let heads = match core.constructors[named].origin {
            Origin::Extension | Origin::Member(..) => return Unnamed::Any,
            Origin::Declared(owner, _) => match &core.declarations[owner].definition {
                Definition::Variant(all) => {
                    checker.types.fuel.spend(2 * all.len());
                    let all = all.iter().copied().map(Head::Constructor);
                    all.filter(|head| !self.named.contains_key(head)).collect()
                }
                _ => Vec::new(),
            },
            Origin::Tag(_) => {
                let Some(row) = self.variant(checker) else { return Unnamed::None };
                let heads = self.unnamed_tags(checker, &row, |tag| !matches!(tag, Tag::Absent));
                if heads.is_empty() && !row.is_closed {
                    return Unnamed::Any;
                }
                heads
            }
        };
        if heads.is_empty() { Unnamed::None } else { Unnamed::Heads(heads) }
    }

    fn names_character(&self, byte: u8) -> bool {
        let start = self.run_starts.range(..=byte).next_back();
        start.is_some_and(|&start| self.named.contains_key(&character(start)))
    }
}

fn character(byte: u8) -> Head {
    Head::Constant(Constant::Char(byte))
}

impl Head {
    pub fn arity(&self, checker: &Checker) -> usize {
        match self {
            Self::Constant(_) => 0,
            Self::Constructor(id) => checker.core_types().constructors[*id].fields.len(),
            Self::Tuple(length) | Self::Array(length) => *length,
            Self::Lazy => 1,
        }
    }
}

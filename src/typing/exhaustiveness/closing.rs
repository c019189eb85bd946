//! Closes the polymorphic variants for which a match has no catch-all case.
//!
//! ```text
//! function `A -> 1 | `B -> 2                  takes  [< `A | `B ]
//! function `A -> 1 | _ -> 2                   takes  [> `A ]
//! function (`A, true) -> 1 | (_, false) -> 2  takes  [< `A ] * bool
//! ```
//!
//! A column stays open only if the rows that accept any tag there are exhaustive by themselves.

use super::matrix::{Row, Split, TooLong, Unnamed, Work};
use crate::core::Pattern;
use crate::typing::checker::Checker;
use crate::typing::errors::{self, Problem};
use crate::typing::types::{self, PossibleTag, Shape, Tag};

/// About two seconds' worth.
const MAX_WORK: usize = 100_000_000;

impl Checker<'_> {
    pub fn close_variants(&mut self, patterns: &[&Pattern]) -> errors::Result<()> {
        let rows = patterns.iter().enumerate().map(|(case, it)| Row::new(case, it, false));
        // This decides types, so to give up is to refuse the program.
        let outcome = self.close_columns(rows.collect(), &mut Work(MAX_WORK));
        outcome.map_err(|TooLong| Problem::TooMuchWork.at(patterns[0].span))
    }

    fn close_columns(&mut self, rows: Vec<Row>, work: &mut Work) -> Result<(), TooLong> {
        if !rows.iter().flat_map(|row| row.cells.iter().flatten()).any(|it| self.names_tag(it)) {
            return Ok(());
        }
        let mut split = Split::new(rows.clone(), false, work)?;
        if split.named.is_empty() {
            return self.close_columns(split.others, work);
        }
        // Rows that name only some heads cannot make the later columns exhaustive.
        if !self.is_complete_once_closed(&split) {
            split = Split::new(rows, true, work)?;
        }
        for branch in split.named.values_mut() {
            self.close_columns(std::mem::take(&mut branch.rows), work)?;
        }
        if let Some(row) = split.variant(self)
            && self.types.fixed_reason(&row).is_none()
            && !self.is_exhaustive_once_closed(split.others, work)?
        {
            self.close(row);
        }
        Ok(())
    }

    fn names_tag(&self, pattern: &Pattern) -> bool {
        self.tag_of(pattern).is_some() || pattern.parts().iter().any(|part| self.names_tag(part))
    }

    /// Whether the first column names every head that would be left if its variant were closed.
    fn is_complete_once_closed(&mut self, split: &Split) -> bool {
        match split.variant(self).filter(|row| self.types.fixed_reason(row).is_none()) {
            Some(row) => split.unnamed_tags(self, &row, survives_closing).is_empty(),
            None => matches!(split.unnamed(self), Unnamed::None),
        }
    }

    fn is_exhaustive_once_closed(
        &mut self,
        rows: Vec<Row>,
        work: &mut Work,
    ) -> Result<bool, TooLong> {
        if rows.iter().all(|row| row.is_guarded) {
            return Ok(false);
        }
        if rows.iter().any(|row| !row.is_guarded && row.matches_anything()) {
            return Ok(true);
        }
        let split = Split::new(rows, false, work)?;
        if !self.is_complete_once_closed(&split) {
            return self.is_exhaustive_once_closed(split.others, work);
        }
        for branch in split.named.into_values() {
            if !self.is_exhaustive_once_closed(branch.rows, work)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn close(&mut self, row: types::Row) {
        let (mut is_static, mut has_shrunk) = (true, false);
        for (_, tag) in &row.tags {
            match tag {
                Tag::Possible(PossibleTag { is_matched: true, .. }) => is_static = false,
                Tag::Possible(possible) => {
                    self.types.link_tag(possible.link, Tag::Absent);
                    has_shrunk = true;
                }
                Tag::Present(_) | Tag::Absent => {}
            }
        }
        if !row.is_closed || has_shrunk && row.name.is_some() {
            let level = self.types.level(row.more);
            let more =
                self.types.add(if is_static { Shape::Nil } else { Shape::Variable(None) }, level);
            let name = row.name.filter(|_| !has_shrunk);
            let end = self
                .types
                .variant(types::Row { name, ..types::Row::new(Vec::new(), more, true) }, level);
            self.types.link(row.more, end);
        }
    }
}

fn survives_closing(tag: &Tag) -> bool {
    matches!(tag, Tag::Present(_) | Tag::Possible(PossibleTag { is_matched: true, .. }))
}

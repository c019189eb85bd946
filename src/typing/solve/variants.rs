//! Unifying polymorphic variants. What must be there adds up, and what may be there narrows:
//!
//! ```text
//! [> `A ]  =  [< `A | `B | `C ]  =  [< `A | `B ]      gives      [< `A | `B > `A ]
//! ```

use super::unify::Operand;
use super::{Clash, Side, Unified};
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::types::*;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

type Tags = Vec<(Name, Tag)>;

/// The tags that only the first row has, those that only the second has, and those of both.
pub fn merge_tags(first: &Row, second: &Row) -> (Tags, Tags, Vec<(Name, Tag, Tag)>) {
    let (mut only_first, mut only_second, mut both) = (Vec::new(), Vec::new(), Vec::new());
    let (first, second) = (first.tags.iter().cloned(), second.tags.iter().cloned());
    for tag in first.merge_join_by(second, |(name, _), (other, _)| name.cmp(other)) {
        match tag {
            EitherOrBoth::Left(tag) => only_first.push(tag),
            EitherOrBoth::Right(tag) => only_second.push(tag),
            EitherOrBoth::Both((name, tag), (_, other)) => both.push((name, tag, other)),
        }
    }
    (only_first, only_second, both)
}

fn is_absent(tag: &Tag) -> bool {
    matches!(tag, Tag::Absent)
}

fn all_absent(tags: &Tags) -> bool {
    tags.iter().all(|(_, tag)| is_absent(tag))
}

/// One of two variants that are unified.
#[derive(Clone, Copy)]
struct Bound {
    side: Side,
    more: Type,
    fixed: Option<Fixed>,
}

impl Checker<'_> {
    pub(super) fn unify_variants(&mut self, found: Operand, expected: Operand) -> Unified {
        let (row, other) = (self.types.row(found.head), self.types.row(expected.head));
        self.merge_then(found, expected, |this| {
            if this.solver.state.pattern.is_none() {
                return this.unify_rows(&row, &other);
            }
            let outcome = this.attempt(|this| this.unify_rows(&row, &other));
            outcome.or_else(|_| this.assume_equal(found.head, expected.head))
        })
    }

    /// Unifies `expected` with `lone`, an open variant of one tag whose end nothing else mentions.
    /// So that end need not gain the other tags, and a long row is not copied for each of them.
    /// False, with nothing changed, if only the general rule can tell what happens.
    pub fn absorb_tag(&mut self, lone: Type, expected: Type, site: Span) -> bool {
        if !self.context.equations.is_empty() {
            return false;
        }
        let outer = self.solver.state.site.replace(site);
        self.solver.state.steps = 0;
        let outcome = self.attempt(|this| this.try_absorbing(lone, expected).ok_or(()));
        self.solver.state.site = outer;
        outcome.is_ok()
    }

    fn try_absorbing(&mut self, lone: Type, expected: Type) -> Option<()> {
        let (own, head) = (self.types.row(lone), self.expand(expected));
        let ending =
            self.types.row_ending(head).filter(|it| self.types.fixed_reason(it).is_none())?;
        self.lower(expected, self.types.level(lone)).ok()?;
        self.lower(head, self.types.level(lone)).ok()?;
        self.lower_like(lone, head).ok()?;
        let (name, tag) = &own.tags[0];
        let [left, right] = [(Side::Found, own.more), (Side::Expected, ending.more)]
            .map(|(side, more)| Bound { side, more, fixed: None });
        match self.types.find_tag(head, name) {
            // This may decide the last undecided tag, and so end the row.
            Some(Tag::Possible(_)) if ending.is_closed && matches!(tag, Tag::Present(_)) => {
                return None;
            }
            Some(other) => self.unify_tags(name, (tag, left), (&other, right)).ok()?,
            None => {
                let hash = hash_of_name(name);
                let mut tags = self.types.stretches(head).flat_map(|row| &row.tags);
                if ending.is_closed || tags.any(|(other, _)| hash_of_name(other) == hash) {
                    return None;
                }
                drop(tags);
                self.extend_row(&ending, right, own).ok()?;
            }
        }
        self.types.link(lone, self.types.resolve(expected));
        Some(())
    }

    fn unify_rows(&mut self, found: &Row, expected: &Row) -> Unified {
        if self.are_equated(found.more, expected.more) {
            return Ok(());
        }
        let (only_found, only_expected, both) = merge_tags(found, expected);
        check_hashes(&only_found, &only_expected)?;
        let is_closed = found.is_closed || expected.is_closed;
        let is_lost = |tags: &Tags, other: &Row| other.is_closed || all_absent(tags);
        if is_closed
            && is_lost(&only_found, expected)
            && is_lost(&only_expected, found)
            && both.iter().all(|(_, tag, other)| is_absent(tag) || is_absent(other))
        {
            return Err(no_common_tag(found, expected));
        }
        let [left, right] = [(Side::Found, found), (Side::Expected, expected)]
            .map(|(side, row)| Bound { side, more: row.more, fixed: self.types.fixed_reason(row) });
        let (level, other_level) = (self.types.level(found.more), self.types.level(expected.more));
        let more = match (left.fixed, right.fixed) {
            (Some(_), Some(_)) if other_level < level => expected.more,
            (Some(_), _) => found.more,
            (None, Some(_)) => expected.more,
            (None, None) => self.types.variable(level.min(other_level)),
        };
        // A row keeps its name if it neither gains nor loses a tag.
        let found_loses = both.iter().any(|(_, tag, other)| !is_absent(tag) && is_absent(other));
        let expected_loses = both.iter().any(|(_, tag, other)| is_absent(tag) && !is_absent(other));
        let name_of = |row: &Row, other: &Row, own: &Tags, extra: &Tags, loses: bool| {
            let shrinks = other.is_closed && (loses || !all_absent(own));
            row.name.clone().filter(|_| is_lost(extra, row) && !shrinks)
        };
        let name = name_of(found, expected, &only_found, &only_expected, found_loses)
            .or_else(|| name_of(expected, found, &only_expected, &only_found, expected_loses));
        let rest =
            Row { tags: Vec::new(), more, is_closed, fixed: left.fixed.or(right.fixed), name };
        self.growing([found.more, expected.more], |this| {
            this.extend_row(expected, right, Row { tags: only_found, ..rest.clone() })?;
            this.extend_row(found, left, Row { tags: only_expected, ..rest })?;
            both.iter().try_for_each(|(name, tag, other)| {
                this.unify_tags(name, (tag, left), (other, right))
            })
        })?;
        let is_decided = |(_, tag): &(Name, Tag)| !matches!(self.types.tag(tag), Tag::Possible(_));
        let mut tags = found.tags.iter().chain(&expected.tags);
        if is_closed && tags.all(is_decided) && self.types.is_variable(more) {
            let nil = self.types.add(Shape::Nil, self.types.level(more));
            self.types.link(more, nil);
        }
        Ok(())
    }

    /// Continues `row` with the `rest`, which has the tags that only the other side had.
    fn extend_row(&mut self, row: &Row, bound: Bound, mut rest: Row) -> Unified {
        if rest.is_closed {
            rest.tags.retain(|(_, tag)| match self.types.tag(tag) {
                Tag::Possible(tag) if row.is_closed && !tag.is_matched => {
                    self.types.link_tag(tag.link, Tag::Absent);
                    false
                }
                tag => !is_absent(&tag),
            });
        }
        let names = || rest.tags.iter().map(|(name, _)| name.clone()).collect();
        let (grows, closes) = (!rest.tags.is_empty(), rest.is_closed && !row.is_closed);
        match bound.fixed {
            Some(fixed) if grows || closes => {
                return Err(Clash::FixedRow(bound.side, fixed, names()));
            }
            None if grows && row.is_closed => return Err(Clash::MissingTags(bound.side, names())),
            _ => {}
        }
        if !self.context.equations.is_empty() {
            let whole = self.types.variant(row.clone(), GENERIC);
            self.lower(whole, self.types.level(row.more))?;
        }
        if bound.fixed.is_none() {
            let rest = self.types.variant(rest, GENERIC);
            self.lower_like(rest, row.more)?;
            self.types.link(row.more, rest);
        } else if self.types.is_variable(row.more) {
            self.types.link(row.more, rest.more);
        } else {
            self.unify_parts(row.more, rest.more)?;
        }
        Ok(())
    }

    fn unify_tags(
        &mut self,
        name: &Name,
        found: (&Tag, Bound),
        expected: (&Tag, Bound),
    ) -> Unified {
        let (left, right) = (found.1, expected.1);
        match (self.types.tag(found.0), self.types.tag(expected.0)) {
            (Tag::Present(Some(ty)), Tag::Present(Some(other))) => self.unify_parts(ty, other),
            (Tag::Present(None), Tag::Present(None)) | (Tag::Absent, Tag::Absent) => Ok(()),
            (Tag::Present(_), Tag::Present(_)) => Err(Clash::TagArity(name.clone())),
            (Tag::Present(_), Tag::Absent) => {
                Err(Clash::MissingTags(right.side, vec![name.clone()]))
            }
            (Tag::Absent, Tag::Present(_)) => {
                Err(Clash::MissingTags(left.side, vec![name.clone()]))
            }
            (Tag::Possible(tag), Tag::Possible(other)) if tag.link == other.link => Ok(()),
            (Tag::Possible(tag), Tag::Possible(other)) => {
                self.unify_possible(name, (tag, left), (other, right))
            }
            (Tag::Possible(tag), decided) => self.decide_tag(name, tag, left, decided),
            (decided, Tag::Possible(tag)) => self.decide_tag(name, tag, right, decided),
        }
    }

    fn decide_tag(&mut self, name: &Name, tag: PossibleTag, bound: Bound, decided: Tag) -> Unified {
        match decided {
            Tag::Absent if tag.is_matched => {
                let other = if bound.side == Side::Found { Side::Expected } else { Side::Found };
                return Err(Clash::MissingTags(other, vec![name.clone()]));
            }
            Tag::Present(Some(_)) if !tag.is_constant => {}
            Tag::Present(None) if tag.is_constant && tag.arguments.is_empty() => {}
            Tag::Present(_) => return Err(Clash::TagArity(name.clone())),
            _ => {}
        }
        if let Some(fixed) = bound.fixed {
            return Err(Clash::FixedRow(bound.side, fixed, vec![name.clone()]));
        }
        self.types.link_tag(tag.link, decided.clone());
        let Tag::Present(Some(ty)) = decided else { return Ok(()) };
        self.lower_like(ty, bound.more)?;
        let outcome = tag.arguments.iter().try_for_each(|&argument| match bound.side {
            Side::Found => self.unify_parts(argument, ty),
            Side::Expected => self.unify_parts(ty, argument),
        });
        outcome.inspect_err(|_| self.types.unlink_tag(tag.link))
    }

    fn unify_possible(
        &mut self,
        name: &Name,
        (tag, left): (PossibleTag, Bound),
        (other, right): (PossibleTag, Bound),
    ) -> Unified {
        let (is_constant, is_matched) =
            (tag.is_constant || other.is_constant, tag.is_matched || other.is_matched);
        let is_fixed = left.fixed.is_some() || right.fixed.is_some();
        if is_fixed && !is_constant && tag.arguments.len() == other.arguments.len() {
            let joint = self.types.possible_tag(is_constant, TypeList::new(), is_matched);
            self.types.link_tag(tag.link, joint.clone());
            self.types.link_tag(other.link, joint);
            return self.unify_all(&tag.arguments, &other.arguments);
        }
        // A tag that a pattern is matching has one argument type, and not a conjunction.
        let mut arguments = tag.arguments.iter().chain(&other.arguments);
        if (is_matched || is_fixed)
            && let Some(&first) = arguments.next()
        {
            if is_constant {
                return Err(Clash::TagArity(name.clone()));
            }
            arguments.try_for_each(|&argument| self.unify_parts(first, argument))?;
            if self.types.is_decided(tag.link) || self.types.is_decided(other.link) {
                let (tag, other) = (Tag::Possible(tag), Tag::Possible(other));
                return self.unify_tags(name, (&tag, left), (&other, right));
            }
        }
        let (mut universal, mut extras) =
            ([Vec::new(), Vec::new()], [TypeList::new(), TypeList::new()]);
        for (index, (own, others)) in [(&tag, &other), (&other, &tag)].into_iter().enumerate() {
            for &argument in &own.arguments {
                if others.arguments.iter().any(|&it| self.types.same(it, argument)) {
                    continue;
                }
                match self.has_free_universals(argument) {
                    true => universal[index].push(argument),
                    false => extras[index].push(argument),
                }
            }
        }
        // A type with universal variables cannot move to the other side, so it must be there already.
        match (&universal[0][..], &universal[1][..]) {
            ([], []) => {}
            ([only, ..], []) | ([], [only, ..]) => self.check_universals(*only)?,
            ([first, rest @ ..], others) => {
                rest.iter().chain(others).try_for_each(|&it| self.unify_parts(*first, it))?;
            }
        }
        let [found_extras, expected_extras] = extras;
        found_extras.iter().try_for_each(|&it| self.lower_like(it, right.more))?;
        expected_extras.iter().try_for_each(|&it| self.lower_like(it, left.more))?;
        let link = self.types.new_tag_link();
        let joint =
            |arguments| Tag::Possible(PossibleTag { is_constant, arguments, is_matched, link });
        self.types.link_tag(tag.link, joint(expected_extras));
        self.types.link_tag(other.link, joint(found_extras));
        Ok(())
    }
}

/// Names the tags that must be there, where there are any.
fn no_common_tag(found: &Row, expected: &Row) -> Clash {
    let present = |row: &Row| -> Vec<Name> {
        let tags = row.tags.iter().filter(|(_, tag)| matches!(tag, Tag::Present(_)));
        tags.map(|(name, _)| name.clone()).collect()
    };
    match (present(found), present(expected)) {
        (names, _) if !names.is_empty() && expected.is_closed => {
            Clash::MissingTags(Side::Expected, names)
        }
        (_, names) if !names.is_empty() && found.is_closed => {
            Clash::MissingTags(Side::Found, names)
        }
        _ => Clash::NoCommonTag,
    }
}

/// Two tags of one type must differ at run time.
fn check_hashes(first: &Tags, second: &Tags) -> Unified {
    let (fewer, more) = if first.len() < second.len() { (first, second) } else { (second, first) };
    if fewer.is_empty() {
        return Ok(());
    }
    let hashes: FxHashMap<i32, &Name> =
        fewer.iter().map(|(name, _)| (hash_of_name(name), name)).collect();
    more.iter().try_for_each(|(name, _)| match hashes.get(&hash_of_name(name)) {
        Some(&other) => Err(Clash::SameHash(name.clone(), other.clone())),
        None => Ok(()),
    })
}

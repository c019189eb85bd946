//! Equality and generality for objects and polymorphic variants.
//!
//! ```text
//! < a : int; .. >   is more general than   < a : int; b : bool >      its end takes `b`
//! [< `A | `B ]      is more general than   [ `A ]                     `B` becomes absent
//! ```

use super::{Comparison, Relation, solve};
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::solve::{Clash, Side, Unified, merge_methods, merge_tags};
use crate::typing::types::{GENERIC, PossibleTag, Presence, Row, Shape, Tag, Type, TypeList};

impl Comparison {
    fn may_instantiate(&self) -> bool {
        matches!(self.relation, Relation::MoreGeneral)
    }

    pub(super) fn relate_objects(
        &mut self,
        checker: &mut Checker,
        left: Type,
        right: Type,
    ) -> Unified {
        let (methods, end) = checker.types.methods(left);
        let (others, other_end) = checker.types.methods(right);
        if !self.may_instantiate() {
            // A signature's private row ends in the module's whole type.
            let whole = checker.expand(other_end);
            if let Shape::Object(..) = checker.types.shape(whole) {
                return self.relate(checker, left, whole);
            }
        }
        let (only_left, only_right, both) = merge_methods(methods, others);
        if let Some(method) = only_left.first() {
            return Err(Clash::MissingMethod(Side::Expected, method.name.clone()));
        }
        if let Some(method) = only_right.first().filter(|_| !self.can_solve(checker, end)) {
            return Err(Clash::MissingMethod(Side::Found, method.name.clone()));
        }
        let rest = checker.types.method_chain(&only_right, other_end, checker.types.level(right));
        self.relate(checker, end, rest).map_err(|_| Clash::Different(left, right))?;
        for (method, other) in both {
            let presence = checker.types.presence(method.kind);
            if presence == Presence::Private && self.may_instantiate() {
                checker.types.link_kind(method.kind, other.kind);
            } else if presence != checker.types.presence(other.kind) {
                return Err(Clash::MissingMethod(Side::Expected, method.name));
            }
            self.relate(checker, method.ty, other.ty)?;
        }
        Ok(())
    }

    pub(super) fn relate_variants(
        &mut self,
        checker: &mut Checker,
        left: Type,
        right: Type,
    ) -> Unified {
        let (row, other) = (checker.types.row(left), checker.types.row(right));
        if self.may_instantiate() {
            return self.instantiate_variant(checker, row, other, Clash::Different(left, right));
        }
        let whole = checker.expand(other.more);
        if let Shape::Variant(_) = checker.types.shape(whole) {
            return self.relate(checker, left, whole);
        }
        let different = Clash::Different(left, right);
        let (only_left, only_right, both) = merge_tags(&row, &other);
        if row.is_closed != other.is_closed {
            return Err(different);
        }
        refuse_tags(Side::Expected, &only_left, row.is_closed)?;
        refuse_tags(Side::Found, &only_right, row.is_closed)?;
        if !row.is_static() {
            self.relate(checker, row.more, other.more).map_err(|_| different.clone())?;
        }
        for (name, tag, other) in both {
            match (&tag, &other) {
                (Tag::Absent, Tag::Absent) | (Tag::Present(_), Tag::Present(_)) => {}
                (Tag::Possible(one), Tag::Possible(other))
                    if one.is_constant == other.is_constant => {}
                _ => return Err(different),
            }
            self.relate_arguments(checker, name, tag.arguments(), other.arguments())?;
        }
        Ok(())
    }

    /// Conjunctions of different lengths are related only if all their types are.
    fn relate_arguments(
        &mut self,
        checker: &mut Checker,
        tag: Name,
        arguments: &[Type],
        others: &[Type],
    ) -> Unified {
        if arguments.len() == others.len() {
            return self.relate_all(checker, arguments, others);
        }
        if arguments.is_empty() && self.may_instantiate() {
            return Ok(());
        }
        let (Some(&first), Some(&other)) = (arguments.first(), others.first()) else {
            return Err(Clash::TagArity(tag));
        };
        arguments.iter().try_for_each(|&argument| self.relate(checker, argument, other))?;
        let rest = if self.may_instantiate() { &[] } else { others };
        rest.iter().try_for_each(|&other| self.relate(checker, first, other))
    }

    fn instantiate_variant(
        &mut self,
        checker: &mut Checker,
        row: Row,
        other: Row,
        different: Clash,
    ) -> Unified {
        if row.more == other.more {
            return Ok(());
        }
        let is_flexible = self.can_solve(checker, row.more)
            || matches!(checker.types.shape(row.more), Shape::Nil);
        let (mut only_left, mut only_right, both) = merge_tags(&row, &other);
        if other.is_closed {
            only_right.retain(|(_, tag)| !matches!(tag, Tag::Absent));
            for (_, tag) in only_left.iter_mut().filter(|_| is_flexible) {
                if let Tag::Possible(PossibleTag { is_matched: false, link, .. }) = *tag {
                    checker.types.link_tag(link, Tag::Absent);
                    *tag = Tag::Absent;
                }
            }
        }
        refuse_tags(Side::Expected, &only_left, other.is_closed)?;
        if row.is_closed {
            refuse_tags(Side::Found, &only_right, true)?;
            if !other.is_closed {
                return Err(different);
            }
        }
        match (checker.types.shape(row.more), checker.types.shape(other.more)) {
            (Shape::Universal(_), Shape::Universal(_)) => {
                checker.match_universals(row.more, other.more)?;
            }
            (Shape::Universal(_), _) | (_, Shape::Universal(_)) => return Err(different),
            _ if row.is_static() => {}
            _ if is_flexible => {
                let rest = Row { tags: only_right, name: None, ..other };
                let rest = checker.types.variant(rest, GENERIC);
                solve(checker, row.more, rest).map_err(|_| different.clone())?;
            }
            (Shape::Named(..), Shape::Named(..)) => self.relate(checker, row.more, other.more)?,
            _ => return Err(different),
        }
        for (name, tag, other) in both {
            let (tag, other) = (checker.types.tag(&tag), checker.types.tag(&other));
            self.instantiate_tag(checker, name, &tag, &other, is_flexible, &different)?;
        }
        Ok(())
    }

    fn instantiate_tag(
        &mut self,
        checker: &mut Checker,
        name: Name,
        tag: &Tag,
        other: &Tag,
        is_flexible: bool,
        different: &Clash,
    ) -> Unified {
        match (tag, other) {
            (Tag::Absent, Tag::Absent) => return Ok(()),
            (Tag::Present(one), Tag::Present(other)) if one.is_some() != other.is_some() => {
                return Err(Clash::TagArity(name));
            }
            (Tag::Present(_), Tag::Present(_)) => {}
            (Tag::Possible(one), Tag::Possible(other)) => {
                if one.link == other.link {
                    return Ok(());
                }
                if one.is_constant && !other.is_constant {
                    return Err(Clash::TagArity(name));
                }
                let same_fate = PossibleTag { arguments: TypeList::new(), ..other.clone() };
                checker.types.link_tag(one.link, Tag::Possible(same_fate));
            }
            (Tag::Possible(one), Tag::Present(argument)) if is_flexible => {
                if one.is_constant != argument.is_none() {
                    return Err(Clash::TagArity(name));
                }
                checker.types.link_tag(one.link, other.clone());
            }
            (Tag::Possible(one), Tag::Absent) if is_flexible => {
                checker.types.link_tag(one.link, Tag::Absent);
                return Ok(());
            }
            (Tag::Absent, _) => return Err(Clash::MissingTags(Side::Found, vec![name])),
            (_, Tag::Absent) => return Err(Clash::MissingTags(Side::Expected, vec![name])),
            _ => return Err(different.clone()),
        }
        self.relate_arguments(checker, name, tag.arguments(), other.arguments())
    }
}

/// Refuses `tags` that one `side` lacks. If its row `is_closed`, it agrees that a tag is absent.
fn refuse_tags(side: Side, tags: &[(Name, Tag)], is_closed: bool) -> Unified {
    let lacking = tags.iter().filter(|(_, tag)| !(is_closed && matches!(tag, Tag::Absent)));
    let names: Vec<Name> = lacking.map(|(name, _)| name.clone()).collect();
    if names.is_empty() { Ok(()) } else { Err(Clash::MissingTags(side, names)) }
}

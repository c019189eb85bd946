//! Rows: the tags of a polymorphic variant, and the methods of an object.
//!
//! A row ends in a variable, and grows when that is linked to a further row. The encoding of
//! variants is Garrigue's ("Simple type inference for structural polymorphism", 2002):
//!
//! | Written | Tags | `is_closed` |
//! | --- | --- | --- |
//! | ``[ `A ]`` | `A` is present | yes |
//! | ``[> `A ]`` | `A` is present | no |
//! | ``[< `A \| `B > `A ]`` | `A` is present, and `B` is possible | yes |

use super::{Abbreviation, Level, Shape, Type, TypeList, Types, fuel};
use crate::source::Name;
use std::rc::Rc;

index_vec::define_index_type! {
    /// Where what becomes of a possible tag is noted.
    pub struct TagLink = u32;
}
index_vec::define_index_type! { pub struct MethodKind = u32; }

#[derive(Clone)]
pub struct Row {
    /// Sorted by name.
    pub tags: Vec<(Name, Tag)>,
    /// A variable; or `Nil`; or, in a fixed row, a universal variable or an abstract type.
    pub more: Type,
    /// Whether no other tag can join.
    pub is_closed: bool,
    pub fixed: Option<Fixed>,
    pub name: Option<Rc<Abbreviation>>,
}

/// Why a row that is not exactly known still cannot change.
#[derive(Clone, Copy)]
pub enum Fixed {
    Private,
    Universal(Type),
    /// A GADT's equation made it an abstract type.
    Reified,
}

#[derive(Clone)]
pub enum Tag {
    Present(Option<Type>),
    Possible(PossibleTag),
    Absent,
}

#[derive(Clone)]
pub struct PossibleTag {
    /// Whether it is used with no argument.
    pub is_constant: bool,
    /// The argument must have all of these types, should the tag turn out to be present.
    pub arguments: TypeList,
    /// Whether it comes from a pattern of a match that is still being checked.
    pub is_matched: bool,
    pub link: TagLink,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Public,
    /// It may yet become public, or be hidden.
    Private,
    Absent,
}

#[derive(Clone, Copy)]
pub enum MethodState {
    Is(Presence),
    Link(MethodKind),
}

#[derive(Clone)]
pub struct Method {
    pub name: Name,
    pub kind: MethodKind,
    pub ty: Type,
}

/// The number that stands for a tag or a method at run time, as in OCaml.
pub fn hash_of_name(name: &str) -> i32 {
    let sum = name.bytes().fold(0i32, |sum, byte| sum.wrapping_mul(223).wrapping_add(byte.into()));
    (sum << 1) >> 1
}

impl Tag {
    pub fn arguments(&self) -> &[Type] {
        match self {
            Self::Present(argument) => argument.as_slice(),
            Self::Possible(tag) => &tag.arguments,
            Self::Absent => &[],
        }
    }

    pub fn arguments_mut(&mut self) -> &mut [Type] {
        match self {
            Self::Present(argument) => argument.as_mut_slice(),
            Self::Possible(tag) => &mut tag.arguments,
            Self::Absent => &mut [],
        }
    }
}

impl Row {
    pub fn new(mut tags: Vec<(Name, Tag)>, more: Type, is_closed: bool) -> Self {
        tags.sort_by(|(first, _), (second, _)| first.cmp(second));
        Self { tags, more, is_closed, fixed: None, name: None }
    }

    pub fn tag(&self, name: &str) -> Option<&Tag> {
        let position = self.tags.binary_search_by(|(other, _)| other.as_str().cmp(name));
        position.ok().map(|position| &self.tags[position].1)
    }

    /// Whether nothing more can be learnt about it.
    pub fn is_static(&self) -> bool {
        self.is_closed && !self.tags.iter().any(|(_, tag)| matches!(tag, Tag::Possible(_)))
    }
}

impl Types {
    /// All that is known of the polymorphic variant `ty`. Its tags and its end are resolved.
    pub fn row(&self, ty: Type) -> Row {
        let ending = self.row_ending(ty).expect("only a variant has a row");
        let written = self.stretches(ty).flat_map(|row| &row.tags);
        let mut tags: Vec<_> = written.map(|(name, tag)| (name.clone(), self.tag(tag))).collect();
        tags.sort_by(|(first, _), (second, _)| first.cmp(second));
        self.fuel.spend(2 * tags.len());
        Row { tags, ..ending }
    }

    /// The rows that the polymorphic variant `ty` has grown by. The last says how it ends.
    pub fn stretches(&self, ty: Type) -> impl Iterator<Item = &Row> {
        let row_at =
            |ty| if let Shape::Variant(row) = self.shape(ty) { Some(&**row) } else { None };
        std::iter::successors(row_at(ty), move |row| row_at(row.more))
    }

    /// One tag of the polymorphic variant `ty`.
    pub fn find_tag(&self, ty: Type, name: &str) -> Option<Tag> {
        self.stretches(ty).find_map(|row| row.tag(name)).map(|tag| self.tag(tag))
    }

    /// What [`Self::row`] gives, but with no tags, if `ty` is a polymorphic variant.
    pub fn row_ending(&self, ty: Type) -> Option<Row> {
        let Row { more, is_closed, fixed, name, .. } = self.stretches(ty).last()?;
        let (more, name) = (self.resolve(*more), name.clone());
        Some(Row { tags: Vec::new(), more, is_closed: *is_closed, fixed: *fixed, name })
    }

    /// What has become of `tag`.
    pub fn tag(&self, tag: &Tag) -> Tag {
        let (mut current, mut arguments) = (tag, TypeList::new());
        while let Tag::Possible(possible) = current {
            arguments.extend_from_slice(&possible.arguments);
            match &self.tag_links[possible.link] {
                Some(next) => current = next,
                None => return Tag::Possible(PossibleTag { arguments, ..possible.clone() }),
            }
        }
        match (current, arguments.first()) {
            (Tag::Present(Some(_)), Some(&first)) => Tag::Present(Some(first)),
            _ => current.clone(),
        }
    }

    pub fn possible_tag(
        &mut self,
        is_constant: bool,
        arguments: TypeList,
        is_matched: bool,
    ) -> Tag {
        let link = self.new_tag_link();
        Tag::Possible(PossibleTag { is_constant, arguments, is_matched, link })
    }

    pub fn new_tag_link(&mut self) -> TagLink {
        self.tag_links.push(None)
    }

    pub fn is_decided(&self, link: TagLink) -> bool {
        self.tag_links[link].is_some()
    }

    /// Why the gathered `row` cannot change, if it cannot.
    pub fn fixed_reason(&self, row: &Row) -> Option<Fixed> {
        row.fixed.or(match self.shape(row.more) {
            Shape::Universal(_) => Some(Fixed::Universal(row.more)),
            Shape::Named(..) => Some(Fixed::Reified),
            _ => None,
        })
    }

    pub fn variant(&mut self, row: Row, level: Level) -> Type {
        self.fuel.spend(fuel::NODE * row.tags.len());
        self.add(Shape::Variant(Rc::new(row)), level)
    }

    pub fn method_kind(&mut self, presence: Presence) -> MethodKind {
        self.method_kinds.push(MethodState::Is(presence))
    }

    /// The representative of `kind`, and what it says.
    pub fn resolve_kind(&self, mut kind: MethodKind) -> (MethodKind, Presence) {
        loop {
            match self.method_kinds[kind] {
                MethodState::Is(presence) => return (kind, presence),
                MethodState::Link(next) => kind = next,
            }
        }
    }

    pub fn presence(&self, kind: MethodKind) -> Presence {
        self.resolve_kind(kind).1
    }

    /// The methods of an object or a chain, sorted by name, and its end.
    pub fn methods(&self, mut ty: Type) -> (Vec<Method>, Type) {
        let mut methods = Vec::new();
        loop {
            match self.shape(ty) {
                Shape::Object(chain, _) => ty = *chain,
                Shape::Method(name, kind, [method, rest]) => {
                    methods.push(Method { name: name.clone(), kind: *kind, ty: *method });
                    ty = *rest;
                }
                _ => break,
            }
        }
        self.fuel.spend(3 * methods.len());
        methods.sort_by(|first, second| first.name.cmp(&second.name));
        (methods, self.resolve(ty))
    }

    /// What ends `ty`, if it is an object or a polymorphic variant.
    pub fn row_end(&self, ty: Type) -> Option<Type> {
        match self.shape(ty) {
            Shape::Object(..) => Some(self.methods(ty).1),
            _ => self.row_ending(ty).map(|row| row.more),
        }
    }

    /// The node that stands for `ty` however it is reached. For an open row, that is its end.
    pub fn identity(&self, ty: Type) -> Type {
        let is_exact = matches!(self.shape(ty), Shape::Variant(_)) && self.row(ty).is_static();
        let end =
            self.row_end(ty).filter(|&end| !is_exact && !matches!(self.shape(end), Shape::Nil));
        end.unwrap_or(self.resolve(ty))
    }

    pub fn method_chain(&mut self, methods: &[Method], end: Type, level: Level) -> Type {
        methods.iter().rfold(end, |rest, method| {
            self.add(Shape::Method(method.name.clone(), method.kind, [method.ty, rest]), level)
        })
    }
}

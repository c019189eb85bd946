//! The variables that a debugger shows, and what it must know of their types to print them.

use super::{ElementId, Kind, Kinds, ShapeId};
use crate::source::Name;
use std::ops::Range;

index_vec::define_index_type! { pub struct WatchedId = u32; }
index_vec::define_index_type! { pub struct AppearanceId = u32; }

pub struct Watched {
    pub name: Name,
    pub watch: Watch,
    pub appearance: AppearanceId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Watch {
    Parameter,
    Capture,
    Local,
}

/// A type of the source, and how its values are stored.
pub struct Appearance {
    /// No two are the same.
    pub name: String,
    pub kinds: Kinds,
    pub look: Look,
}

pub enum Look {
    /// Or a `bool` or `char`.
    Number,
    String,
    Function,
    Uniform,
    Array(ElementId, AppearanceId),
    /// A tuple, record or variant.
    Cases(Discriminant, Vec<CaseLook>),
}

/// What the key of a case is compared with.
#[derive(Clone, Copy)]
pub enum Discriminant {
    Atom(usize),
    Tag(Kind),
}

pub struct CaseLook {
    /// A tuple and a record have none.
    pub constructor: Option<Name>,
    /// `None` stands for any other.
    pub key: Option<i64>,
    pub holder: Holder,
    /// Each with its label, and its atoms among those of the holder.
    pub fields: Vec<(Option<Name>, AppearanceId, Range<usize>)>,
}

/// Where the atoms of a case's fields are.
pub enum Holder {
    /// At these places in the value itself.
    Value(Vec<usize>),
    Block(ShapeId),
    /// An int, in the pointer itself.
    Word,
}

//! The algorithms that solve for types.
//!
//! | File | Job |
//! | --- | --- |
//! | `levels` | Generalisation, and keeping a local type inside its scope |
//! | `copy`, `universal` | Instances of schemes, and of explicitly polymorphic types |
//! | `expand` | Abbreviations |
//! | `unify`, `objects`, `variants`, `packages` | Making two types equal |
//! | `equations`, `compatible` | What a GADT's pattern shows, and whether it can match at all |

mod compatible;
mod copy;
mod equations;
mod expand;
mod levels;
mod objects;
mod packages;
mod unify;
mod universal;
mod variants;

pub use copy::{Copier, Renamed};
pub use levels::MAX_TYPE_SIZE;
pub use objects::{SELF_MARKER, merge_methods};
pub use unify::MAX_STEPS;
pub use variants::merge_tags;

use super::types::{Fixed, Type};
use crate::source::{Name, Span};
use rustc_hash::FxHashMap;

pub type Unified = Result<(), Clash>;

/// Why two types cannot be made equal.
#[derive(Clone)]
pub enum Clash {
    /// These parts of the first and the second type differ.
    Different(Type, Type),
    /// The variable would contain itself.
    Infinite(Type, Type),
    /// This local type, or package of a local module type, would be seen outside its scope.
    Escape(Type),
    /// This type is right only under a GADT's equation, and would be seen outside it.
    Ambiguous(Type),
    UniversalEscapes(Type),
    /// The arguments of this type break its declaration's `constraint`.
    Constraint(Type),
    SelfEscapes,
    SelfClosed,
    MissingMethod(Side, Name),
    MissingTags(Side, Vec<Name>),
    NoCommonTag,
    /// The variant would have to gain these tags or, with none, be closed.
    FixedRow(Side, Fixed, Vec<Name>),
    /// The tag has an argument on one side only.
    TagArity(Name),
    SameHash(Name, Name),
    TooLarge,
}

/// One of the two types that were compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Found,
    Expected,
}

#[derive(Default)]
pub struct Solver {
    pub state: State,
    expansions: expand::Expansions,
    /// How many expansions are waiting for their constraints to be met.
    open_constraints: usize,
    /// The number of nodes that each measured type has when it is written out as a tree.
    sizes: FxHashMap<Type, u32>,
}

/// What the comparison in progress knows.
#[derive(Default)]
pub struct State {
    /// The place that asks for the two types to be equal.
    site: Option<Span>,
    steps: usize,
    /// The `Poly` types that both sides are inside, outermost first.
    binders: Vec<universal::Binders>,
    /// Present while a GADT's pattern is compared with what it matches.
    pattern: Option<equations::PatternMode>,
}

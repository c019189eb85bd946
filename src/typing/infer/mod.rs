//! Inference for the core language: from expressions and patterns to the typed core.
//!
//! Each expression is checked against the type that its context expects, as OCaml does it. That
//! type chooses between fields and constructors of one name, tells a format from a string, and
//! puts an error at the smallest expression that is at fault.
//!
//! The expected type may have generic structure, though never a generic variable. Each part of the
//! expression then meets its own instance, and what a GADT's equation does to one leaves the others
//! alone. The type of a finished expression is never generic.

mod annotated;
mod application;
mod binding;
mod block;
pub mod build;
mod cases;
mod control;
mod data;
mod effects;
mod expansive;
mod expression;
mod formats;
mod function;
mod let_operator;
mod locations;
mod mincaml;
mod outline;
pub mod pattern;
mod polymorphic;
mod records;
mod variable;

pub use locations::Enclosing;
pub use mincaml::as_ocaml_or_mincaml;

use super::checker::Checker;
use super::declared::NameMap;
use super::errors::Result;
use super::types::Type;
use crate::core::Statement;
use crate::source::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Inference {
    /// The functions being defined without `rec`, in case one of them calls itself.
    pub unfinished: Vec<(Name, Span)>,
    /// The variables that the value restriction has kept from being generalised.
    pub weak: FxHashSet<Type>,
    /// Whether the expression at each place is nonexpansive, where its translation does not show it.
    verdicts: FxHashMap<Span, bool>,
    /// The tags that patterns have matched, which later uses may yet rule out.
    matched_tags: Vec<cases::MatchedTag>,
    /// How many there have been, which numbers the next.
    format_literals: usize,
    pub dialect: mincaml::Dialect,
    late_uses: Vec<mincaml::LateUse>,
    implicit_externals: NameMap<Type>,
}

impl Inference {
    /// Drops what an error left half done.
    pub fn recover(&mut self) {
        self.unfinished.clear();
        self.matched_tags.clear();
    }
}

impl Checker<'_> {
    /// Does what had to wait until every type was known, and returns the definitions that this adds.
    pub fn settle_inference(&mut self) -> Result<Vec<Statement>> {
        self.check_matched_tags()?;
        self.settle_late_uses()
    }
}

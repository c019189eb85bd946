//! The module system: structures, signatures, functors and files.
//!
//! It follows Leroy's "A modular module system" (2000) and "Applicative functors and fully
//! transparent higher-order modules" (1995). A module's type is data, and a functor's body is
//! checked once.
//!
//! | Part | Job |
//! | --- | --- |
//! | `contents` | What a path means |
//! | `substitute`, `strengthen`, `eliminate` | New module types from old ones |
//! | `inclusion` | Whether a module matches a module type |
//! | `signature`, `constraints`, `type_of` | Written module types |
//! | `structure`, `binding`, `expression`, `packages` | Written modules |
//! | `recursive`, `evaluation` | Recursive modules |
//! | `items`, `code` | Collecting a structure's signature and its statements |
//! | `units`, `lone_interfaces`, `members`, `prelude`, `deferred` | Files, archives, and the library |
//! | `phrases` | What the toplevel needs of all this |

mod binding;
mod code;
mod constraints;
mod contents;
pub mod deferred;
mod eliminate;
mod evaluation;
mod expression;
mod inclusion;
mod items;
mod lone_interfaces;
mod members;
mod packages;
mod phrases;
mod prelude;
mod recursive;
mod signature;
mod strengthen;
mod structure;
mod substitute;
mod type_of;
mod units;

pub use prelude::STDLIB_MODULES;

use super::declared::NameMap;
use super::env::{Access, Namespace};
use super::errors::Error;
use super::signatures::Meaning;
use super::types::{Id, Path, Type};
use contents::Contents;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Modules {
    pub units: units::Units,
    members: members::Members,
    pub library: deferred::Library,
    contents: FxHashMap<Path, Rc<Contents>>,
    meanings: FxHashMap<(Namespace, Path), Meaning>,
    /// The library's files and their plain submodules, each with the way to its values. There is
    /// only ever one of each, so its members keep their own `Id`s and need no substitution.
    globals: FxHashMap<Id, Rc<NameMap<Access>>>,
    /// What no alias can name: functors' parameters, and recursive modules in their own
    /// definitions.
    parameters: FxHashSet<Id>,
    /// The modules that the code being checked needs at run time, if it is in a `module rec`.
    needed: Option<FxHashSet<Id>>,
    /// Whether modules are being looked at only for their types.
    is_describing: bool,
    /// The variables that the `let`s of the enclosing structures could not generalise.
    weak: Vec<Type>,
    /// Why a path had no meaning, where there was no way to say so.
    failure: Option<Error>,
}

impl Modules {
    /// Drops what has been worked out about paths, because a module has been defined anew.
    pub fn forget(&mut self) {
        self.contents.clear();
        self.meanings.clear();
    }
}

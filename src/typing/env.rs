//! What names mean in a scope. An `open` copies nothing, but starts a new layer:
//!
//! ```text
//! let a = 1  open List  let b = 2      a name is sought in { b }, then in `List`, then in { a }
//! ```

use super::classes::ObjectVariable;
use super::modules::deferred::Deferred;
use super::signatures::Value;
use super::types::Path;
use crate::core::VariableId;
use crate::source::Name;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Value,
    /// Extensions too.
    Constructor,
    Field,
    Type,
    Module,
    ModuleType,
    Class,
    ClassType,
}

impl Namespace {
    pub const ALL: [Self; 8] = {
        use Namespace::*;
        [Value, Constructor, Field, Type, Module, ModuleType, Class, ClassType]
    };

    pub fn noun(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Constructor => "constructor",
            Self::Field => "field",
            Self::Type => "type",
            Self::Module => "module",
            Self::ModuleType => "module type",
            Self::Class => "class",
            Self::ClassType => "class type",
        }
    }
}

#[derive(Clone)]
pub enum Entry {
    Value(Value, Access),
    /// An instance variable, or the name of `self` or of an ancestor.
    ObjectVariable(Rc<ObjectVariable>),
    /// The constructor at this position of a variant.
    Constructor(Path, usize),
    Extension(Path),
    /// A field of this record.
    Field(Path),
    Type(Path),
    Module(Path),
    ModuleType(Path),
    Class(Path),
    ClassType(Path),
}

/// How the core reaches a value.
#[derive(Clone)]
pub enum Access {
    Variable(VariableId),
    /// The value of the same name in this module.
    Member(Path),
    /// The binding at this index of a library definition.
    Deferred(Rc<Deferred>, usize),
    /// A `val` of a signature, which no expression can mention.
    Specified,
}

impl Entry {
    pub fn namespace(&self) -> Namespace {
        match self {
            Self::Value(..) | Self::ObjectVariable(_) => Namespace::Value,
            Self::Constructor(..) | Self::Extension(_) => Namespace::Constructor,
            Self::Field(_) => Namespace::Field,
            Self::Type(_) => Namespace::Type,
            Self::Module(_) => Namespace::Module,
            Self::ModuleType(_) => Namespace::ModuleType,
            Self::Class(_) => Namespace::Class,
            Self::ClassType(_) => Namespace::ClassType,
        }
    }

    /// The path of what is named; for a constructor or a field, that of its type.
    pub fn path(&self) -> Option<Path> {
        match *self {
            Self::Value(..) | Self::ObjectVariable(_) => None,
            Self::Constructor(path, _) | Self::Field(path) => Some(path),
            Self::Extension(path) | Self::Type(path) | Self::Module(path) => Some(path),
            Self::ModuleType(path) | Self::Class(path) | Self::ClassType(path) => Some(path),
        }
    }
}

type Bindings = rpds::HashTrieMap<(Namespace, Name), Rc<Binding>, archery::RcK, FxBuildHasher>;

struct Binding {
    entry: Entry,
    shadowed: Option<Rc<Binding>>,
}

/// A persistent scope: what was bound since the last `open`, that module, and the scope before it.
#[derive(Clone)]
pub struct Env {
    bindings: Bindings,
    outer: Option<Rc<(Path, Env)>>,
}

impl Default for Env {
    fn default() -> Self {
        Self { bindings: Bindings::new_with_hasher_and_ptr_kind(FxBuildHasher), outer: None }
    }
}

impl Env {
    pub fn add(&mut self, name: Name, entry: Entry) {
        let key = (entry.namespace(), name);
        // A type can choose a constructor or a field that has been shadowed.
        let is_overloaded = matches!(key.0, Namespace::Constructor | Namespace::Field);
        let shadowed = if is_overloaded { self.bindings.get(&key).cloned() } else { None };
        self.bindings.insert_mut(key, Rc::new(Binding { entry, shadowed }));
    }

    /// Adds a layer in which names are looked up in `module`.
    pub(super) fn push_layer(&mut self, module: Path) {
        self.outer = Some(Rc::new((module, std::mem::take(self))));
    }

    /// This scope, and the one before each `open`.
    pub fn layers(&self) -> impl Iterator<Item = &Env> {
        std::iter::successors(Some(self), |env| env.outer.as_deref().map(|(_, outer)| outer))
    }

    /// The module that this layer starts by opening.
    pub fn opened(&self) -> Option<Path> {
        self.outer.as_deref().map(|(module, _)| *module)
    }

    /// The meanings that this layer itself gives `name`, the latest first.
    pub fn bound(
        &self,
        namespace: Namespace,
        name: &Name,
    ) -> impl Iterator<Item = &Entry> + use<'_> {
        let latest = self.bindings.get(&(namespace, name.clone()));
        std::iter::successors(latest, |binding| binding.shadowed.as_ref()).map(|it| &it.entry)
    }

    /// The names that this layer itself binds.
    pub fn bound_names(&self, namespace: Namespace) -> impl Iterator<Item = &Name> {
        self.bindings.keys().filter(move |key| key.0 == namespace).map(|key| &key.1)
    }
}

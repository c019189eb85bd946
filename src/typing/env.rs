//! What names mean: the contents of modules, and the scopes that hold them.

use super::checker::Context;
use super::declared::{Record, Variant};
use super::errors::{Problem, Result};
use super::infer::alias::LooseAlias;
use super::modules::deferred::Deferred;
use super::modules::inclusion::Sealing;
use super::tree::{External, VariableId};
use super::types::{DeclarationId, Level, Type};
use crate::source::{Name, Span};
use crate::syntax::ast;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Value,
    Constructor,
    Field,
    Type,
    Module,
    ModuleType,
}

impl Namespace {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Constructor => "constructor",
            Self::Field => "field",
            Self::Type => "type",
            Self::Module => "module",
            Self::ModuleType => "module type",
        }
    }
}

#[derive(Clone)]
pub enum Entry {
    Value(Value),
    Constructor(Rc<Variant>),
    /// The record that has the field.
    Field(Rc<Record>),
    Type(DeclarationId),
    /// The `a` of `(type a)`.
    LocalType(Type),
    Module(Module),
    ModuleType(Rc<ModuleType>),
}

impl Entry {
    pub fn namespace(&self) -> Namespace {
        match self {
            Self::Value(_) => Namespace::Value,
            Self::Constructor(_) => Namespace::Constructor,
            Self::Field(_) => Namespace::Field,
            Self::Type(_) | Self::LocalType(_) => Namespace::Type,
            Self::Module(_) => Namespace::Module,
            Self::ModuleType(_) => Namespace::ModuleType,
        }
    }
}

#[derive(Clone)]
pub struct Value {
    pub target: Target,
    /// Absent until a deferred definition has been checked.
    pub scheme: Option<Type>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Target {
    Variable(VariableId),
    External(Rc<External>),
    /// The binding at this index of a library definition.
    Deferred(Rc<Deferred>, usize),
    Alias(Rc<LooseAlias>),
    /// A recursive function with a polymorphic annotation, seen from its own definition.
    Recursive(VariableId, Level),
}

/// Tells modules and types apart. Two applications of one functor to one module make things of the
/// same identity, which is why their types are equal.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Identity(pub u32);

#[derive(Clone)]
pub enum Module {
    Structure(Rc<Structure>),
    Functor(Rc<Functor>),
}

impl Module {
    /// The path that the module was first bound to, for printing.
    pub fn path(&self) -> &OnceCell<Name> {
        match self {
            Self::Structure(structure) => &structure.path,
            Self::Functor(functor) => &functor.path,
        }
    }

    pub fn identity(&self) -> Identity {
        match self {
            Self::Structure(structure) => structure.identity,
            Self::Functor(functor) => functor.identity,
        }
    }
}

/// The contents of a module, or of one instance of a signature.
#[derive(Default)]
pub struct Structure {
    pub identity: Identity,
    pub path: OnceCell<Name>,
    /// Where the module type that this is an instance of was named, for printing.
    pub ascription: Option<Span>,
    items: Vec<(Name, Entry)>,
    positions: FxHashMap<(Namespace, Name), SmallVec<[u32; 2]>>,
}

impl Structure {
    pub fn new(identity: Identity) -> Self {
        Self { identity, ..Self::default() }
    }

    pub fn add(&mut self, name: Name, entry: Entry) {
        let positions = self.positions.entry((entry.namespace(), name.clone())).or_default();
        positions.push(self.items.len() as u32);
        self.items.push((name, entry));
    }

    /// Every meaning of `name`, the latest first.
    pub fn all(&self, namespace: Namespace, name: &Name) -> impl Iterator<Item = &Entry> + use<'_> {
        let positions = self.positions.get(&(namespace, name.clone())).into_iter().flatten();
        positions.rev().map(|&position| &self.items[position as usize].1)
    }

    pub fn get(&self, namespace: Namespace, name: &Name) -> Option<&Entry> {
        self.all(namespace, name).next()
    }

    /// The items in order. Shadowed ones are left out, unless their type can still choose them.
    pub fn items(&self) -> impl Iterator<Item = &(Name, Entry)> {
        self.items.iter().filter(|(name, entry)| match entry {
            Entry::Constructor(_) | Entry::Field(_) => true,
            _ => self.get(entry.namespace(), name).is_some_and(|last| std::ptr::eq(last, entry)),
        })
    }

    pub fn names(&self, namespace: Namespace) -> impl Iterator<Item = &Name> {
        let items = self.items.iter().filter(move |(_, entry)| entry.namespace() == namespace);
        items.map(|(name, _)| name)
    }
}

/// A functor is a template, which is elaborated anew at each application.
#[derive(Clone)]
pub struct Functor {
    pub identity: Identity,
    pub path: OnceCell<Name>,
    pub span: Span,
    pub parameter: ast::FunctorParameter,
    pub body: FunctorBody,
    pub env: Env,
    pub context: Context,
}

#[derive(Clone)]
pub enum FunctorBody {
    Expr(Rc<ast::ModuleExpr>),
    /// Only the type of the result is known, as for a functor that is a parameter.
    Abstract(Rc<ast::ModuleType>),
    /// Another functor, seen through a signature that gives its `result` a type.
    Sealed {
        inner: Rc<Functor>,
        result: Rc<ast::ModuleType>,
        sealing: Sealing,
    },
}

/// A module type is a template too: each use makes an instance with types of its own.
pub struct ModuleType {
    pub syntax: Rc<ast::ModuleType>,
    pub env: Env,
}

/// Each `open` is a layer that a lookup may have to search. Past this many, names are copied.
const MAX_LAYERS: usize = 32;

type Bindings = rpds::HashTrieMap<(Namespace, Name), Meaning, archery::RcK, FxBuildHasher>;

struct Meaning {
    entry: Entry,
    shadowed: Option<Rc<Meaning>>,
}

/// A persistent scope: what was bound since the last `open`, that module, and the scope before it.
#[derive(Clone)]
pub struct Env {
    bindings: Bindings,
    outer: Option<Rc<(Rc<Structure>, Env)>>,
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
        let earlier = if is_overloaded { self.bindings.get(&key) } else { None };
        let shadowed = earlier.map(|earlier| {
            Rc::new(Meaning { entry: earlier.entry.clone(), shadowed: earlier.shadowed.clone() })
        });
        self.bindings.insert_mut(key, Meaning { entry, shadowed });
    }

    pub fn open(&mut self, structure: Rc<Structure>) {
        if self.layers().nth(MAX_LAYERS).is_none() {
            self.outer = Some(Rc::new((structure, std::mem::take(self))));
        } else {
            structure.items().for_each(|(name, entry)| self.add(name.clone(), entry.clone()));
        }
    }

    pub fn opened(&self) -> impl Iterator<Item = &Structure> {
        self.layers().filter_map(|env| env.outer.as_deref().map(|(module, _)| &**module))
    }

    fn layers(&self) -> impl Iterator<Item = &Env> {
        std::iter::successors(Some(self), |env| env.outer.as_deref().map(|(_, outer)| outer))
    }

    /// Every meaning of `name`, the latest first.
    pub fn all(&self, namespace: Namespace, name: &Name) -> impl Iterator<Item = &Entry> {
        let key = (namespace, name.clone());
        self.layers().flat_map(move |env| {
            let bound = std::iter::successors(env.bindings.get(&key), |it| it.shadowed.as_deref());
            let opened = env.outer.as_ref().map(|outer| outer.0.all(namespace, &key.1));
            bound.map(|meaning| &meaning.entry).chain(opened.into_iter().flatten())
        })
    }

    pub fn names(&self, namespace: Namespace) -> impl Iterator<Item = &Name> {
        self.layers().flat_map(move |env| {
            let bound = env.bindings.keys().filter(move |key| key.0 == namespace);
            let opened = env.outer.iter().flat_map(move |outer| outer.0.names(namespace));
            bound.map(|key| &key.1).chain(opened)
        })
    }
}

/// A structure or signature under construction, and the scope in which its next item is checked.
pub struct Scope {
    pub env: Env,
    pub exports: Structure,
    declared: FxHashMap<(Namespace, Name), Span>,
}

impl Scope {
    pub fn new(env: &Env, identity: Identity) -> Self {
        Self { env: env.clone(), exports: Structure::new(identity), declared: FxHashMap::default() }
    }

    /// Defines something whose name must be unique: a type, exception, module or module type.
    pub fn declare(&mut self, name: &Name, span: Span, entry: Entry) -> Result<()> {
        let namespace = entry.namespace();
        if let Some(first) = self.declared.insert((namespace, name.clone()), span) {
            return Err(
                Problem::Duplicate { what: namespace.noun(), name: name.clone(), first }.at(span)
            );
        }
        self.define(name.clone(), entry);
        Ok(())
    }

    /// Declares an exception, or a constructor of another extensible type.
    pub fn declare_extension(&mut self, variant: Rc<Variant>) -> Result<()> {
        self.declare(&variant.name, variant.span, Entry::Constructor(variant.clone()))
    }

    pub fn define(&mut self, name: Name, entry: Entry) {
        self.env.add(name.clone(), entry.clone());
        self.exports.add(name, entry);
    }

    pub fn define_all(&mut self, items: impl IntoIterator<Item = (Name, Entry)>) {
        items.into_iter().for_each(|(name, entry)| self.define(name, entry));
    }
}

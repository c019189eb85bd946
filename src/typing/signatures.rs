//! Signatures and module types, as data.

use super::declared::{ClassDeclaration, ExtensionDeclaration, Kind, TypeDeclaration};
use super::env::Namespace;
use super::modules::deferred::LazyScheme;
use super::types::{Id, Path, Shape, Type, Types};
use crate::core::External;
use crate::source::{Name, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

/// Ends the name of the abstract type that stands for the rest of a private row.
pub const ROW_SUFFIX: &str = "#row";

/// What an [`Id`] or a [`Path`] stands for.
#[derive(Clone)]
pub enum Meaning {
    Type(Rc<TypeDeclaration>),
    Extension(Rc<ExtensionDeclaration>),
    Module(ModuleType),
    /// An abstract module type has no definition.
    ModuleType(Option<ModuleType>),
    Class(Rc<ClassDeclaration>),
    ClassType(Rc<ClassDeclaration>),
}

#[derive(Clone)]
pub enum ModuleType {
    Named(Path),
    Signature(Rc<Signature>),
    /// The `Id` of the parameter means a module. A generative functor has none.
    Functor(Option<Id>, Rc<ModuleType>),
    /// The type that only the module at this path has.
    Alias(Path),
}

/// No two items have the same name in the same namespace.
pub struct Signature {
    pub items: Vec<Item>,
    index: OnceCell<Index>,
}

type Index = FxHashMap<(Namespace, Name), SmallVec<[Place; 1]>>;

/// Where a signature has a name.
#[derive(Clone, Copy)]
pub struct Place {
    pub item: usize,
    /// The position of a constructor or a field in its type.
    pub part: Option<usize>,
}

#[derive(Clone)]
pub enum Item {
    Value(Name, Value),
    /// Anything else, which the `Id` has as its meaning.
    Declared(Id, Grouping),
}

/// How an item was written, relative to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// Also `type nonrec`, and `exception`.
    Alone,
    /// The first of a recursive group, or of a `+=`.
    First,
    Next,
    /// A type or class type that comes with a class, or the `t#row` of a private row.
    Implied,
}

#[derive(Clone)]
pub struct Value {
    pub scheme: Scheme,
    pub external: Option<Rc<External>>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Scheme {
    Known(Type),
    /// A definition of the library that has not been checked, or a substitution not yet applied.
    Lazy(Rc<LazyScheme>),
}

impl Meaning {
    pub fn namespace(&self) -> Namespace {
        match self {
            Self::Type(_) => Namespace::Type,
            Self::Extension(_) => Namespace::Constructor,
            Self::Module(_) => Namespace::Module,
            Self::ModuleType(_) => Namespace::ModuleType,
            Self::Class(_) => Namespace::Class,
            Self::ClassType(_) => Namespace::ClassType,
        }
    }
}

impl ModuleType {
    pub fn signature(items: Vec<Item>) -> Self {
        Self::Signature(Signature::new(items))
    }
}

impl Item {
    pub fn grouping(&self) -> Grouping {
        if let Self::Declared(_, grouping) = self { *grouping } else { Grouping::Alone }
    }

    /// The runs of items that were written together.
    pub fn groups(items: &[Self]) -> impl Iterator<Item = &[Self]> {
        items.chunk_by(|_, next| matches!(next.grouping(), Grouping::Next | Grouping::Implied))
    }

    pub fn id(&self) -> Option<Id> {
        if let Self::Declared(id, _) = self { Some(*id) } else { None }
    }

    pub fn key(&self, types: &Types) -> (Namespace, Name) {
        match self {
            Self::Value(name, _) => (Namespace::Value, name.clone()),
            Self::Declared(id, _) => (types.defined(*id).namespace(), types.ids[*id].name.clone()),
        }
    }

    pub fn span(&self, types: &Types) -> Option<Span> {
        match self {
            Self::Value(_, value) => Some(value.span),
            Self::Declared(id, _) => types.ids[*id].span,
        }
    }
}

impl Signature {
    pub fn new(items: Vec<Item>) -> Rc<Self> {
        Rc::new(Self { items, index: OnceCell::new() })
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> {
        self.items.iter().filter_map(Item::id)
    }

    /// Each place that has this name, in order. Only constructors and fields can have several.
    pub fn places(&self, types: &Types, namespace: Namespace, name: &Name) -> &[Place] {
        self.index(types).get(&(namespace, name.clone())).map_or(&[], |places| places)
    }

    /// The position of the item of this name.
    pub fn position(&self, types: &Types, namespace: Namespace, name: &Name) -> Option<usize> {
        let places = self.places(types, namespace, name);
        places.iter().rfind(|place| place.part.is_none()).map(|place| place.item)
    }

    pub fn names(&self, types: &Types, namespace: Namespace) -> Vec<Name> {
        let keys = self.index(types).keys().filter(|key| key.0 == namespace);
        keys.map(|key| key.1.clone()).collect()
    }

    fn index(&self, types: &Types) -> &Index {
        self.index.get_or_init(|| {
            let mut index = FxHashMap::<_, SmallVec<_>>::default();
            for (position, item) in self.items.iter().enumerate() {
                let mut add = |key, part| {
                    index.entry(key).or_default().push(Place { item: position, part });
                };
                add(item.key(types), None);
                let Some(Meaning::Type(declaration)) = item.id().map(|id| types.defined(id)) else {
                    continue;
                };
                match &declaration.kind {
                    Kind::Variant(constructors) => {
                        for (part, constructor) in constructors.iter().enumerate() {
                            add((Namespace::Constructor, constructor.name.clone()), Some(part));
                        }
                    }
                    Kind::Record(fields) => {
                        for (part, field) in fields.iter().enumerate() {
                            add((Namespace::Field, field.name.clone()), Some(part));
                        }
                    }
                    Kind::Abstract | Kind::Extensible => {}
                }
            }
            index
        })
    }
}

impl Types {
    /// The meaning of an item of a signature, or of a functor's parameter.
    pub fn defined(&self, id: Id) -> &Meaning {
        self.ids[id].meaning.as_ref().expect("an item is defined before it joins a signature")
    }

    /// The type of the module `id`.
    pub fn module_type(&self, id: Id) -> ModuleType {
        match self.defined(id) {
            Meaning::Module(module_type) => module_type.clone(),
            _ => unreachable!("this is the name of a module"),
        }
    }

    /// The path that this very node mentions: a type's, a package's, or the name of a row.
    pub fn named_by(&self, ty: Type) -> Option<Path> {
        match self.shape(ty) {
            Shape::Named(path, _) => Some(*path),
            Shape::Package(package) => Some(package.path),
            Shape::Object(_, name) => name.as_ref().map(|name| name.path),
            Shape::Variant(_) => self.row(ty).name.map(|name| name.path),
            _ => None,
        }
    }

    /// Gives its final meaning to an `Id` of a new copy, before any path has led through it.
    pub fn amend(&mut self, id: Id, meaning: Meaning) {
        self.ids[id].meaning = Some(meaning);
    }
}

//! Paths, which are how types name declarations and modules: `t`, `M.t` or `F(M).t`.
//!
//! Each binder of a type, module, module type, extension or class has an [`Id`] of its own, which
//! means the same thing everywhere. So a type can be expanded with no scope at hand, and a signature
//! that is changed or copied gets new `Id`s.

use super::{GROUND, Level, Type, Types, fuel};
use crate::source::{Name, Span};
use crate::typing::signatures::Meaning;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

index_vec::define_index_type! { pub struct Id = u32; }
index_vec::define_index_type! {
    /// Paths that are written alike have the same index.
    pub struct Path = u32;
}

pub struct Binder {
    pub name: Name,
    /// The modules around it, if it is at the top level of the library: `Float.Array`.
    pub qualifier: Name,
    /// Absent for what is predefined.
    pub span: Option<Span>,
    /// It cannot be part of a type at a lower level than this.
    pub scope: Level,
    /// Absent until it is defined.
    pub meaning: Option<Meaning>,
    pub storage: Storage,
}

/// What the core makes of an [`Id`].
#[derive(Clone, Copy)]
pub enum Storage {
    /// Whatever a statement binds it to. A type that none binds, such as an existential, is uniform.
    Own,
    /// The member of the same name of this module, as after `include`.
    MemberOf(Path),
    /// The `a` of `(type a)` is the variable that it became.
    Variable(Type),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum PathKind {
    Id(Id),
    Dot(Path, Name),
    Apply(Path, Path),
    /// The inline record of the constructor at this position of a variant, or else of an extension.
    /// The first argument of such a type is the type that the constructor builds.
    Inline(Path, Option<usize>),
}

#[derive(Default)]
pub struct PathTable {
    kinds: IndexVec<Path, (PathKind, Level)>,
    indices: FxHashMap<PathKind, Path>,
}

impl Types {
    pub fn path(&mut self, kind: PathKind) -> Path {
        self.fuel.spend(2);
        if let Some(&path) = self.paths.indices.get(&kind) {
            return path;
        }
        self.fuel.spend(fuel::NODE);
        let scope = match kind {
            PathKind::Id(id) => self.ids[id].scope,
            PathKind::Dot(outer, _) | PathKind::Inline(outer, _) => self.path_scope(outer),
            PathKind::Apply(functor, argument) => {
                self.path_scope(functor).max(self.path_scope(argument))
            }
        };
        let path = self.paths.kinds.push((kind.clone(), scope));
        self.paths.indices.insert(kind, path);
        path
    }

    pub fn id_path(&mut self, id: Id) -> Path {
        self.path(PathKind::Id(id))
    }

    pub fn dot(&mut self, module: Path, name: &Name) -> Path {
        self.path(PathKind::Dot(module, name.clone()))
    }

    pub fn path_kind(&self, path: Path) -> &PathKind {
        &self.paths.kinds[path].0
    }

    pub fn path_id(&self, path: Path) -> Option<Id> {
        if let PathKind::Id(id) = self.path_kind(path) { Some(*id) } else { None }
    }

    /// The scope of the youngest `Id` in `path`.
    pub fn path_scope(&self, path: Path) -> Level {
        self.paths.kinds[path].1
    }

    /// The last name in `path`.
    pub fn path_name(&self, path: Path) -> &Name {
        match self.path_kind(path) {
            PathKind::Id(id) => &self.ids[*id].name,
            PathKind::Dot(_, name) => name,
            PathKind::Apply(outer, _) | PathKind::Inline(outer, _) => self.path_name(*outer),
        }
    }

    /// Whether `path` mentions an `Id` that passes the `test`.
    pub fn path_mentions(&self, path: Path, test: &impl Fn(Id) -> bool) -> bool {
        match *self.path_kind(path) {
            PathKind::Id(id) => test(id),
            PathKind::Dot(outer, _) | PathKind::Inline(outer, _) => self.path_mentions(outer, test),
            PathKind::Apply(functor, argument) => {
                self.path_mentions(functor, test) || self.path_mentions(argument, test)
            }
        }
    }

    /// An `Id` that every file can name.
    pub fn global_id(&mut self, name: &str) -> Id {
        self.ids.push(Binder {
            name: name.into(),
            qualifier: Name::default(),
            span: None,
            scope: GROUND,
            meaning: None,
            storage: Storage::Own,
        })
    }

    /// Another `Id` like `id`, with no meaning yet.
    pub fn renamed(&mut self, id: Id, scope: Level) -> Id {
        self.fuel.spend(fuel::ITEM);
        let Binder { name, span, .. } = &self.ids[id];
        let (name, qualifier, span) = (name.clone(), Name::default(), *span);
        self.ids.push(Binder { name, qualifier, span, scope, meaning: None, storage: Storage::Own })
    }
}

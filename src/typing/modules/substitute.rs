//! Substitution: a copy of a module type, with some paths replaced.
//!
//! ```text
//! sig type t = X.t list val x : t end     with X as M     =>     sig type t' = M.t list val x : t' end
//! ```
//!
//! An `Id` means the same thing everywhere, so the copy of each signature and functor has new ones.
//! The type of a value is copied only when it is needed, and most never are.

use super::deferred::{LazyScheme, Source};
use crate::typing::declared::TypeDeclaration;
use crate::typing::env::Namespace;
use crate::typing::rewrite::Rewrite;
use crate::typing::signatures::{Item, Meaning, ModuleType, Signature, Value};
use crate::typing::solve::{Copier, Renamed};
use crate::typing::types::{Id, Level, Path, PathKind, Type, Types, fuel};
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

#[derive(Clone)]
pub struct Substitution {
    ids: rpds::HashTrieMap<Id, Path, archery::RcK, FxBuildHasher>,
    removal: Option<Rc<Removal>>,
    /// The scope of the new `Id`s, unless each keeps the one that it had.
    scope: Option<Level>,
}

/// What `with .. :=` takes out of a signature.
pub struct Removal {
    /// How the item is named in each signature around it: `t`, then `M.t`, and so on.
    pub paths: Vec<Path>,
    pub namespace: Namespace,
    pub replacement: Replacement,
}

pub enum Replacement {
    Path(Path),
    /// Parameters, and a type that mentions them.
    Function(Vec<Type>, Type),
    ModuleType(ModuleType),
}

/// A substitution at work on one declaration, whose types share their variables.
struct Copying<'a> {
    substitution: &'a Substitution,
    types: &'a mut Types,
    copier: Copier,
}

impl Default for Substitution {
    fn default() -> Self {
        let ids = rpds::HashTrieMap::new_with_hasher_and_ptr_kind(FxBuildHasher);
        Self { ids, removal: None, scope: None }
    }
}

impl Substitution {
    pub fn at_scope(scope: Level) -> Self {
        Self { scope: Some(scope), ..Self::default() }
    }

    /// Names each item of `signature` as a member of `module`.
    pub fn prefix(self, types: &mut Types, signature: &Signature, module: Path) -> Self {
        signature.ids().fold(self, |substitution, id| {
            let name = types.ids[id].name.clone();
            substitution.with(id, types.dot(module, &name))
        })
    }

    pub fn with(mut self, id: Id, path: Path) -> Self {
        self.ids.insert_mut(id, path);
        self
    }

    pub fn removing(self, removal: Removal) -> Self {
        Self { removal: Some(Rc::new(removal)), ..self }
    }

    fn replacement(&self, namespace: Namespace, path: Path) -> Option<&Replacement> {
        let removal = self.removal.as_deref()?;
        let is_removed = removal.namespace == namespace && removal.paths.contains(&path);
        is_removed.then_some(&removal.replacement)
    }

    pub fn path(&self, types: &mut Types, namespace: Namespace, path: Path) -> Path {
        if let Some(Replacement::Path(replacement)) = self.replacement(namespace, path) {
            return *replacement;
        }
        let kind = match types.path_kind(path).clone() {
            PathKind::Id(id) => return self.ids.get(&id).copied().unwrap_or(path),
            PathKind::Dot(module, name) => {
                PathKind::Dot(self.path(types, Namespace::Module, module), name)
            }
            PathKind::Apply(functor, argument) => PathKind::Apply(
                self.path(types, Namespace::Module, functor),
                self.path(types, Namespace::Module, argument),
            ),
            PathKind::Inline(owner, position) => {
                let namespace =
                    if position.is_some() { Namespace::Type } else { Namespace::Constructor };
                PathKind::Inline(self.path(types, namespace, owner), position)
            }
        };
        types.path(kind)
    }

    pub fn ty(&self, types: &mut Types, ty: Type) -> Type {
        self.copying(types).ty(ty)
    }

    pub fn value(&self, value: &Value) -> Value {
        let scheme = LazyScheme::of(Source::Substituted(value.scheme.clone(), self.clone()));
        Value { scheme, ..value.clone() }
    }

    pub fn declaration(
        &self,
        types: &mut Types,
        declaration: &TypeDeclaration,
    ) -> Rc<TypeDeclaration> {
        Rc::new(declaration.map(&mut self.copying(types)))
    }

    pub fn meaning(&self, types: &mut Types, meaning: &Meaning) -> Meaning {
        match meaning {
            Meaning::Type(declaration) => Meaning::Type(self.declaration(types, declaration)),
            Meaning::Extension(extension) => {
                Meaning::Extension(extension.map(&mut self.copying(types)).into())
            }
            Meaning::Module(module_type) => Meaning::Module(self.module_type(types, module_type)),
            Meaning::ModuleType(definition) => {
                Meaning::ModuleType(definition.as_ref().map(|it| self.module_type(types, it)))
            }
            Meaning::Class(class) => Meaning::Class(class.map(&mut self.copying(types)).into()),
            Meaning::ClassType(class) => {
                Meaning::ClassType(class.map(&mut self.copying(types)).into())
            }
        }
    }

    pub fn module_type(&self, types: &mut Types, module_type: &ModuleType) -> ModuleType {
        match module_type {
            ModuleType::Named(path) => match self.replacement(Namespace::ModuleType, *path) {
                Some(Replacement::ModuleType(replacement)) => replacement.clone(),
                _ => ModuleType::Named(self.path(types, Namespace::ModuleType, *path)),
            },
            ModuleType::Alias(path) => {
                ModuleType::Alias(self.path(types, Namespace::Module, *path))
            }
            ModuleType::Signature(signature) => {
                ModuleType::signature(self.items(types, &signature.items))
            }
            ModuleType::Functor(None, result) => {
                ModuleType::Functor(None, self.module_type(types, result).into())
            }
            ModuleType::Functor(Some(parameter), result) => {
                let renamed = self.rename(types, *parameter);
                self.define_copy(types, *parameter, renamed);
                let inner = self.clone().with(*parameter, types.id_path(renamed));
                ModuleType::Functor(Some(renamed), inner.module_type(types, result).into())
            }
        }
    }

    pub fn items(&self, types: &mut Types, items: &[Item]) -> Vec<Item> {
        types.fuel.spend(fuel::VALUE * items.len());
        let (mut inner, mut copies) = (self.clone(), items.to_vec());
        for copy in &mut copies {
            if let Item::Declared(id, _) = copy {
                let renamed = self.rename(types, *id);
                inner = inner.with(*id, types.id_path(renamed));
                *id = renamed;
            }
        }
        for (item, copy) in items.iter().zip(&mut copies) {
            match (item.id(), copy) {
                (Some(id), Item::Declared(renamed, _)) => inner.define_copy(types, id, *renamed),
                (_, Item::Value(_, value)) => *value = inner.value(value),
                (None, Item::Declared(..)) => {}
            }
        }
        copies
    }

    fn rename(&self, types: &mut Types, id: Id) -> Id {
        types.renamed(id, self.scope.unwrap_or(types.ids[id].scope))
    }

    fn define_copy(&self, types: &mut Types, id: Id, copy: Id) {
        let meaning = types.defined(id).clone();
        let meaning = self.meaning(types, &meaning);
        types.amend(copy, meaning);
    }

    fn copying<'a>(&'a self, types: &'a mut Types) -> Copying<'a> {
        Copying { substitution: self, types, copier: Copier::duplicate() }
    }
}

impl Rewrite for Copying<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        let substitution = self.substitution;
        let mut rename =
            |types: &mut Types, namespace, path| match substitution.replacement(namespace, path) {
                Some(Replacement::Function(parameters, body)) => {
                    Renamed::Function(parameters.clone(), *body)
                }
                _ => Renamed::Path(substitution.path(types, namespace, path)),
            };
        self.types.copy_renaming(&mut self.copier, ty, &mut rename)
    }

    fn path(&mut self, namespace: Namespace, path: Path) -> Path {
        self.substitution.path(self.types, namespace, path)
    }
}

//! Elimination: the most precise module type that does without some names.
//!
//! It is needed when a name goes out of scope: the argument of a functor that has no path, an
//! `open struct`, an item that a later one hides, or a `type t := u`. An abbreviation is expanded.
//! A type that cannot be described any more becomes abstract, where that only forgets something.
//!
//! ```text
//! X : sig type a = int  type b end
//! sig type t = X.a  type u = X.b list end      =>      sig type t = int  type u end
//! ```

use super::deferred::{LazyScheme, Source};
use super::substitute::Substitution;
use crate::typing::checker::Checker;
use crate::typing::declared::{Kind, TypeDeclaration};
use crate::typing::env::Namespace;
use crate::typing::rewrite::Rewrite;
use crate::typing::signatures::{Item, Meaning, ModuleType, Scheme, Value};
use crate::typing::types::{GENERIC, Id, Path, PathKind, Shape, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

pub type Hidden = Rc<FxHashSet<Id>>;

/// An item that cannot be described without the path.
pub struct Obstacle {
    pub item: Option<Item>,
    pub path: Path,
}

/// How the new module type may differ from the old.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Freedom {
    MayForget,
    /// In the parameter of a functor.
    MayDemand,
    None,
}

struct Eliminator<'c, 'a> {
    checker: &'c mut Checker<'a>,
    hidden: Hidden,
    copies: FxHashMap<Type, Type>,
    expands_private: bool,
    /// The first path that had to stay.
    failure: Option<Path>,
}

impl Checker<'_> {
    /// `module_type` must be a new copy, since its `Id`s are amended.
    pub(super) fn eliminate(
        &mut self,
        module_type: &ModuleType,
        hidden: Hidden,
    ) -> Result<ModuleType, Obstacle> {
        let result = Eliminator::new(self, hidden).module_type(module_type, Freedom::MayForget);
        self.types.epoch += 1;
        result
    }

    /// Keeps the names that it cannot do without.
    pub(super) fn eliminate_in_type(&mut self, ty: Type, hidden: Hidden) -> Type {
        Eliminator::new(self, hidden).ty(ty)
    }
}

impl<'c, 'a> Eliminator<'c, 'a> {
    fn new(checker: &'c mut Checker<'a>, hidden: Hidden) -> Self {
        Self {
            checker,
            hidden,
            copies: FxHashMap::default(),
            expands_private: false,
            failure: None,
        }
    }

    fn is_hidden(&self, path: Path) -> bool {
        self.checker.types.path_mentions(path, &|id| self.hidden.contains(&id))
    }

    /// The result of `rewrite`, or the path that it could not do without.
    fn attempt<T>(&mut self, rewrite: impl FnOnce(&mut Self) -> T) -> Result<T, Path> {
        let outer = self.failure.take();
        let result = rewrite(self);
        match std::mem::replace(&mut self.failure, outer) {
            None => Ok(result),
            Some(path) => {
                self.copies.clear();
                Err(path)
            }
        }
    }

    fn module_type(
        &mut self,
        module_type: &ModuleType,
        freedom: Freedom,
    ) -> Result<ModuleType, Obstacle> {
        let (path, expansion) = match *module_type {
            ModuleType::Named(path) => match self.visible(path) {
                Some(path) => return Ok(ModuleType::Named(path)),
                None => (path, self.checker.definition(path)),
            },
            ModuleType::Alias(path) => match self.visible_module(path) {
                Some(path) => return Ok(ModuleType::Alias(path)),
                None => (path, self.checker.type_at(path)),
            },
            ModuleType::Signature(ref signature) => {
                let items = signature.items.iter().map(|item| self.item(item, freedom));
                return Ok(ModuleType::signature(items.collect::<Result<_, _>>()?));
            }
            ModuleType::Functor(parameter, ref result) => {
                if let Some(parameter) = parameter {
                    let old = self.checker.types.module_type(parameter);
                    let new = self.module_type(&old, freedom.reversed())?;
                    self.checker.types.amend(parameter, Meaning::Module(new));
                }
                return Ok(ModuleType::Functor(
                    parameter,
                    self.module_type(result, freedom)?.into(),
                ));
            }
        };
        let expansion = expansion.ok_or(Obstacle { item: None, path })?;
        let copy = Substitution::default().module_type(&mut self.checker.types, &expansion);
        self.module_type(&copy, freedom)
    }

    fn item(&mut self, item: &Item, freedom: Freedom) -> Result<Item, Obstacle> {
        let blame = |path| Obstacle { item: Some(item.clone()), path };
        let id = match item {
            Item::Value(name, value) => {
                return Ok(Item::Value(name.clone(), self.value(value).map_err(blame)?));
            }
            Item::Declared(id, _) => *id,
        };
        let adopt = |obstacle: Obstacle| {
            if obstacle.item.is_some() { obstacle } else { blame(obstacle.path) }
        };
        let meaning = match self.checker.types.defined(id).clone() {
            Meaning::Type(it) => {
                Meaning::Type(self.declaration(&it, freedom).map_err(blame)?.into())
            }
            Meaning::Extension(it) => {
                Meaning::Extension(self.attempt(|this| it.map(this)).map_err(blame)?.into())
            }
            Meaning::Class(it) => {
                Meaning::Class(self.attempt(|this| it.map(this)).map_err(blame)?.into())
            }
            Meaning::ClassType(it) => {
                Meaning::ClassType(self.attempt(|this| it.map(this)).map_err(blame)?.into())
            }
            Meaning::Module(it) => Meaning::Module(self.module_type(&it, freedom).map_err(adopt)?),
            Meaning::ModuleType(None) => Meaning::ModuleType(None),
            Meaning::ModuleType(Some(it)) => match self.module_type(&it, Freedom::None) {
                Err(obstacle) if freedom != Freedom::MayForget => return Err(adopt(obstacle)),
                definition => Meaning::ModuleType(definition.ok()),
            },
        };
        self.checker.types.amend(id, meaning);
        Ok(item.clone())
    }

    fn value(&mut self, value: &Value) -> Result<Value, Path> {
        let scheme = match self.checker.scheme_if_checked(&value.scheme) {
            Some(ty) => Scheme::Known(self.attempt(|this| this.ty(ty))?),
            None => LazyScheme::of(Source::Eliminated(value.scheme.clone(), self.hidden.clone())),
        };
        Ok(Value { scheme, ..value.clone() })
    }

    fn declaration(
        &mut self,
        old: &TypeDeclaration,
        freedom: Freedom,
    ) -> Result<TypeDeclaration, Path> {
        let may_forget = freedom == Freedom::MayForget;
        let bare = TypeDeclaration { kind: Kind::Abstract, manifest: None, ..old.clone() };
        let mut new = self.attempt(|this| bare.map(this))?;
        match self.attempt(|this| old.kind.map(this)) {
            Ok(kind) => new.kind = kind,
            Err(path) if !may_forget => return Err(path),
            Err(_) => {}
        }
        let Some(manifest) = old.manifest else { return Ok(new) };
        match self.attempt(|this| this.ty(manifest)) {
            Ok(manifest) => new.manifest = Some(manifest),
            Err(path) if !may_forget => return Err(path),
            Err(_) => {
                self.expands_private = true;
                new.manifest = self.attempt(|this| this.ty(manifest)).ok();
                new.is_private |= new.manifest.is_some();
                self.expands_private = false;
                self.copies.clear();
            }
        }
        Ok(new)
    }

    /// Another path of the same module, which avoids the hidden names.
    fn visible_module(&mut self, path: Path) -> Option<Path> {
        self.visible(path).or_else(|| match self.checker.type_at(path)? {
            ModuleType::Alias(target) => self.visible_module(target),
            _ => None,
        })
    }

    /// `path`, through modules that are not hidden.
    fn visible(&mut self, path: Path) -> Option<Path> {
        if !self.is_hidden(path) {
            return Some(path);
        }
        let kind = match self.checker.types.path_kind(path).clone() {
            PathKind::Dot(module, name) => PathKind::Dot(self.visible_module(module)?, name),
            PathKind::Apply(functor, argument) => {
                PathKind::Apply(self.visible_module(functor)?, self.visible_module(argument)?)
            }
            PathKind::Id(_) | PathKind::Inline(..) => return None,
        };
        Some(self.checker.types.path(kind))
    }

    fn mentions_hidden(&mut self, ty: Type) -> bool {
        let nodes = self.checker.types.reachable(&[ty]);
        nodes
            .into_iter()
            .any(|node| self.checker.types.named_by(node).is_some_and(|path| self.is_hidden(path)))
    }

    fn copy(&mut self, ty: Type) -> Type {
        let ty = self.checker.types.resolve(ty);
        if self.checker.types.parts(ty).is_empty() && self.checker.types.named_by(ty).is_none() {
            return ty;
        }
        if let Some(&copy) = self.copies.get(&ty) {
            return copy;
        }
        let copy = self.checker.types.variable(GENERIC);
        self.copies.insert(ty, copy);
        match self.attempt_node(ty) {
            Ok(shape) => self.checker.types.set_shape(copy, shape),
            Err(path) => {
                let expansion = match self.expands_private {
                    true => self.checker.expand_private_once(ty),
                    false => self.checker.expand_once(ty),
                };
                if expansion.is_none() {
                    self.failure.get_or_insert(path);
                }
                self.copies.insert(ty, copy);
                let target = expansion.map_or(ty, |expansion| self.copy(expansion));
                self.checker.types.link(copy, target);
            }
        }
        copy
    }

    /// The shape of `ty` with its parts copied. Only a named type, which may yet be expanded,
    /// fails.
    fn attempt_node(&mut self, ty: Type) -> Result<Shape, Path> {
        let mut shape = match self.checker.types.shape(ty).clone() {
            Shape::Named(path, arguments) => {
                let path = self.visible(path).ok_or(path)?;
                let copy = |this: &mut Self| arguments.iter().map(|&it| this.copy(it)).collect();
                return Ok(Shape::Named(path, self.attempt(copy)?));
            }
            Shape::Variant(_) => Shape::Variant(self.checker.types.row(ty).into()),
            shape => shape,
        };
        match &mut shape {
            Shape::Object(_, name) => drop(name.take_if(|name| self.is_hidden(name.path))),
            Shape::Variant(row) => {
                drop(Rc::make_mut(row).name.take_if(|name| self.is_hidden(name.path)))
            }
            Shape::Package(package) => {
                Rc::make_mut(package).path = self.path(Namespace::ModuleType, package.path)
            }
            _ => {}
        }
        Ok(shape.map(|part| self.copy(part)))
    }
}

impl Rewrite for Eliminator<'_, '_> {
    fn ty(&mut self, ty: Type) -> Type {
        if self.copies.is_empty() && !self.mentions_hidden(ty) { ty } else { self.copy(ty) }
    }

    fn path(&mut self, namespace: Namespace, path: Path) -> Path {
        if let Some(visible) = self.visible(path) {
            return visible;
        }
        let other_name = match self.checker.meaning(namespace, path) {
            Some(Meaning::Type(declaration)) => {
                declaration.manifest.and_then(|ty| self.checker.types.head(ty))
            }
            Some(Meaning::ModuleType(Some(ModuleType::Named(other)))) => Some(other),
            _ => None,
        };
        match other_name {
            Some(other) => self.path(namespace, other),
            None => *self.failure.get_or_insert(path),
        }
    }

    fn keeps_name(&mut self, class_type: Path) -> bool {
        self.visible(class_type).is_some()
    }
}

impl Freedom {
    fn reversed(self) -> Self {
        match self {
            Self::MayForget => Self::MayDemand,
            Self::MayDemand => Self::MayForget,
            Self::None => Self::None,
        }
    }
}

//! `S with ..`, which changes one item of a copy of `S`. With `:=` the item is then taken out, and
//! what it has become is substituted for it.
//!
//! ```text
//! sig type t  val zero : t end  with type t = int      =>      sig type t = int  val zero : t end
//! sig type t  val zero : t end  with type t := int     =>      sig val zero : int end
//! ```

use super::items::without;
use super::substitute::{Removal, Replacement, Substitution};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident, WithKind};
use crate::typing::checker::Checker;
use crate::typing::declaration::is_private_row;
use crate::typing::declared::TypeDeclaration;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::errors::modules::{Disagreement, ModuleProblem};
use crate::typing::rewrite::Rewrite;
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType, ROW_SUFFIX};
use crate::typing::types::{Id, Path, PathKind, Shape, Type};
use itertools::Itertools;
use smol_str::format_smolstr;
use std::rc::Rc;

/// The item that a constraint is about.
pub struct Target<'a> {
    /// The submodules that lead to it, and then its own name.
    pub names: &'a [Ident],
    pub namespace: Namespace,
    pub is_removed: bool,
}

/// Changes the item with this `Id`, among these items.
pub type Change<'c, 'a> = dyn FnMut(&mut Checker<'a>, &mut Vec<Item>, Id) -> Result<()> + 'c;

impl<'a> Checker<'a> {
    pub(super) fn constrain(
        &mut self,
        env: &Env,
        base: &ModuleType,
        constraint: &ast::WithConstraint,
        base_span: Span,
    ) -> Result<ModuleType> {
        let names: Vec<_> =
            constraint.path.modules.iter().chain([&constraint.path.last]).cloned().collect();
        let (span, is_removed) = (constraint.path.span(), constraint.is_destructive);
        let namespace = match constraint.kind {
            WithKind::Type(_) => Namespace::Type,
            WithKind::Module(_) => Namespace::Module,
            WithKind::ModuleType(_) => Namespace::ModuleType,
        };
        let mut replacement = None;
        let mut change = |this: &mut Self, items: &mut Vec<Item>, id| {
            replacement = match &constraint.kind {
                WithKind::Type(written) => {
                    let declaration = this.constrain_type(env, items, id, written)?;
                    is_removed
                        .then(|| this.type_replacement(&declaration, written.span))
                        .transpose()?
                }
                WithKind::Module(written) => {
                    Some(this.constrain_module(env, id, written, is_removed)?)
                }
                WithKind::ModuleType(written) => {
                    Some(this.constrain_module_type(env, id, written)?)
                }
            };
            Ok(())
        };
        let target = Target { names: &names, namespace, is_removed };
        let (mut result, paths) = self.change_item(base, base_span, &target, &mut change)?;
        if let Some(replacement) = replacement.filter(|_| is_removed) {
            let removal = Removal { paths, namespace, replacement };
            self.check_removal(&result, &removal, span)?;
            result =
                Substitution::default().removing(removal).module_type(&mut self.types, &result);
        }
        self.check_recursive_items(&result, span)?;
        Ok(result)
    }

    /// A copy of `base` with one item changed, and that item's path in each signature around it.
    pub(super) fn change_item(
        &mut self,
        base: &ModuleType,
        base_span: Span,
        target: &Target,
        change: &mut Change<'_, 'a>,
    ) -> Result<(ModuleType, Vec<Path>)> {
        let mut items = self.new_items(base, base_span)?;
        let (name, rest) = (&target.names[0], &target.names[1..]);
        let namespace = if rest.is_empty() { target.namespace } else { Namespace::Module };
        let Some(id) = self.item_named(&items, namespace, &name.name) else {
            let keys = items.iter().map(|item| item.key(&self.types));
            let known = keys.filter(|key| key.0 == namespace).map(|key| key.1).collect();
            return Err(ModuleProblem::NothingToConstrain(namespace, name.name.clone(), known)
                .at(name.span));
        };
        let own = self.types.id_path(id);
        if rest.is_empty() {
            change(self, &mut items, id)?;
            let gone = items.iter().position(|item| target.is_removed && item.id() == Some(id));
            return Ok((ModuleType::signature(without(items, |it| Some(it) == gone)), vec![own]));
        }
        let old = self.types.module_type(id);
        let (new, mut paths) =
            self.change_item(&old, name.span, &Target { names: rest, ..*target }, change)?;
        // An alias already says all that there is to say, so the constraint was only a check.
        if target.is_removed || !matches!(old, ModuleType::Alias(_)) {
            self.types.amend(id, Meaning::Module(new));
        }
        paths.push(rest.iter().fold(own, |path, name| self.types.dot(path, &name.name)));
        Ok((ModuleType::signature(items), paths))
    }

    fn item_named(&self, items: &[Item], namespace: Namespace, name: &Name) -> Option<Id> {
        let is_named = |id: &Id| {
            self.types.ids[*id].name == *name && self.types.defined(*id).namespace() == namespace
        };
        // The types that come with a class are no items of their own.
        let is_written = |item: &&Item| {
            !matches!(item, Item::Declared(_, Grouping::Implied)) || name.ends_with(ROW_SUFFIX)
        };
        items.iter().filter(is_written).filter_map(Item::id).find(is_named)
    }

    pub(super) fn declaration_of_item(&self, id: Id) -> Rc<TypeDeclaration> {
        match self.types.defined(id) {
            Meaning::Type(declaration) => declaration.clone(),
            _ => unreachable!("this is the name of a type"),
        }
    }

    fn constrain_type(
        &mut self,
        env: &Env,
        items: &mut Vec<Item>,
        id: Id,
        written: &ast::TypeDeclaration,
    ) -> Result<Rc<TypeDeclaration>> {
        let (old, path) = (self.declaration_of_item(id), self.types.id_path(id));
        let row_name = format_smolstr!("{}{ROW_SUFFIX}", self.types.ids[id].name);
        let old_row = self.item_named(items, Namespace::Type, &row_name);
        items.retain(|item| old_row.is_none() || item.id() != old_row);
        let mut row = None;
        if is_private_row(written) {
            let row_id = self.new_id(&row_name, written.name.span, self.types.ids[id].scope);
            let declaration = self.row_type(row_id, written);
            self.define(row_id, Meaning::Type(declaration.into()));
            let position = items.iter().position(|item| item.id() == Some(id)).unwrap_or_default();
            items.insert(position, Item::Declared(row_id, Grouping::Implied));
            row = Some(self.types.id_path(row_id));
        }
        let new = Rc::new(self.with_type(env, written, id, &old, row)?);
        let wanted = match old_row {
            Some(old_row) => {
                Substitution::default().with(old_row, path).declaration(&mut self.types, &old)
            }
            None => old,
        };
        self.replace_type(id, new.clone(), &wanted, written.span)?;
        Ok(new)
    }

    /// Makes `id` mean `new`, which must have all the properties of `old`.
    pub(super) fn replace_type(
        &mut self,
        id: Id,
        new: Rc<TypeDeclaration>,
        old: &TypeDeclaration,
        span: Span,
    ) -> Result<()> {
        self.define(id, Meaning::Type(new.clone()));
        let path = self.types.id_path(id);
        // Through a constraint, the new definition can reach the signature's other types.
        if self.is_constrained(&new) {
            self.check_recursive_type(path, &new, &|_| true, span)?;
        }
        let outcome = self.includes_type(&new, path, old).map_err(Disagreement::Declaration);
        outcome.map_err(|why| self.wrong_item(None, id, why, span))?;
        self.check_reexport(&new, span)
    }

    fn type_replacement(
        &mut self,
        declaration: &TypeDeclaration,
        span: Span,
    ) -> Result<Replacement> {
        let parameters = declaration.parameters.clone();
        let body = declaration.manifest.expect("a constraint says what its type is");
        let resolved =
            |types: &[Type]| types.iter().map(|&it| self.types.resolve(it)).collect_vec();
        if let Shape::Named(path, arguments) = self.types.shape(body)
            && resolved(arguments) == resolved(&parameters)
        {
            return Ok(Replacement::Path(*path));
        }
        self.check_unconstrained(&parameters, span)?;
        Ok(Replacement::Function(parameters, body))
    }

    pub(super) fn check_unconstrained(&self, parameters: &[Type], span: Span) -> Result<()> {
        let are_distinct = parameters.iter().map(|&it| self.types.resolve(it)).all_unique();
        match are_distinct && parameters.iter().all(|&it| self.types.is_variable(it)) {
            true => Ok(()),
            false => Err(ModuleProblem::ConstrainedSubstitute.at(span)),
        }
    }

    /// A module whose type is known, which that of a recursive module is not at first.
    pub(super) fn known_module(&mut self, env: &Env, written: &ast::ModulePath) -> Result<Path> {
        let path = self.lookup_extended_module(env, written)?;
        self.load_type(&ModuleType::Alias(path), written.span())?;
        self.type_at(path).ok_or_else(|| ModuleProblem::NotYetKnown(path).at(written.span()))?;
        Ok(path)
    }

    fn constrain_module(
        &mut self,
        env: &Env,
        id: Id,
        written: &ast::ModulePath,
        is_removed: bool,
    ) -> Result<Replacement> {
        let (path, old) = (self.known_module(env, written)?, self.types.module_type(id));
        let new = if is_removed { ModuleType::Alias(path) } else { self.strengthened(path, false) };
        self.describing(|this| this.include(&new, &old, written.span()))?;
        self.types.amend(id, Meaning::Module(new));
        Ok(Replacement::Path(path))
    }

    fn constrain_module_type(
        &mut self,
        env: &Env,
        id: Id,
        written: &ast::ModuleType,
    ) -> Result<Replacement> {
        let new = self.written_module_type(env, written)?;
        if let Meaning::ModuleType(Some(old)) = self.types.defined(id).clone() {
            let outcome = self.equivalent(&new, &old, written.span);
            outcome.map_err(|why| self.wrong_item(None, id, why, written.span))?;
        }
        self.types.amend(id, Meaning::ModuleType(Some(new.clone())));
        Ok(match new {
            ModuleType::Named(path) => Replacement::Path(path),
            other => Replacement::ModuleType(other),
        })
    }

    /// Taking an item out of a submodule changes that module, for its aliases and for the functors
    /// that are applied to it. And the type of a package needs a module type that has a name.
    fn check_removal(
        &mut self,
        module_type: &ModuleType,
        removal: &Removal,
        span: Span,
    ) -> Result<()> {
        let loses_name = matches!(removal.replacement, Replacement::ModuleType(_));
        if removal.paths.len() == 1 && !loses_name {
            return Ok(());
        }
        let mut changed = Vec::new();
        for mut path in removal.paths.iter().copied() {
            while let PathKind::Dot(outer, _) = *self.types.path_kind(path) {
                changed.push(outer);
                path = outer;
            }
        }
        let mut mentions = Mentions { checker: self, found: Vec::new() };
        mentions.module_type(module_type);
        for (mention, path) in mentions.found {
            match mention {
                Mention::Alias if changed.contains(&path) => {
                    return Err(ModuleProblem::ChangesAlias(path).at(span));
                }
                Mention::Package if loses_name && removal.paths.contains(&path) => {
                    return Err(ModuleProblem::RemovesPackageType(path).at(span));
                }
                _ => self.check_applications(path, &changed, span)?,
            }
        }
        Ok(())
    }

    fn check_applications(&mut self, path: Path, changed: &[Path], span: Span) -> Result<()> {
        match *self.types.path_kind(path) {
            PathKind::Id(_) => Ok(()),
            PathKind::Dot(outer, _) | PathKind::Inline(outer, _) => {
                self.check_applications(outer, changed, span)
            }
            PathKind::Apply(functor, argument) => {
                self.check_applications(functor, changed, span)?;
                self.check_applications(argument, changed, span)?;
                if changed.contains(&argument) {
                    self.apply_path(functor, argument, span)?;
                }
                Ok(())
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Mention {
    Alias,
    Package,
    Other,
}

/// Finds every path in a module type.
struct Mentions<'c, 'a> {
    checker: &'c mut Checker<'a>,
    found: Vec<(Mention, Path)>,
}

impl Mentions<'_, '_> {
    fn module_type(&mut self, module_type: &ModuleType) {
        match module_type {
            ModuleType::Named(path) => self.found.push((Mention::Other, *path)),
            ModuleType::Alias(path) => self.found.push((Mention::Alias, *path)),
            ModuleType::Functor(parameter, result) => {
                if let Some(id) = *parameter {
                    self.declared(id);
                }
                self.module_type(result);
            }
            ModuleType::Signature(signature) => {
                for item in &signature.items {
                    match item {
                        Item::Value(_, value) => {
                            if let Some(ty) = self.checker.scheme_if_checked(&value.scheme) {
                                self.ty(ty);
                            }
                        }
                        Item::Declared(id, _) => self.declared(*id),
                    }
                }
            }
        }
    }

    fn declared(&mut self, id: Id) {
        match self.checker.types.defined(id).clone() {
            Meaning::Type(declaration) => drop(declaration.map(self)),
            Meaning::Extension(extension) => drop(extension.map(self)),
            Meaning::Class(class) | Meaning::ClassType(class) => drop(class.map(self)),
            Meaning::Module(inner) | Meaning::ModuleType(Some(inner)) => self.module_type(&inner),
            Meaning::ModuleType(None) => {}
        }
    }
}

impl Rewrite for Mentions<'_, '_> {
    fn ty(&mut self, ty: Type) -> Type {
        let types = &mut self.checker.types;
        for node in types.reachable(&[ty]) {
            let mention = if let Shape::Package(_) = types.shape(node) {
                Mention::Package
            } else {
                Mention::Other
            };
            self.found.extend(types.named_by(node).map(|path| (mention, path)));
        }
        ty
    }

    fn path(&mut self, _: Namespace, path: Path) -> Path {
        self.found.push((Mention::Other, path));
        path
    }
}

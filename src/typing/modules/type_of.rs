//! `module type of`, and module types with their aliases spelt out.

use super::expression::Setting;
use crate::source::Name;
use crate::syntax::ast::{self, ModuleExprKind};
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Item, Meaning, ModuleType};
use crate::typing::types::{Id, Type};

/// Which aliases to replace with the types of their modules.
pub enum Aliases {
    All,
    /// Those for the module type's own submodules, which are these so far.
    Inner(Vec<Id>),
}

impl Checker<'_> {
    /// `module type of module`. A path's own type does not say that it is that path's; but an
    /// alias does, and so the library's modules do, which OCaml's `Stdlib` has as aliases.
    pub(super) fn type_of(&mut self, env: &Env, module: &ast::ModuleExpr) -> Result<ModuleType> {
        let module_type = match &module.kind {
            ModuleExprKind::Path(path) => {
                let path = self.lookup_module(env, path)?;
                self.load_type(&ModuleType::Alias(path), module.span)?;
                let unknown = || ModuleProblem::NotYetKnown(path).at(module.span);
                let declared = self.type_at(path).ok_or_else(unknown)?;
                let is_alias = self.is_global(path) || self.normalise_module(path) != path;
                if is_alias { self.strengthened(path, false) } else { declared }
            }
            _ => self.describing(|this| {
                let typed =
                    this.in_expression(|this| this.module(env, module, Setting::default()))?;
                this.without_alias(&typed.ty, module.span)
            })?,
        };
        if let Some((name, ty)) = self.first_weak_value(&module_type) {
            return Err(ModuleProblem::WeakInTypeOf(name, ty).at(module.span));
        }
        Ok(module_type)
    }

    pub(super) fn first_weak_value(&mut self, module_type: &ModuleType) -> Option<(Name, Type)> {
        let signature = match module_type {
            ModuleType::Signature(signature) => signature,
            ModuleType::Functor(_, result) => return self.first_weak_value(result),
            ModuleType::Named(_) | ModuleType::Alias(_) => return None,
        };
        signature.items.iter().find_map(|item| match item {
            Item::Value(name, value) => {
                let ty = self.scheme_if_checked(&value.scheme)?;
                (!self.weak_variables(ty).is_empty()).then(|| (name.clone(), ty))
            }
            Item::Declared(id, _) => match self.types.defined(*id).clone() {
                Meaning::Module(inner) => self.first_weak_value(&inner),
                _ => None,
            },
        })
    }

    pub(super) fn spell_out_aliases(
        &mut self,
        module_type: &ModuleType,
        which: &mut Aliases,
    ) -> ModuleType {
        if let ModuleType::Alias(path) = *module_type {
            if let Aliases::Inner(own) = which
                && !self.types.path_mentions(path, &|id| own.contains(&id))
            {
                return module_type.clone();
            }
            return match self.strengthened(path, false) {
                unknown @ ModuleType::Alias(_) => unknown,
                spelt => self.spell_out_aliases(&spelt, which),
            };
        }
        let (true, ModuleType::Signature(signature)) =
            (self.has_aliases(module_type), self.unfold(module_type))
        else {
            return module_type.clone();
        };
        let items = self.renaming().items(&mut self.types, &signature.items);
        for id in items.iter().filter_map(Item::id) {
            if let Meaning::Module(inner) = self.types.defined(id).clone() {
                let inner = self.spell_out_aliases(&inner, which);
                self.types.amend(id, Meaning::Module(inner));
                if let Aliases::Inner(own) = which {
                    own.push(id);
                }
            }
        }
        ModuleType::signature(items)
    }
}

//! Whether a module matches a module type.
//!
//! Each name that the wanted signature declares is first made to stand for the module's item of
//! that name. After that the items can be compared two by two.
//!
//! ```text
//! struct type t = int let zero = 0 end    :    sig type t val zero : t end
//! the wanted `t` becomes the module's, and then `zero : int` is as general as `zero : t`
//! ```

use super::contents::Contents;
use super::deferred::{LazyScheme, Source};
use super::strengthen::equated;
use super::substitute::Substitution;
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::env::Namespace;
use crate::typing::errors::modules::{Disagreement, ModuleProblem};
use crate::typing::errors::{Error, Result};
use crate::typing::signatures::{Item, Meaning, ModuleType, ROW_SUFFIX, Signature, Value};
use crate::typing::types::{Id, Path, PathKind};

impl Checker<'_> {
    /// Requires the module at `site`, which has the type `given`, to have the type `wanted` too.
    pub(super) fn include(
        &mut self,
        given: &ModuleType,
        wanted: &ModuleType,
        site: Span,
    ) -> Result<()> {
        if !matches!(wanted, ModuleType::Alias(_)) {
            self.note_whole_use(given);
        }
        match wanted {
            ModuleType::Alias(target) => match given {
                ModuleType::Alias(path)
                    if self.normalise_module(*path) == self.normalise_module(*target) =>
                {
                    Ok(())
                }
                _ => Err(ModuleProblem::NotAnAlias(*target).at(site)),
            },
            ModuleType::Named(name) => {
                self.load_type(given, site)?;
                if self.has_named_type(given, *name) {
                    return Ok(());
                }
                let definition = self.definition(*name);
                let definition =
                    definition.ok_or_else(|| ModuleProblem::NotOfAbstractType(*name).at(site))?;
                self.include(given, &definition, site)
            }
            ModuleType::Signature(signature) => {
                let contents = self.structure_of(given, site)?;
                self.include_items(&contents, signature, site)
            }
            ModuleType::Functor(parameter, result) => {
                self.include_functor(given, *parameter, result, site)
            }
        }
    }

    fn has_named_type(&mut self, given: &ModuleType, name: Path) -> bool {
        match *given {
            ModuleType::Named(own) => {
                self.normalise_module_type(own) == self.normalise_module_type(name)
            }
            ModuleType::Alias(path) => {
                self.type_at(path).is_some_and(|it| self.has_named_type(&it, name))
            }
            ModuleType::Signature(_) | ModuleType::Functor(..) => false,
        }
    }

    fn include_functor(
        &mut self,
        given: &ModuleType,
        parameter: Option<Id>,
        result: &ModuleType,
        site: Span,
    ) -> Result<()> {
        let (own_parameter, own_result) = self.functor_of(given, site)?;
        let renaming = self.renaming();
        let (own_parameter, parameter) = match (own_parameter, parameter) {
            (Some(own), Some(wanted)) => (own, wanted),
            (None, None) => {
                let own_result = renaming.module_type(&mut self.types, &own_result);
                return self.include(&own_result, result, site);
            }
            _ => return Err(ModuleProblem::GenerativeFunctor.at(site)),
        };
        let argument = self.types.renamed(parameter, self.context.level);
        self.define(argument, self.types.defined(parameter).clone());
        self.modules.parameters.insert(argument);
        let argument = self.types.id_path(argument);
        self.include(&ModuleType::Alias(argument), &self.types.module_type(own_parameter), site)?;
        // A weak variable of the result may come to name the functor's own parameter, but no copy.
        if !matches!(given, ModuleType::Alias(_)) && self.first_weak_value(&own_result).is_some() {
            let declared = self.types.defined(own_parameter).clone();
            self.define(own_parameter, self.types.defined(parameter).clone());
            let own = self.types.id_path(own_parameter);
            let own_result = renaming.module_type(&mut self.types, &own_result);
            let result = renaming.with(parameter, own).module_type(&mut self.types, result);
            let outcome = self.include(&own_result, &result, site);
            self.define(own_parameter, declared);
            return outcome;
        }
        let own_result = match *given {
            ModuleType::Alias(functor) => {
                ModuleType::Alias(self.types.path(PathKind::Apply(functor, argument)))
            }
            _ => renaming
                .clone()
                .with(own_parameter, argument)
                .module_type(&mut self.types, &own_result),
        };
        let result = renaming.with(parameter, argument).module_type(&mut self.types, result);
        self.include(&own_result, &result, site)
    }

    fn include_items(&mut self, given: &Contents, wanted: &Signature, site: Span) -> Result<()> {
        let (mut substitution, mut pairs) = (Substitution::default(), Vec::new());
        for item in &wanted.items {
            let (namespace, name) = item.key(&self.types);
            // The end of a private row is whatever makes it the module's type.
            let name = name.strip_suffix(ROW_SUFFIX).map_or(name.clone(), Name::from);
            let Some(own) = given.find(&self.types, namespace, &name) else {
                let known = given.signature.names(&self.types, namespace);
                let specified = item.span(&self.types);
                return Err(
                    ModuleProblem::MissingItem { namespace, name, specified, known }.at(site)
                );
            };
            if let Some((own, id)) = own.id().zip(item.id()) {
                substitution = substitution.with(id, given.path_of(&mut self.types, own));
            }
            pairs.push((own, item));
        }
        for (own, item) in pairs {
            match (own, item) {
                (Item::Value(name, own), Item::Value(_, value)) => {
                    self.include_value(
                        name,
                        &given.value(name, own),
                        &substitution.value(value),
                        site,
                    )?;
                }
                (Item::Declared(own, _), Item::Declared(id, _)) => {
                    let meaning = self.types.defined(*id).clone();
                    if let Meaning::Module(ModuleType::Alias(target)) = meaning
                        && !self.is_aliasable(target)
                    {
                        return Err(ModuleProblem::CannotAlias(target).at(site));
                    }
                    let meaning = substitution.meaning(&mut self.types, &meaning);
                    self.include_declared(given, *own, (*id, meaning), site)?;
                }
                _ => unreachable!("both items are in one namespace"),
            }
        }
        Ok(())
    }

    fn include_value(
        &mut self,
        name: &Name,
        given: &Value,
        wanted: &Value,
        site: Span,
    ) -> Result<()> {
        let (found, expected) = (self.scheme(given)?, self.scheme(wanted)?);
        if let Err(clash) = self.is_more_general(found, expected) {
            let (name, given, wanted) =
                (name.clone(), (found, given.span), (expected, wanted.span));
            return Err(ModuleProblem::WrongValue { name, given, wanted, clash }.at(site));
        }
        self.includes_external(given, wanted.external.as_deref()).map_err(|difference| {
            let (spans, why) =
                ((Some(given.span), Some(wanted.span)), Disagreement::Declaration(difference));
            ModuleProblem::WrongItem { namespace: Namespace::Value, name: name.clone(), spans, why }
                .at(site)
        })
    }

    fn include_declared(
        &mut self,
        module: &Contents,
        own: Id,
        (id, wanted): (Id, Meaning),
        site: Span,
    ) -> Result<()> {
        let path = module.path_of(&mut self.types, own);
        if let Meaning::Module(wanted) = &wanted {
            // Of a module that no alias can name, only a member that is an alias itself matches
            // one.
            let is_nameable = module.path.is_some_and(|module| self.is_aliasable(module));
            let given = match wanted {
                ModuleType::Alias(_) if !is_nameable => self.type_at(path),
                _ => None,
            };
            return self.include(&given.unwrap_or(ModuleType::Alias(path)), wanted, site);
        }
        let given = self.meaning(wanted.namespace(), path).expect("the module has this item");
        let outcome = match (&given, &wanted) {
            (Meaning::Type(given), Meaning::Type(wanted)) => {
                let is_named = module.path.is_some() && given.manifest.is_some();
                let given =
                    if is_named { equated(&mut self.types, given, path) } else { given.clone() };
                self.includes_type(&given, path, wanted).map_err(Disagreement::Declaration)
            }
            (Meaning::Extension(given), Meaning::Extension(wanted)) => {
                self.includes_extension(given, wanted).map_err(Disagreement::Declaration)
            }
            (Meaning::Class(given), Meaning::Class(wanted)) => {
                self.includes_class(given, wanted, false).map_err(Disagreement::Class)
            }
            (Meaning::ClassType(given), Meaning::ClassType(wanted)) => {
                self.includes_class(given, wanted, true).map_err(Disagreement::Class)
            }
            (Meaning::ModuleType(given), Meaning::ModuleType(Some(wanted))) => {
                let given = given.clone().unwrap_or(ModuleType::Named(path));
                self.equivalent(&given, wanted, site)
            }
            _ => Ok(()),
        };
        outcome.map_err(|why| self.wrong_item(self.types.ids[own].span, id, why, site))
    }

    pub(super) fn wrong_item(
        &self,
        given: Option<Span>,
        wanted: Id,
        why: Disagreement,
        site: Span,
    ) -> Error {
        let (binder, namespace) = (&self.types.ids[wanted], self.types.defined(wanted).namespace());
        let name = binder.name.trim_end_matches(ROW_SUFFIX).into();
        ModuleProblem::WrongItem { namespace, name, spans: (given, binder.span), why }.at(site)
    }

    /// Requires two module types to say the same things, in the same order.
    pub(super) fn equivalent(
        &mut self,
        first: &ModuleType,
        second: &ModuleType,
        site: Span,
    ) -> std::result::Result<(), Disagreement> {
        for (given, wanted) in [(first, second), (second, first)] {
            let given = self.renaming().module_type(&mut self.types, given);
            self.include(&given, wanted, site).map_err(Disagreement::ModuleType)?;
        }
        if self.have_same_layout(first, second) { Ok(()) } else { Err(Disagreement::Order) }
    }

    /// Whether modules of these types hold the same things at run time, in the same order.
    pub(super) fn have_same_layout(&mut self, first: &ModuleType, second: &ModuleType) -> bool {
        if let (ModuleType::Named(_), ModuleType::Named(name)) = (first, second)
            && self.has_named_type(first, *name)
        {
            return true;
        }
        let (first, second) = (self.unfold(first), self.unfold(second));
        match (&first, &second) {
            (ModuleType::Signature(first), ModuleType::Signature(second)) => {
                let [(firsts, externals), (seconds, others)] =
                    [first, second].map(|it| self.stored_items(it));
                (firsts.len(), externals) == (seconds.len(), others)
                    && firsts
                        .iter()
                        .zip(&seconds)
                        .all(|(first, second)| self.are_stored_alike(first, second))
            }
            (
                ModuleType::Functor(first_parameter, first),
                ModuleType::Functor(second_parameter, second),
            ) => {
                let parameters = first_parameter.zip(*second_parameter);
                parameters.is_none_or(|(first, second)| {
                    self.have_same_layout(
                        &self.types.module_type(first),
                        &self.types.module_type(second),
                    )
                }) && self.have_same_layout(first, second)
            }
            _ => true,
        }
    }

    fn are_stored_alike(&mut self, first: &Item, second: &Item) -> bool {
        let key = first.key(&self.types);
        if key != second.key(&self.types) {
            return false;
        }
        let modules = first.id().zip(second.id()).filter(|_| key.0 == Namespace::Module);
        modules.is_none_or(|(first, second)| {
            self.have_same_layout(&self.types.module_type(first), &self.types.module_type(second))
        })
    }

    /// The items that only an implementation can make, and the number of `external`s.
    pub(super) fn stored_items(&self, signature: &Signature) -> (Vec<Item>, usize) {
        let (mut stored, mut externals) = (Vec::new(), 0);
        for item in &signature.items {
            match item {
                Item::Value(_, Value { external: Some(_), .. }) => externals += 1,
                Item::Value(..) => stored.push(item.clone()),
                Item::Declared(id, _) => match self.types.defined(*id) {
                    Meaning::Module(ModuleType::Alias(_)) => {}
                    Meaning::Module(_) | Meaning::Extension(_) | Meaning::Class(_) => {
                        stored.push(item.clone())
                    }
                    Meaning::Type(_) | Meaning::ModuleType(_) | Meaning::ClassType(_) => {}
                },
            }
        }
        (stored, externals)
    }

    /// The type of `(M : wanted)`, where `M` has the type `given`.
    pub(super) fn seal(
        &mut self,
        given: &ModuleType,
        wanted: ModuleType,
        site: Span,
    ) -> Result<ModuleType> {
        let is_trusted = self.is_library(site) && !self.options.check_whole_library;
        if is_trusted && let Some(sealed) = self.seal_on_trust(given, &wanted) {
            return Ok(sealed);
        }
        self.include(given, &wanted, site)?;
        Ok(wanted)
    }

    /// To compare the values would be to check them all.
    fn seal_on_trust(&mut self, given: &ModuleType, wanted: &ModuleType) -> Option<ModuleType> {
        let (given, mut items) =
            (self.contents(given)?, self.contents(wanted)?.signature.items.clone());
        for item in &mut items {
            let (namespace, name) = item.key(&self.types);
            match (given.find(&self.types, namespace, &name)?, item) {
                (Item::Value(_, own), Item::Value(_, value)) => {
                    let (given, wanted) = (own.scheme.clone(), value.scheme.clone());
                    value.scheme = LazyScheme::of(Source::Sealed { given, wanted });
                }
                _ if namespace == Namespace::Module => return None,
                _ => {}
            }
        }
        Some(ModuleType::signature(items))
    }
}

//! Matching a module with an instance of a signature.
//!
//! Each flexible type of the instance first becomes an abbreviation for the module's type of that
//! name, after which the items can be compared directly. Sealing then forgets those abbreviations.

use super::deferred::Output;
use crate::source::{Name, Span};
use crate::syntax::ast::FunctorParameter;
use crate::typing::checker::Checker;
use crate::typing::declared::Variant;
use crate::typing::env::{
    Entry, Functor, FunctorBody, Module, ModuleType, Namespace, Structure, Target, Value,
};
use crate::typing::errors::{Difference, Error, Problem, Result};
use crate::typing::types::DeclarationId;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sealing {
    /// `(M : S)`: the abstract types of `S` are new types.
    Opaque,
    /// The argument of a functor keeps its types.
    Transparent,
    /// A match that succeeded for a sealed functor, repeated at one of its applications. The
    /// abbreviations that made it succeed are hidden by now, so types are not compared.
    OpaqueAgain,
    TransparentAgain,
}

impl Sealing {
    fn is_opaque(self) -> bool {
        matches!(self, Self::Opaque | Self::OpaqueAgain)
    }

    fn again(self) -> Self {
        if self.is_opaque() { Self::OpaqueAgain } else { Self::TransparentAgain }
    }

    fn compares(self) -> bool {
        matches!(self, Self::Opaque | Self::Transparent)
    }
}

impl Checker<'_> {
    /// `actual`, which is written at `site`, as it is seen through `specification`.
    pub(super) fn include(
        &mut self,
        actual: &Module,
        specification: &Module,
        sealing: Sealing,
        site: Span,
    ) -> Result<Module> {
        let mut linked = Vec::new();
        self.link_types(actual, specification, site, &mut linked)?;
        let view = self.view(actual, specification, sealing, site)?;
        for id in linked {
            let source = self.types.source_mut(id);
            if sealing.is_opaque() {
                source.manifest = None;
                self.establish(id);
            } else {
                source.is_erased = true;
            }
        }
        Ok(view)
    }

    fn link_types(
        &mut self,
        actual: &Module,
        specification: &Module,
        site: Span,
        linked: &mut Vec<DeclarationId>,
    ) -> Result<()> {
        let (Module::Structure(actual), Module::Structure(specification)) = (actual, specification)
        else {
            return Ok(());
        };
        self.count_instance(site)?;
        for (name, wanted) in specification.items() {
            match (actual.get(wanted.namespace(), name), wanted) {
                (Some(Entry::Type(given)), Entry::Type(wanted)) => {
                    if self.link_type(*given, *wanted, site)? {
                        linked.push(*wanted);
                    }
                    if given != wanted {
                        self.types.source_mut(*wanted).is_flexible = false;
                    }
                }
                (Some(Entry::Module(given)), Entry::Module(wanted)) => {
                    self.link_types(given, wanted, site, linked)?
                }
                (None, Entry::Type(_) | Entry::Module(_)) => {
                    return Err(self.missing(name, wanted, actual, site));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Makes `wanted` stand for `given` if it can stand for anything, and says whether it did.
    pub(super) fn link_type(
        &mut self,
        given: DeclarationId,
        wanted: DeclarationId,
        site: Span,
    ) -> Result<bool> {
        let source = self.types.source(wanted);
        if source.arity != self.types.source(given).arity {
            return Err(self.wrong_type(given, wanted, Difference::Arity, site));
        }
        if given == wanted || !source.is_flexible {
            return Ok(false);
        }
        let is_abstract = source.manifest.is_none();
        let same = self.types.named(given, &self.types.written_parameters(wanted));
        if is_abstract {
            self.equate(wanted, same);
        } else {
            let (_, original) = self.types.expand_to_kind(same);
            self.types.source(wanted).kind.adopt_constructors(&original);
        }
        Ok(is_abstract)
    }

    fn view(
        &mut self,
        actual: &Module,
        specification: &Module,
        sealing: Sealing,
        site: Span,
    ) -> Result<Module> {
        let (actual, specification) = match (actual, specification) {
            (Module::Structure(given), Module::Structure(wanted)) if Rc::ptr_eq(given, wanted) => {
                return Ok(actual.clone());
            }
            (Module::Structure(given), Module::Structure(wanted)) => (given, wanted),
            (Module::Functor(given), Module::Functor(wanted)) => {
                return self.view_functor(given, wanted, sealing, site).map(Module::Functor);
            }
            (Module::Functor(_), Module::Structure(_)) => {
                return Err(Problem::UnappliedFunctor.at(site));
            }
            (Module::Structure(_), Module::Functor(_)) => return Err(Problem::NotAFunctor.at(site)),
        };
        let identity = if sealing.is_opaque() { specification.identity } else { actual.identity };
        let mut view = Structure::new(identity);
        match sealing.is_opaque() {
            true => view.ascription = specification.ascription,
            false => view.path = actual.path.clone(),
        }
        for (name, wanted) in specification.items() {
            let entry = match (actual.get(wanted.namespace(), name), wanted) {
                (_, Entry::Field(_)) => wanted.clone(),
                (_, Entry::Constructor(variant)) if !variant.is_extension => wanted.clone(),
                (Some(Entry::Value(given)), Entry::Value(wanted)) => {
                    Entry::Value(self.view_value(name, given, wanted, sealing, site)?)
                }
                (Some(Entry::Module(given)), Entry::Module(wanted)) => {
                    Entry::Module(self.view(given, wanted, sealing, site)?)
                }
                (Some(Entry::Type(given)), Entry::Type(id)) => {
                    if sealing.compares() {
                        self.compare_types(*given, *id, site)?;
                    }
                    wanted.clone()
                }
                (Some(Entry::ModuleType(given)), Entry::ModuleType(module_type)) => {
                    if sealing.compares() && self.must_check(site) {
                        self.compare_module_types(given, module_type, site)?;
                        self.compare_module_types(module_type, given, site)?;
                    }
                    wanted.clone()
                }
                (Some(_), Entry::Constructor(variant)) => {
                    let given =
                        actual.all(Namespace::Constructor, name).find_map(|entry| match entry {
                            Entry::Constructor(given) if given.is_extension => Some(given),
                            _ => None,
                        });
                    let given = given.ok_or_else(|| self.missing(name, wanted, actual, site))?;
                    Entry::Constructor(self.view_extension(given, variant, sealing, site)?)
                }
                _ => return Err(self.missing(name, wanted, actual, site)),
            };
            view.add(name.clone(), entry);
        }
        Ok(Module::Structure(Rc::new(view)))
    }

    fn view_functor(
        &mut self,
        given: &Rc<Functor>,
        wanted: &Functor,
        sealing: Sealing,
        site: Span,
    ) -> Result<Rc<Functor>> {
        if sealing.compares() && self.must_check(site) {
            self.compare_functors(given, wanted, site)?;
        }
        let (FunctorBody::Abstract(result) | FunctorBody::Sealed { result, .. }) = &wanted.body
        else {
            return Ok(given.clone());
        };
        let identity = if sealing.is_opaque() {
            wanted.identity
        } else {
            self.identities.place(given.identity, result.span)
        };
        let (inner, result) = (given.clone(), result.clone());
        let body = FunctorBody::Sealed { inner, result, sealing: sealing.again() };
        Ok(Rc::new(Functor { identity, body, path: OnceCell::new(), ..wanted.clone() }))
    }

    fn view_value(
        &mut self,
        name: &Name,
        given: &Value,
        wanted: &Value,
        sealing: Sealing,
        site: Span,
    ) -> Result<Value> {
        let scheme = self.scheme(wanted)?;
        let is_trusted = matches!(&given.target, Target::Deferred(it, _) if it.is_function)
            && self.is_library(site)
            && !self.options.check_whole_library;
        if !is_trusted {
            // Even a repeated match is worth making, since it may fix a weak variable.
            let (level, found) = (self.context.level + 1, self.scheme(given)?);
            let (general, specific) =
                (self.types.instance(found, level), self.types.rigid_instance(scheme, level));
            if self.types.unify(general, specific, site).is_err() && sealing.compares() {
                let (name, given, wanted) =
                    (name.clone(), (found, given.span), (scheme, wanted.span));
                return Err(Problem::WrongValue { name, given, wanted }.at(site));
            }
        }
        Ok(Value { target: given.target.clone(), scheme: Some(scheme), span: wanted.span })
    }

    fn view_extension(
        &mut self,
        given: &Rc<Variant>,
        wanted: &Variant,
        sealing: Sealing,
        site: Span,
    ) -> Result<Rc<Variant>> {
        let is_same = self.types.same_head(given.result, wanted.result)
            && self.compare_variants(given, wanted, wanted.result).is_ok();
        if !is_same && sealing.compares() {
            let (name, spans) = (wanted.name.clone(), (Some(given.span), Some(wanted.span)));
            let difference = Difference::Contents(name.clone());
            return Err(
                Problem::WrongDeclaration { what: "constructor", name, spans, difference }.at(site)
            );
        }
        if wanted.inline_record.is_some() {
            return Ok(given.clone());
        }
        Ok(Rc::new(Variant { id: given.id.clone(), ..wanted.clone() }))
    }

    fn compare_functors(&mut self, given: &Functor, wanted: &Functor, site: Span) -> Result<()> {
        let is_generative = |functor: &Functor| matches!(functor.parameter, FunctorParameter::Unit);
        if is_generative(given) != is_generative(wanted) {
            return Err(Problem::GenerativeFunctor.at(site));
        }
        let (parameter, dropped) = (self.abstract_parameter(wanted)?, &mut Output::local());
        let actual =
            self.apply_functor(given, parameter.clone().map(|it| (it, site)), site, dropped)?;
        let specification = self.functor_result(wanted, parameter, true, site, dropped)?;
        self.include(&actual, &specification, Sealing::Transparent, site).map(drop)
    }

    fn compare_module_types(
        &mut self,
        given: &ModuleType,
        wanted: &ModuleType,
        site: Span,
    ) -> Result<()> {
        let actual = self.unique_instance(&given.env, &given.syntax, Name::default())?;
        self.establish_all(&actual);
        let specification = self.unique_instance(&wanted.env, &wanted.syntax, Name::default())?;
        self.include(&actual, &specification, Sealing::Transparent, site).map(drop)
    }

    fn missing(&self, name: &Name, wanted: &Entry, actual: &Structure, site: Span) -> Error {
        let specified = match wanted {
            Entry::Value(value) => Some(value.span),
            Entry::Constructor(variant) => Some(variant.span),
            Entry::Type(id) => self.types.source(*id).span,
            _ => None,
        };
        let (namespace, name) = (wanted.namespace(), name.clone());
        let known = actual.names(namespace).cloned().collect();
        Problem::MissingItem { namespace, name, specified, known }.at(site)
    }
}

//! Matching a module with an instance of a signature.
//!
//! Each flexible type of the instance first becomes an abbreviation for the module's type of that
//! name, after which the items can be compared directly. Sealing then forgets those abbreviations.

use super::deferred::Output;
use crate::source::{Name, Span};
use crate::syntax::ast::FunctorParameter;
use crate::typing::checker::Checker;
use crate::typing::declared::{Kind, Record, Variant};
use crate::typing::env::{
    Entry, Functor, FunctorBody, Module, ModuleType, Namespace, Structure, Target, Value,
};
use crate::typing::errors::{Difference, Error, Problem, Result};
use crate::typing::types::{DeclarationId, Shape, Type};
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

    fn compares(self) -> bool {
        matches!(self, Self::Opaque | Self::Transparent)
    }
}

type Comparison = std::result::Result<(), Difference>;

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
        let identity = if sealing.is_opaque() { specification } else { actual }.identity();
        let (actual, specification) = match (actual, specification) {
            (Module::Structure(given), Module::Structure(wanted)) if Rc::ptr_eq(given, wanted) => {
                return Ok(actual.clone());
            }
            (Module::Structure(given), Module::Structure(wanted)) => (given, wanted),
            (Module::Functor(given), Module::Functor(wanted)) => {
                if sealing.compares() && self.must_check(site) {
                    self.compare_functors(given, wanted, site)?;
                }
                let (FunctorBody::Abstract(result) | FunctorBody::Sealed { result, .. }) =
                    &wanted.body
                else {
                    return Ok(actual.clone());
                };
                let sealing = if sealing.is_opaque() {
                    Sealing::OpaqueAgain
                } else {
                    Sealing::TransparentAgain
                };
                let body =
                    FunctorBody::Sealed { inner: given.clone(), result: result.clone(), sealing };
                let identity = if sealing.is_opaque() {
                    identity
                } else {
                    self.identities.place(identity, result.span)
                };
                return Ok(Module::Functor(Rc::new(Functor {
                    identity,
                    body,
                    path: OnceCell::new(),
                    ..(**wanted).clone()
                })));
            }
            (Module::Functor(_), Module::Structure(_)) => {
                return Err(Problem::UnappliedFunctor.at(site));
            }
            (Module::Structure(_), Module::Functor(_)) => return Err(Problem::NotAFunctor.at(site)),
        };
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

    pub(super) fn compare_types(
        &mut self,
        given: DeclarationId,
        wanted: DeclarationId,
        site: Span,
    ) -> Result<()> {
        let parameters = self.types.written_parameters(wanted);
        let (actual, specified) =
            (self.types.named(given, &parameters), self.types.named(wanted, &parameters));
        let (source, found) = (self.types.source(wanted), &self.types.source(given).variance);
        let is_abstract = matches!(source.kind, Kind::Abstract)
            && source.manifest.is_some_and(|it| self.types.head(it) == Some(given));
        let comparison = if is_abstract
            && !source.variance.iter().zip(found).all(|(wanted, found)| wanted.allows(*found))
        {
            Err(Difference::Variance)
        } else if !self.types.are_identical(actual, specified) {
            Err(Difference::Manifest(actual, specified))
        } else {
            self.compare_kinds(wanted, actual)
        };
        comparison.map_err(|difference| self.wrong_type(given, wanted, difference, site))
    }

    /// Whether `actual` has the constructors or fields that the declaration `wanted` lists.
    pub fn compare_kinds(&mut self, wanted: DeclarationId, actual: Type) -> Comparison {
        let (expanded, given) = self.types.expand_to_kind(actual);
        match (given, self.types.source(wanted).kind.clone()) {
            (_, Kind::Abstract) | (Kind::Extensible, Kind::Extensible) => Ok(()),
            (_, Kind::Private(hidden)) => {
                let mut revealed = actual;
                while !self.types.are_identical(revealed, hidden) {
                    let (named, Kind::Private(inner)) = self.types.expand_to_kind(revealed) else {
                        return Err(Difference::Manifest(actual, hidden));
                    };
                    revealed = self.types.specialise(inner, named);
                }
                Ok(())
            }
            (Kind::Record(given), Kind::Record(wanted)) => {
                self.compare_records(&given, &wanted, expanded)
            }
            (Kind::Variant(given), Kind::Variant(wanted)) => {
                compare_names(given.keys(), wanted.keys())?;
                let mut pairs = given.values().zip(wanted.values());
                pairs.try_for_each(|(given, wanted)| self.compare_variants(given, wanted, expanded))
            }
            _ => Err(Difference::Kind),
        }
    }

    /// `owner` is the type of `given`, at the parameters that `wanted` is written in.
    fn compare_variants(&mut self, given: &Variant, wanted: &Variant, owner: Type) -> Comparison {
        if given.is_private && !wanted.is_private {
            return Err(Difference::Privacy);
        }
        let is_same = match (&given.inline_record, &wanted.inline_record) {
            (Some(given), Some(wanted)) => return self.compare_records(given, wanted, owner),
            (None, None) => {
                let mut pairs = given.arguments.iter().zip(&wanted.arguments);
                given.arguments.len() == wanted.arguments.len()
                    && pairs.all(|(&found, &expected)| {
                        self.is_same_part(found, given.result, expected, owner)
                    })
            }
            _ => false,
        };
        if is_same { Ok(()) } else { Err(Difference::Contents(wanted.name.clone())) }
    }

    fn compare_records(&mut self, given: &Record, wanted: &Record, owner: Type) -> Comparison {
        if given.is_private && !wanted.is_private {
            return Err(Difference::Privacy);
        }
        compare_names(given.fields.keys(), wanted.fields.keys())?;
        for (found, (name, expected)) in given.fields.values().zip(&wanted.fields) {
            if found.is_mutable != expected.is_mutable {
                return Err(Difference::Mutability(name.clone()));
            }
            if !self.is_same_part(found.ty, given.result, expected.ty, owner) {
                return Err(Difference::Contents(name.clone()));
            }
        }
        Ok(())
    }

    /// Whether `part` of the type `declared` is `expected` when it has the arguments of `owner`.
    fn is_same_part(&mut self, part: Type, declared: Type, expected: Type, owner: Type) -> bool {
        let [parameters, arguments] = [declared, owner].map(|ty| self.types.shape(ty).clone());
        let part = self.types.substitute(part, Shape::parts(&parameters), arguments.parts());
        self.types.are_identical(part, expected)
    }

    fn wrong_type(
        &self,
        given: DeclarationId,
        wanted: DeclarationId,
        difference: Difference,
        site: Span,
    ) -> Error {
        let name = self.types.declarations[wanted].name.clone();
        let spans = (self.types.source(given).span, self.types.source(wanted).span);
        Problem::WrongDeclaration { what: "type", name, spans, difference }.at(site)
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

fn compare_names<'a>(
    given: impl Iterator<Item = &'a Name>,
    wanted: impl Iterator<Item = &'a Name>,
) -> Comparison {
    let pairs = itertools::Itertools::zip_longest(given, wanted).map(|pair| pair.left_and_right());
    match pairs.into_iter().find(|(given, wanted)| given != wanted) {
        Some((given, wanted)) => Err(Difference::Names(given.cloned(), wanted.cloned())),
        None => Ok(()),
    }
}

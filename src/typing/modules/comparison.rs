//! Whether one type declaration says all that another does.

use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::declared::{Kind, Record, Variant};
use crate::typing::errors::{Difference, Error, Problem, Result};
use crate::typing::types::{DeclarationId, Type};
use itertools::Itertools;

type Comparison = std::result::Result<(), Difference>;

impl Checker<'_> {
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
        let keeps_variance =
            source.variance.iter().zip(found).all(|(wanted, found)| wanted.allows(*found));
        let comparison = if is_abstract && !keeps_variance {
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
    pub(super) fn compare_variants(
        &mut self,
        given: &Variant,
        wanted: &Variant,
        owner: Type,
    ) -> Comparison {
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
        let part = self.types.substitute(part, parameters.parts(), arguments.parts());
        self.types.are_identical(part, expected)
    }

    pub(super) fn wrong_type(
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
}

fn compare_names<'a>(
    given: impl Iterator<Item = &'a Name>,
    wanted: impl Iterator<Item = &'a Name>,
) -> Comparison {
    let mut pairs = given.zip_longest(wanted).map(|pair| pair.left_and_right());
    match pairs.find(|(given, wanted)| given != wanted) {
        Some((given, wanted)) => Err(Difference::Names(given.cloned(), wanted.cloned())),
        None => Ok(()),
    }
}

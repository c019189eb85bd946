//! Whether one declaration says all that another does.
//!
//! Each declaration has parameters of its own. So types are compared up to renaming, with the
//! parameters listed before them to say which variable stands for which.

use crate::core::Packing;
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::declared::{Arguments, ConstructorDeclaration, ExtensionDeclaration};
use crate::typing::declared::{FieldDeclaration, Kind, TypeDeclaration};
use crate::typing::errors::declarations::Difference;
use crate::typing::solve::{merge_methods, merge_tags};
use crate::typing::types::{Path, Row, Shape, Tag, Type};
use itertools::Itertools;
use std::mem::discriminant;

type Comparison = Result<(), Difference>;

/// The types that come before those being compared, on the given side and on the wanted side.
type Parameters<'a> = [&'a [Type]; 2];

fn require(condition: bool, difference: Difference) -> Comparison {
    if condition { Ok(()) } else { Err(difference) }
}

impl Checker<'_> {
    /// `path` names the `given` type.
    pub fn includes_type(
        &mut self,
        given: &TypeDeclaration,
        path: Path,
        wanted: &TypeDeclaration,
    ) -> Comparison {
        require(given.parameters.len() == wanted.parameters.len(), Difference::Arity)?;
        let is_revealed = discriminant(&given.kind) == discriminant(&wanted.kind)
            && (!given.is_abstract() || given.manifest.is_some() && wanted.manifest.is_some());
        require(!(given.is_private && !wanted.is_private && is_revealed), Difference::Privacy)?;
        let parameters = [&given.parameters[..], &wanted.parameters];
        require(self.are_alike(parameters, &[], &[]), Difference::Parameters)?;
        match (given.manifest, wanted.manifest) {
            (_, None) => {}
            (Some(found), Some(expected)) => {
                let is_private = wanted.is_private && wanted.is_abstract();
                let is_included = self.includes_manifest(parameters, found, expected, is_private);
                require(is_included, Difference::Manifest(found, expected))?;
            }
            (None, Some(expected)) => {
                let found = self.applied_to_own(path, &wanted.parameters)[0];
                let is_same = self.are_equal(&[found], &[expected], false);
                require(is_same, Difference::Manifest(found, expected))?;
            }
        }
        self.compare_kinds(given, wanted)?;
        let is_hidden = wanted.is_abstract() && wanted.manifest.is_none();
        require(!is_hidden || given.immediacy >= wanted.immediacy, Difference::Immediacy)?;
        require(self.keeps_variance(given, wanted, is_hidden), Difference::Variance)
    }

    pub fn includes_extension(
        &mut self,
        given: &ExtensionDeclaration,
        wanted: &ExtensionDeclaration,
    ) -> Comparison {
        let [found, expected] =
            [given, wanted].map(|it| self.applied_to_own(it.extended, &it.parameters));
        require(
            self.are_equal(&found, &expected, true),
            Difference::Extended(found[0], expected[0]),
        )?;
        let parameters = [&given.parameters[..], &wanted.parameters];
        self.compare_constructors(parameters, &given.constructor, &wanted.constructor)?;
        require(wanted.is_private || !given.is_private, Difference::Privacy)
    }

    fn are_alike(&mut self, parameters: Parameters, given: &[Type], wanted: &[Type]) -> bool {
        self.are_equal(&[parameters[0], given].concat(), &[parameters[1], wanted].concat(), true)
    }

    fn includes_manifest(
        &mut self,
        parameters: Parameters,
        mut given: Type,
        wanted: Type,
        is_private: bool,
    ) -> bool {
        let (found, expected) = (self.expand(given), self.expand(wanted));
        match (self.types.shape(found), self.types.shape(expected)) {
            (Shape::Variant(_), Shape::Variant(_)) => {
                let (found, expected) = (self.types.row(found), self.types.row(expected));
                if self.stands_for_row(expected.more) {
                    return self.includes_private_variant(parameters, &found, &expected);
                }
            }
            (Shape::Object(..), Shape::Object(..)) => {
                let ((found, _), (expected, end)) =
                    (self.types.methods(found), self.types.methods(expected));
                if self.stands_for_row(end) {
                    let (_, missing, both) = merge_methods(found, expected);
                    let (found, expected): (Vec<_>, Vec<_>) =
                        both.iter().map(|(one, other)| (one.ty, other.ty)).unzip();
                    return missing.is_empty() && self.are_alike(parameters, &found, &expected);
                }
            }
            _ => {}
        }
        // A private abbreviation may be for any type that the given one privately abbreviates.
        while !self.are_alike(parameters, &[given], &[wanted]) {
            let expanded = self.expand(given);
            match self.expand_private_once(expanded).filter(|_| is_private) {
                Some(revealed) => given = revealed,
                None => return false,
            }
        }
        true
    }

    /// Whether `end` is a signature's `t#row`, which by now stands for the module's whole `t`.
    fn stands_for_row(&mut self, end: Type) -> bool {
        self.types.head(end).is_some()
            && matches!(self.expanded_shape(end), Shape::Object(..) | Shape::Variant(_))
    }

    /// Whether the `given` tags lie between the bounds of a private row.
    fn includes_private_variant(
        &mut self,
        parameters: Parameters,
        given: &Row,
        wanted: &Row,
    ) -> bool {
        let (only_given, only_wanted, both) = merge_tags(given, wanted);
        let has_surplus = only_given.iter().any(|(_, tag)| !matches!(tag, Tag::Absent));
        if wanted.is_closed && (!given.is_closed || has_surplus)
            || only_wanted.iter().any(|(_, tag)| matches!(tag, Tag::Present(_)))
        {
            return false;
        }
        let (mut found, mut expected) = (Vec::new(), Vec::new());
        for (_, given, wanted) in &both {
            let is_allowed = match (given, wanted) {
                (Tag::Absent, Tag::Absent | Tag::Possible(_)) => continue,
                (Tag::Present(_), Tag::Present(_)) => true,
                (Tag::Present(argument), Tag::Possible(it)) => it.is_constant == argument.is_none(),
                (Tag::Possible(one), Tag::Possible(other)) => one.is_constant == other.is_constant,
                _ => false,
            };
            if !is_allowed || given.arguments().len() != wanted.arguments().len() {
                return false;
            }
            found.extend(given.arguments());
            expected.extend(wanted.arguments());
        }
        self.are_alike(parameters, &found, &expected)
    }

    fn compare_kinds(&mut self, given: &TypeDeclaration, wanted: &TypeDeclaration) -> Comparison {
        let parameters = [&given.parameters[..], &wanted.parameters];
        match (&given.kind, &wanted.kind) {
            (_, Kind::Abstract) | (Kind::Extensible, Kind::Extensible) => return Ok(()),
            (Kind::Record(found), Kind::Record(expected)) => {
                self.compare_fields(parameters, found, expected)?;
            }
            (Kind::Variant(found), Kind::Variant(expected)) => {
                compare_names(found.iter().map(|it| &it.name), expected.iter().map(|it| &it.name))?;
                for (found, expected) in found.iter().zip(expected.iter()) {
                    self.compare_constructors(parameters, found, expected)?;
                }
            }
            _ => return Err(Difference::Kind),
        }
        require(given.is_unboxed() == wanted.is_unboxed(), Difference::Unboxed)?;
        let is_flat = |it: &TypeDeclaration| it.packing == Packing::Floats;
        require(is_flat(given) == is_flat(wanted), Difference::Floats)
    }

    fn compare_constructors(
        &mut self,
        parameters: Parameters,
        given: &ConstructorDeclaration,
        wanted: &ConstructorDeclaration,
    ) -> Comparison {
        let differs = || Difference::Contents(wanted.name.clone());
        let parameters = match (given.result.as_slice(), wanted.result.as_slice()) {
            ([], []) => parameters,
            (found @ [_], expected @ [_]) => [found, expected],
            _ => return Err(Difference::Result(wanted.name.clone())),
        };
        match (&given.arguments, &wanted.arguments) {
            (Arguments::Tuple(found), Arguments::Tuple(expected)) => {
                require(self.are_alike(parameters, found, expected), differs())
            }
            (Arguments::Record(found), Arguments::Record(expected)) => {
                self.compare_fields(parameters, found, expected)
            }
            _ => Err(differs()),
        }
    }

    fn compare_fields(
        &mut self,
        parameters: Parameters,
        given: &[FieldDeclaration],
        wanted: &[FieldDeclaration],
    ) -> Comparison {
        compare_names(given.iter().map(|it| &it.name), wanted.iter().map(|it| &it.name))?;
        for (found, expected) in given.iter().zip(wanted) {
            let name = || expected.name.clone();
            require(found.is_mutable == expected.is_mutable, Difference::Mutability(name()))?;
            let is_same = self.are_alike(parameters, &[found.ty], &[expected.ty]);
            require(is_same, Difference::Contents(name()))?;
        }
        // Existentials must be shared among the fields in the same way too.
        let [found, expected] =
            [given, wanted].map(|fields| fields.iter().map(|it| it.ty).collect_vec());
        let last = wanted.last().map(|field| field.name.clone()).unwrap_or_default();
        require(self.are_alike(parameters, &found, &expected), Difference::Contents(last))
    }

    /// Variance needs no comparing where it follows from definitions that are equal.
    fn keeps_variance(
        &self,
        given: &TypeDeclaration,
        wanted: &TypeDeclaration,
        is_hidden: bool,
    ) -> bool {
        if !is_hidden && !given.is_private && !matches!(given.kind, Kind::Extensible) {
            return true;
        }
        let is_open = matches!(wanted.kind, Kind::Extensible) && wanted.manifest.is_none();
        let mut variances = given.variance.iter().zip(&wanted.variance).zip(&wanted.parameters);
        variances.all(|((&found, &expected), &parameter)| {
            if is_hidden || wanted.is_private {
                expected.allows(found) && found.assures(expected)
            } else if is_open || !self.types.is_variable(parameter) {
                expected.allows(found) && found.allows(expected)
            } else {
                true
            }
        })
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

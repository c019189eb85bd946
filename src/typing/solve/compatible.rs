//! Whether two types could be equal, once every signature is seen through.
//!
//! A GADT's case is impossible only if they cannot. `int` is never `bool`, but an abstract `M.t`
//! may be either, and two variants with the same constructors may be one type under two names.

use super::unify::may_be_same_label;
use super::{Clash, merge_methods, merge_tags};
use crate::typing::checker::Checker;
use crate::typing::declared::{Arguments, ConstructorDeclaration, FieldDeclaration, Kind};
use crate::typing::types::{Method, Path, Presence, Shape, Tag, Type};
use rustc_hash::FxHashSet;

impl Checker<'_> {
    pub fn are_compatible(&mut self, first: Type, second: Type) -> bool {
        Comparison { checker: self, seen: FxHashSet::default() }.types(first, second)
    }
}

struct Comparison<'c, 'a> {
    checker: &'c mut Checker<'a>,
    seen: FxHashSet<(Type, Type)>,
}

impl Comparison<'_, '_> {
    fn all(&mut self, first: &[Type], second: &[Type]) -> bool {
        first.len() == second.len()
            && first.iter().zip(second).all(|(&it, &other)| self.types(it, other))
    }

    fn types(&mut self, first: Type, second: Type) -> bool {
        if let (Shape::Named(path, arguments), Some(other)) =
            (self.checker.types.shape(first), self.checker.types.head(second))
            && (*path == other && arguments.is_empty())
        {
            return true;
        }
        let (first, second) =
            (self.checker.expand_private(first), self.checker.expand_private(second));
        if first == second || !self.seen.insert((first, second)) {
            return true;
        }
        match (self.checker.types.shape(first).clone(), self.checker.types.shape(second).clone()) {
            (Shape::Variable(_), _) | (_, Shape::Variable(_)) => true,
            (Shape::Package(_), Shape::Package(_)) | (Shape::Nil, Shape::Nil) => true,
            (Shape::Arrow(label, parts), Shape::Arrow(other, others)) => {
                may_be_same_label(&label, &other) && self.all(&parts, &others)
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) => self.all(&parts, &others),
            (Shape::Named(path, parts), Shape::Named(other, others)) => {
                self.named((path, &parts), (other, &others))
            }
            (Shape::Named(path, arguments), _) => self.may_hide(path, &arguments, second),
            (_, Shape::Named(path, arguments)) => self.may_hide(path, &arguments, first),
            (Shape::Variant(_), Shape::Variant(_)) => self.variants(first, second),
            (Shape::Object(..), Shape::Object(..)) | (Shape::Method(..), Shape::Method(..)) => {
                self.objects(first, second)
            }
            (Shape::Poly(body, variables), Shape::Poly(other, others)) => {
                let seen = &mut self.seen;
                let compare = |checker: &mut Checker| {
                    let mut inner = Comparison { checker, seen: std::mem::take(seen) };
                    let agree = inner.types(body, other);
                    *seen = inner.seen;
                    if agree { Ok(()) } else { Err(Clash::Different(body, other)) }
                };
                self.checker.under_binders(body, &variables, other, &others, compare).is_ok()
            }
            (Shape::Universal(_), Shape::Universal(_)) => {
                self.checker.match_universals(first, second).is_ok()
            }
            _ => false,
        }
    }

    /// Whether the named type could really be `other`, which is not one.
    fn may_hide(&mut self, path: Path, arguments: &[Type], other: Type) -> bool {
        if arguments.is_empty() && !self.checker.free_universals(other, true).is_empty() {
            return false;
        }
        let declaration = self.checker.type_declaration(path);
        declaration.is_none_or(|it| {
            it.hides_fields || it.is_abstract() && !self.checker.is_distinct(path, &it)
        })
    }

    fn named(
        &mut self,
        (path, parts): (Path, &[Type]),
        (other_path, others): (Path, &[Type]),
    ) -> bool {
        let (Some(declaration), Some(other)) =
            (self.checker.type_declaration(path), self.checker.type_declaration(other_path))
        else {
            return true;
        };
        if path == other_path {
            let mut arguments = parts.iter().zip(others).zip(&declaration.variance);
            return arguments.all(|((&it, &other), variance)| {
                !variance.is_injective() || self.types(it, other)
            });
        }
        // These two were once one type.
        let texts = ["string", "bytes"].map(|name| self.checker.predefined_path(name));
        if texts.contains(&path) && texts.contains(&other_path) {
            return true;
        }
        let is_distinct = self.checker.is_distinct(path, &declaration);
        let is_other_distinct = self.checker.is_distinct(other_path, &other);
        let may_be_alike = declaration.is_unboxed() == other.is_unboxed();
        match (&declaration.kind, &other.kind) {
            _ if declaration.hides_fields || other.hides_fields => true,
            _ if is_distinct && is_other_distinct => false,
            (Kind::Abstract, Kind::Abstract) => true,
            (Kind::Abstract, _) => !is_distinct,
            (_, Kind::Abstract) => !is_other_distinct,
            (Kind::Extensible, Kind::Extensible) => self.all(parts, others),
            (Kind::Record(fields), Kind::Record(other_fields)) => {
                may_be_alike && self.all(parts, others) && self.fields(fields, other_fields)
            }
            (Kind::Variant(cases), Kind::Variant(other_cases)) => {
                may_be_alike
                    && self.all(parts, others)
                    && cases.len() == other_cases.len()
                    && cases
                        .iter()
                        .zip(other_cases.iter())
                        .all(|(it, other)| self.constructors(it, other))
            }
            _ => false,
        }
    }

    fn constructors(
        &mut self,
        first: &ConstructorDeclaration,
        second: &ConstructorDeclaration,
    ) -> bool {
        first.name == second.name
            && self.all(first.result.as_slice(), second.result.as_slice())
            && match (&first.arguments, &second.arguments) {
                (Arguments::Tuple(parts), Arguments::Tuple(others)) => self.all(parts, others),
                (Arguments::Record(fields), Arguments::Record(others)) => {
                    self.fields(fields, others)
                }
                _ => false,
            }
    }

    fn fields(&mut self, first: &[FieldDeclaration], second: &[FieldDeclaration]) -> bool {
        first.len() == second.len()
            && first.iter().zip(second).all(|(it, other)| {
                it.name == other.name
                    && it.is_mutable == other.is_mutable
                    && self.types(it.ty, other.ty)
            })
    }

    fn objects(&mut self, first: Type, second: Type) -> bool {
        let types = &self.checker.types;
        let ((methods, end), (others, other_end)) = (types.methods(first), types.methods(second));
        let (only_first, only_second, both) = merge_methods(methods, others);
        let is_shut_out = |methods: &[Method], end| {
            matches!(types.shape(end), Shape::Nil)
                && methods.iter().any(|method| types.presence(method.kind) == Presence::Public)
        };
        !is_shut_out(&only_first, other_end)
            && !is_shut_out(&only_second, end)
            && self.types(end, other_end)
            && both.iter().all(|(method, other)| self.types(method.ty, other.ty))
    }

    fn variants(&mut self, first: Type, second: Type) -> bool {
        let (row, other) = (self.checker.types.row(first), self.checker.types.row(second));
        let (only_first, only_second, both) = merge_tags(&row, &other);
        let has_present =
            |tags: &[(_, Tag)]| tags.iter().any(|(_, tag)| matches!(tag, Tag::Present(_)));
        if (other.is_closed && has_present(&only_first))
            || (row.is_closed && has_present(&only_second))
        {
            return false;
        }
        both.iter().all(|(_, tag, other)| match (tag, other) {
            (Tag::Present(argument), other) | (other, Tag::Present(argument)) => {
                match (argument, other) {
                    (_, Tag::Absent) | (Some(_), Tag::Present(None)) => false,
                    (Some(_), Tag::Possible(tag)) if tag.is_constant => false,
                    (None, _) => other.arguments().is_empty(),
                    (Some(argument), _) => {
                        other.arguments().iter().all(|&it| self.types(*argument, it))
                    }
                }
            }
            _ => true,
        })
    }
}

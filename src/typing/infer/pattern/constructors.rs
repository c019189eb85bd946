//! Patterns for constructors and records, and the types that a GADT's constructor brings to light.
//!
//! ```ocaml
//! type _ term = Pair : 'a term * 'b term -> ('a * 'b) term | App : ('a -> 'b) term * 'a term -> 'b term
//! ```
//!
//! Matching a `t term` with `App (f, x)` makes an abstract type `$a`, the type of `x`. Matching it
//! with `Pair _` adds the equation `t = $0 * $1`. Both last until the end of the case.

use super::{Checked, Outline, Walk};
use crate::core::{Pattern, PatternKind};
use crate::diagnostic::Warning;
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::{Nature, TypeDeclaration};
use crate::typing::descriptions::{Record, Variant};
use crate::typing::env::{Entry, Env};
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Problem, Result, Subject};
use crate::typing::signatures::Meaning;
use crate::typing::types::{Path, Shape, Type};
use std::rc::Rc;

/// The predefined exceptions whose arguments OCaml does not promise to keep as they are.
const HAVE_MESSAGES: [&str; 5] =
    ["Failure", "Invalid_argument", "Sys_error", "Match_failure", "Assert_failure"];

/// A constructor's types, at one use.
struct Instance {
    result: Type,
    arguments: Vec<Type>,
    existentials: Vec<Type>,
}

/// `[a; b]` as `a :: b :: []`.
pub fn spell_out(elements: &[ast::Pattern], span: Span) -> ast::Pattern {
    let construct = |name: &str, argument| {
        let path = ast::Ident { name: name.into(), span }.into();
        ast::Pattern { kind: ast::PatternKind::Construct(Box::new(path), argument), span }
    };
    elements.iter().rfold(construct("[]", None), |tail, head| {
        let kind = ast::PatternKind::Tuple(vec![head.clone(), tail]);
        construct("::", Some(Box::new(ast::Pattern { kind, span })))
    })
}

/// An annotation through which an inline record would get a type of its own.
fn annotation_within(pattern: &ast::Pattern) -> Option<Span> {
    match &pattern.kind {
        ast::PatternKind::Or(alternatives) => alternatives.iter().find_map(annotation_within),
        ast::PatternKind::Alias(inner, _) => annotation_within(inner),
        ast::PatternKind::Constraint(..) => Some(pattern.span),
        _ => None,
    }
}

impl Checker<'_> {
    /// Whether `[a; b]` means the predefined list, where the type `expected` is wanted.
    pub fn is_plain_list(&mut self, env: &Env, span: Span, expected: Type) -> Result<bool> {
        let ty = self.fresh_type();
        let list = self.list_type(ty);
        for name in ["::", "[]"] {
            let path = ast::Ident { name: name.into(), span }.into();
            let Ok(variant) = self.choose_variant(env, &path, expected) else { continue };
            let built = self.instance(variant.result);
            let built = self.expand(built);
            if self.types.head(built) != self.types.head(list) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn constructor_pattern(
        &mut self,
        walk: &mut Walk,
        path: &ast::Path,
        names: &[ast::Ident],
        argument: Option<&ast::Pattern>,
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let variant = self.choose_variant(&walk.env, path, expected.ty)?;
        if let Some(place) = walk.refuses_existentials.filter(|_| !variant.existentials.is_empty())
        {
            return Err(PatternProblem::MisplacedExistential(variant, place).at(span));
        }
        if let Some(place) = variant.inline_record.and(argument).and_then(annotation_within) {
            return Err(Problem::InlineRecordEscapes.at(place));
        }
        let arity = variant.arguments.len();
        let (argument, annotation) = match argument.map(|argument| &argument.kind) {
            Some(ast::PatternKind::Constraint(inner, ty)) if arity > 1 || !names.is_empty() => {
                (Some(&**inner), Some(&**ty))
            }
            _ if !names.is_empty() => return Err(PatternProblem::UnplacedTypes.at(span)),
            _ => (argument, None),
        };
        let arguments = match argument {
            Some(any @ ast::Pattern { kind: ast::PatternKind::Any, .. })
                if arity > 0 || annotation.is_none() =>
            {
                vec![any; arity]
            }
            Some(ast::Pattern { kind: ast::PatternKind::Tuple(parts), .. }) if arity > 1 => {
                parts.iter().collect()
            }
            _ => argument.into_iter().collect(),
        };
        if arguments.len() != arity {
            return Err(Problem::ConstructorArity(variant, arguments.len()).at(span));
        }
        argument.inspect(|argument| self.warn_of_argument(&variant, argument));
        if variant.is_gadt {
            self.require_head(&variant, span, expected)?;
        }
        let Instance { result, arguments: types, .. } = self.deeper(|this| {
            this.open_constructor(walk, &variant, names, annotation, span, expected)
        })?;
        self.generalise_structure(result);
        types.iter().for_each(|&ty| self.generalise_structure(ty));
        let ty = self.instance(result);
        let record = variant.inline_record.map(|_| Outline::Exactly(self.instance(types[0])));
        let (mut fields, outlines) =
            self.subpatterns(walk, arguments.into_iter().zip(types), expected)?;
        let kind = match fields.pop_if(|_| variant.inline_record.is_some()) {
            Some(record) => self.test_constructor(record, &variant)?.kind,
            None => PatternKind::Construct(self.variant_id(&variant), fields),
        };
        let outline =
            if variant.is_private || !variant.existentials.is_empty() || annotation.is_some() {
                Outline::Exactly(self.instance(expected.ty))
            } else {
                Outline::Variant(variant, record.map_or(outlines, |record| vec![record]))
            };
        Ok((Pattern { kind, ty, span }, outline))
    }

    fn warn_of_argument(&mut self, variant: &Variant, argument: &ast::Pattern) {
        let (name, span) = (&variant.name, argument.span);
        let is_literal = |kind: &_| matches!(kind, ast::PatternKind::Literal(_));
        if variant.arguments.is_empty() {
            let message = format!("`{name}` has no argument");
            self.warn(Warning::WildcardArgumentToConstant.at(message, span, "remove this"));
        } else if HAVE_MESSAGES.contains(&name.as_str())
            && self.is_library(variant.span)
            && super::contains(argument, is_literal)
        {
            let message = format!("the argument of `{name}` is only for people to read");
            let label = "it may change with the library's version";
            self.warn(Warning::FragileLiteralPattern.at(message, span, label));
        }
    }

    /// An equation can say what a GADT's arguments are, but not that some type is the GADT.
    fn require_head(&mut self, variant: &Variant, span: Span, expected: Expected) -> Result<()> {
        let Some(path) = self.types.head(variant.result) else { return Ok(()) };
        let Some(declared) = self.type_declaration(path) else { return Ok(()) };
        let arguments = self.instances(&declared.parameters);
        let head = self.named_type(path, &arguments);
        self.require(Subject::Pattern, span, head, expected)
    }

    /// Matches the result of `variant` with what is `expected`.
    fn open_constructor(
        &mut self,
        walk: &mut Walk,
        variant: &Variant,
        names: &[ast::Ident],
        annotation: Option<&ast::Type>,
        span: Span,
        expected: Expected,
    ) -> Result<Instance> {
        let mut arguments = self.instances(
            &[&[variant.result], &variant.arguments[..], &variant.existentials].concat(),
        );
        let existentials = arguments.split_off(1 + variant.arguments.len());
        let mut instance = Instance { result: arguments.remove(0), arguments, existentials };
        if names.is_empty() {
            for (index, (&written, &ty)) in
                variant.existentials.iter().zip(&instance.existentials).enumerate()
            {
                let name = match self.types.shape(written) {
                    Shape::Variable(Some(name)) => format!("${name}"),
                    _ => format!("${}", char::from(b'a' + (index % 26) as u8)),
                };
                let nature = Nature::Existential(Some(variant.name.clone()));
                let path = self.new_local_type(&name.into(), span, walk.scope, nature);
                let existential = self.named_type(path, &[]);
                self.types.link(ty, existential);
            }
        }
        let named: Vec<_> = names.iter().map(|name| self.name_unknown_type(walk, name)).collect();
        let written = annotation.map(|ty| self.pattern_annotation(&walk.env, ty)).transpose()?;
        self.match_result(walk, variant, instance.result, span, expected)?;
        if let Some((written, annotation)) = written.zip(annotation) {
            instance.arguments =
                self.annotate_arguments(&instance.arguments, written, annotation.span)?;
            if !names.is_empty() {
                self.settle_named_types(named, &instance.existentials, walk, annotation.span)?;
            }
        }
        if !instance.existentials.is_empty() {
            self.lower_variables(instance.result, walk.scope);
        }
        Ok(instance)
    }

    fn match_result(
        &mut self,
        walk: &Walk,
        variant: &Variant,
        found: Type,
        span: Span,
        expected: Expected,
    ) -> Result<()> {
        if !variant.is_gadt || walk.refuses_existentials.is_some() {
            return self.require(Subject::Pattern, span, found, expected);
        }
        let wanted = self.instance(expected.ty);
        let outcome = self.unify_pattern(found, wanted, walk.scope, span, false);
        outcome.map_err(|clash| {
            Problem::Mismatch { subject: Subject::Pattern, found, expected, clash }.at(span)
        })
    }

    /// The types of a constructor's `arguments`, as the annotation on all of them writes them.
    fn annotate_arguments(
        &mut self,
        arguments: &[Type],
        written: Type,
        span: Span,
    ) -> Result<Vec<Type>> {
        let whole = if let [only] = arguments { *only } else { self.tuple_type(arguments) };
        let found = self.instance(written);
        self.require(Subject::Pattern, span, found, Expected::inferred(whole))?;
        let written = self.instance(written);
        Ok(match self.expanded_shape(written) {
            Shape::Tuple(parts) if arguments.len() > 1 => parts.to_vec(),
            _ => vec![written],
        })
    }

    /// Makes the `a` of `C (type a)` stand for a variable, until the annotation says what it is.
    fn name_unknown_type(&mut self, walk: &mut Walk, name: &ast::Ident) -> (Path, Type) {
        let path = self.new_local_type(&name.name, name.span, walk.scope, Nature::LocallyAbstract);
        let variable = self.fresh_type();
        self.set_manifest(path, Some(variable));
        walk.env.add(name.name.clone(), Entry::Type(path));
        walk.types.push((name.name.clone(), path));
        (path, variable)
    }

    fn set_manifest(&mut self, local: Path, manifest: Option<Type>) {
        if let Some((id, declared)) = self.types.path_id(local).zip(self.type_declaration(local)) {
            self.define(
                id,
                Meaning::Type(Rc::new(TypeDeclaration { manifest, ..(*declared).clone() })),
            );
        }
    }

    /// Each existential must have taken one of the names. Any other name is for a type that this
    /// pattern's equations made.
    fn settle_named_types(
        &mut self,
        mut named: Vec<(Path, Type)>,
        existentials: &[Type],
        walk: &Walk,
        span: Span,
    ) -> Result<()> {
        let mut taken: Vec<Path> = named.iter().map(|(path, _)| *path).collect();
        let youngest = taken.iter().copied().max();
        for &existential in existentials {
            let end = self.expand(existential);
            let is_its_name = |&(_, variable): &(Path, Type)| {
                self.types.same(variable, end) && self.types.is_variable(end)
            };
            let position = named.iter().position(is_its_name);
            let (path, variable) =
                named.remove(position.ok_or_else(|| PatternProblem::UnnamedExistential.at(span))?);
            self.set_manifest(path, None);
            let abstract_type = self.named_type(path, &[]);
            self.require(Subject::Pattern, span, abstract_type, Expected::inferred(variable))?;
        }
        for (path, variable) in named {
            let ty = self.expand(variable);
            let is_new =
                |made: &Path| Some(*made) > youngest && self.types.path_scope(*made) == walk.scope;
            let Some(made) =
                self.types.head(ty).filter(is_new).filter(|made| !taken.contains(made))
            else {
                let name: Name = self.types.path_name(path).clone();
                return Err(PatternProblem::NotExistential(name, ty).at(span));
            };
            taken.push(made);
            let manifest = self.duplicate(ty);
            self.set_manifest(path, Some(manifest));
        }
        Ok(())
    }

    /// An inline record is its variant, so the pattern for the `record` must test the constructor.
    fn test_constructor(&mut self, record: Pattern, variant: &Variant) -> Result<Pattern> {
        let Pattern { kind, ty, span } = record;
        let mut tested = |kind| self.test_constructor(Pattern { kind, ty, span }, variant);
        let kind = match kind {
            PatternKind::Variable(it) => {
                PatternKind::Alias(Box::new(tested(PatternKind::Any)?), it)
            }
            PatternKind::Alias(inner, it) => PatternKind::Alias(Box::new(tested(inner.kind)?), it),
            PatternKind::Or(all) => {
                PatternKind::Or(all.into_iter().map(|it| tested(it.kind)).collect::<Result<_>>()?)
            }
            PatternKind::Any => {
                let record = variant.inline_record.and_then(|path| self.record_of(path));
                let (found, types) =
                    self.record_pattern_instance(&record.expect("it has an inline record"));
                self.require(Subject::Pattern, span, found, Expected::inferred(ty))?;
                let fields =
                    types.into_iter().map(|ty| Pattern { kind: PatternKind::Any, ty, span });
                PatternKind::Construct(self.variant_id(variant), fields.collect())
            }
            fields => fields,
        };
        Ok(Pattern { kind, ty, span })
    }

    /// The type of a record and those of its fields, polymorphic ones instantiated too.
    pub(super) fn record_pattern_instance(&mut self, record: &Record) -> (Type, Vec<Type>) {
        let declared: Vec<Type> =
            record.fields.iter().map(|field| field.ty).chain([record.result]).collect();
        let mut types = self.instances(&declared);
        let result = types.remove(record.fields.len());
        (result, types.into_iter().map(|ty| self.instance_poly(ty, false).1).collect())
    }

    pub(super) fn record_pattern(
        &mut self,
        walk: &mut Walk,
        given: &[(ast::Path, ast::Pattern)],
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let paths: Vec<_> = given.iter().map(|(path, _)| path).collect();
        let (record, indices) = self.choose_record(&walk.env, &paths, Some(expected.ty), false)?;
        let (found, types) = self.deeper(|this| {
            let (found, types) = this.record_pattern_instance(&record);
            this.require(Subject::Pattern, span, found, expected).map(|()| (found, types))
        })?;
        self.generalise_structure(found);
        types.iter().for_each(|&ty| self.generalise_structure(ty));
        let mut fields: Vec<_> =
            types.iter().map(|&ty| Pattern { kind: PatternKind::Any, ty, span }).collect();
        let mut outlines: Vec<_> = types.iter().map(|_| None).collect();
        // Equations flow from each field to those that are declared after it.
        let mut written: Vec<_> = indices.into_iter().zip(given).collect();
        written.sort_by_key(|(index, _)| *index);
        for (index, (_, pattern)) in written {
            let (pattern, outline) = self.subpattern(walk, pattern, expected.part(types[index]))?;
            (fields[index], outlines[index]) = (pattern, Some(outline));
        }
        let (kind, ty) =
            (PatternKind::Construct(self.record_id(&record), fields), self.instance(found));
        let is_fixed = record.is_private || record.is_inline;
        let outline =
            if is_fixed { Outline::Exactly(ty) } else { Outline::Record(record, ty, outlines) };
        Ok((Pattern { kind, ty, span }, outline))
    }
}

//! Patterns for constructors, and the types that a GADT's constructor brings to light.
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
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::Nature;
use crate::typing::descriptions::Variant;
use crate::typing::env::Env;
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Problem, Result, Subject};
use crate::typing::types::{Shape, Type};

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
        if let Some(argument) = argument {
            self.warn_of_argument(&variant, argument);
        }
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
}

//! Patterns, and the variables that they bind.
//!
//! The type that is expected of a pattern may have generic structure, so that each part takes its
//! own instance. What a GADT's equation does to one part's type then leaves the others alone.

mod alias;
mod alternatives;
mod constructors;
mod named_types;
mod records;
mod tags;

use crate::core::{Pattern, PatternKind, VariableId};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Label};
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::env::{Entry, Env};
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::types::{GENERIC, Level, Path, Shape, Type};
use alias::Outline;

/// What a pattern binds, or the patterns of one `let`.
#[derive(Default)]
pub struct Bound {
    pub variables: Vec<VariableId>,
    /// Each `(module M)`, with the variable that holds the package.
    pub modules: Vec<(ast::Ident, VariableId)>,
    /// The scope of existentials and equations, if it is not the current level.
    pub scope: Option<Level>,
    /// The place where the pattern is, if existentials cannot be there.
    refuses_existentials: Option<&'static str>,
    names: Names,
}

type Names = NameMap<Occurrence>;

#[derive(Clone, Copy)]
struct Occurrence {
    variable: VariableId,
    ty: Type,
    span: Span,
    is_module: bool,
}

/// The two halves of `p | exception q`.
#[derive(Default)]
pub struct CasePattern {
    pub value: Option<Pattern>,
    pub exception: Option<Pattern>,
}

/// The state of the walk over one pattern.
struct Walk {
    env: Env,
    names: Names,
    /// The variables of the first alternative of each enclosing `|`, which a later one binds again.
    shared: Vec<Names>,
    /// The types that `C (type a) p` has named.
    types: Vec<(Name, Path)>,
    scope: Level,
    refuses_existentials: Option<&'static str>,
}

type Checked = (Pattern, Outline);

impl Bound {
    /// `place` completes the sentence "an existential type cannot be bound ...".
    pub fn refusing_existentials(place: &'static str) -> Self {
        Self { refuses_existentials: Some(place), ..Self::default() }
    }

    /// Fails if it has this name too, which is bound at `span`, beside the pattern.
    pub fn require_absent(&self, name: &Name, span: Span) -> Result<()> {
        let Some(first) = self.names.get(name) else { return Ok(()) };
        Err(Problem::Duplicate { what: "variable", name: name.clone(), first: first.span }.at(span))
    }
}

impl Walk {
    fn insert(&mut self, name: &Name, occurrence: Occurrence) -> Result<()> {
        let Some(first) = self.names.insert(name.clone(), occurrence) else { return Ok(()) };
        let duplicate =
            Problem::Duplicate { what: "variable", name: name.clone(), first: first.span };
        Err(duplicate.at(occurrence.span))
    }
}

/// Whether checking `pattern` could bring existentials or equations into scope.
pub fn may_have_gadts(pattern: &ast::Pattern) -> bool {
    use ast::PatternKind::*;
    contains(pattern, |kind| matches!(kind, Construct(..) | Existential(..)))
}

pub fn has_tags(pattern: &ast::Pattern) -> bool {
    contains(pattern, |kind| matches!(kind, ast::PatternKind::Tag(..) | ast::PatternKind::Tags(_)))
}

pub fn contains(pattern: &ast::Pattern, test: fn(&ast::PatternKind) -> bool) -> bool {
    use ast::PatternKind::*;
    let within = |part: &ast::Pattern| contains(part, test);
    test(&pattern.kind)
        || match &pattern.kind {
            Any | Variable(_) | Literal(_) | CharRange(..) | Tags(_) | Unpack(_) => false,
            Alias(inner, _) | Constraint(inner, _) | Existential(_, _, inner) => within(inner),
            Lazy(inner) | Exception(inner) | Open(_, inner) | Effect(inner, _) => within(inner),
            Construct(_, inner) | Tag(_, inner) => inner.as_deref().is_some_and(within),
            Tuple(parts) | Array(parts) | List(parts) | Or(parts) => parts.iter().any(within),
            Record(fields) => fields.iter().any(|(_, field)| within(field)),
        }
}

impl Checker<'_> {
    /// Adds to `env` only the types that the pattern names.
    pub fn pattern(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<Pattern> {
        Ok(self.whole_pattern(env, pattern, expected, bound, false)?.0)
    }

    fn whole_pattern(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        expected: Expected,
        bound: &mut Bound,
        is_case: bool,
    ) -> Result<Checked> {
        let earlier = bound.names.len();
        let mut walk = Walk {
            env: env.clone(),
            names: std::mem::take(&mut bound.names),
            shared: Vec::new(),
            types: Vec::new(),
            scope: bound.scope.unwrap_or(self.context.level),
            refuses_existentials: bound.refuses_existentials,
        };
        let checked = self.any_pattern(&mut walk, pattern, expected, is_case)?;
        for (name, &Occurrence { variable, span, is_module, .. }) in &walk.names[earlier..] {
            if is_module {
                bound.modules.push((ast::Ident { name: name.clone(), span }, variable));
            } else {
                bound.variables.push(variable);
            }
        }
        (*env, bound.names) = (walk.env, walk.names);
        Ok(checked)
    }

    fn subpattern(
        &mut self,
        walk: &mut Walk,
        pattern: &ast::Pattern,
        expected: Expected,
    ) -> Result<Checked> {
        self.any_pattern(walk, pattern, expected, false)
    }

    /// The parts of a pattern whose whole is `expected`.
    fn subpatterns<'p>(
        &mut self,
        walk: &mut Walk,
        parts: impl Iterator<Item = (&'p ast::Pattern, Type)>,
        expected: Expected,
    ) -> Result<(Vec<Pattern>, Vec<Outline>)> {
        parts.map(|(part, ty)| self.subpattern(walk, part, expected.part(ty))).collect()
    }

    /// `is_case` says whether an `exception` pattern can be here.
    fn any_pattern(
        &mut self,
        walk: &mut Walk,
        pattern: &ast::Pattern,
        expected: Expected,
        is_case: bool,
    ) -> Result<Checked> {
        use ast::PatternKind as Ast;
        let span = pattern.span;
        self.check_fuel(span)?;
        let (kind, ty) = match &pattern.kind {
            Ast::Any => (PatternKind::Any, self.instance(expected.ty)),
            Ast::Unpack(module) if module.name == "_" => {
                (PatternKind::Any, self.instance(expected.ty))
            }
            Ast::Variable(name) => self.variable_pattern(walk, name, span, expected, false)?,
            Ast::Unpack(module) => {
                self.variable_pattern(walk, &module.name, module.span, expected, true)?
            }
            Ast::Alias(inner, name) => {
                return self.alias_pattern(walk, inner, name, span, expected);
            }
            Ast::Literal(literal) => {
                let (constant, found) = self.literal(literal);
                self.require(Subject::Pattern, span, found, expected)?;
                (PatternKind::Constant(constant), found)
            }
            Ast::CharRange(low, high) => {
                let found = self.char_type();
                self.require(Subject::Pattern, span, found, expected)?;
                (PatternKind::CharRange(*low, *high), found)
            }
            Ast::Tuple(parts) => return self.tuple_pattern(walk, parts, span, expected),
            Ast::Construct(path, argument) if self.names_format(&walk.env, path, expected.ty) => {
                let (to_parts, ty, parts) = self.format_conversion("parts", span)?;
                self.require(Subject::Pattern, span, ty, expected)?;
                let (argument, parts) = (argument.as_deref(), expected.part(parts));
                let (parts, _) =
                    self.constructor_pattern(walk, path, &[], argument, span, parts)?;
                (PatternKind::View(Box::new(to_parts), Box::new(parts)), ty)
            }
            Ast::Construct(path, argument) => {
                return self.constructor_pattern(
                    walk,
                    path,
                    &[],
                    argument.as_deref(),
                    span,
                    expected,
                );
            }
            Ast::Existential(path, types, argument) => {
                return self.constructor_pattern(walk, path, types, Some(argument), span, expected);
            }
            Ast::Tag(name, argument) => {
                return self.tag_pattern(walk, name, argument.as_deref(), span, expected);
            }
            Ast::Tags(path) => return self.tags_pattern(&walk.env, path, span, expected),
            Ast::Record(fields) => return self.record_pattern(walk, fields, span, expected),
            Ast::Array(elements) => {
                let (ty, element) = self.container_of(Self::array_type, span, expected)?;
                let elements = elements.iter().map(|pattern| (pattern, element));
                (PatternKind::Array(self.subpatterns(walk, elements, expected)?.0), ty)
            }
            Ast::List(elements) => return self.list_pattern(walk, elements, span, expected),
            Ast::Or(all) => return self.alternatives(walk, all, span, expected, is_case),
            Ast::Constraint(inner, annotation) => {
                let written = self.pattern_annotation(&walk.env, annotation)?;
                let found = self.instance(written);
                self.require(Subject::Pattern, span, found, expected)?;
                let annotated = Reason::Annotation(annotation.span).expects(written);
                let (inner, outline) = self.any_pattern(walk, inner, annotated, is_case)?;
                return Ok((inner, Outline::Annotated(Box::new(outline), written)));
            }
            Ast::Lazy(inner) => self.lazy_pattern(walk, inner, span, expected)?,
            Ast::Exception(inner) if is_case => {
                let exn = Reason::Handler.expects(self.exn_type());
                return Ok((self.subpattern(walk, inner, exn)?.0, Outline::Exception));
            }
            Ast::Exception(_) => return Err(PatternProblem::MisplacedException.at(span)),
            Ast::Effect(..) => return Err(PatternProblem::MisplacedEffect.at(span)),
            Ast::Open(path, inner) => {
                let (outer, known) = (walk.env.clone(), walk.types.len());
                let module = self.lookup_module(&outer, path)?;
                self.open(&mut walk.env, module, path.span())?;
                let checked = self.any_pattern(walk, inner, expected, is_case)?;
                walk.env = outer;
                for (name, path) in &walk.types[known..] {
                    walk.env.add(name.clone(), Entry::Type(*path));
                }
                return Ok(checked);
            }
        };
        Ok((Pattern { kind, ty, span }, Outline::Exactly(ty)))
    }

    fn pattern_annotation(&mut self, env: &Env, annotation: &ast::Type) -> Result<Type> {
        let written = self.deeper(|this| this.annotation(env, annotation))?;
        self.generalise_structure(written);
        Ok(written)
    }

    fn variable_pattern(
        &mut self,
        walk: &mut Walk,
        name: &Name,
        span: Span,
        expected: Expected,
        is_module: bool,
    ) -> Result<(PatternKind, Type)> {
        let ty = self.instance(expected.ty);
        Ok((PatternKind::Variable(self.bind_name(walk, name, ty, span, is_module)?), ty))
    }

    fn bind_name(
        &mut self,
        walk: &mut Walk,
        name: &Name,
        ty: Type,
        span: Span,
        is_module: bool,
    ) -> Result<VariableId> {
        if name.starts_with('#') && name[1..].contains('#') {
            return Err(Problem::ReservedOperator(name.clone()).at(span));
        }
        let variable = match walk.shared.iter().rev().find_map(|names| names.get(name)) {
            Some(first) => first.variable,
            None => self.new_variable(name, ty, span),
        };
        walk.insert(name, Occurrence { variable, ty, span, is_module })?;
        Ok(variable)
    }

    /// Requires a pattern to have the generic type `found`, whose variables thereby come to stand
    /// for the parts of what is expected.
    fn take_apart(&mut self, found: Type, span: Span, expected: Expected) -> Result<()> {
        let wanted = self.generic_instance(expected.ty);
        let outcome = self.unify_at(found, wanted, span);
        outcome.map_err(|clash| {
            Problem::Mismatch { subject: Subject::Pattern, found, expected, clash }.at(span)
        })
    }

    /// The type of an array, a list or a lazy value, and what is expected of its contents.
    fn container_of(
        &mut self,
        container: fn(&mut Self, Type) -> Type,
        span: Span,
        expected: Expected,
    ) -> Result<(Type, Type)> {
        let element = self.types.variable(GENERIC);
        let found = self.at_level(GENERIC, |this| container(this, element));
        self.take_apart(found, span, expected)?;
        Ok((self.instance(found), element))
    }

    fn tuple_pattern(
        &mut self,
        walk: &mut Walk,
        parts: &[ast::Pattern],
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let types: Vec<Type> = parts.iter().map(|_| self.types.variable(GENERIC)).collect();
        let found = self.types.add(Shape::Tuple(types[..].into()), GENERIC);
        self.take_apart(found, span, expected)?;
        let (parts, outlines) = self.subpatterns(walk, parts.iter().zip(types), expected)?;
        let ty = self.instance(found);
        Ok((Pattern { kind: PatternKind::Tuple(parts), ty, span }, Outline::Tuple(outlines)))
    }

    fn list_pattern(
        &mut self,
        walk: &mut Walk,
        elements: &[ast::Pattern],
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        // A type may have a `::` and a `[]` of its own.
        if !self.is_plain_list(&walk.env, span, expected.ty)? {
            return self.subpattern(walk, &constructors::spell_out(elements, span), expected);
        }
        let (ty, element) = self.container_of(Self::list_type, span, expected)?;
        let elements = elements.iter().map(|pattern| (pattern, element));
        let (elements, outlines) = self.subpatterns(walk, elements, expected)?;
        let empty = PatternKind::Construct(self.predefined_constructor("[]"), Vec::new());
        let cons = self.predefined_constructor("::");
        let prepend =
            |kind, head| PatternKind::Construct(cons, vec![head, Pattern { kind, ty, span }]);
        let kind = elements.into_iter().rfold(empty, prepend);
        Ok((Pattern { kind, ty, span }, Outline::List(outlines)))
    }

    fn lazy_pattern(
        &mut self,
        walk: &mut Walk,
        inner: &ast::Pattern,
        span: Span,
        expected: Expected,
    ) -> Result<(PatternKind, Type)> {
        let (ty, contents) = self.container_of(Self::lazy_type, span, expected)?;
        let force = self.library_expr("Mlc_lazy", "force", span)?;
        let result = self.instance(contents);
        let forcing = self.arrow_type(Label::None, ty, result);
        self.require(Subject::Pattern, span, force.ty, Expected::inferred(forcing))?;
        let (inner, _) = self.subpattern(walk, inner, expected.part(contents))?;
        Ok((PatternKind::View(Box::new(force), Box::new(inner)), ty))
    }
}

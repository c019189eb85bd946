//! Patterns, and the variables that they bind.

use crate::source::{Name, Span};
use crate::syntax::ast::{self, Label, Path};
use crate::typing::checker::Checker;
use crate::typing::declared::{NameMap, Variant};
use crate::typing::env::{Entry, Env, Value};
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::tree::{Pattern, PatternKind, VariableId};
use crate::typing::types::Type;

/// The variables of a pattern, or of the patterns of one `let`.
#[derive(Default)]
pub struct Bound<'a> {
    variables: NameMap<(VariableId, Span)>,
    /// Inside an alternative of `|`, the variables of the first, which it must bind again.
    shared: Option<&'a NameMap<(VariableId, Span)>>,
    loose_aliases: Vec<(Name, Value)>,
}

impl Bound<'_> {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.variables.values().map(|(variable, _)| *variable)
    }

    fn insert(&mut self, name: &Name, variable: VariableId, span: Span) -> Result<()> {
        let Some((_, first)) = self.variables.insert(name.clone(), (variable, span)) else {
            return Ok(());
        };
        Err(Problem::Duplicate { what: "variable", name: name.clone(), first }.at(span))
    }

    /// Requires the pattern at `span`, whose variables these are, to bind all those of `other`.
    fn check_covers(&self, other: &Bound, span: Span) -> Result<()> {
        match other.variables.iter().find(|(name, _)| !self.variables.contains_key(*name)) {
            Some((name, (_, binder))) => {
                Err(Problem::UnevenAlternatives(name.clone(), *binder).at(span))
            }
            None => Ok(()),
        }
    }
}

impl Checker<'_> {
    /// Checks the pattern of a parameter or a case, and adds its variables to `env`.
    pub(super) fn open_pattern(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        expected: Expected,
    ) -> Result<Pattern> {
        let mut bound = Bound::default();
        let pattern = self.pattern(env, pattern, expected, &mut bound)?;
        for (name, entry) in bound.variables().map(|variable| self.entry_of(variable)) {
            env.add(name, entry);
        }
        for (name, value) in bound.loose_aliases {
            env.add(name, Entry::Value(value));
        }
        Ok(pattern)
    }

    pub(super) fn pattern(
        &mut self,
        env: &Env,
        pattern: &ast::Pattern,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<Pattern> {
        use ast::PatternKind as Ast;
        let (span, ty) = (pattern.span, expected.ty);
        let kind = match &pattern.kind {
            Ast::Any => PatternKind::Any,
            Ast::Variable(name) => PatternKind::Variable(self.bind(name, ty, span, bound)?),
            Ast::Alias(inner, name) => {
                let inner = self.pattern(env, inner, expected, bound)?;
                let variable = self.bind(&name.name, inner.ty, name.span, bound)?;
                let loose = self.loose_alias(&inner, variable);
                bound.loose_aliases.extend(loose.map(|value| (name.name.clone(), value)));
                PatternKind::Alias(Box::new(inner), variable)
            }
            Ast::Literal(literal) => {
                let (constant, found) = self.predefined.literal(literal);
                self.require(Subject::Pattern, span, found, expected)?;
                PatternKind::Constant(constant)
            }
            Ast::CharRange(low, high) => {
                self.require(Subject::Pattern, span, self.predefined.char, expected)?;
                PatternKind::CharRange(*low, *high)
            }
            Ast::Tuple(parts) => {
                let types = self.tuple_parts(parts.len(), Subject::Pattern, span, expected)?;
                PatternKind::Tuple(self.patterns(env, parts.iter().zip(types), expected, bound)?)
            }
            Ast::Construct(path, argument) => {
                self.constructor_pattern(env, path, argument.as_deref(), span, expected, bound)?
            }
            Ast::Record(fields) => self.record_pattern(env, fields, span, expected, bound)?,
            Ast::Array(elements) | Ast::List(elements) => {
                let (is_array, element) =
                    (matches!(pattern.kind, Ast::Array(_)), self.fresh_type());
                let found =
                    if is_array { self.array_type(element) } else { self.list_type(element) };
                self.require(Subject::Pattern, span, found, expected)?;
                let elements = elements.iter().map(|pattern| (pattern, element));
                let elements = self.patterns(env, elements, expected, bound)?;
                if is_array {
                    PatternKind::Array(elements)
                } else {
                    self.list_pattern(elements, ty, span)
                }
            }
            Ast::Or(alternatives) => {
                let alternatives = alternatives.iter().map(|pattern| (pattern, expected));
                PatternKind::Or(self.alternatives(env, alternatives, bound)?)
            }
            Ast::Constraint(inner, annotation) => {
                let written = self.written_type(env, annotation)?;
                self.require(Subject::Pattern, span, written, expected)?;
                let annotated = Reason::Annotation(annotation.span).expects(written);
                return self.pattern(env, inner, annotated, bound);
            }
            Ast::Lazy(inner) => {
                let force = self.library_expr("Mlc_lazy", "force", span)?;
                let (suspension, result) = self.split_arrow(force.ty, &Label::None, span)?;
                self.require(Subject::Pattern, span, suspension, expected)?;
                let inner = self.pattern(env, inner, expected.part(result), bound)?;
                PatternKind::Lazy(Box::new(force), Box::new(inner))
            }
            Ast::Exception(_) => return Err(Problem::MisplacedExceptionPattern.at(span)),
            Ast::Open(path, inner) => {
                let mut env = env.clone();
                env.open(self.lookup_module(&env, path)?.into_structure(path.span())?);
                return self.pattern(&env, inner, expected, bound);
            }
        };
        Ok(Pattern { kind, ty, span })
    }

    /// The parts of a pattern whose whole is `expected`.
    fn patterns<'p>(
        &mut self,
        env: &Env,
        parts: impl Iterator<Item = (&'p ast::Pattern, Type)>,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<Vec<Pattern>> {
        parts.map(|(part, ty)| self.pattern(env, part, expected.part(ty), bound)).collect()
    }

    fn bind(&mut self, name: &Name, ty: Type, span: Span, bound: &mut Bound) -> Result<VariableId> {
        let variable = match bound.shared.and_then(|shared| shared.get(name)) {
            Some(&(variable, first)) => {
                let expected = Reason::Alternative(first).expects(self.variables[variable].ty);
                self.require(Subject::Pattern, span, ty, expected)?;
                variable
            }
            None => self.new_variable(name, ty, span),
        };
        bound.insert(name, variable, span)?;
        Ok(variable)
    }

    /// Checks patterns that must all bind the same variables.
    pub(super) fn alternatives<'p>(
        &mut self,
        env: &Env,
        mut alternatives: impl Iterator<Item = (&'p ast::Pattern, Expected)>,
        bound: &mut Bound,
    ) -> Result<Vec<Pattern>> {
        let Some((first, expected)) = alternatives.next() else { return Ok(Vec::new()) };
        let mut in_first = Bound { shared: bound.shared, ..Bound::default() };
        let mut checked = vec![self.pattern(env, first, expected, &mut in_first)?];
        for (other, expected) in alternatives {
            let mut in_other = Bound { shared: Some(&in_first.variables), ..Bound::default() };
            checked.push(self.pattern(env, other, expected, &mut in_other)?);
            in_other.check_covers(&in_first, other.span)?;
            in_first.check_covers(&in_other, first.span)?;
        }
        for (name, &(variable, span)) in &in_first.variables {
            bound.insert(name, variable, span)?;
        }
        Ok(checked)
    }

    fn list_pattern(&self, elements: Vec<Pattern>, ty: Type, span: Span) -> PatternKind {
        let empty = PatternKind::Construct(self.predefined_constructor("[]"), Vec::new());
        let cons = self.predefined_constructor("::");
        let prepend =
            |kind, head| PatternKind::Construct(cons, vec![head, Pattern { kind, ty, span }]);
        elements.into_iter().rev().fold(empty, prepend)
    }

    fn constructor_pattern(
        &mut self,
        env: &Env,
        path: &Path,
        argument: Option<&ast::Pattern>,
        span: Span,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<PatternKind> {
        let variant = self.choose_constructor(env, path, expected)?;
        let arity = variant.arguments.len();
        let arguments = match argument {
            Some(any @ ast::Pattern { kind: ast::PatternKind::Any, .. }) => vec![any; arity],
            Some(ast::Pattern { kind: ast::PatternKind::Tuple(parts), .. }) if arity > 1 => {
                parts.iter().collect()
            }
            _ => argument.into_iter().collect(),
        };
        let types = self.constructor_arguments(
            &variant,
            arguments.len(),
            Subject::Pattern,
            span,
            expected,
        )?;
        let mut fields = self.patterns(env, arguments.into_iter().zip(types), expected, bound)?;
        Ok(match fields.pop_if(|_| variant.inline_record.is_some()) {
            Some(record) => self.test_constructor(record, &variant).kind,
            None => PatternKind::Construct(variant.id.get(), fields),
        })
    }

    /// An inline record is its variant, so the pattern for the `record` must test the constructor.
    fn test_constructor(&mut self, record: Pattern, variant: &Variant) -> Pattern {
        let Pattern { kind, ty, span } = record;
        let mut tested = |kind| self.test_constructor(Pattern { kind, ty, span }, variant);
        let kind = match kind {
            PatternKind::Variable(it) => PatternKind::Alias(Box::new(tested(PatternKind::Any)), it),
            PatternKind::Alias(inner, it) => PatternKind::Alias(Box::new(tested(inner.kind)), it),
            PatternKind::Or(all) => {
                PatternKind::Or(all.into_iter().map(|it| tested(it.kind)).collect())
            }
            PatternKind::Any => {
                let types =
                    variant.contents().into_iter().map(|field| self.types.specialise(field, ty));
                let fields = types.map(|ty| Pattern { kind: PatternKind::Any, ty, span });
                PatternKind::Construct(variant.id.get(), fields.collect())
            }
            fields => fields,
        };
        Pattern { kind, ty, span }
    }

    fn record_pattern(
        &mut self,
        env: &Env,
        given: &[(Path, ast::Pattern)],
        span: Span,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<PatternKind> {
        let paths: Vec<_> = given.iter().map(|(path, _)| path).collect();
        let record = self.choose_record(env, &paths, expected.ty, false)?;
        let (found, types) = self.record_instance(&record);
        self.require(Subject::Pattern, span, found, expected)?;
        let any = |&ty| Pattern { kind: PatternKind::Any, ty, span };
        let mut fields: Vec<_> = types.iter().map(any).collect();
        for (path, pattern) in given {
            let index = self.field_index(env, &record, path)?;
            fields[index] = self.pattern(env, pattern, expected.part(types[index]), bound)?;
        }
        Ok(PatternKind::Construct(record.id.get(), fields))
    }
}

//! `let` and `let rec`, which is where types become polymorphic.
//!
//! The value is checked one level deeper than the `let`. Unification lowers a variable's level when
//! it meets something older, so those that are still deep afterwards belong to the value alone.
//!
//! ```ocaml
//! fun x ->                  (* x : 'a, at level 1 *)
//!   let pair y = (x, y)     (* y : 'b, at level 2 *)
//!   in ..                   (* only 'b is generalised: pair : 'b. 'b -> 'a * 'b *)
//! ```

use super::build::block;
use super::expression::with_type;
use super::pattern::{Bound, contains, has_tags};
use crate::core::{Binding, Expr, Pattern, PatternKind, Statement, VariableId};
use crate::diagnostic::Warning;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::exhaustiveness::{Arm, Matching};
use crate::typing::types::{GENERIC, Type};

/// The left side of a binding.
struct Head {
    pattern: Pattern,
    /// What the value must be. Its type is never generic.
    expected: Expected,
    /// An annotation `'a. t` or `type a. t`, and what its variables are in the expected type.
    quantified: Option<(Expected, Vec<Type>)>,
}

impl Checker<'_> {
    /// The statements that a `let` of a structure or a class becomes, and the variables that it binds.
    pub fn let_bindings(
        &mut self,
        env: &mut Env,
        definition: &ast::Let,
    ) -> Result<(Vec<Statement>, Vec<VariableId>)> {
        let mut bound = Bound::refusing_existentials("in a top-level `let`");
        let statements = self.bindings(env, definition, &mut bound, true)?;
        if let Some((name, _)) = bound.modules.first() {
            return Err(Problem::MisplacedUnpacking.at(name.span));
        }
        self.bind_variables(env, &bound.variables);
        Ok((statements, bound.variables))
    }

    pub(super) fn local_bindings(
        &mut self,
        env: &mut Env,
        definition: &ast::Let,
        output: &mut Vec<Statement>,
    ) -> Result<Vec<VariableId>> {
        let mut bound = match &definition.bindings[..] {
            _ if definition.is_recursive => Bound::refusing_existentials("in a `let rec`"),
            [_, _, ..] => Bound::refusing_existentials("in a `let` that has an `and`"),
            [only] if only.attributes.0.is_empty() && may_refine(&only.pattern) => {
                let mut bound = Bound::default();
                let binding = self.refining_binding(env, only, &mut bound)?;
                self.watch_case(&binding.pattern);
                output.push(Statement::Let(Binding { span: definition.span, ..binding }));
                self.bind_pattern(env, &bound, output)?;
                return Ok(bound.variables);
            }
            _ => Bound::refusing_existentials("in a `let` that has an attribute"),
        };
        output.extend(self.bindings(env, definition, &mut bound, false)?);
        self.bind_pattern(env, &bound, output)?;
        Ok(bound.variables)
    }

    /// A `let` whose pattern may have a GADT's constructor is checked as a `match` is, value first.
    fn refining_binding(
        &mut self,
        env: &mut Env,
        binding: &ast::Binding,
        bound: &mut Bound,
    ) -> Result<Binding> {
        let (level, equations) = (self.context.level, self.context.equations.size());
        let value = self.at_level(level + 2, |this| {
            let unknown = Expected::inferred(this.fresh_type());
            this.bound_value(env, binding, unknown)
        })?;
        self.restrict(&value, value.ty);
        let (variables, matched) = (self.variables.len(), self.duplicate(value.ty));
        bound.scope = Some(self.new_scope());
        let expected = Reason::Scrutinee(value.span).expects(matched);
        let pattern =
            self.deeper(|this| this.let_pattern(env, &binding.pattern, expected, bound))?;
        self.check_escape(matched, level, pattern.span)?;
        if self.context.equations.size() > equations {
            self.context.variables_before_equations = variables;
        }
        let mut generics = Vec::new();
        self.generalise_into(value.ty, &mut generics);
        self.generalise_variables(&bound.variables);
        self.check_binding(&pattern, matched)?;
        Ok(Binding { pattern, value, generics, span: binding.span })
    }

    fn let_pattern(
        &mut self,
        env: &mut Env,
        written: &ast::Pattern,
        expected: Expected,
        bound: &mut Bound,
    ) -> Result<Pattern> {
        let pattern = self.pattern(env, written, expected, bound)?;
        if has_tags(written) {
            self.close_variants(&[&pattern])?;
            self.finalise_variants(&pattern)?;
        }
        Ok(pattern)
    }

    /// Warns if the one pattern of a `let` or a parameter can fail.
    pub fn check_binding(&mut self, pattern: &Pattern, ty: Type) -> Result<()> {
        let arm = Arm { pattern, has_guard: false, is_refutation: false };
        self.check_cases(&[arm], ty, pattern.span, Matching::Binding)
    }

    fn bindings(
        &mut self,
        env: &Env,
        definition: &ast::Let,
        bound: &mut Bound,
        is_item: bool,
    ) -> Result<Vec<Statement>> {
        let written = &definition.bindings[..];
        let (heads, values) = self.deeper(|this| -> Result<_> {
            let mut heads: Vec<Head> =
                written.iter().map(|it| this.head(env, it, bound)).collect::<Result<_>>()?;
            let mut inner = env.clone();
            if definition.is_recursive {
                written
                    .iter()
                    .zip(&mut heads)
                    .try_for_each(|(it, head)| this.foresee(env, it, head))?;
                this.bind_variables(&mut inner, &bound.variables);
            }
            let mut values = Vec::with_capacity(heads.len());
            for (binding, head) in written.iter().zip(&heads) {
                let (mut inner, mut unpacking) = (inner.clone(), Vec::new());
                if definition.is_recursive {
                    this.bind_modules(&mut inner, bound, &mut unpacking)?;
                }
                let value = this.bound_value(&inner, binding, head.expected)?;
                values.push(block(unpacking, value, binding.value.span));
            }
            Ok((heads, values))
        })?;
        heads.iter().zip(&values).for_each(|(head, value)| self.restrict(value, head.expected.ty));
        let mut generics = Vec::new();
        for head in &heads {
            self.check_size(head.expected.ty, head.pattern.span)?;
            self.generalise_into(head.expected.ty, &mut generics);
        }
        self.generalise_variables(&bound.variables);
        if definition.is_recursive {
            self.watch_recursion(&bound.variables, !is_item);
        }
        let mut bindings = Vec::with_capacity(heads.len());
        for ((Head { pattern, expected, quantified }, value), binding) in
            heads.into_iter().zip(values).zip(written)
        {
            if let Some((annotation, variables)) = quantified {
                self.check_generality(&value, expected.ty, &variables, annotation)?;
            }
            self.check_binding(&pattern, expected.ty)?;
            if !is_item && !definition.is_recursive {
                self.watch(pattern.variables(), Warning::UnusedVariable);
            }
            if matches!(binding.pattern.kind, ast::PatternKind::Any) && binding.annotation.is_none()
            {
                self.drop_value(&binding.value, value.ty, false);
            }
            let generics = match written.len() > 1 && !definition.is_recursive {
                true => self.generic_variables(expected.ty),
                false => generics.clone(),
            };
            self.types.fuel.spend(generics.len());
            self.check_fuel(binding.span)?;
            bindings.push(Binding { pattern, value, generics, span: binding.pattern.span });
        }
        if !definition.is_recursive {
            return Ok(bindings.into_iter().map(Statement::Let).collect());
        }
        self.check_let_rec(&bindings)?;
        Ok(vec![Statement::LetRec(bindings)])
    }

    fn generic_variables(&mut self, ty: Type) -> Vec<Type> {
        let mut variables = self.types.free_variables(&[ty]);
        variables.retain(|&variable| self.types.level(variable) == GENERIC);
        variables
    }

    fn head(&mut self, env: &Env, binding: &ast::Binding, bound: &mut Bound) -> Result<Head> {
        let (written, mut env) = (&binding.pattern, env.clone());
        match binding.annotation.as_deref() {
            None => {
                let unknown = Expected::inferred(self.fresh_type());
                let pattern = self.let_pattern(&mut env, written, unknown, bound)?;
                let reason = match &written.kind {
                    ast::PatternKind::Constraint(_, ty) => Reason::Annotation(ty.span),
                    _ if self.types.is_variable(unknown.ty) => Reason::Inferred,
                    _ => Reason::Pattern(written.span),
                };
                Ok(Head { pattern, expected: reason.expects(unknown.ty), quantified: None })
            }
            Some(scheme) if scheme.variables.is_empty() => {
                let annotation = self.annotated_type(&env, &scheme.body)?;
                let pattern = self.let_pattern(&mut env, written, annotation, bound)?;
                let expected = Expected { ty: self.instance(annotation.ty), ..annotation };
                Ok(Head { pattern, expected, quantified: None })
            }
            Some(scheme) => {
                let annotation = Reason::Annotation(scheme.body.span)
                    .expects(self.scheme_annotation(&env, scheme)?);
                // It is polymorphic at once, so its own body can use it at any type.
                let general = self.deeper(|this| this.instance_poly_named(annotation.ty));
                self.generalise(general);
                let (variables, ty) = self.instance_poly(annotation.ty, true);
                let pattern =
                    self.pattern(&mut env, written, annotation.reason.expects(ty), bound)?;
                if let PatternKind::Variable(variable) = pattern.kind {
                    self.variables[variable].ty = general;
                    self.stored_types.push((variable, ty));
                }
                Ok(Head {
                    pattern,
                    expected: annotation.reason.expects(ty),
                    quantified: Some((annotation, variables)),
                })
            }
        }
    }

    /// Gives a recursive variable as much of its type as its text shows.
    fn foresee(&mut self, env: &Env, binding: &ast::Binding, head: &mut Head) -> Result<()> {
        match &head.pattern.kind {
            PatternKind::Variable(_) => {}
            PatternKind::Alias(inner, variable) if matches!(inner.kind, PatternKind::Any) => {
                head.pattern.kind = PatternKind::Variable(*variable);
            }
            _ => return Err(Problem::RecursivePattern.at(binding.pattern.span)),
        }
        if binding.annotation.is_none() && self.types.is_variable(head.expected.ty) {
            let outline = self.outline_of_value(env, &binding.value)?;
            self.require(Subject::Expression, head.pattern.span, outline, head.expected)?;
        }
        Ok(())
    }

    fn bound_value(
        &mut self,
        env: &Env,
        binding: &ast::Binding,
        expected: Expected,
    ) -> Result<Expr> {
        let unfinished = self.inference.unfinished.len();
        let mut bare = &binding.value;
        while let ast::ExprKind::NewType(_, inner) | ast::ExprKind::Constraint(inner, _) =
            &bare.kind
        {
            bare = inner;
        }
        if let (ast::PatternKind::Variable(name), ast::ExprKind::Function(_)) =
            (&binding.pattern.kind, &bare.kind)
        {
            self.inference.unfinished.push((name.clone(), binding.pattern.span));
        }
        let value =
            self.within(self.context.clone(), |this| match binding.annotation.as_deref() {
                Some(scheme) if scheme.is_locally_abstract || scheme.variables.is_empty() => {
                    this.abstracted(env, &scheme.variables, &scheme.body, &binding.value, expected)
                }
                _ => this.check(env, &binding.value, expected),
            })?;
        self.inference.unfinished.truncate(unfinished);
        Ok(value)
    }

    /// Checks `fun (type names) -> (value : annotation)`.
    pub fn abstracted(
        &mut self,
        env: &Env,
        names: &[ast::Ident],
        annotation: &ast::Type,
        value: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        let [name, names @ ..] = names else {
            return self.annotated(env, value, annotation, expected);
        };
        let (value, ty) = self.with_new_type(env, name, |this, env| {
            let unknown = Expected::inferred(this.fresh_type());
            this.abstracted(env, names, annotation, value, unknown).map(with_type)
        })?;
        self.conform(Subject::Expression, Expr { ty, ..value }, expected)
    }
}

/// Whether `pattern` has a constructor that could be a GADT's.
fn may_refine(pattern: &ast::Pattern) -> bool {
    contains(pattern, |kind| match kind {
        ast::PatternKind::Construct(path, _) => path.last.name != "()",
        ast::PatternKind::Existential(..) | ast::PatternKind::List(_) => true,
        _ => false,
    })
}

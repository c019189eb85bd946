//! What `'a` means in a written type.
//!
//! In expressions, one `'a` is shared by a whole item of a structure. But it stays private to each
//! written type until that has been read, since it may turn out to belong under a
//! quantifier, as `'o` does in `'a. (< get : 'a; .. > as 'o) -> 'o`.

use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident, TypeKind};
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::env::Env;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::errors::{Expected, Problem, Result, Subject};
use crate::typing::types::{Level, Shape, Type, TypeList};
use rustc_hash::{FxHashMap, FxHashSet};

/// The variables that are in scope.
pub struct TypeVariables {
    pub named: NameMap<Type>,
    /// The level that a variable gets at its first mention.
    level: Level,
}

impl TypeVariables {
    pub fn open(level: Level) -> Self {
        Self { named: NameMap::default(), level }
    }
}

/// What becomes of the variables that are not in scope.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NewVariables {
    #[default]
    Allowed,
    Refused,
    /// They are quantified, as in the type of a virtual method.
    Universal,
}

impl NewVariables {
    pub fn refused_if(is_closed: bool) -> Self {
        if is_closed { Self::Refused } else { Self::Allowed }
    }
}

/// The state of reading one written type.
#[derive(Default)]
pub(super) struct Reading {
    policy: NewVariables,
    private: NameMap<(Type, Span)>,
    /// Those of the enclosing `'a 'b.`, innermost last.
    quantified: Vec<Quantified>,
    /// The variables that end the enclosing polymorphic variants.
    pub enclosing_rows: Vec<Type>,
    pub created: Vec<Type>,
}

struct Quantified {
    name: Name,
    /// Whether it is written `a`, after `type a.`.
    is_type_name: bool,
    variable: Type,
    /// The ends of the variants that mention it. They must be quantified along with it.
    rows: Vec<Type>,
}

/// Variables that have yet to be tied to those of the same names in scope.
#[must_use]
pub struct Pending(Vec<(Type, Type, Span)>);

impl Reading {
    fn quantified(&mut self, name: &Name, is_type_name: bool) -> Option<Type> {
        let is_it = |it: &&mut Quantified| it.name == *name && it.is_type_name == is_type_name;
        let found = self.quantified.iter_mut().rfind(is_it)?;
        found.rows.extend(&self.enclosing_rows);
        Some(found.variable)
    }

    fn variable(&mut self, name: &Name) -> Option<Type> {
        self.quantified(name, false).or(self.private.get(name).map(|(ty, _)| *ty))
    }

    pub fn local_type(&mut self, path: &ast::TypePath) -> Option<Type> {
        if path.module.is_some() { None } else { self.quantified(&path.last.name, true) }
    }
}

impl Checker<'_> {
    pub fn with_type_variables<T>(
        &mut self,
        variables: TypeVariables,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.type_variables, variables);
        let result = check(self);
        self.type_variables = outer;
        result
    }

    /// Runs `check` with the variables that are in scope. Those that it adds are its own.
    pub fn with_local_type_variables<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let named = self.type_variables.named.clone();
        self.with_type_variables(TypeVariables { named, level: self.context.level }, check)
    }

    /// Runs `read` with no variable in scope but the `listed` ones, and tells it if there are any.
    pub fn with_own_variables<T>(
        &mut self,
        listed: &[Ident],
        read: impl FnOnce(&mut Self, bool) -> Result<T>,
    ) -> Result<T> {
        let mut scope = TypeVariables::open(self.context.level);
        for Ident { name, .. } in listed {
            scope.named.insert(name.clone(), self.new_type(Shape::Variable(Some(name.clone()))));
        }
        let variables = scope.named.clone();
        let result = self.with_type_variables(scope, |this| read(this, !listed.is_empty()))?;
        let mut seen = FxHashSet::default();
        for Ident { name, span } in listed {
            let variable = self.types.identity(variables[name]);
            if !self.types.is_variable(variable) || !seen.insert(variable) {
                return Err(DeclarationProblem::NotUniversal(name.clone(), variable).at(*span));
            }
        }
        Ok(result)
    }

    /// Brings the parameters of a declaration into scope.
    pub fn type_parameters(&mut self, parameters: &[ast::TypeParameter]) -> Result<Vec<Type>> {
        let (mut variables, mut seen) = (Vec::new(), FxHashMap::default());
        self.types.fuel.spend_on_searches(parameters.len(), parameters.len());
        for ast::TypeParameter { name, span, .. } in parameters {
            self.check_fuel(*span)?;
            let shape = Shape::Variable(Some(name.clone().unwrap_or("_".into())));
            let variable = self.types.add(shape, self.type_variables.level);
            variables.push(variable);
            let Some(name) = name else { continue };
            check_variable_name(name, *span)?;
            if let Some(first) = seen.insert(name, *span) {
                let name = format!("'{name}").into();
                return Err(Problem::Duplicate { what: "parameter", name, first }.at(*span));
            }
            self.type_variables.named.insert(name.clone(), variable);
        }
        Ok(variables)
    }

    pub(super) fn read_whole(
        &mut self,
        policy: NewVariables,
        read: impl FnOnce(&mut Self, &mut Reading) -> Result<Type>,
    ) -> Result<Type> {
        let mut reading = Reading { policy, ..Reading::default() };
        let ty = read(self, &mut reading)?;
        let pending = self.publish(&reading)?;
        self.connect(pending)?;
        Ok(ty)
    }

    /// A type whose variables are its own until it is connected.
    pub fn delayed_annotation(&mut self, env: &Env, ty: &ast::Type) -> Result<(Type, Pending)> {
        let mut reading = Reading::default();
        let ty = self.read_type(env, ty, &mut reading)?;
        Ok((ty, self.publish(&reading)?))
    }

    pub fn connect(&mut self, pending: Pending) -> Result<()> {
        pending.0.into_iter().try_for_each(|(private, shared, span)| {
            self.require(Subject::Annotation, span, private, Expected::inferred(shared))
        })
    }

    /// A method's type, which is polymorphic in the variables that are not in scope.
    pub fn quantified_annotation(&mut self, env: &Env, scheme: &ast::Scheme) -> Result<Type> {
        if !scheme.variables.is_empty() {
            return self.method_annotation(env, scheme);
        }
        let mut reading = Reading { policy: NewVariables::Universal, ..Reading::default() };
        let body = self.deeper(|this| this.read_type(env, &scheme.body, &mut reading))?;
        reading.private.retain(|name, _| self.type_variables.named.contains_key(name));
        let pending = self.publish(&reading)?;
        self.connect(pending)?;
        self.quantify(body, TypeList::new(), &reading.created, scheme.body.span)
    }

    /// Brings the new names into scope.
    fn publish(&mut self, reading: &Reading) -> Result<Pending> {
        let mut pending = Vec::new();
        for (name, &(ty, span)) in &reading.private {
            // A name stays private if its type means nothing outside, as in `type a. (a t as 's)`.
            let level = self.type_variables.level;
            if self.check_universals(ty).is_err()
                || self.attempt(|this| this.lower(ty, level)).is_err()
            {
                continue;
            }
            if !self.type_variables.named.contains_key(name) {
                if reading.policy == NewVariables::Refused && self.types.is_variable(ty) {
                    let name = format!("'{name}").into();
                    return Err(DeclarationProblem::UnboundVariable(name).at(span));
                }
                let shared = self.types.variable(self.type_variables.level);
                self.type_variables.named.insert(name.clone(), shared);
            }
            pending.push((ty, self.type_variables.named[name], span));
        }
        Ok(Pending(pending))
    }

    pub(super) fn read_wildcard(&mut self, span: Span, reading: &mut Reading) -> Result<Type> {
        match reading.policy {
            NewVariables::Refused => Err(DeclarationProblem::UnboundVariable("_".into()).at(span)),
            _ => Ok(self.written_variable(None, reading)),
        }
    }

    pub(super) fn written_variable(&mut self, name: Option<Name>, reading: &mut Reading) -> Type {
        let variable = self.new_type(Shape::Variable(name));
        reading.created.push(variable);
        variable
    }

    pub(super) fn read_variable(
        &mut self,
        name: &Name,
        span: Span,
        reading: &mut Reading,
    ) -> Result<Type> {
        check_variable_name(name, span)?;
        if reading.quantified.iter().any(|it| it.is_type_name && it.name == *name) {
            return Err(DeclarationProblem::ReservedVariable(name.clone()).at(span));
        }
        Ok(reading.variable(name).unwrap_or_else(|| {
            let variable = self.written_variable(Some(name.clone()), reading);
            reading.private.insert(name.clone(), (variable, span));
            variable
        }))
    }

    pub(super) fn read_alias(
        &mut self,
        env: &Env,
        aliased: &ast::Type,
        alias: &Ident,
        reading: &mut Reading,
    ) -> Result<Type> {
        let known = reading.variable(&alias.name);
        let variable = known.unwrap_or_else(|| self.fresh_type());
        if known.is_none() {
            reading.private.insert(alias.name.clone(), (variable, aliased.span.to(alias.span)));
        }
        let ty = match &aliased.kind {
            TypeKind::Variant(variant) => {
                self.read_variant(env, variant, known.is_some(), reading)?
            }
            _ => self.read_type(env, aliased, reading)?,
        };
        let span = aliased.span.to(alias.span);
        self.require(Subject::Annotation, span, ty, Expected::inferred(variable))?;
        let node = self.types.identity(ty);
        if let Shape::Variable(None) = self.types.shape(node) {
            self.types.set_shape(node, Shape::Variable(Some(alias.name.clone())));
        }
        Ok(ty)
    }

    pub(super) fn read_poly(
        &mut self,
        env: &Env,
        scheme: &ast::Scheme,
        reading: &mut Reading,
    ) -> Result<Type> {
        if scheme.variables.is_empty() {
            let body = self.read_type(env, &scheme.body, reading)?;
            return Ok(self.new_type(Shape::Poly(body, TypeList::new())));
        }
        let outer_count = reading.quantified.len();
        self.types.fuel.spend_on_searches(scheme.variables.len(), scheme.variables.len());
        let body = self.deeper(|this| {
            for Ident { name, .. } in &scheme.variables {
                let variable = this.new_type(Shape::Variable(Some(name.clone())));
                let (name, is_type_name) = (name.clone(), scheme.is_locally_abstract);
                reading.quantified.push(Quantified { name, is_type_name, variable, rows: vec![] });
            }
            this.read_type(env, &scheme.body, reading)
        })?;
        let (mut universals, mut rows) = (TypeList::new(), Vec::new());
        for (quantified, written) in reading.quantified.drain(outer_count..).zip(&scheme.variables)
        {
            let variable = self.types.identity(quantified.variable);
            if !self.make_universal(variable) {
                let problem = DeclarationProblem::NotUniversal(quantified.name, variable);
                return Err(problem.at(written.span));
            }
            universals.push(variable);
            rows.extend(quantified.rows);
        }
        self.quantify(body, universals, &rows, scheme.body.span)
    }

    /// Does so if `ty` is a variable that nothing at the current level mentions.
    fn make_universal(&mut self, ty: Type) -> bool {
        match self.types.shape(ty) {
            Shape::Variable(name) if self.types.level(ty) > self.context.level => {
                self.types.set_shape(ty, Shape::Universal(name.clone()));
                true
            }
            _ => false,
        }
    }

    /// `body`, which was read one level deeper, under its `universals` and any of the `candidates`
    /// that can join them.
    fn quantify(
        &mut self,
        body: Type,
        mut universals: TypeList,
        candidates: &[Type],
        span: Span,
    ) -> Result<Type> {
        for &candidate in candidates {
            if self.make_universal(candidate) {
                universals.push(self.types.resolve(candidate));
            }
        }
        let parts = self.types.reachable(&[body]);
        parts.iter().for_each(|&part| self.fix_if_universal(part));
        universals.retain(|universal| parts.contains(universal));
        let poly = self.types.add(Shape::Poly(body, universals), self.context.level + 1);
        let outcome = self.lower(poly, self.context.level);
        outcome.map_err(|clash| Problem::escape(Subject::Annotation, poly, clash).at(span))?;
        Ok(poly)
    }
}

/// Messages use such names for weak variables.
fn check_variable_name(name: &Name, span: Span) -> Result<()> {
    match name.starts_with('_') {
        true => Err(DeclarationProblem::InvalidVariableName(name.clone()).at(span)),
        false => Ok(()),
    }
}

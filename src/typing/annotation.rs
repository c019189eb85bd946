//! From the types that the programmer writes to the checker's own.

use super::checker::Checker;
use super::declared::NameMap;
use super::env::{Entry, Env};
use super::errors::{Expected, Problem, Result, Subject};
use super::types::{DeclarationId, GENERIC, Level, Shape, Type};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Label, TypeKind};

/// What `'a` means. In expressions, one `'a` is shared by a whole item of a structure.
pub struct TypeVariables {
    pub named: NameMap<Type>,
    /// The level of a variable at its first mention. A type declaration allows no new ones.
    level: Option<Level>,
}

impl TypeVariables {
    pub fn open(level: Level) -> Self {
        Self { named: NameMap::default(), level: Some(level) }
    }

    pub fn closed(named: NameMap<Type>) -> Self {
        Self { named, level: None }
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

    /// The type of a `val` or an `external`, in which every variable is generic.
    pub fn written_scheme(&mut self, env: &Env, ty: &ast::Type) -> Result<Type> {
        self.with_type_variables(TypeVariables::open(GENERIC), |this| this.written_type(env, ty))
    }

    pub fn written_type(&mut self, env: &Env, ty: &ast::Type) -> Result<Type> {
        Ok(match &ty.kind {
            TypeKind::Any => match self.type_variables.level {
                Some(level) => self.types.variable(level.max(self.context.level)),
                None => return Err(Problem::UnboundTypeVariable("_".into()).at(ty.span)),
            },
            TypeKind::Variable(name) => self.type_variable(name, ty.span)?,
            TypeKind::Arrow(label, parameter, result) => {
                let mut parameter = self.written_type(env, parameter)?;
                if let Label::Optional(_) = label {
                    parameter = self.option_type(parameter);
                }
                let result = self.written_type(env, result)?;
                self.types.arrow(label.clone(), parameter, result)
            }
            TypeKind::Tuple(parts) => {
                let parts = self.written_types(env, parts)?;
                self.types.tuple(&parts)
            }
            TypeKind::Named(path, arguments) => {
                let entry = self.lookup_type(env, path)?;
                let arguments = match (&entry, &arguments[..]) {
                    // One `_` stands for all the arguments.
                    (&Entry::Type(id), [any @ ast::Type { kind: TypeKind::Any, .. }]) => {
                        let arity = self.types.source(id).arity.max(1);
                        (0..arity).map(|_| self.written_type(env, any)).collect::<Result<_>>()?
                    }
                    _ => self.written_types(env, arguments)?,
                };
                let (expected, declared) = match entry {
                    Entry::Type(id) if self.types.source(id).arity == arguments.len() => {
                        return Ok(self.named_at(id, &arguments, ty.span));
                    }
                    Entry::LocalType(local) if arguments.is_empty() => return Ok(local),
                    Entry::Type(id) => (self.types.source(id).arity, self.types.source(id).span),
                    _ => (0, None),
                };
                let (name, given) = (path.last.name.clone(), arguments.len());
                return Err(Problem::TypeArity { name, expected, given, declared }.at(ty.span));
            }
            TypeKind::Alias(aliased, name) => {
                let aliased = self.written_type(env, aliased)?;
                if self.type_variables.level.is_none() {
                    self.type_variables.named.entry(name.name.clone()).or_insert(aliased);
                }
                let variable = self.type_variable(&name.name, name.span)?;
                self.require(Subject::Annotation, ty.span, aliased, Expected::inferred(variable))?;
                aliased
            }
        })
    }

    /// The library writes `t` inside `Int64`, but its users know that type as `int64`.
    fn named_at(&mut self, id: DeclarationId, arguments: &[Type], span: Span) -> Type {
        let is_primitive = |ty: &Type| {
            self.types.head(*ty).is_some_and(|head| self.types.source(head).span.is_none())
        };
        match self.types.source(id).manifest.filter(is_primitive) {
            Some(primitive)
                if arguments.is_empty() && self.is_library(span) && !self.context.is_repeat =>
            {
                primitive
            }
            _ => self.types.named(id, arguments),
        }
    }

    pub fn written_types(&mut self, env: &Env, types: &[ast::Type]) -> Result<Vec<Type>> {
        types.iter().map(|ty| self.written_type(env, ty)).collect()
    }

    fn type_variable(&mut self, name: &Name, span: Span) -> Result<Type> {
        if let Some(&known) = self.type_variables.named.get(name) {
            return Ok(known);
        }
        let Some(level) = self.type_variables.level else {
            return Err(Problem::UnboundTypeVariable(format!("'{name}").into()).at(span));
        };
        let variable = self.types.add(Shape::Variable(Some(name.clone())), level);
        self.type_variables.named.insert(name.clone(), variable);
        Ok(variable)
    }
}

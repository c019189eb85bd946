//! From the types that the programmer writes to the checker's own.

mod rows;
mod variables;

pub use variables::TypeVariables;

use super::checker::Checker;
use super::declared::TypeDeclaration;
use super::env::{Env, Namespace};
use super::errors::declarations::DeclarationProblem;
use super::errors::{Expected, Result, Subject, check_distinct};
use super::types::{GENERIC, Package, Path, Shape, Type};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Label, TypeKind};
use itertools::Itertools;
use std::rc::Rc;
use variables::{NewVariables, Reading};

impl Checker<'_> {
    /// A type in an expression or a pattern.
    pub fn annotation(&mut self, env: &Env, ty: &ast::Type) -> Result<Type> {
        self.read_whole(NewVariables::Allowed, |this, reading| this.read_type(env, ty, reading))
    }

    /// A `Poly` if `scheme` has variables.
    pub fn scheme_annotation(&mut self, env: &Env, scheme: &ast::Scheme) -> Result<Type> {
        self.written_scheme(env, scheme, false)
    }

    /// A method's type, which is always a `Poly`.
    pub fn method_annotation(&mut self, env: &Env, scheme: &ast::Scheme) -> Result<Type> {
        self.read_whole(NewVariables::Allowed, |this, reading| this.read_poly(env, scheme, reading))
    }

    /// A type in a declaration. If that `is_closed`, every variable must be in scope already.
    pub fn written_type(&mut self, env: &Env, ty: &ast::Type, is_closed: bool) -> Result<Type> {
        let policy = NewVariables::refused_if(is_closed);
        self.read_whole(policy, |this, reading| this.read_type(env, ty, reading))
    }

    pub fn written_scheme(
        &mut self,
        env: &Env,
        scheme: &ast::Scheme,
        is_closed: bool,
    ) -> Result<Type> {
        if scheme.variables.is_empty() {
            return self.written_type(env, &scheme.body, is_closed);
        }
        let policy = NewVariables::refused_if(is_closed);
        self.read_whole(policy, |this, reading| this.read_poly(env, scheme, reading))
    }

    /// The type of a `val` or an `external`, in which every variable is generic.
    pub fn value_scheme(&mut self, env: &Env, scheme: &ast::Scheme) -> Result<Type> {
        let ty = self.deeper(|this| {
            this.with_own_variables(&scheme.variables, |this, is_closed| {
                this.written_type(env, &scheme.body, is_closed)
            })
        })?;
        self.generalise(ty);
        Ok(ty)
    }

    fn read_type(&mut self, env: &Env, ty: &ast::Type, reading: &mut Reading) -> Result<Type> {
        self.check_fuel(ty.span)?;
        Ok(match &ty.kind {
            TypeKind::Any => self.read_wildcard(ty.span, reading)?,
            TypeKind::Variable(name) => self.read_variable(name, ty.span, reading)?,
            TypeKind::Arrow(label, parameter, result) => {
                let mut parameter = self.read_type(env, parameter, reading)?;
                if let Label::Optional(_) = label {
                    parameter = self.option_type(parameter);
                }
                let result = self.read_type(env, result, reading)?;
                self.arrow_type(label.clone(), parameter, result)
            }
            TypeKind::Tuple(parts) => {
                let parts = self.read_types(env, parts, reading)?;
                self.tuple_type(&parts)
            }
            TypeKind::Named(name, arguments) => {
                if let Some(variable) = reading.local_type(name).filter(|_| arguments.is_empty()) {
                    return Ok(variable);
                }
                let path = self.lookup_path(env, Namespace::Type, name)?;
                let (declaration, arguments) =
                    self.read_arguments(env, path, arguments, ty.span, reading)?;
                match self.library_synonym(&declaration, ty.span) {
                    Some(primitive) => self.named_type(primitive, &[]),
                    None => self.named_type(path, &arguments),
                }
            }
            TypeKind::Alias(aliased, name) => self.read_alias(env, aliased, name, reading)?,
            TypeKind::Object(fields, opening) => {
                self.read_object(env, fields, opening.is_some(), reading)?
            }
            TypeKind::Class(name, arguments) => {
                self.read_class(env, name, arguments, ty.span, reading)?
            }
            TypeKind::Variant(variant) => self.read_variant(env, variant, false, reading)?,
            TypeKind::Package(package) => self.read_package(env, package, ty.span, reading)?,
            TypeKind::Open(module, inner) => {
                let (path, mut env) = (self.lookup_extended_module(env, module)?, env.clone());
                self.open(&mut env, path, module.span())?;
                self.read_type(&env, inner, reading)?
            }
        })
    }

    fn read_types(
        &mut self,
        env: &Env,
        types: &[ast::Type],
        reading: &mut Reading,
    ) -> Result<Vec<Type>> {
        types.iter().map(|ty| self.read_type(env, ty, reading)).collect()
    }

    /// The declaration of `path`, and arguments that meet its constraints.
    fn read_arguments(
        &mut self,
        env: &Env,
        path: Path,
        written: &[ast::Type],
        span: Span,
        reading: &mut Reading,
    ) -> Result<(Rc<TypeDeclaration>, Vec<Type>)> {
        let name = self.types.path_name(path).clone();
        let Some(declaration) = self.type_declaration(path) else {
            return Err(DeclarationProblem::Undefined(name).at(span));
        };
        let expected = declaration.parameters.len();
        let written = match written {
            // One `_` stands for all the arguments.
            [any @ ast::Type { kind: TypeKind::Any, .. }] => vec![any; expected.max(1)],
            _ => written.iter().collect(),
        };
        if written.len() != expected {
            let (given, declared) = (written.len(), declaration.span);
            return Err(DeclarationProblem::Arity { name, expected, given, declared }.at(span));
        }
        let arguments = written.iter().map(|ty| self.read_type(env, ty, reading));
        let arguments: Vec<Type> = arguments.collect::<Result<_>>()?;
        if self.is_constrained(&declaration) {
            let parameters = self.instances(&declaration.parameters);
            for ((&argument, parameter), ty) in arguments.iter().zip(parameters).zip(written) {
                self.require(
                    Subject::Annotation,
                    ty.span,
                    argument,
                    Expected::inferred(parameter),
                )?;
            }
        }
        Ok((declaration, arguments))
    }

    /// Whether there are arguments that the type cannot be applied to.
    pub fn is_constrained(&self, declaration: &TypeDeclaration) -> bool {
        let parameters = declaration.parameters.iter().map(|&ty| self.types.resolve(ty));
        let is_free = |ty| self.types.is_variable(ty) && self.types.level(ty) == GENERIC;
        !(parameters.clone().all(is_free) && parameters.clone().all_unique())
    }

    /// The library writes `t` inside `Int64`, but its users know that type as `int64`.
    fn library_synonym(&mut self, declaration: &TypeDeclaration, span: Span) -> Option<Path> {
        let is_plain = declaration.parameters.is_empty() && !declaration.is_private;
        let manifest = declaration.manifest.filter(|_| is_plain && self.is_library(span))?;
        let path = self.types.head(manifest).filter(|_| self.types.parts(manifest).is_empty())?;
        self.type_declaration(path)?.span.is_none().then_some(path)
    }

    fn read_package(
        &mut self,
        env: &Env,
        package: &ast::PackageType,
        span: Span,
        reading: &mut Reading,
    ) -> Result<Type> {
        let path = self.lookup_path(env, Namespace::ModuleType, &package.path)?;
        let names = package.constraints.iter().map(|(name, _)| dotted(name)).collect_vec();
        check_distinct(names.iter(), "type")?;
        let mut constraints = Vec::new();
        for (name, (_, ty)) in names.into_iter().zip(&package.constraints) {
            constraints.push((name.name, self.read_type(env, ty, reading)?));
        }
        constraints.sort_by(|(first, _), (second, _)| first.cmp(second));
        if !constraints.is_empty() {
            self.check_package_constraints(path, &constraints, span)?;
        }
        Ok(self.new_type(Shape::Package(Rc::new(Package { path, constraints }))))
    }
}

fn dotted(path: &ast::Path) -> ast::Ident {
    let mut names = path.modules.iter().chain([&path.last]).map(|ident| &ident.name);
    ast::Ident { name: Name::from(names.join(".")), span: path.span() }
}

//! Class types, as they are written.

use super::class_expr::Context;
use crate::source::Span;
use crate::syntax::ast::{self, ClassSpecificationKind as Specification, Label};
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassDeclaration, ClassSignature, ClassType, InstanceVariable};
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::classes::{ClassProblem, Member};
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::signatures::Meaning;
use crate::typing::types::{Path, Type};
use std::rc::Rc;

/// A public method whose type is read last, since a variable that only it has is universal.
struct Delayed<'a> {
    env: Env,
    name: &'a ast::Ident,
    written: &'a ast::Scheme,
    ty: Type,
}

impl Checker<'_> {
    pub(super) fn class_type(
        &mut self,
        env: &Env,
        written: &ast::ClassType,
        context: Context,
    ) -> Result<ClassType> {
        let mut delayed = Vec::new();
        let ty = self.class_type_part(env, written, context, &mut delayed)?;
        for Delayed { env, name, written, ty } in delayed {
            let found = self.quantified_annotation(&env, written)?;
            self.require_member(Member::Method, &name.name, found, ty, name.span)?;
        }
        Ok(ty)
    }

    fn class_type_part<'a>(
        &mut self,
        env: &Env,
        written: &'a ast::ClassType,
        context: Context,
        delayed: &mut Vec<Delayed<'a>>,
    ) -> Result<ClassType> {
        let ty = match &written.kind {
            ast::ClassTypeKind::Path(name, arguments) => {
                let path = self.lookup_path(env, Namespace::ClassType, name)?;
                self.named_class(
                    env,
                    (Namespace::ClassType, path),
                    arguments,
                    context,
                    written.span,
                )?
            }
            ast::ClassTypeKind::Body(this, fields) => {
                let mut signature = self.empty_signature();
                self.keep_open(&mut signature, context.scope);
                if let Some(this) = this {
                    let found = self.annotation(env, this)?;
                    self.require_self(found, &signature, this.span)?;
                }
                for field in fields {
                    self.specify_field(env, &mut signature, field, context, delayed)?;
                }
                ClassType::Signature(signature.into())
            }
            ast::ClassTypeKind::Arrow(label, parameter, result) => {
                let mut parameter = self.annotation(env, parameter)?;
                if let Label::Optional(_) = label {
                    parameter = self.option_type(parameter);
                }
                let result = self.class_type_part(env, result, context, delayed)?;
                ClassType::Arrow(label.clone(), parameter, result.into())
            }
            ast::ClassTypeKind::Open(module, inner) => {
                let env = self.with_open(env, module)?;
                self.class_type_part(&env, inner, context, delayed)?
            }
        };
        if !context.is_virtual {
            ty.signature().check_concrete("class type", written.span)?;
        }
        Ok(ty)
    }

    fn specify_field<'a>(
        &mut self,
        env: &Env,
        signature: &mut ClassSignature,
        field: &'a ast::ClassSpecification,
        context: Context,
        delayed: &mut Vec<Delayed<'a>>,
    ) -> Result<()> {
        match &field.kind {
            Specification::Inherit(parent) => {
                let mut parent = self.class_type_part(
                    env,
                    parent,
                    Context { is_virtual: true, ..context },
                    delayed,
                )?;
                self.inherit(signature, &mut parent, false, field.span)
            }
            &Specification::Variable { ref name, is_mutable, is_virtual, ref ty } => {
                let variable =
                    InstanceVariable { ty: self.annotation(env, ty)?, is_mutable, is_virtual };
                self.add_variable(signature, &name.name, variable, false, field.span)
            }
            Specification::Method { name, is_private, is_virtual, ty: written } => {
                let ty = if *is_private || !written.variables.is_empty() {
                    self.method_annotation(env, written)?
                } else {
                    let ty = self.fresh_type();
                    delayed.push(Delayed { env: env.clone(), name, written, ty });
                    ty
                };
                self.add_method(signature, &name.name, ty, (*is_private, *is_virtual), field.span)
            }
            Specification::Constraint(left, right) => self.class_constraint(env, left, right),
        }
    }

    pub(super) fn class_constraint(
        &mut self,
        env: &Env,
        left: &ast::Type,
        right: &ast::Type,
    ) -> Result<()> {
        let (expected, found) = (self.annotation(env, left)?, self.annotation(env, right)?);
        self.require(Subject::Annotation, right.span, found, Expected::inferred(expected))
    }

    /// Requires what is written after `object` to describe `self`.
    pub(super) fn require_self(
        &mut self,
        found: Type,
        signature: &ClassSignature,
        span: Span,
    ) -> Result<()> {
        self.unify_at(found, signature.self_type, span)
            .map_err(|_| ClassProblem::NotSelf(found).at(span))
    }

    pub(super) fn with_open(&mut self, env: &Env, module: &ast::Path) -> Result<Env> {
        let (path, mut env) = (self.lookup_module(env, module)?, env.clone());
        self.open(&mut env, path, module.span())?;
        Ok(env)
    }

    pub(super) fn class_declaration(
        &mut self,
        namespace: Namespace,
        path: Path,
        span: Span,
    ) -> Result<Rc<ClassDeclaration>> {
        match self.meaning(namespace, path) {
            Some(Meaning::Class(declared) | Meaning::ClassType(declared)) => Ok(declared),
            _ => Err(ClassProblem::Unfinished(self.types.path_name(path).clone()).at(span)),
        }
    }

    /// `[a, b] c`, where `c` is a class or a class type.
    pub(super) fn named_class(
        &mut self,
        env: &Env,
        (namespace, path): (Namespace, Path),
        arguments: &[ast::Type],
        context: Context,
        span: Span,
    ) -> Result<ClassType> {
        let (declared, name) =
            (self.class_declaration(namespace, path, span)?, self.types.path_name(path).clone());
        if self.classes.unfinished.contains(&path) {
            return Err(ClassProblem::Unfinished(name).at(span));
        }
        let (expected, given) = (declared.parameters.len(), arguments.len());
        if expected != given {
            return Err(
                ClassProblem::Arity { name, expected, given, declared: declared.span }.at(span)
            );
        }
        let (parameters, mut ty) = self.class_instance(&declared.parameters, &declared.ty);
        self.keep_open(ty.signature_mut(), context.scope);
        for (argument, &parameter) in arguments.iter().zip(&parameters) {
            let found = self.annotation(env, argument)?;
            self.require(Subject::Annotation, argument.span, found, Expected::inferred(parameter))?;
        }
        Ok(named(path, parameters, &ty))
    }
}

/// Gives a name to the result of the class type `ty`.
fn named(path: Path, arguments: Vec<Type>, ty: &ClassType) -> ClassType {
    match ty {
        ClassType::Arrow(label, parameter, rest) => {
            ClassType::Arrow(label.clone(), *parameter, named(path, arguments, rest).into())
        }
        _ => ClassType::Named(path, arguments, ty.clone().into()),
    }
}

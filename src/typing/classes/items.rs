//! `class` and `class type`, in structures and in signatures.

use super::class_expr::Context;
use super::group::Declared;
use super::value_name;
use crate::core::{Binding, Expr, Statement, VariableId};
use crate::syntax::ast::{self, ClassExprKind, ClassTypeKind};
use crate::typing::checker::Checker;
use crate::typing::declared::ClassType;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::infer::build::block;

impl Checker<'_> {
    /// Also gives the variable that holds each class.
    pub fn declare_classes(
        &mut self,
        env: &mut Env,
        group: &[ast::ClassDeclaration<ast::ClassExpr>],
        statements: &mut Vec<Statement>,
    ) -> Result<(Declared, Vec<VariableId>)> {
        let mut values = Vec::new();
        for declared in group {
            let span = declared.name.span;
            let (ty, unit) = (self.class_value_type(), self.no_heir(span));
            let variable = self.new_variable(&value_name(&declared.name.name), ty, span);
            let class = self.object_call("declare", vec![unit], span)?;
            statements.push(self.assignment(variable, class));
            values.push(variable);
        }
        let (mut bindings, mut labels) = (Vec::new(), Vec::new());
        let declared =
            self.class_group(env, group, Some(&values), |this, env, class, context| {
                let (ty, value) = this.class_definition(env, class, context)?;
                let (variable, span) = (values[bindings.len()], class.span);
                bindings.push(Binding {
                    pattern: this.binder(variable, span),
                    value,
                    generics: Vec::new(),
                    span,
                });
                labels.push(this.public_labels(ty.signature(), None, span)?);
                Ok(ty)
            })?;
        self.check_let_rec(&bindings)?;
        for ((Binding { value, span, .. }, labels), &class) in
            bindings.into_iter().zip(labels).zip(&values)
        {
            statements.push(Statement::Eval(self.object_call(
                "define",
                vec![self.read(class, span), labels, value],
                span,
            )?));
        }
        Ok((declared, values))
    }

    /// `class c : t`, in a signature.
    pub fn specify_classes(
        &mut self,
        env: &mut Env,
        group: &[ast::ClassDeclaration<ast::ClassType>],
    ) -> Result<Declared> {
        self.class_group(env, group, Some(&[]), Self::complete_class_type)
    }

    pub fn declare_class_types(
        &mut self,
        env: &mut Env,
        group: &[ast::ClassDeclaration<ast::ClassType>],
    ) -> Result<Declared> {
        self.class_group(env, group, None, Self::complete_class_type)
    }

    /// The first guess at classes or class types in the signature of a recursive module.
    pub fn approximate_classes(
        &mut self,
        env: &mut Env,
        group: &[ast::ClassDeclaration<ast::ClassType>],
    ) -> Result<Declared> {
        let emptied = |declared: &ast::ClassDeclaration<ast::ClassType>| {
            let definition =
                ast::ClassType { kind: ClassTypeKind::Body(None, Vec::new()), span: declared.span };
            ast::ClassDeclaration { definition, ..declared.clone() }
        };
        let declared = self.declare_class_types(env, &Vec::from_iter(group.iter().map(emptied)))?;
        group.iter().try_for_each(|declared| self.look_up_parents(env, &declared.definition))?;
        Ok(declared)
    }

    /// Fails if `ty` takes anything from a recursive module, whose classes are not yet known.
    fn look_up_parents(&mut self, env: &Env, ty: &ast::ClassType) -> Result<()> {
        match &ty.kind {
            ClassTypeKind::Path(path, _) => {
                self.lookup_path(env, Namespace::ClassType, path).map(drop)
            }
            ClassTypeKind::Arrow(_, _, rest) => self.look_up_parents(env, rest),
            ClassTypeKind::Open(module, rest) => {
                self.with_open(env, module).and_then(|env| self.look_up_parents(&env, rest))
            }
            ClassTypeKind::Body(_, fields) => {
                fields.iter().try_for_each(|field| match &field.kind {
                    ast::ClassSpecificationKind::Inherit(parent) => {
                        self.look_up_parents(env, parent)
                    }
                    _ => Ok(()),
                })
            }
        }
    }

    fn complete_class_type(
        &mut self,
        env: &Env,
        written: &ast::ClassType,
        context: Context,
    ) -> Result<ClassType> {
        let mut ty = self.class_type(env, written, context)?;
        self.complete(ty.signature_mut(), context.concrete("class type"), written.span)?;
        Ok(ty)
    }

    /// Gives the function that builds the class. A `let` before the first parameter runs only once.
    fn class_definition(
        &mut self,
        env: &Env,
        mut class: &ast::ClassExpr,
        context: Context,
    ) -> Result<(ClassType, Expr)> {
        let (mut env, mut statements, span) = (env.clone(), Vec::new(), class.span);
        loop {
            class = match &class.kind {
                ClassExprKind::Let(group, rest) => {
                    statements.extend(self.let_bindings(&mut env, group)?.0);
                    rest
                }
                ClassExprKind::Open(module, rest) => {
                    env = self.with_open(&env, module)?;
                    rest
                }
                _ => break,
            }
        }
        let (site, mut setup) = (self.new_site(context, span)?, Vec::new());
        let mut class = self.class_expr(&env, class, &site, &mut setup)?;
        self.complete(class.ty.signature_mut(), context.concrete("class"), span)?;
        Ok((
            class.ty,
            block(statements, self.building_function(&site, setup, class.maker, span), span),
        ))
    }
}

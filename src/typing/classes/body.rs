//! The fields between `object` and `end`.
//!
//! A first pass checks what is inherited and the variables, and notes the outline of each method.
//! A second checks the methods, which can then all call one another.
//!
//! ```text
//! object (self)
//!   method a = self#b ~by:1      after the first pass, `b` is known to be `by:_ -> _`
//!   method b ~by = by + 1
//! end
//! ```

use super::assembly::{Checked, Step};
use super::class_expr::{Class, Context, Site};
use super::code::Layout;
use super::{Ancestor, Body, COPIED, ObjectVariable};
use crate::core::{Expr, Statement, VariableId};
use crate::diagnostic::Warning;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ClassFieldKind as Field, Ident};
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassSignature, InstanceVariable, NameMap};
use crate::typing::env::{Access, Entry, Env, Namespace};
use crate::typing::errors::classes::{ClassProblem, Member};
use crate::typing::errors::{Expected, Problem, Result};
use crate::typing::types::Type;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// What the first pass leaves of a field for the second.
enum Pending<'a> {
    Inherit { variables: Vec<Name>, ancestor: Option<(Name, Rc<Ancestor>)>, setup: Vec<Statement> },
    Variable(Name),
    Method(&'a Ident, Cow<'a, ast::Expr>),
    Initializer(&'a ast::Expr),
    Nothing,
}

/// The state of the first pass.
struct Outline {
    /// The scope of the variables' values and of what is inherited.
    env: Env,
    signature: ClassSignature,
    layout: Layout,
    /// The object that is being filled in, and the statements that do that.
    object: VariableId,
    filling: Vec<Statement>,
    /// Where this body defines each of its own variables and methods.
    defined: [NameMap<Span>; 2],
    is_nonexpansive: bool,
}

fn add(env: &mut Env, name: &Name, meaning: ObjectVariable) {
    env.add(name.clone(), Entry::ObjectVariable(Rc::new(meaning)));
}

/// `method m : type a. t = e` has the value `fun (type a) -> (e : t)`.
fn method_value<'a>(annotation: Option<&ast::Scheme>, value: &'a ast::Expr) -> Cow<'a, ast::Expr> {
    let Some(scheme) = annotation.filter(|scheme| scheme.is_locally_abstract) else {
        return Cow::Borrowed(value);
    };
    let kind = ast::ExprKind::Constraint(value.clone().into(), scheme.body.clone().into());
    let abstracted = |inner, name: &Ident| ast::Expr {
        kind: ast::ExprKind::NewType(name.clone().into(), Box::new(inner)),
        span: value.span,
    };
    Cow::Owned(scheme.variables.iter().rfold(ast::Expr { kind, span: value.span }, abstracted))
}

impl Checker<'_> {
    pub(super) fn fields(
        &mut self,
        env: &Env,
        body: &ast::ClassBody,
        site: Option<&Site>,
        is_class: bool,
        object: VariableId,
        span: Span,
    ) -> Result<Checked> {
        let mut signature = self.empty_signature();
        let is_virtual = site.is_some_and(|site| site.context.is_virtual);
        if let Some(site) = site.filter(|_| is_class) {
            self.keep_open(&mut signature, site.context.scope);
        }
        let self_names = self.self_names(env, body.this.as_ref(), &signature)?;
        let layout = Layout::new(site.map(|site| site.builder));
        let (filling, defined) = Default::default();
        let mut outline = Outline {
            env: env.clone(),
            signature,
            layout,
            object,
            filling,
            defined,
            is_nonexpansive: true,
        };
        self_names
            .iter()
            .for_each(|name| add(&mut outline.env, name, ObjectVariable::Unborn("object")));
        let pending = body.fields.iter().map(|field| self.outline_field(&mut outline, field, site));
        let pending: Vec<Pending> = pending.collect::<Result<_>>()?;

        let Outline { mut signature, layout, mut filling, is_nonexpansive, .. } = outline;
        let concrete = (!is_virtual).then_some(if is_class { "class" } else { "object" });
        if let Some(noun) = concrete {
            signature.check_concrete(noun, span)?;
        }
        self.catch_up(&mut signature, concrete, span)?;
        if !is_class {
            self.close_self(&signature, span)?;
        }
        let (signature, layout) = (RefCell::new(signature), RefCell::new(layout));
        let body = Rc::new(Body {
            signature,
            is_virtual,
            layout,
            this: Cell::new(object),
            captured: RefCell::default(),
        });
        let mut env = self.capturing_scope(env, &body, site.map_or(&[], |site| &site.locals));
        self_names.iter().for_each(|name| add(&mut env, name, ObjectVariable::This(body.clone())));
        let mut steps = Vec::new();
        for field in pending {
            steps.extend(self.complete_field(&mut env, &body, field)?);
        }

        let mut signature = body.signature.borrow().clone();
        self.catch_up(&mut signature, concrete, span)?;
        for (variable, offset) in body.captured.take() {
            let value = Expr {
                ty: self.instance(self.variables[variable].ty),
                ..self.read(variable, span)
            };
            filling.insert(0, Statement::Eval(self.set_field(object, offset, value, span)?));
        }
        Ok(Checked { signature, layout: body.layout.take(), filling, steps, is_nonexpansive })
    }

    /// Checks the pattern after `object`, and gives every name by which methods know `self`.
    fn self_names(
        &mut self,
        env: &Env,
        pattern: Option<&ast::Pattern>,
        signature: &ClassSignature,
    ) -> Result<Vec<Name>> {
        let mut names = vec![COPIED.into()];
        if let Some(pattern) = pattern {
            let ty = self.fresh_type();
            let (_, variables) =
                self.class_pattern(&mut env.clone(), pattern, Expected::inferred(ty))?;
            self.require_self(ty, signature, pattern.span)?;
            names.extend(
                variables.into_iter().map(|variable| self.variables[variable].name.clone()),
            );
        }
        Ok(names)
    }

    /// Methods are shared by all objects, so they find each of the `locals` in the object.
    fn capturing_scope(&mut self, env: &Env, body: &Rc<Body>, locals: &[VariableId]) -> Env {
        let mut inner = env.clone();
        for &local in locals {
            let name = self.variables[local].name.clone();
            let entry = self.find(env, Namespace::Value, &name);
            if matches!(entry, Some(Entry::Value(_, Access::Variable(found))) if found == local) {
                add(&mut inner, &name, ObjectVariable::Captured(body.clone(), local));
            }
        }
        inner
    }

    fn outline_field<'a>(
        &mut self,
        outline: &mut Outline,
        field: &'a ast::ClassField,
        site: Option<&Site>,
    ) -> Result<Pending<'a>> {
        match &field.kind {
            Field::Inherit(parent, name) => {
                let site = site.expect("what inherits has a builder");
                self.outline_parent(outline, field, parent, name.as_ref(), site)
            }
            &Field::Variable { ref name, is_mutable, ref value } => {
                let ty = self.fill_variable(outline, field, name, value)?;
                outline.is_nonexpansive &= !is_mutable;
                let variable = InstanceVariable { ty, is_mutable, is_virtual: false };
                self.outline_variable(outline, name, variable)
            }
            &Field::VirtualVariable { ref name, is_mutable, ref ty } => {
                let ty = self.annotation(&outline.env, ty)?;
                let variable = InstanceVariable { ty, is_mutable, is_virtual: true };
                self.outline_variable(outline, name, variable)
            }
            Field::Method { name, is_private, annotation, value } => {
                self.note_definition(outline, Member::Method, name, field.overrides)?;
                let ty = match annotation {
                    Some(scheme) => self.method_annotation(&outline.env, scheme)?,
                    None => self.fresh_type(),
                };
                let signature = &mut outline.signature;
                self.add_method(signature, &name.name, ty, (*is_private, false), name.span)?;
                self.offset(&mut outline.layout, Member::Method, &name.name, field.span)?;
                let value = method_value(annotation.as_ref(), value);
                let guess = self.outline_of_value(&outline.env, &value)?;
                let expected = self.method_instance(ty, field.span)?;
                self.require_member(Member::Method, &name.name, guess, expected, name.span)?;
                Ok(Pending::Method(name, value))
            }
            Field::VirtualMethod { name, is_private, ty } => {
                let ty = self.method_annotation(&outline.env, ty)?;
                let signature = &mut outline.signature;
                self.add_method(signature, &name.name, ty, (*is_private, true), name.span)?;
                Ok(Pending::Nothing)
            }
            Field::Constraint(left, right) => {
                self.class_constraint(&outline.env, left, right).map(|()| Pending::Nothing)
            }
            Field::Initializer(action) => Ok(Pending::Initializer(action)),
        }
    }

    /// A body defines each member once, and with a `!` if it has inherited another definition.
    fn note_definition(
        &mut self,
        outline: &mut Outline,
        member: Member,
        Ident { name, span }: &Ident,
        overrides: bool,
    ) -> Result<()> {
        if let Some(first) = outline.defined[member as usize].insert(name.clone(), *span) {
            let (what, name) = (member.noun(), name.clone());
            return Err(Problem::Duplicate { what, name, first }.at(*span));
        }
        let ClassSignature { methods, variables, .. } = &outline.signature;
        let (is_virtual, warning, keyword) = match member {
            Member::Method => {
                (methods.get(name).map(|it| it.is_virtual), Warning::MethodOverride, "method")
            }
            Member::Variable => {
                let is_virtual = variables.get(name).map(|it| it.is_virtual);
                (is_virtual, Warning::InstanceVariableOverride, "val")
            }
        };
        let is_inherited = is_virtual == Some(false);
        if overrides && !is_inherited {
            return Err(ClassProblem::OverridesNothing(Some((member, name.clone()))).at(*span));
        }
        if is_inherited && !overrides {
            let warning =
                warning.at(format!("this overrides `{name}`"), *span, "it is inherited too");
            self.warn(warning.with_help(format!("if that is meant, write `{keyword}!`")));
        }
        Ok(())
    }

    /// Has each new object start with `value` in its variable `name`, and gives the type.
    fn fill_variable(
        &mut self,
        outline: &mut Outline,
        field: &ast::ClassField,
        name: &Ident,
        value: &ast::Expr,
    ) -> Result<Type> {
        self.note_definition(outline, Member::Variable, name, field.overrides)?;
        let value = self.infer(&outline.env, value)?;
        outline.is_nonexpansive &= self.is_nonexpansive(&value);
        let (ty, span) = (value.ty, field.span);
        let offset = self.offset(&mut outline.layout, Member::Variable, &name.name, span)?;
        let store = self.set_field(outline.object, offset, value, span)?;
        outline.filling.push(Statement::Eval(store));
        Ok(ty)
    }

    fn outline_variable<'a>(
        &mut self,
        outline: &mut Outline,
        name: &Ident,
        variable: InstanceVariable,
    ) -> Result<Pending<'a>> {
        self.add_variable(&mut outline.signature, &name.name, variable, true, name.span)?;
        add(&mut outline.env, &name.name, ObjectVariable::Unborn("instance variable"));
        Ok(Pending::Variable(name.name.clone()))
    }

    fn outline_parent<'a>(
        &mut self,
        outline: &mut Outline,
        field: &ast::ClassField,
        parent: &ast::ClassExpr,
        name: Option<&Ident>,
        site: &Site,
    ) -> Result<Pending<'a>> {
        let site = Site {
            context: Context { is_virtual: true, ..site.context },
            heir: outline.object,
            ..site.clone()
        };
        let mut setup = Vec::new();
        let Class { mut ty, maker } = self.class_expr(&outline.env, parent, &site, &mut setup)?;
        let (own_methods, own_variables) = outline.signature.concrete_members();
        self.inherit(&mut outline.signature, &mut ty, true, field.span)?;
        let (methods, variables) = ty.signature().concrete_members();
        let meet = |first: &[Name], second: &[Name]| first.iter().any(|name| second.contains(name));
        if field.overrides && !meet(&methods, &own_methods) && !meet(&variables, &own_variables) {
            return Err(ClassProblem::OverridesNothing(None).at(field.span));
        }
        outline.is_nonexpansive = false;
        outline.filling.push(Statement::Eval(maker));
        let variables = ty.signature().variables_that(|_| true);
        variables.iter().for_each(|name| {
            add(&mut outline.env, name, ObjectVariable::Unborn("instance variable"))
        });
        if let Some(name) = name {
            add(&mut outline.env, &name.name, ObjectVariable::Unborn("ancestor"));
        }
        let ancestor = name.map(|name| {
            (name.name.clone(), Rc::new(Ancestor { methods, saved: RefCell::default() }))
        });
        Ok(Pending::Inherit { variables, ancestor, setup })
    }

    fn complete_field(
        &mut self,
        env: &mut Env,
        body: &Rc<Body>,
        field: Pending,
    ) -> Result<Option<Step>> {
        Ok(match field {
            Pending::Nothing => None,
            Pending::Variable(name) => {
                add(env, &name, ObjectVariable::Instance(body.clone()));
                None
            }
            Pending::Inherit { variables, ancestor, setup } => {
                variables
                    .iter()
                    .for_each(|name| add(env, name, ObjectVariable::Instance(body.clone())));
                if let Some((name, ancestor)) = &ancestor {
                    add(env, name, ObjectVariable::Ancestor(body.clone(), ancestor.clone()));
                }
                Some(Step::Inherit(setup, ancestor.map(|(_, ancestor)| ancestor)))
            }
            Pending::Method(name, value) => {
                let expected = Expected::inferred(body.signature.borrow().methods[&name.name].ty);
                let code = self.method_code(body, value.span, |this| {
                    this.check_method(env, &value, expected)
                })?;
                Some(Step::Method(name.name.clone(), code))
            }
            Pending::Initializer(action) => {
                let unit = Expected::inferred(self.unit_type());
                let code =
                    self.method_code(body, action.span, |this| this.check(env, action, unit))?;
                Some(Step::Initializer(code))
            }
        })
    }

    /// `fun self -> ..`.
    fn method_code(
        &mut self,
        body: &Rc<Body>,
        span: Span,
        check: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let this = self.new_variable("self", body.signature.borrow().self_type, span);
        body.this.set(this);
        self.classes.selves.insert(this, body.clone());
        let value = self.per_object(check)?;
        Ok(self.with_parameter(self.binder(this, span), value, span))
    }
}

impl ClassSignature {
    /// The methods and the variables that have definitions.
    fn concrete_members(&self) -> (Vec<Name>, Vec<Name>) {
        (
            self.methods_that(|method| !method.is_virtual),
            self.variables_that(|variable| !variable.is_virtual),
        )
    }
}

//! Class expressions.
//!
//! Each becomes statements that run once, when the class is built, and an expression that runs for
//! each object. That takes the class's arguments and gives the object.

use crate::core::{Expr, Pattern, Statement, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, ClassExprKind, Label};
use crate::typing::checker::Checker;
use crate::typing::declared::ClassType;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::classes::ClassProblem;
use crate::typing::errors::{Expected, Result};
use crate::typing::infer::build::block;
use crate::typing::infer::pattern::{Bound, has_tags};
use crate::typing::types::{Level, Type};

#[derive(Clone, Copy)]
pub struct Context {
    /// Whether methods and variables may be left undefined.
    pub is_virtual: bool,
    /// The level of the class, outside which the type of `self` cannot be seen.
    pub scope: Level,
}

/// Where a class expression is.
#[derive(Clone)]
pub struct Site {
    pub context: Context,
    pub builder: VariableId,
    /// The object that an heir is making, if any is.
    pub heir: VariableId,
    /// The variables in scope that differ from one object to the next.
    pub locals: Vec<VariableId>,
}

pub struct Class {
    pub ty: ClassType,
    pub maker: Expr,
}

impl Context {
    /// What cannot have virtual methods here.
    pub fn concrete(self, noun: &'static str) -> Option<&'static str> {
        (!self.is_virtual).then_some(noun)
    }
}

impl Site {
    fn with_locals(&self, more: &[VariableId]) -> Self {
        Self { locals: [&self.locals, more].concat(), ..self.clone() }
    }
}

/// Whether `arguments` are all that a class requires, and so need no labels.
fn is_total(class: &ClassType, arguments: &[ast::Argument]) -> bool {
    let (mut required, mut rest) = (0, class);
    while let ClassType::Arrow(label, _, next) = rest {
        required += usize::from(!matches!(label, Label::Optional(_)));
        rest = next;
    }
    required == arguments.len() && arguments.iter().all(|argument| argument.label == Label::None)
}

impl Checker<'_> {
    pub(super) fn class_expr(
        &mut self,
        env: &Env,
        class: &ast::ClassExpr,
        site: &Site,
        setup: &mut Vec<Statement>,
    ) -> Result<Class> {
        let span = class.span;
        match &class.kind {
            ClassExprKind::Path(name, arguments) => {
                let path = self.lookup_class(env, name)?;
                let ty =
                    self.named_class(env, (Namespace::Class, path), arguments, site.context, span)?;
                if !site.context.is_virtual {
                    ty.signature().check_concrete("class", span)?;
                }
                let mut arguments = self.members_shown(site.builder, &ty, span);
                arguments.push(self.class_value(path, span));
                let maker = self.object_call("include_class", arguments, span)?;
                let maker = self.save(&name.last.name, maker, setup);
                let maker_type = self.maker_type(&ty);
                let maker = self.call_code(
                    self.read(maker, span),
                    self.read(site.heir, span),
                    maker_type,
                    span,
                );
                Ok(Class { ty, maker })
            }
            ClassExprKind::Body(body) => self.class_body(env, body, site, setup, span),
            ClassExprKind::Function(parameter, body) => {
                self.class_function(env, parameter, body, site, setup)
            }
            ClassExprKind::Apply(function, arguments) => {
                let function = self.class_expr(env, function, site, setup)?;
                self.apply_class(env, function, arguments, span)
            }
            ClassExprKind::Let(group, body) => {
                let mut env = env.clone();
                let (statements, variables) = self.let_bindings(&mut env, group)?;
                let Class { ty, maker } =
                    self.class_expr(&env, body, &site.with_locals(&variables), setup)?;
                Ok(Class { ty, maker: block(statements, maker, span) })
            }
            ClassExprKind::Open(module, body) => {
                let env = self.with_open(env, module)?;
                self.class_expr(&env, body, site, setup)
            }
            ClassExprKind::Constraint(inner, written) => {
                self.constrained_class(env, inner, written, site, setup)
            }
        }
    }

    fn maker_type(&mut self, class: &ClassType) -> Type {
        let object = self.uniform_type();
        self.constructor_type(class, object)
    }

    /// `builder`, and the variables, concrete methods and virtual methods that `ty` shows.
    fn members_shown(&mut self, builder: VariableId, ty: &ClassType, span: Span) -> Vec<Expr> {
        let signature = ty.signature();
        vec![
            self.read(builder, span),
            self.names_expr(&signature.variables_that(|_| true), span),
            self.names_expr(&signature.methods_that(|method| !method.is_virtual), span),
            self.names_expr(&signature.methods_that(|method| method.is_virtual), span),
        ]
    }

    fn constrained_class(
        &mut self,
        env: &Env,
        inner: &ast::ClassExpr,
        written: &ast::ClassType,
        site: &Site,
        setup: &mut Vec<Statement>,
    ) -> Result<Class> {
        let (span, context) = (inner.span, site.context);
        let inside = Site { builder: self.builder_variable(span)?, ..site.clone() };
        let mut inner_setup = Vec::new();
        let (given, wanted) = self.in_class(|this| -> Result<_> {
            let mut given = this.with_local_type_variables(|this| {
                this.class_expr(env, inner, &inside, &mut inner_setup)
            })?;
            this.complete(given.ty.signature_mut(), context.concrete("class"), span)?;
            let mut wanted =
                this.with_local_type_variables(|this| this.class_type(env, written, context))?;
            this.complete(wanted.signature_mut(), context.concrete("class type"), written.span)?;
            Ok((given, wanted))
        })?;
        for ty in [&given.ty, &wanted] {
            self.limited_generalise(ty.signature().self_row, &ty.all_types());
        }
        let outcome = self.has_class_type((&[], &given.ty), (&[], &wanted));
        outcome.map_err(|difference| {
            ClassProblem::WrongClassType(difference, written.span).at(span)
        })?;
        let (_, mut ty) = self.class_instance(&[], &wanted);
        self.keep_open(ty.signature_mut(), context.scope);
        let shown = self.members_shown(site.builder, &ty, span);
        let narrowed = self.object_call("narrow", shown, span)?;
        setup.push(self.assignment(inside.builder, narrowed));
        setup.append(&mut inner_setup);
        Ok(Class { ty, maker: given.maker })
    }

    fn class_function(
        &mut self,
        env: &Env,
        parameter: &ast::Parameter,
        body: &ast::ClassExpr,
        site: &Site,
        setup: &mut Vec<Statement>,
    ) -> Result<Class> {
        let (mut inner, span) = (env.clone(), parameter.span);
        let element = self.fresh_type();
        let ty = if let Label::Optional(_) = parameter.label {
            self.option_type(element)
        } else {
            element
        };
        let expected = Expected::inferred(if parameter.default.is_some() { element } else { ty });
        let (mut pattern, bound) = self.class_pattern(&mut inner, &parameter.pattern, expected)?;
        let mut statements = Vec::new();
        if let Some(default) = &parameter.default {
            let default = self.per_object(|this| this.check(env, default, expected))?;
            pattern = self.defaulted(pattern, default, ty, &mut statements);
        }
        self.bind_variables(&mut inner, &bound);
        let result = self
            .per_object(|this| this.class_expr(&inner, body, &site.with_locals(&bound), setup))?;
        let maker = self.with_parameter(pattern, block(statements, result.maker, span), span);
        Ok(Class { ty: ClassType::Arrow(parameter.label.clone(), ty, result.ty.into()), maker })
    }

    /// A parameter of a class, or the pattern for `self`.
    pub(super) fn class_pattern(
        &mut self,
        env: &mut Env,
        pattern: &ast::Pattern,
        expected: Expected,
    ) -> Result<(Pattern, Vec<VariableId>)> {
        let mut bound = Bound::refusing_existentials("in a class's parameter");
        let checked = self.pattern(env, pattern, expected, &mut bound)?;
        if let Some((module, _)) = bound.modules.first() {
            return Err(ClassProblem::UnpackedParameter.at(module.span));
        }
        if has_tags(pattern) {
            self.close_variants(&[&checked])?;
            self.finalise_variants(&checked)?;
        }
        self.check_binding(&checked, expected.ty)?;
        Ok((checked, bound.variables))
    }

    fn apply_class(
        &mut self,
        env: &Env,
        function: Class,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Result<Class> {
        let ignores_labels = self.context.flags.ignores_labels || is_total(&function.ty, arguments);
        let mut pending: Vec<&ast::Argument> = arguments.iter().collect();
        let (mut values, mut omitted, mut rest) = (Vec::new(), Vec::new(), &function.ty);
        while let Some(first) = pending.first() {
            let ClassType::Arrow(label, ty, next) = rest else {
                return Err(ClassProblem::ExtraArgument(first.label.clone()).at(first.value.span));
            };
            let is_optional = matches!(label, Label::Optional(_));
            let position = pending.iter().position(|it| it.label.name() == label.name());
            values.push(match position.or((ignores_labels && !is_optional).then_some(0)) {
                Some(position) => {
                    self.class_argument(env, pending.remove(position), is_optional, *ty)?
                }
                None if is_optional && pending.iter().any(|it| it.label == Label::None) => {
                    self.construct("None", Vec::new(), *ty, span)
                }
                None => {
                    let later = self.new_variable("omitted", *ty, span);
                    omitted.push((label, later));
                    self.read(later, span)
                }
            });
            rest = next;
        }
        let (mut ty, mut statements, result) = (rest.clone(), Vec::new(), self.maker_type(rest));
        if !omitted.is_empty() {
            // The arguments that are given are evaluated now, from right to left.
            values = values
                .into_iter()
                .rev()
                .map(|value| self.evaluate_now(value, &mut statements))
                .collect();
            values.reverse();
        }
        let mut maker = self.applied(function.maker, values, result, span);
        for (label, variable) in omitted.into_iter().rev() {
            ty = ClassType::Arrow(label.clone(), self.variables[variable].ty, ty.into());
            maker = self.with_parameter(self.binder(variable, span), maker, span);
        }
        Ok(Class { ty, maker: block(statements, maker, span) })
    }

    fn class_argument(
        &mut self,
        env: &Env,
        argument: &ast::Argument,
        is_optional: bool,
        ty: Type,
    ) -> Result<Expr> {
        if !is_optional || matches!(argument.label, Label::Optional(_)) {
            return self.check_argument(env, &argument.value, Expected::inferred(ty));
        }
        let element = self.option_element(ty);
        let value = self.check_argument(env, &argument.value, Expected::inferred(element))?;
        Ok(self.construct("Some", vec![value], ty, argument.value.span))
    }
}

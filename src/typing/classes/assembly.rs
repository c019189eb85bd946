//! Puts the fields of a checked body together, as a class or as one object.

use super::Ancestor;
use super::class_expr::{Class, Context, Site};
use super::code::Layout;
use crate::core::{Expr, ExprKind, Statement, VariableId};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ClassFieldKind as Field};
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassSignature, ClassType};
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::infer::build::{block, cast};
use crate::typing::types::GROUND;
use std::rc::Rc;

/// A body that has been checked.
pub struct Checked {
    pub signature: ClassSignature,
    pub layout: Layout,
    pub filling: Vec<Statement>,
    pub steps: Vec<Step>,
    pub is_nonexpansive: bool,
}

/// What a field does to the class, in the order that they are written.
pub enum Step {
    Inherit(Vec<Statement>, Option<Rc<Ancestor>>),
    Method(Name, Expr),
    Initializer(Expr),
}

impl Checker<'_> {
    pub(super) fn class_body(
        &mut self,
        env: &Env,
        body: &ast::ClassBody,
        site: &Site,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Result<Class> {
        let object = self.uniform_variable("object", span);
        let checked = self.fields(env, body, Some(site), true, object, span)?;
        self.built_class(checked, site, object, setup, span)
    }

    pub(super) fn immediate_object(
        &mut self,
        env: &Env,
        body: &ast::ClassBody,
        span: Span,
    ) -> Result<Expr> {
        let inherits = body.fields.iter().any(|field| matches!(field.kind, Field::Inherit(..)));
        let site = inherits
            .then(|| self.new_site(Context { is_virtual: false, scope: GROUND }, span))
            .transpose()?;
        let object = self.uniform_variable("object", span);
        let mut checked = self.fields(env, body, site.as_ref(), false, object, span)?;
        self.complete(&mut checked.signature, Some("object"), span)?;
        self.judge(span, checked.is_nonexpansive);
        let ty = checked.signature.self_type;
        let Some(site) = site else {
            return Ok(cast(self.plain_object(checked, object, span)?, ty));
        };
        let mut setup = Vec::new();
        let class = self.built_class(checked, &site, object, &mut setup, span)?;
        let unit = self.no_heir(span);
        let memo = self.object_call("new_memo", vec![unit], span)?;
        let arguments = vec![
            self.evaluated_once("memo", memo),
            self.public_labels(class.ty.signature(), None, span)?,
            self.building_function(&site, setup, class.maker, span),
        ];
        Ok(cast(self.object_call("make_object", arguments, span)?, ty))
    }

    /// `value`, which mentions only the library, as a variable of the whole program.
    fn evaluated_once(&mut self, name: &str, value: Expr) -> Expr {
        let (span, mut hoisted) = (value.span, Vec::new());
        let variable = self.save(name, value, &mut hoisted);
        self.modules.library.extend(hoisted);
        self.read(variable, span)
    }

    pub(super) fn new_site(&mut self, context: Context, span: Span) -> Result<Site> {
        let (builder, heir) = (self.builder_variable(span)?, self.uniform_variable("heir", span));
        Ok(Site { context, builder, heir, locals: Vec::new() })
    }

    /// `fun builder -> setup; fun heir -> maker`.
    pub(super) fn building_function(
        &mut self,
        site: &Site,
        setup: Vec<Statement>,
        maker: Expr,
        span: Span,
    ) -> Expr {
        let maker = self.with_parameter(self.binder(site.heir, span), maker, span);
        let body = block(setup, self.uniform(maker), span);
        self.with_parameter(self.binder(site.builder, span), body, span)
    }

    fn built_class(
        &mut self,
        checked: Checked,
        site: &Site,
        object: VariableId,
        setup: &mut Vec<Statement>,
        span: Span,
    ) -> Result<Class> {
        let Checked { signature, mut layout, filling, mut steps, .. } = checked;
        // A parent that comes first need not be built again, if no offset has been given out.
        if let Some(Step::Inherit(statements, _)) = steps.first_mut() {
            setup.append(statements);
        }
        setup.append(&mut layout.requests);
        for step in steps {
            let builder = self.read(site.builder, span);
            match step {
                Step::Inherit(statements, ancestor) => {
                    setup.extend(statements);
                    setup.extend(ancestor.into_iter().flat_map(|ancestor| ancestor.saved.take()));
                }
                Step::Method(name, code) => {
                    let arguments = vec![
                        builder,
                        self.offset_expr(layout.methods[&name], span),
                        self.held_method(&name, code),
                    ];
                    setup.push(Statement::Eval(self.object_call("set_method", arguments, span)?));
                }
                Step::Initializer(code) => {
                    setup.push(Statement::Eval(self.object_call(
                        "add_initializer",
                        vec![builder, code],
                        span,
                    )?));
                }
            }
        }
        let read = |this: &Self, variables: &[VariableId]| {
            variables.iter().map(|&it| this.read(it, span)).collect()
        };
        let start = self.object_call("start", read(self, &[site.builder, site.heir]), span)?;
        let finish =
            self.object_call("finish", read(self, &[site.builder, site.heir, object]), span)?;
        let statements = [self.assignment(object, start)].into_iter().chain(filling).collect();
        Ok(Class {
            ty: ClassType::Signature(signature.into()),
            maker: block(statements, finish, span),
        })
    }

    /// An object that inherits nothing. Its table is a tuple, so it is a constant if its methods are.
    fn plain_object(&mut self, checked: Checked, object: VariableId, span: Span) -> Result<Expr> {
        let Checked { signature, layout, mut filling, steps, .. } = checked;
        let labels = self.public_labels(&signature, Some(&layout), span)?;
        let directory = self.object_call("directory", vec![labels], span)?;
        // The methods were given their offsets in this order.
        let mut table = vec![self.evaluated_once("directory", directory)];
        for step in steps {
            match step {
                Step::Method(name, code) => table.push(self.held_method(&name, code)),
                Step::Initializer(code) => {
                    let (kind, ty) = (
                        ExprKind::Apply(Box::new(code), vec![self.read(object, span)]),
                        self.unit_type(),
                    );
                    filling.push(Statement::Eval(Expr { kind, ty, span }));
                }
                Step::Inherit(..) => unreachable!("this object inherits nothing"),
            }
        }
        if table.len() == 1 {
            table.push(self.no_heir(span));
        }
        let ty = self.tuple_type(&Vec::from_iter(table.iter().map(|entry| entry.ty)));
        let arguments = vec![
            self.uniform(Expr { kind: ExprKind::Tuple(table), ty, span }),
            self.int_expr(layout.size() as i64, span),
        ];
        let created = self.object_call("create", arguments, span)?;
        filling.insert(0, self.assignment(object, created));
        Ok(block(filling, self.read(object, span), span))
    }
}

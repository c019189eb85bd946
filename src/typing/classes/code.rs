//! Pieces of the core that objects and classes are made of.

use crate::core::{Constant, Expr, ExprKind, Pattern, Statement, VariableId};
use crate::core::{External, OF_METHOD, TO_METHOD};
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassSignature, NameMap};
use crate::typing::errors::Result;
use crate::typing::errors::classes::{ClassProblem, Member};
use crate::typing::infer::build::{cast, plain_let};
use crate::typing::types::{Shape, Type, hash_of_name};
use rustc_hash::FxHashMap;

/// An object starts with its table and its id.
const FIRST_VARIABLE: usize = 2;
/// A table starts with the directory of its public methods.
const FIRST_METHOD: usize = 1;

/// The place of a variable in an object, or of a method in a table.
#[derive(Clone, Copy)]
pub enum Offset {
    Known(usize),
    /// The builder gives it.
    Held(VariableId),
}

/// The offsets that one `object .. end` uses.
#[derive(Default)]
pub struct Layout {
    pub builder: Option<VariableId>,
    variables: NameMap<Offset>,
    pub methods: NameMap<Offset>,
    /// The statements that ask the builder.
    pub requests: Vec<Statement>,
}

impl Layout {
    pub fn new(builder: Option<VariableId>) -> Self {
        Self { builder, ..Self::default() }
    }

    /// The number of fields, if there is no builder.
    pub fn size(&self) -> usize {
        FIRST_VARIABLE + self.variables.len()
    }
}

impl Checker<'_> {
    /// A type that the core sees as uniform.
    pub(super) fn uniform_type(&mut self) -> Type {
        let end = self.new_type(Shape::Nil);
        self.new_type(Shape::Object(end, None))
    }

    pub(super) fn uniform(&mut self, value: Expr) -> Expr {
        cast(value, self.uniform_type())
    }

    pub(super) fn uniform_variable(&mut self, name: &str, span: Span) -> VariableId {
        let ty = self.uniform_type();
        self.new_variable(name, ty, span)
    }

    pub(super) fn builder_variable(&mut self, span: Span) -> Result<VariableId> {
        let function = self.library_expr("Mlc_object", "new_variable", span)?;
        let Shape::Arrow(_, [builder, _]) = self.expanded_shape(function.ty) else {
            unreachable!("`new_variable` takes a builder")
        };
        Ok(self.new_variable("builder", builder, span))
    }

    pub(super) fn int_expr(&mut self, value: i64, span: Span) -> Expr {
        Expr { kind: ExprKind::Constant(Constant::Int(value)), ty: self.int_type(), span }
    }

    fn string_expr(&mut self, text: &str, span: Span) -> Expr {
        Expr {
            kind: ExprKind::Constant(Constant::String(text.as_bytes().into())),
            ty: self.string_type(),
            span,
        }
    }

    fn list_expr(&mut self, elements: Vec<Expr>, element: Type, span: Span) -> Expr {
        let ty = self.list_type(element);
        if elements.is_empty() {
            return self.construct("[]", elements, ty, span);
        }
        Expr { kind: ExprKind::List(elements), ty, span }
    }

    pub(super) fn names_expr(&mut self, names: &[Name], span: Span) -> Expr {
        let (names, string) =
            (names.iter().map(|name| self.string_expr(name, span)).collect(), self.string_type());
        self.list_expr(names, string, span)
    }

    /// The public methods of `signature`, each as its hash with its offset in the `layout`, or else
    /// with its name.
    pub(super) fn public_labels(
        &mut self,
        signature: &ClassSignature,
        layout: Option<&Layout>,
        span: Span,
    ) -> Result<Expr> {
        let (mut seen, mut labels) = (FxHashMap::default(), Vec::new());
        let parts =
            [self.int_type(), if layout.is_some() { self.int_type() } else { self.string_type() }];
        let ty = self.tuple_type(&parts);
        for name in signature.methods_that(|method| method.private.is_none()) {
            let hash = hash_of_name(&name);
            let place = match layout {
                Some(layout) => self.offset_expr(layout.methods[&name], span),
                // The casts do nothing, but they tell `specialise` the method's type.
                None => {
                    cast(cast(self.string_expr(&name, span), signature.methods[&name].ty), parts[1])
                }
            };
            labels.push(Expr {
                kind: ExprKind::Tuple(vec![self.int_expr(hash.into(), span), place]),
                ty,
                span,
            });
            if let Some(other) = seen.insert(hash, name.clone()) {
                return Err(ClassProblem::SameHash(other, name).at(span));
            }
        }
        Ok(self.list_expr(labels, ty, span))
    }

    /// Calls a function of `Mlc_object`.
    pub(super) fn object_call(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let function = self.library_expr("Mlc_object", name, span)?;
        let ty = arguments.iter().fold(function.ty, |ty, _| match self.expanded_shape(ty) {
            Shape::Arrow(_, [_, result]) => result,
            _ => unreachable!("`{name}` takes this many arguments"),
        });
        Ok(Expr { kind: ExprKind::Apply(Box::new(function), arguments), ty, span })
    }

    /// Applies the uniform value `code` to `first`, for a result of the type `ty`.
    pub(super) fn call_code(&mut self, code: Expr, first: Expr, ty: Type, span: Span) -> Expr {
        let arrow = self.arrow_type(Label::None, first.ty, ty);
        Expr { kind: ExprKind::Apply(Box::new(cast(code, arrow)), vec![first]), ty, span }
    }

    /// What a table holds for the method `name`.
    pub(super) fn held_method(&mut self, name: &Name, code: Expr) -> Expr {
        let ty = self.uniform_type();
        self.with_label(TO_METHOD, name, code, ty)
    }

    /// Calls on `object` the method `name`, which a table `held`, for a result of the type `ty`.
    pub(super) fn call_method(&mut self, name: &Name, held: Expr, object: Expr, ty: Type) -> Expr {
        let (arrow, span) = (self.arrow_type(Label::None, object.ty, ty), held.span);
        let code = self.with_label(OF_METHOD, name, held, arrow);
        Expr { kind: ExprKind::Apply(Box::new(code), vec![object]), ty, span }
    }

    fn with_label(&mut self, primitive: &str, name: &Name, operand: Expr, ty: Type) -> Expr {
        let span = operand.span;
        let label = self.int_expr(hash_of_name(name).into(), span);
        let rest = self.arrow_type(Label::None, operand.ty, ty);
        let kind = ExprKind::External(External::primitive(primitive, 2, span).into());
        let function = Expr { kind, ty: self.arrow_type(Label::None, label.ty, rest), span };
        Expr { kind: ExprKind::Apply(Box::new(function), vec![label, operand]), ty, span }
    }

    /// `fun first -> body`, which takes the parameters of `body` too if that is a function.
    pub(super) fn with_parameter(&mut self, first: Pattern, body: Expr, span: Span) -> Expr {
        let ExprKind::Function(mut function) = body.kind else {
            return self.lambda(Label::None, first, body, span);
        };
        let ty = self.arrow_type(Label::None, first.ty, body.ty);
        function.parameters.insert(0, first);
        Expr { kind: ExprKind::Function(function), ty, span }
    }

    pub(super) fn assignment(&self, variable: VariableId, value: Expr) -> Statement {
        let span = value.span;
        plain_let(self.binder(variable, span), value, span)
    }

    pub(super) fn offset_expr(&mut self, offset: Offset, span: Span) -> Expr {
        match offset {
            Offset::Known(offset) => self.int_expr(offset as i64, span),
            Offset::Held(variable) => self.read(variable, span),
        }
    }

    pub(super) fn offset(
        &mut self,
        layout: &mut Layout,
        member: Member,
        name: &Name,
        span: Span,
    ) -> Result<Offset> {
        let (offsets, first, request) = match member {
            Member::Variable => (&mut layout.variables, FIRST_VARIABLE, "variable_offset"),
            Member::Method => (&mut layout.methods, FIRST_METHOD, "method_offset"),
        };
        if let Some(&offset) = offsets.get(name) {
            return Ok(offset);
        }
        let offset = match layout.builder {
            None => Offset::Known(first + offsets.len()),
            Some(builder) => {
                let arguments = vec![self.read(builder, span), self.string_expr(name, span)];
                let value = self.object_call(request, arguments, span)?;
                Offset::Held(self.save(name, value, &mut layout.requests))
            }
        };
        offsets.insert(name.clone(), offset);
        Ok(offset)
    }

    pub(super) fn get_field(
        &mut self,
        object: VariableId,
        offset: Offset,
        ty: Type,
        span: Span,
    ) -> Result<Expr> {
        let arguments = vec![self.read(object, span), self.offset_expr(offset, span)];
        Ok(cast(self.object_call("get", arguments, span)?, ty))
    }

    pub(super) fn set_field(
        &mut self,
        object: VariableId,
        offset: Offset,
        value: Expr,
        span: Span,
    ) -> Result<Expr> {
        let arguments =
            vec![self.read(object, span), self.offset_expr(offset, span), self.uniform(value)];
        self.object_call("set", arguments, span)
    }
}

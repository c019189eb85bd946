//! Building tuples, arrays, lists, variants and tags.

use super::build::cast;
use crate::core::{Expr, ExprKind};
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::types::{Row, Shape, Tag, Type};

impl Checker<'_> {
    pub(super) fn tuple(
        &mut self,
        env: &Env,
        parts: &[ast::Expr],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (_, types) = self.decompose(Subject::Expression, span, expected, |this| {
            let types: Vec<Type> = parts.iter().map(|_| this.fresh_type()).collect();
            (this.tuple_type(&types), types)
        })?;
        // The parts as the expected type has them say where they were inferred.
        let types = match self.types.shape(expected.ty) {
            Shape::Tuple(known) => known.to_vec(),
            _ => types,
        };
        let parts =
            parts.iter().zip(types).map(|(part, ty)| self.check(env, part, expected.part(ty)));
        let parts: Vec<Expr> = parts.collect::<Result<_>>()?;
        let types: Vec<Type> = parts.iter().map(|part| part.ty).collect();
        Ok(Expr { kind: ExprKind::Tuple(parts), ty: self.tuple_type(&types), span })
    }

    pub(super) fn array(
        &mut self,
        env: &Env,
        elements: &[ast::Expr],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (elements, ty) =
            self.elements(env, elements, Self::array_type, Self::check, span, expected)?;
        Ok(Expr { kind: ExprKind::Array(elements), ty, span })
    }

    pub(super) fn list(
        &mut self,
        env: &Env,
        elements: &[ast::Expr],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        if !self.is_plain_list(env, span, expected.ty)? {
            return self.check(env, &spell_out(elements, span), expected);
        }
        let (elements, ty) =
            self.elements(env, elements, Self::list_type, Self::check_argument, span, expected)?;
        Ok(Expr { kind: ExprKind::List(elements), ty, span })
    }

    fn elements(
        &mut self,
        env: &Env,
        elements: &[ast::Expr],
        container: fn(&mut Self, Type) -> Type,
        check: fn(&mut Self, &Env, &ast::Expr, Expected) -> Result<Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<(Vec<Expr>, Type)> {
        let (ty, parts) = self.decompose(Subject::Expression, span, expected, |this| {
            let element = this.fresh_type();
            (container(this, element), vec![element])
        })?;
        let mut expected = expected.part(parts[0]);
        let mut checked = Vec::with_capacity(elements.len());
        for element in elements {
            let later = self.expected_after(expected, Reason::Element(element.span));
            checked.push(check(self, env, element, expected)?);
            expected = later;
        }
        Ok((checked, ty))
    }

    pub(super) fn construction(
        &mut self,
        env: &Env,
        path: &ast::Path,
        argument: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let variant = self.choose_variant(env, path, expected.ty)?;
        let arguments = match argument.map(|argument| &argument.kind) {
            Some(ast::ExprKind::Tuple(parts)) if variant.arguments.len() > 1 => parts.as_slice(),
            _ => argument.map_or(&[][..], std::slice::from_ref),
        };
        if arguments.len() != variant.arguments.len() {
            return Err(Problem::ConstructorArity(variant, arguments.len()).at(span));
        }
        let (ty, types) = self.decompose(Subject::Expression, span, expected, |this| {
            let mut types = this.instances(&[&variant.arguments[..], &[variant.result]].concat());
            (types.remove(arguments.len()), types)
        })?;
        if variant.is_private {
            return Err(Problem::Private(ty).at(span));
        }
        if variant.inline_record.is_some() {
            let record = self.inline_record(
                env,
                &arguments[0],
                Reason::Declared(variant.span).expects(types[0]),
            )?;
            return Ok(match record.kind {
                ExprKind::Variable(_) => Expr { span, ..cast(record, ty) },
                _ => Expr { ty, ..record },
            });
        }
        let mut fields = Vec::with_capacity(arguments.len());
        for ((argument, ty), &declared) in arguments.iter().zip(types).zip(&variant.arguments) {
            let is_free = self.types.is_variable(declared) || variant.name == "::";
            let reason =
                if is_free { expected.part(ty).reason } else { Reason::Declared(variant.span) };
            fields.push(self.check_argument(env, argument, reason.expects(ty))?);
        }
        Ok(Expr { kind: ExprKind::Construct(self.variant_id(&variant), fields), ty, span })
    }

    /// `` `Name `` or `` `Name argument ``.
    pub(super) fn tagged(
        &mut self,
        env: &Env,
        name: &Name,
        argument: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let id = self.tag_id(name, argument.is_some());
        let known = self.shielded(expected.ty);
        let known = self.expand(known);
        if let (Some(argument), Shape::Variant(_)) = (argument, self.types.shape(known))
            && let Some(Tag::Present(Some(wanted))) = self.types.find_tag(known, name)
        {
            let argument = self.check_argument(env, argument, expected.part(wanted))?;
            let ty = self.instance(expected.ty);
            return Ok(Expr { kind: ExprKind::Construct(id, vec![argument]), ty, span });
        }
        let argument = argument.map(|argument| self.infer(env, argument)).transpose()?;
        let tag = Tag::Present(argument.as_ref().map(|argument| argument.ty));
        let row = Row::new(vec![(name.clone(), tag)], self.fresh_type(), false);
        let ty = self.types.variant(row, self.context.level);
        let kind = ExprKind::Construct(id, argument.into_iter().collect());
        let wanted = self.instance(expected.ty);
        if !self.absorb_tag(ty, wanted, span) {
            self.require(Subject::Expression, span, ty, expected)?;
        }
        Ok(Expr { kind, ty, span })
    }
}

/// `[a; b]` as `a :: b :: []`, for a program that has its own constructors of those names.
fn spell_out(elements: &[ast::Expr], span: Span) -> ast::Expr {
    let construct = |name: &str, argument| {
        let path = ast::Ident { name: name.into(), span }.into();
        ast::Expr { kind: ast::ExprKind::Construct(Box::new(path), argument), span }
    };
    elements.iter().rfold(construct("[]", None), |tail, head| {
        let kind = ast::ExprKind::Tuple(vec![head.clone(), tail]);
        construct("::", Some(Box::new(ast::Expr { kind, span })))
    })
}

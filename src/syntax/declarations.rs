//! The grammar's actions for declarations, modules and classes.

use super::ast::*;
use super::builder::Builder;
use super::token::Token;
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use std::rc::Rc;

/// What follows the name in a type declaration.
pub struct Equation {
    manifest: Option<Type>,
    is_private: bool,
    definition: TypeDefinition,
}

impl Equation {
    pub fn new(manifest: Option<Type>, private: Option<Token>, definition: TypeDefinition) -> Self {
        Self { manifest, is_private: private.is_some(), definition }
    }
}

pub fn declaration(
    name: Ident,
    parameters: Option<Vec<TypeParameter>>,
    Equation { manifest, is_private, definition }: Equation,
    constraints: Vec<(Type, Type)>,
    span: Span,
) -> Box<TypeDeclaration> {
    Box::new(TypeDeclaration {
        name,
        parameters: parameters.unwrap_or_default(),
        manifest,
        definition,
        is_private,
        constraints,
        attributes: Attributes::default(),
        span,
    })
}

pub fn parameter(name: Option<Name>, span: Span) -> TypeParameter {
    TypeParameter { name, variance: None, is_injective: false, span }
}

impl Builder<'_> {
    /// Completes a declaration with the attributes at its end and after its `type` or `and`.
    pub fn declared(&self, keyword: Token, declared: Box<TypeDeclaration>) -> TypeDeclaration {
        let attributes = self.attributes_around(keyword, declared.span.end);
        TypeDeclaration { attributes, ..*declared }
    }

    /// Puts a mark such as `+` or `!` on a parameter.
    pub fn marked(&mut self, mark: Token, mut parameter: TypeParameter) -> TypeParameter {
        let text = self.ident(mark).name;
        parameter.is_injective |= text.contains('!');
        match text.as_str() {
            "+" | "+!" | "!+" => parameter.variance = Some(Variance::Covariant),
            "-" | "-!" | "!-" => parameter.variance = Some(Variance::Contravariant),
            "!" => {}
            _ => self.report(Diagnostic::error(
                "a parameter's variance is `+` or `-`",
                mark.span,
                "",
            )),
        }
        parameter
    }

    pub fn external(
        &mut self,
        keyword: Token,
        name: Ident,
        ty: Scheme,
        strings: Vec<Token>,
    ) -> Box<External> {
        let (first, last) = (strings[0].span, strings[strings.len() - 1].span);
        let attributes = self.attributes_around(keyword, last.end);
        let type_attributes = Attributes(self.attributes(1, name.span.end..=first.start));
        let text = |token| match self.literal(token) {
            Literal::String(bytes) => String::from_utf8_lossy(&bytes).into(),
            _ => Name::default(),
        };
        let strings: Vec<Name> = strings.into_iter().map(text).collect();
        Box::new(External { name, ty, strings, attributes, type_attributes })
    }

    /// The type `(module S with type t = u)`, which is read as any module type is.
    pub fn package(&mut self, written: ModuleType) -> Type {
        let span = written.span;
        let kind = match package_type(written) {
            Ok(package) => TypeKind::Package(package.into()),
            Err(part) => {
                let message = "this cannot be part of a packed module's type";
                let help = "write `S` or `S with type t = ...`, where `S` names a module type and \
                            `t` has no parameters";
                self.report(Diagnostic::error(message, part, "").with_help(help));
                TypeKind::Any
            }
        };
        self.ty(kind, span)
    }

    /// `fun p q -> body`, for a class.
    pub fn class_function(&mut self, parameters: Vec<Parameter>, body: ClassExpr) -> ClassExpr {
        parameters.into_iter().rfold(body, |body, parameter| {
            let span = parameter.span.to(body.span);
            self.class(ClassExprKind::Function(parameter.into(), body.into()), span)
        })
    }

    pub fn functor(
        &mut self,
        parameters: Vec<(u32, FunctorParameter)>,
        body: ModuleExpr,
    ) -> ModuleExpr {
        parameters.into_iter().rfold(body, |body, (start, parameter)| {
            let span = self.span(start, body.span.end);
            self.module(ModuleExprKind::Functor(parameter, body.into()), span)
        })
    }

    pub fn functor_type(
        &mut self,
        parameters: Vec<(u32, FunctorParameter)>,
        result: ModuleType,
    ) -> ModuleType {
        parameters.into_iter().rfold(result, |result, (start, parameter)| {
            let span = self.span(start, result.span.end);
            self.module_type(ModuleTypeKind::Functor(parameter, result.into()), span)
        })
    }
}

/// Fails with the span of a part that a package cannot have.
fn package_type(written: ModuleType) -> Result<PackageType, Span> {
    let (base, constraints) = match written.kind {
        ModuleTypeKind::With(base, constraints) => (Rc::unwrap_or_clone(base), constraints),
        _ => (written, Vec::new()),
    };
    let ModuleTypeKind::Path(path) = base.kind else { return Err(base.span) };
    let equation = |WithConstraint { path, is_destructive, kind }| match kind {
        WithKind::Type(declared) if !is_destructive && !declared.is_private => {
            let is_plain = declared.parameters.is_empty() && declared.constraints.is_empty();
            declared.manifest.filter(|_| is_plain).map(|ty| (path, ty)).ok_or(declared.span)
        }
        _ => Err(path.span()),
    };
    Ok(PackageType {
        path,
        constraints: constraints.into_iter().map(equation).collect::<Result<_, _>>()?,
    })
}

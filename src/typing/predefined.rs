//! The types and constructors that the language itself refers to.

use super::checker::Checker;
use super::declared::{Kind, SourceView};
use super::env::{Entry, Namespace, Structure};
use super::tree::{Constant, Expr, ExprKind};
use super::types::{
    ConstructorId, Declaration, DeclarationId, Definition, GENERIC, Primitive, Type, Types,
};
use super::variance::Variance;
use crate::source::{Name, Span};
use crate::syntax::ast::Literal;

pub struct Predefined {
    pub int: Type,
    pub char: Type,
    pub float: Type,
    pub string: Type,
    int32: Type,
    int64: Type,
    nativeint: Type,
    pub exn: Type,
    pub array: DeclarationId,
    /// The types above and the contents of `Mlc_predefined`, which every file starts with.
    pub items: Structure,
}

impl Predefined {
    pub fn new(types: &mut Types) -> Self {
        let mut items = Structure::default();
        let mut declare = |name: &str, definition, kind, arity| {
            let parameters: Vec<_> = (0..arity).map(|_| types.variable(GENERIC)).collect();
            let variance = vec![Variance::INVARIANT; arity];
            let source = SourceView { arity, variance, kind, ..SourceView::default() };
            let declaration = Declaration {
                name: name.into(),
                parameters,
                definition,
                is_unboxed: false,
                source,
            };
            let id = types.declarations.push(declaration);
            items.add(name.into(), Entry::Type(id));
            (id, types.named(id, &types.written_parameters(id)))
        };
        let exn = declare("exn", Definition::Extensible, Kind::Extensible, 0).1;
        let array = declare("array", Definition::Primitive(Primitive::Array), Kind::Abstract, 1).0;
        let mut primitive =
            |name, primitive| declare(name, Definition::Primitive(primitive), Kind::Abstract, 0).1;
        primitive("bytes", Primitive::Bytes);
        Self {
            int: primitive("int", Primitive::Int),
            char: primitive("char", Primitive::Char),
            float: primitive("float", Primitive::Float),
            string: primitive("string", Primitive::String),
            int32: primitive("int32", Primitive::Int32),
            int64: primitive("int64", Primitive::Int64),
            nativeint: primitive("nativeint", Primitive::Nativeint),
            exn,
            array,
            items,
        }
    }

    pub fn literal(&self, literal: &Literal) -> (Constant, Type) {
        match literal {
            Literal::Int(value) => (Constant::Int(*value), self.int),
            Literal::Int32(value) => (Constant::Int32(*value), self.int32),
            Literal::Int64(value) => (Constant::Int64(*value), self.int64),
            Literal::Nativeint(value) => (Constant::Int64(*value), self.nativeint),
            Literal::Float(value) => (Constant::Float(value.to_bits()), self.float),
            Literal::Char(value) => (Constant::Char(*value), self.char),
            Literal::String(bytes) => (Constant::String(bytes.clone()), self.string),
        }
    }
}

impl Checker<'_> {
    fn predefined_type(&mut self, name: &'static str, arguments: &[Type]) -> Type {
        match self.predefined.items.get(Namespace::Type, &Name::new_static(name)) {
            Some(Entry::Type(id)) => self.types.named(*id, arguments),
            _ => unreachable!("Mlc_predefined declares the type {name}"),
        }
    }

    pub fn predefined_constructor(&self, name: &'static str) -> ConstructorId {
        match self.predefined.items.get(Namespace::Constructor, &Name::new_static(name)) {
            Some(Entry::Constructor(variant)) => variant.id.get(),
            _ => unreachable!("Mlc_predefined declares the constructor {name}"),
        }
    }

    pub fn unit_type(&mut self) -> Type {
        self.predefined_type("unit", &[])
    }

    pub fn bool_type(&mut self) -> Type {
        self.predefined_type("bool", &[])
    }

    pub fn list_type(&mut self, element: Type) -> Type {
        self.predefined_type("list", &[element])
    }

    pub fn option_type(&mut self, element: Type) -> Type {
        self.predefined_type("option", &[element])
    }

    pub fn array_type(&mut self, element: Type) -> Type {
        self.types.named(self.predefined.array, &[element])
    }

    /// The `t` of an optional parameter, whose type is always `t option`.
    pub fn option_element(&mut self, option: Type) -> Type {
        self.types.expanded_shape(option).parts()[0]
    }

    pub fn construct(&self, name: &'static str, fields: Vec<Expr>, ty: Type, span: Span) -> Expr {
        Expr { kind: ExprKind::Construct(self.predefined_constructor(name), fields), ty, span }
    }
}

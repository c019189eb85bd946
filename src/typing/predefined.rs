//! The types and constructors that the language itself refers to.

use super::checker::Checker;
use super::declared::{Immediacy, Kind, NameMap, Separability, TypeDeclaration};
use super::env::{Env, Namespace};
use super::signatures::Meaning;
use super::types::{GENERIC, Id, Path, Type, Types};
use super::variance::Variance;
use crate::core::{Constant, ConstructorId, Expr, ExprKind, Primitive};
use crate::source::{Name, Span};
use crate::syntax::ast::Literal;

const PRIMITIVES: [(&str, Option<Primitive>); 10] = [
    ("int", Some(Primitive::Int)),
    ("char", Some(Primitive::Char)),
    ("float", Some(Primitive::Float)),
    ("int32", Some(Primitive::Int32)),
    ("int64", Some(Primitive::Int64)),
    ("nativeint", Some(Primitive::Nativeint)),
    ("string", Some(Primitive::String)),
    ("bytes", Some(Primitive::Bytes)),
    ("array", Some(Primitive::Array)),
    ("exn", None),
];

pub struct Predefined {
    /// The primitive types, and then the types and exceptions of `Mlc_predefined`.
    pub ids: NameMap<Id>,
    /// The scope that has only those.
    pub env: Env,
    /// Absent while it is being loaded.
    pub stdlib: Option<Path>,
}

impl Predefined {
    pub fn new(types: &mut Types) -> Self {
        let mut ids = NameMap::default();
        for (name, primitive) in PRIMITIVES {
            let id = types.global_id(name);
            let mut declaration = TypeDeclaration::opaque(id, Vec::new(), None);
            match primitive {
                Some(Primitive::Int | Primitive::Char) => declaration.immediacy = Immediacy::Always,
                Some(Primitive::Array) => {
                    declaration.parameters = vec![types.variable(GENERIC)];
                    declaration.variance = vec![Variance::INVARIANT];
                    declaration.separability = vec![Separability::Independent];
                }
                Some(_) => {}
                None => declaration.kind = Kind::Extensible,
            }
            types.amend(id, Meaning::Type(declaration.into()));
            ids.insert(Name::new_static(name), id);
        }
        Self { ids, env: Env::default(), stdlib: None }
    }

    /// The types that no file declares. `exn` is one, though it is no primitive of the core.
    pub fn primitives(&self) -> Vec<(Id, Option<Primitive>)> {
        PRIMITIVES.iter().map(|(name, primitive)| (self.ids[*name], *primitive)).collect()
    }
}

impl Checker<'_> {
    pub fn predefined_path(&mut self, name: &'static str) -> Path {
        self.types.id_path(self.predefined.ids[name])
    }

    pub fn predefined_type(&mut self, name: &'static str, arguments: &[Type]) -> Type {
        let path = self.predefined_path(name);
        self.named_type(path, arguments)
    }

    pub fn is_predefined(&mut self, ty: Type, name: &'static str) -> bool {
        let ty = self.shielded(ty);
        let ty = self.expand(ty);
        self.types.head(ty) == Some(self.predefined_path(name))
    }

    pub fn predefined_constructor(&mut self, name: &'static str) -> ConstructorId {
        let entry =
            self.predefined.env.bound(Namespace::Constructor, &Name::new_static(name)).next();
        let variant =
            self.variant_of(&entry.expect("Mlc_predefined declares this constructor").clone());
        self.variant_id(&variant)
    }

    fn stdlib_member(&mut self, namespace: Namespace, name: &'static str) -> Option<Path> {
        self.members(self.predefined.stdlib?, namespace, &Name::new_static(name)).first()?.path()
    }

    /// One of the types that the library defines for the compiler, in `Stdlib.Mlc_types`.
    pub fn library_type(&mut self, name: &'static str) -> Option<Path> {
        let types = self.stdlib_member(Namespace::Module, "Mlc_types")?;
        self.members(types, Namespace::Type, &Name::new_static(name)).first()?.path()
    }

    pub fn int_type(&mut self) -> Type {
        self.predefined_type("int", &[])
    }

    pub fn char_type(&mut self) -> Type {
        self.predefined_type("char", &[])
    }

    pub fn string_type(&mut self) -> Type {
        self.predefined_type("string", &[])
    }

    pub fn unit_type(&mut self) -> Type {
        self.predefined_type("unit", &[])
    }

    pub fn bool_type(&mut self) -> Type {
        self.predefined_type("bool", &[])
    }

    pub fn exn_type(&mut self) -> Type {
        self.predefined_type("exn", &[])
    }

    pub fn list_type(&mut self, element: Type) -> Type {
        self.predefined_type("list", &[element])
    }

    pub fn option_type(&mut self, element: Type) -> Type {
        self.predefined_type("option", &[element])
    }

    pub fn array_type(&mut self, element: Type) -> Type {
        self.predefined_type("array", &[element])
    }

    pub fn lazy_type(&mut self, result: Type) -> Type {
        let path =
            self.library_type("suspension").expect("Stdlib declares the type of lazy values");
        self.named_type(path, &[result])
    }

    /// The `t` of an optional parameter, whose type is always `t option`.
    pub fn option_element(&mut self, option: Type) -> Type {
        let option = self.expand(option);
        self.types.parts(option).first().copied().unwrap_or(option)
    }

    pub fn construct(
        &mut self,
        name: &'static str,
        fields: Vec<Expr>,
        ty: Type,
        span: Span,
    ) -> Expr {
        Expr { kind: ExprKind::Construct(self.predefined_constructor(name), fields), ty, span }
    }

    pub fn literal(&mut self, literal: &Literal) -> (Constant, Type) {
        let (constant, name) = match literal {
            Literal::Int(value) => (Constant::Int(*value), "int"),
            Literal::Int32(value) => (Constant::Int32(*value), "int32"),
            Literal::Int64(value) => (Constant::Int64(*value), "int64"),
            Literal::Nativeint(value) => (Constant::Int64(*value), "nativeint"),
            Literal::Float(value) => (Constant::Float(value.to_bits()), "float"),
            Literal::Char(value) => (Constant::Char(*value), "char"),
            Literal::String(bytes) => (Constant::String(bytes.clone()), "string"),
        };
        (constant, self.predefined_type(name, &[]))
    }
}

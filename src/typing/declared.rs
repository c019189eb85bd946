//! Declarations of types, extensions and classes, as the program sees them through whatever
//! signatures lie between. Their types are generic.

use super::types::{Id, Level, MethodKind, Path, Type};
use super::variance::Variance;
use crate::core::Packing;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use std::collections::BTreeMap;
use std::rc::Rc;

pub type NameMap<T> = indexmap::IndexMap<Name, T, rustc_hash::FxBuildHasher>;

#[derive(Clone)]
pub struct TypeDeclaration {
    /// Variables, unless a `constraint` has made them something else.
    pub parameters: Vec<Type>,
    pub kind: Kind,
    /// The type that this one equals. If the type is private and its kind is abstract, only a
    /// coercion may know that, unless this is a row that ends in the type `t#row`.
    pub manifest: Option<Type>,
    pub is_private: bool,
    pub variance: Vec<Variance>,
    /// What each parameter must be if the type is to be stored `[@@unboxed]`.
    pub separability: Vec<Separability>,
    pub immediacy: Immediacy,
    pub packing: Packing,
    /// `[@@abstract]`, on a record of the library's whose fields a program cannot know.
    pub hides_fields: bool,
    pub nature: Nature,
    /// The binder where it was written. Every copy shares that one's constructors in the core.
    pub original: Id,
    /// Absent for a primitive type.
    pub span: Option<Span>,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Abstract,
    Variant(Rc<[ConstructorDeclaration]>),
    Record(Rc<[FieldDeclaration]>),
    Extensible,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Nature {
    Declared,
    /// The `a` of `(type a)`.
    LocallyAbstract,
    /// Brought to light by a pattern, with this constructor if it was one's own variable.
    Existential(Option<Name>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Immediacy {
    Unknown,
    On64Bits,
    Always,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Separability {
    Independent,
    Separable,
    DeeplySeparable,
}

#[derive(Clone)]
pub struct ConstructorDeclaration {
    pub name: Name,
    pub span: Span,
    pub arguments: Arguments,
    /// Present for a GADT's constructor, whose variables are its own.
    pub result: Option<Type>,
}

#[derive(Clone)]
pub enum Arguments {
    Tuple(Vec<Type>),
    Record(Rc<[FieldDeclaration]>),
}

#[derive(Clone)]
pub struct FieldDeclaration {
    pub name: Name,
    pub span: Span,
    /// A `Poly` only if it has universal variables.
    pub ty: Type,
    pub is_mutable: bool,
}

/// An exception, or another constructor of an extensible type.
#[derive(Clone)]
pub struct ExtensionDeclaration {
    pub extended: Path,
    pub parameters: Vec<Type>,
    pub constructor: ConstructorDeclaration,
    pub is_private: bool,
}

/// A class or a class type.
#[derive(Clone)]
pub struct ClassDeclaration {
    pub parameters: Vec<Type>,
    pub ty: ClassType,
    /// The type of its objects.
    pub path: Path,
    /// The type of `new c`. A virtual class and a class type have none.
    pub constructor: Option<Type>,
    pub variance: Vec<Variance>,
    pub span: Span,
}

#[derive(Clone)]
pub enum ClassType {
    /// A class type by name, and what that stands for.
    Named(Path, Vec<Type>, Rc<ClassType>),
    Signature(Rc<ClassSignature>),
    Arrow(Label, Type, Rc<ClassType>),
}

#[derive(Clone)]
pub struct ClassSignature {
    pub self_type: Type,
    /// The variable that ends the methods of `self_type`.
    pub self_row: Type,
    pub variables: BTreeMap<Name, InstanceVariable>,
    pub methods: BTreeMap<Name, ClassMethod>,
}

#[derive(Clone, Copy)]
pub struct InstanceVariable {
    pub ty: Type,
    pub is_mutable: bool,
    pub is_virtual: bool,
}

#[derive(Clone, Copy)]
pub struct ClassMethod {
    pub ty: Type,
    /// The kind that it has in `self_type`, if it is private.
    pub private: Option<MethodKind>,
    pub is_virtual: bool,
}

/// What a GADT's pattern has shown an abstract type to be.
#[derive(Clone, Copy)]
pub struct Equation {
    /// Generic, and with no variables.
    pub ty: Type,
    /// The level of the case in which it holds.
    pub scope: Level,
}

impl TypeDeclaration {
    /// A type about which nothing is known.
    pub fn opaque(original: Id, parameters: Vec<Type>, span: Option<Span>) -> Self {
        Self {
            variance: vec![Variance::UNKNOWN; parameters.len()],
            separability: vec![Separability::DeeplySeparable; parameters.len()],
            parameters,
            kind: Kind::Abstract,
            manifest: None,
            is_private: false,
            immediacy: Immediacy::Unknown,
            packing: Packing::Block,
            hides_fields: false,
            nature: Nature::Declared,
            original,
            span,
        }
    }

    pub fn is_abstract(&self) -> bool {
        matches!(self.kind, Kind::Abstract)
    }

    pub fn is_unboxed(&self) -> bool {
        self.packing == Packing::Unboxed
    }

    pub fn is_record(&self) -> bool {
        matches!(self.kind, Kind::Record(_))
    }

    /// The manifest, and then the types in its fields or constructors.
    pub fn body_types(&self) -> Vec<Type> {
        let mut types = Vec::from_iter(self.manifest);
        match &self.kind {
            Kind::Record(fields) => types.extend(fields.iter().map(|field| field.ty)),
            Kind::Variant(constructors) => {
                types.extend(constructors.iter().flat_map(|it| it.types()))
            }
            Kind::Abstract | Kind::Extensible => {}
        }
        types
    }

    pub fn all_types(&self) -> Vec<Type> {
        [self.parameters.clone(), self.body_types()].concat()
    }
}

impl ConstructorDeclaration {
    /// Those of its arguments, and then its result if that is written.
    pub fn types(&self) -> Vec<Type> {
        self.arguments.types().into_iter().chain(self.result).collect()
    }
}

impl Arguments {
    /// The types of the arguments, or of the fields of the inline record.
    pub fn types(&self) -> Vec<Type> {
        match self {
            Self::Tuple(types) => types.clone(),
            Self::Record(fields) => fields.iter().map(|field| field.ty).collect(),
        }
    }
}

impl ClassType {
    pub fn signature(&self) -> &ClassSignature {
        match self {
            Self::Signature(signature) => signature,
            Self::Named(_, _, inner) | Self::Arrow(_, _, inner) => inner.signature(),
        }
    }
}

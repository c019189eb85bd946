//! The syntax of types, and of their declarations.

use super::*;

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Any,
    /// The name is without its quote.
    Variable(Name),
    /// The parameter of `?x:t -> u` is `t`, not `t option`.
    Arrow(Label, Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    Named(Box<TypePath>, Vec<Type>),
    /// `t as 'a`.
    Alias(Box<Type>, Box<Ident>),
    /// `< m : t; u >`, with the span of the `..` that leaves it open.
    Object(Vec<ObjectField>, Option<Span>),
    /// `(a, b) #c`.
    Class(Box<TypePath>, Vec<Type>),
    Variant(Box<VariantType>),
    Package(Box<PackageType>),
    /// `M.(t)`.
    Open(Box<ModulePath>, Box<Type>),
}

#[derive(Clone, Debug)]
pub enum ObjectField {
    Method(Ident, Scheme),
    /// Another object type, whose methods this one has too.
    Inherit(Type),
}

#[derive(Clone, Debug)]
pub struct VariantType {
    pub fields: Vec<VariantField>,
    pub bound: VariantBound,
}

#[derive(Clone, Debug)]
pub enum VariantBound {
    /// ``[ `A | `B ]``.
    Exactly,
    /// ``[> `A | `B ]``.
    AtLeast,
    /// ``[< `A | `B > `A ]``, with the tags after the `>`.
    AtMost(Vec<Ident>),
}

#[derive(Clone, Debug)]
pub enum VariantField {
    /// `` `A ``, `` `A of t ``, `` `A of t & u `` or `` `A of & t ``.
    Tag {
        name: Ident,
        /// Whether it may have no argument, as in the first and last of those.
        is_constant: bool,
        arguments: Vec<Type>,
    },
    /// Another variant type, whose tags this one has too.
    Inherit(Type),
}

/// `(module S with type t = u and type M.t = v)`.
#[derive(Clone, Debug)]
pub struct PackageType {
    pub path: TypePath,
    pub constraints: Vec<(Path, Type)>,
}

/// `t`, `'a 'b. t` or `type a b. t`.
#[derive(Clone, Debug)]
pub struct Scheme {
    pub variables: Vec<Ident>,
    /// Whether the variables are written `type a b.`, and so are type names in the bound value too.
    pub is_locally_abstract: bool,
    pub body: Type,
}

#[derive(Clone, Debug)]
pub struct TypeGroup {
    /// False for `type nonrec`.
    pub is_recursive: bool,
    pub declarations: Vec<TypeDeclaration>,
}

#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    pub name: Ident,
    pub parameters: Vec<TypeParameter>,
    /// The `u` of `type t = u` or `type t = u = A | B`.
    pub manifest: Option<Type>,
    pub definition: TypeDefinition,
    pub is_private: bool,
    /// Each `constraint a = b`.
    pub constraints: Vec<(Type, Type)>,
    /// Such as `unboxed`, `boxed`, `immediate` and `immediate64`.
    pub attributes: Attributes,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    /// Absent for `_`.
    pub name: Option<Name>,
    pub variance: Option<Variance>,
    /// Whether it is marked `!`.
    pub is_injective: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Covariant,
    Contravariant,
}

#[derive(Clone, Debug)]
pub enum TypeDefinition {
    /// An abstract type, or an abbreviation if there is a manifest.
    Abstract,
    Variant(Vec<ConstructorDeclaration>),
    Record(Vec<FieldDeclaration>),
    /// `type t = ..`.
    Extensible,
}

#[derive(Clone, Debug)]
pub struct ConstructorDeclaration {
    pub name: Ident,
    /// The `'a 'b.` of `C : 'a 'b. t -> u`.
    pub variables: Vec<Ident>,
    pub arguments: ConstructorArguments,
    /// The `u` of `C : t -> u` or `C : u`.
    pub result: Option<Type>,
}

#[derive(Clone, Debug)]
pub enum ConstructorArguments {
    Tuple(Vec<Type>),
    Record(Vec<FieldDeclaration>),
}

#[derive(Clone, Debug)]
pub struct FieldDeclaration {
    pub name: Ident,
    pub is_mutable: bool,
    /// It is never locally abstract.
    pub ty: Scheme,
}

/// An exception, or one constructor added to an extensible type.
#[derive(Clone, Debug)]
pub enum Extension {
    Declare(ConstructorDeclaration),
    /// `exception New = Old`.
    Rebind(Ident, Path),
}

/// `type 'a t += A | B`.
#[derive(Clone, Debug)]
pub struct TypeExtension {
    pub path: TypePath,
    pub parameters: Vec<TypeParameter>,
    pub is_private: bool,
    pub constructors: Vec<Extension>,
}

//! The syntax of structures, signatures and functors.

use super::*;

pub type Structure = Rc<[Item]>;

#[derive(Clone, Debug)]
pub enum Item {
    Eval(Expr),
    Let(Let),
    External(Box<External>),
    Type(TypeGroup),
    TypeExtension(Box<TypeExtension>),
    Exception(Box<Extension>),
    Module(Box<ModuleBinding>),
    /// The parser does not insist that each module has a signature.
    RecursiveModules(Rc<[ModuleBinding]>),
    Classes(Rc<[ClassDeclaration<ClassExpr>]>),
    ClassTypes(Rc<[ClassDeclaration<ClassType>]>),
    /// An abstract module type has no definition.
    ModuleType(Ident, Option<Rc<ModuleType>>),
    Open(Box<ModuleExpr>),
    Include(Box<ModuleExpr>),
}

#[derive(Clone, Debug)]
pub struct External {
    pub name: Ident,
    pub ty: Scheme,
    /// Every string after the `=`.
    pub strings: Vec<Name>,
    /// Such as `pure`, `reads`, `noalloc`, `unboxed` and `untagged`.
    pub attributes: Attributes,
    /// Those inside the type. In `(int [@untagged])`, `after` is where the span of `int` ends.
    pub type_attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct ModuleBinding {
    /// `module _ = ..` has the name `_`.
    pub name: Ident,
    pub value: ModuleExpr,
}

#[derive(Clone, Debug)]
pub struct ModuleExpr {
    pub kind: ModuleExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ModuleExprKind {
    Path(Path),
    Structure(Structure),
    Functor(FunctorParameter, Rc<ModuleExpr>),
    /// `F ()` has no argument.
    Apply(Box<ModuleExpr>, Option<Box<ModuleExpr>>),
    Constraint(Box<ModuleExpr>, Rc<ModuleType>),
    /// `(val e)`.
    Unpack(Box<Expr>),
}

#[derive(Clone, Debug)]
pub enum FunctorParameter {
    /// The `()` of a generative functor.
    Unit,
    /// An anonymous parameter has the name `_`.
    Named(Ident, Rc<ModuleType>),
}

#[derive(Clone, Debug)]
pub struct ModuleType {
    pub kind: ModuleTypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ModuleTypeKind {
    Path(TypePath),
    Signature(Signature),
    Functor(FunctorParameter, Rc<ModuleType>),
    With(Rc<ModuleType>, Vec<WithConstraint>),
    /// `module type of M`, perhaps with `[@remove_aliases]`.
    TypeOf(Rc<ModuleExpr>, Attributes),
}

#[derive(Clone, Debug)]
pub struct WithConstraint {
    /// The component that is constrained.
    pub path: Path,
    /// Whether it is written `:=`, which removes the component.
    pub is_destructive: bool,
    pub kind: WithKind,
}

#[derive(Clone, Debug)]
pub enum WithKind {
    /// The declaration always has a manifest.
    Type(Box<TypeDeclaration>),
    Module(ModulePath),
    ModuleType(Rc<ModuleType>),
}

pub type Signature = Rc<[Specification]>;

#[derive(Clone, Debug)]
pub struct Specification {
    pub kind: SpecificationKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SpecificationKind {
    Value(Ident, Scheme),
    External(Box<External>),
    Type(TypeGroup),
    /// `type t := u`.
    TypeSubstitution(Vec<TypeDeclaration>),
    TypeExtension(Box<TypeExtension>),
    Exception(Box<ConstructorDeclaration>),
    Module(Ident, Rc<ModuleType>),
    RecursiveModules(Vec<(Ident, Rc<ModuleType>)>),
    /// `class c : t`.
    Classes(Rc<[ClassDeclaration<ClassType>]>),
    ClassTypes(Rc<[ClassDeclaration<ClassType>]>),
    /// `module M = N`.
    ModuleAlias(Ident, Path),
    /// `module M := N`.
    ModuleSubstitution(Ident, ModulePath),
    ModuleType(Ident, Option<Rc<ModuleType>>),
    /// `module type S := T`.
    ModuleTypeSubstitution(Ident, Rc<ModuleType>),
    Open(ModulePath),
    Include(Rc<ModuleType>),
}

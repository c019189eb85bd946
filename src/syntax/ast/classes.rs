//! The syntax of objects, classes and class types.

use super::*;

#[derive(Clone, Debug)]
pub enum ObjectExpr {
    /// `object .. end`.
    Immediate(ClassBody),
    New(Path),
    /// `e#m`.
    Send(Expr, Ident),
    /// `x <- e`, where `x` is an instance variable.
    Assign(Ident, Expr),
    /// `{< x = e >}`.
    Copy(Vec<(Ident, Expr)>),
}

/// `class virtual ['a] c = definition`, or the same for a class type or in a signature.
#[derive(Clone, Debug)]
pub struct ClassDeclaration<Definition> {
    pub name: Ident,
    pub parameters: Vec<TypeParameter>,
    pub is_virtual: bool,
    pub definition: Definition,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct ClassExpr {
    pub kind: ClassExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClassExprKind {
    /// `[a, b] c`.
    Path(Box<Path>, Vec<Type>),
    Body(Box<ClassBody>),
    Function(Box<Parameter>, Box<ClassExpr>),
    Apply(Box<ClassExpr>, Vec<Argument>),
    Let(Let, Box<ClassExpr>),
    Open(Box<Path>, Box<ClassExpr>),
    Constraint(Box<ClassExpr>, Box<ClassType>),
}

/// `object (self) fields end`.
#[derive(Clone, Debug)]
pub struct ClassBody {
    pub this: Option<Pattern>,
    pub fields: Vec<ClassField>,
}

#[derive(Clone, Debug)]
pub struct ClassField {
    pub kind: ClassFieldKind,
    /// Whether the keyword has a `!`, which says that something is redefined.
    pub overrides: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClassFieldKind {
    /// `inherit c as super`.
    Inherit(ClassExpr, Option<Ident>),
    Variable {
        name: Ident,
        is_mutable: bool,
        value: Expr,
    },
    VirtualVariable {
        name: Ident,
        is_mutable: bool,
        ty: Type,
    },
    /// The annotation is the `: t` of a method with no parameters.
    Method {
        name: Ident,
        is_private: bool,
        annotation: Option<Scheme>,
        value: Expr,
    },
    VirtualMethod {
        name: Ident,
        is_private: bool,
        ty: Scheme,
    },
    Constraint(Type, Type),
    Initializer(Expr),
}

#[derive(Clone, Debug)]
pub struct ClassType {
    pub kind: ClassTypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClassTypeKind {
    /// `[a, b] c`.
    Path(Box<TypePath>, Vec<Type>),
    /// `object ('self) specifications end`.
    Body(Option<Box<Type>>, Vec<ClassSpecification>),
    /// The parameter of `?x:t -> c` is `t`, not `t option`.
    Arrow(Label, Box<Type>, Box<ClassType>),
    Open(Box<Path>, Box<ClassType>),
}

#[derive(Clone, Debug)]
pub struct ClassSpecification {
    pub kind: ClassSpecificationKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClassSpecificationKind {
    Inherit(ClassType),
    Variable { name: Ident, is_mutable: bool, is_virtual: bool, ty: Type },
    Method { name: Ident, is_private: bool, is_virtual: bool, ty: Scheme },
    Constraint(Type, Type),
}

//! The abstract syntax tree: a file as it was written, less some sugar.
//!
//! | Written | Parsed as |
//! | --- | --- |
//! | `a + b`, `!r`, `-x` | `( + ) a b`, `( ! ) r`, `( ~- ) x`; but `-1` and `-1.0` are literals |
//! | `a.(i)`, `a.(i) <- v`, `s.[i]` | `Array.get a i`, `Array.set a i v`, `String.get s i` |
//! | `()`, `true`, `[]`, `x :: xs` | constructors named `()`, `true`, `[]` and `::` |
//! | `let f x : t = e` | `let f = fun x -> (e : t)` |
//! | `{ x; y : t }`, `f ~x` | `{ x = x; y = (y : t) }`, `f ~x:x` |
//! | `M.(e)` | `let open M in e` |
//! | `(module M : S)` | `((module M) : (module S))`, in expressions and in patterns |
//! | `(val e : S)` | `(val (e : (module S)))` |
//! | `class c x : t = e` | `class c = fun x -> (e : t)` |
//! | `method m x : t = e` | `method m = fun x -> (e : t)` |
//! | `module F (X : S) : R = M` | `module F = functor (X : S) -> (M : R)` |
//!
//! Of the extension nodes, only `[%extension_constructor]` has a meaning; the parser refuses others.
//! `Rc` marks the parts that the type checker may keep to elaborate later.

use crate::source::{Name, Span};
use std::rc::Rc;

mod classes;

pub use classes::*;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// A name with the modules that qualify it, outermost first: `x` or `A.B.x`.
#[derive(Clone, Debug)]
pub struct Path {
    pub modules: Vec<Ident>,
    pub last: Ident,
}

/// A module named inside a type or a signature, where functors can be applied: `Set.Make(String)`.
#[derive(Clone, Debug)]
pub enum ModulePath {
    Name(Ident),
    Dot(Box<ModulePath>, Ident),
    Apply(Box<ModulePath>, Box<ModulePath>),
}

/// The name of a type or a module type.
#[derive(Clone, Debug)]
pub struct TypePath {
    pub module: Option<Box<ModulePath>>,
    pub last: Ident,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    None,
    Named(Name),
    Optional(Name),
}

/// A literal, with its escapes decoded and its range checked.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// Wrapped to 63 bits.
    Int(i64),
    Int32(i32),
    Int64(i64),
    Nativeint(i64),
    Float(f64),
    Char(u8),
    String(Rc<[u8]>),
}

/// What `[@inline]` or `[@inline never]` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    #[default]
    Auto,
    Always,
    Never,
}

/// `[@name payload]`, with any number of `@`.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Less the `ocaml.` that may come first.
    pub name: Name,
    /// The first name or string after it: the `never` of `[@inline never]`.
    pub argument: Option<Name>,
    /// Where the token before it ends.
    pub after: u32,
    pub span: Span,
}

/// The attributes after a declaration's keyword, and those at its end.
#[derive(Clone, Debug, Default)]
pub struct Attributes(pub Vec<Attribute>);

// Expressions

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// As in OCaml, this includes any parentheses or `begin .. end` around the expression.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Variable(Box<Path>),
    /// Several arguments are one tuple.
    Construct(Box<Path>, Option<Box<Expr>>),
    /// `` `Tag `` or `` `Tag e ``. The name is without its backquote.
    Tag(Name, Option<Box<Expr>>),
    /// A chain of `let .. in` and `;`, kept flat however long it is.
    Block(Vec<Statement>, Box<Expr>),
    /// `let* p = a and* q = b in body`.
    LetOperator(Vec<OperatorBinding>, Box<Expr>),
    Function(Rc<Function>),
    /// `&&`, `||`, `|>` and `@@` are applications too.
    Apply(Box<Expr>, Vec<Argument>),
    Match(Box<Expr>, Vec<Case>),
    Try(Box<Expr>, Vec<Case>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    While(Box<Expr>, Box<Expr>),
    For(Box<For>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// `[a; b; c]`, with at least one element.
    List(Vec<Expr>),
    /// `{ base with fields }`.
    Record(Option<Box<Expr>>, Vec<(Path, Expr)>),
    Field(Box<Expr>, Box<Path>),
    SetField(Box<Expr>, Box<Path>, Box<Expr>),
    Constraint(Box<Expr>, Box<Type>),
    /// `(e : from :> to)`.
    Coerce(Box<Expr>, Option<Box<Type>>, Box<Type>),
    /// `fun (type a) -> e`, and a `(type a)` before a function's first parameter.
    NewType(Box<Ident>, Box<Expr>),
    /// The span, which leaves out any parentheses, is what `Assert_failure` reports.
    Assert(Box<Expr>, Span),
    Lazy(Box<Expr>),
    /// `(module M)`.
    Pack(Box<ModuleExpr>),
    /// `[%extension_constructor C]`.
    ExtensionConstructor(Box<Path>),
    /// An expression that makes or uses an object.
    Object(Box<ObjectExpr>),
    /// The body of `| pattern -> .`.
    Unreachable,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Eval(Expr),
    Let(Let),
    Open(Box<ModuleExpr>),
    Module(Box<ModuleBinding>),
    Exception(Box<Extension>),
}

#[derive(Clone, Debug)]
pub struct Let {
    pub is_recursive: bool,
    pub bindings: Rc<[Binding]>,
    /// From `let`, or a parenthesis before it, to the end of the last binding.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: Pattern,
    /// The `: t` of `let x : t = ..`.
    pub annotation: Option<Box<Scheme>>,
    pub value: Expr,
    pub attributes: Attributes,
    /// From `let` or `and` to the end of the value.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct OperatorBinding {
    /// Such as `let*` or `and*`.
    pub operator: Ident,
    pub pattern: Pattern,
    pub value: Expr,
}

/// `fun p q -> e`, `function cases`, or `fun p q -> function cases`.
#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    /// Each `(type a)` that follows a parameter, with the number of parameters before it.
    pub new_types: Vec<(usize, Ident)>,
    pub body: FunctionBody,
    pub inline: Inline,
    /// `[@tail_mod_cons]`.
    pub is_tail_mod_cons: bool,
    /// With it: where each `[@tailcall]` inside follows a callee, and false for `[@tailcall false]`.
    pub tail_calls: Vec<(u32, bool)>,
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    Expr(Expr),
    /// `function cases`, which takes one more argument.
    Cases {
        cases: Vec<Case>,
        /// The `t` of `let f x : t = function ..`, which is an arrow.
        annotation: Option<Box<Type>>,
        /// What `Match_failure` reports.
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub label: Label,
    pub pattern: Pattern,
    /// The `e` of `?(x = e)`.
    pub default: Option<Box<Expr>>,
    /// With its label. This is what `Match_failure` reports.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub label: Label,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Box<Expr>>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct For {
    /// A variable or `_`.
    pub index: Pattern,
    pub first: Expr,
    pub last: Expr,
    pub is_upward: bool,
    pub body: Expr,
}

// Patterns

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Any,
    Variable(Name),
    Alias(Box<Pattern>, Box<Ident>),
    Literal(Literal),
    /// The lower bound comes first.
    CharRange(u8, u8),
    Tuple(Vec<Pattern>),
    Construct(Box<Path>, Option<Box<Pattern>>),
    /// `C (type a b) p`, which names the constructor's existential types.
    Existential(Box<Path>, Vec<Ident>, Box<Pattern>),
    /// `` `Tag `` or `` `Tag p ``. The name is without its backquote.
    Tag(Name, Option<Box<Pattern>>),
    /// `#t`, which stands for each tag of a polymorphic variant type.
    Tags(Box<TypePath>),
    /// `(module M)`. The name may be `_`.
    Unpack(Box<Ident>),
    /// `effect p, k`; the parser accepts it wherever a pattern can be.
    Effect(Box<Pattern>, Box<Pattern>),
    /// Fields may be left out, with or without `; _`.
    Record(Vec<(Path, Pattern)>),
    Array(Vec<Pattern>),
    /// `[a; b; c]`, with at least one element.
    List(Vec<Pattern>),
    /// `a | b | c`, kept flat however long it is.
    Or(Vec<Pattern>),
    Constraint(Box<Pattern>, Box<Type>),
    Lazy(Box<Pattern>),
    /// `exception p`; the parser accepts it wherever a pattern can be.
    Exception(Box<Pattern>),
    /// `M.(p)`.
    Open(Box<Path>, Box<Pattern>),
}

// Types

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
    pub span: Span,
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
    pub span: Span,
}

// Modules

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
    /// `module type of M`.
    TypeOf(Rc<ModuleExpr>),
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

impl Attributes {
    pub fn find(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }
}

impl From<Type> for Scheme {
    fn from(body: Type) -> Self {
        Self { variables: Vec::new(), is_locally_abstract: false, body }
    }
}

impl Label {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::None => None,
            Self::Named(name) | Self::Optional(name) => Some(name),
        }
    }
}

impl Path {
    pub fn span(&self) -> Span {
        self.modules.first().unwrap_or(&self.last).span.to(self.last.span)
    }
}

impl From<Ident> for Path {
    fn from(last: Ident) -> Self {
        Self { modules: Vec::new(), last }
    }
}

impl ModulePath {
    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Dot(module, name) => module.span().to(name.span),
            Self::Apply(functor, argument) => functor.span().to(argument.span()),
        }
    }
}

impl TypePath {
    pub fn span(&self) -> Span {
        self.module.as_ref().map_or(self.last.span, |module| module.span().to(self.last.span))
    }
}

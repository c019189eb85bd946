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
mod modules;
mod types;

pub use classes::*;
pub use modules::*;
pub use types::*;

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

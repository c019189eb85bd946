//! Statements, expressions and patterns. Every variable and module is bound in exactly one place.

use super::{ConstructorId, DeclarationId, Module, ModuleId, ModulePath, RecursiveModule, Shape};
use super::{Type, Types};
use crate::source::{Name, Span};
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt;
use std::rc::Rc;

pub use crate::syntax::ast::Inline;

index_vec::define_index_type! { pub struct VariableId = u32; }

#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub variables: IndexVec<VariableId, Variable>,
    /// The name of each module. One that no statement binds is a file that only aliases name.
    pub modules: IndexVec<ModuleId, Name>,
    /// The library, each computed value after those that it uses. A `Let` here that binds a
    /// variable runs only if the program needs that variable.
    pub library: Vec<Statement>,
    /// The user's files, in the order that they run.
    pub statements: Vec<Statement>,
    /// The exceptions of `Mlc_predefined`, by name.
    pub predefined_exceptions: FxHashMap<Name, ConstructorId>,
    /// The types that every file starts with, such as `int`, `bool`, `option` and `exn`, by name.
    pub predefined_types: FxHashMap<Name, DeclarationId>,
    /// Each value of the library that has the attribute `[@@hook "NAME"]` and that the program may
    /// need, by that name. The compiler calls these, and knows the library in no other way.
    pub hooks: FxHashMap<Name, VariableId>,
    /// The library's functions that are marked `[@compared]` or `[@hashed]`. Each gives the value
    /// that `compare`, or `Hashtbl.hash`, sees in place of its argument.
    pub views: Vec<View>,
    /// The labels of the methods that are called on an object other than `self`.
    pub sent_labels: FxHashSet<Constant>,
}

#[derive(Clone, Copy)]
pub struct View {
    pub viewer: Viewer,
    pub function: VariableId,
    /// False under `[@specialised]`, for a type whose uniform values need no view.
    pub serves_uniform: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Viewer {
    Compare,
    Hash,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Name,
    /// The type where it is bound.
    pub ty: Type,
}

#[derive(Clone)]
pub enum Statement {
    Eval(Expr),
    /// `let a = .. and b = ..` is one statement for each binding.
    Let(Binding),
    /// Each pattern is a plain variable.
    LetRec(Vec<Binding>),
    /// Declarations, which may mention one another.
    Types(Vec<DeclarationId>),
    /// A constructor that is a new one each time this runs. `exception A = B` needs no statement.
    Extension(ConstructorId),
    Module(ModuleId, Module),
    ModuleRec(Vec<RecursiveModule>),
}

#[derive(Clone)]
pub struct Binding {
    pub pattern: Pattern,
    pub value: Expr,
    /// The type variables generalised here, as the types of `value` and `pattern` mention them.
    /// That includes the `a` of `fun (type a)`, and the variables of an annotation `'a. t`.
    pub generics: Vec<Type>,
    /// What `Match_failure` reports if the pattern does not match.
    pub span: Span,
}

/// The type is the one that the node has by its own rule, which its context may cast.
#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Constant(Constant),
    Variable(VariableId),
    /// A value of a module.
    Member(Rc<ModulePath>, Name),
    External(Rc<External>),
    /// A chain of `let .. in` and `;`, kept flat however long it is.
    Block(Vec<Statement>, Box<Expr>),
    Function(Box<Function>),
    /// The arguments are in the order of the function's parameters, with none left out.
    Apply(Box<Expr>, Vec<Expr>),
    Match(Box<Match>),
    Try(Box<Expr>, Vec<Case>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    While(Box<Expr>, Box<Expr>),
    For(Box<For>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    /// `[a; b; c]`, kept flat however long it is.
    List(Vec<Expr>),
    /// A variant, record, exception or tag, with one expression for each field, in declaration order.
    Construct(ConstructorId, Vec<Expr>),
    Field(Box<Expr>, ConstructorId, usize),
    SetField(Box<Expr>, ConstructorId, usize, Box<Expr>),
    /// A new block with the fields of a wide record. `SetField` may then replace even immutable ones.
    Copy(Box<Expr>, ConstructorId),
    /// The same value, at the type of this node.
    Cast(Box<Expr>),
    /// `(module M : S)`.
    Pack(Box<Module>, Rc<Shape>),
    /// `[%extension_constructor C]`.
    Slot(ConstructorId),
    /// Raises `Assert_failure` at this expression's position; `assert c` is an `If` around it.
    AssertFailure,
}

/// Nothing is matched or evaluated until every parameter has its argument.
#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    pub inline: Inline,
    /// `[@tail_mod_cons]`.
    pub is_tail_mod_cons: bool,
    /// Where the callee of each `[@tailcall]` in the body ends, and whether it says `true`.
    pub tail_calls: Vec<(u32, bool)>,
}

/// If no case matches, `Match_failure` reports the position of the whole expression.
#[derive(Clone)]
pub struct Match {
    pub scrutinee: Expr,
    pub cases: Vec<Case>,
    pub exception_cases: Vec<Case>,
}

#[derive(Clone)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone)]
pub struct For {
    pub index: VariableId,
    pub first: Expr,
    pub last: Expr,
    pub is_upward: bool,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(i64),
    Int32(i32),
    /// An `int64` or a `nativeint`.
    Int64(i64),
    Char(u8),
    /// The bits of the number.
    Float(u64),
    String(Rc<[u8]>),
}

/// An unbound variable `f` stands for the C symbol that is this prefix and then `f`.
pub const IMPLICIT_PREFIX: &str = "min_caml_";

/// The variable that holds a class has this before its name.
pub const CLASS_PREFIX: &str = "class ";

/// Given a label, these make a method into what a table holds, and back. All the methods with one
/// label share a flow class, so they keep their types, and a call has few callees.
pub const TO_METHOD: &str = "%to_method";
pub const OF_METHOD: &str = "%of_method";

/// A primitive (its symbol starts with `%`) or a C function.
pub struct External {
    pub symbol: Name,
    /// The number of arrows in the declared type.
    pub arity: usize,
    pub purity: Purity,
    pub calling: Calling,
    pub span: Span,
}

/// The convention of a C function.
pub enum Calling {
    /// It takes C's own numbers and arrays. Primitives have this too.
    Plain,
    /// The same, for one that none of the program's files defines.
    PresumedPlain,
    /// It was written for OCaml.
    Stub(Stub),
    /// It is defined in this file, which does not show.
    Unknown(Name),
}

pub struct Stub {
    /// Whether it promises not to allocate, raise or call back.
    pub is_noalloc: bool,
    /// For each parameter, and then the result.
    pub passing: Vec<Passing>,
}

#[derive(Clone, Copy)]
pub enum Passing {
    /// As a uniform value.
    Value,
    /// `[@unboxed]` or `[@untagged]`.
    Raw(super::Primitive),
    /// A uniform value too, but one that C may take for OCaml's kind of channel.
    Channel,
}

/// What a program can start. One that has domains may have threads too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concurrency {
    #[default]
    None,
    /// They take turns, and change only at a poll or in a call of the runtime.
    Threads,
    Domains,
}

impl Concurrency {
    pub fn started_by(symbol: &str) -> Self {
        match symbol {
            "mlc_value_thread_start" => Self::Threads,
            "mlc_value_domain_start" => Self::Domains,
            _ => Self::None,
        }
    }
}

/// What a C function does besides returning a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purity {
    /// `[@@pure]`: nothing, and it reads no memory.
    Pure,
    /// `[@@reads]`: it reads its arguments' contents.
    Reads,
    Impure,
}

#[derive(Clone)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone)]
pub enum PatternKind {
    Any,
    Variable(VariableId),
    Alias(Box<Pattern>, VariableId),
    Constant(Constant),
    CharRange(u8, u8),
    Tuple(Vec<Pattern>),
    /// One pattern for each field, in declaration order.
    Construct(ConstructorId, Vec<Pattern>),
    Array(Vec<Pattern>),
    /// The alternatives all bind the same `VariableId`s.
    Or(Vec<Pattern>),
    /// Applies a function to the value, and matches the result. `lazy p` applies `Mlc_lazy.force`.
    View(Box<Expr>, Box<Pattern>),
}

impl fmt::Display for Constant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(value) => write!(out, "{value}"),
            Self::Int32(value) => write!(out, "{value}l"),
            Self::Int64(value) => write!(out, "{value}L"),
            Self::Char(byte) => write!(out, "'{}'", byte.escape_ascii()),
            Self::Float(bits) => write!(out, "{:?}", f64::from_bits(*bits)),
            Self::String(bytes) => write!(out, "\"{}\"", bytes.escape_ascii()),
        }
    }
}

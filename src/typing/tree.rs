//! The typed tree: a whole program with no modules, labels, format strings or sugar.
//!
//! Every variable is bound in exactly one place. The tree is still polymorphic: a use of a variable
//! carries the instance of its type at that place.

use super::types::{ConstructorId, Type, Types};
use crate::source::{Name, Span};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use std::fmt;
use std::rc::Rc;

pub use crate::syntax::ast::{FunctionAttributes, Inline, View};

index_vec::define_index_type! { pub struct VariableId = u32; }

pub struct Program {
    pub types: Types,
    pub variables: IndexVec<VariableId, Variable>,
    /// The library, each definition after those that it uses. A `Let` here that binds a variable
    /// runs only if the program needs that variable.
    pub library: Vec<Statement>,
    /// The user's files, in the order that they run.
    pub statements: Vec<Statement>,
    /// The exceptions of `Mlc_predefined`, by name.
    pub predefined_exceptions: FxHashMap<Name, ConstructorId>,
    /// `Mlc_exit.finish : unit -> unit`, which runs after the last statement.
    pub finish: Expr,
    /// `Mlc_exit.uncaught : exn -> unit`, which runs when nothing handles an exception.
    pub uncaught: Expr,
    /// `Mlc_lazy.map_val : ('a -> 'b) -> 'a lazy_t -> 'b lazy_t`, if the program has lazy values.
    pub map_lazy: Option<Expr>,
}

pub struct Variable {
    pub name: Name,
    /// The type where it is bound.
    pub ty: Type,
}

pub enum Statement {
    Eval(Expr),
    /// `let a = .. and b = ..` is one statement for each binding.
    Let(Binding),
    /// Each pattern is a plain variable.
    LetRec(Vec<Binding>),
    /// An exception declared inside an expression, which is a new one each time this runs.
    LocalException(ConstructorId),
}

pub struct Binding {
    pub pattern: Pattern,
    pub value: Expr,
    /// The type variables generalised here. The bindings of one `let rec` all list the same ones.
    pub generics: Vec<Type>,
    /// Whether `value` is expansive, so that only the relaxed value restriction generalised it.
    pub is_expansive: bool,
    /// What `Match_failure` reports if the pattern does not match.
    pub span: Span,
}

pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

pub enum ExprKind {
    Constant(Constant),
    Variable(VariableId),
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
    /// A variant, record or exception, with one expression for each field, in declaration order.
    Construct(ConstructorId, Vec<Expr>),
    Field(Box<Expr>, ConstructorId, usize),
    SetField(Box<Expr>, ConstructorId, usize, Box<Expr>),
    /// Raises `Assert_failure` at this expression's position; `assert c` is an `If` around it.
    AssertFailure,
}

/// Nothing is matched or evaluated until every parameter has its argument.
pub struct Function {
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    pub inline: Inline,
    pub attributes: FunctionAttributes,
}

/// If no case matches, `Match_failure` reports the position of the whole expression.
pub struct Match {
    pub scrutinee: Expr,
    pub cases: Vec<Case>,
    pub exception_cases: Vec<Case>,
}

pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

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

/// A primitive (its symbol starts with `%`) or a C function.
pub struct External {
    pub symbol: Name,
    /// The number of arrows in the declared type.
    pub arity: usize,
    pub purity: Purity,
    pub span: Span,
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

pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Type,
    pub span: Span,
}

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
    /// `lazy p`. The expression is `Mlc_lazy.force` at the right type.
    Lazy(Box<Expr>, Box<Pattern>),
}

impl Binding {
    /// A binding that generalises nothing.
    pub(super) fn monomorphic(pattern: Pattern, value: Expr, is_expansive: bool) -> Self {
        Self { span: pattern.span, pattern, value, generics: Vec::new(), is_expansive }
    }
}

impl ExprKind {
    /// A function that the program does not write out.
    pub(super) fn function(parameter: Pattern, body: Expr) -> Self {
        let parameters = vec![parameter];
        let (inline, attributes) = Default::default();
        Self::Function(Box::new(Function { parameters, body, inline, attributes }))
    }

    /// A `match` with no cases for exceptions.
    pub(super) fn matching(scrutinee: Expr, cases: Vec<Case>) -> Self {
        Self::Match(Box::new(Match { scrutinee, cases, exception_cases: Vec::new() }))
    }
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

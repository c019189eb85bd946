//! What can be wrong with a program. The checker records facts; the files here put them in words.

mod clash;
pub mod classes;
pub mod declarations;
mod hints;
mod mismatch;
pub mod modules;
mod names;
pub mod patterns;
mod wording;
mod writer;

pub use wording::{explain, type_in_message};

use super::descriptions::Variant;
use super::env::Namespace;
use super::solve::Clash;
use super::types::Type;
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::{Ident, Label};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub type Result<T> = std::result::Result<T, Error>;

pub enum Error {
    Problem(Box<Problem>, Span),
    /// From the parser, or from the reader of format strings.
    Worded(Box<Diagnostic>),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Worded(Box::new(diagnostic))
    }
}

pub enum Problem {
    Mismatch {
        subject: Subject,
        found: Type,
        expected: Expected,
        clash: Clash,
    },
    Unbound(Unbound),
    /// A constructor or a field that this type lacks.
    NotInType(Name, Type),
    Duplicate {
        what: &'static str,
        name: Name,
        first: Span,
    },

    /// The type of what was called, and its first argument.
    NotAFunction(Type, Span),
    TooManyArguments {
        function: Span,
        ty: Type,
        given: usize,
    },
    UnknownLabel {
        function: Span,
        ty: Type,
        label: Label,
    },
    ConstructorArity(Rc<Variant>, usize),
    MissingFields(Vec<Name>, Type),
    ImmutableField(Name, Span),
    Private(Type),
    InlineRecordEscapes,
    InlineRecordExpected,
    /// A function of this type is called with its labels in two orders.
    LabelOrder(Type),
    /// The type of a function that has more parameters than it shows.
    HiddenArity(Type),
    /// The type that is expected of `(module M)`.
    UnknownPackage(Type),
    NotAnExtension(Rc<Variant>),

    /// A pattern has this tag, and the type that it matches does not.
    AbsentTag(Name, Type),
    OnlyExceptionCases,
    ContinuationPattern,
    RecursivePattern,
    ReservedOperator(Name),
    MisplacedUnpacking,
    NotGeneralisable,
    /// The type that a value has, and the polymorphic one that it should have.
    LessGeneral(Type, Expected),

    Pattern(patterns::PatternProblem),
    Declaration(declarations::DeclarationProblem),
    Module(modules::ModuleProblem),
    Class(classes::ClassProblem),

    ImplicitExternal(Name),
    Unreadable(String),
    TypeTooLarge,
    TooMuchWork,
}

impl Problem {
    /// The `subject` cannot keep its type `ty` where it is.
    pub fn escape(subject: Subject, ty: Type, clash: Clash) -> Self {
        Self::Mismatch { subject, found: ty, expected: Expected::inferred(ty), clash }
    }

    pub fn at(self, span: Span) -> Error {
        Error::Problem(Box::new(self), span)
    }
}

pub struct Unbound {
    pub namespace: Namespace,
    pub name: Name,
    /// The path before the name.
    pub module: Option<Span>,
    /// The first names of the modules that were searched: that of the path, or else the open ones.
    pub searched: Vec<Name>,
    pub known: Vec<Name>,
    /// A function of this name that is being defined without `rec`.
    pub missing_rec: Option<Span>,
    /// An earlier variable of this name, whose scope has ended.
    pub out_of_scope: Option<Span>,
}

/// What has the wrong type.
#[derive(Clone, Copy)]
pub enum Subject {
    Expression,
    Literal,
    Format,
    /// A variable or a field, and where it is bound.
    Variable(Span),
    /// A call of this function.
    Call(Span),
    /// A parameter after the first, of a function that should have this type.
    LaterParameter(Type),
    Pattern,
    Annotation,
}

#[derive(Clone, Copy)]
pub struct Expected {
    pub ty: Type,
    pub reason: Reason,
}

/// Why a type is expected.
#[derive(Clone, Copy)]
pub enum Reason {
    Inferred,
    Annotation(Span),
    /// The declaration of a constructor or a field.
    Declared(Span),
    Argument {
        function: Span,
        position: usize,
    },
    /// The type is part of what this function expects.
    InArgument(Span),
    /// An earlier branch.
    Branch(Span),
    /// An earlier element.
    Element(Span),
    /// The same variable in an earlier alternative.
    Alternative(Span),
    Scrutinee(Span),
    /// The pattern that the value is bound to.
    Pattern(Span),
    HasField(Span),
    /// The condition of an `if` that has no `else`.
    NoElse(Span),
    Condition,
    LoopBound,
    Handler,
}

impl Reason {
    pub fn expects(self, ty: Type) -> Expected {
        Expected { ty, reason: self }
    }
}

impl Expected {
    pub fn inferred(ty: Type) -> Self {
        Reason::Inferred.expects(ty)
    }

    /// What is expected of a part of the value, whose type is `ty`.
    pub fn part(self, ty: Type) -> Self {
        match self.reason {
            Reason::Annotation(_) | Reason::Declared(_) | Reason::InArgument(_) => {
                self.reason.expects(ty)
            }
            Reason::Argument { function, .. } => Reason::InArgument(function).expects(ty),
            _ => Self::inferred(ty),
        }
    }
}

/// Refuses a name that comes twice. `what` is the noun for one.
pub fn check_distinct<'a>(
    names: impl Iterator<Item = &'a Ident>,
    what: &'static str,
) -> Result<()> {
    let mut seen = FxHashMap::default();
    for Ident { name, span } in names {
        if let Some(first) = seen.insert(name, *span) {
            return Err(Problem::Duplicate { what, name: name.clone(), first }.at(*span));
        }
    }
    Ok(())
}

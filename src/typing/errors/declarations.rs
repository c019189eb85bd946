//! What can be wrong with a written type, a declaration or a coercion.

use super::writer::{Writer, count};
use super::{Error, Problem};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::typing::solve::Clash;
use crate::typing::types::Type;

pub enum DeclarationProblem {
    UnboundVariable(Name),
    InvalidVariableName(Name),
    /// `'a`, under `type a.`.
    ReservedVariable(Name),
    /// A quantified variable, and what it has become.
    NotUniversal(Name, Type),
    Arity {
        name: Name,
        expected: usize,
        given: usize,
        declared: Option<Span>,
    },
    /// A type that is needed before its definition is complete.
    Undefined(Name),
    /// What the type should have been.
    CannotInherit(&'static str, Type),
    TwoTypes(&'static str, Name, Type, Type),
    SameHash(Name, Name),
    UnlistedTag(Name),
    PresentConjunction(Name),

    Cyclic(Name),
    Irregular {
        defined: Type,
        used: Type,
    },
    /// It has a variable that is not a parameter.
    OpenType(Type),
    BrokenConstraint(Type),
    /// The result of a GADT's constructor is not this type.
    WrongResult(Name),
    TooManyConstructors(usize),
    NoRowToHide(Type),
    WrongReexport(Type, Difference),

    WrongVariance,
    NotInjective,
    /// The constructor that fixes a parameter which is marked `+` or `-`.
    MarkedIndex(Span),
    /// A variable inside a constrained parameter, and whether that parameter determines it.
    HiddenVariable(Type, bool),
    NotImmediate,
    CannotUnbox(&'static str),
    NotSeparable(Type),

    NotExtensible(Name),
    PrivateExtensible(Name),
    /// The type that the constructor builds, and the one that it should.
    WrongRebinding(Type, Type),
    PrivateRebinding,

    ExternalIsNoFunction,
    CannotPassRaw(&'static str),
    RepeatedFlag(&'static str),

    NotSubtype {
        found: Type,
        target: Type,
        clash: Clash,
        needs_source: bool,
    },
}

/// How a declaration differs from the one that it must match.
pub enum Difference {
    Arity,
    Parameters,
    Kind,
    Privacy,
    Variance,
    Immediacy,
    Unboxed,
    Floats,
    Manifest(Type, Type),
    Extended(Type, Type),
    /// The first constructor or field whose names disagree.
    Names(Option<Name>, Option<Name>),
    Contents(Name),
    Result(Name),
    Mutability(Name),
    NotExternal,
    Convention,
}

impl DeclarationProblem {
    pub fn at(self, span: Span) -> Error {
        Problem::Declaration(self).at(span)
    }
}

impl Writer<'_, '_> {
    pub(super) fn declaration_problem(
        &mut self,
        problem: DeclarationProblem,
        span: Span,
    ) -> Diagnostic {
        use DeclarationProblem::*;
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            UnboundVariable(name) => error(
                &format!("the type variable `{name}` is not a parameter of this declaration"),
                "unknown here",
            )
            .with_help(
                "a type lists its variables before its name, as in `type 'a box = Box of 'a`",
            ),
            InvalidVariableName(name) => error(
                &format!("a type variable cannot be named `'{name}`"),
                "a name that starts with `_` is kept for weak variables",
            ),
            ReservedVariable(name) => error(
                &format!("`'{name}` cannot be used under `type {name}.`"),
                &format!("write the type as `{name}`, or give this variable another name"),
            ),
            NotUniversal(name, ty) => {
                let label = match self.checker.types.is_variable(ty) {
                    true => "it is tied to a variable from outside".into(),
                    false => format!("it has to be {}", self.ty(ty)),
                };
                error(&format!("`'{name}` cannot stand for every type"), &label)
            }
            Arity { name, expected, given, declared } => {
                let message = format!("the type `{name}` takes {}", count(expected, "argument"));
                error(&message, &format!("here it has {}", count(given, "argument")))
                    .with_optional_label(declared, "it is declared here")
            }
            Undefined(name) => error(
                &format!("the type `{name}` is not yet completely defined"),
                "this needs its contents",
            )
            .with_help("declare it earlier, outside this recursive group"),
            CannotInherit(what, ty) => error(
                &format!("{} cannot be included here", self.ty(ty)),
                &format!("only {what} can"),
            ),
            TwoTypes(what, name, first, second) => error(
                &format!("the {what} `{name}` is given two types"),
                &format!("it is {} before, and {} here", self.ty(first), self.ty(second)),
            ),
            SameHash(first, second) => error(
                &format!("the tags `{first}` and `{second}` are the same number at run time"),
                "one type cannot have both",
            )
            .with_help("rename one of them"),
            UnlistedTag(name) => error(
                &format!("the tag `{name}` is required, but it is not allowed"),
                "a tag after `>` must be listed before it too",
            ),
            PresentConjunction(name) => error(
                &format!("the tag `{name}` is present, so it must have one type"),
                "`&` is for a tag that may be absent, in `[< .. ]`",
            ),

            Cyclic(name) => error(
                &format!("the abbreviation `{name}` stands for a type that contains itself"),
                "it never ends",
            )
            .with_help("a recursive type needs a constructor or a record"),
            Irregular { defined, used } => error(
                "a recursive abbreviation must keep its arguments",
                &format!("this defines {}, but uses {}", self.ty(defined), self.ty(used)),
            )
            .with_help("a variant or a record may change them"),
            OpenType(ty) => error(
                "this declaration has a type variable that is not a parameter",
                &format!("{} leaves it open", self.ty(ty)),
            )
            .with_help(
                "`..`, `[> ]`, `[< ]` and `#c` each hide a variable; name it with `as \
                 'a`, and add `'a` to the parameters",
            ),
            BrokenConstraint(ty) => error(
                &format!("{} does not meet the constraints of its type", self.ty(ty)),
                "this declaration uses it",
            ),
            WrongResult(name) => error(
                &format!("a constructor of `{name}` must have that type as its result"),
                "this is another type",
            ),
            TooManyConstructors(limit) => error(
                "this type has too many constructors",
                &format!("at most {limit} can have arguments"),
            ),
            NoRowToHide(ty) => error(
                "this private row has no row variable to hide",
                &format!("it is exactly {}", self.ty(ty)),
            ),
            WrongReexport(original, difference) => {
                let message =
                    format!("this definition does not repeat that of {}", self.ty(original));
                let label = self.difference(difference, "the original", "this one");
                let declared =
                    self.checker.concrete_declaration(original).and_then(|(_, it)| it.span);
                error(&message, &label).with_optional_label(declared, "the original is here")
            }

            WrongVariance => error(
                "this parameter does not have the variance that is written",
                "the definition uses it the other way too",
            ),
            NotInjective => error(
                "this parameter is marked `!`, but it is not injective",
                "two such types can be equal where their arguments are not",
            ),
            MarkedIndex(constructor) => {
                error("this parameter cannot be marked `+` or `-`", "a coercion could change it")
                    .with_label(constructor, "but this constructor constrains it")
            }
            HiddenVariable(ty, true) => error(
                &format!("the parameters do not show the variance of {}", self.ty(ty)),
                "the definition uses it in a way that they hide",
            ),
            HiddenVariable(ty, false) => error(
                &format!("the parameters do not determine {}", self.ty(ty)),
                "it is only under types that are not injective",
            )
            .with_help("an abstract type is declared injective as `type !'a t`"),
            NotImmediate => error(
                "this type is marked immediate, but not all its values are stored as integers",
                "only `int`, `char` and constructors without arguments are",
            ),
            CannotUnbox(why) => error("this type cannot be unboxed", why),
            NotSeparable(ty) => error(
                "this type cannot be unboxed",
                &format!("{} may be a float in some of its values and not in others", self.ty(ty)),
            )
            .with_help("an array could not tell how to store them; remove `[@@unboxed]`"),

            NotExtensible(name) => error(
                &format!("the type `{name}` is not extensible"),
                "this adds a constructor to it",
            )
            .with_help(format!("an extensible type is declared as `type {name} = ..`")),
            PrivateExtensible(name) => error(
                &format!("the type `{name}` is private"),
                "only its own module can add constructors to it",
            ),
            WrongRebinding(found, expected) => error(
                &format!("this is not a constructor of {}", self.ty(expected)),
                &format!("it belongs to {}", self.ty(found)),
            ),
            PrivateRebinding => {
                error("this constructor is private", "another name for it must be private too")
            }

            ExternalIsNoFunction => {
                error("an `external` must be a function", "this is not a function type")
            }
            CannotPassRaw(why) => error("this attribute cannot be here", why),
            RepeatedFlag(flag) => error(
                &format!("this `external` has both \"{flag}\" and the attribute that replaces it"),
                "remove the string",
            ),

            NotSubtype { found, target, clash, needs_source } => {
                let message =
                    format!("{} cannot be coerced to {}", self.ty(found), self.ty(target));
                let note = self.clash_note(&clash);
                let help = "if it is a subtype, give both types, as in `(e : from :> to)`";
                error(
                    &message,
                    note.as_deref().unwrap_or("the first is not a subtype of the second"),
                )
                .with_optional_help(needs_source.then(|| help.into()))
            }
        }
    }

    /// `given` and `wanted` are what to call the two sides.
    pub(super) fn difference(
        &mut self,
        difference: Difference,
        given: &str,
        wanted: &str,
    ) -> String {
        use Difference::*;
        let mut contrast = |verb: &str, types: [Type; 2]| {
            let types = types.map(|ty| self.checker.expand(ty));
            let [found, expected] = types.map(|ty| self.ty(ty));
            format!("it {verb} {found} in {given}, and {expected} in {wanted}")
        };
        match difference {
            Arity => "the numbers of parameters differ".into(),
            Parameters => "the parameters differ in their order or their constraints".into(),
            Kind => "they are different kinds of type".into(),
            Privacy => format!("it is private in {given}"),
            Variance => "the variances of the parameters differ".into(),
            Immediacy => format!("it is immediate only in {wanted}"),
            Unboxed => "only one of the two is unboxed".into(),
            Floats => "only one of the two shows that every field is a float".into(),
            Manifest(found, expected) => contrast("is", [found, expected]),
            Extended(found, expected) => contrast("extends", [found, expected]),
            Names(Some(found), Some(expected)) => {
                format!("{given} has `{found}` where {wanted} has `{expected}`")
            }
            Names(Some(extra), None) => format!("only {given} has `{extra}`"),
            Names(None, extra) => {
                format!("only {wanted} has `{}`", extra.unwrap_or_default())
            }
            Contents(name) => format!("`{name}` holds different types in the two"),
            Result(name) => format!("`{name}` has a result type in only one of the two"),
            Mutability(name) => format!("`{name}` is mutable in only one of the two"),
            NotExternal => format!("it is an `external` only in {wanted}"),
            Convention => "their symbols, arities or attributes differ".into(),
        }
    }
}

//! What can be wrong with an object or a class.

use super::names::suggestion;
use super::{Error, Problem, clash_note};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::print::types::TypePrinter;
use crate::typing::solve::Clash;
use crate::typing::types::Type;
use itertools::Itertools;

#[derive(Clone, Copy)]
pub enum Member {
    Method,
    Variable,
}

pub enum ClassProblem {
    /// `known` is absent if `ty` is no object.
    NoMethod {
        name: Name,
        ty: Type,
        known: Option<Vec<Name>>,
    },
    /// A method that is asked of an ancestor, and those that it has.
    NotInherited(Name, Vec<Name>),
    NoVariable(Name, Vec<Name>),
    BareAncestor(Name),
    OutsideMethod(&'static str, Name),
    CopyOutsideMethod,
    NotAssignable,
    Immutable(Name),
    VirtualClass(Name, Span),

    NotSelf(Type),
    UnexpectedMethod(Name, Type),
    MemberType {
        member: Member,
        name: Name,
        found: Type,
        expected: Type,
        clash: Clash,
    },
    /// Whether the earlier declaration is the mutable one.
    Mutability(Name, bool),
    /// Absent for `inherit!`.
    OverridesNothing(Option<(Member, Name)>),
    NotVirtual {
        noun: &'static str,
        methods: Vec<Name>,
        variables: Vec<Name>,
    },
    UndeclaredMethods(&'static str, Vec<Name>),
    SameHash(Name, Name),
    InheritsFunction,
    SelfType {
        found: Type,
        expected: Type,
        clash: Clash,
    },
    ClosesSelf,

    Unfinished(Name),
    Arity {
        name: Name,
        expected: usize,
        given: usize,
        declared: Span,
    },
    UnpackedParameter,
    ExtraArgument(Label),
    WrongClassType(ClassDifference, Span),

    /// Within its own group, `what` was used at another type than it turned out to have.
    UsedOtherwise {
        what: String,
        found: Type,
        used: Type,
        clash: Clash,
    },
    Irregular {
        declared: Type,
        used: Type,
    },
    Conjunction(Name),
    Weak(Type),
    /// A public method, and its type.
    UnboundVariable(Name, Type),
    SelfCoercion(Name),
}

/// How a class falls short of a class type. Of two types, the class's comes first.
pub enum ClassDifference {
    Virtual,
    TypeParameters,
    Parameters,
    Parameter(Type, Type),
    Member(Member, Name, &'static str),
    MemberType(Member, Name, Type, Type),
}

impl Member {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::Variable => "instance variable",
        }
    }
}

fn quoted(names: &[Name]) -> String {
    names.iter().map(|name| format!("`{name}`")).join(", ")
}

impl ClassProblem {
    pub fn at(self, span: Span) -> Error {
        Problem::Class(self).at(span)
    }

    pub fn explain(self, checker: &mut Checker, span: Span) -> Diagnostic {
        let mut printer = TypePrinter::for_messages();
        let mut show = |ty| format!("`{}`", printer.print(&checker.types, ty));
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match self {
            Self::NoMethod { name, ty, known: None } => {
                error(&format!("only an object has methods, such as `{name}`"), &format!("this is asked of a value of type {}", show(ty)))
            }
            Self::NoMethod { name, ty, known: Some(known) } => {
                error(&format!("this object has no method `{name}`"), &format!("its type is {}", show(ty)))
                    .with_optional_help(suggestion(&name, &known))
            }
            Self::NotInherited(name, known) => {
                error(&format!("this ancestor defines no method `{name}`"), "").with_optional_help(suggestion(&name, &known))
            }
            Self::NoVariable(name, known) => {
                error(&format!("this object has no instance variable `{name}`"), "").with_optional_help(suggestion(&name, &known))
            }
            Self::BareAncestor(name) => error(&format!("the ancestor `{name}` is not a value"), "")
                .with_help(format!("it only calls inherited methods, as in `{name}#m`")),
            Self::OutsideMethod(noun, name) => error(
                &format!("the {noun} `{name}` can be used only in a method or an initializer"),
                "this runs before the object is complete",
            ),
            Self::CopyOutsideMethod => error("`{< >}` can be used only in a method or an initializer", "")
                .with_help("`Oo.copy` copies any object"),
            Self::NotAssignable => error("only a field, an element or an instance variable can be assigned with `<-`", "")
                .with_help("use `:=` to change a ref"),
            Self::Immutable(name) => error(&format!("the instance variable `{name}` is not mutable"), "")
                .with_help(format!("declare it as `val mutable {name}`")),
            Self::VirtualClass(name, declared) => error(&format!("the class `{name}` is virtual, so it makes no objects"), "")
                .with_label(declared, "it is declared here"),

            Self::NotSelf(ty) => error("this cannot describe `self`", &format!("it has the type {}", show(ty)))
                .with_help("`self` is an object, and in a class its type is open, as in `< m : int; .. >`"),
            Self::UnexpectedMethod(name, ty) => {
                error(&format!("the type of this object has no method `{name}`"), &format!("that type is {}", show(ty)))
            }
            Self::MemberType { member, name, found, expected, clash } => {
                let label = format!("here it has the type {}, but elsewhere {}", show(found), show(expected));
                error(&format!("the {} `{name}` has two types", member.noun()), &label)
                    .with_optional_help(clash_note(checker, &mut printer, &clash))
            }
            Self::Mutability(name, was_mutable) => error(
                &format!("the instance variable `{name}` cannot change whether it is mutable"),
                if was_mutable { "it was mutable before this" } else { "it was not mutable before this" },
            ),
            Self::OverridesNothing(what) => {
                let label = match what {
                    Some((member, name)) => format!("no {} `{name}` is defined before it", member.noun()),
                    None => "none of its members is defined before it".into(),
                };
                error("this overrides nothing", &label).with_help("remove the `!`")
            }
            Self::NotVirtual { noun, methods, variables } => {
                let help = match noun {
                    "object" => "define what is missing".into(),
                    _ => format!("define what is missing, or write `{noun} virtual`"),
                };
                error(&format!("this {noun} does not define {}", quoted(&[methods, variables].concat())), "").with_help(help)
            }
            Self::UndeclaredMethods(noun, names) => error(
                &format!("this {noun} does not define {}", quoted(&names)),
                "the way that `self` is used needs that",
            ),
            Self::SameHash(first, second) => error(
                &format!("the methods `{first}` and `{second}` cannot be in one object"),
                "their names have the same hash",
            )
            .with_help("rename one of them"),
            Self::InheritsFunction => error("this class still has parameters, so it cannot be inherited", "")
                .with_help("give it its arguments, as in `inherit point 0`"),
            Self::SelfType { found, expected, clash } => {
                let label = format!("there `self` has the type {}, but here {}", show(found), show(expected));
                error("this class does not fit with its heir", &label).with_optional_help(clash_note(checker, &mut printer, &clash))
            }
            Self::ClosesSelf => error(
                "this object cannot have the type of the `self` of its class",
                "an heir of that class may have more methods than this",
            ),

            Self::Unfinished(name) => error(&format!("`{name}` is not yet completely defined"), "")
                .with_help("a class can inherit only from those that come before it"),
            Self::Arity { name, expected, given, declared } => {
                let plural = if expected == 1 { "" } else { "s" };
                error(&format!("`{name}` takes {expected} type argument{plural}"), &format!("it is given {given}"))
                    .with_label(declared, "it is declared here")
            }
            Self::UnpackedParameter => error("a class's parameter cannot unpack a module", "")
                .with_help("unpack it in each method that needs it"),
            Self::ExtraArgument(label) => match label.name() {
                Some(name) => error(&format!("this class has no parameter `{name}`"), ""),
                None => error("this class has no parameter left for this argument", ""),
            },
            Self::WrongClassType(difference, written) => {
                error("this class does not have its class type", &difference.explain(checker)).with_label(written, "the class type")
            }

            Self::UsedOtherwise { what, found, used, clash } => {
                let label = format!("it turns out to be {}, but is used as {}", show(found), show(used));
                error(&format!("`{what}` is used at another type within its own definition"), &label)
                    .with_optional_help(clash_note(checker, &mut printer, &clash))
            }
            Self::Irregular { declared, used } => error(
                "within its own definition, a class keeps the same type parameters",
                &format!("it is {}, but is used as {}", show(declared), show(used)),
            ),
            Self::Conjunction(tag) => error(&format!("a parameter of this class gives `{tag} arguments of different types"), ""),
            Self::Weak(ty) => error("this class has a type that cannot be generalised", &format!("{} is not fully known", show(ty)))
                .with_help("annotate the value that its `let` computes"),
            Self::UnboundVariable(method, ty) => {
                let label = format!("the method `{method}` has the type {}", show(ty));
                error("a method's type has a variable that is not a parameter of this class", &label).with_help(
                    "annotate the method, list the variable as in `class ['a] c`, or write `method m : 'a. ..`",
                )
            }
            Self::SelfCoercion(name) => error(
                &format!("`self` cannot be coerced to `{name}`"),
                &format!("an heir's type need not be a subtype of `{name}`"),
            )
            .with_help("a method takes an argument of the type of `self`; coerce to a class type that lacks it"),
        }
    }
}

impl ClassDifference {
    pub fn explain(self, checker: &Checker) -> String {
        let mut printer = TypePrinter::for_messages();
        let mut contrast = |types: [Type; 2]| {
            let [given, wanted] = types.map(|ty| printer.print(&checker.types, ty));
            format!("has the type `{given}`, not `{wanted}`")
        };
        match self {
            Self::Virtual => "the class is virtual".into(),
            Self::TypeParameters => "the type parameters differ".into(),
            Self::Parameters => "the parameters differ in their number or their labels".into(),
            Self::Parameter(given, wanted) => format!("a parameter {}", contrast([given, wanted])),
            Self::Member(member, name, how) => format!("the {} `{name}` {how}", member.noun()),
            Self::MemberType(member, name, given, wanted) => {
                format!("the {} `{name}` {}", member.noun(), contrast([given, wanted]))
            }
        }
    }
}

//! What can be wrong with an object or a class.

use super::writer::{Writer, quoted, suggestion};
use super::{Error, Problem};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::solve::Clash;
use crate::typing::types::Type;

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

impl ClassProblem {
    pub fn at(self, span: Span) -> Error {
        Problem::Class(self).at(span)
    }
}

impl Writer<'_, '_> {
    pub(super) fn class_problem(&mut self, problem: ClassProblem, span: Span) -> Diagnostic {
        use ClassProblem::*;
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            NoMethod { name, ty, known: None } => error(
                &format!("only an object has methods, such as `{name}`"),
                &format!("this is asked of a value of type {}", self.ty(ty)),
            ),
            NoMethod { name, ty, known: Some(known) } => error(
                &format!("this object has no method `{name}`"),
                &format!("its type is {}", self.ty(ty)),
            )
            .with_optional_help(suggestion(&name, &known)),
            NotInherited(name, known) => {
                error(&format!("this ancestor defines no method `{name}`"), "")
                    .with_optional_help(suggestion(&name, &known))
            }
            NoVariable(name, known) => {
                error(&format!("this object has no instance variable `{name}`"), "")
                    .with_optional_help(suggestion(&name, &known))
            }
            BareAncestor(name) => error(&format!("the ancestor `{name}` is not a value"), "")
                .with_help(format!("it only calls inherited methods, as in `{name}#m`")),
            OutsideMethod(noun, name) => error(
                &format!("the {noun} `{name}` can be used only in a method or an initializer"),
                "this runs before the object is complete",
            ),
            CopyOutsideMethod => {
                error("`{< >}` can be used only in a method or an initializer", "")
                    .with_help("`Oo.copy` copies any object")
            }
            NotAssignable => error(
                "only a field, an element or an instance variable can be assigned with `<-`",
                "",
            )
            .with_help("use `:=` to change a ref"),
            Immutable(name) => error(&format!("the instance variable `{name}` is not mutable"), "")
                .with_help(format!("declare it as `val mutable {name}`")),
            VirtualClass(name, declared) => {
                error(&format!("the class `{name}` is virtual, so it makes no objects"), "")
                    .with_label(declared, "it is declared here")
            }

            NotSelf(ty) => {
                error("this cannot describe `self`", &format!("it has the type {}", self.ty(ty)))
                    .with_help(
                        "`self` is an object, and in a class its type is open, as in `< m : int; \
                 .. >`",
                    )
            }
            UnexpectedMethod(name, ty) => error(
                &format!("the type of this object has no method `{name}`"),
                &format!("that type is {}", self.ty(ty)),
            ),
            MemberType { member, name, found, expected, clash } => {
                let label = format!(
                    "here it has the type {}, but elsewhere {}",
                    self.ty(found),
                    self.ty(expected)
                );
                error(&format!("the {} `{name}` has two types", member.noun()), &label)
                    .with_optional_help(self.clash_note(&clash))
            }
            Mutability(name, was_mutable) => error(
                &format!("the instance variable `{name}` cannot change whether it is mutable"),
                if was_mutable {
                    "it was mutable before this"
                } else {
                    "it was not mutable before this"
                },
            ),
            OverridesNothing(what) => {
                let label = match what {
                    Some((member, name)) => {
                        format!("no {} `{name}` is defined before it", member.noun())
                    }
                    None => "none of its members is defined before it".into(),
                };
                error("this overrides nothing", &label).with_help("remove the `!`")
            }
            NotVirtual { noun, methods, variables } => {
                let help = match noun {
                    "object" => "define what is missing".into(),
                    _ => format!("define what is missing, or write `{noun} virtual`"),
                };
                error(
                    &format!(
                        "this {noun} does not define {}",
                        quoted(&[methods, variables].concat())
                    ),
                    "",
                )
                .with_help(help)
            }
            UndeclaredMethods(noun, names) => error(
                &format!("this {noun} does not define {}", quoted(&names)),
                "the way that `self` is used needs that",
            ),
            SameHash(first, second) => error(
                &format!("the methods `{first}` and `{second}` cannot be in one object"),
                "their names have the same hash",
            )
            .with_help("rename one of them"),
            InheritsFunction => {
                error("this class still has parameters, so it cannot be inherited", "")
                    .with_help("give it its arguments, as in `inherit point 0`")
            }
            SelfType { found, expected, clash } => {
                let label = format!(
                    "there `self` has the type {}, but here {}",
                    self.ty(found),
                    self.ty(expected)
                );
                error("this class does not fit with its heir", &label)
                    .with_optional_help(self.clash_note(&clash))
            }
            ClosesSelf => error(
                "this object cannot have the type of the `self` of its class",
                "an heir of that class may have more methods than this",
            ),

            Unfinished(name) => error(&format!("`{name}` is not yet completely defined"), "")
                .with_help("a class can inherit only from those that come before it"),
            Arity { name, expected, given, declared } => {
                let plural = if expected == 1 { "" } else { "s" };
                error(
                    &format!("`{name}` takes {expected} type argument{plural}"),
                    &format!("it is given {given}"),
                )
                .with_label(declared, "it is declared here")
            }
            UnpackedParameter => error("a class's parameter cannot unpack a module", "")
                .with_help("unpack it in each method that needs it"),
            ExtraArgument(label) => match label.name() {
                Some(name) => error(&format!("this class has no parameter `{name}`"), ""),
                None => error("this class has no parameter left for this argument", ""),
            },
            WrongClassType(difference, written) => {
                error("this class does not have its class type", &self.class_difference(difference))
                    .with_label(written, "the class type")
            }

            UsedOtherwise { what, found, used, clash } => {
                let label = format!(
                    "it turns out to be {}, but is used as {}",
                    self.ty(found),
                    self.ty(used)
                );
                error(
                    &format!("`{what}` is used at another type within its own definition"),
                    &label,
                )
                .with_optional_help(self.clash_note(&clash))
            }
            Irregular { declared, used } => error(
                "within its own definition, a class keeps the same type parameters",
                &format!("it is {}, but is used as {}", self.ty(declared), self.ty(used)),
            ),
            Conjunction(tag) => error(
                &format!("a parameter of this class gives `{tag} arguments of different types"),
                "",
            ),
            Weak(ty) => error(
                "this class has a type that cannot be generalised",
                &format!("{} is not fully known", self.ty(ty)),
            )
            .with_help("annotate the value that its `let` computes"),
            UnboundVariable(method, ty) => {
                let label = format!("the method `{method}` has the type {}", self.ty(ty));
                error(
                    "a method's type has a variable that is not a parameter of this class",
                    &label,
                )
                .with_help(
                    "annotate the method, list the variable as in `class ['a] c`, or write \
                 `method m : 'a. ..`",
                )
            }
            SelfCoercion(name) => error(
                &format!("`self` cannot be coerced to `{name}`"),
                &format!("an heir's type need not be a subtype of `{name}`"),
            )
            .with_help(
                "a method takes an argument of the type of `self`; coerce to a class \
                 type that lacks it",
            ),
        }
    }

    pub(super) fn class_difference(&mut self, difference: ClassDifference) -> String {
        use ClassDifference::*;
        let mut contrast = |types: [Type; 2]| {
            let [given, wanted] = types.map(|ty| self.ty(ty));
            format!("has the type {given}, not {wanted}")
        };
        match difference {
            Virtual => "the class is virtual".into(),
            TypeParameters => "the type parameters differ".into(),
            Parameters => "the parameters differ in their number or their labels".into(),
            Parameter(given, wanted) => format!("a parameter {}", contrast([given, wanted])),
            Member(member, name, how) => format!("the {} `{name}` {how}", member.noun()),
            MemberType(member, name, given, wanted) => {
                format!("the {} `{name}` {}", member.noun(), contrast([given, wanted]))
            }
        }
    }
}

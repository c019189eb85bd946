//! What can be wrong with modules, signatures and files.

use super::classes::ClassDifference;
use super::declarations::Difference;
use super::writer::{Writer, suggestion};
use super::{Error, Problem};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::typing::env::Namespace;
use crate::typing::signatures::Item;
use crate::typing::solve::Clash;
use crate::typing::types::{Path, Type};
use itertools::Itertools;

pub enum ModuleProblem {
    NotAFunctor,
    UnappliedFunctor,
    GenerativeFunctor,
    /// The module has this abstract module type.
    Abstract(Path),
    FreshTypesInFunctor,
    /// The item of a functor's result that needs this path into the argument.
    UnnamedArgument(Path, Option<Item>),
    /// The item that needs this path, which is hidden here.
    HidesNeeded(Path, Option<Item>),

    MissingItem {
        namespace: Namespace,
        name: Name,
        specified: Option<Span>,
        known: Vec<Name>,
    },
    WrongValue {
        name: Name,
        given: (Type, Span),
        wanted: (Type, Span),
        clash: Clash,
    },
    /// `spans` are those of the module's declaration, which a `with` lacks, and the signature's.
    WrongItem {
        namespace: Namespace,
        name: Name,
        spans: (Option<Span>, Option<Span>),
        why: Disagreement,
    },
    NotAnAlias(Path),
    NotOfAbstractType(Path),
    CannotAlias(Path),
    WeakInTypeOf(Name, Type),

    /// With the names that the signature does have.
    NothingToConstrain(Namespace, Name, Vec<Name>),
    SubstituteIsNoAbbreviation,
    ConstrainedSubstitute,
    ChangesAlias(Path),
    RemovesPackageType(Path),

    UnknownPackage,
    NotAPackage(Type),
    IncompletePackage(Type),
    LocalTypeInPackage(Name),
    /// A type that a package type constrains, and what its signature says that it is.
    AlreadyDefined(Name, Type),

    RecursiveWithoutSignature,
    /// A recursive module, while the outlines of the signatures are being read.
    NotYetKnown(Path),
    UnsafeCycle(Vec<Name>),

    /// Each file, and where it mentions the next.
    Cycle(Vec<(Name, Span)>),
    /// A module that has only an `.mli` file, and where that declares a value.
    NoImplementation(Name, Option<Span>),
    /// An alias names it, under `-no-alias-deps`, but no file is that module.
    Absent(Name),
}

/// How an item differs from the one that it must match.
pub enum Disagreement {
    Declaration(Difference),
    Class(ClassDifference),
    /// Why one of two module types does not include the other.
    ModuleType(Error),
    Order,
}

impl ModuleProblem {
    pub fn at(self, span: Span) -> Error {
        Problem::Module(self).at(span)
    }
}

impl Writer<'_, '_> {
    /// What to call `item`, and where it is.
    fn item(&self, item: Option<Item>) -> (String, Option<Span>) {
        let Some(item) = item else { return ("this module".into(), None) };
        let (namespace, name) = item.key(&self.checker.types);
        (format!("the {} `{name}`", namespace.noun()), item.span(&self.checker.types))
    }

    pub(super) fn module_problem(&mut self, problem: ModuleProblem, span: Span) -> Diagnostic {
        use ModuleProblem::*;
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            NotAFunctor => error("this module is not a functor", "a functor is needed here"),
            UnappliedFunctor => error(
                "this is a functor, and a structure is needed",
                "it has no contents until it is applied",
            )
            .with_help("apply it and name the result, as in `module M = F (Argument)`"),
            GenerativeFunctor => {
                error("a generative functor takes `()` and nothing else", "this does not agree")
            }
            Abstract(path) => error(
                &format!("the module type {} is abstract", self.path(path)),
                "so nothing is known of what this holds",
            ),
            FreshTypesInFunctor => error(
                "this makes new types each time that it runs",
                "but this functor must always give the same types",
            )
            .with_help("make the functor generative, by giving it a last parameter `()`"),
            UnnamedArgument(path, item) => {
                let (item, place) = self.item(item);
                error(
                    &format!(
                        "{item} of the result cannot be described without {}",
                        self.path(path)
                    ),
                    "this argument has no name",
                )
                .with_optional_label(place, "this needs it")
                .with_help("name the argument first, as in `module Argument = struct .. end`")
            }
            HidesNeeded(path, item) => {
                let ((item, place), path) = (self.item(item), self.path(path));
                error(
                    &format!("{item} cannot be described without {path}"),
                    &format!("this keeps {path} out of the signature"),
                )
                .with_optional_label(place, "this needs it")
            }

            MissingItem { namespace, name, specified, known } => error(
                &format!("this module lacks the {} `{name}`", namespace.noun()),
                "it does not match its signature",
            )
            .with_optional_label(specified, "the signature asks for it here")
            .with_optional_help(suggestion(&name, &known)),
            WrongValue { name, given, wanted, clash } => {
                let (found, expected) = (self.ty(given.0), self.ty(wanted.0));
                let note = match clash {
                    Clash::Different(..) => None,
                    _ => self.clash_note(&clash),
                };
                error(
                    &format!("`{name}` has type {found}, but its signature asks for {expected}"),
                    "this module does not match",
                )
                .with_label(given.1, format!("this has type {found}"))
                .with_label(wanted.1, format!("this asks for {expected}"))
                .with_optional_help(note)
            }
            WrongItem { namespace, name, spans, why } => error(
                &format!("the {} `{name}` does not match its signature", namespace.noun()),
                &self.disagreement(why, spans.0.map_or("the constraint", |_| "the module")),
            )
            .with_optional_label(spans.0, "the module has this")
            .with_optional_label(spans.1, "the signature has this"),
            NotAnAlias(target) => error(
                &format!("the signature asks for an alias of {}", self.path(target)),
                "this has another module in its place",
            ),
            NotOfAbstractType(path) => error(
                &format!("this module does not have the module type {}", self.path(path)),
                "that is abstract, so only a module declared with it has it",
            ),
            CannotAlias(path) => error(
                &format!("a signature cannot have an alias of {}", self.path(path)),
                "it is a functor's parameter, or a recursive module that is being defined",
            )
            .with_help("write `module M : module type of struct include .. end`"),
            WeakInTypeOf(name, ty) => error(
                &format!("the type of `{name}` is not fully known: {}", self.ty(ty)),
                "so this module has no module type yet",
            )
            .with_help(format!("give `{name}` a type annotation")),

            NothingToConstrain(namespace, name, known) => error(
                &format!("the signature has no {} `{name}`", namespace.noun()),
                "this constrains it",
            )
            .with_optional_help(suggestion(&name, &known)),
            SubstituteIsNoAbbreviation => {
                error("only a type expression can follow `:=`", "this declares a new type")
            }
            ConstrainedSubstitute => error(
                "a type with constrained parameters can be replaced only by a name",
                "this is not a name applied to the same parameters",
            ),
            ChangesAlias(path) => error(
                &format!("this changes {}, of which the signature has an alias", self.path(path)),
                "the alias would no longer mean the same",
            ),
            RemovesPackageType(path) => error(
                &format!("the signature has the type `(module {})`", self.bare_path(path)),
                "so this can replace that module type only by another name",
            ),

            UnknownPackage => {
                error("the signature of this package is not known", "nothing here says what it is")
                    .with_help("give it, as in `(module M : S)` or `(val package : S)`")
            }
            NotAPackage(ty) => {
                error("this is not a packed module", &format!("it has type {}", self.ty(ty)))
            }
            IncompletePackage(ty) => error(
                "the type of this package is not fully known",
                &format!("it has type {}", self.ty(ty)),
            )
            .with_help(
                "name each unknown type, as in `fun (type a) (module M : S with type t = a)`",
            ),
            LocalTypeInPackage(name) => error(
                &format!("the type `{name}` has no name outside this module"),
                "but the type of the package mentions it",
            ),
            AlreadyDefined(name, ty) => error(
                &format!("the signature already says that `{name}` is {}", self.ty(ty)),
                "a package type can constrain only an abstract type",
            ),

            RecursiveWithoutSignature => {
                error("a recursive module needs a signature", "this has none")
                    .with_help("write `module rec M : sig .. end = ..`")
            }
            NotYetKnown(path) => error(
                &format!(
                    "the signature of the recursive module {} is not known yet",
                    self.path(path)
                ),
                "this needs it",
            )
            .with_help("the signatures of a `module rec` can take only types from one another"),
            UnsafeCycle(names) => {
                let cycle = names.iter().chain(&names[..1]).join(" -> ");
                error(
                    &format!(
                        "these recursive modules each need the next before they can run: {cycle}"
                    ),
                    "this cannot be evaluated first",
                )
                .with_help("one module in a cycle must export only functions and lazy values")
            }

            Cycle(modules) => module_cycle(&modules),
            NoImplementation(name, declared) => {
                error(&format!("the module `{name}` has no implementation"), "it is needed here")
                    .with_optional_label(declared, "this needs a definition, in an `.ml` file")
            }
            Absent(name) => error(
                &format!("the module `{name}` is not part of this program"),
                "an alias names it here",
            ),
        }
    }

    fn disagreement(&mut self, why: Disagreement, given: &str) -> String {
        match why {
            Disagreement::Declaration(difference) => {
                self.difference(difference, given, "the signature")
            }
            Disagreement::Class(difference) => self.class_difference(difference),
            Disagreement::ModuleType(error) => {
                format!("they are not equivalent: {}", super::explain(self.checker, error).message)
            }
            Disagreement::Order => "the two have their items in different orders".into(),
        }
    }
}

fn module_cycle(modules: &[(Name, Span)]) -> Diagnostic {
    let names = modules.iter().chain(&modules[..1]).map(|(name, _)| name);
    let message =
        format!("modules depend on one another in a cycle: {}", names.clone().join(" -> "));
    let uses = names.tuple_windows().map(|(user, used)| format!("`{user}` uses `{used}` here"));
    let labels: Vec<_> = modules.iter().map(|(_, span)| *span).zip(uses).collect();
    let diagnostic = Diagnostic::error(message, modules[0].1, "");
    Diagnostic { labels, ..diagnostic }.with_help("move what they share into a module of its own")
}

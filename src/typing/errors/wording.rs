//! The words for each problem.

use super::names::suggestion;
use super::{Difference, Error, Problem};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::syntax::unsupported;
use crate::typing::checker::Checker;
use crate::typing::declared::Kind;
use crate::typing::print::types::TypeNames;
use crate::typing::schemes::MAX_TYPE_SIZE;
use crate::typing::tree::{Expr, IMPLICIT_PREFIX};
use crate::typing::types::{Shape, Type};
use itertools::Itertools;

/// The longest piece of the source that a message quotes.
const MAX_QUOTE: usize = 40;

pub(super) struct Writer<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub names: TypeNames,
}

pub fn explain(checker: &mut Checker, error: Error) -> Diagnostic {
    match error {
        Error::Worded(diagnostic) => *diagnostic,
        Error::Problem(problem, span) => {
            let mut writer = Writer::new(checker);
            let diagnostic = writer.problem(*problem, span);
            writer.tidy(diagnostic)
        }
    }
}

pub fn partial_application(checker: &mut Checker, call: &Expr) -> Diagnostic {
    let label = format!("this has type {}", Writer::new(checker).ty(call.ty));
    Diagnostic::warning("this call is missing arguments, so it does nothing", call.span, label)
}

pub(super) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

impl<'c, 'a> Writer<'c, 'a> {
    fn new(checker: &'c mut Checker<'a>) -> Self {
        Self { names: TypeNames::for_messages(checker.context.qualifier.clone()), checker }
    }

    /// Drops the labels that point into the library, or at a place that has a label already.
    fn tidy(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let is_internal = self.checker.is_library(diagnostic.place());
        let labels = diagnostic.labels.into_iter().unique_by(|(span, _)| *span);
        diagnostic.labels =
            labels.filter(|(span, _)| is_internal || !self.checker.is_library(*span)).collect();
        diagnostic
    }

    /// `ty` between backquotes.
    pub fn ty(&mut self, ty: Type) -> String {
        format!("`{}`", self.names.print(&self.checker.types, ty))
    }

    /// The source at `span`, if it is short enough to quote.
    pub fn text(&self, span: Span) -> Option<&str> {
        str::from_utf8(self.checker.sources.bytes(span))
            .ok()
            .filter(|text| (1..=MAX_QUOTE).contains(&text.len()) && !text.contains('\n'))
    }

    pub fn quote(&self, span: Span, otherwise: &str) -> String {
        self.text(span).map_or(otherwise.to_owned(), |text| format!("`{text}`"))
    }

    fn declaration_of(&mut self, ty: Type) -> Option<Span> {
        let (named, _) = self.checker.types.expand_to_kind(ty);
        self.checker.types.source(self.checker.types.head(named)?).span
    }

    fn problem(&mut self, problem: Problem, span: Span) -> Diagnostic {
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            Problem::Mismatch { subject, found, expected, clash } => {
                self.mismatch(subject, found, expected, clash, span)
            }
            Problem::Unbound(unbound) => self.unbound(unbound, span),
            Problem::UnboundTypeVariable(name) => error(
                &format!("the type variable `{name}` is not a parameter of this declaration"),
                "unknown here",
            )
            .with_help(
                "a type lists its variables before its name, as in `type 'a box = Box of 'a`",
            ),
            Problem::NotInType(name, ty) => self.not_in_type(&name, ty, span),
            Problem::Duplicate { what, name, first } => {
                error(&format!("the {what} `{name}` appears twice"), "here it is again")
                    .with_label(first, "it is first here")
            }

            Problem::NotAFunction(ty, argument) => {
                let message = format!("{} is not a function", self.quote(span, "this expression"));
                let diagnostic = error(&message, &format!("this has type {}", self.ty(ty)));
                diagnostic
                    .with_label(argument, "but it is given this argument")
                    .with_optional_help(self.surplus_hint(ty, span, argument))
            }
            Problem::TooManyArguments { function, ty, given } => {
                self.too_many_arguments(function, ty, given, span)
            }
            Problem::UnknownLabel { function, ty, label } => {
                self.unknown_label(function, ty, &label, span)
            }
            Problem::ConstructorArity(variant, given) => {
                let (name, arity) = (&variant.name, variant.arguments.len());
                let message =
                    format!("the constructor `{name}` takes {}", count(arity, "argument"));
                let example =
                    format!("write its arguments as `{name} ({})`", vec!["_"; arity].join(", "));
                let diagnostic =
                    error(&message, &format!("here it has {}", count(given, "argument")));
                diagnostic
                    .with_label(variant.span, "it is declared here")
                    .with_optional_help((arity > 1).then_some(example))
            }
            Problem::MissingFields(names, ty) => {
                let list = names.iter().map(|name| format!("`{name}`")).join(", ");
                let diagnostic =
                    error(&format!("this record has no value for {list}"), "every field needs one");
                diagnostic.with_optional_label(self.declaration_of(ty), "its type is declared here")
            }
            Problem::ImmutableField(name, declared) => error(
                &format!("the field `{name}` is not mutable"),
                "this assigns to it",
            )
            .with_label(declared, "it is declared here")
            .with_help(format!(
                "declare it as `mutable {name}`, or make a copy with `{{ r with {name} = .. }}`"
            )),
            Problem::Private(ty) => {
                let diagnostic = error(
                    &format!("the type {} is private", self.ty(ty)),
                    "only its own module can build or change it",
                );
                diagnostic.with_optional_label(self.declaration_of(ty), "it is declared here")
            }
            Problem::InlineRecordEscapes => {
                error("an inline record cannot leave its constructor", "this uses it as a value")
                    .with_help("use its fields, or declare the record as a type of its own")
            }

            Problem::UnevenAlternatives(name, binder) => error(
                &format!("`{name}` must be bound on both sides of `|`"),
                &format!("this does not bind `{name}`"),
            )
            .with_label(binder, "but this does"),
            Problem::MisplacedExceptionPattern => error(
                "an `exception` pattern cannot be here",
                "it must be a whole case of a `match`",
            ),
            Problem::OnlyExceptionCases => {
                error("this `match` has no case for a value", "every case is for an exception")
                    .with_help("to handle only exceptions, write `try .. with`")
            }
            Problem::RecursivePattern => {
                error("`let rec` can define only variables", "this is a pattern")
            }
            Problem::NotGeneralisable => error(
                "this value cannot be as polymorphic as its annotation says",
                "it is computed, so it has only one type",
            )
            .with_help("make it a function, by giving it its parameter"),
            Problem::PolymorphicRecursion(binder) => error(
                "polymorphic recursion is not supported",
                "this recursive use is at another type",
            )
            .with_label(binder, "than the one that is being defined")
            .with_help(
                "mlc compiles a function once for each type that it is used at, so a \
                 recursive call must keep the type",
            ),

            Problem::TypeArity { name, expected, given, declared } => {
                let message = format!("the type `{name}` takes {}", count(expected, "argument"));
                error(&message, &format!("here it has {}", count(given, "argument")))
                    .with_optional_label(declared, "it is declared here")
            }
            Problem::CyclicAbbreviation(name) => error(
                &format!("the abbreviation `{name}` stands for a type that contains itself"),
                "it never ends",
            )
            .with_help("a recursive type needs a constructor or a record"),
            Problem::WrongVariance => error(
                "this parameter does not have the variance that is written",
                "the definition uses it the other way too",
            ),
            Problem::WrongReexport(original, difference) => {
                let message =
                    format!("this definition does not repeat that of {}", self.ty(original));
                let diagnostic =
                    error(&message, &self.difference(difference, "the original", "this one"));
                diagnostic
                    .with_optional_label(self.declaration_of(original), "the original is here")
            }
            Problem::NotExtensible(name) => error(
                &format!("the type `{name}` is not extensible"),
                "this adds a constructor to it",
            )
            .with_help(format!("an extensible type is declared as `type {name} = ..`")),
            Problem::WrongRebinding(found, expected) => error(
                &format!("this is not a constructor of {}", self.ty(expected)),
                &format!("it belongs to {}", self.ty(found)),
            ),
            Problem::ExternalIsNoFunction => {
                error("an `external` must be a function", "this is not a function type")
            }
            Problem::ImplicitExternal(name) => error(
                &format!("`{name}` is not defined"),
                "this is used as neither a function nor an array",
            )
            .with_help(format!(
                "only a function or an array can come from C, as `{IMPLICIT_PREFIX}{name}`"
            )),

            Problem::NotAFunctor => {
                error("this module is not a functor", "a functor is needed here")
            }
            Problem::UnappliedFunctor => error(
                "this is a functor, and a structure is needed",
                "it has no contents until it is applied",
            )
            .with_help("apply it and name the result, as in `module M = F (Argument)`"),
            Problem::GenerativeFunctor => {
                error("a generative functor takes `()` and nothing else", "this does not agree")
            }
            Problem::MissingItem { namespace, name, specified, known } => {
                let message = format!("this module lacks the {} `{name}`", namespace.noun());
                let diagnostic = error(&message, "it does not match its signature")
                    .with_optional_label(specified, "the signature asks for it here");
                diagnostic.with_optional_help(suggestion(&name, &known))
            }
            Problem::WrongValue { name, given, wanted } => {
                let (found, expected) = (self.ty(given.0), self.ty(wanted.0));
                error(
                    &format!("`{name}` has type {found}, but its signature asks for {expected}"),
                    "this module does not match",
                )
                .with_label(given.1, format!("this has type {found}"))
                .with_label(wanted.1, format!("this asks for {expected}"))
            }
            Problem::WrongDeclaration { what, name, spans, difference } => {
                let diagnostic = error(
                    &format!("the {what} `{name}` does not match its signature"),
                    &self.difference(difference, "the module", "the signature"),
                );
                diagnostic
                    .with_optional_label(spans.0, "the module has this")
                    .with_optional_label(spans.1, "the signature has this")
            }
            Problem::ModuleCycle(modules) => module_cycle(&modules),
            Problem::NoImplementation(name, declared) => {
                error(&format!("the module `{name}` has no implementation"), "it is needed here")
                    .with_label(declared, "this needs a definition, in an `.ml` file")
            }
            Problem::Unreadable(why) => error(&why, "it is needed here"),

            Problem::Unsupported(feature) => unsupported::error(feature, span),
            Problem::TypeTooLarge => too_large(span),
            Problem::TooManyModules(limit) => {
                error("this program expands to too many modules", "the limit is reached here")
                    .with_help(format!("the limit is {limit} instances of functors and signatures"))
            }
        }
    }

    fn not_in_type(&mut self, name: &Name, ty: Type, span: Span) -> Diagnostic {
        let (what, known): (_, Vec<_>) = match self.checker.types.expand_to_kind(ty).1 {
            Kind::Record(record) => ("field", record.fields.keys().cloned().collect()),
            Kind::Variant(variants) => ("constructor", variants.keys().cloned().collect()),
            _ => ("member", Vec::new()),
        };
        let message = format!("the type {} has no {what} `{name}`", self.ty(ty));
        let diagnostic = Diagnostic::error(message, span, format!("unknown {what}"));
        diagnostic
            .with_optional_label(self.declaration_of(ty), "the type is declared here")
            .with_optional_help(suggestion(name, &known))
    }

    fn too_many_arguments(
        &mut self,
        function: Span,
        ty: Type,
        given: usize,
        surplus: Span,
    ) -> Diagnostic {
        let (mut arity, mut result) = (0, ty);
        while let Shape::Arrow(label, [_, rest]) = self.checker.types.expanded_shape(result) {
            (arity, result) = (arity + usize::from(!matches!(label, Label::Optional(_))), rest);
        }
        let name = self.quote(function, "this function");
        let message = match arity < given {
            true => format!("{name} takes {}, but it is given {given}", count(arity, "argument")),
            false => format!("{name} has no parameter left for an argument without a label"),
        };
        // The call is where the `;` is missing, if that is the slip.
        let diagnostic =
            Diagnostic::error(message, function, format!("this has type {}", self.ty(ty)));
        diagnostic
            .with_label(surplus, "this argument is one too many")
            .with_optional_help(self.surplus_hint(result, function, surplus))
    }

    /// Why something of type `result` might be followed by an `argument` by mistake.
    fn surplus_hint(&mut self, result: Type, function: Span, argument: Span) -> Option<String> {
        let line = |span| self.checker.sources.position(span).line;
        let (is_on_later_line, unit) = (line(argument) > line(function), self.checker.unit_type());
        let argument = self.quote(argument, "the argument");
        let semicolon = format!("if {argument} starts a new statement, put a `;` before it");
        if is_on_later_line {
            return Some(semicolon);
        }
        self.checker.types.same_head(result, unit).then(|| {
            format!(
                "an argument that is itself a call needs parentheses, as in `f (g x)`; or, \
                 {semicolon}"
            )
        })
    }

    fn unknown_label(&mut self, function: Span, ty: Type, label: &Label, span: Span) -> Diagnostic {
        let (labels, _) = self.checker.known_labels(ty);
        let known: Vec<_> = labels.iter().filter_map(Label::name).cloned().collect();
        let name = label.name().cloned().unwrap_or_default();
        let message = format!(
            "{} has no parameter left with the label `{name}`",
            self.quote(function, "this function")
        );
        let diagnostic = Diagnostic::error(message, span, format!("this is given as `{name}`"));
        diagnostic
            .with_label(function, format!("this has type {}", self.ty(ty)))
            .with_optional_help(suggestion(&name, &known))
    }

    fn difference(&mut self, difference: Difference, given: &str, wanted: &str) -> String {
        match difference {
            Difference::Arity => "the numbers of parameters differ".into(),
            Difference::Kind => "they are different kinds of type".into(),
            Difference::Privacy => format!("it is private in {given}"),
            Difference::Variance => "the variances of the parameters differ".into(),
            Difference::Manifest(found, expected) => {
                let [found, expected] = [found, expected].map(|ty| self.checker.types.expand(ty));
                format!(
                    "it is {} in {given}, and {} in {wanted}",
                    self.ty(found),
                    self.ty(expected)
                )
            }
            Difference::Names(Some(found), Some(expected)) => {
                format!("{given} has `{found}` where {wanted} has `{expected}`")
            }
            Difference::Names(Some(extra), None) => format!("only {given} has `{extra}`"),
            Difference::Names(None, extra) => {
                format!("only {wanted} has `{}`", extra.unwrap_or_default())
            }
            Difference::Contents(name) => format!("`{name}` holds different types in the two"),
            Difference::Mutability(name) => format!("`{name}` is mutable in only one of the two"),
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

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error("this type is too large", span, "its type has too many parts").with_help(
        format!("the limit is {MAX_TYPE_SIZE} parts, when the type is written out in full"),
    )
}

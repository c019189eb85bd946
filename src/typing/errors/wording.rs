//! The words for each problem with an expression.

use super::writer::{Writer, count, quoted, suggestion, too_large};
use super::{Error, Problem, Reason};
use crate::core::IMPLICIT_PREFIX;
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::declared::Kind;
use crate::typing::types::{Shape, Type};
use itertools::Itertools;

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

pub fn type_in_message(checker: &mut Checker, ty: Type) -> String {
    Writer::new(checker).ty(ty)
}

impl Writer<'_, '_> {
    /// Drops the labels that point into the library, or at a place that has a label already.
    fn tidy(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let is_internal = self.checker.is_library(diagnostic.place());
        let labels = diagnostic.labels.into_iter().unique_by(|(span, _)| *span);
        diagnostic.labels =
            labels.filter(|(span, _)| is_internal || !self.checker.is_library(*span)).collect();
        diagnostic
    }

    fn declaration_of(&mut self, ty: Type) -> Option<Span> {
        self.checker.concrete_declaration(ty)?.1.span
    }

    fn problem(&mut self, problem: Problem, span: Span) -> Diagnostic {
        let error = |message: &str, label: &str| Diagnostic::error(message, span, label);
        match problem {
            Problem::Mismatch { subject, found, expected, clash } => {
                self.mismatch(subject, found, expected, clash, span)
            }
            Problem::Unbound(unbound) => self.unbound(unbound, span),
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
                let list = quoted(&names);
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

            Problem::InlineRecordExpected => {
                error("this constructor takes an inline record", "this is something else")
                    .with_help("write the fields here, between braces")
            }
            Problem::LabelOrder(ty) => error(
                "this function is called with its labels in different orders",
                &format!("an earlier call gave it the type {}", self.ty(ty)),
            )
            .with_help("annotate it with its type, and then any order will do"),
            Problem::HiddenArity(ty) => error(
                "this function has more parameters than its type shows",
                &format!("this has type {}", self.ty(ty)),
            )
            .with_help("put `-> fun` after the parameter whose GADT makes the rest a function"),
            Problem::UnknownPackage(ty) if self.checker.types.is_variable(ty) => {
                error("the signature of this packed module is not known", "it cannot be inferred")
                    .with_help("name its module type, as in `(module M : S)`")
            }
            Problem::UnknownPackage(ty) => error(
                &format!("expected {}, but found a packed module", self.ty(ty)),
                "this is a module",
            ),
            Problem::NotAnExtension(variant) => error(
                &format!("`{}` is not a constructor of an extensible type", variant.name),
                "only those have an `extension_constructor`",
            )
            .with_label(variant.span, "it is declared here"),

            Problem::AbsentTag(name, ty) => error(
                &format!("the type {} does not allow the tag `{name}", self.ty(ty)),
                "so this pattern can never match",
            ),
            Problem::ContinuationPattern => {
                error("a continuation can only be named", "this must be a variable or `_`")
            }
            Problem::ReservedOperator(name) => error(
                &format!("the operator `{name}` cannot be defined"),
                "operators with a second `#` are kept for preprocessors",
            ),
            Problem::MisplacedUnpacking => error(
                "a module cannot be unpacked by this `let`",
                "this is not inside an expression",
            )
            .with_help("write `module M = (val e)`"),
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
            Problem::LessGeneral(found, wanted) => {
                let (has, needs) = (self.ty(found), self.ty(wanted.ty));
                let asker = match wanted.reason {
                    Reason::Annotation(span) | Reason::Declared(span) => Some(span),
                    _ => None,
                };
                error(
                    &format!("this value is less general than {needs}"),
                    &format!("this has type {has}"),
                )
                .with_optional_label(asker, "this asks for every type")
            }

            Problem::Pattern(problem) => self.pattern_problem(problem, span),
            Problem::Declaration(problem) => self.declaration_problem(problem, span),
            Problem::Module(problem) => self.module_problem(problem, span),
            Problem::Class(problem) => self.class_problem(problem, span),

            Problem::ImplicitExternal(name) => error(
                &format!("`{name}` is not defined"),
                "this is used as neither a function nor an array",
            )
            .with_help(format!(
                "only a function or an array can come from C, as `{IMPLICIT_PREFIX}{name}`"
            )),
            Problem::Unreadable(why) => error(&why, "it is needed here"),
            Problem::TypeTooLarge => too_large(span),
            Problem::TooMuchWork => error(
                "the types of this file take too long to check",
                "mlc gives up here",
            )
            .with_help(
                "look for a type or a signature that doubles at each step, or split the file",
            ),
        }
    }

    fn not_in_type(&mut self, name: &Name, ty: Type, span: Span) -> Diagnostic {
        let kind = self.checker.concrete_declaration(ty).map(|(_, it)| it.kind.clone());
        let (what, known): (_, Vec<_>) = match kind.unwrap_or_default() {
            Kind::Record(fields) => ("field", fields.iter().map(|it| it.name.clone()).collect()),
            Kind::Variant(cases) => {
                ("constructor", cases.iter().map(|it| it.name.clone()).collect())
            }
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
        while let Shape::Arrow(label, [_, rest]) = self.checker.expanded_shape(result) {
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
        let is_joined = function.end == argument.start;
        if is_joined && matches!(self.checker.sources.bytes(argument), [b'[' | b'(', ..]) {
            match self.head_name(result).as_str() {
                "array" => return Some("an element of an array is written `a.(i)`".into()),
                "string" => return Some("a character of a string is written `s.[i]`".into()),
                "list" => return Some("an element of a list is `List.nth list i`".into()),
                _ => {}
            }
        }
        let line = |span| self.checker.sources.position(span).line;
        let (is_on_later_line, unit) = (line(argument) > line(function), self.checker.unit_type());
        let argument = self.quote(argument, "the argument");
        let semicolon = format!("if {argument} starts a new statement, put a `;` before it");
        if is_on_later_line {
            return Some(semicolon);
        }
        self.checker.are_equal(&[result], &[unit], false).then(|| {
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
}

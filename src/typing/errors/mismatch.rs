//! The message for two types that disagree, which marks both places.

use super::writer::{Writer, too_large};
use super::{Expected, Reason, Subject};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::typing::solve::Clash;
use crate::typing::types::{Shape, Type};

impl Writer<'_, '_> {
    pub(super) fn mismatch(
        &mut self,
        subject: Subject,
        found: Type,
        expected: Expected,
        clash: Clash,
        span: Span,
    ) -> Diagnostic {
        let parts = match (clash.clone(), subject) {
            (Clash::TooLarge, _) => return too_large(span),
            (Clash::Infinite(variable, ty), _) => {
                let equation = format!("{} would have to be {}", self.ty(variable), self.ty(ty));
                let diagnostic =
                    Diagnostic::error("this would need an infinite type", span, equation);
                if self.is_recursive_call(expected.reason) {
                    return diagnostic.with_help(
                        "is an argument misplaced? To call itself at another type, a function \
                         needs an annotation such as `: 'a. 'a t -> int`",
                    );
                }
                return diagnostic.with_help(
                    "a type can contain itself only through a variant or a record; are two \
                     operands swapped, or is an argument missing?",
                );
            }
            (Clash::Escape(local), _) => return self.escape(local, span),
            (Clash::Ambiguous(ty), _) => return self.ambiguous(ty, span),
            (_, Subject::LaterParameter(whole)) if !self.is_function(expected.ty) => {
                let diagnostic = Diagnostic::error(
                    "this function has too many parameters",
                    span,
                    "this one is not expected",
                );
                let whole = format!("the function should have type {}", self.ty(whole));
                return self.with_reason(diagnostic, expected, expected.ty).with_help(whole);
            }
            (Clash::Different(found, expected), Subject::Format)
                if self.is_function(found) != self.is_function(expected) =>
            {
                let message = "this format does not have one conversion for each argument";
                return Diagnostic::error(message, span, "its conversions fix how many follow it")
                    .with_help("add a conversion such as `%d` or `%s`, or look for a missing `;`");
            }
            (Clash::Different(found, expected), _) => (found, expected),
            _ => (found, expected.ty),
        };
        let (shown, wanted) = match subject {
            Subject::Format => self.format_arguments(found, expected.ty).unwrap_or(parts),
            _ => (found, expected.ty),
        };
        let (has, needs) = (self.ty(shown), self.ty(wanted));
        let noun = match subject {
            Subject::Pattern => "this pattern matches",
            Subject::Format => "this format asks for",
            Subject::Annotation => "this is",
            _ => "this has type",
        };
        let message = format!("expected {needs}, but found {has}");
        let mut diagnostic = Diagnostic::error(message, span, format!("{noun} {has}"));
        diagnostic = self.with_reason(diagnostic, Expected { ty: wanted, ..expected }, parts.1);
        if let Subject::Variable(binder) = subject {
            diagnostic = match self.checker.types.origin(parts.0) {
                Some(_) => self.with_origin(diagnostic, parts.0),
                None => diagnostic.with_label(binder, "it is defined here"),
            };
        }
        if !matches!(clash, Clash::Different(..)) {
            return diagnostic.with_optional_help(self.row_note(&clash, found, expected.ty));
        }
        diagnostic = self.with_birthplace(diagnostic, parts.0);
        diagnostic = self.with_birthplace(diagnostic, parts.1);
        let hint = self.hint(subject, found, expected, parts, span);
        let hint = hint.or_else(|| self.difference_hint(parts, &has, &needs));
        diagnostic.with_optional_help(hint)
    }

    pub(super) fn is_function(&mut self, ty: Type) -> bool {
        matches!(self.checker.expanded_shape(ty), Shape::Arrow(..))
    }

    fn is_recursive_call(&self, reason: Reason) -> bool {
        let Reason::Argument { function, .. } = reason else { return false };
        let mut unfinished = self.checker.inference.unfinished.iter();
        unfinished.any(|(name, _)| self.text(function) == Some(name))
    }

    pub(super) fn first_part(&mut self, ty: Type) -> Type {
        let ty = self.checker.expand(ty);
        self.checker.types.parts(ty)[0]
    }

    /// The first parameter of each `format6`, which lists the arguments, if that is what differs.
    fn format_arguments(&mut self, found: Type, expected: Type) -> Option<(Type, Type)> {
        let [found, expected] = [found, expected].map(|ty| self.first_part(ty));
        (!self.checker.are_equal(&[found], &[expected], false)).then_some((found, expected))
    }

    /// Points at what made `ty` what it is, unless that place is marked already.
    fn with_origin(&mut self, diagnostic: Diagnostic, ty: Type) -> Diagnostic {
        let overlaps = |origin: &Span| {
            diagnostic.labels.iter().any(|(span, _)| {
                span.file == origin.file && span.start < origin.end && origin.start < span.end
            })
        };
        match self.checker.types.origin(ty).filter(|origin| !overlaps(origin)) {
            Some(origin) => {
                diagnostic.with_label(origin, format!("the type {} comes from here", self.ty(ty)))
            }
            None => diagnostic,
        }
    }

    /// Points at what asks for the `expected` type, of which `part` is at fault.
    fn with_reason(
        &mut self,
        diagnostic: Diagnostic,
        expected: Expected,
        part: Type,
    ) -> Diagnostic {
        let ty = self.ty(expected.ty);
        let diagnostic = match expected.reason {
            Reason::Inferred => diagnostic,
            Reason::Annotation(span) => {
                return diagnostic.with_label(span, format!("this annotation asks for {ty}"));
            }
            Reason::Declared(span) => {
                diagnostic.with_label(span, format!("this declaration asks for {ty}"))
            }
            // The function of `a.(i)` has no text of its own, only the whole expression's place.
            Reason::Argument { function, .. } if function.contains(diagnostic.place()) => {
                diagnostic
            }
            Reason::Argument { function, position } => {
                let name = self.quote(function, "this function");
                let is_operator =
                    self.text(function).is_some_and(|text| !text.contains(char::is_alphanumeric));
                let role = if is_operator {
                    "here".into()
                } else {
                    format!("as argument {}", position + 1)
                };
                diagnostic.with_label(function, format!("{name} needs {ty} {role}"))
            }
            Reason::InArgument(function) => diagnostic.with_label(
                function,
                format!("{} needs {ty} there", self.quote(function, "this function")),
            ),
            Reason::Branch(span) => diagnostic
                .with_label(span, format!("but this branch has type {ty}"))
                .with_help("every branch must have the same type"),
            Reason::Element(span) => diagnostic
                .with_label(span, format!("but this element has type {ty}"))
                .with_help("every element must have the same type"),
            Reason::Alternative(span) => {
                diagnostic.with_label(span, format!("but in this alternative it has type {ty}"))
            }
            Reason::Scrutinee(span) => {
                diagnostic.with_label(span, format!("but the matched value has type {ty}"))
            }
            Reason::Pattern(span) => {
                diagnostic.with_label(span, format!("but this pattern matches {ty}"))
            }
            Reason::HasField(span) => {
                diagnostic.with_label(span, format!("but this is a field of {ty}"))
            }
            Reason::NoElse(span) => diagnostic
                .with_label(span, "the `if` with this condition has no `else`")
                .with_help("add an `else`, or make the branch have type `unit`"),
            Reason::Condition => diagnostic.with_help("a condition must have type `bool`"),
            Reason::LoopBound => {
                diagnostic.with_help("the bounds of a `for` loop must have type `int`")
            }
            Reason::Handler => {
                diagnostic.with_help("a handler matches exceptions, which have type `exn`")
            }
        };
        self.with_origin(diagnostic, part)
    }
}

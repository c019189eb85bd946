//! The message for two types that disagree: both places, and a guess at the slip.

use super::wording::{Writer, count, too_large};
use super::{Expected, Reason, Subject};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Label;
use crate::typing::solve::Clash;
use crate::typing::types::{Shape, Type};

/// Each operator on integers, with its twin on floats.
const OPERATORS: [(&str, &str); 6] = [
    ("+", "+."),
    ("-", "-."),
    ("*", "*."),
    ("/", "/."),
    ("mod", "Float.rem"),
    ("abs", "abs_float"),
];

/// The function that converts the first type to the second.
const CONVERSIONS: [(&str, &str, &str); 9] = [
    ("int", "float", "float_of_int"),
    ("float", "int", "int_of_float"),
    ("int", "string", "string_of_int"),
    ("float", "string", "string_of_float"),
    ("char", "string", "String.make 1"),
    ("char", "int", "Char.code"),
    ("int", "char", "Char.chr"),
    ("bytes", "string", "Bytes.to_string"),
    ("string", "bytes", "Bytes.of_string"),
];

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

    fn is_function(&mut self, ty: Type) -> bool {
        matches!(self.checker.expanded_shape(ty), Shape::Arrow(..))
    }

    fn is_recursive_call(&self, reason: Reason) -> bool {
        let Reason::Argument { function, .. } = reason else { return false };
        let mut unfinished = self.checker.inference.unfinished.iter();
        unfinished.any(|(name, _)| self.text(function) == Some(name))
    }

    fn are_one_gadt(&mut self, first: Type, second: Type) -> bool {
        let [first, second] =
            [first, second].map(|ty| self.checker.concrete_declaration(ty).map(|(path, _)| path));
        let shared = first.filter(|_| first == second);
        shared.is_some_and(|path| self.checker.variants_of(path).iter().any(|it| it.is_gadt))
    }

    fn first_part(&mut self, ty: Type) -> Type {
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

    pub(super) fn head_name(&mut self, ty: Type) -> String {
        let ty = self.checker.expand(ty);
        let Some(path) = self.checker.types.head(ty) else { return String::new() };
        let declared = self.checker.type_declaration(path).and_then(|it| it.span);
        let is_standard = declared.is_none_or(|span| self.checker.is_library(span));
        if is_standard { self.checker.types.path_name(path).to_string() } else { String::new() }
    }

    fn hint(
        &mut self,
        subject: Subject,
        found: Type,
        expected: Expected,
        parts: (Type, Type),
        span: Span,
    ) -> Option<String> {
        if matches!(subject, Subject::Pattern) && self.are_one_gadt(found, expected.ty) {
            return Some(
                "for each case to have its own type, name it, as in `: type a. a t -> ..`".into(),
            );
        }
        if matches!(subject, Subject::Pattern | Subject::Annotation | Subject::Format) {
            return None;
        }
        if self.is_function(found)
            && !self.is_function(expected.ty)
            && matches!(subject, Subject::Call(_) | Subject::Variable(_))
        {
            return Some(match expected.reason {
                Reason::Argument { function, position: 0 }
                    if matches!(self.text(function), Some("-" | "-.")) =>
                {
                    "a negative argument needs parentheses, as in `f (-1)`".into()
                }
                _ => self.missing_arguments(subject, found, span),
            });
        }
        let (has, needs) = (self.head_name(found), self.head_name(expected.ty));
        let user = match expected.reason {
            Reason::Argument { function, .. } => self.text(function),
            _ => None,
        };
        let producer = match subject {
            Subject::Call(function) => self.text(function),
            _ => None,
        };
        let literal = self.text(span).filter(|_| matches!(subject, Subject::Literal));
        let specific = match (has.as_str(), needs.as_str(), literal) {
            ("int", "float", Some(digits)) if digits.bytes().all(|it| it.is_ascii_digit()) => {
                Some(format!("write the float as `{digits}.0`"))
            }
            ("int", "float", _) => {
                suggest_float_operator(producer).or(suggest_integer_operator(user))
            }
            ("float", "int", _) => {
                suggest_integer_operator(producer).or(suggest_float_operator(user))
            }
            ("string", "int", _) if user == Some("+") => Some("strings are joined with `^`".into()),
            ("string", "char", Some(_)) => Some("a character goes between single quotes".into()),
            ("char", "string", Some(_)) => Some("a string goes between double quotes".into()),
            ("string", "format6", _) => Some(
                "only a literal can be a format; to print a string, use the format \"%s\"".into(),
            ),
            ("bool", "unit", _) if producer == Some("=") => {
                Some("`=` compares; to assign, write `:=` or `<-`".into())
            }
            ("ref", other, _) if other != "ref" => {
                Some("to read a reference, put `!` before it".into())
            }
            ("bool", "ref", _) if user == Some("!") => {
                Some("`!` reads a reference; to negate, write `not`".into())
            }
            ("array", "string", _) if user.is_some_and(|text| text.ends_with(']')) => {
                Some("an element of an array is written `a.(i)`".into())
            }
            (other, "ref", _)
                if other != "ref" && matches!(user, Some(":=" | "!" | "incr" | "decr")) =>
            {
                Some("only a reference can change; make one with `ref`".into())
            }
            _ => None,
        };
        let conversion =
            CONVERSIONS.iter().find(|(from, to, _)| (*from, *to) == (has.as_str(), needs.as_str()));
        let conversion = conversion.map(|(_, _, function)| format!("`{function}` converts it"));
        specific
            .or_else(|| self.tuple_hint(found, expected, span))
            .or_else(|| self.weak_hint(parts.1))
            .or(conversion)
    }

    fn missing_arguments(&mut self, subject: Subject, found: Type, span: Span) -> String {
        let name = self.quote(
            if let Subject::Call(function) = subject { function } else { span },
            "this function",
        );
        let (labels, _) = self.checker.known_labels(found);
        let first = self.first_part(found);
        match (&labels[..], subject) {
            ([Label::None], _) if self.head_name(first) == "unit" => {
                format!("to call {name}, give it `()`")
            }
            ([Label::Named(label)], _) => format!("{name} still needs its argument `~{label}`"),
            (_, Subject::Call(_)) => {
                format!("{name} needs {}", count(labels.len(), "more argument"))
            }
            _ => format!(
                "{name} is a function; to call it, give it {}",
                count(labels.len(), "argument")
            ),
        }
    }

    fn tuple_hint(&mut self, found: Type, expected: Expected, span: Span) -> Option<String> {
        let before = &self.checker.sources.file(span.file).bytes[..span.start as usize];
        let is_first_element = matches!(before.trim_ascii_end(), [.., b'['] | [.., b'[', b'|']);
        let [found, wanted] = [found, expected.ty].map(|ty| self.checker.expanded_shape(ty));
        match (found, wanted, expected.reason) {
            (_, Shape::Tuple(_), _) => None,
            (Shape::Tuple(_), _, Reason::Argument { .. }) => Some(
                "arguments are separated by spaces, as in `f x y`; `(x, y)` is one tuple".into(),
            ),
            (Shape::Tuple(_), _, reason)
                if is_first_element || matches!(reason, Reason::Element(_)) =>
            {
                Some("elements are separated by `;`, and `,` makes a tuple".into())
            }
            _ => None,
        }
    }

    /// Explains a variable that was not generalised, and that an earlier use has fixed.
    fn weak_hint(&mut self, ty: Type) -> Option<String> {
        let is_weak = self.checker.fixed_weak_variable(ty).is_some();
        is_weak.then(|| {
            "a mutable or computed value has only one type, which its first use fixes".into()
        })
    }

    /// Names the parts that differ, if the whole types do not make that plain.
    fn difference_hint(
        &mut self,
        (found, expected): (Type, Type),
        has: &str,
        needs: &str,
    ) -> Option<String> {
        let [found, expected] = [found, expected].map(|ty| {
            let expanded = self.checker.expand(ty);
            self.ty(expanded)
        });
        if found == expected {
            return Some(format!("two different types are both named {found}"));
        }
        (found != has || expected != needs)
            .then(|| format!("{found} is not the same as {expected}"))
    }
}

fn suggest_float_operator(written: Option<&str>) -> Option<String> {
    let (integer, float) = OPERATORS.iter().find(|(integer, _)| written == Some(integer))?;
    Some(format!("`{integer}` is for integers; for floats write `{float}`"))
}

fn suggest_integer_operator(written: Option<&str>) -> Option<String> {
    let (integer, float) = OPERATORS.iter().find(|(_, float)| written == Some(float))?;
    Some(format!("`{float}` is for floats; for integers write `{integer}`"))
}

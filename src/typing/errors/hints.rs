//! Guesses at the slip behind two types that disagree.
//!
//! ```text
//! 1.5 + x          `+` is for integers; for floats write `+.`
//! f (1, 2)         arguments are separated by spaces
//! ```

use super::writer::{Writer, count};
use super::{Expected, Reason, Subject};
use crate::source::Span;
use crate::syntax::ast::Label;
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
    pub(super) fn hint(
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
        let is_left_operand = matches!(expected.reason, Reason::Argument { position: 0, .. })
            && user.is_some_and(|text| text.starts_with(['+', '-', '*', '/', '^', '@']));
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
            (_, "ref", _) if user == Some(":=") && self.text(span).is_some_and(is_element) => {
                Some("an element of an array is assigned with `a.(i) <- x`".into())
            }
            ("list", "array", _) if user.is_some_and(|text| text.starts_with('.')) => {
                Some("a list has no indices; `List.nth l i` walks to an element".into())
            }
            ("unit", _, _) if is_left_operand && producer.is_some() => user.map(|operator| {
                format!("a call binds tighter than `{operator}`; write `f (a {operator} b)`")
            }),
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

    fn are_one_gadt(&mut self, first: Type, second: Type) -> bool {
        let [first, second] =
            [first, second].map(|ty| self.checker.concrete_declaration(ty).map(|(path, _)| path));
        let shared = first.filter(|_| first == second);
        shared.is_some_and(|path| self.checker.variants_of(path).iter().any(|it| it.is_gadt))
    }

    pub(super) fn head_name(&mut self, ty: Type) -> String {
        let ty = self.checker.expand(ty);
        let Some(path) = self.checker.types.head(ty) else { return String::new() };
        let declared = self.checker.type_declaration(path).and_then(|it| it.span);
        let is_standard = declared.is_none_or(|span| self.checker.is_library(span));
        if is_standard { self.checker.types.path_name(path).to_string() } else { String::new() }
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
    pub(super) fn difference_hint(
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

fn is_element(text: &str) -> bool {
    text.contains(".(") && text.ends_with(')')
}

fn suggest_float_operator(written: Option<&str>) -> Option<String> {
    let (integer, float) = OPERATORS.iter().find(|(integer, _)| written == Some(integer))?;
    Some(format!("`{integer}` is for integers; for floats write `{float}`"))
}

fn suggest_integer_operator(written: Option<&str>) -> Option<String> {
    let (integer, float) = OPERATORS.iter().find(|(_, float)| written == Some(float))?;
    Some(format!("`{float}` is for floats; for integers write `{integer}`"))
}

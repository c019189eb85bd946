//! A value that a match misses, written as a pattern.

use super::matrix::Head;
use crate::core::{Constructor, Definition, Origin};
use crate::typing::checker::Checker;
use itertools::Itertools;
use std::rc::Rc;

/// Parts that lie deeper than this are shown as `...`.
const MAX_DEPTH: usize = 12;

/// The heads of a value, from left to right, each before its parts. `(Some _, true)` is a pair,
/// `Some`, anything, and `true`.
pub struct Example(pub Vec<Step>);

#[derive(Clone)]
pub enum Step {
    Any,
    /// The steps for its parts follow.
    Into(Head),
    /// Any of these, with any parts.
    OneOf(Rc<[Head]>),
}

/// A pattern, and how tightly it holds together.
#[derive(Clone)]
struct Text {
    written: String,
    binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Cons,
    Application,
    Atom,
}

impl Text {
    fn atom(text: impl Into<String>) -> Self {
        Self { written: text.into(), binding: Binding::Atom }
    }

    fn at_least(&self, needed: Binding) -> String {
        if self.binding >= needed { self.written.clone() } else { format!("({})", self.written) }
    }
}

impl Example {
    pub fn show(&self, checker: &Checker) -> String {
        show_next(checker, &mut self.0.iter(), 0).written
    }
}

fn show_next(checker: &Checker, steps: &mut std::slice::Iter<Step>, depth: usize) -> Text {
    let (head, parts) = match steps.next() {
        None | Some(Step::Any) => return Text::atom("_"),
        Some(Step::OneOf(heads)) => (&heads[0], vec![Text::atom("_"); heads[0].arity(checker)]),
        Some(Step::Into(head)) => {
            (head, (0..head.arity(checker)).map(|_| show_next(checker, steps, depth + 1)).collect())
        }
    };
    match head {
        _ if depth >= MAX_DEPTH => Text::atom("..."),
        Head::Constant(value) => Text::atom(value.to_string()),
        Head::Tuple(_) => tuple(&parts),
        Head::Array(0) => Text::atom("[||]"),
        Head::Array(_) => Text::atom(format!("[| {} |]", joined(&parts, "; "))),
        Head::Lazy => applied("lazy", &parts[0]),
        Head::Constructor(id) => {
            let core = checker.core_types();
            let constructor = &core.constructors[*id];
            match constructor.origin {
                Origin::Declared(owner, _)
                    if matches!(core.declarations[owner].definition, Definition::Record(_)) =>
                {
                    record(constructor, &parts)
                }
                Origin::Tag(_) => {
                    variant(&format!("`{}", checker.tag_name(*id)), constructor, &parts)
                }
                _ => variant(&constructor.name, constructor, &parts),
            }
        }
    }
}

fn variant(name: &str, constructor: &Constructor, parts: &[Text]) -> Text {
    match parts {
        [] => Text::atom(name),
        [head, tail] if name == "::" => {
            let written = format!("{} :: {}", head.at_least(Binding::Application), tail.written);
            Text { written, binding: Binding::Cons }
        }
        _ if constructor.fields[0].name.is_some() => applied(name, &record(constructor, parts)),
        [only] => applied(name, only),
        _ => applied(name, &tuple(parts)),
    }
}

fn applied(name: &str, argument: &Text) -> Text {
    let written = format!("{name} {}", argument.at_least(Binding::Atom));
    Text { written, binding: Binding::Application }
}

fn joined(parts: &[Text], separator: &str) -> String {
    parts.iter().map(|part| &part.written).join(separator)
}

fn tuple(parts: &[Text]) -> Text {
    Text::atom(format!("({})", joined(parts, ", ")))
}

fn record(constructor: &Constructor, parts: &[Text]) -> Text {
    let mut fields = Vec::new();
    for (field, Text { written: part, .. }) in constructor.fields.iter().zip(parts) {
        if let Some(name) = field.name.as_ref().filter(|_| part != "_") {
            fields.push(format!("{name} = {part}"));
        }
    }
    match fields.len() {
        0 => return Text::atom("_"),
        shown if shown < parts.len() => fields.push("_".into()),
        _ => {}
    }
    Text::atom(format!("{{ {} }}", fields.join("; ")))
}

//! The layout of a value in the toplevel's answer.

use super::layout::{GAP, Text, text};

pub enum Tree {
    Atom(String),
    /// It needs parentheses as an argument, if it is negative.
    Number(String),
    /// It always does.
    Call(String),
    Constructed(String, Vec<Tree>),
    /// A tag, or `lazy`.
    Prefixed(String, Option<Box<Tree>>),
    Tuple(Vec<Tree>),
    List(Vec<Tree>),
    Array(Vec<Tree>),
    Record(Vec<(String, Tree)>),
    /// What is too deep, or comes too late. It ends the innermost brackets around it.
    Ellipsis,
}

impl Tree {
    pub fn text(&self) -> Text {
        match self {
            Self::Atom(word) | Self::Number(word) | Self::Call(word) => word.as_str().into(),
            Self::Constructed(name, arguments) => match &arguments[..] {
                [] => name.as_str().into(),
                [only] => text![name.as_str(), GAP, only.as_argument()].group(1),
                _ => text![name.as_str(), GAP, "(", sequence(arguments, ","), ")"].group(1),
            },
            Self::Prefixed(word, None) => word.as_str().into(),
            Self::Prefixed(word, Some(it)) => text![word.as_str(), GAP, it.as_argument()].group(2),
            Self::Tuple(parts) => text!["(", sequence(parts, ","), ")"].group(1),
            Self::List(items) => text!["[", sequence(items, ";"), "]"].group(1),
            Self::Array(items) => text!["[|", sequence(items, ";"), "|]"].group(2),
            Self::Record(fields) => {
                let field = |(name, value): &(String, Tree)| {
                    text![name.as_str(), GAP, "=", GAP, value.text()].group(1)
                };
                text!["{", Text::join(fields.iter().map(field), text![";", GAP]), "}"].group(1)
            }
            Self::Ellipsis => "...".into(),
        }
    }

    fn as_argument(&self) -> Text {
        let needs_parentheses = match self {
            Self::Number(digits) => digits.starts_with('-') || digits == "neg_infinity",
            Self::Constructed(_, arguments) => !arguments.is_empty(),
            Self::Prefixed(_, argument) => argument.is_some(),
            other => matches!(other, Self::Call(_)),
        };
        if needs_parentheses { text!["(", self.text(), ")"].group(1) } else { self.text() }
    }

    /// Whether it ends in an ellipsis that has no brackets around it.
    fn is_cut_short(&self) -> bool {
        let is_ellipsis = |tree: &Tree| matches!(tree, Self::Ellipsis);
        match self {
            Self::Constructed(_, arguments) => {
                matches!(&arguments[..], [only] if is_ellipsis(only))
            }
            Self::Prefixed(_, argument) => argument.as_deref().is_some_and(is_ellipsis),
            other => is_ellipsis(other),
        }
    }
}

fn sequence(trees: &[Tree], separator: &str) -> Text {
    let shown = trees.iter().position(Tree::is_cut_short).map_or(trees, |last| &trees[..=last]);
    Text::join(shown.iter().map(Tree::text), text![separator, GAP])
}

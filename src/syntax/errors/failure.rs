//! Where parsing stopped, and what the tokens around that place show.

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::token::{Kind, Token};
use std::borrow::Cow;

pub struct Failure<'a> {
    pub source: &'a [u8],
    pub before: &'a [Token],
    /// Starts with the token that the parser refused; empty at the end of the file.
    pub after: &'a [Token],
    /// The terminals of the grammar that could have come next, each in double quotes.
    pub expected: Vec<String>,
}

impl Failure<'_> {
    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }

    pub fn text(&self, token: Token) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.source[token.span.range()])
    }

    pub fn starts_line(&self, token: Token) -> bool {
        self.source[..token.span.start as usize].last().is_none_or(|&byte| byte == b'\n')
    }

    fn text_before(&self, token: Token) -> &[u8] {
        let before = &self.source[..token.span.start as usize];
        before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    pub fn column(&self, token: Token) -> usize {
        self.text_before(token).len()
    }

    pub fn starts_text(&self, token: Token) -> bool {
        self.text_before(token).trim_ascii().is_empty()
    }

    /// The refused token, or the last one if the file ended.
    pub fn place(&self) -> Span {
        self.after.first().or(self.before.last()).expect("an empty file parses").span
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message, self.place(), "")
    }

    /// Whether an operator could have come next, because an expression has just ended.
    pub fn follows_expression(&self) -> bool {
        self.expects("infix") && self.expects(",")
    }

    /// The tokens before the failure, last first, less those in brackets that are closed.
    pub fn at_this_level(&self) -> impl Iterator<Item = &Token> {
        let mut depth = 0_usize;
        self.before.iter().rev().filter(move |token| {
            if token.kind.closes_pair() {
                depth += 1;
            } else if depth > 0 && token.kind.opens_pair() {
                depth -= 1;
                // A `do` is kept, since it also completes a `while` or a `for`.
                return depth == 0 && token.kind == Kind::Do;
            }
            depth == 0
        })
    }
}

/// The first of `tokens` that is one of `wanted` and is not paired with earlier `partners`.
pub fn first_unmatched<'a>(
    mut tokens: impl Iterator<Item = &'a Token>,
    wanted: &[Kind],
    partners: &[Kind],
) -> Option<Token> {
    let mut surplus = 0_isize;
    let found = tokens.find(|token| {
        surplus +=
            isize::from(wanted.contains(&token.kind)) - isize::from(partners.contains(&token.kind));
        surplus > 0
    });
    found.copied()
}

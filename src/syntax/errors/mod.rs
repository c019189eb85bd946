//! Explains why parsing stopped, in the words of the language.
//!
//! The parser knows only the token that it could not take and those that it could have. The tokens
//! before that place tell the rest: which bracket or `let` is still open, and which slip is likely.
//!
//! ```text
//! let area r =
//!   let pi = 3.14           so the report is here: expected `in` after this
//!   pi *. r *. r
//! let () = ..               the parser stops here, and could have taken `in`
//! ```

mod failure;
mod slips;
mod unsupported;

pub use failure::Failure;

use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use failure::first_unmatched;
use itertools::Itertools;

/// A construct that a later token must complete.
struct Pair {
    openers: &'static [Kind],
    closer: Kind,
    closer_text: &'static str,
}

const fn pair(openers: &'static [Kind], closer: Kind, closer_text: &'static str) -> Pair {
    Pair { openers, closer, closer_text }
}

const BRACKETS: &[Pair] = &[
    pair(&[Kind::LeftParen], Kind::RightParen, ")"),
    pair(
        &[Kind::LeftBracket, Kind::LeftAtLeast, Kind::LeftAtMost, Kind::ExtensionConstructor],
        Kind::RightBracket,
        "]",
    ),
    pair(&[Kind::LeftArray], Kind::RightArray, "|]"),
    pair(&[Kind::LeftBrace], Kind::RightBrace, "}"),
    pair(&[Kind::LeftCopy], Kind::RightCopy, ">}"),
    pair(&[Kind::Begin, Kind::Struct, Kind::Sig, Kind::Object], Kind::End, "end"),
    pair(&[Kind::Do], Kind::Done, "done"),
];

const KEYWORD_PAIRS: &[Pair] = &[
    pair(&[Kind::While, Kind::For], Kind::Do, "do"),
    pair(&[Kind::If], Kind::Then, "then"),
    pair(&[Kind::Match, Kind::Try], Kind::With, "with"),
    pair(&[Kind::Let, Kind::LetOperator], Kind::In, "in"),
];

impl Failure<'_> {
    pub fn explain(&self) -> Diagnostic {
        unsupported::recognise(self)
            .or_else(|| slips::recognise(self))
            .or_else(|| self.unclosed_bracket())
            .or_else(|| self.missing_keyword())
            .unwrap_or_else(|| self.unexpected())
    }

    fn unclosed_bracket(&self) -> Option<Diagnostic> {
        let (pair, opener) = self.innermost(BRACKETS)?;
        let count = |kinds: &[Kind]| {
            self.before.iter().chain(self.after).filter(|token| kinds.contains(&token.kind)).count()
        };
        (count(pair.openers) > count(&[pair.closer])).then(|| {
            self.incomplete(pair, format!("unclosed `{}`", self.text(opener)))
                .with_label(opener.span, "it opens here")
        })
    }

    fn missing_keyword(&self) -> Option<Diagnostic> {
        let (pair, opener) = self.innermost(KEYWORD_PAIRS)?;
        let comes_later =
            first_unmatched(self.after.iter(), &[pair.closer], pair.openers).is_some();
        // A `let` needs no `in` where it can be a definition.
        if comes_later && !self.after[0].kind.starts_item() || self.expects(";;") {
            return None;
        }
        let keyword = self.text(opener);
        let error = self
            .incomplete(pair, format!("`{keyword}` without `{}`", pair.closer_text))
            .with_label(opener.span, format!("this `{keyword}` is not finished"));
        if pair.closer != Kind::In {
            return Some(error);
        }
        Some(match self.before.iter().rfind(|token| token.span.start < opener.span.start) {
            Some(previous) if previous.kind == Kind::Semicolon && self.starts_line(opener) => error
                .with_label(previous.span, "this `;` makes the next `let` a local one")
                .with_help("if the `let` is meant to be a top-level definition, remove the `;`"),
            _ => {
                let mut error =
                    error.with_help("a local definition is written `let name = value in ...`");
                if let Some(last) = self.end_by_layout(opener) {
                    error.labels[0] = (last.span, "expected `in` after this".into());
                }
                error
            }
        })
    }

    /// The last token of the definition that `keyword` starts, if a later line is indented no further.
    fn end_by_layout(&self, keyword: Token) -> Option<Token> {
        let read = self.before.iter().chain(self.after.first());
        let later = read.skip_while(|token| token.span != keyword.span);
        let column = self.starts_text(keyword).then(|| self.column(keyword))?;
        let goes_on =
            |kind: Kind| kind.closes_pair() || matches!(kind, Kind::And | Kind::Bar | Kind::In);
        let is_outside = |last: &Token, next: &Token| {
            let gap = &self.source[last.span.end as usize..next.span.start as usize];
            gap.contains(&b'\n') && self.column(*next) <= column && !goes_on(next.kind)
        };
        later.tuple_windows().find(|(last, next)| is_outside(last, next)).map(|(last, _)| *last)
    }

    fn incomplete(&self, pair: &Pair, message: String) -> Diagnostic {
        let side = if self.after.is_empty() { "after" } else { "before" };
        Diagnostic::error(
            message,
            self.place(),
            format!("expected `{}` {side} this", pair.closer_text),
        )
    }

    /// The one of `pairs` that could be completed here, with the token that opened it.
    fn innermost(&self, pairs: &'static [Pair]) -> Option<(&'static Pair, Token)> {
        let pair = pairs.iter().find(|pair| self.expects(pair.closer_text))?;
        Some((pair, first_unmatched(self.at_this_level(), pair.openers, &[pair.closer])?))
    }

    fn unexpected(&self) -> Diagnostic {
        let Some(&found) = self.after.first() else {
            let label = format!("expected {} after this", self.wanted().unwrap_or("more".into()));
            return Diagnostic::error("the file ends too soon", self.place(), label);
        };
        let what = match found.kind {
            Kind::String | Kind::QuotedString => "a string".into(),
            Kind::Char => "a character".into(),
            _ => format!("`{:.40}`", self.text(found)),
        };
        let closes = found.kind.closes_pair();
        let error = self.error(match self.wanted() {
            Some(wanted) => format!("expected {wanted}, but found {what}"),
            None if closes => format!("{what} has nothing to close"),
            None => format!("{what} cannot appear here"),
        });
        Diagnostic { help: self.advice(found.kind).map(String::from), ..error }
    }

    fn advice(&self, found: Kind) -> Option<&'static str> {
        use Kind::*;
        let starts_expression =
            matches!(found, Assert | For | Fun | Function | If | Lazy | Let | Match | Try | While);
        Some(match found {
            _ if starts_expression && self.follows_expression() => {
                "put `;` before a new statement, or parentheses around an argument"
            }
            _ if (starts_expression || found == Lower)
                && self.expects("let")
                && self.expects(";;") =>
            {
                "write `let () =` or `;;` before an expression that follows a definition"
            }
            Upper if self.expects("name") => {
                "only constructors and modules start with a capital letter"
            }
            Lower if self.expects("Name") => "constructors and modules start with a capital letter",
            InfixOperator | ColonEqual if self.expects("=") => {
                "a definition is written `let name = value`"
            }
            _ => return None,
        })
    }

    /// What should come next, unless too many things could.
    fn wanted(&self) -> Option<String> {
        // Each phrase is known by a terminal that can start it and none of the later ones.
        let phrase = |phrases: &[(&str, &str)]| {
            let (_, phrase) = phrases.iter().find(|(terminal, _)| self.expects(terminal))?;
            Some(phrase.to_string())
        };
        let closers =
            ["=", "->", ")", "]", "|]", "}", "in", "then", "with", "to", "do", "done", "end"];
        let is_wanted =
            |&closer: &&str| self.expects(closer) && (closer != "=" || !self.follows_expression());
        let closers =
            closers.into_iter().filter(is_wanted).map(|closer| format!("`{closer}`")).join(" or ");
        if self.expects(";;") {
            return phrase(&[("val", "a specification"), ("if", "a definition or an expression")]);
        }
        phrase(&[
            ("if", "an expression"),
            ("initializer", "a field or `end`"),
            ("struct", "a module"),
            ("sig", "a module type"),
            ("lazy", "a pattern"),
            ("nonrec", "the name of a type"),
            ("'", "a type"),
        ])
        .or((!closers.is_empty()).then_some(closers))
        .or_else(|| {
            phrase(&[
                ("begin", "an operand"),
                ("integer", "a parameter"),
                ("name", "a name"),
                ("Name", "a capitalised name"),
                (":", "`:`"),
                ("string", "a string"),
            ])
        })
    }
}

//! Explains why parsing stopped, in the words of the language.
//!
//! The parser knows only the token that it could not take and those that it could have. The tokens
//! before that place tell the rest: which bracket or `let` is still open, and which slip is likely.

use super::token::{Kind, Token};
use super::unsupported;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use itertools::Itertools;
use std::borrow::Cow;

pub struct Failure<'a> {
    pub source: &'a [u8],
    pub before: &'a [Token],
    /// Starts with the token that the parser refused; empty at the end of the file.
    pub after: &'a [Token],
    /// The terminals of the grammar that could have come next, each in double quotes.
    pub expected: Vec<String>,
}

/// A construct that a later token must complete.
struct Pair {
    openers: &'static [Kind],
    closer: Kind,
    closer_text: &'static str,
}

const PAIRS: &[Pair] = {
    use Kind::*;
    const fn pair(openers: &'static [Kind], closer: Kind, closer_text: &'static str) -> Pair {
        Pair { openers, closer, closer_text }
    }
    &[
        pair(&[LeftParen], RightParen, ")"),
        pair(&[LeftBracket], RightBracket, "]"),
        pair(&[LeftArray], RightArray, "|]"),
        pair(&[LeftBrace], RightBrace, "}"),
        pair(&[Begin, Struct, Sig], End, "end"),
        pair(&[Do], Done, "done"),
        pair(&[While, For], Do, "do"),
        pair(&[If], Then, "then"),
        pair(&[Match, Try], With, "with"),
        pair(&[Let, LetOperator], In, "in"),
    ]
};

impl Failure<'_> {
    pub fn explain(&self) -> Diagnostic {
        unsupported::recognise(self)
            .or_else(|| self.usual_slip())
            .or_else(|| self.incomplete_pair())
            .unwrap_or_else(|| self.unexpected())
    }

    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected.trim_matches('"') == terminal)
    }

    pub fn text(&self, token: Token) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.source[token.span.start as usize..token.span.end as usize])
    }

    pub fn starts_line(&self, token: Token) -> bool {
        self.source[..token.span.start as usize].last().is_none_or(|&byte| byte == b'\n')
    }

    /// Whether the refused token is a keyword that stands where a new name is being bound.
    pub fn uses_keyword_as_name(&self) -> bool {
        let ([.., previous], [found, next, ..]) = (self.before, self.after) else { return false };
        let is_keyword = found.kind != Kind::Lower
            && self.text(*found).bytes().all(|byte| byte.is_ascii_lowercase());
        let binds = matches!(previous.kind, Kind::Let | Kind::Rec | Kind::And | Kind::Fun)
            || matches!(next.kind, Kind::Equal | Kind::Arrow | Kind::Colon)
            || self.expects("_") && !self.expects("'") && previous.kind == Kind::Lower;
        is_keyword && binds && self.expects("name") && !self.expects("begin")
    }

    /// The refused token, or the last one if the file ended.
    fn place(&self) -> Span {
        self.after.first().or(self.before.last()).expect("an empty file parses").span
    }

    /// Whether what was read so far ends with a whole expression.
    fn follows_expression(&self) -> bool {
        self.expects("infix") && self.expects(",")
    }

    fn usual_slip(&self) -> Option<Diagnostic> {
        let (previous, found) = (self.before.last(), *self.after.first()?);
        let error = |message: &str, help: &str| {
            Some(Diagnostic::error(message, found.span, "").with_help(help))
        };
        if self.uses_keyword_as_name() {
            let word = self.text(found);
            return error(
                &format!("`{word}` is a keyword, so it cannot be a name"),
                &format!("try `{word}_`"),
            );
        }
        match found.kind {
            Kind::Else
                if self.follows_expression() || previous?.kind == Kind::TrailingSemicolon =>
            {
                self.stray_else()
            }
            Kind::In if self.expects(";;") => error(
                "this `in` follows a top-level definition",
                "put `;;` before its `let` to start an expression, or remove the `in`",
            ),
            Kind::LeftArrow if self.follows_expression() => error(
                "only a field or an element can be assigned with `<-`",
                "use `:=` to change a ref",
            ),
            Kind::Quote if self.expects("char") => error(
                "a character literal holds exactly one byte",
                "write a string between double quotes",
            ),
            Kind::Arrow
                if self.expects("*") && self.expects("exception") && !self.follows_expression() =>
            {
                error("a function type needs parentheses here", "write `C of (a -> b)`")
            }
            Kind::Equal if self.expects("->") && !self.expects("=") => error(
                "expected `->`, but found `=`",
                "`->` comes before the body of a `fun` or of a case",
            ),
            Kind::InfixOperator | Kind::ColonEqual if self.expects("=") => error(
                &format!("expected `=`, but found `{}`", self.text(found)),
                "a definition is written `let name = value`",
            ),
            _ => None,
        }
    }

    /// `if a then b; c else d`.
    fn stray_else(&self) -> Option<Diagnostic> {
        let error = Diagnostic::error("this `else` has no `if`", self.place(), "");
        let then = self.unmatched(&[Kind::Then], Kind::Else);
        let semicolon = self
            .at_this_level()
            .take_while(|token| Some(token.span) != then)
            .filter(|token| matches!(token.kind, Kind::Semicolon | Kind::TrailingSemicolon));
        Some(match (then, semicolon.last()) {
            (Some(_), Some(semicolon)) => {
                let help = match semicolon.kind {
                    Kind::TrailingSemicolon => "remove the `;`",
                    _ => "put `begin` and `end` around the statements between `then` and `else`",
                };
                error.with_label(semicolon.span, "this `;` ends the `if`").with_help(help)
            }
            _ => error,
        })
    }

    /// The tokens before the failure, last first, less those in brackets that are closed.
    fn at_this_level(&self) -> impl Iterator<Item = &Token> {
        let brackets = &PAIRS[..6];
        let mut depth = 0_usize;
        self.before.iter().rev().filter(move |token| {
            if brackets.iter().any(|pair| pair.closer == token.kind) {
                depth += 1;
            } else if depth > 0 && brackets.iter().any(|pair| pair.openers.contains(&token.kind)) {
                depth -= 1;
                // A closed `do` still completes its `while` or `for`.
                return depth == 0 && token.kind == Kind::Do;
            }
            depth == 0
        })
    }

    /// The nearest of `openers` that has no `closer` yet.
    fn unmatched(&self, openers: &[Kind], closer: Kind) -> Option<Span> {
        let mut closers = 0_usize;
        let mut previous = None;
        for token in self.at_this_level() {
            if token.kind == closer {
                closers += 1;
            } else if openers.contains(&token.kind) {
                match closers.checked_sub(1) {
                    Some(fewer) => closers = fewer,
                    None => return Some(token.span),
                }
            }
            previous = Some(token);
        }
        let _ = previous;
        None
    }

    fn incomplete_pair(&self) -> Option<Diagnostic> {
        let pair = PAIRS.iter().find(|pair| self.expects(pair.closer_text))?;
        // A `let` needs no `in` where it can be a definition.
        if pair.closer == Kind::In && self.expects(";;") {
            return None;
        }
        let opener = self.unmatched(pair.openers, pair.closer)?;
        let name = self.text(Token { kind: pair.closer, span: opener });
        let closer = pair.closer_text;
        let is_bracket = PAIRS[..6].iter().any(|bracket| bracket.closer == pair.closer);
        if is_bracket && self.is_closed_later(pair) {
            return None;
        }
        let (message, label) = match is_bracket {
            true => (format!("this `{name}` is never closed"), "it opens here".to_owned()),
            false => (format!("this `{name}` has no `{closer}`"), format!("the `{name}` is here")),
        };
        let message = message.replacen("this", "a", 1).replacen("a `if`", "an `if`", 1);
        let side = if self.after.is_empty() { "after" } else { "before" };
        let error =
            Diagnostic::error(message, self.place(), format!("expected `{closer}` {side} this"))
                .with_label(opener, label);
        let index = self.before.partition_point(|token| token.span.start < opener.start);
        Some(match self.before[..index].last() {
            Some(&semicolon)
                if pair.closer == Kind::In
                    && semicolon.kind == Kind::Semicolon
                    && self.starts_line(self.before[index]) =>
            {
                error
                    .with_label(semicolon.span, "this `;` makes the next `let` a local one")
                    .with_help("if the `let` is meant to be a top-level definition, remove the `;`")
            }
            _ if pair.closer == Kind::In => {
                error.with_help("a local definition is written `let name = value in ...`")
            }
            _ => error,
        })
    }

    /// Whether the innermost open bracket has its closer further on, so the fault is another.
    fn is_closed_later(&self, pair: &Pair) -> bool {
        let count = |tokens: &[Token], kinds: &[Kind]| {
            tokens.iter().filter(|token| kinds.contains(&token.kind)).count()
        };
        let total = |kinds: &[Kind]| count(self.before, kinds) + count(self.after, kinds);
        total(pair.openers) <= total(&[pair.closer])
    }

    fn unexpected(&self) -> Diagnostic {
        let Some(&found) = self.after.first() else {
            let wanted = self.wanted().unwrap_or_else(|| "more".into());
            let label = format!("expected {wanted} after this");
            return Diagnostic::error("the file ends too soon", self.place(), label);
        };
        let what = match found.kind {
            Kind::String | Kind::QuotedString => "a string".into(),
            Kind::Char => "a character".into(),
            _ => format!("`{}`", self.text(found).chars().take(40).collect::<String>()),
        };
        let closes = PAIRS.iter().find(|pair| pair.closer == found.kind);
        let message = match (self.wanted(), closes) {
            (Some(wanted), _) => format!("expected {wanted}, but found {what}"),
            (None, Some(_)) => format!("{what} has nothing to close here"),
            (None, None) => format!("{what} cannot appear here"),
        };
        let error = Diagnostic::error(message, found.span, "");
        let starts_expression = matches!(
            found.kind,
            Kind::If
                | Kind::Match
                | Kind::Try
                | Kind::Fun
                | Kind::Function
                | Kind::Let
                | Kind::For
                | Kind::While
                | Kind::Assert
                | Kind::Lazy
        );
        if self.follows_expression() && starts_expression {
            error.with_help("put `;` before it to start a new statement, or parentheses around it to pass it as an argument")
        } else if self.expects("external")
            && self.expects("let")
            && (starts_expression || found.kind == Kind::Lower)
        {
            error.with_help(
                "write `let () =` or `;;` before an expression that follows a definition",
            )
        } else if found.kind == Kind::Upper && self.expects("name") {
            error.with_help("only constructors and modules start with a capital letter")
        } else if found.kind == Kind::Lower && self.expects("Name") {
            error.with_help("constructors and modules start with a capital letter")
        } else {
            error
        }
    }

    /// What should come next, unless too many things could.
    fn wanted(&self) -> Option<String> {
        let can_continue = |terminal| self.expects(terminal);
        let enders =
            ["=", "->", ":", ")", "]", "|]", "}", "in", "then", "with", "to", "do", "done", "end"];
        let enders = enders.into_iter().filter(|ender| can_continue(ender));
        let mut enders =
            enders.filter(|&ender| ender != "=" || !self.follows_expression()).peekable();
        let phrases = [
            ("if", "an expression"),
            ("val", "a specification, such as `val` or `type`"),
            (";;", ""),
            ("struct", "a module"),
            ("sig", "a module type"),
            ("lazy", "a pattern"),
            ("'", "a type"),
        ];
        let phrase = phrases.into_iter().find(|(terminal, _)| can_continue(terminal));
        match phrase {
            Some((_, "")) => None,
            Some((";;" | "if", _)) if can_continue(";;") => {
                Some("a definition or an expression".into())
            }
            Some(("'", _)) if can_continue("nonrec") => Some("the name of a type".into()),
            Some(("lazy", _)) if can_continue("->") || can_continue("=") => {
                Some(enders.map(|ender| format!("`{ender}`")).join(" or "))
            }
            Some((_, phrase)) => Some(phrase.into()),
            None if enders.peek().is_some() => {
                Some(enders.map(|ender| format!("`{ender}`")).join(" or "))
            }
            None if can_continue("begin") => Some("an argument".into()),
            None if can_continue("_") && can_continue("integer") => Some("a parameter".into()),
            None if can_continue("name") => Some("a name".into()),
            None if can_continue("Name") => Some("a capitalised name".into()),
            None if can_continue("string") => Some("a string".into()),
            None => None,
        }
    }
}

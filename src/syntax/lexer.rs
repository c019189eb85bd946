//! Splits a file into tokens.
//!
//! The patterns in [`Kind`] find most tokens. This file adds what a regular expression cannot:
//! nested comments, the ends of strings, and attributes, which are set aside for the parser to look
//! up, since they may stand almost anywhere.

use super::ast::Attribute;
use super::literal;
use super::requests::{self, Request};
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::source::{BYTE_ORDER_MARK, FileId, LineDirective, Name, Span};
use logos::Logos;

/// What a `"` means inside a comment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuotesInComments {
    /// It starts a string, in which `*)` does not end the comment. This is OCaml's rule.
    StartStrings,
    /// Nothing. This is MinCaml's rule.
    AreText,
}

#[derive(Default)]
pub struct Lexed {
    pub tokens: Vec<Token>,
    pub attributes: Vec<Attribute>,
    directives: Vec<LineDirective>,
    requests: Vec<Request>,
    keeps_directives: bool,
    /// Why the tokens stop before the end of the file.
    pub error: Option<Diagnostic>,
}

/// How the message ends for a string, a comment or an attribute that has no end.
const NEVER_CLOSED: &str = "is never closed";

impl Lexed {
    /// Whether it has an error that no further text could mend.
    pub fn is_beyond_repair(&self) -> bool {
        self.error.as_ref().is_some_and(|error| !error.message.ends_with(NEVER_CLOSED))
    }
}

pub fn lex(file: FileId, source: &[u8], quotes: QuotesInComments) -> Lexed {
    lex_into(Lexed::default(), file, source, quotes)
}

/// The toplevel obeys directives in their turn, so it needs their tokens.
pub fn lex_phrases(file: FileId, source: &[u8]) -> Lexed {
    let lexed = Lexed { keeps_directives: true, ..Lexed::default() };
    lex_into(lexed, file, source, QuotesInComments::StartStrings)
}

fn lex_into(mut lexed: Lexed, file: FileId, source: &[u8], quotes: QuotesInComments) -> Lexed {
    let mut lexer = Lexer { file, patterns: Kind::lexer(source), quotes, directives: Vec::new() };
    lexed.error = lexer.run(&mut lexed).err();
    lexed.directives = lexer.directives;
    lexed
}

pub fn line_directives(file: FileId, source: &[u8]) -> Vec<LineDirective> {
    if !source.starts_with(b"#") && memchr::memmem::find(source, b"\n#").is_none() {
        return Vec::new();
    }
    lex_either_way(file, source).directives
}

/// What the directives of a script ask for.
pub fn requests(file: FileId, source: &[u8]) -> Vec<Request> {
    let could_start = |hash: usize| requests::parse(&source[hash + 1..]).is_some();
    if !memchr::memchr_iter(b'#', source).any(could_start) {
        return Vec::new();
    }
    lex_either_way(file, source).requests
}

/// Each backslash in a string that starts no escape.
pub fn stray_backslashes(file: FileId, source: &[u8]) -> Vec<Span> {
    let is_stray = |offset: &usize| literal::is_stray_backslash(&source[*offset..]);
    let mut found = Vec::new();
    if !memchr::memchr_iter(b'\\', source).any(|offset| is_stray(&offset)) {
        return found;
    }
    for token in lex_either_way(file, source).tokens.iter().filter(|it| it.kind == Kind::String) {
        let mut offsets = token.span.range();
        while let Some(offset) = offsets.find(|&offset| source[offset] == b'\\') {
            let (start, end) = (offset as u32, offset as u32 + 2);
            found.extend(is_stray(&offset).then_some(Span { start, end, ..token.span }));
            offsets.next();
        }
    }
    found
}

pub(super) fn lex_either_way(file: FileId, source: &[u8]) -> Lexed {
    let lexed = lex(file, source, QuotesInComments::StartStrings);
    if lexed.error.is_some() { lex(file, source, QuotesInComments::AreText) } else { lexed }
}

struct Lexer<'a> {
    file: FileId,
    patterns: logos::Lexer<'a, Kind>,
    quotes: QuotesInComments,
    directives: Vec<LineDirective>,
}

impl Lexer<'_> {
    fn run(&mut self, lexed: &mut Lexed) -> Result<(), Diagnostic> {
        self.skip_preamble()?;
        loop {
            let token = self.next()?;
            if let Some(previous) = lexed.tokens.last_mut()
                && previous.kind == Kind::Semicolon
                && token.is_none_or(|token| token.kind.ends_sequence() || self.ends_item(token))
            {
                previous.kind = Kind::TrailingSemicolon;
            }
            match token {
                None => return Ok(()),
                Some(Token { kind: Kind::Attribute, span }) => {
                    let after = lexed.tokens.last().map_or(0, |previous| previous.span.end);
                    lexed.attributes.push(self.attribute(span, after)?);
                }
                Some(token) if token.kind == Kind::Hash && self.skip_directive(lexed) => {}
                Some(token) => {
                    self.revise_last(&mut lexed.tokens, token.kind);
                    lexed.tokens.push(token);
                }
            }
        }
    }

    /// Sets aside the directive whose `#` has just been read, if it is one that mlc obeys.
    fn skip_directive(&mut self, lexed: &mut Lexed) -> bool {
        let starts_phrase = lexed.tokens.last().is_none_or(|it| it.kind == Kind::DoubleSemicolon);
        let directive = (starts_phrase && !lexed.keeps_directives)
            .then(|| requests::parse(self.patterns.remainder()));
        let Some((request, length)) = directive.flatten() else { return false };
        self.patterns.bump(length);
        lexed.requests.push(request);
        true
    }

    /// Settles what the last of `tokens` is, where that depends on the `next` one.
    fn revise_last(&self, tokens: &mut [Token], next: Kind) {
        use Kind::*;
        let Some((last, before)) = tokens.split_last_mut() else { return };
        match (last.kind, next) {
            (
                Semicolon,
                InfixOperator | Equal | Star | Ampersand | ColonColon | ColonEqual | Semicolon,
            ) => {
                last.kind = SemicolonBeforeOperator;
            }
            (And, Type | Module) => last.kind = AndConstraint,
            (Lower, Upper | Lower | LeftParen | Underscore)
                if &self.patterns.source()[last.span.range()] == b"effect" =>
            {
                let opener = before.iter().rfind(|token| token.kind != LeftParen);
                if opener.is_some_and(|token| matches!(token.kind, Bar | With)) {
                    last.kind = Effect;
                }
            }
            _ => {}
        }
    }

    /// Whether the token just read is `[@@` or `[@@@`, which can only follow a whole item.
    fn ends_item(&self, token: Token) -> bool {
        token.kind == Kind::Attribute && self.patterns.slice() != b"[@"
    }

    /// Skips a byte-order mark and a `#!` line.
    fn skip_preamble(&mut self) -> Result<(), Diagnostic> {
        match self.patterns.remainder() {
            [0xff, 0xfe, ..]
            | [0xfe, 0xff, ..]
            | [1..=127, 0, 1..=127, 0, ..]
            | [0, 1..=127, 0, 1..=127, ..] => {
                let error = Diagnostic::error("this file is in UTF-16", self.span(), "");
                return Err(error.with_help("save it as UTF-8"));
            }
            text if text.starts_with(BYTE_ORDER_MARK) => self.patterns.bump(BYTE_ORDER_MARK.len()),
            _ => {}
        }
        let text = self.patterns.remainder();
        if text.starts_with(b"#!") {
            self.patterns.bump(text.iter().take_while(|&&byte| byte != b'\n').count());
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Token>, Diagnostic> {
        while let Some(kind) = self.patterns.next() {
            let kind = kind.map_err(|()| self.illegal_character())?;
            match kind {
                Kind::Comment => self.skip_comment()?,
                Kind::LineDirective => self.line_directive()?,
                Kind::MalformedNumber => {
                    let label = "a letter cannot follow these digits";
                    return Err(Diagnostic::error("this number is malformed", self.span(), label));
                }
                Kind::String | Kind::QuotedString => {
                    let length = string_length(self.patterns.slice(), self.patterns.remainder());
                    self.patterns.bump(length.ok_or_else(|| self.unclosed("string"))?);
                    return Ok(Some(Token { kind, span: self.span() }));
                }
                _ => return Ok(Some(Token { kind, span: self.span() })),
            }
        }
        Ok(None)
    }

    fn line_directive(&mut self) -> Result<(), Diagnostic> {
        let (span, text) = (self.span(), String::from_utf8_lossy(self.patterns.slice()));
        if !matches!(self.patterns.source()[..span.start as usize], [] | [.., b'\n']) {
            return Err(Diagnostic::error("a line directive must start its line", span, ""));
        }
        let mut parts = text[1..].split('"');
        let (number, file) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let line = number.trim().parse().ok().filter(|&line: &usize| line < 1 << 62);
        let line =
            line.ok_or_else(|| Diagnostic::error("this line number is too large", span, ""))?;
        self.directives.push(LineDirective { offset: span.start, line, file: file.into() });
        Ok(())
    }

    fn skip_comment(&mut self) -> Result<(), Diagnostic> {
        let mut pieces = CommentPiece::lexer(self.patterns.remainder());
        let mut depth = 1_usize;
        while depth > 0 {
            match pieces.next().ok_or_else(|| self.unclosed("comment"))? {
                Ok(CommentPiece::Open) => depth += 1,
                Ok(CommentPiece::Close) => depth -= 1,
                Ok(CommentPiece::Quote) if self.quotes == QuotesInComments::StartStrings => {
                    let length = string_length(pieces.slice(), pieces.remainder());
                    pieces.bump(length.ok_or_else(|| self.unclosed("comment"))?);
                }
                _ => {}
            }
        }
        self.patterns.bump(pieces.span().end);
        Ok(())
    }

    /// Reads through the `]` that closes an attribute. Only its name and the first word after that
    /// are kept: `inline` and `never`, of `[@ocaml.inline never]`.
    fn attribute(&mut self, opener: Span, after: u32) -> Result<Attribute, Diagnostic> {
        let (mut name, mut argument) = (String::new(), None);
        let mut previous = Kind::Attribute;
        let mut depth = 1_usize;
        while depth > 0 {
            let kind = self.next()?.ok_or_else(|| unclosed("attribute", opener))?.kind;
            let text = String::from_utf8_lossy(self.patterns.slice());
            match kind {
                Kind::RightBracket => depth -= 1,
                _ if kind.opens_bracket() => depth += 1,
                _ if argument.is_some() => {}
                _ if name.is_empty() || name == "ocaml" && previous == Kind::Dot => {
                    name = text.into()
                }
                Kind::Lower if previous == Kind::Dot => name.extend([".", &text]),
                Kind::Lower | Kind::String | Kind::Boolean => {
                    argument = Some(Name::from(text.trim_matches('"')))
                }
                _ => {}
            }
            previous = kind;
        }
        Ok(Attribute { name: name.into(), argument, after, span: opener.to(self.span()) })
    }

    fn span(&self) -> Span {
        let range = self.patterns.span();
        Span { file: self.file, start: range.start as u32, end: range.end as u32, site: 0 }
    }

    fn unclosed(&self, what: &str) -> Diagnostic {
        let error = unclosed(what, self.span());
        match what {
            "comment" if self.patterns.remainder().starts_with(b")") => {
                error.with_help("to name the operator, put spaces around it: `( * )`")
            }
            "comment" => error.with_help("comments nest, so each `(*` needs its own `*)`"),
            _ => error,
        }
    }

    fn illegal_character(&self) -> Diagnostic {
        let span = self.span();
        let rest = &self.patterns.source()[span.start as usize..];
        let window = &rest[..rest.len().min(4)];
        let first = window.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
        let (what, length) = match first {
            Some(character) if character.is_ascii_graphic() => (format!("`{character}`"), 1),
            Some(character) if !character.is_ascii() => {
                (format!("the character U+{:04X}", u32::from(character)), character.len_utf8())
            }
            _ => (format!("the byte 0x{:02X}", rest[0]), 1),
        };
        let message = format!("{what} can appear only in a string or a comment");
        let error =
            Diagnostic::error(message, Span { end: span.start + length as u32, ..span }, "");
        if rest.contains(&0) { error.with_help("this looks like a binary file") } else { error }
    }
}

fn unclosed(what: &str, opener: Span) -> Diagnostic {
    Diagnostic::error(format!("this {what} {NEVER_CLOSED}"), opener, "it opens here")
}

/// The length of the rest of a string that starts with `opener`, which is `"` or `{name|`.
fn string_length(opener: &[u8], rest: &[u8]) -> Option<usize> {
    if let [b'{', inside @ .., b'|'] = opener {
        // In `{%extension name|`, only what follows the blanks is the name.
        let name = match inside.iter().rposition(u8::is_ascii_whitespace) {
            Some(blank) => &inside[blank + 1..],
            None if inside.starts_with(b"%") => &[],
            None => inside,
        };
        let closer = [b"|", name, b"}"].concat();
        return Some(memchr::memmem::find(rest, &closer)? + closer.len());
    }
    let mut length = 0;
    loop {
        match rest.get(length)? {
            b'"' => return Some(length + 1),
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
}

/// What matters inside a comment.
#[derive(Logos)]
#[logos(utf8 = false)]
#[logos(subpattern name = r"[a-zA-Z_][a-zA-Z0-9_']*")]
// Names and characters are skipped whole, so that the quote in `'"'` starts no string.
#[logos(skip r"(?&name)")]
#[logos(skip r#"(?-u)'([^\\'\r\n]|\r*\n|\\[\\"'ntbr ])?'"#)]
#[logos(skip r"'\\([0-9]{3}|o[0-3][0-7]{2}|x[0-9a-fA-F]{2})'")]
#[logos(skip r"(?-u)[^a-zA-Z_'(*\x22{]+")]
enum CommentPiece {
    #[token("(*")]
    Open,
    #[token("*)")]
    Close,
    #[regex(r#""|\{(%%?(?&name)(\.(?&name))*[ \t\x0c]+)?[a-z_ß-öø-ÿšžœ]*\|"#)]
    #[regex(r"\{%%?(?&name)(\.(?&name))*\|")]
    Quote,
    /// A byte that starts none of the above.
    #[regex(r"['(*{]")]
    Other,
}

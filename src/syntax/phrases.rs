//! Where a phrase of the toplevel ends, and the parts of a directive.

use super::ast::{Ident, Literal, Path};
use super::lexer;
use super::literal;
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Name, Span};
use std::ops::Range;

/// `#name argument`.
pub struct Directive {
    pub name: Ident,
    pub argument: Argument,
}

pub enum Argument {
    None,
    Literal(Literal),
    Path(Path),
}

/// The length of the first phrase of `text`, with its `;;`, once that is all there.
pub fn phrase_length(text: &[u8]) -> Option<usize> {
    let lexed = lexer::lex_phrases(FileId::new(0), text);
    phrase_ends(&lexed.tokens).next().or(lexed.is_beyond_repair().then_some(text.len()))
}

/// Whether there is more than blanks and comments.
pub fn has_tokens(text: &[u8]) -> bool {
    let lexed = lexer::lex_phrases(FileId::new(0), text);
    !lexed.tokens.is_empty() || lexed.error.is_some() || !lexed.attributes.is_empty()
}

/// Each directive of a file, with its bytes. One ends at a `;;`, or else with its line.
pub fn directives(file: FileId, text: &[u8]) -> Vec<(Range<usize>, Result<Directive, Diagnostic>)> {
    let tokens = lexer::lex_phrases(file, text).tokens;
    let (mut found, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, ..] = rest {
        let length = match first.kind {
            Kind::Hash => {
                let line = text[first.span.start as usize..].split(|&byte| byte == b'\n').next();
                let end = first.span.start + line.unwrap_or_default().len() as u32;
                let is_inside =
                    |it: &&Token| it.span.start < end && it.kind != Kind::DoubleSemicolon;
                let words = &rest[..rest.iter().take_while(is_inside).count()];
                let span = first.span.to(words[words.len() - 1].span);
                found.push((span.range(), directive(&words[1..], span, text)));
                words.len()
            }
            _ => phrase_ends(rest).next().map_or(rest.len(), |end| {
                rest.partition_point(|token| token.span.end as usize <= end)
            }),
        };
        rest = &rest[length..];
    }
    found
}

/// The end of each `;;` that is not inside a structure or a signature.
fn phrase_ends(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut open = Vec::new();
    tokens.iter().filter_map(move |token| {
        match token.kind {
            Kind::Struct | Kind::Sig | Kind::Begin | Kind::Object => open.push(token.kind),
            Kind::End => _ = open.pop(),
            _ => {}
        }
        let is_inside = matches!(open.last(), Some(Kind::Struct | Kind::Sig));
        (token.kind == Kind::DoubleSemicolon && !is_inside).then_some(token.span.end as usize)
    })
}

fn directive(words: &[Token], span: Span, text: &[u8]) -> Result<Directive, Diagnostic> {
    let ident = |token: &Token| Ident {
        name: Name::from(String::from_utf8_lossy(&text[token.span.range()])),
        span: token.span,
    };
    let malformed = || {
        Diagnostic::error("this directive is malformed", span, "").with_help("`#help;;` lists them")
    };
    let (name, rest) = words.split_first().ok_or_else(malformed)?;
    let argument = match rest {
        [] => Argument::None,
        [token] if matches!(token.kind, Kind::String | Kind::QuotedString | Kind::Integer) => {
            Argument::Literal(literal::decode(*token, &text[token.span.range()])?)
        }
        _ => {
            let is_name =
                |it: &&Token| !matches!(it.kind, Kind::Dot | Kind::LeftParen | Kind::RightParen);
            let mut modules: Vec<_> = rest.iter().filter(is_name).map(ident).collect();
            let last = modules.pop().ok_or_else(malformed)?;
            Argument::Path(Path { modules, last })
        }
    };
    Ok(Directive { name: ident(name), argument })
}

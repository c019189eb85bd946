//! From the bytes of a source file to its abstract syntax tree.
//!
//! | Part | Job |
//! | --- | --- |
//! | `token`, `lexer`, `keywords`, `literal` | From bytes to tokens |
//! | `grammar.lalrpop`, `operators` | From tokens to the tree of `ast` |
//! | `builder`, `sugar`, `declarations` | The grammar's actions |
//! | `errors` | Why parsing stopped |
//! | `phrases`, `requests` | The toplevel's phrases, and the directives of a script |
//! | `regions`, `scopes` | The warning settings, and the name, that go with a place |
//! | `print` | `--emit=ast` |

pub mod ast;
mod builder;
mod declarations;
mod errors;
mod keywords;
mod lexer;
mod literal;
mod operators;
mod phrases;
mod print;
mod regions;
mod requests;
mod scopes;
mod sugar;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/syntax/grammar.rs"
);

pub use keywords::Keywords;
pub use lexer::{line_directives, requests, stray_backslashes};
pub use phrases::{Argument, Directive, directives, has_tokens, phrase_length};
pub use print::print_structure;
pub use regions::warning_regions;
pub use requests::Request;
pub use scopes::Scopes;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};
use lalrpop_util::ParseError;
use lexer::QuotesInComments;
use token::{Kind, Token};

/// Parses a `.ml` file.
pub fn parse_structure(
    file: FileId,
    source: &[u8],
    keywords: &Keywords,
) -> Result<ast::Structure, Diagnostic> {
    match parse(file, source, keywords, Kind::StartOfStructure)? {
        File::Structure(structure) => Ok(structure),
        File::Signature(_) => unreachable!("the first token chooses the kind of file"),
    }
}

/// Parses a `.mli` file.
pub fn parse_signature(
    file: FileId,
    source: &[u8],
    keywords: &Keywords,
) -> Result<ast::Signature, Diagnostic> {
    match parse(file, source, keywords, Kind::StartOfSignature)? {
        File::Signature(signature) => Ok(signature),
        File::Structure(_) => unreachable!("the first token chooses the kind of file"),
    }
}

enum File {
    Structure(ast::Structure),
    Signature(ast::Signature),
}

/// Reads comments as OCaml does or, where that fails, as MinCaml does.
fn parse(
    file: FileId,
    source: &[u8],
    keywords: &Keywords,
    start: Kind,
) -> Result<File, Diagnostic> {
    let start = Token { kind: start, span: Span::start_of(file) };
    parse_with(source, keywords, start, QuotesInComments::StartStrings).or_else(|as_ocaml| {
        parse_with(source, keywords, start, QuotesInComments::AreText).map_err(|as_mincaml| {
            // The reading that gets further is more likely to be the one that was meant.
            std::cmp::max_by_key(as_mincaml, as_ocaml, |error| error.place().start)
        })
    })
}

fn parse_with(
    source: &[u8],
    keywords: &Keywords,
    start: Token,
    quotes: QuotesInComments,
) -> Result<File, Diagnostic> {
    let mut lexed = lexer::lex(start.span.file, source, quotes);
    keywords.apply(source, &mut lexed);
    let mut builder = builder::Builder::new(start.span.file, source, &lexed);
    let tokens = std::iter::once(start).chain(lexed.tokens.iter().copied());
    let tokens = tokens.map(|token| (token.span.start, token, token.span.end));
    let result = grammar::FileParser::new().parse(&mut builder, tokens);
    if let Some(error) = builder.error {
        return Err(error);
    }
    let (read, expected) = match (result, lexed.error) {
        (Err(ParseError::UnrecognizedToken { token: (offset, ..), expected }), _) => {
            (lexed.tokens.partition_point(|token| token.span.start < offset), expected)
        }
        (_, Some(error)) => return Err(error),
        (Ok(file), None) => return Ok(file),
        (Err(ParseError::UnrecognizedEof { expected, .. }), None) => (lexed.tokens.len(), expected),
        (Err(error), None) => unreachable!("the grammar has no other errors: {error:?}"),
    };
    let (before, after) = lexed.tokens.split_at(read);
    Err(errors::Failure { source, before, after, expected }.explain())
}

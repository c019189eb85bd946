//! Recognises, where parsing stopped, the parts of OCaml that mlc leaves out.

use super::errors::Failure;
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

const OBJECTS: &str = "objects and classes";
const VARIANTS: &str = "polymorphic variants";

/// `feature` is a plural noun.
pub fn error(feature: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("{feature} are not supported"), span, "used here")
        .with_help("mlc compiles the core of OCaml; docs/language.md lists what that includes")
}

pub(super) fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let found = *failure.after.first()?;
    let by_last_two = failure.before.last().and_then(|&previous| {
        Some(error(feature_of_pair(failure, previous, found)?, previous.span.to(found.span)))
    });
    by_last_two.or_else(|| Some(error(feature_of_token(failure, found)?, found.span)))
}

/// The features that the refused token gives away by itself.
fn feature_of_token(failure: &Failure, found: Token) -> Option<&'static str> {
    let starts_type = failure.expects("'");
    let precedes_name =
        matches!(failure.after, [_, Token { kind: Kind::Upper | Kind::Lower, .. }, ..]);
    Some(match found.kind {
        Kind::Extension => "extension nodes",
        Kind::Hash if failure.expects("lazy") && !failure.expects("if") => VARIANTS,
        Kind::Hash if failure.starts_line(found) || failure.expects("if") => "toplevel directives",
        Kind::Hash | Kind::ObjectKeyword => OBJECTS,
        Kind::InfixOperator if starts_type && failure.text(found).starts_with('<') => OBJECTS,
        Kind::LeftBracket if starts_type => VARIANTS,
        Kind::Backquote if precedes_name => VARIANTS,
        _ => return None,
    })
}

/// The features that the refused token gives away with the one before it.
fn feature_of_pair(failure: &Failure, previous: Token, found: Token) -> Option<&'static str> {
    let item = || failure.before.iter().rev().take_while(|token| !token.kind.starts_item());
    let extends_effects = || item().any(|&token| matches!(&*failure.text(token), "Effect" | "eff"));
    let follows_dot_operator =
        matches!(failure.before, [.., Token { kind: Kind::DotOperator, .. }, _]);
    let is_joined = previous.span.end == found.span.start;
    Some(match (previous.kind, found.kind) {
        (Kind::LeftParen, Kind::Module | Kind::Val) => "first-class modules",
        (Kind::Dot, Kind::LeftParen) if !failure.expects("(") => "local opens in types",
        (_, Kind::Semicolon | Kind::TrailingSemicolon) if follows_dot_operator => {
            "operators with several indices"
        }
        (Kind::Module, Kind::Rec) => "recursive modules",
        (_, Kind::Colon) if failure.expects("of") && extends_effects() => "effects",
        (_, Kind::Colon) if failure.expects("of") => "GADTs",
        (Kind::LeftParen, Kind::Type) if failure.expects("exception") => "GADTs",
        // In a type declaration, `[` can start only the constructor `[]`.
        (Kind::LeftBracket, _) if failure.expected.len() == 1 => VARIANTS,
        (Kind::LeftBrace, _) if is_joined && failure.text(found).starts_with('<') => OBJECTS,
        (Kind::Lower, _) if failure.text(previous) == "effect" && failure.expects("when") => {
            "effects"
        }
        (_, Kind::InfixOperator) if is_joined && failure.text(found) == "%" => "extension nodes",
        _ => return None,
    })
}

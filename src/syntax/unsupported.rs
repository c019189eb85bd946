//! Recognises, where parsing stopped, the parts of OCaml that mlc leaves out.

use super::errors::Failure;
use super::token::Kind;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// `feature` is a plural noun.
pub fn error(feature: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!("{feature} are not supported"), span, "used here")
        .with_help("mlc compiles the core of OCaml; docs/language.md lists what that includes")
}

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let found = *failure.after.first()?;
    let text = failure.text(found);
    let previous = failure.before.last().copied();
    let next = failure.after.get(1).map(|token| token.kind);
    let in_type = failure.expects("'");
    let with_previous = previous.map_or(found.span, |previous| previous.span.to(found.span));

    let (feature, span) = match (previous.map(|token| token.kind), found.kind) {
        (_, Kind::ObjectKeyword) if !failure.uses_keyword_as_name() => {
            ("objects and classes", found.span)
        }
        (None | Some(Kind::DoubleSemicolon), Kind::Hash) => ("toplevel directives", found.span),
        (_, Kind::Hash) if failure.starts_line(found) => ("toplevel directives", found.span),
        (Some(Kind::Bar | Kind::With | Kind::Function), Kind::Hash) => {
            ("polymorphic variants", found.span)
        }
        (_, Kind::Hash) => ("objects and classes", found.span),
        (_, Kind::InfixOperator) if in_type && text.starts_with('<') => {
            ("objects and classes", found.span)
        }
        (_, Kind::Backquote) if matches!(next, Some(Kind::Upper | Kind::Lower)) => {
            ("polymorphic variants", found.span)
        }
        (_, Kind::LeftBracket) if in_type => ("polymorphic variants", found.span),
        (Some(Kind::LeftBracket), _) if failure.is_in_type_declaration() => {
            ("polymorphic variants", with_previous)
        }
        (Some(Kind::LeftParen), Kind::Module | Kind::Val) => ("first-class modules", with_previous),
        (Some(Kind::Module), Kind::Rec) => ("recursive modules", with_previous),
        (_, Kind::Colon) if failure.expects("of") && failure.extends_effects() => {
            ("effects", with_previous)
        }
        (_, Kind::Colon) if failure.expects("of") => ("GADTs", with_previous),
        (Some(Kind::LeftParen), Kind::Type) if failure.expects("exception") => {
            ("GADTs", with_previous)
        }
        (_, Kind::Extension) => ("extension nodes", found.span),
        (_, Kind::InfixOperator) if text == "%" && previous?.span.end == found.span.start => {
            ("extension nodes", with_previous)
        }
        (Some(Kind::Lower), _)
            if failure.text(previous?) == "effect" && failure.expects("when") =>
        {
            ("effects", previous?.span)
        }
        _ => return None,
    };
    Some(error(feature, span))
}

impl Failure<'_> {
    /// The tokens of the item in which parsing stopped, last first, less its keyword.
    fn item_so_far(&self) -> impl Iterator<Item = &super::token::Token> {
        self.before.iter().rev().take_while(|token| !token.kind.starts_item())
    }

    fn is_in_type_declaration(&self) -> bool {
        let keyword = self.before.iter().rev().nth(self.item_so_far().count());
        keyword.is_some_and(|keyword| keyword.kind == Kind::Type) && !self.expects("integer")
    }

    fn extends_effects(&self) -> bool {
        self.item_so_far().any(|&token| matches!(&*self.text(token), "Effect" | "eff"))
    }
}

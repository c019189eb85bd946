//! Recognises, where parsing stopped, text that is meant for a preprocessor or a toplevel.

use super::failure::Failure;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::token::Kind;

pub(super) fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let found = *failure.after.first()?;
    let joined = failure.before.last().filter(|previous| previous.span.end == found.span.start);
    match (joined, found.kind) {
        (_, Kind::Extension) => Some(extension(found.span)),
        (Some(keyword), Kind::InfixOperator) if failure.text(found) == "%" => {
            Some(extension(keyword.span.to(found.span)))
        }
        (_, Kind::Hash) if failure.starts_line(found) || failure.expects("if") => {
            let help =
                "a script may use `#require`, `#load` and `#directory`; a comment is `(* .. *)`";
            Some(
                Diagnostic::error("toplevel directives are not supported", found.span, "used here")
                    .with_help(help),
            )
        }
        _ => None,
    }
}

fn extension(span: Span) -> Diagnostic {
    Diagnostic::error("this extension node has no meaning", span, "").with_help(
        "it is meant for a preprocessor; give mlc the source that the preprocessor prints",
    )
}

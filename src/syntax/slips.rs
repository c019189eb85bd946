//! Recognises, where parsing stopped, a habit from another language or a word that was left out.

use super::errors::{Failure, first_unmatched};
use super::token::{Kind, Token};
use crate::diagnostic::Diagnostic;

const COMMENT_HELP: &str = "a comment is written `(* like this *)`";

pub(super) fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let found = *failure.after.first()?;
    match found.kind {
        Kind::In if failure.expects(";;") => failure.in_after_definition(),
        Kind::LeftArrow => failure.index_without_dot(),
        Kind::Then => failure.joined_else_if(),
        Kind::And if failure.expects("then") || failure.expects("do") => {
            let error = Diagnostic::error("`and` does not join conditions", found.span, "");
            Some(error.with_help("write `&&`"))
        }
        Kind::InfixOperator
            if matches!(&failure.source[found.span.range()], [b'/', b'/' | b'*', ..]) =>
        {
            let message = format!("`{}` does not start a comment", failure.text(found));
            Some(Diagnostic::error(message, found.span, "").with_help(COMMENT_HELP))
        }
        _ => None,
    }
}

impl Failure<'_> {
    /// `let x = 1  let y = 2 in ..`. The layout shows what was meant to come between the two.
    fn in_after_definition(&self) -> Option<Diagnostic> {
        let mut earlier = self.at_this_level();
        let local = first_unmatched(&mut earlier, &[Kind::Let], &[Kind::In])?;
        let gap = self.before.iter().rfind(|token| token.span.start < local.span.start)?;
        let outer = first_unmatched(earlier, &[Kind::Let], &[Kind::In])?;
        let error = match self.column(local) > self.column(outer) && self.starts_text(local) {
            true => Diagnostic::error("a `;` is missing", gap.span, "expected `;` after this")
                .with_help("put `;` between a statement and the `let` that follows it"),
            false => Diagnostic::error("`let` without `in`", gap.span, "expected `in` after this")
                .with_label(outer.span, "this `let` is not finished")
                .with_help("add `in`; or, to keep it a top-level definition, end it with `;;`"),
        };
        Some(error.with_label(self.after[0].span, "this makes the later `let` a local one"))
    }

    /// `a[i] <- x` and `a(i) <- x`.
    fn index_without_dot(&self) -> Option<Diagnostic> {
        let (closer, inside) = self.before.split_last()?;
        let opener = match closer.kind {
            Kind::RightBracket => Kind::LeftBracket,
            Kind::RightParen => Kind::LeftParen,
            _ => return None,
        };
        let opener = first_unmatched(inside.iter().rev(), &[opener], &[closer.kind])?;
        let owner = inside.iter().rfind(|token| token.span.start < opener.span.start)?;
        owner.kind.ends_operand().then(|| {
            let brackets = opener.span.to(closer.span);
            Diagnostic::error("this is no index", brackets, "it is read as an argument")
                .with_help("an element of an array is assigned with `a.(i) <- x`")
        })
    }

    /// `if a then b elif c then d`.
    fn joined_else_if(&self) -> Option<Diagnostic> {
        let mut since_branch = self.at_this_level().take_while(|token| token.kind != Kind::Then);
        let word =
            since_branch.find(|it| matches!(&*self.text(**it), "elif" | "elsif" | "elseif"))?;
        let message = format!("`{}` is not a keyword", self.text(*word));
        Some(Diagnostic::error(message, word.span, "").with_help("write `else if`"))
    }

    fn text_before(&self, token: Token) -> &[u8] {
        let before = &self.source[..token.span.start as usize];
        before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default()
    }

    fn column(&self, token: Token) -> usize {
        self.text_before(token).len()
    }

    fn starts_text(&self, token: Token) -> bool {
        self.text_before(token).trim_ascii().is_empty()
    }
}

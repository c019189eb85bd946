//! Recognises, where parsing stopped, a habit from another language or a word that was left out.

use super::failure::{Failure, first_unmatched};
use crate::diagnostic::Diagnostic;
use crate::syntax::token::Kind;

const COMMENT_HELP: &str = "a comment is written `(* like this *)`";

pub(super) fn recognise(failure: &Failure) -> Option<Diagnostic> {
    (failure.keyword_as_name())
        .or_else(|| by_refused_token(failure))
        .or_else(|| failure.else_after_semicolon())
        .or_else(|| failure.usual_slip())
        .or_else(|| failure.capitalised_function())
}

fn by_refused_token(failure: &Failure) -> Option<Diagnostic> {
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
    fn keyword_as_name(&self) -> Option<Diagnostic> {
        let ([.., previous], [found, next, ..]) = (self.before, self.after) else { return None };
        let word = self.text(*found);
        let is_keyword = found.kind != Kind::Lower && word.bytes().all(|c| c.is_ascii_lowercase());
        let binds = matches!(previous.kind, Kind::Let | Kind::Rec | Kind::And | Kind::Fun)
            || matches!(next.kind, Kind::Equal | Kind::Arrow | Kind::Colon);
        (is_keyword && binds && self.expects("name") && !self.expects("begin")).then(|| {
            self.error(format!("`{word}` is a keyword, so it cannot be a name"))
                .with_help(format!("try `{word}_`"))
        })
    }

    /// `let Add x y = ..`.
    fn capitalised_function(&self) -> Option<Diagnostic> {
        let keyword = first_unmatched(self.at_this_level(), &[Kind::Let], &[Kind::In])?;
        let mut head = self.before.iter().filter(|it| it.span.start > keyword.span.start);
        let name = head.find(|it| it.kind != Kind::Rec).filter(|it| it.kind == Kind::Upper)?;
        let is_in_head = self.expects("=") && head.all(|it| it.kind != Kind::Equal);
        (is_in_head && self.after.first()?.kind == Kind::Lower).then(|| {
            Diagnostic::error("a function's name cannot start with a capital", name.span, "")
                .with_help("only constructors and modules do")
        })
    }

    /// `if a then b; c else d`.
    fn else_after_semicolon(&self) -> Option<Diagnostic> {
        self.after.first().filter(|found| found.kind == Kind::Else && !self.expects("then"))?;
        let then = first_unmatched(self.at_this_level(), &[Kind::Then], &[Kind::Else])?;
        let branch = self.at_this_level().take_while(|token| token.span != then.span);
        let is_semicolon = |kind| matches!(kind, Kind::Semicolon | Kind::TrailingSemicolon);
        let semicolon = branch.filter(|token| is_semicolon(token.kind)).last()?;
        let help = match semicolon.kind {
            Kind::TrailingSemicolon => "remove the `;`",
            _ => "put `begin` and `end` around the statements between `then` and `else`",
        };
        let error = Diagnostic::error("`else` without `if`", self.place(), "no `if` is open here");
        Some(error.with_label(semicolon.span, "this `;` ends the `if`").with_help(help))
    }

    fn usual_slip(&self) -> Option<Diagnostic> {
        let (previous, found) = (self.before.last()?, self.after.first()?);
        let (message, help) = match found.kind {
            Kind::In if self.expects(";;") => (
                "this `in` follows a top-level definition",
                "put `;;` before its `let` to start an expression, or remove the `in`",
            ),
            Kind::In if self.before.iter().nth_back(1).is_some_and(|it| it.kind == Kind::For) => (
                "expected `=`, but found `in`",
                "write `for i = 0 to n - 1 do .. done`, or call `List.iter`",
            ),
            Kind::LeftArrow if self.follows_expression() => {
                ("only a field or an element can be assigned with `<-`", "use `:=` to change a ref")
            }
            Kind::Quote if self.expects("char") => (
                "a character literal holds exactly one byte",
                "write a string between double quotes",
            ),
            Kind::InfixOperator
                if self.expects("<") && self.expects("'")
                    || self.expects(">") && !self.follows_expression() =>
            {
                (
                    "these signs are read as one operator",
                    "put spaces around the `<` and `>` of an object type",
                )
            }
            Kind::Arrow if self.expects("*") && self.expects("constraint") => {
                ("a function type needs parentheses here", "write `C of (a -> b)`")
            }
            Kind::Bar if self.expects("constraint") && previous.kind == Kind::Lower => (
                "this `|` follows a type, not a constructor",
                "constructors start with a capital letter",
            ),
            Kind::InfixOperator if self.expects("->") && self.text(*found) == "=>" => (
                "expected `->`, but found `=>`",
                "`->` comes before the body of a `fun` or of a case",
            ),
            Kind::Equal if self.expects("->") => (
                "expected `->`, but found `=`",
                "`->` comes before the body of a `fun` or of a case",
            ),
            Kind::Equal if self.expects(".") && previous.kind == Kind::Upper => (
                "the name before this `=` cannot start with a capital",
                "only constructors and modules do",
            ),
            Kind::Comma if self.expects("}") => {
                ("expected `;`, but found `,`", "`;` separates the fields of a record")
            }
            _ => return None,
        };
        Some(self.error(message).with_help(help))
    }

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
}

//! What the toplevel says once a phrase has run.

use super::values::{Heap, ValuePrinter, Word};
use super::{Phrase, RESULT, Session};
use crate::diagnostic::Diagnostic;
use crate::typing::print::layout::{GAP, Text, text};
use crate::typing::print::signature::Printer;
use crate::typing::signatures::Item;
use crate::typing::types::Type;

impl Session<'_> {
    /// `words` are the values that the phrase handed over.
    pub fn answer(
        &mut self,
        phrase: &Phrase,
        words: &[Word],
        heap: &dyn Heap,
    ) -> Result<String, Diagnostic> {
        let mut printer =
            std::mem::replace(&mut self.printer, super::TypePrinter::for_signatures());
        let lines = self.attempt(|checker, earlier| {
            let env = phrase.env.as_ref().unwrap_or(earlier);
            let (mut lines, mut shown) = (Vec::new(), phrase.shown.iter().zip(words).peekable());
            for group in Item::groups(&phrase.items) {
                let [Item::Value(name, value)] = group else {
                    lines.extend(Printer { checker, types: &mut printer }.enter_group(group)?);
                    continue;
                };
                let ty = checker.scheme(value)?;
                let result = match shown.next_if(|(handed, _)| *handed == name) {
                    Some((_, &word)) => ValuePrinter::new(checker, env, heap).print(word, ty),
                    None => "<fun>".into(),
                };
                let mut printer = Printer { checker, types: &mut printer };
                lines.push(match value.external {
                    _ if *name == RESULT => {
                        text!["- : ", printer.scheme(ty), GAP, "=", GAP, result].group(0)
                    }
                    Some(_) => printer.value(name, value)?,
                    None => text![printer.value(name, value)?, " =", GAP, result].group(2),
                });
            }
            Ok(lines)
        });
        self.printer = printer;
        Ok(lines?.into_iter().map(|line| line.on_lines() + "\n").collect())
    }

    /// `description` is what a printer of the program's has made of the exception, if any.
    pub fn complain(
        &mut self,
        exception: Word,
        description: Option<&str>,
        heap: &dyn Heap,
    ) -> String {
        let exn: Type = self.checker.exn_type();
        let mut printer = ValuePrinter::new(&mut self.checker, &self.env, heap);
        let text = match (printer.name_of_extension(exception).as_deref(), description) {
            (Some("Stdlib.Sys.Break"), _) => "Interrupted.".into(),
            (Some("Out_of_memory"), _) => "Out of memory during evaluation.".into(),
            (Some("Stack_overflow"), _) => {
                "Stack overflow during evaluation (looping recursion?).".into()
            }
            (_, Some(description)) => text!["Exception:", GAP, description],
            (_, None) => text!["Exception:", GAP, printer.print(exception, exn), "."],
        };
        text.on_lines() + "\n"
    }
}

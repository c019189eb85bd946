//! Refusals of programs that are too large to lower. `docs/language.md` lists them.

use super::Lowerer;
use crate::diagnostic::Diagnostic;

/// How many more instances the IR may have than the source has variables.
const MOST_EXTRA_INSTANCES: usize = 30_000;

impl Lowerer<'_> {
    /// Whether the program has been refused, as it is here if its instances never end.
    pub(super) fn must_give_up(&mut self) -> bool {
        let instances = self.program.functions.len() + self.instances.value_count;
        if self.error.is_none() && instances > self.source.variables.len() + MOST_EXTRA_INSTANCES {
            let mut spans = self.program.functions.iter().rev().map(|function| function.span);
            let span = spans.find(|&span| !self.is_library(span)).unwrap_or(self.cursor.span);
            let message = "this program needs too many copies of its polymorphic functions";
            let help = format!(
                "mlc copies a function for each type that it is used at, up to \
                 {MOST_EXTRA_INSTANCES} copies"
            );
            self.refuse(Diagnostic::error(message, span, "one of them").with_help(help));
        }
        self.error.is_some()
    }
}

//! Refusals of programs that are too large to lower. `docs/language.md` lists them.

use super::Lowerer;
use crate::diagnostic::Diagnostic;
use crate::ir::{MOST_FIELDS, Program};

/// How many more instances the IR may have than the source has variables.
const MOST_EXTRA_INSTANCES: usize = 30_000;

/// A closure is a block that holds what its function captures, and all but one of its arguments.
pub fn check_closure_sizes(program: &Program) -> Result<(), Diagnostic> {
    let widest = program.functions.iter().find(|function| function.params.len() > MOST_FIELDS);
    widest.map_or(Ok(()), |function| {
        let message = format!("a function may take and capture at most {MOST_FIELDS} words");
        let label = format!("this one needs {}", function.params.len());
        let help = "keep some of the values in an array, or define them at the top level";
        Err(Diagnostic::error(message, function.span, label).with_help(help))
    })
}

impl Lowerer<'_> {
    pub(super) fn check_block_size(&mut self, fields: usize) {
        if fields > MOST_FIELDS {
            let message =
                format!("a tuple, record or constructor may hold at most {MOST_FIELDS} words");
            let label = format!("this one holds {fields}");
            self.refuse(Diagnostic::error(message, self.cursor.span, label));
        }
    }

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

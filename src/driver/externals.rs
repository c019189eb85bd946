//! The C symbols that the user's program names, and the error for one that nothing defines.

use super::error::Error;
use crate::core::{External, IMPLICIT_PREFIX};
use crate::diagnostic::Diagnostic;
use crate::llvm::PROGRAM_SYMBOL;
use std::rc::Rc;

/// How GNU ld, lld and ORC start to list what is missing.
const COMPLAINTS: [&str; 4] =
    ["undefined reference to", "required symbol", "undefined symbol", "Symbols not found"];

#[derive(Clone, Copy, Default)]
pub struct Externals<'a>(pub &'a [Rc<External>]);

impl<'a> Externals<'a> {
    /// The symbols of unbound variables. Each must exist even if only dead code uses it, since it
    /// may well be a misspelling.
    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|it| it.symbol.as_str()).filter(|it| it.starts_with(IMPLICIT_PREFIX))
    }

    /// Blames the first external that the linker or the JIT says is missing, if there is one.
    pub fn explain(self, message: String) -> Error {
        let missing: Vec<&str> = message
            .lines()
            .filter_map(|line| COMPLAINTS.iter().find_map(|complaint| line.split_once(complaint)))
            .flat_map(|(_, rest)| rest.split([' ', ',', '`', '\'']))
            .collect();
        match self.0.iter().find(|external| missing.contains(&external.symbol.as_str())) {
            Some(external) => undefined(external).into(),
            None if missing.contains(&PROGRAM_SYMBOL) => Error::no_source(),
            None => Error::Command(message),
        }
    }
}

fn undefined(External { symbol, span, .. }: &External) -> Diagnostic {
    match symbol.strip_prefix(IMPLICIT_PREFIX) {
        Some(name) => Diagnostic::error(
            format!("`{name}` is unbound, and no file defines the C symbol `{symbol}`"),
            *span,
            "not defined in ML or in C",
        ),
        None => Diagnostic::error(
            format!("no file or library defines the C function `{symbol}`"),
            *span,
            "declared here",
        )
        .with_help("add the file that defines it to the command line, or its library with `-l`"),
    }
}

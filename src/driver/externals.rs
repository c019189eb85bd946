//! The C symbols that the user's program names, and the error for one that nothing defines.

use super::error::Error;
use crate::core::{Calling, External, IMPLICIT_PREFIX};
use crate::diagnostic::Diagnostic;
use crate::llvm::PROGRAM_SYMBOL;
use crate::typing::{Definer, Loader};
use std::path::Path;
use std::rc::Rc;

/// How GNU ld, lld and ORC start to list what is missing.
const COMPLAINTS: [&str; 4] =
    ["undefined reference to", "required symbol", "undefined symbol", "Symbols not found"];

/// Starts the list that [`Externals::note_for_link`] makes. Linkers ignore what follows an object.
const NOTE: &str = "\0mlc presumes plain C of: ";

#[derive(Clone, Copy, Default)]
pub struct Externals<'a>(pub &'a [Rc<External>]);

impl<'a> Externals<'a> {
    /// The symbols of unbound variables. Each must exist even if only dead code uses it, since it
    /// may well be a misspelling.
    pub fn required(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|it| it.symbol.as_str()).filter(|it| it.starts_with(IMPLICIT_PREFIX))
    }

    /// What to append to an object of the program: the functions that it calls as plain C, though it
    /// has not seen their files.
    pub fn note_for_link(self) -> String {
        let presumed = self.0.iter().filter(|it| matches!(it.calling, Calling::PresumedPlain));
        let symbols: Vec<_> = presumed.map(|it| it.symbol.as_str()).collect();
        if symbols.is_empty() { String::new() } else { format!("{NOTE}{}", symbols.join(" ")) }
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

/// Refuses an `object` that calls as plain C what now turns out to be, or perhaps to be, a stub.
pub fn check_presumptions(object: &Path, files: &impl Loader) -> Result<(), String> {
    let bytes = std::fs::read(object).unwrap_or_default();
    let Some(start) = memchr::memmem::rfind(&bytes, NOTE.as_bytes()) else { return Ok(()) };
    let symbols = String::from_utf8_lossy(&bytes[start + NOTE.len()..]);
    let is_doubtful =
        |symbol: &&str| matches!(files.definer(symbol), Some(Definer::Stubs | Definer::Unclear(_)));
    symbols.split(' ').find(is_doubtful).map_or(Ok(()), |symbol| {
        Err(format!(
            "`{}` was compiled without the file that defines `{symbol}`, and may call it in the \
             wrong convention: give that file to `mlc -c` too, or put `[@@stub]` or `[@@plain_c]` \
             after the `external`",
            object.display()
        ))
    })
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

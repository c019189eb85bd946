//! Why a run of the compiler fails.

use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub enum Error {
    /// A fault in the program, which has a place in the source.
    Program(Box<Diagnostic>),
    /// A fault in the command or its surroundings, as a plain sentence.
    Command(String),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Program(Box::new(diagnostic))
    }
}

impl From<String> for Error {
    fn from(sentence: String) -> Self {
        Self::Command(sentence)
    }
}

/// For `map_err`: "cannot read `a.ml`: permission denied".
pub fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| {
        let reason = error.to_string().to_lowercase();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        format!("cannot {action} `{}`: {reason}", path.display())
    }
}

/// Blames the first of `externals` that the linker or the JIT says is missing, if there is one.
pub fn link_failure(message: String, externals: &[(Name, Span)]) -> Error {
    const COMPLAINTS: [&str; 3] = ["undefined reference", "undefined symbol", "Symbols not found"];
    let missing: Vec<&str> = message
        .lines()
        .filter_map(|line| COMPLAINTS.iter().find_map(|complaint| line.split_once(complaint)))
        .flat_map(|(_, rest)| rest.trim_start_matches(" to").split([' ', ',', '`', '\'']))
        .collect();
    match externals.iter().find(|(symbol, _)| missing.contains(&symbol.as_str())) {
        Some((symbol, span)) => undefined_external(symbol, *span).into(),
        None => Error::Command(message),
    }
}

fn undefined_external(symbol: &str, span: Span) -> Diagnostic {
    match symbol.strip_prefix("min_caml_") {
        Some(name) => Diagnostic::error(
            format!("`{name}` is unbound, and no file defines the C symbol `{symbol}`"),
            span,
            "not defined in ML or in C",
        ),
        None => Diagnostic::error(
            format!("no file or library defines the C function `{symbol}`"),
            span,
            "declared here",
        )
        .with_help("add the file that defines it to the command line, or its library with `-l`"),
    }
}

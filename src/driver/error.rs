//! Why a run of the compiler fails.

use crate::diagnostic::Diagnostic;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub enum Error {
    /// A fault in the program, which has a place in the source.
    Program(Box<Diagnostic>),
    /// A fault in the command or its surroundings, as a plain sentence.
    Command(String),
}

impl Error {
    pub fn no_source() -> Self {
        Self::Command("there is no .ml file to compile".into())
    }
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

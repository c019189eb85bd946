//! Why a run of the compiler fails.

pub use crate::diagnostic::Error;
pub use crate::files::cannot;

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn no_source() -> Self {
        Self::Command("there is no .ml file to compile".into())
    }
}

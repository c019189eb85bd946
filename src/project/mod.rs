//! Finds out which modules make a program, by asking OCaml's own tools.
//!
//! | Part | Job |
//! | --- | --- |
//! | `dune`, `workspace` | What a dune target is made of, and which targets there are |
//! | `findlib`, `meta` | Which archives a package stands for |
//! | `libraries`, `linking` | The modules in archives, and the C that they need |
//! | `built`, `installed` | Where their sources are, in a project and in a package |
//! | `generators`, `preprocess` | Source that another program writes |
//! | `reader` | OCaml's binary files, which a script in OCaml reads for us |
//! | `arguments`, `sexp`, `tools` | Command lines for ocamlopt, dune's answers, and running programs |
//!
//! Nothing here interprets a dune file, and nothing that ocamlopt compiled is linked.

mod arguments;
mod built;
pub mod dune;
pub mod findlib;
pub mod generators;
mod installed;
mod libraries;
mod linking;
mod meta;
mod preprocess;
mod reader;
mod sexp;
mod tools;
pub mod workspace;

pub use libraries::Libraries;
pub use preprocess::Preprocessors;

use crate::typing::Flags;
use std::path::PathBuf;

/// A failure is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// A module that is ready to be parsed. It has at least one of its two files.
pub struct Module {
    pub implementation: Option<Text>,
    pub interface: Option<Text>,
    pub flags: Flags,
}

/// A source file of a project or package, after any preprocessor.
pub struct Text {
    /// The file to show in messages.
    pub path: PathBuf,
    /// What ocamlopt is told that it is called, which `__FILE__` and `Assert_failure` repeat.
    pub compiled_as: String,
    /// The folder that its line directives are relative to.
    pub root: PathBuf,
    pub bytes: Vec<u8>,
}

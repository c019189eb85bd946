//! Runs ocamllex, ocamlyacc and menhir. Each writes into a folder that the caller then removes.

use super::{Result, tools};
use crate::files::{as_file, cannot, read_source};
use memchr::memmem;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Yacc {
    Ocamlyacc,
    Menhir,
}

pub struct Generated {
    pub implementation: Vec<u8>,
    pub interface: Option<Vec<u8>>,
    /// What the generator warned of, such as conflicts.
    pub remarks: String,
}

/// One lexer or grammar.
pub struct Generator {
    file: PathBuf,
    /// The results' path, less its extension.
    base: PathBuf,
}

impl Generator {
    pub fn new(file: &Path, scratch: &Path) -> Self {
        Self { file: as_file(file.into()), base: scratch.join("generated") }
    }

    pub fn ocamllex(&self) -> Result<Generated> {
        self.run(Command::new("ocamllex").args(["-q", "-o"]).arg(self.base.with_extension("ml")))
    }

    /// Absent if the grammar is one for menhir to try.
    pub fn ocamlyacc(&self, is_required: bool) -> Result<Option<Generated>> {
        match self.run(Command::new("ocamlyacc").arg("-b").arg(&self.base)) {
            Err(_) if !is_required && tools::find_on_path("menhir").is_some() => Ok(None),
            Err(why) if !is_required => {
                Err(format!("{}\nIf this grammar is for menhir, install that.", why.trim_end()))
            }
            outcome => outcome.map(Some),
        }
    }

    /// menhir needs the type of each rule. This is a module whose signature gives them.
    pub fn menhir_query(&self) -> Result<Vec<u8>> {
        let query = self.base.with_extension("ml");
        Ok(self.run(self.menhir().arg("--infer-write-query").arg(query))?.implementation)
    }

    pub fn menhir_with(&self, signature: &str) -> Result<Generated> {
        let reply = self.base.with_extension("reply");
        fs::write(&reply, signature).map_err(cannot("write", &reply))?;
        self.run(self.menhir().arg("--infer-read-reply").arg(reply))
    }

    /// The one back end that needs neither the types of the rules nor menhir's library.
    pub fn menhir_untyped(&self) -> Result<Generated> {
        self.run(self.menhir().arg("--code-ancient"))
    }

    fn menhir(&self) -> Command {
        let mut command = Command::new("menhir");
        command.arg("--base").arg(&self.base);
        command
    }

    fn run(&self, command: &mut Command) -> Result<Generated> {
        let remarks = String::from_utf8_lossy(&tools::run(command.arg(&self.file))?.stderr).into();
        let has_interface = self.base.with_extension("mli").is_file();
        let interface = has_interface.then(|| self.result("mli")).transpose()?;
        Ok(Generated { implementation: self.result("ml")?, interface, remarks })
    }

    /// Its line directives name the file as if it were beside the grammar.
    fn result(&self, extension: &str) -> Result<Vec<u8>> {
        let (made, usual) =
            (self.base.with_extension(extension), self.file.with_extension(extension));
        let (text, made) = (read_source(&made)?, made.as_os_str().as_bytes());
        let (mut renamed, mut copied) = (Vec::new(), 0);
        for start in memmem::find_iter(&text, made) {
            renamed.extend([&text[copied..start], usual.as_os_str().as_bytes()].concat());
            copied = start + made.len();
        }
        renamed.extend(&text[copied..]);
        Ok(renamed)
    }
}

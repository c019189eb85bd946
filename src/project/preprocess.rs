//! `-pp` and `-ppx`, and the binary syntax trees that preprocessors hand to the compiler.

use super::reader::{Reader, Setting};
use super::{Result, tools};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// How a syntax tree starts, for an implementation and for an interface.
const TREE_MARKS: [&[u8]; 2] = [b"Caml1999M", b"Caml1999N"];

#[derive(Clone, Default)]
pub struct Preprocessors {
    /// A line of shell, which is given the file and prints source or a tree.
    pub filter: Option<OsString>,
    /// Lines of shell, each of which turns one tree into another.
    pub rewriters: Vec<OsString>,
}

impl Preprocessors {
    /// The source to parse for `file`, which holds `bytes`.
    pub(super) fn apply(
        &self,
        setting: &Setting,
        file: &Path,
        mut bytes: Vec<u8>,
        reader: &mut Reader,
    ) -> Result<Vec<u8>> {
        if let Some(filter) = &self.filter {
            // The shell sees the file's name only as a parameter.
            let line = [filter.as_os_str(), "\"$1\"".as_ref()].join(" ".as_ref());
            let mut shell = Command::new("/bin/sh");
            shell.current_dir(setting.folder).arg("-c").arg(line).arg("sh").arg(file);
            let failed = |why| {
                format!(
                    "the preprocessor `{}` refused `{}`: {why}",
                    filter.display(),
                    file.display()
                )
            };
            bytes = tools::run(&mut shell).map_err(failed)?.stdout;
        }
        let is_tree = TREE_MARKS.iter().any(|mark| bytes.starts_with(mark));
        if is_tree || !self.rewriters.is_empty() {
            return reader.rewrite(setting, file, bytes, &self.rewriters);
        }
        Ok(bytes)
    }
}

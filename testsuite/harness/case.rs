//! A program in the test suite, and the files beside it.

use crate::sandbox::{Outcome, Sandbox, entries, file_name};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Case {
    /// Such as `core/records`.
    pub name: String,
    source: PathBuf,
}

impl Case {
    /// Each `.ml` file is a case, except that a folder with a `main.ml` is one case.
    pub fn all_under(root: &Path) -> Vec<Self> {
        let mut cases = Vec::new();
        let mut pending = entries(root);
        // These tests run their own programs.
        pending
            .retain(|folder| !["cli", "fuzz", "front_end", "project"].contains(&file_name(folder)));
        while let Some(path) = pending.pop() {
            let name = path.strip_prefix(root).unwrap().with_extension("").display().to_string();
            if path.join("main.ml").exists() {
                cases.push(Self { name, source: path.join("main.ml") });
            } else if path.is_dir() {
                pending.extend(entries(&path));
            } else if path.extension() == Some("ml".as_ref()) {
                cases.push(Self { name, source: path });
            }
        }
        cases.reverse();
        cases
    }

    pub fn source_name(&self) -> &str {
        file_name(&self.source)
    }

    pub fn file(&self, extension: &str) -> PathBuf {
        self.source.with_extension(extension)
    }

    /// The text of an optional file beside the program.
    pub fn setting(&self, extension: &str) -> Option<String> {
        fs::read_to_string(self.file(extension)).ok().map(|text| text.trim().to_string())
    }

    /// A folder that holds this case's files and no other's.
    pub fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        let files = match self.source_name() {
            "main.ml" => entries(self.source.parent().unwrap()),
            _ => vec![self.source.clone(), self.file("mli"), self.file("c")],
        };
        for file in files.iter().filter(|file| file.is_file()) {
            sandbox.write(file_name(file), fs::read(file).unwrap());
        }
        sandbox
    }

    /// The command line that compiles the case with these options.
    pub fn arguments(&self, options: &str) -> String {
        let flags = self.setting("flags").unwrap_or_default();
        format!("--verify-ir {options} {flags} {}", self.source_name())
    }

    /// The name of the C file that goes with the program, if there is one.
    pub fn stubs(&self) -> Option<String> {
        Some(self.file("c")).filter(|file| file.is_file()).map(|file| file_name(&file).into())
    }

    pub fn compile(&self, sandbox: &Sandbox, options: &str) -> Outcome {
        sandbox.mlc(&self.arguments(options))
    }
}

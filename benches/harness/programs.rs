//! The benchmarks: each `benches/GROUP/NAME.ml` that has a `NAME.out`, or the user's own programs.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::REPOSITORY;
use crate::measure::{self, Cost};

pub struct Program {
    pub group: String,
    pub name: String,
    pub source: PathBuf,
    /// What its first run printed, which stands in for a missing `NAME.out`.
    first_output: OnceCell<Vec<u8>>,
}

impl Program {
    fn new(group: String, source: PathBuf) -> Program {
        Program { group, name: stem(&source), source, first_output: OnceCell::new() }
    }

    /// Cargo runs this in the repository, so a relative path starts from the shell's folder.
    pub fn of_user(path: &str) -> Result<Program> {
        let source = PathBuf::from(env::var_os("PWD").unwrap_or_default()).join(path);
        ensure!(source.is_file(), "there is no file {}", source.display());
        Ok(Program::new("yours".into(), source))
    }

    /// Groups with C twins come first.
    pub fn find_all() -> Result<Vec<Program>> {
        let mut programs = Vec::new();
        for group in fs::read_dir(Path::new(REPOSITORY).join("benches"))? {
            let group = group?.path();
            if !group.is_dir() {
                continue;
            }
            for file in fs::read_dir(&group)? {
                let file = file?.path();
                if file.extension().is_some_and(|extension| extension == "out") {
                    programs.push(Program::new(stem(&group), file.with_extension("ml")));
                }
            }
        }
        programs.sort_by_key(|program| (program.c_twin().is_none(), program.label()));
        Ok(programs)
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }

    pub fn c_twin(&self) -> Option<PathBuf> {
        self.companion("c")
    }

    /// Whether mlc does less work here than its peers. `NAME.unequal` says why.
    pub fn is_unequal(&self) -> bool {
        self.companion("unequal").is_some()
    }

    /// Runs `command` on this program's input, and checks what it prints.
    pub fn run(&self, command: &mut Command) -> Result<Cost> {
        if let Some(input) = self.companion("in") {
            command.stdin(fs::File::open(input)?);
        }
        let (cost, output) = measure::run(command).with_context(|| self.label())?;
        match self.companion("out") {
            Some(expected) => ensure!(
                output == fs::read(&expected)?,
                "{command:?} did not print {}",
                expected.display()
            ),
            None => ensure!(
                output == *self.first_output.get_or_init(|| output.clone()),
                "the builds of {} print different things",
                self.source.display()
            ),
        }
        Ok(cost)
    }

    fn companion(&self, extension: &str) -> Option<PathBuf> {
        Some(self.source.with_extension(extension)).filter(|path| path.exists())
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

//! The system's C compiler, which compiles the user's C and the runtime, and links.

use super::error::{Result, cannot};
use super::{Options, output};
use crate::llvm::target::Target;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct CCompiler<'a> {
    pub program: PathBuf,
    pub target: &'a Target,
    pub options: &'a Options,
}

impl<'a> CCompiler<'a> {
    pub fn new(target: &'a Target, options: &'a Options) -> Result<Self> {
        let program = match &options.linker {
            Some(program) => program.clone(),
            None if target.is_host() => "cc".into(),
            None if target.is_apple() => {
                Err("cannot link for macOS here: use --emit=obj, or name a linker with --linker"
                    .to_string())?
            }
            None => format!("{}-gcc", target.triple()).into(),
        };
        Ok(Self { program, target, options })
    }

    /// [`Self::command`], with the options for the user's C.
    pub fn command_for_user(&self, scratch: &Path) -> Command {
        let mut command = self.command(scratch);
        command.arg(format!("-O{}", self.options.level));
        if self.options.debug {
            command.arg("-g");
        }
        command.args(self.options.include.iter().map(|folder| joined("-I", folder.as_ref())));
        command
    }

    /// The C compiler, set to keep its temporary files in `scratch`.
    pub fn command(&self, scratch: &Path) -> Command {
        let mut command = Command::new(&self.program);
        // Unlike gcc, one clang serves every target.
        let name = self.program.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("clang") && !self.target.is_host() {
            command.arg(format!("--target={}", self.target.triple()));
        }
        // `Externals::explain` reads the messages, so they must not be translated.
        command.env("TMPDIR", scratch).env("LC_ALL", "C").stdin(Stdio::null());
        command
    }

    /// The `ar` that goes with the C compiler.
    pub fn archiver(&self, scratch: &Path) -> Result<Command, String> {
        let answer = self.command(scratch).arg("-print-prog-name=ar").output();
        let answer = answer.map_err(|error| self.cannot_start(error))?;
        Ok(Command::new(OsStr::from_bytes(answer.stdout.trim_ascii_end())))
    }

    pub fn run(&self, command: &mut Command) -> Result<(), String> {
        let program = PathBuf::from(command.get_program());
        let result = command.output().map_err(|error| match program == self.program {
            true => self.cannot_start(error),
            false => cannot("run", &program)(error),
        })?;
        let messages = String::from_utf8_lossy(&result.stderr);
        if !result.status.success() {
            return Err(format!("`{}` failed ({})\n{messages}", program.display(), result.status));
        }
        if !messages.is_empty() {
            output::report(&messages);
        }
        Ok(())
    }

    fn cannot_start(&self, error: io::Error) -> String {
        if error.kind() != io::ErrorKind::NotFound || self.options.linker.is_some() {
            return cannot("run the linker", &self.program)(error);
        }
        let package = match self.target.is_host() {
            true => "gcc".to_string(),
            false => format!("gcc-{}", self.target.triple().replace('_', "-")),
        };
        format!(
            "cannot find the C compiler `{}` to link with: install the package {package}, \
             or name another with --linker",
            self.program.display()
        )
    }
}

pub fn joined(option: &str, value: &OsStr) -> OsString {
    [option.as_ref(), value].join(OsStr::new(""))
}

//! The ways to run a generated file.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io};

use clap::ValueEnum;
use wait_timeout::ChildExt;

use crate::ocaml;

const COMPILE_LIMIT: Duration = Duration::from_secs(300);
const RUN_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mode {
    Ocamlopt,
    /// OCaml's two compilers disagree on a rule that leans on unspecified behaviour.
    Ocamlc,
    O0,
    O2,
    O3,
    Jit,
    /// Runs the `-O2` executable in the collector's stress mode.
    Stress,
    StressO0,
    /// `--uniform`, at `-O0`.
    Uniform,
    UniformO2,
    /// Runs the `--uniform -O2` executable in the collector's stress mode.
    StressUniform,
    Aarch64,
}

#[derive(PartialEq)]
pub enum Outcome {
    NotCompiled { message: String },
    TimedOut,
    Ended { status: ExitStatus, output: Vec<u8> },
}

/// A folder that holds one program, and what each mode has made of it.
pub struct Trial {
    folder: tempfile::TempDir,
    sources: [String; 2],
    arguments: Vec<String>,
}

impl Trial {
    pub fn new(source: &str) -> io::Result<Trial> {
        Trial::of_files([("prelude.ml", include_str!("prelude.ml.txt")), ("main.ml", source)], &[])
    }

    pub fn of_files(files: [(&str, &str); 2], arguments: &[String]) -> io::Result<Trial> {
        let folder = tempfile::tempdir()?;
        for (name, text) in files {
            fs::write(folder.path().join(name), text)?;
        }
        let sources = files.map(|(name, _)| name.to_owned());
        Ok(Trial { folder, sources, arguments: arguments.to_vec() })
    }

    pub fn run(&self, mode: Mode) -> io::Result<Outcome> {
        let built_as = match mode {
            Mode::Stress => Mode::O2,
            Mode::StressO0 => Mode::O0,
            Mode::StressUniform => Mode::UniformO2,
            _ => mode,
        };
        let executable = self.path(&format!("{built_as:?}"));
        if mode != Mode::Jit && !executable.exists() {
            let status =
                self.wait_for(self.compiler(mode).arg("-o").arg(&executable), COMPILE_LIMIT)?;
            if !status.is_some_and(|status| status.success()) {
                let message = String::from_utf8_lossy(&fs::read(self.path("stderr"))?).into_owned();
                return Ok(Outcome::NotCompiled { message });
            }
        }
        let mut program = match mode {
            Mode::Jit => self.compiler(mode),
            Mode::Aarch64 => Command::new("qemu-aarch64"),
            _ => Command::new(&executable),
        };
        match mode {
            Mode::Jit => program.arg("--"),
            Mode::Aarch64 => program.arg(&executable),
            Mode::Stress | Mode::StressO0 | Mode::StressUniform => {
                program.env("MLC_GC_STRESS", "1")
            }
            _ => &mut program,
        };
        let limit = if mode == Mode::Jit { COMPILE_LIMIT } else { RUN_LIMIT };
        let status = self.wait_for(program.args(&self.arguments), limit)?;
        Ok(match status {
            Some(status) => Outcome::Ended { status, output: fs::read(self.path("stdout"))? },
            None => Outcome::TimedOut,
        })
    }

    /// Whether OCaml, and then whether mlc, finds the file well typed; `None` for a crash.
    pub fn verdicts(&self) -> io::Result<[Option<bool>; 2]> {
        let verdict = |command: &mut Command, refusal| {
            let code = self.wait_for(command, COMPILE_LIMIT)?.and_then(|status| status.code());
            io::Result::Ok(code.filter(|&code| code == 0 || code == refusal).map(|code| code == 0))
        };
        Ok([
            verdict(self.compiler(Mode::Ocamlc).args(["-c", "-stop-after", "typing"]), 2)?,
            verdict(self.compiler(Mode::O0).arg("--check"), 1)?,
        ])
    }

    fn wait_for(&self, command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
            .stdout(File::create(self.path("stdout"))?)
            .stderr(File::create(self.path("stderr"))?);
        let mut child = command
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot run {command:?}: {error}")))?;
        let status = child.wait_timeout(limit)?;
        if status.is_none() {
            child.kill()?;
            child.wait()?;
        }
        Ok(status)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn compiler(&self, mode: Mode) -> Command {
        let mlc = Command::new(env::var_os("MLC").unwrap_or(env!("CARGO_BIN_EXE_mlc").into()));
        let (mut command, flags): (Command, &[&str]) = match mode {
            Mode::Ocamlopt => (ocaml::command("ocamlopt"), &["-I", "+str", "str.cmxa"]),
            Mode::Ocamlc => (ocaml::command("ocamlc"), &["-I", "+str", "str.cma"]),
            Mode::O0 | Mode::StressO0 => (mlc, &["-O0", "--verify-ir"]),
            Mode::O2 | Mode::Stress => (mlc, &["-O2", "--verify-ir"]),
            Mode::Uniform => (mlc, &["--uniform", "-O0", "--verify-ir"]),
            Mode::UniformO2 | Mode::StressUniform => (mlc, &["--uniform", "-O2", "--verify-ir"]),
            Mode::O3 => (mlc, &["-O3"]),
            Mode::Jit => (mlc, &["--jit"]),
            Mode::Aarch64 => (mlc, &["-O2", "--target", "aarch64-linux-gnu"]),
        };
        command.args(flags).args(["-w", "-a"]).args(&self.sources);
        command
    }
}

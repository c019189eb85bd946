//! Runs the programs of OCaml's toolchain, and says what to install when one is absent.

use super::Result;
use crate::files::cannot;
use std::env;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// Runs `command` to its end. The error holds what it complained of.
pub fn run(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| cannot_start(command, error))?;
    if output.status.success() {
        return Ok(output);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Err(format!("`{}` failed ({})\n{complaint}", command.get_program().display(), output.status))
}

/// The paths that `command` prints, one on each line, or none if it fails.
pub fn paths_from(command: &mut Command) -> Vec<PathBuf> {
    let printed = run(command).map(|output| output.stdout).unwrap_or_default();
    let lines = printed.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
    lines.map(|line| OsString::from_vec(line.to_vec()).into()).collect()
}

pub fn cannot_start(command: &Command, error: io::Error) -> String {
    let program = Path::new(command.get_program());
    match error.kind() {
        io::ErrorKind::NotFound => absent(&program.to_string_lossy()),
        _ => cannot("run", program)(error),
    }
}

pub fn absent(program: &str) -> String {
    let product = if program.starts_with("ocaml") { "OCaml" } else { program };
    format!("this build needs `{program}`, which is not on PATH: install {product}")
}

pub fn find_on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|file| file.is_file())
}

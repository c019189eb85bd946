//! Finds OCaml 5.3, the judge of what a program should do.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::{env, iter};

/// Runs one of OCaml's programs: from the installation that `MLC_OCAML` names, or else from `PATH`.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    if let Some(prefix) = env::var_os("MLC_OCAML").map(PathBuf::from) {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let folders = iter::once(prefix.join("bin")).chain(env::split_paths(&inherited));
        command.env("PATH", env::join_paths(folders).expect("MLC_OCAML holds no colon"));
        command.env("OCAMLLIB", prefix.join("lib/ocaml"));
    }
    command
}

/// Whether OCaml is there. If it is not, says which comparison is skipped.
pub fn is_there_for(comparison: &str) -> io::Result<bool> {
    let version = command("ocamlopt").arg("-version").output();
    if version.is_ok_and(|version| version.stdout.starts_with(b"5.3.")) {
        return Ok(true);
    }
    assert!(env::var_os("MLC_OCAML").is_none(), "MLC_OCAML names no installation of OCaml 5.3");
    // The test runner would hide what `eprintln!` prints.
    writeln!(io::stderr(), "OCaml 5.3 is not installed: skipped comparing {comparison} with it")?;
    Ok(false)
}

/// Whether a tool such as dune is on `PATH`. Where `MLC_OCAML` is set, it must be.
#[allow(dead_code, reason = "the fuzzer needs no other tool")]
pub fn has_tool(tool: &str) -> io::Result<bool> {
    if command(tool).arg("--version").output().is_ok() {
        return Ok(true);
    }
    assert!(env::var_os("MLC_OCAML").is_none(), "{tool} is missing; .ci/run installs it");
    writeln!(io::stderr(), "{tool} is not installed: skipped a test that needs it")?;
    Ok(false)
}

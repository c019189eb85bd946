//! Loads the program and its C files into this process, and runs it.

use super::Options;
use super::error::{Result, cannot};
use super::externals::Externals;
use super::inputs::Inputs;
use super::native::find_library;
use crate::files::is_shared_library;
use crate::llvm::jit::Jit;
use std::env::consts::DLL_EXTENSION;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

/// Parts of the C library, which mlc has already loaded.
const LOADED_LIBRARIES: [&str; 5] = ["c", "m", "dl", "rt", "pthread"];

/// Returns a JIT in which the program is ready to run.
pub fn load(
    parts: &[Vec<u8>],
    externals: Externals,
    inputs: &Inputs,
    options: &Options,
) -> Result<Jit> {
    let mut jit = Jit::new()?;
    jit.add_program(parts)?;
    add_c_code(&mut jit, &inputs.native, &options.libraries, &options.library_folders)?;
    jit.link(externals.required()).map_err(|message| externals.explain(message))?;
    Ok(jit)
}

pub fn add_c_code(
    jit: &mut Jit,
    files: &[PathBuf],
    libraries: &[OsString],
    folders: &[PathBuf],
) -> Result<()> {
    files.iter().try_for_each(|file| add_file(jit, file))?;
    Ok(libraries.iter().try_for_each(|name| add_library(jit, name, folders))?)
}

/// What the program sees as `Sys.argv`.
pub fn arguments(inputs: &Inputs, options: &Options) -> Vec<OsString> {
    std::iter::once(inputs.main_file().into()).chain(options.arguments.iter().cloned()).collect()
}

fn add_file(jit: &mut Jit, file: &Path) -> Result<(), String> {
    let name = file.display().to_string();
    let result = match file.extension().and_then(OsStr::to_str) {
        Some("o") => jit.add_object(&std::fs::read(file).map_err(cannot("read", file))?, &name),
        Some("a") => jit.add_archive(file),
        // A bare name would be looked for in the system's folders.
        _ if is_shared_library(file) => {
            jit.add_shared_library(&path::absolute(file).map_err(cannot("read", file))?)
        }
        _ => Err("--jit runs no C compiler, so compile it with `cc -c` and give the .o".into()),
    };
    result.map_err(|reason| format!("cannot load `{name}`: {reason}"))
}

fn add_library(jit: &mut Jit, name: &OsStr, folders: &[PathBuf]) -> Result<(), String> {
    let stem = PathBuf::from(format!("lib{}", name.display()));
    match find_library(name, folders) {
        Some(file) => add_file(jit, &file),
        None if LOADED_LIBRARIES.iter().any(|loaded| name == *loaded) => Ok(()),
        None => jit
            .add_shared_library(&stem.with_added_extension(DLL_EXTENSION))
            .map_err(|reason| format!("cannot load `-l{}`: {reason}", name.display())),
    }
}

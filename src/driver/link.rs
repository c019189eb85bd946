//! Links an executable with the system's C compiler.

use super::c_compiler::{CCompiler, joined};
use super::error::{Result, cannot};
use super::externals::Externals;
use super::output::Output;
use super::runtime;
use crate::files::{folder_of, has_extension, is_shared_library};
use crate::llvm::pack_stack_maps;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::Command;

impl CCompiler<'_> {
    /// Links the parts of the compiled program, if there is one, with `native` files and the runtime.
    pub fn link(
        &self,
        parts: &[Vec<u8>],
        externals: Externals,
        native: &[PathBuf],
        output: &Output,
    ) -> Result<()> {
        output.create(|executable, scratch| {
            let mut command = self.command_for_user(scratch);
            command.arg("-o").arg(executable);
            add_parts(&mut command, parts, scratch)?;
            add_native_files(&mut command, native, scratch)?;
            let runtime = runtime::compiled(self, self.options.runtime.as_deref(), scratch)?;
            self.add_runtime(&mut command, &runtime, externals);
            self.add_libraries(&mut command, native)?;
            // The libraries may hold stubs, which need more of the runtime.
            command.arg(&runtime).arg("-lm");
            self.run(&mut command).map_err(|message| externals.explain(message))
        })
    }

    /// Makes one object file of a program's parts, and appends `note`.
    pub fn join(&self, parts: &[Vec<u8>], note: &str, output: &Output) -> Result<()> {
        output.create(|object, scratch| {
            let mut command = self.command(scratch);
            command.args(["-r", "-nostdlib", "-o"]).arg(object);
            add_parts(&mut command, parts, scratch)?;
            self.run(&mut command)?;
            let joined = fs::read(object).map_err(cannot("read", object))?;
            let noted = [&joined, note.as_bytes()].concat();
            Ok(fs::write(object, noted).map_err(cannot("write", object))?)
        })
    }

    fn add_runtime(&self, command: &mut Command, runtime: &Path, externals: Externals) {
        if self.target.is_apple() {
            command.arg(runtime).arg("-Wl,-dead_strip");
            return;
        }
        // Once asked for, the runtime's `main` clashes with a C file's rather than giving way to it.
        command.arg(runtime).arg("-Wl,--undefined=main_of_mlc,--gc-sections");
        for symbol in externals.required() {
            command.arg("-Xlinker").arg(format!("--require-defined={symbol}"));
        }
    }

    fn add_libraries(&self, command: &mut Command, native: &[PathBuf]) -> Result<()> {
        let options = self.options;
        let shared: Vec<_> = native.iter().filter(|file| is_shared_library(file)).collect();
        let beside_shared = shared.iter().map(|library| folder_of(library));
        for folder in beside_shared.chain(options.library_folders.iter().map(PathBuf::as_path)) {
            let folder = path::absolute(folder).map_err(cannot("read", folder))?;
            command.arg(joined("-L", folder.as_ref()));
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
        }
        command.args(options.libraries.iter().map(|name| joined("-l", name)));
        command.args(&options.link_arguments);
        // A static executable runs on the other system, or under qemu, with nothing installed.
        let is_foreign_linux = !self.target.is_host() && !self.target.is_apple();
        if is_foreign_linux && shared.is_empty() && options.libraries.is_empty() {
            command.arg("-static");
        }
        Ok(())
    }
}

fn add_parts(command: &mut Command, parts: &[Vec<u8>], scratch: &Path) -> Result<()> {
    for (number, part) in parts.iter().enumerate() {
        let path = scratch.join(format!("program{number}.o"));
        fs::write(&path, part).map_err(cannot("write", &path))?;
        command.arg(path);
    }
    Ok(())
}

fn add_native_files(command: &mut Command, files: &[PathBuf], scratch: &Path) -> Result<()> {
    for file in files {
        let file = &with_packed_maps(file, scratch)?;
        // An absolute path cannot be taken for an option.
        command.arg(path::absolute(file).map_err(cannot("read", file))?);
    }
    Ok(())
}

/// A program that was assembled from `--emit=asm` still has LLVM's own stack maps.
fn with_packed_maps(file: &Path, scratch: &Path) -> Result<PathBuf> {
    if has_extension(file, &["o"]) {
        let mut object = fs::read(file).map_err(cannot("read", file))?;
        if pack_stack_maps(&mut object) {
            let copy = scratch.join("assembled.o");
            fs::write(&copy, object).map_err(cannot("write", &copy))?;
            return Ok(copy);
        }
    }
    Ok(file.into())
}

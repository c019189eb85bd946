//! Links an executable with the system's C compiler.

use super::error::{Result, cannot};
use super::externals::Externals;
use super::inputs::is_shared_library;
use super::output::{self, Output};
use super::{Options, runtime};
use crate::files::folder_of;
use crate::llvm::{pack_stack_maps, target::Target};
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

pub struct Linker<'a> {
    pub program: PathBuf,
    pub target: &'a Target,
    options: &'a Options,
}

impl<'a> Linker<'a> {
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

    /// Links the parts of the compiled program, if there is one, with `native` files and the runtime.
    pub fn link(
        &self,
        parts: &[Vec<u8>],
        externals: Externals,
        native: &[PathBuf],
        output: &Output,
    ) -> Result<()> {
        output.create(|executable, scratch| {
            let mut command = self.compiler(scratch);
            command.arg("-o").arg(executable);
            add_parts(&mut command, parts, scratch)?;
            self.add_native_files(&mut command, native, scratch)?;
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

    fn add_native_files(
        &self,
        command: &mut Command,
        files: &[PathBuf],
        scratch: &Path,
    ) -> Result<()> {
        for file in files {
            let file = &with_packed_maps(file, scratch)?;
            // An absolute path cannot be taken for an option.
            command.arg(path::absolute(file).map_err(cannot("read", file))?);
        }
        Ok(())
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

    /// [`Self::command`], with the options for the user's C.
    pub fn compiler(&self, scratch: &Path) -> Command {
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

fn add_parts(command: &mut Command, parts: &[Vec<u8>], scratch: &Path) -> Result<()> {
    for (number, part) in parts.iter().enumerate() {
        let path = scratch.join(format!("program{number}.o"));
        fs::write(&path, part).map_err(cannot("write", &path))?;
        command.arg(path);
    }
    Ok(())
}

/// A program that was assembled from `--emit=asm` still has LLVM's own stack maps.
fn with_packed_maps(file: &Path, scratch: &Path) -> Result<PathBuf> {
    if file.extension().is_some_and(|extension| extension == "o") {
        let mut object = fs::read(file).map_err(cannot("read", file))?;
        if pack_stack_maps(&mut object) {
            let copy = scratch.join("assembled.o");
            fs::write(&copy, object).map_err(cannot("write", &copy))?;
            return Ok(copy);
        }
    }
    Ok(file.into())
}

fn joined(option: &str, value: &OsStr) -> OsString {
    [option.as_ref(), value].join(OsStr::new(""))
}

//! The C files of a build: compiles the sources, and finds which convention each function follows.
//!
//! | The file that defines it | Convention |
//! | --- | --- |
//! | Was compiled with a `caml/` header, uses a `caml_` symbol, or comes from a project | OCaml's |
//! | Is any other C source, or shared library | Plain C |
//! | Is any other object file or archive | Unknown: `Val_long` leaves no trace |

use super::c_compiler::CCompiler;
use super::error::{Result, cannot};
use super::{Options, runtime};
use crate::files::{has_extension, is_shared_library};
use crate::typing::Definer;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectSymbol};
use rustc_hash::FxHashMap;
use std::env::consts::DLL_EXTENSION;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

/// Our headers put this in an object file, and so do OCaml's under `-g`.
const HEADER: &[u8] = b"mlvalues.h";

/// The file that defines each C symbol.
#[derive(Default)]
pub struct Definers(FxHashMap<String, Definer>);

impl Definers {
    pub fn get(&self, symbol: &str) -> Option<Definer> {
        self.0.get(symbol).cloned()
    }

    /// Adds the symbols of an object file, archive or shared library. As in a link, the first file
    /// wins. The linker will say what is wrong with one that cannot be read.
    pub fn add(&mut self, file: &Path, known: Option<Definer>) {
        let bytes = fs::read(file).unwrap_or_default();
        let (mut defined, mut uses_runtime) = (Vec::new(), false);
        for object in objects_in(&bytes) {
            for symbol in object.symbols().chain(object.dynamic_symbols()) {
                let name = symbol.name().unwrap_or_default();
                if symbol.is_undefined() {
                    uses_runtime |= name.starts_with("caml_");
                } else if symbol.is_global() {
                    defined.push(name);
                }
            }
        }
        let definer = match known {
            _ if uses_runtime || memchr::memmem::find(&bytes, HEADER).is_some() => Definer::Stubs,
            Some(known) => known,
            None if is_shared_library(file) => return,
            None => Definer::Unclear(file.display().to_string().into()),
        };
        for name in defined {
            self.0.entry(name.into()).or_insert_with(|| definer.clone());
        }
    }
}

fn objects_in(bytes: &[u8]) -> Vec<object::File<'_>> {
    let members = match ArchiveFile::parse(bytes) {
        Ok(archive) => archive.members().filter_map(|it| it.ok()?.data(bytes).ok()).collect(),
        Err(_) => vec![bytes],
    };
    members.into_iter().filter_map(|member| object::File::parse(member).ok()).collect()
}

pub fn is_source(file: &Path) -> bool {
    has_extension(file, &["c", "s"])
}

/// Compiles a source to `object`, and says which convention it follows.
pub fn compile(compiler: &CCompiler, source: &Path, object: &Path) -> Result<Definer> {
    let options = compiler.options;
    let scratch = object.parent().expect("it is in a scratch folder");
    runtime::write_headers(options.runtime.as_deref(), scratch)?;
    let dependencies = object.with_extension("d");
    let mut command = compiler.command_for_user(scratch);
    command.args(options.link_arguments.iter().filter(|it| !is_for_linker(it)));
    command.arg("-I").arg(scratch).arg(format!("-ffile-prefix-map={}=.", scratch.display()));
    // With link-time optimisation, the object would have no symbols to read.
    command.args(["-fno-lto", "-MD", "-MF"]).arg(&dependencies).arg("-o").arg(object);
    // An absolute path cannot be taken for an option.
    command.arg("-c").arg(std::path::absolute(source).map_err(cannot("read", source))?);
    compiler.run(&mut command)?;
    let included = fs::read(&dependencies).unwrap_or_default();
    let has_header = memchr::memmem::find(&included, HEADER).is_some();
    Ok(if has_header { Definer::Stubs } else { Definer::PlainSource })
}

fn is_for_linker(argument: &OsStr) -> bool {
    let starts_with = |prefix: &str| argument.as_encoded_bytes().starts_with(prefix.as_bytes());
    ["-l", "-L", "-Wl,"].into_iter().any(starts_with) || is_compiled(argument.as_ref())
}

fn is_compiled(file: &Path) -> bool {
    has_extension(file, &["o", "a"]) || is_shared_library(file)
}

/// The library `name`, if it is in one of the folders.
pub fn find_library(name: &OsStr, folders: &[PathBuf]) -> Option<PathBuf> {
    let stem = PathBuf::from(format!("lib{}", name.display()));
    itertools::iproduct!(folders, [DLL_EXTENSION, "a"])
        .map(|(folder, extension)| folder.join(stem.with_added_extension(extension)))
        .find(|path| path.is_file())
}

/// The files that options bring into a link, apart from the system's libraries.
pub fn files_in_options(options: &Options) -> Vec<PathBuf> {
    let after = |prefix| {
        let arguments = options.link_arguments.iter();
        arguments.filter_map(move |argument| argument.to_str()?.strip_prefix(prefix))
    };
    let mut folders = options.library_folders.clone();
    folders.extend(after("-L").map(PathBuf::from));
    let names = options.libraries.iter().map(OsStr::new).chain(after("-l").map(OsStr::new));
    let libraries = names.filter_map(|name| find_library(name, &folders));
    let files = options.link_arguments.iter().map(PathBuf::from).filter(|it| is_compiled(it));
    libraries.chain(files).collect()
}

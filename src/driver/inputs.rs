//! Sorts the files on the command line by kind, and finds the modules that it leaves out.

use super::Options;
use super::error::{Error, Result, cannot};
use super::link::Linker;
use super::native::{self, Definers};
use super::output::{Scratch, folder_of};
use super::runtime;
use super::search::{files_of, is_same_file, module_name, only_file, with_initial};
use crate::llvm::target::Target;
use crate::source::{FileId, MAX_FILE_SIZE, Name, Sources};
use crate::typing::{Definer, Loader, Unit};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const STANDARD_INPUT: &str = "-";

#[derive(Default)]
pub struct Inputs {
    /// The ML files, in the order in which they run.
    implementations: Vec<PathBuf>,
    interfaces: Vec<PathBuf>,
    /// C sources, objects and libraries.
    pub native: Vec<PathBuf>,
    /// Those of them that follow OCaml's convention, whatever they look like.
    stubs: Vec<PathBuf>,
    definers: Definers,
    /// Holds the objects that are made of the C sources.
    objects: Option<Scratch>,
    module_folders: Vec<PathBuf>,
    runtime: Option<PathBuf>,
    /// Every file that the build reads, none of which may be overwritten.
    read: Vec<PathBuf>,
    /// The path of each module that has been read.
    units: FxHashMap<FileId, (PathBuf, Unit)>,
    listed: FxHashMap<Name, Unit>,
    /// The modules that were found, by their paths with no links.
    found: FxHashMap<PathBuf, Unit>,
}

impl Inputs {
    pub fn new(options: &Options) -> Result<Self> {
        let mut inputs = Self { runtime: options.runtime.clone(), ..Self::default() };
        if let Some(folder) = &options.runtime {
            existing(&folder.join("stdlib"))?;
        }
        for path in &options.files {
            match path.extension().and_then(OsStr::to_str) {
                Some("ml") => inputs.implementations.push(path.clone()),
                Some("mli") => inputs.interfaces.push(existing(path)?),
                // In commands written for ocamlopt: a module compiled earlier, or a library
                // such as str.cmxa, which is built in here.
                Some("cmx") => inputs.implementations.push(path.with_extension("ml")),
                Some("cmxa") => {}
                Some("c" | "s" | "o" | "a") => inputs.native.push(existing(path)?),
                _ if is_shared_library(path) => inputs.native.push(existing(path)?),
                _ => {
                    let source = with_implied_extension(path);
                    if options.jit && inputs.has_source() && path != STANDARD_INPUT {
                        let hint = |why| format!("{why}; a program's arguments go after `--`");
                        existing(&source).map_err(hint)?;
                    }
                    inputs.implementations.push(source);
                }
            }
        }
        if inputs.implementations.is_empty() && inputs.native.is_empty() {
            return Err(Error::no_source());
        }
        let beside = inputs.implementations.iter().filter_map(|path| path.parent());
        let folders = beside.map(Path::to_path_buf).chain(options.include.iter().cloned());
        inputs.module_folders = folders.unique().collect();
        inputs.read = [inputs.native.as_slice(), &inputs.interfaces].concat();
        Ok(inputs)
    }

    /// Adds a C source, object or archive that was written for OCaml.
    #[allow(dead_code)]
    pub fn add_stubs(&mut self, file: PathBuf) {
        self.stubs.push(file.clone());
        self.native.push(file);
    }

    /// Replaces each C source by its object, and reads what all the C files define.
    pub fn read_native(&mut self, options: &Options, target: &Target) -> Result<()> {
        for index in 0..self.native.len() {
            let mut known = self.stubs.contains(&self.native[index]).then_some(Definer::Stubs);
            if native::is_source(&self.native[index]) && !options.jit {
                let (source, linker) = (self.native[index].clone(), Linker::new(target, options)?);
                let name =
                    format!("{index}-{}.o", source.file_stem().unwrap_or_default().display());
                self.native[index] = self.folder_for_objects(options)?.join(name);
                known = known.or(Some(native::compile(
                    &linker,
                    options,
                    &source,
                    &self.native[index],
                )?));
            }
            self.definers.add(&self.native[index], known);
        }
        native::files_in_options(options).iter().for_each(|file| self.definers.add(file, None));
        Ok(())
    }

    /// Beside the result if that can be, as other temporary files are.
    fn folder_for_objects(&mut self, options: &Options) -> Result<&Path> {
        let beside = options.output.as_deref().map_or(Path::new("."), folder_of);
        let scratch = match self.objects.take() {
            Some(scratch) => scratch,
            None => Scratch::new(beside)
                .or_else(|_| Scratch::new(&std::env::temp_dir()))
                .map_err(cannot("write", beside))?,
        };
        Ok(self.objects.insert(scratch).path())
    }

    pub fn has_source(&self) -> bool {
        !self.implementations.is_empty()
    }

    /// The file that the program is named after.
    pub fn main_file(&self) -> &Path {
        self.implementations.last().or(self.native.first()).expect("there is an input")
    }

    /// The main file's stem with this extension, in the current folder.
    pub fn default_output(&self, extension: &str) -> PathBuf {
        match self.main_file().file_stem() {
            Some(stem) if stem != STANDARD_INPUT => Path::new(stem).with_added_extension(extension),
            _ if extension.is_empty() => "a.out".into(),
            _ => Path::new("a").with_extension(extension),
        }
    }

    pub fn includes(&self, path: &Path) -> bool {
        self.read.iter().any(|input| is_same_file(input, path))
    }

    /// Reads the listed sources.
    pub fn read_units(&mut self, sources: &mut Sources) -> Result<Vec<Unit>> {
        let mut units: Vec<Unit> = Vec::new();
        for path in self.implementations.clone() {
            let unit = self.read_unit(&path, sources)?;
            if let Some(twin) = self.listed.insert(unit.name.clone(), unit.clone()) {
                let (first, second) = (&sources.file(twin.implementation).name, path.display());
                let name = unit.name;
                return Err(format!("`{first}` and `{second}` are both the module {name}").into());
            }
            units.push(unit);
        }
        Ok(units)
    }

    fn read_unit(&mut self, path: &Path, sources: &mut Sources) -> Result<Unit, String> {
        let unit = if path == STANDARD_INPUT {
            let bytes = read_all(io::stdin()).map_err(cannot("read", path))?;
            let implementation = sources.add("<stdin>".into(), bytes.into(), false);
            Unit { name: "Stdin".into(), implementation, interface: None }
        } else {
            let implementation = self.read_source(path, sources)?;
            let interface = match self.interface_of(path) {
                Some(file) if file == path => Some(implementation),
                Some(file) => Some(self.read_source(&file, sources)?),
                None => None,
            };
            Unit { name: module_name(path).into(), implementation, interface }
        };
        for file in unit.interface.into_iter().chain([unit.implementation]) {
            self.units.insert(file, (path.to_path_buf(), unit.clone()));
        }
        self.found.extend(fs::canonicalize(path).map(|path| (path, unit.clone())));
        Ok(unit)
    }

    /// The `.mli` file beside `path`, or else a listed one that belongs to no other file.
    fn interface_of(&self, path: &Path) -> Option<PathBuf> {
        let beside = Some(path.with_extension("mli")).filter(|file| file.is_file());
        beside.or_else(|| self.lone_interface(&module_name(path)))
    }

    fn lone_interface(&self, name: &str) -> Option<PathBuf> {
        let is_lone = |file: &&PathBuf| !file.with_extension("ml").is_file();
        self.interfaces.iter().filter(is_lone).find(|file| module_name(file) == name).cloned()
    }

    /// The module at `path`, which is read only once however it is reached.
    fn unit_at(&mut self, path: &Path, sources: &mut Sources) -> Result<Unit, String> {
        let known = fs::canonicalize(path).ok().and_then(|path| self.found.get(&path));
        match known.filter(|unit| unit.name == module_name(path)) {
            Some(unit) => Ok(unit.clone()),
            None => self.read_unit(path, sources),
        }
    }

    fn read_source(&mut self, path: &Path, sources: &mut Sources) -> Result<FileId, String> {
        let bytes = File::open(path).and_then(read_all).map_err(cannot("read", path))?;
        self.read.push(path.to_path_buf());
        Ok(sources.add(path.display().to_string(), bytes.into(), false))
    }
}

impl Loader for Inputs {
    fn library_module(&mut self, name: &str, sources: &mut Sources) -> Option<FileId> {
        let file = with_initial(name, str::make_ascii_lowercase) + ".ml";
        let bytes = runtime::library_file(self.runtime.as_deref(), &file)?;
        Some(sources.add(file, bytes, true))
    }

    fn definer(&self, symbol: &str) -> Option<Definer> {
        self.definers.get(symbol)
    }

    fn user_module(
        &mut self,
        name: &str,
        from: FileId,
        sources: &mut Sources,
    ) -> Result<Option<Unit>, String> {
        let (path, user) = &self.units[&from];
        let own_folder = path.parent().unwrap_or(path).to_path_buf();
        let mut files = files_of(name, &[own_folder]);
        // Among the listed files, the command line has said which one a name means.
        let is_listed = self.listed.get(&user.name) == Some(user);
        if let Some(listed) = self.listed.get(name).filter(|_| is_listed || files.is_empty()) {
            return Ok(Some(listed.clone()));
        }
        if files.is_empty() {
            files = files_of(name, &self.module_folders);
        }
        let file = only_file(name, files)?.or_else(|| self.lone_interface(name));
        file.map(|path| self.unit_at(&path, sources)).transpose()
    }
}

/// Whether `path` is a file that starts with `#!`.
pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!"
}

/// Whether `path` is named like `libz.so`, `libz.so.1` or `libz.dylib`.
pub fn is_shared_library(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    unversioned.ends_with(".so") || unversioned.ends_with(".dylib")
}

/// As in min-caml, `prog` stands for `prog.ml`, even once the executable `prog` exists.
fn with_implied_extension(path: &Path) -> PathBuf {
    let implied = path.with_added_extension("ml");
    let is_named_in_full = path.exists() || path.extension().is_some();
    let is_itself =
        path == STANDARD_INPUT || is_script(path) || is_named_in_full && !implied.exists();
    if is_itself { path.to_path_buf() } else { implied }
}

fn existing(path: &Path) -> Result<PathBuf, String> {
    fs::metadata(path).map_err(cannot("read", path))?;
    Ok(path.to_path_buf())
}

fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE {
        return Err(io::Error::other(format!("the limit is {} megabytes", MAX_FILE_SIZE >> 20)));
    }
    Ok(bytes)
}

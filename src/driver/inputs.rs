//! Sorts the files on the command line by kind, and finds the modules that it leaves out.

use super::Options;
use super::c_compiler::CCompiler;
use super::error::{Error, Result, cannot};
use super::generated::is_generator_input;
use super::native::{self, Definers};
use super::options::Emit;
use super::packages::DuneTarget;
use super::scratch::Scratch;
use super::search::{files_of, only_file};
use super::{progress, runtime};
use crate::files::{folder_of, is_script, is_shared_library, module_name};
use crate::files::{read_all, read_source, with_initial};
use crate::llvm::target::Target;
use crate::project::findlib::Findlib;
use crate::project::{Libraries, Preprocessors, workspace};
use crate::source::{FileId, Name, Sources};
use crate::typing::{Definer, Flags, Loader, Unit};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const STANDARD_INPUT: &str = "-";

#[derive(Default)]
pub struct Inputs {
    pub(super) options: Options,
    /// The ML files, in the order in which they run.
    pub(super) implementations: Vec<PathBuf>,
    interfaces: Vec<PathBuf>,
    /// C sources, objects and libraries.
    pub native: Vec<PathBuf>,
    /// Those of them that follow OCaml's convention, whatever they look like.
    stubs: Vec<PathBuf>,
    definers: Definers,
    /// Holds the objects that are made of the C sources.
    objects: Option<Scratch>,
    pub(super) module_folders: Vec<PathBuf>,
    /// Those of every file that is not from a project or package.
    pub(super) flags: Rc<Flags>,
    /// Every file that the build reads, none of which may be overwritten.
    pub read: Vec<PathBuf>,
    /// The path of each module that has been read.
    pub(super) units: FxHashMap<FileId, (PathBuf, Unit)>,
    listed: FxHashMap<Name, Unit>,
    /// The modules that were found, by their paths with no links.
    found: FxHashMap<PathBuf, Unit>,
    /// The grammars whose modules are being made.
    pub(super) generating: Vec<PathBuf>,

    pub(super) target: Option<DuneTarget>,
    pub(super) findlib: Findlib,
    pub(super) libraries: Libraries,
    /// The place of the member that each of the libraries' files belongs to.
    pub(super) member_files: FxHashMap<FileId, usize>,
}

impl Inputs {
    pub fn new(options: &Options) -> Result<Self> {
        let flags = Rc::new(Flags {
            opens: options.opens.clone(),
            skips_assertions: options.skips_assertions,
            has_lenient_formats: options.no_strict_formats,
            allows_recursive_types: options.allows_recursive_types,
            ignores_labels: options.ignores_labels,
            allows_absent_aliases: false,
            keywords: options.keywords.clone().unwrap_or_default(),
        });
        let mut inputs = Self { options: options.clone(), flags, ..Self::default() };
        if let Some(folder) = &options.runtime {
            existing(&folder.join("stdlib"))?;
        }
        let targets = inputs.sort_files(options)?;
        inputs.libraries.source_folders =
            options.source_folders.iter().map(|folder| existing(folder)).try_collect()?;
        match targets[..] {
            [] => {}
            [target] if !inputs.has_source() => inputs.add_target(target)?,
            [target, ..] => {
                let target = target.display();
                Err(format!("`{target}` is a dune target, so it must be the only source"))?
            }
        }
        inputs.findlib.add(&options.packages, &mut inputs.libraries)?;
        if !inputs.has_source() && (options.check || options.emit() == Some(Emit::Types)) {
            inputs.implementations = inputs.interfaces.clone();
        }
        if !inputs.has_source() && inputs.native.is_empty() && !options.repl {
            return Err(Error::no_source());
        }
        let beside = inputs.implementations.iter().filter_map(|path| path.parent());
        let folders = beside.map(Path::to_path_buf).chain(options.include.iter().cloned());
        inputs.module_folders = folders.unique().collect();
        inputs.read = [inputs.native.as_slice(), &inputs.interfaces].concat();
        Ok(inputs)
    }

    /// Lists each file of the command line under its kind. Returns those that are dune targets.
    fn sort_files<'a>(&mut self, options: &'a Options) -> Result<Vec<&'a PathBuf>> {
        let mut targets = Vec::new();
        for path in &options.files {
            match path.extension().and_then(OsStr::to_str) {
                _ if workspace::is_target(path) && !(options.jit && self.has_source()) => {
                    targets.push(path)
                }
                Some("ml" | "mll" | "mly") => self.implementations.push(path.clone()),
                Some("mli") => self.interfaces.push(existing(path)?),
                // In commands written for ocamlopt: a module compiled earlier, or a library
                // such as str.cmxa, which is built in here.
                Some("cmx") => self.implementations.push(path.with_extension("ml")),
                Some("cmxa") => {}
                Some("c" | "s" | "o" | "a") => self.native.push(existing(path)?),
                _ if is_shared_library(path) => self.native.push(existing(path)?),
                _ => {
                    let source = with_implied_extension(path);
                    if options.jit && self.has_source() && path != STANDARD_INPUT {
                        let hint = |why| format!("{why}; a program's arguments go after `--`");
                        existing(&source).map_err(hint)?;
                    }
                    self.implementations.push(source);
                }
            }
        }
        Ok(targets)
    }

    /// Adds a C source, object or archive that was written for OCaml.
    pub(super) fn add_stubs(&mut self, file: PathBuf) {
        self.stubs.push(file.clone());
        self.native.push(file);
    }

    /// Replaces each C source by its object, and reads what all the C files define.
    pub fn read_native(&mut self, options: &Options, target: &Target) -> Result<()> {
        for index in 0..self.native.len() {
            let mut known = self.stubs.contains(&self.native[index]).then_some(Definer::Stubs);
            if native::is_source(&self.native[index]) && !options.jit {
                let (source, compiler) =
                    (self.native[index].clone(), CCompiler::new(target, options)?);
                let stem = source.file_stem().unwrap_or_default().display();
                let object = self.folder_for_objects(options)?.join(format!("{index}-{stem}.o"));
                let convention = native::compile(&compiler, &source, &object)?;
                (self.native[index], known) = (object, known.or(Some(convention)));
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

    /// Whether the command line names a C file.
    pub fn has_own_native(&self) -> bool {
        self.native.len() > self.stubs.len()
    }

    pub fn has_source(&self) -> bool {
        !self.implementations.is_empty() || self.target.is_some()
    }

    /// The file that the program is named after.
    pub fn main_file(&self) -> &Path {
        let executable = self.target.as_ref().map(|target| &target.executable);
        executable
            .or(self.implementations.last())
            .or(self.native.first())
            .expect("there is an input")
    }

    /// The main file's stem with this extension, in the current folder.
    pub fn default_output(&self, extension: &str) -> PathBuf {
        match self.main_file().file_stem() {
            Some(stem) if stem != STANDARD_INPUT => Path::new(stem).with_added_extension(extension),
            _ if extension.is_empty() => "a.out".into(),
            _ => Path::new("a").with_extension(extension),
        }
    }

    /// The toplevel runs the listed sources as its first phrases, and not as modules.
    pub fn take_listed(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.implementations)
    }

    /// Lets a phrase of the toplevel, or a file of them, name modules and ask for packages.
    pub fn add_phrase(&mut self, file: FileId, sources: &Sources) -> Result<Unit> {
        let (name, flags) = (Name::default(), self.flags.clone());
        let unit = Unit { name, implementation: file, interface: None, flags };
        let path = Some(PathBuf::from(&sources.file(file).name)).filter(|path| path.is_file());
        self.units.insert(file, (path.unwrap_or_default(), unit.clone()));
        self.obey_directives(file, sources)?;
        Ok(unit)
    }

    /// Has a file with an error read anew, since it may be mended before a phrase names it again.
    pub fn forget(&mut self, file: FileId) {
        self.found.retain(|_, unit| unit.implementation != file && unit.interface != Some(file));
    }

    /// Reads the listed sources.
    pub fn read_units(&mut self, sources: &mut Sources) -> Result<Vec<Unit>> {
        if let Some(DuneTarget { main, .. }) = self.target {
            return Ok(vec![self.member_unit(main, sources)?]);
        }
        let mut units: Vec<Unit> = Vec::new();
        for path in self.implementations.clone() {
            let unit = self.unit_at(&path, sources)?;
            if let Some(twin) = self.listed.insert(unit.name.clone(), unit.clone()) {
                let (first, second) = (&sources.file(twin.implementation).name, path.display());
                let name = unit.name;
                return Err(format!("`{first}` and `{second}` are both the module {name}").into());
            }
            units.push(unit);
        }
        Ok(units)
    }

    fn read_unit(&mut self, path: &Path, sources: &mut Sources) -> Result<Unit> {
        let mut name = module_name(path);
        let (implementation, mut interface) = if path == STANDARD_INPUT {
            // The user may be typing it.
            progress::finish();
            name = "Stdin".into();
            let bytes = read_all(io::stdin()).map_err(cannot("read", path))?;
            let file = sources.add("<stdin>".into(), bytes.into(), false);
            self.obey_directives(file, sources)?;
            (file, None)
        } else if is_generator_input(path) {
            self.generate(path, sources)?
        } else {
            (self.read_source(path, sources)?, None)
        };
        if interface.is_none() && path != STANDARD_INPUT {
            interface = match self.interface_of(path) {
                Some(file) if file == path => Some(implementation),
                Some(file) => Some(self.read_source(&file, sources)?),
                None => None,
            };
        }
        let unit = Unit { name: name.into(), implementation, interface, flags: self.flags.clone() };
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
    fn unit_at(&mut self, path: &Path, sources: &mut Sources) -> Result<Unit> {
        let real = fs::canonicalize(path).ok().filter(|_| path != STANDARD_INPUT);
        let known = real.and_then(|path| self.found.get(&path));
        match known.filter(|unit| unit.name == module_name(path)) {
            Some(unit) => Ok(unit.clone()),
            None => self.read_unit(path, sources),
        }
    }

    fn read_source(&mut self, path: &Path, sources: &mut Sources) -> Result<FileId> {
        let rewriters = self.findlib.rewriters().chain(self.options.rewriters.clone()).collect();
        let preprocessors = Preprocessors { filter: self.options.filter.clone(), rewriters };
        let bytes = self.libraries.preprocess(&preprocessors, path, read_source(path)?)?;
        self.read.push(path.to_path_buf());
        let file = sources.add(path.display().to_string(), bytes.into(), false);
        self.obey_directives(file, sources)?;
        Ok(file)
    }

    fn library_file(&self, module: &str) -> Option<(String, Cow<'static, [u8]>)> {
        let file = with_initial(module, str::make_ascii_lowercase) + ".ml";
        let bytes = runtime::library_file(self.options.runtime.as_deref(), &file)?;
        Some((file, bytes))
    }
}

impl Loader for Inputs {
    fn library_module(&mut self, name: &str, sources: &mut Sources) -> Option<FileId> {
        let (file, bytes) = self.library_file(name)?;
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
    ) -> Result<Option<Unit>> {
        let Some((path, user)) = self.units.get(&from) else { return Ok(None) };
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

    /// A member hides the library's module only from those that were compiled with it in sight.
    fn member(&self, name: &str, from: FileId) -> Option<usize> {
        let place = self.libraries.place_of(name)?;
        let user = self.member_files.get(&from);
        let is_seen = user.is_none_or(|&user| self.libraries.sees(user, place));
        (is_seen || self.library_file(name).is_none()).then_some(place)
    }

    fn read_member(&mut self, place: usize, sources: &mut Sources) -> Result<Unit, String> {
        self.member_unit(place, sources)
    }

    fn forced_members(&self) -> Vec<(Name, usize)> {
        let main = self.target.as_ref().map(|target| target.main);
        let places = self.libraries.forced().filter(|&place| Some(place) != main);
        places.map(|place| (self.libraries.name_at(place).into(), place)).collect()
    }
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

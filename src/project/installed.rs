//! Finds the source of an installed module. The first of these that there is serves:
//!
//! 1. The `.ml` file in the package. Its `.cmt` file says which flags it had, and whether it is what
//!    the compiler saw.
//! 2. The typed tree in the `.cmt` file, printed. That is how a preprocessed module is had.
//! 3. The `.ml`, `.mll` or `.mly` file in the sources that opam keeps, or in those that `--sources` names.
//! 4. For a generated module that is one string, such as a version number, its `.cmx` file.

use super::arguments::Arguments;
use super::generators::Generator;
use super::reader::{Annotated, Reader};
use super::{Module, Result, Text};
use crate::files::{
    cannot, entries, folder_of, folders_under, has_extension, module_name, read_source, stems_of,
};
use crate::typing::Flags;
use itertools::Itertools;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub struct Search<'a> {
    /// The folder of the module's archive.
    pub folder: &'a Path,
    pub packages: &'a [(PathBuf, String)],
    pub source_folders: &'a [PathBuf],
    pub is_member: &'a dyn Fn(&str) -> bool,
}

impl Search<'_> {
    pub fn read(&self, name: &str, has_code: bool, reader: &mut Reader) -> Result<Module> {
        let annotated_interface = self.compiled_file(name, "cmti");
        let (implementation, flags) = match (has_code, self.compiled_file(name, "cmt")) {
            (true, Some(annotations)) => annotated(name, "ml", &annotations, reader)?,
            (true, None) => return self.unannotated(name, reader),
            (false, _) => {
                let (interface, flags) = match annotated_interface {
                    Some(annotations) => annotated(name, "mli", &annotations, reader)?,
                    None => {
                        let file =
                            self.source_file(name, "mli").ok_or_else(|| self.absent(name))?;
                        (plain(&file)?, self.usual_flags(name))
                    }
                };
                return Ok(Module { implementation: None, interface: Some(interface), flags });
            }
        };
        let interface = annotated_interface.map(|it| annotated(name, "mli", &it, reader));
        let interface = interface.transpose()?.map(|(text, _)| text);
        Ok(Module { implementation: Some(implementation), interface, flags })
    }

    fn unannotated(&self, name: &str, reader: &mut Reader) -> Result<Module> {
        let flags = self.usual_flags(name);
        let Some(file) = self.source_file(name, "ml") else {
            if let Some(module) = self.generated(name, &flags)? {
                return Ok(module);
            }
            let implementation =
                Some(self.one_string(name, reader).ok_or_else(|| self.absent(name))?);
            return Ok(Module { implementation, interface: None, flags });
        };
        let interface = Some(file.with_extension("mli")).filter(|it| it.is_file());
        let interface = interface.or_else(|| find(&[self.folder.into()], name, "mli").next());
        let interface = interface.map(|file| plain(&file)).transpose()?;
        Ok(Module { implementation: Some(plain(&file)?), interface, flags })
    }

    /// A lexer or a parser, of which the sources have only the description.
    fn generated(&self, name: &str, flags: &Flags) -> Result<Option<Module>> {
        let lexer = self.source_file(name, "mll");
        let Some(file) = lexer.clone().or_else(|| self.source_file(name, "mly")) else {
            return Ok(None);
        };
        let scratch = tempfile::tempdir().map_err(cannot("write", &env::temp_dir()))?;
        let generator = Generator::new(&file, scratch.path());
        let made = match lexer {
            Some(_) => generator.ocamllex()?,
            None => generator.ocamlyacc(false)?.map_or_else(|| generator.menhir_untyped(), Ok)?,
        };
        let written = Some(file.with_extension("mli")).filter(|it| it.is_file());
        let interface = match made.interface {
            Some(bytes) => Some(text(file.with_extension("mli"), bytes)),
            None => written.map(|file| plain(&file)).transpose()?,
        };
        let implementation = Some(text(file.with_extension("ml"), made.implementation));
        Ok(Some(Module { implementation, interface, flags: flags.clone() }))
    }

    /// A virtual library keeps some of the files that go with its implementation's archive.
    fn compiled_file(&self, name: &str, extension: &str) -> Option<PathBuf> {
        let others = self.packages.iter().map(|(folder, _)| folder.as_path());
        let folders = std::iter::once(self.folder).chain(others).flat_map(object_folders);
        let stems = stems_of(name);
        let files = folders.cartesian_product(stems).map(|(folder, stem)| folder.join(stem));
        files.map(|file| file.with_added_extension(extension)).find(|file| file.is_file())
    }

    fn source_file(&self, name: &str, extension: &str) -> Option<PathBuf> {
        find(&[self.folder.into()], name, extension).next().or_else(|| {
            // A test or an example may have the same name, but not the same neighbours.
            let neighbours = |file: &PathBuf| {
                let is_installed = |it: &&PathBuf| (self.is_member)(&module_name(it));
                entries(folder_of(file)).iter().filter(is_installed).count()
            };
            find(&self.kept_folders(), name, extension)
                .min_by_key(|file| std::cmp::Reverse(neighbours(file)))
        })
    }

    fn kept_folders(&self) -> Vec<PathBuf> {
        let trees = self.source_folders.iter().cloned().chain(kept_by_opam(self.folder));
        trees.flat_map(|tree| folders_under(&tree)).collect()
    }

    /// The `.cmx` file has the value, and the sources that use it have its name.
    fn one_string(&self, name: &str, reader: &mut Reader) -> Option<Text> {
        let object = self.compiled_file(name, "cmx")?;
        let (literal, prefix) = (reader.only_string(&object).ok()?, format!("{name}."));
        let name_in = |source: Vec<u8>| {
            let rest = &source[memchr::memmem::find(&source, prefix.as_bytes())? + prefix.len()..];
            let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_'".contains(byte);
            let word = rest.iter().take_while(is_letter).copied().collect_vec();
            (!word.is_empty()).then_some(word)
        };
        let folders = std::iter::once(self.folder.into()).chain(self.kept_folders());
        let files = folders.flat_map(|folder: PathBuf| entries(&folder));
        let sources = files.filter(|file| has_extension(file, &["ml"]));
        let value = sources.flat_map(|file| read_source(&file)).find_map(name_in)?;
        Some(text(object, [b"let ", &value[..], b" = ", &literal[..]].concat()))
    }

    /// In a wrapped library, `Lib__Part` opens the module of aliases.
    fn usual_flags(&self, name: &str) -> Flags {
        let wrapper = name.split_once("__").filter(|(_, part)| !part.is_empty()).map(|it| it.0);
        let aliases = wrapper.map_or(format!("{name}__"), |wrapper| format!("{wrapper}__"));
        let candidates = [Some(aliases), wrapper.map(String::from)].into_iter().flatten();
        let opens = candidates.filter(|it| (self.is_member)(it)).take(1).collect();
        Flags { opens, allows_absent_aliases: true, ..Flags::default() }
    }

    fn absent(&self, name: &str) -> String {
        let package = self.packages.iter().find(|(folder, _)| folder == self.folder);
        let package = package.map_or_else(|| package_name(self.folder), |(_, name)| name.clone());
        format!("{}, and the program needs its module `{name}`", without_sources(&package))
    }
}

pub fn without_sources(package: &str) -> String {
    format!("the package `{package}` is installed without its sources (--sources can name them)")
}

/// Whether anything might give the code of the package in `folder`.
pub fn may_have_sources(folder: &Path) -> bool {
    let is_source = |file: &PathBuf| has_extension(file, &["ml", "cmt"]);
    entries(folder).iter().any(is_source) || !kept_by_opam(folder).is_empty()
}

/// The source that the file of `annotations` was compiled from, and its flags.
fn annotated(
    name: &str,
    extension: &str,
    annotations: &Path,
    reader: &mut Reader,
) -> Result<(Text, Flags)> {
    let folder = folder_of(annotations);
    let folder = if folder.ends_with(PRIVATE_FOLDER) { folder_of(folder) } else { folder };
    let candidates = find(&folders_under(folder), name, extension).collect_vec();
    let found = reader.annotations(annotations, &candidates)?;
    let flags = Arguments::parse(found.arguments.iter().map(OsString::as_os_str))?.flags;
    let text = match found.source {
        Annotated::File(file) => plain(&file)?,
        Annotated::Printed(printed) => text(annotations.into(), printed),
    };
    Ok((Text { compiled_as: found.compiled_as, ..text }, flags))
}

fn plain(file: &Path) -> Result<Text> {
    Ok(text(file.into(), read_source(file)?))
}

fn text(path: PathBuf, bytes: Vec<u8>) -> Text {
    let compiled_as = path.file_name().unwrap_or_default().to_string_lossy().into();
    Text { compiled_as, root: folder_of(&path).into(), path, bytes }
}

/// The files in `folders` that could be the source of the module `name`: `part.ml` for `Lib__Part`.
fn find(folders: &[PathBuf], name: &str, extension: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let tails = name.match_indices("__").map(|(start, _)| &name[start + 2..]);
    let names = std::iter::once(name).chain(tails).filter(|name| !name.is_empty());
    let stems = names.flat_map(stems_of);
    let files = stems.cartesian_product(folders).map(|(stem, folder)| folder.join(stem));
    let files = files.map(|file| file.with_added_extension(extension)).collect_vec();
    files.into_iter().filter(|file| file.is_file())
}

/// Where dune installs what it compiled from private modules.
const PRIVATE_FOLDER: &str = ".private";

pub fn object_folders(folder: &Path) -> [PathBuf; 2] {
    [folder.into(), folder.join(PRIVATE_FOLDER)]
}

/// The folder of the outermost package around `folder`.
fn top_of(folder: &Path) -> &Path {
    folder.ancestors().find(|it| it.join("META").is_file()).unwrap_or(folder)
}

/// `fmt.tty` for `lib/fmt/tty`.
pub fn package_name(folder: &Path) -> String {
    let inside = folder.strip_prefix(folder_of(top_of(folder))).unwrap_or(folder);
    inside.iter().map(|part| part.to_string_lossy()).join(".")
}

/// A switch has a package in `lib/NAME`. Its sources are in `.opam-switch/sources/OWNER.VERSION`, where
/// the owner is `NAME`, or else has it in its list of installed files, as ocamlfind has findlib.
fn kept_by_opam(folder: &Path) -> Vec<PathBuf> {
    let top = top_of(folder);
    let name = top.file_name().unwrap_or_default().to_string_lossy();
    let (switch, entry) = (top.join("../../.opam-switch"), format!("\"lib/{name}/META\""));
    let mut trees = entries(&switch.join("sources"));
    trees.retain(|tree| {
        let tree = tree.file_name().unwrap_or_default().to_string_lossy();
        let owner = tree.split('.').next().unwrap_or_default();
        let installed = || fs::read_to_string(switch.join(format!("install/{owner}.changes")));
        owner == name || installed().is_ok_and(|files| files.contains(&entry))
    });
    trees
}

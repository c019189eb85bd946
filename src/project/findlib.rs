//! Finds packages by name, as `ocamlfind` does, with those that they require.

use super::libraries::{BUILT_IN, Libraries};
use super::meta::Meta;
use super::sexp::Sexp;
use super::{Result, installed, tools};
use crate::files::{cannot, entries, folder_of, has_extension};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Packages that only made old versions of OCaml look like new ones.
const EMPTY: [&str; 3] = ["bytes", "seq", "uchar"];

#[derive(Default)]
pub struct Findlib {
    /// The folders that OCaml's tools know of, which are asked only if `OCAMLPATH` does not serve.
    installation: OnceCell<Installation>,
    added: FxHashSet<String>,
    /// The commands of the rewriters that the packages bring, with the package of each.
    rewriters: Vec<(String, Vec<String>)>,
}

struct Installation {
    standard_library: PathBuf,
    folders: Vec<PathBuf>,
}

struct Package {
    name: String,
    folder: PathBuf,
    meta: Meta,
}

impl Findlib {
    pub fn add(&mut self, names: &[String], libraries: &mut Libraries) -> Result<()> {
        let listed: Vec<Package> =
            names.iter().filter(|it| !is_built_in(it)).map(|it| self.find(it)).try_collect()?;
        for package in &listed {
            let has_code = !package.meta.words("archive").is_empty();
            let may_have_sources = installed::may_have_sources(&package.folder);
            if has_code && !may_have_sources && libraries.source_folders.is_empty() {
                return Err(installed::without_sources(&package.name));
            }
        }
        listed.iter().try_for_each(|package| self.visit(package, &listed, libraries))
    }

    /// The values for `-ppx` that the packages ask for.
    pub fn rewriters(&self) -> impl Iterator<Item = OsString> {
        let quote = |word: &String| shlex::try_quote(word).unwrap_or_default().into_owned();
        self.rewriters.iter().map(move |(_, words)| words.iter().map(quote).join(" ").into())
    }

    /// Adds a package after those that it requires.
    fn visit(
        &mut self,
        package: &Package,
        listed: &[Package],
        libraries: &mut Libraries,
    ) -> Result<()> {
        if !self.added.insert(package.name.clone()) {
            return Ok(());
        }
        let Package { name, folder, meta } = package;
        for required in meta.words("requires").iter().filter(|it| !is_built_in(it)) {
            let required =
                self.find(required).map_err(|why| format!("{why}; `{name}` requires it"))?;
            self.visit(&required, listed, libraries)?;
        }
        for archive in meta.words("archive") {
            let archive = self.locate(&archive, folder)?;
            if has_extension(&archive, &["cmx"]) {
                libraries.add_installed_module(&archive, true);
            } else if archive.is_file() {
                libraries.add_archive(&archive, Some(name), false)?;
            } else {
                // A package that nobody has compiled is all the sources in its folder.
                let is_source = |file: &&PathBuf| has_extension(file, &["ml"]);
                for source in entries(folder).iter().filter(is_source) {
                    libraries.add_installed_module(source, false);
                }
            }
        }
        libraries.add_installed_folder(folder, Some(name));
        self.add_rewriters(package)?;
        match self.implementation_of(package, listed)? {
            Some(implementation) => self.visit(&implementation, listed, libraries),
            None => Ok(()),
        }
    }

    /// What stands for a virtual library, whose users must be linked after it.
    fn implementation_of(&self, package: &Package, listed: &[Package]) -> Result<Option<Package>> {
        let implements =
            |it: &&Package| it.dune_field("implements").as_ref() == Some(&package.name);
        let chosen = listed.iter().find(implements).map(|it| it.name.clone());
        let name = chosen.or_else(|| package.dune_field("default_implementation"));
        name.map(|name| self.find(&name)).transpose()
    }

    fn add_rewriters(&mut self, Package { name, folder, meta }: &Package) -> Result<()> {
        let locate_all = |words: &mut dyn Iterator<Item = &str>| -> Result<Vec<String>> {
            let locate = |word: &str| match word.starts_with(['.', '@', '+']) {
                true => Ok(self.locate(word, folder)?.to_string_lossy().into()),
                false => Ok(word.into()),
            };
            words.map(locate).collect()
        };
        let command = locate_all(&mut meta.value("ppx").split_whitespace())?;
        // `ppxopt = "PACKAGE,OPTION,..."` gives options to the rewriter of another package.
        let options = meta.value("ppxopt");
        let options = options.split_whitespace().map(|group| locate_all(&mut group.split(',')));
        let options: Vec<Vec<String>> = options.try_collect()?;
        self.rewriters.extend((!command.is_empty()).then(|| (name.clone(), command)));
        for (owner, words) in options.iter().filter_map(|group| group.split_first()) {
            if let Some((_, command)) = self.rewriters.iter_mut().find(|(name, _)| name == owner) {
                command.extend_from_slice(words);
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<Package> {
        let unknown = || match tools::find_on_path("ocamlc") {
            Some(_) => format!("the package `{name}` is not installed"),
            None => format!("cannot find the package `{name}`: {}", tools::absent("ocamlc")),
        };
        let mut parts = name.split('.');
        let top = parts.next().filter(|top| !top.is_empty() && !top.contains('/'));
        let top = top.ok_or_else(|| format!("`{name}` is not the name of a package"))?;
        let meta_in = |folder: &PathBuf| {
            let files = [folder.join(top).join("META"), folder.join(format!("META.{top}"))];
            files.into_iter().find(|file| file.is_file())
        };
        let chosen = env::split_paths(&env::var_os("OCAMLPATH").unwrap_or_default()).collect_vec();
        let file = chosen.iter().filter(|it| !it.as_os_str().is_empty()).find_map(meta_in);
        let file = file.or_else(|| self.installation().folders.iter().find_map(meta_in));
        let file = std::path::absolute(file.ok_or_else(unknown)?).map_err(|_| unknown())?;

        let text = fs::read(&file).map_err(cannot("read", &file))?;
        let meta = Meta::parse(&String::from_utf8_lossy(&text));
        let mut meta = meta.ok_or_else(|| format!("`{}` is malformed", file.display()))?;
        let mut folder = self.locate(&meta.value("directory"), folder_of(&file))?;
        for part in parts {
            meta = meta.into_package(part).ok_or_else(unknown)?;
            folder = self.locate(&meta.value("directory"), &folder)?;
        }
        Ok(Package { name: name.into(), folder, meta })
    }

    /// A path in a `META` file: `+x` and `^x` are in OCaml's library, and `@p/x` in the package `p`.
    fn locate(&self, path: &str, folder: &Path) -> Result<PathBuf> {
        let located = if let Some(rest) = path.strip_prefix(['+', '^']) {
            self.installation().standard_library.join(rest)
        } else if let Some(rest) = path.strip_prefix('@') {
            let (package, rest) = rest.split_once('/').unwrap_or((rest, ""));
            self.find(package)?.folder.join(rest)
        } else {
            folder.join(path)
        };
        Ok(located.components().collect())
    }

    fn installation(&self) -> &Installation {
        self.installation.get_or_init(|| {
            let mut folders =
                tools::paths_from(Command::new("ocamlfind").args(["printconf", "path"]));
            let standard = tools::paths_from(Command::new("ocamlc").arg("-where")).pop();
            // With no ocamlfind, packages are beside OCaml's library, as dune assumes.
            folders
                .extend(standard.iter().flat_map(|it| it.ancestors().take(2)).map(PathBuf::from));
            Installation { standard_library: standard.unwrap_or_default(), folders }
        })
    }
}

impl Package {
    /// A field of the library in its `dune-package` file, for what `META` cannot say.
    fn dune_field(&self, field: &str) -> Option<String> {
        let text = self.folder.ancestors().find_map(|it| fs::read(it.join("dune-package")).ok())?;
        let description = Sexp::parse(&text).ok()?;
        let is_this = |it: &&Sexp| {
            it.tagged("library").is_some()
                && it.field("name").and_then(Sexp::atom) == Some(self.name.as_ref())
        };
        let library = description.items().iter().find(is_this)?;
        Some(library.field(field)?.atom()?.to_string_lossy().into())
    }
}

fn is_built_in(package: &str) -> bool {
    BUILT_IN.contains(&package) || EMPTY.contains(&package) || package == "threads.posix"
}

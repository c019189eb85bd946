//! The modules that a program may take from archives, in the order in which they would be linked.
//!
//! Only names are gathered at first. A module's source is looked for when the checker needs it.

use super::linking::Linking;
use super::reader::{Reader, Setting};
use super::{Module, Preprocessors, Result, built, installed};
use crate::files::{entries, folder_of, has_extension, module_name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// The libraries that come with OCaml, and that mlc's own library replaces.
pub const BUILT_IN: [&str; 7] =
    ["stdlib", "str", "unix", "threads", "bigarray", "dynlink", "runtime_events"];

#[derive(Default)]
pub struct Libraries {
    members: Vec<Member>,
    places: FxHashMap<String, usize>,
    /// The folder of each installed package, with its name.
    packages: Vec<(PathBuf, String)>,
    /// Where else the sources of a package may be.
    pub source_folders: Vec<PathBuf>,
    pub linking: Linking,
    reader: Reader,
}

pub struct Member {
    pub name: String,
    /// Whether it runs even if nothing mentions it, as under `-linkall`.
    pub is_forced: bool,
    /// Where its compiled form is.
    pub folder: PathBuf,
    /// The modules that it can see: those in some folders, and those with some names.
    pub includes: Vec<PathBuf>,
    pub imports: FxHashSet<String>,
    pub origin: Origin,
}

pub enum Origin {
    Project(Box<built::Sources>),
    Installed,
    /// An installed module that is in no archive.
    InstalledInterface,
}

impl Member {
    pub fn new(name: String, folder: &Path, origin: Origin) -> Self {
        let (includes, imports) = (vec![folder.into()], FxHashSet::default());
        Self { name, is_forced: false, folder: folder.into(), includes, imports, origin }
    }
}

impl Libraries {
    pub(super) fn add(&mut self, member: Member) {
        let earlier = self.places.get(&member.name).map(|&place| &self.members[place].origin);
        if matches!(earlier, None | Some(Origin::InstalledInterface)) {
            self.places.insert(member.name.clone(), self.members.len());
            self.members.push(member);
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.places.contains_key(name)
    }

    pub(super) fn last_place(&self) -> Option<usize> {
        self.members.len().checked_sub(1)
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    pub fn name_at(&self, place: usize) -> &str {
        &self.members[place].name
    }

    /// Whether the module at `user` was compiled with the one at `place` in sight.
    pub fn sees(&self, user: usize, place: usize) -> bool {
        let (user, other) = (&self.members[user], &self.members[place]);
        user.includes.contains(&other.folder) || user.imports.contains(&other.name)
    }

    pub fn forced(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len()).filter(|&place| self.members[place].is_forced)
    }

    pub fn read(&mut self, place: usize) -> Result<Module> {
        let Self { members, packages, source_folders, reader, .. } = self;
        let Member { name, folder, origin, .. } = &members[place];
        let has_code = match origin {
            Origin::Project(sources) => return sources.read(reader),
            Origin::Installed => true,
            Origin::InstalledInterface => false,
        };
        let is_member = |name: &str| self.places.contains_key(name);
        let search = installed::Search { folder, packages, source_folders, is_member: &is_member };
        search.read(name, has_code, reader)
    }

    /// The source to parse for a file of the user's, which holds `bytes` and sees all the packages.
    pub fn preprocess(
        &mut self,
        preprocessors: &Preprocessors,
        file: &Path,
        bytes: Vec<u8>,
    ) -> Result<Vec<u8>> {
        let includes: Vec<_> = self.packages.iter().map(|(folder, _)| folder.clone()).collect();
        let setting = Setting { folder: Path::new("."), includes: &includes, opens: &[] };
        preprocessors.apply(&setting, file, bytes, &mut self.reader)
    }

    /// Adds the modules of an installed `.cmxa` file, and the C libraries that they need.
    pub(super) fn add_archive(
        &mut self,
        archive: &Path,
        package: Option<&str>,
        links_all: bool,
    ) -> Result<()> {
        if BUILT_IN.iter().any(|name| archive.file_stem() == Some(name.as_ref())) {
            return Ok(());
        }
        let (folder, contents) = (folder_of(archive), self.reader.archive(archive)?);
        for unit in contents.units {
            let member = Member::new(unit.name, folder, Origin::Installed);
            self.add(Member {
                is_forced: unit.is_forced || links_all,
                imports: unit.imports,
                ..member
            });
        }
        let origin = folder.to_string_lossy();
        let options = contents.for_linker.iter().map(|it| it.replace("$CAMLORIGIN", &origin));
        let options: Vec<String> = options.collect();
        self.linking.add(&options, folder, &[folder.into()], &mut Path::is_file);
        self.add_installed_folder(folder, package);
        Ok(())
    }

    pub(super) fn add_installed_module(&mut self, object: &Path, is_forced: bool) {
        let member = Member::new(module_name(object), folder_of(object), Origin::Installed);
        self.add(Member { is_forced, ..member });
        self.add_installed_folder(folder_of(object), None);
    }

    /// Adds the modules of a package that have only an interface.
    pub(super) fn add_installed_folder(&mut self, folder: &Path, package: Option<&str>) {
        let is_built_in = BUILT_IN.iter().any(|name| folder.join(format!("{name}.cma")).is_file());
        if is_built_in || self.packages.iter().any(|(known, _)| known == folder) {
            return;
        }
        let name = package.map_or_else(|| installed::package_name(folder), String::from);
        self.packages.push((folder.into(), name));
        for file in installed::object_folders(folder).iter().flat_map(|folder| entries(folder)) {
            let name = module_name(&file);
            if has_extension(&file, &["cmi"]) && !self.has(&name) {
                self.add(Member::new(name, folder, Origin::InstalledInterface));
            }
        }
    }
}

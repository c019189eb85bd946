//! The inputs that come from a dune project or from packages.

use super::error::Result;
use super::inputs::Inputs;
use crate::project::workspace::Workspace;
use crate::project::{Text, dune};
use crate::source::{Compilation, FileId, Sources};
use crate::syntax::{self, Request};
use crate::typing::Unit;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The executable of a dune project that is being built.
pub struct DuneTarget {
    pub executable: PathBuf,
    /// The place of its main module among the members.
    pub main: usize,
}

impl Inputs {
    pub(super) fn add_target(&mut self, target: &Path) -> Result<()> {
        let (workspace, executable) = Workspace::open(target, self.options.profile.as_deref())?;
        let main = dune::add_executable(&workspace, &executable, &mut self.libraries)?;
        self.target = Some(DuneTarget { executable: workspace.shown(&executable), main });
        Ok(())
    }

    /// Provides what the `#require` and `#directory` lines of a script ask for.
    pub(super) fn obey_directives(&mut self, file: FileId, sources: &Sources) -> Result<()> {
        for request in syntax::requests(file, &sources.file(file).bytes) {
            match request {
                Request::Packages(names) => self.findlib.add(&names, &mut self.libraries)?,
                Request::Folder(folder) => self.module_folders.push(folder.into()),
                Request::Nothing => {}
            }
        }
        Ok(())
    }

    pub(super) fn member_unit(
        &mut self,
        place: usize,
        sources: &mut Sources,
    ) -> Result<Unit, String> {
        let module = self.libraries.read(place)?;
        let mut add = |Text { path, compiled_as, root, bytes }| {
            let file = sources.add(path.display().to_string(), bytes.into(), false);
            sources.set_compilation(file, Compilation { name: compiled_as, root });
            self.member_files.insert(file, place);
            self.read.push(path);
            file
        };
        let (implementation, interface) =
            (module.implementation.map(&mut add), module.interface.map(add));
        Ok(Unit {
            name: self.libraries.name_at(place).into(),
            implementation: implementation.or(interface).expect("a module has a file"),
            interface,
            flags: Rc::new(module.flags),
        })
    }

    /// Adds what the libraries so far need from the linker.
    pub fn add_c_libraries(&mut self) {
        let linking = std::mem::take(&mut self.libraries.linking);
        linking.files.into_iter().rev().for_each(|file| self.add_stubs(file));
        let options = &mut self.options;
        options.libraries.extend(linking.libraries.into_iter().map(OsString::from));
        options.library_folders.extend(linking.folders);
        options.link_arguments.extend(linking.other_arguments.into_iter().map(OsString::from));
    }

    /// Ends the process that reads the libraries, now that no more modules will be asked for.
    pub fn finish_reading(&mut self) {
        self.add_c_libraries();
        self.libraries = Default::default();
    }
}

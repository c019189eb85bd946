//! The files of a module of a dune project, as dune has put them in its build folder.

use super::arguments::Arguments;
use super::reader::{Reader, Setting};
use super::{Module, Result, Text};
use crate::files::read_source;
use std::path::PathBuf;

pub struct Sources {
    pub implementation: Option<Source>,
    pub interface: Option<Source>,
}

pub struct Source {
    pub shown: PathBuf,
    pub root: PathBuf,
    /// The top of dune's build folder, and the path from there.
    pub folder: PathBuf,
    pub relative: PathBuf,
    pub arguments: Arguments,
}

impl Sources {
    pub fn read(&self, reader: &mut Reader) -> Result<Module> {
        let mut read = |source: &Source| -> Result<Text> {
            let Source { shown, root, folder, relative, arguments } = source;
            let bytes = read_source(&folder.join(relative))?;
            let Arguments { preprocessors, includes, flags, .. } = arguments;
            let setting = Setting { folder, includes, opens: &flags.opens };
            let bytes = preprocessors.apply(&setting, relative, bytes, reader)?;
            let compiled_as = relative.to_string_lossy().into();
            Ok(Text { path: shown.clone(), compiled_as, root: root.clone(), bytes })
        };
        let first = self.implementation.iter().chain(&self.interface).next();
        Ok(Module {
            implementation: self.implementation.as_ref().map(&mut read).transpose()?,
            interface: self.interface.as_ref().map(&mut read).transpose()?,
            flags: first.map(|source| source.arguments.flags.clone()).unwrap_or_default(),
        })
    }
}

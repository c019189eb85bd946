//! The C side of the libraries: what they need from the linker.

use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Linking {
    /// Objects and archives, each after those that it needs.
    pub files: Vec<PathBuf>,
    /// The names after `-l` and the folders after `-L`.
    pub libraries: Vec<String>,
    pub folders: Vec<PathBuf>,
    pub other_arguments: Vec<String>,
}

impl Linking {
    /// Sorts the values of `-cclib` and `-ccopt`, whose paths start at `home`. A library that is an
    /// archive in one of `folders` becomes a file.
    pub(super) fn add(
        &mut self,
        options: &[String],
        home: &Path,
        folders: &[PathBuf],
        exists: &mut dyn FnMut(&Path) -> bool,
    ) {
        let mut files = Vec::new();
        let mut words = options.iter().flat_map(|it| shlex::split(it).unwrap_or(vec![it.clone()]));
        while let Some(word) = words.next() {
            let mut value = |rest: &str| match rest {
                "" => words.next().unwrap_or_default(),
                _ => rest.into(),
            };
            if let Some(name) = word.strip_prefix("-l").map(&mut value) {
                let mut archives = folders.iter().map(|it| it.join(format!("lib{name}.a")));
                match archives.find(|archive| exists(archive)) {
                    Some(archive) => files.push(archive),
                    None => self.libraries.push(name),
                }
            } else if let Some(folder) = word.strip_prefix("-L").map(&mut value) {
                self.folders.push(home.join(folder));
            } else if !word.starts_with('-') && exists(&home.join(&word)) {
                files.push(home.join(word));
            } else {
                self.other_arguments.push(word);
            }
        }
        // One library lists its archives the other way round, as a linker wants them.
        self.files.extend(files.into_iter().rev());
    }
}

//! Finds the file of a module, by its name and the folder of the file that mentions it.

use crate::files::{is_same_file, stems_of};
use itertools::Itertools;
use std::path::PathBuf;

/// The files in `folders` that could be the module `name`. A file that has two paths counts once.
pub fn files_of(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let stems = stems_of(name);
    let mut files = Vec::new();
    for (folder, stem) in folders.iter().cartesian_product(&stems) {
        let candidates =
            ["ml", "mll", "mly", "mli"].map(|extension| folder.join(format!("{stem}.{extension}")));
        if let Some(file) = candidates.into_iter().find(|file| file.is_file())
            && !files.iter().any(|other: &PathBuf| is_same_file(other, &file))
        {
            files.push(file);
        }
    }
    files
}

/// The only one of `files`, which are all the module `name`.
pub fn only_file(name: &str, mut files: Vec<PathBuf>) -> Result<Option<PathBuf>, String> {
    if let [first, second, ..] = &files[..] {
        let (first, second) = (first.display(), second.display());
        return Err(format!("the module `{name}` could be `{first}` or `{second}`"));
    }
    Ok(files.pop())
}

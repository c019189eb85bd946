//! Paths, folders and the reading of source files.

use crate::source::MAX_FILE_SIZE;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// For `map_err`: "cannot read `a.ml`: permission denied".
pub fn cannot(action: &str, path: &Path) -> impl FnOnce(io::Error) -> String {
    move |error| {
        let reason = error.to_string().to_lowercase();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        format!("cannot {action} `{}`: {reason}", path.display())
    }
}

pub fn read_source(path: &Path) -> Result<Vec<u8>, String> {
    File::open(path).and_then(read_all).map_err(cannot("read", path))
}

pub fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_SIZE {
        return Err(io::Error::other(format!("the limit is {} megabytes", MAX_FILE_SIZE >> 20)));
    }
    Ok(bytes)
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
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

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens both files, and opening a pipe could wait for ever.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// The paths in a folder, in order. One that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// `top` and the folders below it, nearest first, except for links and hidden folders.
pub fn folders_under(top: &Path) -> Vec<PathBuf> {
    let is_visible = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        !name.starts_with(b".") && path.symlink_metadata().is_ok_and(|it| it.is_dir())
    };
    let (mut folders, mut visited) = (vec![top.to_path_buf()], 0);
    while let Some(folder) = folders.get(visited) {
        folders.extend(entries(folder).into_iter().filter(is_visible));
        visited += 1;
    }
    folders
}

/// Spells a path so that it cannot be taken for an option.
pub fn as_file(path: PathBuf) -> PathBuf {
    let looks_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-") && path != *"-";
    if looks_like_option { Path::new(".").join(path) } else { path }
}

/// `Main` for `src/main.ml`.
pub fn module_name(path: &Path) -> String {
    with_initial(&path.file_stem().unwrap_or_default().to_string_lossy(), str::make_ascii_uppercase)
}

/// `main` and `Main`, the two ways to name a file of the module `Main`.
pub fn stems_of(module: &str) -> [String; 2] {
    [with_initial(module, str::make_ascii_lowercase), module.into()]
}

pub fn with_initial(name: &str, change_case: fn(&mut str)) -> String {
    let mut name = name.to_string();
    if let Some(initial) = name.get_mut(..1) {
        change_case(initial);
    }
    name
}

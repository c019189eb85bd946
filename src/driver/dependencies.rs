//! What `--deps` prints: the files that a program is made from, as rules for make.

use itertools::Itertools;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// Each file also gets an empty rule, so that make goes on when one has been deleted.
pub fn rules(target: &Path, files: &[PathBuf]) -> Vec<u8> {
    let files = files.iter().unique().map(|file| escaped(file)).collect_vec();
    let mut text = [escaped(target), b":".into()].concat();
    for file in &files {
        text.push(b' ');
        text.extend(file);
    }
    text.push(b'\n');
    for file in &files {
        text.extend(file);
        text.extend(b":\n");
    }
    text
}

fn escaped(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'$' => text.push(b'$'),
            b' ' | b'\t' | b'#' | b':' => text.push(b'\\'),
            _ => {}
        }
        text.push(byte);
    }
    text
}

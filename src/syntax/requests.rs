//! The directives with which a script for OCaml's toplevel asks for libraries.

/// What the driver must provide. The parser never sees the directive.
pub enum Request {
    /// `#require "re,unix"`.
    Packages(Vec<String>),
    /// `#directory "lib"`, or the folder in `#load "lib/util.cmo"`.
    Folder(String),
    /// `#use "topfind"`, `#thread` or `#warnings "-a"`.
    Nothing,
}

/// Reads the text after a `#` that starts a phrase. Also returns how many bytes it took.
pub(super) fn parse(text: &[u8]) -> Option<(Request, usize)> {
    let start = text.trim_ascii_start();
    let length = start.iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'_')).count();
    let (name, rest) = start.split_at(length);
    if name == b"thread" {
        return Some((Request::Nothing, text.len() - rest.len()));
    }
    let string = rest.trim_ascii_start().strip_prefix(b"\"")?;
    let length = memchr::memchr(b'"', string)?;
    let argument = String::from_utf8_lossy(&string[..length]);
    let request = match name {
        b"require" => {
            let names = argument.split([',', ' ']).filter(|name| !name.is_empty());
            Request::Packages(names.map(String::from).collect())
        }
        b"load" | b"load_rec" => match argument.rsplit_once('/') {
            Some((folder, _)) => Request::Folder(folder.into()),
            None => Request::Nothing,
        },
        b"directory" => Request::Folder(argument.into()),
        b"use" if argument == "topfind" => Request::Nothing,
        b"warnings" => Request::Nothing,
        _ => return None,
    };
    Some((request, text.len() - string.len() + length + 1))
}

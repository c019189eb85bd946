//! Talks to `reader.ml`, which reads OCaml's binary files with the libraries of the OCaml that made
//! them. It is started on first use, and serves the whole build.
//!
//! A request and a reply are each a list of pairs of a key and a value. Each pair is sent as the
//! line `KEY LENGTH` and then the value's bytes. An empty line ends the list.

use super::{Result, tools};
use crate::files::cannot;
use rustc_hash::FxHashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{self, Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

const SCRIPT: &str = include_str!("reader.ml");

type Reply = Vec<(String, Vec<u8>)>;

#[derive(Default)]
pub struct Reader(Option<(Child, BufReader<ChildStdout>)>);

#[derive(Default)]
pub struct Archive {
    pub units: Vec<Unit>,
    /// The values of `-cclib` and `-ccopt`.
    pub for_linker: Vec<String>,
}

#[derive(Default)]
pub struct Unit {
    pub name: String,
    pub is_forced: bool,
    pub imports: FxHashSet<String>,
}

/// What a `.cmt` or `.cmti` file says of how it was made.
pub struct Annotations {
    pub compiled_as: String,
    pub arguments: Vec<OsString>,
    pub source: Annotated,
}

pub enum Annotated {
    /// The candidate that was compiled.
    File(PathBuf),
    /// None was, so this is the typed tree as source.
    Printed(Vec<u8>),
}

/// What the compiler would tell a rewriter of its own command line.
pub struct Setting<'a> {
    pub folder: &'a Path,
    pub includes: &'a [PathBuf],
    pub opens: &'a [String],
}

impl Reader {
    pub fn archive(&mut self, file: &Path) -> Result<Archive> {
        let mut archive = Archive::default();
        for (key, value) in self.ask("archive", &file.with_extension("cmxa"), Vec::new())? {
            let value = String::from_utf8_lossy(&value).into_owned();
            match (key.as_str(), archive.units.last_mut()) {
                ("unit", _) => archive.units.push(Unit { name: value, ..Unit::default() }),
                ("forced", Some(unit)) => unit.is_forced = true,
                ("import", Some(unit)) => _ = unit.imports.insert(value),
                _ => archive.for_linker.push(value),
            }
        }
        Ok(archive)
    }

    pub fn annotations(&mut self, file: &Path, candidates: &[PathBuf]) -> Result<Annotations> {
        let candidates = candidates.iter().map(|it| ("candidate", bytes_of(it))).collect();
        let (mut compiled_as, mut arguments) = (String::new(), Vec::new());
        let mut source = Annotated::Printed(Vec::new());
        for (key, value) in self.ask("annotations", file, candidates)? {
            match key.as_str() {
                "name" => compiled_as = String::from_utf8_lossy(&value).into(),
                "argument" => arguments.push(OsString::from_vec(value)),
                "file" => source = Annotated::File(OsString::from_vec(value).into()),
                _ => source = Annotated::Printed(value),
            }
        }
        Ok(Annotations { compiled_as, arguments, source })
    }

    /// The literal of the string that is all that a compiled module holds.
    pub fn only_string(&mut self, object: &Path) -> Result<Vec<u8>> {
        self.ask("string", object, Vec::new()).map(into_text)
    }

    /// Gives source or a syntax tree to each of `rewriters`, and prints the result.
    pub fn rewrite(
        &mut self,
        setting: &Setting,
        file: &Path,
        contents: Vec<u8>,
        rewriters: &[OsString],
    ) -> Result<Vec<u8>> {
        let folder = path::absolute(setting.folder).map_err(cannot("read", setting.folder))?;
        let mut request = vec![("contents", contents.as_slice()), ("folder", bytes_of(&folder))];
        request.extend(rewriters.iter().map(|command| ("rewriter", command.as_bytes())));
        request.extend(setting.includes.iter().map(|folder| ("include", bytes_of(folder))));
        request.extend(setting.opens.iter().map(|module| ("open", module.as_bytes())));
        self.ask("rewrite", file, request).map(into_text)
    }

    fn ask<'a>(
        &mut self,
        question: &'a str,
        file: &'a Path,
        mut request: Vec<(&'a str, &'a [u8])>,
    ) -> Result<Reply> {
        request.insert(0, (question, bytes_of(file)));
        let (child, replies) = match &mut self.0 {
            Some(running) => running,
            None => self.0.insert(start()?),
        };
        let requests = child.stdin.as_mut().expect("it is a pipe");
        let reply = send(requests, &request).and_then(|()| receive(replies));
        let why = match reply {
            Ok(reply) if reply.first().is_none_or(|(key, _)| key != "error") => return Ok(reply),
            Ok(reply) => String::from_utf8_lossy(&into_text(reply)).into_owned(),
            Err(_) => "`ocaml` stopped; mlc needs OCaml 5.3, with its compiler-libs".into(),
        };
        Err(format!("cannot read `{}`: {why}", file.display()))
    }
}

/// A program that `--jit` runs must not find that it has a child.
impl Drop for Reader {
    fn drop(&mut self) {
        // Waiting closes the child's input, at which it ends.
        self.0.take().map(|(mut child, _)| child.wait());
    }
}

fn start() -> Result<(Child, BufReader<ChildStdout>)> {
    let mut ocaml = Command::new("ocaml");
    ocaml.args(["-w", "-a", "-I", "+compiler-libs", "ocamlcommon.cma", "-e", SCRIPT]);
    let child = ocaml.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.map_err(|error| tools::cannot_start(&ocaml, error))?;
    let replies = BufReader::new(child.stdout.take().expect("it is a pipe"));
    Ok((child, replies))
}

fn send(pipe: &mut impl Write, request: &[(&str, &[u8])]) -> io::Result<()> {
    for (key, value) in request {
        writeln!(pipe, "{key} {}", value.len())?;
        pipe.write_all(value)?;
    }
    writeln!(pipe)
}

fn receive(pipe: &mut impl BufRead) -> io::Result<Reply> {
    let mut reply = Vec::new();
    loop {
        let line = pipe.lines().next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let Some((key, length)) = line.split_once(' ') else { return Ok(reply) };
        let mut value = Vec::new();
        pipe.take(length.parse().map_err(io::Error::other)?).read_to_end(&mut value)?;
        reply.push((key.into(), value));
    }
}

fn into_text(reply: Reply) -> Vec<u8> {
    reply.into_iter().flat_map(|(_, value)| value).collect()
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_bytes()
}

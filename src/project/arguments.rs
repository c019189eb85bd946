//! Reads a command line for ocamlopt, as dune plans it or as a `.cmt` file records it.

use super::{Preprocessors, Result};
use crate::typing::Flags;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The parts of a command line that decide what the program does.
#[derive(Clone, Default)]
pub struct Arguments {
    pub flags: Flags,
    pub preprocessors: Preprocessors,
    /// The file that is compiled, if one is.
    pub source: Option<PathBuf>,
    /// The modules, archives and C objects that are linked, in order.
    pub inputs: Vec<PathBuf>,
    pub includes: Vec<PathBuf>,
    /// The values of `-cclib` and `-ccopt`.
    pub for_linker: Vec<String>,
    pub links_all: bool,
}

impl Arguments {
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a OsStr>) -> Result<Self> {
        let (mut parsed, mut words) = (Self::default(), words.into_iter());
        while let Some(word) = words.next() {
            let mut value = || words.next().unwrap_or_default();
            let text = |value: &OsStr| value.to_string_lossy().into_owned();
            match word.to_str().unwrap_or_default() {
                "-open" => parsed.flags.opens.push(text(value())),
                "-keywords" => parsed.flags.keywords = text(value()).parse()?,
                "-noassert" => parsed.flags.skips_assertions = true,
                "-no-strict-formats" => parsed.flags.has_lenient_formats = true,
                "-strict-formats" => parsed.flags.has_lenient_formats = false,
                "-rectypes" => parsed.flags.allows_recursive_types = true,
                "-nolabels" => parsed.flags.ignores_labels = true,
                "-labels" => parsed.flags.ignores_labels = false,
                "-no-alias-deps" => parsed.flags.allows_absent_aliases = true,
                "-pp" => parsed.preprocessors.filter = Some(OsString::from(value())),
                "-ppx" => parsed.preprocessors.rewriters.push(value().into()),
                "-impl" | "-intf" => parsed.source = Some(value().into()),
                "-I" | "-H" => parsed.includes.push(value().into()),
                "-cclib" | "-ccopt" => parsed.for_linker.push(text(value())),
                "-linkall" => parsed.links_all = true,
                "-o" | "-cmi-file" => _ = value(),
                _ => match Path::new(word).extension().and_then(OsStr::to_str) {
                    Some("ml" | "mli") => parsed.source = Some(word.into()),
                    Some("cmx" | "cmo" | "cmxa" | "cma" | "o" | "a" | "so") => {
                        parsed.inputs.push(word.into())
                    }
                    _ => {}
                },
            }
        }
        Ok(parsed)
    }
}

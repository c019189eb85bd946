//! The modules that are made from lexers and grammars.

use super::error::{Result, cannot};
use super::inputs::Inputs;
use super::output;
use super::scratch::Scratch;
use crate::files::{entries, folder_of, has_extension, module_name, read_source};
use crate::project::generators::{Generated, Generator, Yacc};
use crate::source::{FileId, Sources};
use crate::typing::{self, Unit};
use memchr::memmem;
use std::path::{Path, PathBuf};

pub fn is_generator_input(path: &Path) -> bool {
    has_extension(path, &["mll", "mly"])
}

impl Inputs {
    /// The implementation that `path` gives, and any interface.
    pub(super) fn generate(
        &mut self,
        path: &Path,
        sources: &mut Sources,
    ) -> Result<(FileId, Option<FileId>)> {
        if self.generating.iter().any(|other| other == path) {
            return Err(format!("`{}` needs a module that needs it", path.display()).into());
        }
        // A missing file is for mlc to report, in its own words.
        read_source(path)?;
        self.read.push(path.into());
        let parent = std::env::temp_dir();
        // The signals of a program that runs under --jit are not mlc's to watch.
        let scratch =
            if self.options.jit { Scratch::unwatched(&parent) } else { Scratch::new(&parent) };
        let scratch = scratch.map_err(cannot("write", &parent))?;
        let generator = Generator::new(path, scratch.path());

        self.generating.push(path.into());
        let generated = match has_extension(path, &["mll"]) {
            true => generator.ocamllex()?,
            false => self.generate_parser(path, &generator, sources)?,
        };
        self.generating.pop();
        if !self.options.warning_policy().is_silent() && !generated.remarks.is_empty() {
            output::report(&generated.remarks);
        }
        let mut add = |extension, bytes: Vec<u8>| {
            sources.add(path.with_extension(extension).display().to_string(), bytes.into(), false)
        };
        Ok((add("ml", generated.implementation), generated.interface.map(|it| add("mli", it))))
    }

    fn generate_parser(
        &mut self,
        path: &Path,
        generator: &Generator,
        sources: &mut Sources,
    ) -> Result<Generated> {
        let chosen =
            self.options.yacc.or_else(|| self.expects_menhir(path).then_some(Yacc::Menhir));
        if chosen != Some(Yacc::Menhir)
            && let Some(generated) = generator.ocamlyacc(chosen.is_some())?
        {
            return Ok(generated);
        }
        let name = path.with_extension("ml").display().to_string();
        let implementation = sources.add(name, generator.menhir_query()?.into(), false);
        let flags = self.flags.clone();
        let query = Unit { name: module_name(path).into(), implementation, interface: None, flags };
        self.units.insert(implementation, (path.into(), query.clone()));
        let options = typing::Options { print_signatures: true, ..Default::default() };
        let checked = typing::check(&[query], sources, self, options)?;
        Ok(generator.menhir_with(&checked.signatures)?)
    }

    /// Both generators take a plain grammar, but only menhir's parser has the exception `Error`.
    fn expects_menhir(&self, grammar: &Path) -> bool {
        let mention = format!("{}.Error", module_name(grammar));
        let is_source = |file: &PathBuf| has_extension(file, &["ml", "mll"]);
        let beside = entries(folder_of(grammar)).into_iter().filter(is_source);
        let listed = self.implementations.iter().filter(|file| is_source(file)).cloned();
        let mut texts =
            beside.chain(listed).filter(|file| file.is_file()).flat_map(|it| read_source(&it));
        texts.any(|text| memmem::find(&text, mention.as_bytes()).is_some())
    }
}

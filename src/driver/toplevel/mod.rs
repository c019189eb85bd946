//! The toplevel: reads a phrase, compiles it as a program of its own, runs it and prints the result.
//!
//! docs/toplevel.md shows how the phrases share their values.

mod directives;
mod input;
mod run;

use super::inputs::Inputs;
use super::pipeline::Pipeline;
use super::{Error, Result, output, progress};
use crate::diagnostic::Policy;
use crate::llvm::jit::Jit;
use crate::llvm::jit::toplevel::{Machine, Outcome, Request};
use crate::llvm::target::Target;
use crate::source::{FileId, Sources};
use crate::specialise::History;
use crate::syntax::{self, ast};
use crate::typing::{Contents, Limits, Session};
use directives::Listing;
use input::{Input, Line};
use std::any::Any;
use std::ops::Range;

/// What OCaml's toplevel calls its input.
const INPUT_NAME: &str = "//toplevel//";

/// It runs once a phrase has used `Format`, whose output must come before each answer too.
const FLUSH_FORMAT: &str = "let () = Mlc_toplevel.flush_formatters := fun () ->
    Format.pp_print_flush (Format.get_std_formatter ()) ();
    Format.pp_print_flush (Format.get_err_formatter ()) ()";

struct Toplevel<'a> {
    pipeline: Pipeline<'a>,
    session: Session<'a>,
    history: History,
    machine: Machine,
    target: Target,
    /// How many phrases have been compiled.
    count: usize,
    /// How many of the C files and libraries have been loaded.
    loaded_files: usize,
    loaded_libraries: usize,
    flushes_format: bool,
    policy: Policy,
    /// What is shown of each phrase before it runs.
    listing: Option<Listing>,
    limits: Limits,
    /// How many `#use`s are under way.
    nesting: usize,
}

/// Why the rest of a phrase, or of a file that is being used, does not run.
enum Stop {
    Error(Error),
    /// The exception has been reported.
    Raised,
    Exit(i32),
}

type Step<T = ()> = std::result::Result<T, Stop>;

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// Returns the exit status.
pub fn run(pipeline: &mut Pipeline) -> Result<i32> {
    progress::finish();
    let mut options = pipeline.options.clone();
    (options.jit, options.uniform, options.debug) = (true, true, false);
    let options = &options;
    let target = Target::new(None, options.cpu.as_deref().or(Some("native")))?;
    let (mut sources, mut inputs) = (Sources::default(), Inputs::new(options)?);
    let start = sources.add(INPUT_NAME.into(), Vec::new().into(), false);
    let (unit, files) = (inputs.add_phrase(start, &sources)?, inputs.take_listed());
    let arguments = std::iter::once("mlc".into()).chain(options.arguments.iter().cloned());
    let machine = Machine::new(Jit::new()?, &arguments.collect::<Vec<_>>());
    let session = match Session::new(unit, &mut sources, &mut inputs) {
        Ok(session) => session,
        Err(error) => {
            pipeline.sources = sources;
            return Err(error.into());
        }
    };
    let mut toplevel = Toplevel {
        pipeline: Pipeline::new(options),
        session,
        history: History::default(),
        machine,
        target,
        count: 0,
        loaded_files: 0,
        loaded_libraries: 0,
        flushes_format: false,
        policy: options.warning_policy(),
        listing: None,
        limits: Limits { depth: 100, length: 300 },
        nesting: 0,
    };
    let started = toplevel.start();
    if started.is_err() {
        return Ok(toplevel.survive(started).unwrap_or(1));
    }
    let mut input = Input::new();
    if input.is_terminal() {
        let version = env!("CARGO_PKG_VERSION");
        output::print(
            format!("mlc {version}. End each phrase with ;; and try #help;;\n\n").as_bytes(),
        )?;
    }
    let used = files.iter().try_for_each(|file| toplevel.use_file(file));
    Ok(toplevel.survive(used).unwrap_or_else(|| toplevel.converse(&mut input)))
}

impl<'a> Toplevel<'a> {
    fn converse(&mut self, input: &mut Input) -> i32 {
        loop {
            let step = match input.next_phrase(|| self.read_line()) {
                Some(text) => self.add_source(INPUT_NAME, text).and_then(|it| self.obey(it, false)),
                None => self.quit(),
            };
            if let Some(status) = self.survive(step) {
                return status;
            }
        }
    }

    /// Reports an error. Returns a status if the session is over.
    fn survive(&mut self, step: Step) -> Option<i32> {
        match step {
            Ok(()) | Err(Stop::Raised) => {}
            Err(Stop::Exit(status)) => return Some(status),
            Err(Stop::Error(Error::Command(sentence))) => self.pipeline.report_sentence(&sentence),
            Err(Stop::Error(Error::Program(diagnostic))) => {
                self.with_pipeline(|pipeline, _| pipeline.report(&diagnostic));
                self.inputs().forget(diagnostic.place().file);
            }
        }
        None
    }

    fn quit(&mut self) -> Step {
        Err(Stop::Exit(match self.machine.ask(Request::Quit) {
            Outcome::Finished => 0,
            Outcome::Raised => 2,
            Outcome::Exited(status) => status,
        }))
    }

    fn read_line(&mut self) -> Line {
        let outcome = self.machine.ask(Request::ReadLine);
        match (outcome, self.last_text()) {
            (Outcome::Finished, Some(line)) => Line::Text(line),
            (Outcome::Raised, _) if self.was_interrupted() => Line::Interrupted,
            _ => Line::End,
        }
    }

    /// The `string option` that the library handed over last.
    fn last_text(&self) -> Option<Vec<u8>> {
        let look = |word| self.machine.look(word, &[]);
        let Contents::Block(_, &[text]) = look(*self.machine.shown().last()?) else { return None };
        if let Contents::String(bytes) = look(text) { Some(bytes.into()) } else { None }
    }

    fn was_interrupted(&self) -> bool {
        let exception = self.machine.shown().last().map(|&it| self.machine.look(it, &[]));
        matches!(exception, Some(Contents::Extension(b"Stdlib.Sys.Break", ..)))
    }

    fn add_source(&mut self, name: &str, text: Vec<u8>) -> Step<FileId> {
        let (sources, inputs) = self.sources_and_inputs();
        let file = sources.add(name.into(), text.into(), false);
        inputs.add_phrase(file, sources)?;
        Ok(file)
    }

    /// Runs the directives and the code of a file, in order. As in OCaml, each definition of a file
    /// that `is_used` is a phrase of its own.
    fn obey(&mut self, file: FileId, is_used: bool) -> Step {
        let text = self.session.sources().file(file).bytes.clone();
        let mut start = 0;
        for (range, directive) in syntax::directives(file, &text) {
            self.run_code(file, start..range.start, is_used)?;
            self.directive(directive?)?;
            start = range.end;
        }
        self.run_code(file, start..text.len(), is_used)?;
        // What is typed is one structure, so `[@@@warning]` holds from now on.
        let regions = syntax::warning_regions(file, &text).into_iter();
        for region in regions.filter(|it| !is_used && it.bytes.end == u32::MAX) {
            self.policy.apply(region.aspect, &region.setting);
        }
        Ok(())
    }

    fn run_code(&mut self, file: FileId, range: Range<usize>, is_used: bool) -> Step {
        let items = self.parse(file, range)?;
        let phrase_size = if is_used { 1 } else { items.len().max(1) };
        items.chunks(phrase_size).try_for_each(|phrase| self.evaluate(phrase))
    }

    /// What comes before the range is blanked, so that each place is the file's own.
    fn parse(&mut self, file: FileId, range: Range<usize>) -> Step<ast::Structure> {
        let mut text = self.session.sources().file(file).bytes[..range.end].to_vec();
        text[..range.start].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
        let keywords = self.pipeline.options.keywords.clone().unwrap_or_default();
        Ok(syntax::parse_structure(file, &text, &keywords)?)
    }

    /// The session keeps the sources, and lends them for `work`.
    fn with_pipeline<T>(&mut self, work: impl FnOnce(&mut Pipeline<'a>, Lent) -> T) -> T {
        std::mem::swap(&mut self.pipeline.sources, self.session.sources());
        let (program, history) = (self.session.program(), &mut self.history);
        let result = work(&mut self.pipeline, Lent { program, history, target: &self.target });
        std::mem::swap(&mut self.pipeline.sources, self.session.sources());
        result
    }

    fn sources_and_inputs(&mut self) -> (&mut Sources, &mut Inputs) {
        let (sources, loader) = self.session.sources_and_loader();
        (sources, (loader as &mut dyn Any).downcast_mut().expect("the inputs are the loader"))
    }

    fn inputs(&mut self) -> &mut Inputs {
        self.sources_and_inputs().1
    }
}

/// What the pipeline needs besides the sources.
struct Lent<'t> {
    program: &'t crate::core::Program,
    history: &'t mut History,
    target: &'t Target,
}

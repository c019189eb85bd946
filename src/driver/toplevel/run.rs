//! One phrase, from its syntax tree to its answer.

use super::directives::Listing;
use super::{FLUSH_FORMAT, INPUT_NAME, Lent, Step, Stop, Toplevel};
use crate::driver::externals::Externals;
use crate::driver::pipeline::Pipeline;
use crate::driver::selection::Selection;
use crate::driver::{Phases, Result, jit, output};
use crate::llvm::jit::toplevel::{Machine, Outcome, Request};
use crate::syntax::ast;
use crate::typing::{Contents, Heap, Limits, Phrase, Word};
use crate::{llvm, opt, specialise};

/// The running program's memory, as the printer of values wants it.
struct Memory<'t> {
    machine: &'t Machine,
    history: &'t specialise::History,
    limits: Limits,
}

impl Heap for Memory<'_> {
    fn look(&self, word: Word) -> Contents<'_> {
        self.machine.look(word, &self.history.extensions)
    }

    fn look_at_extension(&self, word: Word) -> Contents<'_> {
        self.machine.look_at_extension(word, &self.history.extensions)
    }

    fn limits(&self) -> Limits {
        self.limits
    }
}

impl Toplevel<'_> {
    /// The first phrase does nothing itself, but sets up the library.
    pub(super) fn start(&mut self) -> Step {
        self.run_quietly("let () = ()")
    }

    fn run_quietly(&mut self, text: &str) -> Step {
        let file = self.add_source(INPUT_NAME, text.into())?;
        let items = self.parse(file, 0..text.len())?;
        let mut phrase = self.session.check(&items, false)?;
        let listing = self.listing.take();
        let outcome = self.run(&mut phrase);
        self.listing = listing;
        // It defines nothing.
        self.session.reject(phrase);
        outcome
    }

    pub(super) fn evaluate(&mut self, items: &[ast::Item]) -> Step {
        self.pipeline.phases = Phases::starting_with("parse and type");
        let mut phrase = self.session.check(items, self.listing.is_some())?;
        let policy = self.policy;
        self.with_pipeline(|pipeline, _| pipeline.report_warnings(&phrase.warnings, policy))?;
        self.prepare()?;
        if let Err(stop) = self.run(&mut phrase) {
            self.session.reject(phrase);
            return Err(stop);
        }
        self.pipeline.phases.enter("print");
        let memory = Memory { machine: &self.machine, history: &self.history, limits: self.limits };
        let answer = self.session.answer(&phrase, self.machine.shown(), &memory);
        self.session.accept(phrase);
        output::print(answer?.as_bytes())?;
        if self.pipeline.options.time {
            let phases =
                std::mem::replace(&mut self.pipeline.phases, Phases::starting_with("read"));
            output::report(&phases.into_table());
        }
        Ok(())
    }

    /// Runs what a phrase has turned out to need: the files that it names, and a way to flush `Format`.
    fn prepare(&mut self) -> Step {
        let mut files = self.session.new_files();
        let outcome = self.run(&mut files);
        if outcome.is_ok() {
            self.session.accept(files)
        } else {
            self.session.reject(files)
        }
        outcome?;
        if self.session.uses_library("Format") && !std::mem::replace(&mut self.flushes_format, true)
        {
            self.run_quietly(FLUSH_FORMAT)?;
        }
        Ok(())
    }

    /// Leaves the phrase staged in the session.
    fn run(&mut self, phrase: &mut Phrase) -> Step {
        let is_inert = phrase.is_inert();
        self.session.stage(phrase);
        if is_inert {
            return Ok(());
        }
        let (start, number, listing) = (phrase.start, self.count, self.listing);
        let object =
            self.with_pipeline(|it, lent| it.compile_phrase(lent, start, number, listing))?;
        self.count += 1;
        self.pipeline.phases.enter("load");
        self.load_c_libraries()?;
        self.machine.jit.add_program(&[object])?;
        self.pipeline.phases.enter("run");
        let outcome = self.machine.run(&llvm::phrase_symbol(number));
        let outcome = outcome.map_err(|why| Externals(self.session.externals()).explain(why))?;
        self.history.note_run(outcome == Outcome::Finished, |place| self.machine.is_filled(place));
        match outcome {
            Outcome::Finished => self.ask(Request::Flush).map(drop),
            Outcome::Raised => self.report_exception(),
            Outcome::Exited(status) => Err(Stop::Exit(status)),
        }
    }

    /// Returns whether the library finished. Its own exception is of no interest.
    fn ask(&mut self, request: Request) -> Step<bool> {
        match self.machine.ask(request) {
            Outcome::Exited(status) => Err(Stop::Exit(status)),
            outcome => Ok(outcome == Outcome::Finished),
        }
    }

    fn report_exception(&mut self) -> Step {
        let position = self.machine.shown().len() - 1;
        let description = self.ask(Request::Describe)?.then(|| self.last_text()).flatten();
        let description = description.map(|text| String::from_utf8_lossy(&text).into_owned());
        self.ask(Request::Flush)?;
        let memory = Memory { machine: &self.machine, history: &self.history, limits: self.limits };
        let exception = self.machine.shown()[position];
        output::print(
            self.session.complain(exception, description.as_deref(), &memory).as_bytes(),
        )?;
        Err(Stop::Raised)
    }

    /// Those of the command line, and of the packages so far.
    fn load_c_libraries(&mut self) -> Result<()> {
        let (files, libraries) = (self.loaded_files, self.loaded_libraries);
        let inputs = self.inputs();
        inputs.add_c_libraries();
        let (native, options) = (inputs.native.clone(), inputs.options.clone());
        (self.loaded_files, self.loaded_libraries) = (native.len(), options.libraries.len());
        let (libraries, folders) = (&options.libraries[libraries..], &options.library_folders);
        jit::add_c_code(&mut self.machine.jit, &native[files..], libraries, folders)
    }
}

impl Pipeline<'_> {
    /// The object file of the statements from `start` on, which become the phrase of this `number`.
    fn compile_phrase(
        &mut self,
        Lent { program, history, target }: Lent,
        start: usize,
        number: usize,
        listing: Option<Listing>,
    ) -> Result<Vec<u8>> {
        let list = |wanted, text: &dyn Fn() -> String| match listing == Some(wanted) {
            true => output::print(text().as_bytes()),
            false => Ok(()),
        };
        self.phases.enter("specialise");
        let phrase = specialise::Phrase { history, start };
        let mut specialised = specialise::specialise_phrase(program, &self.sources, phrase)?;
        let mut program = self.lower(&mut specialised)?;
        program.mark_as_phrase(number);
        list(Listing::Knf, &|| self.selection().ir(&program))?;
        self.run_passes(opt::optimise, &mut program);
        list(Listing::Opt, &|| self.selection().ir(&program))?;
        self.run_passes(opt::convert_closures, &mut program);
        list(Listing::Closure, &|| self.selection().ir(&program))?;
        let finish = |code: &llvm::Code, _: Selection| {
            list(Listing::Llvm, &|| code.listing(None))?;
            list(Listing::Asm, &|| without_stack_maps(code.assembly(None)))?;
            Ok(code.object())
        };
        self.translate(&program, target, finish)?.remove(0)
    }
}

fn without_stack_maps(mut assembly: String) -> String {
    assembly.truncate(assembly.find("\t.section\t.llvm_stackmaps").unwrap_or(assembly.len()));
    assembly
}

//! The order of the compiler's stages, and where each kind of command stops.

use super::c_compiler::CCompiler;
use super::externals::{self, Externals};
use super::inputs::Inputs;
use super::options::Emit;
use super::origins::Origins;
use super::output::{self, Output};
use super::selection::{Heading, Selection};
use super::{Error, Options, Phases, Result, cores, dependencies, jit, profile, progress};
use crate::explain::{Earlier, Evidence, explain};
use crate::llvm::{Backend, Code, target::Target};
use crate::source::Sources;
use crate::{core, ir, llvm, lower, opt, specialise, syntax, typing};
use std::mem::ManuallyDrop;

/// What `--print-after` calls the step that makes the IR.
const LOWER: &str = "lower";

/// What `--list-passes` prints.
pub fn list_passes() -> String {
    let lower = (LOWER, None, "Turns the specialised program into K-normal form");
    let passes = opt::PASSES.iter().map(|pass| (pass.name, pass.level, pass.summary));
    let row = |(name, level, summary): (&str, Option<u8>, &str)| {
        let level = level.map_or("always".into(), |level| format!("-O{level}"));
        format!("{name:<20}{level:<8}{summary}\n")
    };
    std::iter::once(lower).chain(passes).map(row).collect()
}

pub struct Pipeline<'a> {
    pub options: &'a Options,
    pub sources: Sources,
    pub origins: Origins,
    pub phases: Phases,
    /// What `--print-after` last saw.
    pub last_printed: String,
}

impl<'a> Pipeline<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (sources, origins, last_printed) = Default::default();
        Self { options, sources, origins, phases: Phases::starting_with("read"), last_printed }
    }

    /// Returns the exit status.
    pub fn run(&mut self) -> Result<i32> {
        let (options, emit) = (self.options, self.options.emit());
        self.check_pass_names()?;
        let cpu = options.cpu.as_deref().or(options.jit.then_some("native"));
        let target = Target::new(options.target.as_deref(), cpu)?;
        let mut inputs = Inputs::new(options)?;
        if !inputs.has_source() {
            return self.link_objects(&target, &mut inputs);
        }

        let units = inputs.read_units(&mut self.sources)?;
        if emit == Some(Emit::Ast) {
            return self.write_definitions(self.print_syntax(&units)?, Heading::Syntax, &inputs);
        }
        if !options.check && !matches!(emit, Some(Emit::Types | Emit::Typed)) {
            inputs.add_c_libraries();
            inputs.read_native(options, &target)?;
        }
        // If the process stops here, its exit frees this faster than dropping would.
        let checked = ManuallyDrop::new(self.check(&units, &mut inputs)?);
        match emit {
            Some(Emit::Types) => {
                return self.write_definitions(
                    checked.signatures.clone(),
                    Heading::Signature,
                    &inputs,
                );
            }
            Some(Emit::Typed) => {
                let text = core::print_statements(&checked.program, &checked.program.statements);
                return self.write_definitions(text, Heading::Typed, &inputs);
            }
            _ if options.check => return Ok(0),
            _ if options.dependencies => {
                let target = options.output.clone().unwrap_or_else(|| inputs.default_output(""));
                return output::print(&dependencies::rules(&target, &inputs.read)).map(|()| 0);
            }
            _ => {}
        }

        inputs.finish_reading();
        self.compile(ManuallyDrop::into_inner(checked), &target, &inputs)
    }

    /// The stages after type checking. Each form of the program is freed once the next is made,
    /// since together they would take twice the memory.
    fn compile(
        &mut self,
        checked: typing::Checked,
        target: &Target,
        inputs: &Inputs,
    ) -> Result<i32> {
        let (options, emit) = (self.options, self.options.emit());
        let typing::Checked { program: typed, externals, .. } = checked;
        let (externals, unwritten) = (Externals(&externals), self.selection().unwritten(&typed));

        self.phases.enter("specialise");
        let mut specialised = specialise::specialise(&typed, &self.sources, options.uniform)?;
        drop(typed);
        if emit == Some(Emit::Specialised) {
            self.selection().check_names(&unwritten, &ir::Program::default())?;
            let text = core::print_statements(&specialised, &specialised.statements);
            return self.write_definitions(text, Heading::Specialised, inputs);
        }

        let mut program = ManuallyDrop::new(self.lower(&mut specialised)?);
        let mut earlier =
            options.explain.then_some(specialised).map(|it| Earlier::new(it, &program));
        if emit != Some(Emit::Knf) {
            self.run_passes(opt::optimise, &mut program);
        }
        if let Some(earlier) = &mut earlier {
            earlier.see_closures(&program);
        }
        if !matches!(emit, Some(Emit::Knf | Emit::Opt)) {
            self.run_passes(opt::convert_closures, &mut program);
        }
        self.selection().check_names(&unwritten, &program)?;
        if matches!(emit, Some(Emit::Knf | Emit::Opt | Emit::Closure)) {
            return self.write_text(&self.selection().ir(&program), inputs);
        }

        profile::apply(&mut program, options)?;
        opt::add_backtrace_table(&mut program, &self.sources);
        if let Some(earlier) = earlier {
            return self.explain(&program, earlier, target, inputs);
        }
        let text = match emit {
            Some(Emit::Llvm) => {
                self.translate(&program, target, |code, it| it.llvm(code, &program))?
            }
            Some(Emit::Asm) => {
                self.translate(&program, target, |code, it| it.assembly(code, &program))?
            }
            _ if options.jit => return self.execute(&program, target, externals, inputs),
            _ => return self.build(&program, target, externals, inputs),
        };
        self.write_text(&text.concat(), inputs)
    }

    fn explain(
        &mut self,
        program: &ir::Program,
        earlier: Earlier,
        target: &Target,
        inputs: &Inputs,
    ) -> Result<i32> {
        let from_llvm = self.translate(program, target, |code, _| code.remarks())?.concat();
        let (sources, level) = (&self.sources, self.options.level);
        let mut notes = explain(&Evidence { sources, earlier, level, program, from_llvm });
        notes.retain(|note| self.selection().covers(program, note));
        self.write_notes(&notes, inputs)
    }

    fn check_pass_names(&self) -> Result<()> {
        let printed = self.options.print_after.iter().filter(|it| *it != "all" && *it != LOWER);
        let mut named = printed.chain(&self.options.disable_pass);
        match named.find(|name| opt::PASSES.iter().all(|pass| pass.name != *name)) {
            Some(name) => {
                Err(format!("there is no pass `{name}`; --list-passes names them").into())
            }
            None => Ok(()),
        }
    }

    fn print_syntax(&self, units: &[typing::Unit]) -> Result<String> {
        let print = |unit: &typing::Unit| {
            let source = &self.sources.file(unit.implementation).bytes;
            let tree = syntax::parse_structure(unit.implementation, source, &unit.flags.keywords)?;
            Ok(syntax::print_structure(&tree))
        };
        units.iter().map(print).collect()
    }

    fn check(&mut self, units: &[typing::Unit], inputs: &mut Inputs) -> Result<typing::Checked> {
        self.phases.enter("parse and type");
        let options = typing::Options {
            implicit_externals: inputs.has_own_native() || !self.options.libraries.is_empty(),
            check_whole_library: self.options.check_library,
            print_signatures: self.options.emit() == Some(Emit::Types),
        };
        let checked = typing::check(units, &mut self.sources, inputs, options)?;
        if self.options.verify_ir
            && let Err(fault) = core::verify(&checked.program)
        {
            panic!("the typed core is ill-formed: {fault}");
        }
        self.report_warnings(&checked.warnings, self.options.warning_policy())?;
        Ok(checked)
    }

    pub(super) fn lower(&mut self, specialised: &mut specialise::Program) -> Result<ir::Program> {
        self.phases.enter(LOWER);
        let options = lower::Options {
            is_open_world: self.options.uniform,
            bounds_checks: !self.options.unchecked,
            is_traced: self.options.debug,
            keeps_remarks: self.options.explain || !self.options.functions.is_empty(),
            watches: self.options.debug && self.options.level == 0,
        };
        let program = lower::lower(specialised, &self.sources, &options)?;
        self.print_after(LOWER, &program);
        Ok(program)
    }

    pub(super) fn run_passes(
        &mut self,
        passes: fn(&mut ir::Program, &opt::Options, opt::Observer),
        program: &mut ir::Program,
    ) {
        let options = opt::Options {
            level: self.options.level,
            inline: self.options.inline,
            iterations: self.options.iterations,
            disabled: self.options.disable_pass.clone(),
            verify: self.options.verify_ir,
            as_large: self.options.as_large,
        };
        passes(program, &options, &mut |moment, pass, program| match moment {
            opt::Moment::Before => self.phases.enter(pass),
            opt::Moment::After => self.print_after(pass, program),
        });
    }

    fn print_after(&mut self, pass: &str, program: &ir::Program) {
        let is_named = |name: &str| self.options.print_after.iter().any(|it| it == name);
        if is_named(pass) || is_named("all") {
            let listing = self.selection().ir(program);
            if is_named(pass) || listing != self.last_printed {
                output::report(&format!("(* after {pass} *)\n{listing}"));
            }
            self.last_printed = listing;
        }
    }

    pub(super) fn selection(&self) -> Selection<'_> {
        Selection { names: &self.options.functions, sources: &self.sources }
    }

    /// Returns what `finish` makes of each part of the program.
    pub(super) fn translate<T: Send>(
        &mut self,
        program: &ir::Program,
        target: &Target,
        finish: impl Fn(&Code, Selection) -> T + Sync,
    ) -> Result<Vec<T>> {
        let is_listed = matches!(self.options.emit(), Some(Emit::Llvm | Emit::Asm))
            || self.options.keep_assembly
            || self.options.dump_code;
        // It takes a linker to make one object file of several.
        let cannot_join = self.options.emit() == Some(Emit::Obj) && !target.is_host();
        let options = llvm::Options {
            level: self.options.level,
            debug: self.options.debug,
            is_jit: self.options.jit,
            is_one_part: is_listed || cannot_join,
            as_large: self.options.as_large,
            quotes_source: matches!(self.options.emit(), Some(Emit::Llvm | Emit::Asm)),
            explains: self.options.explain,
            verify: self.options.verify_ir,
        };
        self.phases.enter("emit LLVM IR");
        let backend = ManuallyDrop::new(Backend::new(program, &self.sources, target, options));
        backend.check_limits()?;
        let selection = Selection { names: &self.options.functions, sources: &self.sources };
        Ok(cores::translate(&backend, &mut self.phases, |code| finish(code, selection)))
    }

    /// Writes an object file or an executable.
    fn build(
        &mut self,
        program: &ir::Program,
        target: &Target,
        externals: Externals,
        inputs: &Inputs,
    ) -> Result<i32> {
        let is_object = self.options.emit() == Some(Emit::Obj);
        let output = self.output(if is_object { "o" } else { "" }, inputs)?;
        let keeps_assembly = self.options.keep_assembly;
        let parts = self.translate(program, target, |code, selection| {
            (keeps_assembly.then(|| selection.assembly(code, program)), code.object())
        })?;
        let (listings, objects): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        if let Some(listing) = &listings[0] {
            Output::new(inputs.default_output("s"), &inputs.read)?.write(listing.as_bytes())?;
        }
        let note = externals.note_for_link();
        if let ([object], true) = (&objects[..], is_object) {
            return output.write(&[object, note.as_bytes()].concat()).map(|()| 0);
        }
        self.phases.enter("link");
        let linker = CCompiler::new(target, &inputs.options)?;
        match is_object {
            true => linker.join(&objects, &note, &output)?,
            false => linker.link(&objects, externals, &inputs.native, &output)?,
        }
        Ok(0)
    }

    /// Makes an executable from the result of an earlier `mlc -c`.
    fn link_objects(&mut self, target: &Target, inputs: &mut Inputs) -> Result<i32> {
        if self.options.jit
            || self.options.check
            || self.options.explain
            || self.options.dependencies
            || self.options.emit().is_some()
        {
            return Err(Error::no_source());
        }
        self.phases.enter("link");
        let (linker, output) = (CCompiler::new(target, self.options)?, self.output("", inputs)?);
        inputs.read_native(self.options, target)?;
        inputs.native.iter().try_for_each(|file| externals::check_presumptions(file, inputs))?;
        linker.link(&[], Externals::default(), &inputs.native, &output)?;
        Ok(0)
    }

    fn execute(
        &mut self,
        program: &ir::Program,
        target: &Target,
        externals: Externals,
        inputs: &Inputs,
    ) -> Result<i32> {
        let dumps_code = self.options.dump_code;
        let parts = self.translate(program, target, |code, selection| {
            (dumps_code.then(|| selection.export(code, program)), code.object())
        })?;
        let (listed, objects): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        self.phases.enter("load");
        let loaded = jit::load(&objects, externals, inputs, &inputs.options)?;
        if let Some((absences, functions)) = &listed[0] {
            output::report(&format!("{absences}{}", loaded.list_code(&objects[0], functions)?));
        }
        progress::finish();
        self.phases.enter("run");
        Ok(loaded.run(&jit::arguments(inputs, self.options))?)
    }
}

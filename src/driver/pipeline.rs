//! The order of the compiler's stages, and where each kind of command stops.

use super::inputs::Inputs;
use super::options::Emit;
use super::output::{self, Output};
use super::{Options, Phases, Result};
use crate::diagnostic::{Diagnostic, render};
use crate::source::Sources;
use crate::{syntax, typing};

pub struct Pipeline<'a> {
    pub options: &'a Options,
    pub sources: Sources,
    pub phases: Phases,
}

impl Pipeline<'_> {
    /// Returns the exit status.
    pub fn run(&mut self) -> Result<i32> {
        let options = self.options;
        let emit = options.emit();
        let mut inputs = Inputs::new(options)?;
        let units = inputs.read_units(&mut self.sources)?;
        if emit == Some(Emit::Ast) {
            return self.write_text(&self.print_syntax(&units)?, &inputs);
        }
        let checked = self.check(&units, &mut inputs)?;
        match emit {
            Some(Emit::Types) => return self.write_text(&checked.signatures, &inputs),
            Some(Emit::Typed) => {
                return self.write_text(&typing::print_program(&checked.program), &inputs);
            }
            _ if options.check => return Ok(0),
            _ => {}
        }
        Err("code generation is not written yet".to_string().into())
    }

    fn print_syntax(&self, units: &[typing::Unit]) -> Result<String> {
        let print = |unit: &typing::Unit| {
            let source = &self.sources.file(unit.implementation).bytes;
            Ok(syntax::print_structure(&syntax::parse_structure(unit.implementation, source)?))
        };
        units.iter().map(print).collect()
    }

    fn check(&mut self, units: &[typing::Unit], inputs: &mut Inputs) -> Result<typing::Checked> {
        self.phases.enter("parse and type");
        let options = typing::Options {
            implicit_externals: !inputs.native.is_empty() || !self.options.libraries.is_empty(),
            check_whole_library: self.options.check_library,
            print_signatures: self.options.emit() == Some(Emit::Types),
        };
        let checked = typing::check(units, &mut self.sources, inputs, options)?;
        if self.options.shows_warnings() {
            checked.warnings.iter().for_each(|warning| self.report(warning));
        }
        Ok(checked)
    }

    fn write_text(&self, text: &str, inputs: &Inputs) -> Result<i32> {
        match &self.options.output {
            Some(path) if path != "-" => {
                Output::new(path.clone(), inputs)?.write(text.as_bytes())?
            }
            _ => output::print(text.as_bytes())?,
        }
        Ok(0)
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let colour = supports_color::on(supports_color::Stream::Stderr).is_some();
        output::report(&render(diagnostic, &self.sources, self.options.error_format, colour));
    }
}

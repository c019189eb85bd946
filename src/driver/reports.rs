//! Where the pipeline's listings, notes and errors are written.

use super::Result;
use super::inputs::Inputs;
use super::output::{self, Output};
use super::pipeline::Pipeline;
use super::selection::Heading;
use crate::diagnostic::{Diagnostic, Format, render};

impl Pipeline<'_> {
    pub(super) fn write_definitions(
        &self,
        text: String,
        heading: Heading,
        inputs: &Inputs,
    ) -> Result<i32> {
        self.write_text(&self.selection().definitions(text, heading)?, inputs)
    }

    pub(super) fn write_notes(&mut self, notes: &[Diagnostic], inputs: &Inputs) -> Result<i32> {
        if notes.is_empty() && self.options.error_format != Format::Json {
            output::report("mlc: there is no check, allocation, call or loop to explain");
        }
        let colour = self.options.output.is_none()
            && supports_color::on(supports_color::Stream::Stdout).is_some();
        let text: String = notes.iter().map(|note| self.render(note, colour)).collect();
        self.write_text(&text, inputs)
    }

    pub(super) fn output(&self, extension: &str, inputs: &Inputs) -> Result<Output> {
        let path = match &self.options.output {
            Some(path) if path == "-" => "/dev/stdout".into(),
            Some(path) => path.clone(),
            None => inputs.default_output(extension),
        };
        Output::new(path, &inputs.read)
    }

    pub(super) fn write_text(&self, text: &str, inputs: &Inputs) -> Result<i32> {
        match &self.options.output {
            Some(path) if path != "-" => {
                Output::new(path.clone(), &inputs.read)?.write(text.as_bytes())?
            }
            _ => output::print(text.as_bytes())?,
        }
        Ok(0)
    }

    pub fn report_sentence(&mut self, sentence: &str) {
        if self.options.error_format == Format::Json {
            self.report(&Diagnostic::unplaced(sentence));
        } else {
            output::report(&format!("mlc: {sentence}"));
        }
    }

    pub fn report(&mut self, diagnostic: &Diagnostic) {
        let colour = supports_color::on(supports_color::Stream::Stderr).is_some();
        output::report(&self.render(diagnostic, colour));
    }

    fn render(&mut self, diagnostic: &Diagnostic, colour: bool) -> String {
        let diagnostic = &self.origins.follow(diagnostic, &mut self.sources);
        render(diagnostic, &self.sources, self.options.error_format, colour)
    }
}

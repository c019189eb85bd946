//! Turns a diagnostic into text, for people or for tools.

use super::excerpt::Excerpts;
use super::{Diagnostic, Severity};
use crate::source::{Sources, Span};
use itertools::Itertools;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan};
use serde_json::json;
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A report that shows the source
    #[default]
    Human,
    /// One `file:line:column: message` line
    Short,
    /// One JSON object on one line
    Json,
    /// As ocamlopt prints it, for editors
    Ocaml,
}

/// The text ends with a newline. Only [`Format::Human`] has colour.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, format: Format, colour: bool) -> String {
    match format {
        Format::Human => human(diagnostic, sources, colour),
        Format::Short => short(diagnostic, sources),
        Format::Ocaml => as_ocaml(diagnostic, sources),
        Format::Json => format!("{}\n", json(diagnostic, sources)),
    }
}

fn human(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let mut theme =
        if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    theme.characters.error = format!("{}:", Severity::Error.word());
    theme.characters.warning = format!("{}:", Severity::Warning.word());
    theme.characters.advice = format!("{}:", Severity::Note.word());
    let report = Report { diagnostic, excerpts: Excerpts::new(&diagnostic.labels, sources) };
    let mut text = String::new();
    GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_wrap_lines(false)
        .render_report(&mut text, &report)
        .expect("every label lies in an excerpt");
    text
}

fn short(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = diagnostic.labels.first().map_or_else(String::new, |(span, _)| {
        let file = sources.file(span.file);
        let (line, column) = file.line_and_column(span.start as usize);
        format!("{}:{line}:{column}: ", file.name)
    });
    let hint = diagnostic.help.as_ref().map_or(String::new(), |help| format!("; help: {help}"));
    let message = format!("{}{hint}", diagnostic.headline()).lines().map(str::trim).join(" ");
    format!("{place}{}: {message}\n", diagnostic.severity.word())
}

/// The places after the first are indented, which is how OCaml marks those that only explain.
fn as_ocaml(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let kind = match (diagnostic.warning, diagnostic.severity) {
        (_, Severity::Note) => "Note".into(),
        (None, _) => "Error".into(),
        (Some(warning), Severity::Warning) => format!("Warning {warning}"),
        (Some(warning), Severity::Error) => format!("Error (warning {warning})"),
    };
    let indented = |text: &str| text.lines().map(|line| format!("  {line}\n")).join("");
    let mut labels = diagnostic.labels.iter();
    let (place, label) = labels.next().map_or_else(Default::default, |(span, label)| {
        (ocaml_place(*span, sources), indented(label))
    });
    let hint = diagnostic.help.as_ref().map(|help| indented(&format!("Hint: {help}")));
    let notes = labels.map(|(span, note)| ocaml_place(*span, sources) + &indented(note)).join("");
    format!("{place}{kind}: {}\n{label}{}{notes}", diagnostic.message, hint.unwrap_or_default())
}

fn ocaml_place(span: Span, sources: &Sources) -> String {
    let (first, last) =
        (sources.position(span), sources.position(Span { start: span.end, ..span }));
    let lines = match first.line == last.line {
        true => format!("line {}", first.line),
        false => format!("lines {}-{}", first.line, last.line),
    };
    let name = &sources.file(span.file).name;
    format!("File \"{name}\", {lines}, characters {}-{}:\n", first.column, last.column)
}

fn json(diagnostic: &Diagnostic, sources: &Sources) -> serde_json::Value {
    let place = |span: Span| {
        let file = sources.file(span.file);
        let (line, column) = file.line_and_column(span.start as usize);
        let (end_line, end_column) = file.line_and_column(span.end as usize);
        json!({
            "file": file.name,
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
        })
    };
    let labels = diagnostic.labels.iter().map(|(span, message)| {
        let mut label = place(*span);
        label["message"] = json!(message);
        label
    });
    let mut report = diagnostic.labels.first().map_or(json!({}), |(span, _)| place(*span));
    report["severity"] = json!(diagnostic.severity.word());
    report["warning"] = json!(diagnostic.warning.map(|warning| warning as u8));
    report["message"] = json!(diagnostic.message);
    report["labels"] = labels.collect();
    report["help"] = json!(diagnostic.help);
    report
}

impl Diagnostic {
    /// The message, and then what `-w` calls the warning.
    fn headline(&self) -> String {
        match self.warning {
            Some(warning) => format!("{} [{} {}]", self.message, warning as u8, warning.name()),
            None => self.message.clone(),
        }
    }
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// A diagnostic as miette wants to see it.
#[derive(Debug)]
struct Report<'a> {
    diagnostic: &'a Diagnostic,
    excerpts: Excerpts,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.diagnostic.headline())
    }
}

impl std::error::Error for Report<'_> {}

impl miette::Diagnostic for Report<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.diagnostic.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels.iter().cloned()))
    }
}

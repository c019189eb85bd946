//! Errors and warnings about a program.

mod excerpt;
mod render;
mod warnings;

pub use render::{Format, render};
pub use warnings::{Aspect, Policy, Setting, Warning};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    /// What `--explain` says.
    Note,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Which warning it is, even if it has been made an error.
    pub warning: Option<Warning>,
    pub message: String,
    /// The first label is where the problem is reported; the others explain it.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
}

/// Why the compiler cannot go on.
pub enum Error {
    /// A fault in the program, which has a place in the source.
    Program(Box<Diagnostic>),
    /// A fault in the command or its surroundings, as a plain sentence.
    Command(String),
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Program(Box::new(diagnostic))
    }
}

impl From<String> for Error {
    fn from(sentence: String) -> Self {
        Self::Command(sentence)
    }
}

impl Warning {
    pub fn at(
        self,
        message: impl Into<String>,
        span: Span,
        label: impl Into<String>,
    ) -> Diagnostic {
        let error = Diagnostic::error(message, span, label);
        Diagnostic { severity: Severity::Warning, warning: Some(self), ..error }
    }
}

impl Diagnostic {
    pub fn error(message: impl Into<String>, span: Span, label: impl Into<String>) -> Self {
        let labels = vec![(span, label.into())];
        Self { labels, ..Self::unplaced(message) }
    }

    /// An error that has no place in the source.
    pub fn unplaced(message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { severity, warning: None, message, labels: Vec::new(), help: None }
    }

    pub fn note(message: impl Into<String>, span: Span, label: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(message, span, label) }
    }

    pub fn with_label(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    pub fn with_optional_label(self, span: Option<Span>, label: impl Into<String>) -> Self {
        match span {
            Some(span) => self.with_label(span, label),
            None => self,
        }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn with_optional_help(self, help: Option<String>) -> Self {
        Self { help: help.or(self.help), ..self }
    }

    /// Where a problem in the program is reported.
    pub fn place(&self) -> Span {
        self.labels[0].0
    }
}

//! What every message is made with: the names of types, quotes of the source, and stock phrases.

use crate::diagnostic::Diagnostic;
use crate::source::{Name, Span};
use crate::typing::INTERNAL_PREFIX;
use crate::typing::checker::Checker;
use crate::typing::print::types::TypePrinter;
use crate::typing::solve::MAX_TYPE_SIZE;
use crate::typing::types::{Path, Type};
use itertools::Itertools;

/// The longest piece of the source that a message quotes.
const MAX_QUOTE: usize = 40;

/// Writes one message, in which each type variable keeps one name.
pub(super) struct Writer<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    names: TypePrinter,
}

impl<'c, 'a> Writer<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>) -> Self {
        Self { names: TypePrinter::for_messages(), checker }
    }

    /// `ty` between backquotes.
    pub fn ty(&mut self, ty: Type) -> String {
        format!("`{}`", self.names.print(&self.checker.types, ty))
    }

    /// The source at `span`, if it is short enough to quote.
    pub fn text(&self, span: Span) -> Option<&str> {
        str::from_utf8(self.checker.sources.bytes(span))
            .ok()
            .filter(|text| (1..=MAX_QUOTE).contains(&text.len()) && !text.contains('\n'))
    }

    pub fn quote(&self, span: Span, otherwise: &str) -> String {
        self.text(span).map_or(otherwise.to_owned(), |text| format!("`{text}`"))
    }

    pub fn path(&mut self, path: Path) -> String {
        format!("`{}`", self.bare_path(path))
    }

    pub fn bare_path(&mut self, path: Path) -> String {
        self.names.path(&self.checker.types, path)
    }
}

pub(super) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

pub(super) fn quoted(names: &[Name]) -> String {
    names.iter().map(|name| format!("`{name}`")).join(", ")
}

/// The known name that `name` is most likely a misspelling of.
pub(super) fn suggestion(name: &str, known: &[Name]) -> Option<String> {
    if name.len() > MAX_QUOTE * 2 {
        return None;
    }
    let tolerance = (name.len() / 3).min(3);
    let public = known.iter().filter(|other| *other != name && !other.starts_with(INTERNAL_PREFIX));
    let public = public.filter(|other| other.len().abs_diff(name.len()) <= tolerance);
    let distances = public
        .map(|other| (strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase()), other));
    let (_, nearest) = distances.filter(|(distance, _)| *distance <= tolerance).min()?;
    Some(format!("did you mean `{nearest}`?"))
}

pub(super) fn too_large(span: Span) -> Diagnostic {
    Diagnostic::error("this type is too large", span, "its type has too many parts").with_help(
        format!("the limit is {MAX_TYPE_SIZE} parts, when the type is written out in full"),
    )
}

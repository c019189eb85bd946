//! Moves a report from generated source to the lexer, grammar or other file that it came from.

use crate::diagnostic::Diagnostic;
use crate::files::read_source;
use crate::source::{FileId, Sources, Span};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// The files that line directives have named, where they could be read.
#[derive(Default)]
pub struct Origins(FxHashMap<PathBuf, Option<FileId>>);

impl Origins {
    pub fn follow(&mut self, diagnostic: &Diagnostic, sources: &mut Sources) -> Diagnostic {
        let mut moved = diagnostic.clone();
        for (span, _) in &mut moved.labels {
            *span = self.origin_of(*span, sources).unwrap_or(*span);
        }
        moved
    }

    /// Absent unless the place that the directive names still has the text of `span`.
    fn origin_of(&mut self, span: Span, sources: &mut Sources) -> Option<Span> {
        let (name, position) = sources.directed(span)?;
        let root = sources.file(span.file).compilation.as_ref().map(|it| it.root.clone());
        let path = root.unwrap_or_default().join(name);
        let file = (*self.0.entry(path).or_insert_with_key(|path| {
            let bytes = path.is_file().then(|| read_source(path))?.ok()?;
            Some(sources.add(path.display().to_string(), bytes.into(), false))
        }))?;
        let start = sources.file(file).start_of_line(position.line)? + position.column;
        let (original, text) = (sources.file(file).bytes.get(start..)?, sources.bytes(span));
        let length =
            original.iter().zip(text).take_while(|(old, new)| is_kept(**old, **new)).count();
        let first_line = memchr::memchr(b'\n', text).unwrap_or(text.len());
        (length >= first_line).then_some(Span {
            site: 0,
            file,
            start: start as u32,
            end: (start + length) as u32,
        })
    }
}

/// A generator writes `_1` for `$1`, and parentheses for an action's braces.
fn is_kept(original: u8, generated: u8) -> bool {
    original == generated
        || matches!((original, generated), (b'$', b'_') | (b'{', b'(') | (b'}', b')'))
}

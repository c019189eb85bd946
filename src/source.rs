//! Source files, which are bytes, and places in them.

use index_vec::IndexVec;
use std::borrow::Cow;

index_vec::define_index_type! { pub struct FileId = u32; }

/// An identifier as the programmer wrote it.
pub type Name = smol_str::SmolStr;

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A place as OCaml reports it: lines count from 1, and columns count bytes from 0.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

pub struct SourceFile {
    /// The path as the user gave it.
    pub name: String,
    pub bytes: Cow<'static, [u8]>,
    /// Whether the file is part of mlc's own library.
    pub is_library: bool,
    line_starts: std::cell::OnceCell<Vec<u32>>,
}

/// Every file that the program is made from.
#[derive(Default)]
pub struct Sources {
    files: IndexVec<FileId, SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: String, bytes: Cow<'static, [u8]>, is_library: bool) -> FileId {
        self.files.push(SourceFile { name, bytes, is_library, line_starts: Default::default() })
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let file = self.file(span.file);
        let starts = file.line_starts.get_or_init(|| {
            let breaks = (1..).zip(file.bytes.iter()).filter(|(_, byte)| **byte == b'\n');
            std::iter::once(0).chain(breaks.map(|(next, _)| next)).collect()
        });
        let line = starts.partition_point(|&start| start <= span.start);
        Position { line, column: (span.start - starts[line - 1]) as usize }
    }
}

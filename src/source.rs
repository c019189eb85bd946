//! Source files, which are bytes, and places in them.

use index_vec::IndexVec;
use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The size of the largest source file, in bytes. It keeps every offset within a `u32`.
pub const MAX_FILE_SIZE: u64 = 64 << 20;

index_vec::define_index_type! { pub struct FileId = u32; }

/// An identifier as the programmer wrote it.
pub type Name = smol_str::SmolStr;

/// Whether a value's name is a symbol, and so needs parentheses to stand alone.
pub fn is_symbol(name: &str) -> bool {
    !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// A value's name as it is written alone, which puts an operator between parentheses.
pub fn value_name(name: &str) -> String {
    let is_keyword = matches!(name, "mod" | "land" | "lor" | "lxor" | "lsl" | "lsr" | "asr" | "or");
    let is_binding_operator = ["let", "and"]
        .iter()
        .filter_map(|word| name.strip_prefix(word))
        .any(|rest| rest.starts_with(|it| "$&*+-/<=>@^|".contains(it)));
    if is_symbol(name) || is_keyword || is_binding_operator {
        format!("( {name} )")
    } else {
        name.into()
    }
}

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    /// In the IR under -g, the number of what a backtrace shows here. Otherwise 0.
    pub site: u32,
}

impl Span {
    pub fn start_of(file: FileId) -> Span {
        Span { file, start: 0, end: 0, site: 0 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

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
    /// Present for a file of a dune project or of a package.
    pub compilation: Option<Compilation>,
    line_starts: std::sync::OnceLock<Vec<u32>>,
    directives: std::sync::OnceLock<Vec<LineDirective>>,
}

/// How another build system gives a file to ocamlopt.
pub struct Compilation {
    /// The path on ocamlopt's command line, which is the one that the program sees.
    pub name: String,
    /// The folder that its line directives are relative to.
    pub root: PathBuf,
}

/// `# 12 "other.ml"`, which says where the next line came from.
pub struct LineDirective {
    pub offset: u32,
    pub line: usize,
    pub file: String,
}

/// Every file that the program is made from.
#[derive(Default)]
pub struct Sources {
    files: IndexVec<FileId, SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: String, bytes: Cow<'static, [u8]>, is_library: bool) -> FileId {
        let (compilation, line_starts, directives) = Default::default();
        self.files.push(SourceFile {
            name,
            bytes,
            is_library,
            compilation,
            line_starts,
            directives,
        })
    }

    pub fn set_compilation(&mut self, file: FileId, compilation: Compilation) {
        self.files[file].compilation = Some(compilation);
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id]
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter()
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.file(span.file).bytes[span.range()]
    }

    pub fn is_library(&self, span: Span) -> bool {
        self.file(span.file).is_library
    }

    /// The file and position that the program itself sees for `span`, after line directives.
    pub fn reported(&self, span: Span) -> (&str, Position) {
        let file = self.file(span.file);
        let name = file.compilation.as_ref().map_or(&file.name, |compilation| &compilation.name);
        self.directed(span).unwrap_or_else(|| (name, self.position(span)))
    }

    /// Where `span` came from, if it follows a line directive.
    pub fn directed(&self, span: Span) -> Option<(&str, Position)> {
        let (file, position) = (self.file(span.file), self.position(span));
        let all =
            file.directives.get_or_init(|| crate::syntax::line_directives(span.file, &file.bytes));
        let directive = all[..all.partition_point(|it| it.offset < span.start)].last()?;
        let since = position.line - file.line_at(directive.offset as usize);
        let line = (directive.line + since).saturating_sub(1);
        Some((&directive.file, Position { line, ..position }))
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let file = self.file(span.file);
        let line = file.line_at(span.start as usize);
        Position { line, column: span.start as usize - file.line_starts()[line - 1] as usize }
    }
}

impl SourceFile {
    pub fn module_name(&self) -> String {
        crate::files::module_name(self.name.as_ref())
    }

    /// The number of the line that holds the byte at `offset`, counting from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset)
    }

    /// The offset of a line, if there is such a line.
    pub fn start_of_line(&self, line: usize) -> Option<usize> {
        self.line_starts().get(line.checked_sub(1)?).map(|&start| start as usize)
    }

    /// The bytes of a line that an editor shows: neither its ending nor a byte-order mark.
    pub fn visible_line(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let mut start = starts[line - 1] as usize;
        let mut end = starts.get(line).map_or(self.bytes.len(), |&next| next as usize - 1);
        if line == 1 && self.bytes.starts_with(BYTE_ORDER_MARK) {
            start = BYTE_ORDER_MARK.len();
        }
        if self.bytes[start..end].ends_with(b"\r") {
            end -= 1;
        }
        start..end
    }

    /// The line and column of `offset` as an editor counts them: in characters, from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_at(offset);
        let before = &self.bytes[self.visible_line(line).start.min(offset)..offset];
        (line, characters(before).count() + 1)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = (1..).zip(self.bytes.iter()).filter(|(_, byte)| **byte == b'\n');
            std::iter::once(0).chain(breaks.map(|(next, _)| next)).collect()
        })
    }
}

/// Gives a listing the lines of the user's source, as its code moves from one to another.
#[derive(Default)]
pub struct Quoter {
    last: Option<(FileId, usize)>,
}

impl Quoter {
    const LONGEST_LINE: usize = 100;

    /// `file:line: text`, unless that line was the last one quoted.
    pub fn quote(&mut self, sources: &Sources, span: Span) -> Option<String> {
        let (file, line) = (sources.file(span.file), sources.position(span).line);
        if file.is_library || self.last.replace((span.file, line)) == Some((span.file, line)) {
            return None;
        }
        let text = characters(file.bytes[file.visible_line(line)].trim_ascii());
        let printable = text.map(|(it, _)| if it.is_control() { ' ' } else { it });
        let shown: String = printable.take(Self::LONGEST_LINE).collect();
        Some(format!("{}:{line}: {shown}", file.name.escape_debug()))
    }
}

/// Each character with its length in bytes. A byte that is not UTF-8 is one replacement character.
pub fn characters(bytes: &[u8]) -> impl Iterator<Item = (char, usize)> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|character| (character, character.len_utf8()));
        valid.chain(chunk.invalid().iter().map(|_| (char::REPLACEMENT_CHARACTER, 1)))
    })
}

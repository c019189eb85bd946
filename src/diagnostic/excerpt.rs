//! The parts of the source that a report shows.
//!
//! miette expects one file of UTF-8 and prints labelled lines whole. A program is many files of
//! bytes, with lines of any length, so the lines around the labels are copied here, made printable
//! and shortened, and the labels are moved to match.

use crate::source::{SourceFile, Sources, Span, characters};
use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceSpan, SpanContents};
use std::ops::Range;

/// Labels that start at most this many lines apart share an excerpt, and a label that runs on for
/// more lines than this is shown on its first line only.
const NEARBY_LINES: usize = 5;

/// A line of more bytes than this is shown only around the ends of its labels.
const LONG_LINE: usize = 160;

/// How many bytes of a long line are kept on each side of the end of a label.
const MARGIN: usize = 40;

type Label = (Span, String);

/// The excerpts end to end, the one with the first label first.
#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    excerpts: Vec<Excerpt>,
    /// With offsets into `text`.
    pub labels: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Excerpt {
    file: String,
    text: Range<usize>,
    first_line: usize,
    /// The line and column in the heading.
    heading: (usize, usize),
}

impl Excerpts {
    pub fn new(labels: &[Label], sources: &Sources) -> Self {
        let mut excerpts = Self::default();
        let mut remaining: Vec<&Label> = labels.iter().collect();
        while let Some(&&(first, _)) = remaining.first() {
            let mut together: Vec<&Label> = Vec::new();
            remaining.retain(|&label| {
                let joins = together.iter().all(|other| can_share(sources, label.0, other.0));
                if joins {
                    together.push(label);
                }
                !joins
            });
            excerpts.add(sources.file(first.file), &together);
        }
        excerpts
    }

    fn add(&mut self, file: &SourceFile, labels: &[&Label]) {
        let ranges: Vec<_> = labels.iter().map(|(span, _)| shown_range(file, *span)).collect();
        let mut marks: Vec<_> = ranges.iter().flat_map(|range| [range.start, range.end]).collect();
        marks.sort_unstable();
        let first_line = (file.line_at(marks[0]) - 1).max(1);
        let last_line = file.line_at(marks[marks.len() - 1]);

        let start = self.text.len();
        let mut moved_marks = Vec::new();
        for line in first_line..=last_line {
            self.copy_line(file, line, &marks, &mut moved_marks);
        }
        let moved = |offset| moved_marks[marks.partition_point(|&mark| mark < offset)];
        for (range, (_, message)) in ranges.iter().zip(labels) {
            let message = (!message.is_empty()).then(|| message.clone());
            let range = moved(range.start)..moved(range.end);
            self.labels.push(LabeledSpan::new_with_span(message, range));
        }
        self.excerpts.push(Excerpt {
            file: file.name.clone(),
            text: start..self.text.len(),
            first_line,
            heading: file.line_and_column(labels[0].0.start as usize),
        });
    }

    /// Appends to `moved_marks` the new offset of each of the sorted `marks` on this line.
    fn copy_line(
        &mut self,
        file: &SourceFile,
        line: usize,
        marks: &[usize],
        moved_marks: &mut Vec<usize>,
    ) {
        let range = file.visible_line(line);
        let on_line = &marks[moved_marks.len()..marks.partition_point(|&mark| mark <= range.end)];
        let anchors = if on_line.is_empty() { &[range.start + MARGIN] } else { on_line };
        let mut pending = on_line.iter().peekable();
        let mut offset = range.start;
        let mut was_shown = true;
        for (character, length) in characters(&file.bytes[range.clone()]) {
            while pending.next_if(|&&mark| mark <= offset).is_some() {
                moved_marks.push(self.text.len());
            }
            let is_shown = range.len() <= LONG_LINE
                || anchors.iter().any(|anchor| anchor.abs_diff(offset) <= MARGIN);
            if is_shown {
                self.text.push(printable(character));
            } else if was_shown {
                self.text.push('…');
            }
            was_shown = is_shown;
            offset += length;
        }
        moved_marks.extend(pending.map(|_| self.text.len()));
        self.text.push('\n');
    }
}

/// Whether two labels are near each other. miette cannot draw underlines that overlap.
fn can_share(sources: &Sources, a: Span, b: Span) -> bool {
    if a.file != b.file {
        return false;
    }
    let file = sources.file(a.file);
    let (a, b) = (shown_range(file, a), shown_range(file, b));
    let is_underlined = |range: &Range<usize>| file.line_at(range.start) == file.line_at(range.end);
    let overlap = a.start < b.end && b.start < a.end && is_underlined(&a) && is_underlined(&b);
    !overlap && file.line_at(a.start).abs_diff(file.line_at(b.start)) <= NEARBY_LINES
}

/// The part of a span that is marked. Both its ends are within the visible part of a line.
fn shown_range(file: &SourceFile, span: Span) -> Range<usize> {
    let clamp = |offset: usize, line| {
        let visible = file.visible_line(line);
        offset.clamp(visible.start, visible.end)
    };
    let (start, end) = (span.start as usize, span.end.max(span.start) as usize);
    let (first, last) = (file.line_at(start), file.line_at(end));
    clamp(start, first)..clamp(end, if last - first > NEARBY_LINES { first } else { last })
}

/// Keeps a file's control characters away from the terminal.
fn printable(character: char) -> char {
    match character {
        '\t' => '\t',
        '\r' | '\x0c' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

impl miette::SourceCode for Excerpts {
    /// miette asks with context for the lines to show, and with none for the heading. Refusing a
    /// span that crosses excerpts keeps them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |text: &Range<usize>| {
            text.contains(&span.offset()) && span.offset() + span.len() < text.end
        };
        let excerpt = self.excerpts.iter().find(|excerpt| holds(&excerpt.text));
        let Excerpt { file, text, first_line, heading } =
            excerpt.ok_or(MietteError::OutOfBounds)?;
        let (line, column) = if lines_before == 0 { *heading } else { (*first_line, 1) };
        let data = self.text[text.clone()].as_bytes();
        let span = text.clone().into();
        Ok(Box::new(MietteSpanContents::new_named(
            file.clone(),
            data,
            span,
            line - 1,
            column - 1,
            0,
        )))
    }
}

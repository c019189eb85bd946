//! The part of a file that each `warning` attribute governs.
//!
//! The tree keeps few attributes, so this follows the nesting of the tokens.
//!
//! ```text
//! [@@@warning "-26"]                      to the end of the structure
//! let f x = .. [@@warning "-26"]          the definition
//! match[@warning "-8"] x with ..          to the end of what encloses the keyword
//! (f x) [@warning "-10"]                  the expression before it
//! ```

use super::lexer::lex_either_way;
use super::token::{Kind, Token};
use crate::diagnostic::{Aspect, Setting};
use crate::source::FileId;
use std::ops::Range;

pub struct Region {
    pub bytes: Range<u32>,
    pub aspect: Aspect,
    pub setting: Setting,
}

/// A pair of brackets or a definition that has not ended yet.
struct Open {
    is_definition: bool,
    start: u32,
    /// Where the latest expression directly inside it starts.
    expression: u32,
    /// The regions that end when it does.
    regions: Vec<Region>,
}

struct Nesting {
    open: Vec<Open>,
    finished: Vec<Region>,
}

/// Each region comes before those that override it.
pub fn warning_regions(file: FileId, source: &[u8]) -> Vec<Region> {
    if memchr::memmem::find(source, b"[@").is_none() {
        return Vec::new();
    }
    let lexed = lex_either_way(file, source);
    let mut nesting = Nesting { open: Vec::new(), finished: Vec::new() };
    nesting.push(false, 0);
    let (mut tokens, mut previous) = (lexed.tokens.iter().peekable(), None);
    for attribute in &lexed.attributes {
        let aspect = match attribute.name.as_str() {
            "warning" => Aspect::Enabled,
            "warnerror" => Aspect::Fatal,
            _ => continue,
        };
        let Some(Ok(setting)) = attribute.argument.as_deref().map(str::parse) else { continue };
        while let Some(&token) = tokens.next_if(|token| token.span.end <= attribute.after) {
            nesting.read(previous.replace(token), token);
        }
        let signs = source[attribute.span.range()][1..].iter().take_while(|&&it| it == b'@');
        let region = Region { bytes: attribute.span.start..attribute.span.end, aspect, setting };
        nesting.add(region, signs.count(), previous);
    }
    tokens.for_each(|&token| nesting.read(previous.replace(token), token));
    while !nesting.open.is_empty() {
        nesting.pop(u32::MAX);
    }
    nesting.finished.sort_by_key(|it| (it.bytes.start, std::cmp::Reverse(it.bytes.end)));
    nesting.finished
}

impl Nesting {
    fn innermost(&mut self) -> &mut Open {
        self.open.last_mut().expect("the file itself is open")
    }

    fn push(&mut self, is_definition: bool, start: u32) {
        self.open.push(Open { is_definition, start, expression: start, regions: Vec::new() });
    }

    fn pop(&mut self, end: u32) {
        let regions = self.open.pop().into_iter().flat_map(|it| it.regions);
        self.finished.extend(regions.map(|it| Region { bytes: it.bytes.start..end, ..it }));
    }

    fn end_definitions(&mut self, end: u32) {
        while self.innermost().is_definition {
            self.pop(end);
        }
    }

    fn read(&mut self, previous: Option<Token>, Token { kind, span }: Token) {
        use Kind::*;
        let follows_item = previous.is_none_or(|it| {
            it.kind.ends_operand() || matches!(it.kind, DoubleSemicolon | TrailingSemicolon)
        });
        let starts_body = previous.is_some_and(|it| matches!(it.kind, Struct | Sig | Object));
        let is_item = kind.starts_item() || matches!(kind, Method | Inherit | Initializer);
        match kind {
            _ if kind.opens_pair() => self.push(false, span.start),
            _ if kind.closes_pair() => {
                self.end_definitions(span.start);
                self.pop(span.end);
            }
            DoubleSemicolon => self.end_definitions(span.start),
            _ if is_item && (follows_item || starts_body) => {
                self.end_definitions(span.start);
                self.push(true, span.start);
            }
            Let | LetOperator => self.push(true, span.start),
            And | AndOperator | In if self.innermost().is_definition => {
                self.pop(span.start);
                if kind != In {
                    self.push(true, span.start);
                }
            }
            _ => {}
        }
        let goes_on = matches!(kind, Dot | Hash | Bang | Label | Tilde | Sign | Star | ColonColon);
        if !goes_on && !kind.ends_operand() {
            self.innermost().expression = span.start;
        }
    }

    /// `region` has the bytes of the attribute itself, which has this many `@`.
    fn add(&mut self, mut region: Region, signs: usize, previous: Option<Token>) {
        match (signs, previous) {
            (1, Some(operand)) if operand.kind.ends_operand() => {
                region.bytes.start = self.innermost().expression;
                return self.finished.push(region);
            }
            (1, Some(keyword)) => region.bytes.start = keyword.span.start,
            (2, _) => region.bytes.start = self.innermost().start,
            _ => self.end_definitions(region.bytes.start),
        }
        self.innermost().regions.push(region);
    }
}

//! Splits a format string into text, `%` conversions and `@` directives.

use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// How deep `%{ %}`, `%( %)` and descriptions of boxes may nest. Each level multiplies the work.
const DEEPEST: usize = 6;

#[derive(Clone)]
pub enum Piece<'a> {
    Text(&'a [u8]),
    Conversion(Conversion),
    /// `%{..%}`. A `%(..%)` has the type of this followed by the same pieces, so it is read as that.
    Format(Vec<Piece<'a>>),
    /// `%_{..%}`, or the start of `%_(..%)`.
    SkippedFormat,
    /// `%!`.
    Flush,
    /// Text that starts with `@`, and what it means to Format.
    At(&'a [u8], Directive),
}

impl Piece<'_> {
    pub fn is_text(&self) -> bool {
        match self {
            Self::Conversion(conversion) => conversion.kind != Kind::Custom,
            other => matches!(other, Self::Text(_)),
        }
    }
}

/// The constructors of `Mlc_types.directive`. A box's or a tag's description, and text with a given
/// size, are the pieces between `EndText` and the directive that uses them.
#[derive(Clone, Copy)]
pub enum Directive {
    EndText,
    SizedText(i64),
    OpenBox,
    CloseBox,
    OpenTag,
    CloseTag,
    /// These surround a description that has directives of its own.
    OpenDescription,
    CloseDescription,
    Break(i64, i64),
    ForceNewline,
    Flush,
    FlushNewline,
    Escaped(u8),
    /// Printed as it is written.
    Unknown(u8),
}

#[derive(Clone)]
pub struct Conversion {
    /// Some of `-0+ #`.
    pub flags: Vec<u8>,
    /// Whether it starts with `%_`, so that what it scans is dropped.
    pub is_skipped: bool,
    pub width: Option<Count>,
    pub precision: Option<Count>,
    pub letter: u8,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Given(i64),
    /// `*`.
    Argument,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the name of its type.
    Integer(&'static str),
    Float,
    String,
    Char,
    Bool,
    /// `%n`, `%l`, `%N` or `%L`, which scan a count and print as `%u`.
    Counter,
    /// `%[..]`, with one bit for each byte.
    Set([u8; 32]),
    /// `%a`, `%t` or `%r`.
    Custom,
    /// `%{` or `%(`.
    Format,
}

const INTEGER_LETTERS: &[u8] = b"diuxXo";

/// Why a format is not valid.
pub type Fault = String;

pub fn pieces(literal: &[u8], span: Span, is_lenient: bool) -> Result<Vec<Piece<'_>>, Diagnostic> {
    let mut parser =
        Parser { rest: literal, pieces: Vec::new(), depth: 0, is_lenient, has_no_closer: false };
    let invalid = |reason| Diagnostic::error("this format string is not valid", span, reason);
    parser.until(b"").map_err(invalid)?;
    Ok(parser.pieces)
}

struct Parser<'a> {
    rest: &'a [u8],
    pieces: Vec<Piece<'a>>,
    /// How many formats surround this one.
    depth: usize,
    is_lenient: bool,
    /// Whether a search has shown that no `>` is left.
    has_no_closer: bool,
}

impl<'a> Parser<'a> {
    /// Reads to the end, or past `closer` if there is one.
    fn until(&mut self, closer: &[u8]) -> Result<(), Fault> {
        let mut size = None;
        while let Some(&first) = self.rest.first() {
            if let Some(after) = self.rest.strip_prefix(closer).filter(|_| !closer.is_empty()) {
                self.rest = after;
                return Ok(());
            }
            if first == b'@' {
                size = self.directive()?;
                continue;
            }
            let Some(piece) = self.text_or_conversion()? else { continue };
            let is_text = piece.is_text();
            self.pieces.push(piece);
            if let Some(size) = size.take().filter(|_| is_text) {
                self.pieces.push(Piece::At(b"", Directive::SizedText(size)));
            }
        }
        match closer {
            [] => Ok(()),
            _ => Err(format!("a `{}` is missing", closer.escape_ascii())),
        }
    }

    /// A parser for a format that lies inside this one.
    fn inner(&self, rest: &'a [u8]) -> Result<Self, Fault> {
        if self.depth == DEEPEST {
            return Err(format!("mlc allows formats inside formats only {DEEPEST} deep"));
        }
        Ok(Self { rest, pieces: Vec::new(), depth: self.depth + 1, ..*self })
    }

    /// What follows `%{` or `%(`.
    fn inner_format(&mut self, opening: &Conversion) -> Result<(), Fault> {
        let is_substituted = opening.letter == b'(';
        let mut inner = self.inner(self.rest)?;
        inner.until(if is_substituted { b"%)" } else { b"%}" })?;
        self.rest = inner.rest;
        self.pieces.push(match opening.is_skipped {
            true => Piece::SkippedFormat,
            false => Piece::Format(inner.pieces.clone()),
        });
        if is_substituted {
            self.pieces.append(&mut inner.pieces);
        }
        Ok(())
    }

    /// Nothing for `%,`, or for a format inside this one, which adds its own pieces.
    fn text_or_conversion(&mut self) -> Result<Option<Piece<'a>>, Fault> {
        let start = self.rest;
        if !self.eat(b'%') {
            return Ok(Some(Piece::Text(self.take_while(|byte| byte != b'%' && byte != b'@'))));
        }
        if self.is_lenient {
            self.skip_idle_options();
        }
        let sign = self.rest;
        Ok(if self.eat(b',') {
            None
        } else if self.eat(b'!') {
            Some(Piece::Flush)
        } else if self.eat(b'%') || self.eat(b'@') {
            Some(Piece::Text(&sign[..1]))
        } else {
            let settle = if self.is_lenient { Conversion::tidied } else { Conversion::checked };
            let conversion = self.conversion().and_then(settle);
            let conversion = conversion.map_err(|reason| self.quote_in(&reason, start))?;
            if conversion.kind == Kind::Format {
                return self.inner_format(&conversion).map(|()| None);
            }
            Some(Piece::Conversion(conversion))
        })
    }

    /// Moves past the `5` of `%5%`, and the like.
    fn skip_idle_options(&mut self) {
        let start = self.rest;
        self.take_while(|byte| byte.is_ascii_digit() || b"_-+ #.*".contains(&byte));
        if !matches!(self.rest.first(), Some(b',' | b'!' | b'%' | b'@')) {
            self.rest = start;
        }
    }

    /// Puts the text that was read from `start` on before a `reason`.
    fn quote_in(&self, reason: &str, start: &'a [u8]) -> Fault {
        format!("`{}` {reason}", String::from_utf8_lossy(self.since(start)).escape_debug())
    }

    fn conversion(&mut self) -> Result<Conversion, Fault> {
        let is_skipped = self.eat(b'_');
        let mut flags = self.take_while(|byte| b"-0+ #".contains(&byte)).to_vec();
        let is_zero_a_width = flags.contains(&b'0') && !(self.is_lenient && flags.contains(&b'-'));
        let width = self.count()?.or(is_zero_a_width.then_some(Count::Given(0)));
        let precision = match self.eat(b'.') {
            true if self.is_lenient => {
                let is_negative = !self.eat(b'+') && self.eat(b'-');
                flags.extend((is_negative && width.is_none()).then_some(b'-'));
                Some(self.count()?.unwrap_or(Count::Given(0)))
            }
            true => Some(self.count()?.ok_or("needs a precision after its `.`")?),
            false => None,
        };
        let mut letter = self.next()?;
        let is_sized = self.rest.first().is_some_and(|next| INTEGER_LETTERS.contains(next));
        let kind = match letter {
            b'l' | b'L' | b'n' if is_sized => {
                let name = match letter {
                    b'l' => "int32",
                    b'L' => "int64",
                    _ => "nativeint",
                };
                letter = self.next()?;
                Kind::Integer(name)
            }
            b'l' | b'L' | b'n' | b'N' => Kind::Counter,
            b'f' | b'e' | b'E' | b'g' | b'G' | b'F' | b'h' | b'H' => Kind::Float,
            b's' | b'S' => Kind::String,
            b'c' | b'C' => Kind::Char,
            b'b' | b'B' => Kind::Bool,
            b'a' | b't' | b'r' => Kind::Custom,
            b'[' => Kind::Set(self.set()?),
            b'{' | b'(' => Kind::Format,
            _ if INTEGER_LETTERS.contains(&letter) => Kind::Integer("int"),
            _ => return Err("is not a conversion; a percent sign is written `%%`".into()),
        };
        Ok(Conversion { flags, is_skipped, width, precision, letter, kind })
    }

    fn count(&mut self) -> Result<Option<Count>, Fault> {
        if self.eat(b'*') {
            return Ok(Some(Count::Argument));
        }
        match self.take_while(|byte| byte.is_ascii_digit()) {
            [] => Ok(None),
            digits => {
                Ok(Some(Count::Given(number(digits).ok_or("has a number that is too large")?)))
            }
        }
    }

    /// What follows `%[`. A `]` that comes first, and a `-` that comes first or last, are members.
    fn set(&mut self) -> Result<[u8; 32], Fault> {
        let is_negated = self.eat(b'^');
        let mut bits = [0; 32];
        loop {
            let first = self.set_member()?;
            let is_range = !self.rest.starts_with(b"-]") && self.eat(b'-');
            let last = if is_range { self.set_member()? } else { first };
            for member in first..=last {
                bits[usize::from(member / 8)] |= 1 << (member % 8);
            }
            if self.eat(b']') {
                return Ok(if is_negated { bits.map(|byte| !byte) } else { bits });
            }
        }
    }

    fn set_member(&mut self) -> Result<u8, Fault> {
        match self.next()? {
            b'%' if self.eat(b'@') => Ok(b'@'),
            b'%' if !self.eat(b'%') => Err("has a `%` that should be written `%%`".into()),
            member => Ok(member),
        }
    }

    /// Returns the `n` of `@<n>`, which applies to the next piece.
    fn directive(&mut self) -> Result<Option<i64>, Fault> {
        let start = self.rest;
        let letter = match *start {
            [_, b'%', b'%', ..] => b'%',
            [_] | [_, b'%', ..] => {
                self.rest = &start[1..];
                self.pieces.push(Piece::Text(&start[..1]));
                return Ok(None);
            }
            _ => start[1],
        };
        self.rest = &start[2..];
        let mut size = None;
        let directive = match letter {
            b'[' => return self.opening(start, Directive::OpenBox).map(|()| None),
            b'{' => return self.opening(start, Directive::OpenTag).map(|()| None),
            b']' => Directive::CloseBox,
            b'}' => Directive::CloseTag,
            b',' => Directive::Break(0, 0),
            b' ' => Directive::Break(1, 0),
            b';' => match self.bracketed_numbers(self.rest, 2).as_deref() {
                Some(&[width, offset]) => Directive::Break(width, offset),
                Some(&[width]) => Directive::Break(width, 0),
                _ => Directive::Break(1, 0),
            },
            b'<' => {
                size = self.bracketed_numbers(&start[1..], 1).map(|numbers| numbers[0]);
                size.map_or(Directive::Unknown(letter), |_| Directive::EndText)
            }
            b'\n' => Directive::ForceNewline,
            b'?' => Directive::Flush,
            b'.' => Directive::FlushNewline,
            b'@' | b'%' => Directive::Escaped(letter),
            _ => Directive::Unknown(letter),
        };
        self.pieces.push(Piece::At(self.since(start), directive));
        if letter == b'%' {
            self.eat(b'%');
        }
        Ok(size)
    }

    /// `@[` or `@{`, and the description in angle brackets that may follow it.
    fn opening(&mut self, start: &'a [u8], directive: Directive) -> Result<(), Fault> {
        let opening = self.since(start);
        let mut pieces = self.description()?;
        if pieces.iter().any(|piece| matches!(piece, Piece::At(..) | Piece::Flush)) {
            self.pieces.push(Piece::At(opening, Directive::OpenDescription));
            pieces.push(Piece::At(b"", Directive::CloseDescription));
        } else {
            self.pieces.push(Piece::At(opening, Directive::EndText));
        }
        self.pieces.append(&mut pieces);
        self.pieces.push(Piece::At(b"", directive));
        Ok(())
    }

    /// The pieces of a `<..>`, if one comes next.
    fn description(&mut self) -> Result<Vec<Piece<'a>>, Fault> {
        if self.has_no_closer || !self.rest.starts_with(b"<") {
            return Ok(Vec::new());
        }
        let Some(closer) = memchr::memchr(b'>', self.rest) else {
            self.has_no_closer = true;
            return Ok(Vec::new());
        };
        let (description, after) = self.rest.split_at(closer + 1);
        let mut inner = self.inner(description)?;
        inner.until(b"")?;
        self.rest = after;
        Ok(inner.pieces)
    }

    /// If `from` starts with from one to `most` numbers in angle brackets, moves past them.
    fn bracketed_numbers(&mut self, from: &'a [u8], most: usize) -> Option<Vec<i64>> {
        let inside = from.strip_prefix(b"<")?;
        let length = inside.iter().take_while(|it| b"0123456789+- ".contains(it)).count();
        let after = inside[length..].strip_prefix(b">")?;
        let words = inside[..length].split(|&byte| byte == b' ').filter(|word| !word.is_empty());
        let numbers: Vec<_> = words.map(number).collect::<Option<_>>()?;
        (1..=most).contains(&numbers.len()).then(|| {
            self.rest = after;
            numbers
        })
    }

    fn next(&mut self) -> Result<u8, &'static str> {
        self.rest
            .split_off_first()
            .copied()
            .ok_or("is not finished; a percent sign is written `%%`")
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|&&byte| wanted(byte)).count();
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn since(&self, start: &'a [u8]) -> &'a [u8] {
        &start[..start.len() - self.rest.len()]
    }
}

fn number(digits: &[u8]) -> Option<i64> {
    str::from_utf8(digits).ok()?.parse::<i32>().ok().map(i64::from)
}

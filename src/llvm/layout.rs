//! Where the fields of blocks and array elements lie, and what their headers say.

use crate::ir::{Atom, Boxed, Element, Format, Kind, Shape};
use itertools::Itertools;

pub use crate::ir::contract::*;

pub const WORD: u64 = 8;
/// Where an object's header lies, and the word before a string's, from the pointer to it.
pub const HEADER_OFFSET: i64 = -8;
pub const STRING_LENGTH_OFFSET: i64 = -16;

/// The fields of a block, or of one element. Pointers come first, for the collector, and then the
/// larger before the smaller.
pub struct Fields {
    /// The indices of the fields that follow the header, by increasing address.
    pub order: Vec<usize>,
    pub offsets: Vec<i64>,
    pub pointers: u64,
    /// The offset past the last field, with its padding.
    pub size: u64,
}

impl Fields {
    fn new(kinds: &[Kind], start: u64, in_header: &[usize]) -> Self {
        let mut order: Vec<_> = (0..kinds.len()).filter(|it| !in_header.contains(it)).collect();
        order.sort_by_key(|&index| kinds[index]);
        let (mut offsets, mut end) = (vec![0; kinds.len()], start);
        for &index in &order {
            offsets[index] = end as i64;
            end += kinds[index].size();
        }
        for (offset, &index) in (HEADER_OFFSET + SPARE_SHIFT as i64 / 8..).zip(in_header) {
            offsets[index] = offset;
        }
        let alignment = kinds.iter().map(|kind| kind.size()).fold(1, u64::max);
        let pointers = kinds.iter().filter(|&&kind| kind == Kind::Pointer).count() as u64;
        Self { order, offsets, pointers, size: end.next_multiple_of(alignment) }
    }
}

pub struct BlockLayout {
    pub fields: Fields,
    pub header: u64,
    /// The indices of the fields that lie in the header's spare bytes.
    pub in_header: Vec<usize>,
    /// In bytes, with the header.
    pub size: u64,
    /// The words between the header and the fields.
    pub preamble: Vec<Word>,
}

pub enum Word {
    Number(u64),
    /// The address of a variable of the runtime.
    Address(String),
}

impl BlockLayout {
    pub fn new(shape: &Shape) -> Self {
        let in_header = fields_for_header(shape);
        let plain = Fields::new(&shape.kinds(), 0, &in_header);
        let (words, pointers) = (plain.size.div_ceil(WORD), plain.pointers);
        let tag = u64::from(shape.tag) << TAG_SHIFT;
        let (counts, preamble) = match shape.format {
            Format::Uniform | Format::Number(Boxed::Float) => (words << FIELDS_SHIFT, vec![]),
            Format::Number(custom) => {
                let operations = Word::Address(format!("mlc_{}_operations", custom.name()));
                ((1 + words) << FIELDS_SHIFT, vec![operations])
            }
            _ if pointers < WIDE_BLOCK && words < SIZE_MASK => {
                (specialised_header(pointers, 1 + words.max(1)) | tag, vec![])
            }
            _ => (
                specialised_header(WIDE_BLOCK, WORD) | HEADER_ARRAY | tag,
                vec![Word::Number(2 * (1 + words)), Word::Number(pointers)],
            ),
        };
        let fields = Fields::new(&shape.kinds(), preamble.len() as u64 * WORD, &in_header);
        // A pointer must lie inside its object, so even one with no field takes a word.
        let size = WORD + fields.size.next_multiple_of(WORD).max(WORD);
        Self { fields, header: counts | shape.uniform_tag(), in_header, size, preamble }
    }

    /// The header, with those of its fields that are constants.
    pub fn header_with(&self, fields: &[Atom]) -> u64 {
        let mut header = self.header;
        for (shift, &index) in (SPARE_SHIFT..).step_by(8).zip(&self.in_header) {
            header |= (fields[index].constant().unwrap_or(0) as u64) << shift;
        }
        header
    }

    pub fn first_field(&self) -> u64 {
        self.preamble.len() as u64 * WORD
    }
}

/// The small fields that would otherwise take a word of their own.
fn fields_for_header(shape: &Shape) -> Vec<usize> {
    let size: u64 = shape.fields.iter().map(|field| field.kind.size()).sum();
    let excess = (size % WORD) as usize;
    let small = shape.fields.iter().positions(|field| field.kind.size() == 1);
    let chosen = small.take(SPARE_BYTES as usize).take(excess).collect_vec();
    let saves_word = chosen.len() == excess && size > WORD;
    if shape.format == Format::Short && saves_word { chosen } else { Vec::new() }
}

fn specialised_header(pointers: u64, size: u64) -> u64 {
    HEADER_SPECIALISED | pointers << POINTERS_SHIFT | size << SIZE_SHIFT
}

/// What lies around the elements of an array.
#[derive(Clone, Copy, PartialEq)]
pub enum ArrayForm {
    /// The header, the length, and the elements.
    Specialised,
    /// The length, the header, the bytes, and padding whose last byte counts the others.
    String,
    /// The header, which has the length in it, and the elements.
    Uniform,
}

pub struct ArrayLayout {
    pub element: Fields,
    pub form: ArrayForm,
    /// Without what depends on the length.
    pub header: u64,
}

impl ArrayLayout {
    pub fn new(source: &Element) -> Self {
        let (element, tag) = (Fields::new(&source.kinds, 0, &[]), source.uniform_tag(false));
        let (form, counts) = match source {
            _ if source.is_uniform() => (ArrayForm::Uniform, 0),
            _ if source.is_string() => (ArrayForm::String, 0),
            _ => (
                ArrayForm::Specialised,
                specialised_header(element.pointers, element.size) | HEADER_ARRAY,
            ),
        };
        Self { element, form, header: counts | tag }
    }

    /// The bytes of the object that lie before the pointer to it.
    pub fn bytes_before(&self) -> u64 {
        if self.form == ArrayForm::String { 2 * WORD } else { WORD }
    }

    /// The offset of the first element from that pointer.
    pub fn first_element(&self) -> u64 {
        if self.form == ArrayForm::Specialised { WORD } else { 0 }
    }

    /// The bytes that are not elements, before they are rounded up to a whole word.
    pub fn overhead(&self) -> u64 {
        self.bytes_before() + self.first_element() + u64::from(self.form == ArrayForm::String)
    }

    pub fn size(&self, length: u64) -> u64 {
        (self.overhead() + length * self.element.size).next_multiple_of(WORD)
    }

    /// The words before the elements of an array with this length, and with `flags` in its header.
    pub fn leading_words(&self, length: u64, flags: u64) -> Vec<u64> {
        let header = self.header | flags;
        match self.form {
            ArrayForm::Specialised => vec![header, 2 * length],
            ArrayForm::String => vec![
                length << FIELDS_SHIFT | STRING_MARK,
                header | (length / WORD + 1) << FIELDS_SHIFT,
            ],
            ArrayForm::Uniform if length == 0 => vec![flags],
            ArrayForm::Uniform => vec![header | length << FIELDS_SHIFT],
        }
    }

    /// The bytes after the elements.
    pub fn padding(&self, length: u64) -> Vec<u8> {
        let used = self.bytes_before() + self.first_element() + length * self.element.size;
        let mut padding = vec![0; (self.size(length) - used) as usize];
        if self.form == ArrayForm::String {
            let last = padding.len() - 1;
            padding[last] = last as u8;
        }
        padding
    }

    /// The words that a new array starts with, each with its offset from the pointer to it.
    pub fn frame(&self, length: u64, flags: u64) -> Vec<(i64, u64)> {
        let start = -(self.bytes_before() as i64);
        let mut words: Vec<_> =
            (start..).step_by(WORD as usize).zip(self.leading_words(length, flags)).collect();
        if self.form == ArrayForm::String {
            words.push(((length / WORD * WORD) as i64, (7 - length % WORD) << 56));
        }
        words
    }
}

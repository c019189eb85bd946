//! Where the fields of blocks and array elements lie, and what their headers say.

use crate::ir::{Element, Kind, Shape};

pub use crate::ir::contract::*;

pub const WORD: u64 = 8;

pub fn size_of(kind: Kind) -> u64 {
    match kind {
        Kind::Pointer | Kind::Int | Kind::Float | Kind::Int64 => WORD,
        Kind::Int32 => 4,
        Kind::Byte | Kind::Bool => 1,
    }
}

/// Pointers come first, for the collector, and then the larger before the smaller.
pub struct Layout {
    /// The indices of the fields, by increasing address.
    pub order: Vec<usize>,
    pub offsets: Vec<u64>,
    pub pointers: u64,
    /// Of the whole block, or of one element.
    pub size: u64,
    pub header: u64,
}

impl Layout {
    fn new(kinds: &[Kind], start: u64) -> Self {
        let mut order: Vec<_> = (0..kinds.len()).collect();
        order.sort_by_key(|&index| kinds[index]);
        let (mut offsets, mut end) = (vec![0; kinds.len()], start);
        for &index in &order {
            offsets[index] = end;
            end += size_of(kinds[index]);
        }
        let alignment = kinds.iter().map(|&kind| size_of(kind)).fold(start.max(1), u64::max);
        let pointers = kinds.iter().filter(|&&kind| kind == Kind::Pointer).count() as u64;
        Self {
            order,
            offsets,
            pointers,
            size: end.next_multiple_of(alignment),
            header: pointers << POINTERS_SHIFT,
        }
    }

    pub fn of_block(shape: &Shape) -> Self {
        let layout = Self::new(&shape.kinds(), WORD);
        Self {
            header: layout.header
                | (layout.size / WORD) << SIZE_SHIFT
                | u64::from(shape.tag) << TAG_SHIFT,
            ..layout
        }
    }

    pub fn of_element(element: &Element) -> Self {
        let layout = Self::new(&element.kinds, 0);
        Self { header: layout.header | layout.size << SIZE_SHIFT | HEADER_ARRAY, ..layout }
    }

    /// The bytes in an array of these elements, with a string's terminator and the padding.
    pub fn array_size(&self, length: u64) -> u64 {
        (ARRAY_DATA_OFFSET + length * self.size + u64::from(self.size == 1)).next_multiple_of(WORD)
    }
}

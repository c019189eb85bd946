//! Just enough of ELF and Mach-O to replace the section of stack maps with a shorter one.

use memchr::memmem;
use std::ops::Range;

/// Reads little-endian numbers, and gives `None` past the end.
pub struct Reader<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], position: u64) -> Self {
        Self { bytes, position }
    }

    /// The next numbers, which have these sizes in bytes.
    pub fn numbers<const N: usize>(&mut self, sizes: [u64; N]) -> Option<[u64; N]> {
        let mut numbers = [0; N];
        for (number, size) in numbers.iter_mut().zip(sizes) {
            let bytes = self.bytes.get(span(self.position, size))?;
            *number = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte));
            self.skip(size);
        }
        Some(numbers)
    }

    pub fn skip(&mut self, bytes: u64) {
        self.position = self.position.saturating_add(bytes);
    }

    pub fn align(&mut self) {
        self.skip(self.position.wrapping_neg() % 8);
    }
}

fn span(start: u64, length: u64) -> Range<usize> {
    start as usize..start.saturating_add(length) as usize
}

/// Positions in an object file.
pub struct StackMapSection {
    contents: Range<usize>,
    /// The field that holds its size.
    size: Range<usize>,
    /// The field that holds the size or number of its relocations.
    relocations: Range<usize>,
}

impl StackMapSection {
    /// A section that has been replaced has no relocations, and is not found again.
    pub fn find(file: &[u8]) -> Option<Self> {
        let section = match file {
            [0x7f, b'E', b'L', b'F', ..] => Self::in_elf(file)?,
            [0xcf, 0xfa, 0xed, 0xfe, ..] => Self::in_mach_o(file)?,
            _ => return None,
        };
        let has_relocations = file.get(section.relocations.clone())?.iter().any(|&it| it != 0);
        (has_relocations && section.contents.end <= file.len()).then_some(section)
    }

    fn in_elf(file: &[u8]) -> Option<Self> {
        const SIZE_FIELD: u64 = 32;
        let [first, _flags, _, _, _, stride, count, names] =
            Reader::new(file, 40).numbers([8, 4, 2, 2, 2, 2, 2, 2])?;
        let header = |index: u64| {
            let start = first.checked_add(index * stride)?;
            let [name, _type, _flags, _address, offset, size] =
                Reader::new(file, start).numbers([4, 4, 8, 8, 8, 8])?;
            Some((name as usize, span(offset, size), span(start + SIZE_FIELD, 8)))
        };
        let names = file.get(header(names)?.1)?;
        let named = |wanted: &[u8]| {
            let is_wanted = |name| names.get(name..).is_some_and(|it| it.starts_with(wanted));
            (0..count).filter_map(header).find(|(name, ..)| is_wanted(*name))
        };
        let (_, contents, size) = named(b".llvm_stackmaps\0")?;
        let (_, _, relocations) = named(b".rela.llvm_stackmaps\0")?;
        Some(Self { contents, size, relocations })
    }

    fn in_mach_o(file: &[u8]) -> Option<Self> {
        // A section's header starts with its name and its segment's, and comes before any contents.
        const NAMES: &[u8; 32] = b"__llvm_stackmaps__LLVM_STACKMAPS";
        let fields = (memmem::find(file, NAMES)? + NAMES.len()) as u64;
        let [_address, size, offset] = Reader::new(file, fields).numbers([8, 8, 4])?;
        Some(Self {
            contents: span(offset, size),
            size: span(fields + 8, 8),
            relocations: span(fields + 28, 4),
        })
    }

    pub fn contents<'a>(&self, file: &'a [u8]) -> &'a [u8] {
        &file[self.contents.clone()]
    }

    pub fn replace(self, file: &mut [u8], shorter: &[u8]) {
        let (used, unused) = file[self.contents].split_at_mut(shorter.len());
        used.copy_from_slice(shorter);
        unused.fill(0);
        file[self.size].copy_from_slice(&(shorter.len() as u64).to_le_bytes());
        file[self.relocations].fill(0);
    }
}

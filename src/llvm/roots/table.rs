//! Packs LLVM's stack maps into the table that runtime/gc/frames.c reads.
//!
//! LLVM's own take about 85 bytes a call, and hold addresses that the loader would have to patch.
//! The table takes their place in the object file. It is made of 32-bit words:
//!
//! ```text
//! the number of calls
//! for each call:    its function's number, the offset that it returns to, where its layout starts
//! for each layout:  the frame's size, the slot for the collector's mark, a count, that many slots
//! ```
//!
//! Sizes and slots count words from the stack pointer. Calls that have equal layouts share one.

use super::object_file::{Reader, StackMapSection};
use crate::llvm::layout::{NO_SLOT, WORD};
use indexmap::IndexMap;

/// The kinds of place in LLVM's format: see "Stack Map Format" in its manual.
const IN_FRAME: u64 = 3;
const CONSTANTS: [u64; 2] = [4, 5];
/// DWARF's numbers for the stack pointers of x86-64 and AArch64.
const STACK_POINTERS: [u64; 2] = [7, 31];

/// What the number of a call's stack map says about it.
pub struct Site {
    pub function: u32,
    pub is_outermost: bool,
    /// Its one slot holds no root, and is there only to be marked.
    pub is_bare: bool,
}

impl Site {
    pub fn to_id(&self) -> u64 {
        u64::from(self.function) << 2 | u64::from(self.is_outermost) << 1 | u64::from(self.is_bare)
    }

    fn from_id(id: u64) -> Self {
        Self { function: (id >> 2) as u32, is_outermost: id & 2 != 0, is_bare: id & 1 != 0 }
    }
}

/// Returns whether the file is an object that had LLVM's maps.
pub fn pack(object: &mut [u8]) -> bool {
    let Some(section) = StackMapSection::find(object) else { return false };
    let Some(table) = read_table(section.contents(object)) else { return false };
    let bytes: Vec<u8> = table.into_iter().flat_map(u32::to_le_bytes).collect();
    section.replace(object, &bytes);
    true
}

fn read_table(maps: &[u8]) -> Option<Vec<u32>> {
    let mut reader = Reader::new(maps, 0);
    let [_version, function_count, constant_count, call_count] = reader.numbers([4; 4])?;
    let functions: Option<Vec<_>> = (0..function_count).map(|_| reader.numbers([8; 3])).collect();
    reader.skip(constant_count * 8);

    let mut table = vec![call_count as u32];
    let (mut layouts, mut end) = (IndexMap::new(), 1 + 3 * call_count as u32);
    for [_address, frame_bytes, calls] in functions? {
        for _ in 0..calls {
            let [id, offset] = reader.numbers([8, 4])?;
            let site = Site::from_id(id);
            let layout = layout(&site, frame_bytes, read_slots(&mut reader)?)?;
            let start = *layouts.entry(layout).or_insert_with_key(|layout| {
                end += layout.len() as u32;
                end - layout.len() as u32
            });
            table.extend([site.function, offset as u32, start]);
        }
    }
    table.extend(layouts.into_keys().flatten());
    Some(table)
}

/// Reads the rest of a call's record.
fn read_slots(reader: &mut Reader) -> Option<Vec<u32>> {
    let [_flags, place_count] = reader.numbers([2, 2])?;
    let mut slots = Vec::new();
    for _ in 0..place_count {
        let [kind, _, _size, register, _, offset] = reader.numbers([1, 1, 2, 2, 2, 4])?;
        if kind == IN_FRAME && STACK_POINTERS.contains(&register) {
            slots.push((offset / WORD) as u32);
        } else if !CONSTANTS.contains(&kind) {
            return None;
        }
    }
    reader.align();
    let [_, register_count] = reader.numbers([2, 2])?;
    reader.skip(register_count * 4);
    reader.align();
    slots.sort_unstable();
    slots.dedup();
    Some(slots)
}

fn layout(site: &Site, frame_bytes: u64, slots: Vec<u32>) -> Option<Vec<u32>> {
    // A frame with no fixed size has the largest, and cannot be walked.
    let size = u32::try_from(frame_bytes / WORD).ok()?;
    let size = if site.is_outermost { NO_SLOT as u32 } else { size };
    let marked = slots.first().copied().unwrap_or(NO_SLOT as u32);
    let roots = if site.is_bare { &[] } else { &slots[..] };
    Some([&[size, marked, roots.len() as u32], roots].concat())
}

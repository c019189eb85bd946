//! Packs LLVM's stack maps into the table that runtime/gc/frames.c reads.
//!
//! LLVM's own take about 85 bytes a call, and hold addresses that the loader would have to patch.
//! The table takes their place in the object file. It is made of 32-bit words:
//!
//! ```text
//! the number of calls
//! for each call:    its function's number, the offset that it returns to, where its layout starts
//! for each layout:  the frame's size, the slot for the collector's mark, a count of groups
//! for each group:   a slot, and a mask of those from there on that hold roots
//! ```
//!
//! Sizes and slots count words from the stack pointer. Calls that have equal layouts share one.

use super::homes::MASK_BITS;
use super::object_file::{Reader, StackMapSection};
use crate::llvm::layout::{NO_SLOT, WORD};
use indexmap::IndexMap;
use itertools::Itertools;

/// The kinds of place in LLVM's format: see "Stack Map Format" in its manual.
const FRAME_ADDRESS: u64 = 2;
const IN_FRAME: u64 = 3;
const CONSTANTS: [u64; 2] = [4, 5];
/// DWARF's numbers for the stack pointers of x86-64 and AArch64.
const STACK_POINTERS: [u64; 2] = [7, 31];

/// What the number of a call's stack map says about it.
pub struct Site {
    pub function: u32,
    pub is_outermost: bool,
    /// The one slot that it writes holds no root, and is there only to be marked.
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

#[derive(Default)]
struct Slots {
    /// The code writes these again before each call.
    written: Vec<u32>,
    homes: Vec<u32>,
}

/// Reads the rest of a call's record.
fn read_slots(reader: &mut Reader) -> Option<Slots> {
    let [_flags, place_count] = reader.numbers([2, 2])?;
    let (mut slots, mut next_home) = (Slots::default(), None);
    for _ in 0..place_count {
        let [kind, _, _size, register, _, number] = reader.numbers([1, 1, 2, 2, 2, 4])?;
        let slot = STACK_POINTERS.contains(&register).then_some((number / WORD) as u32);
        match (kind, &mut next_home) {
            (IN_FRAME, _) => slots.written.push(slot?),
            (FRAME_ADDRESS, _) => next_home = Some(slot?),
            (_, Some(first)) => {
                let live = (0..MASK_BITS as u32).filter(|bit| number >> bit & 1 != 0);
                slots.homes.extend(live.map(|bit| *first + bit));
                *first += MASK_BITS as u32;
            }
            _ if CONSTANTS.contains(&kind) => {}
            _ => return None,
        }
    }
    reader.align();
    let [_, register_count] = reader.numbers([2, 2])?;
    reader.skip(register_count * 4);
    reader.align();
    Some(slots)
}

fn layout(site: &Site, frame_bytes: u64, Slots { written, homes }: Slots) -> Option<Vec<u32>> {
    // A frame with no fixed size has the largest, and cannot be walked.
    let size = u32::try_from(frame_bytes / WORD).ok()?;
    let size = if site.is_outermost { NO_SLOT as u32 } else { size };
    let marked = written.iter().copied().min().unwrap_or(NO_SLOT as u32);
    let written = written.into_iter().filter(|_| !site.is_bare);
    let mut groups: Vec<[u32; 2]> = Vec::new();
    for slot in written.chain(homes).sorted_unstable() {
        match groups.last_mut() {
            Some([first, mask]) if slot - *first < u32::BITS => *mask |= 1 << (slot - *first),
            _ => groups.push([slot, 1]),
        }
    }
    Some([&[size, marked, groups.len() as u32], groups.as_flattened()].concat())
}

//! Tells LLVM which accesses cannot touch the same memory, by the tags of its type-based analysis.
//!
//! ```text
//! for i = 0 to n do a.(i) <- p.x done      `a.(i)` is an `Element` and `p.x` a `Field`, so LLVM
//!                                          reads `p.x` once, before the loop
//! ```

use super::module::Unit;
use crate::ir::{ElementId, Kind, ShapeId};
use inkwell::values::MetadataValue;

/// Parts of memory that never overlap, except that `Slots` holds each `Slot` of its kind, and
/// `WholeHeader` holds `Header` and `InHeader`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Field(ShapeId, u32),
    Element(ElementId, u32),
    /// One field, or any field, of a uniform block.
    Slot(Kind, u32),
    Slots(Kind),
    /// With an array's length and a Bigarray's description, but not the fields that lie in it.
    Header,
    InHeader(ShapeId, u32),
    WholeHeader,
    /// The elements of every Bigarray, since two of any kinds may map one file.
    Outside,
    /// The runtime's variables, and our own.
    Control,
}

impl<'c> Unit<'_, 'c> {
    pub fn field_memory(&self, id: ShapeId, index: u32) -> Memory {
        let shape = &self.program.shapes[id];
        match shape.is_uniform() {
            true => Memory::Slot(shape.fields[index as usize].kind, index),
            false if self.blocks[id].in_header.contains(&(index as usize)) => {
                Memory::InHeader(id, index)
            }
            false => Memory::Field(id, index),
        }
    }

    pub fn element_memory(&self, id: ElementId, part: u32) -> Memory {
        let element = &self.program.elements[id];
        match element.is_uniform() {
            true => Memory::Slots(element.kinds[0]),
            false => Memory::Element(id, part),
        }
    }

    /// The tag that tells LLVM which memory an access touches.
    pub fn alias(&self, memory: Memory) -> Option<MetadataValue<'c>> {
        let make = || {
            let ty = self.alias_type(memory).into();
            self.build.context.metadata_node(&[ty, ty, self.build.word(0).into()])
        };
        (self.options.level > 0)
            .then(|| *self.aliases.borrow_mut().entry(memory).or_insert_with(make))
    }

    fn alias_type(&self, memory: Memory) -> MetadataValue<'c> {
        let context = self.build.context;
        let parent = match memory {
            Memory::Slot(kind, _) => self.alias_type(Memory::Slots(kind)),
            Memory::Header | Memory::InHeader(..) => self.alias_type(Memory::WholeHeader),
            _ => context.metadata_node(&[context.metadata_string("mlc").into()]),
        };
        let name = context.metadata_string(&format!("{memory:?}"));
        context.metadata_node(&[name.into(), parent.into(), self.build.word(0).into()])
    }
}

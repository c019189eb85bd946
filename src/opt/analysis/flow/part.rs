//! The names of the places in an object or a closure that a pointer can flow through.

use crate::ir::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Field(ShapeId, u32),
    Element(u32),
    /// A field of a uniform block, whatever its shape.
    Slot(u32),
    /// All the slots, in a class whose objects are also indexed.
    Slots,
    /// The code of a converted closure that takes this many groups.
    Code(u32),
    /// One atom of a closure's next argument, or of the result of giving it that.
    Argument(usize),
    Result(usize),
}

impl Part {
    pub fn of_field(program: &Program, id: ShapeId, index: u32) -> Self {
        let shape = &program.shapes[id];
        match (shape.format, index) {
            (Format::Uniform | Format::Number(_), _) => Self::Slot(index),
            (Format::Extension, _) if program.exposes_extensions => Self::Slot(index),
            (Format::Code, 0) => Self::Code(1),
            (Format::Code, 1) if shape.tag > 1 => Self::Code(shape.tag),
            _ => Self::Field(id, index),
        }
    }

    pub fn of_item(program: &Program, element: ElementId, part: u32) -> Self {
        if program.elements[element].is_uniform() { Self::Slots } else { Self::Element(part) }
    }

    pub fn of_element(
        program: &Program,
        element: ElementId,
    ) -> impl Iterator<Item = Self> + Clone + use<'_> {
        let count = program.elements[element].kinds.len() as u32;
        (0..count).map(move |part| Self::of_item(program, element, part))
    }

    /// What an operation reads or writes in its first argument, if it is a field or an element.
    pub fn of_access(program: &Program, op: &Op) -> Option<Self> {
        match *op {
            Op::Load(shape, field) | Op::Store(shape, field) | Op::Swap(shape, field) => {
                Some(Self::of_field(program, shape, field))
            }
            Op::Get(element, part) | Op::Set(element, part) => {
                Some(Self::of_item(program, element, part))
            }
            _ => None,
        }
    }

    /// What a static block or table holds from the start.
    pub fn of_static(program: &Program, id: StaticId) -> Vec<(Self, Atom)> {
        match &program.statics[id] {
            Static::Block(shape, fields) => (0..)
                .zip(fields)
                .filter_map(|(index, &it)| Some((Self::of_field(program, *shape, index), it?)))
                .collect(),
            Static::Table(element, _, items) => {
                Self::of_element(program, *element).cycle().zip(items.iter().copied()).collect()
            }
            _ => Vec::new(),
        }
    }
}

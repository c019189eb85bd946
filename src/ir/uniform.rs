//! Uniform values, which are laid out as OCaml's are and so need no type to be read.
//!
//! Each is one [`Kind::Pointer`] atom: the odd word `2n + 1` for an int, or else a pointer to an
//! object whose header gives its tag and size.
//!
//! ```text
//! (1, 2.5)      =>      let x = new float {2.5} in new block0 {#3, x}
//! ```
//!
//! Unlike a specialised object, one may be reached through several shapes and elements: its field
//! `i` is field `i` of every uniform shape, and index `i` of a uniform array.

use super::contract::{
    ABSTRACT_TAG, CLOSURE_TAG, CUSTOM_TAG, DOUBLE_ARRAY_TAG, DOUBLE_TAG, EXTENSION_TAG,
    SMALLEST_ADDRESS, STRING_TAG,
};
use super::{Atom, CallGraph, Element, ElementId, Field, Format, Kind, Op, Program};
use super::{Shape, ShapeId};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// A number that takes a block of its own as a uniform value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Boxed {
    Float,
    Int32,
    Int64,
    Nativeint,
}

impl Boxed {
    pub fn kind(self) -> Kind {
        match self {
            Self::Float => Kind::Float,
            Self::Int32 => Kind::Int32,
            Self::Int64 | Self::Nativeint => Kind::Int64,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int32 => "int32",
            Self::Int64 => "int64",
            Self::Nativeint => "nativeint",
        }
    }
}

/// What a uniform block holds when it is indexed like an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slots {
    Values,
    Floats,
    /// Values as `Obj.set_field` sees them: it may write to a field that is declared immutable.
    Fields,
}

/// The one copy of each uniform shape and element.
#[derive(Default)]
pub(super) struct Uniforms {
    shapes: FxHashMap<(u8, Vec<Field>), ShapeId>,
    numbers: FxHashMap<Boxed, ShapeId>,
    elements: FxHashMap<Slots, ElementId>,
}

impl Atom {
    /// The uniform value of an int.
    pub const fn tagged(value: i64) -> Self {
        Self::Constant(Kind::Pointer, value << 1 | 1)
    }
}

impl Program {
    /// Sets `has_tagged_ints`, so that a program with none need not test for them. No pass makes
    /// the first.
    pub fn find_tagged_ints(&mut self) {
        let graph = CallGraph::new(self);
        let is_large = |atom| match atom {
            Atom::Constant(Kind::Pointer, word) => word as u64 >= SMALLEST_ADDRESS,
            _ => false,
        };
        let mut is_found = self.open_world
            || graph.statics.iter().flat_map(|&id| self.statics[id].contents()).any(is_large);
        for body in graph.functions().map(|id| &self.functions[id].body) {
            body.each_use(&mut |atom| is_found |= is_large(atom));
            body.each_let(&mut |binding| {
                is_found |= match binding.op {
                    Op::External(id) => self.externals[id].takes_values,
                    ref op => *op == Op::Convert(Kind::Pointer),
                }
            });
        }
        self.has_tagged_ints = is_found;
    }

    /// The fields are all pointers, or else all floats under `DOUBLE_ARRAY_TAG`.
    pub fn uniform_shape(&mut self, tag: u8, fields: &[Field]) -> ShapeId {
        let make = || {
            let (name, format) = (format!("block{tag}").into(), Format::Uniform);
            self.shapes.push(Shape { name, tag: tag.into(), fields: fields.into(), format })
        };
        *self.uniforms.shapes.entry((tag, fields.into())).or_insert_with(make)
    }

    /// The shape with this many immutable values.
    pub fn uniform_tuple(&mut self, tag: u8, count: usize) -> ShapeId {
        self.uniform_shape(tag, &vec![Field { kind: Kind::Pointer, mutable: false }; count])
    }

    /// A shape whose one field is the number.
    pub fn number_shape(&mut self, boxed: Boxed) -> ShapeId {
        let make = || {
            let shape = Shape::new(boxed.name().into(), 0, &[boxed.kind()], false);
            self.shapes.push(Shape { format: Format::Number(boxed), ..shape })
        };
        *self.uniforms.numbers.entry(boxed).or_insert_with(make)
    }

    pub fn uniform_element(&mut self, slots: Slots) -> ElementId {
        let kind = if slots == Slots::Floats { Kind::Float } else { Kind::Pointer };
        let make =
            || self.elements.push(Element { slots: Some(slots), ..Element::new(smallvec![kind]) });
        *self.uniforms.elements.entry(slots).or_insert_with(make)
    }
}

impl Shape {
    pub fn is_uniform(&self) -> bool {
        matches!(self.format, Format::Uniform | Format::Number(_))
    }

    /// The tag that uniform code reads.
    pub fn uniform_tag(&self) -> u64 {
        match self.format {
            Format::Specialised | Format::Short => ABSTRACT_TAG,
            Format::Closure | Format::Code => CLOSURE_TAG,
            Format::Extension => EXTENSION_TAG,
            Format::Uniform => self.tag.into(),
            Format::Number(Boxed::Float) => DOUBLE_TAG,
            Format::Number(_) => CUSTOM_TAG,
        }
    }
}

impl Element {
    pub fn is_uniform(&self) -> bool {
        self.slots.is_some()
    }

    pub fn holds_values(&self) -> bool {
        matches!(self.slots, Some(Slots::Values | Slots::Fields))
    }

    /// An array of bytes is the same object in specialised and in uniform code.
    pub fn is_string(&self) -> bool {
        self.kinds[..] == [Kind::Byte]
    }

    /// The tag that uniform code reads. An empty array of floats has that of any other.
    pub fn uniform_tag(&self, is_empty: bool) -> u64 {
        match self.slots {
            Some(Slots::Floats) if !is_empty => DOUBLE_ARRAY_TAG,
            Some(_) => 0,
            None if self.is_string() => STRING_TAG,
            None => ABSTRACT_TAG,
        }
    }
}

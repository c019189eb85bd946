//! Objects in memory: their shapes, and those that exist before the program starts.

use super::{Atom, Atoms, FunctionId, Groups, Kind, Kinds, Program};
use super::{Boxed, Slots};
use crate::source::Name;
use std::sync::Arc;

index_vec::define_index_type! { pub struct ShapeId = u32; }
index_vec::define_index_type! { pub struct ElementId = u32; }
index_vec::define_index_type! { pub struct StaticId = u32; }

/// In bytes of elements.
const LARGEST_SHORT_ARRAY: u64 = 240;

/// One constructor of one type. Fields of different shapes never alias, unless both are uniform.
#[derive(Clone)]
pub struct Shape {
    pub name: Name,
    pub tag: u32,
    pub fields: Vec<Field>,
    pub format: Format,
}

/// What a block's header tells code that does not know its type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Format {
    Specialised,
    /// The same, in a type with so few cases that the tag is one byte.
    Short,
    /// These three are specialised as well.
    Closure,
    /// A closure that [`super::Op::Enter`] can call. Its tag is the number of groups that it awaits.
    Code,
    Extension,
    /// These two are laid out as in OCaml.
    Uniform,
    Number(Boxed),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub kind: Kind,
    /// An immutable field is written at most once, before anything reads it.
    pub mutable: bool,
}

impl Shape {
    pub fn new(name: Name, tag: u32, kinds: &[Kind], mutable: bool) -> Self {
        let fields = kinds.iter().map(|&kind| Field { kind, mutable }).collect();
        Self { name, tag, fields, format: Format::Specialised }
    }

    pub fn is_mutable(&self) -> bool {
        self.fields.iter().any(|field| field.mutable)
    }

    pub fn kinds(&self) -> Kinds {
        self.fields.iter().map(|field| field.kind).collect()
    }
}

/// What each element of an array holds. Accesses with different `ElementId`s never alias,
/// unless both are uniform.
#[derive(Clone)]
pub struct Element {
    pub kinds: Kinds,
    /// Numbers the groups of arrays that are known never to meet.
    pub class: Option<usize>,
    /// Makes the array a uniform block.
    pub slots: Option<Slots>,
}

impl Element {
    pub fn new(kinds: Kinds) -> Self {
        Self { kinds, class: None, slots: None }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Static {
    /// A field that is `None` gets its value when the program runs.
    Block(ShapeId, Vec<Option<Atom>>),
    /// A mutable array with this many elements, which start as those of a new array do.
    Array(ElementId, i64),
    /// An array that never changes: its length, and the atoms of each element in turn.
    Table(ElementId, i64, Vec<Atom>),
    String(Arc<[u8]>),
    /// The value of [`super::Op::Closure`] on constants.
    Closure(FunctionId, Groups, Atoms),
    /// No object, but a function's address. It is odd, so that the collector takes it for an int.
    Code(FunctionId),
}

impl Static {
    pub fn contents(&self) -> Vec<Atom> {
        match self {
            Self::Block(_, fields) => fields.iter().flatten().copied().collect(),
            Self::Table(_, _, atoms) => atoms.clone(),
            Self::Closure(_, _, captured) => captured.to_vec(),
            Self::Array(..) | Self::String(_) | Self::Code(_) => Vec::new(),
        }
    }

    pub fn length(&self) -> Option<i64> {
        match self {
            Self::Array(_, length) | Self::Table(_, length, _) => Some(*length),
            Self::String(bytes) => Some(bytes.len() as i64),
            Self::Block(..) | Self::Closure(..) | Self::Code(_) => None,
        }
    }
}

impl Program {
    /// The one copy of an object that never changes.
    pub fn intern(&mut self, object: Static) -> Atom {
        let statics = &mut self.statics;
        Atom::Static(
            *self.interned.entry(object).or_insert_with_key(|key| statics.push(key.clone())),
        )
    }

    /// Whether an object came from [`Self::intern`], so that any equal one will do in its place.
    pub fn is_interned(&self, id: StaticId) -> bool {
        self.interned.get(&self.statics[id]) == Some(&id)
    }

    /// Makes a static object into one that may change, and so is no longer shared with its equals.
    pub fn replace_static(&mut self, id: StaticId, object: Static) {
        let old = std::mem::replace(&mut self.statics[id], object);
        self.interned.remove(&old);
    }

    /// Puts a shared static object that nothing mentions yet in the place of another.
    pub fn move_static(&mut self, from: StaticId, to: StaticId) {
        self.statics[to] = self.statics[from].clone();
        self.interned.insert(self.statics[to].clone(), to);
    }

    /// The static form of a block, if it is immutable and its fields are constants.
    pub fn constant_block(&mut self, shape: ShapeId, fields: &[Atom]) -> Option<Atom> {
        let is_constant = fields.iter().all(|it| it.is_known()) && !self.shapes[shape].is_mutable();
        is_constant
            .then(|| self.intern(Static::Block(shape, fields.iter().copied().map(Some).collect())))
    }

    /// A static block with one field, which is written when the program runs.
    pub fn new_global(&mut self, name: Name, kind: Kind, mutable: bool) -> (Atom, ShapeId) {
        let shape = self.shapes.push(Shape::new(name, 0, &[kind], mutable));
        (Atom::Static(self.statics.push(Static::Block(shape, vec![None]))), shape)
    }

    /// The length of a new array that is so short that it is allocated like a block, which cannot
    /// raise `Out_of_memory`.
    pub fn short_length(&self, element: ElementId, args: &[Atom]) -> Option<u64> {
        let (element, &[Atom::Constant(_, length)]) = (&self.elements[element], args) else {
            return None;
        };
        let size: u64 = element.kinds.iter().map(|kind| kind.size()).sum();
        let length = u64::try_from(length).ok()?;
        // The runtime keeps an empty uniform array out of the heap.
        let has_field = length > 0 || !element.is_uniform();
        (has_field && length.saturating_mul(size) <= LARGEST_SHORT_ARRAY).then_some(length)
    }
}

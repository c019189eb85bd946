//! How each ground type is represented.
//!
//! | Type | Atoms |
//! | --- | --- |
//! | `unit` | none |
//! | `int * float` | an int and a float |
//! | `int option` | a tag and an int |
//! | `string option` | one pointer, where `None` is a small number |
//! | `int list`, `int ref`, a large record | one pointer to a block |
//! | `Leaf of int \| Node of t * t` | one pointer, where `Leaf n` is the odd word `2n + 1` |

use super::Lowerer;
use crate::core::{ConstructorId, Packing, Primitive};
use crate::ir::{Atom, Atoms, Element, ElementId, Field, Format, Kind, Kinds, Shape, ShapeId};
use crate::specialise::{Exposure, Form, Ground, Grounds, Sort};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use std::ops::Range;
use std::rc::Rc;

/// Immutable values up to this size have no block. More would not fit the result registers, and
/// copying would cost more than sharing.
const MOST_FLAT_ATOMS: usize = 4;
const MOST_FLAT_FLOATS: usize = 8;
/// Half of the even numbers that cannot be addresses, leaving room for options of options.
const MOST_IMMEDIATES: usize = 1024;
const MOST_SHORT_TAGS: usize = 256;

pub struct Layout {
    pub kinds: Kinds,
    pub scheme: Scheme,
    /// The case of one int that needs no block, in a [`Scheme::BoxedTagged`].
    pub in_word: Option<ConstructorId>,
    /// Even numbers from twice this up never appear in this type's pointers.
    spare: usize,
}

/// How the cases of a type are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    /// There is one case, with its fields side by side.
    Flat,
    /// The first atom is the tag, and the cases share the others.
    FlatTagged,
    /// One case has fields; the others are even numbers from `2 * first` up in its pointer at `place`.
    Niche { place: usize, first: usize },
    /// One case is a block; any others are numbers.
    Boxed,
    /// Every case is a block, with the tag in its header.
    BoxedTagged,
    /// As OCaml does it, whatever the type.
    Uniform,
}

pub struct CaseLayout {
    pub case: ConstructorId,
    /// The type of each field, and where its atoms are among those of all fields.
    pub fields: Vec<(Ground, Range<usize>)>,
    pub storage: Storage,
    /// The constants that a block holds besides its fields, and their places.
    pub marks: Vec<(usize, Atom)>,
    /// The value of the discriminant, or `None` for "any other".
    pub key: Option<i64>,
}

pub enum Storage {
    /// A value with fillers, and the place in it for each atom of the fields.
    Flat(Atoms, Vec<usize>),
    /// An extension may have one more field, its slot, before the others.
    Block(ShapeId),
    /// The one field is an int, which stands in the pointer as an odd word.
    Word,
    /// The one field is a bool, so two static blocks are all the values that there are.
    Either(ShapeId),
}

impl CaseLayout {
    /// The shape of a case that must have a block, as a mutable one does.
    pub fn shape(&self) -> ShapeId {
        let Storage::Block(shape) = self.storage else { unreachable!("this case has a block") };
        shape
    }
}

impl Layout {
    fn new(kinds: Kinds, scheme: Scheme, spare: usize) -> Self {
        Self { kinds, scheme, in_word: None, spare }
    }
}

#[derive(Default)]
pub struct Layouts {
    types: FxHashMap<Ground, Rc<Layout>>,
    cases: FxHashMap<(Ground, ConstructorId), Rc<CaseLayout>>,
    /// The extensions that the program mentions, in the order of their tags.
    extensions: Vec<Rc<CaseLayout>>,
    elements: FxHashMap<Kinds, ElementId>,
    /// What holds several words in mutable memory, in a program that has domains.
    pub boxes: FxHashMap<Kinds, ShapeId>,
    methods: FxHashMap<Atom, ShapeId>,
}

fn fits_flat(kinds: &[Kind]) -> bool {
    kinds.len() <= MOST_FLAT_ATOMS
        || kinds.len() <= MOST_FLAT_FLOATS && kinds.iter().all(|&kind| kind == Kind::Float)
}

/// A distinct place in `shared`, past the tag, for each of `kinds`, adding places as needed.
fn share(shared: &mut Kinds, kinds: &[Kind]) -> Vec<usize> {
    let mut places = Vec::new();
    for &kind in kinds {
        let free =
            (1..shared.len()).find(|place| shared[*place] == kind && !places.contains(place));
        places.push(free.unwrap_or_else(|| {
            shared.push(kind);
            shared.len() - 1
        }));
    }
    places
}

impl Lowerer<'_> {
    pub(super) fn kinds(&mut self, ty: Ground) -> Kinds {
        self.layout(ty).kinds.clone()
    }

    /// Atoms that stand where a value of this type will never be read.
    pub(super) fn fillers(&mut self, ty: Ground) -> Atoms {
        if self.grounds.is_uniform(ty) {
            return smallvec![super::uniform::UNIT];
        }
        self.kinds(ty).into_iter().map(Atom::zero).collect()
    }

    pub(super) fn element(&mut self, ty: Ground) -> ElementId {
        let kinds = self.stored_kinds(ty);
        let elements = &mut self.program.elements;
        *self
            .layouts
            .elements
            .entry(kinds.clone())
            .or_insert_with(|| elements.push(Element::new(kinds)))
    }

    /// The block in which a table holds a method. One for each label keeps their closures apart.
    pub(super) fn method_shape(&mut self, label: Atom) -> ShapeId {
        let shape = Shape::new("method".into(), 0, &[Kind::Pointer], false);
        let new = || self.program.shapes.push(Shape { format: Format::Closure, ..shape });
        *self.layouts.methods.entry(label).or_insert_with(new)
    }

    pub(super) fn layout(&mut self, ty: Ground) -> Rc<Layout> {
        if let Some(layout) = self.layouts.types.get(&ty) {
            return layout.clone();
        }
        let single = |kind| Layout::new(smallvec![kind], Scheme::Flat, 1);
        let layout = Rc::new(match self.grounds.form(ty) {
            Form::Primitive(Primitive::Int) => single(Kind::Int),
            Form::Primitive(Primitive::Char) => single(Kind::Byte),
            Form::Primitive(Primitive::Float) => single(Kind::Float),
            Form::Primitive(Primitive::Int32) => single(Kind::Int32),
            Form::Primitive(Primitive::Int64 | Primitive::Nativeint) => single(Kind::Int64),
            Form::Primitive(_) | Form::Array(_) | Form::Arrow(..) => single(Kind::Pointer),
            // An int may be any odd number, so none is spare.
            Form::Uniform | Form::UniformArray(_) => Layout {
                scheme: Scheme::Uniform,
                spare: 2 * MOST_IMMEDIATES,
                ..single(Kind::Pointer)
            },
            Form::Extensible => Layout { scheme: Scheme::BoxedTagged, ..single(Kind::Pointer) },
            _ => self.flat_layout(ty).unwrap_or_else(|| self.boxed_layout(ty)),
        });
        self.layouts.types.insert(ty, layout.clone());
        layout
    }

    fn boxed_layout(&mut self, ty: Ground) -> Layout {
        let cases = self.grounds.cases_of(ty);
        let blocks = cases.iter().filter(|&&case| self.grounds.case(case).arity() > 0).count();
        let needs_tag = blocks != 1 || cases.len() > MOST_IMMEDIATES;
        let scheme = if needs_tag { Scheme::BoxedTagged } else { Scheme::Boxed };
        let may_lack_block = needs_tag && !self.grounds.needs_own_blocks(ty);
        let holds_one_int = |&case: &ConstructorId| {
            self.grounds.case(case).is_mutable[..] == [false]
                && self.grounds.form(self.grounds.fields(ty, case)[0])
                    == Form::Primitive(Primitive::Int)
        };
        Layout {
            in_word: cases.iter().copied().filter(|_| may_lack_block).find(holds_one_int),
            ..Layout::new(smallvec![Kind::Pointer], scheme, cases.len().min(MOST_IMMEDIATES))
        }
    }

    /// What [`crate::ir::Op::Tag`] gives for the blocks of a type.
    pub(super) fn tag_kind(&mut self, ty: Ground) -> Kind {
        let is_short =
            ty != Grounds::EXTENSIBLE && self.grounds.cases_of(ty).len() <= MOST_SHORT_TAGS;
        if is_short { Kind::Byte } else { Kind::Int32 }
    }

    /// The layout with no block, if the type can have one and it is small.
    fn flat_layout(&mut self, ty: Ground) -> Option<Layout> {
        let cases = self.grounds.cases_of(ty);
        if !self.grounds.can_be_flat(ty) {
            return None;
        }
        let (mut spare, mut payloads) = (1, Vec::new());
        for &case in cases.iter() {
            let fields = self.grounds.fields(ty, case);
            let fields = fields.into_iter().map(|field| self.layout(field)).collect_vec();
            spare = fields.iter().map(|field| field.spare).fold(spare, usize::max);
            if !fields.is_empty() {
                payloads
                    .push(fields.iter().flat_map(|field| field.kinds.clone()).collect::<Kinds>());
            }
        }
        let pointer =
            payloads.first().and_then(|kinds| kinds.iter().position(|&kind| kind == Kind::Pointer));
        let layout = match (payloads.len(), pointer) {
            _ if cases.len() <= 1 => {
                Layout::new(payloads.pop().unwrap_or_default(), Scheme::Flat, spare)
            }
            (1, Some(place)) if spare + cases.len() <= 2 * MOST_IMMEDIATES => Layout::new(
                payloads.remove(0),
                Scheme::Niche { place, first: spare },
                spare + cases.len(),
            ),
            _ => {
                let mut kinds = smallvec![match cases.len() {
                    2 => Kind::Bool,
                    3..=256 => Kind::Byte,
                    _ => Kind::Int32,
                }];
                payloads.iter().for_each(|payload| _ = share(&mut kinds, payload));
                Layout::new(kinds, Scheme::FlatTagged, spare)
            }
        };
        fits_flat(&layout.kinds).then_some(layout)
    }

    /// Whether OCaml represents each value of a type by its one field.
    pub(super) fn is_unboxed(&mut self, ty: Ground) -> bool {
        let first = self.grounds.cases_of(ty).first().map(|&it| self.grounds.case(it).packing);
        matches!(first, Some(Packing::Unboxed | Packing::Transparent))
    }

    /// Every case of a specialised type.
    pub(super) fn cases(&mut self, ty: Ground) -> Vec<Rc<CaseLayout>> {
        if ty == Grounds::EXTENSIBLE {
            return if self.source.is_phrase() {
                Vec::new()
            } else {
                self.layouts.extensions.clone()
            };
        }
        self.grounds.cases_of(ty).iter().map(|&case| self.case_layout(ty, case)).collect()
    }

    pub(super) fn case_layout(&mut self, ty: Ground, case: ConstructorId) -> Rc<CaseLayout> {
        let is_extension = self.grounds.case(case).is_extension();
        let ty = if is_extension { Grounds::EXTENSIBLE } else { ty };
        if let Some(layout) = self.layouts.cases.get(&(ty, case)) {
            return layout.clone();
        }
        let layout = Rc::new(if self.grounds.is_word(ty) && !is_extension {
            self.uniform_case_layout(case)
        } else {
            self.specialised_case_layout(ty, case)
        });
        self.layouts.cases.insert((ty, case), layout.clone());
        self.layouts.extensions.extend(is_extension.then(|| layout.clone()));
        layout
    }

    fn specialised_case_layout(&mut self, ty: Ground, case: ConstructorId) -> CaseLayout {
        let (fields, parts) = self.stored_fields(ty, case);
        let (index, format) = self.tag_and_format(ty, case);
        let layout = self.layout(ty);
        let mut value: Atoms = layout.kinds.iter().map(|&kind| Atom::zero(kind)).collect();
        let mut marked = |place: usize, key: usize, places| {
            value[place] = Atom::Constant(layout.kinds[place], key as i64);
            (Storage::Flat(value.clone(), places), Some(key as i64))
        };
        let (storage, key) = match layout.scheme {
            Scheme::FlatTagged => marked(
                0,
                index,
                share(&mut layout.kinds.clone(), &parts.iter().map(|it| it.kind).collect_vec()),
            ),
            Scheme::Niche { place, first } if fields.is_empty() => {
                marked(place, 2 * (first + index), Vec::new())
            }
            Scheme::Boxed if fields.is_empty() => marked(0, index, Vec::new()),
            Scheme::Flat | Scheme::Niche { .. } => {
                (Storage::Flat(value, (0..parts.len()).collect()), None)
            }
            _ if layout.in_word == Some(case) => (Storage::Word, Some(index as i64)),
            Scheme::Boxed | Scheme::BoxedTagged | Scheme::Uniform => {
                let name = self.grounds.case(case).name.clone();
                let shape = Shape { name, tag: index as u32, fields: parts, format };
                let is_bool = shape.fields[..] == [Field { kind: Kind::Bool, mutable: false }];
                let is_shared =
                    is_bool && format == Format::Short && !self.grounds.needs_own_blocks(ty);
                let shape = self.program.shapes.push(shape);
                (
                    if is_shared { Storage::Either(shape) } else { Storage::Block(shape) },
                    (layout.scheme == Scheme::BoxedTagged).then_some(index as i64),
                )
            }
        };
        CaseLayout { case, fields, storage, marks: Vec::new(), key }
    }

    /// The fields of a case as [`CaseLayout`] lists them, and each atom that a block of it holds.
    fn stored_fields(
        &mut self,
        ty: Ground,
        case: ConstructorId,
    ) -> (Vec<(Ground, Range<usize>)>, Vec<Field>) {
        let (mut fields, mut parts) = (Vec::new(), Vec::new());
        if self.holds_slot(case) {
            parts.push(Field { kind: Kind::Pointer, mutable: false });
        }
        for (position, field) in self.grounds.fields(ty, case).into_iter().enumerate() {
            let mutable = self.grounds.case(case).is_mutable[position];
            let kinds = if mutable { self.stored_kinds(field) } else { self.kinds(field) };
            let start = parts.len();
            parts.extend(kinds.iter().map(|&kind| Field { kind, mutable }));
            // A mutable block has an identity even if it holds nothing, as `ref ()` does.
            if mutable && kinds.is_empty() {
                parts.push(Field { kind: Kind::Bool, mutable });
            }
            fields.push((field, start..start + kinds.len()));
        }
        (fields, parts)
    }

    fn tag_and_format(&mut self, ty: Ground, case: ConstructorId) -> (usize, Format) {
        let is_short = self.tag_kind(ty) == Kind::Byte;
        match self.grounds.case(case).sort {
            Sort::Declared { .. } | Sort::Tag(_) => {
                let format = if is_short { Format::Short } else { Format::Specialised };
                (self.grounds.position(ty, case), format)
            }
            Sort::Extension { .. } if let Some(numbers) = &self.source.extension_numbers => {
                (1 + numbers[&case] as usize, Format::Extension)
            }
            Sort::Extension { .. } => {
                let foreign_tags = usize::from(self.grounds.exposure != Exposure::None);
                (foreign_tags + self.layouts.extensions.len(), Format::Extension)
            }
        }
    }
}

//! Uniform values: how each constructor is stored, and the casts to and from numbers.
//!
//! | Value | Word |
//! | --- | --- |
//! | `5`, `'a'`, `true`, `None`, `` `A `` | The odd word `2n + 1` |
//! | `1.5`, `5L` | A pointer to a box |
//! | `Some x`, `(x, y)`, `{ a; b }` | A pointer to a block, whose tag is the constructor's number |
//! | `` `A x `` | A pointer to a block with the hash of `A`, and `x` |
//! | `lazy e` | A block under `LAZY_TAG` with its progress and result, or else the result itself |
//! | A library type that has a view | A block under `FORWARD_TAG`, with the view's number last |

use super::layout::{CaseLayout, Storage};
use super::{Lowerer, fall_back};
use crate::core::{ConstructorId, Packing, Primitive};
use crate::ir::contract::{DOUBLE_ARRAY_TAG, FORWARD_TAG, LAZY_TAG};
use crate::ir::{Atom, Atoms, Block, Boxed, Build, Comparison, End, Field, Kind, Label};
use crate::specialise::{Form, Ground, Grounds, Sort};
use smallvec::smallvec;
use std::rc::Rc;

pub const UNIT: Atom = Atom::tagged(0);

fn word(number: i64) -> i64 {
    number << 1 | 1
}

impl Lowerer<'_> {
    pub(super) fn cast(&mut self, from: Ground, to: Ground, value: &[Atom]) -> Atoms {
        if self.grounds.are_stored_alike(from, to) {
            return value.into();
        }
        let word = match (self.box_for(from), value) {
            _ if self.grounds.is_word(from) => value[0],
            (Some(boxed), _) => self.box_number(boxed, value[0]),
            (None, []) => UNIT,
            (None, _) => self.tag_int(value[0]),
        };
        match (self.box_for(to), &self.kinds(to)[..]) {
            _ if self.grounds.is_word(to) => smallvec![word],
            // Programs fill arrays with `Obj.magic 0`, and may move that around as a float.
            (Some(boxed), kinds) => {
                let is_filler = self.is_immediate(word);
                self.either(is_filler, kinds, |this, is_filler| {
                    smallvec![if is_filler {
                        Atom::zero(boxed.kind())
                    } else {
                        this.unbox_number(boxed, word)
                    }]
                })
            }
            (None, []) => smallvec![],
            (None, kinds) => smallvec![self.untag_int(word, kinds[0])],
        }
    }

    fn box_for(&self, ty: Ground) -> Option<Boxed> {
        match self.grounds.form(ty) {
            Form::Primitive(Primitive::Float) => Some(Boxed::Float),
            Form::Primitive(Primitive::Int32) => Some(Boxed::Int32),
            Form::Primitive(Primitive::Int64) => Some(Boxed::Int64),
            Form::Primitive(Primitive::Nativeint) => Some(Boxed::Nativeint),
            _ => None,
        }
    }

    pub(super) fn has_tag(&mut self, object: Atom, tag: u64) -> Atom {
        let found = self.uniform_tag(object);
        self.compare(Comparison::Equal, found, Atom::Constant(Kind::Byte, tag as i64))
    }

    /// What the blocks of a type with a view are marked with. It is the same in every phrase.
    pub(super) fn view_number(&self, case: ConstructorId) -> Option<i64> {
        self.source.uniform_views.iter().position(|view| view.marked == case).map(|it| it as i64)
    }

    /// The key of a constant constructor is its word, and that of any other is its number or hash.
    pub(super) fn uniform_case_layout(&mut self, id: ConstructorId) -> CaseLayout {
        let (case, types) = (self.grounds.case(id), self.grounds.fields(Grounds::UNIFORM, id));
        let (mut tag, key, first) = match case.sort {
            Sort::Declared { number, .. } if !types.is_empty() => (number as u64, number as i64, 0),
            Sort::Declared { number, .. } => (0, word(number as i64), 0),
            Sort::Tag(hash) => (0, word(hash.into()), 1),
            Sort::Extension { .. } => unreachable!("an extension has one layout"),
        };
        let fields = (first..).zip(&types).map(|(place, &ty)| (ty, place..place + 1)).collect();
        let layout =
            |storage, marks| CaseLayout { case: id, fields, storage, marks, key: Some(key) };
        if types.is_empty() {
            let word = Atom::Constant(Kind::Pointer, key);
            return layout(Storage::Flat(smallvec![word], Vec::new()), Vec::new());
        }
        let kind = match case.packing {
            Packing::Unboxed | Packing::Transparent => {
                return layout(Storage::Flat(smallvec![UNIT], vec![0]), Vec::new());
            }
            Packing::Floats => Kind::Float,
            Packing::Block | Packing::Suspension => Kind::Pointer,
        };
        let marker = Field { kind: Kind::Pointer, mutable: false };
        let mut parts: Vec<_> =
            case.is_mutable.iter().map(|&mutable| Field { kind, mutable }).collect();
        let mut marks = Vec::new();
        if kind == Kind::Float {
            tag = DOUBLE_ARRAY_TAG;
        } else if case.packing == Packing::Suspension {
            tag = LAZY_TAG;
        } else if case.hash().is_some() {
            marks.push((0, Atom::Constant(Kind::Pointer, key)));
            parts.insert(0, marker);
        } else if let Some(number) = self.view_number(id) {
            tag = FORWARD_TAG;
            marks.push((parts.len(), Atom::tagged(number)));
            parts.push(marker);
        }
        layout(Storage::Block(self.program.uniform_shape(tag as u8, &parts)), marks)
    }

    /// Runs the arm for the case of `value`, or jumps to `otherwise`.
    pub(super) fn switch_uniform(
        &mut self,
        value: Atom,
        arms: Vec<(Rc<CaseLayout>, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let other = || fall_back(otherwise);
        let sort = self.grounds.case(arms[0].0.case).sort.clone();
        let (mut constants, mut blocks) = (Vec::new(), Vec::new());
        for (layout, block) in arms {
            let arms = if layout.fields.is_empty() { &mut constants } else { &mut blocks };
            arms.push((layout.key.expect("every uniform case has a key"), block));
        }
        if blocks.is_empty() {
            return End::switch(value, constants, other());
        }
        let on_block = self.block(|this| match sort {
            Sort::Declared { blocks: 1, .. } => this.splice(blocks.remove(0).1),
            Sort::Tag(_) => {
                let shape = this.program.uniform_tuple(0, 2);
                End::switch(this.load(shape, 0..1, value)[0], blocks, other())
            }
            _ => End::switch(this.uniform_tag(value), blocks, other()),
        });
        match sort {
            Sort::Declared { constants: count, .. } if count == constants.len() && count <= 1 => {
                if count == 0 {
                    self.splice(on_block)
                } else {
                    End::switch(value, constants, on_block)
                }
            }
            _ => End::branch(
                self.is_immediate(value),
                End::switch(value, constants, other()).into(),
                on_block,
            ),
        }
    }
}

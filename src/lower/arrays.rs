//! Arrays and strings.
//!
//! A specialised array has one kind of element. A uniform one holds either words or unboxed floats,
//! so where its type allows floats, each access looks at its tag first:
//!
//! ```text
//! a.(i)      =>      if tag a = floats then box (get_float a i) else get a i
//! ```

use super::derive::Derived;
use super::{Lowerer, concatenate};
use crate::core::{Expr, Primitive};
use crate::ir::contract::{DOUBLE_ARRAY_TAG, DOUBLE_TAG};
use crate::ir::{
    Arithmetic, Atom, Atoms, Build, Comparison, ElementId, End, Kind, Op, Placement, Slots, Static,
};
use crate::specialise::{Contents, Form, Ground, Grounds, Part};
use smallvec::smallvec;

/// One more than `Sys.max_array_length`.
const ARRAY_LENGTH_LIMIT: i64 = 1 << 54;
/// An array literal longer than this takes its constants from a table.
const LONGEST_WITHOUT_TABLE: usize = 8;

/// One way in which an array may keep its elements, and their type as they are kept.
#[derive(Clone, Copy)]
pub struct Keeping {
    pub element: ElementId,
    pub ty: Ground,
}

impl<'a> Lowerer<'a> {
    fn contents(&self, array: Ground) -> Option<Contents> {
        match self.grounds.form(array) {
            Form::UniformArray(contents) => Some(contents),
            Form::Uniform => Some(Contents::Unknown),
            _ => None,
        }
    }

    pub(super) fn uniform_storage(&mut self, is_floats: bool) -> Keeping {
        let (slots, ty) = if is_floats {
            (Slots::Floats, Grounds::FLOAT)
        } else {
            (Slots::Values, Grounds::UNIFORM)
        };
        Keeping { element: self.program.uniform_element(slots), ty }
    }

    /// How a new array of this type keeps its elements, unless one of them shows them to be floats.
    pub(super) fn storage(&mut self, array: Ground) -> Keeping {
        match self.contents(array) {
            Some(contents) => self.uniform_storage(contents == Contents::Floats),
            None => {
                let ty = self.grounds.part(array, Part::Element);
                Keeping { element: self.element(ty), ty }
            }
        }
    }

    /// Writes an access for each way in which `array` may keep its elements.
    fn access(
        &mut self,
        ty: Ground,
        array: Atom,
        results: &[Kind],
        mut write: impl FnMut(&mut Self, Keeping) -> Atoms,
    ) -> Atoms {
        if !matches!(self.contents(ty), Some(Contents::Floats | Contents::Unknown)) {
            let storage = self.storage(ty);
            return write(self, storage);
        }
        let is_floats = self.has_tag(array, DOUBLE_ARRAY_TAG);
        self.either(is_floats, results, |this, is_floats| {
            let storage = this.uniform_storage(is_floats);
            write(this, storage)
        })
    }

    /// Makes an array that is to hold `sample`.
    fn create_for(
        &mut self,
        ty: Ground,
        sample: &[Atom],
        mut write: impl FnMut(&mut Self, Keeping) -> Atom,
    ) -> Atom {
        if self.contents(ty) != Some(Contents::Unknown) {
            let storage = self.storage(ty);
            return write(self, storage);
        }
        let is_float = self.is_boxed_float(sample[0]);
        self.either(is_float, &[Kind::Pointer], |this, is_float| {
            let storage = this.uniform_storage(is_float);
            smallvec![write(this, storage)]
        })[0]
    }

    fn is_boxed_float(&mut self, value: Atom) -> Atom {
        let is_immediate = self.is_immediate(value);
        self.either(is_immediate, &[Kind::Bool], |this, is_immediate| {
            smallvec![if is_immediate {
                Atom::bool(false)
            } else {
                this.has_tag(value, DOUBLE_TAG)
            }]
        })[0]
    }

    pub(super) fn length_of(&mut self, ty: Ground, array: Atom) -> Atom {
        let storage = self.storage(ty);
        self.length(storage.element, array)
    }

    pub(super) fn read(&mut self, ty: Ground, array: Atom, index: Atom) -> Atoms {
        let item = self.grounds.part(ty, Part::Element);
        let kinds = self.kinds(item);
        self.access(ty, array, &kinds, |this, storage| {
            let value = this.get(storage.element, array, index);
            let value = this.unpack(storage.ty, value);
            this.cast(storage.ty, item, &value)
        })
    }

    pub(super) fn write(&mut self, ty: Ground, array: Atom, index: Atom, value: &[Atom]) {
        let item = self.grounds.part(ty, Part::Element);
        self.access(ty, array, &[], |this, storage| {
            let value = this.as_element(item, storage.ty, value);
            this.set(storage.element, array, index, &value);
            smallvec![]
        });
    }

    /// What an array that keeps its elements as `kept` holds for an item.
    fn as_element(&mut self, item: Ground, kept: Ground, value: &[Atom]) -> Atoms {
        let value = self.cast(item, kept, value);
        self.pack(kept, value)
    }

    /// A byte of a string, or the zero that ends it.
    pub(super) fn byte_at(&mut self, string: Atom, index: usize) -> Atom {
        self.read(Grounds::STRING, string, Atom::int(index as i64))[0]
    }

    pub(super) fn new_array(&mut self, element: ElementId, length: Atom) -> Atom {
        self.value(Op::NewArray(element, Placement::Heap), &[length], Kind::Pointer)
    }

    pub(super) fn copy_array(&mut self, element: ElementId, from: Atom, to: Atom, length: Atom) {
        self.effect(Op::Blit(element), &[from, Atom::int(0), to, Atom::int(0), length]);
    }

    /// Copies elements between arrays that do not overlap, and may keep them differently.
    pub(super) fn convert_elements(
        &mut self,
        (from_type, from, from_start): (Ground, Atom, Atom),
        (to_type, to, to_start): (Ground, Atom, Atom),
        count: Atom,
    ) {
        let items = [from_type, to_type].map(|ty| self.grounds.part(ty, Part::Element));
        self.fold_indices(count, &[], |this, index, _| {
            let [source, target] =
                [from_start, to_start].map(|start| this.arithmetic(Arithmetic::Add, start, index));
            let value = this.read(from_type, from, source);
            let value = this.cast(items[0], items[1], &value);
            this.write(to_type, to, target, &value);
            smallvec![]
        });
    }

    pub(super) fn array_primitive(
        &mut self,
        symbol: &str,
        types: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Option<Atoms> {
        let operands = concatenate(args);
        let is_new = matches!(symbol, "%array_make" | "%array_make_flat" | "%array_create");
        let ty = if is_new { result } else { *types.first()? };
        let is_array =
            matches!(self.grounds.form(ty), Form::Array(_) | Form::Primitive(Primitive::String));
        if !is_array && !self.grounds.is_uniform(ty) {
            return None;
        }
        if matches!(symbol, "%array_safe_get" | "%array_safe_set") && self.options.bounds_checks {
            let length = self.length_of(ty, operands[0]);
            self.check_index(*operands.get(1)?, length);
        }
        Some(match (symbol, args) {
            ("%array_length", [_]) => smallvec![self.length_of(ty, operands[0])],
            ("%array_safe_get" | "%array_unsafe_get", [_, _]) => {
                self.read(ty, operands[0], operands[1])
            }
            ("%array_safe_set" | "%array_unsafe_set", [_, _, value]) => {
                self.write(ty, operands[0], operands[1], value);
                smallvec![]
            }
            ("%array_create", [_]) => {
                let storage = self.storage(ty);
                smallvec![self.new_array(storage.element, operands[0])]
            }
            ("%array_finish", [_]) => smallvec![self.finish_array(ty, operands[0])],
            ("%array_make" | "%array_make_flat", [length, value]) => {
                smallvec![self.make_array(ty, length[0], value)]
            }
            ("%array_blit", [_, _, _, _, _]) => self.blit(ty, &operands),
            _ => return None,
        })
    }

    pub(super) fn check_index(&mut self, index: Atom, length: Atom) {
        if self.options.bounds_checks {
            let is_inside = self.compare(Comparison::Below, index, length);
            let exception = self.invalid_argument("index out of bounds");
            self.check(is_inside, exception);
        }
    }

    fn make_array(&mut self, ty: Ground, length: Atom, value: &[Atom]) -> Atom {
        let is_possible = self.compare(Comparison::Below, length, Atom::int(ARRAY_LENGTH_LIMIT));
        let exception = self.invalid_argument("Array.make");
        self.check(is_possible, exception);
        let item = self.grounds.part(ty, Part::Element);
        self.create_for(ty, value, |this, Keeping { element, ty }| {
            let (array, value) =
                (this.new_array(element, length), this.as_element(item, ty, value));
            if let Some(count @ 0..=4) = length.constant() {
                (0..count).for_each(|index| this.set(element, array, Atom::int(index), &value));
            } else {
                this.call_derived(Derived::Fill(element), &[&[array, length], &value[..]].concat());
            }
            array
        })
    }

    /// Generic code cannot know, when it creates an array, that it will fill it with floats. So it
    /// unboxes them at the end.
    fn finish_array(&mut self, ty: Ground, array: Atom) -> Atom {
        if self.contents(ty) != Some(Contents::Unknown) {
            return array;
        }
        let (words, length) = (self.uniform_storage(false), self.length_of(ty, array));
        self.join(&[Kind::Pointer], |this, done| {
            let is_empty = this.compare(Comparison::Equal, length, Atom::int(0));
            this.exit_if(is_empty, |_| End::Jump(done, smallvec![array]));
            let first = this.get(words.element, array, Atom::int(0))[0];
            let is_float = this.is_boxed_float(first);
            let is_other = this.not(is_float);
            this.exit_if(is_other, |_| End::Jump(done, smallvec![array]));
            let floats = this.uniform_storage(true);
            let flat = this.new_array(floats.element, length);
            this.convert_elements((ty, array, Atom::int(0)), (ty, flat, Atom::int(0)), length);
            End::Jump(done, smallvec![flat])
        })[0]
    }

    fn blit(&mut self, ty: Ground, operands: &[Atom]) -> Atoms {
        let [from, source, to, target, count] = *operands else {
            unreachable!("a blit has five operands")
        };
        self.access(ty, from, &[], |this, theirs| {
            this.access(ty, to, &[], |this, ours| {
                if ours.element == theirs.element {
                    return this.emit(Op::Blit(ours.element), operands, &[]);
                }
                this.convert_elements((ty, from, source), (ty, to, target), count);
                smallvec![]
            })
        })
    }

    pub(super) fn array_literal(&mut self, ty: Ground, items: &'a [Expr]) -> Atom {
        let element = self.storage(ty).element;
        if items.is_empty() {
            return self.program.intern(Static::Table(element, 0, Vec::new()));
        }
        if items.len() > LONGEST_WITHOUT_TABLE {
            let array = self.long_array_literal(element, items);
            return self.finish_array(ty, array);
        }
        let (values, item) = (self.evaluate_all(items), self.grounds.part(ty, Part::Element));
        self.create_for(ty, &values[0], |this, Keeping { element, ty }| {
            let values: Vec<_> =
                values.iter().map(|value| this.as_element(item, ty, value)).collect();
            let array = this.new_array(element, Atom::int(items.len() as i64));
            for (index, value) in (0..).zip(&values) {
                this.set(element, array, Atom::int(index), value);
            }
            array
        })
    }

    /// Stores each item that is no constant as soon as it is computed, so that few are alive at once.
    fn long_array_literal(&mut self, element: ElementId, items: &'a [Expr]) -> Atom {
        let length = items.len() as i64;
        let array = self.new_array(element, Atom::int(length));
        let (mut table, mut has_constants) = (Vec::new(), false);
        let (stores, ()) = self.aside(|this| {
            for (index, item) in items.iter().enumerate().rev() {
                let value = this.evaluate(item);
                let mut value = this.pack(item.ty, value);
                if value.iter().all(|atom| atom.is_known()) {
                    has_constants = true;
                } else {
                    this.set(element, array, Atom::int(index as i64), &value);
                    value = this.program.kinds(&value).into_iter().map(Atom::zero).collect();
                }
                table.push(value);
            }
        });
        if has_constants {
            let contents = table.into_iter().rev().flatten().collect();
            let table = self.program.intern(Static::Table(element, length, contents));
            self.copy_array(element, table, array, Atom::int(length));
        }
        self.cursor.statements.extend(stores);
        array
    }
}

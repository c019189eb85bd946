//! Objects that exist before the program starts.

use super::builder::{Builder, Type, Value};
use super::layout::{ARRAY_DATA_OFFSET, ARRAY_LENGTH_OFFSET, HEADER_STATIC, Layout, WORD};
use super::module::Unit;
use crate::ir::{Atom, Element, Kind, Static, StaticId};
use inkwell::types::BasicType;
use inkwell::values::StructValue;
use smallvec::smallvec;

impl<'c> Unit<'_, 'c> {
    pub(super) fn define_statics(&mut self, statics: &[StaticId]) {
        // Objects may point to one another, so their types come first, with every pointer null.
        for &id in statics {
            let object = &self.program.statics[id];
            let name = match object {
                Static::Block(shape, _) => format!("static.{}", self.program.shapes[*shape].name),
                _ => "static.array".into(),
            };
            let blank =
                self.initialiser(object, |atom| self.build.constant(self.program.kind(atom), 0));
            let global = self.private_global(&name, blank, !self.changes(object));
            global.set_alignment(if matches!(object, Static::Array(..)) { 16 } else { 8 });
            self.statics.insert(id, global);
        }
        for &id in statics {
            self.statics[&id].set_initializer(
                &self.initialiser(&self.program.statics[id], |atom| self.constant(atom)),
            );
        }
    }

    fn changes(&self, object: &Static) -> bool {
        match object {
            Static::Block(shape, fields) => {
                self.program.shapes[*shape].is_mutable() || fields.contains(&None)
            }
            _ => matches!(object, Static::Array(..)),
        }
    }

    fn initialiser(&self, object: &Static, constant: impl Fn(Atom) -> Value<'c>) -> Value<'c> {
        let (build, context) = (&self.build, self.build.context);
        let header = |layout: &Layout| build.word((layout.header | HEADER_STATIC) as i64);
        let in_order = |layout: &Layout, atoms: &[Atom]| -> Vec<_> {
            layout.order.iter().map(|&index| build.stored_form(constant(atoms[index]))).collect()
        };
        let array = |layout: &Layout, length: usize, items: Value<'c>| {
            let padding =
                layout.array_size(length as u64) - ARRAY_DATA_OFFSET - length as u64 * layout.size;
            vec![
                header(layout),
                build.constant(Kind::Int, length as i64),
                items,
                zeros(build.ty(Kind::Byte), padding),
            ]
        };
        let fields = match object {
            Static::Block(shape, fields) => {
                let kinds = self.program.shapes[*shape].kinds();
                let atoms: Vec<_> = fields
                    .iter()
                    .zip(kinds)
                    .map(|(field, kind)| field.unwrap_or(Atom::zero(kind)))
                    .collect();
                [vec![header(&self.blocks[*shape])], in_order(&self.blocks[*shape], &atoms)]
                    .concat()
            }
            // All zeros, which take no room in the executable. The program writes the header.
            Static::Array(element, length) => {
                return zeros(
                    build.ty(Kind::Byte),
                    self.elements[*element].array_size(*length as u64),
                );
            }
            Static::Table(element, length, atoms) => {
                let layout = &self.elements[*element];
                let items: Vec<StructValue> = atoms
                    .chunks(layout.order.len().max(1))
                    .map(|item| context.const_struct(&in_order(layout, item), false))
                    .collect();
                array(
                    layout,
                    *length as usize,
                    items.first().map_or(zeros(build.ty(Kind::Byte), 0), |first| {
                        first.get_type().const_array(&items).into()
                    }),
                )
            }
            Static::String(bytes) => array(
                &Layout::of_element(&Element::new(smallvec![Kind::Byte])),
                bytes.len(),
                context.const_string(bytes, false).into(),
            ),
            Static::Closure(..) => unreachable!("closures have been converted"),
        };
        context.const_struct(&fields, false).into()
    }

    pub(super) fn write_array_headers(&self, build: &Builder<'c>, statics: &[StaticId]) {
        for &id in statics {
            if let Static::Array(element, length) = self.program.statics[id] {
                let array = self.constant(Atom::Static(id));
                build.store(
                    array,
                    build.word((self.elements[element].header | HEADER_STATIC) as i64),
                    None,
                );
                build.store(
                    build.offset(array, ARRAY_LENGTH_OFFSET as i64),
                    build.constant(Kind::Int, length),
                    None,
                );
            }
        }
    }

    /// The `mlc_root_range`s of the static pointers that may point into the heap, and their number.
    pub(super) fn root_table(&self, statics: &[StaticId]) -> (Value<'c>, Value<'c>) {
        let mut ranges = Vec::new();
        for &id in statics.iter().filter(|&&id| self.changes(&self.program.statics[id])) {
            let runs = match self.program.statics[id] {
                Static::Block(shape, _) => vec![(WORD, self.blocks[shape].pointers)],
                Static::Array(element, length) => match &self.elements[element] {
                    Layout { pointers: 0, .. } => Vec::new(),
                    &Layout { pointers, size, .. } if pointers * WORD == size => {
                        vec![(ARRAY_DATA_OFFSET, pointers * length as u64)]
                    }
                    &Layout { pointers, size, .. } => (0..length as u64)
                        .map(|index| (ARRAY_DATA_OFFSET + index * size, pointers))
                        .collect(),
                },
                _ => Vec::new(),
            };
            for (offset, count) in runs.into_iter().filter(|(_, count)| *count > 0) {
                let first = self.build.offset(self.constant(Atom::Static(id)), offset as i64);
                ranges.push(
                    self.build.context.const_struct(&[first, self.build.word(count as i64)], false),
                );
            }
        }
        let range = self
            .build
            .context
            .struct_type(&[self.build.ty(Kind::Pointer), self.build.ty(Kind::Int64)], false);
        let table = self.private_global("mlc.roots", range.const_array(&ranges).into(), true);
        (table.as_pointer_value().into(), self.build.word(ranges.len() as i64))
    }
}

fn zeros(ty: Type<'_>, count: u64) -> Value<'_> {
    ty.array_type(count as u32).const_zero().into()
}

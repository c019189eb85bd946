//! Objects that exist before the program starts.

use super::builder::{Builder, Type, Value};
use super::layout::{ArrayLayout, Fields, HEADER_STATIC, WORD, Word};
use super::module::Unit;
use crate::ir::{Atom, Element, Format, Kind, ShapeId, Static, StaticId};
use inkwell::types::BasicType;
use inkwell::values::{GlobalValue, StructValue};
use smallvec::smallvec;

impl<'c> Unit<'_, 'c> {
    pub(super) fn define_statics(&mut self, statics: &[StaticId]) {
        // Objects may point to one another, so their types come first, with every pointer null.
        let mut globals = Vec::new();
        for &id in statics {
            let object = &self.program.statics[id];
            if let Static::Code(_) = object {
                self.declare_static(id);
                continue;
            }
            let blank =
                self.initialiser(object, &|atom| self.build.constant(self.program.kind(atom), 0));
            let global = self.shared_global(&self.static_name(id), blank);
            self.place_static(id, global);
            globals.push((global, object));
        }
        for (global, object) in globals {
            global.set_initializer(&self.initialiser(object, &|atom| self.constant(atom)));
        }
    }

    /// Makes known an object that another part defines, or the address of a function.
    pub(super) fn declare_static(&mut self, id: StaticId) {
        let Static::Code(function) = self.program.statics[id] else {
            return self.place_static(id, self.foreign_global(&self.static_name(id)));
        };
        self.declare_once(function);
        let address = self.functions[&function].0.as_global_value().as_pointer_value().into();
        self.statics.insert(id, self.build.constant_offset(address, 1));
    }

    fn static_name(&self, id: StaticId) -> String {
        let name = match self.program.statics[id] {
            Static::Block(shape, _) => format!("static.{}", self.program.shapes[shape].name),
            _ => "static.array".into(),
        };
        self.unique_name(name, id.index())
    }

    fn place_static(&mut self, id: StaticId, global: GlobalValue<'c>) {
        let object = &self.program.statics[id];
        global.set_constant(self.is_read_only(object));
        global.set_alignment(if matches!(object, Static::Array(..)) { 16 } else { 8 });
        let start = global.as_pointer_value().into();
        self.statics.insert(id, self.build.constant_offset(start, self.bytes_before(object)));
    }

    pub(super) fn word(&self, word: &Word) -> Value<'c> {
        match word {
            Word::Number(number) => self.build.word(*number as i64),
            Word::Address(name) => self.variable(name),
        }
    }

    fn bytes_before(&self, object: &Static) -> u64 {
        match object {
            Static::Array(element, _) | Static::Table(element, ..) => {
                self.elements[*element].bytes_before()
            }
            Static::String(_) => string_layout().bytes_before(),
            Static::Block(..) | Static::Closure(..) | Static::Code(_) => WORD,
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

    /// As in OCaml, a cast to a mutable record may write an int into a uniform constant.
    fn is_read_only(&self, object: &Static) -> bool {
        let is_uniform = |shape: ShapeId| self.program.shapes[shape].format == Format::Uniform;
        !self.changes(object) && !matches!(*object, Static::Block(shape, _) if is_uniform(shape))
    }

    fn initialiser(&self, object: &Static, constant: &dyn Fn(Atom) -> Value<'c>) -> Value<'c> {
        let (build, context) = (&self.build, self.build.context);
        let in_order = |fields: &Fields, atoms: &[Atom]| -> Vec<_> {
            fields.order.iter().map(|&index| build.stored_form(constant(atoms[index]))).collect()
        };
        let array = |layout: &ArrayLayout, length: u64, items: Value<'c>| -> Vec<_> {
            let leading = layout.leading_words(length, HEADER_STATIC).into_iter();
            let padding = context.const_string(&layout.padding(length), false).into();
            leading.map(|word| build.word(word as i64)).chain([items, padding]).collect()
        };
        let fields = match object {
            Static::Block(shape, fields) => {
                let (layout, kinds) = (&self.blocks[*shape], self.program.shapes[*shape].kinds());
                let atoms: Vec<_> = fields
                    .iter()
                    .zip(kinds)
                    .map(|(field, kind)| field.unwrap_or(Atom::zero(kind)))
                    .collect();
                let mut words =
                    vec![build.word((layout.header_with(&atoms) | HEADER_STATIC) as i64)];
                words.extend(layout.preamble.iter().map(|word| self.word(word)));
                words.extend(in_order(&layout.fields, &atoms));
                words.extend(fields.is_empty().then(|| build.word(0)));
                words
            }
            &Static::Array(element, length) if self.program.elements[element].holds_values() => {
                let units = Static::Table(element, length, vec![Atom::tagged(0); length as usize]);
                return self.initialiser(&units, constant);
            }
            // All zeros, which take no room in the executable. The program writes the header.
            &Static::Array(element, length) => {
                return zeros(build.ty(Kind::Byte), self.elements[element].size(length as u64));
            }
            Static::Table(element, length, atoms) => {
                let layout = &self.elements[*element];
                let items: Vec<StructValue> = atoms
                    .chunks(layout.element.order.len().max(1))
                    .map(|item| context.const_struct(&in_order(&layout.element, item), false))
                    .collect();
                let items = items.first().map_or(zeros(build.ty(Kind::Byte), 0), |first| {
                    first.get_type().const_array(&items).into()
                });
                array(layout, *length as u64, items)
            }
            Static::String(bytes) => {
                let text = context.const_string(bytes, false).into();
                array(&string_layout(), bytes.len() as u64, text)
            }
            Static::Code(_) => unreachable!("code is no object"),
            Static::Closure(..) => unreachable!("closures have been converted"),
        };
        context.const_struct(&fields, false).into()
    }

    pub(super) fn write_array_headers(&self, build: &Builder<'c>, statics: &[StaticId]) {
        for &id in statics {
            if let Static::Array(element, length) = self.program.statics[id] {
                for (offset, word) in self.elements[element].frame(length as u64, HEADER_STATIC) {
                    let address = build.offset(self.statics[&id], offset);
                    build.store(address, build.word(word as i64), None);
                }
            }
        }
    }

    /// The offset and the length of each run of pointers in an object that changes.
    fn pointer_runs(&self, object: &Static) -> Vec<(u64, u64)> {
        match *object {
            Static::Block(shape, _) => {
                vec![(self.blocks[shape].first_field(), self.blocks[shape].fields.pointers)]
            }
            Static::Array(element, length) => {
                let (layout, length) = (&self.elements[element], length as u64);
                let (first, Fields { pointers, size, .. }) =
                    (layout.first_element(), &layout.element);
                if *pointers == 0 || pointers * WORD == *size {
                    return vec![(first, pointers * length)];
                }
                (0..length).map(|index| (first + index * size, *pointers)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The `mlc_root_range`s of the static pointers that may point into the heap, and their number.
    pub(super) fn root_table(&self, statics: &[StaticId]) -> (Value<'c>, Value<'c>) {
        let (build, mut ranges) = (&self.build, Vec::new());
        for &id in statics.iter().filter(|&&id| self.changes(&self.program.statics[id])) {
            let runs = self.pointer_runs(&self.program.statics[id]);
            for (offset, count) in runs.into_iter().filter(|(_, count)| *count > 0) {
                let first = build.constant_offset(self.statics[&id], offset);
                ranges.push(build.context.const_struct(&[first, build.word(count as i64)], false));
            }
        }
        let range =
            build.context.struct_type(&[build.ty(Kind::Pointer), build.ty(Kind::Int64)], false);
        let table = self.private_global("mlc.roots", range.const_array(&ranges).into(), true);
        (table.as_pointer_value().into(), build.word(ranges.len() as i64))
    }
}

fn string_layout() -> ArrayLayout {
    ArrayLayout::new(&Element::new(smallvec![Kind::Byte]))
}

fn zeros(ty: Type<'_>, count: u64) -> Value<'_> {
    ty.array_type(count as u32).const_zero().into()
}

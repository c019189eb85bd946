//! Building, reading and telling apart tuples, records, variants and exceptions.

use super::ground::{Form, Ground};
use super::layout::{Case, CaseLayout, Scheme, Storage};
use super::{Lowerer, jump};
use crate::ir::{
    Atom, Atoms, Block, Build, ElementId, End, Kind, Label, Op, Placement, Static, Switch,
};
use crate::source::Span;
use crate::typing::tree::Expr;
use crate::typing::types::Primitive;
use smallvec::smallvec;
use std::rc::Rc;

/// An array literal longer than this takes its constants from a table.
const LONGEST_WITHOUT_TABLE: usize = 8;

impl<'a> Lowerer<'a> {
    /// The number that tells this run of `let exception` from others.
    pub(super) fn stamp(&self, case: Case) -> Option<Atom> {
        self.frames.stamp(self.frame, case?)
    }

    pub(super) fn construct(&mut self, layout: &CaseLayout, fields: &[Atoms]) -> Atoms {
        match &layout.storage {
            Storage::Flat(fillers, places) => {
                let mut value = fillers.clone();
                places
                    .iter()
                    .zip(fields.iter().flatten())
                    .for_each(|(&place, &atom)| value[place] = atom);
                value
            }
            &Storage::Block(shape) => {
                let mut parts: Vec<_> =
                    self.program.shapes[shape].kinds().into_iter().map(Atom::zero).collect();
                for ((_, range), field) in layout.fields.iter().zip(fields) {
                    parts[range.clone()].copy_from_slice(field);
                }
                if let (Some(stamp), Some(last)) = (self.stamp(layout.case), parts.last_mut()) {
                    *last = stamp;
                }
                smallvec![self.new_block(shape, &parts)]
            }
        }
    }

    pub(super) fn project(&mut self, layout: &CaseLayout, value: &[Atom], field: usize) -> Atoms {
        let range = layout.fields[field].1.clone();
        match &layout.storage {
            Storage::Flat(_, places) => places[range].iter().map(|&place| value[place]).collect(),
            &Storage::Block(shape) => self.load(shape, range, value[0]),
        }
    }

    /// The atom that [`CaseLayout::key`] is compared with.
    pub(super) fn discriminant(&mut self, ty: Ground, value: &[Atom]) -> Atom {
        match self.layout(ty).scheme {
            Scheme::Flat => Atom::int(0),
            Scheme::FlatTagged | Scheme::Boxed => value[0],
            Scheme::Niche { place, .. } => value[place],
            Scheme::BoxedTagged => self.value(Op::Tag, value, Kind::Int32),
        }
    }

    /// Runs the arm for the case of `value`. If there is none, jumps to `otherwise`, which is
    /// absent when every case has an arm.
    pub(super) fn switch_cases(
        &mut self,
        ty: Ground,
        value: &[Atom],
        arms: Vec<(Rc<CaseLayout>, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let (mut cases, mut keyless) = (Vec::new(), None);
        for (layout, block) in arms {
            match layout.key {
                Some(key) => cases.push((key, block)),
                None => keyless = Some(block),
            }
        }
        if let (Some(otherwise), Some(_)) = (otherwise, &keyless) {
            let present: rustc_hash::FxHashSet<_> = cases.iter().map(|(key, _)| *key).collect();
            let missing = self
                .cases(ty)
                .into_iter()
                .filter_map(|it| it.key.filter(|key| !present.contains(key)));
            cases.extend(missing.map(|key| (key, jump(otherwise).into())));
        }
        let default = keyless.unwrap_or_else(|| otherwise.map_or(End::Unreachable, jump).into());
        End::Switch(Box::new(Switch { on: self.discriminant(ty, value), cases, default }))
    }

    /// Switches on `value` with an arm for every case.
    pub(super) fn each_case(
        &mut self,
        ty: Ground,
        value: &[Atom],
        mut arm: impl FnMut(&mut Self, &CaseLayout) -> End,
    ) -> End {
        let arms = self
            .cases(ty)
            .into_iter()
            .map(|case| (case.clone(), self.block(|this| arm(this, &case))))
            .collect();
        self.switch_cases(ty, value, arms, None)
    }

    pub(super) fn string(&mut self, text: &str) -> Atom {
        self.program.intern(Static::String(text.as_bytes().into()))
    }

    pub(super) fn predefined_exception(&mut self, name: &str, fields: &[Atoms]) -> Atom {
        let layout = self.predefined_layout(name);
        self.construct(&layout, fields)[0]
    }

    fn predefined_layout(&mut self, name: &str) -> Rc<CaseLayout> {
        let constructor = self.source.predefined_exceptions[name];
        let exn = self
            .grounds
            .intern(Form::Data(self.source.types.constructors[constructor].owner, Rc::new([])));
        self.case_layout(exn, Some(constructor))
    }

    pub(super) fn invalid_argument(&mut self, message: &str) -> Atom {
        let message = self.string(message);
        self.predefined_exception("Invalid_argument", &[smallvec![message]])
    }

    /// Raises `Match_failure` or `Assert_failure`.
    pub(super) fn raise_at(&mut self, name: &str, span: Span) -> End {
        let (file, position) = self.sources.reported(span);
        let file = self.string(file);
        let place = [file, Atom::int(position.line as i64), Atom::int(position.column as i64)];
        let triple = self.predefined_layout(name).fields[0].0;
        let triple = self.case_layout(triple, None);
        let place = self.construct(&triple, &place.map(|atom| smallvec![atom]));
        End::Raise(self.predefined_exception(name, &[place]), span)
    }

    pub(super) fn check(&mut self, condition: Atom, exception: Atom) {
        let Atom::Static(exception) = exception else { unreachable!("a check raises a constant") };
        self.effect(Op::Check(exception), &[condition]);
    }

    /// A byte of a string, or the zero that ends it.
    pub(super) fn char_element(&mut self) -> ElementId {
        let char = self.grounds.intern(Form::Primitive(Primitive::Char));
        self.element(char)
    }

    /// The element of an array type, or of strings.
    pub(super) fn element_of(&mut self, array: Ground) -> ElementId {
        match self.grounds.form(array) {
            Form::Array(element) => self.element(element),
            _ => self.char_element(),
        }
    }

    pub(super) fn length_of(&mut self, ty: Ground, array: Atom) -> Atom {
        let element = self.element_of(ty);
        self.length(element, array)
    }

    pub(super) fn byte_at(&mut self, string: Atom, index: usize) -> Atom {
        let element = self.char_element();
        self.get(element, string, Atom::int(index as i64))[0]
    }

    pub(super) fn new_array(&mut self, element: ElementId, length: Atom) -> Atom {
        self.value(Op::NewArray(element, Placement::Heap), &[length], Kind::Pointer)
    }

    pub(super) fn copy_array(&mut self, element: ElementId, from: Atom, to: Atom, length: Atom) {
        self.effect(Op::Blit(element), &[from, Atom::int(0), to, Atom::int(0), length]);
    }

    pub(super) fn array_literal(&mut self, element: Ground, items: &'a [Expr]) -> Atom {
        let element = self.element(element);
        if items.is_empty() {
            return self.program.intern(Static::Table(element, 0, Vec::new()));
        }
        if items.len() > LONGEST_WITHOUT_TABLE {
            return self.long_array_literal(element, items);
        }
        let values = self.evaluate_all(items);
        let array = self.new_array(element, Atom::int(items.len() as i64));
        (0..)
            .zip(&values)
            .for_each(|(index, value)| self.set(element, array, Atom::int(index), value));
        array
    }

    /// Stores each item that is no constant as soon as it is computed, so that few are alive at once.
    fn long_array_literal(&mut self, element: ElementId, items: &'a [Expr]) -> Atom {
        let length = items.len() as i64;
        let array = self.new_array(element, Atom::int(length));
        let (mut table, mut has_constants) = (Vec::new(), false);
        let (stores, ()) = self.aside(|this| {
            for (index, item) in items.iter().enumerate().rev() {
                let mut value = this.evaluate(item);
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

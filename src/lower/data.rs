//! Building, reading and telling apart tuples, records, variants and exceptions.

use super::layout::{CaseLayout, Scheme, Storage};
use super::{Lowerer, fall_back, jump};
use crate::ir::{Atom, Atoms, Block, Build, End, Kind, Label, Op, Static};
use crate::source::Span;
use crate::specialise::{Ground, Grounds};
use smallvec::smallvec;
use std::rc::Rc;

impl Lowerer<'_> {
    pub(super) fn construct(&mut self, layout: &CaseLayout, fields: &[Atoms]) -> Atoms {
        match &layout.storage {
            Storage::Flat(fillers, places) => {
                let mut value = fillers.clone();
                for (&place, &atom) in places.iter().zip(fields.iter().flatten()) {
                    value[place] = atom;
                }
                value
            }
            Storage::Word => smallvec![self.tag_int(fields[0][0])],
            &Storage::Either(shape) => {
                let [if_true, if_false] =
                    [true, false].map(|it| self.new_block(shape, &[Atom::bool(it)]));
                match fields.iter().flatten().next().expect("the case holds a bool") {
                    Atom::Constant(_, 0) => smallvec![if_false],
                    Atom::Constant(..) => smallvec![if_true],
                    &condition => smallvec![self.select(condition, if_true, if_false)],
                }
            }
            &Storage::Block(shape) => {
                let mut parts: Vec<_> =
                    self.program.shapes[shape].kinds().into_iter().map(Atom::zero).collect();
                for (index, ((_, range), field)) in layout.fields.iter().zip(fields).enumerate() {
                    let stored = self.pack_field(layout, index, field.clone());
                    parts[range.clone()].copy_from_slice(&stored);
                }
                layout.marks.iter().for_each(|&(place, mark)| parts[place] = mark);
                if self.holds_slot(layout.case) {
                    parts[0] = self.slot(layout.case);
                }
                smallvec![self.new_block(shape, &parts)]
            }
        }
    }

    pub(super) fn project(&mut self, layout: &CaseLayout, value: &[Atom], field: usize) -> Atoms {
        let range = layout.fields[field].1.clone();
        match &layout.storage {
            Storage::Flat(_, places) => places[range].iter().map(|&place| value[place]).collect(),
            &Storage::Block(shape) | &Storage::Either(shape) => {
                let stored = self.load(shape, range, value[0]);
                self.unpack_field(layout, field, stored)
            }
            Storage::Word => smallvec![self.untag_int(value[0], Kind::Int)],
        }
    }

    /// The atom that [`CaseLayout::key`] is compared with.
    pub(super) fn discriminant(&mut self, ty: Ground, value: &[Atom]) -> Atom {
        let layout = self.layout(ty);
        match layout.scheme {
            Scheme::Flat => Atom::int(0),
            Scheme::FlatTagged | Scheme::Boxed | Scheme::Uniform => value[0],
            Scheme::Niche { place, .. } => value[place],
            Scheme::BoxedTagged => {
                let Some(case) = layout.in_word else { return self.tag_of_block(ty, value[0]) };
                let key = self.case_layout(ty, case).key.expect("each case has a tag");
                let (is_word, kind) = (self.is_immediate(value[0]), self.tag_kind(ty));
                self.either(is_word, &[kind], |this, is_word| match is_word {
                    true => smallvec![Atom::Constant(kind, key)],
                    false => smallvec![this.tag_of_block(ty, value[0])],
                })[0]
            }
        }
    }

    fn tag_of_block(&mut self, ty: Ground, block: Atom) -> Atom {
        let kind = self.tag_kind(ty);
        self.value(Op::Tag(kind), &[block], kind)
    }

    /// [`Self::switch_cases`] for a type that has a case in its word.
    fn switch_word_or_block(
        &mut self,
        ty: Ground,
        value: Atom,
        arms: Vec<(Rc<CaseLayout>, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let (mut on_word, mut blocks) = (fall_back(otherwise), Vec::new());
        for (layout, block) in arms {
            match layout.storage {
                Storage::Word => on_word = block,
                _ => blocks.push((layout.key.expect("each case has a tag"), block)),
            }
        }
        let covers_blocks = blocks.len() + 1 == self.grounds.cases_of(ty).len();
        let default = fall_back(otherwise.filter(|_| !covers_blocks));
        let on_block =
            self.block(|this| End::switch(this.tag_of_block(ty, value), blocks, default));
        End::branch(self.is_immediate(value), on_word, on_block)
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
        if self.grounds.is_uniform(ty) {
            return self.switch_uniform(value[0], arms, otherwise);
        }
        if self.layout(ty).in_word.is_some() {
            return self.switch_word_or_block(ty, value[0], arms, otherwise);
        }
        let (mut cases, mut keyless) = (Vec::new(), None);
        for (layout, block) in arms {
            match layout.key {
                Some(key) => cases.push((key, block)),
                None => keyless = Some(block),
            }
        }
        // The case with no key takes the default, so each case with no arm must be named.
        if let (Some(otherwise), Some(_)) = (otherwise, &keyless) {
            let present: rustc_hash::FxHashSet<_> = cases.iter().map(|(key, _)| *key).collect();
            let keys = self.cases(ty).into_iter().filter_map(|case| case.key);
            let missing = keys.filter(|key| !present.contains(key));
            cases.extend(missing.map(|key| (key, jump(otherwise).into())));
        }
        let default = keyless.unwrap_or_else(|| fall_back(otherwise));
        End::switch(self.discriminant(ty, value), cases, default)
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
        self.case_layout(Grounds::EXTENSIBLE, self.source.predefined_exceptions[name])
    }

    pub(super) fn invalid_argument(&mut self, message: &str) -> Atom {
        let message = self.string(message);
        self.predefined_exception("Invalid_argument", &[smallvec![message]])
    }

    /// Raises `Match_failure` or `Assert_failure`.
    pub(super) fn raise_at(&mut self, name: &str, span: Span) -> End {
        let (file, position) = self.sources.reported(span);
        let [line, column] =
            [position.line, position.column].map(|it| (Grounds::INT, Atom::int(it as i64)));
        let parts = [(Grounds::STRING, self.string(file)), line, column];
        let (triple, case) = (self.predefined_layout(name).fields[0].0, self.grounds.tuple_case(3));
        let triple = self.case_layout(triple, case);
        let fields = parts.iter().zip(&triple.fields);
        let fields: Vec<_> =
            fields.map(|(&(from, atom), &(to, _))| self.cast(from, to, &[atom])).collect();
        let place = self.construct(&triple, &fields);
        End::Raise(self.predefined_exception(name, &[place]), span)
    }

    pub(super) fn check(&mut self, condition: Atom, exception: Atom) {
        let Atom::Static(exception) = exception else { unreachable!("a check raises a constant") };
        self.effect(Op::Check(exception), &[condition]);
    }
}

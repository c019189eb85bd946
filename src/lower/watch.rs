//! Marks what a debugger should see of the user's code, so that no pass removes it.
//!
//! ```text
//! let f n =                    let f (n) =
//!   let step = 2 in      =>      watch n = n;
//!   n                            watch step = 2;
//!                                watch; return n
//! ```

use super::Lowerer;
use super::layout::{CaseLayout, Scheme, Storage};
use crate::core::{Primitive, VariableId};
use crate::ir::{Appearance, AppearanceId, CaseLook, Discriminant, Holder, Look, Watch, Watched};
use crate::ir::{Atom, Build, FunctionId, Op};
use crate::specialise::{Form, Ground, Grounds, Part};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Watches {
    /// Each is numbered by its appearance.
    types: IndexSet<Ground>,
    /// The variables that code has mentioned so far.
    mentions: Vec<VariableId>,
    /// How many mentions came before each watched variable was bound, counting that as one.
    bound_at: FxHashMap<VariableId, usize>,
}

impl Watches {
    /// Where the mentions of a function will start, if it is written next.
    pub fn mark(&self) -> usize {
        self.mentions.len()
    }

    pub fn note_mention(&mut self, variable: VariableId) {
        self.mentions.extend(self.bound_at.contains_key(&variable).then_some(variable));
    }

    fn appearance_of(&mut self, ty: Ground) -> AppearanceId {
        AppearanceId::new(self.types.insert_full(ty).0)
    }
}

impl Lowerer<'_> {
    fn is_watching(&self) -> bool {
        self.options.watches && !self.sources.is_library(self.cursor.span)
    }

    /// Shows `value` under the variable's name from here to the end of the block. To show a
    /// function would force its closure to be built.
    pub(super) fn watch(&mut self, variable: VariableId, value: &[Atom], watch: Watch) {
        let (name, ty) = (self.source.variables[variable].name.clone(), self.type_of(variable));
        if !self.is_watching()
            || name.is_empty()
            || value.is_empty()
            || matches!(self.grounds.form(ty), Form::Arrow(..))
        {
            return;
        }
        if watch != Watch::Capture {
            self.watches.bound_at.insert(variable, self.watches.mark());
            self.watches.note_mention(variable);
        }
        let appearance = self.watches.appearance_of(ty);
        let id = self.program.watched.push(Watched { name, watch, appearance });
        self.effect(Op::Watch(Some(id)), value);
    }

    /// Gives the current line some code, on which a breakpoint can stop.
    pub(super) fn watch_line(&mut self) {
        if self.is_watching() {
            self.effect(Op::Watch(None), &[]);
        }
    }

    /// Shows the outer variables that a finished function mentions, from its start.
    pub(super) fn watch_captures(&mut self, id: FunctionId, mark: usize) {
        let Watches { mentions, bound_at, .. } = &self.watches;
        let captured = mentions[mark..].iter().filter(|it| bound_at[it] < mark).unique();
        let captured = captured.copied().collect_vec();
        let (watches, ()) = self.aside(|this| {
            for variable in captured {
                let value = this.variable(variable);
                this.watch(variable, &value, Watch::Capture);
            }
        });
        self.program.functions[id].body.statements.splice(0..0, watches);
    }

    /// This comes last, when every exception is known. The parts of a type join the list.
    pub(super) fn describe_watched_types(&mut self) {
        let mut namesakes = FxHashMap::<String, usize>::default();
        while let Some(&ty) = self.watches.types.get_index(self.program.appearances.len()) {
            let name = self.grounds.show(ty);
            let name = match *namesakes.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1) {
                1 => name,
                count => format!("{name}/{count}"),
            };
            let (kinds, look) = (self.kinds(ty), self.look(ty));
            self.program.appearances.push(Appearance { name, kinds, look });
        }
    }

    fn look(&mut self, ty: Ground) -> Look {
        match self.grounds.form(ty) {
            Form::Primitive(Primitive::String) => Look::String,
            Form::Primitive(_) => Look::Number,
            _ if ty == Grounds::BOOL => Look::Number,
            Form::Arrow(..) => Look::Function,
            Form::Uniform | Form::UniformArray(_) => Look::Uniform,
            Form::Array(_) => {
                let element = self.grounds.part(ty, Part::Element);
                Look::Array(self.element(element), self.watches.appearance_of(element))
            }
            Form::Tuple(_) | Form::Data(_) | Form::Extensible => {
                let discriminant = match self.layout(ty).scheme {
                    Scheme::BoxedTagged => Discriminant::Tag(self.tag_kind(ty)),
                    Scheme::Niche { place, .. } => Discriminant::Atom(place),
                    _ => Discriminant::Atom(0),
                };
                let cases = self.cases(ty);
                Look::Cases(discriminant, cases.iter().map(|it| self.case_look(it)).collect())
            }
        }
    }

    fn case_look(&mut self, layout: &CaseLayout) -> CaseLook {
        let case = self.grounds.case(layout.case);
        let is_record = case.field_names.iter().any(Option::is_some)
            && !case.name.starts_with(char::is_uppercase);
        let fields = layout.fields.iter().enumerate().map(|(index, (ty, atoms))| {
            let label = case.field_names.get(index).cloned().flatten();
            (label, self.watches.appearance_of(*ty), atoms.clone())
        });
        let mark = if case.hash().is_some() { "`" } else { "" };
        CaseLook {
            constructor: (!case.is_tuple() && !is_record)
                .then(|| format!("{mark}{}", case.name).into()),
            key: layout.key,
            holder: match &layout.storage {
                Storage::Flat(_, places) => Holder::Value(places.clone()),
                Storage::Block(shape) | Storage::Either(shape) => Holder::Block(*shape),
                Storage::Word => Holder::Word,
            },
            fields: fields.collect(),
        }
    }
}

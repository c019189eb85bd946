//! Makes a program of one phrase of the toplevel. The earlier phrases and the library are read
//! again, for what their names mean, but what has run once is only fetched from the runtime's table.
//!
//! ```text
//! let count = ref 0;;                    let count = get 0
//! let bump n = count := !count + n;;     let bump n = count := !count + n
//! let old = bump 1; !count;;       =>    set 1 bump
//!                                        let old = bump 1; !count
//!                                        set 2 old
//! ```
//!
//! So a function is compiled when a phrase first needs it, and only a tiny one is compiled again.

use super::definitions::Entry;
use super::packages::Namespace;
use super::scope::{FrameId, Meaning};
use super::{Instantiator, Usage};
use crate::core::{Binding, ConstructorId, Expr, External, Purity, Statement, VariableId};
use crate::source::Name;
use crate::specialise::{Ground, Grounds};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

/// A call of a function with no more nodes than this gets a copy, which can be inlined.
const LARGEST_COPIED_AGAIN: usize = 24;

/// Tells apart the applications of functors, and the unpackings, outside any expression. The
/// library and the phrases only ever grow at their ends, so each keeps its number.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Site {
    is_in_library: bool,
    number: u32,
}

/// What has a place in the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Variable(Site, VariableId),
    Package(Site),
}

/// The first places of the table are for `=`, `compare`, `<` and `hash` on uniform values.
pub const LENT_WALKS: usize = 4;

/// Which of those the earlier phrases have left there. `lower/derive/lending.rs` explains why.
#[derive(Clone, Copy, Default)]
pub struct LentWalks {
    pub places: [bool; LENT_WALKS],
    /// Whether they were compiled without something that this phrase has.
    pub are_stale: bool,
}

/// What the code of a walk depends on.
#[derive(Clone, Copy, Default, PartialEq)]
struct WalkSetting {
    view_count: usize,
    has_stubs: bool,
}

/// What the phrases so far have left behind.
#[derive(Default)]
pub struct History {
    places: FxHashMap<Key, usize>,
    place_count: usize,
    /// The places that the latest phrase is to fill, each with whether that phrase defines it.
    promised: Vec<(Key, usize, bool)>,
    /// How many of the library's statements have run, and how many will have once that phrase has.
    library_run: usize,
    library_due: usize,
    lent_walks: [bool; LENT_WALKS],
    /// That of those walks, and that of the latest phrase.
    walk_setting: WalkSetting,
    promised_setting: WalkSetting,
    /// The declaration behind each number that an extension has been given.
    pub extensions: Vec<ConstructorId>,
    extension_numbers: FxHashMap<(Site, ConstructorId), u32>,
    /// Those of them that the latest phrase defines.
    new_extensions: Vec<(Site, ConstructorId)>,
    pub(super) member_names: IndexSet<(Namespace, Name)>,
}

impl History {
    /// Follows the run of a phrase. What it set up before an exception stopped it still counts.
    pub fn note_run(&mut self, is_complete: bool, is_filled: impl Fn(usize) -> bool) {
        for (key, place, is_new) in self.promised.drain(..) {
            if is_filled(place) && (is_complete || !is_new) {
                self.places.insert(key, place);
            }
        }
        self.library_run = self.library_due;
        self.lent_walks = std::array::from_fn(is_filled);
        self.walk_setting = self.promised_setting;
        if is_complete {
            self.new_extensions.clear();
        }
    }

    fn start_phrase(&mut self) {
        self.promised.clear();
        for key in self.new_extensions.drain(..) {
            self.extension_numbers.remove(&key);
        }
    }
}

pub struct Phrase<'a> {
    pub history: &'a mut History,
    /// The position of its first statement among those of the program.
    pub start: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    /// It has run.
    Old,
    /// A statement of the library that has not.
    Due,
    New,
}

pub struct Progress<'a> {
    pub(super) history: &'a mut History,
    start: usize,
    /// That of the statement being read, unless that lies inside an expression.
    pub(super) age: Option<Age>,
    latest_site: Site,
    imports: IndexMap<(usize, Ground), VariableId>,
    exports: IndexMap<Key, (VariableId, bool)>,
    /// The key of each definition that has none yet, and whether the phrase itself defines it.
    keys: FxHashMap<(FrameId, VariableId), (Key, bool)>,
    /// The number of each extension of this program.
    pub(super) numbers: FxHashMap<ConstructorId, u32>,
}

impl<'a> Progress<'a> {
    pub fn new(Phrase { history, start }: Phrase<'a>) -> Self {
        history.start_phrase();
        let (latest_site, imports, exports, keys, numbers) = Default::default();
        Self { history, start, age: Some(Age::Due), latest_site, imports, exports, keys, numbers }
    }
}

impl<'a> Instantiator<'a> {
    fn progress(&mut self) -> &mut Progress<'a> {
        self.phrase.as_mut().expect("only a phrase has an age")
    }

    pub(super) fn age(&self) -> Option<Age> {
        self.phrase.as_ref()?.age
    }

    pub(super) fn set_age(&mut self, age: Option<Age>) -> Option<Age> {
        std::mem::replace(&mut self.phrase.as_mut()?.age, age)
    }

    pub(super) fn lent_walks(&mut self, view_count: usize) -> LentWalks {
        let setting = WalkSetting { view_count, has_stubs: self.has_stubs() };
        let Some(Progress { history, .. }) = &mut self.phrase else { return LentWalks::default() };
        history.promised_setting = setting;
        LentWalks { places: history.lent_walks, are_stale: setting != history.walk_setting }
    }

    pub(super) fn read_library(&mut self, statements: &'a [Statement]) {
        let Some(phrase) = &mut self.phrase else { return self.statements(statements) };
        phrase.latest_site = Site { is_in_library: true, number: 0 };
        phrase.history.library_due = statements.len();
        let (old, due) = statements.split_at(phrase.history.library_run);
        self.read_as(Age::Old, old);
        self.read_as(Age::Due, due);
    }

    /// Returns how many entries come before the phrase's own.
    pub(super) fn read_program(&mut self, statements: &'a [Statement]) -> usize {
        let Some(phrase) = &mut self.phrase else {
            self.statements(statements);
            return 0;
        };
        phrase.latest_site = Site::default();
        let (old, new) = statements.split_at(phrase.start);
        self.read_as(Age::Old, old);
        let earlier = self.entries.len();
        self.read_as(Age::New, new);
        self.set_age(None);
        earlier
    }

    fn read_as(&mut self, age: Age, statements: &'a [Statement]) {
        self.set_age(Some(age));
        self.statements(statements);
    }

    /// Absent inside an expression, where each run makes everything anew.
    pub(super) fn next_site(&mut self) -> Option<Site> {
        self.age()?;
        let site = &mut self.progress().latest_site;
        site.number += 1;
        Some(*site)
    }

    /// Binds the variables of a definition, if its values are in the table. Otherwise it is
    /// copied as usual, and what is made of it goes there.
    pub(super) fn recall(&mut self, bindings: &[Binding], is_function: bool) -> bool {
        let Some(age) = self.age() else { return false };
        let (frame, site) = (self.frame, self.frames[self.frame].site);
        let variables: Vec<_> = bindings.iter().flat_map(|it| it.pattern.variables()).collect();
        // A value of the library that nothing needed has not run, however old it is.
        let mut is_stored = age == Age::Old || !variables.is_empty();
        for variable in variables {
            let key = Key::Variable(site, variable);
            match self.progress().history.places.get(&key).filter(|_| !is_function) {
                Some(&place) => {
                    _ = self.frames[frame].values.insert(variable, Meaning::Stored(place))
                }
                None => {
                    self.progress().keys.insert((frame, variable), (key, age == Age::New));
                    is_stored = false;
                }
            }
        }
        is_stored
    }

    /// Whether a function belongs in the table, or else this mention is better served by a copy.
    pub(super) fn is_kept_between_phrases(&self, function: &Binding, usage: Usage) -> bool {
        self.phrase.is_some()
            && (usage != Usage::Call || function.value.size() > LARGEST_COPIED_AGAIN)
    }

    /// The value of a function, if it is in the table already.
    pub(super) fn recall_function(
        &mut self,
        home: FrameId,
        function: &Binding,
        ty: Ground,
    ) -> Option<Expr> {
        let phrase = self.phrase.as_ref()?;
        let (key, _) = phrase.keys.get(&(home, function.variable()?))?;
        let place = *phrase.history.places.get(key)?;
        Some(self.import(place, ty))
    }

    /// Has `copy` put in the table, if the `source` that it stands for is to be there.
    pub(super) fn export(&mut self, home: FrameId, source: VariableId, copy: VariableId) {
        let Some(phrase) = &mut self.phrase else { return };
        // The value of an expression has no name, and is not kept.
        if let Some(&(key, is_new)) = phrase.keys.get(&(home, source))
            && !self.source.variables[source].name.is_empty()
        {
            phrase.exports.insert(key, (copy, is_new));
        }
    }

    /// The same for all the variables of a definition.
    pub(super) fn export_all(&mut self, home: FrameId, sources: &[Binding], copy: &Statement) {
        if self.phrase.is_none() {
            return;
        }
        for (source, copy) in sources.iter().zip(copy.bindings()) {
            let pairs = source.pattern.variables().into_iter().zip(copy.pattern.variables());
            pairs.for_each(|(source, copy)| self.export(home, source, copy));
        }
    }

    /// The variable that holds a first-class module which is unpacked outside any expression.
    pub(super) fn keep_package(&mut self, site: Site, package: Expr) -> VariableId {
        let key = Key::Package(site);
        let is_new = self.age() == Some(Age::New);
        match self.progress().history.places.get(&key) {
            Some(&place) => self.imported(place, Grounds::UNIFORM),
            None => {
                let variable = self.bind("package", package);
                self.progress().exports.insert(key, (variable, is_new));
                variable
            }
        }
    }

    pub(super) fn import(&mut self, place: usize, ty: Ground) -> Expr {
        let variable = self.imported(place, ty);
        self.variable(variable)
    }

    fn imported(&mut self, place: usize, ty: Ground) -> VariableId {
        let ty = if self.grounds.is_scalar(ty) { ty } else { Grounds::UNIFORM };
        let fresh = self.variables.next_idx();
        let variable = *self.progress().imports.entry((place, ty)).or_insert(fresh);
        if variable == fresh {
            self.new_variable(format!("stored{place}").into(), ty);
        }
        variable
    }

    /// Gives an extension the number that is its tag in every phrase.
    pub(super) fn number_extension(&mut self, source: ConstructorId, case: ConstructorId) {
        let key = (self.frames[self.frame].site, source);
        let Some(Progress { history, age, numbers, .. }) = &mut self.phrase else { return };
        let known = age.and_then(|_| history.extension_numbers.get(&key).copied());
        let number = known.unwrap_or_else(|| {
            let number = history.extensions.len() as u32;
            history.extensions.push(source);
            history.extension_numbers.extend(age.map(|_| (key, number)));
            history.new_extensions.extend((*age == Some(Age::New)).then_some(key));
            number
        });
        numbers.insert(case, number);
    }

    /// Starts the library with the imports. What the phrase only needed is stored before it starts,
    /// which is at `own` in the `program`, and what it defines at its end.
    pub(super) fn use_table(
        &mut self,
        library: &mut Vec<Entry>,
        program: &mut Vec<Entry>,
        own: usize,
    ) {
        let Some(phrase) = &mut self.phrase else { return };
        let (imports, exports) = (phrase.imports.clone(), phrase.exports.clone());
        let imports = imports.into_iter().map(|((place, ty), variable)| {
            let place = self.int(place);
            let value = self.call_runtime("mlc_value_toplevel_get", vec![place], Grounds::UNIFORM);
            let value = self.cast(value, ty);
            Entry::Ready(Statement::Let(self.binding(variable, value)))
        });
        library.splice(0..0, imports.collect::<Vec<_>>());
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (key, (variable, is_new)) in exports {
            let history = &mut self.progress().history;
            let place = LENT_WALKS + history.place_count;
            history.place_count += 1;
            history.promised.push((key, place, is_new));
            let value = self.variable(variable);
            let operands = vec![self.int(place), self.cast(value, Grounds::UNIFORM)];
            let store = self.call_runtime("mlc_value_toplevel_set", operands, Grounds::UNIT);
            if is_new { &mut after } else { &mut before }
                .push(Entry::Ready(Statement::Eval(store)));
        }
        program.splice(own..own, before);
        program.append(&mut after);
    }

    /// A place does not change under a running phrase, so a read of one that is not used can go.
    fn call_runtime(&mut self, symbol: &str, arguments: Vec<Expr>, result: Ground) -> Expr {
        let purity = if result == Grounds::UNIT { Purity::Impure } else { Purity::Pure };
        let external =
            External { purity, ..External::primitive(symbol, arguments.len(), self.span) };
        self.apply_external(external, arguments, result)
    }
}

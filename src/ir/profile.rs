//! Profiles: how often each function is entered, and each case of each switch is taken.
//!
//! Counters go into the finished IR, so a later build of the same program finds the same switches.
//!
//! ```text
//! let abs (n) =                      let abs (n) = counts.(0) += 1;
//!   if n < 0 then 0 - n       =>       if n < 0 then counts.(1) += 1; 0 - n
//!   else n                             else counts.(2) += 1; n
//! ```
//!
//! Each run appends a line for each function: its key, and its counts unless it never ran. The key
//! covers the function's name and form, so one that is edited merely has no counts.

use super::*;
use rustc_hash::FxHasher;
use smallvec::smallvec;
use std::hash::{Hash, Hasher};

/// What runtime/profile.c writes at the start of each run.
const HEADING: &str = "mlc profile";

/// The entries to a function, and then the cases of each of its [`switches`], the default last.
pub type Counts = Vec<u64>;

#[derive(Default)]
pub struct Profile(FxHashMap<u64, Counts>);

impl Profile {
    /// Adds up the runs in a file, or gives the number of the first line that is no part of one.
    pub fn parse(text: &[u8]) -> Result<Self, usize> {
        let (mut profile, text) = (Self::default(), String::from_utf8_lossy(text));
        if !text.starts_with(HEADING) {
            return Err(1);
        }
        for (number, line) in (1..).zip(text.lines()).filter(|&(_, line)| line != HEADING) {
            let numbers: Result<Vec<u64>, _> = line.split(' ').map(str::parse).collect();
            let Ok([key, counts @ ..]) = numbers.as_deref() else { return Err(number) };
            let sums = profile.0.entry(*key).or_default();
            sums.resize(sums.len().max(counts.len()), 0);
            sums.iter_mut().zip(counts).for_each(|(sum, &more)| *sum = sum.saturating_add(more));
        }
        Ok(profile)
    }
}

pub fn switches(body: &Block) -> Vec<&Switch> {
    let mut found = Vec::new();
    body.each_block(&mut |block| {
        if let End::Switch(switch) = &block.end {
            found.push(&**switch);
        }
    });
    found
}

fn counter_count(body: &Block) -> usize {
    1 + switches(body).iter().map(|it| it.cases.len() + 1).sum::<usize>()
}

impl Program {
    /// Makes the program count, and append its counts to the file at `path` when it ends.
    pub fn record_profile(&mut self, path: &[u8]) {
        let element = self.elements.push(Element::new(smallvec![Kind::Int64]));
        let array = self.statics.push(Static::Array(element, 0));
        let (mut counters, mut layout) = (Counters { element, array, used: 0 }, Vec::new());
        for (id, key) in self.profile_keys() {
            let Function { body, span, .. } = &self.functions[id];
            let (count, span) = (counter_count(body), *span);
            layout.extend([key as i64, count as i64].map(|it| Atom::Constant(Kind::Int64, it)));
            self.edit(id, |program, body| {
                let mut builder = Builder::new(program, span);
                counters.count(&mut builder, body);
                counters.count_cases(&mut builder, body);
            });
        }
        self.statics[array] = Static::Array(element, counters.used);
        let layout = self.intern(Static::Table(element, layout.len() as i64, layout));
        let args = [self.intern(Static::String(path.into())), layout, Atom::Static(array)];
        let start = Op::External(self.runtime_function("mlc_profile_start"));
        let mut builder = Builder::new(self, self.functions[Self::MAIN].span);
        builder.effect(start, &args);
        let call = builder.cursor.statements;
        self.functions[Self::MAIN].body.statements.splice(0..0, call);
    }

    /// Takes the counts of the functions that a profile knows. Returns how many it does not.
    pub fn use_profile(&mut self, mut profile: Profile) -> usize {
        let keys = self.profile_keys();
        for &(id, key) in &keys {
            if let Some(mut counts) = profile.0.remove(&key) {
                counts.resize(counter_count(&self.functions[id].body), 0);
                self.counts.insert(id, counts);
            }
        }
        keys.len() - self.counts.len()
    }

    fn profile_keys(&self) -> Vec<(FunctionId, u64)> {
        let mut twins = FxHashMap::<u64, u64>::default();
        let graph = CallGraph::new(self);
        let is_plain = |&id: &FunctionId| !matches!(self.functions[id].role, Role::Lanes(_));
        let key = |id: FunctionId| {
            let (function, mut hasher) = (&self.functions[id], FxHasher::default());
            function.name.hash(&mut hasher);
            function.body.each_block(&mut |block| {
                (block.statements.len(), block.end.blocks().count()).hash(&mut hasher)
            });
            let earlier = twins.entry(hasher.finish()).or_default();
            *earlier += 1;
            earlier.hash(&mut hasher);
            (id, hasher.finish())
        };
        graph.scalar_functions().filter(is_plain).map(key).collect()
    }
}

struct Counters {
    element: ElementId,
    array: StaticId,
    used: i64,
}

impl Counters {
    fn count(&mut self, builder: &mut Builder, block: &mut Block) {
        let (array, index) = (Atom::Static(self.array), Atom::int(self.used));
        let before = builder.get(self.element, array, index)[0];
        let after = builder.arithmetic(Arithmetic::Add, before, Atom::Constant(Kind::Int64, 1));
        builder.set(self.element, array, index, &[after]);
        block.statements.splice(0..0, builder.cursor.statements.drain(..));
        self.used += 1;
    }

    /// In the order of [`switches`].
    fn count_cases(&mut self, builder: &mut Builder, block: &mut Block) {
        if let End::Switch(_) = block.end {
            block.end.blocks_mut().for_each(|case| self.count(builder, case));
        }
        for statement in &mut block.statements {
            if let Statement::Join(join) = statement {
                self.count_cases(builder, &mut join.body);
            }
        }
        block.end.blocks_mut().for_each(|inner| self.count_cases(builder, inner));
    }
}

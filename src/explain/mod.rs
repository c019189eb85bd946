//! `--explain`: what became of the parts of a program that matter for speed, and why.
//!
//! The final IR says what is left. The remarks of our passes, and those of LLVM's, say what happened
//! to the rest. One place in the source may have many copies, and gets one note of each kind.
//!
//! ```text
//! sum.ml:3:35: note: bounds check removed: the index is from 0 to 99, and the length is 100
//! sum.ml:5:3: note: loop vectorised: 8 rounds run side by side
//! ```

mod allocations;
mod calls;
mod checks;
mod loops;
mod uniform;

use crate::diagnostic::Diagnostic;
use crate::ir::{CallGraph, Let, Op, Program};
use crate::source::{Sources, Span};
use crate::{llvm, specialise};
use indexmap::IndexMap;
use itertools::Itertools;

/// What must be seen before passes change it.
pub struct Earlier {
    specialised: specialise::Program,
    checks: Vec<Span>,
    unknown_calls: Vec<Span>,
}

impl Earlier {
    pub fn new(specialised: specialise::Program, lowered: &Program) -> Self {
        let checks = places_of(lowered, |binding| checks::is_bounds_check(lowered, binding));
        Self { specialised, checks, unknown_calls: Vec::new() }
    }

    /// This comes just before closures are converted.
    pub fn see_closures(&mut self, program: &Program) {
        self.unknown_calls = places_of(program, |binding| matches!(binding.op, Op::Apply(_)));
    }
}

pub struct Evidence<'a> {
    pub sources: &'a Sources,
    pub earlier: Earlier,
    /// The `-O` level.
    pub level: u8,
    /// As it was given to LLVM.
    pub program: &'a Program,
    pub from_llvm: Vec<(Span, llvm::Remark)>,
}

/// The notes on the user's code, in the order of the source.
pub fn explain(evidence: &Evidence) -> Vec<Diagnostic> {
    let topics = [loops::notes, uniform::notes, calls::notes, allocations::notes, checks::notes];
    let notes = topics.into_iter().flat_map(|notes| notes(evidence));
    let notes = notes.filter(|note| !evidence.sources.is_library(note.place()));
    let place = |note: &Diagnostic| (note.place().file, note.place().start);
    notes.unique_by(|note| (place(note), note.message.clone())).sorted_by_key(place).collect()
}

/// `what` stands under the source, and the message goes on to say why.
fn note(span: Span, what: &str, why: &str) -> Diagnostic {
    let message = if why.is_empty() { what.into() } else { format!("{what}: {why}") };
    Diagnostic::note(message, span, what)
}

fn each_let<'a>(program: &'a Program, mut visit: impl FnMut(&'a Let)) {
    for id in CallGraph::new(program).functions() {
        program.functions[id].body.each_let(&mut visit);
    }
}

fn places_of(program: &Program, is_wanted: impl Fn(&Let) -> bool) -> Vec<Span> {
    let mut places = Vec::new();
    each_let(program, |binding| places.extend(is_wanted(binding).then_some(binding.span)));
    places
}

/// Brings together what is said of the copies of each place.
fn by_place<T>(items: impl IntoIterator<Item = (Span, T)>) -> IndexMap<Span, Vec<T>> {
    let mut places = IndexMap::<_, Vec<_>>::new();
    for (span, item) in items {
        places.entry(Span { site: 0, ..span }).or_default().push(item);
    }
    places
}

//! What passes note about their decisions, for `--explain` and `--function`. No pass reads it.

use super::{FunctionId, Label, Program};
use crate::source::Span;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

pub enum Remark {
    Inlined {
        callee: FunctionId,
        caller: FunctionId,
    },
    /// A call goes to a copy of this function that knows its closures.
    Specialised(FunctionId),
    /// What range analysis knows at a bounds check.
    Ranges {
        index: RangeInclusive<i64>,
        length: RangeInclusive<i64>,
    },
    /// A bounds check is made once, before its loop.
    CheckHoisted,
    /// A loop has so few rounds that each has its own code.
    WrittenOut,
    /// This many rounds of a loop run side by side.
    Lanes(u32),
    /// The loop is inside one whose rounds do.
    WithinLanes,
    /// Why they do not.
    NoLanes(&'static str),
}

#[derive(Default)]
pub struct Remarks {
    /// If not, nothing is kept.
    pub are_wanted: bool,
    pub all: Vec<(Span, Remark)>,
    /// The loop or recursive function of the source that each loop stands for.
    loops: FxHashMap<Label, Span>,
}

impl Remarks {
    pub fn new(are_wanted: bool) -> Self {
        Self { are_wanted, ..Self::default() }
    }

    pub fn add(&mut self, span: Span, remark: Remark) {
        if self.are_wanted {
            self.all.push((span, remark));
        }
    }

    pub fn add_to_loop(&mut self, label: Label, remark: Remark) {
        if let Some(span) = self.place_of(label) {
            self.add(span, remark);
        }
    }

    pub fn place_loop(&mut self, label: Label, span: Span) {
        if self.are_wanted {
            self.loops.insert(label, span);
        }
    }

    pub fn place_of(&self, label: Label) -> Option<Span> {
        self.loops.get(&label).copied()
    }
}

impl Program {
    /// A new label for a copy of some code. `place` says where the copy of a loop is in the source.
    pub fn copy_label(&mut self, label: Label, place: impl FnOnce(Span) -> Span) -> Label {
        let copy = self.new_label();
        if let Some(span) = self.remarks.place_of(label) {
            self.remarks.place_loop(copy, place(span));
        }
        copy
    }
}

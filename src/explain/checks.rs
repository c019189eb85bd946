//! Which bounds checks are left.

use super::{Evidence, by_place, note, places_of};
use crate::diagnostic::Diagnostic;
use crate::ir::{Atom, Let, Op, Program, Remark, Static};
use std::ops::RangeInclusive;

/// A bound beyond this says only that the value fits in memory.
const HUGE: i64 = 1 << 40;
const UNKNOWN: &str = "unknown";

pub fn is_bounds_check(program: &Program, binding: &Let) -> bool {
    let Op::Check(exception) = binding.op else { return false };
    program.statics[exception].contents().iter().any(|&field| {
        let Atom::Static(id) = field else { return false };
        matches!(&program.statics[id], Static::String(text) if **text == *b"index out of bounds")
    })
}

enum Fact<'a> {
    Written,
    Kept,
    Hoisted,
    Ranges(&'a RangeInclusive<i64>, &'a RangeInclusive<i64>),
}

pub fn notes(Evidence { program, earlier, .. }: &Evidence) -> Vec<Diagnostic> {
    let written = earlier.checks.iter().map(|&span| (span, Fact::Written));
    let kept = places_of(program, |binding| is_bounds_check(program, binding));
    let remarked = program.remarks.all.iter().filter_map(|(span, remark)| match remark {
        Remark::CheckHoisted => Some((*span, Fact::Hoisted)),
        Remark::Ranges { index, length } => Some((*span, Fact::Ranges(index, length))),
        _ => None,
    });
    let facts = written.chain(kept.into_iter().map(|span| (span, Fact::Kept))).chain(remarked);
    let explained = by_place(facts).into_iter().filter_map(|(span, facts)| {
        let count = |is_wanted: fn(&&Fact) -> bool| facts.iter().filter(is_wanted).count();
        let kept = count(|it| matches!(it, Fact::Kept));
        let hoisted = count(|it| matches!(it, Fact::Hoisted));
        let once = "it is made once, for the first round and the last";
        Some(match ranges(&facts) {
            _ if kept == 0 && count(|it| matches!(it, Fact::Written)) == 0 => return None,
            Some(known) if kept == 0 => note(span, "bounds check removed", &known),
            None if kept == 0 => {
                note(span, "bounds check removed", "constants or an earlier test settle it")
            }
            _ if hoisted >= kept => note(span, "bounds check moved before its loop", once),
            _ if hoisted > 0 => {
                note(span, "bounds check moved before some copies of its loop", once)
            }
            known => {
                let why = known.unwrap_or("ranges are found only at -O1 and above".into());
                note(span, "bounds check kept", &why)
            }
        })
    });
    explained.collect()
}

/// What holds in all the copies of a check.
fn ranges(facts: &[Fact]) -> Option<String> {
    let hull = |a: RangeInclusive<i64>, b: &RangeInclusive<i64>| {
        *a.start().min(b.start())..=*a.end().max(b.end())
    };
    let known = facts.iter().filter_map(|fact| match *fact {
        Fact::Ranges(index, length) => Some((index.clone(), length.clone())),
        _ => None,
    });
    let (index, length) = known.reduce(|all, one| (hull(all.0, &one.0), hull(all.1, &one.1)))?;
    let length = if *length.start() == 0 { -HUGE..=*length.end() } else { length };
    Some(match (show(index), show(length)) {
        (index, length) if index == UNKNOWN && length == UNKNOWN => {
            "nothing is known of the index or the length".into()
        }
        (index, length) => format!("the index is {index}, and the length is {length}"),
    })
}

fn show(range: RangeInclusive<i64>) -> String {
    match range.into_inner() {
        (low, high) if low == high => low.to_string(),
        (low, HUGE..) if low <= -HUGE => UNKNOWN.into(),
        (low, HUGE..) => format!("at least {low}"),
        (low, high) if low <= -HUGE => format!("at most {high}"),
        (low, high) => format!("from {low} to {high}"),
    }
}

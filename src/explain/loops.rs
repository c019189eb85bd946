//! Which loops run in vectors, and what stopped the others. Our passes `lanes` and `vectors` see
//! each loop, and then LLVM's vectoriser, which takes only innermost ones.

use super::{Evidence, by_place, note};
use crate::diagnostic::Diagnostic;
use crate::ir::{CallGraph, End, Remark};
use crate::llvm;
use crate::source::Span;
use itertools::Itertools;

enum Fact<'a> {
    Exists { is_innermost: bool },
    Ours(&'a Remark),
    Llvm(&'a llvm::Remark),
}

pub fn notes(Evidence { program, sources, from_llvm, level, .. }: &Evidence) -> Vec<Diagnostic> {
    let mut facts = Vec::new();
    for id in CallGraph::new(program).functions() {
        program.functions[id].body.each_block(&mut |block| {
            if let End::Loop(repeat) = &block.end
                && let Some(span) = program.remarks.place_of(repeat.label)
            {
                facts.push((span, Fact::Exists { is_innermost: repeat.is_innermost() }));
            }
        });
    }
    facts.extend(program.remarks.all.iter().filter_map(|(span, remark)| match remark {
        Remark::Lanes(_) | Remark::WithinLanes | Remark::WrittenOut | Remark::NoLanes(_) => {
            Some((*span, Fact::Ours(remark)))
        }
        _ => None,
    }));
    let on_loops = from_llvm.iter().filter(|(_, remark)| *remark != llvm::Remark::Inlined);
    facts.extend(on_loops.map(|(span, remark)| (*span, Fact::Llvm(remark))));
    let first_line = |span: Span| {
        let length = sources.bytes(span).iter().position(|&byte| byte == b'\n');
        Span { end: length.map_or(span.end, |length| span.start + length as u32), ..span }
    };
    let why_unseen = match program.is_large {
        _ if *level < 2 => "loops are vectorised only at -O2 and above",
        true => "in a large program LLVM's vectoriser sees only what seems hot",
        false => "LLVM's vectoriser did not see it",
    };
    let loops = by_place(facts).into_iter();
    loops.map(|(span, facts)| explain(first_line(span), &facts, why_unseen)).collect()
}

/// The copies of a loop may differ. The best speaks for all, since the others are its fallbacks.
fn explain(span: Span, facts: &[Fact], why_unseen: &str) -> Diagnostic {
    for fact in facts {
        if let Fact::Ours(Remark::Lanes(count)) = fact {
            return note(span, "loop vectorised", &format!("{count} rounds run side by side"));
        }
    }
    if facts.iter().any(|fact| matches!(fact, Fact::Ours(Remark::WithinLanes))) {
        return note(span, "loop vectorised", "it runs in each lane of a loop around it");
    }
    if facts.iter().any(|fact| matches!(fact, Fact::Ours(Remark::WrittenOut))) {
        return note(span, "loop unrolled", "it has few rounds, so each has code of its own");
    }
    let from_llvm = facts.iter().filter_map(|fact| match fact {
        Fact::Llvm(remark) => Some(*remark),
        _ => None,
    });
    let is_innermost = facts.iter().any(|it| matches!(it, Fact::Exists { is_innermost: true }));
    let by_llvm = match from_llvm.min_by_key(|remark| remark.rank()) {
        Some(llvm::Remark::Vectorised(lanes)) => {
            return note(span, "loop vectorised", &format!("LLVM runs {lanes} rounds at once"));
        }
        Some(llvm::Remark::Replaced(function)) => {
            return note(span, "loop replaced", &format!("LLVM calls `{function}` instead"));
        }
        Some(llvm::Remark::Unrolled) => {
            return note(span, "loop unrolled", "it has few rounds, so LLVM writes them all out");
        }
        Some(llvm::Remark::Deleted) => {
            return note(span, "loop removed", "LLVM finds its result without it");
        }
        Some(llvm::Remark::NotVectorised(reason)) => format!("LLVM says: {reason}"),
        _ if !is_innermost => "LLVM takes only innermost loops".into(),
        _ => why_unseen.into(),
    };
    let ours = facts.iter().find_map(|fact| match fact {
        Fact::Ours(Remark::NoLanes(reason)) => Some(*reason),
        _ => None,
    });
    note(span, "loop not vectorised", &ours.into_iter().chain([by_llvm.as_str()]).join("; "))
}

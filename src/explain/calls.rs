//! Which calls were inlined or specialised, and which are left.

use super::{Evidence, by_place, each_let, note};
use crate::diagnostic::Diagnostic;
use crate::ir::{CallGraph, FunctionId, Inline, Op, Program, Remark, Role};
use crate::llvm;
use crate::source::{Sources, Span};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// No one wonders whether `ref` or `fst` was inlined.
const TRIVIAL: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Inlined,
    Specialised,
    Kept,
}

pub fn notes(evidence: &Evidence) -> Vec<Diagnostic> {
    let Evidence { program, sources, earlier, .. } = evidence;
    let remarked = program.remarks.all.iter().filter_map(|(span, remark)| match *remark {
        Remark::Inlined { callee, .. } => Some((*span, (callee, Fate::Inlined))),
        Remark::Specialised(callee) => Some((*span, (callee, Fate::Specialised))),
        _ => None,
    });
    let mut calls = remarked.collect_vec();
    each_let(program, |binding| {
        if let Op::Call(callee) = binding.op {
            calls.push((binding.span, (callee, Fate::Kept)));
        }
    });
    calls.retain(|&(span, (callee, _))| is_written(sources, span, program, callee));

    let by_llvm = evidence.from_llvm.iter().filter(|(_, remark)| *remark == llvm::Remark::Inlined);
    let by_llvm: FxHashSet<_> = by_llvm.map(|&(span, _)| Span { site: 0, ..span }).collect();
    let (graph, mut notes) = (CallGraph::new(program), Vec::new());
    // Passes copy functions, and each copy keeps the place of the one in the source.
    let recursive = graph.functions().filter(|&id| graph.uses[id].is_recursive);
    let recursive: FxHashSet<_> = recursive.map(|id| program.functions[id].span).collect();
    for (span, calls) in by_place(calls) {
        let name_of = |id: FunctionId| &program.functions[id].name;
        for name in calls.iter().map(|&(callee, _)| name_of(callee)).unique() {
            let with = |fate| calls.iter().find(|it| it.1 == fate && name_of(it.0) == name);
            let callee =
                if name == "fun" { "anonymous function".into() } else { format!("`{name}`") };
            if with(Fate::Specialised).is_some() {
                let why = "a copy of it calls the functions that it is given directly";
                notes.push(note(span, &format!("{callee} specialised"), why));
            }
            notes.extend(match (with(Fate::Inlined), with(Fate::Kept)) {
                (_, Some(_)) if by_llvm.contains(&span) => {
                    Some(note(span, &format!("{callee} inlined by LLVM"), ""))
                }
                (Some(_), Some(_)) => Some(note(
                    span,
                    &format!("{callee} inlined in part"),
                    "some copies of this call remain",
                )),
                (Some(&(id, _)), None) if recursive.contains(&program.functions[id].span) => {
                    Some(note(span, &format!("{callee} inlined in part"), "it is recursive"))
                }
                (Some(_), None) => Some(note(span, &format!("{callee} inlined"), "")),
                (None, Some(&(id, _))) if program.functions[id].role == Role::User => Some(note(
                    span,
                    &format!("{callee} not inlined"),
                    &obstacle(program, &graph, id),
                )),
                _ => None,
            });
        }
    }
    let why = "the function is not known here, so it is chosen as the program runs";
    notes.extend(earlier.unknown_calls.iter().map(|&span| note(span, "calls a closure", why)));
    notes
}

/// An inlined function of the library lends its place to the calls in it, which the user never saw.
fn is_written(sources: &Sources, span: Span, program: &Program, callee: FunctionId) -> bool {
    let function = &program.functions[callee];
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_'".contains(byte);
    let mut words = sources.bytes(span).split(|byte| !is_in_name(byte));
    match function.role {
        // A format string is compiled to functions.
        Role::User if sources.bytes(function.span).starts_with(b"\"") => false,
        Role::User => span.range() != function.span.range(),
        _ => function.body.size() > TRIVIAL && words.any(|word| word == function.name.as_bytes()),
    }
}

fn obstacle(program: &Program, graph: &CallGraph, callee: FunctionId) -> String {
    let function = &program.functions[callee];
    match graph.uses[callee] {
        _ if function.inline == Inline::Never => "it is marked `[@inline never]`".into(),
        uses if uses.is_recursive => "it is recursive".into(),
        uses => {
            let (size, calls) = (function.body.size(), uses.calls);
            let callers = if calls == 1 { "one call".into() } else { format!("{calls} calls") };
            format!("with a size of {size} and {callers}, a copy would not pay here")
        }
    }
}

//! The blocks, arrays and closures that are still made, and what keeps each from staying in registers.

use super::{Evidence, by_place, note};
use crate::diagnostic::Diagnostic;
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub fn notes(Evidence { program, .. }: &Evidence) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for id in CallGraph::new(program).functions() {
        let body = &program.functions[id].body;
        let escapes = escapes(program, body);
        body.each_let(&mut |binding| {
            let Some((object, placement)) = allocated(program, binding) else { return };
            let why = match escapes.get(&binding.results[0]) {
                _ if placement == Placement::Stack => None,
                Some(escape) => Some(escape.clone()),
                None => Some("it is too large for the frame, or its size is not known".into()),
            };
            found.push((binding.span, (object, why)));
        });
    }
    let mut notes = Vec::new();
    for (span, objects) in by_place(found) {
        // Of the copies of one allocation, the first that is on the heap speaks for all.
        let objects = objects.into_iter().sorted_by_key(|(_, why)| why.is_none());
        for (object, why) in objects.unique_by(|(object, _)| object.clone()) {
            notes.push(match why {
                Some(why) => note(span, &format!("allocates {object}"), &why),
                None => {
                    note(span, &format!("keeps {object} in the frame"), "no other function sees it")
                }
            });
        }
    }
    notes
}

fn allocated(program: &Program, binding: &Let) -> Option<(String, Placement)> {
    match binding.op {
        Op::New(shape, placement) => Some((describe(&program.shapes[shape]), placement)),
        Op::NewArray(element, placement) => {
            let is_string = program.elements[element].is_string();
            Some((if is_string { "a string" } else { "an array" }.into(), placement))
        }
        _ => None,
    }
}

fn describe(Shape { name, format, .. }: &Shape) -> String {
    match (format, name.as_str()) {
        (Format::Closure | Format::Code, "fun") => "a closure".into(),
        (Format::Closure | Format::Code, _) => format!("a closure of `{name}`"),
        (Format::Number(number), _) => format!("a boxed {}", number.name()),
        (_, "::") => "a list cell".into(),
        (_, "(,)") => "a tuple".into(),
        (Format::Uniform, _) => "a uniform block".into(),
        _ => format!("a `{name}`"),
    }
}

/// For each variable, its first use that is more than reading or writing what it points to.
fn escapes(program: &Program, body: &Block) -> FxHashMap<Var, String> {
    let mut escapes = FxHashMap::default();
    let mut add = |atoms: &[Atom], why: &dyn Fn() -> String| {
        for var in atoms.iter().filter_map(|atom| atom.var()) {
            escapes.entry(var).or_insert_with(why);
        }
    };
    body.each_block(&mut |block| {
        for binding in block.lets() {
            add(binding.escaping_args(), &|| match binding.op {
                Op::Call(callee) => format!("it is passed to `{}`", program.functions[callee].name),
                Op::External(id) => format!("it is passed to `{}`", program.externals[id].symbol),
                Op::New(shape, _) => {
                    format!("it is stored in {}", describe(&program.shapes[shape]))
                }
                Op::Store(..) => "it is stored in a field or a global".into(),
                Op::Set(..) => "it is stored in an array".into(),
                Op::Blit(_) => "elements are copied to or from it".into(),
                _ => "its address is used".into(),
            });
        }
        add(block.end.operands(), &|| match block.end {
            End::Return(_) => "it is returned".into(),
            End::Raise(..) => "it is raised".into(),
            _ => "it is handed on by a branch or a loop".into(),
        });
    });
    escapes
}

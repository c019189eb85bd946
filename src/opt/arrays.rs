//! What flow analysis shows about arrays. If every array that reaches a place was made with a
//! known length, its bounds checks fold away. And arrays of different classes never alias, which
//! LLVM learns from their getting different `ElementId`s.
//!
//! ```text
//! let dot (a, b) =                               let dot (a, b) =
//!   check (2 below length a); a.(2) ..     =>      a.(2) ..
//! ```
//!
//! An empty array is the usual filler for an array of arrays, so "empty or long enough" counts too:
//! then one check that the array is not empty covers all constant indices.

use super::Options;
use super::flow::{Class, Flow};
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

#[derive(Clone, Copy)]
struct Lengths {
    may_be_empty: bool,
    /// The range of the lengths other than 0.
    shortest: i64,
    longest: i64,
}

fn lengths_by_class(flow: &mut Flow) -> FxHashMap<Class, Lengths> {
    let mut classes = FxHashMap::default();
    for (class, length) in flow.array_lengths() {
        let lengths = classes.entry(class).or_insert(Lengths {
            may_be_empty: false,
            shortest: i64::MAX,
            longest: 0,
        });
        lengths.may_be_empty |= length.is_none_or(|length| length <= 0);
        if length.is_none_or(|length| length > 0) {
            lengths.shortest = lengths.shortest.min(length.unwrap_or(1));
            lengths.longest = lengths.longest.max(length.unwrap_or(i64::MAX));
        }
    }
    classes
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let classes = lengths_by_class(&mut flow);
    let mut elements = FxHashMap::default();
    for id in graph.functions() {
        program.edit(id, |program, body| {
            let mut known = FxHashMap::default();
            body.each_let_mut(&mut |binding| match (
                &mut binding.op,
                binding.args.first().and_then(|&it| flow.class(it)),
            ) {
                (Op::Get(element, _) | Op::Set(element, _), Some(class)) => {
                    *element = *elements.entry((class, *element)).or_insert_with(|| {
                        program.elements.push(program.elements[*element].clone())
                    });
                }
                (Op::Length, Some(class)) => {
                    known.extend(classes.get(&class).map(|&lengths| (binding.results[0], lengths)))
                }
                _ => {}
            });
            if known.values().any(|lengths| lengths.shortest > 1 || !lengths.may_be_empty) {
                body.each_block_mut(&mut |block| use_lengths(program, block, &known));
            }
        });
    }
}

fn use_lengths(program: &mut Program, block: &mut Block, known: &FxHashMap<Var, Lengths>) {
    let lengths_of = |atom: Atom| known.get(&atom.var()?).copied();
    for statement in std::mem::take(&mut block.statements) {
        let Statement::Let(binding) = &statement else {
            block.statements.push(statement);
            continue;
        };
        let mut builder = Builder::new(program, binding.span);
        let value = match (&binding.op, &binding.args[..]) {
            (Op::Length, &[array]) => lengths_of(Atom::Var(binding.results[0]))
                .filter(|it| it.shortest == it.longest)
                .map(|lengths| {
                    if !lengths.may_be_empty {
                        return Atom::int(lengths.longest);
                    }
                    let actual = builder.length(array);
                    let has_items = builder.compare(Comparison::Below, Atom::int(0), actual);
                    builder.select(has_items, Atom::int(lengths.longest), Atom::int(0))
                }),
            (Op::Compare(Comparison::Below), &[Atom::Constant(_, index), length]) => {
                lengths_of(length).filter(|it| (0..it.shortest).contains(&index)).map(|lengths| {
                    match lengths.may_be_empty {
                        true => builder.compare(Comparison::Below, Atom::int(0), length),
                        false => Atom::bool(true),
                    }
                })
            }
            _ => None,
        };
        block.statements.extend(builder.cursor.statements);
        block.statements.push(match value {
            Some(value) => Statement::bind(program, binding.results.clone(), smallvec![value]),
            None => statement,
        });
    }
}

//! An array literal that nothing writes to becomes a constant. It is then never built, and later
//! passes know its elements.
//!
//! ```text
//! let steps = new array 2 in                static @steps = [|1; -1|]
//! steps.(0) <- 1; steps.(1) <- -1;    =>
//! x + steps.(1)                             x + -1
//! ```

use super::Options;
use super::analysis::flow::{Class, Flow};
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn run(program: &mut Program, _: &Options) {
    // A constant never dies, and a large program would wait too long for the analysis.
    if program.observes_deaths || program.is_large {
        return;
    }
    let graph = CallGraph::new(program);
    let mut fillings = FxHashMap::default();
    for id in graph.functions() {
        program.functions[id].body.each_block(&mut |block| {
            let starts = 0..block.statements.len();
            let literals = starts.filter_map(|it| Literal::at(program, &block.statements[it..]));
            fillings.extend(literals.map(|it| (it.array, it.filling)));
        });
    }
    if fillings.is_empty() {
        return;
    }
    let mut flow = Flow::new(program, &graph);
    let changing = changing_classes(program, &graph, &mut flow, &fillings);
    let mut is_constant = |array: Var| {
        let class = flow.class(Atom::Var(array));
        class.is_some_and(|it| !changing.contains(&it) && !flow.is_seen_by_c(it))
    };
    for id in graph.functions() {
        program.edit(id, |program, body| {
            let mut tables = FxHashMap::default();
            body.each_block_mut(&mut |block| {
                replace(program, block, &mut is_constant, &mut tables)
            });
            body.substitute(&tables);
        });
    }
}

/// A new array, and the statements that follow at once and write all of it.
struct Literal {
    array: Var,
    element: ElementId,
    length: i64,
    contents: Vec<Atom>,
    /// How many statements come between the two, and how many do the writing.
    namings: usize,
    filling: usize,
}

impl Literal {
    fn at(program: &Program, statements: &[Statement]) -> Option<Self> {
        let [Statement::Let(new), rest @ ..] = statements else { return None };
        let (&Op::NewArray(element, _), &[Atom::Constant(_, length)]) = (&new.op, &new.args[..])
        else {
            return None;
        };
        let (array, form) = (new.results[0], &program.elements[element]);
        if form.is_uniform() || form.is_string() || form.kinds.is_empty() {
            return None;
        }
        // The array may be given to a global first.
        let is_naming = |it: &&Statement| {
            it.as_let().is_some_and(|it| matches!(it.op, Op::Store(..)) && it.args[0].is_known())
        };
        let namings = rest.iter().take_while(is_naming).count();
        let rest = &rest[namings..];
        let (contents, filling) = match copied_table(program, array, length, rest) {
            Some(contents) => (contents, 1),
            None => {
                let contents = stored_values(array, length, form.kinds.len(), rest)?;
                let filling = contents.len();
                (contents, filling)
            }
        };
        Some(Self { array, element, length, contents, namings, filling })
    }
}

/// A long literal starts as a copy of a table.
fn copied_table(
    program: &Program,
    array: Var,
    length: i64,
    code: &[Statement],
) -> Option<Vec<Atom>> {
    let Statement::Let(Let { op: Op::Blit(_), args, .. }) = code.first()? else { return None };
    let Atom::Static(source) = args[0] else { return None };
    let is_whole = args[1..] == [Atom::int(0), Atom::Var(array), Atom::int(0), Atom::int(length)];
    match &program.statics[source] {
        Static::Table(_, own, contents) if is_whole && *own == length => Some(contents.clone()),
        _ => None,
    }
}

/// A short one stores each part of each element in turn.
fn stored_values(array: Var, length: i64, parts: usize, code: &[Statement]) -> Option<Vec<Atom>> {
    let stores = code.get(..usize::try_from(length).ok()?.checked_mul(parts)?)?;
    let value = |(position, store): (usize, &Statement)| {
        let Statement::Let(Let { op: Op::Set(_, part), args, .. }) = store else { return None };
        let place = [Atom::Var(array), Atom::int((position / parts) as i64)];
        (args[..2] == place && *part as usize == position % parts).then_some(args[2])
    };
    stores.iter().enumerate().map(value).collect()
}

/// The arrays that may be written to once they are filled, or that `==` may tell apart.
fn changing_classes(
    program: &Program,
    graph: &CallGraph,
    flow: &mut Flow,
    fillings: &FxHashMap<Var, usize>,
) -> FxHashSet<Class> {
    let (mut changing, mut left) = (FxHashSet::default(), fillings.clone());
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |Let { op, args, .. }| {
            let arrays = match op {
                Op::Set(..) => &args[..1],
                Op::Blit(_) => &args[2..3],
                Op::Compare(_) if args.iter().all(|it| it.constant().is_none()) => &args[..],
                _ => &[],
            };
            for &array in arrays.iter().filter(|&&it| program.kind(it) == Kind::Pointer) {
                // The filling is the first use of its array.
                match array.var().and_then(|var| left.get_mut(&var)) {
                    Some(count @ 1..) => *count -= 1,
                    _ => changing.extend(flow.class(array)),
                }
            }
        });
    }
    changing
}

fn replace(
    program: &mut Program,
    block: &mut Block,
    is_constant: &mut impl FnMut(Var) -> bool,
    tables: &mut FxHashMap<Var, Atom>,
) {
    let (statements, mut position) = (std::mem::take(&mut block.statements), 0);
    while position < statements.len() {
        let literal = Literal::at(program, &statements[position..]).and_then(|mut literal| {
            // The rows of a matrix have just become tables themselves.
            for item in &mut literal.contents {
                *item = item.var().map_or(Some(*item), |var| tables.get(&var).copied())?;
            }
            is_constant(literal.array).then_some(literal)
        });
        if let Some(Literal { array, element, length, contents, namings, filling }) = literal {
            tables.insert(array, program.intern(Static::Table(element, length, contents)));
            block.statements.extend_from_slice(&statements[position + 1..][..namings]);
            position += namings + filling;
        } else {
            block.statements.push(statements[position].clone());
        }
        position += 1;
    }
}

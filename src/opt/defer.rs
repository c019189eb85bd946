//! Builds a block only on the paths that use it, with a copy of the allocation for each. This is
//! for a node that is made just to be matched, as in `balance (Node (l, x, r))`.
//!
//! ```text
//! let n = new Node {l, x, r} in
//! if l = Leaf then return n               if l = Leaf then return new Node {l, x, r}
//! else if low (l) then return n     =>    else if low (l) then return new Node {l, x, r}
//! else rotate (l, x, r)                   else rotate (l, x, r)
//! ```

use super::Options;
use crate::ir::*;
use rustc_hash::FxHashMap;

/// Finding the uses takes time for each level of nesting, so large code is left as it is.
const LARGEST: usize = 1000;
const MOST_COPIES: usize = 6;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).functions() {
        if program.functions[id].body.size() <= LARGEST {
            program.edit(id, |program, body| body.each_block_mut(&mut |it| defer(program, it)));
        }
    }
}

fn defer(program: &mut Program, block: &mut Block) {
    for position in (0..block.statements.len()).rev() {
        let Statement::Let(new) = &block.statements[position] else { continue };
        if !matches!(new.op, Op::New(shape, Placement::Heap) if !program.shapes[shape].is_mutable())
        {
            continue;
        }
        let (new, mut rest) = (new.clone(), block.split_off(position + 1));
        let paths = Paths::of(&mut rest, new.results[0]);
        if paths.without > 0 && paths.with <= MOST_COPIES {
            block.statements.pop();
            place(program, &mut rest, &new);
        }
        block.append(rest);
    }
}

/// How many ways through a block need a variable, and how many do not.
#[derive(Default)]
struct Paths {
    with: usize,
    without: usize,
}

impl Paths {
    fn of(block: &mut Block, var: Var) -> Self {
        if block.count_uses(var) == 0 {
            // Failing is too rare to be worth more code.
            let fails = matches!(block.end, End::Raise(..) | End::Unreachable);
            return Self { with: 0, without: usize::from(!fails) };
        }
        let mut all = Self::default();
        for inner in blocks_with_all_uses(block, var) {
            let Self { with, without } = Self::of(inner, var);
            (all.with, all.without) = (all.with + with, all.without + without);
        }
        if all.without == 0 { Self { with: 1, without: 0 } } else { all }
    }
}

/// The cases of a block's switch or the body of one of its joins, if nothing else uses a variable.
fn blocks_with_all_uses(block: &mut Block, var: Var) -> Vec<&mut Block> {
    let uses = block.count_uses(var);
    let inner: Vec<_> = {
        let is_user = |join: &Join| join.catches.is_none() && join.body.count_uses(var) > 0;
        let join = block.statements.iter_mut().find_map(|statement| match statement {
            Statement::Join(join) if is_user(join) => Some(&mut join.body),
            _ => None,
        });
        match (join, &mut block.end) {
            (Some(body), _) => vec![body],
            (None, end @ End::Switch(_)) => end.blocks_mut().collect(),
            _ => Vec::new(),
        }
    };
    let inner_uses: usize = inner.iter().map(|it| it.count_uses(var)).sum();
    if inner_uses == uses { inner } else { Vec::new() }
}

fn place(program: &mut Program, block: &mut Block, new: &Let) {
    let var = new.results[0];
    match Paths::of(block, var) {
        Paths { with: 0, .. } => {}
        Paths { without: 0, .. } => {
            let copy = program.copy_var(var);
            block.substitute(&FxHashMap::from_iter([(var, Atom::Var(copy))]));
            let results = smallvec::smallvec![copy];
            block.statements.insert(0, Statement::Let(Let { results, ..new.clone() }));
        }
        _ => blocks_with_all_uses(block, var).into_iter().for_each(|it| place(program, it, new)),
    }
}

//! Inlining: which calls the simplifier replaces by the callee's body.
//!
//! LLVM inlines too, so the aim here is what only we can gain: closures that become known, blocks
//! that are never built, and local functions that become part of their one caller.
//!
//! ```text
//! let twice (f, x) = apply f (apply f x)
//! let g (y) = twice (closure succ [], y)    =>    let g (y) = y + 2
//! ```

use super::analysis::purity;
use super::simplify::{Definitions, simplify};
use super::{Options, fold};
use crate::ir::*;
use index_vec::IndexVec;

/// No larger than the call that it replaces.
const TINY: usize = 6;
const SMALL: usize = 24;
/// The limit when an argument is a closure or a new block, or the result is a new closure.
const PROMISING: usize = 90;
/// For a function that calls no other: its size, and at -O2 the size of all its copies together.
const LEAF: (usize, usize) = (200, 1000);
const LEAF_IN_LOOP: (usize, usize) = (800, 3000);
const CALLED_ONCE: usize = 800;
/// A function this large takes only tiny ones, since LLVM's time grows faster than its size.
const LARGEST_CALLER: usize = 2500;
const DEEPEST: usize = 40;
/// In a chain of calls each function copies all those before it, so one run stops at this length.
const LONGEST_CHAIN: usize = 16;

pub fn run(program: &mut Program, options: &Options) {
    let graph = CallGraph::new(program);
    let pure = purity::pure_functions(program, &graph).shareable;
    let mut order: Vec<_> = graph.functions().collect();
    order.sort_by_key(|&id| (program.functions[id].role == Role::TopLevel).then_some(id));
    let mut inliner = Inliner::new(program, &graph, options);
    for id in order {
        inliner.start(program, id);
        simplify(program, id, &pure, Some(&mut inliner));
        inliner.summaries[id] = None;
    }
}

pub struct Inliner<'a> {
    graph: &'a CallGraph,
    options: &'a Options,
    summaries: IndexVec<FunctionId, Option<Summary>>,
    was_inlined: IndexVec<FunctionId, bool>,
    /// The longest chain of calls that this run has merged into each function.
    chains: IndexVec<FunctionId, usize>,
    /// The function being simplified, and then those whose bodies the simplifier is in.
    stack: Vec<FunctionId>,
    size: usize,
}

#[derive(Clone, Copy)]
struct Summary {
    size: usize,
    calls_itself: bool,
    returns_closure: bool,
    is_leaf: bool,
}

/// A call that might be inlined.
pub struct Site<'a> {
    pub program: &'a Program,
    pub definitions: &'a Definitions,
    pub args: &'a [Atom],
    pub is_in_loop: bool,
}

impl<'a> Inliner<'a> {
    fn new(program: &Program, graph: &'a CallGraph, options: &'a Options) -> Self {
        let count = program.functions.len();
        let (summaries, was_inlined) =
            (index_vec::index_vec![None; count], index_vec::index_vec![false; count]);
        let chains = index_vec::index_vec![0; count];
        Self { graph, options, summaries, was_inlined, chains, stack: Vec::new(), size: 0 }
    }

    fn start(&mut self, program: &Program, id: FunctionId) {
        (self.stack, self.size) = (vec![id], program.functions[id].body.size());
    }

    /// Whether to inline a call. If so, `leave` marks the end of its body.
    pub fn enter(&mut self, callee: FunctionId, site: &Site) -> bool {
        let function = &site.program.functions[callee];
        let summary = *self.summaries[callee].get_or_insert_with(|| {
            let mut returns_closure = false;
            function.body.each_block(&mut |block| {
                returns_closure |= matches!(block.tail_let(), Some(Let { op: Op::Closure(..), .. }))
            });
            Summary {
                size: function.body.size(),
                calls_itself: function.body.count_calls(callee) > 0,
                returns_closure,
                is_leaf: !function.body.contains(|block| {
                    block.lets().any(|it| matches!(it.op, Op::Call(_) | Op::Apply(_)))
                }),
            }
        });
        let is_possible =
            !summary.calls_itself && !self.stack.contains(&callee) && self.stack.len() < DEEPEST;
        let is_chosen = is_possible
            && function.inline != Inline::Never
            && summary.size <= self.limit(callee, summary, site);
        if is_chosen {
            self.stack.push(callee);
            self.size += summary.size;
            self.was_inlined[callee] = true;
            self.chains[self.stack[0]] = self.chains[self.stack[0]].max(self.chains[callee] + 1);
        }
        is_chosen
    }

    pub fn leave(&mut self) {
        self.stack.pop();
    }

    /// The largest that the callee may be.
    fn limit(&self, callee: FunctionId, summary: Summary, site: &Site) -> usize {
        let (function, caller) =
            (&site.program.functions[callee], &site.program.functions[self.stack[0]]);
        let uses = self.graph.uses[callee];
        let is_known = |&arg: &Atom| {
            fold::closure(site.program, site.definitions, arg).is_some()
                || !arg.is_known() && fold::is_object(site.definitions, arg)
        };
        let runs_once = caller.role == Role::TopLevel && !site.is_in_loop;
        match function.inline {
            _ if [caller.role, function.role].contains(&Role::Gate) => 0,
            _ if self.options.level == 0 && function.role == Role::User => 0,
            _ if self.size > 20 * LARGEST_CALLER => 0,
            _ if self.size > LARGEST_CALLER || self.chains[callee] >= LONGEST_CHAIN => TINY,
            Inline::Always => usize::MAX,
            _ if caller.role == Role::Dispatcher => SMALL,
            _ if uses.calls == 1 && !uses.escapes && !self.was_inlined[callee] => CALLED_ONCE,
            _ if summary.returns_closure => PROMISING,
            _ if self.options.level == 0 => TINY,
            _ if site.args.iter().any(is_known) && !runs_once => PROMISING,
            _ if runs_once => 2 * TINY,
            _ if self.options.level >= 2 && summary.is_leaf => {
                let (largest, in_all) = if site.is_in_loop { LEAF_IN_LOOP } else { LEAF };
                let share =
                    (usize::from(self.options.level - 1) * in_all) / uses.calls.max(1) as usize;
                share.min(largest).max(self.options.inline.unwrap_or(SMALL))
            }
            _ => self.options.inline.unwrap_or(SMALL),
        }
    }
}

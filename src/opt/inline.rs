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
use super::{Options, fold, settled};
use crate::ir::*;
use index_vec::IndexVec;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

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
/// In a function up to this size, all of a loop or recursion is likely to be hot.
const TIGHT: usize = 250;
/// What a large program affords: any function up to the first size, and others while all their
/// copies together stay within the second. A plain function has no call and makes no array.
const PLAIN_AND_HOT: (usize, usize) = (40, 3000);
const PLAIN: (usize, usize) = (14, 150);
const BULKY_AND_HOT: (usize, usize) = (24, 600);
const BULKY: (usize, usize) = (8, 150);

pub fn run(program: &mut Program, options: &Options) {
    let graph = CallGraph::new(program);
    let pure = purity::pure_functions(program, &graph).shareable;
    let mut order: Vec<_> = graph.functions().collect();
    order.sort_by_key(|&id| (program.functions[id].role == Role::TopLevel).then_some(id));
    let mut inliner = Inliner::new(program, &graph, options);
    for id in order {
        let own = settled::fingerprint(program, id, &pure);
        let fingerprint = FxBuildHasher.hash_one((own, inliner.callees(program, id)));
        if program.last_inlined.insert(id, fingerprint) == Some(fingerprint) {
            continue;
        }
        program.last_simplified.insert(id, own);
        inliner.start(program, id);
        simplify(program, id, &pure, Some(&mut inliner));
        inliner.summaries[id] = None;
    }
}

pub struct Inliner<'a> {
    graph: &'a CallGraph,
    options: &'a Options,
    summaries: IndexVec<FunctionId, Option<Summary>>,
    /// How many times this run has inlined each function.
    copies: IndexVec<FunctionId, u32>,
    /// The longest chain of calls that this run has merged into each function.
    chains: IndexVec<FunctionId, usize>,
    /// The function being simplified, and then those whose bodies the simplifier is in.
    stack: Vec<FunctionId>,
    /// Of the function being simplified, at the start and by now.
    first_size: usize,
    size: usize,
}

#[derive(Clone, Copy, Default, Hash)]
struct Summary {
    size: usize,
    calls_itself: bool,
    returns_closure: bool,
    is_leaf: bool,
    has_loop: bool,
    /// Roughly what the back end adds, for operations that take it several blocks or a call.
    hidden_size: usize,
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
        let (summaries, copies) =
            (index_vec::index_vec![None; count], index_vec::index_vec![0; count]);
        let chains = index_vec::index_vec![0; count];
        Self {
            graph,
            options,
            summaries,
            copies,
            chains,
            stack: Vec::new(),
            first_size: 0,
            size: 0,
        }
    }

    fn start(&mut self, program: &Program, id: FunctionId) {
        let size = program.functions[id].body.size();
        (self.stack, self.first_size, self.size) = (vec![id], size, size);
    }

    /// All that decides which of a function's calls are inlined, besides its own code.
    fn callees(&mut self, program: &Program, id: FunctionId) -> Vec<impl std::hash::Hash + use<>> {
        let mut callees = Vec::new();
        program.functions[id].body.each_let(&mut |binding| {
            if let Op::Call(callee) = binding.op {
                let (uses, summary) = (self.graph.uses[callee], self.summary(program, callee));
                let history = (self.copies[callee] > 0, self.chains[callee] >= LONGEST_CHAIN);
                let inline = program.functions[callee].inline as u8;
                callees.push((uses.calls, uses.escapes, summary, history, inline));
            }
        });
        callees
    }

    fn summary(&mut self, program: &Program, id: FunctionId) -> Summary {
        *self.summaries[id].get_or_insert_with(|| {
            let body = &program.functions[id].body;
            let mut summary = Summary { size: body.size(), is_leaf: true, ..Summary::default() };
            body.each_block(&mut |block| {
                summary.has_loop |= matches!(block.end, End::Loop(_));
                summary.returns_closure |=
                    matches!(block.tail_let(), Some(Let { op: Op::Closure(..), .. }));
                for binding in block.lets() {
                    summary.calls_itself |= matches!(binding.op, Op::Call(callee) if callee == id);
                    summary.hidden_size += match binding.op {
                        Op::NewArray(..) => 12,
                        Op::Blit(_) | Op::External(_) => 2,
                        _ => 0,
                    };
                    summary.is_leaf &= !matches!(binding.op, Op::Call(_) | Op::Apply(_));
                }
            });
            summary
        })
    }

    /// Whether to inline a call. If so, `leave` marks the end of its body.
    pub fn enter(&mut self, callee: FunctionId, site: &Site) -> bool {
        if self.stack.contains(&callee) {
            return false;
        }
        let (function, summary) =
            (&site.program.functions[callee], self.summary(site.program, callee));
        let is_possible = !summary.calls_itself && self.stack.len() < DEEPEST;
        let is_chosen = is_possible
            && function.inline != Inline::Never
            && summary.size <= self.limit(callee, summary, site)
            && (!site.program.is_large || self.is_affordable(callee, summary, site));
        if is_chosen {
            self.stack.push(callee);
            self.size += summary.size;
            self.copies[callee] += 1;
            self.chains[self.stack[0]] = self.chains[self.stack[0]].max(self.chains[callee] + 1);
        }
        is_chosen
    }

    pub fn leave(&mut self) {
        self.stack.pop();
    }

    /// In a large program, most code is never hot, and each copy of it costs build time.
    fn is_affordable(&self, callee: FunctionId, summary: Summary, site: &Site) -> bool {
        let caller = self.stack[0];
        let runs_once = site.program.functions[caller].role == Role::TopLevel && !site.is_in_loop;
        if runs_once && summary.has_loop {
            // Without loops, the top level needs no optimising.
            return false;
        }
        let uses = self.graph.uses[caller];
        // In a long cycle, the way round may well be rare.
        let recurs = uses.is_recursive && self.graph.components[uses.component].len() <= 3;
        let is_tight = (site.is_in_loop || recurs) && self.first_size <= TIGHT;
        let is_plain = summary.is_leaf && summary.hidden_size == 0;
        let (each, in_all) = match is_plain {
            true if is_tight || site.is_in_loop => PLAIN_AND_HOT,
            true => PLAIN,
            false if is_tight => BULKY_AND_HOT,
            false => BULKY,
        };
        // Inlining a caller makes more calls than the graph knows of.
        let copies = self.graph.uses[callee].calls.saturating_sub(1).max(self.copies[callee]);
        let size = summary.size + summary.hidden_size;
        let is_requested = site.program.functions[callee].inline == Inline::Always && copies <= 1;
        is_requested || size <= each || size * copies as usize <= in_all || summary.returns_closure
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
            _ if uses.calls == 1 && !uses.escapes && self.copies[callee] == 0 => CALLED_ONCE,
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

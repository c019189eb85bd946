//! Loop versioning. An index that moves by equal steps is in bounds throughout if it is in the first
//! round and the last. When those tests pass, a copy of the loop runs without its checks, and LLVM
//! can vectorise it. When they fail, the original runs, and raises just when OCaml would.
//!
//! ```text
//! loop again (i = 0)                  if 0 below length a && n - 1 below length a then
//!   if i < n then                       loop again (i = 0)
//!     check (i below length a);   =>      if i < n then a.(i) <- 0; jump again (i + 1)
//!     a.(i) <- 0; jump again (i + 1)  else the original loop
//! ```

use super::Options;
use super::analysis::flow::Flow;
use super::analysis::induction::{INVARIANT, Induction};
use super::limits::{Limit, is_small, require_throughout};
use super::speculate::{self, Forecast, attempt};
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

const LARGEST_LOOP: usize = 400;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    for id in graph.scalar_functions() {
        // The loops that stand for a search's tail calls seldom run long enough to repay the tests.
        let is_search = program.unfolded.contains(&id);
        // Nor do those that merely scan text, which in a large program are too many to copy.
        let is_spared = |program: &Program, body: &Block| {
            let reads_array =
                |it: &Let| matches!(it.op, Op::Get(id, _) if !program.elements[id].is_string());
            is_search || program.is_large && !body.contains(|block| block.lets().any(reads_array))
        };
        let writes = |block: &Block| block.lets().any(|it| matches!(it.op, Op::Set(..)));
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                if let End::Loop(repeat) = &block.end
                    && repeat.is_innermost()
                    && !program.leftovers.contains(&repeat.label)
                    && (!is_spared(program, &repeat.body) || repeat.body.contains(writes))
                    && repeat.body.size() <= LARGEST_LOOP
                    && let Some(versions) =
                        version(&mut speculate::builder(program), &mut flow, repeat)
                {
                    block.append(versions);
                }
            });
        });
    }
}

fn version(builder: &mut Builder, flow: &mut Flow, repeat: &Loop) -> Option<Block> {
    let induction = Induction::new(builder.program, flow, repeat);
    if induction.has_calls || induction.is_short() {
        return None;
    }

    let mut limits = Vec::new();
    repeat.body.each_let(&mut |binding| {
        let limit = Limit::of_test(&induction, binding);
        limits.extend(limit.or_else(|| Limit::of_test_with_any_step(&induction, binding)))
    });
    let Survey { limit, checks, after_limit, .. } = limits.into_iter().find_map(|limit| {
        let mut survey = Survey {
            induction: &induction,
            limit,
            passed: Default::default(),
            after_limit: Default::default(),
            checks: Vec::new(),
        };
        survey.block(&repeat.body, false, false);
        survey.passed.get(&repeat.label)?.then_some(survey)
    })?;
    if checks.is_empty() {
        return None;
    }

    let (fast, mut copy) =
        (builder.program.new_label(), Block::from(End::Loop(Box::new(repeat.clone()))));
    let mut hoisted = Vec::new();
    let slow = builder.block(|builder| {
        attempt(builder, |builder, attempt| {
            let mut forecast = Forecast::before(&induction, attempt);
            let last_round = limit.last_round(builder, &mut forecast);
            let round_after = builder.arithmetic(Arithmetic::Add, last_round, Atom::int(1));
            for check in &checks {
                builder.program.remarks.add(check.span, Remark::CheckHoisted);
                let round =
                    if after_limit.contains(&check.results[0]) { last_round } else { round_after };
                require_throughout(builder, &mut forecast, &induction, check, round);
            }
            hoisted.extend(forecast.invariants());
            End::Jump(fast, hoisted.iter().map(|it| it.1).collect())
        });
        copy.end.clone()
    });
    Some(builder.block(|builder| {
        let (vars, values): (Vec<_>, Vec<_>) = hoisted.into_iter().unzip();
        let values = builder.join_at(fast, &builder.program.kinds(&values), slow);
        let proved = checks.iter().map(|check| (check.results[0], Atom::bool(true)));
        copy.each_let_mut(&mut |binding| {
            if binding.op == Op::Arithmetic(Arithmetic::Add)
                && [limit.lesser, limit.greater].contains(&binding.args[0])
                && binding.args[1].constant().is_some_and(is_small)
            {
                binding.op = Op::Arithmetic(Arithmetic::AddExact);
            }
        });
        copy.substitute(&vars.into_iter().zip(values).chain(proved).collect());
        Renamer::default().rename(builder.program, &mut copy);
        copy.end
    }))
}

/// Finds the bounds checks of a loop, and whether each jump comes after the limit's test.
struct Survey<'a> {
    induction: &'a Induction<'a>,
    limit: Limit,
    passed: FxHashMap<Label, bool>,
    /// What is computed only in rounds that pass the test, and not in the one that fails it.
    after_limit: FxHashSet<Var>,
    checks: Vec<&'a Let>,
}

impl<'a> Survey<'a> {
    /// Under another test of a counter, such as `if i > 0`, an index need not fit in every round.
    fn block(&mut self, block: &'a Block, mut has_passed: bool, is_filtered: bool) {
        for statement in &block.statements {
            match statement {
                Statement::Let(Let { op: Op::Check(_), args, .. }) if !is_filtered => {
                    self.checks.extend(self.foreseeable(args[0]));
                }
                Statement::Let(binding) => {
                    self.after_limit.extend(binding.results.iter().filter(|_| has_passed))
                }
                Statement::Join(join) => {
                    self.block(&join.body, has_passed, is_filtered);
                    has_passed |=
                        join.catches.is_none() && self.passed.get(&join.label) == Some(&true);
                }
            }
        }
        match &block.end {
            End::Jump(label, _) => *self.passed.entry(*label).or_insert(true) &= has_passed,
            End::Switch(switch) if switch.on == Atom::Var(self.limit.condition) => {
                for (key, case) in [false, true].into_iter().zip(block.end.blocks()) {
                    self.block(case, has_passed || key == self.limit.passes_on, is_filtered);
                }
            }
            End::Switch(switch) if let Some(check) = self.bail_out(switch) => {
                self.checks.extend((!is_filtered).then_some(check));
                self.block(&switch.default, has_passed, is_filtered);
            }
            End::Switch(switch) => {
                let is_filtered = is_filtered || self.tests_counter(switch.on);
                block.end.blocks().for_each(|case| self.block(case, has_passed, is_filtered));
            }
            _ => {}
        }
    }

    /// The comparison of an index with a length, or any that is the same in every round.
    fn foreseeable(&self, condition: Atom) -> Option<&'a Let> {
        let comparison = *self.induction.definitions.get(&condition.var()?)?;
        let strides =
            comparison.args.iter().map(|&arg| self.induction.stride(arg)).collect_tuple()?;
        match (&comparison.op, strides) {
            (Op::Compare(Comparison::Below), (Some(_), Some(INVARIANT)))
            | (Op::Compare(_), (Some(INVARIANT), Some(INVARIANT))) => Some(comparison),
            _ => None,
        }
    }

    /// A test that acts as a check, since it is a guard, or the loop is left at once unless it holds.
    fn bail_out(&self, switch: &Switch) -> Option<&'a Let> {
        let [(0, Block { statements, end: End::Jump(label, _) })] = &switch.cases[..] else {
            return None;
        };
        let leaves = statements.is_empty() && !self.induction.labels.contains(label);
        self.foreseeable(switch.on).filter(|test| leaves || test.is_guard())
    }

    fn tests_counter(&self, tested: Atom) -> bool {
        let moves = |&atom: &Atom| self.induction.stride(atom).is_some_and(|it| it != INVARIANT);
        match tested.var().and_then(|var| self.induction.definitions.get(&var)) {
            Some(Let { op: Op::Compare(_), args, .. }) => args.iter().any(moves),
            _ => moves(&tested),
        }
    }
}

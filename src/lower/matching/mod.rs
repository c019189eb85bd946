//! Pattern matching, compiled to decision trees (Maranget, "Compiling pattern matching to good
//! decision trees", 2008).
//!
//! Each step takes the first test of the first row and sorts all the rows by its outcome, so no
//! value is tested twice. Arms are join points, so their code is never copied. A tree can still be
//! exponential in its patterns, so once a budget is spent the rows left are tried one by one.
//!
//! ```text
//! match l with [] -> 0 | x :: _ -> x    =>    match l with #0 -> jump first | _ -> jump second l.0
//! ```

mod rows;
mod switch;

use super::statements::Meaning;
use super::{Lowerer, Target, jump};
use crate::core::{Case, Pattern, PatternKind, VariableId};
use crate::ir::{self, Atom, Atoms, Block, Build, End, ExceptionSet, Join, Label, Statement};
use crate::source::Span;
use crate::specialise::{Ground, Grounds};
use itertools::Itertools;
use rows::{Arm, Branch, Head, Part, Question, Row, Sorting};
use smallvec::smallvec;
use std::rc::Rc;

/// How many rows the tree may copy, for each arm and in any case.
const COPIES_PER_ARM: usize = 12;
const FREE_COPIES: usize = 300;

impl<'a> Lowerer<'a> {
    pub(super) fn bind_value(&mut self, variable: VariableId, value: Atoms) {
        self.bind_as(variable, value, ir::Watch::Local);
    }

    pub(super) fn bind_as(&mut self, variable: VariableId, value: Atoms, watch: ir::Watch) {
        let name = &self.source.variables[variable].name;
        self.watch(variable, &value, watch);
        for var in value.iter().filter_map(|atom| atom.var()) {
            if self.program.variables[var].name.is_empty() {
                self.program.variables[var].name = name.clone();
            }
        }
        let ty = self.type_of(variable);
        let value = self.protect_from_copying(ty, value);
        self.scope.bind(variable, Meaning::Value(value));
    }

    /// Binds the variables of `pattern`, or raises `Match_failure` for `span`.
    pub(super) fn bind_pattern(&mut self, pattern: &'a Pattern, value: Atoms, span: Span) {
        match &pattern.kind {
            PatternKind::Any => {}
            &PatternKind::Variable(variable) => self.bind_value(variable, value),
            PatternKind::View(function, inner) => {
                let value = self.apply_to_values(function, &[value], inner.ty);
                self.bind_pattern(inner, value, span);
            }
            &PatternKind::Construct(case, ref parts)
                if self.grounds.case(case).siblings() == Some(1) =>
            {
                let layout = self.case_layout(pattern.ty, case);
                for (field, part) in parts.iter().enumerate() {
                    if !matches!(part.kind, PatternKind::Any) {
                        let value = self.project(&layout, &value, field);
                        self.bind_pattern(part, value, span);
                    }
                }
            }
            _ => {
                let row = Row::new(Rc::new(value), pattern, self.program.new_label(), None);
                let arm = row.arm.clone();
                let body = self.block(|this| {
                    this.join(&[], |this, fail| this.decide(vec![row], fail, &mut { FREE_COPIES }));
                    this.raise_at("Match_failure", span)
                });
                self.enter_arm(&arm, body);
            }
        }
    }

    pub(super) fn match_cases(
        &mut self,
        value: Atoms,
        cases: &'a [Case],
        target: Target,
        unmatched: impl FnOnce(&mut Self) -> End,
    ) -> End {
        let value = Rc::new(value);
        let new_row = |case: &'a Case| {
            Row::new(value.clone(), &case.pattern, self.program.new_label(), case.guard.as_ref())
        };
        let rows = cases.iter().map(new_row).collect_vec();
        let arms = rows.iter().map(|row| row.arm.clone()).collect_vec();
        let mut budget = FREE_COPIES + COPIES_PER_ARM * rows.len();
        let mut block = self.block(|this| {
            this.join(&[], |this, fail| this.decide(rows, fail, &mut budget));
            unmatched(this)
        });
        for (arm, case) in arms.iter().zip(cases) {
            block = self.block(|this| {
                this.at(case.pattern.span, |this| this.enter_arm(arm, block));
                this.deliver(&case.body, target)
            });
        }
        self.splice(block)
    }

    /// Goes on from where `body` jumps to the arm, with the arm's variables bound.
    fn enter_arm(&mut self, arm: &Arm, body: Block) {
        let types = arm.variables.iter().map(|&it| self.type_of(it));
        let types = types.collect_vec();
        let kinds = self.flatten(&types).0;
        let params = self.program.new_vars(&kinds);
        let values = self.regroup(&types, &ir::atoms(&params));
        let join = Join { label: arm.label, params, body, catches: None };
        self.cursor.statements.push(Statement::Join(join));
        arm.variables.iter().zip(values).for_each(|(&it, value)| self.bind_value(it, value));
    }

    /// Jumps to the arm of the first row that matches, or else to `fail`.
    fn decide(&mut self, mut rows: Vec<Row<'a>>, fail: Label, budget: &mut usize) -> End {
        let Some(first) = rows.first() else { return jump(fail) };
        let Some((part, pattern)) = first.tests.last().cloned() else {
            return self.accept_first(rows, fail, budget);
        };
        // Whichever alternative matches, the same tests follow, so they are written once.
        if let ([row], PatternKind::Or(_)) = (&mut rows[..], &pattern.kind)
            && row.tests.len() > 1
            && pattern.variables().is_empty()
        {
            row.tests.pop();
            self.join(&[], |this, next| {
                this.decide(vec![Row::new(part, pattern, next, None)], fail, budget)
            });
            return self.decide(rows, fail, budget);
        }

        let question = Question::of(pattern, &self.grounds);
        let sorting = Sorting::new(&rows, &part, |it| Question::of(it, &self.grounds) == question);
        // The first alternative of an or-pattern may ask nothing, and then the rows are only longer.
        let Some(asked) = sorting.branches.first() else {
            return self.decide(sorting.other_rows(), fail, budget);
        };
        if sorting.copies > *budget && !rows.iter().map(|row| Rc::as_ptr(&row.arm)).all_equal() {
            for (_, rows) in &rows.into_iter().chunk_by(|row| Rc::as_ptr(&row.arm)) {
                self.join(&[], |this, next| this.decide(rows.collect(), next, &mut 0));
            }
            return jump(fail);
        }
        *budget = budget.saturating_sub(sorting.copies);

        let ty = asked.pattern.ty;
        let mut choose = |this: &mut Self, otherwise| {
            let blocks = sorting.branches.iter().map(|branch| {
                this.block(|this| {
                    let fields = this.fields_of(ty, &part, branch);
                    this.decide(sorting.rows_in(branch, &fields), fail, budget)
                })
            });
            let branches = sorting.branches.iter().zip(blocks).collect();
            this.choose_branch(ty, &part, branches, otherwise)
        };
        let is_complete = match asked.heads[0] {
            Head::Case(case) => self.grounds.case(case).siblings() == Some(sorting.outcome_count()),
            ref head => *head == Head::Viewed,
        };
        if is_complete {
            return choose(self, None);
        }
        self.join(&[], |this, otherwise| choose(this, Some(otherwise)));
        self.decide(sorting.other_rows(), fail, budget)
    }

    /// The first row has passed its tests, so its arm is chosen unless its guard refuses.
    fn accept_first(&mut self, mut rows: Vec<Row<'a>>, fail: Label, budget: &mut usize) -> End {
        let row = rows.remove(0);
        let values = row.arm.variables.iter().flat_map(|&it| row.value_of(it)).collect();
        let matched = End::Jump(row.arm.label, values);
        let Some(guard) = row.arm.guard else { return matched };
        for &variable in &row.arm.variables {
            self.scope.bind(variable, Meaning::Value(row.value_of(variable)));
        }
        self.join(&[], |this, refused| {
            this.join(&[], |this, accepted| this.condition(guard, accepted, refused));
            matched
        });
        rows.retain(|other| !Rc::ptr_eq(&other.arm, &row.arm));
        self.decide(rows, fail, budget)
    }

    /// Tests `value` and runs the block of its branch. One with several outcomes is a join point.
    fn choose_branch(
        &mut self,
        ty: Ground,
        value: &[Atom],
        branches: Vec<(&Branch, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let (mut arms, mut shared) = (Vec::new(), Vec::new());
        for (branch, block) in branches {
            if let [head] = &branch.heads[..] {
                arms.push((head.clone(), block));
            } else {
                let label = self.program.new_label();
                arms.extend(branch.heads.iter().map(|head| (head.clone(), jump(label).into())));
                shared.push((label, block));
            }
        }
        let mut code = self.block(|this| this.test(ty, value, arms, otherwise));
        for (label, mut rest) in shared {
            let join = Join { label, params: smallvec![], body: code, catches: None };
            rest.statements.insert(0, Statement::Join(join));
            code = rest;
        }
        self.splice(code)
    }

    fn fields_of(&mut self, ty: Ground, value: &[Atom], branch: &Branch<'a>) -> Vec<Part> {
        let fields = match (&branch.heads[0], &branch.pattern.kind) {
            (&Head::Case(case), _) => {
                let layout = self.case_layout(ty, case);
                self.note_read(ty, value);
                (0..layout.fields.len()).map(|field| self.project(&layout, value, field)).collect()
            }
            (&Head::Length(length), _) => {
                (0..length as i64).map(|index| self.read(ty, value[0], Atom::int(index))).collect()
            }
            (_, PatternKind::View(function, inner)) => {
                vec![self.apply_to_values(function, &[value.into()], inner.ty)]
            }
            _ => Vec::new(),
        };
        fields.into_iter().map(Rc::new).collect()
    }

    /// The exceptions that some handler may match.
    pub(super) fn caught_by(&mut self, handlers: &[Case]) -> ExceptionSet {
        handlers
            .iter()
            .fold(ExceptionSet::NONE, |set, handler| set.union(&self.matched_by(&handler.pattern)))
    }

    fn matched_by(&mut self, pattern: &Pattern) -> ExceptionSet {
        match &pattern.kind {
            PatternKind::Alias(inner, _) => self.matched_by(inner),
            PatternKind::Or(choices) => {
                choices.iter().fold(ExceptionSet::NONE, |set, it| set.union(&self.matched_by(it)))
            }
            PatternKind::Construct(constructor, _) => self
                .case_layout(Grounds::EXTENSIBLE, *constructor)
                .key
                .map_or(ExceptionSet::ALL, |tag| ExceptionSet::of_tag(tag as u32)),
            _ => ExceptionSet::ALL,
        }
    }
}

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

use super::derive::Relation;
use super::ground::{Form, Ground};
use super::layout::{Case as DataCase, Storage};
use super::scope::Meaning;
use super::{Lowerer, Target, jump};
use crate::ir::{
    self, Atom, Atoms, Block, Build, Comparison, End, ExceptionSet, Join, Label, Statement, Switch,
};
use crate::source::Span;
use crate::typing::tree::{Case, Constant, Expr, Pattern, PatternKind, VariableId};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;
use std::rc::Rc;

/// How many rows the tree may copy, for each arm and in any case.
const COPIES_PER_ARM: usize = 12;
const FREE_COPIES: usize = 300;

/// The variables that a pattern binds.
pub fn pattern_variables(pattern: &Pattern) -> Vec<VariableId> {
    match &pattern.kind {
        PatternKind::Any | PatternKind::Constant(_) | PatternKind::CharRange(..) => Vec::new(),
        PatternKind::Variable(variable) => vec![*variable],
        PatternKind::Alias(inner, variable) => [pattern_variables(inner), vec![*variable]].concat(),
        PatternKind::Tuple(parts)
        | PatternKind::Construct(_, parts)
        | PatternKind::Array(parts) => parts.iter().flat_map(pattern_variables).collect(),
        PatternKind::Or(choices) => pattern_variables(&choices[0]),
        PatternKind::Lazy(_, inner) => pattern_variables(inner),
    }
}

/// A part of the matched value. Rows that test the same part share one of these.
type Part = Rc<Atoms>;

#[derive(Clone)]
struct Row<'a> {
    /// What is left to test, first test last.
    tests: Vec<(Part, &'a Pattern)>,
    bindings: Vec<(VariableId, Part)>,
    arm: Rc<Arm<'a>>,
}

struct Arm<'a> {
    label: Label,
    variables: Vec<VariableId>,
    guard: Option<&'a Expr>,
}

/// One outcome of testing a part.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Head {
    Case(DataCase),
    Constant(Constant),
    Length(usize),
    Forced,
}

impl<'a> Row<'a> {
    fn new(value: Part, pattern: &'a Pattern, label: Label, guard: Option<&'a Expr>) -> Self {
        let arm = Rc::new(Arm { label, variables: pattern_variables(pattern), guard });
        Self { tests: Vec::new(), bindings: Vec::new(), arm }.with(value, pattern)
    }

    fn with(mut self, part: Part, pattern: &'a Pattern) -> Self {
        match &pattern.kind {
            PatternKind::Any => {}
            PatternKind::Variable(variable) => self.bindings.push((*variable, part)),
            PatternKind::Alias(inner, variable) => {
                self.bindings.push((*variable, part.clone()));
                return self.with(part, inner);
            }
            _ => self.tests.push((part, pattern)),
        }
        self
    }

    /// Takes out the test of `part`, giving a row for each alternative of an or-pattern.
    fn split(mut self, part: &Part, rows: &mut Vec<(Option<&'a Pattern>, Self)>) {
        let position = self.tests.iter().position(|(tested, _)| Rc::ptr_eq(tested, part));
        match position.map(|position| self.tests.remove(position).1) {
            Some(Pattern { kind: PatternKind::Or(choices), .. }) => {
                choices
                    .iter()
                    .for_each(|choice| self.clone().with(part.clone(), choice).split(part, rows));
            }
            pattern => rows.push((pattern, self)),
        }
    }

    fn value_of(&self, variable: VariableId) -> Atoms {
        let (_, part) = self
            .bindings
            .iter()
            .find(|(bound, _)| *bound == variable)
            .expect("each alternative binds it");
        Atoms::clone(part)
    }
}

fn heads(pattern: &Pattern) -> Vec<Head> {
    vec![match &pattern.kind {
        PatternKind::CharRange(low, high) => {
            return (*low..=*high).map(|it| Head::Constant(Constant::Char(it))).collect();
        }
        PatternKind::Constant(Constant::Float(bits)) => {
            Head::Constant(Constant::Float((f64::from_bits(*bits) + 0.0).to_bits()))
        }
        PatternKind::Constant(constant) => Head::Constant(constant.clone()),
        PatternKind::Construct(constructor, _) => Head::Case(Some(*constructor)),
        PatternKind::Array(items) => Head::Length(items.len()),
        PatternKind::Lazy(..) => Head::Forced,
        _ => Head::Case(None),
    }]
}

fn subpatterns(pattern: &Pattern) -> &[Pattern] {
    match &pattern.kind {
        PatternKind::Tuple(parts)
        | PatternKind::Construct(_, parts)
        | PatternKind::Array(parts) => parts,
        PatternKind::Lazy(_, inner) => std::slice::from_ref(inner),
        _ => &[],
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn bind_value(&mut self, variable: VariableId, value: Atoms) {
        self.bind_as(variable, value, ir::Watch::Local);
    }

    pub(super) fn bind_as(&mut self, variable: VariableId, value: Atoms, watch: ir::Watch) {
        let name = &self.source.variables[variable].name;
        self.watch(name, &value, watch);
        for var in value.iter().filter_map(|atom| atom.var()) {
            if self.program.variables[var].name.is_empty() {
                self.program.variables[var].name = name.clone();
            }
        }
        let ty = self.ground(self.source.variables[variable].ty);
        let value = self.protect_from_copying(ty, value);
        self.frames.bind(self.frame, variable, Meaning::Value(value));
    }

    /// Binds the variables of `pattern`, or raises `Match_failure` for `span`.
    pub(super) fn bind_pattern(&mut self, pattern: &'a Pattern, value: Atoms, span: Span) {
        let ty = self.ground(pattern.ty);
        match (&pattern.kind, &heads(pattern)[..]) {
            (PatternKind::Any, _) => {}
            (PatternKind::Variable(variable), _) => self.bind_value(*variable, value),
            (PatternKind::Tuple(parts) | PatternKind::Construct(_, parts), [Head::Case(case)])
                if self.is_complete(ty, 1) =>
            {
                let layout = self.case_layout(ty, *case);
                for (field, part) in parts
                    .iter()
                    .enumerate()
                    .filter(|(_, part)| !matches!(part.kind, PatternKind::Any))
                {
                    let value = self.project(&layout, &value, field);
                    self.bind_pattern(part, value, span);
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
        let rows = cases
            .iter()
            .map(|it| {
                Row::new(value.clone(), &it.pattern, self.program.new_label(), it.guard.as_ref())
            })
            .collect_vec();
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
        self.cursor.statements.extend(block.statements);
        block.end
    }

    /// Goes on from where `body` jumps to the arm, with the arm's variables bound.
    fn enter_arm(&mut self, arm: &Arm, body: Block) {
        let types = arm.variables.iter().map(|&it| self.ground(self.source.variables[it].ty));
        let types = types.collect_vec();
        let kinds = self.flatten(&types).0;
        let params = self.program.new_vars(&kinds);
        let values = self.regroup(&types, &ir::atoms(&params));
        let join = Join { label: arm.label, params, body, catches: None };
        self.cursor.statements.push(Statement::Join(join));
        arm.variables.iter().zip(values).for_each(|(&it, value)| self.bind_value(it, value));
    }

    fn decide(&mut self, mut rows: Vec<Row<'a>>, fail: Label, budget: &mut usize) -> End {
        let Some(first) = rows.first() else { return jump(fail) };
        let Some((part, pattern)) = first.tests.last().cloned() else {
            let row = rows.remove(0);
            let matched = End::Jump(
                row.arm.label,
                row.arm.variables.iter().flat_map(|&it| row.value_of(it)).collect(),
            );
            let Some(guard) = row.arm.guard else { return matched };
            self.join(&[], |this, refused| {
                let frame = this.instance_frame(this.frame, &[], &[]);
                row.arm
                    .variables
                    .iter()
                    .for_each(|&it| this.frames.bind(frame, it, Meaning::Value(row.value_of(it))));
                this.join(&[], |this, accepted| {
                    this.in_frame(frame, |this| this.condition(guard, accepted, refused))
                });
                matched
            });
            rows.retain(|other| !Rc::ptr_eq(&other.arm, &row.arm));
            return self.decide(rows, fail, budget);
        };
        // Whichever alternative matches, the same tests follow, so they are written once.
        if let ([row], PatternKind::Or(_)) = (&mut rows[..], &pattern.kind)
            && row.tests.len() > 1
            && pattern_variables(pattern).is_empty()
        {
            row.tests.pop();
            self.join(&[], |this, next| {
                this.decide(vec![Row::new(part, pattern, next, None)], fail, budget)
            });
            return self.decide(rows, fail, budget);
        }

        let mut split = Vec::new();
        rows.iter().for_each(|row| row.clone().split(&part, &mut split));
        let mut outcomes = IndexMap::<Head, Vec<usize>, FxBuildHasher>::default();
        let mut indifferent = Vec::new();
        for (index, (pattern, _)) in split.iter().enumerate() {
            match pattern {
                Some(pattern) => heads(pattern)
                    .into_iter()
                    .for_each(|head| outcomes.entry(head).or_default().push(index)),
                None => indifferent.push(index),
            }
        }
        // Outcomes with no fields and the same rows, such as the characters of a range, share code.
        let mut branches =
            IndexMap::<(Vec<usize>, Option<Head>), Vec<Head>, FxBuildHasher>::default();
        for (head, members) in outcomes {
            let has_fields =
                split[members[0]].0.is_some_and(|pattern| !subpatterns(pattern).is_empty());
            branches.entry((members, has_fields.then(|| head.clone()))).or_default().push(head);
        }
        let needs_copies =
            |&index: &usize| !split[index].1.tests.is_empty() || split[index].1.arm.guard.is_some();
        let copies = branches.len()
            * indifferent.iter().filter(|index| needs_copies(index)).count()
            + split.len()
            - rows.len();
        if copies > *budget && !rows.iter().map(|row| Rc::as_ptr(&row.arm)).all_equal() {
            for (_, rows) in &rows.into_iter().chunk_by(|row| Rc::as_ptr(&row.arm)) {
                self.join(&[], |this, next| this.decide(rows.collect(), next, &mut 0));
            }
            return jump(fail);
        }
        *budget = budget.saturating_sub(copies);

        let ty = self.ground(pattern.ty);
        let outcome_count = branches.values().map(Vec::len).sum();
        let mut choose = |this: &mut Self, otherwise: Option<Label>| {
            let (mut arms, mut shared) = (Vec::new(), Vec::new());
            for ((members, _), heads) in &branches {
                let block = this.block(|this| {
                    let fields = this.fields_of(
                        ty,
                        &part,
                        &heads[0],
                        split[members[0]].0.expect("a member has a pattern"),
                    );
                    let rows = members.iter().merge(&indifferent).map(|&index| {
                        let (pattern, row) = &split[index];
                        let inner = fields.iter().zip(pattern.map_or(&[][..], subpatterns)).rev();
                        inner.fold(row.clone(), |row, (field, pattern)| {
                            row.with(field.clone(), pattern)
                        })
                    });
                    this.decide(rows.collect(), fail, budget)
                });
                if let [head] = &heads[..] {
                    arms.push((head.clone(), block));
                } else {
                    let label = this.program.new_label();
                    arms.extend(heads.iter().map(|head| (head.clone(), jump(label).into())));
                    shared.push((label, block));
                }
            }
            let mut code = this.block(|this| this.test(ty, &part, arms, otherwise));
            for (label, mut rest) in shared {
                rest.statements.insert(
                    0,
                    Statement::Join(Join { label, params: smallvec![], body: code, catches: None }),
                );
                code = rest;
            }
            this.cursor.statements.extend(code.statements);
            code.end
        };
        if matches!(pattern.kind, PatternKind::Lazy(..)) || self.is_complete(ty, outcome_count) {
            return choose(self, None);
        }
        self.join(&[], |this, otherwise| choose(this, Some(otherwise)));
        self.decide(indifferent.iter().map(|&index| split[index].1.clone()).collect(), fail, budget)
    }

    /// Whether this many different constructors are all that a type has.
    fn is_complete(&mut self, ty: Ground, count: usize) -> bool {
        matches!(self.grounds.form(ty), Form::Tuple(_) | Form::Data(..))
            && !self.grounds.is_extensible(ty)
            && self.cases(ty).len() == count
    }

    fn fields_of(
        &mut self,
        ty: Ground,
        value: &[Atom],
        head: &Head,
        pattern: &'a Pattern,
    ) -> Vec<Part> {
        let fields = match (head, &pattern.kind, self.grounds.form(ty)) {
            (Head::Case(case), ..) => {
                let layout = self.case_layout(ty, *case);
                (0..layout.fields.len()).map(|field| self.project(&layout, value, field)).collect()
            }
            (Head::Length(length), _, Form::Array(element)) => {
                let element = self.element(element);
                (0..*length)
                    .map(|index| self.get(element, value[0], Atom::int(index as i64)))
                    .collect()
            }
            (_, PatternKind::Lazy(force, inner), _) => {
                let (force, result) = (self.evaluate(force)[0], self.ground(inner.ty));
                vec![self.apply_closure(force, &[value.into()], result)]
            }
            _ => Vec::new(),
        };
        fields.into_iter().map(Rc::new).collect()
    }

    /// Runs the block for the outcome that `value` has.
    fn test(
        &mut self,
        ty: Ground,
        value: &[Atom],
        arms: Vec<(Head, Block)>,
        otherwise: Option<Label>,
    ) -> End {
        let (mut cases, mut data_arms) = (Vec::new(), Vec::new());
        let mut on = Atom::int(0);
        for (head, block) in arms {
            let resume = |this: &mut Self, block: Block| {
                this.cursor.statements.extend(block.statements);
                block.end
            };
            match head {
                Head::Forced => return resume(self, block),
                Head::Case(case) => {
                    let layout = self.case_layout(ty, case);
                    let block = match (self.stamp(case), &layout.storage, otherwise) {
                        (Some(stamp), &Storage::Block(shape), Some(otherwise)) => {
                            self.block(|this| {
                                let found = *this
                                    .load_all(shape, value[0])
                                    .last()
                                    .expect("the stamp is a field");
                                End::branch(
                                    this.compare(Comparison::Equal, found, stamp),
                                    block,
                                    jump(otherwise).into(),
                                )
                            })
                        }
                        _ => block,
                    };
                    data_arms.push((layout, block));
                }
                Head::Length(length) => {
                    on = if cases.is_empty() { self.length(value[0]) } else { on };
                    cases.push((length as i64, block));
                }
                Head::Constant(constant @ (Constant::String(_) | Constant::Float(_))) => {
                    let constant = self.constant(&constant);
                    let is_equal = self.relate(Relation::Equal, ty, value, &[constant]);
                    self.exit_if(is_equal, |this| resume(this, block));
                }
                Head::Constant(constant) => {
                    on = value[0];
                    cases.extend(self.constant(&constant).constant().map(|key| (key, block)));
                }
            }
        }
        if !data_arms.is_empty() {
            return self.switch_cases(ty, value, data_arms, otherwise);
        }
        End::Switch(Box::new(Switch {
            on,
            cases,
            default: otherwise.map_or(End::Unreachable, jump).into(),
        }))
    }

    /// The exceptions that some handler may match.
    pub(super) fn caught_by(&mut self, handlers: &[Case]) -> ExceptionSet {
        handlers
            .iter()
            .fold(ExceptionSet::NONE, |set, handler| set.union(self.matched_by(&handler.pattern)))
    }

    fn matched_by(&mut self, pattern: &Pattern) -> ExceptionSet {
        match &pattern.kind {
            PatternKind::Alias(inner, _) => self.matched_by(inner),
            PatternKind::Or(choices) => {
                choices.iter().fold(ExceptionSet::NONE, |set, it| set.union(self.matched_by(it)))
            }
            PatternKind::Construct(constructor, _) => {
                let exn = self.ground(pattern.ty);
                self.case_layout(exn, Some(*constructor))
                    .key
                    .map_or(ExceptionSet::ALL, |tag| ExceptionSet::of_tag(tag as u32))
            }
            _ => ExceptionSet::ALL,
        }
    }
}

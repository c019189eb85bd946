//! The rows of a match: what each arm has still to test, and what it has bound so far.

use crate::core::{Constant, ConstructorId, Expr, ExprKind, Pattern, PatternKind, VariableId};
use crate::ir::{Atoms, Label};
use crate::specialise::{Ground, Grounds, Sort};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

/// A part of the matched value. Rows that test the same part share one of these.
pub type Part = Rc<Atoms>;

#[derive(Clone)]
pub struct Row<'a> {
    /// What is left to test, first test last.
    pub tests: Vec<(Part, &'a Pattern)>,
    bindings: Vec<(VariableId, Part)>,
    pub arm: Rc<Arm<'a>>,
}

pub struct Arm<'a> {
    pub label: Label,
    pub variables: Vec<VariableId>,
    pub guard: Option<&'a Expr>,
}

/// One outcome of testing a part.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    Case(ConstructorId),
    Constant(Constant),
    Length(usize),
    Viewed,
}

/// Two patterns are tested in one step only if they have the same question. Those of one part may
/// differ where a GADT gives the part another type in each row.
#[derive(PartialEq)]
pub struct Question(Ground, Subject);

#[derive(PartialEq)]
enum Subject {
    Family(usize),
    Tag,
    Extension,
    Constant,
    Length,
    Cast(Ground),
    Function(VariableId),
    Expression(*const Expr),
}

impl Question {
    pub fn of(pattern: &Pattern, grounds: &Grounds) -> Self {
        let subject = match &pattern.kind {
            PatternKind::Or(choices) => return Self::of(&choices[0], grounds),
            PatternKind::Alias(inner, _) => return Self::of(inner, grounds),
            &PatternKind::Construct(case, _) => match grounds.case(case).sort {
                Sort::Declared { family, .. } => Subject::Family(family),
                Sort::Tag(_) => Subject::Tag,
                Sort::Extension { .. } => Subject::Extension,
            },
            PatternKind::Array(_) => Subject::Length,
            PatternKind::View(function, _) => match function.kind {
                ExprKind::External(_) => Subject::Cast(function.ty),
                ExprKind::Variable(variable) => Subject::Function(variable),
                _ => Subject::Expression(&raw const **function),
            },
            _ => Subject::Constant,
        };
        Self(pattern.ty, subject)
    }
}

impl<'a> Row<'a> {
    pub fn new(value: Part, pattern: &'a Pattern, label: Label, guard: Option<&'a Expr>) -> Self {
        let arm = Rc::new(Arm { label, variables: pattern.variables(), guard });
        Self { tests: Vec::new(), bindings: Vec::new(), arm }.with(value, pattern)
    }

    pub fn with(mut self, part: Part, pattern: &'a Pattern) -> Self {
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

    /// Takes out the test of `part` if `is_asked` holds of it, giving a row for each alternative of
    /// an or-pattern.
    fn split(
        mut self,
        part: &Part,
        is_asked: &impl Fn(&Pattern) -> bool,
        rows: &mut Vec<(Option<&'a Pattern>, Self)>,
    ) {
        let is_taken = |(tested, pattern): &(Part, &Pattern)| {
            Rc::ptr_eq(tested, part)
                && (matches!(pattern.kind, PatternKind::Or(_)) || is_asked(pattern))
        };
        match self.tests.iter().position(is_taken).map(|position| self.tests.remove(position).1) {
            Some(Pattern { kind: PatternKind::Or(choices), .. }) => {
                for choice in choices {
                    self.clone().with(part.clone(), choice).split(part, is_asked, rows);
                }
            }
            pattern => rows.push((pattern, self)),
        }
    }

    /// Whether a copy of this row would copy code.
    fn has_work_left(&self) -> bool {
        !self.tests.is_empty() || self.arm.guard.is_some()
    }

    pub fn value_of(&self, variable: VariableId) -> Atoms {
        let (_, part) = self
            .bindings
            .iter()
            .find(|(bound, _)| *bound == variable)
            .expect("each alternative binds it");
        Atoms::clone(part)
    }
}

/// Rows sorted by what they ask of one part.
pub struct Sorting<'a> {
    /// Each row without its test of the part, and the pattern of that test if it had one.
    rows: Vec<(Option<&'a Pattern>, Row<'a>)>,
    /// The rows that accept any value there.
    indifferent: Vec<usize>,
    pub branches: Vec<Branch<'a>>,
    /// How many more rows with work left there are than before.
    pub copies: usize,
}

/// Outcomes that lead to the same rows. Only those with no fields, such as the characters of a
/// range, share a branch.
pub struct Branch<'a> {
    pub heads: Vec<Head>,
    /// One of the patterns that ask for these outcomes.
    pub pattern: &'a Pattern,
    members: Vec<usize>,
}

impl<'a> Sorting<'a> {
    pub fn new(original: &[Row<'a>], part: &Part, is_asked: impl Fn(&Pattern) -> bool) -> Self {
        let mut rows = Vec::new();
        original.iter().for_each(|row| row.clone().split(part, &is_asked, &mut rows));
        let mut outcomes = IndexMap::<Head, (&Pattern, Vec<usize>), FxBuildHasher>::default();
        let mut indifferent = Vec::new();
        for (index, (pattern, _)) in rows.iter().enumerate() {
            let Some(pattern) = *pattern else {
                indifferent.push(index);
                continue;
            };
            for head in heads(pattern) {
                outcomes.entry(head).or_insert((pattern, Vec::new())).1.push(index);
            }
        }
        let mut branches = IndexMap::<_, Branch, FxBuildHasher>::default();
        for (head, (pattern, members)) in outcomes {
            let has_fields = !pattern.parts().is_empty();
            let key = (members.clone(), has_fields.then(|| head.clone()));
            let branch =
                branches.entry(key).or_insert(Branch { heads: Vec::new(), pattern, members });
            branch.heads.push(head);
        }
        let in_each_branch = indifferent.iter().filter(|&&index| rows[index].1.has_work_left());
        let copies = branches.len() * in_each_branch.count() + rows.len() - original.len();
        Self { rows, indifferent, branches: branches.into_values().collect(), copies }
    }

    pub fn outcome_count(&self) -> usize {
        self.branches.iter().map(|branch| branch.heads.len()).sum()
    }

    /// The rows that can still match in `branch`, where the part has these `fields`.
    pub fn rows_in(&self, branch: &Branch, fields: &[Part]) -> Vec<Row<'a>> {
        let with_fields = |&index: &usize| {
            let (pattern, row) = &self.rows[index];
            let tests = fields.iter().zip(pattern.map_or(&[][..], Pattern::parts)).rev();
            tests.fold(row.clone(), |row, (field, pattern)| row.with(field.clone(), pattern))
        };
        branch.members.iter().merge(&self.indifferent).map(with_fields).collect()
    }

    /// The rows that can still match if no branch is taken.
    pub fn other_rows(&self) -> Vec<Row<'a>> {
        self.indifferent.iter().map(|&index| self.rows[index].1.clone()).collect()
    }
}

pub fn heads(pattern: &Pattern) -> Vec<Head> {
    vec![match &pattern.kind {
        PatternKind::CharRange(low, high) => {
            return (*low..=*high).map(|it| Head::Constant(Constant::Char(it))).collect();
        }
        // Adding zero makes `-0.` and `0.` one outcome.
        PatternKind::Constant(Constant::Float(bits)) => {
            Head::Constant(Constant::Float((f64::from_bits(*bits) + 0.0).to_bits()))
        }
        PatternKind::Constant(constant) => Head::Constant(constant.clone()),
        PatternKind::Construct(constructor, _) => Head::Case(*constructor),
        PatternKind::Array(items) => Head::Length(items.len()),
        _ => Head::Viewed,
    }]
}

//! What one round hands to the next, and how several rounds can still run at once.
//!
//! | In the loop | Carried as |
//! | --- | --- |
//! | `sum := !sum + a.(i)` | A `Total`: each lane has its own, and they are added up at the end |
//! | `d.(j) <- min x (d.(j - 1) + 1)` | A `Scan`: see `scans.rs` |
//! | `last := a.(i)` | `Delayed`: the new values, moved up by one lane |
//! | `sum := !sum +. f i` | `Serial`: these operations alone run lane after lane |
//! | `if a.(i) < a.(!best) then best := i` | Nothing. Vectors stop at a round that changes it |

use super::round::{Requirement, Round};
use crate::ir::*;
use crate::opt::analysis::induction::{INVARIANT, Induction};
use itertools::Itertools;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashSet;

/// A formula may use a value twice, so its tree can be much larger than its cycle.
const LONGEST_FORMULA: usize = 12;

pub enum Carried {
    Total(Operator),
    Scan(Formula, Extreme),
    Delayed,
    Serial,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extreme {
    Least,
    Greatest,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Arithmetic(Arithmetic),
    Extreme(Extreme),
}

/// The next value of a parameter, in terms of this one. Its atoms do not depend on the parameter.
pub enum Formula {
    Previous,
    Fresh(Atom),
    Apply(Arithmetic, Box<Formula>, Atom),
    Choose(Atom, Box<[Formula; 2]>),
    Extreme(Extreme, Box<[Formula; 2]>),
}

/// The groups of variables that depend on one another from round to round.
pub fn cycles(round: &Round) -> Vec<Vec<Var>> {
    let uses = round.lets.iter().flat_map(|it| it.args.iter().map(|&arg| (it.results[0], arg)));
    let steps = round.params.iter().copied().zip(round.next.iter().copied());
    let edges = uses.chain(steps).filter_map(|(user, used)| Some((user, used.var()?)));
    let mut vars = indexmap::IndexSet::new();
    let mut node = |var| vars.insert_full(var).0 as u32;
    let graph = DiGraph::<(), ()>::from_edges(edges.map(|(user, used)| (node(user), node(used))));
    let cycles = petgraph::algo::tarjan_scc(&graph).into_iter().filter(|it| it.len() > 1);
    cycles.map(|cycle| cycle.into_iter().map(|it| vars[it.index()]).collect()).collect()
}

pub fn classify(program: &Program, round: &Round, cycles: &[Vec<Var>], position: usize) -> Carried {
    let param = round.params[position];
    let Some(cycle) = cycles.iter().find(|it| it.contains(&param)) else { return Carried::Delayed };
    let kind = program.variables[param].kind;
    let read = |trusts_differences| {
        let reader = Reader { round, param, cycle, trusts_differences };
        (kind != Kind::Float && cycle.len() <= LONGEST_FORMULA)
            .then(|| reader.formula(round.next[position]))?
    };
    if let Some(formula) = read(false).filter(|it| it.always_accumulates())
        && let Ok(operator) = formula.operators().into_iter().all_equal_value()
        && !is_observed(round, cycle, position)
    {
        return Carried::Total(operator);
    }
    let Some(formula) = read(true).filter(|_| kind == Kind::Int) else { return Carried::Serial };
    let mut operators = formula.operators();
    operators.retain(|&it| it != Operator::Arithmetic(Arithmetic::Add));
    match operators.into_iter().all_equal_value() {
        Ok(Operator::Extreme(extreme)) => Carried::Scan(formula, extreme),
        Err(None) => Carried::Scan(formula, Extreme::Greatest),
        _ => Carried::Serial,
    }
}

/// Whether anything but the next round uses the values on the way.
fn is_observed(round: &Round, cycle: &[Var], position: usize) -> bool {
    let mut others = round.next.clone();
    others.remove(position);
    round.sources(round.outcomes().chain(others)).iter().any(|it| cycle.contains(it))
}

struct Reader<'a> {
    round: &'a Round,
    param: Var,
    cycle: &'a [Var],
    /// Whether `a - b < 0` may be taken for `a < b`, since neither is large.
    trusts_differences: bool,
}

impl Reader<'_> {
    fn is_fresh(&self, atom: Atom) -> bool {
        atom.var().is_none_or(|var| !self.cycle.contains(&var))
    }

    fn formula(&self, atom: Atom) -> Option<Formula> {
        use Arithmetic::{Add, And, Or, Subtract, Xor};
        if atom == Atom::Var(self.param) {
            return Some(Formula::Previous);
        } else if self.is_fresh(atom) {
            return Some(Formula::Fresh(atom));
        }
        let both = |first, second| Some(Box::new([self.formula(first)?, self.formula(second)?]));
        Some(match self.round.definition(atom)? {
            (&Op::Arithmetic(operator @ (Add | Subtract | And | Or | Xor)), &[inner, fresh])
            | (&Op::Arithmetic(operator @ (Add | And | Or | Xor)), &[fresh, inner])
                if self.is_fresh(fresh) =>
            {
                Formula::Apply(operator, Box::new(self.formula(inner)?), fresh)
            }
            (Op::Select, &[condition, if_true, if_false]) if self.is_fresh(condition) => {
                Formula::Choose(condition, both(if_true, if_false)?)
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let extreme = match self.order(condition)? {
                    sides if sides == [if_true, if_false] => Extreme::Least,
                    sides if sides == [if_false, if_true] => Extreme::Greatest,
                    _ => return None,
                };
                Formula::Extreme(extreme, both(if_true, if_false)?)
            }
            _ => return None,
        })
    }

    /// The lesser and the greater side of a comparison.
    fn order(&self, condition: Atom) -> Option<[Atom; 2]> {
        let (Op::Compare(Comparison::Less | Comparison::LessOrEqual), &[lesser, greater]) =
            self.round.definition(condition)?
        else {
            return None;
        };
        let difference = |atom, zero: Atom| match self.round.definition(atom)? {
            (Op::Arithmetic(Arithmetic::Subtract), &[left, right]) => {
                (self.trusts_differences && zero == Atom::int(0)).then_some([left, right])
            }
            _ => None,
        };
        let reversed = difference(greater, lesser).map(|[left, right]| [right, left]);
        difference(lesser, greater).or(reversed).or(Some([lesser, greater]))
    }
}

impl Formula {
    fn operators(&self) -> Vec<Operator> {
        let within = |parts: &[Self]| parts.iter().flat_map(Self::operators).collect();
        let (own, mut all): (_, Vec<_>) = match self {
            Self::Previous | Self::Fresh(_) => return Vec::new(),
            Self::Apply(Arithmetic::Subtract, inner, _) => {
                (Some(Operator::Arithmetic(Arithmetic::Add)), inner.operators())
            }
            Self::Apply(operator, inner, _) => {
                (Some(Operator::Arithmetic(*operator)), inner.operators())
            }
            Self::Choose(_, parts) => (None, within(&parts[..])),
            Self::Extreme(extreme, parts) => {
                (Some(Operator::Extreme(*extreme)), within(&parts[..]))
            }
        };
        all.extend(own);
        all
    }

    pub fn has_extreme(&self) -> bool {
        self.operators().iter().any(|it| matches!(it, Operator::Extreme(_)))
    }

    /// Whether what it adds to the previous value may differ from round to round.
    pub fn has_uneven_gain(&self, induction: &Induction) -> bool {
        match self {
            Self::Previous | Self::Fresh(_) => false,
            Self::Choose(..) => true,
            Self::Apply(_, inner, operand) => {
                induction.stride(*operand) != Some(INVARIANT) || inner.has_uneven_gain(induction)
            }
            Self::Extreme(_, parts) => parts.iter().any(|it| it.has_uneven_gain(induction)),
        }
    }

    /// Whether no round starts afresh.
    fn always_accumulates(&self) -> bool {
        match self {
            Self::Previous => true,
            Self::Fresh(_) => false,
            Self::Apply(_, inner, _) => inner.always_accumulates(),
            Self::Choose(_, parts) => parts.iter().all(Self::always_accumulates),
            Self::Extreme(_, parts) => parts.iter().any(Self::always_accumulates),
        }
    }
}

/// Requires that the parameters which hold a record, such as the best so far, stay as they are.
pub fn keep_records(program: &mut Program, round: &mut Round) {
    let cycles = cycles(round);
    let stored = round.sources(round.writes().map(|(_, value)| value));
    let mut candidates = Vec::new();
    for (position, &param) in round.params.iter().enumerate() {
        let mut conditions = Vec::new();
        if only_replaces(round, param, round.next[position], &mut conditions)
            && !stored.contains(&param)
            && !matches!(classify(program, round, &cycles, position), Carried::Total(_))
        {
            candidates.push((position, round.sources(conditions)));
        }
    }
    let records: FxHashSet<_> =
        candidates.iter().map(|&(position, _)| round.params[position]).collect();
    candidates.retain(|(_, tested)| !tested.is_disjoint(&records));
    for &(position, _) in &candidates {
        let param = Atom::Var(round.params[position]);
        let next = std::mem::replace(&mut round.next[position], param);
        let condition = is_unchanged(program, round, param, next);
        round.require(Requirement { condition, ..Requirement::EXIT });
    }
}

/// Whether `next` chooses between the parameter and values that owe nothing to it.
fn only_replaces(round: &Round, param: Var, next: Atom, conditions: &mut Vec<Atom>) -> bool {
    let depends = |atom: Atom| round.sources([atom]).contains(&param);
    match round.definition(next) {
        Some((Op::Select, &[condition, if_true, if_false]))
            if conditions.len() < LONGEST_FORMULA =>
        {
            conditions.push(condition);
            let mut kept = [if_true, if_false].into_iter().filter(|&it| depends(it)).peekable();
            kept.peek().is_some() && kept.all(|it| only_replaces(round, param, it, conditions))
        }
        _ => next == Atom::Var(param),
    }
}

fn is_unchanged(program: &mut Program, round: &mut Round, param: Atom, next: Atom) -> Atom {
    match round.definition(next) {
        Some((Op::Select, &[condition, if_true, if_false]))
            if round.sources([next]).iter().any(|&it| Atom::Var(it) == param) =>
        {
            let [if_true, if_false] =
                [if_true, if_false].map(|it| is_unchanged(program, round, param, it));
            round.select(program, condition, if_true, if_false)
        }
        _ => Atom::bool(next == param),
    }
}

impl Operator {
    pub fn apply(self, builder: &mut Builder, left: Atom, right: Atom) -> Atom {
        let (lesser, greater) = match self {
            Self::Arithmetic(operator) => return builder.arithmetic(operator, left, right),
            Self::Extreme(Extreme::Least) => (left, right),
            Self::Extreme(Extreme::Greatest) => (right, left),
        };
        let is_left_better = builder.compare(Comparison::Less, lesser, greater);
        builder.select(is_left_better, left, right)
    }
}

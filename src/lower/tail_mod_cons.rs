//! The order of evaluation in a function that is marked `[@tail_mod_cons]`.
//!
//! A call of such a function that stands under constructors comes after their other arguments, so
//! that the optimiser can make the block first and leave a hole for the call to fill.
//!
//! ```text
//! | x :: rest -> f x :: map f rest      =>      let y = f x in y :: map f rest
//! ```
//!
//! OCaml has two copies of the function, which order those other arguments differently: one for
//! ordinary callers, and one that fills a hole. So there are two here, one for each [`Round`].

use super::Lowerer;
use crate::core::{Binding, Expr, ExprKind, VariableId};
use crate::ir::Atoms;
use itertools::chain;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Round {
    First,
    Later,
}

/// What is special in the function that is being lowered.
#[derive(Default)]
pub struct Plan {
    /// For a constructor, the argument that comes last, and the round whose order the others take.
    holes: FxHashMap<*const Expr, (usize, Round)>,
    /// The callees that fill a hole.
    later_calls: FxHashSet<*const Expr>,
}

impl Plan {
    pub fn has_hole_in(&self, constructor: &Expr) -> bool {
        self.holes.contains_key(&std::ptr::from_ref(constructor))
    }

    pub fn round_of(&self, callee: &Expr) -> Round {
        if self.later_calls.contains(&std::ptr::from_ref(callee)) {
            Round::Later
        } else {
            Round::First
        }
    }
}

/// How strongly an expression asks to be the hole of the constructor around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    Possible,
    /// It has `[@tailcall]`.
    Marked,
}

struct Planner<'p, 'a> {
    lowerer: &'p Lowerer<'a>,
    marks: &'a [(u32, bool)],
    local_functions: FxHashMap<VariableId, &'a Binding>,
    /// For each constructor that has one, the argument with the strongest claim.
    choices: FxHashMap<*const Expr, usize>,
    /// The items of a list that have a stronger claim than all that follows them in their cell.
    cell_holes: FxHashSet<*const Expr>,
    /// The calls that could fill a hole.
    calls: FxHashSet<*const Expr>,
    plan: Plan,
}

impl<'a> Lowerer<'a> {
    pub(super) fn plan_for(&self, function: &'a Expr, body: &'a Expr, round: Round) -> Plan {
        match &function.kind {
            ExprKind::Function(function) if function.is_tail_mod_cons => {
                let (local_functions, choices, cell_holes, calls, plan) = Default::default();
                let marks = &function.tail_calls;
                let mut planner = Planner {
                    lowerer: self,
                    marks,
                    local_functions,
                    choices,
                    cell_holes,
                    calls,
                    plan,
                };
                planner.claim(body);
                planner.place(body, round);
                planner.plan
            }
            _ => Plan::default(),
        }
    }

    pub(super) fn evaluate_fields(&mut self, constructor: &Expr, fields: &'a [Expr]) -> Vec<Atoms> {
        let Some(&(hole, round)) = self.plan.holes.get(&std::ptr::from_ref(constructor)) else {
            return self.evaluate_all(fields);
        };
        let is_list = matches!(constructor.kind, ExprKind::List(_));
        let (before, after) = (0..hole, hole + 1..fields.len());
        // A list is a nest of cells, so to the hole's own cell all that follows is one argument.
        let order: Vec<_> = match (round, is_list) {
            (Round::First, false) => chain!(after.rev(), before.rev(), [hole]).collect(),
            (Round::First, true) => chain!(after.rev(), [hole], before.rev()).collect(),
            (Round::Later, false) => chain!(before, after, [hole]).collect(),
            (Round::Later, true) => chain!(before, after.rev(), [hole]).collect(),
        };
        let mut values = vec![Atoms::new(); fields.len()];
        for field in order {
            values[field] = self.evaluate(&fields[field]);
        }
        values
    }
}

impl<'a> Planner<'_, 'a> {
    fn claim(&mut self, expr: &'a Expr) -> Claim {
        match &expr.kind {
            ExprKind::Apply(callee, args) if self.arity(callee) == Some(args.len()) => {
                let is_on_callee =
                    |offset: u32| callee.span.start < offset && offset <= callee.span.end;
                let claim = match self.marks.iter().find(|&&(offset, _)| is_on_callee(offset)) {
                    Some((_, false)) => return Claim::None,
                    Some((_, true)) => Claim::Marked,
                    None => Claim::Possible,
                };
                self.calls.insert(expr);
                return claim;
            }
            ExprKind::Block(statements, _) => {
                let bindings = statements.iter().flat_map(|statement| statement.bindings());
                self.local_functions.extend(bindings.filter_map(|it| Some((it.variable()?, it))));
            }
            _ => {}
        }
        let claims: Vec<_> = fields(expr).iter().map(|field| self.claim(field)).collect();
        if let ExprKind::List(items) = &expr.kind {
            let mut of_tail = Claim::None;
            for (item, &claim) in items.iter().zip(&claims).rev() {
                if claim > of_tail {
                    self.cell_holes.insert(item);
                    of_tail = claim;
                }
            }
        }
        let strongest = claims.into_iter().enumerate().max_by_key(|&(_, claim)| claim);
        if let Some((field, claim @ (Claim::Possible | Claim::Marked))) = strongest {
            self.choices.insert(expr, field);
            return claim;
        }
        results(expr).into_iter().map(|result| self.claim(result)).max().unwrap_or(Claim::None)
    }

    /// The number of parameters of a callee that is marked `[@tail_mod_cons]`.
    fn arity(&self, callee: &Expr) -> Option<usize> {
        let ExprKind::Variable(variable) = callee.kind else { return None };
        let code = match self.lowerer.scope.functions.get(&variable) {
            Some(named) => named.code,
            None => &self.local_functions.get(&variable)?.value,
        };
        let ExprKind::Function(function) = &code.kind else { return None };
        function.is_tail_mod_cons.then(|| self.lowerer.uncurry(code).0.len())
    }

    fn place(&mut self, expr: &'a Expr, round: Round) {
        if let ExprKind::Apply(callee, _) = &expr.kind
            && round == Round::Later
            && self.calls.contains(&std::ptr::from_ref(expr))
        {
            self.plan.later_calls.insert(&**callee);
        }
        results(expr).into_iter().for_each(|result| self.place(result, round));
        let Some(&hole) = self.choices.get(&std::ptr::from_ref(expr)) else { return };
        // The calls in another argument fill holes of their own.
        for (_, other) in fields(expr).iter().enumerate().filter(|&(field, _)| field != hole) {
            let fills_cell =
                self.cell_holes.contains(&std::ptr::from_ref(other)) && self.ends_in_call(other);
            self.place(other, if fills_cell { Round::Later } else { Round::First });
        }
        let inner = &fields(expr)[hole];
        // In the first round, only the innermost of nested constructors is made before its argument.
        if round == Round::First && !self.ends_in_call(inner) {
            return self.place(inner, round);
        }
        self.plan.holes.insert(expr, (hole, round));
        self.place(inner, Round::Later);
    }

    fn ends_in_call(&self, expr: &'a Expr) -> bool {
        self.calls.contains(&std::ptr::from_ref(expr))
            || results(expr).into_iter().any(|result| self.ends_in_call(result))
    }
}

fn fields(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        ExprKind::Construct(_, fields) | ExprKind::Tuple(fields) | ExprKind::List(fields) => fields,
        _ => &[],
    }
}

/// The parts of an expression whose value may be its own.
fn results(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Block(_, result) => vec![result],
        ExprKind::If(_, if_true, if_false) => {
            [&**if_true].into_iter().chain(if_false.as_deref()).collect()
        }
        ExprKind::Match(it) => {
            it.cases.iter().chain(&it.exception_cases).map(|case| &case.body).collect()
        }
        ExprKind::Try(body, handlers) => {
            handlers.iter().map(|case| &case.body).chain([&**body]).collect()
        }
        _ => Vec::new(),
    }
}

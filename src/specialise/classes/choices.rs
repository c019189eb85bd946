//! Library code that depends on whether a class is uniform, as a table's does to take OCaml's layout.
//!
//! ```text
//! if is_uniform table then Chains.length (cast table) else table.count
//! ```
//!
//! Only one branch is kept. The first one's flows are held back until the class is known to be
//! uniform, since its cast would otherwise make it so.

use super::{Class, Graph, UNIFORM};
use crate::core::{Expr, ExprKind};
use crate::specialise::primitives::layout_test;

#[derive(Default)]
pub struct Choices {
    /// The flows of the branch that is being read, if they are held back.
    pub held: Option<Vec<(Class, Class)>>,
    /// Each class that is tested and is not yet uniform, with the flows that wait for it.
    waiting: Vec<(Class, Vec<(Class, Class)>)>,
}

/// The class that a condition tests: its operand's, or else that of the whole `if`.
pub(super) fn tested_class(condition: &Expr, own: Class) -> Option<Class> {
    match (layout_test(condition)?, &condition.kind) {
        ("%is_uniform", ExprKind::Apply(_, operands)) => Some(operands[0].ty),
        _ => Some(own),
    }
}

impl Graph {
    pub(super) fn uniform_branch(&mut self, tested: Class, branch: &mut Expr, expected: Class) {
        let outer = self.choices.held.replace(Vec::new());
        self.expr(branch, expected);
        let flows = std::mem::replace(&mut self.choices.held, outer).unwrap_or_default();
        self.choices.waiting.push((tested, flows));
    }

    /// Returns whether any branch was newly taken.
    pub(super) fn take_uniform_branches(&mut self) -> bool {
        let mut has_taken = false;
        for (tested, flows) in std::mem::take(&mut self.choices.waiting) {
            if self.find(tested) == UNIFORM {
                flows.into_iter().for_each(|(left, right)| self.connect(left, right));
                has_taken = true;
            } else {
                self.choices.waiting.push((tested, flows));
            }
        }
        self.demands.inspects_uniform_values |= has_taken;
        has_taken
    }

    /// The branch that stays, if `expr` is such a choice.
    pub(super) fn chosen_branch(&mut self, expr: &mut Expr) -> Option<Expr> {
        let ExprKind::If(condition, if_uniform, Some(otherwise)) = &mut expr.kind else {
            return None;
        };
        let tested = tested_class(condition, expr.ty)?;
        Some(if self.find(tested) == UNIFORM { if_uniform.take() } else { otherwise.take() })
    }
}

//! A call of a method meets each method that has its label and could have its type.
//!
//! ```text
//! (shape#area : float)      meets      method area = 1.5      but not      method area = "none"
//! ```

use super::{Class, Graph};
use crate::core::{Constant, Expr, ExprKind};
use crate::specialise::{Form, Ground, Grounds};
use indexmap::IndexMap;
use itertools::iproduct;

/// Past this many pairs of types for one label, they all meet.
const MOST_PAIRS: usize = 10_000;
/// Below this depth, any two types may be one.
const DEEPEST: usize = 8;

#[derive(Clone, Copy)]
pub enum Side {
    Definition,
    Call,
}

/// For each label and side, the class that has each type.
pub type Methods = IndexMap<Constant, [IndexMap<Ground, Class>; 2]>;

impl Graph {
    pub(super) fn note_method(&mut self, side: Side, label: &Expr, code: Class) {
        let ExprKind::Constant(label) = &label.kind else { unreachable!("a label is a constant") };
        let ground = self.ground(code);
        let uses = &mut self.methods.entry(label.clone()).or_default()[side as usize];
        let others = *uses.entry(ground).or_insert(code);
        self.merge(code, others);
    }

    /// With `trusts_types` false, a cast may have given an object any type.
    pub(super) fn join_methods(&mut self, trusts_types: bool) {
        for [definitions, calls] in std::mem::take(&mut self.methods).into_values() {
            if !trusts_types || definitions.len() * calls.len() > MOST_PAIRS {
                let all: Vec<_> = definitions.values().chain(calls.values()).collect();
                all.iter().for_each(|&&class| self.merge(class, *all[0]));
                continue;
            }
            for ((&ours, &definition), (&theirs, &call)) in iproduct!(&definitions, &calls) {
                if self.may_be_one_type(ours, theirs, DEEPEST) {
                    self.merge(definition, call);
                }
            }
        }
    }

    fn may_be_one_type(&mut self, left: Ground, right: Ground, depth: usize) -> bool {
        if left == right || depth == 0 || [left, right].contains(&Grounds::UNIFORM) {
            return true;
        }
        let has_one_head = match [left, right].map(|it| self.types.form(it)) {
            [Form::Arrow(..), Form::Arrow(..)] | [Form::Array(_), Form::Array(_)] => true,
            [Form::Tuple(_), Form::Tuple(_)] | [Form::Data(_), Form::Data(_)] => {
                self.types.cases_of(left) == self.types.cases_of(right)
            }
            _ => false,
        };
        let mut arguments = self.types.arguments(left).into_iter().zip(self.types.arguments(right));
        has_one_head && arguments.all(|(left, right)| self.may_be_one_type(left, right, depth - 1))
    }
}

//! Unification, which makes two types equal by solving for their variables.
//!
//! ```text
//! 'a list -> int   and   float list -> 'b      link 'a to float, and 'b to int
//! ```
//!
//! Compound types that prove equal are linked too. So no pair is compared twice, a cycle is followed
//! once, and a type that depends on a GADT's equation passes that on to each type that it meets.

use super::{Clash, State, Unified};
use crate::source::Span;
use crate::syntax::ast::Label;
use crate::typing::checker::Checker;
use crate::typing::types::{Shape, Type, Walk};
use rustc_hash::FxHashMap;

/// Abbreviations can describe types that are far too large to compare.
pub const MAX_STEPS: usize = 1_000_000;

/// A type as it was given, and with its head expanded.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub given: Type,
    pub head: Type,
}

impl Checker<'_> {
    pub fn unify(&mut self, found: Type, expected: Type) -> Unified {
        self.solver.state.steps = 0;
        self.unify_parts(found, expected)
    }

    /// `site` is the place that asks for the two to be equal.
    pub fn unify_at(&mut self, found: Type, expected: Type, site: Span) -> Unified {
        let outer = self.solver.state.site.replace(site);
        let outcome = self.unify(found, expected);
        self.solver.state.site = outer;
        outcome
    }

    /// Unifies in the middle of another comparison, whose patterns and binders do not apply.
    pub(super) fn unify_apart(&mut self, found: Type, expected: Type) -> Unified {
        let outer = std::mem::take(&mut self.solver.state);
        self.solver.state = State { site: outer.site, steps: outer.steps, ..State::default() };
        let outcome = self.unify_parts(found, expected);
        self.solver.state = State { steps: self.solver.state.steps, ..outer };
        outcome
    }

    pub fn can_unify(&mut self, first: Type, second: Type) -> bool {
        let snapshot = self.types.snapshot();
        let outcome = self.unify(first, second);
        self.types.backtrack(snapshot);
        outcome.is_ok()
    }

    /// Takes back whatever `action` does to types if it fails.
    pub fn attempt<T, E>(
        &mut self,
        action: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let snapshot = self.types.snapshot();
        let outcome = action(self);
        match outcome {
            Ok(_) => self.types.commit(snapshot),
            Err(_) => self.types.backtrack(snapshot),
        }
        outcome
    }

    pub(super) fn unify_all(&mut self, found: &[Type], expected: &[Type]) -> Unified {
        let mut pairs = found.iter().zip(expected);
        pairs.try_for_each(|(&found, &expected)| self.unify_parts(found, expected))
    }

    pub(super) fn unify_parts(&mut self, found: Type, expected: Type) -> Unified {
        let (left, right) = (self.types.resolve(found), self.types.resolve(expected));
        if self.are_equated(left, right) {
            return Ok(());
        }
        self.solver.state.steps += 1;
        if self.solver.state.steps > MAX_STEPS {
            return Err(Clash::TooLarge);
        }
        match (self.types.is_variable(left), self.types.is_variable(right)) {
            (_, true) if !self.is_argument_of(right, left) => return self.solve(right, found),
            (true, _) if !self.is_argument_of(left, right) => return self.solve(left, expected),
            _ => {}
        }
        if self.unify_constants(left, right)? {
            return Ok(());
        }
        // Expanding one side may solve variables of the other, through a `constraint`.
        let left_head = self.expand_strictly(left)?;
        let right_head = self.expand_strictly(right)?;
        let left_head = self.expand_strictly(left_head)?;
        let level = self.types.level(left_head).min(self.types.level(right_head));
        let scope = self.types.scope(left_head).max(self.types.scope(right_head));
        self.lower(right, level)?;
        self.lower(left, level)?;
        self.update_scope(right, scope)?;
        self.update_scope(left, scope)?;
        let [left_head, right_head] = [left_head, right_head].map(|it| self.types.resolve(it));
        if self.are_equated(left_head, right_head) {
            return Ok(());
        }
        let found = Operand { given: found, head: left_head };
        self.unify_heads(found, Operand { given: expected, head: right_head })
    }

    /// Links two mentions of one type that has no arguments. Equations are applied from the
    /// youngest, and no further than needed, so that the types depend on as few as they can.
    fn unify_constants(&mut self, mut left: Type, mut right: Type) -> Result<bool, Clash> {
        while let (Shape::Named(path, arguments), Some(other)) =
            (self.types.shape(left), self.types.head(right))
        {
            let (path, is_constant) = (*path, arguments.is_empty());
            if self.types.same(left, right) {
                return Ok(true);
            }
            if path == other
                && is_constant
                && self.known_expansion(left, false).is_none()
                && self.known_expansion(right, false).is_none()
            {
                self.lower_like(right, left)?;
                self.types.link(left, right);
                return Ok(true);
            }
            if self.context.equations.is_empty() {
                break;
            }
            let is_left_later = self.expansion_order(path) > self.expansion_order(other);
            let next = if is_left_later { &mut right } else { &mut left };
            let Some(expansion) = self.expand_once(*next) else { break };
            *next = expansion;
        }
        Ok(false)
    }

    fn unify_heads(&mut self, found: Operand, expected: Operand) -> Unified {
        let (left, right) =
            (self.types.shape(found.head).clone(), self.types.shape(expected.head).clone());
        let different = Clash::Different(found.given, expected.given);
        let in_pattern = self.solver.state.pattern.is_some();
        // Where the parts may lead back here, they must find the two types already equal.
        let merges_first = in_pattern || self.context.flags.allows_recursive_types;
        match (&left, &right) {
            (Shape::Variable(_), _) => return self.solve_expanded(found.head, expected),
            (_, Shape::Variable(_)) => return self.solve_expanded(expected.head, found),
            (Shape::Method(..), Shape::Method(..)) => {
                return self.unify_methods(found.head, expected.head);
            }
            (Shape::Object(..), Shape::Object(..)) => return self.unify_objects(found, expected),
            (Shape::Variant(_), Shape::Variant(_)) => return self.unify_variants(found, expected),
            (Shape::Universal(_), Shape::Universal(_)) => {
                self.match_universals(found.head, expected.head)?;
                self.types.link(found.head, expected.head);
                return Ok(());
            }
            _ if merges_first => self.merge(found, expected),
            _ => {}
        }
        match (left, right) {
            (Shape::Arrow(label, parts), Shape::Arrow(other, others))
                if self.labels_agree(&label, &other)
                    || (in_pattern && may_be_same_label(&label, &other)) =>
            {
                self.unify_all(&parts, &others)?;
                if self.types.is_guess(found.head) != self.types.is_guess(expected.head) {
                    self.types.set_guess(found.head, false);
                    self.types.set_guess(expected.head, false);
                }
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) if parts.len() == others.len() => {
                self.unify_all(&parts, &others)?;
            }
            (Shape::Named(path, parts), Shape::Named(other, others)) if path == other => {
                match in_pattern {
                    true => self.unify_indices(path, &parts, &others, [found, expected])?,
                    false => self.unify_all(&parts, &others)?,
                }
            }
            (Shape::Named(..), _) | (_, Shape::Named(..)) if in_pattern => {
                self.equate(found.head, expected.head)?;
            }
            (Shape::Method(..), Shape::Nil) | (Shape::Nil, Shape::Method(..)) => {
                return self.close_methods(found.head, expected.head);
            }
            (Shape::Nil, Shape::Nil) => {}
            (Shape::Poly(body, variables), Shape::Poly(other, others)) => {
                let compare = |this: &mut Self| this.unify_parts(body, other);
                self.under_binders(body, &variables, other, &others, compare)?;
            }
            (Shape::Package(_), Shape::Package(_)) => self.unify_packages(found, expected)?,
            _ => return Err(different),
        }
        if !merges_first {
            self.merge(found, expected);
        }
        Ok(())
    }

    /// Which of two equal types gives way, and to what. An abbreviation wins, as it reads better.
    pub(super) fn merger(&mut self, found: Operand, expected: Operand) -> (Type, Type) {
        let is_abbreviated = |it: Operand| !self.types.same(it.given, it.head);
        let (loser, winner) = match is_abbreviated(found) && !is_abbreviated(expected) {
            true => (expected, found),
            false => (found, expected),
        };
        let loser = self.types.resolve(loser.head);
        let would_loop = is_abbreviated(winner) && self.is_argument_of(loser, winner.given);
        (loser, if would_loop { winner.head } else { winner.given })
    }

    pub(super) fn merge(&mut self, found: Operand, expected: Operand) {
        if let Some(pattern) = &mut self.solver.state.pattern {
            pattern.note_equal(found.head, expected.head);
        } else if !self.types.same(found.head, expected.head) {
            let (loser, winner) = self.merger(found, expected);
            self.types.link(loser, self.types.resolve(winner));
        }
    }

    fn solve(&mut self, variable: Type, ty: Type) -> Unified {
        if self.solver.state.pattern.is_some() && self.has_free_universals(ty) {
            return self.equate_with_universal(variable, ty);
        }
        let allows_cycles =
            self.solver.state.pattern.as_ref().is_some_and(|it| it.is_counter_example);
        match self.bind(variable, ty) {
            Err(Clash::Infinite(..)) if allows_cycles => Ok(()),
            outcome => outcome,
        }
    }

    fn solve_expanded(&mut self, variable: Type, other: Operand) -> Unified {
        // `'a` equals `'a t` if `t` ignores its argument, or keeps it inside a variant or an object.
        // A type that is still being declared expands to a variable, which would lose the equation.
        let is_inside =
            self.is_argument_of(variable, other.given) && !self.types.is_variable(other.head);
        self.solve(variable, if is_inside { other.head } else { other.given })
    }

    /// Makes the unsolved `variable` stand for `ty`.
    pub fn bind(&mut self, variable: Type, ty: Type) -> Unified {
        self.occurs(variable, ty)?;
        if !self.solver.state.binders.is_empty() {
            self.check_universals(ty)?;
        }
        // A link through a weak variable lets a message show the use that fixed it.
        let ty = self.fixed_weak_variable(ty).unwrap_or(self.types.resolve(ty));
        self.lower_like(ty, variable)?;
        if self.inference.weak.contains(&variable) && self.types.is_variable(ty) {
            self.inference.weak.insert(ty);
        }
        self.types.link_at(variable, ty, self.solver.state.site);
        Ok(())
    }

    /// The variable behind `ty`, if it was too weak to generalise and some use has since fixed it.
    pub fn fixed_weak_variable(&self, ty: Type) -> Option<Type> {
        self.types.solved_variable(ty).filter(|variable| self.inference.weak.contains(variable))
    }

    /// Whether `node` is somewhere among the arguments of the named type `ty`.
    fn is_argument_of(&mut self, node: Type, ty: Type) -> bool {
        let walk = self.types.start_walk();
        self.types.head(ty).is_some() && self.holds(ty, node, walk)
    }

    fn holds(&mut self, ty: Type, node: Type, walk: Walk) -> bool {
        let ty = self.types.resolve(ty);
        ty == node
            || (self.types.level(ty) >= self.types.level(node)
                && self.types.first_visit(walk, ty)
                && self.types.parts(ty).into_iter().any(|part| self.holds(part, node, walk)))
    }

    /// Refuses a `variable` that is part of `ty`, unless an object or a variant lies between.
    pub fn occurs(&mut self, variable: Type, ty: Type) -> Unified {
        let (variable, walk) = (self.types.resolve(variable), self.types.start_walk());
        let is_infinite = !self.context.flags.allows_recursive_types
            && !self.types.same(variable, ty)
            && self.holds(ty, variable, walk)
            && self.is_unguarded(variable, ty, &mut FxHashMap::default());
        if is_infinite { Err(Clash::Infinite(variable, ty)) } else { Ok(()) }
    }

    fn is_unguarded(&mut self, variable: Type, ty: Type, seen: &mut FxHashMap<Type, bool>) -> bool {
        let ty = self.types.resolve(ty);
        if ty == variable || matches!(self.types.shape(ty), Shape::Object(..) | Shape::Variant(_)) {
            return ty == variable;
        }
        if let Some(&answer) = seen.get(&ty) {
            return answer;
        }
        seen.insert(ty, false);
        let mut parts = self.types.parts(ty).into_iter();
        let answer = parts.any(|part| self.is_unguarded(variable, part, seen))
            && self.expand_once(ty).is_none_or(|it| self.is_unguarded(variable, it, seen));
        seen.insert(ty, answer);
        answer
    }

    /// The parameter and the result of `ty`, which must be a function with this first `label`.
    pub fn split_arrow(&mut self, ty: Type, label: &Label) -> Result<(Type, Type), Clash> {
        let head = self.expand_strictly(ty)?;
        if let Shape::Arrow(other, [parameter, result]) = self.types.shape(head)
            && self.labels_agree(other, label)
        {
            return Ok((*parameter, *result));
        }
        let (parameter, result, arrow) = self.at_level(self.types.level(head), |this| {
            let (parameter, result) = (this.fresh_parameter(label), this.fresh_type());
            (parameter, result, this.arrow_type(label.clone(), parameter, result))
        });
        if !self.types.is_variable(head) {
            return Err(Clash::Different(arrow, ty));
        }
        self.types.link(head, arrow);
        Ok((parameter, result))
    }

    pub fn labels_agree(&self, first: &Label, second: &Label) -> bool {
        first == second || (self.context.flags.ignores_labels && may_be_same_label(first, second))
    }

    /// The most general type that a parameter with this `label` can have.
    pub fn fresh_parameter(&mut self, label: &Label) -> Type {
        let ty = self.fresh_type();
        if let Label::Optional(_) = label { self.option_type(ty) } else { ty }
    }
}

/// A program compiled with `-nolabels` could prove two labels equal, unless one is optional.
pub(super) fn may_be_same_label(first: &Label, second: &Label) -> bool {
    first == second || !matches!((first, second), (Label::Optional(_), _) | (_, Label::Optional(_)))
}

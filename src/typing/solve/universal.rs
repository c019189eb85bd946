//! Explicitly polymorphic types, such as the `'a. 'a -> 'a` of a field or a method.
//!
//! Two of them are equal if their variables can be paired off, in the order that they are met. No
//! ordinary variable may come to stand for a type that mentions one of those.
//!
//! ```text
//! 'a 'b. 'a -> 'b   and   'y 'x. 'x -> 'y      are equal: 'a pairs with 'x, and 'b with 'y
//! 'a. 'a -> 'v      and   'x. 'x -> 'x         are not: 'v would take 'x out of its binder
//! ```

use super::{Clash, Copier, Unified};
use crate::typing::checker::Checker;
use crate::typing::types::{GENERIC, Shape, Tag, Type, TypeList, Types};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The variables of two `Poly` types that are being compared, and those that have been paired.
pub struct Binders {
    sides: [TypeList; 2],
    pairs: Vec<[Type; 2]>,
}

/// The body of a `Poly`, while it is copied with other variables.
struct Opening {
    holders: FxHashSet<Type>,
    copies: FxHashMap<Type, Type>,
    is_fixed: bool,
}

impl Types {
    /// The nodes of `root` that mention a universal variable which they do not bind.
    pub fn holders_of_universals(&mut self, root: Type) -> FxHashSet<Type> {
        let nodes = self.reachable(&[root]);
        let parents = self.parents(&nodes);
        let mut holders = FxHashSet::default();
        for &universal in nodes.iter().filter(|&&ty| matches!(self.shape(ty), Shape::Universal(_)))
        {
            let (mut pending, mut seen) = (vec![universal], FxHashSet::default());
            while let Some(ty) = pending.pop() {
                let binds = matches!(self.shape(ty), Shape::Poly(_, variables)
                    if variables.iter().any(|&it| self.same(it, universal)));
                if !binds && seen.insert(ty) {
                    pending.extend(parents.get(&ty).into_iter().flatten());
                }
            }
            holders.extend(seen);
        }
        holders
    }
}

impl Checker<'_> {
    /// Fresh variables for those that `ty` binds, and its body with them. If it `is_fixed`, the body
    /// must be proved for all of them, so a row that ends in one cannot change.
    pub fn instance_poly(&mut self, ty: Type, is_fixed: bool) -> (Vec<Type>, Type) {
        self.open_poly(&mut Copier::instance(self.context.level), ty, is_fixed)
    }

    /// The body of `ty`, with variables that have the names of those that it binds.
    pub fn instance_poly_named(&mut self, ty: Type) -> Type {
        let mut copier = Copier::instance(self.context.level);
        copier.keeps_names = true;
        self.open_poly(&mut copier, ty, false).1
    }

    /// The same, as part of a larger instance.
    pub fn open_poly(
        &mut self,
        copier: &mut Copier,
        ty: Type,
        is_fixed: bool,
    ) -> (Vec<Type>, Type) {
        let (body, universals) = match self.types.shape(ty).clone() {
            Shape::Poly(body, universals) if !universals.is_empty() => (body, universals),
            Shape::Poly(body, _) => return (Vec::new(), self.types.copy(copier, body)),
            _ => return (Vec::new(), self.types.copy(copier, ty)),
        };
        let holders = self.types.holders_of_universals(body);
        let mut opening = Opening { holders, copies: FxHashMap::default(), is_fixed };
        let mut variables = Vec::new();
        for universal in universals {
            let name = match self.types.shape(universal) {
                Shape::Universal(name) if is_fixed || copier.keeps_names => name.clone(),
                _ => None,
            };
            let variable = self.new_type(Shape::Variable(name));
            opening.copies.insert(self.types.resolve(universal), variable);
            variables.push(variable);
        }
        let level = self.context.level;
        (variables, opening.copy(&mut self.types, copier, body, level))
    }

    /// `'a 'b. ty` for those of the generic `variables` that are still variables, and whether all are.
    pub fn polyfy(&mut self, ty: Type, variables: &[Type]) -> (Type, bool) {
        let (mut copier, mut universals) = (Copier::instance(self.context.level), TypeList::new());
        for &variable in variables {
            let variable = self.expand(variable);
            if let Shape::Variable(name) = self.types.shape(variable).clone()
                && self.types.level(variable) == GENERIC
                && !copier.has_copied(variable)
            {
                let universal = self.new_type(Shape::Universal(name));
                copier.replace(variable, universal);
                universals.push(universal);
            }
        }
        let (body, is_complete) =
            (self.types.copy(&mut copier, ty), universals.len() == variables.len());
        (self.new_type(Shape::Poly(body, universals)), is_complete)
    }

    /// Runs `compare` on the bodies of two `Poly` types.
    pub fn under_binders(
        &mut self,
        body: Type,
        variables: &[Type],
        other_body: Type,
        others: &[Type],
        compare: impl FnOnce(&mut Self) -> Unified,
    ) -> Unified {
        if variables.is_empty() && others.is_empty() {
            return compare(self);
        }
        self.check_reentry(variables, other_body, others)?;
        self.check_reentry(others, body, variables)?;
        let sides = [variables, others].map(TypeList::from_slice);
        self.solver.state.binders.push(Binders { sides, pairs: Vec::new() });
        let outcome = compare(self);
        self.solver.state.binders.pop();
        outcome
    }

    /// A cycle can lead back into the binder of `variables`. The other side must then have left
    /// behind those that stood for them the first time.
    fn check_reentry(&mut self, variables: &[Type], body: Type, others: &[Type]) -> Unified {
        let mut family: Vec<Type> = variables.iter().map(|&it| self.types.resolve(it)).collect();
        let mut is_reentry = false;
        for Binders { sides: [first, second], .. } in self.solver.state.binders.iter().rev() {
            for (own, opposite) in [(first, second), (second, first)] {
                if own.iter().any(|&it| family.contains(&self.types.resolve(it))) {
                    family.extend(opposite.iter().map(|&it| self.types.resolve(it)));
                    is_reentry = true;
                }
            }
        }
        if !is_reentry || others.iter().any(|&it| family.contains(&self.types.resolve(it))) {
            return Ok(());
        }
        let free = self.free_universals(body, false);
        match free.into_iter().find(|universal| family.contains(universal)) {
            Some(universal) => Err(Clash::UniversalEscapes(universal)),
            None => Ok(()),
        }
    }

    /// Pairs two universal variables, unless either has another partner.
    pub fn match_universals(&mut self, first: Type, second: Type) -> Unified {
        let (types, different) = (&self.types, Clash::Different(first, second));
        for Binders { sides, pairs } in self.solver.state.binders.iter_mut().rev() {
            let binds = |side: usize, ty| sides[side].iter().any(|&it| types.same(it, ty));
            let pair = match (binds(0, first), binds(1, second), binds(0, second), binds(1, first))
            {
                (true, true, ..) => [first, second],
                (false, false, true, true) => [second, first],
                (false, false, false, false) => continue,
                _ => return Err(different),
            };
            let agreement =
                |known: &[Type; 2]| [0, 1].map(|side| types.same(known[side], pair[side]));
            match pairs.iter().map(agreement).find(|it| it.contains(&true)) {
                None => pairs.push(pair),
                Some([true, true]) => {}
                Some(_) => return Err(different),
            }
            return Ok(());
        }
        Err(different)
    }

    /// Refuses a type that mentions a universal variable which it does not bind.
    pub fn check_universals(&mut self, ty: Type) -> Unified {
        match self.free_universals(ty, false).first() {
            Some(&universal) => Err(Clash::UniversalEscapes(universal)),
            None => Ok(()),
        }
    }

    pub(super) fn has_free_universals(&mut self, ty: Type) -> bool {
        !self.solver.state.binders.is_empty() && self.check_universals(ty).is_err()
    }

    /// Those that `ty` mentions and does not bind, or only those that it surely depends on.
    pub(super) fn free_universals(&mut self, ty: Type, only_injective: bool) -> Vec<Type> {
        // For each node, the variables that were bound on every way to it so far.
        let mut seen = FxHashMap::<Type, TypeList>::default();
        let (mut pending, mut free) = (vec![(ty, TypeList::new())], Vec::new());
        while let Some((ty, mut bound)) = pending.pop() {
            let ty = self.types.resolve(ty);
            if let Some(before) = seen.get(&ty) {
                if before.iter().all(|it| bound.contains(it)) {
                    continue;
                }
                bound.retain(|it| before.contains(it));
            }
            seen.insert(ty, bound.clone());
            let mut parts = self.types.parts(ty);
            match self.types.shape(ty).clone() {
                Shape::Universal(_) if !bound.contains(&ty) => free.push(ty),
                Shape::Poly(_, variables) => {
                    bound.extend(variables.iter().map(|&it| self.types.resolve(it)))
                }
                Shape::Named(path, arguments) if !arguments.is_empty() => {
                    let mut variances = self.variances(path, arguments.len()).into_iter();
                    parts.retain(|_| {
                        variances.next().is_some_and(|it| {
                            if only_injective { it.is_injective() } else { !it.is_unused() }
                        })
                    });
                }
                _ => {}
            }
            pending.extend(parts.into_iter().map(|part| (part, bound.clone())));
        }
        free
    }
}

impl Opening {
    fn copy(&mut self, types: &mut Types, copier: &mut Copier, ty: Type, level: u32) -> Type {
        let node = types.resolve(ty);
        if let Some(&copy) = self.copies.get(&node) {
            return copy;
        }
        if !self.holders.contains(&node) {
            return types.copy(copier, ty);
        }
        let copy = types.add_like(node, level);
        self.copies.insert(node, copy);
        let shape = match types.shape(node).clone() {
            Shape::Variant(_) => {
                let mut row = types.row(node);
                let more = match types.shape(row.more) {
                    Shape::Nil => types.add(Shape::Nil, level),
                    _ => self.copy(types, copier, row.more, level),
                };
                let is_apart = !types.same(more, row.more);
                let stays_fixed = self.is_fixed && types.is_variable(more);
                if let (Some(_), false) = (row.fixed, stays_fixed) {
                    row.fixed = None;
                    for (_, tag) in &mut row.tags {
                        if let Tag::Possible(tag) = tag {
                            tag.is_matched = false;
                        }
                    }
                }
                let copy_part = |types: &mut Types, part| self.copy(types, copier, part, level);
                Shape::Variant(Rc::new(types.rebuild_row(row, more, is_apart, copy_part)))
            }
            shape => shape.map(|part| self.copy(types, copier, part, level)),
        };
        types.set_shape(copy, shape);
        copy
    }
}

//! Unification, which makes two types equal by solving for their variables.

use super::declared::Kind;
use super::types::{Level, Shape, Type, Types};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// Most unifications end within this many steps, and need no memory of the pairs they have seen.
const STEPS_WITHOUT_MEMORY: usize = 32;
/// Abbreviations can describe types that are far too large to compare.
const MAX_STEPS: usize = 1_000_000;

/// Why two types cannot be made equal.
#[derive(Clone, Copy)]
pub enum Clash {
    /// These parts of the first and the second type differ.
    Different(Type, Type),
    /// The variable would contain itself.
    Infinite(Type, Type),
    /// This local type would be seen outside its scope.
    Escape(Type),
    TooLarge,
}

impl Types {
    /// `site` is the place that asks for the two to be equal.
    pub(super) fn unify(&mut self, found: Type, expected: Type, site: Span) -> Result<(), Clash> {
        Unifier::new(self, Some(site)).unify(found, expected)
    }

    /// Whether the two are equal as they stand, with no variable solved.
    pub(super) fn are_identical(&mut self, first: Type, second: Type) -> bool {
        Unifier::new(self, None).unify(first, second).is_ok()
    }

    /// Checks `(e : found :> expected)`, which can only see through private abbreviations.
    pub(super) fn coerce(&mut self, found: Type, expected: Type, site: Span) -> Result<(), Clash> {
        Unifier::new(self, Some(site)).coerce(found, expected)
    }

    /// `ty` with no abbreviation in it at all, unless that is too large.
    fn expand_all(&mut self, ty: Type, done: &mut FxHashMap<Type, Type>) -> Result<Type, Clash> {
        let ty = self.resolve(ty);
        if let Some(&expansion) = done.get(&ty) {
            return Ok(expansion);
        }
        if done.len() > MAX_STEPS {
            return Err(Clash::TooLarge);
        }
        let mut expansion = self.expand(ty);
        let mut shape = self.shape(expansion).clone();
        if !shape.parts().is_empty() {
            for part in shape.parts_mut() {
                *part = self.expand_all(*part, done)?;
            }
            expansion = self.compound(shape);
        }
        done.insert(ty, expansion);
        Ok(expansion)
    }

    /// Lowers `ty` to the `level` of the `variable` that is about to become it.
    fn lower(&mut self, ty: Type, variable: Type, level: Level) -> Result<(), Clash> {
        let ty = self.resolve(ty);
        if self.nodes[ty].level < level || !self.first_visit(ty) {
            return Ok(());
        }
        match &self.nodes[ty].shape {
            _ if ty == variable => return Err(Clash::Infinite(variable, ty)),
            Shape::Rigid(_) if self.nodes[ty].level > level => return Err(Clash::Escape(ty)),
            Shape::Named(id, _) if self.source(*id).scope > level => return Err(Clash::Escape(ty)),
            _ => {}
        }
        for index in 0..self.nodes[ty].shape.parts().len() {
            self.lower(self.nodes[ty].shape.parts()[index], variable, level)?;
        }
        self.nodes[ty].level = level;
        Ok(())
    }
}

struct Unifier<'a> {
    types: &'a mut Types,
    /// Absent when the types are only compared.
    site: Option<Span>,
    steps: usize,
    seen: FxHashSet<(Type, Type)>,
}

impl<'a> Unifier<'a> {
    fn new(types: &'a mut Types, site: Option<Span>) -> Self {
        Self { types, site, steps: 0, seen: FxHashSet::default() }
    }

    fn step(&mut self) -> Result<(), Clash> {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(Clash::TooLarge) } else { Ok(()) }
    }

    fn unify(&mut self, found: Type, expected: Type) -> Result<(), Clash> {
        let (left, right) = (self.types.resolve(found), self.types.resolve(expected));
        self.step()?;
        if left == right || (self.steps > STEPS_WITHOUT_MEMORY && !self.seen.insert((left, right)))
        {
            return Ok(());
        }
        let solves = self.site.is_some();
        match (self.types.shape(left).clone(), self.types.shape(right).clone()) {
            // The name that the programmer chose survives.
            (Shape::Variable(None), Shape::Variable(Some(_))) if solves => self.bind(left, right),
            (_, Shape::Variable(_)) if solves => self.bind(right, found),
            (Shape::Variable(_), _) if solves => self.bind(left, expected),
            (Shape::Arrow(label, parts), Shape::Arrow(other, others)) if label == other => {
                self.unify_all(&parts, &others)
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) if parts.len() == others.len() => {
                self.unify_all(&parts, &others)
            }
            // An abbreviation may ignore its arguments, so these need not be equal.
            (Shape::Named(id, parts), Shape::Named(other, others))
                if id == other
                    && (parts.is_empty() || self.types.source(id).manifest.is_none()) =>
            {
                self.unify_all(&parts, &others)
            }
            _ => match (self.types.expand(left), self.types.expand(right)) {
                expanded if expanded == (left, right) => Err(Clash::Different(found, expected)),
                (left, right) => self.unify(left, right),
            },
        }
    }

    fn unify_all(&mut self, found: &[Type], expected: &[Type]) -> Result<(), Clash> {
        found.iter().zip(expected).try_for_each(|(&found, &expected)| self.unify(found, expected))
    }

    fn bind(&mut self, variable: Type, ty: Type) -> Result<(), Clash> {
        // A link through a weak variable lets a message show the use that fixed it.
        let mut ty = self.types.fixed_weak_variable(ty).unwrap_or(self.types.resolve(ty));
        let level = self.types.level(variable);
        self.types.start_walk();
        if self.types.lower(ty, variable, level).is_err() {
            // The offending part may vanish once the abbreviations are expanded.
            ty = self.types.expand_all(ty, &mut FxHashMap::default())?;
            if ty == variable {
                return Ok(());
            }
            self.types.start_walk();
            self.types.lower(ty, variable, level).map_err(|clash| match clash {
                Clash::Infinite(..) => Clash::Infinite(variable, ty),
                other => other,
            })?;
        }
        self.types.nodes[variable].link.set(Some(ty));
        self.types.nodes[variable].origin = self.site;
        Ok(())
    }

    fn coerce(&mut self, found: Type, expected: Type) -> Result<(), Clash> {
        self.step()?;
        let (left, right) = (self.types.expand(found), self.types.expand(expected));
        match (self.types.shape(left).clone(), self.types.shape(right).clone()) {
            (Shape::Arrow(label, [from, to]), Shape::Arrow(other, [other_from, other_to]))
                if label == other =>
            {
                self.coerce(other_from, from)?;
                self.coerce(to, other_to)
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) if parts.len() == others.len() => {
                parts.iter().zip(&others).try_for_each(|(&part, &other)| self.coerce(part, other))
            }
            (Shape::Named(id, parts), Shape::Named(other, others)) if id == other => {
                let variances = self.types.source(id).variance.clone();
                for ((&part, &other), variance) in parts.iter().zip(&others).zip(variances) {
                    match (variance.positive, variance.negative) {
                        (true, true) => self.unify(part, other)?,
                        (false, true) => self.coerce(other, part)?,
                        (_, false) => self.coerce(part, other)?,
                    }
                }
                Ok(())
            }
            (Shape::Named(id, _), other) if !matches!(other, Shape::Variable(_)) => {
                let Kind::Private(hidden) = self.types.source(id).kind else {
                    return self.unify(found, expected);
                };
                let revealed = self.types.specialise(hidden, left);
                self.coerce(revealed, expected)
            }
            _ => self.unify(found, expected),
        }
    }
}

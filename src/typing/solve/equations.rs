//! What the pattern of a GADT's constructor shows about abstract types.
//!
//! ```text
//! let f (type a) (t : a term) (x : a) = match t with Int _ -> x + 1
//! ```
//!
//! Unifying `int term` with `a term` adds the equation `a = int`, which holds in that case alone. A
//! type that needed it is marked with the case's level as its scope, and so cannot leave the case:
//! outside, it would be unclear whether it is `a` or `int` (Garrigue and Rémy, "Ambivalent types for
//! principal type inference with GADTs", 2013).

use super::unify::Operand;
use super::{Clash, Unified};
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::declared::{Equation, Nature, TypeDeclaration};
use crate::typing::types::{Fixed, GENERIC, GROUND, Level, Path, PathKind, Row, Shape, Type};
use rustc_hash::FxHashSet;
use smol_str::format_smolstr;

pub struct PatternMode {
    /// The level of the case.
    scope: Level,
    span: Span,
    /// False inside an argument that its type may ignore, where equality proves nothing.
    can_equate: bool,
    /// Whether nothing has been compared yet, so that the type is the GADT itself.
    is_outermost: bool,
    /// Whether the pattern is one that a match may lack. That could have a cyclic type.
    pub is_counter_example: bool,
    /// Types that are equal only in this case cannot be linked, so they are listed.
    equal: FxHashSet<(Type, Type)>,
}

impl PatternMode {
    pub fn note_equal(&mut self, first: Type, second: Type) {
        self.equal.insert((first.min(second), first.max(second)));
    }
}

impl Checker<'_> {
    /// Unifies the type of a constructor's pattern with what it matches, adding equations.
    pub fn unify_pattern(
        &mut self,
        found: Type,
        expected: Type,
        scope: Level,
        span: Span,
        is_counter_example: bool,
    ) -> Unified {
        let equal = FxHashSet::default();
        let mode = PatternMode {
            scope,
            span,
            can_equate: true,
            is_outermost: true,
            is_counter_example,
            equal,
        };
        let outer = self.solver.state.pattern.replace(mode);
        let outcome = self.unify_at(found, expected, span);
        self.solver.state.pattern = outer;
        outcome
    }

    fn pattern_mode(&mut self) -> &mut PatternMode {
        self.solver.state.pattern.as_mut().expect("a pattern is being unified")
    }

    /// Whether two representatives are known to be equal.
    pub(super) fn are_equated(&self, first: Type, second: Type) -> bool {
        let pair = (first.min(second), first.max(second));
        first == second
            || self.solver.state.pattern.as_ref().is_some_and(|it| it.equal.contains(&pair))
    }

    /// Of two named types, the one with the lower number is expanded first.
    pub(super) fn expansion_order(&mut self, path: Path) -> Level {
        match self.context.equations.get(&path).copied() {
            Some(equation) => equation.scope,
            None if self.type_declaration(path).is_some_and(|it| it.manifest.is_some()) => GROUND,
            None => GENERIC,
        }
    }

    /// Unifies the arguments of two mentions of `path`, in a pattern.
    pub(super) fn unify_indices(
        &mut self,
        path: Path,
        found: &[Type],
        expected: &[Type],
        operands: [Operand; 2],
    ) -> Unified {
        let is_outermost = std::mem::take(&mut self.pattern_mode().is_outermost);
        if !self.pattern_mode().can_equate
            || is_outermost
            || self.is_own(path)
            || operands.iter().any(|it| self.concrete_declaration(it.given).is_some())
        {
            return self.unify_all(found, expected);
        }
        let variances = self.variances(path, found.len());
        for ((&argument, &other), variance) in found.iter().zip(expected).zip(variances) {
            if variance.is_injective() {
                self.unify_parts(argument, other)?;
                continue;
            }
            self.pattern_mode().can_equate = false;
            let outcome = self.attempt(|this| this.unify_parts(argument, other));
            self.pattern_mode().can_equate = true;
            if outcome.is_err() {
                self.reify(argument)?;
                self.reify(other)?;
            }
        }
        Ok(())
    }

    /// Whether `path` is predefined or declared in a structure around this place.
    fn is_own(&self, path: Path) -> bool {
        match self.types.path_kind(path) {
            PathKind::Id(_) => true,
            PathKind::Inline(owner, _) => self.is_own(*owner),
            PathKind::Dot(..) | PathKind::Apply(..) => false,
        }
    }

    /// Whether no signature can be hiding what the type really is.
    pub(super) fn is_distinct(&self, path: Path, declaration: &TypeDeclaration) -> bool {
        self.is_own(path) && declaration.nature == Nature::Declared
    }

    /// The path of `ty`, if it is an abstract type that an equation can define.
    fn definable(&mut self, ty: Type) -> Option<Path> {
        let path = self.types.head(ty)?;
        let declaration = self.type_declaration(path)?;
        let is_unknown = declaration.is_abstract()
            && declaration.parameters.is_empty()
            && declaration.manifest.is_none()
            && !declaration.is_private
            && !self.context.equations.contains_key(&path);
        (is_unknown && !self.is_distinct(path, &declaration)).then_some(path)
    }

    /// Handles two types that differ at their heads, of which at least one is named.
    pub(super) fn equate(&mut self, found: Type, expected: Type) -> Unified {
        if !self.pattern_mode().can_equate {
            return self.assume_equal(found, expected);
        }
        let (path, ty) = match (self.definable(found), self.definable(expected)) {
            (Some(path), Some(other))
                if self.types.path_scope(path) <= self.types.path_scope(other) =>
            {
                (other, found)
            }
            (Some(path), _) => (path, expected),
            (None, Some(path)) => (path, found),
            (None, None) => return self.assume_equal(found, expected),
        };
        self.reify(ty)?;
        let scope = self.pattern_mode().scope;
        self.add_equation(path, ty, scope)
    }

    /// Lets `path` stand for `ty` from the level `scope` on, unless that makes no sense.
    pub fn add_equation(&mut self, path: Path, ty: Type, scope: Level) -> Unified {
        if self.has_free_universals(ty) {
            return self.refuse_injective_universals(ty);
        }
        if !self.leads_to(ty, path, false, &mut FxHashSet::default()) {
            let equation =
                Equation { ty: self.duplicate(ty), scope: scope.max(self.types.path_scope(path)) };
            self.context.equations.insert_mut(path, equation);
            self.types.epoch += 1;
        }
        Ok(())
    }

    /// Accepts two types that might be equal, though nothing is learnt from it.
    pub(super) fn assume_equal(&mut self, found: Type, expected: Type) -> Unified {
        self.reify(found)?;
        self.reify(expected)?;
        if self.pattern_mode().can_equate && !self.are_compatible(found, expected) {
            return Err(Clash::Different(found, expected));
        }
        Ok(())
    }

    pub(super) fn equate_with_universal(&mut self, variable: Type, ty: Type) -> Unified {
        self.reify(variable)?;
        self.reify(ty)?;
        if self.pattern_mode().can_equate { self.refuse_injective_universals(ty) } else { Ok(()) }
    }

    fn refuse_injective_universals(&mut self, ty: Type) -> Unified {
        let universal = self.free_universals(ty, true).first().copied();
        universal.map_or(Ok(()), |universal| Err(Clash::UniversalEscapes(universal)))
    }

    /// Whether expanding `ty` could reach `path`, other than safely inside a row.
    fn leads_to(
        &mut self,
        ty: Type,
        path: Path,
        is_strict: bool,
        seen: &mut FxHashSet<Type>,
    ) -> bool {
        if !seen.insert(self.types.resolve(ty)) {
            return false;
        }
        match self.types.shape(ty).clone() {
            Shape::Named(other, _) if other == path => true,
            Shape::Named(other, arguments) => {
                if let Some(expansion) = self.expand_private_once(ty) {
                    return self.leads_to(expansion, path, is_strict, seen);
                }
                let parameters = self.type_declaration(other).map(|it| it.parameters.clone());
                arguments.iter().zip(parameters.unwrap_or_default()).any(
                    |(&argument, parameter)| {
                        let is_strict = is_strict || !self.types.is_variable(parameter);
                        self.leads_to(argument, path, is_strict, seen)
                    },
                )
            }
            Shape::Object(..) | Shape::Variant(_) if !is_strict => false,
            _ => self.types.parts(ty).into_iter().any(|part| self.leads_to(part, path, true, seen)),
        }
    }

    /// Replaces each variable of `ty` with a new existential type, since an equation has none.
    pub(super) fn reify(&mut self, ty: Type) -> Unified {
        let variables = self.types.free_variables(&[ty]);
        let mut rows = Vec::new();
        for node in self.types.reachable(&[ty]) {
            if let Shape::Variant(_) = self.types.shape(node) {
                rows.push(self.types.row(node));
            }
        }
        let (scope, span) = (self.pattern_mode().scope, self.pattern_mode().span);
        for variable in variables {
            let name = match self.types.shape(variable) {
                Shape::Variable(Some(name)) => format_smolstr!("$'{name}"),
                _ => Name::new_static("$"),
            };
            let (path, level) = (
                self.new_local_type(&name, span, scope, Nature::Existential(None)),
                self.types.level(variable),
            );
            let existential = self.types.add(Shape::Named(path, Default::default()), level);
            let solution = match rows.iter().find(|row| row.more == variable && row.fixed.is_none())
            {
                Some(row) => {
                    let fixed = Some(Fixed::Reified);
                    self.types.variant(
                        Row { tags: Vec::new(), more: existential, fixed, ..row.clone() },
                        level,
                    )
                }
                None => existential,
            };
            self.types.link(variable, solution);
            if level < scope {
                return Err(Clash::Escape(existential));
            }
        }
        Ok(())
    }
}

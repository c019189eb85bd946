//! Whether any value of a type looks like an example, given what GADTs rule out.
//!
//! ```text
//! type _ t = Int : int t | Bool : bool t
//! let f : int t -> _ = function Int -> 1      `Bool` is missed, but is no `int t`
//! let g : char t -> _ = function _ -> .       `_` is split into `Int | Bool`, and neither will do
//! ```
//!
//! The example is checked from left to right like a pattern, since the equations of one part hold
//! in the next. A choice that leads to a clash is taken back.

use super::example::{Example, Step};
use super::matrix::Head;
use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::declared::Kind;
use crate::typing::descriptions::Variant;
use crate::typing::solve::Copier;
use crate::typing::types::{Shape, Type};
use std::rc::Rc;

/// How far OCaml splits a wildcard: through this many types with one form, or one type with several.
pub const SPLITS: usize = 5;

/// The most constructors that are tried for one example.
const MAX_ATTEMPTS: usize = 20_000;

/// A part of the value that is still to be checked.
#[derive(Clone, Copy)]
struct Goal {
    ty: Type,
    /// Whether the example's next step describes it. If not, it is a wildcard.
    is_described: bool,
    splits: usize,
}

struct Search<'a, 'c> {
    checker: &'a mut Checker<'c>,
    steps: Vec<Step>,
    span: Span,
    attempts: usize,
}

impl Checker<'_> {
    /// `example`, with its choices made so that it has the type `ty`, if they can be.
    pub(super) fn inhabitant(
        &mut self,
        example: Example,
        ty: Type,
        splits: usize,
        span: Span,
    ) -> Option<Example> {
        self.deeper(|this| {
            // An equation may not touch anything that is older than it.
            let mut copier = Copier::duplicate();
            for variable in this.types.free_variables(&[ty]) {
                copier.replace(variable, this.fresh_type());
            }
            let ty = this.types.copy(&mut copier, ty);
            let goal = Goal { ty: this.instance(ty), is_described: true, splits };
            let mut search = Search { checker: this, steps: example.0, span, attempts: 0 };
            search.try_out(|search| search.solve(0, vec![goal])).then_some(Example(search.steps))
        })
    }
}

impl Search<'_, '_> {
    /// Runs `search`, and forgets what it learnt about types.
    fn try_out(&mut self, search: impl FnOnce(&mut Self) -> bool) -> bool {
        self.attempts += 1;
        let (snapshot, equations) =
            (self.checker.types.snapshot(), self.checker.context.equations.clone());
        let is_found = self.attempts <= MAX_ATTEMPTS && search(self);
        self.checker.types.backtrack(snapshot);
        self.checker.context.equations = equations;
        is_found
    }

    /// `next` is the position of the next step. The first of the `goals` is last.
    fn solve(&mut self, mut next: usize, mut goals: Vec<Goal>) -> bool {
        while let Some(goal) = goals.pop() {
            let step = if goal.is_described { self.steps[next].clone() } else { Step::Any };
            next += usize::from(goal.is_described);
            let wildcard = Goal { is_described: false, ..goal };
            let parts = match step {
                Step::Into(head) => self.parts(&head, goal),
                Step::OneOf(heads) => {
                    let chosen = heads.iter().find(|head| {
                        self.try_out(|this| {
                            this.parts(head, wildcard)
                                .is_some_and(|it| this.go_on(next, &goals, it))
                        })
                    });
                    if let Some(head) = chosen {
                        self.steps[next - 1] = Step::OneOf([head.clone()].into());
                    }
                    return chosen.is_some();
                }
                Step::Any if goal.splits == 0 => continue,
                Step::Any => match self.constructors_to_try(goal.ty) {
                    Some(variants) => {
                        let cost = if variants.len() == 1 { 1 } else { SPLITS };
                        let part = Goal { splits: goal.splits.saturating_sub(cost), ..wildcard };
                        return variants.iter().any(|variant| {
                            self.try_out(|this| {
                                let types = this.arguments(variant, goal.ty);
                                types.is_some_and(|types| {
                                    this.go_on(next, &goals, part.for_each(types))
                                })
                            })
                        });
                    }
                    None => {
                        let types = self.components(goal.ty).unwrap_or_default();
                        Some(Goal { splits: goal.splits - 1, ..wildcard }.for_each(types))
                    }
                },
            };
            let Some(parts) = parts else { return false };
            goals.extend(parts.into_iter().rev());
        }
        true
    }

    fn go_on(&mut self, next: usize, goals: &[Goal], first: Vec<Goal>) -> bool {
        self.solve(next, goals.iter().copied().chain(first.into_iter().rev()).collect())
    }

    /// Those of a type that may turn out to have no values.
    fn constructors_to_try(&mut self, ty: Type) -> Option<Rc<[Rc<Variant>]>> {
        let (path, declaration) = self.checker.concrete_declaration(ty)?;
        let Kind::Variant(all) = &declaration.kind else { return None };
        let is_worthwhile = all.len() <= 1 || all.iter().all(|it| it.result.is_some());
        is_worthwhile.then(|| self.checker.variants_of(path))
    }

    /// The goals inside a value with this `head`, or `None` if it cannot have the goal's type.
    fn parts(&mut self, head: &Head, goal: Goal) -> Option<Vec<Goal>> {
        let (arity, ty) = (head.arity(self.checker), self.checker.expand(goal.ty));
        let types = match (head, self.checker.concrete_declaration(ty)) {
            (Head::Constructor(id), Some((path, declaration)))
                if matches!(declaration.kind, Kind::Variant(_)) =>
            {
                let name = self.checker.core_types().constructors[*id].name.clone();
                let variants = self.checker.variants_of(path);
                self.arguments(variants.iter().find(|it| it.name == name)?, ty)?
            }
            (Head::Constructor(id), None)
                if matches!(self.checker.types.shape(ty), Shape::Variant(_)) =>
            {
                let row = self.checker.types.row(ty);
                row.tag(&self.checker.tag_name(*id))
                    .map_or(Vec::new(), |tag| tag.arguments().into())
            }
            (Head::Array(_) | Head::Lazy, _) => self.checker.types.parts(ty).repeat(arity),
            _ => self.components(ty).unwrap_or_default(),
        };
        let types = match types.len() == arity {
            true => types,
            false => (0..arity).map(|_| self.checker.fresh_type()).collect(),
        };
        // Forcing a lazy value may never end, so it exists even if its type is empty.
        let splits = if matches!(head, Head::Lazy) { 0 } else { goal.splits };
        Some(Goal { splits, ..goal }.for_each(types))
    }

    /// The types of the fields of `variant`, or `None` if it cannot build a `ty`.
    fn arguments(&mut self, variant: &Variant, ty: Type) -> Option<Vec<Type>> {
        let mut types =
            self.checker.instances(&[&variant.arguments[..], &[variant.result]].concat());
        let (result, scope) = (types.pop()?, self.checker.context.level);
        self.checker.unify_pattern(result, ty, scope, self.span, true).ok()?;
        if variant.inline_record.is_some() { self.components(types[0]) } else { Some(types) }
    }

    /// The types of the parts of a tuple or a record.
    fn components(&mut self, ty: Type) -> Option<Vec<Type>> {
        if let Shape::Tuple(parts) = self.checker.expanded_shape(ty) {
            return Some(parts.into_vec());
        }
        let (path, _) = self.checker.concrete_declaration(ty)?;
        let record = self.checker.record_of(path)?;
        let (result, types) = self.checker.record_instance(&record);
        self.checker.unify(result, ty).ok()?;
        Some(types.into_iter().map(|field| self.checker.instance_poly(field, false).1).collect())
    }
}

impl Goal {
    fn for_each(self, types: Vec<Type>) -> Vec<Goal> {
        types.into_iter().map(|ty| Goal { ty, ..self }).collect()
    }
}

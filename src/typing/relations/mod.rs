//! Relations between types that, unlike unification, leave at least one side as it is.
//!
//! | Relation | Example | Asked by |
//! | --- | --- | --- |
//! | Equal | `'a -> 'b` and `'x -> 'y`, if variables may be renamed | A `type` in a signature |
//! | More general | `'a -> 'a` than `int -> int` | A `val` in a signature |
//! | Subtype | `< x : int; y : int >` of `< x : int >` | `(e :> t)` |
//!
//! The first two walk both types in step, and differ only at variables and rows. A pair that is met
//! again is assumed to be related, which is how a cycle ends.

mod coercion;
mod enlarge;
mod rows;
mod subtype;

use super::checker::Checker;
use super::solve::{Clash, Copier, MAX_STEPS, Unified};
use super::types::{GENERIC, Level, Shape, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// The level of a variable that stands for any type, and so must not be solved.
pub const RIGID: Level = GENERIC - 1;

enum Relation {
    /// The variables of the first type may be solved.
    MoreGeneral,
    Equal,
    /// Equal but for the names of variables. The partner of each is noted, for either side.
    Alike([FxHashMap<Type, Type>; 2]),
}

struct Comparison {
    relation: Relation,
    assumed: FxHashSet<(Type, Type)>,
}

impl Checker<'_> {
    /// Whether the lists are equal or, with `rename`, can be made so by renaming variables.
    pub fn are_equal(&mut self, first: &[Type], second: &[Type], rename: bool) -> bool {
        if first.len() != second.len() {
            return false;
        }
        let relation = if rename { Relation::Alike(Default::default()) } else { Relation::Equal };
        first.iter().zip(second).all(|(&one, &other)| self.types.same(one, other))
            || Comparison::new(relation).relate_all(self, first, second).is_ok()
    }

    /// Whether a value of the scheme `general` has the scheme `specific` too. That may decide the
    /// weak variables of `general`.
    pub fn is_more_general(&mut self, general: Type, specific: Type) -> Unified {
        let mut copier = Copier::instance(RIGID);
        copier.keeps_names = true;
        let subject = self.types.copy(&mut copier, specific);
        let pattern = self.generic_instance(general);
        self.attempt(|this| this.instantiates_to(pattern, subject))
    }

    /// Solves the variables of `pattern` so that it becomes `subject`, whose own are [`RIGID`].
    pub fn instantiates_to(&mut self, pattern: Type, subject: Type) -> Unified {
        Comparison::new(Relation::MoreGeneral).relate(self, pattern, subject)
    }

    /// Whether generic `arguments` fit a declaration's `parameters` just as they are.
    pub fn meets_constraints(&mut self, arguments: &[Type], parameters: &[Type]) -> bool {
        let [arguments, parameters] = [arguments, parameters]
            .map(|types| self.types.add(Shape::Tuple(types.into()), GENERIC));
        self.is_more_general(parameters, arguments).is_ok()
    }
}

impl Comparison {
    fn new(relation: Relation) -> Self {
        Self { relation, assumed: FxHashSet::default() }
    }

    fn relate_all(&mut self, checker: &mut Checker, first: &[Type], second: &[Type]) -> Unified {
        first.iter().zip(second).try_for_each(|(&one, &other)| self.relate(checker, one, other))
    }

    /// Under a renaming, one variable on both sides need not be its own partner.
    fn is_trivial(&self, checker: &Checker, first: Type, second: Type) -> bool {
        !matches!(self.relation, Relation::Alike(_)) && checker.types.same(first, second)
    }

    fn can_solve(&self, checker: &Checker, ty: Type) -> bool {
        matches!(self.relation, Relation::MoreGeneral)
            && checker.types.is_variable(ty)
            && checker.types.level(ty) != RIGID
    }

    fn relate(&mut self, checker: &mut Checker, first: Type, second: Type) -> Unified {
        if self.is_trivial(checker, first, second) {
            return Ok(());
        }
        if have_common_name(checker, first, second) {
            return Ok(());
        }
        let left = checker.expand(first);
        if self.can_solve(checker, left) && solve(checker, left, second).is_ok() {
            return Ok(());
        }
        let right = checker.expand(second);
        if self.is_trivial(checker, left, right) || !self.assumed.insert((left, right)) {
            return Ok(());
        }
        if self.assumed.len() > MAX_STEPS {
            return Err(Clash::TooLarge);
        }
        if self.can_solve(checker, left) {
            return solve(checker, left, right);
        }
        self.relate_heads(checker, left, right).unwrap_or(Err(Clash::Different(first, second)))
    }

    /// `None` if the two differ at the top.
    fn relate_heads(&mut self, checker: &mut Checker, left: Type, right: Type) -> Option<Unified> {
        Some(match (checker.types.shape(left).clone(), checker.types.shape(right).clone()) {
            (Shape::Variable(_), Shape::Variable(_)) if self.pair(left, right) => Ok(()),
            (Shape::Arrow(label, parts), Shape::Arrow(other, others))
                if checker.labels_agree(&label, &other) =>
            {
                self.relate_all(checker, &parts, &others)
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) if parts.len() == others.len() => {
                self.relate_all(checker, &parts, &others)
            }
            (Shape::Named(path, parts), Shape::Named(other, others)) if path == other => {
                self.relate_all(checker, &parts, &others)
            }
            (Shape::Package(package), Shape::Package(other)) => {
                let (level, other_level) = (checker.types.level(left), checker.types.level(right));
                let mut relate =
                    |checker: &mut Checker, one, other| self.relate(checker, one, other);
                checker.match_packages(&package, &other, level, other_level, &mut relate)
            }
            (Shape::Variant(_), Shape::Variant(_)) => self.relate_variants(checker, left, right),
            (Shape::Object(..), Shape::Object(..)) | (Shape::Method(..), Shape::Method(..)) => {
                self.relate_objects(checker, left, right)
            }
            (Shape::Nil, Shape::Nil) => Ok(()),
            (Shape::Poly(body, variables), Shape::Poly(other, others)) => {
                let relate = |checker: &mut Checker| self.relate(checker, body, other);
                checker.under_binders(body, &variables, other, &others, relate)
            }
            (Shape::Universal(_), Shape::Universal(_)) => checker.match_universals(left, right),
            _ => return None,
        })
    }

    /// Makes two variables partners, if the relation allows it and neither has another.
    fn pair(&mut self, left: Type, right: Type) -> bool {
        let Relation::Alike([forward, backward]) = &mut self.relation else { return false };
        *forward.entry(left).or_insert(right) == right
            && *backward.entry(right).or_insert(left) == left
    }
}

/// Whether two types with no arguments abbreviate one name. The younger is expanded first, so that
/// neighbours in a long chain of abbreviations meet at once.
fn have_common_name(checker: &mut Checker, first: Type, second: Type) -> bool {
    let mut pair = [first, second];
    loop {
        let ages = pair.map(|ty| match checker.types.shape(ty) {
            Shape::Named(path, arguments) if arguments.is_empty() => {
                Some((checker.types.path_scope(*path), *path))
            }
            _ => None,
        });
        let [Some(age), Some(other_age)] = ages else { return false };
        if age == other_age {
            return true;
        }
        let younger = &mut pair[usize::from(age < other_age)];
        let Some(expansion) = checker.expand_once(*younger) else { return false };
        *younger = expansion;
    }
}

/// A weak variable is one type, so it cannot stand for every type that a rigid one may be.
fn solve(checker: &mut Checker, variable: Type, ty: Type) -> Unified {
    let is_rigid =
        |checker: &Checker, it| checker.types.is_variable(it) && checker.types.level(it) >= RIGID;
    if checker.types.level(variable) < RIGID
        && checker.types.reachable(&[ty]).into_iter().any(|it| is_rigid(checker, it))
    {
        return Err(Clash::Different(variable, ty));
    }
    checker.attempt(|checker| checker.bind(variable, ty))
}

//! Subtyping. An object may forget methods, a variant may gain tags, and a private abbreviation may
//! be revealed, wherever variance allows.
//!
//! Where one side is a variable, or no rule applies, the two must be equal. Those equations are
//! gathered first and solved afterwards, so that the outcome does not depend on their order.
//!
//! ```text
//! < x : 'a > -> [ `A ]   :>   < x : int; y : int > -> [ `A | `B ]      if 'a = int
//! ```

use crate::typing::checker::Checker;
use crate::typing::solve::{Clash, MAX_STEPS, Side, Unified, merge_methods, merge_tags};
use crate::typing::types::{GENERIC, Package, Path, Row, Shape, Tag, Type, TypeList};
use rustc_hash::FxHashSet;

/// What must hold for one type to be a subtype of another.
pub(super) enum Condition {
    Equal(Type, Type),
    /// Conditions on the bodies of two polymorphic types.
    Under([(Type, TypeList); 2], Vec<Condition>),
    Never(Clash),
}

#[derive(Default)]
struct Subtyping {
    assumed: FxHashSet<(Type, Type)>,
    conditions: Vec<Condition>,
}

impl Checker<'_> {
    pub fn subtype(&mut self, lower: Type, upper: Type) -> Unified {
        let conditions = self.subtype_conditions(lower, upper);
        self.enforce(conditions)
    }

    pub(super) fn subtype_conditions(&mut self, lower: Type, upper: Type) -> Vec<Condition> {
        let mut subtyping = Subtyping::default();
        subtyping.require(self, lower, upper);
        subtyping.conditions
    }

    pub(super) fn enforce(&mut self, conditions: Vec<Condition>) -> Unified {
        conditions.into_iter().try_for_each(|condition| match condition {
            Condition::Equal(first, second) => self.unify(first, second),
            Condition::Under([(body, variables), (other, others)], inner) => {
                self.under_binders(body, &variables, other, &others, |this| this.enforce(inner))
            }
            Condition::Never(clash) => Err(clash),
        })
    }

    /// What `ty` abbreviates, unless it is a class whose type is still being found.
    pub(super) fn expand_settled(&mut self, ty: Type) -> Option<Type> {
        let path = self.types.head(ty)?;
        let manifest = self.type_declaration(path)?.manifest;
        let is_settled = manifest.is_none_or(|it| self.types.level(it) == GENERIC);
        if is_settled { self.expand_once(ty) } else { None }
    }
}

impl Subtyping {
    fn require(&mut self, checker: &mut Checker, lower: Type, upper: Type) {
        let (lower, upper) = (checker.types.resolve(lower), checker.types.resolve(upper));
        if lower == upper || !self.assumed.insert((lower, upper)) {
            return;
        }
        if self.assumed.len() > MAX_STEPS {
            self.conditions.push(Condition::Never(Clash::TooLarge));
        } else if !self.decompose(checker, lower, upper) {
            self.conditions.push(Condition::Equal(lower, upper));
        }
    }

    /// Applies the rule for these two types, if there is one.
    fn decompose(&mut self, checker: &mut Checker, lower: Type, upper: Type) -> bool {
        let shapes = (checker.types.shape(lower).clone(), checker.types.shape(upper).clone());
        match &shapes {
            (Shape::Variable(_), _) | (_, Shape::Variable(_)) => return false,
            (Shape::Named(path, none), Shape::Named(other, _))
                if path == other && none.is_empty() =>
            {
                return true;
            }
            _ => {}
        }
        if let Some(expansion) = checker.expand_settled(lower) {
            self.require(checker, expansion, upper);
            return true;
        }
        if let Some(expansion) = checker.expand_settled(upper) {
            self.require(checker, lower, expansion);
            return true;
        }
        match shapes {
            (Shape::Arrow(label, [from, to]), Shape::Arrow(other, [other_from, other_to]))
                if checker.labels_agree(&label, &other) =>
            {
                self.require(checker, other_from, from);
                self.require(checker, to, other_to);
            }
            (Shape::Tuple(parts), Shape::Tuple(others)) if parts.len() == others.len() => {
                parts
                    .iter()
                    .zip(others)
                    .for_each(|(&part, other)| self.require(checker, part, other));
            }
            (Shape::Named(path, parts), Shape::Named(other, others)) if path == other => {
                self.arguments(checker, path, &parts, &others);
            }
            (Shape::Named(path, _), _) => {
                let is_private = checker.type_declaration(path).is_some_and(|it| it.is_private);
                match is_private.then(|| checker.expand_private_once(lower)).flatten() {
                    Some(revealed) => self.require(checker, revealed, upper),
                    None => return false,
                }
            }
            (Shape::Object(..), Shape::Object(..)) => return self.objects(checker, lower, upper),
            (Shape::Variant(_), Shape::Variant(_)) => {
                let (row, other) = (checker.types.row(lower), checker.types.row(upper));
                let Some(pairs) = variant_parts(checker, &row, &other) else { return false };
                pairs.into_iter().for_each(|(part, other)| self.require(checker, part, other));
            }
            (Shape::Poly(body, variables), Shape::Poly(other, none)) if none.is_empty() => {
                let body =
                    if variables.is_empty() { body } else { checker.instance_poly(lower, false).1 };
                self.require(checker, body, other);
            }
            (Shape::Poly(body, variables), Shape::Poly(other, others)) => {
                let outer = std::mem::take(&mut self.conditions);
                self.require(checker, body, other);
                let inner = std::mem::replace(&mut self.conditions, outer);
                self.conditions.push(Condition::Under([(body, variables), (other, others)], inner));
            }
            (Shape::Package(package), Shape::Package(other)) => {
                return self.packages(checker, &package, &other).is_some();
            }
            _ => return false,
        }
        true
    }

    fn arguments(&mut self, checker: &mut Checker, path: Path, lower: &[Type], upper: &[Type]) {
        let variances = checker.variances(path, lower.len());
        for ((&lower, &upper), variance) in lower.iter().zip(upper).zip(variances) {
            match (variance.may_be_positive(), variance.may_be_negative()) {
                (true, true) => self.conditions.push(Condition::Equal(lower, upper)),
                (true, false) => self.require(checker, lower, upper),
                (false, true) => self.require(checker, upper, lower),
                (false, false) => {}
            }
        }
    }

    fn objects(&mut self, checker: &mut Checker, lower: Type, upper: Type) -> bool {
        let ((methods, end), (others, other_end)) =
            (checker.types.methods(lower), checker.types.methods(upper));
        if checker.types.is_variable(end) && checker.types.is_variable(other_end) {
            return false;
        }
        let (forgotten, missing, both) = merge_methods(methods, others);
        if !matches!(checker.types.shape(other_end), Shape::Nil) {
            let rest = checker.types.method_chain(&forgotten, end, checker.types.level(lower));
            self.require(checker, rest, other_end);
        }
        if let Some(method) = missing.first() {
            let (more, level) = (checker.fresh_type(), checker.context.level);
            self.conditions.push(match checker.types.is_variable(end) {
                true => Condition::Equal(end, checker.types.method_chain(&missing, more, level)),
                false => Condition::Never(Clash::MissingMethod(Side::Found, method.name.clone())),
            });
        }
        both.into_iter().for_each(|(method, other)| self.require(checker, method.ty, other.ty));
        true
    }

    /// A package may forget constraints, and have a signature that matches the other's.
    fn packages(&mut self, checker: &mut Checker, lower: &Package, upper: &Package) -> Option<()> {
        let (mut pairs, level) = (Vec::new(), checker.context.level);
        for (name, wanted) in &upper.constraints {
            pairs.push((checker.type_in_package(lower, name, level)?, *wanted));
        }
        for (name, given) in &lower.constraints {
            pairs
                .extend(checker.type_in_package(upper, name, level).map(|wanted| (*given, wanted)));
        }
        if checker.normalise_module_type(lower.path) != checker.normalise_module_type(upper.path) {
            let snapshot = checker.types.snapshot();
            let is_included =
                pairs.iter().all(|&(given, wanted)| checker.unify(given, wanted).is_ok())
                    && checker.package_includes(lower, upper);
            checker.types.backtrack(snapshot);
            is_included.then_some(())?;
        }
        self.conditions
            .extend(pairs.into_iter().map(|(given, wanted)| Condition::Equal(given, wanted)));
        Some(())
    }
}

/// The parts that must be subtypes, or `None` if the two variants can only be equal.
fn variant_parts(checker: &Checker, lower: &Row, upper: &Row) -> Option<Vec<(Type, Type)>> {
    let (only_lower, only_upper, both) = merge_tags(lower, upper);
    let are_absent = |tags: &[(_, Tag)], is_closed: bool| {
        tags.iter().all(|(_, tag)| is_closed && matches!(tag, Tag::Absent))
    };
    let is_covered = are_absent(&only_lower, upper.is_closed);
    let mut pairs = Vec::new();
    let is_universal = match (checker.types.shape(lower.more), checker.types.shape(upper.more)) {
        (Shape::Named(path, _), Shape::Named(other, _)) if path == other => {
            return Some(vec![(lower.more, upper.more)]);
        }
        (Shape::Universal(_), Shape::Universal(_)) => {
            let is_alike =
                lower.is_closed == upper.is_closed && are_absent(&only_upper, lower.is_closed);
            (is_alike && is_covered).then(|| pairs.push((lower.more, upper.more)))?;
            true
        }
        (Shape::Universal(_), _) | (_, Shape::Universal(_)) => return None,
        _ => (lower.is_closed && is_covered).then_some(false)?,
    };
    for (_, tag, other) in both {
        let (is_constant, is_other_constant) = match (&tag, &other) {
            (Tag::Absent, Tag::Absent) => continue,
            (Tag::Absent, _) if !is_universal => continue,
            (Tag::Present(one), Tag::Present(other)) => (one.is_none(), other.is_none()),
            (Tag::Possible(one), Tag::Present(other)) if !is_universal => {
                (one.is_constant, other.is_none())
            }
            (Tag::Possible(one), Tag::Possible(other))
                if is_universal
                    && [one, other]
                        .iter()
                        .all(|it| it.arguments.len() + usize::from(it.is_constant) == 1) =>
            {
                (one.is_constant, other.is_constant)
            }
            _ => return None,
        };
        (is_constant == is_other_constant).then_some(())?;
        pairs.extend(tag.arguments().first().copied().zip(other.arguments().first().copied()));
    }
    Some(pairs)
}

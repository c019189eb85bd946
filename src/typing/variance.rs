//! Variance, and the relaxed value restriction that rests on it.
//!
//! `let l = List.rev []` may be polymorphic although it is computed, since nothing can ever put a
//! value into an `'a list`. `let r = ref []` may not. See Garrigue, "Relaxing the value
//! restriction" (2004).

use super::declared::{Kind, Record};
use super::types::{DeclarationId, GENERIC, GROUND, Level, Shape, Type, Types};
use rustc_hash::FxHashSet;

/// How a type uses one of its parts.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Variance {
    /// Values of that part can come out.
    pub positive: bool,
    /// Values of that part can go in.
    pub negative: bool,
}

impl Variance {
    pub const COVARIANT: Self = Self { positive: true, negative: false };
    pub const CONTRAVARIANT: Self = Self { positive: false, negative: true };
    pub const INVARIANT: Self = Self { positive: true, negative: true };

    fn join(self, other: Self) -> Self {
        Self { positive: self.positive | other.positive, negative: self.negative | other.negative }
    }

    /// The variance of a place that is `inner` within a place that is `self`.
    fn compose(self, inner: Self) -> Self {
        Self {
            positive: (self.positive && inner.positive) || (self.negative && inner.negative),
            negative: (self.positive && inner.negative) || (self.negative && inner.positive),
        }
    }

    pub fn allows(self, other: Self) -> bool {
        self.join(other) == self
    }
}

impl Types {
    /// Keeps at `level` each variable of `ty` that values can go into, so it is not generalised.
    pub(super) fn restrict(&mut self, ty: Type, level: Level) {
        for (variable, variance) in self.occurrences(vec![(ty, Variance::COVARIANT)], level) {
            if variance.negative && self.nodes[variable].level != GENERIC {
                self.nodes[variable].level = level;
            }
        }
    }

    /// Infers the variance of declarations that may mention one another.
    pub(super) fn infer_variance(&mut self, group: &[DeclarationId]) {
        let mut defined: Vec<_> = group.iter().map(|&id| (id, self.contents(id))).collect();
        defined.retain(|(id, contents)| contents.is_some() && self.source(*id).arity > 0);
        for (id, _) in &defined {
            self.source_mut(*id).variance.fill(Variance::default());
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (id, contents) in &defined {
                let parameters = self.written_parameters(*id);
                for (variable, found) in
                    self.occurrences(contents.clone().unwrap_or_default(), GROUND)
                {
                    if let Some(index) = parameters.iter().position(|&other| other == variable) {
                        let known = &mut self.source_mut(*id).variance[index];
                        has_changed |= !known.allows(found);
                        *known = known.join(found);
                    }
                }
            }
        }
    }

    /// The types that a declaration is made of, unless they are unknown.
    fn contents(&self, id: DeclarationId) -> Option<Vec<(Type, Variance)>> {
        let fields = |record: &Record| {
            record.fields.values().map(|field| (field.ty, field.is_mutable)).collect::<Vec<_>>()
        };
        let parts = match &self.source(id).kind {
            Kind::Abstract | Kind::Extensible => vec![(self.source(id).manifest?, false)],
            Kind::Private(hidden) => vec![(*hidden, false)],
            Kind::Record(record) => fields(record),
            Kind::Variant(variants) => (variants.values())
                .flat_map(|variant| match &variant.inline_record {
                    Some(record) => fields(record),
                    None => variant.arguments.iter().map(|&ty| (ty, false)).collect(),
                })
                .collect(),
        };
        // A polymorphic value is copied for each of its types, so no field of it may change.
        let negative = parts.iter().any(|&(_, is_mutable)| is_mutable);
        Some(parts.into_iter().map(|(ty, _)| (ty, Variance { positive: true, negative })).collect())
    }

    /// Each way that a variable deeper than `level` occurs in the `pending` types.
    fn occurrences(
        &self,
        mut pending: Vec<(Type, Variance)>,
        level: Level,
    ) -> Vec<(Type, Variance)> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some((ty, outer)) = pending.pop() {
            let ty = self.resolve(ty);
            if self.nodes[ty].level <= level || !seen.insert((ty, outer)) {
                continue;
            }
            match &self.nodes[ty].shape {
                Shape::Variable(_) | Shape::Rigid(_) => found.push((ty, outer)),
                Shape::Arrow(_, [parameter, result]) => {
                    // Unlike a declaration, the value restriction never forgives a second reversal.
                    let inner = outer.compose(Variance::CONTRAVARIANT);
                    let inner = if level == GROUND { inner } else { Variance::INVARIANT };
                    pending.extend([(*parameter, inner), (*result, outer)]);
                }
                Shape::Tuple(parts) => pending.extend(parts.iter().map(|&part| (part, outer))),
                Shape::Named(id, arguments) => {
                    let declared = self.source(*id).variance.iter().copied();
                    let inner = declared.chain(std::iter::repeat(Variance::INVARIANT));
                    let composed = inner.map(|inner| outer.compose(inner));
                    pending.extend(arguments.iter().copied().zip(composed));
                }
            }
        }
        found
    }
}

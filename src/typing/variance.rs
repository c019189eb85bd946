//! How a type uses one of its parts. `declaration/variances.rs` infers it for each parameter.
//!
//! A signature can hide how a type uses its parameter, so two things are kept: the directions in
//! which it may be used, and those in which it is known to be.

/// The ways in which values pass through a place.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Directions {
    /// They can come out.
    positive: bool,
    /// They can go in.
    negative: bool,
}

impl Directions {
    const NONE: Self = Self { positive: false, negative: false };
    const POSITIVE: Self = Self { positive: true, negative: false };
    const NEGATIVE: Self = Self { positive: false, negative: true };
    const BOTH: Self = Self { positive: true, negative: true };

    fn join(self, other: Self) -> Self {
        Self { positive: self.positive | other.positive, negative: self.negative | other.negative }
    }

    fn compose(self, inner: Self) -> Self {
        Self {
            positive: (self.positive && inner.positive) || (self.negative && inner.negative),
            negative: (self.positive && inner.negative) || (self.negative && inner.positive),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variance {
    possible: Directions,
    certain: Directions,
    /// It is to the left of some arrow, so the relaxed value restriction does not generalise it.
    is_weak: bool,
    /// If two such types are equal, so are these parts.
    is_injective: bool,
}

impl Variance {
    pub const UNUSED: Self = Self::at_most(false, false);
    pub const UNKNOWN: Self = Self::at_most(true, true);
    pub const COVARIANT: Self = Self::exactly(Directions::POSITIVE);
    pub const INVARIANT: Self = Self::exactly(Directions::BOTH);

    pub const fn at_most(positive: bool, negative: bool) -> Self {
        let possible = Directions { positive, negative };
        Self { possible, certain: Directions::NONE, is_weak: negative, is_injective: false }
    }

    const fn exactly(ways: Directions) -> Self {
        Self { possible: ways, certain: ways, is_weak: ways.negative, is_injective: true }
    }

    pub fn may_be_positive(self) -> bool {
        self.possible.positive
    }

    pub fn may_be_negative(self) -> bool {
        self.possible.negative
    }

    pub fn is_weak(self) -> bool {
        self.is_weak
    }

    pub fn is_injective(self) -> bool {
        self.is_injective
    }

    pub fn is_unused(self) -> bool {
        self == Self::UNUSED
    }

    pub fn injective(self) -> Self {
        Self { is_injective: true, ..self }
    }

    /// All that is left if the use may not happen at all.
    pub fn uncertain(self) -> Self {
        Self { certain: Directions::NONE, is_injective: false, ..self }
    }

    /// The same, now certain.
    pub fn assured(self) -> Self {
        Self::exactly(self.possible)
    }

    /// A declared type forgives two reversals, as in `K of (('a -> unit) -> unit)`.
    pub fn strengthened(self) -> Self {
        Self { is_weak: self.possible.negative, ..self }
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            possible: self.possible.join(other.possible),
            certain: self.certain.join(other.certain),
            is_weak: self.is_weak || other.is_weak,
            is_injective: self.is_injective || other.is_injective,
        }
    }

    /// The variance of a place that is `inner` within a place that is `self`.
    pub fn compose(self, inner: Self) -> Self {
        if self == Self::INVARIANT && inner.is_injective {
            return self;
        }
        Self {
            possible: self.possible.compose(inner.possible),
            certain: self.certain.compose(inner.certain),
            is_weak: (self.is_weak && !inner.is_unused()) || (inner.is_weak && !self.is_unused()),
            is_injective: self.is_injective && inner.is_injective,
        }
    }

    /// The variance of the parameter of a function that is at this place.
    pub fn reversed(self) -> Self {
        let possible = self.possible.compose(Directions::NEGATIVE);
        let certain = self.certain.compose(Directions::NEGATIVE);
        Self { possible, certain, is_weak: self.is_weak || possible.negative, ..self }
    }

    /// Whether `other` goes in no direction that this one excludes.
    pub fn allows(self, other: Self) -> bool {
        self.possible.join(other.possible) == self.possible
    }

    /// Whether this one is certain to go in each direction that `other` may.
    pub fn covers(self, other: Self) -> bool {
        self.certain.join(other.possible) == self.certain
    }

    /// Whether all that is certain of `other` is certain of this one.
    pub fn assures(self, other: Self) -> bool {
        self.certain.join(other.certain) == self.certain && self.is_injective >= other.is_injective
    }
}

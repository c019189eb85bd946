//! What one attempt at specialisation teaches the next.
//!
//! The first attempt assumes the cheapest of everything, and for most programs it is the only one.
//! Where an assumption fails, the plan drops it and the program is copied again.
//!
//! ```text
//! let a = List.rev [1.5]                 first:   both call one `rev<float>`, so `a` is uniform too
//! let b = Box (List.rev [2.5])           second:  each call has its own copy, and only `b` is
//! ```

use crate::core::{Binding, VariableId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Plan {
    /// Whether no function is copied for its types, and every structured value is uniform.
    pub is_uniform: bool,
    /// Whether generic `compare` and `hash` need their views, or the library its uniform branches.
    pub has_uniform_values: bool,
    /// Whether the members of every first-class module are found by name.
    pub packs_by_name: bool,
    /// Whether methods are plain uniform closures, which any label may be used to call.
    pub has_bare_methods: bool,
    /// Whether classes are left to be built when the program runs.
    pub builds_classes_late: bool,
    /// The definitions of which each call gets an instance of its own. They are chosen only once.
    unshared: Option<FxHashSet<*const Binding>>,
}

/// The definition that each instance of a polymorphic function is a copy of.
pub type Origins = Vec<(VariableId, *const Binding)>;

/// What making the instances found out.
pub struct Report {
    pub origins: Origins,
    pub has_abstract_packages: bool,
    pub has_computed_labels: bool,
    pub has_late_classes: bool,
}

/// What their flow classes did.
pub struct Findings {
    /// Whether some part of a variable's value has lost the layout of its type.
    pub is_slowed: IndexVec<VariableId, bool>,
    pub inspects_uniform_values: bool,
}

/// Returns whether the setting is new.
fn switch_on(setting: &mut bool, is_needed: bool) -> bool {
    is_needed && !std::mem::replace(setting, true)
}

impl Plan {
    pub fn uniform() -> Self {
        Self {
            is_uniform: true,
            has_uniform_values: true,
            packs_by_name: false,
            has_bare_methods: true,
            builds_classes_late: true,
            unshared: Some(FxHashSet::default()),
        }
    }

    /// A later phrase may unpack a module behind an abstract signature.
    pub fn for_phrase() -> Self {
        Self { packs_by_name: true, ..Self::uniform() }
    }

    /// Returns whether another attempt is needed.
    pub fn improve(&mut self, report: Report, findings: &Findings) -> bool {
        let needs_views = switch_on(&mut self.has_uniform_values, findings.inspects_uniform_values);
        // Each of these changes how values flow, so this attempt cannot tell what to unshare.
        switch_on(&mut self.packs_by_name, report.has_abstract_packages)
            || switch_on(&mut self.has_bare_methods, report.has_computed_labels)
            || switch_on(&mut self.builds_classes_late, report.has_late_classes)
            || self.unshare_slowed(report.origins, findings)
            || needs_views
    }

    /// Callers that share an instance share its classes. So where one of them has made a class
    /// uniform or given it an identity, each gets a copy, and the others keep their layouts.
    fn unshare_slowed(&mut self, origins: Origins, findings: &Findings) -> bool {
        if self.unshared.is_some() {
            return false;
        }
        let slowed = origins.into_iter().filter(|&(instance, _)| findings.is_slowed[instance]);
        let definitions = slowed.map(|(_, definition)| definition).collect();
        !self.unshared.insert(definitions).is_empty()
    }

    pub fn is_unshared(&self, binding: &Binding) -> bool {
        self.unshared.as_ref().is_some_and(|it| it.contains(&std::ptr::from_ref(binding)))
    }
}

//! Remembers where each class became uniform, for `--explain`.

use super::{Class, Graph, UNIFORM};
use crate::core::VariableId;
use crate::source::Span;
use rustc_hash::FxHashMap;

/// A variable that is stored as OCaml stores it.
pub struct UniformVariable {
    pub variable: VariableId,
    pub span: Span,
    /// `None` if its type has no other layout.
    pub cause: Option<Cause>,
}

/// Neither place is known if the cause is one of the demands.
#[derive(Clone, Copy, Default)]
pub struct Cause {
    /// Where the class met a uniform value.
    pub meeting: Option<Span>,
    /// Where the first of a chain of such meetings was.
    pub origin: Option<Span>,
}

#[derive(Default)]
pub struct Causes {
    /// The code that is being read.
    pub place: Option<Span>,
    /// Where each variable is bound.
    pub bindings: Vec<(VariableId, Span)>,
    /// By the last root that each class had of its own.
    pub of_roots: FxHashMap<Class, Cause>,
}

impl Graph {
    /// The cause for classes that become uniform now, since they meet `others`.
    pub(super) fn cause_of_meeting(&mut self, others: &[Class]) -> Cause {
        let earlier = others.iter().find_map(|&other| self.cause(other)?.origin);
        Cause { meeting: self.causes.place, origin: earlier.or(self.causes.place) }
    }

    fn cause(&mut self, class: Class) -> Option<Cause> {
        let root = self.own_root(class);
        self.causes.of_roots.get(&root).copied()
    }

    pub(super) fn uniform_variables(&mut self) -> Vec<UniformVariable> {
        let bindings = std::mem::take(&mut self.causes.bindings).into_iter();
        let uniform = bindings.filter_map(|(variable, span)| {
            let class = self.variables[variable];
            let is_uniform = !self.is_uniform && self.find(class) == UNIFORM;
            is_uniform.then(|| UniformVariable { variable, span, cause: self.cause(class) })
        });
        uniform.collect()
    }
}

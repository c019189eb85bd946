//! Works out the variance, immediacy and separability of types that may mention one another.
//!
//! Each starts from the least that it could be, and is raised until nothing changes.
//!
//! ```text
//! type 'a tree = Node of 'a forest      unused, and in the second round covariant
//! and 'a forest = ('a * 'a tree) list   covariant in the first round
//! ```

use super::Member;
use super::variances::marks;
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::{Separability, TypeDeclaration};
use crate::typing::errors::Result;
use crate::typing::signatures::Meaning;
use crate::typing::types::Id;
use crate::typing::variance::Variance;

impl Checker<'_> {
    pub(super) fn infer_properties(&mut self, group: &mut [Member]) -> Result<()> {
        for Member { declaration, .. } in group.iter_mut() {
            declaration.variance.fill(Variance::UNUSED);
            declaration.separability.fill(Separability::Independent);
        }
        self.define_group(group);
        // Sweeping back and forth settles a long chain at once, whichever way it is written.
        let mut order: Vec<usize> = (0..group.len()).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &index in &order {
                has_changed |= self.update_properties(&mut group[index])?;
            }
            order.reverse();
        }
        for member in group.iter() {
            if !self.is_trusted(member) {
                self.check_variance(&member.declaration, &member.marks, member.span)?;
            }
        }
        Ok(())
    }

    /// The library's marks are believed: a lazy value is mutable, but nothing can be put into it.
    fn is_trusted(&self, member: &Member) -> bool {
        self.is_library(member.span)
            && member.marks.iter().all(|mark| !mark.variance.allows(Variance::UNKNOWN))
    }

    /// Returns whether anything changed.
    fn update_properties(&mut self, member: &mut Member) -> Result<bool> {
        let mut variance = match self.is_trusted(member) && !member.declaration.is_abstract() {
            true => member.marks.iter().map(|mark| mark.variance.assured()).collect(),
            false => self.variance_of(&member.declaration, &member.marks),
        };
        let declaration = &mut member.declaration;
        for (new, &old) in variance.iter_mut().zip(&declaration.variance) {
            *new = new.join(old);
        }
        let immediacy = self.immediacy_of(declaration);
        let separability = self.separability_of(declaration, member.span)?;
        let is_settled = variance == declaration.variance
            && immediacy == declaration.immediacy
            && separability == declaration.separability;
        if !is_settled {
            *declaration =
                TypeDeclaration { variance, immediacy, separability, ..declaration.clone() };
            self.define_type(member.id, declaration.clone());
        }
        Ok(!is_settled)
    }

    /// Infers and checks the variance of the types of some classes, which are defined already.
    pub fn infer_variances(&mut self, types: &[(Id, &[ast::TypeParameter], Span)]) -> Result<()> {
        let mut group = Vec::new();
        for &(id, parameters, span) in types {
            if let Some(Meaning::Type(declaration)) = &self.types.ids[id].meaning {
                let declaration = TypeDeclaration::clone(declaration);
                group.push(Member { id, declaration, marks: marks(parameters), span });
            }
        }
        self.infer_properties(&mut group)
    }
}

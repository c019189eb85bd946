//! Comparing the types of first-class modules.

use super::unify::Operand;
use super::{Clash, Unified};
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::types::{GENERIC, Level, Package, Shape, Type};
use std::rc::Rc;

impl Checker<'_> {
    pub(super) fn unify_packages(&mut self, found: Operand, expected: Operand) -> Unified {
        let (Shape::Package(package), Shape::Package(other)) =
            (self.types.shape(found.head).clone(), self.types.shape(expected.head).clone())
        else {
            unreachable!("both are packages")
        };
        let (level, other_level) = (self.types.level(found.head), self.types.level(expected.head));
        if self.relate_packages((&package, level), (&other, other_level), &mut Self::unify_parts)? {
            Ok(())
        } else if self.solver.state.pattern.is_some() {
            // The two module types may be equal where this one was made.
            self.reify(found.head)?;
            self.reify(expected.head)
        } else {
            Err(Clash::Different(found.given, expected.given))
        }
    }

    /// Requires the same module type, and types that are the same by the `relation`.
    pub fn match_packages(
        &mut self,
        first: &Package,
        second: &Package,
        first_level: Level,
        second_level: Level,
        relation: &mut dyn FnMut(&mut Self, Type, Type) -> Unified,
    ) -> Unified {
        if self.relate_packages((first, first_level), (second, second_level), relation)? {
            return Ok(());
        }
        let [first, second] =
            [first, second].map(|it| self.types.add(Shape::Package(Rc::new(it.clone())), GENERIC));
        Err(Clash::Different(first, second))
    }

    /// False if the module types differ.
    fn relate_packages(
        &mut self,
        (first, first_level): (&Package, Level),
        (second, second_level): (&Package, Level),
        relation: &mut dyn FnMut(&mut Self, Type, Type) -> Unified,
    ) -> Result<bool, Clash> {
        let mut names: Vec<&Name> =
            first.constraints.iter().chain(&second.constraints).map(|(name, _)| name).collect();
        names.sort();
        names.dedup();
        for name in names {
            let Some(ty) = self.type_in_package(first, name, first_level) else { return Ok(false) };
            let Some(other) = self.type_in_package(second, name, second_level) else {
                return Ok(false);
            };
            relation(self, ty, other)?;
        }
        Ok(self.normalise_module_type(first.path) == self.normalise_module_type(second.path)
            || (self.package_includes(first, second) && self.package_includes(second, first)))
    }

    /// What `package` says that its type `name` is, by a constraint or in its signature.
    pub fn type_in_package(
        &mut self,
        package: &Package,
        name: &Name,
        level: Level,
    ) -> Option<Type> {
        if let Some((_, ty)) = package.constraints.iter().find(|(other, _)| other == name) {
            return Some(*ty);
        }
        let manifest = self.package_type_member(package.path, name)?;
        Some(self.at_level(level, |this| this.instance(manifest)))
    }
}

//! An `.mli` file with no `.ml` file.
//!
//! Its types and module types are complete without one. It may declare values and functors too, but
//! then, as under ocamlopt, a program that takes anything from it when it runs cannot be built.

use super::code::{Code, Pending};
use crate::source::Span;
use crate::typing::Unit;
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Grouping, Item, Meaning, ModuleType};
use crate::typing::types::Id;

impl Checker<'_> {
    pub(super) fn lone_interface(&mut self, id: Id, unit: &Unit) -> Result<(Code, ModuleType)> {
        let interface = self.interface(unit.implementation)?;
        // It is listed only to be checked.
        if self.modules.units.listed.contains(unit) {
            self.modules.units.implementations.push(interface.clone());
            return Ok((Code::empty(), interface));
        }
        let mut lacking = Vec::new();
        let code = self.implied_module(&interface, &mut lacking);
        self.modules.units.unimplemented.extend(lacking.first().map(|&item| (id, item)));
        Ok((code, interface))
    }

    /// Fails if running code may not use the file of the module `id`.
    pub(super) fn require_implementation(&self, id: Id) -> Result<()> {
        let units = &self.modules.units;
        let Some(&item) = units.unimplemented.get(&id) else { return Ok(()) };
        let (_, mention) = units.files[&id];
        Err(ModuleProblem::NoImplementation(self.types.ids[id].name.clone(), item).at(mention))
    }

    /// The module that has the types of `module_type`, and nothing else. The places of the other
    /// items are added to `lacking`.
    fn implied_module(
        &mut self,
        module_type: &ModuleType,
        lacking: &mut Vec<Option<Span>>,
    ) -> Code {
        if let ModuleType::Functor(parameter, result) = self.unfold(module_type) {
            lacking.push(parameter.and_then(|id| self.types.ids[id].span));
            let parameter = parameter.unwrap_or_else(|| self.types.global_id(""));
            let body = self.implied_copy(&result, lacking);
            return Code::Functor(self.core_module(parameter), body.into());
        }
        let Some(contents) = self.contents(module_type) else {
            lacking.push(None);
            return Code::empty();
        };
        let mut statements = Vec::new();
        let declared: Vec<_> = contents.signature.ids().map(|id| (id, Grouping::Alone)).collect();
        self.declare_in_core(&declared, &mut statements);
        for item in self.stored_items(&contents.signature).0 {
            match item.id().filter(|&id| matches!(self.types.defined(id), Meaning::Module(_))) {
                Some(id) => {
                    let code = self.implied_copy(&self.types.module_type(id), lacking);
                    statements.push(Pending::Module(self.core_module(id), code));
                }
                None => lacking.push(item.span(&self.types)),
            }
        }
        let is_extension = |id| matches!(self.types.defined(id), Meaning::Extension(_));
        let items = contents.signature.items.iter();
        let items: Vec<Item> =
            items.filter(|it| !it.id().is_some_and(is_extension)).cloned().collect();
        self.structure_code(statements, &items, &NameMap::default())
    }

    /// Two modules may have one signature, but not the same declarations.
    fn implied_copy(&mut self, module_type: &ModuleType, lacking: &mut Vec<Option<Span>>) -> Code {
        let (unfolded, renaming) = (self.unfold(module_type), self.renaming());
        let copy = renaming.module_type(&mut self.types, &unfolded);
        self.implied_module(&copy, lacking)
    }
}

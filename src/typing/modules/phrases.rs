//! The toplevel's one structure, which never ends, and the files that its phrases name.

use super::Modules;
use super::code::finish_all;
use super::expression::Setting;
use crate::core::Statement;
use crate::syntax::ast;
use crate::typing::Unit;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::infer::Enclosing;
use crate::typing::signatures::{Item, ModuleType};
use crate::typing::types::{Id, OUTERMOST, Path};

impl Modules {
    /// Drops what an error left half done.
    pub fn recover(&mut self) {
        self.units.in_progress.clear();
        self.weak.clear();
        self.needed = None;
    }
}

impl Checker<'_> {
    /// Returns the scope of the first phrase.
    pub fn start_toplevel(&mut self, unit: &Unit) -> Result<Env> {
        self.modules.units.listed = vec![unit.clone()];
        self.load_prelude()?;
        self.context.flags = unit.flags.clone();
        self.context.runtime_path = Some(Default::default());
        self.starting_env(unit.implementation)
    }

    /// The scope after `items`, what they define, and their code.
    pub fn more_items(
        &mut self,
        env: &Env,
        items: &[ast::Item],
    ) -> Result<(Env, Vec<Item>, Vec<Statement>)> {
        let input = &self.sources.file(self.modules.units.start().file).name;
        self.context.enclosing = Enclosing::phrase(input.into(), items.into()).into();
        let check = |this: &mut Self| this.structure_items(env, items, Setting::default());
        let structure = self.confining(OUTERMOST, check)?;
        self.modules.weak.clear();
        Ok((structure.env, structure.items.visible(), finish_all(structure.statements)))
    }

    /// The files that have been checked since the last time, and their code.
    pub fn take_files(&mut self) -> (Vec<Id>, Vec<Statement>) {
        let mut files = self.force_checked_members();
        files.append(&mut self.modules.units.finished);
        (files, self.take_statements())
    }

    /// Their code has failed, so the next mention of one checks it again.
    pub fn forget_files(&mut self, files: &[Id]) {
        for &file in files {
            self.types.ids[file].meaning = None;
            self.types.epoch += 1;
            self.descriptions = Default::default();
            self.modules.forget();
        }
    }

    /// Reads the file that `module` is, if it is one.
    pub fn read_module(&mut self, module: Path, mention: &ast::Path) -> Result<()> {
        self.load_type(&ModuleType::Alias(module), mention.span()).map(drop)
    }
}

//! Checking each file in turn, and making one program of the results.

use super::checker::Checker;
use super::errors::Result;
use super::print::signature::print_signature;
use super::signatures::Meaning;
use super::{Checked, Unit};
use crate::core::{Program, VariableId};

/// The module whose hooks the compiler may call in any program.
const EXIT_MODULE: &str = "Mlc_exit";

impl Checker<'_> {
    /// Returns the signatures of `units`, if they are asked for.
    pub fn check_units(&mut self, units: &[Unit]) -> Result<String> {
        let outcome = self.check_all(units);
        self.or_earlier_failure(outcome)
    }

    fn check_all(&mut self, units: &[Unit]) -> Result<String> {
        self.check_listed(units)?;
        self.settle_program(VariableId::new(0))?;
        let mut signatures = String::new();
        if self.options.print_signatures {
            for module_type in self.modules.units.implementations.clone() {
                signatures += &print_signature(self, &module_type)?;
            }
        }
        Ok(signatures)
    }

    /// Does what had to wait until all was checked, which is the variables from `first` on.
    pub fn settle_program(&mut self, first: VariableId) -> Result<()> {
        self.settle_warnings();
        let implied = self.settle_inference()?;
        self.modules.library.extend(implied);
        self.forget_sizes();
        for variable in self.variables.indices().skip(first.index()) {
            self.check_size(self.variables[variable].ty, self.binders[variable])?;
        }
        self.library_unit(&EXIT_MODULE.into(), self.modules.units.start())?;
        self.force_required()?;
        self.load_support_for_stubs()
    }

    pub fn finish(mut self, signatures: String) -> Checked {
        let mut program = Program { statements: self.take_statements(), ..Program::default() };
        self.export_into(&mut program);
        Checked { program, warnings: self.take_warnings(), signatures, externals: self.externals }
    }

    /// Brings `program` up to date with all that has been checked, but for the user's statements.
    pub fn export_into(&mut self, program: &mut Program) {
        for (name, id) in self.predefined.ids.clone() {
            let path = self.types.id_path(id);
            match self.types.defined(id) {
                Meaning::Type(_) => {
                    _ = program.predefined_types.insert(name, self.core_declaration(id))
                }
                _ => _ = program.predefined_exceptions.insert(name, self.core_extension(path)),
            }
        }
        program.sent_labels.clone_from(&self.classes.sent_labels);
        program.library = self.library_statements();
        program.hooks.clone_from(&self.modules.library.hooks);
        program.views.clone_from(&self.modules.library.views);
        self.export_types(program);
    }
}

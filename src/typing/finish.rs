//! Checking each file in turn, and making one program of the results.

use super::checker::Checker;
use super::errors::Result;
use super::print::signature::print_signature;
use super::signatures::Meaning;
use super::{Checked, Unit};
use crate::core::Program;
use rustc_hash::FxHashMap;

/// The modules whose hooks the compiler may call in any program.
const ALWAYS_LOADED: [&str; 1] = ["Mlc_exit"];

impl Checker<'_> {
    /// Returns the signatures of `units`, if they are asked for.
    pub fn check_units(&mut self, units: &[Unit]) -> Result<String> {
        let outcome = self.check_all(units);
        self.or_earlier_failure(outcome)
    }

    fn check_all(&mut self, units: &[Unit]) -> Result<String> {
        self.check_listed(units)?;
        let mut signatures = String::new();
        self.settle_warnings();
        let implied = self.settle_inference()?;
        self.modules.library.extend(implied);
        self.forget_sizes();
        for variable in self.variables.indices() {
            self.check_size(self.variables[variable].ty, self.binders[variable])?;
        }
        if self.options.print_signatures {
            for module_type in self.modules.units.implementations.clone() {
                signatures += &print_signature(self, &module_type)?;
            }
        }
        for name in ALWAYS_LOADED {
            self.library_unit(&name.into(), self.modules.units.start())?;
        }
        self.force_required()?;
        self.load_support_for_stubs()?;
        Ok(signatures)
    }

    pub fn finish(mut self, signatures: String) -> Checked {
        let (mut predefined_types, mut predefined_exceptions) =
            (FxHashMap::default(), FxHashMap::default());
        for (name, id) in self.predefined.ids.clone() {
            let path = self.types.id_path(id);
            match self.types.defined(id) {
                Meaning::Type(_) => predefined_types.extend([(name, self.core_declaration(id))]),
                _ => predefined_exceptions.extend([(name, self.core_extension(path))]),
            }
        }
        let warnings = self.take_warnings();
        let (library, statements) = self.take_statements();
        let (types, modules) = self.export_types();
        let program = Program {
            types,
            variables: self.variables,
            modules,
            library,
            statements,
            predefined_exceptions,
            predefined_types,
            sent_labels: self.classes.sent_labels,
            hooks: self.modules.library.hooks,
            views: self.modules.library.views,
        };
        Checked { program, warnings, signatures, externals: self.externals }
    }
}

//! Checking each file in turn, and making one program of the results.

use super::checker::Checker;
use super::env::Entry;
use super::errors::Result;
use super::infer::late::{Settled, replace_in_statements};
use super::modules::deferred::Output;

use super::tree::{Expr, Program};
use super::types::{GENERIC, Types};
use super::{Checked, Unit, exhaustiveness, let_rec, print};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use rustc_hash::FxHashSet;

/// What is known only once every file has been checked.
pub struct Ending {
    finish: Expr,
    uncaught: Expr,
    map_lazy: Option<Expr>,
    late_uses: Settled,
    signatures: String,
}

impl Checker<'_> {
    pub fn check_units(&mut self, units: &[Unit]) -> Result<Ending> {
        let span = Span::start_of(units[0].implementation);
        self.load_prelude(span)?;
        self.units.listed = units.to_vec();
        for unit in units {
            self.user_unit(unit, Span::start_of(unit.implementation))?;
        }
        let finish = self.library_expr("Mlc_exit", "finish", span)?;
        let uncaught = self.library_expr("Mlc_exit", "uncaught", span)?;
        let has_lazy = self.units.has_loaded("Mlc_lazy");
        let map_lazy =
            has_lazy.then(|| self.library_expr("Mlc_lazy", "map_val", span)).transpose()?;
        while let Some(deferred) = self.units.unchecked.pop() {
            self.force(&deferred, 0)?;
        }
        let mut signatures = String::new();
        let mut late_uses = self.settle_late_uses()?;
        self.types.forget_sizes();
        for variable in self.variables.indices() {
            self.check_size(self.variables[variable].ty, self.binders[variable])?;
        }
        if self.options.print_signatures {
            for unit in units {
                let module = self.units.unsealed[&unit.implementation].clone();
                signatures += &print::signature::print_signature(self, &unit.name, &module)?;
            }
            late_uses.extend(self.settle_late_uses()?);
        }
        Ok(Ending { finish, uncaught, map_lazy, late_uses, signatures })
    }

    pub fn finish(mut self, ending: Ending) -> std::result::Result<Checked, Diagnostic> {
        let Ending { finish, uncaught, map_lazy, mut late_uses, signatures } = ending;
        let exceptions = self.predefined.items.items().filter_map(|(name, entry)| match entry {
            Entry::Constructor(variant) if variant.is_extension => {
                Some((name.clone(), variant.id.get()))
            }
            _ => None,
        });
        separate_parameters(&mut self.types);
        let mut program = Program {
            predefined_exceptions: exceptions.collect(),
            types: self.types,
            variables: self.variables,
            library: self.library,
            statements: self.units.outputs.into_iter().flat_map(Output::finish).collect(),
            finish,
            uncaught,
            map_lazy,
        };
        let_rec::check(&program, self.sources)?;
        self.warnings.extend(exhaustiveness::check(&program, self.sources));
        self.warnings.sort_by_key(|warning| (warning.place().file, warning.place().start));
        replace_in_statements(&mut program.library, &mut late_uses);
        replace_in_statements(&mut program.statements, &mut late_uses);
        Ok(Checked { program, warnings: self.warnings, signatures, externals: self.externals })
    }
}

/// The `a` of `(type a)` is a hidden parameter of the types declared under it. If it has since
/// been solved, their definitions mention the solution, and the parameter is only a filler.
fn separate_parameters(types: &mut Types) {
    for id in types.declarations.indices() {
        let mut seen = FxHashSet::default();
        for index in types.source(id).arity..types.declarations[id].parameters.len() {
            let parameter = types.resolve(types.declarations[id].parameters[index]);
            let is_free = types.is_unknown(parameter) && seen.insert(parameter);
            types.declarations[id].parameters[index] =
                if is_free { parameter } else { types.variable(GENERIC) };
        }
    }
}

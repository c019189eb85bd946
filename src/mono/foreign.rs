//! Calls to C. `docs/primitives.md` gives the conventions.

use super::ground::{Form, Ground};
use super::{Lowerer, concatenate};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Atom, Atoms, Build, Comparison, ExternalId, Kind, Op, Purity};
use crate::typing::tree::External;
use crate::typing::types::Primitive;
use smallvec::smallvec;

impl<'a> Lowerer<'a> {
    pub(super) fn declare_external(
        &mut self,
        symbol: &str,
        purity: Purity,
        args: &[Atom],
        results: &[Kind],
    ) -> ExternalId {
        let key = (symbol.into(), self.program.kinds(args), results.into());
        *self.externals.entry(key).or_insert_with(|| {
            let is_runtime = symbol.starts_with("mlc_");
            let allocates =
                is_runtime && (results.contains(&Kind::Pointer) || symbol.starts_with("mlc_gc_"));
            self.program.externals.push(ir::External {
                symbol: symbol.into(),
                purity,
                is_runtime,
                takes_values: false,
                allocates,
            })
        })
    }

    pub(super) fn call_runtime(
        &mut self,
        symbol: &str,
        purity: Purity,
        args: &[Atom],
        results: &[Kind],
    ) -> Atoms {
        let external = self.declare_external(symbol, purity, args, results);
        self.emit(Op::External(external), args, results)
    }

    pub(super) fn call_c(
        &mut self,
        external: &External,
        parameters: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (atoms, results) = (concatenate(args), self.kinds(result));
        let id = self.declare_external(&external.symbol, external.purity, &atoms, &results);
        if self.program.externals[id].is_runtime {
            return self.emit(Op::External(id), &atoms, &results);
        }
        if external.arity == 0 {
            let help = "C can define functions, and arrays of numbers";
            return match self.c_array_value(external, result) {
                Some(stand_in) => smallvec![stand_in],
                None => self.unsupported(external, "this C variable cannot be used", help, result),
            };
        }
        if !parameters.iter().all(|&ty| self.is_c_argument(ty)) || !self.is_c_number(result) {
            let help = "C takes int, float, bool, char, int32, int64, unit, strings and arrays of numbers, \
                        and returns any of these but strings and arrays";
            return self.unsupported(
                external,
                "this type cannot be passed to or from C",
                help,
                result,
            );
        }
        let int = self.grounds.intern(Form::Primitive(Primitive::Int));
        let is_int_array =
            |(ty, _): &(&Ground, &Atoms)| self.grounds.form(**ty) == Form::Array(int);
        let int_arrays: Vec<_> =
            parameters.iter().zip(args).filter(is_int_array).map(|(_, array)| array[0]).collect();
        let for_c = |(&ty, arg): (&Ground, &Atoms)| self.c_argument(ty, arg.clone());
        let atoms: Atoms = parameters.iter().zip(args).flat_map(for_c).collect();
        self.rescale("mlc_ints_to_c", &int_arrays);
        let value = self.emit(Op::External(id), &atoms, &results);
        self.rescale("mlc_ints_from_c", &int_arrays);
        value
    }

    /// Converts arrays between our doubled ints and C's, once each even if two are the same.
    fn rescale(&mut self, conversion: &str, arrays: &[Atom]) {
        for (position, &array) in arrays.iter().enumerate() {
            self.join(&[], |this, done| {
                for &earlier in &arrays[..position] {
                    let is_same = this.compare(Comparison::Equal, array, earlier);
                    this.exit_if(is_same, |_| super::jump(done));
                }
                this.call_runtime(conversion, Purity::Impure, &[array], &[]);
                super::jump(done)
            });
        }
    }

    fn is_c_number(&mut self, ty: Ground) -> bool {
        matches!(
            self.kinds(ty)[..],
            [] | [Kind::Int | Kind::Float | Kind::Int64 | Kind::Int32 | Kind::Byte | Kind::Bool]
        )
    }

    fn is_c_argument(&mut self, ty: Ground) -> bool {
        match self.grounds.form(ty) {
            Form::Array(element) => self.is_c_number(element),
            form => form == Form::Primitive(Primitive::String) || self.is_c_number(ty),
        }
    }

    pub(super) fn unsupported(
        &mut self,
        external: &External,
        message: &str,
        help: &str,
        result: Ground,
    ) -> Atoms {
        self.refuse(
            Diagnostic::error(
                message,
                external.span,
                format!("`{}` is used here", external.symbol),
            )
            .with_help(help),
        );
        self.fillers(result)
    }
}

//! Calls to C. `docs/primitives.md` gives the conventions.

use super::{Lowerer, concatenate};
use crate::core::{Calling, External, Primitive};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Atom, Atoms, Build, Comparison, End, ExternalId, Kind, Op, Purity};
use crate::specialise::{Contents, Form, Ground, Grounds, Part};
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
            let mut external = ir::External {
                symbol: symbol.into(),
                purity,
                is_runtime,
                takes_values: symbol.starts_with("mlc_value_"),
                allocates,
                raises: false,
            };
            external.allocates |= self.program.has_threads() && external.needs_lock();
            self.program.externals.push(external)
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
        match &external.calling {
            Calling::Stub(stub) => return self.call_stub(external, stub, result, args),
            Calling::Unknown(file) => return self.refuse_to_guess(external, file, result),
            Calling::Plain | Calling::PresumedPlain => {}
        }
        if let Some(position) = parameters.iter().position(|&ty| self.numbers_in(ty).is_some()) {
            return self.call_c_on_copy(external, position, parameters, result, args);
        }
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
        let is_int_array =
            |(ty, _): &(&Ground, &Atoms)| self.grounds.form(**ty) == Form::Array(Grounds::INT);
        let int_arrays: Vec<_> =
            parameters.iter().zip(args).filter(is_int_array).map(|(_, array)| array[0]).collect();
        let for_c = |(&ty, arg): (&Ground, &Atoms)| self.c_argument(ty, arg.clone());
        let atoms: Atoms = parameters.iter().zip(args).flat_map(for_c).collect();
        self.rescale("mlc_ints_to_c", &int_arrays);
        let value = self.emit(Op::External(id), &atoms, &results);
        self.rescale("mlc_ints_from_c", &int_arrays);
        value
    }

    /// The address at which C can call a closure. The library asks this once, at its top level.
    pub(super) fn entry(&mut self, ty: Ground, closure: Atom) -> Atom {
        let (global, shape) = self.program.new_global("entry".into(), Kind::Pointer, false);
        self.store(shape, 0, global, &[closure]);
        let entry = self.declare("entry".into(), &[Kind::Pointer], &[]);
        self.define(entry, |this, argument| {
            let closure = this.load(shape, 0..1, global)[0];
            this.apply_closure(closure, &[argument.into()], this.grounds.part(ty, Part::Result));
            End::Return(smallvec![])
        });
        self.value(Op::Entry(entry), &[], Kind::Int64)
    }

    fn refuse_to_guess(&mut self, external: &External, file: &str, result: Ground) -> Atoms {
        let symbol = &external.symbol;
        let message = format!("`{file}` does not show which convention `{symbol}` follows");
        let help = "put `[@@plain_c]` after the `external` if the function takes C's own types, \
                    such as `long`, or `[@@stub]` if it takes OCaml's `value`";
        self.refuse(Diagnostic::error(message, external.span, "declared here").with_help(help));
        self.fillers(result)
    }

    /// The type of the elements of a uniform array of numbers.
    fn numbers_in(&self, array: Ground) -> Option<Ground> {
        match self.grounds.form(array) {
            Form::UniformArray(Contents::Floats) => Some(Grounds::FLOAT),
            Form::UniformArray(Contents::Scalars(element)) => Some(element),
            _ => None,
        }
    }

    /// Gives C a specialised copy of the uniform array at `position`, and copies its changes back.
    fn call_c_on_copy(
        &mut self,
        external: &External,
        position: usize,
        parameters: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (ty, array, start) = (parameters[position], args[position][0], Atom::int(0));
        let item = self.numbers_in(ty).expect("it is an array of numbers");
        let (specialised, element) = (self.grounds.intern(Form::Array(item)), self.element(item));
        let length = self.length_of(ty, array);
        let copy = self.new_array(element, length);
        self.convert_elements((ty, array, start), (specialised, copy, start), length);
        let (mut parameters, mut args) = (parameters.to_vec(), args.to_vec());
        (parameters[position], args[position][0]) = (specialised, copy);
        // One array that is passed twice gets one copy.
        let kinds = self.kinds(result);
        let value = match parameters.iter().position(|&other| other == ty) {
            Some(again) => {
                let is_same = self.compare(Comparison::Equal, args[again][0], array);
                self.either(is_same, &kinds, |this, is_same| {
                    let (mut parameters, mut args) = (parameters.clone(), args.clone());
                    if is_same {
                        (parameters[again], args[again][0]) = (specialised, copy);
                    }
                    this.call_c(external, &parameters, result, &args)
                })
            }
            None => self.call_c(external, &parameters, result, &args),
        };
        self.convert_elements((specialised, copy, start), (ty, array, start), length);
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

//! Calls to stubs, which follow OCaml's convention, and their calls back into ML.
//!
//! Specialisation has made the operands uniform. A stub that may raise has one more result, which
//! comes first, so that to the optimiser its exception is an ordinary `raise`.
//!
//! ```text
//! parse text        =>        let failure, result = external parse (text) in
//!                             if failure <> null then raise failure else result
//! ```

use super::tail_mod_cons::Round;
use super::{Lowerer, concatenate};
use crate::core::{External, Passing, Stub};
use crate::ir::{self, Atom, Atoms, Build, Comparison, End, Kind, Kinds, Op, Purity};
use crate::specialise::{CALLBACK_HOOK, Ground, Grounds};

/// The parameters of a callback: a count, a function and three arguments.
const CALLBACK_ARITY: usize = 5;

impl Lowerer<'_> {
    pub(super) fn call_stub(
        &mut self,
        external: &External,
        stub: &Stub,
        result: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (mut args, results) = (concatenate(args), self.kinds(result));
        for (arg, passing) in args.iter_mut().zip(&stub.passing) {
            if let Passing::Channel = passing {
                let alias = "mlc_value_channel_alias";
                *arg = self.call_runtime(alias, Purity::Impure, &[*arg], &[Kind::Pointer])[0];
            }
        }
        if !stub.is_noalloc {
            return self.call_raising_stub(&external.symbol, &args, &results);
        }
        let id = self.declare_stub(&external.symbol, external.purity, false, &args, &results);
        self.emit(Op::External(id), &args, &results)
    }

    pub(super) fn call_raising_stub(
        &mut self,
        symbol: &str,
        args: &[Atom],
        results: &[Kind],
    ) -> Atoms {
        let results: Kinds = [Kind::Pointer].iter().chain(results).copied().collect();
        let id = self.declare_stub(symbol, Purity::Impure, true, args, &results);
        let mut values = self.emit(Op::External(id), args, &results);
        let failure = values.remove(0);
        let has_raised = self.compare(Comparison::NotEqual, failure, Atom::zero(Kind::Pointer));
        let mut span = self.cursor.span;
        if self.program.is_traced {
            span = self.program.sites.mark(span, crate::ir::SiteKind::Operation);
        }
        self.exit_if(has_raised, |_| End::Raise(failure, span));
        values
    }

    fn declare_stub(
        &mut self,
        symbol: &str,
        purity: Purity,
        raises: bool,
        args: &[Atom],
        results: &[Kind],
    ) -> ir::ExternalId {
        let params = self.program.kinds(args);
        let takes_values = params.iter().chain(results).any(|&kind| kind == Kind::Pointer);
        let external = ir::External {
            symbol: symbol.into(),
            purity,
            is_runtime: false,
            takes_values,
            allocates: raises,
            raises,
        };
        let key = (symbol.into(), params, results.into());
        *self.externals.entry(key).or_insert_with(|| self.program.externals.push(external))
    }

    /// Defines the entry through which stubs call back, if there are any.
    pub(super) fn define_callback(&mut self) {
        let Some(&hook) = self.source.hooks.get(CALLBACK_HOOK) else { return };
        let (params, results) = ([Kind::Pointer; CALLBACK_ARITY], [Kind::Pointer]);
        let entry = self.declare(CALLBACK_HOOK.into(), &params, &results);
        self.define(entry, |this, params| {
            let function = this.callee(hook, Round::First);
            let args: Vec<_> = params.iter().map(|&param| Atoms::from_elem(param, 1)).collect();
            End::Return(this.apply_closure(function, &args, Grounds::UNIFORM))
        });
        self.program.callback = Some(entry);
    }
}

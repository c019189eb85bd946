//! Functions that the compiler writes for a type.

mod coerce;
mod compare;
mod describe;
mod hash;
mod view;

pub use compare::Relation;
pub use view::views;

use super::ground::Ground;
use super::{Job, Lowerer};
use crate::ir::{Atom, Atoms, Build, End, FunctionId, Inline, Kind, Kinds, Op, ShapeId};
use crate::source::{Name, Span};
use crate::typing::tree::{External, Purity};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Derived {
    Relate(Relation, Ground),
    Hash(Ground),
    /// Hashes the nodes at one depth of a value.
    HashLevel(Ground),
    ExceptionText(Ground),
    ExceptionName(Ground),
    Coerce(Ground, Ground),
    /// Stands in for a function of the first type at the second.
    CoercedFunction(Ground, Ground),
    /// Calls the function of this type that a cell of this shape holds.
    Forward(Ground, ShapeId),
    /// Stores one value in each element of a new array.
    Fill(Ground),
    /// An external as a function value.
    External {
        symbol: Name,
        arity: usize,
        purity: Purity,
        span: Span,
        ty: Ground,
    },
}

impl Derived {
    pub fn external(external: &External, ty: Ground) -> Self {
        let External { arity, purity, span, .. } = *external;
        Self::External { symbol: external.symbol.clone(), arity, purity, span, ty }
    }
}

#[derive(Default)]
pub struct Derivations {
    functions: FxHashMap<Derived, FunctionId>,
    /// Those for extensible types, whose cases are not all known yet.
    open: Vec<(FunctionId, Derived)>,
}

impl Derivations {
    pub(super) fn take_open_job<'a>(&mut self) -> Option<Job<'a>> {
        self.open.pop().map(|(id, derived)| Job::Derived(id, derived))
    }
}

impl Lowerer<'_> {
    pub(super) fn call_derived(&mut self, derived: Derived, args: &[Atom]) -> Atoms {
        let function = self.derived_function(derived);
        self.call(function, args)
    }

    /// A derived function that has been given `captured`, and waits for arguments of these types.
    pub(super) fn derived_closure(
        &mut self,
        derived: Derived,
        captured: &[Atom],
        awaited: &[Ground],
    ) -> Atom {
        let (function, groups) = (self.derived_function(derived), self.flatten(awaited).1);
        self.value(Op::Closure(function, groups), captured, Kind::Pointer)
    }

    fn derived_function(&mut self, derived: Derived) -> FunctionId {
        if let Some(&id) = self.derived.functions.get(&derived) {
            return id;
        }
        let (name, params, results) = self.signature(&derived);
        let id =
            self.at(self.source.finish.span, |this| this.declare(name.into(), &params, &results));
        self.derived.functions.insert(derived.clone(), id);
        match derived {
            Derived::Relate(_, ty)
            | Derived::HashLevel(ty)
            | Derived::ExceptionText(ty)
            | Derived::ExceptionName(ty)
                if self.grounds.is_extensible(ty) =>
            {
                self.derived.open.push((id, derived));
            }
            _ => self.jobs.push_back(Job::Derived(id, derived)),
        }
        id
    }

    fn signature<'d>(&mut self, derived: &'d Derived) -> (&'d str, Vec<Kind>, Kinds) {
        let mut after = |first: &[Kind], types: &[Ground]| [first, &self.flatten(types).0].concat();
        match *derived {
            Derived::Relate(Relation::Equal, ty) => {
                ("equal", after(&[], &[ty, ty]), smallvec![Kind::Bool])
            }
            Derived::Relate(_, ty) => ("compare", after(&[], &[ty, ty]), smallvec![Kind::Int]),
            Derived::Hash(ty) => ("hash", after(&[Kind::Int; 3], &[ty]), smallvec![Kind::Int]),
            Derived::HashLevel(ty) => (
                "hash_level",
                after(&[&hash::STATE[..], &[Kind::Int]].concat(), &[ty]),
                hash::STATE[..].into(),
            ),
            Derived::ExceptionText(ty) => {
                ("exception_text", after(&[], &[ty]), smallvec![Kind::Pointer])
            }
            Derived::ExceptionName(ty) => {
                ("exception_name", after(&[], &[ty]), smallvec![Kind::Pointer])
            }
            Derived::Fill(ty) => ("fill", after(&[Kind::Pointer, Kind::Int], &[ty]), smallvec![]),
            Derived::Coerce(from, to) => ("coerce", after(&[], &[from]), self.kinds(to)),
            Derived::CoercedFunction(_, to) | Derived::Forward(to, _) => {
                let (parameters, result) = self.split_arrows(to, 1);
                (
                    "stand_in",
                    [&[Kind::Pointer], &self.kinds(parameters[0])[..]].concat(),
                    self.kinds(result),
                )
            }
            Derived::External { ref symbol, arity, ty, .. } => {
                let (parameters, result) = self.split_arrows(ty, arity);
                (
                    symbol.trim_start_matches('%'),
                    self.flatten(&parameters).0.to_vec(),
                    self.kinds(result),
                )
            }
        }
    }

    pub(super) fn define_derived(&mut self, id: FunctionId, derived: Derived) {
        if matches!(derived, Derived::External { .. }) {
            self.program.functions[id].inline = Inline::Always;
        }
        let write = |this: &mut Self, params: &[Atom]| match derived {
            Derived::Relate(relation, ty) => {
                let (left, right) = params.split_at(params.len() / 2);
                this.define_relation(relation, ty, left, right)
            }
            Derived::Hash(ty) => this.define_hash(ty, params),
            Derived::HashLevel(ty) => this.define_hash_level(ty, params),
            Derived::ExceptionText(ty) => this.define_exception_text(ty, params),
            Derived::ExceptionName(ty) => this
                .each_case(ty, params, |this, case| End::Return(smallvec![this.case_name(case)])),
            Derived::Coerce(from, to) => this.define_coercion(from, to, params),
            Derived::CoercedFunction(from, to) => this.define_coerced_function(from, to, params),
            Derived::Forward(ty, shape) => this.define_forward(ty, shape, params),
            Derived::Fill(ty) => {
                let element = this.element(ty);
                End::Return(this.fold_indices(params[1], &[], |this, index, _| {
                    this.set(element, params[0], index, &params[2..]);
                    smallvec![]
                }))
            }
            Derived::External { symbol, arity, purity, span, ty } => {
                let types = this.split_arrows(ty, arity).0;
                let args = this.regroup(&types, params);
                End::Return(this.call_external(
                    &External { symbol, arity, purity, span },
                    ty,
                    &args,
                ))
            }
        };
        self.at(self.source.finish.span, |this| this.define(id, write));
    }
}

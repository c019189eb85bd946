//! Functions that the compiler writes for a type.
//!
//! A specialised value carries no description of itself, so `=`, `compare` and `hash` cannot be one
//! function for all types. Each is declared when a use first asks for it, and written at the end.
//! That may ask for more.
//!
//! ```text
//! (p : int * string) = q      =>      let equal (a, s, b, t) = if a <> b then false else equal/2 (s, t)
//! ```

mod compare;
mod describe;
mod hash;
mod lending;
mod strings;
mod uniform;

pub use compare::Relation;

use super::Lowerer;
use crate::core::{VariableId, Viewer};
use crate::ir::{Atom, Atoms, Build, ElementId, End, FunctionId, Kind, Kinds, Op, ShapeId};
use crate::specialise::{Ground, Grounds};
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use std::collections::VecDeque;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Derived {
    Relate(Relation, Ground),
    Hash(Ground),
    /// Hashes the nodes at one depth of a value.
    HashLevel(Ground),
    ExceptionText,
    ExceptionName,
    ExceptionSlot,
    ExceptionArity,
    /// Calls the function of this type that a cell of this shape holds.
    Forward(Ground, ShapeId),
    /// Stores one value in each element of a new array.
    Fill(ElementId),
    /// Makes a new block with the same fields, of which the caller then replaces some.
    Copy(ShapeId),
}

#[derive(Default)]
pub struct Derivations {
    functions: FxHashMap<Derived, FunctionId>,
    /// Those that still need their bodies.
    pending: VecDeque<Derived>,
    /// The same, for exceptions. They come last, when every exception that is ever made is known.
    open: Vec<Derived>,
    /// What a phrase of the toplevel calls first, to share its walks with the others.
    lender: Option<FunctionId>,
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

    /// The library's function that gives what OCaml would hold in place of a value of this type.
    ///
    /// ```text
    /// let[@hashed] seen (table : ('k, 'v) t) = (table.count, chains table, table.seed, ..)
    /// Hashtbl.hash table     =>     Hashtbl.hash (seen table)
    /// ```
    fn view(&self, viewer: Viewer, ty: Ground) -> Option<VariableId> {
        self.source.views.get(&(viewer, ty)).copied()
    }

    fn derived_function(&mut self, derived: Derived) -> FunctionId {
        if let Some(&id) = self.derived.functions.get(&derived) {
            return id;
        }
        let (name, params, results) = self.signature(derived);
        let id = self.at(self.library_span, |this| this.declare(name.into(), &params, &results));
        self.derived.functions.insert(derived, id);
        match derived {
            Derived::Relate(_, Grounds::EXTENSIBLE) => {
                // Comparing their fields may raise this, which must be one of them by then.
                self.invalid_argument("compare: functional value");
                self.derived.open.push(derived);
            }
            Derived::HashLevel(Grounds::EXTENSIBLE)
            | Derived::ExceptionText
            | Derived::ExceptionSlot
            | Derived::ExceptionArity
            | Derived::ExceptionName => self.derived.open.push(derived),
            _ => self.derived.pending.push_back(derived),
        }
        id
    }

    fn signature(&mut self, derived: Derived) -> (&'static str, Vec<Kind>, Kinds) {
        let on_object = |name, result| (name, vec![Kind::Pointer], smallvec![result]);
        let mut after = |first: &[Kind], types: &[Ground]| [first, &self.flatten(types).0].concat();
        match derived {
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
            Derived::ExceptionText => on_object("exception_text", Kind::Pointer),
            Derived::ExceptionName => on_object("exception_name", Kind::Pointer),
            Derived::ExceptionSlot => on_object("exception_slot", Kind::Pointer),
            Derived::ExceptionArity => on_object("exception_arity", Kind::Int),
            Derived::Copy(_) => on_object("copy", Kind::Pointer),
            Derived::Fill(element) => {
                let value = &self.program.elements[element].kinds;
                ("fill", [&[Kind::Pointer, Kind::Int], &value[..]].concat(), smallvec![])
            }
            Derived::Forward(ty, _) => {
                let (parameter, result) = self.grounds.split_arrows(ty, 1);
                (
                    "stand_in",
                    [&[Kind::Pointer], &self.kinds(parameter[0])[..]].concat(),
                    self.kinds(result),
                )
            }
        }
    }

    pub(super) fn define_all_derived(&mut self) {
        while let Some(derived) =
            self.derived.pending.pop_front().or_else(|| self.derived.open.pop())
        {
            let id = self.derived.functions[&derived];
            self.define(id, |this, params| this.define_derived(derived, params));
        }
        self.finish_lending();
    }

    fn define_derived(&mut self, derived: Derived, params: &[Atom]) -> End {
        if let Some(end) = self.borrow_walk(derived, params) {
            return end;
        }
        match derived {
            Derived::Relate(relation, ty) => {
                let (left, right) = params.split_at(params.len() / 2);
                self.define_relation(relation, ty, left, right)
            }
            Derived::Hash(ty) => self.define_hash(ty, params),
            Derived::HashLevel(ty) => self.define_hash_level(ty, params),
            Derived::ExceptionText => self.define_exception_text(params),
            Derived::ExceptionName => self.define_exception_name(params),
            Derived::ExceptionSlot => self.define_exception_slot(params),
            Derived::ExceptionArity => self.define_exception_arity(params),
            Derived::Forward(ty, shape) => self.define_forward(ty, shape, params),
            Derived::Copy(shape) => self.define_copy(shape, params[0]),
            Derived::Fill(element) => {
                End::Return(self.fold_indices(params[1], &[], |this, index, _| {
                    this.set(element, params[0], index, &params[2..]);
                    smallvec![]
                }))
            }
        }
    }
}

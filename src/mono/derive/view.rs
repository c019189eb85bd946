//! Views: how a library type whose layout is not OCaml's still compares and hashes as OCaml's does.
//!
//! The library marks a function that gives the value which OCaml would hold, and the derived
//! functions look at that instead. The type of its parameter says which values it is for.
//!
//! ```text
//! let[@hashed] seen (table : ('k, 'v) t) = (table.count, chains table, table.seed, ..)
//! Hashtbl.hash table     =>     Hashtbl.hash (seen table)
//! ```

use crate::ir::{Atom, Atoms};
use crate::mono::Lowerer;
use crate::mono::ground::{Form, Ground};
use crate::mono::scope::Frames;
use crate::typing::tree::{Binding, ExprKind, Program, VariableId, View};

/// A view at one type.
#[derive(Clone, Copy)]
pub struct Instance {
    function: VariableId,
    ty: Ground,
    pub seen: Ground,
}

pub fn views(source: &Program) -> Vec<(View, &Binding)> {
    let bindings = source.library.iter().flat_map(|statement| statement.bindings());
    let views = bindings.filter_map(|binding| match &binding.value.kind {
        ExprKind::Function(function) => Some((function.attributes.view?, binding)),
        _ => None,
    });
    views.collect()
}

impl Lowerer<'_> {
    pub(super) fn view(&mut self, purpose: View, argument: Ground) -> Option<Instance> {
        let mut candidates = self.views.clone().into_iter().filter(|&(it, _)| it == purpose);
        candidates.find_map(|(_, binding)| self.view_at(binding, argument))
    }

    fn view_at(&mut self, binding: &Binding, argument: Ground) -> Option<Instance> {
        let ExprKind::Function(function) = &binding.value.kind else { return None };
        let values = self.grounds.solve(function.parameters[0].ty, argument, &binding.generics);
        let root = Some(self.frames.environment(Frames::ROOT));
        let environment = self.grounds.with_variables(root, &binding.generics, &values);
        let ty = self.grounds.resolve(binding.value.ty, environment);
        let Form::Arrow(parameter, seen) = self.grounds.form(ty) else { return None };
        (parameter == argument).then_some(Instance { function: binding.variable()?, ty, seen })
    }

    pub(super) fn look_through(&mut self, view: Instance, value: &[Atom]) -> Atoms {
        let closure = self.variable(view.function, view.ty)[0];
        self.apply_closure(closure, &[value.into()], view.seen)
    }
}

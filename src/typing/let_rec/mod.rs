//! Rejects a `let rec` that would look at a value before it is built.
//!
//! ```text
//! let rec ones = 1 :: ones               accepted: `ones` is only stored
//! let rec s = lazy (next s)              accepted: `s` is needed only later
//! let rec n = n + 1                      rejected: `n` is inspected
//! let rec f = if c then g else fun x -> f x     rejected: the size of `f` is not known in advance
//! ```
//!
//! The rules are those of Reynaud, Scherer and Yallop, "A practical mode system for recursive
//! definitions" (2021), which OCaml follows.

mod uses;

use super::checker::Checker;
use super::errors::Result;
use super::modules::deferred::Role;
use crate::core::{Binding, Expr, ExprKind, Module, ModuleId, ModulePath, Packing};
use crate::core::{Statement, VariableId};
use crate::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use uses::{Mode, Uses};

/// Each recursive value is walked in full, so how deeply they nest is bounded.
const MAX_NESTED_VALUES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bound {
    Value(VariableId),
    Module(ModuleId),
}

impl Checker<'_> {
    pub fn check_let_rec(&mut self, group: &[Binding]) -> Result<()> {
        let members: FxHashSet<_> =
            group.iter().filter_map(Binding::variable).map(Bound::Value).collect();
        for Binding { value, .. } in group.iter().filter(|it| !is_function(it)) {
            let Uses { modes, deepest, .. } = Uses::of(self, value);
            if deepest >= MAX_NESTED_VALUES {
                let message =
                    format!("recursive values are nested more than {MAX_NESTED_VALUES} deep");
                return Err(Diagnostic::error(message, value.span, "").into());
            }
            let of_members = modes.into_iter().filter(|(bound, _)| members.contains(bound));
            let worst = of_members.max_by_key(|(_, (mode, span))| (*mode, Reverse(span.start)));
            let Some((Bound::Value(variable), (mode, span))) = worst else { continue };
            let name = &self.variables[variable].name;
            let error = if mode > Mode::Stored {
                let message = format!("`{name}` is needed before `let rec` has built it");
                Diagnostic::error(message, value.span, "this is evaluated at once")
                    .with_label(span, format!("it needs `{name}` here"))
                    .with_help(
                        "use it only inside a function or `lazy`, or store it in a constructor",
                    )
            } else if !self.has_known_size(value, &mut FxHashSet::default()) {
                let message = "`let rec` cannot build a value in this way";
                Diagnostic::error(message, value.span, "its form is known only once it has run")
                    .with_label(span, format!("but it mentions `{name}`"))
                    .with_help("add a parameter, or start it with a constructor or `lazy`")
            } else {
                continue;
            };
            return Err(error.into());
        }
        Ok(())
    }

    /// The role of `function`, if the language treats it as a constructor.
    fn allocator(&self, function: &Expr) -> Option<Role> {
        match &function.kind {
            ExprKind::External(it) => (it.symbol == "%makemutable").then_some(Role::Stores),
            _ => self.role(function).filter(|role| *role != Role::TakesInt),
        }
    }

    /// Whether room for the value can be set aside before it is evaluated. `sized` gathers the
    /// local names of which that is true.
    fn has_known_size(&self, value: &Expr, sized: &mut FxHashSet<Bound>) -> bool {
        use ExprKind::*;
        match &value.kind {
            Variable(variable) => sized.contains(&Bound::Value(*variable)),
            Apply(function, _) => self.allocator(function).is_some(),
            Block(statements, last) => {
                statements.iter().for_each(|statement| self.note_sizes(statement, sized));
                self.has_known_size(last, sized)
            }
            Construct(id, fields)
                if self.core_types().constructors[*id].packing == Packing::Unboxed =>
            {
                self.has_known_size(&fields[0], sized)
            }
            Cast(inner) => self.has_known_size(inner, sized),
            Pack(module, _) => self.is_sized_module(module, sized),
            Constant(_) | Function(_) | Tuple(_) | Array(_) | List(_) | Construct(..) => true,
            While(..) | For(_) | SetField(..) | Slot(_) => true,
            Member(..) | External(_) | Match(_) | Try(..) | If(..) | Field(..) | Copy(..)
            | AssertFailure => false,
        }
    }

    fn note_sizes(&self, statement: &Statement, sized: &mut FxHashSet<Bound>) {
        if let Statement::Module(id, module) = statement
            && self.is_sized_module(module, sized)
        {
            sized.insert(Bound::Module(*id));
        }
        let known = statement
            .bindings()
            .iter()
            .filter(|binding| self.has_known_size(&binding.value, sized));
        let known: Vec<_> = known.filter_map(Binding::variable).map(Bound::Value).collect();
        sized.extend(known);
    }

    fn is_sized_module(&self, module: &Module, sized: &mut FxHashSet<Bound>) -> bool {
        match module {
            Module::Path(path) => {
                matches!(**path, ModulePath::Local(id) if sized.contains(&Bound::Module(id)))
            }
            Module::Structure(..) | Module::Functor(..) => true,
            Module::Apply(..) => false,
            Module::Unpack(value, _) => self.has_known_size(value, sized),
        }
    }
}

fn is_function(binding: &Binding) -> bool {
    matches!(binding.value.kind, ExprKind::Function(_))
}

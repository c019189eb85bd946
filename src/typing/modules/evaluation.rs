//! The order in which recursive modules run.
//!
//! A module is safe if all of its values are functions or lazy, since a stand-in can then
//! take its place until it is evaluated. Every cycle must go through a safe module.
//!
//! ```text
//! module rec A : sig val f : unit -> int end = struct let f () = B.n end      safe
//! and B : sig val n : int end = struct let n = C.m + 1 end                    waits for C
//! and C : sig val m : int end = struct let m = 1 end                          so A, C, B
//! ```

use super::recursive::Body;
use crate::core::{self, Placeholder, RecursiveModule};
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::classes;
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Item, Meaning, ModuleType};
use crate::typing::types::{Path, Shape};

impl Checker<'_> {
    /// The modules as they were written, except that an unsafe one comes after those that it needs.
    pub(super) fn evaluation_order(&mut self, bodies: Vec<Body>) -> Result<Vec<RecursiveModule>> {
        let paths: Vec<_> = bodies.iter().map(|body| self.types.id_path(body.id)).collect();
        let placeholders: Vec<_> = paths.into_iter().map(|path| self.placeholder(path)).collect();
        let mut order = Order {
            bodies: &bodies,
            is_safe: placeholders.iter().map(Option::is_some).collect(),
            waiting: Vec::new(),
            done: Vec::new(),
        };
        if let Err(cycle) = (0..bodies.len()).try_for_each(|position| order.visit(position)) {
            let names: Vec<Name> =
                cycle.iter().map(|&it| self.types.ids[bodies[it].id].name.clone()).collect();
            return Err(ModuleProblem::UnsafeCycle(names).at(bodies[cycle[0]].span));
        }
        let order = order.done;
        let mut modules = Vec::new();
        for (Body { id, typed, span, .. }, placeholder) in bodies.into_iter().zip(placeholders) {
            let (id, module) = (self.core_module(id), typed.code.finish());
            modules.push(Some(RecursiveModule { id, module, placeholder, span }));
        }
        Ok(order.into_iter().filter_map(|position| modules[position].take()).collect())
    }

    /// What can stand in for `module`, if it is safe.
    fn placeholder(&mut self, module: Path) -> Option<Placeholder> {
        let (contents, mut members) = (self.contents(&ModuleType::Alias(module))?, Vec::new());
        for item in &contents.signature.items {
            let (_, name) = item.key(&self.types);
            members.push(match item {
                Item::Value(_, value) => {
                    let scheme = self.scheme(&contents.value(&name, value)).ok()?;
                    let (ty, any) = (self.instance(scheme), self.fresh_type());
                    let (ty, lazy) = (self.expand(ty), self.lazy_type(any));
                    let lazy = self.expand(lazy);
                    match self.types.shape(ty) {
                        Shape::Arrow(..) => (name, core::Pending::Function),
                        Shape::Named(path, _) if Some(*path) == self.types.head(lazy) => {
                            (name, core::Pending::Lazy)
                        }
                        _ => return None,
                    }
                }
                Item::Declared(id, _) => match self.types.defined(*id) {
                    Meaning::Extension(_) => return None,
                    Meaning::Class(_) => (classes::value_name(&name), core::Pending::Class),
                    Meaning::Module(ModuleType::Alias(_)) => continue,
                    Meaning::Module(_) => {
                        let inner = self.types.dot(module, &name);
                        (name, core::Pending::Module(self.placeholder(inner)?))
                    }
                    Meaning::Type(_) | Meaning::ModuleType(_) | Meaning::ClassType(_) => continue,
                },
            });
        }
        Some(Placeholder(members))
    }
}

struct Order<'a> {
    bodies: &'a [Body],
    is_safe: Vec<bool>,
    /// The unsafe modules that wait for what they need.
    waiting: Vec<usize>,
    done: Vec<usize>,
}

impl Order<'_> {
    /// The error is a cycle of unsafe modules.
    fn visit(&mut self, position: usize) -> std::result::Result<(), Vec<usize>> {
        if let Some(start) = self.waiting.iter().position(|&it| it == position) {
            return Err(self.waiting.split_off(start));
        }
        if self.done.contains(&position) {
            return Ok(());
        }
        if !self.is_safe[position] {
            self.waiting.push(position);
            for (other, body) in self.bodies.iter().enumerate() {
                if self.bodies[position].needs.contains(&body.id) {
                    self.visit(other)?;
                }
            }
            self.waiting.pop();
        }
        self.done.push(position);
        Ok(())
    }
}

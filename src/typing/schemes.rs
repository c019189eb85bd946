//! Polymorphism: generalising a type at a `let`, and making an instance of it at each use.
//!
//! This is Rémy's algorithm ("Extension of ML type system with a sorted equational theory on
//! types", 1992). A variable is generalised if its level is deeper than that of the `let`, so
//! nothing needs to search the environment.

use super::types::{Definition, GENERIC, GROUND, Level, Shape, Type, Types};

/// The most nodes that a variable's type may have when it is written out in full.
pub const MAX_TYPE_SIZE: u32 = 1_000_000;

/// What a copy does with the variables that it has no replacement for.
#[derive(Clone, Copy)]
enum Variables {
    /// Generic ones become fresh variables of this level.
    Fresh(Level),
    /// Generic ones become rigid variables of this level.
    Rigid(Level),
    Kept,
}

impl Types {
    /// Generalises the variables of `ty` that are deeper than `level`, and adds them to `generics`.
    pub(super) fn generalise(&mut self, ty: Type, level: Level, generics: &mut Vec<Type>) {
        let ty = self.resolve(ty);
        if self.nodes[ty].level <= level || self.nodes[ty].level == GENERIC {
            return;
        }
        self.nodes[ty].level = match self.nodes[ty].shape.clone() {
            Shape::Variable(_) | Shape::Rigid(_) => {
                generics.push(ty);
                GENERIC
            }
            shape => {
                for &part in shape.parts() {
                    self.generalise(part, level, generics);
                }
                match self.level_of_shape(&shape) {
                    GENERIC => GENERIC,
                    deepest => deepest.min(level),
                }
            }
        };
    }

    pub(super) fn instance(&mut self, scheme: Type, level: Level) -> Type {
        self.start_walk();
        self.copy(scheme, Variables::Fresh(level))
    }

    /// Instances of a constructor's result and of its parts, which share their variables.
    pub(super) fn instances(
        &mut self,
        result: Type,
        parts: impl IntoIterator<Item = Type>,
        level: Level,
    ) -> (Type, Vec<Type>) {
        let result = self.instance(result, level);
        (result, parts.into_iter().map(|part| self.copy(part, Variables::Fresh(level))).collect())
    }

    /// An instance that only a type as general as `scheme` can be unified with.
    pub(super) fn rigid_instance(&mut self, scheme: Type, level: Level) -> Type {
        self.start_walk();
        self.copy(scheme, Variables::Rigid(level))
    }

    pub(super) fn substitute(&mut self, body: Type, from: &[Type], to: &[Type]) -> Type {
        self.start_walk();
        for (&from, &to) in from.iter().zip(to) {
            let from = self.resolve(from);
            self.first_visit(from);
            self.nodes[from].copy = to;
        }
        self.copy(body, Variables::Kept)
    }

    /// A part of the declaration that `named` refers to, at the arguments of `named`.
    pub(super) fn specialise(&mut self, part: Type, named: Type) -> Type {
        match self.shape(named).clone() {
            Shape::Named(id, arguments) if !arguments.is_empty() => {
                self.substitute(part, &self.declarations[id].parameters.clone(), &arguments)
            }
            _ => part,
        }
    }

    fn copy(&mut self, ty: Type, variables: Variables) -> Type {
        let (written, ty) = (ty, self.resolve(ty));
        let is_shared = match variables {
            Variables::Kept => self.nodes[ty].level == GROUND,
            Variables::Fresh(_) | Variables::Rigid(_) => self.nodes[ty].level != GENERIC,
        };
        if is_shared {
            // The links are kept, since they say where the type was inferred.
            return written;
        }
        if self.first_visit(ty) {
            self.nodes[ty].copy = match (self.nodes[ty].shape.clone(), variables) {
                (Shape::Variable(_) | Shape::Rigid(_), Variables::Kept) => ty,
                (Shape::Variable(_), Variables::Fresh(level)) => self.variable(level),
                (Shape::Variable(_), Variables::Rigid(level)) => {
                    self.add(Shape::Rigid("'_".into()), level)
                }
                (mut shape, _) => {
                    for part in shape.parts_mut() {
                        *part = self.copy(*part, variables);
                    }
                    self.compound(shape)
                }
            };
        }
        self.nodes[ty].copy
    }

    /// The size of `ty` as a tree. A node is measured once, so this is a lower bound if one of its
    /// variables has been solved since; [`Self::forget_sizes`] makes it exact again.
    pub(super) fn size(&mut self, ty: Type) -> u32 {
        let ty = self.resolve(ty);
        if self.nodes[ty].size == 0 {
            let shape = self.nodes[ty].shape.clone();
            let sizes = shape.parts().iter().map(|&part| self.size(part));
            let own = sizes.fold(1, u32::saturating_add);
            self.nodes[ty].size = match self.head(ty).map(|id| &self.declarations[id].definition) {
                Some(&Definition::Same(expansion)) => own.max(self.size(expansion)),
                _ => own,
            };
        }
        self.nodes[ty].size
    }

    pub(super) fn forget_sizes(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.size = 0);
    }
}

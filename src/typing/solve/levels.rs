//! Levels, which say what can be generalised and where a local type may go.
//!
//! This is Rémy's algorithm ("Extension of ML type system with a sorted equational theory on
//! types", 1992). A variable is generalised if its level is deeper than that of the `let`, so
//! nothing needs to search the environment. A type that meets an older variable takes its level:
//!
//! ```text
//! fun r -> let module M = struct type t = A end in r := M.A
//! ```
//!
//! Here `M.t` would be lowered to the level of `r`, which is below the scope of `M`, so it escapes.

use super::{Clash, SELF_MARKER, Unified};
use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::errors::{Problem, Result};
use crate::typing::types::{GENERIC, Level, Package, Row, Shape, Type, Walk};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The most nodes that a variable's type may have when it is written out in full.
pub const MAX_TYPE_SIZE: u32 = 1_000_000;

impl Checker<'_> {
    /// Whether `ty` was made deeper than the present level, and has not been generalised.
    fn is_young(&self, ty: Type) -> bool {
        (self.context.level + 1..GENERIC).contains(&self.types.level(ty))
    }

    pub fn generalise(&mut self, ty: Type) {
        self.generalise_into(ty, &mut Vec::new());
    }

    /// Generalises the young nodes of `ty`, and adds those that are variables to `generics`.
    pub fn generalise_into(&mut self, ty: Type, generics: &mut Vec<Type>) {
        self.types.epoch += 1;
        if self.is_young(ty) {
            self.types.set_level(ty, GENERIC);
            if self.types.is_variable(ty) {
                generics.push(self.types.resolve(ty));
            }
            for part in self.types.parts(ty) {
                self.generalise_into(part, generics);
            }
        }
    }

    /// The variables of `ty` that have not been generalised.
    pub fn weak_variables(&mut self, ty: Type) -> Vec<Type> {
        let mut variables = self.types.free_variables(&[ty]);
        variables.retain(|&variable| self.types.level(variable) != GENERIC);
        variables
    }

    /// Generalises all but the variables. Instances then share those, but none can be marked as
    /// depending on an equation because another is.
    pub fn generalise_structure(&mut self, ty: Type) {
        self.types.epoch += 1;
        if !self.is_young(ty) {
            return;
        }
        if self.types.is_variable(ty) {
            return self.types.set_level(ty, self.context.level);
        }
        self.types.set_level(ty, GENERIC);
        for part in self.types.parts(ty) {
            self.generalise_structure(part);
        }
    }

    /// Generalises the `row` variable of a class, and those parts of `roots` that hold it.
    pub fn limited_generalise(&mut self, row: Type, roots: &[Type]) {
        self.types.epoch += 1;
        let mut nodes = self.types.reachable(roots);
        nodes.retain(|&ty| self.types.level(ty) > self.context.level);
        let parents = self.types.parents(&nodes);
        let is_seed = |ty: &Type| self.types.same(*ty, row) || self.types.level(*ty) == GENERIC;
        let mut pending: Vec<Type> = nodes.iter().copied().filter(is_seed).collect();
        let mut holders = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if holders.insert(ty) {
                pending.extend(parents.get(&ty).into_iter().flatten());
                if let Shape::Variant(_) = self.types.shape(ty) {
                    holders.insert(self.types.row(ty).more);
                }
            }
        }
        for ty in nodes {
            self.types
                .set_level(ty, if holders.contains(&ty) { GENERIC } else { self.context.level });
        }
    }

    /// Makes weak each variable of `ty` that a computed value could store something of. The others
    /// can be generalised (Garrigue, "Relaxing the value restriction", 2004).
    pub fn lower_contravariant(&mut self, ty: Type) {
        self.weaken(ty, false, self.context.weak_level, &mut FxHashMap::default());
    }

    /// Lowers the variables of `ty` to `level`, and leaves its structure alone.
    pub fn lower_variables(&mut self, ty: Type, level: Level) {
        self.weaken(ty, true, level, &mut FxHashMap::default());
    }

    fn weaken(&mut self, ty: Type, is_weak: bool, level: Level, seen: &mut FxHashMap<Type, bool>) {
        let ty = self.types.resolve(ty);
        if self.types.level(ty) <= level || seen.get(&ty).is_some_and(|&was| was || !is_weak) {
            return;
        }
        seen.insert(ty, is_weak);
        match self.types.shape(ty).clone() {
            Shape::Variable(_) if is_weak => {
                self.types.set_level(ty, level);
                self.inference.weak.insert(ty);
            }
            Shape::Arrow(_, [parameter, result]) => {
                self.weaken(parameter, true, level, seen);
                self.weaken(result, is_weak, level, seen);
            }
            Shape::Named(path, arguments) if !arguments.is_empty() => {
                let variances = self.variances(path, arguments.len());
                if variances.iter().all(|variance| variance.is_unused()) {
                    return;
                }
                if self.type_declaration(path).is_some_and(|it| it.is_abstract())
                    && let Some(expansion) = self.expand_once(ty)
                {
                    return self.weaken(expansion, is_weak, level, seen);
                }
                for (argument, variance) in arguments.into_iter().zip(variances) {
                    if !variance.is_unused() {
                        self.weaken(argument, is_weak || variance.is_weak(), level, seen);
                    }
                }
            }
            shape => {
                let is_weak = is_weak || matches!(shape, Shape::Package(_));
                for part in self.types.parts(ty) {
                    self.weaken(part, is_weak, level, seen);
                }
            }
        }
    }

    /// Lowers `ty` to `level`, expanding the abbreviations that cannot be named there.
    pub fn lower(&mut self, ty: Type, level: Level) -> Unified {
        if self.types.level(ty) <= level {
            return Ok(());
        }
        // The offending part may vanish once every abbreviation is expanded.
        self.attempt(|this| this.lower_node(ty, level, false))
            .or_else(|_| self.lower_node(ty, level, true))
    }

    fn lower_node(&mut self, ty: Type, level: Level, expands_all: bool) -> Unified {
        let ty = self.types.resolve(ty);
        if self.types.level(ty) <= level {
            return Ok(());
        }
        if self.types.scope(ty) > level {
            return Err(Clash::Ambiguous(ty));
        }
        match self.types.shape(ty).clone() {
            Shape::Named(path, arguments) => {
                let is_local = self.types.path_scope(path) > level;
                let may_help =
                    !arguments.is_empty() && (expands_all || self.has_phantom(ty, level));
                if (is_local || may_help)
                    && let Some(expansion) = self.expand_once(ty)
                {
                    self.types.link(ty, expansion);
                    return self.lower_node(expansion, level, expands_all);
                }
                if is_local {
                    return Err(Clash::Escape(ty));
                }
            }
            Shape::Package(package) if self.types.path_scope(package.path) > level => {
                let path = self.normalise_module_type(package.path);
                if self.types.path_scope(path) > level {
                    return Err(Clash::Escape(ty));
                }
                let constraints = package.constraints.clone();
                self.types.set_shape(ty, Shape::Package(Rc::new(Package { path, constraints })));
            }
            Shape::Object(methods, Some(name)) if self.types.path_scope(name.path) > level => {
                self.types.set_shape(ty, Shape::Object(methods, None));
            }
            Shape::Variant(_) => {
                let row = self.types.row(ty);
                if row.name.as_ref().is_some_and(|name| self.types.path_scope(name.path) > level) {
                    self.types.set_shape(ty, Shape::Variant(Rc::new(Row { name: None, ..row })));
                }
            }
            Shape::Method(name, _, [marker, _])
                if name == SELF_MARKER && self.types.scope(marker) > level =>
            {
                return Err(Clash::SelfEscapes);
            }
            _ => {}
        }
        self.types.set_level(ty, level);
        let mut parts = self.types.parts(ty).into_iter();
        parts.try_for_each(|part| self.lower_node(part, level, expands_all))
    }

    /// Whether the named type `ty` ignores an argument that is deeper than `level`.
    fn has_phantom(&mut self, ty: Type, level: Level) -> bool {
        let Shape::Named(path, arguments) = self.types.shape(ty).clone() else { return false };
        let variances = self.variances(path, arguments.len());
        let mut pairs = arguments.iter().zip(variances);
        pairs
            .any(|(&argument, variance)| variance.is_unused() && self.types.level(argument) > level)
    }

    /// Notes that `ty` depends on an equation that holds from the level `scope` on.
    pub fn update_scope(&mut self, ty: Type, scope: Level) -> Unified {
        if self.types.scope(ty) < scope {
            if self.types.level(ty) < scope {
                return Err(Clash::Ambiguous(ty));
            }
            self.types.set_scope(ty, scope);
        }
        Ok(())
    }

    /// Gives `ty` the level and the scope of `other`.
    pub fn lower_like(&mut self, ty: Type, other: Type) -> Unified {
        self.lower(ty, self.types.level(other))?;
        self.update_scope(ty, self.types.scope(other))
    }

    /// Whether `ty` could be lowered to `level`.
    pub fn check_scope_escape(&mut self, ty: Type, level: Level) -> Unified {
        let walk = self.types.start_walk();
        self.find_escape(ty, level, walk)
    }

    fn find_escape(&mut self, ty: Type, level: Level, walk: Walk) -> Unified {
        let ty = self.types.resolve(ty);
        if self.types.level(ty) <= level || !self.types.first_visit(walk, ty) {
            return Ok(());
        }
        if self.types.scope(ty) > level {
            return Err(Clash::Ambiguous(ty));
        }
        match self.types.shape(ty).clone() {
            Shape::Named(path, _) if self.types.path_scope(path) > level => {
                let expansion = self.expand_once(ty).ok_or(Clash::Escape(ty))?;
                return self.find_escape(expansion, level, walk);
            }
            Shape::Package(package) if self.types.path_scope(package.path) > level => {
                let path = self.normalise_module_type(package.path);
                if self.types.path_scope(path) > level {
                    return Err(Clash::Escape(ty));
                }
            }
            _ => {}
        }
        self.types.parts(ty).into_iter().try_for_each(|part| self.find_escape(part, level, walk))
    }

    /// Refuses a type that is too large to print or to compile.
    pub fn check_size(&mut self, ty: Type, span: Span) -> Result<()> {
        if self.size(ty) > MAX_TYPE_SIZE { Err(Problem::TypeTooLarge.at(span)) } else { Ok(()) }
    }

    /// Makes sizes exact again. Each node is measured once, and its variables may be solved later.
    pub fn forget_sizes(&mut self) {
        self.solver.sizes.clear();
    }

    /// The size of `ty` as a tree. What is stored as one uniform value counts as one node.
    fn size(&mut self, ty: Type) -> u32 {
        let ty = self.types.resolve(ty);
        if !matches!(self.types.shape(ty), Shape::Arrow(..) | Shape::Tuple(_) | Shape::Named(..)) {
            return 1;
        }
        if let Some(&size) = self.solver.sizes.get(&ty) {
            return size;
        }
        self.solver.sizes.insert(ty, 1);
        let parts = self.types.parts(ty).into_iter();
        let size = parts.map(|part| self.size(part)).fold(1, u32::saturating_add);
        self.solver.sizes.insert(ty, size);
        size
    }
}

//! Expanding abbreviations, and the equations of GADTs, which act as abbreviations for a while.
//!
//! An abbreviation can be recursive through a variant or an object: ``type t = [ `Next of t ]``.
//! In the expansion, the inner `t` is the very node that was expanded, so a walk sees a cycle and not
//! an endless type. That is right because such recursion must keep the same arguments.

use super::{Clash, Copier};
use crate::typing::checker::Checker;
use crate::typing::declared::TypeDeclaration;
use crate::typing::env::Namespace;
use crate::typing::signatures::Meaning;
use crate::typing::types::{GROUND, Level, Path, PathKind, Shape, Type, TypeList};
use crate::typing::variance::Variance;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Meeting a constraint can take an expansion. In a type that is ill founded, that never ends.
const MAX_NESTED_CONSTRAINTS: usize = 100;

/// The expansions of one epoch.
#[derive(Default)]
pub struct Expansions {
    epoch: u32,
    /// What each node has been expanded to, and whether that saw through `private`.
    known: FxHashMap<(Type, bool), Type>,
    /// With no arguments and no equations, the nodes of one level can start from one expansion.
    shared: FxHashMap<(Path, Level, bool), Type>,
    /// For each named node, the expansion that made it.
    parents: FxHashMap<Type, Ancestor>,
    /// The paths that have been expanded below each root. Only for those need ancestors be searched.
    expanded: FxHashSet<(Type, Path)>,
}

#[derive(Clone, Copy)]
struct Ancestor {
    node: Type,
    path: Path,
    /// The first of the ancestors, which no expansion made.
    root: Type,
}

impl Checker<'_> {
    pub fn type_declaration(&mut self, path: Path) -> Option<Rc<TypeDeclaration>> {
        if let PathKind::Inline(..) = self.types.path_kind(path) {
            return self.inline_declaration(path);
        }
        match self.meaning(Namespace::Type, path)? {
            Meaning::Type(declaration) => Some(declaration),
            _ => None,
        }
    }

    pub fn variances(&mut self, path: Path, arity: usize) -> Vec<Variance> {
        match self.type_declaration(path) {
            Some(declaration) => declaration.variance.clone(),
            None => vec![Variance::UNKNOWN; arity],
        }
    }

    /// `path`, with no alias among its modules.
    pub fn normalise_type_path(&mut self, path: Path) -> Path {
        match self.types.path_kind(path).clone() {
            PathKind::Dot(module, name) => {
                let module = self.normalise_module(module);
                self.types.dot(module, &name)
            }
            PathKind::Inline(owner, position) => {
                let owner = self.normalise_type_path(owner);
                self.types.path(PathKind::Inline(owner, position))
            }
            PathKind::Id(_) | PathKind::Apply(..) => path,
        }
    }

    /// What the abbreviation `ty` stands for.
    pub fn expand_once(&mut self, ty: Type) -> Option<Type> {
        self.types.head(ty)?;
        self.attempt(|this| this.try_expand(ty, false)).ok()?
    }

    /// The same, even if it is private.
    pub fn expand_private_once(&mut self, ty: Type) -> Option<Type> {
        self.types.head(ty)?;
        self.attempt(|this| this.try_expand(ty, true)).ok()?
    }

    /// `ty`, with no abbreviation at its head.
    pub fn expand(&mut self, mut ty: Type) -> Type {
        while let Some(expansion) = self.expand_once(ty) {
            ty = expansion;
        }
        self.types.resolve(ty)
    }

    pub fn expand_private(&mut self, mut ty: Type) -> Type {
        while let Some(expansion) = self.expand_private_once(ty) {
            ty = expansion;
        }
        self.types.resolve(ty)
    }

    /// Like `expand`, but an abbreviation that cannot be expanded here is a clash.
    pub fn expand_strictly(&mut self, mut ty: Type) -> Result<Type, Clash> {
        while let Some(expansion) = self.try_expand(ty, false)? {
            ty = expansion;
        }
        Ok(self.types.resolve(ty))
    }

    pub fn expanded_shape(&mut self, ty: Type) -> Shape {
        let ty = self.expand(ty);
        self.types.shape(ty).clone()
    }

    /// The shape of `ty`, found without marking it as depending on an equation.
    pub fn peek_shape(&mut self, ty: Type) -> Shape {
        let ty = self.shielded(ty);
        self.expanded_shape(ty)
    }

    /// A stand-in for `ty` that equations can be applied to freely.
    pub fn shielded(&mut self, ty: Type) -> Type {
        if self.context.equations.is_empty() { ty } else { self.duplicate(ty) }
    }

    /// Expands `ty` until it names a variant, a record or an extensible type.
    pub fn concrete_declaration(&mut self, ty: Type) -> Option<(Path, Rc<TypeDeclaration>)> {
        let mut ty = self.shielded(ty);
        loop {
            if let Shape::Poly(body, _) = self.types.shape(ty) {
                ty = *body;
            }
            let path = self.types.head(ty)?;
            let declaration = self.type_declaration(path)?;
            if !declaration.is_abstract() {
                return Some((path, declaration));
            }
            ty = self.expand_once(ty)?;
        }
    }

    fn expansions(&mut self) -> &mut Expansions {
        if self.solver.expansions.epoch != self.types.epoch {
            self.solver.expansions =
                Expansions { epoch: self.types.epoch, ..Expansions::default() };
        }
        &mut self.solver.expansions
    }

    /// What `ty` has been expanded to.
    pub(super) fn known_expansion(&mut self, ty: Type, is_private: bool) -> Option<Type> {
        let key = (self.types.resolve(ty), is_private);
        self.expansions().known.get(&key).copied()
    }

    /// Links each new node that names an abbreviation which is being expanded to the node for that.
    fn tie_knots(&mut self, node: Type, path: Path, first_new: usize) {
        let (types, Expansions { parents, expanded, .. }) =
            (&mut self.types, &mut self.solver.expansions);
        let parent = Ancestor { node, path, root: parents.get(&node).map_or(node, |it| it.root) };
        expanded.insert((parent.root, path));
        for new in (first_new..types.count()).map(Type::new) {
            let (&Shape::Named(named, _), None) = types.unresolved(new) else { continue };
            let nearest = expanded.contains(&(parent.root, named)).then_some(parent);
            let ancestors = std::iter::successors(nearest, |it| parents.get(&it.node).copied());
            match ancestors.inspect(|_| types.fuel.spend(1)).find(|it| it.path == named) {
                Some(ancestor) => types.link(new, ancestor.node),
                None => _ = parents.insert(new, parent),
            }
        }
    }

    fn try_expand(&mut self, ty: Type, is_private: bool) -> Result<Option<Type>, Clash> {
        let Shape::Named(path, arguments) = self.types.shape(ty).clone() else { return Ok(None) };
        let (level, scope) = (self.types.level(ty), self.types.scope(ty));
        let (declaration, equation);
        let (parameters, body, needed_scope) = match self.context.equations.get(&path) {
            Some(found) => {
                equation = *found;
                (&[][..], equation.ty, equation.scope)
            }
            None => {
                declaration = self.type_declaration(path);
                let revealed =
                    declaration.as_ref().filter(|it| is_private || self.shows_manifest(it));
                match revealed.and_then(|it| Some((&it.parameters[..], it.manifest?))) {
                    Some((parameters, body)) => (parameters, body, GROUND),
                    None => return Ok(self.with_normal_path(path, arguments, level)),
                }
            }
        };
        self.update_scope(ty, needed_scope)?;
        let scope = scope.max(needed_scope);
        let ty = self.types.resolve(ty);
        let class = (arguments.is_empty() && self.context.equations.is_empty())
            .then_some((path, level, is_private));
        let shared = class.and_then(|class| self.expansions().shared.get(&class).copied());
        if let Some(known) = self.known_expansion(ty, is_private).or(shared)
            && !self.types.same(known, ty)
            && self.lower(known, level).is_ok()
            && self.update_scope(known, scope).is_ok()
        {
            self.expansions().known.insert((ty, is_private), known);
            return Ok(Some(known));
        }
        let first_new = self.types.count();
        let (expansion, constraints) =
            self.copy_body(&mut Copier::instance(level), parameters, body, &arguments);
        self.expansions().known.insert((ty, is_private), expansion);
        self.expansions().shared.extend(class.map(|class| (class, expansion)));
        self.tie_knots(ty, path, first_new);
        for (form, argument) in constraints {
            self.solver.open_constraints += 1;
            let is_met = self.solver.open_constraints <= MAX_NESTED_CONSTRAINTS
                && self.unify_apart(form, argument).is_ok();
            self.solver.open_constraints -= 1;
            if !is_met {
                self.types.epoch += 1;
                return Err(Clash::Constraint(ty));
            }
        }
        self.update_scope(expansion, scope)?;
        Ok(Some(expansion))
    }

    /// Whether anyone may know what the declared type equals.
    fn shows_manifest(&self, declaration: &TypeDeclaration) -> bool {
        !declaration.is_private
            || !declaration.is_abstract()
            || declaration.manifest.is_some_and(|body| self.has_abstract_row(body))
    }

    /// Whether `ty` is an object or a variant that ends in a named type.
    pub fn has_abstract_row(&self, ty: Type) -> bool {
        self.types.row_end(ty).is_some_and(|end| self.types.head(end).is_some())
    }

    /// The same type by its normal path, unless it has that already.
    fn with_normal_path(&mut self, path: Path, arguments: TypeList, level: Level) -> Option<Type> {
        let normal = self.normalise_type_path(path);
        (normal != path).then(|| self.types.add(Shape::Named(normal, arguments), level))
    }
}

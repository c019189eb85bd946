//! Checks that recursive abbreviations stand for types that a finite graph can hold.
//!
//! ```text
//! type t = < next : t >                  accepted: the cycle passes through an object
//! type t = int * t                       refused: not well founded
//! type 'a t = [ `Deeper of 'a list t ]   refused: not regular, since each expansion is new
//! ```

use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::declared::TypeDeclaration;
use crate::typing::errors::Result;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::types::{Path, Shape, Type, TypeList, Types};
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Whether a path names one of the types that are being defined.
pub type InGroup<'a> = &'a dyn Fn(&Types, Path) -> bool;

/// The true declaration of a type that is being defined.
pub type Definitions<'a> = &'a dyn Fn(&mut Checker, Path) -> Option<Rc<TypeDeclaration>>;

/// A depth-first search for a cycle that passes through no object or polymorphic variant.
pub struct Foundation<'a> {
    in_group: InGroup<'a>,
    /// The nodes from this index on were made by expansions.
    first_expanded: usize,
    open_nodes: FxHashSet<Type>,
    open_paths: FxHashSet<Path>,
    sound_nodes: FxHashSet<Type>,
    /// Abbreviations that are well founded whenever their arguments are.
    sound_paths: FxHashSet<Path>,
}

impl<'a> Foundation<'a> {
    pub fn new(types: &Types, in_group: InGroup<'a>) -> Self {
        Self {
            in_group,
            first_expanded: types.count(),
            open_nodes: FxHashSet::default(),
            open_paths: FxHashSet::default(),
            sound_nodes: FxHashSet::default(),
            sound_paths: FxHashSet::default(),
        }
    }

    pub fn check(
        &mut self,
        checker: &mut Checker,
        path: Path,
        declaration: &TypeDeclaration,
        span: Span,
    ) -> Result<()> {
        checker.check_fuel(span)?;
        let parts = checker.types.reachable(&declaration.all_types());
        // An expansion enforces constraints, which must not change the declaration.
        let snapshot = checker.types.snapshot();
        let is_sound = parts.into_iter().all(|part| self.is_sound(checker, part));
        checker.types.backtrack(snapshot);
        if is_sound {
            return Ok(());
        }
        Err(DeclarationProblem::Cyclic(checker.types.path_name(path).clone()).at(span))
    }

    fn is_sound(&mut self, checker: &mut Checker, ty: Type) -> bool {
        // An object stays one even if a constraint has linked it to a name for it.
        let shapes = [checker.types.unresolved(ty).0, checker.types.shape(ty)];
        let is_guard = shapes.iter().any(|it| matches!(it, Shape::Object(..) | Shape::Variant(_)));
        let ty = checker.types.resolve(ty);
        if is_guard || self.sound_nodes.contains(&ty) {
            return true;
        }
        // Under `-rectypes` all that is no abbreviation is a guard.
        if checker.context.flags.allows_recursive_types && checker.expand_private_once(ty).is_none()
        {
            return true;
        }
        if !self.open_nodes.insert(ty) {
            return false;
        }
        let has_sound_parts =
            checker.types.parts(ty).into_iter().all(|part| self.is_sound(checker, part));
        let is_sound = match checker.types.head(ty) {
            Some(path) => self.is_sound_name(checker, ty, path, has_sound_parts),
            None => has_sound_parts,
        };
        self.open_nodes.remove(&ty);
        if is_sound {
            self.sound_nodes.insert(ty);
        }
        is_sound
    }

    fn is_sound_name(
        &mut self,
        checker: &mut Checker,
        ty: Type,
        path: Path,
        has_sound_arguments: bool,
    ) -> bool {
        let is_new = (self.in_group)(&checker.types, path);
        // A constraint can take a type out of the object that guards it.
        let is_plain = checker.type_declaration(path).is_none_or(|it| !checker.is_constrained(&it));
        if has_sound_arguments && is_plain && (!is_new || self.sound_paths.contains(&path)) {
            return true;
        }
        let is_open = self.open_paths.contains(&path);
        if is_new && (!has_sound_arguments || is_open && ty.index() >= self.first_expanded) {
            return false;
        }
        let Some(expansion) = checker.expand_private_once(ty) else { return has_sound_arguments };
        self.open_paths.insert(path);
        let is_sound = self.is_sound(checker, expansion);
        if !is_open {
            self.open_paths.remove(&path);
        }
        if is_sound {
            self.sound_paths.insert(path);
        }
        is_sound
    }
}

/// A search for a mention of an abbreviation, in its own expansion, at other arguments.
struct Regularity<'a> {
    path: Path,
    parameters: Vec<Type>,
    definitions: Definitions<'a>,
    span: Span,
    seen: FxHashSet<Type>,
    /// The other abbreviations that the search is inside.
    entered: Vec<Path>,
    /// Each abbreviation that has been entered, with its arguments.
    finished: FxHashSet<(Path, TypeList)>,
}

impl Regularity<'_> {
    fn visit(&mut self, checker: &mut Checker, ty: Type) -> Result<()> {
        let ty = checker.types.resolve(ty);
        if !self.seen.insert(ty) {
            return Ok(());
        }
        checker.check_fuel(self.span)?;
        let parts = checker.types.parts(ty);
        match *checker.types.shape(ty) {
            Shape::Named(path, _) if path == self.path => self.check_mention(checker, ty)?,
            Shape::Named(path, _) if !self.entered.contains(&path) => {
                self.enter(checker, path, ty)?;
            }
            Shape::Poly(..) => {
                let (_, body) = checker.instance_poly(ty, false);
                return self.visit(checker, body);
            }
            _ => {}
        }
        parts.into_iter().try_for_each(|part| self.visit(checker, part))
    }

    fn check_mention(&self, checker: &mut Checker, used: Type) -> Result<()> {
        if checker.are_equal(&self.parameters, &checker.types.parts(used), false) {
            return Ok(());
        }
        let defined = checker.named_type(self.path, &self.parameters);
        Err(DeclarationProblem::Irregular { defined, used }.at(self.span))
    }

    fn enter(&mut self, checker: &mut Checker, path: Path, ty: Type) -> Result<()> {
        let arguments =
            checker.types.parts(ty).iter().map(|&it| checker.types.resolve(it)).collect();
        if !self.finished.insert((path, arguments)) {
            return Ok(());
        }
        let declaration = (self.definitions)(checker, path).filter(|it| !it.is_private);
        let Some((parameters, body)) = declaration.and_then(|it| open_up(checker, &it)) else {
            return Ok(());
        };
        for (parameter, argument) in parameters.into_iter().zip(checker.types.parts(ty)) {
            if checker.unify(parameter, argument).is_err() {
                return Err(DeclarationProblem::BrokenConstraint(ty).at(self.span));
            }
        }
        self.entered.push(path);
        self.visit(checker, body)?;
        self.entered.pop();
        Ok(())
    }
}

/// An instance of an abbreviation's parameters and of its body.
fn open_up(checker: &mut Checker, declaration: &TypeDeclaration) -> Option<(Vec<Type>, Type)> {
    let mut types = declaration.parameters.clone();
    types.push(declaration.manifest?);
    let mut types = checker.instances(&types);
    types.pop().map(|body| (types, body))
}

impl Checker<'_> {
    /// The sets of abbreviations in which each mentions every other, directly or not, and itself.
    pub(super) fn recursive_sets(&mut self, group: &[(Path, &TypeDeclaration)]) -> Vec<Vec<usize>> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: FxHashMap<Path, _> =
            group.iter().map(|(path, _)| (*path, graph.add_node(()))).collect();
        for (path, declaration) in group {
            let Some(manifest) = declaration.manifest else { continue };
            for part in self.types.reachable(&[&declaration.parameters[..], &[manifest]].concat()) {
                if let Some(&mentioned) = self.types.head(part).and_then(|head| nodes.get(&head)) {
                    graph.add_edge(nodes[path], mentioned, ());
                }
            }
        }
        let mut sets = kosaraju_scc(&graph);
        sets.retain(|set| set.len() > 1 || graph.contains_edge(set[0], set[0]));
        sets.iter().map(|set| set.iter().map(|node| node.index()).sorted().collect()).collect()
    }

    pub(super) fn check_regularity(
        &mut self,
        path: Path,
        declaration: &TypeDeclaration,
        definitions: Definitions,
        span: Span,
    ) -> Result<()> {
        if declaration.parameters.is_empty() {
            return Ok(());
        }
        let Some((parameters, body)) = open_up(self, declaration) else { return Ok(()) };
        let roots = [&parameters[..], &[body]].concat();
        let (seen, entered, finished) = Default::default();
        let mut search =
            Regularity { path, parameters, definitions, span, seen, entered, finished };
        roots.into_iter().try_for_each(|root| search.visit(self, root))
    }
}

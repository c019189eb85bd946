//! Types, as a graph of nodes that unification links together.
//!
//! A node has the same index here as in the core, so an expression's type needs no translation
//! until checking is over. The graph has cycles, but only through objects and polymorphic variants.

pub mod fuel;
mod paths;
mod rows;
mod trail;

pub use crate::core::Type;
pub use paths::*;
pub use rows::*;

use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::Cell;
use std::rc::Rc;

/// How many `let`s and declarations came before the place where a node was made, and enclose it.
/// A node has at least the level of each part, and at least the scope of the path that it names.
pub type Level = u32;

/// The scope of what every file can name.
pub const GROUND: Level = 0;
/// The level at which a file starts.
pub const OUTERMOST: Level = 1;
/// The level of a generalised node, which each instance copies.
pub const GENERIC: Level = 100_000_000;

pub type TypeList = SmallVec<[Type; 4]>;

#[derive(Clone)]
pub enum Shape {
    /// It has a name if an annotation gave it one.
    Variable(Option<Name>),
    /// The parameter of an optional argument is an `option`.
    Arrow(Label, [Type; 2]),
    Tuple(TypeList),
    Named(Path, TypeList),
    /// A chain of methods, and the class type `#c` that it is known as. The first argument of that
    /// name is the variable that ends the chain.
    Object(Type, Option<Rc<Abbreviation>>),
    /// A method's type, which is a `Poly` once it is known, and the rest of the chain.
    Method(Name, MethodKind, [Type; 2]),
    /// The end of a closed object, or of a variant that is exactly known.
    Nil,
    /// Read it with [`Types::row`], which gathers what has been learnt since.
    Variant(Rc<Row>),
    /// A variable that a `Poly` binds.
    Universal(Option<Name>),
    /// `'a 'b. body`, perhaps with no variables.
    Poly(Type, TypeList),
    Package(Rc<Package>),
}

/// The name by which an object or a polymorphic variant is printed.
#[derive(Clone)]
pub struct Abbreviation {
    pub path: Path,
    pub arguments: TypeList,
}

/// `(module S with type t = u)`.
#[derive(Clone)]
pub struct Package {
    pub path: Path,
    /// Sorted by name. A type in a submodule has a name with dots.
    pub constraints: Vec<(Name, Type)>,
}

#[derive(Clone)]
pub struct Node {
    /// It stays as it was when the node is linked.
    shape: Shape,
    level: Level,
    /// The level of the youngest GADT equation that this node's meaning depends on.
    scope: Level,
    link: Cell<Option<Type>>,
    /// The expression or pattern that gave this variable its `link`, or this copy's original its shape.
    origin: Option<Span>,
    /// Whether this is an arrow that only a call suggested, whose labels cannot be reordered.
    is_guess: bool,
    /// The last walk that came here. Types share their parts, so a walk must not come twice.
    walk: u32,
}

#[derive(Default)]
pub struct Types {
    nodes: IndexVec<Type, Node>,
    pub ids: IndexVec<Id, Binder>,
    /// What messages call the types that the library keeps to itself.
    pub public_names: FxHashMap<Id, Id>,
    paths: PathTable,
    tag_links: IndexVec<TagLink, Option<Tag>>,
    method_kinds: IndexVec<MethodKind, MethodState>,
    trail: trail::Trail,
    walks: u32,
    /// Counts the events after which an abbreviation must be expanded anew.
    pub epoch: u32,
    pub fuel: fuel::Fuel,
}

/// One traversal's marks. A walk that starts inside another may make that one visit a node again.
#[derive(Clone, Copy)]
pub struct Walk(u32);

impl Types {
    /// The representative of `ty`.
    pub fn resolve(&self, ty: Type) -> Type {
        self.fuel.spend(1);
        let last = match self.nodes[ty].link.get() {
            None => ty,
            Some(_) => self.follow(self.last_variable(ty), |_| true),
        };
        match self.nodes[last].shape {
            // A method that has been hidden is no part of its chain.
            Shape::Method(_, kind, [_, rest]) if self.presence(kind) == Presence::Absent => {
                self.resolve(rest)
            }
            _ => last,
        }
    }

    /// The last solved variable on the way to the representative, or else `ty`. Links are shortened
    /// only this far, since that variable knows the `origin`.
    fn last_variable(&self, ty: Type) -> Type {
        self.follow(ty, |node| {
            matches!(node.shape, Shape::Variable(_)) && node.link.get().is_some()
        })
    }

    /// Follows links for as long as they lead to a node that `passes`.
    fn follow(&self, ty: Type, passes: impl Fn(&Node) -> bool) -> Type {
        let mut last = ty;
        while let Some(next) = self.nodes[last].link.get()
            && passes(&self.nodes[next])
        {
            last = next;
        }
        let mut current = ty;
        while current != last && !self.trail.is_recording() {
            current = self.nodes[current].link.replace(Some(last)).unwrap_or(last);
        }
        last
    }

    /// The place from which `ty` was inferred.
    pub fn origin(&self, ty: Type) -> Option<Span> {
        self.nodes[self.last_variable(ty)].origin
    }

    /// The solved variable behind `ty`, if an expression or a pattern solved it.
    pub fn solved_variable(&self, ty: Type) -> Option<Type> {
        let last = self.last_variable(ty);
        self.nodes[last].origin.map(|_| last)
    }

    pub fn shape(&self, ty: Type) -> &Shape {
        &self.nodes[self.resolve(ty)].shape
    }

    /// The shape that this very node was made with, and what it has been linked to since.
    pub fn unresolved(&self, ty: Type) -> (&Shape, Option<Type>) {
        (&self.nodes[ty].shape, self.nodes[ty].link.get())
    }

    pub fn level(&self, ty: Type) -> Level {
        self.nodes[self.resolve(ty)].level
    }

    pub fn scope(&self, ty: Type) -> Level {
        self.nodes[self.resolve(ty)].scope
    }

    /// The scope that this very node had, before any link.
    pub fn own_scope(&self, ty: Type) -> Level {
        self.nodes[ty].scope
    }

    pub fn is_guess(&self, arrow: Type) -> bool {
        self.nodes[self.resolve(arrow)].is_guess
    }

    pub fn same(&self, first: Type, second: Type) -> bool {
        self.resolve(first) == self.resolve(second)
    }

    pub fn is_variable(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Variable(_))
    }

    /// The path that `ty` names, with no abbreviation expanded.
    pub fn head(&self, ty: Type) -> Option<Path> {
        if let Shape::Named(path, _) = self.shape(ty) { Some(*path) } else { None }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, shape: Shape, level: Level) -> Type {
        self.fuel.spend(fuel::NODE);
        let link = Cell::new(None);
        let node =
            Node { shape, level, scope: GROUND, link, origin: None, is_guess: false, walk: 0 };
        self.nodes.push(node)
    }

    /// A variable that is to become a copy of `original`.
    pub fn add_like(&mut self, original: Type, level: Level) -> Type {
        let (scope, is_guess) = (self.scope(original), self.is_guess(original));
        let copy = self.variable(level);
        let origin = self.origin(original).filter(|_| !self.is_variable(original));
        let node = &mut self.nodes[copy];
        (node.scope, node.is_guess, node.origin) = (scope, is_guess, origin);
        copy
    }

    pub fn variable(&mut self, level: Level) -> Type {
        self.add(Shape::Variable(None), level)
    }

    /// The nodes directly inside `ty`.
    pub fn parts(&self, ty: Type) -> TypeList {
        let name_parts = |name: &Option<Rc<Abbreviation>>| {
            name.as_ref().map(|name| name.arguments.clone()).unwrap_or_default()
        };
        match self.shape(ty) {
            Shape::Variable(_) | Shape::Universal(_) | Shape::Nil => TypeList::new(),
            Shape::Arrow(_, parts) | Shape::Method(_, _, parts) => TypeList::from_slice(parts),
            Shape::Tuple(parts) | Shape::Named(_, parts) => TypeList::from_slice(parts),
            Shape::Object(methods, name) => {
                [*methods].into_iter().chain(name_parts(name)).collect()
            }
            Shape::Poly(body, variables) => [body].into_iter().chain(variables).copied().collect(),
            Shape::Package(package) => package.constraints.iter().map(|(_, ty)| *ty).collect(),
            Shape::Variant(_) => {
                let row = self.row(ty);
                let arguments = row.tags.iter().flat_map(|(_, tag)| tag.arguments()).copied();
                arguments.chain(name_parts(&row.name)).chain([row.more]).collect()
            }
        }
    }

    pub fn start_walk(&mut self) -> Walk {
        self.walks += 1;
        Walk(self.walks)
    }

    /// Whether this is the first visit of `walk` to the representative `ty`.
    pub fn first_visit(&mut self, walk: Walk, ty: Type) -> bool {
        std::mem::replace(&mut self.nodes[ty].walk, walk.0) != walk.0
    }

    /// Every representative that `roots` are made of, each once, from left to right.
    pub fn reachable(&mut self, roots: &[Type]) -> Vec<Type> {
        let walk = self.start_walk();
        let mut pending: Vec<Type> = roots.iter().rev().copied().collect();
        let mut found = Vec::new();
        while let Some(ty) = pending.pop() {
            let ty = self.resolve(ty);
            if self.first_visit(walk, ty) {
                found.push(ty);
                pending.extend(self.parts(ty).into_iter().rev());
            }
        }
        found
    }

    /// For each part of one of `nodes`, those of them that it is directly inside.
    pub fn parents(&self, nodes: &[Type]) -> FxHashMap<Type, Vec<Type>> {
        let mut parents = FxHashMap::<Type, Vec<Type>>::default();
        for &parent in nodes {
            for part in self.parts(parent) {
                parents.entry(self.resolve(part)).or_default().push(parent);
            }
        }
        parents
    }

    /// The unsolved variables of `roots`. The end of a variant that is exactly known is not one.
    pub fn free_variables(&mut self, roots: &[Type]) -> Vec<Type> {
        let mut nodes = self.reachable(roots);
        let variants = nodes.iter().filter(|&&ty| matches!(self.shape(ty), Shape::Variant(_)));
        let rows = variants.map(|&ty| self.row(ty));
        let idle: FxHashSet<Type> = rows.filter(Row::is_static).map(|row| row.more).collect();
        nodes.retain(|ty| self.is_variable(*ty) && !idle.contains(ty));
        nodes
    }
}

impl Shape {
    /// This shape with each part replaced. A variant must have been gathered by [`Types::row`].
    /// Its undecided tags, like a method's kind, stay tied to those of the original.
    pub fn map(&self, mut replace: impl FnMut(Type) -> Type) -> Shape {
        let mut shape = self.clone();
        let mut replace_all = |parts: &mut [Type]| {
            parts.iter_mut().for_each(|part| *part = replace(*part));
        };
        let name = match &mut shape {
            Shape::Variable(_) | Shape::Universal(_) | Shape::Nil => None,
            Shape::Arrow(_, parts) | Shape::Method(_, _, parts) => {
                replace_all(parts);
                None
            }
            Shape::Tuple(parts) | Shape::Named(_, parts) => {
                replace_all(parts);
                None
            }
            Shape::Poly(body, variables) => {
                replace_all(variables);
                replace_all(std::slice::from_mut(body));
                None
            }
            Shape::Package(package) => {
                for (_, ty) in &mut Rc::make_mut(package).constraints {
                    replace_all(std::slice::from_mut(ty));
                }
                None
            }
            Shape::Object(methods, name) => {
                replace_all(std::slice::from_mut(methods));
                name.as_mut()
            }
            Shape::Variant(row) => {
                let row = Rc::make_mut(row);
                replace_all(std::slice::from_mut(&mut row.more));
                row.tags.iter_mut().for_each(|(_, tag)| replace_all(tag.arguments_mut()));
                row.name.as_mut()
            }
        };
        if let Some(name) = name {
            replace_all(&mut Rc::make_mut(name).arguments);
        }
        shape
    }
}

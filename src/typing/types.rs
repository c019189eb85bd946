//! Types and type declarations.

use super::declared::SourceView;
use crate::source::{Name, Span};
use crate::syntax::ast::Label;
use index_vec::IndexVec;
use smallvec::SmallVec;
use std::cell::Cell;

index_vec::define_index_type! {
    /// A node in [`Types`].
    pub struct Type = u32;
}
index_vec::define_index_type! { pub struct DeclarationId = u32; }
index_vec::define_index_type! { pub struct ConstructorId = u32; }

/// The outermost form of a type, without labels.
pub enum TypeView<'a> {
    /// An undetermined or generalised variable, named by its representative node.
    Variable(Type),
    /// The parameter of an optional argument is an `option`.
    Arrow(Type, Type),
    Tuple(&'a [Type]),
    Named(DeclarationId, &'a [Type]),
}

/// How many `let`s enclose the place where a variable was made. A compound type has at least the
/// level of each part, so a walk that looks for deep variables can stop at a shallow node.
pub(super) type Level = u32;

/// The level of a type with no variables.
pub(super) const GROUND: Level = 0;
/// The level of a file's own items, where nothing is generalised any more.
pub(super) const OUTERMOST: Level = 1;
/// The level of a generalised variable, and of every type that holds one.
pub(super) const GENERIC: Level = Level::MAX;

pub(super) type TypeList = SmallVec<[Type; 4]>;

#[derive(Clone)]
pub(super) enum Shape {
    /// It has a name if an annotation gave it one.
    Variable(Option<Name>),
    /// A variable that must stay unknown for now, such as the `a` of `(type a)`.
    Rigid(Name),
    Arrow(Label, [Type; 2]),
    Tuple(TypeList),
    Named(DeclarationId, TypeList),
}

impl Shape {
    pub(super) fn parts(&self) -> &[Type] {
        match self {
            Self::Variable(_) | Self::Rigid(_) => &[],
            Self::Arrow(_, parts) => parts,
            Self::Tuple(parts) | Self::Named(_, parts) => parts,
        }
    }

    pub(super) fn parts_mut(&mut self) -> &mut [Type] {
        match self {
            Self::Variable(_) | Self::Rigid(_) => &mut [],
            Self::Arrow(_, parts) => parts,
            Self::Tuple(parts) | Self::Named(_, parts) => parts,
        }
    }
}

pub(super) struct Node {
    pub shape: Shape,
    pub level: Level,
    /// What this variable was found to be.
    pub link: Cell<Option<Type>>,
    /// The expression or pattern that gave this variable its `link`.
    pub origin: Option<Span>,
    /// The last walk that came here. Types share their parts, so a walk must not come twice.
    pub walk: u32,
    /// What that walk made of this node, if it was copying.
    pub copy: Type,
    /// The number of nodes when written out as a tree, or 0 if that has not been measured.
    pub size: u32,
}

#[derive(Default)]
pub struct Types {
    pub declarations: IndexVec<DeclarationId, Declaration>,
    pub constructors: IndexVec<ConstructorId, Constructor>,
    pub(super) nodes: IndexVec<Type, Node>,
    pub(super) walk: u32,
}

impl Types {
    pub fn view(&self, ty: Type) -> TypeView<'_> {
        let ty = self.resolve(ty);
        match &self.nodes[ty].shape {
            Shape::Variable(_) | Shape::Rigid(_) => TypeView::Variable(ty),
            Shape::Arrow(_, [parameter, result]) => TypeView::Arrow(*parameter, *result),
            Shape::Tuple(parts) => TypeView::Tuple(parts),
            Shape::Named(declaration, arguments) => TypeView::Named(*declaration, arguments),
        }
    }

    /// The representative of `ty`.
    pub(super) fn resolve(&self, ty: Type) -> Type {
        let last = self.last_link(ty);
        self.nodes[last].link.get().unwrap_or(last)
    }

    /// The last variable on the way to the representative. Paths are compressed only this far,
    /// since that variable knows the `origin`.
    fn last_link(&self, ty: Type) -> Type {
        let next = |ty: Type| self.nodes[ty].link.get();
        let mut last = ty;
        while let Some(further) = next(last).filter(|&further| next(further).is_some()) {
            last = further;
        }
        let mut current = ty;
        while current != last {
            current = self.nodes[current].link.replace(Some(last)).unwrap_or(last);
        }
        last
    }

    /// The place from which `ty` was inferred.
    pub(super) fn origin(&self, ty: Type) -> Option<Span> {
        self.nodes[self.last_link(ty)].origin
    }

    /// The variable behind `ty`, if it was too weak to generalise and some use has since fixed it.
    pub(super) fn fixed_weak_variable(&self, ty: Type) -> Option<Type> {
        let last = self.last_link(ty);
        (self.nodes[last].level == OUTERMOST && self.nodes[last].link.get().is_some())
            .then_some(last)
    }

    pub(super) fn shape(&self, ty: Type) -> &Shape {
        &self.nodes[self.resolve(ty)].shape
    }

    pub(super) fn level(&self, ty: Type) -> Level {
        self.nodes[self.resolve(ty)].level
    }

    pub(super) fn is_unknown(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Variable(_))
    }

    pub(super) fn add(&mut self, shape: Shape, level: Level) -> Type {
        let (link, copy) = (Cell::new(None), self.nodes.next_idx());
        self.nodes.push(Node { shape, level, link, origin: None, walk: 0, copy, size: 0 })
    }

    /// The lowest level that a compound type of this shape can have.
    pub(super) fn level_of_shape(&self, shape: &Shape) -> Level {
        let own = match shape {
            Shape::Named(declaration, _) => self.declarations[*declaration].source.scope,
            _ => GROUND,
        };
        shape.parts().iter().map(|&part| self.level(part)).fold(own, Level::max)
    }

    pub(super) fn compound(&mut self, shape: Shape) -> Type {
        let level = self.level_of_shape(&shape);
        self.add(shape, level)
    }

    pub(super) fn variable(&mut self, level: Level) -> Type {
        self.add(Shape::Variable(None), level)
    }

    pub(super) fn arrow(&mut self, label: Label, parameter: Type, result: Type) -> Type {
        self.compound(Shape::Arrow(label, [parameter, result]))
    }

    pub(super) fn tuple(&mut self, parts: &[Type]) -> Type {
        self.compound(Shape::Tuple(parts.into()))
    }

    /// `arguments t`, with the parameters that the programmer did not write added.
    pub(super) fn named(&mut self, id: DeclarationId, arguments: &[Type]) -> Type {
        let declaration = &self.declarations[id];
        let hidden = &declaration.parameters[declaration.source.arity..];
        self.compound(Shape::Named(id, arguments.iter().chain(hidden).copied().collect()))
    }

    /// Lets a rigid variable be unified and generalised like any other.
    pub(super) fn release(&mut self, rigid: Type) {
        if let Shape::Rigid(name) = &self.nodes[rigid].shape {
            let name = name.trim_start_matches('\'').into();
            self.nodes[rigid].shape = Shape::Variable(Some(name));
        }
    }

    pub(super) fn start_walk(&mut self) {
        self.walk += 1;
    }

    /// Whether this is the current walk's first visit to the representative `ty`.
    pub(super) fn first_visit(&mut self, ty: Type) -> bool {
        std::mem::replace(&mut self.nodes[ty].walk, self.walk) != self.walk
    }

    /// Every node that `roots` are made of, each once.
    pub(super) fn reachable(&mut self, roots: &[Type]) -> Vec<Type> {
        self.start_walk();
        let (mut pending, mut found) = (roots.to_vec(), Vec::new());
        while let Some(ty) = pending.pop() {
            let ty = self.resolve(ty);
            if self.first_visit(ty) {
                found.push(ty);
                pending.extend(self.nodes[ty].shape.parts());
            }
        }
        found
    }
}

#[derive(Clone)]
pub struct Declaration {
    pub name: Name,
    /// Distinct variables, which `definition` and its constructors mention. A type declared under
    /// `(type a)` has `a` as a further parameter.
    pub parameters: Vec<Type>,
    pub definition: Definition,
    /// Whether OCaml has no block for a value, but only the one field of its case.
    pub is_unboxed: bool,
    pub(super) source: SourceView,
}

/// What a named type is at run time, whatever signatures hide.
#[derive(Clone)]
pub enum Definition {
    Primitive(Primitive),
    /// An abbreviation; a type sealed by a signature; a variant or record that re-exports another;
    /// or an inline record, which stands for its variant.
    Same(Type),
    /// `unit`, `bool`, `list` and `option` are ordinary variants.
    Variant(Vec<ConstructorId>),
    Record(ConstructorId),
    /// `exn`, or `type t = ..`.
    Extensible,
    /// Declared with no definition, so it has no values.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Int,
    Char,
    Float,
    Int32,
    Int64,
    Nativeint,
    String,
    Bytes,
    Array,
}

/// One way to build a value: a case of a variant, a record, or an exception.
pub struct Constructor {
    /// An exception has the qualified name that OCaml prints, such as `Main.Stop`.
    pub name: Name,
    pub owner: DeclarationId,
    /// The position in a variant's declaration; 0 otherwise.
    pub index: usize,
    pub fields: Vec<Field>,
}

pub struct Field {
    /// Absent for the arguments of a plain constructor.
    pub name: Option<Name>,
    pub ty: Type,
    pub mutable: bool,
}

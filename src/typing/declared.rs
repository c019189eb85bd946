//! Declared types as the program sees them, through whatever signatures lie between.
//!
//! The back end sees through every signature, and reads [`super::types::Definition`] instead.

use super::env::Identity;
use super::types::{ConstructorId, DeclarationId, Level, Shape, Type, TypeList, Types};
use super::variance::Variance;
use crate::source::{Name, Span};
use std::cell::Cell;
use std::rc::Rc;

pub type NameMap<T> = indexmap::IndexMap<Name, T, rustc_hash::FxBuildHasher>;

#[derive(Clone, Default)]
pub struct SourceView {
    /// The modules around the declaration, as messages name them: `Main.Stack`.
    pub qualifier: Name,
    /// Absent for a primitive type.
    pub span: Option<Span>,
    /// The number of parameters that were written.
    pub arity: usize,
    pub variance: Vec<Variance>,
    /// The type that this one is known to equal.
    pub manifest: Option<Type>,
    pub kind: Kind,
    /// A type of `let module` cannot be part of a type at a lower level than this.
    pub scope: Level,
    pub identity: Identity,
    /// Whether it comes from a signature that has yet to be matched with a module.
    pub is_flexible: bool,
    /// Whether the name is out of the programmer's reach, so that messages show the manifest.
    pub is_erased: bool,
    /// The functor and the argument that made it, and its path in the result, for printing.
    pub application: Option<Name>,
    /// Whether it was declared with `and`.
    pub continues_group: bool,
}

#[derive(Clone, Default)]
pub enum Kind {
    #[default]
    Abstract,
    /// `type t = private u`.
    Private(Type),
    Variant(Rc<NameMap<Rc<Variant>>>),
    Record(Rc<Record>),
    Extensible,
}

/// A constructor of a variant or of an extensible type.
#[derive(Clone)]
pub struct Variant {
    pub name: Name,
    pub span: Span,
    /// In a signature, this is replaced when the signature meets its module.
    pub id: Cell<ConstructorId>,
    pub result: Type,
    /// An inline record is one argument.
    pub arguments: Vec<Type>,
    pub inline_record: Option<Rc<Record>>,
    pub is_private: bool,
    pub is_extension: bool,
}

#[derive(Clone)]
pub struct Record {
    pub id: Cell<ConstructorId>,
    pub result: Type,
    pub fields: NameMap<RecordField>,
    pub is_private: bool,
    pub is_inline: bool,
}

#[derive(Clone, Copy)]
pub struct RecordField {
    pub ty: Type,
    pub is_mutable: bool,
    pub span: Span,
}

impl Variant {
    /// The types of the arguments, or of the fields of the inline record.
    pub fn contents(&self) -> Vec<Type> {
        match &self.inline_record {
            Some(record) => record.fields.values().map(|field| field.ty).collect(),
            None => self.arguments.clone(),
        }
    }
}

impl Kind {
    /// Makes the constructors build the same values as those of `original` do.
    pub fn adopt_constructors(&self, original: &Kind) {
        match (self, original) {
            (Kind::Record(record), Kind::Record(original)) => record.id.set(original.id.get()),
            (Kind::Variant(variants), Kind::Variant(originals)) => {
                for (variant, original) in variants.values().zip(originals.values()) {
                    variant.id.set(original.id.get());
                    if let Some(record) = &variant.inline_record {
                        record.id.set(original.id.get());
                    }
                }
            }
            _ => {}
        }
    }
}

impl Types {
    pub(super) fn source(&self, id: DeclarationId) -> &SourceView {
        &self.declarations[id].source
    }

    pub(super) fn source_mut(&mut self, id: DeclarationId) -> &mut SourceView {
        &mut self.declarations[id].source
    }

    pub(super) fn written_parameters(&self, id: DeclarationId) -> TypeList {
        self.declarations[id].parameters[..self.source(id).arity].into()
    }

    /// The declaration that `ty` names, with no abbreviation expanded.
    pub(super) fn head(&self, ty: Type) -> Option<DeclarationId> {
        match self.shape(ty) {
            Shape::Named(id, _) => Some(*id),
            _ => None,
        }
    }

    /// What the abbreviation `ty` stands for.
    pub(super) fn expand_once(&mut self, ty: Type) -> Option<Type> {
        let manifest = self.source(self.head(ty)?).manifest?;
        Some(self.specialise(manifest, ty))
    }

    /// `ty`, with no abbreviation at its head.
    pub(super) fn expand(&mut self, mut ty: Type) -> Type {
        while let Some(expansion) = self.expand_once(ty) {
            ty = expansion;
        }
        self.resolve(ty)
    }

    pub(super) fn expanded_shape(&mut self, ty: Type) -> Shape {
        let ty = self.expand(ty);
        self.nodes[ty].shape.clone()
    }

    /// Expands `ty` until it names a declaration that says more than what it equals.
    pub(super) fn expand_to_kind(&mut self, mut ty: Type) -> (Type, Kind) {
        loop {
            let kind = self.head(ty).map(|id| self.source(id).kind.clone()).unwrap_or_default();
            match matches!(kind, Kind::Abstract).then(|| self.expand_once(ty)).flatten() {
                Some(expansion) => ty = expansion,
                None => return (ty, kind),
            }
        }
    }

    pub(super) fn same_head(&mut self, first: Type, second: Type) -> bool {
        let (first, second) = (self.expand(first), self.expand(second));
        self.head(first).is_some() && self.head(first) == self.head(second)
    }
}

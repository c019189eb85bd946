//! Types and type declarations.

use crate::source::Name;
use index_vec::IndexVec;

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

#[derive(Default)]
pub struct Types {
    pub declarations: IndexVec<DeclarationId, Declaration>,
    pub constructors: IndexVec<ConstructorId, Constructor>,
}

impl Types {
    pub fn view(&self, _ty: Type) -> TypeView<'_> {
        todo!()
    }
}

pub struct Declaration {
    pub name: Name,
    /// Distinct variables, which `definition` and its constructors mention.
    pub parameters: Vec<Type>,
    pub definition: Definition,
}

/// What a named type is at run time, whatever signatures hide.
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

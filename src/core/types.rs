//! Types, and the declarations that they name.

use super::Path;
use crate::source::Name;
use index_vec::IndexVec;
use std::rc::Rc;

index_vec::define_index_type! { pub struct Type = u32; }
index_vec::define_index_type! { pub struct DeclarationId = u32; }
index_vec::define_index_type! { pub struct ConstructorId = u32; }

/// Types share their parts, and have no cycles.
#[derive(Default)]
pub struct Types {
    pub forms: IndexVec<Type, Form>,
    pub declarations: IndexVec<DeclarationId, Declaration>,
    pub constructors: IndexVec<ConstructorId, Constructor>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Named by its node. It is uniform unless a binding or a declaration around it abstracts it.
    Variable,
    /// Another node's type.
    Link(Type),
    /// The parameter of an optional argument is an `option`.
    Arrow(Type, Type),
    Tuple(Rc<[Type]>),
    /// An abbreviation need not be expanded. A path that leads nowhere is uniform.
    Named(Path<DeclarationId>, Rc<[Type]>),
    /// Any polymorphic variant.
    Tags,
    /// A value as OCaml stores it: an existential, an object or a package.
    Uniform,
}

impl Types {
    /// The node that `ty` stands for, which is no link.
    pub fn resolve(&self, mut ty: Type) -> Type {
        while let Form::Link(next) = self.forms[ty] {
            ty = next;
        }
        ty
    }

    pub fn form(&self, ty: Type) -> &Form {
        &self.forms[self.resolve(ty)]
    }
}

#[derive(Clone)]
pub struct Declaration {
    pub name: Name,
    /// Variables, which the definition and its constructors mention. One with a `constraint` may
    /// be any type, whose variables are found by matching.
    pub parameters: Vec<Type>,
    pub definition: Definition,
}

#[derive(Clone)]
pub enum Definition {
    Primitive(Primitive),
    /// An abbreviation; a variant or record that re-exports another; or an inline record, which
    /// stands for its variant.
    Same(Type),
    /// `unit`, `bool`, `list` and `option` are ordinary variants.
    Variant(Vec<ConstructorId>),
    Record(ConstructorId),
    /// `exn`, or `type t = ..`.
    Extensible,
    /// Declared with no definition, so only a cast or C makes its values.
    Abstract,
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

/// One way to build a value: a case of a variant, a record, an exception or a tag.
#[derive(Clone)]
pub struct Constructor {
    /// An extension has the qualified name that OCaml prints, such as `Main.Stop`.
    pub name: Name,
    pub origin: Origin,
    /// A GADT's constructor uses its declaration's parameter wherever its result has a plain
    /// variable for the first time. Its other variables are left unbound.
    pub fields: Vec<Field>,
    pub packing: Packing,
}

#[derive(Clone)]
pub enum Origin {
    /// The case at this position of a variant or record. The declaration may be a signature's
    /// copy, which says no more than how many cases and fields there are.
    Declared(DeclarationId, usize),
    /// A constructor of an extensible type, which [`super::Statement::Extension`] brings to life.
    Extension,
    /// The extension that a module has under this name.
    Member(Rc<super::ModulePath>, Name),
    /// A polymorphic variant's tag, with OCaml's hash of its name. It has at most one field.
    Tag(i32),
}

/// How OCaml stores a constructor's fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    Block,
    /// A record whose declaration shows that every field is a float.
    Floats,
    /// `[@@unboxed]`.
    Unboxed,
    /// `[@@transparent]`: a block of one field, of which `Hashtbl.hash` sees only the field.
    Transparent,
    /// `[@@suspension]`: the record behind a lazy value, whose uniform block has `LAZY_TAG`.
    Suspension,
}

#[derive(Clone)]
pub struct Field {
    /// Absent for the arguments of a plain constructor.
    pub name: Option<Name>,
    pub ty: Type,
    pub mutable: bool,
}

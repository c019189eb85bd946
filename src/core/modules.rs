//! Modules. Members are found by name, so a signature leaves no trace unless a module is packed.

use super::{ConstructorId, DeclarationId, Expr, Statement, VariableId};
use crate::source::{Name, Span};
use rustc_hash::FxHashMap;
use std::rc::Rc;

index_vec::define_index_type! { pub struct ModuleId = u32; }

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ModulePath {
    Local(ModuleId),
    Member(Rc<ModulePath>, Name),
    /// Only in the path of a type.
    Apply(Rc<ModulePath>, Rc<ModulePath>),
}

/// Something that a statement in scope binds, or that a module has.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Path<Id> {
    Local(Id),
    Member(Rc<ModulePath>, Name),
}

#[derive(Clone)]
pub enum Module {
    /// Looked up only when something is taken from it, so an alias is no dependency.
    Path(Rc<ModulePath>),
    Structure(Vec<Statement>, Exports),
    /// A generative functor has a parameter that nothing mentions.
    Functor(ModuleId, Box<Module>),
    Apply(Box<Module>, Box<Module>),
    /// `(val e : S)`.
    Unpack(Box<Expr>, Rc<Shape>),
}

/// A structure's members, as seen from its end. `include M` exports paths into `M`.
#[derive(Clone, Default)]
pub struct Exports {
    /// A class is a value too, under a name that no variable can have.
    pub values: FxHashMap<Name, Path<VariableId>>,
    pub types: FxHashMap<Name, Path<DeclarationId>>,
    pub extensions: FxHashMap<Name, ConstructorId>,
    pub modules: FxHashMap<Name, Rc<ModulePath>>,
}

/// What a module of some signature holds at run time. Equal signatures have equal shapes.
#[derive(PartialEq, Eq)]
pub enum Shape {
    /// The members, in an order that does not depend on how the signature was written.
    Structure(Vec<(Name, Member)>),
    /// The parameter and the result.
    Functor(Rc<Shape>, Rc<Shape>),
    /// An abstract module type.
    Abstract,
}

#[derive(PartialEq, Eq)]
pub enum Member {
    Value,
    /// With this many fields.
    Extension(usize),
    /// An alias is no member: the checker resolves paths through it.
    Module(Rc<Shape>),
}

/// One module of a `module rec`. Those that are not safe are evaluated first, in the group's order.
#[derive(Clone)]
pub struct RecursiveModule {
    pub id: ModuleId,
    pub module: Module,
    /// Present if the module is safe, and so may be mentioned before it is evaluated.
    pub placeholder: Option<Placeholder>,
    /// What `Undefined_recursive_module` reports.
    pub span: Span,
}

/// The members of a safe module, each of which can stand in for one that is not yet known.
#[derive(Clone)]
pub struct Placeholder(pub Vec<(Name, Pending)>);

#[derive(Clone)]
pub enum Pending {
    Function,
    Lazy,
    Class,
    Module(Placeholder),
}

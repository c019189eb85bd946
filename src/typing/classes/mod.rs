//! Objects and classes: their types, and the calls of `Mlc_object` that they become.
//!
//! ```ocaml
//! class point x0 = object (self)
//!   val mutable x = x0
//!   method move d = x <- x + d
//! end
//! ```
//!
//! A class may inherit from one that a signature hides, so where its variables and methods go is
//! settled only when its definition runs. It asks a builder for each place, and gives back the
//! function that fills in an object:
//!
//! ```ocaml
//! define point [| "move" |] (fun builder ->
//!   let x = variable_offset builder "x" and move = method_offset builder "move" in
//!   set_method builder move (fun self d -> set self x (get self x + d));
//!   fun heir x0 -> let self = start builder heir in set self x x0; finish builder heir self)
//! ```
//!
//! An `object .. end` that inherits nothing needs no builder, since its offsets are constants.
//!
//! | File | Job |
//! | --- | --- |
//! | `items`, `group` | A recursive group of classes, and the types that come with each |
//! | `class_expr`, `body` | Class expressions, and the fields between `object` and `end` |
//! | `written`, `signature` | Class types as they are written, and as they are built up |
//! | `inclusion` | Whether a class has a class type |
//! | `objects` | `new`, `#`, `{< >}` and instance variables |
//! | `assembly`, `code` | The core that a body becomes, and its pieces |

mod assembly;
mod body;
mod class_expr;
mod code;
mod group;
mod inclusion;
mod items;
mod objects;
mod signature;
mod written;

use super::declared::ClassSignature;
use super::types::{Id, Path};
use crate::core::{CLASS_PREFIX, Constant, Statement, VariableId};
use crate::source::{Name, Span};
use code::{Layout, Offset};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// The name under which a method finds the object that `{< >}` copies.
const COPIED: &str = "{<";

#[derive(Default)]
pub struct Classes {
    /// The variable that holds each class.
    values: FxHashMap<Id, VariableId>,
    /// The classes and class types of the groups being checked, until their turn has come.
    unfinished: FxHashSet<Path>,
    /// The first parameter of each method, and the body that the method is in.
    selves: FxHashMap<VariableId, Rc<Body>>,
    /// For each class being checked, the type of its objects, and where `self` is coerced to that.
    coercions: Vec<(Path, Option<Span>)>,
    /// Each `e#m`.
    pub sends: FxHashSet<Span>,
    pub sent_labels: FxHashSet<Constant>,
}

/// What a name means inside `object .. end`.
pub enum ObjectVariable {
    This(Rc<Body>),
    Instance(Rc<Body>),
    /// A parameter of the class, or a `let` that follows one. Each object keeps its own.
    Captured(Rc<Body>, VariableId),
    Ancestor(Rc<Body>, Rc<Ancestor>),
    /// One of the others, outside any method. The noun says which.
    Unborn(&'static str),
}

/// An `object .. end` whose methods are being checked.
pub struct Body {
    signature: RefCell<ClassSignature>,
    is_virtual: bool,
    layout: RefCell<Layout>,
    /// The first parameter of the current method.
    this: Cell<VariableId>,
    captured: RefCell<Vec<(VariableId, Offset)>>,
}

/// The `super` of `inherit c as super`.
pub struct Ancestor {
    methods: Vec<Name>,
    /// The statements that take each method that is used, before it is overridden.
    saved: RefCell<Vec<Statement>>,
}

/// The name of the value that a class is.
pub fn value_name(class: &str) -> Name {
    smol_str::format_smolstr!("{CLASS_PREFIX}{class}")
}

impl Classes {
    /// Drops what an error left half done.
    pub fn recover(&mut self) {
        self.unfinished.clear();
    }
}

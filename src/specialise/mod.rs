//! Specialisation: which code is copied, and how each value is stored.
//!
//! 1. [`instances`] expands functors, and copies each function for the types that it is used at.
//!    Where that would not end or would cost too much, it makes one copy, for uniform values.
//! 2. [`classes`] finds which values may meet. Those that meet uniform code become uniform, and
//!    those that `==` may tell apart get a block. Every other value keeps the layout of its type.
//!
//! ```text
//! type box = Box : 'a * ('a -> unit) -> box
//! let swap (a, b) = (b, a)                  let swap (a : int, b : float) = (b, a)
//! let p = swap (1, 2.0)               =>    let p : float * int = swap (1, 2.0)
//! let q = Box ([0.5], ignore)               let q = Box ([(0.5 :> uniform)] : uniform, ..)
//! ```
//!
//! The result is still the core, with these invariants: there are no modules, generics or type
//! declarations; a type is a [`Ground`]; an external is applied to exactly its arguments; and two
//! types that meet are stored alike, or else a cast stands between them.

mod cases;
mod classes;
mod ground;
mod instances;
mod plan;
mod primitives;

pub use cases::{Case, Sort};
pub use ground::{Contents, Exposure, Form, Ground, Grounds, Part};
pub use instances::{History, LENT_WALKS, LentWalks, Phrase};
pub use primitives::our_name;

use crate::core::{self, ConstructorId, Statement, Variable, VariableId, Viewer};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Sources};
use index_vec::IndexVec;
use indexmap::IndexMap;
use plan::Plan;
use rustc_hash::FxHashMap;

/// The library's function that serves every call from C. Only a program with stubs has it.
pub const CALLBACK_HOOK: &str = "callback";

pub struct Program {
    pub types: Grounds,
    pub variables: IndexVec<VariableId, Variable>,
    /// What the program needs of the library. A function here may mention any of these variables.
    pub library: Vec<Statement>,
    pub statements: Vec<Statement>,
    pub predefined_exceptions: FxHashMap<Name, ConstructorId>,
    /// The library's functions that generated code calls.
    pub hooks: FxHashMap<&'static str, VariableId>,
    /// The function that gives what `compare` or `hash` sees of each type that has one.
    pub views: IndexMap<(Viewer, Ground), VariableId>,
    pub uniform_views: Vec<UniformView>,
    pub uniform_variables: Vec<classes::UniformVariable>,
    /// Whether the user's code applies `Obj.magic`, or its like, to make what may hold an object.
    casts_blocks: bool,
    /// Whether it casts a value to `unit`, and so may cast that back.
    casts_to_unit: bool,
    /// For a phrase of the toplevel, the number that each extension has in every phrase.
    pub extension_numbers: Option<FxHashMap<ConstructorId, u32>>,
    pub lent_walks: LentWalks,
    pub concurrency: core::Concurrency,
}

/// A view for uniform values, which have no type to choose it by.
pub struct UniformView {
    pub viewer: Viewer,
    /// The constructor whose blocks say that the view applies.
    pub marked: ConstructorId,
    pub function: VariableId,
}

impl Program {
    /// Whether some stub may allocate, raise or call back.
    pub fn has_stubs(&self) -> bool {
        self.hooks.contains_key(CALLBACK_HOOK)
    }

    /// Whether it is only a phrase of the toplevel.
    pub fn is_phrase(&self) -> bool {
        self.extension_numbers.is_some()
    }
}

impl core::Names for Program {
    fn variables(&self) -> &IndexVec<VariableId, Variable> {
        &self.variables
    }

    fn show_type(&self, ty: Ground, _: &mut FxHashMap<Ground, String>) -> String {
        self.types.show(ty)
    }

    fn constructor(&self, id: ConstructorId) -> (Name, Vec<Option<Name>>) {
        let case = self.types.case(id);
        (case.name.clone(), case.field_names.clone())
    }

    fn module(&self, _: core::ModuleId) -> Name {
        unreachable!("specialisation leaves no modules")
    }

    fn declaration(&self, _: core::DeclarationId) -> Name {
        unreachable!("specialisation leaves no declarations")
    }
}

/// With `is_uniform`, no function is copied and every structured value is uniform.
pub fn specialise(
    source: &core::Program,
    sources: &Sources,
    is_uniform: bool,
) -> Result<Program, Diagnostic> {
    let mut plan = if is_uniform { Plan::uniform() } else { Plan::default() };
    loop {
        let (mut program, report) = instances::instantiate(source, sources, &plan, None)?;
        let mut graph = classes::Graph::new(&mut program, is_uniform);
        if !plan.improve(report, &graph.findings()) {
            graph.settle(&mut program);
            return Ok(program);
        }
    }
}

/// The program that runs only the last statements of `source`, on uniform values.
pub fn specialise_phrase(
    source: &core::Program,
    sources: &Sources,
    phrase: Phrase,
) -> Result<Program, Diagnostic> {
    let plan = Plan::for_phrase();
    let (mut program, _) = instances::instantiate(source, sources, &plan, Some(phrase))?;
    classes::Graph::new(&mut program, true).settle(&mut program);
    Ok(program)
}

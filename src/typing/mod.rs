//! Type inference and the removal of modules.

pub mod exhaustiveness;
pub mod format;
pub mod let_rec;
pub mod tree;
pub mod types;
pub mod walk;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Name, Sources};

/// A `.ml` file, which is a module.
#[derive(Clone)]
pub struct Unit {
    /// The module's name, such as `Main` for `main.ml`.
    pub name: Name,
    pub implementation: FileId,
    /// The `.mli` file, if there is one.
    pub interface: Option<FileId>,
}

/// Finds the modules that a program names but does not list, and adds their files to `sources`.
pub trait Loader {
    /// A module of mlc's own library, such as `List`, `Stdlib` or `Mlc_predefined`.
    fn library_module(&mut self, name: &str, sources: &mut Sources) -> Option<FileId>;

    /// A module beside the source or under `-I`. The error is a sentence on why it cannot be read.
    fn user_module(&mut self, name: &str, sources: &mut Sources) -> Result<Option<Unit>, String>;
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// A variable that is still unbound is the C symbol `min_caml_NAME`.
    pub implicit_externals: bool,
    /// Check every function of each library module that is loaded, not only those that are used.
    pub check_whole_library: bool,
    /// Fill in [`Checked::signatures`].
    pub print_signatures: bool,
}

pub struct Checked {
    pub program: tree::Program,
    pub warnings: Vec<Diagnostic>,
    /// The inferred signatures of the listed units, as `ocamlopt -i` prints them.
    pub signatures: String,
    /// Each C symbol that the user's files declare or imply, for reporting one that is missing.
    pub externals: Vec<std::rc::Rc<tree::External>>,
}

/// Parses and checks `units`, which run in this order, and every module that they need.
pub fn check(
    _units: &[Unit],
    _sources: &mut Sources,
    _loader: &mut dyn Loader,
    _options: Options,
) -> Result<Checked, Diagnostic> {
    todo!()
}

/// The text of `--emit=typed`: the user's statements, with the type of each variable.
pub fn print_program(_program: &tree::Program) -> String {
    todo!()
}

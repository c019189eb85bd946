//! Type checking: from syntax trees to one [`core::Program`].
//!
//! | Part | Job |
//! | --- | --- |
//! | `types`, `declared`, `signatures`, `descriptions`, `rewrite` | Types, declarations and signatures, as data |
//! | `solve` | Levels, instances, abbreviations, unification and GADT equations |
//! | `relations` | Whether a type is more general than, equal to or a subtype of another |
//! | `checker`, `env`, `lookup`, `disambiguation`, `predefined` | The checker's state, and what names mean |
//! | `annotation`, `declaration`, `variance` | Written types, and declarations of types and exceptions |
//! | `infer`, `format` | Expressions and patterns |
//! | `classes` | Objects and classes |
//! | `modules` | Structures, signatures, functors and files |
//! | `exhaustiveness`, `let_rec` | Checks on the typed tree |
//! | `warnings` | Dropped results and unused variables |
//! | `export`, `finish` | Putting the program together |
//! | `toplevel` | Checking one phrase at a time, and printing its values |
//! | `errors`, `print` | Text for people |

mod annotation;
mod checker;
mod classes;
mod declaration;
mod declared;
mod descriptions;
mod disambiguation;
mod env;
mod errors;
mod exhaustiveness;
mod export;
mod finish;
mod format;
mod infer;
mod let_rec;
mod lookup;
mod modules;
mod predefined;
mod print;
mod relations;
mod rewrite;
mod signatures;
mod solve;
mod toplevel;
mod types;
mod variance;
mod warnings;

pub use toplevel::{Contents, Heap, KindToShow, Limits, Phrase, Session, Word};

use crate::core;
use crate::diagnostic::{Diagnostic, Error};
use crate::source::{FileId, Name, Sources};
use crate::syntax::Keywords;
use checker::Checker;
use infer::as_ocaml_or_mincaml;
use std::rc::Rc;

/// Starts the name of each module that the library keeps to itself.
const INTERNAL_PREFIX: &str = "Mlc_";

/// A `.ml` file, which is a module.
#[derive(Clone, PartialEq, Eq)]
pub struct Unit {
    /// The module's name, such as `Main` for `main.ml`.
    pub name: Name,
    pub implementation: FileId,
    /// The `.mli` file, if there is one. With no `.ml` file, it is the implementation too.
    pub interface: Option<FileId>,
    pub flags: Rc<Flags>,
}

impl Unit {
    fn has_code(&self) -> bool {
        self.interface != Some(self.implementation)
    }
}

/// The options of ocamlopt that change what one file means.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Flags {
    /// `-open`.
    pub opens: Vec<String>,
    /// `-noassert`.
    pub skips_assertions: bool,
    /// `-no-strict-formats`.
    pub has_lenient_formats: bool,
    /// `-rectypes`: a type may contain itself with no object or variant between.
    pub allows_recursive_types: bool,
    /// `-nolabels`: only the labels of optional parameters count.
    pub ignores_labels: bool,
    /// `-no-alias-deps`, under which dune writes aliases for modules that are not being built.
    pub allows_absent_aliases: bool,
    pub keywords: Keywords,
}

/// Finds the modules that a program names but does not list, and adds their files to `sources`.
pub trait Loader: std::any::Any {
    /// A module of mlc's own library, such as `List`, `Stdlib` or `Mlc_predefined`.
    fn library_module(&mut self, name: &str, sources: &mut Sources) -> Option<FileId>;

    /// The user's module that `name` means in the file `from`. A module is the same [`Unit`] each
    /// time. The error says why it cannot be read, or which files it could be.
    fn user_module(
        &mut self,
        name: &str,
        from: FileId,
        sources: &mut Sources,
    ) -> Result<Option<Unit>, Error>;

    /// The member of an archive that `name` means in the file `from`: its place in the order of
    /// linking. It is read only if something is taken from it.
    fn member(&self, name: &str, from: FileId) -> Option<usize>;

    fn read_member(&mut self, place: usize, sources: &mut Sources) -> Result<Unit, String>;

    /// The members that run even if nothing mentions them.
    fn forced_members(&self) -> Vec<(Name, usize)>;

    /// What sort of file among the program's defines a C symbol, if any does.
    fn definer(&self, _symbol: &str) -> Option<Definer> {
        None
    }
}

#[derive(Clone)]
pub enum Definer {
    /// One that was written for OCaml.
    Stubs,
    /// A C source that includes none of OCaml's headers.
    PlainSource,
    /// This object file or archive, which could be either.
    Unclear(Name),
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
    pub program: core::Program,
    pub warnings: Vec<Diagnostic>,
    /// The inferred signatures of the listed units, as `ocamlopt -i` prints them.
    pub signatures: String,
    /// Each C symbol that the user's files declare or imply, for reporting one that is missing.
    pub externals: Vec<Rc<core::External>>,
}

/// Parses and checks `units`, which run in this order, and every module that they need.
pub fn check(
    units: &[Unit],
    sources: &mut Sources,
    loader: &mut dyn Loader,
    options: Options,
) -> Result<Checked, Diagnostic> {
    as_ocaml_or_mincaml(|dialect| {
        let mut checker = Checker::new(sources, loader, options);
        checker.inference.dialect = dialect;
        match checker.check_units(units) {
            Ok(signatures) => Ok(checker.finish(signatures)),
            Err(error) => Err((errors::explain(&mut checker, error), checker.may_be_mincaml())),
        }
    })
}

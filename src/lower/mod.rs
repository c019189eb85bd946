//! Lowering: from the specialised core to the IR.
//!
//! Every value has a known layout by now. On the way, patterns become switches, `compare` and `hash`
//! become ordinary functions, and the order of evaluation is fixed.
//!
//! ```text
//! let swap (a, b) = (b, a)          let swap (a : int, b : float) : float * int =
//! let _ = swap (1, 2.0)        =>     return (b, a)
//! ```
//!
//! | Job | Files |
//! | --- | --- |
//! | Walk the program. A reader starts here | `expr`, `statements`, `call`, `matching/` |
//! | Decide how values are stored, and build and read them | `layout`, `data`, `arrays`, `uniform`, `extensions` |
//! | Expand primitives | `primitives`, `derive/`, `identity`, `bigarrays`, `weak` |
//! | Call C | `foreign`, `stubs`, `c_arrays` |
//! | Serve one feature each | `recursive_values`, `tail_mod_cons`, `wide_update`, `shared`, `phrases`, `watch` |
//! | Rework the IR that the rest have made | `lift`, `pieces` |

mod arrays;
mod bigarrays;
mod c_arrays;
mod call;
mod data;
mod derive;
mod expr;
mod extensions;
mod foreign;
mod identity;
mod layout;
mod lift;
mod matching;
mod phrases;
mod pieces;
mod primitives;
mod recursive_values;
mod shared;
mod statements;
mod stubs;
mod tail_mod_cons;
mod uniform;
mod watch;
mod weak;
mod wide_update;

use crate::core::VariableId;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Atom, Atoms, Build, Cursor, End, Kind, Label, Role};
use crate::source::{FileId, Name, Sources, Span};
use crate::specialise::{self, Exposure, Ground, Grounds};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

pub struct Options {
    pub bounds_checks: bool,
    /// Whether to keep the user's variables and lines for a debugger.
    pub watches: bool,
    /// Whether passes are to note what they do.
    pub keeps_remarks: bool,
    /// Whether the program can record backtraces.
    pub is_traced: bool,
    /// Whether code that is compiled later may call, and be called by, this program's closures.
    pub is_open_world: bool,
}

pub fn lower(
    source: &mut specialise::Program,
    sources: &Sources,
    options: &Options,
) -> Result<ir::Program, Diagnostic> {
    let (grounds, source) = (std::mem::take(&mut source.types), &*source);
    let mut bindings = source.library.iter().flat_map(|statement| statement.bindings());
    let finish = bindings.find(|binding| binding.variable() == Some(source.hooks["finish"]));
    let library_span = finish.expect("every program ends").span;
    let mut lowerer = Lowerer {
        source,
        sources,
        options,
        program: ir::Program::default(),
        cursor: Cursor { statements: Vec::new(), span: library_span },
        library_span,
        scope: statements::Scope::new(source),
        c_arrays: c_arrays::CArrays::new(source, &grounds),
        grounds,
        layouts: Default::default(),
        derived: Default::default(),
        plan: Default::default(),
        externals: Default::default(),
        finalised: Default::default(),
        literals: Default::default(),
        watches: Default::default(),
        error: None,
    };
    lowerer.program.open_world = options.is_open_world;
    lowerer.program.is_traced = options.is_traced;
    lowerer.program.concurrency = source.concurrency;
    lowerer.program.remarks = ir::Remarks::new(options.keeps_remarks);
    lowerer.entry_points();
    lowerer.define_callback();
    lowerer.define_poller();
    lowerer.define_all_derived();
    lowerer.describe_watched_types();
    let locals = lowerer.scope.locals(source);
    let mut program = lowerer.error.map_or(Ok(lowerer.program), Err)?;

    // Each function becomes independent of the others' variables, and of a size that suits LLVM.
    let top_level = pieces::cut_top_level(&mut program);
    lift::lift(&mut program, &top_level, &locals);
    pieces::cut_long_blocks(&mut program);
    Ok(program)
}

struct Lowerer<'a> {
    source: &'a specialise::Program,
    sources: &'a Sources,
    options: &'a Options,
    program: ir::Program,
    cursor: Cursor,
    /// The place of code that the user did not write.
    library_span: Span,
    grounds: Grounds,
    scope: statements::Scope<'a>,
    layouts: layout::Layouts,
    derived: derive::Derivations,
    plan: tail_mod_cons::Plan,
    externals: FxHashMap<(Name, ir::Kinds, ir::Kinds), ir::ExternalId>,
    /// The types whose values may have a finaliser.
    finalised: FxHashSet<Ground>,
    /// Each file's copy of a string literal.
    literals: FxHashMap<Atom, FxHashMap<FileId, Atom>>,
    c_arrays: c_arrays::CArrays,
    watches: watch::Watches,
    error: Option<Diagnostic>,
}

/// Where the value of an expression goes.
#[derive(Clone, Copy)]
enum Target {
    Return,
    Jump(Label),
}

impl Target {
    fn with(self, values: Atoms) -> End {
        match self {
            Self::Return => End::Return(values),
            Self::Jump(label) => End::Jump(label, values),
        }
    }
}

fn jump(label: Label) -> End {
    End::Jump(label, smallvec![])
}

/// What a switch does with the values that have no arm. With no label, there are none.
fn fall_back(otherwise: Option<Label>) -> ir::Block {
    otherwise.map_or(End::Unreachable, jump).into()
}

impl Build for Lowerer<'_> {
    fn program(&mut self) -> &mut ir::Program {
        &mut self.program
    }

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl Lowerer<'_> {
    fn entry_points(&mut self) {
        let source = self.source;
        let main = self.declare("main".into(), &[], &[]);
        let uncaught = self.declare("uncaught".into(), &[Kind::Pointer], &[]);
        self.program.functions[main].role = Role::TopLevel;
        self.program.exposes_extensions = self.grounds.exposure == Exposure::Fields;
        self.define_runtime_exceptions();

        self.define(main, |this, _| {
            this.start_lending();
            this.library(&source.library);
            this.note_observers();
            for statement in &source.statements {
                this.statement(statement);
                this.keep_alive(statement);
            }
            this.call_library(source.hooks["finish"], Grounds::UNIT, &[]);
            End::Return(smallvec![])
        });
        self.define(uncaught, |this, exception| {
            this.call_library(source.hooks["uncaught"], Grounds::EXTENSIBLE, exception);
            End::Return(smallvec![])
        });
    }

    fn type_of(&self, variable: VariableId) -> Ground {
        self.source.variables[variable].ty
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
    }

    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cursor.span, span);
        let result = work(self);
        self.cursor.span = outer;
        result
    }

    /// Writes straight code that belongs somewhere else.
    fn aside<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<ir::Statement>, T) {
        let outer = std::mem::take(&mut self.cursor.statements);
        let result = write(self);
        (std::mem::replace(&mut self.cursor.statements, outer), result)
    }

    /// The value of one of two pieces of code, which must give these kinds.
    fn either(
        &mut self,
        condition: Atom,
        kinds: &[Kind],
        mut write: impl FnMut(&mut Self, bool) -> Atoms,
    ) -> Atoms {
        self.join(kinds, |this, done| {
            let [if_true, if_false] =
                [true, false].map(|holds| this.block(|this| End::Jump(done, write(this, holds))));
            End::branch(condition, if_true, if_false)
        })
    }
}

fn concatenate(values: &[Atoms]) -> Atoms {
    values.iter().flatten().copied().collect()
}

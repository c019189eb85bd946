//! Monomorphisation: from the typed tree to the IR.
//!
//! Starting at the top level, each polymorphic definition is copied for each type that it is used
//! at, so every value has a known layout. On the way, patterns become switches, `compare` and
//! `hash` become ordinary functions, and the order of evaluation is fixed.
//!
//! ```text
//! let swap (a, b) = (b, a)          let swap (a : int, b : float) : float * int =
//! let _ = swap (1, 2.0)        =>     return (b, a)
//! ```

mod c_arrays;
mod call;
mod data;
mod derive;
mod expr;
mod foreign;
mod ground;
mod identity;
mod instances;
mod layout;
mod lift;
mod limits;
mod matching;
mod pieces;
mod primitives;
mod recursive_values;
mod scope;
mod tail_mod_cons;
mod watch;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, Atom, Atoms, Build, Cursor, End, FunctionId, Kind, Label, Op, Role};
use crate::source::{Name, Sources, Span};
use crate::typing::tree;
use crate::typing::types::Type;
use c_arrays::{CArrayValues, CArrays};
use ground::{Ground, Grounds};
use identity::{Identities, Observations};
use rustc_hash::{FxHashMap, FxHashSet};
use scope::{FrameId, Frames};
use smallvec::smallvec;
use std::collections::VecDeque;
use tail_mod_cons::Round;

pub struct Options {
    pub bounds_checks: bool,
    /// Whether to keep the user's variables and lines for a debugger.
    pub watches: bool,
}

pub fn lower(
    source: &tree::Program,
    sources: &Sources,
    options: &Options,
) -> Result<ir::Program, Diagnostic> {
    let mut grounds = Grounds::new(&source.types);
    let (mut identities, mut c_arrays) = (Identities::default(), CArrayValues::new());
    // Identities and C arrays come to light as code is lowered, and change the code before them.
    loop {
        let known_c_arrays = c_arrays.len();
        let frames = Frames::new(grounds.new_environment(None));
        let mut lowerer = Lowerer {
            source,
            sources,
            options,
            identities,
            observations: Observations::default(),
            program: ir::Program::default(),
            cursor: Cursor { statements: Vec::new(), span: source.finish.span },
            grounds,
            frames,
            frame: Frames::ROOT,
            layouts: Default::default(),
            instances: Default::default(),
            derived: Default::default(),
            views: derive::views(source),
            plan: Default::default(),
            externals: Default::default(),
            c_arrays: CArrays::new(c_arrays),
            jobs: Default::default(),
            bound: Vec::new(),
            error: None,
        };
        lowerer.entry_points();
        lowerer.finish_jobs()?;
        lowerer.fill_holes();
        let locals = lowerer.locals();
        (grounds, identities, c_arrays) =
            (lowerer.grounds, lowerer.identities, lowerer.c_arrays.values);
        if !identities.learn(lowerer.observations) && c_arrays.len() == known_c_arrays {
            return close(lowerer.program, locals);
        }
    }
}

/// Makes each function independent of the others' variables, and of a size that LLVM handles well.
fn close(mut program: ir::Program, locals: FxHashSet<ir::Var>) -> Result<ir::Program, Diagnostic> {
    let top_level = pieces::cut_top_level(&mut program);
    lift::lift(&mut program, &top_level, &locals);
    pieces::cut_long_blocks(&mut program);
    Ok(program)
}

struct Lowerer<'a> {
    source: &'a tree::Program,
    sources: &'a Sources,
    options: &'a Options,
    identities: Identities,
    observations: Observations,
    program: ir::Program,
    cursor: Cursor,
    grounds: Grounds<'a>,
    frames: Frames<'a>,
    frame: FrameId,
    layouts: layout::Layouts,
    instances: instances::Instances<'a>,
    derived: derive::Derivations,
    views: Vec<(tree::View, &'a tree::Binding)>,
    plan: tail_mod_cons::Plan,
    externals: FxHashMap<(Name, ir::Kinds, ir::Kinds), ir::ExternalId>,
    c_arrays: CArrays,
    jobs: VecDeque<Job<'a>>,
    /// The IR's variables that hold each variable of the source.
    bound: Vec<(tree::VariableId, ir::Var)>,
    error: Option<Diagnostic>,
}

/// A function that has been declared and still needs its body.
enum Job<'a> {
    Source(FunctionId, FrameId, &'a tree::Expr, Round),
    Derived(FunctionId, derive::Derived),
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

impl Build for Lowerer<'_> {
    fn program(&mut self) -> &mut ir::Program {
        &mut self.program
    }

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

impl<'a> Lowerer<'a> {
    fn entry_points(&mut self) {
        let source = self.source;
        let main = self.declare("main".into(), &[], &[]);
        let uncaught = self.declare("uncaught".into(), &[Kind::Pointer], &[]);
        self.program.functions[main].role = Role::TopLevel;
        let overflow = self.predefined_exception("Stack_overflow", &[]);
        let exhaustion = self.predefined_exception("Out_of_memory", &[]);
        assert_eq!(
            [overflow, exhaustion],
            [ir::Program::STACK_OVERFLOW, ir::Program::OUT_OF_MEMORY].map(Atom::Static)
        );

        self.define(main, |this, _| {
            source.library.iter().for_each(|statement| this.library_statement(statement));
            source.statements.iter().for_each(|statement| this.statement(statement));
            let finish = this.evaluate(&source.finish)[0];
            this.effect(Op::Apply(smallvec![0]), &[finish]);
            End::Return(smallvec![])
        });
        self.define(uncaught, |this, exception| {
            let report = this.evaluate(&source.uncaught)[0];
            this.effect(Op::Apply(smallvec![1]), &[report, exception[0]]);
            End::Return(smallvec![])
        });
    }

    fn hold(&mut self, variable: tree::VariableId, value: Atoms) {
        self.bound.extend(value.iter().filter_map(|atom| Some((variable, atom.var()?))));
        self.frames.bind(self.frame, variable, scope::Meaning::Value(value));
    }

    /// The variables that an expression binds, and that no structure does.
    fn locals(&self) -> FxHashSet<ir::Var> {
        let statements = self.source.library.iter().chain(&self.source.statements);
        let bindings = statements.flat_map(|statement| statement.bindings());
        let in_structures: FxHashSet<_> =
            bindings.flat_map(|binding| matching::pattern_variables(&binding.pattern)).collect();
        let mut locals: FxHashSet<_> = self.bound.iter().map(|&(_, var)| var).collect();
        for (_, var) in self.bound.iter().filter(|(variable, _)| in_structures.contains(variable)) {
            locals.remove(var);
        }
        locals
    }

    fn finish_jobs(&mut self) -> Result<(), Diagnostic> {
        while let Some(job) = self.next_job() {
            match job {
                Job::Source(id, frame, function, round) => {
                    self.define_function(id, frame, function, round)
                }
                Job::Derived(id, derived) => self.define_derived(id, derived),
            }
            if self.must_give_up() {
                break;
            }
        }
        self.error.take().map_or(Ok(()), Err)
    }

    fn next_job(&mut self) -> Option<Job<'a>> {
        while self.jobs.is_empty() && self.run_an_unused_binding() {}
        // Functions derived for `exn` come last, when every exception that is ever made is known.
        self.jobs.pop_front().or_else(|| self.derived.take_open_job())
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.error.get_or_insert(error);
    }

    fn is_library(&self, span: Span) -> bool {
        self.sources.file(span.file).is_library
    }

    fn ground(&mut self, ty: Type) -> Ground {
        self.grounds.resolve(ty, self.frames.environment(self.frame))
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

    fn in_frame<T>(&mut self, frame: FrameId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }
}

fn concatenate(values: &[Atoms]) -> Atoms {
    values.iter().flatten().copied().collect()
}

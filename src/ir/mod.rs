//! The intermediate representation: monomorphic K-normal form with join points.
//!
//! Every operand is an [`Atom`], every variable holds one machine value and is bound once, and no
//! function has free variables. An ML value is zero or more atoms: `()` is none, `(int * float)`
//! is two. A tail call is a block's last call, when the block returns just its results and no
//! handler of the same function surrounds it.

mod build;
mod call_graph;
mod data;
mod descent;
mod exceptions;
mod fibers;
mod lanes;
mod op;
mod print;
mod profile;
mod remarks;
mod sites;
mod uniform;
mod verify;
mod walk;
mod watched;

pub use build::{Build, Builder, Cursor};
pub use call_graph::{CallGraph, Node, cycles};
pub use data::{Element, ElementId, Field, Format, Shape, ShapeId, Static, StaticId};
pub use exceptions::{ExceptionSet, Raises};
pub use lanes::{Costs, Divergence, Lanes};
pub use op::{
    Access, Arithmetic, Comparison, External, ExternalId, Groups, Hidden, Op, Ownership, Placement,
    Vector, atom_count,
};
pub use profile::{Counts, Profile, switches};
pub use remarks::{Remark, Remarks};
pub use sites::{Site, SiteKind, Sites};
pub use uniform::{Boxed, Slots};
pub use verify::verify;
pub use walk::Renamer;
pub use watched::{
    Appearance, AppearanceId, CaseLook, Discriminant, Holder, Look, Watch, Watched, WatchedId,
};

/// The constants of runtime/layout.h.
pub mod contract {
    include!(concat!(env!("OUT_DIR"), "/layout.rs"));
}

pub use crate::core::{Concurrency, Inline, Purity};
use crate::source::{Name, Span};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

index_vec::define_index_type! { pub struct Var = u32; }
index_vec::define_index_type! { pub struct Label = u32; }
index_vec::define_index_type! { pub struct FunctionId = u32; }

pub type Atoms = SmallVec<[Atom; 2]>;
pub type Vars = SmallVec<[Var; 4]>;
pub type Kinds = SmallVec<[Kind; 8]>;

/// What one machine value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// The address of an object, a small number that stands for a constant constructor, or an odd
    /// word that stands for an int.
    Pointer,
    /// ML's 63-bit `int`.
    Int,
    Float,
    Int64,
    Int32,
    /// Unsigned.
    Byte,
    Bool,
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// In bytes, in memory.
    pub fn size(self) -> u64 {
        match self {
            Self::Pointer | Self::Int | Self::Float | Self::Int64 => 8,
            Self::Int32 => 4,
            Self::Byte | Self::Bool => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Var(Var),
    /// A float is given by its bits.
    Constant(Kind, i64),
    Static(StaticId),
}

impl Atom {
    /// A pointer below this is a constant constructor.
    pub const SMALLEST_ADDRESS: Self =
        Self::Constant(Kind::Pointer, contract::SMALLEST_ADDRESS as i64);

    pub const fn int(value: i64) -> Self {
        Self::Constant(Kind::Int, value)
    }

    pub const fn bool(value: bool) -> Self {
        Self::Constant(Kind::Bool, value as i64)
    }

    pub const fn zero(kind: Kind) -> Self {
        Self::Constant(kind, 0)
    }

    pub fn var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    pub fn constant(self) -> Option<i64> {
        if let Self::Constant(_, value) = self { Some(value) } else { None }
    }

    pub fn is_known(self) -> bool {
        self.var().is_none()
    }
}

pub fn atoms(vars: &[Var]) -> Atoms {
    vars.iter().map(|&var| Atom::Var(var)).collect()
}

#[derive(Clone, Default)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub end: End,
}

#[derive(Clone)]
pub enum Statement {
    Let(Let),
    Join(Join),
}

#[derive(Clone)]
pub struct Let {
    pub results: Vars,
    pub op: Op,
    pub args: Atoms,
    pub span: Span,
}

/// Runs `body`. A jump to `label` binds `params` and goes on with the statement after this one.
#[derive(Clone)]
pub struct Join {
    pub label: Label,
    pub params: Vars,
    pub body: Block,
    /// Makes this a handler: an exception in `body` arrives as the one parameter. The set holds
    /// those that the handler may do something with; it raises the others again.
    pub catches: Option<ExceptionSet>,
}

#[derive(Clone, Default)]
pub enum End {
    Return(Atoms),
    Jump(Label, Atoms),
    Raise(Atom, Span),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    #[default]
    Unreachable,
}

/// An `if` is a switch with the one case 0.
#[derive(Clone)]
pub struct Switch {
    pub on: Atom,
    pub cases: Vec<(i64, Block)>,
    pub default: Block,
}

/// A jump to `label` runs `body` again.
#[derive(Clone)]
pub struct Loop {
    pub label: Label,
    pub params: Vars,
    pub initial: Atoms,
    pub body: Block,
}

#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub params: Vec<Var>,
    pub results: Kinds,
    pub body: Block,
    pub inline: Inline,
    pub role: Role,
    /// Whether a call that stands under a constructor must take no stack.
    pub is_tail_mod_cons: bool,
    /// Whether its last parameter is a continuation that it only resumes, in a tail call.
    pub resumes_last: bool,
    pub span: Span,
}

impl Function {
    /// One of the compiler's own, with no body yet.
    pub fn new(name: Name, params: Vec<Var>, results: Kinds, span: Span) -> Self {
        Self {
            name,
            params,
            results,
            body: Block::default(),
            inline: Inline::Auto,
            role: Role::Library,
            is_tail_mod_cons: false,
            resumes_last: false,
            span,
        }
    }
}

/// Where a function comes from, which some passes go by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    User,
    /// From the standard library, or made by the compiler.
    Library,
    /// A piece of the top level, which runs once.
    TopLevel,
    /// Chooses among many closures. Inlining them here would make each pay for the largest frame.
    Dispatcher,
    /// Calls through a closure's code pointer. It is not inlined, and nothing is inlined into it.
    Gate,
    /// One call runs it in this many vector lanes, and tells whether all of them got to the end.
    Lanes(Lanes),
    /// Lanes call it, and nothing else does.
    InLanes,
    /// Its values may be vectors with this many lanes. See [`Vector`].
    Vectors(u8),
}

impl Role {
    /// Only a few operations can run in lanes, so a pass that adds others leaves such code alone.
    pub fn runs_in_lanes(self) -> bool {
        matches!(self, Self::Lanes(_) | Self::InLanes | Self::Vectors(_))
    }
}

#[derive(Clone)]
pub struct Variable {
    /// Empty for a temporary.
    pub name: Name,
    pub kind: Kind,
}

/// A program that is only a phrase of the toplevel.
#[derive(Clone, Copy)]
pub struct Phrase {
    /// How many came before it.
    pub number: usize,
    /// Whether the user's own code in it has a loop or a recursion.
    pub repeats: bool,
}

#[derive(Default)]
pub struct Program {
    /// Only those that [`CallGraph`] reaches are part of the program.
    pub functions: IndexVec<FunctionId, Function>,
    pub variables: IndexVec<Var, Variable>,
    pub shapes: IndexVec<ShapeId, Shape>,
    pub elements: IndexVec<ElementId, Element>,
    pub statics: IndexVec<StaticId, Static>,
    pub externals: IndexVec<ExternalId, External>,
    /// The function through which stubs call back, if there are any. It takes and gives uniform values.
    pub callback: Option<FunctionId>,
    /// Unless this is `None`, mutable memory may change at any point.
    pub concurrency: Concurrency,
    /// Whether `==` may see closures, so that two which capture the same values must stay two.
    pub compares_closures: bool,
    /// Whether a weak pointer or a finaliser may tell when an object dies.
    pub observes_deaths: bool,
    /// Whether code that is compiled later may exchange uniform values with this program.
    pub open_world: bool,
    pub phrase: Option<Phrase>,
    /// What each loop of a phrase calls when a signal or a finaliser is due, until those calls are there.
    pub poller: Option<FunctionId>,
    /// Whether a pointer may hold an int as large as an address. See [`Self::find_tagged_ints`].
    pub has_tagged_ints: bool,
    /// Whether the fields of an extension may be read as those of a uniform block.
    pub exposes_extensions: bool,
    /// The recursive functions that have been inlined into themselves.
    pub unfolded: rustc_hash::FxHashSet<FunctionId>,
    /// The loops that only finish what vectors have left, and so are short.
    pub leftovers: rustc_hash::FxHashSet<Label>,
    /// Whether it can record backtraces.
    pub is_traced: bool,
    pub sites: Sites,
    /// From a profile, for the functions that it knows.
    pub counts: FxHashMap<FunctionId, Counts>,
    pub remarks: Remarks,
    pub watched: IndexVec<WatchedId, Watched>,
    pub appearances: IndexVec<AppearanceId, Appearance>,
    /// Whether there is so much code that passes should be sparing with copies of it.
    pub is_large: bool,
    /// How each function looked when the simplifier, and the inliner, last began on it.
    pub last_simplified: FxHashMap<FunctionId, u64>,
    pub last_inlined: FxHashMap<FunctionId, u64>,
    uniforms: uniform::Uniforms,
    knotted: rustc_hash::FxHashSet<ShapeId>,
    interned: FxHashMap<Static, StaticId>,
    labels: usize,
}

/// The functions and objects that the runtime knows, which are always the first ones made.
impl Program {
    pub const MAIN: FunctionId = FunctionId::from_raw_unchecked(0);
    pub const UNCAUGHT: FunctionId = FunctionId::from_raw_unchecked(1);
    pub const STACK_OVERFLOW: StaticId = StaticId::from_raw_unchecked(0);
    pub const OUT_OF_MEMORY: StaticId = StaticId::from_raw_unchecked(1);
}

impl Program {
    /// Domains run on threads too.
    pub fn has_threads(&self) -> bool {
        self.concurrency != Concurrency::None
    }

    /// Must come before any inlining, while the user's code can be told from the library's.
    pub fn mark_as_phrase(&mut self, number: usize) {
        let graph = CallGraph::new(self);
        let repeats = graph.functions().any(|id| {
            let Function { role, body, .. } = &self.functions[id];
            matches!(role, Role::User | Role::TopLevel)
                && (graph.uses[id].is_recursive || body.has_loop())
        });
        self.phrase = Some(Phrase { number, repeats });
    }

    pub fn new_var(&mut self, kind: Kind) -> Var {
        self.variables.push(Variable { name: Name::default(), kind })
    }

    pub fn new_vars(&mut self, kinds: &[Kind]) -> Vars {
        kinds.iter().map(|&kind| self.new_var(kind)).collect()
    }

    /// A new variable with the name and kind of `var`.
    pub fn copy_var(&mut self, var: Var) -> Var {
        self.variables.push(self.variables[var].clone())
    }

    pub fn copy_vars(&mut self, vars: &[Var]) -> Vars {
        vars.iter().map(|&var| self.copy_var(var)).collect()
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label::new(self.labels)
    }

    pub fn kind(&self, atom: Atom) -> Kind {
        match atom {
            Atom::Var(var) => self.variables[var].kind,
            Atom::Constant(kind, _) => kind,
            Atom::Static(_) => Kind::Pointer,
        }
    }

    pub fn kinds(&self, atoms: &[Atom]) -> Kinds {
        atoms.iter().map(|&atom| self.kind(atom)).collect()
    }

    pub fn var_kinds(&self, vars: &[Var]) -> Kinds {
        vars.iter().map(|&var| self.variables[var].kind).collect()
    }

    /// Rewrites a function's body with the rest of the program at hand.
    pub fn edit<T>(&mut self, id: FunctionId, edit: impl FnOnce(&mut Self, &mut Block) -> T) -> T {
        let mut body = std::mem::take(&mut self.functions[id].body);
        let result = edit(self, &mut body);
        self.functions[id].body = body;
        result
    }
}

//! The state that every part of the type checker shares.

use super::annotation::TypeVariables;
use super::classes::Classes;
use super::declaration::Convention;
use super::declared::{Equation, Nature, TypeDeclaration};
use super::descriptions::Descriptions;
use super::env::{Access, Entry};
use super::errors::{Expected, Problem, Result, Subject};
use super::export::Exporter;
use super::infer::{Enclosing, Inference};
use super::modules::Modules;
use super::predefined::Predefined;
use super::signatures::{Meaning, Scheme, Value};
use super::solve::Solver;
use super::types::{Binder, GROUND, Id, Level, OUTERMOST, Path, Shape, Storage, Type, Types};
use super::warnings::Warnings;
use super::{Flags, Loader, Options};
use crate::core::{Expr, ExprKind, External, Pattern, PatternKind, Variable, VariableId};
use crate::source::{Name, Sources, Span};
use crate::syntax::ast::Label;
use index_vec::IndexVec;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::rc::Rc;

pub struct Checker<'a> {
    pub sources: &'a mut Sources,
    pub loader: &'a mut dyn Loader,
    pub options: Options,
    pub types: Types,
    pub predefined: Predefined,
    pub context: Context,
    pub type_variables: TypeVariables,
    pub solver: Solver,
    pub descriptions: Descriptions,
    pub inference: Inference,
    pub modules: Modules,
    pub classes: Classes,
    pub exporter: Exporter,
    pub variables: IndexVec<VariableId, Variable>,
    /// Where each variable is bound.
    pub binders: IndexVec<VariableId, Span>,
    pub externals: Vec<Rc<External>>,
    /// How each of the user's externals is called, by where it is declared.
    pub conventions: FxHashMap<Span, Convention>,
    /// Whether the program calls a stub that may allocate, raise or call back.
    pub has_stubs: bool,
    pub warnings: Warnings,
    /// The variables that are stored at another type than the one that their uses are checked at.
    pub stored_types: Vec<(VariableId, Type)>,
}

pub type Equations = rpds::HashTrieMap<Path, Equation, archery::RcK, FxBuildHasher>;

/// Where the checker is. It is saved with whatever is checked later, and swapped in at that time.
#[derive(Clone)]
pub struct Context {
    pub level: Level,
    /// The level of a variable that cannot be generalised. Only in a class is it below `level`.
    pub weak_level: Level,
    /// What the patterns of the enclosing cases have shown.
    pub equations: Equations,
    /// How many variables there were before the pattern that gave the latest of those.
    pub variables_before_equations: usize,
    /// What messages put before the name of a type that the library declares here.
    pub qualifier: Name,
    /// What OCaml puts before the name of an exception that is declared here.
    pub runtime_path: Option<Name>,
    pub enclosing: Rc<Enclosing>,
    /// Whether this is inside an expression, and so may run many times.
    pub is_local: bool,
    /// Whether this is the top level of the library, or of a plain submodule of it.
    pub is_global: bool,
    /// Those of the file.
    pub flags: Rc<Flags>,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            level: OUTERMOST,
            weak_level: OUTERMOST,
            equations: Equations::new_with_hasher_and_ptr_kind(FxBuildHasher),
            qualifier: Name::default(),
            runtime_path: None,
            enclosing: Rc::default(),
            variables_before_equations: 0,
            is_local: false,
            is_global: false,
            flags: Rc::default(),
        }
    }
}

/// `prefix.name`, or `name` if there is no prefix.
pub fn qualify(prefix: &str, name: &str) -> Name {
    if prefix.is_empty() { name.into() } else { smol_str::format_smolstr!("{prefix}.{name}") }
}

impl<'a> Checker<'a> {
    pub fn new(sources: &'a mut Sources, loader: &'a mut dyn Loader, options: Options) -> Self {
        let mut types = Types::default();
        Self {
            sources,
            loader,
            options,
            predefined: Predefined::new(&mut types),
            types,
            context: Context::default(),
            type_variables: TypeVariables::open(OUTERMOST),
            solver: Solver::default(),
            descriptions: Descriptions::default(),
            inference: Inference::default(),
            modules: Modules::default(),
            classes: Classes::default(),
            exporter: Exporter::default(),
            variables: IndexVec::new(),
            binders: IndexVec::new(),
            externals: Vec::new(),
            has_stubs: false,
            conventions: FxHashMap::default(),
            warnings: Warnings::default(),
            stored_types: Vec::new(),
        }
    }

    pub fn within<T>(
        &mut self,
        context: Context,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        // After an error the context stays, since the message names types as they are named there.
        let result = check(self)?;
        self.context = outer;
        Ok(result)
    }

    /// Checks another file or a deferred definition, in the middle of whatever needed it.
    pub fn elsewhere<T>(
        &mut self,
        context: Context,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (trail, state) = (self.types.suspend_trail(), std::mem::take(&mut self.solver.state));
        let result = self.within(context, check);
        self.types.resume_trail(trail);
        self.solver.state = state;
        result
    }

    /// Runs `check` one level deeper, so that the types that it makes can then be generalised.
    pub fn deeper<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.at_level(self.context.level + 1, check)
    }

    pub fn at_level<T>(&mut self, level: Level, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.context.level, self.context.weak_level);
        (self.context.level, self.context.weak_level) = (level, level);
        let result = check(self);
        (self.context.level, self.context.weak_level) = outer;
        result
    }

    /// Raises the level until the enclosing `deeper` ends. No variable made before now can come to
    /// mention an `Id` that has the new level as its scope.
    pub fn new_scope(&mut self) -> Level {
        self.context.level += 1;
        self.context.weak_level = self.context.level;
        self.context.level
    }

    /// An `Id` that is bound here, and has no meaning yet.
    pub fn new_id(&mut self, name: &Name, span: Span, scope: Level) -> Id {
        let (qualifier, scope) = match self.context.is_global {
            true => (self.context.qualifier.clone(), GROUND),
            false => (Name::default(), scope),
        };
        let (name, span, storage) = (name.clone(), Some(span), Storage::Own);
        self.types.ids.push(Binder { name, qualifier, span, scope, meaning: None, storage })
    }

    /// Gives `id` its meaning. A recursive definition does so several times, as it learns more.
    pub fn define(&mut self, id: Id, meaning: Meaning) {
        if let Some(earlier) = self.types.ids[id].meaning.replace(meaning) {
            self.types.epoch += 1;
            self.descriptions.forget(self.types.id_path(id));
            if matches!(earlier, Meaning::Module(_) | Meaning::ModuleType(_)) {
                self.descriptions = Descriptions::default();
                self.modules.forget();
            }
        }
    }

    /// A locally abstract type or an existential.
    pub fn new_local_type(
        &mut self,
        name: &Name,
        span: Span,
        scope: Level,
        nature: Nature,
    ) -> Path {
        let id = self.new_id(name, span, scope);
        let declaration = TypeDeclaration::opaque(id, Vec::new(), Some(span));
        self.define(id, Meaning::Type(Rc::new(TypeDeclaration { nature, ..declaration })));
        self.types.id_path(id)
    }

    /// Gives up at `span` if checking has taken too long.
    pub fn check_fuel(&self, span: Span) -> Result<()> {
        if self.types.fuel.is_spent() { Err(Problem::TooMuchWork.at(span)) } else { Ok(()) }
    }

    pub fn is_library(&self, span: Span) -> bool {
        self.sources.is_library(span)
    }

    pub fn new_type(&mut self, shape: Shape) -> Type {
        self.types.add(shape, self.context.level)
    }

    pub fn fresh_type(&mut self) -> Type {
        self.new_type(Shape::Variable(None))
    }

    pub fn arrow_type(&mut self, label: Label, parameter: Type, result: Type) -> Type {
        self.new_type(Shape::Arrow(label, [parameter, result]))
    }

    pub fn tuple_type(&mut self, parts: &[Type]) -> Type {
        self.new_type(Shape::Tuple(parts.into()))
    }

    pub fn named_type(&mut self, path: Path, arguments: &[Type]) -> Type {
        self.new_type(Shape::Named(path, arguments.into()))
    }

    pub fn new_variable(&mut self, name: &str, ty: Type, span: Span) -> VariableId {
        self.binders.push(span);
        self.variables.push(Variable { name: name.into(), ty })
    }

    /// The meaning that the name of `variable` has in its scope.
    pub fn entry_of(&self, variable: VariableId) -> (Name, Entry) {
        let Variable { name, ty } = &self.variables[variable];
        let value =
            Value { scheme: Scheme::Known(*ty), external: None, span: self.binders[variable] };
        (name.clone(), Entry::Value(value, Access::Variable(variable)))
    }

    /// A use of a variable that is not polymorphic.
    pub fn read(&self, variable: VariableId, span: Span) -> Expr {
        Expr { kind: ExprKind::Variable(variable), ty: self.variables[variable].ty, span }
    }

    /// The pattern that binds `variable`.
    pub fn binder(&self, variable: VariableId, span: Span) -> Pattern {
        Pattern { kind: PatternKind::Variable(variable), ty: self.variables[variable].ty, span }
    }

    /// Requires the `subject` at `span`, which has the type `found`, to have the `expected` type.
    /// As in OCaml, `expected` may have generic structure, so an instance of it is taken.
    pub fn require(
        &mut self,
        subject: Subject,
        span: Span,
        found: Type,
        expected: Expected,
    ) -> Result<()> {
        self.check_fuel(span)?;
        let wanted = self.instance(expected.ty);
        let outcome = self.unify_at(found, wanted, span);
        outcome.map_err(|clash| Problem::Mismatch { subject, found, expected, clash }.at(span))
    }
}

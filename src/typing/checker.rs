//! The state that every part of the type checker shares.

use super::annotation::TypeVariables;
use super::env::{Entry, Identity, Target, Value};
use super::errors::{Expected, Problem, Result, Subject};
use super::infer::late::LateUse;
use super::modules::units::Units;
use super::predefined::Predefined;
use super::tree::{
    Expr, ExprKind, External, Pattern, PatternKind, Statement, Variable, VariableId,
};
use super::types::{DeclarationId, GROUND, Level, OUTERMOST, Type, Types};
use super::{Loader, Options};
use crate::diagnostic::Diagnostic;
use crate::source::{Name, Sources, Span};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub struct Checker<'a> {
    pub sources: &'a mut Sources,
    pub loader: &'a mut dyn Loader,
    pub options: Options,
    pub types: Types,
    pub predefined: Predefined,
    pub units: Units,
    pub context: Context,
    pub type_variables: TypeVariables,
    pub variables: IndexVec<VariableId, Variable>,
    /// Where each variable is bound.
    pub binders: IndexVec<VariableId, Span>,
    pub library: Vec<Statement>,
    pub externals: Vec<Rc<External>>,
    pub warnings: Vec<Diagnostic>,
    pub late_uses: Vec<LateUse>,
    /// Each use of a [`Target::Recursive`] whose definition is still being checked.
    pub recursive_uses: Vec<(VariableId, Type, Span)>,
    /// The functions being defined without `rec`, in case one of them calls itself.
    pub unfinished: Vec<(Name, Span)>,
    pub identities: Identities,
    /// How many times a functor or a signature has been elaborated.
    pub module_instances: usize,
}

/// Where the checker is. It is saved with whatever is checked later, and swapped in at that time.
#[derive(Clone)]
pub struct Context {
    pub level: Level,
    /// The scope of a type that is declared here.
    pub scope: Level,
    /// The variables of the enclosing `(type a)`s.
    pub local_types: Vec<Type>,
    /// The file, functor application or signature instance that this is part of.
    pub instance: Identity,
    /// What messages put before the name of a type that is declared here.
    pub qualifier: Name,
    /// What OCaml puts before the name of an exception that is declared here.
    pub runtime_path: Option<Name>,
    /// The enclosing definitions, for `__FUNCTION__`.
    pub definition: Name,
    /// The function that the last part of `definition` names.
    pub named_function: Option<Span>,
    /// Whether the `let` that is being checked is an item of a structure.
    pub is_item: bool,
    /// Whether this is the body of a functor again, which has had its warnings.
    pub is_repeat: bool,
    /// Whether this is inside an expression, and so may run many times.
    pub is_local: bool,
}

impl Context {
    /// The context of the body of the function at `span`.
    pub fn in_function(&self, span: Span) -> Self {
        let is_named = self.named_function == Some(span) || self.definition.ends_with(".(fun)");
        let definition =
            if is_named { self.definition.clone() } else { qualify(&self.definition, "(fun)") };
        Self { definition, ..self.clone() }
    }
}

impl Default for Context {
    fn default() -> Self {
        Self {
            level: OUTERMOST,
            scope: GROUND,
            local_types: Vec::new(),
            named_function: None,
            is_item: false,
            instance: Identity::default(),
            qualifier: Name::default(),
            runtime_path: None,
            definition: Name::default(),
            is_repeat: false,
            is_local: false,
        }
    }
}

/// `prefix.name`, or `name` if there is no prefix.
pub fn qualify(prefix: &str, name: &str) -> Name {
    if prefix.is_empty() { name.into() } else { smol_str::format_smolstr!("{prefix}.{name}") }
}

#[derive(Default)]
pub struct Identities {
    count: u32,
    places: FxHashMap<(Identity, Span), Identity>,
    applications: FxHashMap<(Identity, Identity), Identity>,
    /// The first declaration of each identity, which the later ones are equal to.
    pub originals: FxHashMap<Identity, DeclarationId>,
}

impl Identities {
    pub fn fresh(&mut self) -> Identity {
        self.count += 1;
        Identity(self.count)
    }

    /// The identity of what is written at `span`, in this `instance` of the code around it.
    pub fn place(&mut self, instance: Identity, span: Span) -> Identity {
        let fresh = self.fresh();
        *self.places.entry((instance, span)).or_insert(fresh)
    }

    pub fn application(&mut self, functor: Identity, argument: Identity) -> Identity {
        let fresh = self.fresh();
        *self.applications.entry((functor, argument)).or_insert(fresh)
    }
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
            units: Units::default(),
            context: Context::default(),
            type_variables: TypeVariables::open(OUTERMOST),
            variables: IndexVec::new(),
            binders: IndexVec::new(),
            library: Vec::new(),
            externals: Vec::new(),
            warnings: Vec::new(),
            late_uses: Vec::new(),
            recursive_uses: Vec::new(),
            unfinished: Vec::new(),
            identities: Identities::default(),
            module_instances: 0,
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

    pub fn identity_at(&mut self, span: Span) -> Identity {
        self.identities.place(self.context.instance, span)
    }

    pub fn is_library(&self, span: Span) -> bool {
        self.sources.is_library(span)
    }

    pub fn should_warn(&self, span: Span) -> bool {
        !self.context.is_repeat && !self.is_library(span)
    }

    pub fn fresh_type(&mut self) -> Type {
        self.types.variable(self.context.level)
    }

    pub fn new_variable(&mut self, name: &str, ty: Type, span: Span) -> VariableId {
        self.binders.push(span);
        self.variables.push(Variable { name: name.into(), ty })
    }

    /// The meaning that the name of `variable` has in its scope.
    pub fn entry_of(&self, variable: VariableId) -> (Name, Entry) {
        let Variable { name, ty } = &self.variables[variable];
        let (target, span) = (Target::Variable(variable), self.binders[variable]);
        (name.clone(), Entry::Value(Value { target, scheme: Some(*ty), span }))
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
    pub fn require(
        &mut self,
        subject: Subject,
        span: Span,
        found: Type,
        expected: Expected,
    ) -> Result<()> {
        let outcome = self.types.unify(found, expected.ty, span);
        outcome.map_err(|clash| Problem::Mismatch { subject, found, expected, clash }.at(span))
    }
}

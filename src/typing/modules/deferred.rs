//! The library's definitions, which are checked only if they are used, and other types that wait
//! until they are needed.
//!
//! Mentioning `List.map` parses `list.ml` and checks its types and modules, but each `let` only
//! becomes a [`Deferred`], which keeps its scope. Then `map` is forced, and forces what it calls.

use super::code::Pending;
use super::eliminate::Hidden;
use super::substitute::Substitution;
use crate::core::{Expr, ExprKind, Statement, VariableId, View, Viewer};
use crate::source::Name;
use crate::syntax::ast;
use crate::typing::checker::{Checker, Context};
use crate::typing::env::{Access, Entry, Env};
use crate::typing::errors::Result;
use crate::typing::signatures::{Scheme, Value};
use crate::typing::types::{OUTERMOST, Type};
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

type Entries = Vec<(Name, Entry)>;

#[derive(Default)]
pub struct Library {
    /// The top level of every file. A definition takes its place when it is first needed.
    pub(super) statements: Vec<Pending>,
    /// The definitions to check even if the program does not mention them.
    required: Vec<Rc<Deferred>>,
    pub hooks: FxHashMap<Name, VariableId>,
    pub views: Vec<View>,
    roles: FxHashMap<VariableId, Role>,
}

/// What the checker knows of a library function besides its type, from `[@@role "NAME"]`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `"stores"`: to `let rec` it is a constructor, which only keeps its argument.
    Stores,
    /// `"returns"`: to `let rec` it is its argument, as a `lazy` around a value is in OCaml.
    Returns,
    /// `"takes_int"`: MinCaml may give it an `int` in place of its `char`.
    TakesInt,
}

impl Role {
    fn of(attributes: &ast::Attributes) -> Option<Self> {
        Some(match attributes.find("role")?.argument.as_deref() {
            Some("stores") => Self::Stores,
            Some("returns") => Self::Returns,
            Some("takes_int") => Self::TakesInt,
            other => unreachable!("the library names the role {other:?}"),
        })
    }
}

impl Library {
    /// Adds statements that mention only the library, so that they run once.
    pub fn extend(&mut self, statements: Vec<Statement>) {
        self.statements.extend(statements.into_iter().map(Pending::Checked));
    }
}

pub struct Deferred {
    definition: ast::Let,
    env: Env,
    context: Context,
    pub(super) variables: OnceCell<Vec<VariableId>>,
    /// Those of a function in a functor, which keeps its place. Absent at the top level.
    pub(super) statements: Option<RefCell<Vec<Statement>>>,
}

pub struct LazyScheme {
    source: Source,
    known: OnceCell<Type>,
}

pub(super) enum Source {
    /// The binding at this index.
    Definition(Rc<Deferred>, usize),
    Substituted(Scheme, Substitution),
    Eliminated(Scheme, Hidden),
    /// The library is trusted to match its own signatures, but what is used must still be checked.
    Sealed {
        given: Scheme,
        wanted: Scheme,
    },
}

impl LazyScheme {
    pub(super) fn of(source: Source) -> Scheme {
        Scheme::Lazy(Rc::new(Self { source, known: OnceCell::new() }))
    }
}

impl Scheme {
    /// Whether it can be had without checking more of the library.
    fn is_checked(&self) -> bool {
        let Self::Lazy(lazy) = self else { return true };
        lazy.known.get().is_some()
            || match &lazy.source {
                Source::Definition(deferred, _) => deferred.variables.get().is_some(),
                Source::Substituted(inner, _) | Source::Eliminated(inner, _) => inner.is_checked(),
                Source::Sealed { given, wanted } => given.is_checked() && wanted.is_checked(),
            }
    }
}

fn viewer(attributes: &ast::Attributes) -> Option<Viewer> {
    let compared = attributes.has("compared").then_some(Viewer::Compare);
    compared.or(attributes.has("hashed").then_some(Viewer::Hash))
}

impl Checker<'_> {
    /// `definition`, and the names that it binds, if checking it can wait until one is used.
    pub(super) fn defer(
        &mut self,
        env: &Env,
        definition: &ast::Let,
    ) -> Option<(Rc<Deferred>, Entries)> {
        let (bindings, is_global) = (&definition.bindings, self.context.is_global);
        let is_function = |it: &ast::Binding| matches!(it.value.kind, ast::ExprKind::Function(_));
        let can_wait = is_global || (!self.context.is_local && bindings.iter().all(is_function));
        if !can_wait || !self.is_library(definition.span) {
            return None;
        }
        let mut context = Context { is_global: false, ..self.context.clone() };
        if is_global {
            (context.level, context.weak_level) = (OUTERMOST, OUTERMOST);
        }
        let deferred = Rc::new(Deferred {
            definition: definition.clone(),
            env: env.clone(),
            context,
            variables: OnceCell::new(),
            statements: (!is_global).then(RefCell::default),
        });
        let entries = bindings.iter().enumerate().map(|(index, binding)| {
            let ast::PatternKind::Variable(name) = &binding.pattern.kind else { return None };
            let scheme = LazyScheme::of(Source::Definition(deferred.clone(), index));
            let value = Value { scheme, external: None, span: binding.pattern.span };
            Some((name.clone(), Entry::Value(value, Access::Deferred(deferred.clone(), index))))
        });
        let entries = entries.collect::<Option<_>>()?;
        let is_for_compiler =
            |it: &ast::Binding| it.attributes.has("hook") || viewer(&it.attributes).is_some();
        if self.options.check_whole_library || bindings.iter().any(is_for_compiler) {
            self.modules.library.required.push(deferred.clone());
        }
        Some((deferred, entries))
    }

    /// The variable of the binding at `index`, which is checked now if it has not been.
    pub fn force(&mut self, deferred: &Deferred, index: usize) -> Result<VariableId> {
        if let Some(variables) = deferred.variables.get() {
            return Ok(variables[index]);
        }
        let check =
            |this: &mut Self| this.let_item(&mut deferred.env.clone(), &deferred.definition);
        let (statements, variables) = self.elsewhere(deferred.context.clone(), check)?;
        let library = &mut self.modules.library;
        match &deferred.statements {
            Some(place) => *place.borrow_mut() = statements,
            None => library.extend(statements),
        }
        for (binding, &variable) in deferred.definition.bindings.iter().zip(&variables) {
            let hook = binding.attributes.find("hook").and_then(|hook| hook.argument.clone());
            library.hooks.extend(hook.map(|name| (name, variable)));
            library.roles.extend(Role::of(&binding.attributes).map(|role| (variable, role)));
            let serves_uniform = !binding.attributes.has("specialised");
            let view = |viewer| View { viewer, function: variable, serves_uniform };
            library.views.extend(viewer(&binding.attributes).map(view));
        }
        Ok(deferred.variables.get_or_init(|| variables)[index])
    }

    pub fn role(&self, function: &Expr) -> Option<Role> {
        let ExprKind::Variable(variable) = function.kind else { return None };
        self.modules.library.roles.get(&variable).copied()
    }

    /// Checks the definitions that the compiler itself may call, and any that they lead to.
    pub fn force_required(&mut self) -> Result<()> {
        while let Some(deferred) = self.modules.library.required.pop() {
            self.force(&deferred, 0)?;
        }
        Ok(())
    }

    pub fn scheme(&mut self, value: &Value) -> Result<Type> {
        self.settle(&value.scheme)
    }

    pub(super) fn scheme_if_checked(&mut self, scheme: &Scheme) -> Option<Type> {
        scheme.is_checked().then(|| self.settle(scheme).ok())?
    }

    fn settle(&mut self, scheme: &Scheme) -> Result<Type> {
        let lazy = match scheme {
            Scheme::Known(ty) => return Ok(*ty),
            Scheme::Lazy(lazy) => lazy,
        };
        if let Some(&ty) = lazy.known.get() {
            return Ok(ty);
        }
        let ty = match &lazy.source {
            Source::Definition(deferred, index) => {
                let variable = self.force(deferred, *index)?;
                self.variables[variable].ty
            }
            Source::Substituted(inner, substitution) => {
                let ty = self.settle(inner)?;
                self.for_good(|this| substitution.ty(&mut this.types, ty))
            }
            Source::Eliminated(inner, hidden) => {
                let ty = self.settle(inner)?;
                self.for_good(|this| this.eliminate_in_type(ty, hidden.clone()))
            }
            Source::Sealed { given, wanted } => {
                self.settle(given)?;
                self.settle(wanted)?
            }
        };
        Ok(*lazy.known.get_or_init(|| ty))
    }
}

//! Finding what a name refers to.
//!
//! After its own scope, a file sees `Stdlib`, the predefined types, and the other files.

use super::checker::Checker;
use super::env::{Entry, Env, Module, ModuleType, Namespace, Structure, Value};
use super::errors::{Error, Problem, Result, Unbound};
use super::types::DeclarationId;
use crate::source::{Name, Span};
use crate::syntax::ast::{Ident, ModulePath, Path, TypePath};
use std::rc::Rc;

/// Where the last part of a path is looked up: in the module before its dot, or else in the scope.
#[derive(Clone)]
pub struct Place<'a> {
    pub env: &'a Env,
    pub module: Option<(Rc<Structure>, Span)>,
}

impl<'a> From<&'a Env> for Place<'a> {
    fn from(env: &'a Env) -> Self {
        Self { env, module: None }
    }
}

impl Checker<'_> {
    /// The structures that `place` looks in besides its scope.
    fn surroundings<'p>(&'p self, place: &'p Place) -> impl Iterator<Item = &'p Structure> {
        let module = place.module.as_ref().map(|(structure, _)| &**structure);
        let predefined =
            (module.is_none() || self.is_stdlib(place)).then_some(&self.predefined.items);
        module.or(self.units.stdlib.as_deref()).into_iter().chain(predefined)
    }

    fn is_stdlib(&self, place: &Place) -> bool {
        let both = place.module.as_ref().zip(self.units.stdlib.as_ref());
        both.is_some_and(|((module, _), stdlib)| Rc::ptr_eq(module, stdlib))
    }

    fn has_opened_stdlib(&self, env: &Env) -> bool {
        let stdlib = self.units.stdlib.as_deref();
        stdlib.is_some_and(|stdlib| env.opened().any(|opened| std::ptr::eq(opened, stdlib)))
    }

    /// Every meaning of `name`, the latest first.
    pub fn meanings<'p>(
        &'p self,
        place: &'p Place,
        namespace: Namespace,
        name: &'p Name,
    ) -> impl Iterator<Item = &'p Entry> {
        let scope = place.module.is_none().then(|| place.env.all(namespace, name));
        let outer = self.surroundings(place).flat_map(move |outer| outer.all(namespace, name));
        scope.into_iter().flatten().chain(outer)
    }

    pub fn find(&self, place: &Place, namespace: Namespace, name: &Name) -> Option<Entry> {
        self.meanings(place, namespace, name).next().cloned()
    }

    pub fn unbound(&self, place: &Place, namespace: Namespace, name: &Ident) -> Error {
        let scope = place.module.is_none().then(|| place.env.names(namespace));
        let outer = self.surroundings(place).flat_map(|outer| outer.names(namespace));
        let known = scope.into_iter().flatten().chain(outer).cloned().collect();
        let is_local = namespace == Namespace::Value && place.module.is_none();
        let unfinished = self.unfinished.iter().rfind(|(other, _)| *other == name.name);
        let binders = self.variables.iter().zip(&self.binders);
        let mut ended = binders.filter(|(variable, binder)| {
            variable.name == name.name
                && binder.file == name.span.file
                && binder.end <= name.span.start
        });
        let opened = place.env.opened().filter(|_| place.module.is_none());
        let searched = opened.chain(self.surroundings(place));
        let unbound = Unbound {
            namespace,
            name: name.name.clone(),
            module: place.module.as_ref().map(|(_, span)| *span),
            searched: searched.filter_map(|module| module.path.get().cloned()).collect(),
            known,
            missing_rec: unfinished.map(|(_, span)| *span).filter(|_| is_local),
            out_of_scope: ended.next_back().map(|(_, binder)| *binder).filter(|_| is_local),
        };
        Problem::Unbound(unbound).at(name.span)
    }

    /// The place that `A.B.` leads to.
    pub fn place<'e>(&mut self, env: &'e Env, modules: &[Ident]) -> Result<Place<'e>> {
        let mut place = Place::from(env);
        for name in modules {
            let span = modules[0].span.to(name.span);
            place.module = Some((self.find_module(&place, name)?.into_structure(span)?, span));
        }
        Ok(place)
    }

    fn extended_place<'e>(&mut self, env: &'e Env, path: Option<&ModulePath>) -> Result<Place<'e>> {
        let Some(path) = path else { return Ok(env.into()) };
        let structure = self.lookup_extended_module(env, path)?.into_structure(path.span())?;
        Ok(Place { env, module: Some((structure, path.span())) })
    }

    fn find_module(&mut self, place: &Place, name: &Ident) -> Result<Module> {
        if let Some(Entry::Module(module)) = self.find(place, Namespace::Module, &name.name) {
            return Ok(module);
        }
        let unit = match place.module {
            None if self.has_opened_stdlib(place.env)
                && let Some(unit) = self.library_unit(&name.name, name.span)? =>
            {
                Some(unit)
            }
            None => self.find_unit(name)?,
            Some(_) if self.is_stdlib(place) => self.library_unit(&name.name, name.span)?,
            Some(_) => None,
        };
        unit.map(Module::Structure).ok_or_else(|| self.unbound(place, Namespace::Module, name))
    }

    pub fn lookup_module(&mut self, env: &Env, path: &Path) -> Result<Module> {
        let place = self.place(env, &path.modules)?;
        self.find_module(&place, &path.last)
    }

    /// Finds a module whose path may apply functors, for the sake of its types alone.
    pub fn lookup_extended_module(&mut self, env: &Env, path: &ModulePath) -> Result<Module> {
        match path {
            ModulePath::Name(name) => self.find_module(&env.into(), name),
            ModulePath::Dot(outer, name) => {
                let place = self.extended_place(env, Some(outer))?;
                self.find_module(&place, name)
            }
            ModulePath::Apply(functor, argument) => {
                let functor = self.lookup_extended_module(env, functor)?;
                let argument = (self.lookup_extended_module(env, argument)?, argument.span());
                self.apply_in_type(functor, argument, path.span())
            }
        }
    }

    /// An [`Entry::Type`] or an [`Entry::LocalType`].
    pub fn lookup_type(&mut self, env: &Env, path: &TypePath) -> Result<Entry> {
        let place = self.extended_place(env, path.module.as_deref())?;
        let entry = self.find(&place, Namespace::Type, &path.last.name);
        entry.ok_or_else(|| self.unbound(&place, Namespace::Type, &path.last))
    }

    pub fn lookup_module_type(&mut self, env: &Env, path: &TypePath) -> Result<Rc<ModuleType>> {
        let place = self.extended_place(env, path.module.as_deref())?;
        match self.find(&place, Namespace::ModuleType, &path.last.name) {
            Some(Entry::ModuleType(module_type)) => Ok(module_type),
            _ => Err(self.unbound(&place, Namespace::ModuleType, &path.last)),
        }
    }

    /// A value of the library that some construct of the language stands for.
    pub fn library_value(&mut self, module: &str, name: &str, span: Span) -> Result<Value> {
        let structure = self.library_unit(&module.into(), span)?;
        match structure.as_ref().and_then(|items| items.get(Namespace::Value, &name.into())) {
            Some(Entry::Value(value)) => Ok(value.clone()),
            _ => Err(Problem::Unreadable(format!("the library has no `{module}.{name}`")).at(span)),
        }
    }

    /// One of the types that the library defines for the compiler, in `Stdlib.Mlc_types`.
    pub fn library_type(&self, name: &'static str) -> Option<DeclarationId> {
        let stdlib = self.units.stdlib.as_ref()?;
        let Entry::Module(Module::Structure(types)) =
            stdlib.get(Namespace::Module, &Name::new_static("Mlc_types"))?
        else {
            return None;
        };
        match types.get(Namespace::Type, &Name::new_static(name))? {
            Entry::Type(id) => Some(*id),
            _ => None,
        }
    }
}

impl Module {
    pub fn into_structure(self, span: Span) -> Result<Rc<Structure>> {
        match self {
            Self::Structure(structure) => Ok(structure),
            Self::Functor(_) => Err(Problem::UnappliedFunctor.at(span)),
        }
    }
}

//! Finding what a name refers to: in its scope, and then among the files.

use super::checker::{Checker, qualify};
use super::declared::Kind;
use super::env::{Entry, Env, Namespace};
use super::errors::{Error, Problem, Result, Unbound};
use super::signatures::Meaning;
use super::types::{Id, Path, PathKind};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident, ModulePath, TypePath};

/// Each `open` is a layer that a lookup may have to search. Past this many, names are copied.
const MAX_LAYERS: usize = 32;

/// Where the last part of a path is looked up: in the module before its dot, or else in the scope.
#[derive(Clone)]
pub struct Place<'a> {
    pub env: &'a Env,
    pub module: Option<(Path, Span)>,
}

impl<'a> From<&'a Env> for Place<'a> {
    fn from(env: &'a Env) -> Self {
        Self { env, module: None }
    }
}

impl Checker<'_> {
    /// The latest meaning of `name` that passes the `test`.
    pub fn find_where(
        &mut self,
        place: &Place,
        namespace: Namespace,
        name: &Name,
        mut test: impl FnMut(&mut Self, &Entry) -> bool,
    ) -> Option<Entry> {
        let mut passes = |this: &mut Self, entry: &Entry| {
            this.types.fuel.spend(10);
            test(this, entry)
        };
        if let Some((module, _)) = place.module {
            return self.members(module, namespace, name).into_iter().find(|it| passes(self, it));
        }
        place.env.layers().find_map(|layer| {
            let bound = layer.bound(namespace, name).find(|it| passes(self, it)).cloned();
            bound.or_else(|| {
                self.members(layer.opened()?, namespace, name)
                    .into_iter()
                    .find(|it| passes(self, it))
            })
        })
    }

    pub fn find_at(&mut self, place: &Place, namespace: Namespace, name: &Name) -> Option<Entry> {
        self.find_where(place, namespace, name, |_, _| true)
    }

    pub fn find(&mut self, env: &Env, namespace: Namespace, name: &Name) -> Option<Entry> {
        self.find_at(&env.into(), namespace, name)
    }

    fn lookup_at(&mut self, place: &Place, namespace: Namespace, name: &Ident) -> Result<Entry> {
        if let Some(entry) = self.find_at(place, namespace, &name.name) {
            return Ok(entry);
        }
        if namespace == Namespace::Module
            && place.module.is_none()
            && let Some(unit) = self.find_unit(name)?
        {
            return Ok(Entry::Module(unit));
        }
        Err(self.unbound(place, namespace, name))
    }

    fn path_at(&mut self, place: &Place, namespace: Namespace, name: &Ident) -> Result<Path> {
        Ok(self.lookup_at(place, namespace, name)?.path().expect("only a value has no path"))
    }

    pub fn lookup(&mut self, env: &Env, namespace: Namespace, path: &ast::Path) -> Result<Entry> {
        let place = self.place(env, &path.modules)?;
        self.lookup_at(&place, namespace, &path.last)
    }

    /// The place that `A.B.` leads to.
    pub fn place<'e>(&mut self, env: &'e Env, modules: &[Ident]) -> Result<Place<'e>> {
        let mut place = Place::from(env);
        for name in modules {
            let (module, span) =
                (self.path_at(&place, Namespace::Module, name)?, modules[0].span.to(name.span));
            self.require_structure(module, span)?;
            place.module = Some((module, span));
        }
        Ok(place)
    }

    fn extended_place<'e>(&mut self, env: &'e Env, path: Option<&ModulePath>) -> Result<Place<'e>> {
        let Some(path) = path else { return Ok(env.into()) };
        let module = self.lookup_extended_module(env, path)?;
        self.require_structure(module, path.span())?;
        Ok(Place { env, module: Some((module, path.span())) })
    }

    /// If the module is a file, this does not read it.
    pub fn lookup_module(&mut self, env: &Env, path: &ast::Path) -> Result<Path> {
        let place = self.place(env, &path.modules)?;
        self.path_at(&place, Namespace::Module, &path.last)
    }

    /// Finds a module whose path may apply functors, for the sake of its types alone.
    pub fn lookup_extended_module(&mut self, env: &Env, path: &ModulePath) -> Result<Path> {
        match path {
            ModulePath::Name(name) => self.path_at(&env.into(), Namespace::Module, name),
            ModulePath::Dot(outer, name) => {
                let place = self.extended_place(env, Some(outer))?;
                self.path_at(&place, Namespace::Module, name)
            }
            ModulePath::Apply(functor, argument) => {
                let functor = self.lookup_extended_module(env, functor)?;
                let argument = self.lookup_extended_module(env, argument)?;
                self.apply_path(functor, argument, path.span())
            }
        }
    }

    /// A type, a module type, a class or a class type.
    pub fn lookup_path(
        &mut self,
        env: &Env,
        namespace: Namespace,
        path: &TypePath,
    ) -> Result<Path> {
        let place = self.extended_place(env, path.module.as_deref())?;
        self.path_at(&place, namespace, &path.last)
    }

    pub fn open(&mut self, env: &mut Env, module: Path, span: Span) -> Result<()> {
        self.require_structure(module, span)?;
        if env.layers().nth(MAX_LAYERS).is_none() {
            env.push_layer(module);
            return Ok(());
        }
        for namespace in Namespace::ALL {
            for name in self.member_names(module, namespace) {
                for entry in self.members(module, namespace, &name).into_iter().rev() {
                    env.add(name.clone(), entry);
                }
            }
        }
        Ok(())
    }

    /// Puts `id` in scope, with its constructors or fields if it is a type.
    pub fn bind_id(&mut self, env: &mut Env, id: Id) {
        let (path, binder) = (self.types.id_path(id), &self.types.ids[id]);
        let entry = match binder.meaning.as_ref().expect("it has been defined") {
            Meaning::Type(declaration) => {
                match &declaration.kind {
                    Kind::Variant(constructors) => {
                        for (position, constructor) in constructors.iter().enumerate() {
                            env.add(constructor.name.clone(), Entry::Constructor(path, position));
                        }
                    }
                    Kind::Record(fields) => {
                        for field in fields.iter() {
                            env.add(field.name.clone(), Entry::Field(path));
                        }
                    }
                    Kind::Abstract | Kind::Extensible => {}
                }
                Entry::Type(path)
            }
            Meaning::Extension(_) => Entry::Extension(path),
            Meaning::Module(_) => Entry::Module(path),
            Meaning::ModuleType(_) => Entry::ModuleType(path),
            Meaning::Class(_) => Entry::Class(path),
            Meaning::ClassType(_) => Entry::ClassType(path),
        };
        env.add(binder.name.clone(), entry);
    }

    pub fn unbound(&mut self, place: &Place, namespace: Namespace, name: &Ident) -> Error {
        let (mut known, mut modules) = (Vec::new(), Vec::new());
        match place.module {
            Some((module, _)) => modules.push(module),
            None => {
                known.extend(
                    place.env.layers().flat_map(|layer| layer.bound_names(namespace)).cloned(),
                );
                modules.extend(place.env.layers().filter_map(Env::opened));
            }
        }
        let mut searched = Vec::new();
        for module in modules {
            known.extend(self.member_names(module, namespace));
            let module = self.normalise_module(module);
            searched.push(self.module_name(module));
        }
        let is_local = namespace == Namespace::Value && place.module.is_none();
        let unfinished = self.inference.unfinished.iter().rfind(|(other, _)| *other == name.name);
        let binders = self.variables.iter().zip(&self.binders);
        let mut ended = binders.filter(|(variable, binder)| {
            variable.name == name.name
                && binder.file == name.span.file
                && binder.end <= name.span.start
        });
        let unbound = Unbound {
            namespace,
            name: name.name.clone(),
            module: place.module.map(|(_, span)| span),
            searched,
            known,
            missing_rec: unfinished.map(|(_, span)| *span).filter(|_| is_local),
            out_of_scope: ended.next_back().map(|(_, binder)| *binder).filter(|_| is_local),
        };
        Problem::Unbound(unbound).at(name.span)
    }

    /// `A.B`, from the name of the file on.
    fn module_name(&self, module: Path) -> Name {
        match self.types.path_kind(module) {
            PathKind::Id(id) => qualify(&self.types.ids[*id].qualifier, &self.types.ids[*id].name),
            PathKind::Dot(outer, name) => qualify(&self.module_name(*outer), name),
            PathKind::Apply(outer, _) | PathKind::Inline(outer, _) => self.module_name(*outer),
        }
    }
}

//! From a module type to an instance of it: a module whose values are placeholders, and whose
//! types are flexible until a `with` constraint or a real module says what they are.

use super::inclusion::Sealing;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident, ModuleTypeKind, SpecificationKind, WithKind};
use crate::typing::checker::{Checker, Context};
use crate::typing::declared::Kind;
use crate::typing::env::{
    Entry, Env, FunctorBody, Module, Namespace, Scope, Structure, Target, Value,
};
use crate::typing::errors::{Problem, Result};
use crate::typing::lookup::Place;
use crate::typing::types::DeclarationId;
use std::rc::Rc;

/// Templates that each use the one before twice make a program grow exponentially.
const MAX_INSTANCES: usize = 100_000;

impl Checker<'_> {
    pub(super) fn count_instance(&mut self, span: Span) -> Result<()> {
        self.module_instances += 1;
        if self.module_instances > MAX_INSTANCES {
            return Err(Problem::TooManyModules(MAX_INSTANCES).at(span));
        }
        Ok(())
    }

    /// The instance of `module_type` that belongs to the construct at `span`.
    pub(super) fn instance_at(
        &mut self,
        env: &Env,
        module_type: &ast::ModuleType,
        span: Span,
    ) -> Result<Module> {
        let context = Context { instance: self.identity_at(span), ..self.context.clone() };
        self.within(context, |this| this.instance(env, module_type))
    }

    /// An instance that is like no other.
    pub fn unique_instance(
        &mut self,
        env: &Env,
        module_type: &ast::ModuleType,
        qualifier: Name,
    ) -> Result<Module> {
        let context =
            Context { instance: self.identities.fresh(), qualifier, ..self.context.clone() };
        self.within(context, |this| this.instance(env, module_type))
    }

    pub(super) fn instance(&mut self, env: &Env, module_type: &ast::ModuleType) -> Result<Module> {
        let span = module_type.span;
        match &module_type.kind {
            ModuleTypeKind::Path(path) => {
                let named = self.lookup_module_type(env, path)?;
                let context = Context { is_repeat: true, ..self.context.clone() };
                let mut instance =
                    self.within(context, |this| this.instance(&named.env, &named.syntax))?;
                if let Module::Structure(structure) = &mut instance
                    && let Some(structure) = Rc::get_mut(structure)
                {
                    structure.ascription = Some(path.span());
                }
                Ok(instance)
            }
            ModuleTypeKind::Signature(items) => {
                Ok(Module::Structure(self.signature(env, items, span)?))
            }
            ModuleTypeKind::Functor(parameter, result) => {
                self.functor(env, parameter, FunctorBody::Abstract(result.clone()), span)
            }
            ModuleTypeKind::With(base, constraints) => {
                let mut instance = self.instance(env, base)?.into_structure(base.span)?;
                for constraint in constraints {
                    let modules = &constraint.path.modules;
                    instance = self.constrain(env, instance, modules, constraint, base.span)?;
                }
                Ok(Module::Structure(instance))
            }
            ModuleTypeKind::TypeOf(module) => self.type_of(env, module),
        }
    }

    pub(super) fn signature(
        &mut self,
        env: &Env,
        items: &[ast::Specification],
        span: Span,
    ) -> Result<Rc<Structure>> {
        self.count_instance(span)?;
        let mut scope = Scope::new(env, self.identity_at(span));
        for item in items {
            self.specification(&mut scope, item)?;
        }
        Ok(Rc::new(scope.exports))
    }

    fn specification(&mut self, scope: &mut Scope, item: &ast::Specification) -> Result<()> {
        let env = &scope.env;
        match &item.kind {
            SpecificationKind::Value(name, ty) => {
                let scheme = self.written_scheme(env, ty)?;
                let target = Target::Variable(self.new_variable(&name.name, scheme, name.span));
                let value = Value { target, scheme: Some(scheme), span: name.span };
                scope.exports.add(name.name.clone(), Entry::Value(value));
            }
            SpecificationKind::External(external) => {
                let value = self.declare_external(env, external)?;
                scope.exports.add(external.name.name.clone(), Entry::Value(value));
            }
            SpecificationKind::Type(group) => {
                self.type_group(scope, group)?;
            }
            SpecificationKind::TypeSubstitution(declarations) => {
                for id in self.declare_types(env, declarations, false)? {
                    self.types.source_mut(id).is_erased = true;
                    scope.env.add(self.types.declarations[id].name.clone(), Entry::Type(id));
                }
            }
            SpecificationKind::TypeExtension(extension) => {
                for variant in self.extend_type(env, extension)? {
                    scope.declare_extension(variant)?;
                }
            }
            SpecificationKind::Exception(declaration) => {
                let variant =
                    self.declare_exception(env, &ast::Extension::Declare((**declaration).clone()))?;
                scope.declare_extension(variant)?;
            }
            SpecificationKind::Module(name, module_type) => {
                let context = self.context.inside(&name.name);
                let module =
                    self.within(context, |this| this.instance_at(env, module_type, item.span))?;
                scope.declare(&name.name, name.span, Entry::Module(module))?;
            }
            SpecificationKind::ModuleAlias(name, path) => {
                let module = self.lookup_module(env, path)?;
                scope.declare(&name.name, name.span, Entry::Module(module))?;
            }
            SpecificationKind::ModuleSubstitution(name, path) => {
                let module = self.lookup_extended_module(env, path)?;
                scope.env.add(name.name.clone(), Entry::Module(module));
            }
            SpecificationKind::ModuleType(name, definition) => {
                let module_type = self.define_module_type(env, definition.as_ref(), name.span)?;
                scope.declare(&name.name, name.span, module_type)?;
            }
            SpecificationKind::ModuleTypeSubstitution(name, definition) => {
                let module_type = self.define_module_type(env, Some(definition), name.span)?;
                scope.env.add(name.name.clone(), module_type);
            }
            SpecificationKind::Open(path) => {
                let opened = self.lookup_extended_module(env, path)?.into_structure(path.span())?;
                scope.env.open(opened);
            }
            SpecificationKind::Include(module_type) => {
                let included = self.instance_at(env, module_type, item.span)?;
                scope.define_all(included.into_structure(module_type.span)?.items().cloned());
            }
        }
        Ok(())
    }

    pub(super) fn type_group(
        &mut self,
        scope: &mut Scope,
        group: &ast::TypeGroup,
    ) -> Result<Vec<DeclarationId>> {
        let ids = self.declare_types(&scope.env, &group.declarations, group.is_recursive)?;
        for (&id, ast::TypeDeclaration { name, .. }) in ids.iter().zip(&group.declarations) {
            scope.declare(&name.name, name.span, Entry::Type(id))?;
            scope.define_all(self.member_entries(id));
        }
        Ok(ids)
    }

    /// Applies `constraint` to the submodule of `instance` that `modules` leads to.
    fn constrain(
        &mut self,
        env: &Env,
        instance: Rc<Structure>,
        modules: &[Ident],
        constraint: &ast::WithConstraint,
        base: Span,
    ) -> Result<Rc<Structure>> {
        let (name, namespace) = match (modules.first(), &constraint.kind) {
            (Some(module), _) => (module, Namespace::Module),
            (None, WithKind::Type(_)) => (&constraint.path.last, Namespace::Type),
            (None, WithKind::Module(_)) => (&constraint.path.last, Namespace::Module),
            (None, WithKind::ModuleType(_)) => (&constraint.path.last, Namespace::ModuleType),
        };
        let Some(old) = instance.get(namespace, &name.name) else {
            let place = Place { env, module: Some((instance.clone(), base)) };
            return Err(self.unbound(&place, namespace, name));
        };
        let new = match (old, &constraint.kind) {
            (Entry::Module(inner), _) if !modules.is_empty() => {
                let inner = inner.clone().into_structure(name.span)?;
                let inner = self.constrain(env, inner, &modules[1..], constraint, base)?;
                Entry::Module(Module::Structure(inner))
            }
            (Entry::Type(id), WithKind::Type(declaration)) => {
                self.constrain_type(env, *id, declaration)?;
                self.types.source_mut(*id).is_erased |= constraint.is_destructive;
                old.clone()
            }
            (Entry::Module(specification), WithKind::Module(path)) => {
                let actual = self.lookup_extended_module(env, path)?;
                self.include(&actual, specification, Sealing::Transparent, path.span())?;
                Entry::Module(actual)
            }
            (_, WithKind::ModuleType(syntax)) => {
                self.define_module_type(env, Some(syntax), name.span)?
            }
            _ => unreachable!("the entry was looked up in the namespace of the constraint"),
        };
        let mut constrained = Structure::new(instance.identity);
        for (name, entry) in instance.items() {
            if !std::ptr::eq(entry, old) {
                constrained.add(name.clone(), entry.clone());
            } else if !(constraint.is_destructive && modules.is_empty()) {
                constrained.add(name.clone(), new.clone());
            }
        }
        Ok(Rc::new(constrained))
    }

    fn constrain_type(
        &mut self,
        env: &Env,
        id: DeclarationId,
        declaration: &ast::TypeDeclaration,
    ) -> Result<()> {
        let given = self.declare_types(env, std::slice::from_ref(declaration), false)?[0];
        self.types.source_mut(given).is_erased = true;
        let linked = self.link_type(given, id, declaration.span)?;
        self.compare_types(given, id, declaration.span)?;
        if linked {
            let [from, to] = [given, id].map(|it| self.types.written_parameters(it));
            let variance = self.types.source(given).variance.clone();
            if let Kind::Private(hidden) = self.types.source(given).kind {
                let hidden = self.types.substitute(hidden, &from, &to);
                let source = self.types.source_mut(id);
                (source.manifest, source.kind) = (None, Kind::Private(hidden));
            }
            self.types.source_mut(id).variance = variance;
        } else if !self.types.source(id).is_flexible && self.types.source(id).manifest.is_none() {
            return Err(Problem::Unsupported("constraints on the types of a module alias")
                .at(declaration.span));
        }
        Ok(())
    }

    /// Makes the types of an instance abstract for good.
    pub(super) fn establish_all(&mut self, instance: &Module) {
        let Module::Structure(structure) = instance else { return };
        for (_, entry) in structure.items() {
            match entry {
                Entry::Type(id) if self.types.source(*id).is_flexible => self.establish(*id),
                // A module that has a path is an alias, and was established where it was defined.
                Entry::Module(inner) if inner.path().get().is_none() => self.establish_all(inner),
                _ => {}
            }
        }
    }
}

//! Structures, and the other expressions that make modules.

use super::deferred::Output;
use super::inclusion::Sealing;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Item, ModuleExprKind};
use crate::typing::INTERNAL_PREFIX;
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::declared::{SourceView, Variant};
use crate::typing::env::{Entry, Env, FunctorBody, Module, ModuleType, Scope, Structure};
use crate::typing::errors::{Problem, Result};
use crate::typing::tree::{Statement, VariableId};
use crate::typing::types::{DeclarationId, Shape};
use std::rc::Rc;

impl Checker<'_> {
    pub fn module(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        output: &mut Output,
    ) -> Result<Module> {
        match &module.kind {
            ModuleExprKind::Path(path) => self.lookup_module(env, path),
            ModuleExprKind::Structure(items) => {
                let structure = self.structure(env, items, module.span, output)?;
                Ok(Module::Structure(Rc::new(structure)))
            }
            ModuleExprKind::Functor(parameter, body) => {
                self.functor(env, parameter, FunctorBody::Expr(body.clone()), module.span)
            }
            ModuleExprKind::Apply(functor, argument) => {
                let (functor_span, functor) = (functor.span, self.module(env, functor, output)?);
                let argument = argument.as_ref().map(|it| self.functor_argument(env, it, output));
                let functor = functor.into_functor(functor_span)?;
                self.apply_functor(&functor, argument.transpose()?, module.span, output)
            }
            ModuleExprKind::Constraint(inner, module_type) => {
                let actual = self.module(env, inner, output)?;
                let specification = self.instance_at(env, module_type, module.span)?;
                self.include(&actual, &specification, Sealing::Opaque, inner.span)
            }
        }
    }

    fn functor_argument(
        &mut self,
        env: &Env,
        argument: &ast::ModuleExpr,
        output: &mut Output,
    ) -> Result<(Module, Span)> {
        let context = Context { runtime_path: None, ..self.context.clone() };
        let module = self.within(context, |this| this.module(env, argument, output))?;
        if let (ModuleExprKind::Structure(_), Module::Structure(anonymous)) =
            (&argument.kind, &module)
        {
            for (_, entry) in anonymous.items() {
                if let Entry::Type(id) = entry
                    && self.types.source(*id).span.is_some_and(|span| argument.span.contains(span))
                {
                    self.types.source_mut(*id).is_erased = true;
                }
            }
        }
        Ok((module, argument.span))
    }

    pub(super) fn structure(
        &mut self,
        env: &Env,
        items: &[Item],
        span: Span,
        output: &mut Output,
    ) -> Result<Structure> {
        let mut scope = Scope::new(env, self.identity_at(span));
        for item in items {
            self.item(&mut scope, item, output)?;
        }
        Ok(scope.exports)
    }

    fn item(&mut self, scope: &mut Scope, item: &Item, output: &mut Output) -> Result<()> {
        let env = &scope.env;
        match item {
            Item::Eval(expr) => {
                let variables = TypeVariables::open(self.context.level);
                let expr = self.with_type_variables(variables, |this| this.infer(env, expr))?;
                self.emit(output, [Statement::Eval(expr)]);
            }
            Item::Let(definition) => match self.defer(env, definition, output) {
                Some(entries) => scope.define_all(entries),
                None => {
                    let (statements, variables) = self.let_item(env, definition)?;
                    self.emit(output, statements);
                    scope.define_all(variables.into_iter().map(|variable| self.entry_of(variable)));
                }
            },
            Item::External(external) => {
                let value = self.declare_external(env, external)?;
                scope.define(external.name.name.clone(), Entry::Value(value));
            }
            Item::Type(group) => {
                for id in self.type_group(scope, group)? {
                    self.establish(id);
                    if let Output::Library = output {
                        self.choose_public_name(id);
                    }
                }
            }
            Item::TypeExtension(extension) => {
                let variants = self.extend_type(env, extension)?;
                for (variant, written) in variants.into_iter().zip(&extension.constructors) {
                    self.generate(&variant, written, output);
                    scope.declare_extension(variant)?;
                }
            }
            Item::Exception(exception) => {
                let variant = self.exception(env, exception, output)?;
                scope.declare_extension(variant)?;
            }
            Item::Module(binding) => {
                let (name, context) = (&binding.name, self.context.inside(&binding.name.name));
                let module =
                    self.within(context, |this| this.module(env, &binding.value, output))?;
                if name.name != "_" {
                    module.path().get_or_init(|| qualify(&self.context.qualifier, &name.name));
                    scope.declare(&name.name, name.span, Entry::Module(module))?;
                }
            }
            Item::ModuleType(name, definition) => {
                let module_type = self.define_module_type(env, definition.as_ref(), name.span)?;
                scope.declare(&name.name, name.span, module_type)?;
            }
            Item::Open(module) => {
                let mut context = self.context.clone();
                if self.is_library(module.span) {
                    context.qualifier = qualify(&context.qualifier, "Mlc_hidden");
                }
                let opened =
                    self.within(context, |this| this.anonymous_structure(env, module, output))?;
                scope.env.open(opened);
            }
            Item::Include(module) => {
                let included = self.anonymous_structure(env, module, output)?;
                scope.define_all(included.items().cloned());
            }
        }
        Ok(())
    }

    /// Keeps the library's internal names out of messages. An internal abbreviation is shown
    /// expanded, and any other internal type goes by the first public name that it is given.
    fn choose_public_name(&mut self, id: DeclarationId) {
        let is_internal = |source: &SourceView| source.qualifier.contains(INTERNAL_PREFIX);
        let source = self.types.source(id);
        let Some(manifest) = source.manifest else { return };
        if is_internal(source) || self.context.is_repeat {
            self.types.source_mut(id).is_erased = true;
        } else if let Shape::Named(internal, arguments) = self.types.expanded_shape(manifest)
            && is_internal(self.types.source(internal))
            && arguments
                .iter()
                .map(|&it| self.types.resolve(it))
                .eq(self.types.written_parameters(id))
        {
            self.types.declarations[internal].name = self.types.declarations[id].name.clone();
            self.types.source_mut(internal).qualifier = self.context.qualifier.clone();
            self.types.source_mut(id).is_erased = true;
        }
    }

    pub(super) fn let_item(
        &mut self,
        env: &Env,
        definition: &ast::Let,
    ) -> Result<(Vec<Statement>, Vec<VariableId>)> {
        let variables = TypeVariables::open(self.context.level + 1);
        let context = Context { is_item: true, ..self.context.clone() };
        self.within(context, |this| {
            this.with_type_variables(variables, |this| this.let_bindings(env, definition))
        })
    }

    fn anonymous_structure(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        output: &mut Output,
    ) -> Result<Rc<Structure>> {
        // OCaml leaves the exceptions of such a structure unqualified. The library uses one only
        // to hide its helpers, which must not change a name.
        let runtime_path =
            self.context.runtime_path.clone().filter(|_| self.is_library(module.span));
        let context = Context { runtime_path, ..self.context.clone() };
        self.within(context, |this| this.module(env, module, output))?.into_structure(module.span)
    }

    pub fn exception(
        &mut self,
        env: &Env,
        exception: &ast::Extension,
        output: &mut Output,
    ) -> Result<Rc<Variant>> {
        let variant = self.declare_exception(env, exception)?;
        self.generate(&variant, exception, output);
        Ok(variant)
    }

    /// Inside an expression, a constructor of an extensible type is a new one at each run.
    fn generate(&mut self, variant: &Variant, written: &ast::Extension, output: &mut Output) {
        if self.context.is_local && matches!(written, ast::Extension::Declare(_)) {
            self.emit(output, [Statement::LocalException(variant.id.get())]);
        }
    }

    pub(super) fn define_module_type(
        &mut self,
        env: &Env,
        syntax: Option<&Rc<ast::ModuleType>>,
        span: Span,
    ) -> Result<Entry> {
        let syntax =
            syntax.ok_or_else(|| Problem::Unsupported("abstract module types").at(span))?;
        if self.must_check(span) {
            self.unique_instance(env, syntax, Name::default())?;
        }
        Ok(Entry::ModuleType(Rc::new(ModuleType { syntax: syntax.clone(), env: env.clone() })))
    }

    /// Whether a template must be checked where it is defined, and not only where it is used.
    pub(super) fn must_check(&self, span: Span) -> bool {
        !self.context.is_repeat && (self.options.check_whole_library || !self.is_library(span))
    }
}

impl Context {
    /// The context of the submodule `name`.
    pub(super) fn inside(&self, name: &str) -> Self {
        Self {
            qualifier: qualify(&self.qualifier, name),
            runtime_path: self.runtime_path.as_ref().map(|path| qualify(path, name)),
            definition: qualify(&self.definition, name),
            ..self.clone()
        }
    }
}

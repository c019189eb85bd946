//! Functors, which are templates.
//!
//! The body is checked once against an abstract parameter, and what that produces is dropped. Each
//! application then elaborates the body again with the real argument, so it has variables and
//! exceptions of its own. Its types are those of any earlier application to the same module.

use super::deferred::Output;
use super::inclusion::Sealing;
use crate::source::{Name, Span};
use crate::syntax::ast::FunctorParameter;
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::env::{Entry, Env, Functor, FunctorBody, Module};
use crate::typing::errors::{Problem, Result};
use crate::typing::types::{DeclarationId, GROUND};
use std::cell::OnceCell;
use std::rc::Rc;

impl Checker<'_> {
    pub(super) fn functor(
        &mut self,
        env: &Env,
        parameter: &FunctorParameter,
        body: FunctorBody,
        span: Span,
    ) -> Result<Module> {
        let (identity, mut context) = (self.identity_at(span), self.context.clone());
        let name = match parameter {
            FunctorParameter::Named(name, _) => name.name.as_str(),
            FunctorParameter::Unit => "*",
        };
        context.runtime_path = context.runtime_path.map(|path| format!("{path}({name})").into());
        let functor = Functor {
            identity,
            path: OnceCell::new(),
            span,
            parameter: parameter.clone(),
            body,
            env: env.clone(),
            context,
        };
        if self.must_check(span) {
            let parameter = self.abstract_parameter(&functor)?;
            self.functor_result(&functor, parameter, false, span, &mut Output::local())?;
        }
        Ok(Module::Functor(Rc::new(functor)))
    }

    /// A module of which nothing is known but that `functor` accepts it.
    pub fn abstract_parameter(&mut self, functor: &Functor) -> Result<Option<Module>> {
        let FunctorParameter::Named(name, module_type) = &functor.parameter else {
            return Ok(None);
        };
        let parameter = self.unique_instance(&functor.env, module_type, name.name.clone())?;
        self.establish_all(&parameter);
        parameter.path().get_or_init(|| name.name.clone());
        Ok(Some(parameter))
    }

    pub(super) fn apply_functor(
        &mut self,
        functor: &Functor,
        argument: Option<(Module, Span)>,
        span: Span,
        output: &mut Output,
    ) -> Result<Module> {
        let paths = functor.path.get().zip(argument.as_ref().and_then(|(it, _)| it.path().get()));
        let path = paths.map(|(functor, argument)| Name::from(format!("{functor}({argument})")));
        let parameter = self.accept_argument(functor, argument, Sealing::Transparent, span)?;
        let first_new = self.types.declarations.next_idx();
        let mut result = self.functor_result(functor, parameter, true, span, output)?;
        if let FunctorBody::Abstract(_) = functor.body {
            self.establish_all(&result);
        }
        if let Some(path) = path.filter(|_| self.options.print_signatures) {
            self.name_application(&mut result, &path, first_new);
        }
        Ok(result)
    }

    /// Records that the new types of `result` can be written `F(X).t`.
    fn name_application(&mut self, result: &mut Module, path: &Name, first_new: DeclarationId) {
        let structure = match result {
            Module::Structure(structure) => structure,
            Module::Functor(functor) => return drop(functor.path.set(path.clone())),
        };
        if let Some(structure) = Rc::get_mut(structure) {
            structure.ascription = None;
        }
        for (name, entry) in structure.items() {
            match entry {
                Entry::Type(id) if *id >= first_new => {
                    let source = self.types.source(*id);
                    let manifest = source.manifest.and_then(|manifest| self.types.head(manifest));
                    if source.manifest.is_none()
                        || manifest
                            .is_some_and(|it| self.types.source(it).identity == source.identity)
                    {
                        self.types.source_mut(*id).application = Some(qualify(path, name));
                    }
                }
                Entry::Module(inner @ Module::Structure(_)) => {
                    self.name_application(&mut inner.clone(), &qualify(path, name), first_new)
                }
                _ => {}
            }
        }
    }

    pub fn apply_in_type(
        &mut self,
        functor: Module,
        argument: (Module, Span),
        span: Span,
    ) -> Result<Module> {
        let functor = functor.into_functor(span)?;
        self.apply_functor(&functor, Some(argument), span, &mut Output::local())
    }

    /// The argument as the body of `functor` sees it.
    fn accept_argument(
        &mut self,
        functor: &Functor,
        argument: Option<(Module, Span)>,
        sealing: Sealing,
        span: Span,
    ) -> Result<Option<Module>> {
        match (&functor.parameter, argument) {
            (FunctorParameter::Unit, None) => Ok(None),
            (FunctorParameter::Unit, Some((Module::Structure(empty), _)))
                if empty.items().next().is_none() =>
            {
                Ok(None)
            }
            (FunctorParameter::Unit, Some((_, span))) => Err(Problem::GenerativeFunctor.at(span)),
            (FunctorParameter::Named(name, module_type), argument) => {
                let (argument, span) = argument.unwrap_or((Module::Structure(Rc::default()), span));
                let specification =
                    self.unique_instance(&functor.env, module_type, name.name.clone())?;
                self.include(&argument, &specification, sealing, span).map(Some)
            }
        }
    }

    /// Elaborates the body. The result of an abstract functor is still a signature to be matched.
    pub fn functor_result(
        &mut self,
        functor: &Functor,
        parameter: Option<Module>,
        is_repeat: bool,
        span: Span,
        output: &mut Output,
    ) -> Result<Module> {
        self.count_instance(span)?;
        let mut env = functor.env.clone();
        let instance = match (&functor.parameter, &parameter) {
            (FunctorParameter::Named(name, _), Some(parameter)) => {
                env.add(name.name.clone(), Entry::Module(parameter.clone()));
                self.identities.application(functor.identity, parameter.identity())
            }
            _ => self.identities.fresh(),
        };
        let Context { runtime_path, definition, .. } = functor.context.clone();
        let context = Context {
            instance,
            runtime_path,
            definition,
            is_repeat,
            scope: GROUND,
            ..self.context.clone()
        };
        self.within(context, |this| match &functor.body {
            FunctorBody::Expr(body) => this.module(&env, body, output),
            FunctorBody::Abstract(result) => this.instance(&env, result),
            FunctorBody::Sealed { inner, result, sealing } => {
                let argument = parameter.map(|parameter| (parameter, span));
                let parameter =
                    this.accept_argument(inner, argument, Sealing::TransparentAgain, span)?;
                let actual = this.functor_result(inner, parameter, true, span, output)?;
                if let FunctorBody::Abstract(_) = inner.body {
                    this.establish_all(&actual);
                }
                let specification = this.instance(&env, result)?;
                this.include(&actual, &specification, *sealing, span)
            }
        })
    }
}

impl Module {
    pub(super) fn into_functor(self, span: Span) -> Result<Rc<Functor>> {
        match self {
            Self::Functor(functor) => Ok(functor),
            Self::Structure(_) => Err(Problem::NotAFunctor.at(span)),
        }
    }
}

//! The expressions that make modules.
//!
//! Applying a functor to a path substitutes that path for the parameter, and two such applications
//! have equal types. An argument that has no path is given a name, which is then eliminated.
//!
//! ```text
//! F : functor (X : sig type t end) -> sig type u = X.t list  type v end
//!
//! F (M)                       : sig type u = M.t list  type v = F(M).v end
//! F (struct type t = int end) : sig type u = int list  type v end
//! ```

use super::code::Code;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, FunctorParameter, ModuleExprKind};
use crate::typing::checker::{Checker, Context};
use crate::typing::declared::Arguments;
use crate::typing::env::Env;
use crate::typing::errors::{Result, modules::ModuleProblem};
use crate::typing::signatures::{Meaning, ModuleType};
use crate::typing::types::{Id, Path, PathKind};
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub struct Typed {
    pub code: Code,
    /// `Alias` stands for the type of any path, even one that a signature could not say.
    pub ty: ModuleType,
    /// What it is called as the argument of a functor. `(M : S)` is still `M` there.
    pub path: Option<Path>,
}

/// Where a module is written.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// Every application of the functor around it must give the same types.
    pub is_in_applicative_functor: bool,
    /// The path by which a recursive module knows this part of itself.
    pub anchor: Option<Path>,
}

impl Typed {
    /// Whether it is `struct end`, which once was the way to write `()`.
    fn is_empty(&self) -> bool {
        matches!(&self.code, Code::Structure(statements, ..) if statements.is_empty())
            && matches!(&self.ty, ModuleType::Signature(signature) if signature.items.is_empty())
    }
}

impl Checker<'_> {
    /// Checks a module that is about to be named. It stays an alias if it can be one.
    pub(super) fn module_or_alias(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        setting: Setting,
    ) -> Result<Typed> {
        let typed = self.module(env, module, setting)?;
        match typed.ty {
            ModuleType::Alias(path) if self.is_aliasable(path) => Ok(typed),
            _ => Ok(Typed { ty: self.without_alias(&typed.ty, module.span)?, ..typed }),
        }
    }

    pub(super) fn module(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        setting: Setting,
    ) -> Result<Typed> {
        self.check_fuel(module.span)?;
        if self.context.is_global {
            let context = Context { is_global: false, ..self.context.clone() };
            return self.in_module(context, |this| this.module(env, module, setting));
        }
        match &module.kind {
            ModuleExprKind::Path(path) => {
                let path = self.lookup_module(env, path)?;
                Ok(Typed {
                    code: self.path_code(path),
                    ty: ModuleType::Alias(path),
                    path: Some(path),
                })
            }
            ModuleExprKind::Structure(items) => self.structure(env, items, setting),
            ModuleExprKind::Functor(parameter, body) => {
                self.functor(env, parameter, body, module.span)
            }
            ModuleExprKind::Apply(..) => {
                self.application_chain(env, module, Setting { anchor: None, ..setting })
            }
            ModuleExprKind::Constraint(inner, written) => {
                let typed = self.module(env, inner, setting)?;
                let wanted = self.written_module_type(env, written)?;
                Ok(Typed { ty: self.seal(&typed.ty, wanted, inner.span)?, ..typed })
            }
            ModuleExprKind::Unpack(package) => {
                let package = self.infer(env, package)?;
                let typed = self.unpack(package)?;
                self.check_applicative(&typed.ty, setting, module.span)?;
                Ok(typed)
            }
        }
    }

    fn functor(
        &mut self,
        env: &Env,
        written: &FunctorParameter,
        body: &ast::ModuleExpr,
        span: Span,
    ) -> Result<Typed> {
        let mut env = env.clone();
        let parameter = self.functor_parameter(&mut env, written)?;
        let name = parameter.map_or("*", |id| &self.types.ids[id].name);
        let runtime_path =
            self.context.runtime_path.as_ref().map(|path| format!("{path}({name})").into());
        let context = Context { runtime_path, ..self.context.clone() };
        let setting = Setting { is_in_applicative_functor: parameter.is_some(), anchor: None };
        let typed = self.in_module(context, |this| this.module(&env, body, setting))?;
        let ty = ModuleType::Functor(parameter, self.without_alias(&typed.ty, body.span)?.into());
        let id =
            parameter.unwrap_or_else(|| self.new_id(&Name::default(), span, self.context.level));
        Ok(Typed { code: Code::Functor(self.core_module(id), typed.code.into()), ty, path: None })
    }

    /// The parameter and the result of a functor of this type.
    pub(super) fn functor_of(
        &mut self,
        module_type: &ModuleType,
        span: Span,
    ) -> Result<(Option<Id>, Rc<ModuleType>)> {
        self.load_type(module_type, span)?;
        self.note_whole_use(module_type);
        match self.unfold(module_type) {
            ModuleType::Functor(parameter, result) => Ok((parameter, result)),
            ModuleType::Alias(path) => Err(ModuleProblem::NotYetKnown(path).at(span)),
            _ => Err(ModuleProblem::NotAFunctor.at(span)),
        }
    }

    /// `F (A) (B)`. Its types are those of the path `F(A)(B)` only if every argument has a path.
    fn application_chain(
        &mut self,
        env: &Env,
        mut head: &ast::ModuleExpr,
        setting: Setting,
    ) -> Result<Typed> {
        let mut calls = Vec::new();
        while let ModuleExprKind::Apply(functor, argument) = &head.kind {
            let context = Context { runtime_path: None, ..self.context.clone() };
            let check = |this: &mut Self| {
                argument
                    .as_ref()
                    .map(|it| Ok((this.module(env, it, setting)?, it.span)))
                    .transpose()
            };
            calls.push((functor.span, self.in_module(context, check)?, head.span));
            head = functor;
        }
        let mut functor = self.module(env, head, setting)?;
        let has_path = |argument: &Option<(Typed, Span)>| {
            argument.as_ref().is_some_and(|(it, _)| it.path.is_some())
        };
        if !calls.iter().all(|(_, argument, _)| has_path(argument))
            && matches!(functor.ty, ModuleType::Alias(_))
        {
            let (parameter, result) = self.functor_of(&functor.ty, head.span)?;
            functor.ty = ModuleType::Functor(parameter, result);
        }
        for (functor_span, argument, span) in calls.into_iter().rev() {
            functor = self.apply_functor((functor, functor_span), argument, setting, span)?;
        }
        Ok(functor)
    }

    fn apply_functor(
        &mut self,
        (functor, functor_span): (Typed, Span),
        argument: Option<(Typed, Span)>,
        setting: Setting,
        span: Span,
    ) -> Result<Typed> {
        self.check_fuel(span)?;
        let (parameter, result) = self.functor_of(&functor.ty, functor_span)?;
        let (parameter, (argument, site)) = match (parameter, argument) {
            (Some(parameter), Some(argument)) => (parameter, argument),
            (None, argument) if argument.as_ref().is_none_or(|(it, _)| it.is_empty()) => {
                self.check_applicative(&result, setting, span)?;
                let ty = self.renaming().module_type(&mut self.types, &result);
                return Ok(Typed {
                    code: Code::Apply(functor.code.into(), Code::empty().into()),
                    ty,
                    path: None,
                });
            }
            (_, argument) => {
                let site = argument.map_or(span, |(_, site)| site);
                return Err(ModuleProblem::GenerativeFunctor.at(site));
            }
        };
        self.include(&argument.ty, &self.types.module_type(parameter), site)?;
        let path =
            functor.path.zip(argument.path).map(|(f, a)| self.types.path(PathKind::Apply(f, a)));
        let ty = match (&functor.ty, path, argument.path) {
            (ModuleType::Alias(_), Some(path), _) => ModuleType::Alias(path),
            (_, _, Some(argument)) => {
                self.renaming().with(parameter, argument).module_type(&mut self.types, &result)
            }
            (_, _, None) => self.result_for_unnamed(parameter, &result, &argument.ty, site)?,
        };
        self.check_recursive_items(&ty, span)?;
        Ok(Typed { code: Code::Apply(functor.code.into(), argument.code.into()), ty, path })
    }

    fn result_for_unnamed(
        &mut self,
        parameter: Id,
        result: &ModuleType,
        argument: &ModuleType,
        site: Span,
    ) -> Result<ModuleType> {
        let renaming = self.renaming();
        let id = self.types.renamed(parameter, self.context.level);
        self.define(id, Meaning::Module(argument.clone()));
        let result =
            renaming.with(parameter, self.types.id_path(id)).module_type(&mut self.types, result);
        let eliminated = self.eliminate(&result, Rc::new(FxHashSet::from_iter([id])));
        eliminated.map_err(|obstacle| {
            ModuleProblem::UnnamedArgument(obstacle.path, obstacle.item).at(site)
        })
    }

    /// The path `functor(argument)`, which is written at `span`.
    pub fn apply_path(&mut self, functor: Path, argument: Path, span: Span) -> Result<Path> {
        let (parameter, _) =
            self.describing(|this| this.functor_of(&ModuleType::Alias(functor), span))?;
        let parameter = parameter.ok_or_else(|| ModuleProblem::GenerativeFunctor.at(span))?;
        if self.type_at(argument).is_none() {
            self.require_structure(argument, span)?;
        }
        let wanted = self.types.module_type(parameter);
        let given = ModuleType::Alias(argument);
        self.describing(|this| this.deeper(|this| this.include(&given, &wanted, span)))?;
        let path = self.types.path(PathKind::Apply(functor, argument));
        self.check_recursive_items(&ModuleType::Alias(path), span)?;
        Ok(path)
    }

    /// Refuses a module whose types are new each time that it runs, where they must not be.
    fn check_applicative(
        &mut self,
        module_type: &ModuleType,
        setting: Setting,
        span: Span,
    ) -> Result<()> {
        match setting.is_in_applicative_functor && self.makes_types(module_type) {
            true => Err(ModuleProblem::FreshTypesInFunctor.at(span)),
            false => Ok(()),
        }
    }

    fn makes_types(&mut self, module_type: &ModuleType) -> bool {
        let signature = match module_type {
            ModuleType::Named(path) => {
                return self.definition(*path).is_none_or(|it| self.makes_types(&it));
            }
            ModuleType::Functor(_, result) => return self.makes_types(result),
            ModuleType::Alias(_) => return false,
            ModuleType::Signature(signature) => signature,
        };
        signature.ids().any(|id| match self.types.defined(id).clone() {
            Meaning::Type(it) => it.manifest.is_none() || (it.is_private && it.is_abstract()),
            Meaning::Extension(it) => matches!(it.constructor.arguments, Arguments::Record(_)),
            Meaning::Module(inner) => self.makes_types(&inner),
            Meaning::ModuleType(_) => true,
            Meaning::Class(_) | Meaning::ClassType(_) => false,
        })
    }
}

//! Giving a module a name, in a structure or in an expression.

use super::code::{Pending, finish_all};
use super::expression::{Setting, Typed};
use crate::core::Statement;
use crate::source::Name;
use crate::syntax::ast::{self, ModuleExprKind};
use crate::typing::checker::{Checker, Context, qualify};
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::signatures::Meaning;
use crate::typing::types::{GENERIC, Id, Level, Path, fuel};

impl Checker<'_> {
    /// Checks `module` in `context`, and binds it to `name`.
    fn define_module(
        &mut self,
        env: &Env,
        (name, module): (&ast::Ident, &ast::ModuleExpr),
        (context, setting): (Context, Setting),
        statements: &mut Vec<Pending>,
    ) -> Result<Id> {
        let outer = self.context.level;
        let scope = self.binding_scope();
        let id = self.new_id(&name.name, name.span, scope);
        let context =
            Context { level: self.context.level, weak_level: self.context.weak_level, ..context };
        if let (ModuleExprKind::Structure(items), true) = (&module.kind, context.is_global) {
            self.in_module(context, |this| this.global_structure(env, id, items))?;
            return Ok(id);
        }
        let check = |this: &mut Self| this.module_or_alias(env, module, setting);
        let Typed { code, ty, .. } =
            self.confining(outer, |this| this.in_module(context, check))?;
        self.check_fuel(module.span)?;
        self.define(id, Meaning::Module(ty));
        statements.push(Pending::Module(self.core_module(id), code));
        Ok(id)
    }

    /// `module _ = ..` binds nothing.
    pub(super) fn bind_module(
        &mut self,
        env: &mut Env,
        binding: &ast::ModuleBinding,
        setting: Setting,
        statements: &mut Vec<Pending>,
    ) -> Result<Option<Id>> {
        let name = &binding.name.name;
        let anchor = setting.anchor.map(|anchor| self.types.dot(anchor, name));
        let inside = (self.context.inside(name), Setting { anchor, ..setting });
        let id = self.define_module(env, (&binding.name, &binding.value), inside, statements)?;
        Ok((name != "_").then_some(id).inspect(|&id| self.bind_id(env, id)))
    }

    /// The path of a module that is opened or included. If it has none, it is given an `Id`.
    pub(super) fn name_module(
        &mut self,
        env: &Env,
        module: &ast::ModuleExpr,
        (mut context, setting): (Context, Setting),
        statements: &mut Vec<Pending>,
    ) -> Result<(Path, Option<Id>)> {
        if let ModuleExprKind::Path(path) = &module.kind {
            return Ok((self.lookup_module(env, path)?, None));
        }
        // OCaml leaves the exceptions of such a structure unqualified. The library uses one only
        // to hide its helpers, which must not change a name.
        context.runtime_path.take_if(|_| !self.is_library(module.span));
        let name = ast::Ident { name: Name::default(), span: module.span };
        let id = self.define_module(
            env,
            (&name, module),
            (context, Setting { anchor: None, ..setting }),
            statements,
        )?;
        Ok((self.types.id_path(id), Some(id)))
    }

    /// Returns the `Id` that the module was given, if it had no path.
    pub(super) fn open_module(
        &mut self,
        env: &mut Env,
        module: &ast::ModuleExpr,
        setting: Setting,
        statements: &mut Vec<Pending>,
    ) -> Result<Option<Id>> {
        let qualifier = qualify(&self.context.qualifier, "Mlc_hidden");
        let context = Context { qualifier, ..self.context.clone() };
        let (path, id) = self.name_module(env, module, (context, setting), statements)?;
        self.open(env, path, module.span)?;
        Ok(id)
    }

    /// Runs `check` on a module. From outside it, its weak variables are as old as `level`.
    pub(super) fn confining<T>(
        &mut self,
        level: Level,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::take(&mut self.modules.weak);
        let result = check(self);
        let inner = std::mem::replace(&mut self.modules.weak, outer);
        let result = result?;
        self.types.fuel.spend(fuel::NODE * inner.len());
        for variable in self.types.free_variables(&inner) {
            if (level + 1..GENERIC).contains(&self.types.level(variable)) {
                self.types.set_level(variable, level);
            }
            self.modules.weak.push(variable);
        }
        Ok(result)
    }

    pub fn local_module(
        &mut self,
        env: &mut Env,
        binding: &ast::ModuleBinding,
        statements: &mut Vec<Statement>,
    ) -> Result<()> {
        self.locally(statements, |this, pending| {
            this.bind_module(env, binding, Setting::default(), pending)
        })
    }

    pub fn local_open(
        &mut self,
        env: &mut Env,
        module: &ast::ModuleExpr,
        statements: &mut Vec<Statement>,
    ) -> Result<()> {
        self.locally(statements, |this, pending| {
            this.open_module(env, module, Setting::default(), pending)
        })
    }

    pub fn local_exception(
        &mut self,
        env: &mut Env,
        exception: &ast::Extension,
        statements: &mut Vec<Statement>,
    ) -> Result<()> {
        self.locally(statements, |this, pending| {
            let constructor = this.declare_exception(env, exception)?;
            pending.extend(this.generate(constructor).map(Pending::Checked));
            Ok(None)
        })
    }

    fn locally(
        &mut self,
        statements: &mut Vec<Statement>,
        bind: impl FnOnce(&mut Self, &mut Vec<Pending>) -> Result<Option<Id>>,
    ) -> Result<()> {
        let mut pending = Vec::new();
        self.in_expression(|this| bind(this, &mut pending))?;
        statements.extend(finish_all(pending));
        Ok(())
    }

    /// Runs `check` on a module that is part of an expression, whose `let` sees to its variables.
    pub(super) fn in_expression<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let context = Context {
            runtime_path: None,
            is_local: true,
            is_global: false,
            ..self.context.clone()
        };
        let known = self.modules.weak.len();
        let result = self.in_module(context, check);
        self.modules.weak.truncate(known);
        result
    }
}

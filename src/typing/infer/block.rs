//! Chains of `let .. in` and `;`.
//!
//! A link that binds a type, through a module or a GADT's pattern, leaves the level deeper for the
//! rest of the chain. The chain's own type is older, so that type cannot escape into it.

use super::build::block;
use crate::core::{Expr, ExprKind, Statement, VariableId};
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Result};

impl Checker<'_> {
    pub(super) fn block(
        &mut self,
        env: &Env,
        statements: &[ast::Statement],
        last: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (mut env, mut output, level) = (env.clone(), Vec::new(), self.context.level);
        let (last, is_deeper) = self.within(self.context.clone(), |this| {
            let equations = this.context.equations.size();
            for statement in statements {
                this.statement(&mut env, statement, &mut output)?;
            }
            let has_equations = this.context.equations.size() > equations;
            let ty = if has_equations { this.duplicate(expected.ty) } else { expected.ty };
            let last = this.check(&env, last, Expected { ty, ..expected })?;
            Ok((last, has_equations || this.context.level > level))
        })?;
        if !is_deeper {
            return Ok(block(output, last, span));
        }
        Ok(Expr {
            kind: ExprKind::Block(output, Box::new(last)),
            ty: self.instance(expected.ty),
            span,
        })
    }

    /// Checks one link of a chain, and returns the variables that it binds.
    pub fn statement(
        &mut self,
        env: &mut Env,
        statement: &ast::Statement,
        output: &mut Vec<Statement>,
    ) -> Result<Vec<VariableId>> {
        match statement {
            ast::Statement::Eval(expr) => output.push(Statement::Eval(self.effect(env, expr)?)),
            ast::Statement::Let(definition) => return self.local_bindings(env, definition, output),
            ast::Statement::Open(module) => self.local_open(env, module, output)?,
            ast::Statement::Module(binding) => self.local_module(env, binding, output)?,
            ast::Statement::Exception(exception) => self.local_exception(env, exception, output)?,
        }
        Ok(Vec::new())
    }

    /// An expression whose result is dropped.
    pub(super) fn effect(&mut self, env: &Env, expr: &ast::Expr) -> Result<Expr> {
        // One level deeper, a type that nothing outside has a say in can be told from the others.
        let checked = self.deeper(|this| this.infer(env, expr))?;
        if self.types.is_variable(checked.ty) && self.types.level(checked.ty) > self.context.level {
            self.warn_of_no_return(expr);
        }
        self.drop_value(expr, checked.ty, true);
        Ok(checked)
    }

    pub fn bind_variables(&self, env: &mut Env, variables: &[VariableId]) {
        for &variable in variables {
            let (name, entry) = self.entry_of(variable);
            env.add(name, entry);
        }
    }
}

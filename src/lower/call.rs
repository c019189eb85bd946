//! Functions and their application.
//!
//! Every mention of a function is a closure here, and every call applies one. The simplifier makes
//! the calls direct.

use super::tail_mod_cons::Round;
use super::{Lowerer, Target};
use crate::core::{Expr, ExprKind, External, Pattern, PatternKind, VariableId};
use crate::ir::{Atom, Atoms, Build, FunctionId, Groups, Kind, Kinds, Op, Role, Watch};
use crate::source::Name;
use crate::specialise::{Ground, Part};

impl<'a> Lowerer<'a> {
    /// The parameters and body of `fun a -> fun b -> ..`, as one function where no one can tell.
    pub(super) fn uncurry(&self, mut expr: &'a Expr) -> (Vec<&'a Pattern>, &'a Expr) {
        let (mut parameters, mut is_inert) = (Vec::new(), true);
        while let ExprKind::Function(function) = &expr.kind
            && is_inert
        {
            is_inert = function.parameters.iter().all(|parameter| self.is_inert(parameter));
            parameters.extend(&function.parameters);
            expr = &function.body;
        }
        (parameters, expr)
    }

    /// Whether matching a pattern can neither fail nor read anything mutable.
    fn is_inert(&self, pattern: &Pattern) -> bool {
        let is_inert_here = match &pattern.kind {
            PatternKind::Any | PatternKind::Variable(_) => true,
            &PatternKind::Construct(case, _) => self.grounds.case(case).is_tuple(),
            PatternKind::View(function, _) => function.external().is_some(),
            _ => false,
        };
        is_inert_here && pattern.parts().iter().all(|part| self.is_inert(part))
    }

    pub(super) fn flatten(&mut self, parameters: &[Ground]) -> (Kinds, Groups) {
        let kinds: Vec<_> = parameters.iter().map(|&parameter| self.kinds(parameter)).collect();
        (
            kinds.iter().flatten().copied().collect(),
            kinds.iter().map(|kinds| kinds.len() as u8).collect(),
        )
    }

    /// Divides atoms among values of the given types.
    pub(super) fn regroup(&mut self, types: &[Ground], atoms: &[Atom]) -> Vec<Atoms> {
        let mut rest = atoms.iter().copied();
        types.iter().map(|&ty| rest.by_ref().take(self.kinds(ty).len()).collect()).collect()
    }

    pub(super) fn declare_function(&mut self, name: Name, expr: &'a Expr) -> (FunctionId, Groups) {
        let (parameters, result) = self.grounds.split_arrows(expr.ty, self.uncurry(expr).0.len());
        let ((params, groups), results) = (self.flatten(&parameters), self.kinds(result));
        let id = self.at(expr.span, |this| this.declare(name, &params, &results));
        self.program.functions[id].role =
            if self.sources.is_library(expr.span) { Role::Library } else { Role::User };
        if let ExprKind::Function(function) = &expr.kind {
            self.program.functions[id].inline = function.inline;
            self.program.functions[id].is_tail_mod_cons = function.is_tail_mod_cons;
        }
        (id, groups)
    }

    pub(super) fn define_function(&mut self, id: FunctionId, expr: &'a Expr, round: Round) {
        let (parameters, body) = self.uncurry(expr);
        let write = |this: &mut Self, params: &[Atom]| {
            let types: Vec<_> = parameters.iter().map(|parameter| parameter.ty).collect();
            for (parameter, value) in parameters.iter().zip(this.regroup(&types, params)) {
                match parameter.kind {
                    PatternKind::Variable(it) => this.bind_as(it, value, Watch::Parameter),
                    _ => this.bind_pattern(parameter, value, parameter.span),
                }
            }
            let plan = this.plan_for(expr, body, round);
            let outer = std::mem::replace(&mut this.plan, plan);
            let end = this.deliver(body, Target::Return);
            this.plan = outer;
            end
        };
        self.at(expr.span, |this| {
            let mark = this.watches.mark();
            this.define(id, write);
            this.watch_captures(id, mark);
        });
    }

    pub(super) fn lambda(&mut self, expr: &'a Expr) -> Atom {
        let (id, groups) = self.declare_function("fun".into(), expr);
        self.define_function(id, expr, Round::First);
        let closure = self.value(Op::Closure(id, groups), &[], Kind::Pointer);
        let is_watched = self.grounds.is_uniform(expr.ty) && self.grounds.has_identity(expr.ty);
        if is_watched { self.hide_closure(closure) } else { closure }
    }

    pub(super) fn apply(&mut self, function: &'a Expr, args: &'a [Expr], result: Ground) -> Atoms {
        if let Some(value) = self.access_c_array_by_name(function, args, result) {
            return value;
        }
        if let Some(external) = function.external().filter(|it| it.symbol == "%swap") {
            return self.swap(args).unwrap_or_else(|| self.unsupported_primitive(external, result));
        }
        let values = self.evaluate_all(args);
        self.apply_to_values(function, &values, result)
    }

    pub(super) fn apply_to_values(
        &mut self,
        function: &'a Expr,
        args: &[Atoms],
        result: Ground,
    ) -> Atoms {
        let closure = match &function.kind {
            ExprKind::External(external) if external.arity > 0 => {
                return self.call_external(external, function.ty, args);
            }
            &ExprKind::Variable(variable) => self.callee(variable, self.plan.round_of(function)),
            _ => self.evaluate(function)[0],
        };
        self.apply_closure(closure, args, result)
    }

    /// Calls a function of one parameter that the library has for the compiler.
    pub(super) fn call_library(
        &mut self,
        function: VariableId,
        ty: Ground,
        value: &[Atom],
    ) -> (Ground, Atoms) {
        let [parameter, result] =
            [Part::Argument, Part::Result].map(|it| self.grounds.part(self.type_of(function), it));
        let (closure, argument) =
            (self.callee(function, Round::First), self.cast(ty, parameter, value));
        (result, self.apply_closure(closure, &[argument], result))
    }

    pub(super) fn apply_closure(&mut self, closure: Atom, args: &[Atoms], result: Ground) -> Atoms {
        let groups = args.iter().map(|arg| arg.len() as u8).collect();
        let operands: Vec<_> =
            std::iter::once(closure).chain(args.iter().flatten().copied()).collect();
        let kinds = self.kinds(result);
        self.emit(Op::Apply(groups), &operands, &kinds)
    }

    pub(super) fn call_external(
        &mut self,
        external: &External,
        ty: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (parameters, result) = self.grounds.split_arrows(ty, external.arity);
        if external.symbol.starts_with('%') {
            self.primitive(external, &parameters, result, args)
        } else {
            self.call_c(external, &parameters, result, args)
        }
    }
}

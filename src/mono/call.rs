//! Functions and their application.
//!
//! Every mention of a function is a closure here, and every call applies one. The simplifier makes
//! the calls direct.

use super::derive::Derived;
use super::ground::{Form, Ground};
use super::scope::FrameId;
use super::tail_mod_cons::Round;
use super::{Lowerer, Target};
use crate::ir::{Atom, Atoms, Build, FunctionId, Groups, Kind, Kinds, Op, Role, Watch};
use crate::source::Name;
use crate::typing::tree::{Expr, ExprKind, External, Pattern, PatternKind};
use smallvec::smallvec;
use std::rc::Rc;

/// The parameters and body of `fun a -> fun b -> ..`, as one function where no one can tell.
pub fn uncurry(mut expr: &Expr) -> (Vec<&Pattern>, &Expr) {
    let mut parameters: Vec<&Pattern> = Vec::new();
    while let ExprKind::Function(function) = &expr.kind
        && parameters.iter().all(|parameter| is_inert(parameter))
    {
        parameters.extend(&function.parameters);
        expr = &function.body;
    }
    (parameters, expr)
}

/// Whether matching a pattern can neither fail nor read anything mutable.
fn is_inert(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Any | PatternKind::Variable(_) => true,
        PatternKind::Tuple(parts) => parts.iter().all(is_inert),
        _ => false,
    }
}

impl<'a> Lowerer<'a> {
    /// The types of the first `arity` parameters of a function type, and of what is left.
    pub(super) fn split_arrows(&self, mut ty: Ground, arity: usize) -> (Vec<Ground>, Ground) {
        let mut parameters = Vec::new();
        while parameters.len() < arity {
            let Form::Arrow(from, to) = self.grounds.form(ty) else {
                unreachable!("a function has an arrow type")
            };
            parameters.push(from);
            ty = to;
        }
        (parameters, ty)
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

    pub(super) fn declare_function(&mut self, name: Name, expr: &Expr) -> (FunctionId, Groups) {
        let ty = self.ground(expr.ty);
        let (parameters, result) = self.split_arrows(ty, uncurry(expr).0.len());
        let ((params, groups), results) = (self.flatten(&parameters), self.kinds(result));
        let id = self.at(expr.span, |this| this.declare(name, &params, &results));
        self.program.functions[id].role =
            if self.is_library(expr.span) { Role::Library } else { Role::User };
        if let ExprKind::Function(function) = &expr.kind {
            self.program.functions[id].inline = function.inline;
            self.program.functions[id].is_tail_mod_cons = function.attributes.is_tail_mod_cons;
        }
        (id, groups)
    }

    pub(super) fn define_function(
        &mut self,
        id: FunctionId,
        frame: FrameId,
        expr: &'a Expr,
        round: Round,
    ) {
        let (parameters, body) = uncurry(expr);
        let write = |this: &mut Self, params: &[Atom]| {
            let types: Vec<_> =
                parameters.iter().map(|parameter| this.ground(parameter.ty)).collect();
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
            this.in_frame(frame, |this| this.outside_replay(|this| this.define(id, write)));
            this.watch_captures(id);
        });
    }

    pub(super) fn lambda(&mut self, expr: &'a Expr) -> Atom {
        let (id, groups) = self.declare_function("fun".into(), expr);
        self.define_function(id, self.frame, expr, Round::First);
        self.value(Op::Closure(id, groups), &[], Kind::Pointer)
    }

    pub(super) fn apply(&mut self, function: &'a Expr, args: &'a [Expr], result: Ground) -> Atoms {
        if let Some(value) = self.access_c_array_by_name(function, args, result) {
            return value;
        }
        let values = self.evaluate_all(args);
        let (closure, rest) = match &function.kind {
            ExprKind::External(external) if external.arity > 0 && external.arity <= args.len() => {
                let ty = self.ground(function.ty);
                let value = self.call_external(external, ty, &values[..external.arity]);
                if external.arity == args.len() {
                    return value;
                }
                (value[0], &values[external.arity..])
            }
            &ExprKind::Variable(variable) => {
                let ty = self.ground(function.ty);
                (self.variable_for(variable, ty, self.plan.round_of(function))[0], &values[..])
            }
            _ => (self.evaluate(function)[0], &values[..]),
        };
        self.apply_closure(closure, rest, result)
    }

    pub(super) fn apply_closure(&mut self, closure: Atom, args: &[Atoms], result: Ground) -> Atoms {
        let groups = args.iter().map(|arg| arg.len() as u8).collect();
        let operands: Vec<_> =
            std::iter::once(closure).chain(args.iter().flatten().copied()).collect();
        let kinds = self.kinds(result);
        self.emit(Op::Apply(groups), &operands, &kinds)
    }

    /// An external that is not applied to all its arguments.
    pub(super) fn external_value(&mut self, external: &Rc<External>, ty: Ground) -> Atoms {
        if external.arity == 0 {
            return self.call_external(external, ty, &[]);
        }
        let (parameters, _) = self.split_arrows(ty, external.arity);
        smallvec![self.derived_closure(Derived::external(external, ty), &[], &parameters)]
    }

    pub(super) fn call_external(
        &mut self,
        external: &External,
        ty: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (parameters, result) = self.split_arrows(ty, external.arity);
        if external.symbol.starts_with('%') {
            self.primitive(external, &parameters, result, args)
        } else {
            self.call_c(external, &parameters, result, args)
        }
    }
}

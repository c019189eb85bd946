//! Shorthands for the nodes that specialisation adds.

use super::Instantiator;
use crate::core::*;
use crate::source::Name;
use crate::specialise::{Form, Ground, Grounds};
use std::rc::Rc;

impl Instantiator<'_> {
    pub(super) fn node(&mut self, kind: ExprKind, ty: Ground) -> Expr {
        self.definitions.nodes += 1;
        Expr { kind, ty, span: self.span }
    }

    pub(super) fn new_variable(&mut self, name: Name, ty: Ground) -> VariableId {
        self.variables.push(Variable { name, ty })
    }

    pub(super) fn temporaries(&mut self, types: &[Ground]) -> Vec<VariableId> {
        types.iter().map(|&ty| self.new_variable(Name::default(), ty)).collect()
    }

    pub(super) fn variable(&mut self, variable: VariableId) -> Expr {
        self.node(ExprKind::Variable(variable), self.variables[variable].ty)
    }

    pub(super) fn variable_all(&mut self, variables: &[VariableId]) -> Vec<Expr> {
        variables.iter().map(|&it| self.variable(it)).collect()
    }

    pub(super) fn binder(&self, variable: VariableId) -> Pattern {
        Pattern {
            kind: PatternKind::Variable(variable),
            ty: self.variables[variable].ty,
            span: self.span,
        }
    }

    pub(super) fn uniform_pattern(&self, kind: PatternKind) -> Pattern {
        Pattern { kind, ty: Grounds::UNIFORM, span: self.span }
    }

    pub(super) fn binding(&self, variable: VariableId, value: Expr) -> Binding {
        Binding { pattern: self.binder(variable), value, generics: Vec::new(), span: self.span }
    }

    /// Emits `let name = value`.
    pub(super) fn bind(&mut self, name: &str, value: Expr) -> VariableId {
        let variable = self.new_variable(name.into(), value.ty);
        self.emit(Statement::Let(self.binding(variable, value)));
        variable
    }

    pub(super) fn function(
        &mut self,
        parameters: &[VariableId],
        body: Expr,
        inline: Inline,
    ) -> Expr {
        let parameters: Vec<_> = parameters.iter().map(|&it| self.binder(it)).collect();
        let types: Vec<_> = parameters.iter().map(|it| it.ty).collect();
        let ty = self.grounds.arrows(&types, body.ty);
        let function =
            Function { parameters, body, inline, is_tail_mod_cons: false, tail_calls: Vec::new() };
        self.node(ExprKind::Function(Box::new(function)), ty)
    }

    pub(super) fn apply(&mut self, function: Expr, arguments: Vec<Expr>, result: Ground) -> Expr {
        self.node(ExprKind::Apply(Box::new(function), arguments), result)
    }

    pub(super) fn primitive(&mut self, symbol: &str, arguments: Vec<Expr>, result: Ground) -> Expr {
        let external = External::primitive(symbol, arguments.len(), self.span);
        self.apply_external(external, arguments, result)
    }

    pub(super) fn apply_external(
        &mut self,
        external: External,
        arguments: Vec<Expr>,
        result: Ground,
    ) -> Expr {
        let types: Vec<_> = arguments.iter().map(|it| it.ty).collect();
        let ty = self.grounds.arrows(&types, result);
        let function = self.node(ExprKind::External(Rc::new(external)), ty);
        self.apply(function, arguments, result)
    }

    pub(super) fn cast(&mut self, value: Expr, ty: Ground) -> Expr {
        if value.ty == ty { value } else { self.node(ExprKind::Cast(Box::new(value)), ty) }
    }

    pub(super) fn int(&mut self, value: usize) -> Expr {
        self.node(ExprKind::Constant(Constant::Int(value as i64)), Grounds::INT)
    }

    pub(super) fn string(&mut self, text: &str) -> Expr {
        self.node(ExprKind::Constant(Constant::String(text.as_bytes().into())), Grounds::STRING)
    }

    pub(super) fn unit(&mut self) -> Expr {
        let case = self.grounds.cases_of(Grounds::UNIT)[0];
        self.node(ExprKind::Construct(case, Vec::new()), Grounds::UNIT)
    }

    pub(super) fn tuple(&mut self, parts: Vec<Expr>) -> Expr {
        let ty = self.grounds.intern(Form::Tuple(parts.iter().map(|it| it.ty).collect()));
        self.node(ExprKind::Tuple(parts), ty)
    }

    /// A list, which takes the type that its context expects.
    pub(super) fn list(&mut self, items: Vec<Expr>) -> Expr {
        let kind = match items.is_empty() {
            true => ExprKind::Construct(self.grounds.list_cases[0], items),
            false => ExprKind::List(items),
        };
        self.node(kind, Grounds::UNIFORM)
    }

    /// A uniform block, or `()` if there are no fields.
    pub(super) fn record(&mut self, fields: Vec<Expr>) -> Expr {
        let case = self.grounds.tuple_case(fields.len());
        self.node(ExprKind::Construct(case, fields), Grounds::UNIFORM)
    }

    pub(super) fn matching(
        &mut self,
        scrutinee: Expr,
        cases: Vec<(Pattern, Expr)>,
        ty: Ground,
    ) -> Expr {
        let cases = cases.into_iter().map(|(pattern, body)| Case { pattern, guard: None, body });
        let matching = Match { scrutinee, cases: cases.collect(), exception_cases: Vec::new() };
        self.node(ExprKind::Match(Box::new(matching)), ty)
    }
}

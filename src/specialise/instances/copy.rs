//! Copies an expression or a pattern, giving it ground types and new variables.

use super::modules::ConstructorValue;
use super::scope::Meaning;
use super::{Instantiator, Usage};
use crate::core::*;
use crate::specialise::primitives::layout_test;
use crate::specialise::{Form, Ground, Grounds, our_name};
use std::rc::Rc;

impl<'a> Instantiator<'a> {
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Expr {
        self.expr_for(expr, Usage::Value)
    }

    /// The `usage` matters only if the expression is a name.
    pub(super) fn expr_for(&mut self, expr: &'a Expr, usage: Usage) -> Expr {
        let ty = self.ground(expr.ty);
        self.at(expr.span, |this| this.expr_at(expr, ty, usage))
    }

    fn boxed(&mut self, expr: &'a Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    fn exprs(&mut self, exprs: &'a [Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr_at(&mut self, expr: &'a Expr, ty: Ground, usage: Usage) -> Expr {
        let kind = match &expr.kind {
            ExprKind::Constant(constant) => {
                let own = self.constant_type(constant, ty);
                return self.node(ExprKind::Constant(constant.clone()), own);
            }
            &ExprKind::Variable(variable) => return self.mention(self.frame, variable, ty, usage),
            ExprKind::Member(path, name) => {
                let module = self.find_module(self.frame, path);
                return self.value_member(&module, name, ty, usage);
            }
            ExprKind::External(external) => return self.external(external, ty, Vec::new(), ty),
            ExprKind::Block(statements, result) => {
                return self.block(|this| {
                    this.statements(statements);
                    this.expr(result)
                });
            }
            ExprKind::Function(function) => {
                ExprKind::Function(Box::new(self.repeated(|this| Function {
                    parameters: this.patterns(&function.parameters),
                    body: this.expr(&function.body),
                    tail_calls: function.tail_calls.clone(),
                    ..**function
                })))
            }
            ExprKind::Apply(function, arguments) => {
                if let Some(known) = self.class_call(expr, ty) {
                    return known;
                }
                let arguments = self.exprs(arguments);
                if let ExprKind::External(external) = &function.kind {
                    let declared = self.ground(function.ty);
                    return self.external(external, declared, arguments, ty);
                }
                ExprKind::Apply(Box::new(self.expr_for(function, Usage::Call)), arguments)
            }
            ExprKind::Match(matching) => ExprKind::Match(Box::new(Match {
                scrutinee: self.expr(&matching.scrutinee),
                cases: self.cases(&matching.cases),
                exception_cases: self.cases(&matching.exception_cases),
            })),
            ExprKind::Try(body, handlers) => ExprKind::Try(self.boxed(body), self.cases(handlers)),
            ExprKind::If(condition, if_true, Some(if_false))
                if let Some(is_same) = self.are_same_types(condition) =>
            {
                return self.expr(if is_same { if_true } else { if_false });
            }
            ExprKind::If(condition, if_true, if_false) => {
                // Most programs never need the library's code for uniform classes.
                let is_unwanted = layout_test(condition).is_some() && !self.plan.has_uniform_values;
                let condition = self.boxed(condition);
                let if_true = match is_unwanted {
                    true => Box::new(self.node(ExprKind::AssertFailure, ty)),
                    false => self.boxed(if_true),
                };
                let if_false = match if_false {
                    Some(if_false) => self.expr(if_false),
                    None => self.unit(),
                };
                ExprKind::If(condition, if_true, Some(Box::new(if_false)))
            }
            ExprKind::While(condition, body) => {
                self.repeated(|this| ExprKind::While(this.boxed(condition), this.boxed(body)))
            }
            ExprKind::For(header) => ExprKind::For(Box::new(For {
                index: self.bind_variable(header.index, Grounds::INT),
                first: self.expr(&header.first),
                last: self.expr(&header.last),
                is_upward: header.is_upward,
                body: self.repeated(|this| this.expr(&header.body)),
            })),
            ExprKind::Tuple(parts) => ExprKind::Tuple(self.exprs(parts)),
            ExprKind::Array(items) => ExprKind::Array(self.exprs(items)),
            ExprKind::List(items) => ExprKind::List(self.exprs(items)),
            ExprKind::Construct(constructor, fields) => {
                match self.constructor(self.frame, *constructor) {
                    ConstructorValue::Known(case) => {
                        let fields = self.exprs(fields);
                        if self.grounds.case(case).hash().is_some() {
                            self.views.tagged.extend(fields.iter().map(|it| it.ty));
                        }
                        ExprKind::Construct(case, fields)
                    }
                    ConstructorValue::Packed(packed) => {
                        let fields = self.exprs(fields);
                        return self.construct_packed(&packed, fields);
                    }
                }
            }
            &ExprKind::Field(ref record, constructor, field) => {
                match self.constructor(self.frame, constructor) {
                    ConstructorValue::Known(case) => {
                        ExprKind::Field(self.boxed(record), case, field)
                    }
                    ConstructorValue::Packed(packed) => {
                        let record = self.expr(record);
                        return self.packed_field(
                            &packed,
                            record,
                            (field, self.arity(constructor)),
                            ty,
                        );
                    }
                }
            }
            &ExprKind::Copy(ref record, constructor) => {
                let ConstructorValue::Known(case) = self.constructor(self.frame, constructor)
                else {
                    unreachable!("only extensions are packed")
                };
                ExprKind::Copy(self.boxed(record), case)
            }
            &ExprKind::SetField(ref record, constructor, field, ref value) => {
                let (record, value) = (self.boxed(record), self.boxed(value));
                match self.constructor(self.frame, constructor) {
                    ConstructorValue::Known(case) => ExprKind::SetField(record, case, field, value),
                    ConstructorValue::Packed(packed) => {
                        return self.set_packed_field(
                            &packed,
                            *record,
                            (field, self.arity(constructor)),
                            *value,
                        );
                    }
                }
            }
            ExprKind::Cast(inner) => {
                let inner = self.expr(inner);
                return self.cast(inner, ty);
            }
            ExprKind::Pack(module, shape) => {
                return self.block(|this| {
                    let module = this.module(module);
                    this.pack(&module, shape)
                });
            }
            &ExprKind::Slot(constructor) => {
                let constructor = self.constructor(self.frame, constructor);
                return self.slot(&constructor);
            }
            ExprKind::AssertFailure => ExprKind::AssertFailure,
        };
        self.node(kind, ty)
    }

    /// The answer to `%same_type a b`, by which the library picks code for an instance. Only the
    /// branch that is taken is copied, so the other's casts make nothing uniform.
    fn are_same_types(&mut self, condition: &Expr) -> Option<bool> {
        let ExprKind::Apply(function, operands) = &condition.kind else { return None };
        let [left, right] = &operands[..] else { return None };
        let is_question = function.external()?.symbol == "%same_type";
        is_question.then(|| self.ground(left.ty) == self.ground(right.ty))
    }

    fn arity(&self, constructor: ConstructorId) -> usize {
        self.source.types.constructors[constructor].fields.len()
    }

    fn constant_type(&mut self, constant: &Constant, given: Ground) -> Ground {
        let primitive = match (constant, self.grounds.form(given)) {
            (Constant::Int(_), _) => Primitive::Int,
            (Constant::Int32(_), _) => Primitive::Int32,
            (Constant::Int64(_), Form::Primitive(Primitive::Nativeint)) => Primitive::Nativeint,
            (Constant::Int64(_), _) => Primitive::Int64,
            (Constant::Char(_), _) => Primitive::Char,
            (Constant::Float(_), _) => Primitive::Float,
            (Constant::String(_), _) => Primitive::String,
        };
        self.grounds.intern(Form::Primitive(primitive))
    }

    /// An external of type `ty`, applied to any number of arguments.
    fn external(
        &mut self,
        external: &Rc<External>,
        ty: Ground,
        mut arguments: Vec<Expr>,
        result: Ground,
    ) -> Expr {
        self.concurrency = self.concurrency.max(Concurrency::started_by(&external.symbol));
        let function = if arguments.len() < external.arity {
            let (parameters, _) = self.grounds.split_arrows(ty, external.arity);
            let variables = self.temporaries(&parameters);
            let operands = self.variable_all(&variables);
            let body = self.saturated_external(external, ty, operands);
            self.function(&variables, body, Inline::Always)
        } else {
            let operands = arguments.drain(..external.arity).collect();
            self.saturated_external(external, ty, operands)
        };
        if arguments.is_empty() { function } else { self.apply(function, arguments, result) }
    }

    /// The same, with exactly its arguments. A primitive that only passes them on disappears here.
    fn saturated_external(
        &mut self,
        external: &Rc<External>,
        ty: Ground,
        mut operands: Vec<Expr>,
    ) -> Expr {
        let (parameters, result) = self.grounds.split_arrows(ty, external.arity);
        self.note_comparison(&external.symbol, &parameters);
        match (our_name(&external.symbol), external.arity) {
            ("%identity", 1) => {
                if self.is_in_user_code() {
                    self.casts_to_unit |= self.grounds.hides_in_unit(parameters[0], result);
                    self.casts_blocks |= !self.grounds.is_scalar(result);
                }
                self.cast(operands.remove(0), result)
            }
            (TO_METHOD | OF_METHOD, 2) if !self.wraps_method(&operands[0]) => {
                self.cast(operands.remove(1), result)
            }
            ("%apply", 2) => self.apply(operands.remove(0), operands, result),
            ("%revapply", 2) => self.apply(operands.remove(1), operands, result),
            (_, 0) => self.node(ExprKind::External(external.clone()), ty),
            (symbol, _) => {
                if let Some(access) = self.on_any_block(symbol, &parameters, &mut operands, result)
                {
                    return access;
                }
                let ty = match symbol.starts_with("%array_") {
                    true => self.as_array_primitive(&parameters, result),
                    false => self.type_in_c(external, ty),
                };
                let function = self.node(ExprKind::External(external.clone()), ty);
                self.apply(function, operands, result)
            }
        }
    }

    /// Whether a table holds each method in a block that only its label's calls open.
    fn wraps_method(&mut self, label: &Expr) -> bool {
        self.has_computed_labels |= !matches!(label.kind, ExprKind::Constant(_));
        !(self.plan.has_bare_methods || self.has_computed_labels || self.has_stubs())
    }

    fn cases(&mut self, cases: &'a [Case]) -> Vec<Case> {
        let copy = |case: &'a Case| Case {
            pattern: self.pattern(&case.pattern),
            guard: case.guard.as_ref().map(|guard| self.expr(guard)),
            body: self.expr(&case.body),
        };
        cases.iter().map(copy).collect()
    }

    fn patterns(&mut self, patterns: &'a [Pattern]) -> Vec<Pattern> {
        patterns.iter().map(|pattern| self.pattern(pattern)).collect()
    }

    pub(super) fn pattern(&mut self, pattern: &'a Pattern) -> Pattern {
        let mut ty = self.ground(pattern.ty);
        let kind = match &pattern.kind {
            PatternKind::Any => PatternKind::Any,
            &PatternKind::Variable(variable) => {
                ty = self.ground(self.source.variables[variable].ty);
                PatternKind::Variable(self.bind_variable(variable, ty))
            }
            PatternKind::Alias(inner, source) => {
                let is_again = self.frames[self.frame].values.contains_key(source);
                let variable = self.bind_variable(*source, ty);
                // Another alternative of an or-pattern gives the variable other shapes.
                if !is_again {
                    self.aliases.insert(variable, inner);
                }
                PatternKind::Alias(Box::new(self.pattern(inner)), variable)
            }
            PatternKind::Constant(constant) => {
                ty = self.constant_type(constant, ty);
                PatternKind::Constant(constant.clone())
            }
            &PatternKind::CharRange(low, high) => {
                ty = Grounds::CHAR;
                PatternKind::CharRange(low, high)
            }
            PatternKind::Tuple(parts) => PatternKind::Tuple(self.patterns(parts)),
            PatternKind::Construct(constructor, fields) => {
                let fields = self.patterns(fields);
                match self.constructor(self.frame, *constructor) {
                    ConstructorValue::Known(case) => PatternKind::Construct(case, fields),
                    ConstructorValue::Packed(packed) => self.packed_pattern(&packed, fields),
                }
            }
            PatternKind::Array(items) => PatternKind::Array(self.patterns(items)),
            PatternKind::Or(choices) => PatternKind::Or(self.patterns(choices)),
            PatternKind::View(function, inner) => {
                PatternKind::View(self.boxed(function), Box::new(self.pattern(inner)))
            }
        };
        Pattern { kind, ty, span: pattern.span }
    }

    /// The alternatives of an or-pattern bind one variable several times.
    fn bind_variable(&mut self, source: VariableId, ty: Ground) -> VariableId {
        if let Some(&Meaning::Variable(variable)) = self.frames[self.frame].values.get(&source) {
            self.aliases.remove(&variable);
            self.variables[variable].ty = ty;
            return variable;
        }
        let variable = self.new_variable(self.source.variables[source].name.clone(), ty);
        self.frames[self.frame].values.insert(source, Meaning::Variable(variable));
        variable
    }
}

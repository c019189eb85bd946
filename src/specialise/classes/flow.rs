//! Follows each value from where it is made to where it is used.
//!
//! A constructor or a function takes the class that its context expects, if that has room for it.
//! So only variables and externals bring in types of their own.

use super::choices::tested_class;
use super::{Class, EXTENSIBLE, Graph, UNIFORM};
use crate::core::*;
use crate::specialise::primitives::our_name;
use crate::specialise::{Form, Grounds, Part};

impl Graph {
    pub(super) fn statements(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            match statement {
                Statement::Eval(expr) => _ = self.infer(expr),
                Statement::Let(binding) => _ = self.binding(binding),
                Statement::LetRec(bindings) => {
                    for binding in bindings {
                        let class = self.binding(binding);
                        self.note_recursive_value(class);
                    }
                }
                _ => {}
            }
        }
    }

    fn binding(&mut self, binding: &mut Binding) -> Class {
        let class = match binding.variable() {
            Some(variable) => {
                self.expr(&mut binding.value, self.variables[variable]);
                self.variables[variable]
            }
            None => self.infer(&mut binding.value),
        };
        self.pattern(&mut binding.pattern, class);
        class
    }

    /// Reads an expression whose context expects nothing of it.
    fn infer(&mut self, expr: &mut Expr) -> Class {
        let own = match expr.kind {
            // A new class would only be merged with this one.
            ExprKind::Variable(it) if self.ground(self.variables[it]) == expr.ty => {
                self.variables[it]
            }
            _ => self.fresh(expr.ty),
        };
        self.expr(expr, own);
        expr.ty
    }

    pub(super) fn expr(&mut self, expr: &mut Expr, expected: Class) {
        while let ExprKind::Cast(inner) = &mut expr.kind {
            *expr = inner.take();
        }
        self.causes.place = Some(expr.span);
        let class = match &mut expr.kind {
            ExprKind::Constant(_) => expr.ty,
            ExprKind::Variable(variable) => self.variables[*variable],
            ExprKind::External(_) => self.fresh(expr.ty),
            ExprKind::Block(statements, result) => {
                self.statements(statements);
                self.expr(result, expected);
                expected
            }
            ExprKind::Function(function) => self.function(function, expected),
            ExprKind::Apply(function, arguments) => match function.kind {
                ExprKind::External(ref external) if external.arity > 0 => {
                    let symbol = external.symbol.clone();
                    self.external(our_name(&symbol), function, arguments, expected)
                }
                _ => self.application(function, arguments, expected),
            },
            ExprKind::Match(matching) => {
                let scrutinee = self.infer(&mut matching.scrutinee);
                self.cases(&mut matching.cases, scrutinee, expected);
                self.cases(&mut matching.exception_cases, EXTENSIBLE, expected);
                expected
            }
            ExprKind::Try(body, handlers) => {
                self.expr(body, expected);
                self.cases(handlers, EXTENSIBLE, expected);
                expected
            }
            ExprKind::If(condition, if_true, if_false) => {
                self.expr(condition, Grounds::BOOL);
                match tested_class(condition, expected) {
                    Some(tested) => self.uniform_branch(tested, if_true, expected),
                    None => self.expr(if_true, expected),
                }
                if_false.iter_mut().for_each(|if_false| self.expr(if_false, expected));
                expected
            }
            ExprKind::While(condition, body) => {
                self.expr(condition, Grounds::BOOL);
                self.infer(body);
                Grounds::UNIT
            }
            ExprKind::For(header) => {
                self.expr(&mut header.first, Grounds::INT);
                self.expr(&mut header.last, Grounds::INT);
                self.infer(&mut header.body);
                Grounds::UNIT
            }
            ExprKind::Tuple(parts) => {
                let case = self.types.tuple_case(parts.len());
                self.construction(case, parts, expected)
            }
            ExprKind::Construct(case, fields) => self.construction(*case, fields, expected),
            ExprKind::List(items) => {
                let cons = self.types.list_cases[1];
                let list = self.owner(expected, cons);
                let [item, _tail] = [0, 1].map(|field| self.child(list, Part::Field(cons, field)));
                items.iter_mut().for_each(|it| self.expr(it, item));
                list
            }
            ExprKind::Array(items) => {
                let array = self.array(expr.ty, expected);
                let element = self.child(array, Part::Element);
                items.iter_mut().for_each(|it| self.expr(it, element));
                array
            }
            ExprKind::Field(record, case, field) => self.field(record, *case, *field),
            ExprKind::Copy(record, case) => {
                let class = self.owner(expected, *case);
                self.expr(record, class);
                self.demand_block(class);
                class
            }
            ExprKind::SetField(record, case, field, value) => {
                let field = self.field(record, *case, *field);
                self.expr(value, field);
                Grounds::UNIT
            }
            ExprKind::AssertFailure => expected,
            ExprKind::Slot(_) => UNIFORM,
            ExprKind::Cast(_) | ExprKind::Member(..) | ExprKind::Pack(..) => {
                unreachable!("instances leave no modules")
            }
        };
        self.causes.place = Some(expr.span);
        self.connect(class, expected);
        expr.ty = class;
    }

    /// The class for values that have this constructor.
    pub(super) fn owner(&mut self, class: Class, case: ConstructorId) -> Class {
        if self.types.case(case).is_extension() {
            self.connect(class, EXTENSIBLE);
            return EXTENSIBLE;
        }
        if self.types.case(case).hash().is_some() {
            return self.tag_owner(class, case);
        }
        let has_case = self.types.has_case(self.ground(class), case);
        self.require(class, has_case)
    }

    fn construction(&mut self, case: ConstructorId, fields: &mut [Expr], expected: Class) -> Class {
        let class = self.owner(expected, case);
        for (index, field) in fields.iter_mut().enumerate() {
            let child = self.argument(class, case, index, field.ty);
            self.expr(field, child);
        }
        class
    }

    /// The class of a constructor's argument, to which this use gives the type `own`.
    pub(super) fn argument(
        &mut self,
        owner: Class,
        case: ConstructorId,
        index: usize,
        own: Type,
    ) -> Class {
        match self.types.case(case).hash() {
            Some(_) => self.tag_argument(owner, case, own),
            None => self.child(owner, Part::Field(case, index)),
        }
    }

    fn field(&mut self, record: &mut Expr, case: ConstructorId, field: usize) -> Class {
        let record = self.infer(record);
        let owner = self.owner(record, case);
        self.child(owner, Part::Field(case, field))
    }

    /// An array keeps a node with its own type, which says whether it holds floats.
    pub(super) fn array(&mut self, own: Type, expected: Class) -> Class {
        let class = match [self.ground(expected), own].map(|it| self.types.form(it)) {
            [Form::Array(_), _] => expected,
            [_, Form::Array(_)] => self.fresh(own),
            _ => UNIFORM,
        };
        self.connect(class, expected);
        class
    }

    fn function(&mut self, function: &mut Function, expected: Class) -> Class {
        let is_arrow = self.takes_arguments(self.ground(expected), function.parameters.len());
        let class = self.require(expected, is_arrow);
        let mut rest = class;
        for parameter in &mut function.parameters {
            let argument = self.child(rest, Part::Argument);
            self.pattern(parameter, argument);
            rest = self.child(rest, Part::Result);
        }
        let outer = std::mem::replace(&mut self.result, rest);
        self.expr(&mut function.body, rest);
        self.result = outer;
        class
    }

    pub(super) fn callee(&mut self, function: &mut Expr, arguments: usize) -> Class {
        let class = self.infer(function);
        self.require(class, self.takes_arguments(self.ground(class), arguments))
    }

    fn application(
        &mut self,
        function: &mut Expr,
        arguments: &mut [Expr],
        expected: Class,
    ) -> Class {
        let mut rest = self.callee(function, arguments.len());
        for argument in arguments {
            let parameter = self.child(rest, Part::Argument);
            self.expr(argument, parameter);
            rest = self.child(rest, Part::Result);
        }
        if expected == self.result {
            self.note_tail_call(rest, expected);
        }
        rest
    }
}

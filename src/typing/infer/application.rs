//! Function calls, with their labels erased.
//!
//! ```ocaml
//! val f : ?scale:int -> x:int -> y:int -> unit -> int
//!
//! f ~y:(g 1) ~x:2 ()    becomes    f None 2 (g 1) ()
//! f ~y:(g 1) ()         becomes    let y = g 1 in fun x -> f None x y ()
//! ```

use super::build::block;
use crate::core::{Expr, ExprKind};
use crate::diagnostic::Warning;
use crate::source::Span;
use crate::syntax::ast::{self, Label};
use crate::typing::checker::Checker;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::types::{Shape, Type};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// An argument as it was written, with its position in the call.
type Given<'a> = (usize, &'a ast::Argument);

/// One parameter of the function that is called.
struct Slot<T> {
    label: Label,
    ty: Type,
    /// The type of the function once it has this argument and those before it.
    result: Type,
    argument: T,
}

enum Supply<'a> {
    Given(Given<'a>),
    /// An optional parameter that a later argument has passed over.
    Default,
    /// The call yields a function that takes this parameter.
    Omitted,
}

impl Checker<'_> {
    pub(super) fn application(
        &mut self,
        env: &Env,
        function: &ast::Expr,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Result<Expr> {
        if let Some(pair) = self.located_call(env, function, arguments, span)? {
            return self.infer(env, &pair);
        }
        let known_types = self.types.count();
        let mut callee = self.infer(env, function)?;
        // An external that is called at once needs no copy of its type.
        if let (ast::ExprKind::Variable(_), ExprKind::Cast(inner)) =
            (&function.kind, &mut callee.kind)
            && inner.external().is_some()
        {
            callee = inner.take();
        }
        if self.is_users_own(span) && matches!(function.kind, ast::ExprKind::Variable(_)) {
            self.warn_of_extra_argument(&callee, arguments, known_types);
        }
        match piped(&callee, arguments).filter(|_| self.is_fully_general(callee.ty)) {
            Some((function, argument))
                if std::ptr::eq(function, &arguments[1]) && !is_inferred(&function.value) =>
            {
                self.pipe_into_literal(env, &function.value, &argument.value, span)
            }
            Some((function, argument)) => {
                self.application(env, &function.value, std::slice::from_ref(argument), span)
            }
            None => {
                let is_ignore = callee.external().is_some_and(|it| it.symbol == "%ignore");
                let call = self.apply_to(env, callee, arguments, span)?;
                if let (true, [written], ExprKind::Apply(_, checked)) =
                    (is_ignore, arguments, &call.kind)
                {
                    self.drop_value(&written.value, checked[0].ty, false);
                }
                Ok(call)
            }
        }
    }

    /// In `raise Exit x`, the result is a variable that only this use has, and that no parameter
    /// mentions. So the call cannot return, and `x` is never used.
    fn warn_of_extra_argument(&mut self, callee: &Expr, arguments: &[ast::Argument], known: usize) {
        let (mut parameters, mut result) = (Vec::new(), callee.ty);
        while parameters.len() < arguments.len()
            && let Shape::Arrow(Label::None, [parameter, rest]) = *self.types.shape(result)
        {
            parameters.push(parameter);
            result = self.types.resolve(rest);
        }
        if let Some(extra) = arguments.get(parameters.len()).filter(|_| !parameters.is_empty())
            && self.types.is_variable(result)
            && result.index() >= known
            && callee.external().is_none_or(|it| it.symbol != "%identity")
            && !self.types.reachable(&parameters).contains(&result)
        {
            let (message, label) = ("this argument is never used", "the call ends before it");
            let warning = Warning::IgnoredExtraArgument.at(message, extra.value.span, label);
            self.warn(warning.with_help("are parentheses or a `;` missing?"));
        }
    }

    /// Whether `ty` has only arrows and variables, as `|>` does unless it is declared anew.
    fn is_fully_general(&mut self, ty: Type) -> bool {
        let parts = self.types.reachable(&[ty]);
        parts.iter().all(|&part| {
            matches!(self.types.shape(part), Shape::Arrow(Label::None, _) | Shape::Variable(_))
        })
    }

    pub fn apply_to(
        &mut self,
        env: &Env,
        callee: Expr,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Result<Expr> {
        let mut slots = Vec::with_capacity(arguments.len());
        for Slot { label, ty, result, argument } in self.assign_arguments(&callee, arguments)? {
            let argument = match argument {
                Supply::Given((position, given)) => {
                    let reason = Reason::Argument { function: callee.span, position };
                    Some(match (&label, &given.label) {
                        (Label::Optional(_), Label::Named(_)) => {
                            let element = self.option_element(ty);
                            let value =
                                self.check_argument(env, &given.value, reason.expects(element))?;
                            self.construct("Some", vec![value], ty, span)
                        }
                        _ => self.check_argument(env, &given.value, reason.expects(ty))?,
                    })
                }
                Supply::Default => Some(self.construct("None", Vec::new(), ty, span)),
                Supply::Omitted => None,
            };
            slots.push(Slot { label, ty, result, argument });
        }
        let is_started = slots.first().is_some_and(|slot| slot.argument.is_some());
        let call = self.call(callee, slots, span);
        if is_started && matches!(call.kind, ExprKind::Block(..)) {
            self.judge(span, false);
        }
        Ok(call)
    }

    /// In `x |> fun y -> ..` the argument comes first, and tells the function its type.
    fn pipe_into_literal(
        &mut self,
        env: &Env,
        function: &ast::Expr,
        argument: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let (argument, ty) = (self.infer(env, argument)?, self.fresh_type());
        let arrow = self.arrow_type(Label::None, argument.ty, ty);
        let function = self.check_argument(env, function, Expected::inferred(arrow))?;
        Ok(self.applied(function, vec![argument], ty, span))
    }

    /// The labels of the parameters that `ty` is known to have, and whether it may have more.
    pub fn known_labels(&mut self, ty: Type) -> (Vec<Label>, bool) {
        let (mut labels, mut ty) = (Vec::new(), self.shielded(ty));
        // Under `-rectypes` a function may be its own result.
        let mut seen = FxHashSet::default();
        loop {
            let head = self.expand(ty);
            match self.types.shape(head).clone() {
                Shape::Arrow(label, [_, result]) if seen.insert(head) => {
                    labels.push(label);
                    ty = result;
                }
                result => return (labels, matches!(result, Shape::Variable(_))),
            }
        }
    }

    /// Gives each argument to a parameter, in the order of the parameters.
    fn assign_arguments<'e>(
        &mut self,
        callee: &Expr,
        arguments: &'e [ast::Argument],
    ) -> Result<Vec<Slot<Supply<'e>>>> {
        let mut given: VecDeque<Given> = arguments.iter().enumerate().collect();
        let is_plain = |(_, argument): &Given| argument.label == Label::None;
        // A call that has no labels and supplies every required parameter goes by position.
        let is_positional = given.iter().all(is_plain) && {
            let (labels, may_have_more) = self.known_labels(callee.ty);
            let required = labels.iter().filter(|label| !matches!(label, Label::Optional(_)));
            !may_have_more && required.count() == given.len()
        };
        let (mut slots, mut rest) = (Vec::new(), callee.ty);
        while let Some(&(_, next)) = given.front() {
            let (head, mut position) = (self.expand(rest), None);
            let (label, ty, result) = match self.types.shape(head).clone() {
                Shape::Arrow(label, [ty, result]) if !self.types.is_guess(head) => {
                    (label, ty, result)
                }
                // A function that is known only from its calls takes its arguments in their order.
                Shape::Arrow(label, [ty, result]) if self.labels_agree(&label, &next.label) => {
                    position = Some(0);
                    (label, ty, result)
                }
                Shape::Arrow(..) => return Err(Problem::LabelOrder(callee.ty).at(callee.span)),
                Shape::Variable(_) => {
                    let (ty, result) = (self.fresh_parameter(&next.label), self.fresh_type());
                    let arrow = self.arrow_type(next.label.clone(), ty, result);
                    self.types.set_guess(arrow, true);
                    self.require(
                        Subject::Expression,
                        callee.span,
                        arrow,
                        Expected::inferred(head),
                    )?;
                    position = Some(0);
                    (next.label.clone(), ty, result)
                }
                _ if slots.is_empty() => {
                    return Err(Problem::NotAFunction(callee.ty, next.value.span).at(callee.span));
                }
                _ => {
                    let (function, ty) = (callee.span, callee.ty);
                    let problem = match &next.label {
                        Label::None => {
                            Problem::TooManyArguments { function, ty, given: arguments.len() }
                        }
                        label => Problem::UnknownLabel { function, ty, label: label.clone() },
                    };
                    return Err(problem.at(next.value.span));
                }
            };
            let is_optional = matches!(label, Label::Optional(_));
            let is_next = self.context.flags.ignores_labels && next.label == Label::None;
            let position = position.or_else(|| match is_positional || is_next {
                true => (!is_optional).then_some(0),
                false => given.iter().position(|(_, it)| it.label.name() == label.name()),
            });
            let argument = match position.and_then(|position| given.remove(position)) {
                Some(argument) => Supply::Given(argument),
                None if is_optional && given.iter().any(is_plain) => Supply::Default,
                None => Supply::Omitted,
            };
            slots.push(Slot { label, ty, result, argument });
            rest = result;
        }
        let named = slots.iter().filter_map(|slot| match &slot.label {
            Label::Named(name) if is_positional => Some(format!("`~{name}`")),
            _ => None,
        });
        let omitted = named.collect::<Vec<_>>().join(", ");
        if !omitted.is_empty() {
            let (message, label) = ("this call leaves out labels", format!("this has {omitted}"));
            self.warn(Warning::LabelsOmitted.at(message, callee.span, label));
        }
        Ok(slots)
    }

    /// Applies `callee` as far as the first omitted argument, and makes a function for the rest.
    fn call(&mut self, callee: Expr, mut slots: Vec<Slot<Option<Expr>>>, span: Span) -> Expr {
        let Some(gap) = slots.iter().position(|slot| slot.argument.is_none()) else {
            return self.apply_slots(callee, slots, span);
        };
        // As in OCaml, optional arguments alone do not start the call.
        let is_optional = |slot: &Slot<_>| matches!(slot.label, Label::Optional(_));
        let applied = if slots[..gap].iter().all(is_optional) { 0 } else { gap };
        let (started, mut waiting) = (slots.drain(..applied).collect(), slots);
        let mut statements = Vec::new();
        let callee = self.apply_slots(callee, started, span);
        let callee = self.evaluate_now(callee, &mut statements);
        for slot in &mut waiting {
            slot.argument =
                slot.argument.take().map(|value| self.evaluate_now(value, &mut statements));
        }
        // Like those of any call, the arguments are evaluated from right to left.
        statements.reverse();
        let omitted = &mut waiting[gap - applied];
        let (label, parameter) =
            (omitted.label.clone(), self.new_variable("omitted", omitted.ty, span));
        omitted.argument = Some(self.read(parameter, span));
        let body = self.call(callee, waiting, span);
        block(statements, self.lambda(label, self.binder(parameter, span), body, span), span)
    }

    fn apply_slots(&self, callee: Expr, slots: Vec<Slot<Option<Expr>>>, span: Span) -> Expr {
        let Some(ty) = slots.last().map(|slot| slot.result) else { return callee };
        self.applied(callee, slots.into_iter().filter_map(|slot| slot.argument).collect(), ty, span)
    }

    /// Like [`Self::check`], but a function that starts with optional parameters can stand where a
    /// plain one is expected; they take their defaults.
    pub fn check_argument(
        &mut self,
        env: &Env,
        argument: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        let wanted_result = match is_inferred(argument).then(|| self.peek_shape(expected.ty)) {
            Some(Shape::Arrow(Label::None, [_, result])) => result,
            _ => return self.check(env, argument, expected),
        };
        let (function, span) = (self.infer(env, argument)?, argument.span);
        let (mut rest, mut defaults) = (function.ty, Vec::new());
        while let Shape::Arrow(Label::Optional(_), [ty, result]) = self.expanded_shape(rest) {
            defaults.push(self.construct("None", Vec::new(), ty, span));
            rest = result;
        }
        let can_default = !defaults.is_empty()
            && match self.expanded_shape(rest) {
                Shape::Arrow(label, [_, result]) if self.labels_agree(&label, &Label::None) => {
                    self.has_no_labels(result) || self.has_no_labels(wanted_result)
                }
                Shape::Variable(_) => self.has_no_labels(wanted_result),
                _ => false,
            };
        if !can_default {
            return self.conform(Subject::Expression, function, expected);
        }
        self.require(Subject::Expression, span, rest, expected)?;
        let Ok((ty, result)) = self.split_arrow(rest, &Label::None) else {
            unreachable!("it is the expected arrow")
        };
        let (mut statements, parameter) = (Vec::new(), self.new_variable("argument", ty, span));
        let function = self.evaluate_now(function, &mut statements);
        defaults.push(self.read(parameter, span));
        let body = self.applied(function, defaults, result, span);
        Ok(block(
            statements,
            self.lambda(Label::None, self.binder(parameter, span), body, span),
            span,
        ))
    }

    fn has_no_labels(&mut self, ty: Type) -> bool {
        let (labels, may_have_more) = self.known_labels(ty);
        !may_have_more && labels.iter().all(|label| *label == Label::None)
    }
}

/// The function and the argument of `f @@ x` or `x |> f`.
fn piped<'a>(
    callee: &Expr,
    arguments: &'a [ast::Argument],
) -> Option<(&'a ast::Argument, &'a ast::Argument)> {
    let (ExprKind::External(external), [left, right]) = (&callee.kind, arguments) else {
        return None;
    };
    match (external.symbol.as_str(), &left.label, &right.label) {
        ("%apply", Label::None, Label::None) => Some((left, right)),
        ("%revapply", Label::None, Label::None) => Some((right, left)),
        _ => None,
    }
}

/// Whether `expr` has a type of its own, which the expected type would not help to find.
fn is_inferred(expr: &ast::Expr) -> bool {
    use ast::ExprKind as Ast;
    match &expr.kind {
        Ast::Variable(_)
        | Ast::Apply(..)
        | Ast::Field(..)
        | Ast::Constraint(..)
        | Ast::Coerce(..) => true,
        Ast::Object(object) => {
            matches!(**object, ast::ObjectExpr::Send(..) | ast::ObjectExpr::New(_))
        }
        Ast::Block(statements, last) => {
            statements
                .iter()
                .all(|it| matches!(it, ast::Statement::Eval(_) | ast::Statement::Open(_)))
                && is_inferred(last)
        }
        Ast::If(_, then, Some(otherwise)) => is_inferred(then) && is_inferred(otherwise),
        _ => false,
    }
}

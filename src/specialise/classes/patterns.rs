//! Follows a value into the variables of the pattern that takes it apart.
//!
//! ```text
//! match pairs with (_, b) :: rest -> ..      `rest` joins the class of `pairs`, and `b` that of
//!                                            the second part of its items
//! ```

use super::{Class, Graph};
use crate::core::{Case, ConstructorId, Pattern, PatternKind};
use crate::specialise::{Grounds, Part};

impl Graph {
    pub(super) fn cases(&mut self, cases: &mut [Case], scrutinee: Class, expected: Class) {
        for case in cases {
            self.pattern(&mut case.pattern, scrutinee);
            case.guard.iter_mut().for_each(|guard| self.expr(guard, Grounds::BOOL));
            self.expr(&mut case.body, expected);
        }
    }

    pub(super) fn pattern(&mut self, pattern: &mut Pattern, matched: Class) {
        let class = match &mut pattern.kind {
            PatternKind::Any => matched,
            PatternKind::Variable(variable) => {
                self.causes.bindings.push((*variable, pattern.span));
                self.variables[*variable]
            }
            PatternKind::Alias(inner, variable) => {
                self.pattern(inner, self.variables[*variable]);
                self.variables[*variable]
            }
            PatternKind::Constant(_) | PatternKind::CharRange(..) => pattern.ty,
            PatternKind::Tuple(parts) => {
                let case = self.types.tuple_case(parts.len());
                self.destructuring(case, parts, matched)
            }
            PatternKind::Construct(case, fields) => self.destructuring(*case, fields, matched),
            PatternKind::Array(items) => {
                let array = self.array(pattern.ty, matched);
                let element = self.child(array, Part::Element);
                items.iter_mut().for_each(|it| self.pattern(it, element));
                array
            }
            PatternKind::Or(choices) => {
                choices.iter_mut().for_each(|it| self.pattern(it, matched));
                matched
            }
            PatternKind::View(function, inner) => {
                let function = self.callee(function, 1);
                let result = self.child(function, Part::Result);
                self.pattern(inner, result);
                self.child(function, Part::Argument)
            }
        };
        self.causes.place = Some(pattern.span);
        self.connect(class, matched);
        pattern.ty = class;
    }

    fn destructuring(
        &mut self,
        case: ConstructorId,
        fields: &mut [Pattern],
        matched: Class,
    ) -> Class {
        let class = self.owner(matched, case);
        for (index, field) in fields.iter_mut().enumerate() {
            let child = self.argument(class, case, index, field.ty);
            self.pattern(field, child);
        }
        class
    }
}

//! Converts a value that was computed once, such as `let empty = make ()`, from one instance of its
//! polymorphic type to another.
//!
//! The two types differ only where the value can hold nothing: an `'a list` that is a list of
//! every type is empty. So the conversion copies the value and never reaches such a place.

use super::Derived;
use crate::ir::{Atom, Build, End, Kind, Op};
use crate::mono::Lowerer;
use crate::mono::ground::{Form, Ground};

impl Lowerer<'_> {
    pub(super) fn define_coercion(&mut self, from: Ground, to: Ground, value: &[Atom]) -> End {
        let is_same_data = match (self.grounds.form(from), self.grounds.form(to)) {
            (Form::Arrow(..), Form::Arrow(parameter, _)) => {
                let groups = self.flatten(&[parameter]).1;
                let function = self.derived_function(Derived::CoercedFunction(from, to));
                return End::Return(self.emit(
                    Op::Closure(function, groups),
                    value,
                    &[Kind::Pointer],
                ));
            }
            (Form::Tuple(left), Form::Tuple(right)) => left.len() == right.len(),
            (Form::Data(left, _), Form::Data(right, _)) => left == right,
            _ => false,
        };
        if !is_same_data {
            return End::Unreachable;
        }
        self.each_case(from, value, |this, case| {
            let new_case = this.case_layout(to, case.case);
            let convert = |field: usize| {
                let part = this.project(case, value, field);
                this.coerce(case.fields[field].0, new_case.fields[field].0, part)
            };
            let fields: Vec<_> = (0..case.fields.len()).map(convert).collect();
            End::Return(this.construct(&new_case, &fields))
        })
    }

    pub(super) fn define_coerced_function(
        &mut self,
        from: Ground,
        to: Ground,
        params: &[Atom],
    ) -> End {
        let ((old_parameter, old_result), (parameter, result)) =
            (self.split_arrows(from, 1), self.split_arrows(to, 1));
        let argument = self.coerce(parameter[0], old_parameter[0], params[1..].into());
        let value = self.apply_closure(params[0], &[argument], old_result);
        End::Return(self.coerce(old_result, result, value))
    }
}

//! Converts a value that was computed once, such as `let empty = make ()`, from one instance of its
//! polymorphic type to another.
//!
//! The two types differ only where the value can hold nothing: an `'a list` that is a list of
//! every type is empty. So the conversion copies the value and never reaches such a place.

use super::Derived;
use crate::ir::{Atom, End};
use crate::mono::Lowerer;
use crate::mono::ground::{Form, Ground};
use crate::typing::tree::{Expr, ExprKind};
use smallvec::smallvec;

impl Lowerer<'_> {
    pub(super) fn define_coercion(&mut self, from: Ground, to: Ground, value: &[Atom]) -> End {
        let is_same_data = match (self.grounds.form(from), self.grounds.form(to)) {
            (Form::Arrow(..), Form::Arrow(parameter, _)) => {
                let stand_in = Derived::CoercedFunction(from, to);
                return End::Return(smallvec![self.derived_closure(stand_in, value, &[parameter])]);
            }
            // Of the types that are converted, only a lazy value can change.
            (Form::Data(left, from_args), Form::Data(right, to_args))
                if left == right && self.is_mutable(from) =>
            {
                return self.coerce_lazy([from, to], [from_args[0], to_args[0]], value);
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

    /// The new suspension forces the old one, whose effects so happen once.
    fn coerce_lazy(
        &mut self,
        [from, to]: [Ground; 2],
        [old, new]: [Ground; 2],
        value: &[Atom],
    ) -> End {
        let Some(Expr { kind: ExprKind::Variable(map), .. }) = self.source.map_lazy else {
            return End::Unreachable;
        };
        let [convert, on_lazy] =
            [(old, new), (from, to)].map(|(a, b)| self.grounds.intern(Form::Arrow(a, b)));
        let ty = self.grounds.intern(Form::Arrow(convert, on_lazy));
        let map = self.variable(map, ty)[0];
        let convert = self.derived_closure(Derived::Coerce(old, new), &[], &[old]);
        End::Return(self.apply_closure(map, &[smallvec![convert], value.into()], to))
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

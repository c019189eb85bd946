//! Follows values through a primitive or a C function. Each application has classes of its own for
//! its parameters and result, which meet only where the primitive passes a value on.
//!
//! ```text
//! %array_safe_get a i      the result joins the class of the elements of `a`
//! ```

use super::methods::Side;
use super::{Class, Graph, UNIFORM};
use crate::core::{Expr, OF_METHOD, TO_METHOD, Type};
use crate::specialise::primitives::{RETYPE, tie_operands};
use crate::specialise::{Form, Part};

impl Graph {
    pub(super) fn external(
        &mut self,
        symbol: &str,
        function: &mut Expr,
        arguments: &mut [Expr],
        expected: Class,
    ) -> Class {
        let (parameters, own_result) = self.types.split_arrows(function.ty, arguments.len());
        let mut parameters: Vec<_> =
            parameters.into_iter().map(|it| self.fresh_as_declared(it)).collect();
        let mut result = self.fresh_as_declared(own_result);
        match (symbol, &mut parameters[..]) {
            ("%raise" | "%raise_with_backtrace" | "%unset" | "%unreachable", _) => {
                result = expected
            }
            (RETYPE, [original, rebuilt]) => {
                (*rebuilt, result) = (expected, expected);
                self.note_retyping(*original, expected);
            }
            (TO_METHOD, [_, code]) => self.note_method(Side::Definition, &arguments[0], *code),
            (OF_METHOD, _) => self.note_method(Side::Call, &arguments[0], result),
            // The second operand may be a tail call.
            ("%sequand" | "%sequor", [_, second]) => {
                self.connect(result, expected);
                (*second, result) = (expected, expected);
            }
            _ => {}
        }
        let element_of = |array| match self.types.form(self.ground(array)) {
            Form::Array(_) => self.child(array, Part::Element),
            _ => self.types.part(self.ground(array), Part::Element),
        };
        tie_operands(symbol, &mut parameters, &mut result, UNIFORM, element_of);
        self.note_primitive(symbol, arguments, &parameters);
        for (argument, &parameter) in arguments.iter_mut().zip(&parameters) {
            self.expr(argument, parameter);
        }
        function.ty = Type::new(self.signatures.len());
        self.signatures.push((parameters, result));
        result
    }
}

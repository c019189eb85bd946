//! What specialisation must know of the primitives: their names, and which operands share a layout.

use crate::core::{Expr, ExprKind, Viewer};

/// Offers flow classes a value that `as` bound, and the same value rebuilt at another type.
pub const RETYPE: &str = "%retype";

/// Our name for a primitive of which OCaml has several.
pub fn our_name(symbol: &str) -> &str {
    match symbol {
        "%bytes_to_string" | "%bytes_of_string" => "%identity",
        "%raise_notrace" | "%reraise" => "%raise",
        _ => symbol,
    }
}

/// Whether a primitive looks all through its last operand, and what for.
pub fn viewer_of(symbol: &str) -> Option<Viewer> {
    match symbol {
        "%equal" | "%notequal" | "%compare" => Some(Viewer::Compare),
        "%lessthan" | "%lessequal" | "%greaterthan" | "%greaterequal" => Some(Viewer::Compare),
        "%hash" => Some(Viewer::Hash),
        _ => None,
    }
}

/// The primitive that a condition applies, if it asks whether a class is uniform.
pub fn layout_test(condition: &Expr) -> Option<&str> {
    let ExprKind::Apply(function, _) = &condition.kind else { return None };
    let symbol = function.external()?.symbol.as_str();
    matches!(symbol, "%is_uniform" | "%makes_uniform").then_some(symbol)
}

/// Replaces the types that follow from others. `T` is a ground type or a flow class.
pub fn tie_operands<T: Copy>(
    symbol: &str,
    parameters: &mut [T],
    result: &mut T,
    uniform: T,
    mut element_of: impl FnMut(T) -> T,
) {
    match (symbol, parameters) {
        ("%eq" | "%noteq" | "%same_bits", [left, right]) => *right = *left,
        (_, [left, right]) if viewer_of(symbol).is_some() => *right = *left,
        ("%swap", [field, expected, value]) => (*expected, *value) = (*field, *field),
        ("%replace" | "%inherit", [new, old]) => (*old, *result) = (*new, *new),
        ("%opaque" | "%array_finish", [value]) => *result = *value,
        ("%array_safe_get" | "%array_unsafe_get", [array, _]) => *result = element_of(*array),
        ("%array_safe_set" | "%array_unsafe_set", [array, _, value]) => *value = element_of(*array),
        ("%to_word", [witness, value]) => *value = element_of(*witness),
        ("%of_word", [witness, _]) => *result = element_of(*witness),
        ("%array_make" | "%array_make_flat", [_, value]) => *value = element_of(*result),
        ("%array_blit", [from, _, to, _, _]) => *to = *from,
        ("%obj_tag" | "%obj_size" | "%obj_is_int", [block]) => *block = uniform,
        ("%obj_field", [block, _]) | ("%obj_dup", [block]) => {
            (*block, *result) = (uniform, uniform)
        }
        ("%obj_set_field", [block, _, value]) => (*block, *value) = (uniform, uniform),
        ("%obj_new_block", [_, _]) => *result = uniform,
        _ => {}
    }
}

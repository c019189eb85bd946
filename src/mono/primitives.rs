//! The primitives of `docs/primitives.md`, expanded at the types of each use.

use super::derive::{Derived, Relation};
use super::ground::{Form, Ground};
use super::{Lowerer, concatenate};
use crate::ir::{Arithmetic, Atom, Atoms, Build, Comparison, End, Kind, Op};
use crate::typing::tree::External;
use crate::typing::types::Primitive;
use smallvec::smallvec;

/// One more than `Sys.max_array_length`.
const ARRAY_LENGTH_LIMIT: i64 = 1 << 54;

/// Our name for a primitive that a program declares by OCaml's, which spells out the type.
fn our_name(symbol: &str) -> &str {
    match symbol {
        "%addint" | "%addfloat" => "%add",
        "%subint" | "%subfloat" => "%sub",
        "%mulint" | "%mulfloat" => "%mul",
        "%divint" | "%divfloat" => "%div",
        "%modint" => "%rem",
        "%negint" | "%negfloat" => "%neg",
        "%absfloat" => "%abs",
        "%andint" => "%and",
        "%orint" => "%or",
        "%xorint" => "%xor",
        "%lslint" => "%shift_left",
        "%asrint" => "%shift_right",
        "%lsrint" => "%shift_right_logical",
        "%boolnot" => "%not",
        "%floatofint" | "%intoffloat" => "%convert",
        "%bytes_to_string" | "%bytes_of_string" => "%identity",
        "%string_length" | "%bytes_length" => "%array_length",
        "%string_safe_get" | "%bytes_safe_get" => "%array_safe_get",
        "%string_unsafe_get" | "%bytes_unsafe_get" => "%array_unsafe_get",
        "%bytes_safe_set" => "%array_safe_set",
        "%bytes_unsafe_set" => "%array_unsafe_set",
        _ => symbol,
    }
}

/// Whether OCaml represents a value of this kind as an `int`.
fn is_immediate(kinds: &[Kind]) -> bool {
    matches!(kinds, [Kind::Int | Kind::Byte | Kind::Bool])
}

fn arithmetic_operator(symbol: &str, arity: usize) -> Option<Arithmetic> {
    Some(match (symbol, arity) {
        ("%add", 2) => Arithmetic::Add,
        ("%sub", 2) => Arithmetic::Subtract,
        ("%mul", 2) => Arithmetic::Multiply,
        ("%div", 2) => Arithmetic::Divide,
        ("%rem", 2) => Arithmetic::Remainder,
        ("%and" | "%sequand", 2) => Arithmetic::And,
        ("%or" | "%sequor", 2) => Arithmetic::Or,
        ("%xor", 2) => Arithmetic::Xor,
        ("%shift_left", 2) => Arithmetic::ShiftLeft,
        ("%shift_right", 2) => Arithmetic::ShiftRight,
        ("%shift_right_logical", 2) => Arithmetic::ShiftRightLogical,
        ("%neg", 1) => Arithmetic::Negate,
        ("%sqrt", 1) => Arithmetic::Sqrt,
        ("%abs", 1) => Arithmetic::Abs,
        ("%floor", 1) => Arithmetic::Floor,
        ("%ceil", 1) => Arithmetic::Ceil,
        ("%trunc", 1) => Arithmetic::Trunc,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn primitive(
        &mut self,
        external: &External,
        types: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let symbol = our_name(&external.symbol);
        let (operands, results) = (concatenate(args), self.kinds(result));
        if let Some(operator) = arithmetic_operator(symbol, operands.len()) {
            return smallvec![self.number_operation(operator, &operands)];
        }
        let single = match (symbol, args) {
            ("%not", [_]) => self.not(operands[0]),
            ("%convert", [_]) => self.convert(operands[0], results[0]),
            ("%bits", [_]) => self.value(Op::Bits(results[0]), &operands, results[0]),
            ("%equal", [left, right]) => self.relate(Relation::Equal, types[0], left, right),
            ("%notequal", [left, right]) => {
                let is_equal = self.relate(Relation::Equal, types[0], left, right);
                self.not(is_equal)
            }
            ("%compare", [left, right]) => self.relate(Relation::Total, types[0], left, right),
            ("%lessthan", [left, right]) | ("%greaterthan", [right, left]) => {
                self.precedes(Comparison::Less, types[0], left, right)
            }
            ("%lessequal", [left, right]) | ("%greaterequal", [right, left]) => {
                self.precedes(Comparison::LessOrEqual, types[0], left, right)
            }
            ("%eq", [left, right]) => self.is_identical(types[0], left, right),
            ("%noteq", [left, right]) => {
                let is_identical = self.is_identical(types[0], left, right);
                self.not(is_identical)
            }
            ("%same_bits", [left, right]) => self.has_same_bits(left, right),
            ("%hash", [_, _, _, _]) => self.call_derived(Derived::Hash(types[3]), &operands)[0],
            ("%exception_text", [_]) => {
                self.call_derived(Derived::ExceptionText(types[0]), &operands)[0]
            }
            ("%exception_name", [_]) => {
                self.call_derived(Derived::ExceptionName(types[0]), &operands)[0]
            }

            ("%identity", [_]) if self.program.kinds(&operands) == results => return operands,
            ("%identity", [_])
                if is_immediate(&self.program.kinds(&operands)) && is_immediate(&results) =>
            {
                self.convert(operands[0], results[0])
            }
            ("%opaque", [value]) => {
                return value
                    .iter()
                    .zip(results)
                    .map(|(&atom, kind)| self.value(Op::Opaque, &[atom], kind))
                    .collect();
            }
            ("%prefetch", [value]) => {
                for &atom in value {
                    if self.program.kind(atom) == Kind::Pointer {
                        self.effect(Op::Prefetch, &[atom]);
                    }
                }
                return smallvec![];
            }
            ("%ignore" | "%unset", [_]) => return self.fillers(result),
            ("%apply", [function, arg]) | ("%revapply", [arg, function]) => {
                return self.apply_closure(function[0], std::slice::from_ref(arg), result);
            }
            ("%raise" | "%raise_notrace" | "%reraise", [_]) => {
                return self.join(&results, |this, _| End::Raise(operands[0], this.cursor.span));
            }
            _ => {
                let help =
                    "it is unknown to mlc, or it is declared with a type that it does not have";
                let expand = |this: &mut Self| this.array_primitive(symbol, types, result, args);
                let value = types
                    .first()
                    .and_then(|&array| self.on_either_array(symbol, (array, result), args, expand));
                return value.unwrap_or_else(|| {
                    self.unsupported(external, "this primitive is not supported", help, result)
                });
            }
        };
        smallvec![single]
    }

    fn number_operation(&mut self, operator: Arithmetic, operands: &[Atom]) -> Atom {
        let kind = self.program.kind(operands[0]);
        match operator {
            _ if kind == Kind::Float => {}
            Arithmetic::Negate => {
                return self.arithmetic(Arithmetic::Subtract, Atom::zero(kind), operands[0]);
            }
            Arithmetic::Divide | Arithmetic::Remainder => {
                let is_defined = self.compare(Comparison::NotEqual, operands[1], Atom::zero(kind));
                let exception = self.predefined_exception("Division_by_zero", &[]);
                self.check(is_defined, exception);
            }
            _ => {}
        }
        self.value(Op::Arithmetic(operator), operands, kind)
    }

    fn element_type(&mut self, array: Ground) -> Option<Ground> {
        match self.grounds.form(array) {
            Form::Array(element) => Some(element),
            Form::Primitive(Primitive::String) => {
                Some(self.grounds.intern(Form::Primitive(Primitive::Char)))
            }
            _ => None,
        }
    }

    fn array_primitive(
        &mut self,
        symbol: &str,
        types: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Option<Atoms> {
        let operands = concatenate(args);
        let ty = self.element_type(if matches!(symbol, "%array_make" | "%array_create") {
            result
        } else {
            *types.first()?
        })?;
        let element = self.element(ty);
        if matches!(symbol, "%array_safe_get" | "%array_safe_set") && self.options.bounds_checks {
            let length = self.length(element, operands[0]);
            let is_inside = self.compare(Comparison::Below, *operands.get(1)?, length);
            let exception = self.invalid_argument("index out of bounds");
            self.check(is_inside, exception);
        }
        Some(match (symbol, args) {
            ("%array_length", [_]) => smallvec![self.length(element, operands[0])],
            ("%array_safe_get" | "%array_unsafe_get", [_, _]) => {
                self.get(element, operands[0], operands[1])
            }
            ("%array_safe_set" | "%array_unsafe_set", [_, _, value]) => {
                self.set(element, operands[0], operands[1], value);
                smallvec![]
            }
            ("%array_create", [_]) => smallvec![self.new_array(element, operands[0])],
            ("%array_make", [length, value]) => {
                let is_possible =
                    self.compare(Comparison::Below, length[0], Atom::int(ARRAY_LENGTH_LIMIT));
                let exception = self.invalid_argument("Array.make");
                self.check(is_possible, exception);
                let array = self.new_array(element, length[0]);
                if let Some(count @ 0..=4) = length[0].constant() {
                    (0..count).for_each(|index| self.set(element, array, Atom::int(index), value));
                } else {
                    self.call_derived(
                        Derived::Fill(ty),
                        &[&[array, length[0]], &value[..]].concat(),
                    );
                }
                smallvec![array]
            }
            ("%array_blit", [_, _, _, _, _]) => self.emit(Op::Blit(element), &operands, &[]),
            _ => return None,
        })
    }
}

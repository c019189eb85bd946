//! The primitives of `docs/primitives.md`, expanded at the types of each use.

use super::derive::{Derived, Relation};
use super::{Lowerer, concatenate};
use crate::core::{External, OF_METHOD, TO_METHOD};
use crate::ir::{
    Access, Arithmetic, Atom, Atoms, Build, Comparison, End, Kind, Op, Purity, SiteKind, Slots,
};
use crate::specialise::{Ground, our_name};
use smallvec::smallvec;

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
            ("%exception_text", [_]) => self.call_derived(Derived::ExceptionText, &operands)[0],
            ("%exception_name", [_]) => self.call_derived(Derived::ExceptionName, &operands)[0],
            ("%has_threads", [_]) => Atom::bool(self.program.has_threads()),
            ("%resumes_last", [_]) => self.value(Op::ResumesLast, &operands, Kind::Bool),
            ("%has_domains", [_]) => Atom::bool(self.has_domains()),
            ("%fence", [_]) => {
                if self.has_domains() {
                    self.effect(Op::Fence, &[]);
                }
                return smallvec![];
            }
            ("%entry", [_]) => self.entry(types[0], operands[0]),
            ("%exception_slot", [_]) => self.call_derived(Derived::ExceptionSlot, &operands)[0],
            ("%exception_arity", [_]) => self.call_derived(Derived::ExceptionArity, &operands)[0],
            ("%expose_exceptions", [_]) => Atom::bool(self.program.exposes_extensions),

            (TO_METHOD, [_, code]) => {
                let shape = self.method_shape(operands[0]);
                self.new_block(shape, code)
            }
            (OF_METHOD, [_, held]) => {
                let shape = self.method_shape(operands[0]);
                self.load(shape, 0..1, held[0])[0]
            }

            ("%identity", [value]) => return self.cast(types[0], result, value),
            ("%finalised", [_]) => {
                self.finalised.insert(types[0]);
                return smallvec![];
            }
            ("%to_word", [_, value]) => return self.value_as_word(types[1], value),
            ("%of_word", [_, word]) => return self.word_as_value(result, word),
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
            ("%ignore", [value]) => {
                self.count_as_use(value);
                return self.fillers(result);
            }
            ("%unset", [_]) => return self.fillers(result),
            ("%unreachable", [_]) => return self.join(&results, |_, _| End::Unreachable),
            ("%raise", [_]) | ("%raise_with_backtrace", [_, _]) => {
                return self.join(&results, |this, _| this.raise(&external.symbol, &operands));
            }
            ("%latest_backtrace", [_]) if self.program.is_traced => {
                self.call_runtime("mlc_trace_latest", Purity::Impure, &[], &results)[0]
            }
            ("%latest_backtrace", [_]) => self.string(""),
            ("%packed_get16", [_, _]) => {
                let access = Access { bytes: 2, stride: 2 };
                self.value(Op::GetBytes(access), &operands, Kind::Int64)
            }
            ("%check_index", [_, _]) => {
                self.check_index(operands[0], operands[1]);
                return smallvec![];
            }
            _ if let Some(value) = self.bigarray_primitive(symbol, &operands) => return value,
            _ if symbol.starts_with("%obj_")
                && let Some(value) = self.block_primitive(symbol, &operands) =>
            {
                return value;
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

    /// The operands are the exception, and perhaps a backtrace to go on from.
    fn raise(&mut self, symbol: &str, operands: &[Atom]) -> End {
        let (exception, span) = (operands[0], self.cursor.span);
        if symbol == "%raise" || !self.program.is_traced {
            return End::Raise(exception, span);
        }
        if operands.len() > 1 {
            self.call_runtime("mlc_trace_restore", Purity::Impure, operands, &[]);
        }
        let is_untraced = symbol == "%raise_notrace";
        let kind = if is_untraced { SiteKind::UntracedRaise } else { SiteKind::Reraise };
        End::Raise(exception, self.program.sites.mark(span, kind))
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

    /// The primitives on uniform blocks of any tag and size.
    fn block_primitive(&mut self, symbol: &str, operands: &[Atom]) -> Option<Atoms> {
        let value = match (symbol, operands) {
            ("%obj_is_int", &[value]) => self.is_immediate(value),
            ("%obj_size", &[block]) => self.uniform_size(block),
            ("%obj_tag", &[block]) => {
                let tag = self.uniform_tag(block);
                self.convert(tag, Kind::Int)
            }
            ("%obj_field", &[block, index]) => {
                let words = self.uniform_storage(false);
                return Some(self.get(words.element, block, index));
            }
            ("%obj_set_field", &[block, index, value]) => {
                let fields = self.program.uniform_element(Slots::Fields);
                self.set(fields, block, index, &[value]);
                return Some(smallvec![]);
            }
            ("%obj_new_block", &[tag, size]) => self.new_uniform_block(tag, size),
            ("%obj_dup", &[block]) => {
                let [tag, size] =
                    ["%obj_tag", "%obj_size"].map(|it| self.block_primitive(it, &[block]));
                let (tag, size, words) = (tag?[0], size?[0], self.uniform_storage(false));
                let copy = self.new_uniform_block(tag, size);
                self.copy_array(words.element, block, copy, size);
                copy
            }
            _ => return None,
        };
        Some(smallvec![value])
    }
}

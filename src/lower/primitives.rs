//! The primitives of `docs/primitives.md`, expanded at the types of each use.
//!
//! ```text
//! %div a b          on ints          =>      check b <> 0 else Division_by_zero; a / b
//! %equal p q        on int lists     =>      equal (p, q), which `derive` writes
//! ```

use super::derive::{Derived, Relation};
use super::{Lowerer, concatenate};
use crate::core::{External, OF_METHOD, TO_METHOD};
use crate::ir::{
    Access, Arithmetic, Atom, Atoms, Build, Comparison, End, Kind, Op, Ownership, Purity, SiteKind,
    Slots,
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

/// Whether a primitive can take operands of these kinds. The user may declare it with any type.
fn accepts(symbol: &str, operands: &[Kind], results: &[Kind]) -> bool {
    use Kind::{Bool, Int, Pointer};
    let is_number = |kinds: &[Kind]| matches!(kinds, [kind] if *kind != Pointer);
    match symbol {
        "%not" => operands == [Bool],
        "%convert" | "%bits" => is_number(operands) && is_number(results),
        "%hash" => operands.starts_with(&[Int; 3]),
        "%check_index" => operands == [Int, Int],
        "%packed_get16" => operands == [Pointer, Int],
        "%raise" | "%resumes_last" | "%entry" => operands == [Pointer],
        "%raise_with_backtrace" => operands == [Pointer, Pointer],
        TO_METHOD | OF_METHOD => operands == [Int, Pointer],
        _ if symbol.starts_with("%exception_") => operands == [Pointer],
        _ if symbol.starts_with("%shift_") => {
            matches!(operands, [number, Int] if *number != Pointer)
        }
        _ if arithmetic_operator(symbol, operands.len()).is_some() => {
            operands.iter().all(|&kind| kind == operands[0] && kind != Pointer)
        }
        _ => true,
    }
}

impl Lowerer<'_> {
    pub(super) fn primitive(
        &mut self,
        external: &External,
        types: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Atoms {
        let (operands, results) = (self.program.kinds(&concatenate(args)), self.kinds(result));
        if accepts(our_name(&external.symbol), &operands, &results)
            && let Some(value) = self.expand(external, types, result, args)
            && self.program.kinds(&value) == results
        {
            return value;
        }
        self.unsupported_primitive(external, result)
    }

    pub(super) fn unsupported_primitive(&mut self, external: &External, result: Ground) -> Atoms {
        let help = "it is unknown to mlc, or it is declared with a type that it does not have";
        self.unsupported(external, "this primitive is not supported", help, result)
    }

    fn expand(
        &mut self,
        external: &External,
        types: &[Ground],
        result: Ground,
        args: &[Atoms],
    ) -> Option<Atoms> {
        let symbol = our_name(&external.symbol);
        let (operands, results) = (concatenate(args), self.kinds(result));
        if let Some(operator) = arithmetic_operator(symbol, operands.len()) {
            return Some(smallvec![self.number_operation(operator, &operands)]);
        }
        if let Some(atom) = self.one_atom_primitive(symbol, types, &results, args) {
            return Some(smallvec![atom]);
        }
        Some(match (symbol, args) {
            ("%identity", [value]) => self.cast(types[0], result, value),
            ("%to_word", [_, value]) => self.value_as_word(types[1], value),
            ("%of_word", [_, word]) => self.word_as_value(result, word),
            ("%opaque", [value]) => {
                let hide = |(&atom, kind)| self.value(Op::Opaque, &[atom], kind);
                value.iter().zip(results).map(hide).collect()
            }
            ("%ignore", [value]) => {
                self.count_as_use(value);
                self.fillers(result)
            }
            ("%unset", [_]) => self.fillers(result),
            ("%is_unset", [value]) => smallvec![self.is_false_value(types[0], value)],
            ("%unreachable", [_]) => self.join(&results, |_, _| End::Unreachable),
            ("%raise", [_]) | ("%raise_with_backtrace", [_, _]) => {
                self.join(&results, |this, _| this.raise(&external.symbol, &operands))
            }
            ("%fence", [_]) if self.has_domains() => self.emit(Op::Fence, &[], &[]),
            ("%fence", [_]) => smallvec![],
            ("%finalised", [_]) => {
                self.finalised.insert(types[0]);
                smallvec![]
            }
            ("%prefetch", [value]) => {
                for &atom in value {
                    if self.program.kind(atom) == Kind::Pointer {
                        self.effect(Op::Prefetch, &[atom]);
                    }
                }
                smallvec![]
            }
            ("%check_index", [_, _]) => {
                self.check_index(operands[0], operands[1]);
                smallvec![]
            }
            _ if symbol.starts_with("%big") => self.bigarray_primitive(symbol, &operands)?,
            _ if symbol.starts_with("%obj_") => self.block_primitive(symbol, &operands)?,
            _ => {
                let expand = |this: &mut Self| this.array_primitive(symbol, types, result, args);
                self.on_either_array(symbol, (*types.first()?, result), args, expand)?
            }
        })
    }

    /// The primitives whose result is one atom at every type.
    fn one_atom_primitive(
        &mut self,
        symbol: &str,
        types: &[Ground],
        results: &[Kind],
        args: &[Atoms],
    ) -> Option<Atom> {
        let operands = &concatenate(args);
        Some(match (symbol, args) {
            ("%not", [_]) => self.not(operands[0]),
            ("%convert", [_]) => self.convert(operands[0], results[0]),
            ("%bits", [_]) => self.value(Op::Bits(results[0]), operands, results[0]),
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
            ("%is_unique", [_]) => {
                self.value(Op::Ownership(Ownership::IsUnique), operands, Kind::Bool)
            }
            ("%replace", [_, _]) => {
                self.value(Op::Ownership(Ownership::Replace), operands, Kind::Pointer)
            }
            ("%inherit", [_, _]) => {
                self.value(Op::Ownership(Ownership::Inherit), operands, Kind::Pointer)
            }
            ("%hash", [_, _, _, _]) => self.call_derived(Derived::Hash(types[3]), operands)[0],
            ("%exception_text", [_]) => self.call_derived(Derived::ExceptionText, operands)[0],
            ("%exception_name", [_]) => self.call_derived(Derived::ExceptionName, operands)[0],
            ("%has_threads", [_]) => Atom::bool(self.program.has_threads()),
            ("%resumes_last", [_]) => self.value(Op::ResumesLast, operands, Kind::Bool),
            ("%has_domains", [_]) => Atom::bool(self.has_domains()),
            ("%entry", [_]) => self.entry(types[0], operands[0]),
            ("%exception_slot", [_]) => self.call_derived(Derived::ExceptionSlot, operands)[0],
            ("%exception_arity", [_]) => self.call_derived(Derived::ExceptionArity, operands)[0],
            ("%expose_exceptions", [_]) => Atom::bool(self.program.exposes_extensions),

            (TO_METHOD, [_, code]) => {
                let shape = self.method_shape(operands[0]);
                self.new_block(shape, code)
            }
            (OF_METHOD, [_, held]) => {
                let shape = self.method_shape(operands[0]);
                self.load(shape, 0..1, held[0])[0]
            }

            ("%latest_backtrace", [_]) if self.program.is_traced => {
                self.call_runtime("mlc_trace_latest", Purity::Impure, &[], results)[0]
            }
            ("%latest_backtrace", [_]) => self.string(""),
            ("%packed_get16", [_, _]) => {
                let access = Access { bytes: 2, stride: 2 };
                self.value(Op::GetBytes(access), operands, Kind::Int64)
            }
            _ => return None,
        })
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

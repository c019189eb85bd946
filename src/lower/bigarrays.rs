//! The few primitives on which the library builds Bigarrays. Each takes the array's custom block.

use super::Lowerer;
use crate::ir::{Access, Atom, Atoms, Build, Kind, Op};

/// `%bigarray_get32` counts in elements, and `%bigstring_get32` in bytes.
fn access_of(symbol: &str, verb: &str) -> Option<Access> {
    let (family, bits) = symbol.split_once(verb)?;
    let bytes = bits.parse::<u8>().ok().filter(|bits| [8, 16, 32, 64].contains(bits))? / 8;
    match family {
        "%bigarray" => Some(Access { bytes, stride: bytes }),
        "%bigstring" => Some(Access { bytes, stride: 1 }),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn bigarray_primitive(&mut self, symbol: &str, operands: &[Atom]) -> Option<Atoms> {
        Some(match self.program.kinds(operands)[..] {
            [Kind::Pointer, Kind::Int] if symbol == "%bigarray_word" => {
                self.emit(Op::CustomWord, operands, &[Kind::Int])
            }
            [Kind::Pointer, Kind::Int] => {
                self.emit(Op::GetOutside(access_of(symbol, "_get")?), operands, &[Kind::Int64])
            }
            [Kind::Pointer, Kind::Int, Kind::Int64] => {
                self.emit(Op::SetOutside(access_of(symbol, "_set")?), operands, &[])
            }
            _ => return None,
        })
    }
}

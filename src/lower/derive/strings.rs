//! Comparisons of strings. Most are settled by the first word, with no call of C. Every string has
//! a whole one: a short text is followed by zeros, and in the last byte by their count.
//!
//! ```text
//! "let"       6c 65 74 00 00 00 00 04
//! "letters"   6c 65 74 74 65 72 73 00
//! ```

use super::compare::{Relation, give};
use crate::ir::{Access, Arithmetic, Atom, Build, Comparison, End, Kind, Op, Purity};
use crate::lower::{Lowerer, jump};
use crate::specialise::Grounds;

const WORD: Access = Access { bytes: 8, stride: 8 };

impl Lowerer<'_> {
    pub(super) fn strings_equal(&mut self, left: Atom, right: Atom) -> End {
        self.join(&[], |this, differ| {
            let words = [left, right].map(|it| this.first_word(it));
            let differs = this.compare(Comparison::NotEqual, words[0], words[1]);
            this.exit_if(differs, |_| jump(differ));
            let lengths = [left, right].map(|it| this.length_of(Grounds::STRING, it));
            let differs = this.compare(Comparison::NotEqual, lengths[0], lengths[1]);
            this.exit_if(differs, |_| jump(differ));
            let is_short = this.compare(Comparison::LessOrEqual, lengths[1], Atom::int(8));
            this.exit_if(is_short, |_| give(Atom::bool(true)));
            let sides = &[left, right];
            End::Return(this.call_runtime("mlc_same_bytes", Purity::Reads, sides, &[Kind::Bool]))
        });
        give(Atom::bool(false))
    }

    pub(super) fn order_strings(&mut self, left: Atom, right: Atom) -> End {
        let heads = [left, right].map(|string| {
            let word = self.first_word(string);
            let in_order = self.value(Op::SwapBytes, &[word], Kind::Int64);
            self.arithmetic(Arithmetic::ShiftRightLogical, in_order, Atom::int(8))
        });
        let differs = self.compare(Comparison::NotEqual, heads[0], heads[1]);
        self.exit_if(differs, |this| {
            let is_less = this.compare(Comparison::Less, heads[0], heads[1]);
            give(this.select(is_less, Atom::int(-1), Atom::int(1)))
        });
        // If those seven bytes were all of one string, the other starts with it.
        let lengths = [left, right].map(|it| self.length_of(Grounds::STRING, it));
        let is_short = self.compare(Comparison::Less, lengths[0], Atom::int(8));
        self.exit_if(is_short, |this| {
            give(this.relate_scalars(Relation::Total, lengths[0], lengths[1]))
        });
        let sides = &[left, right];
        End::Return(self.call_runtime("mlc_string_compare", Purity::Reads, sides, &[Kind::Int]))
    }

    fn first_word(&mut self, string: Atom) -> Atom {
        self.value(Op::GetBytes(WORD), &[string, Atom::int(0)], Kind::Int64)
    }
}

//! Copies between arrays. A short piece of a new string is written as whole words. Comparing or
//! hashing the string reads its first word, which would otherwise wait until `memmove`'s narrower
//! stores had all reached the cache.

use super::builder::Value;
use super::function::Emitter;
use super::layout::{ArrayForm, WORD};
use super::parts::Effort;
use super::runtime::Runtime;
use crate::ir::{ElementId, Kind, Let, Op};
use inkwell::IntPredicate::{ULE, ULT};
use inkwell::values::InstructionOpcode::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};

const WORD_BYTES: i64 = WORD as i64;

impl<'c> Emitter<'_, 'c> {
    pub(super) fn blit(&self, element: ElementId, binding: &Let, args: &[Value<'c>]) {
        let (build, layout) = (self.build, &self.unit.elements[element]);
        let plain = |index: usize| build.halve(AShr, args[index]);
        if layout.element.pointers > 0 {
            let args = [args[0], plain(1), args[2], plain(3), plain(4)];
            build.call(self.unit.runtime(Runtime::ARRAY_BLIT), &args);
            return;
        }
        let bytes = build.binary(Mul, plain(4), build.word(layout.element.size as i64));
        let to = self.item(element, args[2], args[3]);
        let from = self.item(element, args[0], args[1]);
        let is_new =
            matches!(self.definition(binding.args[2]), Some(Let { op: Op::NewArray(..), .. }));
        let is_worth_code = is_new && self.is_hot() && self.unit.effort() == Effort::Full;
        // Another thread might be writing the other bytes of the word.
        if layout.form != ArrayForm::String || !is_worth_code || self.program.has_threads() {
            return build.move_bytes(to, from, bytes);
        }

        let [tiny, other, short, long] = std::array::from_fn(|_| build.new_block());
        let (done, end) = (build.new_landing(&[]), build.binary(Add, plain(3), bytes));
        build.branch(build.compare(ULT, end, build.word(WORD_BYTES)), tiny, other);
        build.resume(tiny);
        self.blit_into_first_word(args[2], plain(3), from, bytes);
        build.jump(&done, &[]);
        build.resume(other);
        let excess = build.binary(Sub, bytes, build.word(WORD_BYTES));
        build.branch(build.compare(ULE, excess, build.word(WORD_BYTES)), short, long);
        build.resume(short);
        let (head, tail) = (self.load_word(from), self.load_word(build.step(from, excess, 1)));
        build.store_unaligned(build.step(to, excess, 1), tail, None);
        build.store_unaligned(to, head, None);
        build.jump(&done, &[]);
        build.resume(long);
        build.move_bytes(to, from, bytes);
        build.jump(&done, &[]);
        build.land(&done);
    }

    /// This reads the word that ends with the last byte, since a header lies before any string.
    fn blit_into_first_word(
        &self,
        string: Value<'c>,
        start: Value<'c>,
        from: Value<'c>,
        count: Value<'c>,
    ) {
        let build = self.build;
        let [start, width] = [start, count].map(|it| build.binary(Shl, it, build.word(3)));
        // The shift takes two steps, since one of 64 bits has no meaning.
        let place = |word| {
            let half = build.binary(LShr, word, build.word(1));
            let low = build.binary(LShr, half, build.binary(Sub, build.word(63), width));
            build.binary(Shl, low, start)
        };
        let source = self.load_word(build.offset(build.step(from, count, 1), -WORD_BYTES));
        let others = build.binary(Xor, place(build.word(-1)), build.word(-1));
        let kept = build.binary(And, self.load_word(string), others);
        build.store(string, build.binary(Or, kept, place(source)), None);
    }

    fn load_word(&self, address: Value<'c>) -> Value<'c> {
        self.build.load_unaligned(self.build.ty(Kind::Int64), address, None)
    }
}

//! `Hashtbl.hash`, with OCaml's results.
//!
//! OCaml mixes the nodes of the boxed value into a 32-bit MurmurHash3, breadth first, until it has
//! seen enough numbers and strings or enough nodes in all. A queue could not hold values of
//! different layouts, so we go down from the root once for each depth. Along a list, the root
//! moves on as soon as all but its tail has been seen.

use super::Derived;
use crate::core::{Packing, Primitive, Viewer};
use crate::ir::{
    Arithmetic, Atom, Atoms, Build, Comparison, ElementId, End, Inline, Kind, Label, Op, Purity,
};
use crate::lower::Lowerer;
use crate::lower::layout::CaseLayout;
use crate::specialise::{Form, Ground, Grounds};
use Arithmetic::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, ShiftRightLogical, Subtract, Xor};
use smallvec::smallvec;

/// The hash so far, and how many more meaningful values and nodes may be mixed into it.
pub const STATE: [Kind; 3] = [Kind::Int32, Kind::Int, Kind::Int];
pub const HASH: usize = 0;
const MEANINGFUL_LEFT: usize = 1;
const NODES_LEFT: usize = 2;

const MOST_NODES: i64 = 256;
/// A type no deeper than this has its levels unrolled, which folds to straight code.
const DEEPEST_UNROLLED: usize = 3;

fn word(bits: u32) -> Atom {
    Atom::Constant(Kind::Int32, (bits as i32).into())
}

impl Lowerer<'_> {
    pub(super) fn define_hash(&mut self, ty: Ground, params: &[Atom]) -> End {
        let [meaningful, total, seed, ref value @ ..] = *params else {
            unreachable!("%hash has three numbers first")
        };
        let is_usable = self.compare(Comparison::Below, total, Atom::int(MOST_NODES + 1));
        let total = self.select(is_usable, total, Atom::int(MOST_NODES));
        let is_zero = self.compare(Comparison::Equal, total, Atom::int(0));
        let start: Atoms = smallvec![
            self.convert(seed, Kind::Int32),
            meaningful,
            self.select(is_zero, Atom::int(1), total)
        ];
        let state = match self.height(ty, DEEPEST_UNROLLED) {
            Some(height) => (0..=height as i64)
                .fold(start, |state, depth| self.hash_level(ty, &state, Atom::int(depth), value)),
            None => self.join(&STATE, |this, done| {
                if this.grounds.is_uniform(ty) {
                    this.try_queue(&start, value[0], done);
                }
                let first = [&start[..], &[Atom::int(0)], value].concat();
                this.repeat(&first, |this, again, params| {
                    let (before, rest) = params.split_at(STATE.len());
                    let (depth, root) = (rest[0], &rest[1..]);
                    let after = this.hash_level(ty, before, depth, root);
                    let found_none =
                        this.compare(Comparison::Equal, after[NODES_LEFT], before[NODES_LEFT]);
                    this.exit_if(found_none, |_| End::Jump(done, after.clone()));
                    this.next_level(ty, depth, root, |depth, root| {
                        End::Jump(again, [&after[..], &[depth], root].concat().into())
                    })
                })
            }),
        };
        let mut hash = state[HASH];
        for (shift, factor) in [(16, 0x85eb_ca6b), (13, 0xc2b2_ae35), (16, 1)] {
            let high = self.arithmetic(ShiftRightLogical, hash, Atom::int(shift));
            hash = self.arithmetic(Xor, hash, high);
            hash = self.arithmetic(Multiply, hash, word(factor));
        }
        let hash = self.arithmetic(And, hash, word(0x3fff_ffff));
        End::Return(smallvec![self.convert(hash, Kind::Int)])
    }

    /// Goes on with the level after `depth`, from the same root or from its tail.
    fn next_level(
        &mut self,
        ty: Ground,
        depth: Atom,
        root: &[Atom],
        go_on: impl Fn(Atom, &[Atom]) -> End,
    ) -> End {
        let deeper = self.arithmetic(Add, depth, Atom::int(1));
        let is_plain = matches!(self.grounds.form(ty), Form::Data(..))
            && !self.grounds.is_uniform(ty)
            && self.view(Viewer::Hash, ty).is_none()
            && !self.is_unboxed(ty);
        if !is_plain {
            return go_on(deeper, root);
        }
        self.each_case(ty, root, |this, case| {
            if let Some((tail, others_depth)) = this.tail_of(ty, case) {
                let is_rest_seen =
                    this.compare(Comparison::LessOrEqual, Atom::int(others_depth), depth);
                this.exit_if(is_rest_seen, |this| go_on(depth, &this.project(case, root, tail)));
            }
            go_on(deeper, root)
        })
    }

    /// A case's one field of its own type, if the others are shallow; and the depth where those end.
    fn tail_of(&mut self, ty: Ground, case: &CaseLayout) -> Option<(usize, i64)> {
        let is_tagged = self.grounds.case(case.case).hash().is_some();
        let tail = case.fields.iter().position(|(field, _)| *field == ty).filter(|_| !is_tagged)?;
        let mut deepest = 0;
        for (position, (field, _)) in case.fields.iter().enumerate() {
            if position != tail {
                deepest = deepest.max(1 + self.height(*field, DEEPEST_UNROLLED)?);
            }
        }
        Some((tail, deepest as i64))
    }

    /// Jumps to `done` with the last state, if the runtime can hash a uniform value in one pass.
    fn try_queue(&mut self, start: &[Atom], value: Atom, done: Label) {
        let args = [start[MEANINGFUL_LEFT], start[NODES_LEFT], start[HASH], value];
        let hash = self.call_runtime("mlc_value_hash", Purity::Impure, &args, &[Kind::Int])[0];
        let has_succeeded = self.compare(Comparison::LessOrEqual, Atom::int(0), hash);
        self.exit_if(has_succeeded, |this| {
            End::Jump(done, smallvec![this.convert(hash, Kind::Int32), Atom::int(0), Atom::int(0)])
        });
    }

    /// The depth of the deepest node of any value of a type, if that is within `limit`.
    fn height(&mut self, ty: Ground, limit: usize) -> Option<usize> {
        match self.grounds.form(ty) {
            Form::Primitive(_) | Form::Arrow(..) => Some(0),
            Form::Array(_) | Form::Extensible | Form::Uniform | Form::UniformArray(_) => None,
            _ if self.view(Viewer::Hash, ty).is_some() => None,
            _ => {
                let fields: Vec<_> =
                    self.cases(ty).iter().flat_map(|case| case.fields.clone()).collect();
                fields.iter().try_fold(0, |deepest, (field, _)| {
                    Some(deepest.max(1 + self.height(*field, limit.checked_sub(1)?)?))
                })
            }
        }
    }

    pub(super) fn hash_level(
        &mut self,
        ty: Ground,
        state: &[Atom],
        depth: Atom,
        value: &[Atom],
    ) -> Atoms {
        let function = self.derived_function(Derived::HashLevel(ty));
        if self.height(ty, DEEPEST_UNROLLED).is_some() {
            self.program.functions[function].inline = Inline::Always;
        }
        self.call(function, &[state, &[depth], value].concat())
    }

    pub(super) fn return_if_spent(&mut self, state: &[Atom]) {
        for &allowance in &state[MEANINGFUL_LEFT..] {
            let is_spent = self.compare(Comparison::LessOrEqual, allowance, Atom::int(0));
            self.exit_if(is_spent, |_| End::Return(state.into()));
        }
    }

    pub(super) fn define_hash_level(&mut self, ty: Ground, params: &[Atom]) -> End {
        let (state, depth, value) =
            (&params[..STATE.len()], params[STATE.len()], &params[STATE.len() + 1..]);
        self.return_if_spent(state);
        if let Some(is_unset) = self.is_unset(ty, value) {
            self.exit_if(is_unset, |_| End::Return(state.into()));
        }
        if let Some(view) = self.view(Viewer::Hash, ty) {
            let (seen, value) = self.call_library(view, ty, value);
            return End::Return(self.hash_level(seen, state, depth, &value));
        }
        if ty == Grounds::EXTENSIBLE {
            self.exit_if_foreign(value[0], |this, block| {
                End::Return(this.hash_level(Grounds::UNIFORM, state, depth, &[block]))
            });
        }
        if self.grounds.is_uniform(ty) {
            return self.hash_uniform(state, depth, value[0]);
        }
        if self.is_unboxed(ty) {
            return self.each_case(ty, value, |this, case| {
                let field = this.project(case, value, 0);
                End::Return(this.hash_level(case.fields[0].0, state, depth, &field))
            });
        }
        let is_here = self.compare(Comparison::Equal, depth, Atom::int(0));
        let descend = |this: &mut Self| {
            let depth = this.arithmetic(Subtract, depth, Atom::int(1));
            this.hash_children(ty, state, depth, value)
        };
        self.branch(is_here, |this| this.hash_node(ty, state, value), descend)
    }

    fn hash_children(&mut self, ty: Ground, state: &[Atom], depth: Atom, value: &[Atom]) -> End {
        match self.grounds.form(ty) {
            Form::Array(element_type) if !self.is_float(element_type) => {
                let length = self.length_of(ty, value[0]);
                End::Return(self.fold_indices(length, state, |this, index, state| {
                    this.return_if_spent(state);
                    let item = this.read(ty, value[0], index);
                    this.hash_level(element_type, state, depth, &item)
                }))
            }
            Form::Tuple(_) | Form::Data(..) | Form::Extensible => {
                self.each_case(ty, value, |this, case| {
                    let fields = if this.is_float_record(case) { &[][..] } else { &case.fields };
                    // OCaml stores a tag before its argument.
                    let mut state = match this.grounds.case(case.case).hash() {
                        Some(tag) if !fields.is_empty() => {
                            this.hash_level(Grounds::INT, state, depth, &[Atom::int(tag.into())])
                        }
                        _ => state.into(),
                    };
                    for (field, &(field_type, _)) in fields.iter().enumerate() {
                        let part = this.project(case, value, field);
                        state = this.hash_level(field_type, &state, depth, &part);
                    }
                    End::Return(state)
                })
            }
            _ => End::Return(state.into()),
        }
    }

    /// Returns the state after one more node, which held this many meaningful values.
    pub(super) fn count_node(&mut self, state: &[Atom], hash: Atom, meaningful: Atom) -> End {
        let nodes = self.arithmetic(Subtract, state[NODES_LEFT], Atom::int(1));
        End::Return(smallvec![
            hash,
            self.arithmetic(Subtract, state[MEANINGFUL_LEFT], meaningful),
            nodes
        ])
    }

    fn hash_node(&mut self, ty: Ground, state: &[Atom], value: &[Atom]) -> End {
        let hash = state[HASH];
        let finish = |this: &mut Self, hash, meaningful| this.count_node(state, hash, meaningful);
        let (none, one) = (Atom::int(0), Atom::int(1));
        let hash = match self.grounds.form(ty) {
            Form::Primitive(Primitive::Int | Primitive::Char) => self.mix_int(hash, value[0]),
            Form::Primitive(Primitive::Float) => self.mix_float(hash, value[0]),
            Form::Primitive(Primitive::Int32) => self.mix(hash, value[0]),
            Form::Primitive(Primitive::Nativeint) => self.mix_wide(hash, value[0]),
            Form::Primitive(Primitive::Int64) => {
                let high = self.arithmetic(ShiftRight, value[0], Atom::int(32));
                let folded = self.arithmetic(Xor, value[0], high);
                self.mix(hash, folded)
            }
            Form::Primitive(_) => self.call_runtime(
                "mlc_hash_string",
                Purity::Reads,
                &[hash, value[0]],
                &[Kind::Int32],
            )[0],
            Form::Arrow(..) | Form::Uniform | Form::UniformArray(_) => hash,
            Form::Array(element_type) => {
                let length = self.length_of(ty, value[0]);
                if self.is_float(element_type) {
                    let has_items = self.compare(Comparison::Less, none, length);
                    self.exit_if(has_items, |this| {
                        let element = this.element(element_type);
                        let (hash, count) = this.mix_float_array(element, state, value[0]);
                        finish(this, hash, count)
                    });
                }
                let hash = self.mix_header(hash, length, none);
                return finish(self, hash, none);
            }
            Form::Tuple(_) | Form::Data(..) | Form::Extensible => {
                // OCaml numbers the constant constructors and the others separately.
                let (mut constants, mut blocks) = (0, 0);
                return self.each_case(ty, value, |this, case| {
                    let size = Atom::int(case.fields.len() as i64);
                    let number = if case.fields.is_empty() { &mut constants } else { &mut blocks };
                    let tag = this.grounds.case(case.case).hash().map(i64::from);
                    let (hash, meaningful) = if case.fields.is_empty() {
                        (this.mix_int(hash, Atom::int(tag.unwrap_or(*number))), one)
                    } else if tag.is_some() {
                        (this.mix_header(hash, Atom::int(2), Atom::int(0)), none)
                    } else if this.is_float_record(case) {
                        (this.mix_float_record(case, state, value), size)
                    } else {
                        (this.mix_header(hash, size, Atom::int(*number)), none)
                    };
                    *number += 1;
                    finish(this, hash, meaningful)
                });
            }
        };
        finish(self, hash, one)
    }

    /// Mixes as many floats as are still wanted, and returns their number too.
    pub(super) fn mix_float_array(
        &mut self,
        element: ElementId,
        state: &[Atom],
        array: Atom,
    ) -> (Atom, Atom) {
        let length = self.length(element, array);
        let is_short = self.compare(Comparison::Less, length, state[MEANINGFUL_LEFT]);
        let count = self.select(is_short, length, state[MEANINGFUL_LEFT]);
        let hash = self.fold_indices(count, &[state[HASH]], |this, index, hash| {
            let item = this.get(element, array, index)[0];
            smallvec![this.mix_float(hash[0], item)]
        });
        (hash[0], count)
    }

    fn mix_float_record(&mut self, case: &CaseLayout, state: &[Atom], value: &[Atom]) -> Atom {
        (0..case.fields.len()).fold(state[HASH], |hash, field| {
            let part = self.project(case, value, field)[0];
            let mixed = self.mix_float(hash, part);
            let position = Atom::int(field as i64);
            let is_wanted = self.compare(Comparison::Less, position, state[MEANINGFUL_LEFT]);
            self.select(is_wanted, mixed, hash)
        })
    }

    fn is_float(&mut self, ty: Ground) -> bool {
        if self.is_unboxed(ty) && self.kinds(ty)[..] == [Kind::Float] {
            let field = self.cases(ty)[0].fields[0].0;
            return self.is_float(field);
        }
        self.grounds.form(ty) == Form::Primitive(Primitive::Float)
    }

    fn is_float_record(&self, case: &CaseLayout) -> bool {
        self.grounds.case(case.case).packing == Packing::Floats
    }

    pub(super) fn mix_header(&mut self, hash: Atom, size: Atom, tag: Atom) -> Atom {
        let size = self.arithmetic(ShiftLeft, size, Atom::int(10));
        let header = self.arithmetic(Or, size, tag);
        self.mix(hash, header)
    }

    /// OCaml mixes an int with its tag bit.
    fn mix_int(&mut self, hash: Atom, value: Atom) -> Atom {
        let wide = self.convert(value, Kind::Int64);
        let doubled = self.arithmetic(ShiftLeft, wide, Atom::int(1));
        let tagged = self.arithmetic(Or, doubled, Atom::Constant(Kind::Int64, 1));
        self.mix_wide(hash, tagged)
    }

    pub(super) fn mix_wide(&mut self, hash: Atom, value: Atom) -> Atom {
        let folded = [32, 63].into_iter().fold(value, |folded, shift| {
            let high = self.arithmetic(ShiftRight, value, Atom::int(shift));
            self.arithmetic(Xor, folded, high)
        });
        self.mix(hash, folded)
    }

    /// Every NaN hashes alike, and so do the two zeros.
    fn mix_float(&mut self, hash: Atom, value: Atom) -> Atom {
        let unsigned_zero = self.arithmetic(Add, value, Atom::zero(Kind::Float));
        let (bits, is_number) = (
            self.value(Op::Bits(Kind::Int64), &[unsigned_zero], Kind::Int64),
            self.compare(Comparison::Equal, value, value),
        );
        let bits = self.select(is_number, bits, Atom::Constant(Kind::Int64, 0x7ff0_0000_0000_0001));
        let (hash, high) = (self.mix(hash, bits), self.arithmetic(ShiftRight, bits, Atom::int(32)));
        self.mix(hash, high)
    }

    /// One round of MurmurHash3, on the low 32 bits of `value`.
    pub(super) fn mix(&mut self, hash: Atom, value: Atom) -> Atom {
        let rotate = |this: &mut Self, value, count| {
            let (high, low) = (
                this.arithmetic(ShiftLeft, value, Atom::int(count)),
                this.arithmetic(ShiftRightLogical, value, Atom::int(32 - count)),
            );
            this.arithmetic(Or, high, low)
        };
        let value = self.convert(value, Kind::Int32);
        let value = self.arithmetic(Multiply, value, word(0xcc9e_2d51));
        let value = rotate(self, value, 15);
        let value = self.arithmetic(Multiply, value, word(0x1b87_3593));
        let hash = self.arithmetic(Xor, hash, value);
        let hash = rotate(self, hash, 13);
        let hash = self.arithmetic(Multiply, hash, word(5));
        self.arithmetic(Add, hash, word(0xe654_6b64))
    }
}

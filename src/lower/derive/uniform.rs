//! `compare` and `hash` on uniform values, which go by their tags. Strings, floats and exceptions
//! are handed to the functions for those types.

use super::compare::{Relation, give};
use super::hash::HASH;
use crate::core::{VariableId, Viewer};
use crate::ir::contract::*;
use crate::ir::{Arithmetic, Atom, Block, Build, Comparison, End, Kind, Purity};
use crate::lower::{Lowerer, jump};
use crate::specialise::{Ground, Grounds};
use itertools::Itertools;
use smallvec::smallvec;

/// The tags of the objects that have a ground type of their own.
const TYPED: [(u64, Ground); 3] = [
    (STRING_TAG, Grounds::STRING),
    (DOUBLE_TAG, Grounds::FLOAT),
    (EXTENSION_TAG, Grounds::EXTENSIBLE),
];

/// The field of an object that holds its number.
const OBJECT_ID: Atom = Atom::int(1);
/// The first field of a lazy value whose second is its result.
const FORCED: Atom = Atom::tagged(0);

/// What runtime/custom.c says of two blocks that have no function to compare them.
const NOT_COMPARABLE: Atom = Atom::int(3);

impl Lowerer<'_> {
    pub(super) fn relate_uniform(&mut self, relation: Relation, left: Atom, right: Atom) -> End {
        let sides = [left, right];
        let [left_is_int, right_is_int] = sides.map(|it| self.is_immediate(it));
        let has_int = self.arithmetic(Arithmetic::Or, left_is_int, right_is_int);
        self.exit_if(has_int, |this| {
            // Only a stub makes a custom block that can be compared with an int.
            if this.source.has_stubs() {
                let is_mixed = this.compare(Comparison::NotEqual, left_is_int, right_is_int);
                this.join(&[], |this, next| {
                    let are_ints = this.not(is_mixed);
                    this.exit_if(are_ints, |_| jump(next));
                    let object = this.select(left_is_int, right, left);
                    let is_custom = this.has_tag(object, CUSTOM_TAG);
                    this.branch(is_custom, |it| it.relate_custom(relation, sides), |_| jump(next))
                });
            }
            // An int comes before any object.
            let differs = this.compare(Comparison::NotEqual, left_is_int, right_is_int);
            this.exit_if(differs, |this| {
                this.relate_through_forced(relation, sides);
                give(this.relate_scalars(relation, right_is_int, left_is_int))
            });
            let [left, right] = sides.map(|it| this.untag_int(it, Kind::Int));
            give(this.relate_scalars(relation, left, right))
        });
        let tags = sides.map(|it| self.uniform_tag(it));
        let differs = self.compare(Comparison::NotEqual, tags[0], tags[1]);
        self.exit_if(differs, |this| {
            this.relate_through_forced(relation, sides);
            give(this.relate_scalars(relation, tags[0], tags[1]))
        });

        self.through_views(Viewer::Compare, left, |this, view| {
            let [(seen, left), (_, right)] =
                sides.map(|it| this.call_library(view, Grounds::UNIFORM, &[it]));
            give(this.relate(relation, seen, &left, &right))
        });
        let mut cases = Vec::new();
        let mut case = |this: &mut Self, tag: u64, write: &dyn Fn(&mut Self) -> End| {
            cases.push((tag as i64, this.block(write)))
        };
        for (tag, ty) in TYPED {
            case(self, tag, &|this| {
                let [left, right] = sides.map(|it| this.cast(Grounds::UNIFORM, ty, &[it]));
                give(this.relate(relation, ty, &left, &right))
            });
        }
        for (tag, what) in [(CLOSURE_TAG, "functional"), (ABSTRACT_TAG, "abstract")] {
            case(self, tag, &|this| {
                End::Raise(
                    this.invalid_argument(&format!("compare: {what} value")),
                    this.cursor.span,
                )
            });
        }
        case(self, CUSTOM_TAG, &|this| this.relate_custom(relation, sides));
        case(self, OBJECT_TAG, &|this| give(this.relate_slots(relation, false, sides, OBJECT_ID)));
        case(self, DOUBLE_ARRAY_TAG, &|this| this.relate_blocks(relation, true, sides));
        End::switch(tags[0], cases, self.block(|this| this.relate_blocks(relation, false, sides)))
    }

    /// By the block's own function, which is like a stub in that it may raise.
    fn relate_custom(&mut self, relation: Relation, [left, right]: [Atom; 2]) -> End {
        let symbol = "mlc_value_compare_custom";
        let args = [left, right, Atom::int((relation == Relation::Total).into())];
        let order = match self.source.has_stubs() {
            true => self.call_raising_stub(symbol, &args, &[Kind::Int])[0],
            false => self.call_runtime(symbol, Purity::Impure, &args, &[Kind::Int])[0],
        };
        let has_no_order = self.compare(Comparison::Equal, order, NOT_COMPARABLE);
        self.exit_if(has_no_order, |this| {
            End::Raise(this.invalid_argument("compare: abstract value"), this.cursor.span)
        });
        match relation {
            Relation::Equal => give(self.compare(Comparison::Equal, order, Atom::int(0))),
            _ => give(order),
        }
    }

    /// The last field is compared by a tail call, so lists take no stack.
    fn relate_blocks(&mut self, relation: Relation, is_floats: bool, sides: [Atom; 2]) -> End {
        let sizes = sides.map(|it| self.uniform_size(it));
        let outcome = self.relate_scalars(relation, sizes[0], sizes[1]);
        self.return_unless_same(relation, outcome);
        let is_empty = self.compare(Comparison::Equal, sizes[0], Atom::int(0));
        self.exit_if(is_empty, |_| give(relation.same()));
        let last = self.arithmetic(Arithmetic::Subtract, sizes[0], Atom::int(1));
        self.fold_indices(last, &[], |this, index, _| {
            let outcome = this.relate_slots(relation, is_floats, sides, index);
            this.return_unless_same(relation, outcome);
            smallvec![]
        });
        let storage = self.uniform_storage(is_floats);
        let [left, right] = sides.map(|it| self.get(storage.element, it, last));
        give(self.relate(relation, storage.ty, &left, &right))
    }

    fn relate_slots(
        &mut self,
        relation: Relation,
        is_floats: bool,
        sides: [Atom; 2],
        index: Atom,
    ) -> Atom {
        let storage = self.uniform_storage(is_floats);
        let [left, right] = sides.map(|it| self.get(storage.element, it, index));
        if is_floats {
            return self.relate(relation, storage.ty, &left, &right);
        }
        // Many fields are ints, which are not worth a call.
        let [left_is_int, right_is_int] = [&left, &right].map(|it| self.is_immediate(it[0]));
        let are_ints = self.arithmetic(Arithmetic::And, left_is_int, right_is_int);
        let kind = self.program.kind(relation.same());
        self.either(are_ints, &[kind], |this, are_ints| {
            if !are_ints {
                return smallvec![this.relate(relation, storage.ty, &left, &right)];
            }
            let [left, right] = [&left, &right].map(|it| this.untag_int(it[0], Kind::Int));
            smallvec![this.relate_scalars(relation, left, right)]
        })[0]
    }

    /// Leaves by `look` if an object is of a type that has a view, and otherwise goes on.
    fn through_views(
        &mut self,
        viewer: Viewer,
        object: Atom,
        look: impl Fn(&mut Self, VariableId) -> End,
    ) {
        let views = self.source.uniform_views.iter().filter(|view| view.viewer == viewer);
        let views = views.collect_vec();
        if views.is_empty() {
            return;
        }
        self.join(&[], |this, next| {
            let is_marked = this.has_tag(object, FORWARD_TAG);
            let choose = |this: &mut Self| {
                let (words, size) = (this.uniform_storage(false), this.uniform_size(object));
                let last = this.arithmetic(Arithmetic::Subtract, size, Atom::int(1));
                let number = this.get(words.element, object, last)[0];
                let number = this.untag_int(number, Kind::Int);
                let cases = views.iter().map(|view| {
                    (
                        this.view_number(view.marked).expect("it has a view"),
                        this.block(|this| look(this, view.function)),
                    )
                });
                End::switch(number, cases.collect(), Block::from(jump(next)))
            };
            this.branch(is_marked, choose, |_| jump(next))
        });
    }

    /// Leaves by `look` if a value is a lazy one that has been forced, and otherwise goes on.
    fn through_forced(&mut self, value: Atom, look: impl FnOnce(&mut Self, Atom) -> End) {
        self.join(&[], |this, next| {
            let is_immediate = this.is_immediate(value);
            this.exit_if(is_immediate, |_| jump(next));
            let is_lazy = this.has_tag(value, LAZY_TAG);
            let is_other = this.not(is_lazy);
            this.exit_if(is_other, |_| jump(next));
            let words = this.uniform_storage(false).element;
            let [progress, result] = [0, 1].map(|it| this.get(words, value, Atom::int(it))[0]);
            let is_forced = this.compare(Comparison::Equal, progress, FORCED);
            this.branch(is_forced, |this| look(this, result), |_| jump(next))
        });
    }

    /// For two values that differ in form. One that was unmarshalled has lost its `lazy`.
    fn relate_through_forced(&mut self, relation: Relation, sides: [Atom; 2]) {
        for side in 0..2 {
            self.through_forced(sides[side], |this, result| {
                let mut sides = sides;
                sides[side] = result;
                give(this.relate(relation, Grounds::UNIFORM, &sides[..1], &sides[1..]))
            });
        }
    }

    /// Hashes the nodes at one depth of a value, as `hash_level` does for any other type.
    pub(super) fn hash_uniform(&mut self, state: &[Atom], depth: Atom, value: Atom) -> End {
        let hash_as = |this: &mut Self, ty| {
            let value = this.cast(Grounds::UNIFORM, ty, &[value]);
            End::Return(this.hash_level(ty, state, depth, &value))
        };
        let is_immediate = self.is_immediate(value);
        self.exit_if(is_immediate, |this| hash_as(this, Grounds::INT));
        for (tag, ty) in TYPED {
            let is_one = self.has_tag(value, tag);
            self.exit_if(is_one, |this| hash_as(this, ty));
        }
        self.through_forced(value, |this, result| {
            End::Return(this.hash_level(Grounds::UNIFORM, state, depth, &[result]))
        });
        let is_waiting = self.has_tag(value, LAZY_TAG);
        self.exit_if(is_waiting, |this| {
            End::Return(this.hash_level(Grounds::INT, state, depth, &[Atom::int(0)]))
        });
        self.through_views(Viewer::Hash, value, |this, view| {
            let (seen, value) = this.call_library(view, Grounds::UNIFORM, &[value]);
            End::Return(this.hash_level(seen, state, depth, &value))
        });
        let is_here = self.compare(Comparison::Equal, depth, Atom::int(0));
        self.exit_if(is_here, |this| this.hash_uniform_node(state, value));

        let (tag, highest) = (self.uniform_tag(value), Atom::Constant(Kind::Byte, LAZY_TAG as i64));
        let is_leaf = self.compare(Comparison::Less, highest, tag);
        self.exit_if(is_leaf, |_| End::Return(state.into()));
        let (words, size) = (self.uniform_storage(false), self.uniform_size(value));
        let depth = self.arithmetic(Arithmetic::Subtract, depth, Atom::int(1));
        End::Return(self.fold_indices(size, state, |this, index, state| {
            this.return_if_spent(state);
            let field = this.get(words.element, value, index);
            this.hash_level(Grounds::UNIFORM, state, depth, &field)
        }))
    }

    fn hash_uniform_node(&mut self, state: &[Atom], value: Atom) -> End {
        let (hash, none, one) = (state[HASH], Atom::int(0), Atom::int(1));
        let closure = self.block(|this| this.count_node(state, hash, one));
        let opaque = self.block(|this| this.count_node(state, hash, none));
        let object = self.block(|this| {
            let words = this.uniform_storage(false);
            let id = this.get(words.element, value, OBJECT_ID)[0];
            let id = this.untag_int(id, Kind::Int64);
            let hash = this.mix_wide(hash, id);
            this.count_node(state, hash, one)
        });
        let custom = self.block(|this| {
            let own =
                this.call_runtime("mlc_value_hash_custom", Purity::Impure, &[value], &[Kind::Int]);
            let has_none = this.compare(Comparison::Less, own[0], Atom::int(0));
            this.exit_if(has_none, |this| this.count_node(state, hash, none));
            let own = this.convert(own[0], Kind::Int32);
            let hash = this.mix(hash, own);
            this.count_node(state, hash, one)
        });
        let floats = self.block(|this| {
            let floats = this.uniform_storage(true);
            let (hash, count) = this.mix_float_array(floats.element, state, value);
            this.count_node(state, hash, count)
        });
        let tag = self.uniform_tag(value);
        let block = self.block(|this| {
            let (size, tag) = (this.uniform_size(value), this.convert(tag, Kind::Int));
            let hash = this.mix_header(hash, size, tag);
            this.count_node(state, hash, none)
        });
        let cases = [
            (CLOSURE_TAG, closure),
            (ABSTRACT_TAG, opaque),
            (OBJECT_TAG, object),
            (CUSTOM_TAG, custom),
            (DOUBLE_ARRAY_TAG, floats),
        ];
        End::switch(tag, cases.map(|(tag, block)| (tag as i64, block)).into(), block)
    }
}

//! The slots of exceptions and other extensions. A slot is OCaml's `[%extension_constructor]`: a
//! uniform block with a name and an id.
//!
//! ```text
//! exception Stop of float        Stop 1.5     =>    new Stop {1.5}
//! let exception Stop of float    Stop 1.5     =>    new Stop {slot, 1.5}
//! where Obj or C may look inside Stop 1.5     =>    new Stop {slot, new float {1.5}}
//! ```
//!
//! The last has OCaml's fields, though not its header. An exception that has both, as one that was
//! unmarshalled does, is *foreign*: its header reads as tag 0, so it matches no pattern.

use super::Lowerer;
use super::layout::{CaseLayout, Storage};
use crate::core::ConstructorId;
use crate::ir::contract::{EXTENSION_TAG, OBJECT_TAG};
use crate::ir::{self, Arithmetic, Atom, Build, End, Kind, Purity, Static};
use crate::specialise::{Exposure, Grounds, Sort};
use smallvec::smallvec;

const NAME: usize = 0;
const ID: usize = 1;

impl Lowerer<'_> {
    /// Makes the two exceptions that the runtime raises, which must be the first static objects.
    pub(super) fn define_runtime_exceptions(&mut self) {
        let exceptions = [
            (ir::Program::STACK_OVERFLOW, "Stack_overflow"),
            (ir::Program::OUT_OF_MEMORY, "Out_of_memory"),
        ];
        // Their slots would come before them, so placeholders keep their places.
        if self.grounds.exposure == Exposure::Fields {
            for _ in exceptions {
                self.program.statics.push(Static::String([].into()));
            }
        }
        for (id, name) in exceptions {
            let Atom::Static(made) = self.predefined_exception(name, &[]) else {
                unreachable!("it has no argument")
            };
            self.program.move_static(made, id);
        }
    }

    /// Whether an extension's block starts with its slot.
    pub(super) fn holds_slot(&self, case: ConstructorId) -> bool {
        match self.grounds.case(case).sort {
            Sort::Extension { is_local, .. } => {
                is_local || self.grounds.exposure == Exposure::Fields
            }
            _ => false,
        }
    }

    pub(super) fn slot(&mut self, case: ConstructorId) -> Atom {
        if let Some(&local) = self.scope.slots.get(&case) {
            return local;
        }
        // OCaml numbers the predefined exceptions from -1 down.
        let predefined = &self.source.predefined_exceptions;
        let id = match predefined.values().any(|&it| it == case) {
            true => -(predefined.values().filter(|&&it| it <= case).count() as i64),
            false => self
                .source
                .extension_numbers
                .as_ref()
                .map_or(case.index() as i64, |it| it[&case].into()),
        };
        self.new_slot(case, Atom::tagged(id))
    }

    /// How many times `let exception` has run, this time included.
    fn count_local_extension(&mut self) -> Atom {
        if self.has_domains() || self.source.is_phrase() {
            return self.call_runtime("mlc_own_new_stamp", Purity::Impure, &[], &[Kind::Int])[0];
        }
        let new_counter = || self.program.new_global("slots".into(), Kind::Int, true);
        let (counter, shape) = *self.scope.slot_counter.get_or_insert_with(new_counter);
        let earlier = self.load_all(shape, counter)[0];
        let count = self.arithmetic(Arithmetic::Add, earlier, Atom::int(1));
        self.store(shape, 0, counter, &[count]);
        count
    }

    /// Runs `let exception`.
    pub(super) fn declare_local_extension(&mut self, case: ConstructorId) {
        let count = self.count_local_extension();
        // Later phrases will declare more.
        let static_ids = if self.source.is_phrase() {
            u32::MAX.into()
        } else {
            self.grounds.case_count() as i64
        };
        let static_ids = Atom::int(static_ids);
        let id = self.arithmetic(Arithmetic::Add, count, static_ids);
        let id = self.tag_int(id);
        let slot = self.new_slot(case, id);
        self.scope.slots.insert(case, slot);
    }

    fn new_slot(&mut self, case: ConstructorId, id: Atom) -> Atom {
        let name = self.string(&self.grounds.case(case).name.clone());
        let shape = self.program.uniform_tuple(OBJECT_TAG as u8, 2);
        self.new_block(shape, &[name, id])
    }

    /// The slot that an extension holds, if each run of its declaration makes a new one.
    pub(super) fn local_slot(&mut self, case: &CaseLayout, value: Atom) -> Option<Atom> {
        match (&self.grounds.case(case.case).sort, &case.storage) {
            (Sort::Extension { is_local: true, .. }, &Storage::Block(shape)) => {
                Some(self.load(shape, 0..1, value)[0])
            }
            _ => None,
        }
    }

    fn slot_field(&mut self, slot: Atom, field: usize) -> Atom {
        let shape = self.program.uniform_tuple(OBJECT_TAG as u8, 2);
        self.load(shape, field..field + 1, slot)[0]
    }

    pub(super) fn slot_id(&mut self, slot: Atom) -> Atom {
        let id = self.slot_field(slot, ID);
        self.untag_int(id, Kind::Int)
    }

    pub(super) fn define_exception_arity(&mut self, exception: &[Atom]) -> End {
        self.exit_if_foreign(exception[0], |this, block| {
            End::Return(smallvec![this.foreign_arity(block)])
        });
        self.each_case(Grounds::EXTENSIBLE, exception, |_, case| {
            End::Return(smallvec![Atom::int(case.fields.len() as i64)])
        })
    }

    pub(super) fn define_exception_slot(&mut self, exception: &[Atom]) -> End {
        self.exit_if_foreign(exception[0], |this, block| {
            End::Return(smallvec![this.foreign_slot(block)])
        });
        self.each_case(Grounds::EXTENSIBLE, exception, |this, case| {
            let slot = this.local_slot(case, exception[0]);
            End::Return(smallvec![slot.unwrap_or_else(|| this.slot(case.case))])
        })
    }

    /// Leaves by `handle` if an exception is foreign, and otherwise goes on. To a phrase, all are.
    pub(super) fn exit_if_foreign(
        &mut self,
        exception: Atom,
        handle: impl FnOnce(&mut Self, Atom) -> End,
    ) {
        if self.source.is_phrase() {
            let block = self.extension_as_block(exception);
            self.exit_if(Atom::bool(true), |this| handle(this, block));
        } else if self.grounds.exposure != Exposure::None {
            let is_ours = self.has_tag(exception, EXTENSION_TAG);
            let is_foreign = self.not(is_ours);
            self.exit_if(is_foreign, |this| handle(this, exception));
        }
    }

    /// A foreign exception is its slot, or else a block of the slot and the arguments.
    fn foreign_slot(&mut self, exception: Atom) -> Atom {
        let is_slot = self.has_tag(exception, OBJECT_TAG);
        let slot = self.either(is_slot, &[Kind::Pointer], |this, is_slot| {
            let shape = this.program.uniform_tuple(0, 1);
            if is_slot { smallvec![exception] } else { this.load(shape, 0..1, exception) }
        });
        slot[0]
    }

    pub(super) fn foreign_name(&mut self, exception: Atom) -> Atom {
        let slot = self.foreign_slot(exception);
        self.slot_field(slot, NAME)
    }

    pub(super) fn foreign_arity(&mut self, exception: Atom) -> Atom {
        let (is_slot, size) = (self.has_tag(exception, OBJECT_TAG), self.uniform_size(exception));
        let arguments = self.arithmetic(Arithmetic::Subtract, size, Atom::int(1));
        self.select(is_slot, Atom::int(0), arguments)
    }
}

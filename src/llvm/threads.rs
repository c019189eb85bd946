//! What is different in a program that has threads or domains.
//!
//! Each thread has its own copy of the variables that say where the program is, such as the heap's
//! limit. Most calls of the runtime take its lock. With domains, accesses to mutable memory are
//! atomic, though as a rule that orders nothing and so costs no instruction.

use super::aliases::Memory;
use super::builder::{Builder, Value, instruction};
use super::function::Emitter;
use super::layout::WORD;
use super::module::Unit;
use super::runtime::Runtime;
use crate::ir::contract::*;
use crate::ir::{Concurrency, Kind, Let};
use inkwell::intrinsics::Intrinsic;
use inkwell::values::InstructionOpcode::{Add, BitCast, IntToPtr};
use inkwell::{AddressSpace, AtomicOrdering};

/// LLVM's address space for the segment whose first word is the thread pointer, on x86-64.
const THREAD_SEGMENT: u16 = 257;

const FIRST_SPILL_WORD: u64 = 2;
/// How many values a call can pass through a thread's own words.
pub const MOST_SPILLED: usize = (THREAD_OWN_WORDS - FIRST_SPILL_WORD) as usize;

/// A variable of which each thread has its own.
#[derive(Clone, Copy)]
pub enum Own {
    HeapTop,
    HeapLimit,
    StackLimit,
    LastReturn,
    LastFrame,
    TraceStack,
    TraceDepth,
    /// Holds the exception while functions return their flags.
    Exception,
    /// With -g, the place of the call into the library.
    Position,
    /// An argument or result that does not fit in the registers.
    Spill(usize),
}

impl Own {
    /// In `mlc_thread_state`.
    fn offset(self) -> u64 {
        let own_word = |index: u64| THREAD_OWN + index * WORD;
        match self {
            Self::HeapTop => THREAD_HEAP_TOP,
            Self::HeapLimit => THREAD_HEAP_LIMIT,
            Self::StackLimit => THREAD_STACK_LIMIT,
            Self::LastReturn => THREAD_LAST_RETURN,
            Self::LastFrame => THREAD_LAST_FRAME,
            Self::TraceStack => THREAD_TRACE_STACK,
            Self::TraceDepth => THREAD_TRACE_DEPTH,
            Self::Exception => own_word(0),
            Self::Position => own_word(1),
            Self::Spill(slot) => own_word(FIRST_SPILL_WORD + slot as u64),
        }
    }
}

impl<'c> Unit<'_, 'c> {
    /// The address is good only until the next call, since a fiber may go on in another thread.
    pub fn own(&self, build: &Builder<'c>, variable: Own) -> Value<'c> {
        if self.program.has_threads() {
            return build.offset(self.thread_state(build), variable.offset() as i64);
        }
        match variable {
            Own::HeapTop => self.variable("mlc_heap_top"),
            Own::HeapLimit => self.variable("mlc_heap_limit"),
            Own::StackLimit => self.variable("mlc_stack_limit"),
            Own::LastReturn => self.variable("mlc_last_return"),
            Own::LastFrame => self.variable("mlc_last_frame"),
            Own::TraceStack => self.variable("mlc_trace_stack"),
            Own::TraceDepth => self.variable("mlc_trace_depth"),
            Own::Exception => self.own_global("mlc.exception"),
            Own::Position => self.own_global("mlc.position"),
            Own::Spill(slot) => {
                build.offset(self.own_global("mlc.spill"), (slot as u64 * WORD) as i64)
            }
        }
    }

    /// LLVM's own thread-local variables would not do: it keeps their addresses across calls, and
    /// the JIT cannot link them.
    fn thread_state(&self, build: &Builder<'c>) -> Value<'c> {
        if self.target.is_apple() {
            return build.results(build.call(self.runtime(Runtime::OWN_STATE), &[]))[0];
        }
        let offset = build.load(Kind::Int64, self.variable(Runtime::THREAD_OFFSET), None);
        let address = build.binary(Add, self.thread_pointer(build), offset);
        build.cast(IntToPtr, address, build.ty(Kind::Pointer))
    }

    fn thread_pointer(&self, build: &Builder<'c>) -> Value<'c> {
        let context = build.context;
        if self.target.is_x86() {
            let start = context.ptr_type(AddressSpace::from(THREAD_SEGMENT)).const_null();
            return build.load_once(Kind::Int64, start.into(), self.alias(Memory::Control));
        }
        let read = Intrinsic::find("llvm.read_register")
            .and_then(|it| it.get_declaration(self.module, &[build.ty(Kind::Int64)]))
            .expect("LLVM has this intrinsic");
        let name = context.metadata_node(&[context.metadata_string("tpidr_el0").into()]);
        build.results(build.raw.build_call(read, &[name.into()], "").expect("there is a block"))[0]
    }
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn own(&self, variable: Own) -> Value<'c> {
        self.unit.own(self.build, variable)
    }

    fn has_domains(&self) -> bool {
        self.program.concurrency == Concurrency::Domains
    }

    /// Keeps LLVM from reading mutable memory twice, where a check relies on the first reading.
    pub(super) fn read_once(&self, value: Value<'c>, load: &Let) {
        let kind = self.program.variables[load.results[0]].kind;
        if self.has_domains() && matches!(kind, Kind::Int | Kind::Pointer) {
            instruction(value)
                .set_atomic_ordering(AtomicOrdering::Unordered)
                .expect("it is a load");
        }
    }

    /// Makes the store that was just written wait for those that filled in the object it points to.
    pub(super) fn publish(&self) {
        if self.has_domains() {
            let store = self.build.current().get_last_instruction().expect("it was written");
            store.set_atomic_ordering(AtomicOrdering::Release).expect("it is a store");
        }
    }

    pub(super) fn fence(&self, ordering: AtomicOrdering) -> Vec<Value<'c>> {
        self.build.raw.build_fence(ordering, false, "").expect("there is a block");
        Vec::new()
    }

    /// Compare and swap. Gives whether it stored the value.
    pub(super) fn swap(
        &self,
        address: Value<'c>,
        expected: Value<'c>,
        value: Value<'c>,
    ) -> Value<'c> {
        let (build, ordering) = (self.build, AtomicOrdering::SequentiallyConsistent);
        let [expected, value] = [expected, value].map(|it| match it {
            Value::FloatValue(_) => build.cast(BitCast, it, build.ty(Kind::Int64)),
            _ => build.stored_form(it),
        });
        let pair = build
            .raw
            .build_cmpxchg(address.into_pointer_value(), expected, value, ordering, ordering)
            .expect("both are words");
        if !self.unit.target.is_x86() {
            // Otherwise a later plain load, such as that of `Atomic.get`, could overtake the store.
            self.fence(ordering);
        }
        build.raw.build_extract_value(pair, 1, "").expect("it is a pair")
    }
}

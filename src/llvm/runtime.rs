//! What generated code uses of runtime/mlc.h, and the small functions that wrap its slow paths.

use super::aliases::Memory;
use super::builder::{Builder, Value};
use super::convention::{PRESERVE_MOST, TOP};
use super::module::Unit;
use super::roots::Collects;
use super::threads::Own;
use crate::ir::Kind::{self, Int64, Pointer};
use crate::ir::{External, Purity};
use inkwell::attributes::AttributeLoc;
use inkwell::module::Linkage;
use inkwell::values::{FunctionValue, InstructionOpcode, LLVMTailCallKind};
use inkwell::{GlobalVisibility, IntPredicate};

/// Values of LLVM's `memory` attribute, which has a read bit and a write bit for each region.
const READS_ALL: u64 = 0x555;
const READS_ARGUMENTS: u64 = 0b01;
const CHANGES_HIDDEN: u64 = 0b1100;

/// A function of the runtime.
#[derive(Clone, Copy)]
pub struct Runtime(&'static str, &'static [Kind], &'static [Kind]);

impl Runtime {
    pub const THREAD_OFFSET: &'static str = "mlc_thread_offset";
    pub const VECTOR_LEVEL: &'static str = "mlc_vector_level";
    pub const POLL_REQUESTED: &'static str = "mlc_poll_requested";
    const FRESH_RANGE: [&'static str; 2] = ["mlc_fresh_start", "mlc_fresh_size"];
    const YOUNG_RANGE: [&'static str; 2] = ["mlc_young_start", "mlc_young_size"];

    pub const ARRAY_CREATE: Self = Self("mlc_array_create", &[Int64, Int64], &[Pointer]);
    pub const BLOCK_CREATE: Self = Self("mlc_block_create", &[Int64, Int64], &[Pointer]);
    pub const ARRAY_BLIT: Self =
        Self("mlc_array_blit", &[Pointer, Int64, Pointer, Int64, Int64], &[]);
    pub const NOTE_POSITION: Self = Self("mlc_note_position", &[Pointer, Pointer], &[]);
    pub const RAISE_UNCAUGHT: Self = Self("mlc_raise_uncaught", &[Pointer, Pointer], &[]);
    pub const TRACE_RAISE: Self = Self("mlc_trace_raise", &[Pointer, Int64], &[]);
    pub const TRACE_CATCH: Self = Self("mlc_trace_catch", &[Pointer, Int64, Int64], &[]);
    pub const LANES_LEVEL: Self = Self("mlc_lanes_level", &[Int64], &[Int64]);
    pub const LANES_REPORT: Self = Self("mlc_lanes_report", &[Int64, Int64], &[]);
    const REFILL: Self = Self("mlc_refill", &[TOP, Int64], &[TOP]);
    const SHARED_REFILL: Self = Self("mlc_shared_refill", &[TOP, Int64], &[TOP]);
    pub const START_THREADS: Self = Self("mlc_threads_start", &[], &[]);
    pub const OWN_STATE: Self = Self("mlc_own_state", &[], &[Pointer]);
    pub const ENTER: Self = Self("mlc_runtime_enter", &[], &[]);
    pub const LEAVE: Self = Self("mlc_runtime_leave", &[], &[]);
    pub const ARRIVE: Self = Self("mlc_thread_arrive", &[], &[]);
    const REMEMBER: Self = Self("mlc_remember", &[Pointer], &[]);
}

impl<'c> Unit<'_, 'c> {
    /// The address of a variable that C defines.
    pub fn variable(&self, name: &str) -> Value<'c> {
        let global = self.module.get_global(name).unwrap_or_else(|| {
            let is_runtime = name.starts_with("mlc_");
            let ty = if is_runtime {
                self.build.ty(Int64)
            } else {
                self.build.context.i64_type().array_type(0).into()
            };
            let global = self.module.add_global(ty, None, name);
            global.set_constant(
                Runtime::YOUNG_RANGE.contains(&name) || name == Runtime::THREAD_OFFSET,
            );
            if is_runtime && !self.options.is_jit {
                global.set_visibility(GlobalVisibility::Hidden);
            }
            global
        });
        global.as_pointer_value().into()
    }

    pub fn import(&self, name: &str, params: &[Kind], results: &[Kind]) -> FunctionValue<'c> {
        self.module.get_function(name).unwrap_or_else(|| {
            let function =
                self.module.add_function(name, self.build.function_type(params, results), None);
            // LLVM's own idea of a function such as `pow` may differ from libm's in the last bit.
            self.build.add_attributes(function, &["nounwind", "nobuiltin"]);
            function
        })
    }

    pub fn runtime(&self, Runtime(name, params, results): Runtime) -> FunctionValue<'c> {
        let function = self.import(name, params, results);
        if name == Runtime::RAISE_UNCAUGHT.0 {
            self.build.add_attributes(function, &["noreturn", "cold"]);
        } else if name == Runtime::NOTE_POSITION.0 {
            self.touches(function, CHANGES_HIDDEN);
        }
        function
    }

    pub fn external(
        &self,
        external: &External,
        params: &[Kind],
        results: &[Kind],
    ) -> FunctionValue<'c> {
        let function = self.import(&external.symbol, params, results);
        match external.purity {
            _ if external.allocates => {}
            Purity::Pure => self.touches(function, 0),
            Purity::Reads => self.touches(function, READS_ARGUMENTS),
            Purity::Impure => {}
        }
        function
    }

    /// [`Self::collecting_entry`] for a function of the runtime.
    pub fn allocating(&self, function: Runtime) -> FunctionValue<'c> {
        self.collecting_entry(self.runtime(function), (function.1, function.2), false)
    }

    /// The way into a C function that may collect.
    pub fn collecting_entry(
        &self,
        function: FunctionValue<'c>,
        (params, results): (&[Kind], &[Kind]),
        needs_lock: bool,
    ) -> FunctionValue<'c> {
        let name = format!("mlc.enter.{}", function.get_name().to_string_lossy());
        let ty = self.build.function_type(params, results);
        self.module.get_function(&name).filter(|it| it.get_type() == ty).unwrap_or_else(|| {
            let entry = self.module.add_function(&name, ty, Some(Linkage::Internal));
            self.prepare(entry, Some(Collects::InC));
            self.build.add_attributes(entry, &["noinline"]);
            let build = self.start(entry);
            let args = entry.get_params();
            build.ret(&self.leave_ml(&build, function, (params, results), &args, needs_lock));
            entry
        })
    }

    /// Tells the collector where the frame of this function's caller is, and calls C.
    pub fn leave_ml(
        &self,
        build: &Builder<'c>,
        function: FunctionValue<'c>,
        kinds: (&[Kind], &[Kind]),
        args: &[Value<'c>],
        needs_lock: bool,
    ) -> Vec<Value<'c>> {
        let address = |name| build.intrinsic(self.module, name, &[build.ty(Pointer)], &[])[0];
        let link = address("llvm.addressofreturnaddress");
        let frame =
            if self.target.is_x86() { build.offset(link, 8) } else { address("llvm.sponentry") };
        for (variable, value) in [(Own::LastReturn, link), (Own::LastFrame, frame)] {
            build.store(self.own(build, variable), value, None);
        }
        let if_locking = |step| {
            if needs_lock && self.program.has_threads() {
                build.call(self.runtime(step), &[]);
            }
        };
        if_locking(Runtime::ENTER);
        let call = build.call_c(function, kinds, args);
        call.set_tail_call_kind(LLVMTailCallKind::LLVMTailCallKindNoTail);
        if_locking(Runtime::LEAVE);
        build.results(call)
    }

    fn touches(&self, function: FunctionValue<'c>, memory: u64) {
        function.add_attribute(AttributeLoc::Function, self.build.attribute("memory", memory));
        self.build.add_attributes(function, &["willreturn"]);
    }

    /// A function of our own, which `write` defines the first time that it is needed.
    fn helper(
        &self,
        Runtime(name, params, results): Runtime,
        collects: Option<Collects>,
        write: impl FnOnce(&Builder<'c>, &[Value<'c>]),
    ) -> FunctionValue<'c> {
        self.module.get_function(name).unwrap_or_else(|| {
            let function = self.module.add_function(
                name,
                self.build.function_type(params, results),
                Some(Linkage::Internal),
            );
            self.prepare(function, collects);
            self.build.add_attributes(function, &["noinline"]);
            if self.options.level > 0 {
                function.set_call_conventions(PRESERVE_MOST);
            }
            // A collection moves nothing that a frame still points to, so what LLVM has
            // loaded stays good, and to LLVM it only reads.
            self.touches(function, READS_ALL | CHANGES_HIDDEN);
            write(&self.start(function), &function.get_params());
            function
        })
    }

    /// Takes `bytes` below `top`, and returns the new top.
    pub fn bump(&self, build: &Builder<'c>, top: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        let refill = self.helper(
            Runtime("mlc.refill", &[TOP, Int64], &[TOP]),
            Some(Collects::Allocator),
            |build, params| {
                let refill = if self.program.has_threads() {
                    Runtime::SHARED_REFILL
                } else {
                    Runtime::REFILL
                };
                let kinds = (refill.1, refill.2);
                build.ret(&self.leave_ml(build, self.runtime(refill), kinds, params, false));
            },
        );
        let top = build.binary(InstructionOpcode::Sub, top, bytes);
        let limit =
            build.load_once(TOP, self.own(build, Own::HeapLimit), self.alias(Memory::Control));
        let (done, slow) = (build.new_landing(&[TOP]), build.new_block());
        build.pass(&done, &[top]);
        build.branch_rarely(build.compare(IntPredicate::ULT, top, limit), false, done.block, slow);
        build.resume(slow);
        build.jump(&done, &build.results(build.call(refill, &[top, bytes])));
        build.land(&done)[0]
    }

    /// [`Self::bump`] as a function, for code whose size matters more than its speed.
    pub fn bump_function(&self) -> FunctionValue<'c> {
        self.helper(
            Runtime("mlc.allocate", &[TOP, Int64], &[TOP]),
            Some(Collects::Allocator),
            |build, params| {
                build.ret(&[self.bump(build, params[0], params[1])]);
            },
        )
    }

    fn is_young(&self, build: &Builder<'c>, pointer: Value<'c>) -> Value<'c> {
        let [start, size] =
            Runtime::YOUNG_RANGE.map(|name| build.load(Int64, self.variable(name), None));
        build.compare(
            IntPredicate::ULT,
            build.binary(InstructionOpcode::Sub, build.address(pointer), start),
            size,
        )
    }

    /// Whether a value points into the nursery as it is now, which a collection may change.
    fn is_fresh(&self, build: &Builder<'c>, value: Value<'c>) -> Value<'c> {
        use InstructionOpcode::{LShr, Or, Shl, Sub};
        let alias = self.alias(Memory::Control);
        let [start, size] =
            Runtime::FRESH_RANGE.map(|name| build.load_once(Int64, self.variable(name), alias));
        let offset = build.binary(Sub, build.address(value), start);
        if !self.program.has_tagged_ints {
            return build.compare(IntPredicate::ULT, offset, size);
        }
        // The rotation makes any odd word too large.
        let half = |value| build.binary(LShr, value, build.word(1));
        let rotated = build.binary(Or, half(offset), build.binary(Shl, offset, build.word(63)));
        build.compare(IntPredicate::ULT, rotated, half(size))
    }

    /// The write barrier, given a field and the value about to be stored in it.
    pub fn barrier(
        &self,
        build: &Builder<'c>,
        field: Value<'c>,
        value: Value<'c>,
        is_filling_in: bool,
    ) {
        let remember =
            self.helper(Runtime("mlc.remember", &[Pointer], &[]), None, |build, params| {
                build.call(self.runtime(Runtime::REMEMBER), params);
                build.ret(&[]);
            });
        let (done, old_field, slow) =
            (build.new_landing(&[]), build.new_block(), build.new_block());
        if is_filling_in {
            // Such a block is nearly always young, so that one test settles it.
            build.branch_rarely(self.is_young(build, field), true, done.block, old_field);
            build.resume(old_field);
            build.branch(self.is_young(build, value), slow, done.block);
        } else {
            let young_value = build.new_block();
            build.branch(self.is_young(build, value), young_value, done.block);
            build.resume(young_value);
            build.branch(self.is_young(build, field), done.block, old_field);
            build.resume(old_field);
            build.branch_rarely(
                self.is_fresh(build, build.load(Pointer, field, None)),
                true,
                done.block,
                slow,
            );
        }
        build.resume(slow);
        build.call(remember, &[field]);
        build.jump(&done, &[]);
        build.land(&done);
    }

    /// [`Self::barrier`] as a function, for code whose size matters more than its speed.
    pub fn barrier_function(&self) -> FunctionValue<'c> {
        self.helper(Runtime("mlc.barrier", &[Pointer, Pointer], &[]), None, |build, params| {
            self.barrier(build, params[0], params[1], false);
            build.ret(&[]);
        })
    }
}

//! Under -g, keeps the stack of sites from which runtime/trace.c makes backtraces. A function reads
//! its depth once. Before a call or a raise it stores the site there, and gives its callee the next.

use super::aliases::Memory;
use super::builder::Value;
use super::function::Emitter;
use super::runtime::Runtime;
use super::threads::Own;
use crate::ir::contract::TRACE_DEPTH;
use crate::ir::{Kind, Let, Op, Sites};
use inkwell::IntPredicate;
use inkwell::values::InstructionOpcode::{Add, And, Or};

impl<'c> Emitter<'_, 'c> {
    fn load_from_runtime(&self, kind: Kind, variable: Own) -> Value<'c> {
        self.build.load_once(kind, self.own(variable), self.unit.alias(Memory::Control))
    }

    pub(super) fn receive_trace_depth(&mut self) {
        let load = || self.load_from_runtime(Kind::Int64, Own::TraceDepth);
        self.trace_depth = self.program.is_traced.then(load);
    }

    /// Comes before an operation, and tells whether it has taken its place.
    pub(super) fn trace_operation(&self, binding: &Let) -> bool {
        let (Some(depth), site) = (self.trace_depth, binding.span.site) else { return false };
        if self.program.calls_c(binding, Sites::CATCH) {
            let args = [self.atom(binding.args[0]), depth, self.build.word(site.into())];
            self.build.call(self.unit.runtime(Runtime::TRACE_CATCH), &args);
            return true;
        }
        match binding.op {
            Op::Call(_) | Op::Enter(_) => self.enter_site(depth, site),
            Op::External(id) if site != 0 && self.program.externals[id].may_see_frames() => {
                self.enter_site(depth, site)
            }
            _ => {}
        }
        false
    }

    pub(super) fn trace_raise(&self, exception: Value<'c>, site: u32) {
        let Some(depth) = self.trace_depth else { return };
        self.enter_site(depth, site);
        let args = [exception, self.build.word(site.into())];
        self.build.call(self.unit.runtime(Runtime::TRACE_RAISE), &args);
    }

    /// A tail call has no site, and so hands on the depth that it was given.
    fn enter_site(&self, depth: Value<'c>, site: u32) {
        let (build, alias) = (self.build, self.unit.alias(Memory::Control));
        if site != 0 {
            let exact = build.word(TRACE_DEPTH as i64);
            let in_ring = build.binary(And, depth, build.word(TRACE_DEPTH as i64 - 1));
            let is_exact = build.compare(IntPredicate::ULT, depth, exact);
            let index = build.select(is_exact, depth, build.binary(Or, in_ring, exact));
            let stack = self.load_from_runtime(Kind::Pointer, Own::TraceStack);
            let place = build.step(stack, index, Kind::Int32.size());
            build.store(place, build.constant(Kind::Int32, site.into()), alias);
        }
        let next = build.binary(Add, depth, build.word((site != 0).into()));
        build.store(self.own(Own::TraceDepth), next, alias);
    }
}

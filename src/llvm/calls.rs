//! Calls and returns, between our functions and to C.

use super::aliases::Memory;
use super::builder::Value;
use super::convention::{Convention, Passing, TOP};
use super::function::Emitter;
use super::layout::WORD;
use super::parts::Effort;
use super::roots::Collects;
use super::runtime::Runtime;
use super::threads::Own;
use crate::ir::{Atom, ExternalId, FunctionId, Kind, Let};
use inkwell::values::{CallSiteValue, FunctionValue, LLVMTailCallKind};

impl<'c> Emitter<'_, 'c> {
    /// Stores the values that go through memory, and returns the others.
    fn send(&self, passing: &Passing, values: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let (spilled, direct): (Vec<_>, Vec<_>) =
            values.into_iter().zip(&passing.0).partition(|(_, (_, is_spilled))| *is_spilled);
        for (slot, (value, _)) in spilled.into_iter().enumerate() {
            self.build.store(self.own(Own::Spill(slot)), value, self.unit.alias(Memory::Control));
        }
        direct.into_iter().map(|(value, _)| value).collect()
    }

    pub(super) fn receive(&self, passing: &Passing, direct: Vec<Value<'c>>) -> Vec<Value<'c>> {
        let (mut direct, mut slots) = (direct.into_iter(), 0..);
        let next = |&(kind, is_spilled): &(Kind, bool)| match is_spilled {
            true => slots.next().map(|slot| {
                let (address, alias) =
                    (self.own(Own::Spill(slot)), self.unit.alias(Memory::Control));
                match kind {
                    Kind::Pointer => self.build.load_once(kind, address, alias),
                    _ => self.build.load(kind, address, alias),
                }
            }),
            false => direct.next(),
        };
        passing.0.iter().filter_map(next).collect()
    }

    pub(super) fn give_back(&self, results: Vec<Value<'c>>, has_raised: bool) {
        let flag =
            self.effects.has_flag.then(|| self.build.constant(Kind::Bool, has_raised.into()));
        let values = self.top.into_iter().chain(flag).chain(results).collect();
        let direct = self.send(&self.unit.functions[&self.id].1.results, values);
        match &self.exit {
            Some(exit) => self.build.jump(exit, &direct),
            None => self.build.ret(&direct),
        }
    }

    /// Returns with the flag set.
    pub(super) fn give_back_failure(&self) {
        let results = &self.program.functions[self.id].results;
        self.give_back(results.iter().map(|&kind| self.build.poison(kind)).collect(), true);
    }

    fn enter(&mut self, callee: FunctionId, args: &[Atom]) -> CallSiteValue<'c> {
        let (function, convention) = &self.unit.functions[&callee];
        let top = self.top.filter(|_| self.unit.effects[callee].allocates);
        let values = top.into_iter().chain(args.iter().map(|&arg| self.atom(arg))).collect();
        self.fresh.clear();
        self.build.call(*function, &self.send(&convention.params, values))
    }

    pub(super) fn call(&mut self, callee: FunctionId, binding: &Let) -> Vec<Value<'c>> {
        let (call, effects) = (self.enter(callee, &binding.args), &self.unit.effects[callee]);
        // LLVM would make a loop of `1 + f n`, which hangs where the stack must overflow.
        let may_be_endless = effects.component == self.effects.component
            && !self.descents.iter().any(|&it| std::ptr::eq(it, binding));
        if may_be_endless && callee == self.id {
            call.set_tail_call_kind(LLVMTailCallKind::LLVMTailCallKindNoTail);
        } else if may_be_endless && self.unit.effort() == Effort::Full {
            // This stays even if the callee is inlined.
            self.call_intrinsic("llvm.sideeffect", &[], &[]);
        }
        let mut results =
            self.receive(&self.unit.functions[&callee].1.results, self.build.results(call));
        if effects.allocates {
            self.top = Some(results.remove(0));
        }
        if effects.has_flag {
            self.leave_unless(results.remove(0), false, |this| {
                let raised = this.unit.raises.of_function(callee);
                if this.handlers.is_empty()
                    && raised.meets(&this.effects.awaited)
                    && !this.unit.options.debug
                {
                    // The exception is already where our caller will look for it.
                    return this.give_back_failure();
                }
                let exception = this.build.load_once(
                    Kind::Pointer,
                    this.own(Own::Exception),
                    this.unit.alias(Memory::Control),
                );
                this.raise(exception, raised, None);
            });
        }
        results
    }

    /// Returns the callee's results as they come, if they have the form of ours. Within a cycle of
    /// tail calls they always do, and the call must reuse the frame.
    pub(super) fn tail_call(&mut self, callee: FunctionId, args: &[Atom]) -> bool {
        let (theirs, ours) = (&self.unit.effects[callee], self.effects);
        let is_alike = (theirs.allocates, theirs.has_flag) == (ours.allocates, ours.has_flag)
            && self.unit.functions[&callee].1.results == self.unit.functions[&self.id].1.results;
        let is_in_cycle = ours.tail_cycle.is_some() && ours.tail_cycle == theirs.tail_cycle;
        if !self.handlers.is_empty() || !is_alike || self.exit.is_some() && !is_in_cycle {
            return false;
        }
        let call = self.enter(callee, args);
        if is_in_cycle {
            call.set_tail_call_kind(LLVMTailCallKind::LLVMTailCallKindMustTail);
        }
        self.build.ret(call.try_as_basic_value().basic().as_slice());
        true
    }

    /// A tail call through a closure's code pointer. All such code has a gate's own effects.
    pub(super) fn enter_closure(&mut self, groups: u32, args: &[Atom]) {
        let (build, results) = (self.build, &self.program.functions[self.id].results);
        let convention = Convention::of_kinds(&self.program.kinds(args), results, self.effects);
        let field = build.offset(self.atom(args[0]), if groups == 1 { 0 } else { WORD as i64 });
        let code = build.offset(build.load(Kind::Pointer, field, None), -1);
        let ty = build
            .function_type(&convention.params.direct_kinds(), &convention.results.direct_kinds());
        let values = self.top.into_iter().chain(args.iter().map(|&arg| self.atom(arg))).collect();
        let call = build.call_as(ty, code, &self.send(&convention.params, values));
        call.set_call_convention(convention.id);
        call.set_tail_call_kind(LLVMTailCallKind::LLVMTailCallKindMustTail);
        build.ret(call.try_as_basic_value().basic().as_slice());
    }

    /// Runs C code that may allocate, and so needs to see the heap's top.
    pub(super) fn sharing_top<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let alias = self.unit.alias(Memory::Control);
        self.build.store(self.own(Own::HeapTop), self.top.expect("the function allocates"), alias);
        let result = work(self);
        self.top = Some(self.build.load(TOP, self.own(Own::HeapTop), alias));
        self.fresh.clear();
        result
    }

    fn c_value(&self, atom: Atom) -> Value<'c> {
        if self.program.kind(atom) == Kind::Int {
            self.convert(self.atom(atom), Kind::Int, Kind::Int64)
        } else {
            self.atom(atom)
        }
    }

    fn ml_value(&self, value: Value<'c>, kind: Kind) -> Value<'c> {
        if kind == Kind::Int { self.convert(value, Kind::Int64, Kind::Int) } else { value }
    }

    pub(super) fn call_c(&mut self, id: ExternalId, binding: &Let) -> Vec<Value<'c>> {
        let external = &self.program.externals[id];
        let (params, results) =
            (self.program.kinds(&binding.args), self.program.var_kinds(&binding.results));
        let args: Vec<_> = binding.args.iter().map(|&arg| self.c_value(arg)).collect();
        let function = || self.unit.external(external, &params, &results);
        let call = if external.switches_fibers() {
            let function = function();
            self.sharing_top(|this| this.switch_fibers(function, &args))
        } else if external.allocates {
            let entry = match external.raises {
                true => self.unit.stub_entry(&external.symbol, &params, &results),
                false => self.unit.collecting_entry(
                    function(),
                    (&params, &results),
                    external.needs_lock(),
                ),
            };
            self.sharing_top(|this| this.build.call(entry, &args))
        } else {
            self.build.call_c(function(), (&params, &results), &args)
        };
        self.build
            .results(call)
            .into_iter()
            .zip(results)
            .map(|(value, kind)| self.ml_value(value, kind))
            .collect()
    }

    /// The switch finds its caller's frame by itself, so no other frame may stand between them.
    fn switch_fibers(&self, switch: FunctionValue<'c>, args: &[Value<'c>]) -> CallSiteValue<'c> {
        let (unit, build) = (self.unit, self.build);
        Collects::InC.mark(build.context, switch);
        let call = build.call(switch, args);
        if unit.program.has_threads() {
            build.call(unit.runtime(Runtime::ARRIVE), &[]);
        }
        call
    }

    pub(super) fn access_c_array(&mut self, id: ExternalId, binding: &Let) -> Vec<Value<'c>> {
        let kind = self
            .program
            .kind(binding.args.get(1).copied().unwrap_or_else(|| Atom::Var(binding.results[0])));
        let array = self.unit.variable(&self.program.externals[id].symbol);
        if binding.args.is_empty() {
            return vec![array];
        }
        let address = self.build.step(array, self.c_value(binding.args[0]), kind.size());
        if let Some(&value) = binding.args.get(1) {
            self.build.store(address, self.c_value(value), None);
            return Vec::new();
        }
        vec![self.ml_value(self.build.load(kind, address, None), kind)]
    }
}

//! The control flow of one function. A join or a loop is a basic block with phis, one of which is
//! the heap's top if the function allocates.
//!
//! ```text
//! loop again (i = 0)                   again:
//!   let $1 = i + 1 in          =>        %i = phi [0, %entry], [%1, %again]
//!   jump again $1                        %1 = add %i, 2
//!                                        br %again
//! ```

use super::aliases::Memory;
use super::builder::{Builder, Landing, Value};
use super::convention::TOP;
use super::effects::Effects;
use super::module::{Unit, is_too_large};
use super::parts::Effort;
use super::profile::Weights;
use super::runtime::Runtime;
use super::target::VectorSet;
use super::threads::Own;
use crate::ir::*;
use inkwell::values::{BasicValue, FunctionValue};
use inkwell::{AtomicOrdering, IntPredicate};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Emitter<'a, 'c> {
    pub unit: &'a Unit<'a, 'c>,
    pub build: &'a Builder<'c>,
    pub program: &'a Program,
    pub id: FunctionId,
    pub effects: &'a Effects,
    /// Whether LLVM's optimiser will work on the function.
    pub is_optimised: bool,
    /// What it may use beyond the instructions of the target's least processor.
    pub vector_set: Option<VectorSet>,
    pub definitions: FxHashMap<Var, &'a Let>,
    /// The recursive calls that are known to end.
    pub descents: Vec<&'a Let>,
    pub weights: Weights<'a>,
    values: FxHashMap<Var, Value<'c>>,
    pub labels: FxHashMap<Label, Landing<'c>>,

    /// The innermost handler last, each with what it, those around it and those of callers catch.
    pub handlers: Vec<(Label, ExceptionSet)>,
    /// The heap's top, in a function that allocates.
    pub top: Option<Value<'c>>,
    /// Bytes above the top that are taken already, for the allocations that follow.
    pub reserved: u64,
    /// Objects made since the last point where a collection could happen, which need no barrier.
    pub fresh: FxHashSet<Var>,
    pub loop_depth: u32,
    /// The one block that returns, where LLVM would not merge the returns of several values itself.
    pub exit: Option<Landing<'c>>,
    pub callers_position: Option<Value<'c>>,
    pub trace_depth: Option<Value<'c>>,
    /// The exceptions that handlers received. Raising one again keeps its first position.
    received: FxHashSet<Atom>,
}

pub fn define(unit: &Unit, id: FunctionId) {
    match unit.program.functions[id].role {
        Role::Lanes(lanes) => super::lanes::define(unit, id, lanes),
        // Its entry defines it.
        Role::InLanes => {}
        Role::Vectors(_) => super::vector_loops::define(unit, id),
        _ => define_as(unit, id, unit.functions[&id].0, None),
    }
}

pub fn define_as<'c>(
    unit: &Unit<'_, 'c>,
    id: FunctionId,
    value: FunctionValue<'c>,
    vector_set: Option<VectorSet>,
) {
    let (function, (_, convention)) = (&unit.program.functions[id], &unit.functions[&id]);
    unit.build.raw.position_at_end(unit.build.context.append_basic_block(value, ""));
    unit.debug.iter().for_each(|debug| debug.enter_function(&unit.build, value, function));
    if let Some(counts) = unit.program.counts.get(&id) {
        unit.build.note_entries(value, counts[0]);
    }
    let mut emitter = Emitter { vector_set, ..Emitter::new(unit, id) };
    let params = emitter.receive(&convention.params, value.get_params());
    emitter.arrive(&function.params, params);
    emitter.receive_position();
    emitter.receive_trace_depth();
    let returned = convention.results.direct_kinds();
    if unit.effort() != Effort::Full && returned.len() > 1 {
        emitter.exit = Some(unit.build.new_landing(&returned));
    }
    if emitter.effects.tests_stack {
        let limit = unit.build.load(Kind::Pointer, emitter.own(Own::StackLimit), None);
        let has_room = unit.build.compare(
            IntPredicate::UGE,
            emitter.intrinsic("llvm.stacksave", &[unit.build.ty(Kind::Pointer)], &[]),
            limit,
        );
        emitter.check(has_room, Program::STACK_OVERFLOW, None);
    }
    emitter.block(&function.body);
    if let Some(exit) = &emitter.exit {
        unit.build.ret(&unit.build.land(exit));
    }
}

impl<'a, 'c> Emitter<'a, 'c> {
    pub fn new(unit: &'a Unit<'a, 'c>, id: FunctionId) -> Self {
        let function = &unit.program.functions[id];
        let (values, labels, handlers, fresh) = Default::default();
        Self {
            unit,
            build: &unit.build,
            program: unit.program,
            id,
            effects: &unit.effects[id],
            is_optimised: unit.options.level > 0 && !is_too_large(function),
            vector_set: None,
            definitions: function.body.definitions(),
            descents: unit.program.descents(id),
            weights: Weights::new(unit.program, id),
            values,
            labels,
            handlers,
            top: None,
            reserved: 0,
            fresh,
            loop_depth: 0,
            exit: None,
            callers_position: None,
            trace_depth: None,
            received: FxHashSet::default(),
        }
    }

    pub fn atom(&self, atom: Atom) -> Value<'c> {
        atom.var().map_or_else(|| self.unit.constant(atom), |var| self.values[&var])
    }

    /// The heap's top, if this function has one, and then the values of `atoms`.
    fn after_top(&self, atoms: &[Atom]) -> Vec<Value<'c>> {
        self.top.into_iter().chain(atoms.iter().map(|&atom| self.atom(atom))).collect()
    }

    pub fn bind(&mut self, vars: &[Var], values: &[Value<'c>]) {
        for (&var, &value) in vars.iter().zip(values) {
            self.values.insert(var, value);
            let variable = &self.program.variables[var];
            if self.unit.is_whole() && !variable.name.is_empty() && value.get_name().is_empty() {
                value.set_name(&variable.name);
            }
        }
    }

    /// Binds what [`Self::after_top`] gave.
    fn arrive(&mut self, params: &[Var], mut values: Vec<Value<'c>>) {
        self.top = self.effects.allocates.then(|| values.remove(0));
        self.fresh.clear();
        self.bind(params, &values);
    }

    fn new_landing(&mut self, label: Label, params: &[Var]) -> Landing<'c> {
        let kinds: Vec<_> =
            self.top.map(|_| TOP).into_iter().chain(self.program.var_kinds(params)).collect();
        let landing = self.build.new_landing(&kinds);
        self.labels.insert(label, landing.clone());
        landing
    }

    fn block(&mut self, block: &'a Block) {
        let outer = self.unit.debug.as_ref().map(|debug| (debug, debug.scope()));
        self.statements(block);
        outer.into_iter().for_each(|(debug, scope)| debug.return_to(scope));
    }

    fn statements(&mut self, block: &'a Block) {
        for (index, statement) in block.statements.iter().enumerate() {
            match statement {
                Statement::Join(join) => {
                    let landing = self.new_landing(join.label, &join.params);

                    let outer = self.handlers.len();
                    if let Some(catches) = &join.catches {
                        self.handlers.push((join.label, catches.union(self.wanted())));
                        self.received.insert(Atom::Var(join.params[0]));
                    }
                    self.block(&join.body);
                    self.handlers.truncate(outer);
                    self.arrive(&join.params, self.build.land(&landing));
                }
                Statement::Let(Let { op: Op::Watch(watched), args, span, .. }) => {
                    let debug = self.unit.debug.as_ref().expect("only -g watches");
                    let shown = watched.map(|id| &self.program.watched[id]);
                    let shown = shown.map(|it| (it, &self.program.appearances[it.appearance]));
                    let values: Vec<_> = args.iter().map(|&arg| self.atom(arg)).collect();
                    debug.watch(self.build, shown, &values, *span);
                }
                Statement::Let(binding) => {
                    self.unit.debug.iter().for_each(|debug| debug.locate(self.build, binding.span));
                    if self.trace_operation(binding) {
                        continue;
                    }
                    let rest = &block.statements[index + 1..];
                    if let Op::Enter(groups) = binding.op {
                        return self.enter_closure(groups, &binding.args);
                    }
                    if let Op::Call(callee) = binding.op {
                        self.send_position(callee, binding.span);
                        let is_last = rest.is_empty() && block.tail_let().is_some();
                        if is_last && self.tail_call(callee, &binding.args) {
                            return;
                        }
                    }
                    let values = self.operation(binding, rest);
                    self.bind(&binding.results, &values);
                }
            }
        }
        self.end(&block.end);
    }

    pub fn operation(&mut self, binding: &Let, rest: &[Statement]) -> Vec<Value<'c>> {
        let args: Vec<_> = binding.args.iter().map(|&arg| self.atom(arg)).collect();
        if let Some(results) = self.vector_operation(binding, &args) {
            return results;
        }
        let kind = || self.program.kind(binding.args[0]);
        let value = match binding.op {
            Op::Vector(Vector::HasMasks) => self.has_masks(),
            Op::Vector(_) => self.has_vectors(),
            Op::Arithmetic(operator) if self.is_slow_division(binding) => {
                self.divide(operator, binding, &args)
            }
            Op::Arithmetic(operator) => self.arithmetic(operator, kind(), &args),
            Op::Compare(comparison) => self.compare(comparison, kind(), args[0], args[1]),
            Op::Convert(to) => self.convert(args[0], kind(), to),
            Op::Bits(kind) => self.reinterpret(args[0], kind),
            Op::SwapBytes => self.intrinsic("llvm.bswap", &[self.build.ty(Kind::Int64)], &args),
            Op::IsImmediate => self.is_immediate(args[0]),
            Op::Entry(function) => self.build.address(self.unit.entry_from_c(function)),
            Op::Select => {
                let chosen = self.build.select(args[0], args[1], args[2]);
                self.note_predictability(binding.args[0], chosen.as_instruction_value());
                chosen
            }
            Op::Unpredictable | Op::Hidden(_) => args[0],
            Op::Usually(outcome) => self.expect(args[0], outcome),
            Op::Opaque => self.opaque(args[0], kind()),
            Op::IsPollRequested => self.is_poll_requested(),
            Op::Fence => return self.fence(AtomicOrdering::Acquire),
            Op::KeepFrame => return Vec::new(),
            Op::Prefetch => return self.prefetch(args[0]),
            Op::Check(exception) => {
                self.check(args[0], exception, Some(binding.span));
                return Vec::new();
            }

            Op::Call(callee) => return self.call(callee, binding),
            Op::External(external) => return self.call_c(external, binding),
            Op::ExternalElement(array) => return self.access_c_array(array, binding),
            Op::Closure(..) | Op::Apply(_) | Op::ResumesLast => {
                unreachable!("closures have been converted")
            }
            _ => return self.memory_operation(binding, &args, rest).into_iter().collect(),
        };
        vec![value]
    }

    fn end(&mut self, end: &'a End) {
        self.unit.debug.iter().for_each(|debug| debug.end_prologue(self.build));
        match end {
            End::Return(values) => {
                self.give_back(values.iter().map(|&value| self.atom(value)).collect(), false)
            }
            End::Jump(label, values) => {
                self.build.jump(&self.labels[label], &self.after_top(values))
            }
            &End::Raise(exception, span) => {
                self.unit.debug.iter().for_each(|debug| debug.locate(self.build, span));
                let set = self.unit.raises.of_value(self.program, exception);
                let has_position = self.unit.options.debug && !self.received.contains(&exception);
                self.trace_raise(self.atom(exception), span.site);
                self.raise(self.atom(exception), &set, has_position.then_some(span));
            }
            End::Unreachable => self.build.unreachable(),
            End::Loop(repeat) => {
                let place = self.program.remarks.place_of(repeat.label);
                self.unit.debug.iter().for_each(|debug| debug.enter_loop(self.build, place));
                let initial = self.after_top(&repeat.initial);
                let landing = self.build.new_landing_of(initial.iter().map(Value::get_type));
                self.labels.insert(repeat.label, landing.clone());
                self.build.jump(&landing, &initial);
                self.arrive(&repeat.params, self.build.land(&landing));
                self.loop_depth += 1;
                self.block(&repeat.body);
                self.loop_depth -= 1;
            }
            End::Switch(switch) => {
                let top = self.top;
                for (case, target) in self.branch_to_cases(switch) {
                    self.build.resume(target);
                    self.top = top;
                    self.fresh.clear();
                    self.block(case);
                }
            }
        }
    }

    pub fn definition(&self, atom: Atom) -> Option<&'a Let> {
        self.definitions.get(&atom.var()?).copied()
    }

    /// The load is volatile, since a signal may set the flag between any two instructions.
    fn is_poll_requested(&self) -> Value<'c> {
        let (build, alias) = (self.build, self.unit.alias(Memory::Control));
        let flag = build.load_once(Kind::Int32, self.unit.variable(Runtime::POLL_REQUESTED), alias);
        let is_set = build.compare(IntPredicate::NE, flag, build.constant(Kind::Int32, 0));
        self.expect(is_set, false)
    }

    fn expect(&self, condition: Value<'c>, outcome: bool) -> Value<'c> {
        let outcome = self.build.constant(Kind::Bool, outcome.into());
        self.intrinsic("llvm.expect", &[self.build.ty(Kind::Bool)], &[condition, outcome])
    }
}

//! `let`, and the instances of what it binds.
//!
//! A function gets an instance for each type that it is used at. Any other polymorphic value, and
//! any value of the library, leaves a hole where it is defined, which is filled as uses appear.
//! Its effects happen once however many instances there are: a later instance either replays the
//! first one's decisions, or is converted from the first one.

use super::derive::Derived;
use super::ground::Ground;
use super::matching::pattern_variables;
use super::scope::{FrameId, Meaning};
use super::tail_mod_cons::Round;
use super::{Job, Lowerer, jump};
use crate::ir::{self, Arithmetic, Atom, Atoms, Build, Groups, Kind, Label, Op, Shape, ShapeId};
use crate::typing::tree::{Binding, Expr, ExprKind, Statement, VariableId};
use crate::typing::types::Type;
use index_vec::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

index_vec::define_index_type! { pub struct HoleId = u32; }

#[derive(Default)]
pub struct Instances<'a> {
    functions: FxHashMap<(FrameId, VariableId, Ground, Round), (ir::FunctionId, Groups)>,
    holes: IndexVec<HoleId, Hole<'a>>,
    /// Holes that the program must run even if it uses none of their variables.
    compulsory: Vec<HoleId>,
    /// The hole whose own code, outside any function or effect, is being lowered.
    replay: Option<HoleId>,
    stamp_counter: Option<(Atom, ShapeId)>,
    /// How many instances the holes have in all.
    pub value_count: usize,
}

struct Hole<'a> {
    statement: &'a Statement,
    frame: FrameId,
    /// Names the empty join that holds the place.
    label: Label,
    instances: indexmap::IndexMap<Vec<Ground>, FrameId>,
    code: Vec<ir::Statement>,
    /// Where the first instance keeps each condition that it tests.
    decisions: FxHashMap<*const Expr, (Atom, ShapeId)>,
}

impl<'a> Lowerer<'a> {
    /// Whether a binding is a function whose closure can be made anew at each mention.
    pub(super) fn is_function(&self, binding: &Binding) -> bool {
        matches!(binding.value.kind, ExprKind::Function(_))
            && binding.variable().is_some_and(|it| !self.identities.functions.contains(&it))
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        let is_generic = statement.bindings().iter().any(|binding| !binding.generics.is_empty());
        if self.bind_without_running(statement) {
            return;
        }
        if is_generic {
            let hole = self.leave_hole(statement);
            self.instances.compulsory.push(hole);
        } else {
            self.run(statement);
        }
    }

    pub(super) fn library_statement(&mut self, statement: &'a Statement) {
        if statement.bindings().iter().all(|binding| pattern_variables(&binding.pattern).is_empty())
        {
            self.statement(statement);
        } else if !self.bind_without_running(statement) {
            self.leave_hole(statement);
        }
    }

    /// Binds functions and aliases, which need no code here.
    fn bind_without_running(&mut self, statement: &'a Statement) -> bool {
        match (statement, statement.bindings()) {
            (_, []) => return false,
            (_, all) if all.iter().all(|binding| self.is_function(binding)) => {
                all.iter().for_each(|binding| self.bind_function(binding))
            }
            (Statement::Let(binding), _) => {
                let is_alias = match &binding.value.kind {
                    ExprKind::External(_) => true,
                    ExprKind::Variable(_) => {
                        !binding.generics.is_empty() || self.is_library(binding.span)
                    }
                    _ => false,
                };
                let Some(variable) = binding.variable().filter(|_| is_alias) else {
                    return false;
                };
                self.frames.bind(self.frame, variable, Meaning::Alias(binding));
            }
            _ => return false,
        }
        true
    }

    pub(super) fn bind_function(&mut self, binding: &'a Binding) {
        binding
            .variable()
            .into_iter()
            .for_each(|it| self.frames.bind(self.frame, it, Meaning::Function(binding)));
    }

    fn run(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Eval(_) if self.is_replaying() => {}
            Statement::Eval(expr) => _ = self.outside_replay(|this| this.evaluate(expr)),
            Statement::Let(binding) => {
                let value = self.evaluate(&binding.value);
                self.at(binding.span, |this| {
                    this.bind_pattern(&binding.pattern, value, binding.span)
                });
            }
            Statement::LetRec(bindings) => self.recursive_values(bindings),
            &Statement::LocalException(exception) => {
                let new_counter = || self.program.new_global("stamps".into(), Kind::Int, true);
                let (counter, shape) =
                    *self.instances.stamp_counter.get_or_insert_with(new_counter);
                let last = self.load_all(shape, counter)[0];
                let stamp = self.arithmetic(Arithmetic::Add, last, Atom::int(1));
                self.store(shape, 0, counter, &[stamp]);
                self.frames.bind_stamp(self.frame, exception, stamp);
            }
        }
    }

    pub(super) fn variable(&mut self, variable: VariableId, ty: Ground) -> Atoms {
        self.variable_for(variable, ty, Round::First)
    }

    pub(super) fn variable_for(&mut self, variable: VariableId, ty: Ground, round: Round) -> Atoms {
        let (frame, meaning) = self.frames.find(self.frame, variable);
        match meaning {
            Meaning::Value(value) => value,
            Meaning::Cell(cell, shape) => self.load_all(shape, cell),
            Meaning::Alias(binding) => {
                let instance = self.frame_for_use(frame, binding, variable, ty);
                self.in_frame(instance, |this| this.evaluate(&binding.value))
            }
            Meaning::Function(binding) => {
                let (function, groups) =
                    self.function_instance(frame, binding, variable, ty, round);
                smallvec![self.value(Op::Closure(function, groups), &[], Kind::Pointer)]
            }
            Meaning::Hole(_) if self.must_give_up() => self.fillers(ty),
            Meaning::Hole(hole) => self.value_instance(hole, variable, ty),
        }
    }

    /// A frame in which the generics of `binding` are those that give its variable the type `ty`.
    fn frame_for_use(
        &mut self,
        parent: FrameId,
        binding: &Binding,
        variable: VariableId,
        ty: Ground,
    ) -> FrameId {
        let values = self.grounds.solve(self.source.variables[variable].ty, ty, &binding.generics);
        self.instance_frame(parent, &binding.generics, &values)
    }

    fn function_instance(
        &mut self,
        frame: FrameId,
        binding: &'a Binding,
        variable: VariableId,
        ty: Ground,
        round: Round,
    ) -> (ir::FunctionId, Groups) {
        if let Some(function) = self.instances.functions.get(&(frame, variable, ty, round)) {
            return function.clone();
        }
        let instance = self.frame_for_use(frame, binding, variable, ty);
        let name = self.source.variables[variable].name.clone();
        let function = self.in_frame(instance, |this| this.declare_function(name, &binding.value));
        self.jobs.push_back(Job::Source(function.0, instance, &binding.value, round));
        self.instances.functions.insert((frame, variable, ty, round), function.clone());
        function
    }

    /// A value that took effects to compute has one instance, which other uses convert.
    fn value_instance(&mut self, id: HoleId, variable: VariableId, ty: Ground) -> Atoms {
        let (hole, scheme) = (&self.instances.holes[id], self.source.variables[variable].ty);
        let group = hole.statement.bindings();
        let values = match hole.instances.first() {
            Some((first, _)) if group.iter().any(|binding| binding.is_expansive) => first.clone(),
            _ => self.grounds.solve(scheme, ty, &group[0].generics),
        };
        let instance = self.fill(id, values);
        self.in_frame(instance, |this| {
            let actual = this.ground(scheme);
            let value = this.variable(variable, actual);
            this.coerce(actual, ty, value)
        })
    }

    pub(super) fn coerce(&mut self, from: Ground, to: Ground, value: Atoms) -> Atoms {
        if from == to { value } else { self.call_derived(Derived::Coerce(from, to), &value) }
    }

    pub(super) fn instance_frame(
        &mut self,
        parent: FrameId,
        generics: &[Type],
        values: &[Ground],
    ) -> FrameId {
        let mut environment = self.frames.environment(parent);
        if !generics.is_empty() {
            environment = self.grounds.with_variables(Some(environment), generics, values);
        }
        self.frames.push(Some(parent), environment)
    }

    fn leave_hole(&mut self, statement: &'a Statement) -> HoleId {
        let label = self.program.new_label();
        let join = ir::Join { label, params: smallvec![], body: jump(label).into(), catches: None };
        self.cursor.statements.push(ir::Statement::Join(join));
        let (instances, code, decisions) = Default::default();
        let id = self.instances.holes.push(Hole {
            statement,
            frame: self.frame,
            label,
            instances,
            code,
            decisions,
        });
        for variable in
            statement.bindings().iter().flat_map(|binding| pattern_variables(&binding.pattern))
        {
            self.frames.bind(self.frame, variable, Meaning::Hole(id));
        }
        id
    }

    /// The frame in which a hole's variables have their values for these types.
    fn fill(&mut self, id: HoleId, values: Vec<Ground>) -> FrameId {
        let Hole { statement, frame, instances, .. } = &self.instances.holes[id];
        if let Some(&instance) = instances.get(&values) {
            return instance;
        }
        let (statement, frame) = (*statement, *frame);
        let instance = self.instance_frame(frame, &statement.bindings()[0].generics, &values);
        self.instances.holes[id].instances.insert(values, instance);
        self.instances.value_count += 1;
        let can_repeat =
            statement.bindings().iter().all(|it| !it.is_expansive && !it.generics.is_empty());
        let outer = std::mem::replace(&mut self.instances.replay, can_repeat.then_some(id));
        let (code, ()) = self.aside(|this| this.in_frame(instance, |this| this.run(statement)));
        self.instances.replay = outer;
        self.instances.holes[id].code.extend(code);
        instance
    }

    /// Runs one binding for its effects, if there is one that nothing has used.
    pub(super) fn run_an_unused_binding(&mut self) -> bool {
        let Some(id) = self.instances.compulsory.pop() else { return false };
        if self.instances.holes[id].instances.is_empty() {
            self.fill(id, Vec::new());
        }
        true
    }

    fn is_replaying(&self) -> bool {
        self.instances.replay.is_some_and(|id| self.instances.holes[id].instances.len() > 1)
    }

    pub(super) fn outside_replay<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.instances.replay.take();
        let result = work(self);
        self.instances.replay = outer;
        result
    }

    /// The value of a condition inside a polymorphic value, which only the first instance computes.
    pub(super) fn shared_decision(&mut self, condition: &'a Expr) -> Option<Atom> {
        let id = self.instances.replay?;
        if let Some(&(cell, shape)) =
            self.instances.holes[id].decisions.get(&std::ptr::from_ref(condition))
        {
            return Some(self.load_all(shape, cell)[0]);
        }
        let shape = self.program.shapes.push(Shape::new("decision".into(), 0, &[Kind::Bool], true));
        let (allocation, cell) = self.aside(|this| this.new_block(shape, &[Atom::bool(false)]));
        let hole = &mut self.instances.holes[id];
        hole.code.extend(allocation);
        hole.decisions.insert(condition, (cell, shape));
        let decision = self.outside_replay(|this| this.evaluate(condition));
        self.store(shape, 0, cell, &decision);
        Some(decision[0])
    }

    /// Puts the code of each hole's instances where the hole is.
    pub(super) fn fill_holes(&mut self) {
        let holes = std::mem::take(&mut self.instances.holes);
        let mut code = holes.into_iter().map(|hole| (hole.label, hole.code)).collect();
        self.program
            .functions
            .iter_mut()
            .for_each(|function| splice(&mut function.body, &mut code));
    }
}

fn splice(block: &mut ir::Block, code: &mut FxHashMap<Label, Vec<ir::Statement>>) {
    block.each_block_mut(&mut |block| {
        for statement in std::mem::take(&mut block.statements) {
            if let ir::Statement::Join(join) = &statement
                && let Some(statements) = code.remove(&join.label)
            {
                let mut filling = ir::Block { statements, end: ir::End::Unreachable };
                splice(&mut filling, code);
                block.statements.extend(filling.statements);
            } else {
                block.statements.push(statement);
            }
        }
    });
}

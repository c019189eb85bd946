//! Closure conversion. A closure becomes a block whose tag names its function and whose fields are
//! what it captured. Flow analysis shows which closures can reach each application, so that becomes
//! a call of a function that switches on the tag and calls each of them directly.
//!
//! ```text
//! let f = closure add [n] in        let f = new add {n} in
//! ..                          =>    ..
//! apply g x                         apply (g, x)
//!                                   where apply (g, x) = match tag g with
//!                                                        | 0 -> add (g.0, x) | 1 -> succ (x)
//! ```
//!
//! In a large class, and in an open world, closures hold code pointers instead: see [`code`].

mod code;

use super::Options;
use super::analysis::flow::{Class, Flow};
use crate::ir::*;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// With more callees than this, a dispatcher only jumps to them.
const MOST_INLINED_CALLEES: usize = 4;
/// A class with more functions than this calls through code pointers, since each way of applying it
/// would need a case for each of them.
const MOST_SWITCHED_CALLEES: usize = 64;

/// A function, and the groups of arguments that it still waits for.
type Member = (FunctionId, Groups);

/// A class, the groups that it is applied to, and the kinds of their atoms and of the results.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Application(Class, Groups, Kinds, Kinds);

struct Converter<'a> {
    builder: Builder<'a>,
    flow: Flow,
    members: FxHashMap<Class, IndexMap<Member, ShapeId>>,
    dispatchers: IndexMap<Application, FunctionId>,
    /// The classes that call through code pointers.
    coded: FxHashSet<Class>,
    code: code::Code,
    /// The function that answers [`Op::ResumesLast`] for each class.
    resumption_tests: IndexMap<Class, FunctionId>,
}

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let coded = match program.open_world {
        true => FxHashSet::from_iter([flow.outside()]),
        false => large_classes(program, &graph, &mut flow),
    };
    let builder = Builder::new(program, program.functions[Program::MAIN].span);
    let (members, dispatchers, code, resumption_tests) = Default::default();
    let mut converter =
        Converter { builder, flow, members, dispatchers, coded, code, resumption_tests };
    for &id in &graph.statics {
        if let Static::Closure(function, awaited, captured) =
            converter.builder.program.statics[id].clone()
        {
            let class = converter.class(Atom::Static(id));
            let (shape, fields) = converter.closure(class, (function, awaited), &captured);
            converter.builder.program.statics[id] =
                Static::Block(shape, fields.into_iter().map(Some).collect());
        }
    }
    for id in graph.functions() {
        let mut body = std::mem::take(&mut converter.builder.program.functions[id].body);
        body.each_block_mut(&mut |block| converter.convert_block(block));
        converter.builder.program.functions[id].body = body;
    }
    // Partial application adds members to other classes, whose dispatchers must then be rewritten.
    let mut written = Vec::new();
    while let Some(stale) = converter.stale_dispatchers(&mut written) {
        stale.into_iter().for_each(|index| converter.define_dispatcher(index));
    }
    for (class, id) in std::mem::take(&mut converter.resumption_tests) {
        converter.define_resumption_test(class, id);
    }
}

fn large_classes(program: &Program, graph: &CallGraph, flow: &mut Flow) -> FxHashSet<Class> {
    let mut members = FxHashSet::default();
    for &id in &graph.statics {
        if let Static::Closure(function, awaited, _) = &program.statics[id] {
            members.insert((flow.class(Atom::Static(id)), function, awaited));
        }
    }
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |binding| {
            if let Op::Closure(function, awaited) = &binding.op {
                members.insert((flow.class(Atom::Var(binding.results[0])), function, awaited));
            }
        });
    }
    let counts = members.into_iter().filter_map(|(class, ..)| class).counts();
    let large = counts.into_iter().filter(|&(_, count)| count > MOST_SWITCHED_CALLEES);
    large.map(|(class, _)| class).collect()
}

impl Build for Converter<'_> {
    fn program(&mut self) -> &mut Program {
        self.builder.program
    }

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.builder.cursor
    }
}

impl Converter<'_> {
    /// In an open world, any closure may meet any other.
    fn class(&mut self, closure: Atom) -> Class {
        match self.flow.class(closure) {
            Some(class) if !self.builder.program.open_world => class,
            // A filler is applied only in code that never runs, so any class will do.
            _ => self.flow.outside(),
        }
    }

    /// The shape and the fields of a closure.
    fn closure(&mut self, class: Class, member: Member, captured: &[Atom]) -> (ShapeId, Atoms) {
        match self.coded.contains(&class) {
            true => self.with_code(class, member, captured),
            false => (self.shape(class, member), captured.into()),
        }
    }

    fn new_closure(&mut self, class: Class, member: Member, captured: &[Atom]) -> Atom {
        let (shape, fields) = self.closure(class, member, captured);
        self.builder.new_block(shape, &fields)
    }

    fn shape(&mut self, class: Class, member: Member) -> ShapeId {
        let (members, program) =
            (self.members.entry(class).or_default(), &mut *self.builder.program);
        let tag = members.len() as u32;
        *members.entry(member).or_insert_with_key(|(id, awaited)| {
            let function = &program.functions[*id];
            let captured =
                program.var_kinds(&function.params[..function.params.len() - atom_count(awaited)]);
            let shape = Shape::new(function.name.clone(), tag, &captured, false);
            program.shapes.push(Shape { format: Format::Closure, ..shape })
        })
    }

    fn dispatcher(&mut self, application: Application) -> FunctionId {
        let declare = |Application(_, _, params, results): &Application| {
            self.builder.declare("apply".into(), params, results)
        };
        *self.dispatchers.entry(application).or_insert_with_key(declare)
    }

    fn convert_block(&mut self, block: &mut Block) {
        for mut statement in std::mem::take(&mut block.statements) {
            if let Statement::Let(binding) = &mut statement {
                self.convert(binding);
            }
            block.statements.append(&mut self.builder.cursor.statements);
            block.statements.push(statement);
        }
    }

    fn convert(&mut self, binding: &mut Let) {
        match binding.op.clone() {
            Op::Closure(function, awaited) => {
                let class = self.class(Atom::Var(binding.results[0]));
                let (shape, fields) = self.closure(class, (function, awaited), &binding.args);
                (binding.op, binding.args) = (Op::New(shape, Placement::Heap), fields);
            }
            Op::Apply(groups) => {
                let (class, program) = (self.class(binding.args[0]), &self.builder.program);
                let (params, results) =
                    (program.kinds(&binding.args), program.var_kinds(&binding.results));
                binding.op = Op::Call(self.dispatcher(Application(class, groups, params, results)));
            }
            Op::ResumesLast => {
                let class = self.class(binding.args[0]);
                let declare =
                    || self.builder.declare("resumes_last".into(), &[Kind::Pointer], &[Kind::Bool]);
                binding.op = Op::Call(*self.resumption_tests.entry(class).or_insert_with(declare));
            }
            _ => {}
        }
    }

    /// The tag of a closure that holds a code pointer tells nothing, so the answer for it is no.
    fn define_resumption_test(&mut self, class: Class, id: FunctionId) {
        let answer = |answer| Block::from(End::Return(smallvec::smallvec![Atom::bool(answer)]));
        let members = self.members.get(&class).filter(|_| !self.coded.contains(&class));
        let functions = &self.builder.program.functions;
        let cases = (0..)
            .zip(members.into_iter().flat_map(IndexMap::keys))
            .filter(|(_, (function, awaited))| {
                functions[*function].resumes_last && awaited.len() == 1
            })
            .map(|(tag, _)| (tag, answer(true)))
            .collect();
        self.builder.define(id, |builder, params| {
            End::switch(
                builder.value(Op::Tag(Kind::Int32), params, Kind::Int32),
                cases,
                answer(false),
            )
        });
    }

    /// The dispatchers whose classes have more members than `written` records, which it then does.
    fn stale_dispatchers(&self, written: &mut Vec<usize>) -> Option<Vec<usize>> {
        let counts: Vec<_> = self
            .dispatchers
            .keys()
            .map(|Application(class, ..)| self.members.get(class).map_or(0, IndexMap::len))
            .collect();
        let stale: Vec<_> =
            (0..counts.len()).filter(|&index| written.get(index) != Some(&counts[index])).collect();
        *written = counts;
        (!stale.is_empty()).then_some(stale)
    }

    fn define_dispatcher(&mut self, index: usize) {
        let (application, &id) = self.dispatchers.get_index(index).expect("it was listed");
        let (application, params) =
            (application.clone(), atoms(&self.builder.program.functions[id].params));
        let Application(class, given, kinds, results) = &application;
        if self.coded.contains(class) {
            return self.define_gate(id, &application);
        }
        let fits = |(_, ((function, awaited), _)): &(i64, (Member, ShapeId))| {
            self.builder.program.can_apply(*function, awaited, given, &kinds[1..], results)
        };
        let members: Vec<_> =
            (0..).zip(self.members.get(class).cloned().unwrap_or_default()).filter(fits).collect();
        if members.len() > MOST_INLINED_CALLEES {
            self.builder.program.functions[id].role = Role::Dispatcher;
        }
        let cases = members.into_iter().map(|(tag, (member, shape))| {
            (tag, self.block(|this| End::Return(this.enter(&application, member, shape, &params))))
        });
        let cases = cases.collect();
        self.define(id, |this, _| {
            let tag = this.value(Op::Tag(Kind::Int32), &params[..1], Kind::Int32);
            End::switch(tag, cases, Block::default())
        });
    }

    /// Applies one member of a class: a longer closure, a call, or a call and an application.
    fn enter(
        &mut self,
        Application(class, given, _, results): &Application,
        (function, awaited): Member,
        shape: ShapeId,
        params: &[Atom],
    ) -> Atoms {
        let shared = given.len().min(awaited.len());
        let (now, later) = params[1..].split_at(atom_count(&given[..shared]));
        let mut args = self.builder.load_all(shape, params[0]);
        args.extend_from_slice(now);
        let next = self.flow.after(*class, shared);
        if shared < awaited.len() {
            let member = (function, awaited[shared..].into());
            return smallvec::smallvec![self.new_closure(next, member, &args)];
        }
        let mut values = self.builder.call(function, &args);
        if shared == given.len() {
            return values;
        }
        values.extend_from_slice(later);
        let dispatcher = self.dispatcher(Application(
            next,
            given[shared..].into(),
            self.builder.program.kinds(&values),
            results.clone(),
        ));
        self.builder.call(dispatcher, &values)
    }
}

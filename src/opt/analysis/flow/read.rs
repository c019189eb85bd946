//! Reads a whole program, and merges the classes of the two ends of each flow in it.

use super::{Class, Flow, Form, Part, Place};
use crate::ir::*;
use smallvec::smallvec;

impl Flow {
    pub fn new(program: &Program, graph: &CallGraph) -> Self {
        let mut flow = Self::default();
        let outside = flow.place(Place::Outside);
        let parts = [Part::Slots, Part::Argument(0), Part::Result(0)];
        flow.children[outside].extend(parts.map(|part| (part, outside)));
        flow.forms.insert(outside, Form::Various);
        flow.seen_by_c.insert(outside);
        for &id in &graph.statics {
            let class = flow.place(Place::Static(id));
            flow.object_in(program, class, id);
        }
        let exception = flow.place(Place::Exception);
        flow.receive(program, exception, Atom::Var(program.functions[Program::UNCAUGHT].params[0]));
        if program.open_world {
            flow.merge(exception, outside);
        }
        if let Some(callback) = program.callback {
            flow.admit_stubs(program, callback);
        }
        if program.callback.is_some() || program.phrase.is_some() {
            flow.expose_extensions(program);
        }
        for id in graph.functions() {
            program.functions[id].body.each_block(&mut |block| flow.block(program, id, block));
        }
        flow
    }

    /// Stubs may call back with any value that they have seen.
    fn admit_stubs(&mut self, program: &Program, callback: FunctionId) {
        let params = program.functions[callback].params.iter().map(|&param| Place::Var(param));
        let outside = self.place(Place::Outside);
        for place in params.chain([Place::Result(callback, 0), Place::Exception]) {
            let class = self.place(place);
            self.merge(outside, class);
        }
    }

    /// Stubs and other phrases may make or read any exception.
    fn expose_extensions(&mut self, program: &Program) {
        let outside = self.outside();
        let shapes = program.shapes.iter_enumerated();
        for (id, shape) in shapes.filter(|(_, shape)| shape.format == Format::Extension) {
            for index in 0..shape.fields.len() as u32 {
                let field = self.child(outside, Part::Field(id, index));
                self.merge(outside, field);
            }
        }
    }

    /// The class that one use of `atom` belongs to, if it is an object.
    fn source(&mut self, program: &Program, atom: Atom) -> Option<Class> {
        // Nothing writes to these, so sharing one need not join the classes that it flows into.
        if let Atom::Static(id) = atom
            && let object = &program.statics[id]
            && has_nothing_to_write(program, object)
        {
            let class = self.fresh();
            self.object_in(program, class, id);
            return Some(class);
        }
        self.class(Some(atom).filter(|&atom| program.kind(atom) == Kind::Pointer)?)
    }

    fn receive(&mut self, program: &Program, class: Class, atom: Atom) {
        self.source(program, atom).into_iter().for_each(|source| self.merge(class, source));
    }

    fn receive_part(&mut self, program: &Program, parent: Class, part: Part, atom: Atom) {
        if let Some(source) = self.source(program, atom) {
            let child = self.child(parent, part);
            self.merge(child, source);
        }
    }

    fn pass(&mut self, program: &Program, values: &[Atom], params: &[Var]) {
        for (&value, &param) in values.iter().zip(params) {
            self.source(program, Atom::Var(param))
                .into_iter()
                .for_each(|class| self.receive(program, class, value));
        }
    }

    fn give_results(&mut self, program: &Program, function: FunctionId, values: &[Atom]) {
        for (index, &value) in values.iter().enumerate() {
            let result = self.place(Place::Result(function, index));
            self.receive(program, result, value);
        }
    }

    /// Feeds `groups` of `args` to a closure; returns the class that took the last group.
    fn feed(
        &mut self,
        program: &Program,
        mut closure: Class,
        groups: &[u8],
        args: &[Atom],
    ) -> Class {
        let mut args = args.iter();
        for (position, &count) in groups.iter().enumerate() {
            closure = self.after(closure, position.min(1));
            for (index, &arg) in args.by_ref().take(count.into()).enumerate() {
                self.receive_part(program, closure, Part::Argument(index), arg);
            }
        }
        closure
    }

    fn closure(
        &mut self,
        program: &Program,
        class: Class,
        id: FunctionId,
        awaited: &[u8],
        captured: &[Atom],
    ) {
        let function = &program.functions[id];
        self.pass(program, captured, &function.params);
        let last = self.feed(program, class, awaited, &atoms(&function.params[captured.len()..]));
        for index in 0..function.results.len() {
            let (given, returned) =
                (self.child(last, Part::Result(index)), self.place(Place::Result(id, index)));
            self.merge(given, returned);
        }
    }

    /// Where one argument or result of a call through a code pointer goes.
    fn crossing(&mut self, program: &Program, code: Class, part: Part) -> Class {
        if program.open_world { self.outside() } else { self.child(code, part) }
    }

    fn cross(&mut self, program: &Program, code: Class, part: fn(usize) -> Part, atoms: &[Atom]) {
        for (index, &atom) in atoms.iter().enumerate() {
            let class = self.crossing(program, code, part(index));
            self.receive(program, class, atom);
        }
    }

    fn code(&mut self, program: &Program, code: Class, id: FunctionId) {
        let function = &program.functions[id];
        self.cross(program, code, Part::Argument, &atoms(&function.params));
        for index in 0..function.results.len() {
            let given = self.crossing(program, code, Part::Result(index));
            let returned = self.place(Place::Result(id, index));
            self.merge(given, returned);
        }
    }

    fn object_in(&mut self, program: &Program, class: Class, id: StaticId) {
        for (part, value) in Part::of_static(program, id) {
            self.receive_part(program, class, part, value);
        }
        let form = match &program.statics[id] {
            Static::Block(shape, _) => Form::Block(*shape),
            Static::Array(element, _) | Static::Table(element, ..) => {
                Form::of_array(&program.elements[*element])
            }
            Static::String(_) => Form::Array(smallvec![Kind::Byte]),
            Static::Code(function) => return self.code(program, class, *function),
            Static::Closure(function, awaited, captured) => {
                return self.closure(program, class, *function, awaited, captured);
            }
        };
        self.note_form(class, form);
    }

    fn block(&mut self, program: &Program, function: FunctionId, block: &Block) {
        let exception = self.place(Place::Exception);
        for statement in &block.statements {
            match statement {
                Statement::Let(binding) => self.operation(program, binding),
                Statement::Join(join) => {
                    join.catches
                        .iter()
                        .for_each(|_| self.receive(program, exception, Atom::Var(join.params[0])));
                    self.labels.insert(join.label, join.params.clone());
                }
            }
        }
        match &block.end {
            End::Return(values) => self.give_results(program, function, values),
            End::Jump(label, values) => self.pass(program, values, &self.labels[label].clone()),
            End::Raise(value, _) => self.receive(program, exception, *value),
            End::Loop(repeat) => {
                self.pass(program, &repeat.initial, &repeat.params);
                self.labels.insert(repeat.label, repeat.params.clone());
            }
            End::Switch(_) | End::Unreachable => {}
        }
    }

    fn operation(&mut self, program: &Program, Let { op, args, results, .. }: &Let) {
        let values = atoms(results);
        let first = args.first().and_then(|&first| self.source(program, first));
        let made = values.first().and_then(|&result| self.source(program, result));
        let array = |element: ElementId| Form::of_array(&program.elements[element]);
        match (op, first, made) {
            (&Op::New(shape, _), _, Some(class)) | (&Op::Load(shape, _), Some(class), _) => {
                self.note_form(class, Form::Block(shape))
            }
            // A tag that is computed may be a string's.
            (Op::NewArray(..), _, Some(class)) if args.len() == 2 => {
                self.note_form(class, Form::Various)
            }
            (&Op::NewArray(element, _), _, Some(class))
            | (&Op::Get(element, _) | &Op::Length(element), Some(class), _) => {
                self.note_form(class, array(element))
            }
            _ => {}
        }
        match (op, first, made) {
            (Op::Select, ..) => {
                args[1..].iter().for_each(|&choice| self.pass(program, &[choice], results))
            }
            (Op::Opaque | Op::Hidden(_) | Op::FirstElement(_), ..) => {
                self.pass(program, args, results)
            }
            (Op::Ownership(Ownership::Replace | Ownership::Inherit), ..) => {
                args.iter().for_each(|&tree| self.pass(program, &[tree], results))
            }
            (&Op::Check(raised), ..) => {
                let exception = self.place(Place::Exception);
                self.receive(program, exception, Atom::Static(raised));
            }
            (&Op::New(shape, _), _, Some(block)) => {
                (0..).zip(args).for_each(|(index, &field)| {
                    self.receive_part(program, block, Part::of_field(program, shape, index), field)
                });
            }
            (Op::Load(..) | Op::Get(..) | Op::Store(..) | Op::Set(..), Some(object), _) => {
                let part = Part::of_access(program, op).expect("it is an access");
                if part == Part::Slots {
                    // Indexing joins the slots even if they hold floats, which have no class.
                    self.child(object, part);
                }
                let value = values.first().unwrap_or(&args[args.len() - 1]);
                self.receive_part(program, object, part, *value)
            }
            (&Op::Swap(shape, field), Some(object), _) => {
                self.receive_part(program, object, Part::of_field(program, shape, field), args[2])
            }
            (&Op::Blit(element), Some(from), _) => {
                let Some(to) = self.source(program, args[2]) else { return };
                for part in Part::of_element(program, element) {
                    let (from, to) = (self.child(from, part), self.child(to, part));
                    self.merge(from, to);
                }
            }
            (Op::Closure(function, awaited), _, Some(closure)) => {
                self.closure(program, closure, *function, awaited, args)
            }
            (Op::Apply(groups), Some(closure), _) => {
                let last = self.feed(program, closure, groups, &args[1..]);
                values.iter().enumerate().for_each(|(index, &value)| {
                    self.receive_part(program, last, Part::Result(index), value)
                });
            }
            (&Op::Enter(groups), Some(closure), _) => {
                let code = self.child(closure, Part::Code(groups));
                self.cross(program, code, Part::Argument, args);
                self.cross(program, code, Part::Result, &values);
            }
            (&Op::Call(callee), ..) => {
                self.pass(program, args, &program.functions[callee].params);
                self.give_results(program, callee, &values);
            }
            (&Op::Entry(function), ..) => {
                let outside = self.place(Place::Outside);
                self.receive(program, outside, Atom::Var(program.functions[function].params[0]));
            }
            (&Op::External(id), ..) if program.externals[id].takes_values => {
                let outside = self.place(Place::Outside);
                args.iter().chain(&values).for_each(|&atom| self.receive(program, outside, atom));
            }
            (Op::External(_) | Op::GetBytes(_), ..) => {
                made.into_iter()
                    .for_each(|string| self.note_form(string, Form::Array(smallvec![Kind::Byte])));
                for &atom in
                    args.iter().chain(&values).filter(|&&it| program.kind(it) == Kind::Pointer)
                {
                    let class = self.class(atom);
                    self.seen_by_c.extend(class);
                }
            }
            _ => {}
        }
    }
}

fn has_nothing_to_write(program: &Program, object: &Static) -> bool {
    match object {
        Static::String(_) => true,
        Static::Block(shape, fields) => {
            matches!(program.shapes[*shape].format, Format::Number(_)) && !fields.contains(&None)
        }
        _ => object.length() == Some(0),
    }
}

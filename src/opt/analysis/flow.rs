//! Flow analysis by unification (Steensgaard, "Points-to analysis in almost linear time", 1996).
//!
//! Two pointers are in one class if one may flow to where the other does. A class has a child
//! class for each field, element, argument and result of its objects, so merging two classes
//! merges their children. Objects of different classes are never the same.

use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

index_vec::define_index_type! { pub struct Class = u32; }

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Field(ShapeId, u32),
    Element(u32),
    /// A field of a uniform block, whatever its shape.
    Slot(u32),
    /// All the slots, in a class whose objects are also indexed.
    Slots,
    /// The code of a converted closure that takes this many groups.
    Code(u32),
    /// One atom of a closure's next argument, or of the result of giving it that.
    Argument(usize),
    Result(usize),
}

impl Part {
    pub fn of_field(program: &Program, id: ShapeId, index: u32) -> Self {
        let shape = &program.shapes[id];
        match (shape.format, index) {
            (Format::Uniform | Format::Number(_), _) => Self::Slot(index),
            (Format::Extension, _) if program.exposes_extensions => Self::Slot(index),
            (Format::Code, 0) => Self::Code(1),
            (Format::Code, 1) if shape.tag > 1 => Self::Code(shape.tag),
            _ => Self::Field(id, index),
        }
    }

    pub fn of_item(program: &Program, element: ElementId, part: u32) -> Self {
        if program.elements[element].is_uniform() { Self::Slots } else { Self::Element(part) }
    }

    pub fn of_element(
        program: &Program,
        element: ElementId,
    ) -> impl Iterator<Item = Self> + Clone + use<'_> {
        let count = program.elements[element].kinds.len() as u32;
        (0..count).map(move |part| Self::of_item(program, element, part))
    }

    /// What an operation reads or writes in its first argument, if it is a field or an element.
    pub fn of_access(program: &Program, op: &Op) -> Option<Self> {
        match *op {
            Op::Load(shape, field) | Op::Store(shape, field) | Op::Swap(shape, field) => {
                Some(Self::of_field(program, shape, field))
            }
            Op::Get(element, part) | Op::Set(element, part) => {
                Some(Self::of_item(program, element, part))
            }
            _ => None,
        }
    }

    /// What a static block or table holds from the start.
    pub fn of_static(program: &Program, id: StaticId) -> Vec<(Self, Atom)> {
        match &program.statics[id] {
            Static::Block(shape, fields) => (0..)
                .zip(fields)
                .filter_map(|(index, &it)| Some((Self::of_field(program, *shape, index), it?)))
                .collect(),
            Static::Table(element, _, items) => {
                Self::of_element(program, *element).cycle().zip(items.iter().copied()).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// What the objects of a class are made or used as.
#[derive(Clone, PartialEq)]
enum Form {
    Block(ShapeId),
    Array(Kinds),
    UniformArray(Kind),
    Various,
}

impl Form {
    fn of_array(element: &Element) -> Self {
        match element.is_uniform() {
            true => Self::UniformArray(element.kinds[0]),
            false => Self::Array(element.kinds.clone()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Var(Var),
    Static(StaticId),
    Result(FunctionId, usize),
    Exception,
    /// Every uniform value that unknown code gives or gets, and all that it holds.
    Outside,
}

#[derive(Default)]
pub struct Flow {
    sets: petgraph::unionfind::UnionFind<u32>,
    children: index_vec::IndexVec<Class, FxHashMap<Part, Class>>,
    places: FxHashMap<Place, Class>,
    labels: FxHashMap<Label, Vars>,
    forms: FxHashMap<Class, Form>,
    seen_by_c: FxHashSet<Class>,
}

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

    /// The class of a variable or a static object.
    pub fn class(&mut self, atom: Atom) -> Option<Class> {
        let class = self.place(match atom {
            Atom::Var(var) => Place::Var(var),
            Atom::Static(id) => Place::Static(id),
            Atom::Constant(..) => return None,
        });
        Some(self.find(class))
    }

    /// Puts a variable of copied code in the class of its original.
    pub fn note_copy(&mut self, copy: Var, original: Var) {
        if let Some(&class) = self.places.get(&Place::Var(original)) {
            self.places.insert(Place::Var(copy), class);
        }
    }

    /// Puts a new variable in the class of one part of an object.
    pub fn note_part(&mut self, var: Var, object: Var, part: Part) {
        let object = self.place(Place::Var(object));
        let class = self.child(object, part);
        self.places.insert(Place::Var(var), class);
    }

    pub fn outside(&mut self) -> Class {
        let class = self.place(Place::Outside);
        self.find(class)
    }

    /// The class of what a closure of this class gives after `groups` arguments.
    pub fn after(&mut self, closure: Class, groups: usize) -> Class {
        let class = (0..groups).fold(closure, |class, _| self.child(class, Part::Result(0)));
        self.find(class)
    }

    /// The memory that an operation reads or writes, if it is a field or an element.
    pub fn location(&mut self, program: &Program, binding: &Let) -> Option<(Class, Part)> {
        let part = Part::of_access(program, &binding.op)?;
        self.part_of(binding.args[0], part)
    }

    /// Names a part of an object so that parts with different names never overlap.
    pub fn part_of(&mut self, object: Atom, part: Part) -> Option<(Class, Part)> {
        let class = self.class(object)?;
        Some((class, self.widened(class, part)))
    }

    fn widened(&self, class: Class, part: Part) -> Part {
        match part {
            Part::Slot(_) if self.children[class].contains_key(&Part::Slots) => Part::Slots,
            _ => part,
        }
    }

    pub fn is_seen_by_c(&self, class: Class) -> bool {
        self.seen_by_c.contains(&class)
    }

    /// Whether an operation has no effect, and needs only tests of its own arguments to be safe. A
    /// pointer that may be to several forms of object also needs the test of some tag.
    pub fn can_run_early(&mut self, program: &Program, binding: &Let) -> bool {
        match binding.op {
            Op::Load(..) | Op::Get(..) | Op::Length(_) => self
                .class(binding.args[0])
                .is_some_and(|it| self.forms.get(&it) != Some(&Form::Various)),
            Op::External(_) => false,
            ref op => op.is_repeatable(program),
        }
    }

    fn note_form(&mut self, class: Class, form: Form) {
        let class = self.find(class);
        let known = self.forms.entry(class).or_insert_with(|| form.clone());
        if *known != form {
            *known = Form::Various;
        }
    }

    fn find(&mut self, class: Class) -> Class {
        Class::from_raw(self.sets.find_mut(class.raw()))
    }

    fn fresh(&mut self) -> Class {
        self.sets.new_set();
        self.children.push(FxHashMap::default())
    }

    fn place(&mut self, place: Place) -> Class {
        self.places.get(&place).copied().unwrap_or_else(|| {
            let class = self.fresh();
            self.places.insert(place, class);
            class
        })
    }

    fn child(&mut self, parent: Class, part: Part) -> Class {
        let parent = self.find(parent);
        let part = self.widened(parent, part);
        if let Some(&class) = self.children[parent].get(&part) {
            return class;
        }
        let class = self.fresh();
        self.children[parent].insert(part, class);
        if part == Part::Slots {
            take_slots(&mut self.children[parent]).into_iter().for_each(|it| self.merge(class, it));
        }
        class
    }

    fn merge(&mut self, left: Class, right: Class) {
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let (left, right) = (self.find(left), self.find(right));
            if self.sets.union(left.raw(), right.raw()) {
                let [mut few, mut many] =
                    [left, right].map(|class| std::mem::take(&mut self.children[class]));
                match (few.get(&Part::Slots).copied(), many.get(&Part::Slots).copied()) {
                    (Some(all), None) => {
                        pending.extend(take_slots(&mut many).into_iter().map(|it| (all, it)))
                    }
                    (None, Some(all)) => {
                        pending.extend(take_slots(&mut few).into_iter().map(|it| (all, it)))
                    }
                    _ => {}
                }
                if few.len() > many.len() {
                    std::mem::swap(&mut few, &mut many);
                }
                pending.extend(
                    few.into_iter()
                        .filter_map(|(part, child)| Some((many.insert(part, child)?, child))),
                );
                let root = self.find(left);
                self.children[root] = many;
                let merged = if root == left { right } else { left };
                if let Some(form) = self.forms.remove(&merged) {
                    self.note_form(root, form);
                }
                if self.seen_by_c.remove(&merged) {
                    self.seen_by_c.insert(root);
                }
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

/// Removes the single slots from among a class's children, and gives their classes.
fn take_slots(children: &mut FxHashMap<Part, Class>) -> Vec<Class> {
    let slots = children.extract_if(|part, _| matches!(part, Part::Slot(_)));
    slots.map(|(_, class)| class).collect()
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

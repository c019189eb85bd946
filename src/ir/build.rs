//! Writing IR in the order that it runs.

use super::*;
use smallvec::smallvec;

/// The block being written, and the source that new statements come from.
pub struct Cursor {
    pub statements: Vec<Statement>,
    pub span: Span,
}

pub trait Build: Sized {
    fn program(&mut self) -> &mut Program;
    fn cursor(&mut self) -> &mut Cursor;

    fn emit(&mut self, op: Op, args: &[Atom], kinds: &[Kind]) -> Atoms {
        let results = self.program().new_vars(kinds);
        let values = atoms(&results);
        let cursor = self.cursor();
        cursor.statements.push(Statement::Let(Let {
            results,
            op,
            args: args.into(),
            span: cursor.span,
        }));
        values
    }

    fn value(&mut self, op: Op, args: &[Atom], kind: Kind) -> Atom {
        self.emit(op, args, &[kind])[0]
    }

    fn effect(&mut self, op: Op, args: &[Atom]) {
        self.emit(op, args, &[]);
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: Atom, right: Atom) -> Atom {
        let kind = self.program().kind(left);
        self.value(Op::Arithmetic(operator), &[left, right], kind)
    }

    fn compare(&mut self, comparison: Comparison, left: Atom, right: Atom) -> Atom {
        self.value(Op::Compare(comparison), &[left, right], Kind::Bool)
    }

    fn not(&mut self, condition: Atom) -> Atom {
        self.arithmetic(Arithmetic::Xor, condition, Atom::bool(true))
    }

    fn select(&mut self, condition: Atom, if_true: Atom, if_false: Atom) -> Atom {
        let kind = self.program().kind(if_true);
        self.value(Op::Select, &[condition, if_true, if_false], kind)
    }

    fn convert(&mut self, value: Atom, kind: Kind) -> Atom {
        if self.program().kind(value) == kind {
            value
        } else {
            self.value(Op::Convert(kind), &[value], kind)
        }
    }

    fn call(&mut self, function: FunctionId, args: &[Atom]) -> Atoms {
        let kinds = self.program().functions[function].results.clone();
        self.emit(Op::Call(function), args, &kinds)
    }

    fn new_block(&mut self, shape: ShapeId, fields: &[Atom]) -> Atom {
        let constant = self.program().constant_block(shape, fields);
        constant
            .unwrap_or_else(|| self.value(Op::New(shape, Placement::Heap), fields, Kind::Pointer))
    }

    fn load(&mut self, shape: ShapeId, fields: std::ops::Range<usize>, block: Atom) -> Atoms {
        fields
            .map(|field| {
                let kind = self.program().shapes[shape].fields[field].kind;
                self.value(Op::Load(shape, field as u32), &[block], kind)
            })
            .collect()
    }

    fn load_all(&mut self, shape: ShapeId, block: Atom) -> Atoms {
        let count = self.program().shapes[shape].fields.len();
        self.load(shape, 0..count, block)
    }

    fn store(&mut self, shape: ShapeId, first_field: usize, block: Atom, values: &[Atom]) {
        for (field, &value) in (first_field as u32..).zip(values) {
            self.effect(Op::Store(shape, field), &[block, value]);
        }
    }

    /// The uniform value of an int, a char, a bool or a tag.
    fn tag_int(&mut self, number: Atom) -> Atom {
        if let Some(number) = number.constant() {
            return Atom::tagged(number);
        }
        let int = self.convert(number, Kind::Int);
        self.convert(int, Kind::Pointer)
    }

    fn untag_int(&mut self, value: Atom, kind: Kind) -> Atom {
        let int = self.convert(value, Kind::Int);
        self.convert(int, kind)
    }

    fn is_immediate(&mut self, value: Atom) -> Atom {
        self.value(Op::IsImmediate, &[value], Kind::Bool)
    }

    fn box_number(&mut self, boxed: Boxed, number: Atom) -> Atom {
        let shape = self.program().number_shape(boxed);
        self.new_block(shape, &[number])
    }

    fn unbox_number(&mut self, boxed: Boxed, value: Atom) -> Atom {
        let shape = self.program().number_shape(boxed);
        self.load_all(shape, value)[0]
    }

    fn uniform_tag(&mut self, object: Atom) -> Atom {
        self.value(Op::UniformTag, &[object], Kind::Byte)
    }

    fn uniform_size(&mut self, object: Atom) -> Atom {
        self.value(Op::UniformSize, &[object], Kind::Int)
    }

    fn new_uniform_block(&mut self, tag: Atom, size: Atom) -> Atom {
        let element = self.program().uniform_element(Slots::Values);
        self.value(Op::NewArray(element, Placement::Heap), &[size, tag], Kind::Pointer)
    }

    fn length(&mut self, element: ElementId, array: Atom) -> Atom {
        self.value(Op::Length(element), &[array], Kind::Int)
    }

    fn first_element(&mut self, element: ElementId, array: Atom) -> Atom {
        self.value(Op::FirstElement(element), &[array], Kind::Pointer)
    }

    fn get(&mut self, element: ElementId, array: Atom, index: Atom) -> Atoms {
        let kinds = self.program().elements[element].kinds.clone();
        (0..)
            .zip(kinds)
            .map(|(part, kind)| self.value(Op::Get(element, part), &[array, index], kind))
            .collect()
    }

    fn set(&mut self, element: ElementId, array: Atom, index: Atom, values: &[Atom]) {
        for (part, &value) in (0..).zip(values) {
            self.effect(Op::Set(element, part), &[array, index, value]);
        }
    }

    fn block(&mut self, write: impl FnOnce(&mut Self) -> End) -> Block {
        let outer = std::mem::take(&mut self.cursor().statements);
        let end = write(self);
        Block::new(std::mem::replace(&mut self.cursor().statements, outer), end)
    }

    /// Writes code that ends by jumping to the label that it is given; returns what it passes.
    fn join(&mut self, kinds: &[Kind], write: impl FnOnce(&mut Self, Label) -> End) -> Atoms {
        let label = self.program().new_label();
        let body = self.block(|this| write(this, label));
        self.join_at(label, kinds, body)
    }

    fn join_at(&mut self, label: Label, kinds: &[Kind], body: Block) -> Atoms {
        let params = self.program().new_vars(kinds);
        let values = atoms(&params);
        self.cursor().statements.push(Statement::Join(Join { label, params, body, catches: None }));
        values
    }

    fn branch(
        &mut self,
        condition: Atom,
        if_true: impl FnOnce(&mut Self) -> End,
        if_false: impl FnOnce(&mut Self) -> End,
    ) -> End {
        End::branch(condition, self.block(if_true), self.block(if_false))
    }

    /// Leaves by `exit` if the condition holds, and otherwise goes on.
    fn exit_if(&mut self, condition: Atom, exit: impl FnOnce(&mut Self) -> End) {
        self.join(&[], |this, next| this.branch(condition, exit, |_| End::Jump(next, smallvec![])));
    }

    /// Goes on with code that is written already.
    fn splice(&mut self, block: Block) -> End {
        self.cursor().statements.extend(block.statements);
        block.end
    }

    fn repeat(
        &mut self,
        initial: &[Atom],
        write: impl FnOnce(&mut Self, Label, &[Atom]) -> End,
    ) -> End {
        let program = self.program();
        let (label, params) = (program.new_label(), program.new_vars(&program.kinds(initial)));
        let span = self.cursor().span;
        self.program().remarks.place_loop(label, span);
        let body = self.block(|this| write(this, label, &atoms(&params)));
        End::Loop(Box::new(Loop { label, params, initial: initial.into(), body }))
    }

    /// Runs `step` on each index below `count`, passing a state from each run to the next.
    fn fold_indices(
        &mut self,
        count: Atom,
        state: &[Atom],
        step: impl FnOnce(&mut Self, Atom, &[Atom]) -> Atoms,
    ) -> Atoms {
        let kinds = self.program().kinds(state);
        self.join(&kinds, |this, done| {
            this.repeat(&[&[Atom::int(0)], state].concat(), |this, again, params| {
                let (index, state) = (params[0], &params[1..]);
                let has_more = this.compare(Comparison::Less, index, count);
                let go_on = |this: &mut Self| {
                    let mut next = step(this, index, state);
                    next.insert(0, this.arithmetic(Arithmetic::AddExact, index, Atom::int(1)));
                    End::Jump(again, next)
                };
                this.branch(has_more, go_on, |_| End::Jump(done, state.into()))
            })
        })
    }

    /// Adds a function whose body is yet to be written.
    fn declare(&mut self, name: Name, params: &[Kind], results: &[Kind]) -> FunctionId {
        let span = self.cursor().span;
        let program = self.program();
        let params = program.new_vars(params).into_vec();
        program.functions.push(Function::new(name, params, results.into(), span))
    }

    fn define(&mut self, id: FunctionId, write: impl FnOnce(&mut Self, &[Atom]) -> End) {
        let params = atoms(&self.program().functions[id].params);
        let body = self.block(|this| write(this, &params));
        self.program().functions[id].body = body;
    }
}

pub struct Builder<'a> {
    pub program: &'a mut Program,
    pub cursor: Cursor,
}

impl<'a> Builder<'a> {
    pub fn new(program: &'a mut Program, span: Span) -> Self {
        Self { program, cursor: Cursor { statements: Vec::new(), span } }
    }

    pub fn bind(&mut self, vars: Vars, values: Atoms) {
        self.cursor.statements.push(Statement::bind(self.program, vars, values));
    }
}

impl Build for Builder<'_> {
    fn program(&mut self) -> &mut Program {
        self.program
    }

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.cursor
    }
}

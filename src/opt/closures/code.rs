//! Closures that hold pointers to their code, for classes too large to switch on.
//!
//! Such a closure's tag is the number of arguments that it waits for. Its first field is code that
//! takes one of them. If it waits for more, its second field is code that takes them all.
//!
//! ```text
//! let f = closure add [n] in      let f = new add {code curry, code enter_add, n} in
//! ..                        =>    ..
//! apply g x y                     if tag g = 2 then enter 2 (g, x, y)
//!                                 else let h = enter 1 (g, x) in enter 1 (h, y)
//!
//! where enter_add (f, x, y) = add (f.2, x, y)
//!       curry (f, x) = closure resume [f, x]
//!       resume (f, x, y) = enter 2 (f, x, y)
//! ```
//!
//! Only `enter_add` belongs to one function. The rest serve all closures that take the same kinds.

use super::{Application, Converter, Member};
use crate::ir::*;
use crate::opt::analysis::flow::Class;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

/// More would make a wide block, whose first words are not its fields, so they get their own block.
const MOST_CAPTURED: usize = 56;

/// How the closures of one member are made.
#[derive(Clone)]
pub struct Coded {
    shape: ShapeId,
    code: Atoms,
    environment: Option<ShapeId>,
}

#[derive(Default)]
pub struct Code {
    members: FxHashMap<(Class, Member), Coded>,
    curries: FxHashMap<Application, Atom>,
}

impl Converter<'_> {
    /// The shape and the fields of a closure in a class that calls through code pointers.
    pub(super) fn with_code(
        &mut self,
        class: Class,
        member: Member,
        captured: &[Atom],
    ) -> (ShapeId, Atoms) {
        let key = (class, member);
        if !self.code.members.contains_key(&key) {
            let coded = self.define_member(class, &key.1);
            self.code.members.insert(key.clone(), coded);
        }
        let Coded { shape, code: mut fields, environment } = self.code.members[&key].clone();
        match environment {
            Some(environment) => fields.push(self.builder.new_block(environment, captured)),
            None => fields.extend_from_slice(captured),
        }
        (shape, fields)
    }

    fn define_member(&mut self, class: Class, &(id, ref awaited): &Member) -> Coded {
        let program = &mut *self.builder.program;
        let Function { name, params, results, .. } = &program.functions[id];
        let (name, results, kinds) = (name.clone(), results.clone(), program.var_kinds(params));
        let (captured, taken) = kinds.split_at(kinds.len() - atom_count(awaited));
        let environment = (captured.len() > MOST_CAPTURED)
            .then(|| program.shapes.push(Shape::new(name.clone(), 0, captured, false)));

        let params: Kinds = [Kind::Pointer].iter().chain(taken).copied().collect();
        let entry = self.builder.declare(format!("enter_{name}").into(), &params, &results);
        let functions = &mut self.builder.program.functions;
        functions[entry].span = functions[id].span;
        let mut code: Atoms = smallvec![self.builder.program.intern(Static::Code(entry))];
        if awaited.len() > 1 {
            code.insert(0, self.curry(Application(class, awaited.clone(), params, results)));
        }

        let mut fields = vec![Kind::Pointer; code.len()];
        fields.extend(if environment.is_some() { &[Kind::Pointer] } else { captured });
        let shape = Shape::new(name, awaited.len() as u32, &fields, false);
        let shape = self.builder.program.shapes.push(Shape { format: Format::Code, ..shape });
        self.builder.define(entry, |builder, params| {
            let mut args = builder.load(shape, code.len()..fields.len(), params[0]);
            if let Some(environment) = environment {
                args = builder.load_all(environment, args[0]);
            }
            args.extend_from_slice(&params[1..]);
            End::Return(builder.call(id, &args))
        });
        Coded { shape, code, environment }
    }

    /// Code that takes a closure's first argument, where `whole` would give it all of them.
    fn curry(&mut self, whole: Application) -> Atom {
        if let Some(&code) = self.code.curries.get(&whole) {
            return code;
        }
        let Application(class, awaited, kinds, results) = &whole;
        let resume = self.builder.declare("resume".into(), kinds, results);
        self.builder.program.functions[resume].role = Role::Gate;
        self.builder.define(resume, |builder, args| enter(builder, awaited, args, results));

        let first = &kinds[..1 + usize::from(awaited[0])];
        let curry = self.builder.declare("curry".into(), first, &[Kind::Pointer]);
        let next = self.flow.after(*class, 1);
        self.define(curry, |this, captured| {
            End::Return(smallvec![this.new_closure(next, (resume, awaited[1..].into()), captured)])
        });
        let code = self.builder.program.intern(Static::Code(curry));
        self.code.curries.insert(whole, code);
        code
    }

    /// Gives a closure all the arguments at once if it waits for that many, or else one at a time.
    pub(super) fn define_gate(&mut self, id: FunctionId, application: &Application) {
        let Application(class, given, kinds, results) = application;
        self.builder.program.functions[id].role = Role::Gate;
        if given.len() == 1 {
            return self.builder.define(id, |builder, args| enter(builder, given, args, results));
        }
        let (first, rest) = kinds.split_at(1 + usize::from(given[0]));
        let closure: Kinds = smallvec![Kind::Pointer];
        let rest = closure.iter().chain(rest).copied().collect();
        let next = self.flow.after(*class, 1);
        let steps = [
            Application(*class, given[..1].into(), first.into(), closure),
            Application(next, given[1..].into(), rest, results.clone()),
        ];
        let [apply_first, apply_rest] = steps.map(|step| self.dispatcher(step));
        self.builder.define(id, |builder, args| {
            let arity = builder.value(Op::Tag(Kind::Int32), &args[..1], Kind::Int32);
            let count = Atom::Constant(Kind::Int32, given.len() as i64);
            let is_exact = builder.compare(Comparison::Equal, arity, count);
            let in_steps = |builder: &mut Builder| {
                let mut values = builder.call(apply_first, &args[..first.len()]);
                values.extend_from_slice(&args[first.len()..]);
                End::Return(builder.call(apply_rest, &values))
            };
            builder.branch(is_exact, |builder| enter(builder, given, args, results), in_steps)
        });
    }
}

fn enter(builder: &mut Builder, groups: &[u8], args: &[Atom], results: &[Kind]) -> End {
    End::Return(builder.emit(Op::Enter(groups.len() as u32), args, results))
}

//! The simplifier: one walk down each function that substitutes atoms (β-reduction), flattens
//! nested blocks, folds what is known, reuses what is already computed, and resolves closures.
//!
//! ```text
//! let f = closure add [1] in
//! let a = apply f x in            =>    let a = add (1, x) in
//! let b = 2 * 3 in                      let c = a + 6 in
//! let c = a + b in
//! ```
//!
//! The inliner is this same walk with a policy for entering calls, so that what inlining reveals
//! is used at once.

mod calls;
mod facts;
mod switches;

use super::analysis::purity;
use super::inline::Inliner;
use super::{Options, dead_code, fold, settled};
use crate::ir::*;
use crate::source::{FileId, Span};
use facts::Facts;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let pure = purity::pure_functions(program, &graph).shareable;
    // The top level goes first, since it settles which globals are constants.
    let (mut top_level, others): (Vec<_>, Vec<_>) =
        graph.functions().partition(|&id| program.functions[id].role == Role::TopLevel);
    top_level.sort();
    for id in top_level.into_iter().chain(others) {
        let fingerprint = settled::fingerprint(program, id, &pure);
        if program.last_simplified.insert(id, fingerprint) != Some(fingerprint) {
            simplify(program, id, &pure, None);
        }
    }
}

pub fn simplify(
    program: &mut Program,
    id: FunctionId,
    pure: &FxHashSet<FunctionId>,
    inliner: Option<&mut Inliner>,
) {
    let body = std::mem::take(&mut program.functions[id].body);
    let builder = Builder::new(program, program.functions[id].span);
    let (source, definitions, facts, jumps) = Default::default();
    let mut simplifier = Simplifier {
        builder,
        function: id,
        pure,
        inliner,
        source,
        definitions,
        facts,
        jumps,
        loop_depth: 0,
    };
    let mut body = simplifier.scope(|this| this.block(body));
    dead_code::remove(program, &mut body);
    program.functions[id].body = body;
}

/// What each variable that a `Let` binds was computed by.
pub type Definitions = FxHashMap<Var, (Op, Atoms)>;

/// How the code being read maps to the code being written.
#[derive(Default)]
struct Source {
    values: FxHashMap<Var, Atom>,
    labels: FxHashMap<Label, Label>,
    /// In an inlined body: where returns go.
    exit: Option<Label>,
    /// In an inlined library function: its file, and the call, which is the useful place to report.
    library_call: Option<(FileId, Span)>,
}

impl Source {
    /// The user's closures keep their places, even once they are part of a library function.
    fn place(&self, span: Span) -> Span {
        let call = self.library_call.filter(|(file, _)| *file == span.file);
        call.map_or(span, |(_, call)| Span { site: span.site, ..call })
    }
}

struct Simplifier<'a, 'i> {
    builder: Builder<'a>,
    function: FunctionId,
    pure: &'a FxHashSet<FunctionId>,
    inliner: Option<&'a mut Inliner<'i>>,
    source: Source,
    definitions: Definitions,
    facts: Facts,
    jumps: FxHashMap<Label, Jumps>,
    loop_depth: u32,
}

/// The jumps that have been written to one label.
#[derive(Default)]
struct Jumps {
    count: u32,
    /// For each parameter, the value that all of them pass, if there is one.
    common: Vec<Option<Atom>>,
}

/// The results of a statement, or how its block ends if control never passes it.
type Outcome = Result<Atoms, End>;

impl Simplifier<'_, '_> {
    /// Writes a block, and then forgets what was learnt in it.
    fn scope(&mut self, work: impl FnOnce(&mut Self) -> End) -> Block {
        let (mark, outer) =
            (self.facts.mark(), std::mem::take(&mut self.builder.cursor.statements));
        let end = work(self);
        self.facts.forget_after(mark);
        Block::new(std::mem::replace(&mut self.builder.cursor.statements, outer), end)
    }

    fn atom(&self, atom: Atom) -> Atom {
        let atom =
            atom.var().and_then(|var| self.source.values.get(&var)).map_or(atom, |&value| value);
        self.facts.value_of(atom)
    }

    fn atoms(&self, atoms: &[Atom]) -> Atoms {
        atoms.iter().map(|&atom| self.atom(atom)).collect()
    }

    /// An inlined body needs variables and labels of its own.
    fn own_vars(&mut self, vars: &[Var]) -> Vars {
        if self.source.exit.is_some() { self.builder.program.copy_vars(vars) } else { vars.into() }
    }

    fn own_label(&mut self, label: Label) -> Label {
        let own = match self.source.exit {
            Some(_) => self.builder.program.copy_label(label, |span| self.source.place(span)),
            None => label,
        };
        self.source.labels.insert(label, own);
        own
    }

    fn bind(&mut self, vars: &[Var], values: &[Atom]) {
        let (variables, is_inlined) =
            (&mut self.builder.program.variables, self.source.exit.is_some());
        for (&var, &value) in
            vars.iter().zip(values).filter(|&(&var, &value)| value != Atom::Var(var))
        {
            // A temporary takes the name that the user gave to its value.
            if let Atom::Var(other) = value
                && variables[other].name.is_empty()
                && !is_inlined
            {
                variables[other].name = variables[var].name.clone();
            }
            self.source.values.insert(var, value);
        }
    }

    fn block(&mut self, block: Block) -> End {
        for statement in block.statements {
            let bound = Vars::from_slice(statement.bound());
            let own = self.own_vars(&bound);
            let outcome = match statement {
                Statement::Let(Let { op, args, span, .. }) => {
                    self.builder.cursor.span = self.source.place(span);
                    self.operation(op, self.atoms(&args), own)
                }
                Statement::Join(Join { label, body, catches, .. }) => {
                    let label = self.own_label(label);
                    self.join(label, own, catches, |this| this.block(body))
                }
            };
            match outcome {
                Ok(values) => self.bind(&bound, &values),
                Err(end) => return end,
            }
        }
        self.end(block.end)
    }

    fn join(
        &mut self,
        label: Label,
        params: Vars,
        catches: Option<ExceptionSet>,
        body: impl FnOnce(&mut Self) -> End,
    ) -> Outcome {
        let (mark, start) = (self.facts.mark(), self.builder.cursor.statements.len());
        let end = body(self);
        let Jumps { count: jumps, common } = self.jumps.remove(&label).unwrap_or_default();
        let is_harmless = |statement: &Statement| {
            statement.as_let().is_some_and(|it| it.op.is_removable(self.builder.program))
        };
        let cannot_raise = || {
            matches!(end, End::Return(_) | End::Jump(..))
                && self.builder.cursor.statements[start..].iter().all(is_harmless)
        };
        let catches = catches.filter(|_| !cannot_raise());
        match end {
            end if jumps == 0 && catches.is_none() => Err(end),
            End::Jump(target, values) if jumps == 1 && target == label && catches.is_none() => {
                Ok(values)
            }
            end => {
                self.facts.forget_after(mark);
                let (mut values, statements) =
                    (atoms(&params), &mut self.builder.cursor.statements);
                let start = match catches {
                    None => start + forward_common(&mut values, &common, &statements[start..]),
                    Some(_) => start,
                };
                let body = Block { statements: statements.split_off(start), end };
                statements.push(Statement::Join(Join { label, params, body, catches }));
                Ok(values)
            }
        }
    }

    fn jump(&mut self, label: Label, values: &[Atom]) -> End {
        let (values, jumps) = (self.atoms(values), self.jumps.entry(label).or_default());
        if jumps.count == 0 {
            jumps.common = values.iter().copied().map(Some).collect();
        }
        for (common, &value) in jumps.common.iter_mut().zip(&values) {
            *common = common.filter(|&it| it == value);
        }
        jumps.count += 1;
        End::Jump(label, values)
    }

    fn end(&mut self, end: End) -> End {
        match (end, self.source.exit) {
            (End::Return(values), Some(exit)) => self.jump(exit, &values),
            (End::Return(values), None) => End::Return(self.atoms(&values)),
            (End::Jump(label, values), _) => self.jump(self.source.labels[&label], &values),
            (End::Raise(exception, span), _) => {
                End::Raise(self.atom(exception), self.source.place(span))
            }
            (End::Unreachable, _) => End::Unreachable,
            (End::Switch(switch), _) => self.switch(*switch),
            (End::Loop(repeat), _) => self.repeat(*repeat),
        }
    }

    fn repeat(&mut self, Loop { label, params, initial, body }: Loop) -> End {
        let (label, own, initial) =
            (self.own_label(label), self.own_vars(&params), self.atoms(&initial));
        self.bind(&params, &atoms(&own));
        self.loop_depth += 1;
        let body = self.scope(|this| this.block(body));
        self.loop_depth -= 1;
        if self.jumps.remove(&label).is_some() {
            return End::Loop(Box::new(Loop { label, params: own, initial, body }));
        }
        self.builder.bind(own, initial);
        self.builder.splice(body)
    }

    fn operation(&mut self, mut op: Op, mut args: Atoms, results: Vars) -> Outcome {
        if let Some(value) = fold::fold(self.builder.program, &self.definitions, &mut op, &mut args)
        {
            return Ok(smallvec![value]);
        }
        match (&op, &args[..]) {
            (&Op::Check(_), &[Atom::Constant(_, holds)]) => {
                if holds != 0 {
                    return Ok(smallvec![]);
                }
                self.keep(op, args, results);
                return Err(End::Unreachable);
            }
            (&Op::Check(_), &[condition]) => {
                self.facts.assume(&self.definitions, condition, Atom::bool(true))
            }
            (&Op::Store(shape, field), &[Atom::Static(global), value]) if value.is_known() => {
                let program = &mut *self.builder.program;
                if let Static::Block(actual, fields) = &mut program.statics[global]
                    && *actual == shape
                    && !program.shapes[shape].fields[field as usize].mutable
                {
                    fields[field as usize] = Some(value);
                    return Ok(smallvec![]);
                }
            }
            (Op::ResumesLast, &[closure]) => {
                let program = &*self.builder.program;
                if let Some(known) = fold::closure(program, &self.definitions, closure) {
                    let resumes_last =
                        program.functions[known.function].resumes_last && known.awaited.len() == 1;
                    return Ok(smallvec![Atom::bool(resumes_last)]);
                }
            }
            (Op::Apply(given), &[closure, ..]) => {
                let closure = fold::revealed(&self.definitions, closure, Hidden::Closure);
                if let Some(known) = fold::closure(self.builder.program, &self.definitions, closure)
                {
                    return self.apply(known, given, &args[1..], results);
                }
            }
            (
                Op::Arithmetic(Arithmetic::Add),
                &[Atom::Var(var), Atom::Constant(Kind::Int, step)],
            ) if self.facts.can_step(var, step) => {
                op = Op::Arithmetic(Arithmetic::AddExact);
            }
            _ => {}
        }

        let is_shareable = op.is_repeatable(self.builder.program)
            || matches!(op, Op::Call(callee) if self.pure.contains(&callee));
        let computation = is_shareable.then(|| (op.plain(), args.clone()));
        if let Some(values) = computation.as_ref().and_then(|it| self.facts.results_of(it)) {
            return Ok(values);
        }
        let values = match op {
            Op::Call(callee) if self.should_inline(callee, &args) => {
                self.inline(callee, &args, results)?
            }
            _ => self.keep(op, args, results),
        };
        if let Some(computation) = computation {
            self.facts.note_results(computation, values.clone());
        }
        Ok(values)
    }

    fn keep(&mut self, op: Op, args: Atoms, results: Vars) -> Atoms {
        if let [result] = results[..] {
            self.definitions.insert(result, (op.clone(), args.clone()));
        }
        let (values, cursor) = (atoms(&results), &mut self.builder.cursor);
        cursor.statements.push(Statement::Let(Let { results, op, args, span: cursor.span }));
        values
    }
}

/// A parameter that every jump gives one value can be that value, if it is a constant or is made
/// before the join's body first branches. So the result of `Array.init` is the new array, whose
/// length is known. Gives how many statements of the body must then come before the join.
fn forward_common(values: &mut [Atom], common: &[Option<Atom>], body: &[Statement]) -> usize {
    let (first_lets, mut needed) = (body.iter().map_while(Statement::as_let), 0);
    for (value, common) in values.iter_mut().zip(common) {
        let Some(common) = *common else { continue };
        if let Atom::Var(var) = common {
            if !first_lets.clone().any(|it| it.results.contains(&var)) {
                continue;
            }
            needed = first_lets.clone().count();
        }
        *value = common;
    }
    needed
}

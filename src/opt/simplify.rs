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

use super::analysis::purity;
use super::inline::{Inliner, Site};
use super::{Options, dead_code, fold, settled};
use crate::ir::*;
use crate::source::{FileId, Span};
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
    let (source, definitions, facts, trail, jumps) = Default::default();
    let mut simplifier = Simplifier {
        builder,
        function: id,
        pure,
        inliner,
        source,
        definitions,
        facts,
        trail,
        jumps,
        loop_depth: 0,
    };
    let mut body = simplifier.scope(|this| this.block(body));
    dead_code::remove(program, &mut body);
    program.functions[id].body = body;
}

/// What each variable that a `Let` binds was computed by.
pub type Definitions = FxHashMap<Var, (Op, Atoms)>;

/// Something that holds from one point to the end of its block.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact {
    /// This has been computed, with these results.
    Computed(Op, Atoms),
    /// A test has shown the value of this variable.
    Tested(Var),
    /// This variable can take a step of 1 or -1 without wrapping around.
    CanStep(Var, i64),
}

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
    facts: FxHashMap<Fact, Atoms>,
    trail: Vec<Fact>,
    jumps: FxHashMap<Label, u32>,
    loop_depth: u32,
}

/// The results of a statement, or how its block ends if control never passes it.
type Outcome = Result<Atoms, End>;

impl Simplifier<'_, '_> {
    fn learn(&mut self, fact: Fact, values: Atoms) {
        if self.facts.insert(fact.clone(), values).is_none() {
            self.trail.push(fact);
        }
    }

    fn forget_after(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|fact| _ = self.facts.remove(&fact));
    }

    fn write(&mut self, work: impl FnOnce(&mut Self) -> End) -> Block {
        let outer = std::mem::take(&mut self.builder.cursor.statements);
        let end = work(self);
        Block { statements: std::mem::replace(&mut self.builder.cursor.statements, outer), end }
    }

    fn scope(&mut self, work: impl FnOnce(&mut Self) -> End) -> Block {
        let mark = self.trail.len();
        let block = self.write(work);
        self.forget_after(mark);
        block
    }

    fn atom(&self, atom: Atom) -> Atom {
        let atom =
            atom.var().and_then(|var| self.source.values.get(&var)).map_or(atom, |&value| value);
        atom.var().and_then(|var| self.facts.get(&Fact::Tested(var))).map_or(atom, |value| value[0])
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
        for (&var, &value) in
            vars.iter().zip(values).filter(|(var, value)| Atom::Var(**var) != **value)
        {
            let variables = &mut self.builder.program.variables;
            if let Some(other) = value
                .var()
                .filter(|&other| variables[other].name.is_empty() && self.source.exit.is_none())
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
        let (mark, start) = (self.trail.len(), self.builder.cursor.statements.len());
        let end = body(self);
        let jumps = self.jumps.remove(&label).unwrap_or(0);
        let may_raise = |statements: &[Statement], end: &End| {
            !matches!(end, End::Return(_) | End::Jump(..))
                || statements.iter().any(|it| !matches!(it, Statement::Let(it) if it.op.is_removable(self.builder.program)))
        };
        let catches = catches.filter(|_| may_raise(&self.builder.cursor.statements[start..], &end));
        match end {
            end if jumps == 0 && catches.is_none() => Err(end),
            End::Jump(target, values) if jumps == 1 && target == label && catches.is_none() => {
                Ok(values)
            }
            end => {
                self.forget_after(mark);
                let (values, statements) = (atoms(&params), &mut self.builder.cursor.statements);
                let body = Block { statements: statements.split_off(start), end };
                statements.push(Statement::Join(Join { label, params, body, catches }));
                Ok(values)
            }
        }
    }

    fn jump(&mut self, label: Label, values: &[Atom]) -> End {
        *self.jumps.entry(label).or_default() += 1;
        End::Jump(label, self.atoms(values))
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
            (End::Loop(repeat), _) => {
                let Loop { label, params, initial, body } = *repeat;
                let (label, own, initial) =
                    (self.own_label(label), self.own_vars(&params), self.atoms(&initial));
                self.bind(&params, &atoms(&own));
                self.loop_depth += 1;
                let mut body = self.scope(|this| this.block(body));
                self.loop_depth -= 1;
                if self.jumps.remove(&label).is_some() {
                    return End::Loop(Box::new(Loop { label, params: own, initial, body }));
                }
                self.builder.cursor.statements.push(Statement::bind(
                    self.builder.program,
                    own,
                    initial,
                ));
                self.builder.cursor.statements.append(&mut body.statements);
                body.end
            }
        }
    }

    fn switch(&mut self, Switch { on, mut cases, mut default }: Switch) -> End {
        let on = self.atom(on);
        let kind = self.builder.program.kind(on);
        if on.is_known() || fold::is_object(&self.definitions, on) {
            let chosen = cases.into_iter().find(|(key, _)| Some(*key) == on.constant());
            return self.block(chosen.map_or(default, |(_, case)| case));
        }
        let is_impossible =
            |block: &Block| block.statements.is_empty() && matches!(block.end, End::Unreachable);
        cases.retain(|(_, case)| !is_impossible(case));
        if is_impossible(&default)
            && (kind == Kind::Bool || cases.len() <= 2)
            && let Some((_, last)) = cases.pop()
        {
            default = last;
        }
        if kind == Kind::Bool
            && let Some((key, case)) = cases.pop()
        {
            let other = cases.pop().map_or(default, |(_, other)| other);
            let (if_false, if_true) = if key == 0 { (case, other) } else { (other, case) };
            return self.branch(on, if_true, if_false);
        }
        if cases.is_empty() {
            return self.block(default);
        }
        let cases =
            cases.into_iter().map(|(key, case)| (key, self.assuming(on, key, case))).collect();
        End::Switch(Box::new(Switch { on, cases, default: self.scope(|this| this.block(default)) }))
    }

    fn branch(&mut self, condition: Atom, if_true: Block, if_false: Block) -> End {
        match fold::negated(&self.definitions, condition) {
            Some(opposite) => End::branch(
                opposite,
                self.assuming(opposite, 1, if_false),
                self.assuming(opposite, 0, if_true),
            ),
            None => End::branch(
                condition,
                self.assuming(condition, 1, if_true),
                self.assuming(condition, 0, if_false),
            ),
        }
    }

    fn assuming(&mut self, tested: Atom, value: i64, block: Block) -> Block {
        self.scope(|this| {
            this.assume(tested, value);
            this.block(block)
        })
    }

    fn assume(&mut self, tested: Atom, value: i64) {
        let Some(var) = tested.var() else { return };
        self.learn(
            Fact::Tested(var),
            smallvec![Atom::Constant(self.builder.program.kind(tested), value)],
        );
        let (lesser, greater) = match (self.definitions.get(&var), value) {
            (Some((Op::Compare(Comparison::Less), sides)), 1) => (sides[0], Some(sides[1])),
            (Some((Op::Compare(Comparison::LessOrEqual), sides)), 0) => (sides[1], Some(sides[0])),
            // An index lies well inside the ints.
            (Some((Op::Compare(Comparison::Below), sides)), 1) => (sides[0], Some(sides[0])),
            _ => return,
        };
        for (side, step) in [(Some(lesser), 1), (greater, -1)] {
            side.and_then(Atom::var)
                .into_iter()
                .for_each(|var| self.learn(Fact::CanStep(var, step), smallvec![]));
        }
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
            (&Op::Check(_), &[condition]) => self.assume(condition, 1),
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
            ) if self.facts.contains_key(&Fact::CanStep(var, step)) => {
                op = Op::Arithmetic(Arithmetic::AddExact);
            }
            _ => {}
        }

        let is_shareable = op.is_repeatable(self.builder.program)
            || matches!(op, Op::Call(callee) if self.pure.contains(&callee));
        let computed = is_shareable.then(|| Fact::Computed(op.plain(), args.clone()));
        if let Some(values) = computed.as_ref().and_then(|fact| self.facts.get(fact)) {
            return Ok(values
                .iter()
                .map(|&value| {
                    value
                        .var()
                        .and_then(|it| self.facts.get(&Fact::Tested(it)))
                        .map_or(value, |it| it[0])
                })
                .collect());
        }
        let values = match op {
            Op::Call(callee) if self.should_inline(callee, &args) => {
                self.inline(callee, &args, results)?
            }
            _ => self.keep(op, args, results),
        };
        computed.into_iter().for_each(|fact| self.learn(fact, values.clone()));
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

    /// Applies a known closure: a longer closure, a call, or a call and then an application.
    fn apply(
        &mut self,
        closure: fold::Closure,
        given: &[u8],
        args: &[Atom],
        results: Vars,
    ) -> Outcome {
        let fold::Closure { function, awaited, mut captured } = closure;
        let program = &self.builder.program;
        if !program.can_apply(
            function,
            &awaited,
            given,
            &program.kinds(args),
            &program.var_kinds(&results),
        ) {
            return Err(End::Unreachable);
        }
        let taken = atom_count(&given[..given.len().min(awaited.len())]);
        captured.extend_from_slice(&args[..taken]);
        if given.len() < awaited.len() {
            return self.operation(
                Op::Closure(function, awaited[given.len()..].into()),
                captured,
                results,
            );
        }
        if given.len() == awaited.len() {
            return self.operation(Op::Call(function), captured, results);
        }
        let (returned, span) =
            (smallvec![self.builder.program.new_var(Kind::Pointer)], self.builder.cursor.span);
        let mut operands = self.operation(Op::Call(function), captured, returned)?;
        operands.extend_from_slice(&args[taken..]);
        self.builder.cursor.span = span;
        self.operation(Op::Apply(given[awaited.len()..].into()), operands, results)
    }

    fn should_inline(&mut self, callee: FunctionId, args: &[Atom]) -> bool {
        let site = Site {
            program: self.builder.program,
            definitions: &self.definitions,
            args,
            is_in_loop: self.loop_depth > 0,
        };
        self.inliner.as_mut().is_some_and(|inliner| inliner.enter(callee, &site))
    }

    fn inline(&mut self, callee: FunctionId, args: &[Atom], results: Vars) -> Outcome {
        let remark = Remark::Inlined { callee, caller: self.function };
        self.builder.program.remarks.add(self.builder.cursor.span, remark);
        let exit = self.builder.program.new_label();
        let function = &self.builder.program.functions[callee];
        let (mut body, values) = (
            function.body.clone(),
            function.params.iter().copied().zip(args.iter().copied()).collect(),
        );
        let library_call = (function.role == Role::Library)
            .then_some((function.span.file, self.builder.cursor.span));
        if self.builder.program.is_traced {
            let (call, is_requested) =
                (self.builder.cursor.span.site, function.inline == Inline::Always);
            let sites = &mut self.builder.program.sites;
            body.each_span_mut(&mut |span| {
                span.site = sites.inlined(span.site, call, is_requested)
            });
        }
        let caller = std::mem::replace(
            &mut self.source,
            Source { values, labels: Default::default(), exit: Some(exit), library_call },
        );
        let outcome = self.join(exit, results, None, |this| this.block(body));
        self.source = caller;
        self.inliner.iter_mut().for_each(|inliner| inliner.leave());
        outcome
    }
}

//! Ways to go through the code of a function.

use super::*;

/// A direct call, as its place in a function shows it.
pub struct Call<'a> {
    pub callee: FunctionId,
    pub args: &'a [Atom],
    pub is_tail: bool,
    /// What the function's own handlers around it catch.
    pub caught: &'a ExceptionSet,
}

impl From<End> for Block {
    fn from(end: End) -> Self {
        Self { statements: Vec::new(), end }
    }
}

impl End {
    pub fn branch(condition: Atom, if_true: Block, if_false: Block) -> Self {
        Self::Switch(Box::new(Switch {
            on: condition,
            cases: vec![(0, if_false)],
            default: if_true,
        }))
    }

    pub fn switch(on: Atom, cases: Vec<(i64, Block)>, default: Block) -> Self {
        Self::Switch(Box::new(Switch { on, cases, default }))
    }

    /// The atoms that this uses itself, as opposed to in its blocks.
    pub fn operands(&self) -> &[Atom] {
        match self {
            Self::Return(values) | Self::Jump(_, values) => values,
            Self::Raise(exception, _) => std::slice::from_ref(exception),
            Self::Switch(switch) => std::slice::from_ref(&switch.on),
            Self::Loop(repeat) => &repeat.initial,
            Self::Unreachable => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Atom] {
        match self {
            Self::Return(values) | Self::Jump(_, values) => values,
            Self::Raise(exception, _) => std::slice::from_mut(exception),
            Self::Switch(switch) => std::slice::from_mut(&mut switch.on),
            Self::Loop(repeat) => &mut repeat.initial,
            Self::Unreachable => &mut [],
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (cases, last) = match self {
            Self::Switch(switch) => (&switch.cases[..], Some(&switch.default)),
            Self::Loop(repeat) => (&[][..], Some(&repeat.body)),
            _ => (&[][..], None),
        };
        cases.iter().map(|(_, block)| block).chain(last)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (cases, last) = match self {
            Self::Switch(switch) => (&mut switch.cases[..], Some(&mut switch.default)),
            Self::Loop(repeat) => (&mut [][..], Some(&mut repeat.body)),
            _ => (&mut [][..], None),
        };
        cases.iter_mut().map(|(_, block)| block).chain(last)
    }
}

impl Statement {
    /// `let vars = values`, which the simplifier then substitutes.
    pub fn bind(program: &mut Program, vars: Vars, values: Atoms) -> Self {
        let label = program.new_label();
        Self::Join(Join {
            label,
            params: vars,
            body: End::Jump(label, values).into(),
            catches: None,
        })
    }

    pub fn as_let(&self) -> Option<&Let> {
        if let Self::Let(binding) = self { Some(binding) } else { None }
    }

    /// The variables that this binds for the rest of its block.
    pub fn bound(&self) -> &[Var] {
        match self {
            Self::Let(binding) => &binding.results,
            Self::Join(join) => &join.params,
        }
    }
}

impl Loop {
    pub fn bound_variables(&self) -> rustc_hash::FxHashSet<Var> {
        let mut bound: rustc_hash::FxHashSet<_> = self.params.iter().copied().collect();
        self.body.each_bound(&mut |var| _ = bound.insert(var));
        bound
    }

    /// The arguments of each jump that runs the body again.
    pub fn rounds(&self) -> Vec<&Atoms> {
        let mut rounds = Vec::new();
        self.body.each_block(&mut |block| match &block.end {
            End::Jump(label, values) if *label == self.label => rounds.push(values),
            _ => {}
        });
        rounds
    }

    /// Its own label, and then those of the joins and loops in it.
    pub fn labels(&self) -> Vec<Label> {
        let mut labels = vec![self.label];
        self.body.each_block(&mut |block| {
            labels.extend(block.joins().map(|join| join.label));
            if let End::Loop(inner) = &block.end {
                labels.push(inner.label);
            }
        });
        labels
    }

    pub fn is_innermost(&self) -> bool {
        !self.body.has_loop()
    }
}

impl Block {
    /// Most blocks have a statement or two, so a vector's spare room would outweigh them.
    pub fn new(mut statements: Vec<Statement>, end: End) -> Self {
        statements.shrink_to_fit();
        Self { statements, end }
    }

    pub fn has_loop(&self) -> bool {
        self.contains(|block| matches!(block.end, End::Loop(_)))
    }

    /// Puts `rest` in the place of this block's end.
    pub fn append(&mut self, rest: Self) {
        self.statements.extend(rest.statements);
        self.end = rest.end;
    }

    /// Takes away the statements from `start` on, and the end.
    pub fn split_off(&mut self, start: usize) -> Self {
        Self { statements: self.statements.split_off(start), end: std::mem::take(&mut self.end) }
    }

    pub fn replace_returns(&mut self, replace: impl Fn(&[Atom]) -> End) {
        self.each_block_mut(&mut |block| {
            if let End::Return(values) = &block.end {
                block.end = replace(values);
            }
        });
    }

    pub fn replace_loop(&mut self, label: Label, replacement: Block) {
        let mut replacement = Some(replacement);
        self.each_block_mut(&mut |block| {
            if matches!(&block.end, End::Loop(repeat) if repeat.label == label) {
                block.append(replacement.take().expect("one loop has the label"));
            }
        });
    }

    pub fn jumps_to(&self, labels: &[Label]) -> bool {
        self.contains(|it| matches!(&it.end, End::Jump(label, _) if labels.contains(label)))
    }

    /// The labels outside this block that it jumps to, and `None` if it returns.
    pub fn ways_out(&self) -> Vec<Option<Label>> {
        let (mut inside, mut ways) = (rustc_hash::FxHashSet::default(), Vec::new());
        self.each_block(&mut |block| {
            inside.extend(block.joins().map(|join| join.label));
            match &block.end {
                End::Loop(repeat) => _ = inside.insert(repeat.label),
                End::Jump(label, _) if !inside.contains(label) => ways.push(Some(*label)),
                End::Return(_) => ways.push(None),
                _ => {}
            }
        });
        ways.sort();
        ways.dedup();
        ways
    }

    /// Whether some `Let` in this block, or inside it, passes a test.
    pub fn contains_let(&self, test: impl Fn(&Let) -> bool) -> bool {
        self.contains(|block| block.lets().any(&test))
    }

    /// Whether this block or one inside it passes a test.
    pub fn contains(&self, test: impl Fn(&Self) -> bool + Copy) -> bool {
        test(self)
            || self.joins().any(|it| it.body.contains(test))
            || self.end.blocks().any(|it| it.contains(test))
    }

    /// Visits this block and then each one inside it.
    pub fn each_block<'a>(&'a self, visit: &mut impl FnMut(&'a Block)) {
        visit(self);
        for join in self.joins() {
            join.body.each_block(visit);
        }
        for block in self.end.blocks() {
            block.each_block(visit);
        }
    }

    /// Visits the blocks inside this one and then this one, so it does not see code that it adds.
    pub fn each_block_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        for statement in &mut self.statements {
            if let Statement::Join(join) = statement {
                join.body.each_block_mut(visit);
            }
        }
        self.end.blocks_mut().for_each(|block| block.each_block_mut(visit));
        visit(self);
    }

    /// Like `each_block_mut`, but leaves out the code under a handler, where no call is a tail call.
    pub fn each_unguarded_block_mut(&mut self, visit: &mut impl FnMut(&mut Block)) {
        for statement in &mut self.statements {
            if let Statement::Join(Join { body, catches: None, .. }) = statement {
                body.each_unguarded_block_mut(visit);
            }
        }
        self.end.blocks_mut().for_each(|block| block.each_unguarded_block_mut(visit));
        visit(self);
    }

    /// Visits each `Let` after those that bind its arguments.
    pub fn each_let<'a>(&'a self, visit: &mut impl FnMut(&'a Let)) {
        self.each_block(&mut |block| block.lets().for_each(&mut *visit));
    }

    pub fn each_span_mut(&mut self, visit: &mut impl FnMut(&mut crate::source::Span)) {
        self.each_let_mut(&mut |binding| visit(&mut binding.span));
        self.each_block_mut(&mut |block| {
            if let End::Raise(_, span) = &mut block.end {
                visit(span);
            }
        });
    }

    pub fn each_let_mut(&mut self, visit: &mut impl FnMut(&mut Let)) {
        self.each_block_mut(&mut |block| {
            for statement in &mut block.statements {
                if let Statement::Let(binding) = statement {
                    visit(binding);
                }
            }
        });
    }

    /// Puts in the place of each `Let` the code that `replace` writes, and then the one it returns.
    pub fn replace_lets(
        &mut self,
        program: &mut Program,
        mut replace: impl FnMut(&mut Builder, Let) -> Option<Let>,
    ) {
        self.each_block_mut(&mut |block| {
            for statement in std::mem::take(&mut block.statements) {
                let Statement::Let(binding) = statement else {
                    block.statements.push(statement);
                    continue;
                };
                let mut builder = Builder::new(program, binding.span);
                let kept = replace(&mut builder, binding);
                block.statements.append(&mut builder.cursor.statements);
                block.statements.extend(kept.map(Statement::Let));
            }
            block.statements.shrink_to_fit();
        });
    }

    /// Binds the one result of each `Let` to the value that `answer` gives instead, if it gives one.
    pub fn answer_lets(
        &mut self,
        program: &mut Program,
        mut answer: impl FnMut(&mut Builder, &Let) -> Option<Atom>,
    ) {
        self.replace_lets(program, |builder, binding| {
            let Some(value) = answer(builder, &binding) else { return Some(binding) };
            builder.bind(binding.results, Atoms::from_elem(value, 1));
            None
        });
    }

    /// The `Let`s of this block alone.
    pub fn lets(&self) -> impl Iterator<Item = &Let> {
        self.statements.iter().filter_map(Statement::as_let)
    }

    /// The `Join`s of this block alone.
    pub fn joins(&self) -> impl Iterator<Item = &Join> {
        self.statements
            .iter()
            .filter_map(|it| if let Statement::Join(it) = it { Some(it) } else { None })
    }

    pub fn each_use(&self, visit: &mut impl FnMut(Atom)) {
        self.each_block(&mut |block| {
            let args = block.lets().flat_map(|binding| &binding.args);
            args.chain(block.end.operands()).for_each(|&atom| visit(atom));
        });
    }

    pub fn count_uses(&self, var: Var) -> usize {
        let mut count = 0;
        self.each_use(&mut |atom| count += usize::from(atom == Atom::Var(var)));
        count
    }

    pub fn each_use_mut(&mut self, visit: &mut impl FnMut(&mut Atom)) {
        self.each_block_mut(&mut |block| {
            for statement in &mut block.statements {
                if let Statement::Let(binding) = statement {
                    binding.args.iter_mut().for_each(&mut *visit);
                }
            }
            block.end.operands_mut().iter_mut().for_each(&mut *visit);
        });
    }

    pub fn each_bound(&self, visit: &mut impl FnMut(Var)) {
        self.each_block(&mut |block| {
            block.statements.iter().flat_map(Statement::bound).for_each(|&var| visit(var));
            if let End::Loop(repeat) = &block.end {
                repeat.params.iter().for_each(|&var| visit(var));
            }
        });
    }

    /// The variables that this uses and does not bind, in order of first use.
    pub fn free_variables(&self) -> Vec<Var> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.each_bound(&mut |var| _ = seen.insert(var));
        let mut free = Vec::new();
        self.each_use(&mut |atom| free.extend(atom.var().filter(|&var| seen.insert(var))));
        free
    }

    /// The `Let` that binds each variable that one binds.
    pub fn definitions(&self) -> FxHashMap<Var, &Let> {
        let mut definitions = FxHashMap::default();
        self.each_let(&mut |it| definitions.extend(it.results.iter().map(|&var| (var, it))));
        definitions
    }

    pub fn substitute(&mut self, values: &FxHashMap<Var, Atom>) {
        self.each_use_mut(&mut |atom| {
            if let Some(&value) = atom.var().and_then(|var| values.get(&var)) {
                *atom = value;
            }
        });
    }

    /// A rough count of instructions.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.each_block(&mut |block| size += 1 + block.lets().map(Let::size).sum::<usize>());
        size
    }

    /// The last `Let`, if the block goes on to return exactly its results.
    pub fn tail_let(&self) -> Option<&Let> {
        match (self.statements.last(), &self.end) {
            (Some(Statement::Let(last)), End::Return(values))
                if atoms(&last.results) == *values =>
            {
                Some(last)
            }
            _ => None,
        }
    }

    pub fn each_call(&self, visit: &mut impl FnMut(Call)) {
        self.each_call_under(None, visit);
    }

    fn each_call_under(&self, caught: Option<&ExceptionSet>, visit: &mut impl FnMut(Call)) {
        let none = ExceptionSet::NONE;
        for (position, statement) in (1..).zip(&self.statements) {
            match statement {
                &Statement::Let(Let { op: Op::Call(callee), ref args, .. }) => {
                    let is_last = position == self.statements.len() && self.tail_let().is_some();
                    let is_tail = is_last && caught.is_none();
                    visit(Call { callee, args, is_tail, caught: caught.unwrap_or(&none) });
                }
                Statement::Let(_) => {}
                Statement::Join(join) => {
                    let inner = join.catches.as_ref().map(|set| set.union(caught.unwrap_or(&none)));
                    join.body.each_call_under(inner.as_ref().or(caught), visit);
                }
            }
        }
        self.end.blocks().for_each(|inner| inner.each_call_under(caught, visit));
    }

    pub fn count_calls(&self, callee: FunctionId) -> usize {
        let mut count = 0;
        self.each_let(&mut |binding| count += usize::from(binding.op == Op::Call(callee)));
        count
    }
}

impl Let {
    /// The arguments, less the object that this merely reads or writes.
    pub fn escaping_args(&self) -> &[Atom] {
        let is_access = matches!(
            self.op,
            Op::Load(..) | Op::Store(..) | Op::Get(..) | Op::Set(..) | Op::Length(_)
        );
        &self.args[usize::from(is_access)..]
    }

    /// The block that this makes, reads or writes, and its shape.
    pub fn block_and_shape_mut(&mut self) -> Option<(Atom, &mut ShapeId)> {
        let block = match self.op {
            Op::New(..) => Atom::Var(self.results[0]),
            _ => *self.args.first()?,
        };
        Some((block, self.op.shape_mut()?))
    }

    pub fn makes_local_object(&self) -> bool {
        matches!(self.op, Op::New(_, Placement::Stack) | Op::NewArray(_, Placement::Stack))
    }

    pub fn is_product(&self) -> bool {
        self.op.plain() == Op::Arithmetic(Arithmetic::Multiply)
    }

    /// Whether this takes the remainder of a sum with no product in it. That is likely to be a step
    /// round a ring, or a sum of two remainders, and so less than twice the divisor.
    pub fn seldom_wraps(&self, definitions: &FxHashMap<Var, &Let>) -> bool {
        let definition = |atom: Atom| definitions.get(&atom.var()?).copied();
        let is_plain_sum = |sum: &Let| {
            matches!(sum.op.plain(), Op::Arithmetic(Arithmetic::Add | Arithmetic::Subtract))
                && !sum.args.iter().any(|&term| definition(term).is_some_and(Let::is_product))
        };
        self.op.plain() == Op::Arithmetic(Arithmetic::Remainder)
            && definition(self.args[0]).is_some_and(is_plain_sum)
    }

    /// Whether this tests that an index is in bounds or a pointer is to an object, as is usual.
    pub fn is_guard(&self) -> bool {
        match self.op {
            Op::Compare(Comparison::Below) => true,
            Op::Compare(Comparison::LessOrEqual) => self.args[0] == Atom::SMALLEST_ADDRESS,
            _ => false,
        }
    }

    pub fn size(&self) -> usize {
        match self.op {
            Op::Call(_) | Op::Apply(_) | Op::Enter(_) | Op::External(_) => 2 + self.args.len() / 2,
            Op::New(..) | Op::Closure(..) | Op::NewArray(..) => 3 + self.args.len(),
            Op::KeepFrame => 0,
            _ => 1,
        }
    }
}

/// Gives copied code variables and labels of its own.
#[derive(Default)]
pub struct Renamer {
    pub values: FxHashMap<Var, Atom>,
    labels: FxHashMap<Label, Label>,
}

impl Renamer {
    pub fn bind(&mut self, program: &mut Program, vars: &mut [Var]) {
        for var in vars {
            let fresh = program.copy_var(*var);
            self.values.insert(std::mem::replace(var, fresh), Atom::Var(fresh));
        }
    }

    pub fn rename(mut self, program: &mut Program, block: &mut Block) {
        block.each_block_mut(&mut |block| {
            for statement in &mut block.statements {
                match statement {
                    Statement::Let(binding) => self.bind(program, &mut binding.results),
                    Statement::Join(join) => {
                        self.bind_label(program, &mut join.label, &mut join.params)
                    }
                }
            }
            if let End::Loop(repeat) = &mut block.end {
                self.bind_label(program, &mut repeat.label, &mut repeat.params);
            }
        });
        block.substitute(&self.values);
        block.each_block_mut(&mut |block| {
            if let End::Jump(label, _) = &mut block.end {
                *label = self.labels.get(label).copied().unwrap_or(*label);
            }
        });
    }

    fn bind_label(&mut self, program: &mut Program, label: &mut Label, params: &mut [Var]) {
        let fresh = program.copy_label(*label, |span| span);
        self.labels.insert(std::mem::replace(label, fresh), fresh);
        self.bind(program, params);
    }
}

impl Program {
    /// A copy of a function that shares no variable or label with it.
    pub fn copy_function(&mut self, id: FunctionId) -> Function {
        let mut copy = self.functions[id].clone();
        let mut renamer = Renamer::default();
        renamer.bind(self, &mut copy.params);
        renamer.rename(self, &mut copy.body);
        copy
    }
}

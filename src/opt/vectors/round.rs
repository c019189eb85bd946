//! One round of a loop as plain formulas, each of which is there only once.

use crate::ir::*;
use crate::opt::analysis::flow::{Class, Part};
use crate::opt::fold;
use crate::opt::simplify::Definitions;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

pub struct Round {
    /// Those of the loop, and then those that stand for cells.
    pub params: Vars,
    /// What the parameters hold when vectors take over.
    pub initial: Vars,
    pub next: Atoms,
    pub lets: Vec<Let>,
    pub definitions: Definitions,
    pub cells: Vec<Cell>,
    pub requirements: Vec<Requirement>,
    pub final_test: Option<FinalTest>,
    /// The condition of each check, and its place in the source.
    pub checks: Vec<(Atom, Span)>,
    computed: FxHashMap<(Op, Atoms), Atom>,
    span: Span,
}

/// A field or an element that the round reads or writes.
#[derive(Clone)]
pub struct Cell {
    pub read: Op,
    /// The object, and the index if there is one.
    pub place: Atoms,
    /// Cells with different locations never overlap. Those of all Bigarrays have none.
    pub location: Option<(Class, Part)>,
    /// Whether the index is in bounds.
    pub bound: Atom,
    /// What it holds as the round starts, and as it ends.
    pub old: Var,
    pub new: Option<Atom>,
    /// The parameter that holds its new value, if only the last one has to be written.
    pub deferred: Option<Var>,
    /// Whether every round comes to it.
    pub is_certain: bool,
    /// These two count the round's operations.
    pub first_write: Option<usize>,
    pub last_read: usize,
}

/// Vectors run only those rounds in which the condition has this value, or the mask is false.
#[derive(Clone, Copy, PartialEq)]
pub struct Requirement {
    pub mask: Atom,
    pub condition: Atom,
    pub holds: bool,
    /// If so, it hardly ever fails, even where the mask is false.
    pub is_check: bool,
}

/// The test that ends a `for` loop, which comes when its round has done everything.
pub struct FinalTest {
    pub condition: Atom,
    pub exit: Label,
    /// A parameter stands for what it would be in the next round.
    pub values: Atoms,
}

impl Requirement {
    pub const EXIT: Self =
        Self { mask: Atom::bool(true), condition: Atom::bool(true), holds: true, is_check: false };

    pub fn check(condition: Atom) -> Self {
        Self { condition, is_check: true, ..Self::EXIT }
    }
}

impl Cell {
    pub fn is_outside(&self) -> bool {
        matches!(self.read, Op::GetOutside(_))
    }

    /// A field counts as the only element of its object.
    pub fn index(&self) -> Atom {
        self.place.get(1).copied().unwrap_or(Atom::int(0))
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.read == other.read && self.place[0] == other.place[0]
    }

    pub fn is_in_string(&self, program: &Program) -> bool {
        matches!(self.read, Op::Get(element, _) if program.elements[element].is_string())
    }

    /// The size of the cell, if those of neighbouring indices lie right beside it.
    pub fn packed_size(&self, program: &Program) -> Option<u64> {
        match self.read {
            Op::Get(element, _) if let [kind] = program.elements[element].kinds[..] => {
                Some(kind.size())
            }
            Op::GetOutside(Access { bytes, stride }) if bytes == stride => Some(bytes.into()),
            _ => None,
        }
    }
}

impl Round {
    pub fn new(program: &mut Program, params: &[Var]) -> Self {
        Self {
            params: program.copy_vars(params),
            initial: program.copy_vars(params),
            next: Atoms::new(),
            lets: Vec::new(),
            definitions: Default::default(),
            cells: Vec::new(),
            requirements: Vec::new(),
            final_test: None,
            checks: Vec::new(),
            computed: Default::default(),
            span: crate::opt::speculate::no_place(program),
        }
    }

    pub fn definition(&self, atom: Atom) -> Option<(&Op, &[Atom])> {
        self.definitions.get(&atom.var()?).map(|(op, args)| (op, &args[..]))
    }

    /// Whether a parameter stands for the cell.
    pub fn is_carried(&self, cell: &Cell) -> bool {
        self.params.contains(&cell.old)
    }

    pub fn define(&mut self, result: Var, op: Op, args: Atoms) {
        self.definitions.insert(result, (op.clone(), args.clone()));
        self.lets.push(Let { results: smallvec![result], op, args, span: self.span });
    }

    /// For writing them again, with new ones between them.
    pub fn take_lets(&mut self) -> Vec<Let> {
        self.computed.clear();
        std::mem::take(&mut self.lets)
    }

    pub fn compute(
        &mut self,
        program: &mut Program,
        mut op: Op,
        args: &[Atom],
        kind: Kind,
    ) -> Atom {
        let mut args = Atoms::from(args);
        let known = fold::fold(program, &self.definitions, &mut op, &mut args);
        let computation = (op, args);
        known.or_else(|| self.computed.get(&computation).copied()).unwrap_or_else(|| {
            let result = program.new_var(kind);
            self.computed.insert(computation.clone(), Atom::Var(result));
            self.define(result, computation.0, computation.1);
            Atom::Var(result)
        })
    }

    pub fn select(
        &mut self,
        program: &mut Program,
        condition: Atom,
        if_true: Atom,
        if_false: Atom,
    ) -> Atom {
        let (operator, choice, is_negated) = match (if_true, if_false) {
            _ if if_true == if_false => return if_true,
            (choice, Atom::Constant(Kind::Bool, 0)) => (Arithmetic::And, choice, false),
            (Atom::Constant(Kind::Bool, 0), choice) => (Arithmetic::And, choice, true),
            (Atom::Constant(Kind::Bool, 1), choice) => (Arithmetic::Or, choice, false),
            (choice, Atom::Constant(Kind::Bool, 1)) => (Arithmetic::Or, choice, true),
            _ => {
                let kind = program.kind(if_true);
                return self.compute(program, Op::Select, &[condition, if_true, if_false], kind);
            }
        };
        let mut logic = |operator, left, right| {
            self.compute(program, Op::Arithmetic(operator), &[left, right], Kind::Bool)
        };
        let condition = logic(Arithmetic::Xor, condition, Atom::bool(is_negated));
        logic(operator, condition, choice)
    }

    /// Takes conjunctions apart, since some of their tests may be foreseen.
    pub fn require(&mut self, requirement: Requirement) {
        let Requirement { condition, holds, .. } = requirement;
        match (self.definition(condition), holds) {
            (Some((Op::Arithmetic(Arithmetic::And), &[left, right])), true)
            | (Some((Op::Arithmetic(Arithmetic::Or), &[left, right])), false) => {
                self.require(Requirement { condition: left, ..requirement });
                self.require(Requirement { condition: right, ..requirement });
            }
            _ if let Some(condition) = fold::negated(&self.definitions, condition) => {
                self.require(Requirement { condition, holds: !holds, ..requirement })
            }
            _ if condition == Atom::bool(holds) || self.requirements.contains(&requirement) => {}
            _ => self.requirements.push(requirement),
        }
    }

    /// Vectors read in rounds that would not have, so the program's own checks are not enough.
    pub fn require_index(&mut self, program: &mut Program, read: &Op, place: &[Atom]) -> Atom {
        let &Op::Get(element, _) = read else { return Atom::bool(true) };
        let length = self.compute(program, Op::Length(element), &place[..1], Kind::Int);
        let below = Op::Compare(Comparison::Below);
        let bound = self.compute(program, below, &[place[1], length], Kind::Bool);
        self.require(Requirement::check(bound));
        bound
    }

    /// The round with no writes, as a loop that can be analysed.
    pub fn as_loop(&self, label: Label) -> Loop {
        let statements = self.lets.iter().cloned().map(Statement::Let).collect();
        let body = Block { statements, end: End::Jump(label, self.next.clone()) };
        Loop { label, params: self.params.clone(), initial: atoms(&self.initial), body }
    }

    /// The writes that vectors do, each with its value.
    pub fn writes(&self) -> impl Iterator<Item = (&Cell, Atom)> {
        self.cells.iter().filter(|it| it.deferred.is_none()).filter_map(|it| Some((it, it.new?)))
    }

    /// What the round is for, apart from the next values of its parameters.
    pub fn outcomes(&self) -> impl Iterator<Item = Atom> {
        let tested = self.requirements.iter().flat_map(|it| [it.mask, it.condition]);
        self.writes().map(|(_, value)| value).chain(tested)
    }

    /// The variables that these values are computed from within one round, themselves included.
    pub fn sources(&self, values: impl IntoIterator<Item = Atom>) -> FxHashSet<Var> {
        let mut sources: FxHashSet<_> = values.into_iter().filter_map(Atom::var).collect();
        for binding in self.lets.iter().rev() {
            if sources.contains(&binding.results[0]) {
                sources.extend(binding.args.iter().filter_map(|arg| arg.var()));
            }
        }
        sources
    }

    pub fn remove_dead_code(&mut self) {
        let places = self.cells.iter().flat_map(|it| it.place.iter().copied());
        let live = self.sources(self.outcomes().chain(self.next.iter().copied()).chain(places));
        self.lets.retain(|it| live.contains(&it.results[0]));
        self.computed.retain(|_, value| value.var().is_some_and(|it| live.contains(&it)));
    }

    /// How far the first int is above the second, if that is plain from their formulas.
    pub fn difference(&self, first: Atom, second: Atom) -> Option<i64> {
        const DEEPEST: u32 = 6;
        let (mut terms, mut constant) = (FxHashMap::<Atom, i64>::default(), 0i64);
        let mut pending = vec![(first, 1, 0), (second, -1, 0)];
        while let Some((atom, sign, depth)) = pending.pop() {
            match (atom.constant(), self.definition(atom).filter(|_| depth < DEEPEST)) {
                (Some(value), _) => constant = constant.checked_add(sign * value)?,
                (_, Some((Op::Arithmetic(Arithmetic::Add), &[left, right]))) => {
                    pending.extend([(left, sign, depth + 1), (right, sign, depth + 1)])
                }
                (_, Some((Op::Arithmetic(Arithmetic::Subtract), &[left, right]))) => {
                    pending.extend([(left, sign, depth + 1), (right, -sign, depth + 1)])
                }
                _ => *terms.entry(atom).or_default() += sign,
            }
        }
        terms.values().all(|&factor| factor == 0).then_some(constant)
    }
}

//! Runs both arms of a short branch, and chooses among their values.
//!
//! ```text
//! if x <= y then                              let c = x <= y in
//!   out.(k) <- x; jump again (i + 1, j)  =>   out.(k) <- select c x y;
//! else                                        jump again (select c (i + 1) i, select c j (j + 1))
//!   out.(k) <- y; jump again (i, j + 1)
//! ```
//!
//! All writes wait until the end. If only one arm writes, the other writes back what was there.

use super::early::Early;
use super::{Place, Sequel, as_branch};
use crate::ir::*;
use crate::opt::speculate;

/// A misprediction, in half of all runs, costs as much as this many instructions.
const BUDGET: usize = 24;
const MOST_WRITTEN_BACK: usize = 2;

/// Gives code to take the place of `end`.
pub fn convert(program: &mut Program, place: &mut Place, end: &End) -> Option<Block> {
    let (condition, _) = as_branch(program, end)?;
    if !place.guesses.is_even(condition) {
        return None;
    }
    let mut usual = None;
    let selects = Early::attempt(program, place, BUDGET, |early| {
        let mut arms = Arms { early, usual: &mut usual };
        let Path { writes, exit, values } = arms.end(end, Vec::new())?;
        for write in writes {
            arms.early.builder.effect(write.op, &write.args);
        }
        Some(match exit {
            Some(label) => End::Jump(label, values),
            None => End::Return(values),
        })
    });
    if let Some(statements) = selects {
        return Some(Block { statements, end: end.clone() });
    }
    let (_, outcome) = usual.filter(|&(tested, _)| tested == condition)?;
    Some(expecting(program, end.clone(), outcome))
}

/// The same branch, which LLVM will then not turn into selects.
pub fn expecting(program: &mut Program, mut branch: End, outcome: bool) -> Block {
    speculate::builder(program).block(|builder| {
        let condition = &mut branch.operands_mut()[0];
        *condition = builder.value(Op::Usually(outcome), &[*condition], Kind::Bool);
        branch
    })
}

/// What is left to do for some code, once its values have been computed.
struct Path {
    writes: Vec<Write>,
    /// Where it jumps, unless it returns.
    exit: Option<Label>,
    values: Atoms,
}

#[derive(Clone)]
struct Write {
    op: Op,
    args: Atoms,
    /// Whether it is safe and cheap to do when the program would not have.
    can_write_back: bool,
}

struct Arms<'a, 'p, 'f, 'u> {
    early: Early<'a, 'p, 'f>,
    /// A condition that turned out to be predictable, and its usual value.
    usual: &'u mut Option<(Atom, bool)>,
}

impl Arms<'_, '_, '_, '_> {
    fn code(
        &mut self,
        statements: &[Statement],
        end: &End,
        mut writes: Vec<Write>,
    ) -> Option<Path> {
        for statement in statements {
            match statement {
                Statement::Let(binding) if matches!(binding.op, Op::Set(..) | Op::Store(..)) => {
                    writes.push(self.write(binding)?)
                }
                Statement::Let(binding) if self.may_be_stale(&binding.op, &writes) => return None,
                Statement::Let(binding) => self.early.run(binding)?,
                Statement::Join(Join { label, params, body, catches: None }) => {
                    self.early.spend(1)?;
                    let path = self.code(&body.statements, &body.end, writes)?;
                    if path.exit != Some(*label) {
                        return None;
                    }
                    self.early.bind(params, &path.values);
                    writes = path.writes;
                }
                Statement::Join(_) => return None,
            }
        }
        self.end(end, writes)
    }

    fn end(&mut self, end: &End, writes: Vec<Write>) -> Option<Path> {
        let values = self.early.atoms(end.operands());
        match end {
            End::Jump(label, _) => Some(Path { writes, exit: Some(*label), values }),
            End::Return(_) => Some(Path { writes, exit: None, values }),
            _ => {
                let (condition, arms) = as_branch(self.early.builder.program, end)?;
                self.early.spend(1)?;
                let [if_false, if_true] = arms;
                let if_false = self.code(&if_false.statements, &if_false.end, writes.clone())?;
                let if_true = self.code(&if_true.statements, &if_true.end, writes.clone())?;
                let paths = self.bring_together([if_false, if_true])?;
                self.choose(condition, values[0], paths, writes)
            }
        }
    }

    /// Follows jumps, the innermost first, until both paths have the same exit.
    fn bring_together(&mut self, mut paths: [Path; 2]) -> Option<[Path; 2]> {
        while paths[0].exit != paths[1].exit {
            let is_reached = |it: &&Sequel| paths.iter().any(|path| path.exit == Some(it.label));
            let sequel = self.early.place.sequels.iter().rfind(is_reached)?.clone();
            let path = &mut paths[usize::from(paths[1].exit == Some(sequel.label))];
            self.early.bind(&sequel.params, &path.values);
            let writes = std::mem::take(&mut path.writes);
            *path = self.code(&sequel.code.statements, &sequel.code.end, writes)?;
        }
        Some(paths)
    }

    /// Both paths start with the `writes` from before the branch.
    fn choose(
        &mut self,
        original: Atom,
        condition: Atom,
        [if_false, if_true]: [Path; 2],
        mut writes: Vec<Write>,
    ) -> Option<Path> {
        if self.keeps_extreme(original, [&if_false, &if_true], writes.len()) {
            *self.usual = self.arm_that_keeps_place([&if_false, &if_true]).map(|it| (original, it));
            return None;
        }
        let condition = self.early.builder.value(Op::Unpredictable, &[condition], Kind::Bool);
        let own = |path: &Path| path.writes[writes.len()..].to_vec();
        let (on_false, on_true) = match (own(&if_false), own(&if_true)) {
            (none, some) if none.is_empty() => (self.writes_back(&some, &writes)?, some),
            (some, none) if none.is_empty() => (some.clone(), self.writes_back(&some, &writes)?),
            both => both,
        };
        if !on_false.iter().map(|it| &it.op).eq(on_true.iter().map(|it| &it.op)) {
            return None;
        }
        for (on_false, on_true) in on_false.into_iter().zip(on_true) {
            let args = self.select_each(condition, &on_true.args, &on_false.args)?;
            let can_write_back = on_false.can_write_back && on_true.can_write_back;
            writes.push(Write { op: on_true.op, args, can_write_back });
        }
        let values = self.select_each(condition, &if_true.values, &if_false.values)?;
        Some(Path { writes, exit: if_true.exit, values })
    }

    /// Whether the branch only keeps the better of two values, and so is left to LLVM to weigh.
    fn keeps_extreme(&self, condition: Atom, paths: [&Path; 2], earlier_writes: usize) -> bool {
        let guesses = &self.early.place.guesses;
        let original = |value: &Atom| self.early.original(*value);
        match paths.map(|path| &path.writes[earlier_writes..]) {
            [[], []] => {
                let pairs = paths[0].values.iter().zip(&paths[1].values).filter(|(a, b)| a != b);
                pairs.map(|(a, b)| [a, b].map(original)).all(|it| guesses.is_extreme(it))
            }
            [[], [write]] | [[write], []] => {
                let stored = original(&write.args[write.args.len() - 1]);
                guesses.is_compared(condition, stored) && paths[0].values == paths[1].values
            }
            _ => false,
        }
    }

    /// In a search for the place of the best element, the arm that keeps the place found so far.
    fn arm_that_keeps_place(&self, [if_false, if_true]: [&Path; 2]) -> Option<bool> {
        let guesses = &self.early.place.guesses;
        let moves = |new: Atom, old: Atom| {
            let new = self.early.original(new);
            !new.is_known() && !guesses.is_data(new) && guesses.replaces(new, old)
        };
        let mut choices = if_false.values.iter().zip(&if_true.values);
        choices.find_map(|(&a, &b)| match (moves(a, b), moves(b, a)) {
            (true, false) => Some(true),
            (false, true) => Some(false),
            _ => None,
        })
    }

    fn select_each(
        &mut self,
        condition: Atom,
        if_true: &[Atom],
        if_false: &[Atom],
    ) -> Option<Atoms> {
        let select = |(&if_true, &if_false): (&Atom, &Atom)| {
            if if_true == if_false {
                return Some(if_true);
            }
            self.early.spend(1)?;
            Some(self.early.builder.select(condition, if_true, if_false))
        };
        if_true.iter().zip(if_false).map(select).collect()
    }

    fn write(&mut self, binding: &Let) -> Option<Write> {
        self.early.spend(1)?;
        let (program, place) = (&*self.early.builder.program, &mut *self.early.place);
        let is_suitable = match binding.op {
            // A string may be a constant in memory that cannot be written. An index that is data
            // suggests a search of a graph, where few tests lead to a write.
            Op::Set(element, _) => {
                !program.elements[element].is_string()
                    && !place.guesses.is_scattered(binding.args[1])
            }
            // Any other store fills in a block, of which passes may assume that it happens once.
            Op::Store(shape, field) if program.shapes[shape].fields[field as usize].mutable => true,
            _ => return None,
        };
        let read = Let { op: binding.op.as_read(), ..binding.clone() };
        // Writing back could undo the write of another domain.
        let can_write_back = is_suitable
            && program.concurrency != Concurrency::Domains
            && program.kind(*binding.args.last()?) != Kind::Pointer
            && place.flow.can_run_early(program, &read);
        Some(Write {
            op: binding.op.clone(),
            args: self.early.atoms(&binding.args),
            can_write_back,
        })
    }

    /// Writes to the same places, which change nothing.
    fn writes_back(&mut self, writes: &[Write], earlier: &[Write]) -> Option<Vec<Write>> {
        if writes.len() > MOST_WRITTEN_BACK {
            return None;
        }
        let write_back = |write: &Write| {
            let (read, mut write) = (write.op.as_read(), write.clone());
            if !write.can_write_back || self.may_be_stale(&read, earlier) {
                return None;
            }
            let kind = self.early.builder.program.kind(write.args.pop()?);
            write.args.push(self.early.protected(&read, &write.args, kind));
            Some(write)
        };
        writes.iter().map(write_back).collect()
    }

    /// Whether an operation may read what one of the waiting writes is to change.
    fn may_be_stale(&self, op: &Op, writes: &[Write]) -> bool {
        let program = &self.early.builder.program;
        let is_uniform = match *op {
            Op::Get(element, _) => program.elements[element].is_uniform(),
            Op::Load(shape, _) => program.shapes[shape].is_uniform(),
            _ => return false,
        };
        writes.iter().any(|write| is_uniform || write.op.as_read() == *op)
    }
}

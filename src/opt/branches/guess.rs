//! Which conditions are likely to follow no pattern: those that depend on the contents of an array.
//! Counters, and the results of long formulas, usually follow one.

use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many operations may lie between an element and the comparison.
const FARTHEST: u8 = 3;

#[derive(Default)]
pub struct Guesses {
    /// The values that come from elements of arrays, each with the number of operations since.
    data: FxHashMap<Var, u8>,
    /// Those, and all that are computed from them.
    scattered: FxHashSet<Var>,
    /// What each operation on numbers was given.
    operands: FxHashMap<Var, Atoms>,
    /// What each read of memory was given.
    places: FxHashMap<Var, Atoms>,
    /// All but those that move in every round.
    loop_params: FxHashSet<Var>,
    /// The values that are one bit of a number.
    bits: FxHashSet<Var>,
    unpredictable: FxHashMap<Var, Condition>,
}

struct Condition {
    compared: Atoms,
    /// Whether it may well hold half of the time. Two numbers are seldom equal.
    is_even: bool,
    /// If not, the value that it mostly has.
    usual: bool,
}

impl Guesses {
    pub fn new(program: &Program, body: &Block) -> Self {
        let mut guesses = Self::default();
        body.each_let(&mut |binding| guesses.note(program, binding));
        body.each_block(&mut |block| {
            if let End::Loop(repeat) = &block.end {
                let rounds = repeat.rounds();
                for (index, &param) in repeat.params.iter().enumerate() {
                    let steps = |values: &&Atoms| {
                        values[index] != Atom::Var(param)
                            && guesses.depends_on(values[index], Atom::Var(param), 1)
                    };
                    if !rounds.iter().all(steps) {
                        guesses.loop_params.insert(param);
                    }
                }
            }
        });
        guesses
    }

    fn note(&mut self, program: &Program, Let { op, args, results, .. }: &Let) {
        let [result] = results[..] else { return };
        if let Op::Get(..) | Op::Load(..) = op {
            self.places.insert(result, args.clone());
        }
        // An element at a fixed place is more like a variable.
        if let (Op::Get(..), [_, Atom::Var(_)]) = (op, &args[..]) {
            self.data.insert(result, 0);
            self.scattered.insert(result);
            if program.variables[result].kind == Kind::Bool {
                self.unpredictable.insert(
                    result,
                    Condition { compared: Atoms::new(), is_even: true, usual: true },
                );
            }
            return;
        }
        if let Op::Arithmetic(_) | Op::Convert(_) = op {
            self.operands.insert(result, args.clone());
            if args.iter().any(|&arg| self.is_scattered(arg)) {
                self.scattered.insert(result);
            }
        }
        let Some(&distance) = args.iter().filter_map(|arg| self.data.get(&arg.var()?)).min() else {
            return;
        };
        match (op.plain(), program.kind(args[0])) {
            (Op::Compare(Comparison::Below), _) | (_, Kind::Pointer) => {}
            (Op::Compare(comparison), _) => {
                let is_even = matches!(comparison, Comparison::Less | Comparison::LessOrEqual)
                    || args[0].var().is_some_and(|var| self.bits.contains(&var));
                let (compared, usual) = (args.clone(), comparison == Comparison::NotEqual);
                self.unpredictable.insert(result, Condition { compared, is_even, usual });
            }
            (Op::Arithmetic(_) | Op::Convert(_), kind)
                if kind != Kind::Float && distance < FARTHEST =>
            {
                self.data.insert(result, distance + 1);
                self.bits.extend(takes_one_bit(op, args).then_some(result));
            }
            _ => {}
        }
    }

    pub fn has_unpredictable(&self) -> bool {
        !self.unpredictable.is_empty()
    }

    fn condition(&self, atom: Atom) -> Option<&Condition> {
        self.unpredictable.get(&atom.var()?)
    }

    pub fn is_unpredictable(&self, condition: Atom) -> bool {
        self.condition(condition).is_some()
    }

    /// Whether it tells on which side of a variable an element lies.
    pub fn has_pivot(&self, condition: Atom) -> bool {
        self.condition(condition)
            .is_some_and(|it| it.is_even && matches!(it.compared[..], [Atom::Var(_), Atom::Var(_)]))
    }

    pub fn is_unpredictable_branch(&self, end: &End) -> bool {
        matches!(end, End::Switch(switch) if self.is_unpredictable(switch.on))
    }

    pub fn is_even(&self, condition: Atom) -> bool {
        self.condition(condition).is_some_and(|it| it.is_even)
    }

    /// The usual value of a test that matches an element against something, and moves on only if
    /// they are equal. As a select, it would make each round wait for the read of the one before.
    pub fn usual_in_match(&self, condition: Atom, arms: [&Block; 2]) -> Option<bool> {
        let test = self.condition(condition).filter(|it| !it.is_even)?;
        let index = |element: &Atom| self.places.get(&element.var()?)?.get(1).copied();
        let indices: Atoms = test.compared.iter().filter_map(index).collect();
        let [usual, rare] = [test.usual, !test.usual].map(|it| arms[usize::from(it)]);
        let keeps =
            |index: Atom| matches!(&usual.end, End::Jump(_, values) if values.contains(&index));
        let steps = |index: Atom| rare.lets().any(|it| it.args.first() == Some(&index));
        indices.into_iter().any(|it| keeps(it) && steps(it)).then_some(test.usual)
    }

    /// An element at such an index may well be far from the last, and slow to read.
    pub fn is_scattered(&self, index: Atom) -> bool {
        index.var().is_some_and(|var| self.scattered.contains(&var))
    }

    pub fn is_compared(&self, condition: Atom, value: Atom) -> bool {
        let compared = self.condition(condition).map_or(&[][..], |it| &it.compared);
        compared.iter().any(|&it| self.look_alike(it, value, 2 * FARTHEST))
    }

    /// Whether two values seem to be one expression, written twice.
    fn look_alike(&self, left: Atom, right: Atom, steps: u8) -> bool {
        let parts = |atom: Atom| {
            let var = atom.var().filter(|_| steps > 0)?;
            self.operands.get(&var).or(self.places.get(&var))
        };
        left == right
            || parts(left).zip(parts(right)).is_some_and(|(left, right)| {
                left.len() == right.len()
                    && left.iter().zip(right).all(|(&a, &b)| self.look_alike(a, b, steps - 1))
            })
    }

    /// Whether a value is about where an earlier round of some loop happened to stop.
    pub fn is_resumed(&self, value: Atom) -> bool {
        let near = value.var().and_then(|var| self.operands.get(&var)).into_iter().flatten();
        near.chain([&value]).any(|it| it.var().is_some_and(|var| self.loop_params.contains(&var)))
    }

    /// Whether a choice looks like a minimum, a maximum, or the place of one. The best so far soon
    /// stops changing, and the cells of a table follow their neighbours.
    pub fn is_extreme(&self, [first, second]: [Atom; 2]) -> bool {
        self.is_data(first)
            || self.is_data(second)
            || self.replaces(first, second)
            || self.replaces(second, first)
    }

    pub fn is_data(&self, value: Atom) -> bool {
        value.var().is_some_and(|var| self.data.contains_key(&var))
    }

    /// Whether a variable of a loop would start afresh with a new value.
    pub fn replaces(&self, new: Atom, old: Atom) -> bool {
        old.var().is_some_and(|var| self.loop_params.contains(&var))
            && !self.depends_on(new, old, FARTHEST + 1)
    }

    fn depends_on(&self, value: Atom, source: Atom, steps: u8) -> bool {
        let operands = value.var().and_then(|var| self.operands.get(&var)).filter(|_| steps > 0);
        value == source
            || operands.into_iter().flatten().any(|&it| self.depends_on(it, source, steps - 1))
    }
}

fn takes_one_bit(op: &Op, args: &[Atom]) -> bool {
    matches!(
        (op.plain(), args),
        (Op::Arithmetic(Arithmetic::And), [_, Atom::Constant(_, 1)])
            | (Op::Arithmetic(Arithmetic::Remainder), [_, Atom::Constant(_, 2)])
    )
}

//! A search goes down a tree to the left as often as to the right, so the processor guesses wrong
//! at every other node. This chooses the child with no branch, and fetches both meanwhile.
//!
//! ```text
//! loop again (t)                             loop again (t)
//!   if x < t.1 then jump again (t.0)           prefetch t.0; prefetch t.2;
//!   else if t.1 < x then               =>      if x < t.1 | t.1 < x then
//!     jump again (t.2)                           jump again (select (x < t.1) t.0 t.2)
//!   else return true                           else return true
//! ```

use super::Options;
use crate::ir::*;

/// Of the statements that now run whichever way the search goes.
const MOST_HOISTED: usize = 8;

pub fn run(program: &mut Program, _: &Options) {
    for id in CallGraph::new(program).scalar_functions() {
        let span = program.functions[id].span;
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                if let End::Loop(repeat) = &mut block.end
                    && let Some(search) = Search::of(program, repeat)
                {
                    search.convert(&mut Builder::new(program, span), &mut repeat.body, false);
                }
            })
        });
    }
}

/// A loop with two ways round, which go from a node to two of its children.
struct Search {
    label: Label,
    /// Which of the loop's variables is the node.
    position: usize,
    node: Atom,
    shape: ShapeId,
}

/// A branch of which one arm goes round again.
struct Fork<'a> {
    condition: Atom,
    steps_on: bool,
    step: &'a Block,
    other: &'a Block,
}

impl Search {
    fn of(program: &Program, repeat: &Loop) -> Option<Self> {
        let [first, second] = repeat.rounds()[..] else { return None };
        let definitions = repeat.body.definitions();
        (0..repeat.params.len()).find_map(|position| {
            let node = Atom::Var(repeat.params[position]);
            let field = |values: &Atoms| match definitions.get(&values[position].var()?)? {
                Let { op: Op::Load(shape, field), args, .. } if args[0] == node => {
                    Some((*shape, *field))
                }
                _ => None,
            };
            let ((shape, left), (other_shape, right)) = (field(first)?, field(second)?);
            (shape == other_shape && left != right && !program.shapes[shape].is_uniform())
                .then_some(Self { label: repeat.label, position, node, shape })
        })
    }

    /// `is_open` tells that the node has been read, and so has this shape.
    fn convert(&self, builder: &mut Builder, block: &mut Block, is_open: bool) {
        let is_open = is_open || block.lets().any(|it| self.reads_node(it));
        match self.merged(builder, &block.end).filter(|_| is_open) {
            Some(merged) => block.append(merged),
            None => block.end.blocks_mut().for_each(|inner| self.convert(builder, inner, is_open)),
        }
    }

    fn reads_node(&self, binding: &Let) -> bool {
        matches!(binding.op, Op::Load(shape, _) if shape == self.shape && binding.args[0] == self.node)
    }

    fn fork<'a>(&self, program: &Program, end: &'a End) -> Option<Fork<'a>> {
        let End::Switch(switch) = end else { return None };
        let ([(0, if_false)], if_true) = (&switch.cases[..], &switch.default) else { return None };
        let steps_on = self.is_step(if_true);
        let (step, other) = if steps_on { (if_true, if_false) } else { (if_false, if_true) };
        (program.kind(switch.on) == Kind::Bool && self.is_step(step)).then_some(Fork {
            condition: switch.on,
            steps_on,
            step,
            other,
        })
    }

    fn is_step(&self, block: &Block) -> bool {
        matches!(block.end, End::Jump(label, _) if label == self.label)
    }

    fn can_hoist(&self, statement: &Statement) -> bool {
        use Arithmetic::{Add, And, Or, ShiftLeft, ShiftRightLogical, Subtract, Xor};
        statement.as_let().is_some_and(|binding| match binding.op.plain() {
            Op::Arithmetic(Add | Subtract | And | Or | Xor | ShiftLeft | ShiftRightLogical) => true,
            Op::Compare(_) | Op::Select => true,
            _ => self.reads_node(binding),
        })
    }

    /// Code for a branch between the two steps. Its second arm may first test whether to stop.
    fn merged(&self, builder: &mut Builder, end: &End) -> Option<Block> {
        let first = self.fork(builder.program, end)?;
        let second = self.fork(builder.program, &first.other.end);
        let last_step = second.as_ref().map_or(first.other, |it| it.step);
        let arms = [first.step, first.other].into_iter().chain(second.as_ref().map(|it| it.step));
        let hoisted: Vec<_> = arms.flat_map(|arm| &arm.statements).collect();
        let is_cheap = hoisted.len() <= MOST_HOISTED && hoisted.iter().all(|it| self.can_hoist(it));
        if !self.is_step(last_step) || !is_cheap {
            return None;
        }
        Some(builder.block(|builder| {
            for binding in hoisted.into_iter().filter_map(Statement::as_let) {
                let plain = Let { op: binding.op.plain(), ..binding.clone() };
                builder.cursor.statements.push(Statement::Let(plain));
            }
            let steps = [first.step, last_step].map(|it| it.end.operands());
            steps.iter().for_each(|values| builder.effect(Op::Prefetch, &[values[self.position]]));
            let takes_first = first.steps(builder);
            let choice = builder.value(Op::Unpredictable, &[takes_first], Kind::Bool);
            let pairs = steps[0].iter().zip(steps[1]);
            let again =
                End::Jump(self.label, pairs.map(|(&a, &b)| builder.select(choice, a, b)).collect());
            let Some(second) = second else { return again };
            let takes_second = second.steps(builder);
            let goes_on = builder.arithmetic(Arithmetic::Or, takes_first, takes_second);
            let goes_on = builder.value(Op::Unpredictable, &[goes_on], Kind::Bool);
            End::branch(goes_on, again.into(), second.other.clone())
        }))
    }
}

impl Fork<'_> {
    fn steps(&self, builder: &mut Builder) -> Atom {
        if self.steps_on { self.condition } else { builder.not(self.condition) }
    }
}

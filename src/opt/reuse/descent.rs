//! A function that only puts its recursive result back where the argument came from needs no frame
//! for that. It walks down in a loop, and writes to the last parent only if the child is another.
//!
//! ```text
//! let insert (t, x) =                   let insert (root, x) =
//!   ..                                    let r, t, parent = join done
//!   let l = insert (t.0, x) in     =>       loop again (t = root, parent = #0)
//!   t.0 <- l;                                 .. jump again (t.0, t)
//!   return t                              in if r <> t then parent.0 <- r; return root
//! ```

use crate::ir::*;
use crate::opt::loops::{Repetition, count_tail_calls, redirect_returns};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

const NO_PARENT: Atom = Atom::zero(Kind::Pointer);

/// A field of a node.
type Slot = (ShapeId, u32);

/// A recursive call, after which its block only writes to the node and returns it.
struct Step {
    call: usize,
    /// Which parameter is the node.
    parameter: usize,
    slot: Slot,
}

struct Finder<'a> {
    function: FunctionId,
    params: Atoms,
    reused: &'a FxHashSet<ShapeId>,
    loads: FxHashMap<Atom, (Atom, Slot)>,
}

impl Finder<'_> {
    fn step(&self, block: &Block) -> Option<Step> {
        let End::Return(values) = &block.end else { return None };
        let &[node] = &values[..] else { return None };
        let parameter = self.params.iter().position(|&it| it == node)?;
        let is_write = |statement: &Statement| match statement {
            Statement::Let(Let { op: Op::Store(shape, _), args, .. }) => {
                args[0] == node && self.reused.contains(shape)
            }
            Statement::Let(binding) => binding.op == Op::KeepFrame,
            Statement::Join(_) => false,
        };
        let call = block.statements.iter().rposition(|it| !is_write(it))?;
        let Statement::Let(Let { op, args, results, .. }) = &block.statements[call] else {
            return None;
        };
        let child = args.get(parameter).filter(|_| *op == Op::Call(self.function))?;
        let &(parent, slot) = self.loads.get(child)?;
        let uses_result = |it: &&Let| it.args.contains(&Atom::Var(results[0]));
        let store = block.lets().filter(uses_result).exactly_one().ok()?;
        let goes_back = parent == node && store.op == Op::Store(slot.0, slot.1);
        goes_back.then_some(Step { call, parameter, slot })
    }
}

pub fn make_loop(program: &mut Program, id: FunctionId, reused: &FxHashSet<ShapeId>) {
    let Function { params, span, body, .. } = &mut program.functions[id];
    let finder = Finder { function: id, params: atoms(params), reused, loads: loads_in(body) };
    let mut steps = Vec::new();
    body.each_unguarded_block_mut(&mut |block| steps.extend(finder.step(block)));
    let Ok(parameter) = steps.iter().map(|step| step.parameter).all_equal_value() else { return };
    if count_tail_calls(id, body) > 0 {
        return;
    }
    let slots = steps.iter().map(|step| step.slot).unique().collect_vec();

    let (span, repetition, done) = (*span, Repetition::new(program, id), program.new_label());
    let state = program.new_vars(&[Kind::Pointer, Kind::Byte]);
    let (node, parent, side) = (finder.params[parameter], Atom::Var(state[0]), Atom::Var(state[1]));
    let mut body = std::mem::take(&mut program.functions[id].body);
    body.each_unguarded_block_mut(&mut |block| {
        let Some(step) = finder.step(block) else { return };
        let Statement::Let(call) = block.statements.remove(step.call) else { return };
        let result = Atom::Var(call.results[0]);
        block
            .statements
            .retain(|it| !matches!(it, Statement::Let(it) if it.args.contains(&result)));
        let side = slots.iter().take_while(|&&slot| slot != step.slot).count();
        block.end = repetition.again(&call.args, &[node, Atom::Constant(Kind::Byte, side as i64)]);
    });
    let mut builder = Builder::new(program, span);
    redirect_returns(
        &mut builder,
        &mut body,
        |builder| builder.compare(Comparison::Equal, parent, NO_PARENT),
        |_, values| End::Jump(done, smallvec![values[0], node, parent, side]),
    );
    repetition.enclose(builder.program, &mut body, &state, &[NO_PARENT, Atom::zero(Kind::Byte)]);
    let root = Atom::Var(builder.program.functions[id].params[parameter]);
    let whole = builder.block(|builder| {
        let kinds = [Kind::Pointer, Kind::Pointer, Kind::Pointer, Kind::Byte];
        let outcome = builder.join_at(done, &kinds, body);
        finish(builder, root, &outcome, &slots)
    });
    program.functions[id].body = whole;
}

fn finish(builder: &mut Builder, root: Atom, outcome: &[Atom], slots: &[Slot]) -> End {
    let &[result, node, parent, side] = outcome else { unreachable!("the loop gives four values") };
    let is_same = builder.compare(Comparison::Equal, result, node);
    builder.exit_if(is_same, |_| End::Return(smallvec![root]));
    let is_root = builder.compare(Comparison::Equal, parent, NO_PARENT);
    builder.exit_if(is_root, |_| End::Return(smallvec![result]));
    let stores = slots.iter().map(|&(shape, field)| {
        builder.block(|builder| {
            builder.store(shape, field as usize, parent, &[result]);
            End::Return(smallvec![root])
        })
    });
    End::switch(side, (0..).zip(stores).collect(), Block::default())
}

/// Where a loop will not do, a comparison still saves most of the write barriers.
pub fn write_only_changes(program: &mut Program, body: &mut Block, reused: &FxHashSet<ShapeId>) {
    let (loads, mut origins) = (loads_in(body), FxHashSet::default());
    body.each_let(&mut |binding| {
        if let Op::Call(_) = binding.op {
            let given = binding.args.iter().filter_map(|arg| loads.get(arg).copied());
            origins.extend(given.cartesian_product(atoms(&binding.results)));
        }
    });
    body.replace_lets(program, |builder, binding| {
        let (&Op::Store(shape, field), &[node, value]) = (&binding.op, &binding.args[..]) else {
            return Some(binding);
        };
        let goes_back =
            reused.contains(&shape) && origins.contains(&((node, (shape, field)), value));
        if !goes_back || builder.program.kind(value) != Kind::Pointer {
            return Some(binding);
        }
        let old = builder.value(Op::Load(shape, field), &[node], Kind::Pointer);
        let is_same = builder.compare(Comparison::Equal, old, value);
        builder.join(&[], |builder, next| {
            builder.exit_if(is_same, |_| End::Jump(next, smallvec![]));
            builder.store(shape, field as usize, node, &[value]);
            End::Jump(next, smallvec![])
        });
        None
    });
}

/// The node and the field that each loaded value comes from.
fn loads_in(body: &Block) -> FxHashMap<Atom, (Atom, Slot)> {
    let mut loads = FxHashMap::default();
    body.each_let(&mut |binding| {
        if let Op::Load(shape, field) = binding.op {
            loads.insert(Atom::Var(binding.results[0]), (binding.args[0], (shape, field)));
        }
    });
    loads
}

//! The function that the lanes run: it finds this lane's round, and does the work that runs ahead.
//!
//! ```text
//! let lanes (i, count, results) =
//!   try
//!     if lane < count then let i = i + lane in ..; results.(lane) <- y
//!     return true
//!   with _ -> return false
//! ```

use super::Site;
use super::flatten::Flat;
use super::hoist::hoist;
use super::private::Private;
use super::rounds::Rounds;
use super::scratch::Scratch;
use super::split::Split;
use crate::ir::*;
use crate::opt::analysis::flow::Flow;
use crate::opt::simplify::simplify;
use crate::opt::speculate::{self, Attempt};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// Frames are wide, and an endless recursion must be left to overflow in scalar code.
const DEEPEST_RECURSION: i64 = 100;
/// The lanes in one register, on the processors that estimates are for.
const USUAL_REGISTER: u32 = 4;
const SHORT: usize = 50;
/// The rounds of longer code part ways so often that more lanes would mostly be idle.
const LONGEST_FOR_16_LANES: usize = 1000;

pub struct Entry {
    pub function: FunctionId,
    pub group: u32,
    /// The variables of the loop and around it that the parameters stand for.
    pub inputs: Vec<Var>,
    /// The input that says how many lanes are to run.
    pub count: Var,
    /// For each recurrence, the array that holds its value for each lane.
    pub states: Vec<(Var, ElementId)>,
    /// Whether the lanes have a loop or a recursion of their own.
    pub repeats: bool,
    pub speed_up: f64,
}

impl Entry {
    pub fn new(
        program: &mut Program,
        flow: &mut Flow,
        site: Site,
        (flat, rounds, scratch, split): (&Flat, &Rounds, &Scratch, &Split),
    ) -> Option<Self> {
        let calls = |block: &Block| block.lets().any(|it| matches!(it.op, Op::Call(_)));
        let repeats =
            split.ahead.contains(|block| matches!(block.end, End::Loop(_)) || calls(block));
        let (mut work, lanes) =
            (split.ahead.clone(), choose_lanes(program, flat, rounds, split, repeats)?);
        let group = lanes.group;
        let guards_pointers = rounds.may_stop_early || split.skips_tests;
        let mut finisher = Finisher { flow, flat, private: Private::new(scratch), guards_pointers };
        finisher.finish(program, &mut work, Atom::int(0))?;
        for &callee in flat.callees.values() {
            finisher.finish_callee(program, callee)?;
        }

        let count = program.new_var(Kind::Int);
        let array_for = |&param: &Var| {
            let element = Element::new(smallvec![program.variables[param].kind]);
            (program.new_var(Kind::Pointer), program.elements.push(element))
        };
        let states: Vec<_> = rounds.recurrences.keys().map(array_for).collect();
        let mut builder = speculate::builder(program);
        let round = builder.block(|builder| {
            let lane = builder.value(Op::Lane, &[], Kind::Int);
            let is_idle = builder.compare(Comparison::LessOrEqual, Atom::Var(count), lane);
            builder.exit_if(is_idle, |_| End::Jump(split.done, Atoms::new()));
            work.substitute(&foresee(builder, rounds, &states, lane));
            bind_slots(builder, &split.slots, lane, group);
            Private::new(scratch).inspect(|private| private.create(builder));
            builder.splice(work)
        });
        let attempt = builder.block(|builder| {
            check_time(builder);
            builder.join_at(split.done, &[], round);
            End::Return(smallvec![Atom::bool(true)])
        });
        let (label, params) = (program.new_label(), program.new_vars(&[Kind::Pointer]));
        let handler = Join { label, params, body: attempt, catches: Some(ExceptionSet::ALL) };
        let end = End::Return(smallvec![Atom::bool(false)]);
        let mut body = Block { statements: vec![Statement::Join(handler)], end };

        let Function { name, span, .. } = program.functions[site.function].clone();
        let (inputs, mut renamer) = (body.free_variables(), Renamer::default());
        let mut params = inputs.clone();
        renamer.bind(program, &mut params);
        renamer.rename(program, &mut body);
        let function =
            Builder::new(program, span).declare(format!("{name}.lanes").into(), &[], &[Kind::Bool]);
        let declared = &mut program.functions[function];
        (declared.params, declared.body) = (params, body);
        (declared.role, declared.inline) = (Role::Lanes(lanes), Inline::Never);
        for id in flat.callees.values().copied().chain([function, function]) {
            simplify(program, id, &FxHashSet::default(), None);
        }
        let divergence = Divergence::new(program, function);
        let width = group.min(lanes.registers * USUAL_REGISTER);
        let speed_up =
            Costs::new(program, &divergence, width, USUAL_REGISTER).speed_up(split.rest.size());
        Some(Self { function, group, inputs, count, states, repeats, speed_up })
    }
}

/// `None` for straight code that carries nothing from round to round: LLVM vectorises that whole.
fn choose_lanes(
    program: &Program,
    flat: &Flat,
    rounds: &Rounds,
    split: &Split,
    repeats: bool,
) -> Option<Lanes> {
    let has_branches =
        split.ahead.contains(|block| block.joins().any(|it| it.body.end.blocks().count() > 0));
    let changing = flat.repeat.bound_variables();
    let carries = |Let { op, args, .. }: &Let| match op {
        Op::Set(..) => args[1].var().is_none_or(|index| !changing.contains(&index)),
        op => matches!(op, Op::Store(..) | Op::Call(_)),
    };
    let is_carrying =
        flat.repeat.params.len() > 1 || flat.live.contains(|it| it.lets().any(carries));
    let is_plain = !repeats && !has_branches && !is_carrying;
    let callees = flat.callees.values().map(|&id| program.functions[id].body.size());
    let size = split.ahead.size() + callees.sum::<usize>();
    // Stepping through the recurrences would take as long as the lanes save.
    let is_mostly_stepping = size <= SHORT && !repeats && !rounds.recurrences.is_empty();
    if split.slots.is_empty() || is_plain || is_mostly_stepping {
        return None;
    }
    let group = match rounds.known_count() {
        Some(..8) => return None,
        Some(..16) => 8,
        _ if size > LONGEST_FOR_16_LANES => 8,
        _ => 16,
    };
    // A loop on ints waits for loads and divisions, and carries few values.
    let mut has_floats = false;
    split.ahead.each_bound(&mut |var| has_floats |= program.variables[var].kind == Kind::Float);
    let has_registers_to_spare = !has_floats || size <= SHORT && !repeats;
    Some(Lanes { group, registers: if has_registers_to_spare { 4 } else { 2 } })
}

/// Each result has `group` places in the buffer for its kind.
pub fn bind_slots(builder: &mut Builder, slots: &[(Var, Kind)], lane: Atom, group: u32) {
    let mut taken: FxHashMap<Kind, i64> = Default::default();
    for &(slot, kind) in slots {
        let first = taken.entry(kind).or_default();
        let index = builder.arithmetic(Arithmetic::Add, lane, Atom::int(*first));
        builder.bind(smallvec![slot], smallvec![index]);
        *first += i64::from(group);
    }
}

/// The loop's variables in this lane's round.
fn foresee(
    builder: &mut Builder,
    rounds: &Rounds,
    states: &[(Var, ElementId)],
    lane: Atom,
) -> FxHashMap<Var, Atom> {
    let mut values = rounds.counters_after(builder, Attempt::Checks, &FxHashMap::default(), lane);
    for (&param, &(array, element)) in rounds.recurrences.keys().zip(states) {
        values.insert(param, builder.get(element, Atom::Var(array), lane)[0]);
    }
    values
}

fn check_time(builder: &mut Builder) {
    let has_time = builder.value(Op::HasTime, &[], Kind::Bool);
    Attempt::Checks.give_up_unless(builder, has_time);
}

/// Makes code safe to run for a round that never comes, and gives it its lane's cells.
struct Finisher<'a> {
    flow: &'a mut Flow,
    flat: &'a Flat,
    private: Option<Private<'a>>,
    /// Whether even a pointer of the right type may lead to no object.
    guards_pointers: bool,
}

impl Finisher<'_> {
    fn finish(&mut self, program: &mut Program, body: &mut Block, depth: Atom) -> Option<()> {
        let mut is_safe = true;
        let (flat, private) = (self.flat, self.private);
        body.replace_lets(program, |builder, mut binding| {
            let is_scratch =
                |&pointer: &Atom| private.is_some_and(|it| it.scratch.object(pointer).is_some());
            match binding.op {
                Op::KeepFrame | Op::Watch(_) => return None,
                Op::Call(_) => {
                    binding.op = Op::Call(flat.copy_called_by(&binding).expect("it fits in lanes"));
                    binding.args.push(builder.arithmetic(Arithmetic::Add, depth, Atom::int(1)));
                    binding.args.extend(private.map(|it| it.block));
                }
                _ if binding.args.first().is_some_and(is_scratch)
                    || private.is_some_and(|it| it.holds(&binding)) => {}
                Op::Load(..)
                | Op::Get(..)
                | Op::Length(_)
                | Op::Tag(_)
                | Op::UniformTag
                | Op::UniformSize
                | Op::CustomWord
                    if self.guards_pointers =>
                {
                    is_safe &= self.flow.can_run_early(builder.program, &binding);
                    Attempt::Checks.require_object(builder, binding.args[0]);
                    Attempt::Checks.require_operands(builder, &binding.op, &binding.args);
                }
                _ => Attempt::Checks.require_operands(builder, &binding.op, &binding.args),
            }
            binding.op = binding.op.plain();
            Some(binding)
        });
        body.each_block_mut(&mut |block| {
            if let End::Loop(repeat) = &mut block.end {
                let mut builder = speculate::builder(program);
                check_time(&mut builder);
                repeat.body.statements.splice(0..0, builder.cursor.statements);
            }
        });
        private.inspect(|private| private.rewrite(program, self.flow, body));
        hoist(program, self.flow, body, private.map(|it| it.block));
        is_safe.then_some(())
    }

    /// A callee also takes how deep it is, and the lane's cells.
    fn finish_callee(&mut self, program: &mut Program, id: FunctionId) -> Option<()> {
        let (depth, block) = (program.new_var(Kind::Int), program.new_var(Kind::Pointer));
        program.functions[id].params.extend([depth].into_iter().chain(self.private.map(|_| block)));
        let mut own = Finisher {
            private: self.private.map(|it| it.through(block)),
            flow: self.flow,
            ..*self
        };
        program.edit(id, |program, body| {
            let mut is_called_here = true;
            body.each_let(&mut |it| {
                is_called_here &=
                    !matches!(it.op, Op::Call(_)) || own.flat.copy_called_by(it).is_some()
            });
            is_called_here.then(|| own.finish(program, body, Atom::Var(depth)))??;
            let mut builder = speculate::builder(program);
            check_time(&mut builder);
            Attempt::Checks.require(
                &mut builder,
                Comparison::Less,
                Atom::Var(depth),
                Atom::int(DEEPEST_RECURSION),
            );
            body.statements.splice(0..0, builder.cursor.statements);
            Some(())
        })
    }
}

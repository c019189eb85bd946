//! A copy of a loop to work on, with its calls inlined. Then it is plain which array each access is
//! to, and which values the lanes share. A recursive function gets a copy of its own.

use crate::ir::*;
use crate::opt::analysis::flow::{Flow, Part};
use crate::opt::speculate::no_place;
use crate::opt::unbox::unbox;
use crate::source::Span;
use index_vec::IndexVec;
use indexmap::IndexMap;

/// With all calls inlined. LLVM takes about a second on this much vector code.
const LARGEST: usize = 9000;
/// The passes on recursion do better than lanes for a smaller function that calls itself twice.
const SMALLEST_TREE_RECURSION: usize = 80;
const MOST_UNBOXED_FIELDS: usize = 24;

/// What is known of a function, with all that it calls.
#[derive(Clone, Copy, Default)]
struct Summary {
    fits_in_lanes: bool,
    is_numeric: bool,
    size: usize,
}

pub struct Summaries<'a> {
    graph: &'a CallGraph,
    known: IndexVec<FunctionId, Option<Summary>>,
}

/// Whether lanes can do an operation at all. Its memory is another question.
pub fn fits_in_lanes(program: &Program, Let { op, args, .. }: &Let) -> bool {
    match op {
        Op::Load(..) | Op::Get(..) | Op::Store(..) | Op::Set(..) | Op::Check(_) => true,
        Op::KeepFrame | Op::Watch(_) => true,
        // These two only if the object stays in one round.
        Op::New(shape, _) => !program.shapes[*shape].is_uniform(),
        Op::NewArray(element, _) => program.short_length(*element, args).is_some(),
        Op::External(_) if program.kinds(args).contains(&Kind::Pointer) => false,
        op => op.is_repeatable(program),
    }
}

fn is_numeric(program: &Program, binding: &Let) -> bool {
    use Arithmetic::*;
    match binding.op.plain() {
        Op::Arithmetic(Multiply | Divide | Remainder | ShiftRight | ShiftRightLogical) => true,
        Op::Arithmetic(_) => program.kind(binding.args[0]) == Kind::Float,
        _ => false,
    }
}

/// Whether code can end only by raising an exception.
pub fn is_doomed(block: &Block) -> bool {
    !matches!(block.end, End::Jump(..) | End::Return(_)) && block.ways_out().is_empty()
}

/// Cuts off the code that leads to a raise, since lanes would give up there. Gives what it cut.
pub fn prune(span: Span, block: &mut Block, cut: &mut Vec<Block>) {
    if is_doomed(block) {
        let raise = End::Raise(Atom::Static(Program::STACK_OVERFLOW), span);
        return cut.push(std::mem::replace(block, raise.into()));
    }
    for statement in &mut block.statements {
        if let Statement::Join(Join { body, catches: None, .. }) = statement {
            prune(span, body, cut);
        }
    }
    block.end.blocks_mut().for_each(|inner| prune(span, inner, cut));
}

pub fn pruned(program: &Program, block: &Block) -> Block {
    let mut copy = block.clone();
    prune(no_place(program), &mut copy, &mut Vec::new());
    copy
}

impl<'a> Summaries<'a> {
    pub fn new(program: &Program, graph: &'a CallGraph) -> Self {
        let mut summaries =
            Self { graph, known: index_vec::index_vec![None; program.functions.len()] };
        for component in &graph.components {
            let mut all = Summary { fits_in_lanes: true, ..Summary::default() };
            for &id in component {
                let one = summaries.of_function(program, id);
                all.fits_in_lanes &= one.fits_in_lanes;
                all.is_numeric |= one.is_numeric;
                all.size = all.size.saturating_add(one.size);
            }
            all.fits_in_lanes &= all.size <= LARGEST;
            component.iter().for_each(|&id| summaries.known[id] = Some(all));
        }
        summaries
    }

    fn of_function(&self, program: &Program, id: FunctionId) -> Summary {
        let body = &program.functions[id].body;
        let mut summary = Summary { fits_in_lanes: true, is_numeric: false, size: body.size() };
        if summary.size > LARGEST {
            return Summary { fits_in_lanes: false, is_numeric: true, ..summary };
        }
        pruned(program, body).each_block(&mut |block| {
            summary.fits_in_lanes &= block.joins().all(|join| join.catches.is_none());
            for binding in block.lets() {
                if let Op::Call(callee) = binding.op {
                    let Some(called) = self.known[callee] else { continue };
                    summary.fits_in_lanes &= called.fits_in_lanes;
                    summary.is_numeric |= called.is_numeric && called.fits_in_lanes;
                    summary.size = summary.size.saturating_add(called.size);
                } else {
                    summary.fits_in_lanes &= fits_in_lanes(program, binding);
                    summary.is_numeric |= is_numeric(program, binding);
                }
            }
        });
        let is_small_tree = body.count_calls(id) > 1 && body.size() < SMALLEST_TREE_RECURSION;
        summary.fits_in_lanes &= !is_small_tree;
        summary
    }

    /// Whether code computes enough to be worth a closer look. Most loops only follow pointers.
    pub fn is_numeric(&self, program: &Program, block: &Block) -> bool {
        let computes = |binding: &Let| match binding.op {
            Op::Call(callee) => {
                let called = self.of(callee);
                called.is_numeric && (called.fits_in_lanes || self.is_only_call(callee))
            }
            _ => is_numeric(program, binding),
        };
        block.contains(|block| block.lets().any(computes))
    }

    fn of(&self, id: FunctionId) -> Summary {
        self.known.get(id).copied().flatten().unwrap_or_default()
    }

    fn is_only_call(&self, id: FunctionId) -> bool {
        self.graph.uses.get(id).is_some_and(|uses| uses.calls == 1 && !uses.is_recursive)
    }
}

pub struct Flat {
    pub repeat: Loop,
    /// Its body less the code that leads to a raise, and that code.
    pub live: Block,
    pub doomed: Vec<Block>,
    /// The copy of each recursive function that lanes can run.
    pub callees: IndexMap<FunctionId, FunctionId>,
    /// The functions that are recursive, or had their only call in the loop.
    pub inlined: Vec<FunctionId>,
    /// The loops that it has copies of.
    pub loops: Vec<Label>,
}

struct Flattener<'a> {
    flow: &'a mut Flow,
    summaries: &'a Summaries<'a>,
    callees: IndexMap<FunctionId, FunctionId>,
    inlined: Vec<FunctionId>,
    loops: Vec<Label>,
    size: usize,
}

impl Flat {
    pub fn new(
        program: &mut Program,
        flow: &mut Flow,
        summaries: &Summaries,
        repeat: &Loop,
    ) -> Option<Self> {
        let (callees, inlined, loops) = Default::default();
        let mut flattener = Flattener { flow, summaries, callees, inlined, loops, size: 0 };
        let original = Block::from(End::Loop(Box::new(repeat.clone())));
        let mut copy = flattener.copy(program, &original, Renamer::default());
        flattener.unbox(program, &mut copy);
        let (End::Loop(repeat), ..=LARGEST) = (copy.end, flattener.size) else { return None };
        let (mut live, mut doomed) = (repeat.body.clone(), Vec::new());
        prune(no_place(program), &mut live, &mut doomed);
        let Flattener { callees, inlined, loops, .. } = flattener;
        for &id in callees.values() {
            prune(no_place(program), &mut program.functions[id].body, &mut doomed);
        }
        Some(Self { repeat: *repeat, live, doomed, callees, inlined, loops })
    }

    /// Visits the operations of some code, and of the recursive functions that it may call in lanes.
    pub fn each_let_within<'a>(
        &self,
        program: &'a Program,
        block: &'a Block,
        visit: &mut impl FnMut(&'a Let),
    ) {
        let (mut pending, mut seen) = (vec![block], Vec::new());
        while let Some(block) = pending.pop() {
            block.each_let(&mut |binding| match self.copy_called_by(binding) {
                Some(copy) if !seen.contains(&copy) => {
                    seen.push(copy);
                    pending.push(&program.functions[copy].body);
                }
                Some(_) => {}
                None => visit(binding),
            });
        }
    }

    pub fn copy_called_by(&self, binding: &Let) -> Option<FunctionId> {
        let Op::Call(callee) = binding.op else { return None };
        self.callees.get(&callee).copied()
    }
}

impl Flattener<'_> {
    fn copy(&mut self, program: &mut Program, original: &Block, renamer: Renamer) -> Block {
        let mut copy = original.clone();
        self.size += copy.size();
        original.each_block(&mut |block| {
            if let End::Loop(repeat) = &block.end {
                self.loops.push(repeat.label);
            }
        });
        renamer.rename(program, &mut copy);
        let mut sources = Vec::new();
        original.each_bound(&mut |var| sources.push(var));
        let mut sources = sources.into_iter();
        copy.each_bound(&mut |var| {
            self.flow.note_copy(var, sources.next().expect("they are alike"))
        });
        self.inline_calls(program, &mut copy);
        copy
    }

    fn inline_calls(&mut self, program: &mut Program, block: &mut Block) {
        if self.size > LARGEST || is_doomed(block) {
            return;
        }
        for statement in &mut block.statements {
            match statement {
                Statement::Join(join) => self.inline_calls(program, &mut join.body),
                Statement::Let(binding) => {
                    if let Some(join) = self.inline(program, binding) {
                        *statement = Statement::Join(join);
                    }
                }
            }
        }
        block.end.blocks_mut().for_each(|inner| self.inline_calls(program, inner));
    }

    fn inline(&mut self, program: &mut Program, binding: &Let) -> Option<Join> {
        let Op::Call(callee) = binding.op else { return None };
        let (summary, is_only_call) =
            (self.summaries.of(callee), self.summaries.is_only_call(callee));
        // A function that prints a pixel, say, is worth opening for the part that computes it.
        if !(summary.fits_in_lanes || summary.is_numeric && is_only_call) {
            return None;
        }
        if self.summaries.graph.uses[callee].is_recursive {
            self.copy_recursive(program, callee);
            return None;
        }
        self.inlined.extend(is_only_call.then_some(callee));
        let Function { params, body, .. } = program.functions[callee].clone();
        let mut renamer = Renamer::default();
        renamer.values.extend(params.into_iter().zip(binding.args.iter().copied()));
        let (mut body, label) = (self.copy(program, &body, renamer), program.new_label());
        body.replace_returns(|values| End::Jump(label, values.into()));
        Some(Join { label, params: binding.results.clone(), body, catches: None })
    }

    fn copy_recursive(&mut self, program: &mut Program, id: FunctionId) {
        if self.callees.contains_key(&id) {
            return;
        }
        let original = program.functions[id].clone();
        let (mut renamer, mut params) = (Renamer::default(), original.params.clone());
        renamer.bind(program, &mut params);
        for (&copy, &param) in params.iter().zip(&original.params) {
            self.flow.note_copy(copy, param);
        }
        let (body, inline, role) = (Block::default(), Inline::Never, Role::InLanes);
        let copy =
            program.functions.push(Function { params, body, inline, role, ..original.clone() });
        self.callees.insert(id, copy);
        self.inlined.push(id);
        let mut body = self.copy(program, &original.body, renamer);
        self.unbox(program, &mut body);
        program.functions[copy].body = body;
    }

    /// Lanes cannot allocate, and inlining may show that they need not.
    fn unbox(&mut self, program: &mut Program, body: &mut Block) {
        for (var, block, (shape, field)) in unbox(program, body, MOST_UNBOXED_FIELDS) {
            self.flow.note_part(var, block, Part::of_field(program, shape, field));
        }
    }
}

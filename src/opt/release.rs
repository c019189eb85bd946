//! Clears the pointers in a static object once the program is past its last use of them. Until then
//! they are roots, which keep alive whatever they point to.
//!
//! ```text
//! let rows = @table.0 in                let rows = @table.0 in
//! print rows;                     =>    @table.0 <- null;
//! rest ()                               print rows; rest ()
//! ```
//!
//! Outside loops the top level runs in the order that it is written. So one walk backwards, which
//! also enters each function the first time that it meets it, comes to every last use first.

use super::Options;
use super::analysis::flow::{Class, Flow, Part};
use crate::ir::*;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

/// A part of a static object that may point into the heap.
type Root = (StaticId, Part);

pub fn run(program: &mut Program, _: &Options) {
    if program.observes_deaths {
        return;
    }
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let mut roots = FxHashMap::<_, Vec<Root>>::default();
    for &id in &graph.statics {
        for part in changing_pointers(program, id) {
            let location = flow.part_of(Atom::Static(id), part);
            if let Some(location) = location.filter(|&(class, _)| !flow.is_seen_by_c(class)) {
                roots.entry(location).or_default().push((id, part));
            }
        }
    }
    let indirect = graph.indirect.iter().copied().collect();
    let mut releaser = Releaser { program, flow, roots, entered: FxHashSet::default(), indirect };
    if releaser.program.open_world {
        // Code that is compiled later may call any closure.
        for id in std::mem::take(&mut releaser.indirect) {
            releaser.never_clear_for(id);
        }
    }
    // An exception may end the program at any point.
    releaser.never_clear_for(Program::UNCAUGHT);
    // A fiber or a thread may outlast the statement that starts it.
    for id in releaser.program.entries(&graph) {
        releaser.never_clear_for(id);
    }
    releaser.piece(Program::MAIN);
}

fn changing_pointers(program: &Program, id: StaticId) -> Vec<Part> {
    let mut parts = Vec::new();
    match program.statics[id] {
        Static::Block(shape, ref values) if !program.shapes[shape].is_uniform() => {
            for (index, field) in (0..).zip(&program.shapes[shape].fields) {
                let changes = field.mutable || values[index as usize].is_none();
                if changes && field.kind == Kind::Pointer {
                    parts.push(Part::Field(shape, index));
                }
            }
        }
        Static::Array(element, 1..) if !program.elements[element].is_uniform() => {
            for (index, &kind) in (0..).zip(&program.elements[element].kinds) {
                parts.extend((kind == Kind::Pointer).then_some(Part::Element(index)));
            }
        }
        _ => {}
    }
    parts
}

struct Releaser<'a> {
    program: &'a mut Program,
    flow: Flow,
    /// Those that no later code uses, by the memory that they are in.
    roots: FxHashMap<(Class, Part), Vec<Root>>,
    entered: FxHashSet<FunctionId>,
    /// Where a code pointer may lead, until some call through one has been met.
    indirect: Vec<FunctionId>,
}

impl Releaser<'_> {
    /// For a function that may run at any time.
    fn never_clear_for(&mut self, id: FunctionId) {
        self.used_by(self.program.functions[id].body.clone());
    }

    fn piece(&mut self, id: FunctionId) -> Vec<Root> {
        let Function { mut body, span, .. } = self.program.functions[id].clone();
        let dead = self.block(&mut body, span);
        self.program.functions[id].body = body;
        dead
    }

    /// Returns the roots that die in the block. They are cleared after it as well, since some path
    /// through it may pass their last use by.
    fn block(&mut self, block: &mut Block, span: Span) -> Vec<Root> {
        let mut all_dead = match &mut block.end {
            End::Loop(repeat) => self.used_by(repeat.body.clone()),
            end => end.blocks_mut().flat_map(|case| self.block(case, span)).collect(),
        };
        for mut statement in std::mem::take(&mut block.statements).into_iter().rev() {
            let dead = match &mut statement {
                Statement::Join(join) => self.block(&mut join.body, span),
                &mut Statement::Let(Let { op: Op::Call(callee), .. })
                    if self.program.functions[callee].role == Role::TopLevel =>
                {
                    self.piece(callee)
                }
                alone => {
                    self.used_by(Block { statements: vec![alone.clone()], end: End::Unreachable })
                }
            };
            let mut builder = Builder::new(self.program, span);
            dead.iter().for_each(|&root| clear(&mut builder, root));
            block.statements.extend(builder.cursor.statements.into_iter().rev());
            block.statements.push(statement);
            all_dead.extend(dead);
        }
        block.statements.reverse();
        all_dead
    }

    /// The roots that some code uses, with all that it calls, and that no later code does.
    fn used_by(&mut self, code: Block) -> Vec<Root> {
        let (program, flow) = (&*self.program, &mut self.flow);
        let (mut pending, mut used) = (vec![&code], Vec::new());
        while let Some(block) = pending.pop() {
            block.each_let(&mut |binding| match binding.op {
                Op::Call(callee) if self.entered.insert(callee) => {
                    pending.push(&program.functions[callee].body);
                }
                Op::External(id) if program.externals[id].raises => {
                    let callback = program.callback.filter(|&it| self.entered.insert(it));
                    pending.extend(callback.map(|it| &program.functions[it].body));
                }
                Op::Enter(_) => {
                    pending.extend(self.indirect.drain(..).map(|id| &program.functions[id].body));
                }
                Op::Blit(element) => {
                    for part in Part::of_element(program, element) {
                        used.extend([0, 2].map(|array| flow.part_of(binding.args[array], part)));
                    }
                }
                _ => used.push(flow.location(program, binding)),
            });
        }
        used.into_iter().filter_map(|location| self.roots.remove(&location?)).flatten().collect()
    }
}

fn clear(builder: &mut Builder, (id, part): Root) {
    let (object, null) = (Atom::Static(id), Atom::zero(Kind::Pointer));
    match (builder.program.statics[id].clone(), part) {
        (Static::Array(element, length), Part::Element(part)) => {
            builder.fold_indices(Atom::int(length), &[], |builder, index, _| {
                builder.effect(Op::Set(element, part), &[object, index, null]);
                smallvec![]
            });
        }
        (_, Part::Field(shape, field)) => builder.effect(Op::Store(shape, field), &[object, null]),
        _ => unreachable!("a root is a field or an element"),
    }
}

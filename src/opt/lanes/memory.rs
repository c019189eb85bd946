//! What a loop writes to, and so what a round cannot read before the earlier ones have run.

use super::flatten::Flat;
use crate::ir::*;
use crate::opt::analysis::flow::{Class, Flow, Part};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// After following this many calls, a search takes it that anything may be touched.
const MOST_FUNCTIONS: usize = 400;

pub type Location = (Class, Part);

/// The memory that some code may touch, with all that it calls.
#[derive(Default)]
pub struct Footprint {
    reads: FxHashSet<Class>,
    writes: FxHashSet<Class>,
    calls_c: bool,
    is_unknown: bool,
    seen: FxHashSet<FunctionId>,
}

impl Footprint {
    pub fn add_block(&mut self, program: &Program, flow: &mut Flow, block: &Block) {
        block.each_let(&mut |binding| self.add(program, flow, binding));
    }

    pub fn add(&mut self, program: &Program, flow: &mut Flow, binding: &Let) {
        let args = &binding.args;
        match binding.op {
            Op::Load(..) | Op::Get(..) => self.reads.extend(flow.class(args[0])),
            Op::Store(..) | Op::Set(..) => self.writes.extend(flow.class(args[0])),
            Op::Blit(_) => {
                self.reads.extend(flow.class(args[0]));
                self.writes.extend(flow.class(args[2]));
            }
            Op::Call(_) if self.seen.len() > MOST_FUNCTIONS => self.is_unknown = true,
            Op::Call(callee) => {
                if self.seen.insert(callee) {
                    self.add_block(program, flow, &program.functions[callee].body);
                }
            }
            // Only such a function can run ML code.
            Op::External(id) if program.externals[id].takes_values => self.is_unknown = true,
            // It may wait for another thread, whose writes later rounds must then see.
            Op::External(_) if program.has_threads() => self.is_unknown = true,
            Op::External(_) | Op::ExternalElement(_) | Op::GetBytes(_) => self.calls_c = true,
            Op::NewArray(..) | Op::Check(_) | Op::KeepFrame | Op::Watch(_) | Op::Opaque => {}
            Op::Lane | Op::HasTime => {}
            // No lane reads a Bigarray, and it has no pointers.
            Op::GetOutside(_) | Op::SetOutside(_) => {}
            ref op => self.is_unknown |= !op.is_removable(program),
        }
    }

    /// Leaves a function out, so that only the parts of it that are added by hand count.
    pub fn skip(&mut self, function: FunctionId) {
        self.seen.insert(function);
    }

    fn is_opaque_to(&self, flow: &Flow, class: Class) -> bool {
        self.is_unknown || self.calls_c && flow.is_seen_by_c(class)
    }

    pub fn may_read(&self, flow: &Flow, class: Class) -> bool {
        self.reads.contains(&class) || self.is_opaque_to(flow, class)
    }

    pub fn may_write(&self, flow: &Flow, class: Class) -> bool {
        self.writes.contains(&class) || self.is_opaque_to(flow, class)
    }

    pub fn may_touch(&self, flow: &Flow, class: Class) -> bool {
        self.may_read(flow, class) || self.may_write(flow, class)
    }
}

pub struct Memory {
    /// The stores in the loop itself.
    pub stores: IndexMap<Location, Vec<Let>>,
    /// What its calls touch.
    pub hidden: Footprint,
}

impl Memory {
    pub fn new(program: &Program, flow: &mut Flow, flat: &Flat) -> Self {
        let mut memory = Self { stores: IndexMap::new(), hidden: Footprint::default() };
        flat.each_let_within(program, &flat.live, &mut |binding| match binding.op {
            Op::Store(..) | Op::Set(..) => {
                if let Some(location) = flow.location(program, binding) {
                    memory.stores.entry(location).or_default().push(binding.clone());
                }
            }
            Op::Load(..) | Op::Get(..) => {}
            ref op if op.is_repeatable(program) => {}
            _ => memory.hidden.add(program, flow, binding),
        });
        memory
    }

    /// The stores that may change what an operation reads, or `None` if some are hidden.
    pub fn stores_before(&self, program: &Program, flow: &mut Flow, read: &Let) -> Option<&[Let]> {
        let Some(location) = flow.location(program, read) else { return Some(&[]) };
        let is_hidden = !read.op.is_repeatable(program) && self.hidden.may_write(flow, location.0);
        (!is_hidden).then(|| self.stores.get(&location).map_or(&[][..], Vec::as_slice))
    }

    pub fn leaves_unchanged(&self, program: &Program, flow: &mut Flow, read: &Let) -> bool {
        !program.may_race(read)
            && self.stores_before(program, flow, read).is_some_and(<[Let]>::is_empty)
    }
}

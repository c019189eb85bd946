//! `Obj.set_field` may write to a field that its type calls immutable, as code does that builds a
//! list in place. Every other pass trusts such a field, so this one comes first, and makes all the
//! fields mutable in each flow class that is written in that way.
//!
//! ```text
//! let cell = new block0 {x, #1} in        the same, with a mutable block0:
//! cell.(1) <- rest; cell.1          =>    `cell.1` is no longer taken to be #1
//! ```

use super::Options;
use super::analysis::flow::Flow;
use crate::ir::*;
use rustc_hash::FxHashSet;

pub fn run(program: &mut Program, _: &Options) {
    if !program.elements.iter().any(|element| element.slots == Some(Slots::Fields)) {
        return;
    }
    let graph = CallGraph::new(program);
    let (mut flow, mut written) = (Flow::new(program, &graph), FxHashSet::default());
    for id in graph.functions() {
        program.functions[id].body.each_let(&mut |binding| {
            let (element, block) = match binding.op {
                Op::Set(element, _) => (element, binding.args[0]),
                Op::Blit(element) => (element, binding.args[2]),
                _ => return,
            };
            if program.elements[element].slots == Some(Slots::Fields) {
                written.extend(flow.class(block));
            }
        });
    }
    let mut is_written = |block| flow.class(block).is_some_and(|class| written.contains(&class));
    for &id in &graph.statics {
        if let Static::Block(shape, fields) = program.statics[id].clone()
            && is_written(Atom::Static(id))
        {
            let shape = mutable_shape(program, shape);
            program.replace_static(id, Static::Block(shape, fields));
        }
    }
    for id in graph.functions() {
        program.edit(id, |program, body| {
            body.each_let_mut(&mut |binding| {
                if let Some((block, shape)) = binding.block_and_shape_mut()
                    && is_written(block)
                {
                    *shape = mutable_shape(program, *shape);
                }
            });
        });
    }
}

fn mutable_shape(program: &mut Program, id: ShapeId) -> ShapeId {
    let shape = &program.shapes[id];
    if shape.format != Format::Uniform {
        return id;
    }
    let fields: Vec<_> = shape.fields.iter().map(|&it| Field { mutable: true, ..it }).collect();
    program.uniform_shape(shape.tag as u8, &fields)
}

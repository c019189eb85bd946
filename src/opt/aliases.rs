//! Arrays of different flow classes are never the same array, though they have the same type. Each
//! class gets an `ElementId` of its own, from which LLVM learns what a store cannot change.
//!
//! ```text
//! sums.(i) <- x; weights.(j)      =>      sums.(i)#1 <- x; weights.(j)#2
//! ```

use super::Options;
use super::analysis::flow::Flow;
use crate::ir::*;
use rustc_hash::FxHashMap;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let mut flow = Flow::new(program, &graph);
    let (mut renamed, elements) = (FxHashMap::default(), &mut program.elements);
    for id in graph.functions() {
        program.functions[id].body.each_let_mut(&mut |binding| {
            if let Op::Get(element, _) | Op::Set(element, _) = &mut binding.op
                && !elements[*element].is_uniform()
                && let Some(class) = flow.class(binding.args[0])
            {
                let number = renamed.len() + 1;
                *element = *renamed.entry((class, *element)).or_insert_with(|| {
                    elements.push(Element { class: Some(number), ..elements[*element].clone() })
                });
            }
        });
    }
}

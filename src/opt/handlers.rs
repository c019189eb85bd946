//! When a handler can get what it wants only from a `raise` in the same function, that `raise` is a
//! jump, and other exceptions pass the handler by. `raise Exit` then leaves a loop as `break` would.
//!
//! ```text
//! let e = try handler                      let e = join next
//!   .. if found then raise Exit ..    =>     .. if found then jump next Exit ..
//! in match tag e with ..                   in match tag e with ..
//! ```

use super::Options;
use crate::ir::*;

pub fn run(program: &mut Program, _: &Options) {
    let graph = CallGraph::new(program);
    let raises = Raises::new(program, &graph);
    for id in graph.functions() {
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                for statement in &mut block.statements {
                    if let Statement::Join(join) = statement {
                        convert(program, &raises, join);
                    }
                }
            });
        });
    }
}

fn convert(program: &Program, raises: &Raises, join: &mut Join) {
    let Some(wanted) = join.catches.clone() else { return };
    let needs_handler = |block: &Block| {
        block.joins().any(|inner| inner.catches.is_some())
            || block.lets().any(|it| raises.of_operation(program, it).meets(&wanted))
    };
    if !join.body.contains(needs_handler) {
        join.catches = None;
        join.body.each_block_mut(&mut |block| match block.end {
            End::Raise(value, _) if raises.of_value(program, value).meets(&wanted) => {
                block.end = End::Jump(join.label, Atoms::from_elem(value, 1))
            }
            _ => {}
        });
    }
}

//! Cuts very long code into functions, since LLVM's time grows faster than a function does.
//!
//! ```text
//! let f () =                          let f () =
//!   let a = .. in  (600 more)    =>     let a = piece () in
//!   let b = .. a .. in  (600 more)      let b = piece/2 (a) in
//!   b                                   b
//! ```

use crate::ir::*;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

const LARGEST_PIECE: usize = 600;
/// A block with more statements than this was not written by hand.
const LONGEST_BLOCK: usize = 3000;

/// Returns the functions that hold the top level. What one needs of another is still free in it.
pub fn cut_top_level(program: &mut Program) -> Vec<FunctionId> {
    let main = &mut program.functions[Program::MAIN];
    let mut pieces = runs(std::mem::take(&mut main.body.statements), |_| true);
    if pieces.len() == 1 {
        main.body.statements = pieces.remove(0);
        return vec![Program::MAIN];
    }
    let main = main.clone();
    let new_piece = |statements| {
        let body = Block { statements, end: main.body.end.clone() };
        program.functions.push(Function { body, inline: Inline::Never, ..main.clone() })
    };
    let pieces = pieces.into_iter().map(new_piece).collect_vec();
    Builder::new(program, main.span).define(Program::MAIN, |builder, _| {
        pieces.iter().for_each(|&piece| _ = builder.call(piece, &[]));
        main.body.end.clone()
    });
    pieces
}

/// Replaces each run of statements in a long block by a call that returns what later code uses.
pub fn cut_long_blocks(program: &mut Program) {
    for id in program.functions.indices() {
        program.edit(id, |program, body| {
            body.each_block_mut(&mut |block| {
                if block.statements.len() > LONGEST_BLOCK {
                    cut_block(program, id, block);
                }
            })
        });
    }
}

fn cut_block(program: &mut Program, owner: FunctionId, block: &mut Block) {
    // The last statement may be a tail call.
    let last = block.statements.pop();
    let runs = runs(std::mem::take(&mut block.statements), can_move);
    block.statements.extend(last);
    let mut used_later: FxHashSet<Var> = block.free_variables().into_iter().collect();
    for statements in runs.into_iter().rev() {
        let bound = statements.iter().flat_map(Statement::bound).copied();
        let results: Vars = bound.filter(|var| used_later.contains(var)).collect();
        let run = Block { statements, end: End::Return(atoms(&results)) };
        used_later.extend(run.free_variables());
        if run.statements.len() == 1 {
            block.statements.extend(run.statements);
        } else {
            block.statements.push(outline(program, owner, run, results));
        }
    }
    block.statements.reverse();
}

/// Moves `body` to a function of its own, and returns the call that binds `results` in its place.
fn outline(program: &mut Program, owner: FunctionId, mut body: Block, results: Vars) -> Statement {
    let args = body.free_variables();
    let params = program.copy_vars(&args).into_vec();
    let values: FxHashMap<_, _> = args.iter().copied().zip(atoms(&params)).collect();
    body.substitute(&values);
    Renamer::default().rename(program, &mut body);
    let Function { ref name, span, .. } = program.functions[owner];
    let piece = Function::new(name.clone(), params, program.var_kinds(&results), span);
    let piece = Function { body, inline: Inline::Never, role: Role::User, ..piece };
    let op = Op::Call(program.functions.push(piece));
    Statement::Let(Let { results, op, args: atoms(&args), span })
}

/// Groups statements into runs of about the largest size. One that cannot move is a run by itself.
fn runs(statements: Vec<Statement>, can_move: fn(&Statement) -> bool) -> Vec<Vec<Statement>> {
    let (mut runs, mut run, mut size) = (Vec::new(), Vec::new(), 0);
    for statement in statements {
        let stays = !can_move(&statement);
        if (stays || size > LARGEST_PIECE) && !run.is_empty() {
            runs.push(std::mem::take(&mut run));
            size = 0;
        }
        size += match &statement {
            _ if stays => LARGEST_PIECE + 1,
            Statement::Let(binding) => binding.size(),
            Statement::Join(join) => join.body.size(),
        };
        run.push(statement);
    }
    runs.push(run);
    runs
}

/// Whether control leaves a statement only by going on to the next, or by raising.
fn can_move(statement: &Statement) -> bool {
    let Statement::Join(join) = statement else { return true };
    join.body.ways_out().iter().all(|&way| way == Some(join.label))
}

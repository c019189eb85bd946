//! Lambda lifting: removes the free variables of functions.
//!
//! A variable that the top level binds once becomes a global. Any other becomes a leading
//! parameter, which each closure of the function supplies.
//!
//! ```text
//! let adder n = closure add []          let adder n = closure add [n]
//! let add x = n + x                =>   let add (n, x) = n + x
//! ```

use crate::ir::*;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A static block with one field.
type Global = (Atom, ShapeId);

pub fn lift(program: &mut Program, top_level: &[FunctionId]) {
    make_globals(program, top_level);
    let captures = find_captures(program);
    for (id, captured) in captures.iter_enumerated() {
        program.edit(id, |program, body| {
            body.each_let_mut(&mut |binding| {
                if let Op::Closure(function, _) = binding.op {
                    binding
                        .args
                        .insert_many(0, captures[function].iter().map(|&var| Atom::Var(var)));
                }
            });
            let params: Vec<_> = captured.iter().map(|&var| program.copy_var(var)).collect();
            if !params.is_empty() {
                body.substitute(&captured.iter().copied().zip(atoms(&params)).collect());
                program.functions[id].params.splice(0..0, params);
            }
        });
    }
}

pub fn free_variables(function: &Function) -> impl Iterator<Item = Var> {
    function.body.free_variables().into_iter().filter(|var| !function.params.contains(var))
}

fn make_globals(program: &mut Program, pieces: &[FunctionId]) {
    let free: Vec<FxHashSet<Var>> =
        program.functions.iter().map(|it| free_variables(it).collect()).collect();
    let shared: FxHashSet<Var> = free.iter().flatten().copied().collect();
    let mut globals = FxHashMap::default();
    for &piece in pieces {
        program.edit(piece, |program, body| {
            write_globals(program, piece, body, &shared, &mut globals)
        });
    }
    for (id, free) in program.functions.indices().zip(free).filter(|(_, free)| !free.is_empty()) {
        read_globals(program, id, |var| globals.get(&var).copied().filter(|_| free.contains(&var)));
    }
}

/// Loads each variable that has a global just before each use of it.
fn read_globals(program: &mut Program, id: FunctionId, global_of: impl Fn(Var) -> Option<Global>) {
    let read = |builder: &mut Builder, atoms: &mut [Atom]| {
        for atom in atoms {
            if let Some((global, shape)) = atom.var().and_then(&global_of) {
                *atom = builder.load_all(shape, global)[0];
            }
        }
    };
    let span = program.functions[id].span;
    program.edit(id, |program, body| {
        let mut builder = Builder::new(program, span);
        body.each_block_mut(&mut |block| {
            for mut statement in std::mem::take(&mut block.statements) {
                if let Statement::Let(binding) = &mut statement {
                    builder.cursor.span = binding.span;
                    read(&mut builder, &mut binding.args);
                }
                builder.cursor.statements.push(statement);
            }
            read(&mut builder, block.end.operands_mut());
            block.statements = std::mem::take(&mut builder.cursor.statements);
        });
    });
}

/// Stores each shared variable that `block` binds outside any loop in a global of its own.
fn write_globals(
    program: &mut Program,
    piece: FunctionId,
    block: &mut Block,
    shared: &FxHashSet<Var>,
    globals: &mut FxHashMap<Var, Global>,
) {
    let span = program.functions[piece].span;
    let mut builder = Builder::new(program, span);
    for mut statement in std::mem::take(&mut block.statements) {
        if let Statement::Join(join) = &mut statement {
            write_globals(builder.program, piece, &mut join.body, shared, globals);
        }
        let bound = Vars::from_slice(statement.bound());
        builder.cursor.statements.push(statement);
        for var in bound.into_iter().filter(|var| shared.contains(var)) {
            let Variable { name, kind } = builder.program.variables[var].clone();
            let (global, shape) = builder.program.new_global(name, kind, false);
            builder.store(shape, 0, global, &[Atom::Var(var)]);
            globals.insert(var, (global, shape));
        }
    }
    block.statements = builder.cursor.statements;
    if let End::Switch(_) = block.end {
        block
            .end
            .blocks_mut()
            .for_each(|case| write_globals(program, piece, case, shared, globals));
    }
}

/// For each function, its free variables and those of the closures that it makes.
fn find_captures(
    program: &Program,
) -> index_vec::IndexVec<FunctionId, IndexSet<Var, FxBuildHasher>> {
    let mut owners = FxHashMap::default();
    let mut makers = index_vec::index_vec![Vec::new(); program.functions.len()];
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter_enumerated() {
        owners.extend(function.params.iter().map(|&var| (var, id)));
        function.body.each_bound(&mut |var| _ = owners.insert(var, id));
        function.body.each_let(&mut |binding| {
            if let Op::Closure(made, _) = binding.op {
                makers[made].push(id);
            }
        });
        pending.extend(free_variables(function).map(|var| (id, var)));
    }
    pending.reverse();
    let mut captures = index_vec::index_vec![IndexSet::default(); program.functions.len()];
    while let Some((id, var)) = pending.pop() {
        if owners[&var] != id && captures[id].insert(var) {
            pending.extend(makers[id].iter().map(|&maker| (maker, var)));
        }
    }
    captures
}

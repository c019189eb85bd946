//! Lambda lifting: removes the free variables of functions.
//!
//! A variable of a structure becomes a global. Any other becomes a leading parameter, which each
//! closure of the function supplies. That goes for the locals of `let () = ...` too, since a global
//! would keep its object alive after the last closure that needs it.
//!
//! ```text
//! let adder n = closure add []          let adder n = closure add [n]
//! let add x = n + x                =>   let add (n, x) = n + x
//! ```

use crate::ir::*;
use index_vec::IndexVec;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A static block with one field.
type Global = (Atom, ShapeId);

/// A function captures all that its callees do, which would grow quadratically in a long phrase.
const MOST_CAPTURED_LOCALS: usize = 100;
/// A local that more functions than this would capture is a global in all but name.
const MOST_CAPTURERS: usize = 40;

/// `locals` are the variables that an expression binds, and that no structure does.
pub fn lift(program: &mut Program, pieces: &[FunctionId], locals: &FxHashSet<Var>) {
    let mut mortal = mortal_locals(program, pieces, locals);
    limit_captures(program, &mut mortal);
    make_globals(program, pieces, |var| !mortal.contains(&var));
    add_parameters(program);
    // What is still free goes from one piece of the top level to another.
    if pieces.len() > 1 {
        make_globals(program, pieces, |_| true);
    }
}

fn add_parameters(program: &mut Program) {
    let captures = find_captures(program);
    for (id, captured) in captures.iter_enumerated() {
        program.edit(id, |program, body| {
            body.each_let_mut(&mut |binding| {
                if let Op::Closure(function, _) = binding.op {
                    let supplied = captures[function].iter().map(|&var| Atom::Var(var));
                    binding.args.insert_many(0, supplied);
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

fn free_variables(function: &Function) -> impl Iterator<Item = Var> {
    function.body.free_variables().into_iter().filter(|var| !function.params.contains(var))
}

/// The pointers among the top level's locals that only closures should keep alive.
fn mortal_locals(
    program: &Program,
    pieces: &[FunctionId],
    locals: &FxHashSet<Var>,
) -> FxHashSet<Var> {
    let (mut mortal, mut closures) = (FxHashSet::default(), FxHashMap::default());
    for body in pieces.iter().map(|&piece| &program.functions[piece].body) {
        each_bound_once(body, &mut |var| {
            if locals.contains(&var) && program.variables[var].kind == Kind::Pointer {
                mortal.insert(var);
            }
        });
        body.each_let(&mut |binding| {
            if let Op::Closure(function, _) = binding.op {
                closures.insert(binding.results[0], function);
            }
        });
    }

    // In `let next = let count = ref 0 in fun () -> ...`, the count lasts as long as `next` does.
    let shared: FxHashSet<Var> = program.functions.iter().flat_map(free_variables).collect();
    let lasting = shared.iter().filter(|var| !mortal.contains(var));
    let mut pending: Vec<FunctionId> =
        lasting.filter_map(|var| closures.get(var)).copied().collect();
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            for var in free_variables(&program.functions[id]) {
                mortal.remove(&var);
                pending.extend(closures.get(&var));
            }
            pending.extend(closures_made(&program.functions[id]));
        }
    }

    mortal
}

/// Leaves out each local that would give some function too many to capture, or that too many would.
fn limit_captures(program: &Program, mortal: &mut FxHashSet<Var>) {
    let makers = find_makers(program);
    let mut users = IndexMap::<Var, Vec<FunctionId>>::new();
    for (id, function) in below_top_level(program) {
        for var in free_variables(function).filter(|var| mortal.contains(var)) {
            users.entry(var).or_default().push(id);
        }
    }
    let mut counts = index_vec::index_vec![0; program.functions.len()];
    for (var, mut pending) in users {
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop().filter(|_| mortal.contains(&var)) {
            if counts[id] >= MOST_CAPTURED_LOCALS || seen.len() >= MOST_CAPTURERS {
                mortal.remove(&var);
            } else if seen.insert(id) {
                counts[id] += 1;
                pending.extend(&makers[id]);
            }
        }
    }
}

/// Visits the variables that a block binds outside any loop.
fn each_bound_once(block: &Block, visit: &mut impl FnMut(Var)) {
    for statement in &block.statements {
        statement.bound().iter().copied().for_each(&mut *visit);
        if let Statement::Join(join) = statement {
            each_bound_once(&join.body, visit);
        }
    }
    if let End::Switch(_) = block.end {
        block.end.blocks().for_each(|case| each_bound_once(case, visit));
    }
}

fn below_top_level(program: &Program) -> impl Iterator<Item = (FunctionId, &Function)> {
    program.functions.iter_enumerated().filter(|(_, function)| function.role != Role::TopLevel)
}

fn closures_made(function: &Function) -> Vec<FunctionId> {
    let mut made = Vec::new();
    function.body.each_let(&mut |binding| {
        if let Op::Closure(id, _) = binding.op {
            made.push(id);
        }
    });
    made
}

fn make_globals(program: &mut Program, pieces: &[FunctionId], is_global: impl Fn(Var) -> bool) {
    let free: Vec<FxHashSet<Var>> =
        program.functions.iter().map(|it| free_variables(it).collect()).collect();
    let shared: FxHashSet<Var> =
        free.iter().flatten().copied().filter(|&it| is_global(it)).collect();
    let mut globals = FxHashMap::default();
    for &piece in pieces {
        program.edit(piece, |program, body| {
            write_globals(program, piece, body, &shared, &mut globals)
        });
    }
    for (id, free) in program.functions.indices().zip(free) {
        if free.iter().any(|var| globals.contains_key(var)) {
            read_globals(program, id, |var| {
                globals.get(&var).copied().filter(|_| free.contains(&var))
            });
        }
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

/// For each function, those that make a closure of it, but for the pieces of the top level.
fn find_makers(program: &Program) -> IndexVec<FunctionId, Vec<FunctionId>> {
    let mut makers = index_vec::index_vec![Vec::new(); program.functions.len()];
    for (id, function) in below_top_level(program) {
        closures_made(function).into_iter().for_each(|made| makers[made].push(id));
    }
    makers
}

/// For each function, its free variables and those of the closures that it makes.
fn find_captures(program: &Program) -> IndexVec<FunctionId, IndexSet<Var, FxBuildHasher>> {
    let (mut owners, mut pending) = (FxHashMap::default(), Vec::new());
    for (id, function) in program.functions.iter_enumerated() {
        owners.extend(function.params.iter().map(|&var| (var, id)));
        function.body.each_bound(&mut |var| _ = owners.insert(var, id));
        if function.role != Role::TopLevel {
            pending.extend(free_variables(function).map(|var| (id, var)));
        }
    }
    pending.reverse();
    let makers = find_makers(program);
    let mut captures = index_vec::index_vec![IndexSet::default(); program.functions.len()];
    while let Some((id, var)) = pending.pop() {
        if owners[&var] != id && captures[id].insert(var) {
            pending.extend(makers[id].iter().map(|&maker| (maker, var)));
        }
    }
    captures
}

//! The optimiser: a list of passes over the IR, and the order that they run in.

mod aliases;
mod analysis;
mod backtraces;
mod base_case;
mod branches;
mod catches;
mod cells;
mod closures;
mod dead_code;
mod destinations;
mod exits;
mod fold;
mod frames;
mod fuse;
mod handlers;
mod identities;
mod inline;
mod lanes;
mod limits;
mod locals;
mod loops;
mod overwrites;
mod parameters;
mod polls;
mod ranges;
mod recursion;
mod release;
mod resumptions;
mod reuse;
mod searches;
mod settled;
mod share;
mod short_loops;
mod simplify;
mod sink;
mod specialise;
mod speculate;
mod statics;
mod tables;
mod tail_constructors;
mod unbox;
mod vectors;
mod versions;
mod walk_order;

pub use backtraces::add_table as add_backtrace_table;

use crate::ir::{self, CallGraph, FunctionId, Program};

pub struct Options {
    pub level: u8,
    /// The size up to which any function is inlined.
    pub inline: Option<usize>,
    /// How many times the first group of passes may run.
    pub iterations: Option<usize>,
    pub disabled: Vec<String>,
    pub verify: bool,
    /// Whether to treat even a small program as a large one, to test that.
    pub as_large: bool,
}

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// The lowest -O level that runs it, or `None` if programs need it and so it always runs.
    pub level: Option<u8>,
    run: fn(&mut Program, &Options),
}

macro_rules! passes {
    ($($id:ident = $name:literal, $level:expr, $run:path, $summary:literal;)*) => {
        $(const $id: Pass = Pass { name: $name, summary: $summary, level: $level, run: $run };)*
        pub const PASSES: &[Pass] = &[$($id),*];
    };
}

passes! {
    OVERWRITES = "overwrites", None, overwrites::run, "Makes the blocks that Obj.set_field may write to mutable";
    CATCHES = "catches", None, catches::run, "Tells `read_int` whether a handler could catch its failure";
    IDENTITIES = "identities", None, identities::run, "Keeps apart the closures that `==` may compare";
    FRAMES = "frames", None, frames::run, "Marks the calls that must not become tail calls";
    BACKTRACES = "backtraces", None, backtraces::run, "With -g, numbers the calls and raises that a backtrace may show";
    SIMPLIFY = "simplify", Some(0), simplify::run, "Folds constants, makes known calls direct and removes dead code";
    SHARE = "share", Some(0), share::run, "Merges the copies of a function that are the same, in a large program";
    RESUMPTIONS = "resumptions", None, resumptions::run, "Finds the cases of effect handlers that `perform` can simply call";
    DESTINATIONS = "destinations", Some(0), destinations::run, "Makes tail calls of those that `[@tail_mod_cons]` asks for";
    TAIL_CONSTRUCTORS = "tail-constructors", Some(0), tail_constructors::run, "Turns recursion under a constructor into a loop";
    LOOPS = "loops", Some(0), loops::run, "Turns tail recursion into a loop";
    PARAMETERS = "parameters", Some(1), parameters::run, "Removes parameters that are unused or always the same";
    INLINE = "inline", Some(0), inline::run, "Replaces calls of small or once-called functions by their bodies";
    CELLS = "cells", Some(1), cells::run, "Turns mutable blocks that stay in one function into variables";
    TABLES = "tables", Some(1), tables::run, "Makes constants of the array literals that nothing writes to";
    STATICS = "statics", Some(1), statics::run, "Gives what the top level allocates once a fixed address";
    SPECIALISE = "specialise", Some(1), specialise::run, "Copies a function for the closures that it is given";
    FUSE = "fuse", Some(2), fuse::run, "Merges a loop that builds a list with the one that walks it";
    CLOSURES = "closures", None, closures::run, "Turns closures into tagged records, and their calls into switches";
    POLLS = "polls", None, polls::run, "Tests for signals and finalisers in loops and recursions, if the program has any";
    SAFEPOINTS = "safepoints", None, polls::run_for_threads, "Tests in loops and recursions whether another thread is waiting, if there can be any";
    UNBOX = "unbox", Some(2), unbox::run, "Passes the fields of a block in its place, if it stays in one function";
    SHORT_LOOPS = "short-loops", Some(2), short_loops::run, "Writes out the rounds of a loop that has only a few";
    LANES = "lanes", Some(2), lanes::run, "Runs independent rounds of a loop side by side, in vectors";
    WALK_ORDER = "walk-order", Some(2), walk_order::run, "Makes a pure recursion visit the branches of a tree in the order of memory";
    REUSE = "reuse", Some(2), reuse::run, "Builds a node in the place of one that is dead and that nothing else reaches";
    OWNERSHIP = "ownership", None, reuse::take_all_as_shared, "Makes Set and Map copy, where `reuse` has not let them change a tree in place";
    RECURSION = "recursion", Some(2), recursion::run, "Inlines a small recursion into itself, and shares its equal calls";
    BASE_CASE = "base-case", Some(2), base_case::run, "Tests the base case of a recursion in the caller";
    HANDLERS = "handlers", Some(1), handlers::run, "Turns a raise that its own function catches into a jump";
    SINK = "sink", Some(1), sink::run, "Moves pure work into the one branch that needs it";
    MIXED_LOOPS = "mixed-loops", Some(1), loops::run_on_mixed, "Turns the tail calls of other recursive functions into loops";
    RANGES = "ranges", Some(1), ranges::run, "Finds the ranges of ints and array lengths, and drops the checks that they settle";
    EXITS = "exits", Some(2), exits::run, "Moves the code that follows a loop out of its body";
    VECTORS = "vectors", Some(2), vectors::run, "Runs eight rounds of an inner loop at once";
    BRANCHES = "branches", Some(2), branches::run, "Replaces unpredictable branches by selects, and joins chains of tests";
    SEARCHES = "searches", Some(2), searches::run, "Chooses the next node of a search in a tree with no branch";
    VERSIONS = "versions", Some(2), versions::run, "Tests a loop's indices once, and runs a copy of it with no bounds checks";
    ALIASES = "aliases", Some(1), aliases::run, "Tells apart arrays of one type that never meet";
    LOCALS = "locals", Some(0), locals::run, "Keeps blocks and short arrays that stay in one function off the heap";
    RELEASE = "release", Some(0), release::run, "Clears the pointers in globals after their last use";
}

/// These lose frames or raises that a backtrace would show, and so do not run with -g.
const HIDING_FRAMES: &[Pass] = &[FUSE, SHARE, RECURSION, BASE_CASE, HANDLERS, LANES, VECTORS];

/// The size of the largest program for which build time is no concern.
const LARGEST_SMALL: usize = 8000;

/// A moment at which the driver may look at the program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Before,
    After,
}

pub type Observer<'a> = &'a mut dyn FnMut(Moment, &'static str, &Program);

/// The passes that work on closures as such.
pub fn optimise(program: &mut Program, options: &Options, observer: Observer) {
    program.find_tagged_ints();
    program.find_knots();
    // These protect what the program means as it is written.
    run(&[CATCHES, IDENTITIES, FRAMES, BACKTRACES], program, options, observer);
    // Until calls are direct, nothing else can see which function calls which.
    run(&[OVERWRITES, SIMPLIFY, RESUMPTIONS, DESTINATIONS], program, options, observer);
    let size_in_all: usize = sizes(program).iter().map(|(_, size)| size).sum();
    program.is_large = options.as_large || options.level < 3 && size_in_all > LARGEST_SMALL;
    if program.is_large || options.level < 2 {
        run(&[OWNERSHIP], program, options, observer);
    }
    let mut last_sizes = None;
    for _ in 0..options.iterations.unwrap_or([2, 3, 5, 8][usize::from(options.level)]) {
        run(&[SHARE], program, options, observer);
        // A loop is easier to specialise and inline than a recursive function.
        run(&[TAIL_CONSTRUCTORS, LOOPS, PARAMETERS, INLINE, CELLS], program, options, observer);
        run(&[TABLES, STATICS, SPECIALISE, SIMPLIFY], program, options, observer);
        let sizes = sizes(program);
        if last_sizes.replace(sizes.clone()) == Some(sizes) {
            break;
        }
    }
    // By now the stages of a chain are loops in one function, and their callbacks are inlined.
    run(&[FUSE, SIMPLIFY], program, options, observer);
}

fn sizes(program: &Program) -> Vec<(FunctionId, usize)> {
    let graph = CallGraph::new(program);
    graph.functions().map(|id| (id, program.functions[id].body.size())).collect()
}

/// Closure conversion, and the passes that need to know every callee.
pub fn convert_closures(program: &mut Program, options: &Options, observer: Observer) {
    let mut run = |passes: &[Pass]| run(passes, program, options, observer);
    run(&[CLOSURES, POLLS, INLINE, TAIL_CONSTRUCTORS, LOOPS, PARAMETERS]);
    if options.level > 1 {
        // Lanes need a loop as it was written: with all its checks, and its recursions as calls.
        run(&[HANDLERS, CELLS, UNBOX, SIMPLIFY, WALK_ORDER, REUSE, OWNERSHIP]);
        run(&[EXITS, SHORT_LOOPS, LANES]);
    }
    if options.level > 0 {
        // Base cases move last, since the others look for a function that calls itself.
        run(&[RECURSION, BASE_CASE, INLINE]);
        // A cell that is written under a handler has to stay in memory.
        run(&[HANDLERS, CELLS, SINK, MIXED_LOOPS, SIMPLIFY]);
        // Ranges are sharpest once each copy of a function has its own.
        run(&[RANGES, SIMPLIFY]);
    }
    if options.level > 1 {
        run(&[EXITS, SIMPLIFY, VECTORS, SIMPLIFY, BRANCHES, SIMPLIFY, VERSIONS, SIMPLIFY]);
        run(&[SEARCHES]);
    }
    run(&[SAFEPOINTS]);
    // The simplifier would take a cleared global for a constant, so it does not run again.
    run(&[RELEASE, ALIASES, LOCALS]);
}

fn run(passes: &[Pass], program: &mut Program, options: &Options, observer: Observer) {
    let skipped = if program.is_traced { HIDING_FRAMES } else { &[] };
    let is_wanted = |pass: &&Pass| {
        skipped.iter().all(|it| it.name != pass.name)
            && pass.level.is_none_or(|level| {
                level <= options.level && !options.disabled.iter().any(|it| it == pass.name)
            })
    };
    for pass in passes.iter().filter(is_wanted) {
        observer(Moment::Before, pass.name, program);
        (pass.run)(program, options);
        if options.verify
            && let Err(fault) = ir::verify(program)
        {
            panic!("the IR is ill-formed after `{}`: {fault}", pass.name);
        }
        observer(Moment::After, pass.name, program);
    }
}

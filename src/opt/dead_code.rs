//! The simplifier's second half: one walk up a function that drops what nothing uses, and
//! dissolves each join that has one jump or nothing but an exit after it.
//!
//! ```text
//! let r = join next
//!   let unused = a * b in                  if c then return 1
//!   if c then jump next 1           =>     else let x = f (a) in return x
//!   else let x = f (a) in jump next x
//! in return r
//! ```

use super::parameters::keep_marked;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Code longer than this is not moved to its one jump, so that long chains do not nest deeply.
const LONGEST_MOVED: usize = 300;

pub fn remove(program: &mut Program, body: &mut Block) {
    let mut sweeper = Sweeper {
        program,
        used: Default::default(),
        jumps: Default::default(),
        fates: Default::default(),
        kept: 0,
    };
    sweeper.count_jumps(body, 0);
    sweeper.block(body);
    super::frames::pass_on_marks(body);
}

#[derive(Default)]
struct Jumps {
    count: usize,
    /// How many loops and handlers surround the label, and whether more surround some jump.
    depth: usize,
    is_crossing: bool,
}

/// What becomes of the jumps to a label.
enum Fate {
    /// They pass only the marked arguments.
    Trimmed(Vec<bool>),
    /// They become this exit, with their arguments for these parameters.
    Forwarded(Vars, End),
    /// The only one becomes this code.
    Replaced(Vars, Block),
}

struct Sweeper<'a> {
    program: &'a mut Program,
    used: FxHashSet<Var>,
    jumps: FxHashMap<Label, Jumps>,
    fates: FxHashMap<Label, Fate>,
    /// How many statements have been kept so far.
    kept: usize,
}

impl Sweeper<'_> {
    fn count_jumps(&mut self, block: &Block, depth: usize) {
        for statement in &block.statements {
            if let Statement::Join(join) = statement {
                self.jumps.insert(join.label, Jumps { depth, ..Jumps::default() });
                self.count_jumps(&join.body, depth + usize::from(join.catches.is_some()));
            }
        }
        if let End::Jump(label, _) = &block.end
            && let Some(jumps) = self.jumps.get_mut(label)
        {
            jumps.count += 1;
            jumps.is_crossing |= depth != jumps.depth;
        }
        let depth = depth + usize::from(matches!(block.end, End::Loop(_)));
        block.end.blocks().for_each(|inner| self.count_jumps(inner, depth));
    }

    fn block(&mut self, block: &mut Block) {
        let start = self.kept;
        let statements = std::mem::take(&mut block.statements);
        self.end(block);
        // From here on, `block` holds the code after the current statement, last statement first.
        block.statements.reverse();
        block.statements.reserve_exact(statements.len());
        for statement in statements.into_iter().rev() {
            match statement {
                Statement::Let(binding) => {
                    if !binding.op.is_removable(self.program)
                        || binding.results.iter().any(|var| self.used.contains(var))
                    {
                        self.used.extend(binding.args.iter().filter_map(|atom| atom.var()));
                        block.statements.push(Statement::Let(binding));
                        self.kept += 1;
                    }
                }
                Statement::Join(join) => self.join(join, block, self.kept - start),
            }
        }
        block.statements.reverse();
    }

    fn end(&mut self, block: &mut Block) {
        if let End::Jump(label, values) = &mut block.end {
            let label = *label;
            match self.fates.get_mut(&label) {
                Some(Fate::Trimmed(is_used)) => *values = keep_marked(values, is_used),
                Some(Fate::Forwarded(params, exit)) => {
                    let mut exit = exit.clone();
                    for atom in exit.operands_mut() {
                        let position = params.iter().position(|&param| Atom::Var(param) == *atom);
                        *atom = position.map_or(*atom, |position| values[position]);
                    }
                    block.end = exit;
                }
                Some(Fate::Replaced(params, code)) => {
                    let is_used: Vec<_> = params.iter().map(|it| self.used.contains(it)).collect();
                    let params: Vars = keep_marked(params, &is_used);
                    let values: Atoms = keep_marked(values, &is_used);
                    self.used.extend(values.iter().filter_map(|atom| atom.var()));
                    *block = std::mem::take(code);
                    if !params.is_empty() {
                        block.statements.insert(0, Statement::bind(self.program, params, values));
                    }
                    return;
                }
                None => {}
            }
        }
        block.end.blocks_mut().for_each(|inner| self.block(inner));
        self.used.extend(block.end.operands().iter().filter_map(|atom| atom.var()));
        self.kept += 1;
    }

    /// Puts `join` in front of `rest`, whose statements are reversed.
    fn join(&mut self, mut join: Join, rest: &mut Block, rest_size: usize) {
        let Jumps { count, is_crossing, .. } = self.jumps[&join.label];
        let is_exit = rest.statements.is_empty()
            && matches!(rest.end, End::Return(_) | End::Jump(..) | End::Unreachable);
        let is_binding = matches!(join.body.end, End::Jump(label, _) if label == join.label);
        let is_movable = count == 1 && !is_crossing && !is_binding && rest_size <= LONGEST_MOVED;
        if join.catches.is_none() && (is_exit || is_movable) {
            let mut code = std::mem::take(rest);
            code.statements.reverse();
            let fate = if is_exit {
                Fate::Forwarded(join.params, code.end)
            } else {
                Fate::Replaced(join.params, code)
            };
            self.fates.insert(join.label, fate);
            self.block(&mut join.body);
            *rest = join.body;
            rest.statements.reverse();
            return;
        }
        if join.catches.is_none() {
            self.fates.insert(
                join.label,
                Fate::Trimmed(join.params.iter().map(|var| self.used.contains(var)).collect()),
            );
            join.params.retain(|var| self.used.contains(var));
        }
        self.block(&mut join.body);
        rest.statements.push(Statement::Join(join));
    }
}

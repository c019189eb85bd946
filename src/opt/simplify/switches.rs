//! Takes the one case of a switch whose subject is known. Otherwise each case learns the subject's value.
//!
//! ```text
//! let d = not c in
//! if d then a else (if c then b else e)     =>     if c then b else a
//! ```

use super::Simplifier;
use crate::ir::*;
use crate::opt::fold;

impl Simplifier<'_, '_> {
    pub(super) fn switch(&mut self, Switch { on, mut cases, mut default }: Switch) -> End {
        let on = self.atom(on);
        let kind = self.builder.program.kind(on);
        if on.is_known() || fold::is_object(&self.definitions, on) {
            let chosen = cases.into_iter().find(|(key, _)| Some(*key) == on.constant());
            return self.block(chosen.map_or(default, |(_, case)| case));
        }
        let is_impossible =
            |block: &Block| block.statements.is_empty() && matches!(block.end, End::Unreachable);
        cases.retain(|(_, case)| !is_impossible(case));
        if is_impossible(&default)
            && (kind == Kind::Bool || cases.len() <= 2)
            && let Some((_, last)) = cases.pop()
        {
            default = last;
        }
        if kind == Kind::Bool
            && let Some((key, case)) = cases.pop()
        {
            let other = cases.pop().map_or(default, |(_, other)| other);
            let (if_false, if_true) = if key == 0 { (case, other) } else { (other, case) };
            return self.branch(on, if_true, if_false);
        }
        if cases.is_empty() {
            return self.block(default);
        }
        let cases =
            cases.into_iter().map(|(key, case)| (key, self.assuming(on, key, case))).collect();
        End::Switch(Box::new(Switch { on, cases, default: self.scope(|this| this.block(default)) }))
    }

    fn branch(&mut self, condition: Atom, if_true: Block, if_false: Block) -> End {
        match fold::negated(&self.definitions, condition) {
            Some(opposite) => End::branch(
                opposite,
                self.assuming(opposite, 1, if_false),
                self.assuming(opposite, 0, if_true),
            ),
            None => End::branch(
                condition,
                self.assuming(condition, 1, if_true),
                self.assuming(condition, 0, if_false),
            ),
        }
    }

    fn assuming(&mut self, tested: Atom, value: i64, block: Block) -> Block {
        self.scope(|this| {
            let value = Atom::Constant(this.builder.program.kind(tested), value);
            this.facts.assume(&this.definitions, tested, value);
            this.block(block)
        })
    }
}

//! A partition skips the elements that lie on one side of a value. Such a loop ends after a round
//! or two, and its exit is mispredicted nearly every time. So its first rounds run with no branch,
//! and the loop starts where they got to. It then seldom goes round at all.
//!
//! ```text
//! loop again (i = from)                let start = select (a.(from) < p)
//!   if a.(i) < p then           =>       (select (a.(from + 1) < p) (from + 2) (from + 1)) from in
//!     jump again (i + 1)               loop again (i = start)
//!   else ..                              ..
//! ```

use super::early::Early;
use super::{Place, as_branch};
use crate::ir::*;
use itertools::Itertools;

/// Two or four gain less on a quicksort.
const ROUNDS: usize = 3;
const BUDGET: usize = 60;

/// Gives the code that finds the loop's new first values, which it now takes.
pub fn convert(program: &mut Program, place: &mut Place, repeat: &mut Loop) -> Option<Join> {
    if !repeat.initial.iter().any(|&it| place.guesses.is_resumed(it)) {
        return None;
    }
    let round = Round::of(program, place, repeat)?;
    // A scan of data that stays as it is soon becomes predictable.
    let is_written = |read: &Let| {
        place.flow.location(program, read).is_some_and(|it| place.written.contains(&it))
    };
    if !round.tests.iter().flat_map(|test| test.0.lets()).any(is_written) {
        return None;
    }
    let label = program.new_label();
    let statements = Early::attempt(program, place, BUDGET, |mut early| {
        let start = round.skip(&mut early, repeat.initial.clone(), ROUNDS)?;
        Some(End::Jump(label, start))
    })?;
    let params = program.copy_vars(&repeat.params);
    let initial = std::mem::replace(&mut repeat.initial, atoms(&params));
    let body = Block { statements, end: End::Jump(label, initial) };
    Some(Join { label, params, body, catches: None })
}

/// The only way round a loop.
struct Round<'a> {
    params: &'a [Var],
    /// Each has its statements, and then a condition with the value on which the loop goes on.
    tests: Vec<(&'a Block, Atom, bool)>,
    last: &'a Block,
}

impl<'a> Round<'a> {
    fn of(program: &Program, place: &Place, repeat: &'a Loop) -> Option<Self> {
        let [next] = repeat.rounds()[..] else { return None };
        // The reads of later rounds must not wait for those of earlier ones.
        if next.iter().any(|&it| place.guesses.is_scattered(it)) || !repeat.is_innermost() {
            return None;
        }
        let (mut tests, mut block) = (Vec::new(), &repeat.body);
        while let Some((condition, arms)) = as_branch(program, &block.end) {
            let goes_on = arms[1].jumps_to(&[repeat.label]);
            tests.push((block, condition, goes_on));
            block = arms[usize::from(goes_on)];
        }
        let is_straight = |it: &Block| it.joins().next().is_none();
        let on_data = tests.iter().filter(|it| place.guesses.is_unpredictable(it.1));
        let has_one_pivot = on_data.exactly_one().is_ok_and(|it| place.guesses.has_pivot(it.1));
        (matches!(block.end, End::Jump(..))
            && is_straight(block)
            && tests.iter().all(|it| is_straight(it.0))
            && has_one_pivot)
            .then_some(Self { params: &repeat.params, tests, last: block })
    }

    /// The loop's values after as many of so many rounds as would run to their end.
    fn skip(&self, early: &mut Early, values: Atoms, rounds: usize) -> Option<Atoms> {
        if rounds == 0 {
            return Some(values);
        }
        early.bind(self.params, &values);
        let mut goes_on = Atom::bool(true);
        for &(block, condition, outcome) in &self.tests {
            block.lets().try_for_each(|binding| early.run(binding))?;
            let value = early.atom(condition);
            let passes = if outcome { value } else { early.builder.not(value) };
            goes_on = early.builder.arithmetic(Arithmetic::And, goes_on, passes);
        }
        self.last.lets().try_for_each(|binding| early.run(binding))?;
        let later = self.skip(early, early.atoms(self.last.end.operands()), rounds - 1)?;
        let goes_on = early.builder.value(Op::Unpredictable, &[goes_on], Kind::Bool);
        let choose = |(&later, &now): (&Atom, &Atom)| early.builder.select(goes_on, later, now);
        Some(later.iter().zip(&values).map(choose).collect())
    }
}

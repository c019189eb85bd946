//! In the toplevel, all phrases share one `=`, `compare`, `<` and `hash` for uniform values.
//!
//! These walks take longer to compile than most phrases. They also depend on which views the
//! library has loaded, so two copies could hash one key differently. The first phrase that needs a
//! walk lends it through the runtime's table, and the later ones borrow it:
//!
//! ```text
//! [1] = f ();;        let equal (a, b) = .. hundreds of lines ..      set 0 equal; equal ([1], f ())
//! [2] = g ();;        let equal (a, b) = (get 0) a b                  equal ([2], g ())
//! ```
//!
//! A phrase that loads a new view lends them all again, and so reaches the earlier code too.

use super::compare::give;
use super::{Derived, Relation};
use crate::ir::{Arithmetic, Atom, Atoms, Build, End, FunctionId, Kind, Op, Purity};
use crate::lower::Lowerer;
use crate::specialise::{Ground, Grounds, LENT_WALKS};
use smallvec::smallvec;

const ANY: Ground = Grounds::UNIFORM;

struct Walk {
    derived: Derived,
    parameters: &'static [Ground],
    result: Ground,
}

const fn relating(relation: Relation, result: Ground) -> Walk {
    Walk { derived: Derived::Relate(relation, ANY), parameters: &[ANY, ANY], result }
}

/// In the order of their places in the table.
const WALKS: [Walk; LENT_WALKS] = [
    relating(Relation::Equal, Grounds::BOOL),
    relating(Relation::Total, Grounds::INT),
    relating(Relation::Partial, Grounds::INT),
    Walk {
        derived: Derived::Hash(ANY),
        parameters: &[Grounds::INT, Grounds::INT, Grounds::INT, ANY],
        result: Grounds::INT,
    },
];

impl Lowerer<'_> {
    /// Calls the function that will lend this phrase's walks, once it is known which those are.
    pub(in crate::lower) fn start_lending(&mut self) {
        if !self.source.is_phrase() {
            return;
        }
        let lender = self.declare("lend".into(), &[], &[]);
        self.derived.lender = Some(lender);
        self.call(lender, &[]);
        let lent = self.source.lent_walks;
        for (walk, is_lent) in WALKS.iter().zip(lent.places) {
            if is_lent && lent.are_stale {
                self.derived_function(walk.derived);
            }
        }
    }

    pub(super) fn finish_lending(&mut self) {
        let Some(lender) = self.derived.lender else { return };
        self.define(lender, |this, _| {
            for (place, walk) in WALKS.iter().enumerate() {
                let function = this.derived.functions.get(&walk.derived).copied();
                if let Some(function) = function.filter(|_| !this.can_borrow(place)) {
                    let args = [Atom::int(place as i64), this.uniform_closure(walk, function)];
                    this.call_runtime("mlc_value_toplevel_set", Purity::Impure, &args, &[]);
                }
            }
            End::Return(smallvec![])
        });
    }

    fn can_borrow(&self, place: usize) -> bool {
        let lent = self.source.lent_walks;
        lent.places[place] && !lent.are_stale
    }

    /// A closure that takes and gives only uniform values, as any that another phrase calls must.
    fn uniform_closure(&mut self, walk: &Walk, function: FunctionId) -> Atom {
        let (kinds, groups) = self.flatten(&vec![ANY; walk.parameters.len()]);
        let wrapper = self.declare("lent".into(), &kinds, &[Kind::Pointer]);
        self.define(wrapper, |this, params| {
            let typed = walk.parameters.iter().zip(params);
            let args: Atoms = typed.flat_map(|(&ty, &it)| this.cast(ANY, ty, &[it])).collect();
            let result = this.call(function, &args);
            End::Return(this.cast(walk.result, ANY, &result))
        });
        self.value(Op::Closure(wrapper, groups), &[], Kind::Pointer)
    }

    /// The body of `derived`, if it only has to call one of the shared walks.
    pub(super) fn borrow_walk(&mut self, derived: Derived, params: &[Atom]) -> Option<End> {
        if let Derived::Hash(ty) = derived
            && self.source.is_phrase()
            && ty != ANY
            && (self.grounds.is_uniform(ty) || ty == Grounds::EXTENSIBLE)
        {
            return Some(End::Return(self.call_derived(Derived::Hash(ANY), params)));
        }
        let place = WALKS.iter().position(|walk| walk.derived == derived);
        let place = place.filter(|&place| self.can_borrow(place))?;
        if let Derived::Relate(relation, _) = derived {
            self.return_if_ints(relation, [params[0], params[1]]);
        }
        let Walk { parameters, result, .. } = WALKS[place];
        let (symbol, place) = ("mlc_value_toplevel_get", Atom::int(place as i64));
        let closure = self.call_runtime(symbol, Purity::Pure, &[place], &[Kind::Pointer])[0];
        let typed = parameters.iter().zip(params);
        let args: Vec<Atoms> = typed.map(|(&ty, &it)| self.cast(ty, ANY, &[it])).collect();
        let outcome = self.apply_closure(closure, &args, ANY);
        Some(End::Return(self.cast(ANY, result, &outcome)))
    }

    /// Two ints are not worth a call.
    fn return_if_ints(&mut self, relation: Relation, sides: [Atom; 2]) {
        let [left_is_int, right_is_int] = sides.map(|it| self.is_immediate(it));
        let are_ints = self.arithmetic(Arithmetic::And, left_is_int, right_is_int);
        self.exit_if(are_ints, |this| {
            let [left, right] = sides.map(|it| this.untag_int(it, Kind::Int));
            give(this.relate_scalars(relation, left, right))
        });
    }
}

//! What the program asks of its classes besides that they agree.
//!
//! | Where | Demand |
//! | --- | --- |
//! | `p == q`, `compare` on functions, or a weak pointer | The class has an identity: each value is one object |
//! | `let rec ones = 1 :: ones` | The class has a block, for the cycle to pass through |
//! | `Array.make n wide` | The same, so that the array shares one value as OCaml's does |
//! | `compare table ..` | The class is the one that the library's view of it takes |
//! | A stub; or `Obj.field` or `Marshal`, and an exception that is cast | The arguments of exceptions are uniform |
//! | A tail call that returns a uniform value | The caller does too, or unboxing would need its frame |

use super::{Class, EXTENSIBLE, Graph, UNIFORM};
use crate::core::{Constant, Expr, ExprKind, Packing, Viewer};
use crate::specialise::primitives::viewer_of;
use crate::specialise::{Exposure, Form, Ground, Grounds, Part, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// An array that is filled with one value keeps its elements flat up to this many words.
const WIDEST_SHARED_PRODUCT: usize = 4;
const WIDEST_SHARED_VARIANT: usize = 2;
/// A shorter array wastes too little to matter.
const SHORTEST_SHARING_ARRAY: i64 = 10_000;

#[derive(Default)]
pub struct Demands {
    identical: Vec<Class>,
    blocks: Vec<Class>,
    viewed: Vec<Viewing>,
    /// The value that `as` bound, and the place where it has another type.
    retypings: Vec<(Class, Class)>,
    /// The results of the callee and of the caller.
    tail_calls: Vec<(Class, Class)>,
    /// The classes that turned out to need an identity.
    pub identities: FxHashSet<Class>,
    pub inspects_uniform_values: bool,
    /// Whether an exception meets a uniform value.
    pub casts_extensions: bool,
    takes_extensions_apart: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Viewing {
    class: Class,
    viewer: Viewer,
    /// `compare` takes a function to be equal to itself, where `=` raises.
    tests_identity: bool,
}

impl Graph {
    pub(super) fn note_primitive(
        &mut self,
        symbol: &str,
        arguments: &[Expr],
        parameters: &[Class],
    ) {
        let is_constant = |it: &Expr| match &it.kind {
            ExprKind::Construct(case, fields) => {
                fields.is_empty() && !self.types.case(*case).is_extension()
            }
            ExprKind::List(items) => items.is_empty(),
            _ => false,
        };
        let class = parameters[parameters.len() - 1];
        match (symbol, viewer_of(symbol)) {
            ("%eq" | "%noteq" | "%equal" | "%notequal", _) if arguments.iter().any(is_constant) => {
            }
            ("%expose_exceptions", _) => self.demands.takes_extensions_apart = true,
            ("%eq" | "%noteq" | "%to_word", _) => self.demands.identical.push(class),
            (_, Some(viewer)) => self.demands.viewed.push(Viewing {
                class,
                viewer,
                tests_identity: symbol == "%compare",
            }),
            ("%array_make", _) if self.is_worth_sharing(&arguments[0], self.ground(class)) => {
                self.demands.blocks.push(class)
            }
            _ => {}
        }
    }

    pub(super) fn note_recursive_value(&mut self, class: Class) {
        if matches!(self.types.form(self.ground(class)), Form::Tuple(_) | Form::Data(_)) {
            self.demands.blocks.push(class);
        }
    }

    pub(super) fn demand_block(&mut self, class: Class) {
        self.demands.blocks.push(class);
    }

    pub(super) fn note_retyping(&mut self, original: Class, retyped: Class) {
        self.demands.retypings.push((original, retyped));
    }

    pub(super) fn note_tail_call(&mut self, callee: Class, caller: Class) {
        let result = self.ground(caller);
        if self.types.is_scalar(result) && !self.types.is_word(result) {
            self.demands.tail_calls.push((callee, caller));
        }
    }

    fn is_worth_sharing(&mut self, length: &Expr, element: Ground) -> bool {
        let is_short =
            matches!(length.kind, ExprKind::Constant(Constant::Int(..SHORTEST_SHARING_ARRAY)));
        let is_variant = self.types.cases_of(element).len() > 1;
        let widest = if is_variant { WIDEST_SHARED_VARIANT } else { WIDEST_SHARED_PRODUCT };
        !is_short && self.flat_words(element, widest + 1) > widest
    }

    /// About how many words a value takes if it has no block, looking no deeper than `depth`. The
    /// true layout cannot be asked for, since it depends on the demands.
    fn flat_words(&mut self, ground: Ground, depth: usize) -> usize {
        if depth == 0 || !self.may_lack_identity(ground) {
            return usize::from(ground != Grounds::UNIT);
        }
        let cases = self.types.cases_of(ground);
        let words_of_case = |&case| -> usize {
            let fields = self.types.fields(ground, case).into_iter();
            fields.map(|field| self.flat_words(field, depth - 1)).sum()
        };
        cases.iter().map(words_of_case).max().unwrap_or(1) + usize::from(cases.len() > 1)
    }

    /// Whether the values of a type may be flat, or be closures that are made anew.
    fn may_lack_identity(&mut self, ground: Ground) -> bool {
        matches!(self.types.form(ground), Form::Arrow(..) | Form::Tuple(_) | Form::Data(_))
            && !self.types.is_scalar(ground)
            && self.types.can_be_flat(ground)
    }

    pub(super) fn meet_demands(&mut self, program: &Program) {
        // A stub may make or read any exception. So may another phrase, and it may use `==` too.
        let is_phrase = program.is_phrase();
        let is_exposed = is_phrase || program.has_stubs();
        self.demands.casts_extensions |= is_exposed;
        self.demands.takes_extensions_apart |= is_exposed;
        self.types.has_uniform_identity |= is_phrase;
        for view in &program.uniform_views {
            self.merge(self.variables[view.function], UNIFORM);
        }
        // Meeting one demand merges classes, and so may give the others more to do.
        loop {
            self.demands.identities.clear();
            let has_merged = self.take_uniform_branches()
                | self.expose_extensions()
                | self.follow_views(program);
            self.find_identities();
            if !self.forbid_visible_copies() && !has_merged {
                break;
            }
        }
        self.box_results_of_tail_calls();
    }

    /// Returns whether it merged any classes.
    fn expose_extensions(&mut self) -> bool {
        if !self.demands.casts_extensions || self.types.exposure == Exposure::Fields {
            return false;
        }
        self.types.exposure = Exposure::Whole;
        if self.demands.takes_extensions_apart {
            self.types.exposure = Exposure::Fields;
            self.make_uniform(self.nodes[EXTENSIBLE].children.values().copied().collect());
        }
        self.demands.takes_extensions_apart
    }

    /// Returns whether it merged any classes.
    fn follow_views(&mut self, program: &Program) -> bool {
        let (mut pending, mut seen) = (self.demands.viewed.clone(), FxHashSet::default());
        let mut has_merged = false;
        while let Some(viewing) = pending.pop() {
            let class = self.find(viewing.class);
            if !seen.insert(Viewing { class, ..viewing }) {
                continue;
            }
            let ground = self.ground(class);
            if class == UNIFORM {
                self.demands.inspects_uniform_values = true;
                self.types.has_uniform_identity |= viewing.tests_identity;
                pending.push(Viewing { class: EXTENSIBLE, ..viewing });
            } else if let Form::Arrow(..) = self.types.form(ground) {
                self.demands.identities.extend(viewing.tests_identity.then_some(class));
            } else if let Some(&view) = program.views.get(&(viewing.viewer, ground)) {
                let [taken, given] =
                    [Part::Argument, Part::Result].map(|it| self.child(self.variables[view], it));
                has_merged |= self.find(taken) != class;
                self.merge(taken, class);
                pending.push(Viewing { class: given, ..viewing });
            } else {
                pending.extend(
                    self.nodes[class].children.values().map(|&class| Viewing { class, ..viewing }),
                );
            }
        }
        has_merged
    }

    fn find_identities(&mut self) {
        for class in self.demands.identical.clone() {
            let class = self.unboxed(class);
            self.types.has_uniform_identity |= class == UNIFORM;
            self.give_identity(class);
        }
        for class in self.demands.blocks.clone() {
            self.give_identity(class);
        }
    }

    /// The class that `==` really looks at: the field's, under `[@@unboxed]`.
    fn unboxed(&mut self, class: Class) -> Class {
        let class = self.find(class);
        let ground = self.ground(class);
        match *self.types.cases_of(ground) {
            [case]
                if self.types.case(case).packing == Packing::Unboxed
                    && !self.types.is_recursive(ground) =>
            {
                let field = self.child(class, Part::Field(case, 0));
                self.unboxed(field)
            }
            _ => class,
        }
    }

    fn give_identity(&mut self, class: Class) {
        let class = self.find(class);
        let cases = self.types.cases_of(self.ground(class));
        self.types.kept_in_blocks.extend(cases.iter());
        if self.may_lack_identity(self.ground(class)) {
            self.demands.identities.insert(class);
        }
    }

    /// Returns whether it merged any classes.
    fn forbid_visible_copies(&mut self) -> bool {
        let compared: FxHashSet<_> =
            self.demands.identical.clone().into_iter().map(|it| self.find(it)).collect();
        let retypings = std::mem::take(&mut self.demands.retypings);
        let before = retypings.len();
        for (original, retyped) in retypings {
            let is_watched = |class| class == UNIFORM || compared.contains(&class);
            if is_watched(self.find(original)) || is_watched(self.find(retyped)) {
                self.make_uniform(vec![original]);
                self.connect(retyped, UNIFORM);
            } else {
                self.demands.retypings.push((original, retyped));
            }
        }
        self.demands.retypings.len() < before
    }

    fn box_results_of_tail_calls(&mut self) {
        let mut callers = FxHashMap::<Class, Vec<Class>>::default();
        for (callee, caller) in std::mem::take(&mut self.demands.tail_calls) {
            callers.entry(self.find(callee)).or_default().push(self.find(caller));
        }
        let mut boxed = vec![UNIFORM];
        while let Some(callee) = boxed.pop() {
            let results = callers.remove(&callee).unwrap_or_default();
            self.make_uniform(results.clone());
            boxed.extend(results);
        }
    }
}

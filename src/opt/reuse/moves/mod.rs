//! Finds the trees that are unique, and offers their dead nodes to the places that make new ones.
//!
//! An owner is unique if it is the only way to each node of its tree. Passing a tree on, or a
//! branch of it, moves that part to another owner. Every owner is taken to be unique until a path
//! is found that uses a part after it has moved; it is then shared, as is all that it moves to.
//!
//! ```text
//! let a = insert (t, 1) in       `t` is used after a move to a parameter that keeps it:
//! let b = insert (t, 2) in       `t` is shared, and so are that parameter, `a` and `b`
//!
//! let n = size (t) in            `size` only borrows, so its parameter is shared,
//! let a = insert (t, n) in       but `t` is still unique
//! ```

mod fields;
mod offers;
mod paths;

pub use offers::{Offer, OfferId, Offers};

use super::holders::{Holder, Holders};
use super::trees::{BODY, Depth, FOR_EVER, Trees, is_fixed_field, only_looks};
use crate::ir::*;
use crate::opt::analysis::flow::Class;
use fields::{Held, Slot};
use index_vec::IndexVec;
use offers::Origin;
use paths::Target;
use rustc_hash::{FxHashMap, FxHashSet};

index_vec::define_index_type! { pub struct PlaceId = u32; }

/// Each branch copies the state, so a larger function just shares all that it moves.
const LARGEST_FOLLOWED: usize = 4000;
const LARGEST_INLINED: usize = 300;
/// The lifetime of a loan that has ended.
const RETURNED: Depth = Depth::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Var(Var),
    Result(FunctionId, usize),
    /// The unfinished blocks of a class, any of which a store may be filling in.
    Holes(Class),
    Holder(Holder),
    /// Other memory that is no tree, or C.
    Outside,
}

/// The tree of an owner, or a branch of it.
struct Place {
    root: Var,
    parent: Option<PlaceId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Move {
    place: PlaceId,
    to: Owner,
    lifetime: Depth,
}

impl Move {
    fn is_open_loan(&self) -> bool {
        ![FOR_EVER, RETURNED].contains(&self.lifetime)
    }
}

/// A node whose shape is known, since it has been read.
#[derive(Clone, Copy)]
struct Opened {
    node: Var,
    shape: ShapeId,
}

/// What may have happened on the way to a point, and which nodes were opened on every way there.
#[derive(Clone, Default)]
struct State {
    moves: FxHashSet<Move>,
    offers: FxHashSet<OfferId>,
    opened: Vec<Opened>,
    held: Vec<Held>,
    /// These have given their trees away, and must be written before they are read.
    emptied: FxHashSet<Slot>,
}

struct Walker<'a> {
    program: &'a Program,
    graph: &'a CallGraph,
    trees: &'a Trees,
    holders: &'a Holders,
    offers: Offers,
    /// The result of each [`Ownership::IsUnique`], and the owner that it asks about.
    questions: Vec<(Var, Var)>,
    places: IndexVec<PlaceId, Place>,
    place_of: FxHashMap<Var, PlaceId>,
    branches: FxHashMap<(PlaceId, ShapeId, u32), PlaceId>,
    depths: FxHashMap<Var, Depth>,
    receivers: FxHashMap<Owner, Vec<Owner>>,
    shared: FxHashSet<Owner>,

    function: FunctionId,
    is_followed: bool,
    targets: FxHashMap<Label, Target<'a>>,
    handlers: Vec<(Label, &'a ExceptionSet)>,
    /// The fields that the switches around this point have shown to hold a constant.
    tested: Vec<(Origin, i64)>,
    state: State,
    depth: Depth,
    loops: usize,
}

pub fn find_offers(
    program: &Program,
    graph: &CallGraph,
    trees: &Trees,
    holders: &Holders,
) -> Offers {
    let (offers, places, place_of, branches, depths, receivers, targets, handlers, state) =
        Default::default();
    let mut walker = Walker {
        program,
        graph,
        trees,
        holders,
        offers,
        questions: Vec::new(),
        places,
        place_of,
        branches,
        depths,
        receivers,
        shared: FxHashSet::from_iter([Owner::Outside]),
        function: Program::MAIN,
        is_followed: true,
        targets,
        handlers,
        tested: Vec::new(),
        state,
        depth: BODY,
        loops: 0,
    };
    graph.statics.iter().for_each(|&id| walker.static_object(id));
    graph.functions().for_each(|id| walker.function(id));
    walker.finish()
}

impl<'a> Walker<'a> {
    fn static_object(&mut self, id: StaticId) {
        let Static::Block(shape, fields) = &self.program.statics[id] else { return };
        for (field, &value) in (0..).zip(fields) {
            if let (Some(holder), Some(value)) =
                (self.holders.get(Atom::Static(id), *shape, field), value)
            {
                self.give(value, Owner::Holder(holder), FOR_EVER);
            }
        }
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        (self.function, self.is_followed) = (id, function.body.size() <= LARGEST_FOLLOWED);
        (self.state, self.depth) = (State::default(), BODY);
        self.bind(&function.params, self.graph.uses[id].escapes.then_some(Owner::Outside));
        self.block(&function.body, BODY);
    }

    fn finish(mut self) -> Offers {
        let mut pending: Vec<_> = self.shared.iter().copied().collect();
        while let Some(owner) = pending.pop() {
            let receivers = self.receivers.remove(&owner).unwrap_or_default();
            pending.extend(receivers.into_iter().filter(|&it| self.shared.insert(it)));
        }
        for offer in &mut self.offers.all {
            offer.is_valid &= !self.shared.contains(&Owner::Var(self.places[offer.place].root));
        }
        for (answer, owner) in self.questions {
            if !self.shared.contains(&Owner::Var(owner)) {
                self.offers.unique.insert(answer, self.trees.classes[&owner]);
            }
        }
        self.offers
    }

    fn operation(&mut self, Let { op, args, results, .. }: &Let) {
        let result = results.first().map(|&var| Atom::Var(var));
        match *op {
            Op::Load(shape, field) => self.load(args[0], shape, field, results[0]),
            Op::Store(shape, field)
                if let Some(holder) = self.holders.get(args[0], shape, field) =>
            {
                self.look_at(args[0], false);
                self.store_held((holder, args[0]), args[1]);
            }
            Op::Store(..) if is_fixed_field(self.program, op) => {
                if args[0].var().is_some_and(|object| self.trees.is_reader(object)) {
                    self.look_at(args[0], false);
                }
                let holes = self.trees.class(args[0]).map_or(Owner::Outside, Owner::Holes);
                self.give(args[1], holes, FOR_EVER);
            }
            Op::New(shape, placement) => {
                let class = result.and_then(|it| self.trees.class(it));
                for (index, &field) in (0..).zip(args) {
                    let is_branch = field.is_known() || self.trees.class(field) == class;
                    let owner = match self.holders.get(Atom::Var(results[0]), shape, index) {
                        Some(holder) => Owner::Holder(holder),
                        None if is_branch => Owner::Var(results[0]),
                        None => Owner::Outside,
                    };
                    self.give(field, owner, FOR_EVER);
                }
                let is_unfinished = placement == Placement::Unfinished;
                self.bind(results, class.filter(|_| is_unfinished).map(Owner::Holes));
                if args.iter().any(|field| !field.is_known()) {
                    self.offer(results[0], Some(args), |it| it == shape);
                }
            }
            Op::Call(callee) => self.call(callee, args, results),
            // The call that follows is what moves the tree.
            Op::Ownership(Ownership::IsUnique) => {
                let owner = self.possible_owner(args[0]);
                self.questions.extend(owner.map(|owner| (results[0], owner)));
            }
            Op::Ownership(Ownership::Inherit) => {
                let class = result.and_then(|it| self.trees.class(it));
                let is_empty = args[1].constant().is_some()
                    && class.is_some_and(|it| self.trees.has_only_own_nodes(it));
                let source = self.possible_owner(args[1]).map_or(Owner::Outside, Owner::Var);
                self.bind(results, (!is_empty).then_some(source));
            }
            // A copy would have another address.
            Op::Compare(_) if args.iter().any(|it| it.constant().is_some()) => {}
            Op::Tag(_) | Op::Compare(_) => args.iter().for_each(|&it| self.look_at(it, false)),
            _ if only_looks(op) && *op != Op::Convert(Kind::Pointer) => {}
            Op::Convert(_) => self.bind(results, None),
            Op::Select => {
                args.iter().for_each(|&choice| self.give(choice, Owner::Var(results[0]), FOR_EVER));
                self.bind(results, None);
            }
            _ => {
                args.iter().for_each(|&it| self.give(it, Owner::Outside, FOR_EVER));
                self.bind(results, Some(Owner::Outside));
            }
        }
    }

    /// The owner of a set or a map, if that may turn out to be unique.
    fn possible_owner(&self, tree: Atom) -> Option<Var> {
        let root = self.places[self.place(tree)?].root;
        (self.is_followed && self.trees.has_only_own_nodes(self.trees.classes[&root]))
            .then_some(root)
    }

    fn load(&mut self, object: Atom, shape: ShapeId, field: u32, result: Var) {
        if let Some(holder) = self.holders.get(object, shape, field) {
            self.look_at(object, false);
            return self.load_held((holder, object), result);
        }
        let (Some(node), Some(parent)) = (object.var(), self.place(object)) else {
            return self.bind(&[result], Some(Owner::Outside));
        };
        self.look_at(object, false);
        self.offers.loads.insert(result, (parent, field as usize));
        let is_reusable =
            self.trees.shapes.contains(&shape) && !self.program.shapes[shape].is_mutable();
        if is_reusable && self.is_followed && self.state.opened.iter().all(|it| it.node != node) {
            self.state.opened.push(Opened { node, shape });
        }
        if !self.trees.is_branch(self.program, &Op::Load(shape, field), object, Atom::Var(result)) {
            return self.bind(&[result], Some(Owner::Outside));
        }
        let branch = Place { root: self.places[parent].root, parent: Some(parent) };
        let place = self.branches.entry((parent, shape, field));
        self.place_of.insert(result, *place.or_insert_with(|| self.places.push(branch)));
        self.depths.insert(result, self.depth);
    }

    fn call(&mut self, callee: FunctionId, args: &[Atom], results: &[Var]) {
        let (function, during_call) = (&self.program.functions[callee], self.depth + 1);
        self.pass(args, &function.params, |it| if it == FOR_EVER { FOR_EVER } else { during_call });
        let accesses = self.holders.of_function(callee);
        self.give_back(|held| accesses.is_some_and(|it| it.written.contains(&held.slot.0)));
        self.leave_deeper_blocks(self.depth);
        self.expose(|holder| accesses.is_some_and(|it| it.seen.contains(&holder)));
        for (index, &result) in results.iter().enumerate() {
            self.bind(&[result], Some(Owner::Result(callee, index)));
        }
        let tree = results.iter().find(|it| self.trees.classes.contains_key(it));
        if let Some(&tree) = tree.filter(|_| !self.state.opened.is_empty())
            && !self.graph.uses[callee].is_recursive
            && function.inline != Inline::Never
            && function.body.size() <= LARGEST_INLINED
        {
            let makes =
                |shape| function.body.contains_let(|it| it.op == Op::New(shape, Placement::Heap));
            self.offer(tree, None, makes);
        }
    }

    /// Makes each of `vars` that holds a tree its owner.
    fn bind(&mut self, vars: &[Var], source: Option<Owner>) {
        for &root in vars.iter().filter(|var| self.trees.classes.contains_key(var)) {
            self.place_of.insert(root, self.places.push(Place { root, parent: None }));
            self.depths.insert(root, self.depth);
            if let Some(source) = source {
                self.receivers.entry(source).or_default().push(Owner::Var(root));
            }
        }
    }

    fn pass(&mut self, values: &[Atom], params: &[Var], lifetime: impl Fn(Depth) -> Depth) {
        // Moves come first, so that a loan which is made at the same time counts as a later use.
        for is_loan in [false, true] {
            for (&value, &param) in values.iter().zip(params) {
                let lifetime = lifetime(self.trees.lifetime(param));
                if self.trees.is_reader(param) && is_loan == (lifetime != FOR_EVER) {
                    self.give(value, Owner::Var(param), lifetime);
                }
            }
        }
    }

    fn give(&mut self, value: Atom, to: Owner, lifetime: Depth) {
        let is_static_node = matches!(value, Atom::Static(id)
            if matches!(&self.program.statics[id], Static::Block(shape, _) if self.trees.shapes.contains(shape)));
        if is_static_node || !self.is_followed {
            self.shared.insert(to);
        } else if let Some(place) = self.place(value) {
            self.look_at(value, true);
            for borrower in self.borrowers(place) {
                match lifetime {
                    FOR_EVER => self.call_in(borrower, self.places[place].root),
                    _ => _ = self.shared.insert(to),
                }
            }
            self.receivers.entry(Owner::Var(self.places[place].root)).or_default().push(to);
            self.record(|state| _ = state.moves.insert(Move { place, to, lifetime }));
        }
    }

    /// Those that may still be using some of this part.
    fn borrowers(&self, place: PlaceId) -> Vec<Var> {
        let overlaps = |part| self.is_within(part, place) || self.is_within(place, part);
        let loans = self.state.moves.iter().filter(|it| it.is_open_loan() && overlaps(it.place));
        loans.filter_map(|it| if let Owner::Var(var) = it.to { Some(var) } else { None }).collect()
    }

    /// Ends a loan early. If the borrower goes on using the tree, the lender is shared.
    fn call_in(&mut self, borrower: Var, lender: Var) {
        for var in self.trees.with_heirs(borrower) {
            if let Some(&place) = self.place_of.get(&var) {
                let trap = Move { place, to: Owner::Var(lender), lifetime: RETURNED };
                self.record(|state| _ = state.moves.insert(trap));
            }
        }
    }

    /// Changes the state here, and at each handler, since an exception may come at any point.
    fn record(&mut self, change: impl Fn(&mut State)) {
        change(&mut self.state);
        for (handler, _) in &self.handlers {
            if let Some(Target { state: Some(state), .. }) = self.targets.get_mut(handler) {
                change(state);
            }
        }
    }

    /// Notes a use of one node, or of all its branches too.
    fn look_at(&mut self, value: Atom, is_deep: bool) {
        let Some(place) = self.place(value) else { return };
        let is_seen = |part| part == place || is_deep && self.is_within(part, place);
        let moves = self.state.moves.iter().copied();
        let moves: Vec<_> =
            moves.filter(|it| is_seen(it.place) || self.is_within(place, it.place)).collect();
        let offers = self.state.offers.iter().copied();
        let offers: Vec<_> = offers.filter(|&it| is_seen(self.offers.all[it].place)).collect();
        moves.into_iter().for_each(|it| self.undo(it));
        offers.into_iter().for_each(|it| self.offers.all[it].is_valid = false);
    }

    /// For a part that is used after it has moved. A borrower must then leave it as it is.
    fn undo(&mut self, moved: Move) {
        let giver = Owner::Var(self.places[moved.place].root);
        self.shared.insert(if moved.lifetime == FOR_EVER { giver } else { moved.to });
    }

    fn place(&self, value: Atom) -> Option<PlaceId> {
        self.place_of.get(&value.var()?).copied()
    }

    fn is_within(&self, part: PlaceId, whole: PlaceId) -> bool {
        std::iter::successors(Some(part), |&it| self.places[it].parent).any(|it| it == whole)
    }
}

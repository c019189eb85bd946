//! Reuse in place: a node that has been taken apart, and that nothing else can reach, becomes the
//! next node of its shape. Only the fields that differ are written.
//!
//! ```text
//! let l = t.0 and k = t.1 and r = t.2 in          let l = t.0 in
//! let l' = insert (l, x) in                 =>    let l' = insert (l, x) in
//! let n = new Node {l', k, r} in                  t.0 <- l';
//! return n                                        return t
//! ```
//!
//! This is the reuse of Reinking and others ("Perceus", 2021), with a proof in the place of their
//! reference counts. [`trees`] finds the variables that hold recursive data, and [`moves`] which of
//! those are the only way to their nodes. The nodes then get mutable shapes of their own, which is
//! all that later passes need to know. A tree may be kept in a `ref` or a record ([`holders`]), and
//! `Set` and `Map` say themselves what they would write ([`library`]).

mod descent;
mod holders;
mod library;
mod moves;
mod trees;

use super::analysis::flow::Class;
use super::{Options, inline};
use crate::ir::*;
use holders::Holders;
use moves::{Offer, OfferId, Offers};
use rustc_hash::{FxHashMap, FxHashSet};
use trees::Trees;

pub use library::take_all_as_shared;

/// A helper such as `balance` is inlined where its caller has a node to spare, to this depth.
const MOST_ROUNDS: usize = 2;
/// A mutable static is a root of every collection.
const MOST_STATICS: usize = 64;

pub fn run(program: &mut Program, options: &Options) {
    // A node that waits to be reused keeps alive what it held.
    if program.observes_deaths || program.open_world {
        return;
    }
    for round in 0.. {
        let graph = CallGraph::new(program);
        let mut trees = Trees::new(program, &graph);
        let holders = Holders::new(program, &graph, &mut trees);
        let offers = moves::find_offers(program, &graph, &trees, &holders);
        let chosen = choose(&offers);
        if round == MOST_ROUNDS
            || program.is_large
            || !chosen.values().any(|offer| offer.is_for_call)
        {
            let chosen = chosen.into_iter().filter(|(_, offer)| !offer.is_for_call).collect();
            return reuse(program, &graph, &mut trees, &offers, chosen);
        }
        ask_for_inlining(program, &graph, &chosen);
        inline::run(program, options);
    }
}

/// The offer that each site takes, by the variable that the site binds.
type Chosen<'a> = FxHashMap<Var, &'a Offer>;

/// Those that leave the most fields as they are go first.
fn choose(offers: &Offers) -> Chosen<'_> {
    let mut order: Vec<_> = offers.all.iter_enumerated().filter(|(_, it)| it.is_valid).collect();
    order.sort_by_key(|(_, offer)| (offer.is_for_call, std::cmp::Reverse(offer.unchanged.len())));
    let (mut chosen, mut excluded) = (Chosen::default(), FxHashSet::<OfferId>::default());
    for (id, offer) in order {
        if !excluded.contains(&id) && !chosen.contains_key(&offer.site) {
            chosen.insert(offer.site, offer);
            excluded.extend(&offer.rivals);
        }
    }
    chosen
}

fn ask_for_inlining(program: &mut Program, graph: &CallGraph, chosen: &Chosen) {
    for id in graph.functions() {
        program.edit(id, |program, body| {
            body.each_let_mut(&mut |binding| {
                if let Op::Call(callee) = &mut binding.op
                    && binding.results.iter().any(|result| chosen.contains_key(result))
                {
                    let copy =
                        Function { inline: Inline::Always, ..program.copy_function(*callee) };
                    *callee = program.functions.push(copy);
                }
            })
        });
    }
}

fn reuse(
    program: &mut Program,
    graph: &CallGraph,
    trees: &mut Trees,
    offers: &Offers,
    mut chosen: Chosen,
) {
    let kind_of = |offer: &Offer| (trees.classes[&offer.node], offer.shape);
    chosen.retain(|_, offer| trees.statics(kind_of(offer)).len() <= MOST_STATICS);
    let taken = offers.all.iter().filter(|it| chosen.get(&it.site).is_some_and(|&c| c == *it));
    let mut written: Vec<_> = taken.map(kind_of).collect();
    written.extend(library::write_in_place(program, graph, trees, &offers.unique));

    let mut twins = FxHashMap::default();
    for kind in written {
        twins.entry(kind).or_insert_with(|| mutable_twin(program, kind.1, trees.statics(kind)));
    }
    let nodes = chosen.iter().map(|(&site, offer)| (site, Atom::Var(offer.node))).collect();
    let reused: FxHashSet<_> = twins.values().copied().collect();
    for id in graph.functions().filter(|_| !twins.is_empty()) {
        program.edit(id, |program, body| {
            body.replace_lets(program, |builder, mut binding| {
                change_shape(&mut binding, trees, &twins);
                let offer = binding.results.first().and_then(|site| chosen.get(site));
                let (Op::New(shape, _), Some(offer)) = (&binding.op, offer) else {
                    return Some(binding);
                };
                for (field, &value) in binding.args.iter().enumerate() {
                    let node = value.var().and_then(|it| chosen.get(&it)).map(|it| it.node);
                    let is_back = node.is_some_and(|it| offers.was_loaded(it, offer.place, field));
                    if !offer.unchanged.contains(&field) && !is_back {
                        builder.store(*shape, field, Atom::Var(offer.node), &[value]);
                    }
                }
                None
            });
            body.substitute(&nodes);
        });
        if graph.uses[id].is_recursive && !program.is_traced {
            descent::make_loop(program, id, &reused);
        }
        program.edit(id, |program, body| descent::write_only_changes(program, body, &reused));
    }
}

fn mutable_twin(program: &mut Program, shape: ShapeId, statics: &[StaticId]) -> ShapeId {
    let mut twin = program.shapes[shape].clone();
    twin.fields.iter_mut().for_each(|field| field.mutable = true);
    let twin = program.shapes.push(twin);
    for &id in statics {
        if let Static::Block(_, fields) = program.statics[id].clone() {
            program.replace_static(id, Static::Block(twin, fields));
        }
    }
    twin
}

fn change_shape(
    binding: &mut Let,
    trees: &mut Trees,
    twins: &FxHashMap<(Class, ShapeId), ShapeId>,
) {
    let Some((object, shape)) = binding.block_and_shape_mut() else { return };
    let class = trees.class_of_object(object);
    *shape = class.and_then(|class| twins.get(&(class, *shape))).copied().unwrap_or(*shape);
}

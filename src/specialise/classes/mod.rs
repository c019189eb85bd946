//! Flow classes: which values may meet, and so must be stored alike.
//!
//! Each place that holds a tuple, record, variant, array or function starts in a class of its own,
//! with a child class for each part. Where a value flows from one place to another, their classes
//! merge, and so do their children. If their types differ, as they do at a cast or at code that is
//! compiled once for all types, both become uniform, all the way down.
//!
//! ```text
//! type box = Box : 'a -> box
//! let a = [1.5] and b = [2.5]        a and b have one type, but two classes
//! let c = Box b                      b meets 'a, so it is a list of boxed floats; a is not
//! ```
//!
//! Two functions or two tuples that meet stay specialised, but for the parts in which they differ.
//! A number or an enumeration has no class, and is converted where it meets a uniform value.
//!
//! | Step | File |
//! | --- | --- |
//! | Make and merge the classes | `flow`, with `patterns`, `externals`, `tags` and `methods` |
//! | Pick the library's code for them | `choices` |
//! | Find those that need an identity | `demands` |
//! | Give each a ground type of its own, if it needs one | `layouts` |
//! | Write the conversions | `casts` |
//!
//! From the first step until the last, the type of each node of the program is its class.

mod casts;
mod causes;
mod choices;
mod demands;
mod externals;
mod flow;
mod layouts;
mod methods;
mod patterns;
mod tags;

pub use causes::UniformVariable;

use super::plan::Findings;
use super::{Form, Ground, Grounds, Part, Program};
use crate::core::{Type, VariableId};
use demands::Demands;
use index_vec::IndexVec;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

type Class = Type;

struct Node {
    /// The type of the place that it was made for.
    ground: Ground,
    parent: Class,
    children: IndexMap<Part, Class, FxBuildHasher>,
}

pub struct Graph {
    types: Grounds,
    nodes: IndexVec<Class, Node>,
    /// Whether every class is uniform from the start.
    is_uniform: bool,
    /// Whether a place of type `unit` holds a word, as in OCaml, where it usually holds nothing.
    keeps_units: bool,
    variables: IndexVec<VariableId, Class>,
    /// The parameters and result of each application of an external.
    signatures: Vec<(Vec<Class>, Class)>,
    /// The result of the function that is being read.
    result: Class,
    methods: methods::Methods,
    choices: choices::Choices,
    causes: causes::Causes,
    demands: Demands,
    layouts: layouts::Layouts,
}

/// The first nodes stand for the ground types with the same numbers. All the places of a scalar
/// type share that type's node, which never merges.
const UNIFORM: Class = Grounds::UNIFORM;
const EXTENSIBLE: Class = Grounds::EXTENSIBLE;

impl Graph {
    /// Takes the program's types, until [`Self::settle`] gives them back.
    pub fn new(program: &mut Program, is_uniform: bool) -> Self {
        let types = std::mem::take(&mut program.types);
        let node = |ground| Node { ground, parent: ground, children: IndexMap::default() };
        let mut graph = Self {
            nodes: types.all().map(node).collect(),
            types,
            is_uniform,
            keeps_units: program.casts_to_unit,
            variables: IndexVec::new(),
            signatures: Vec::new(),
            result: UNIFORM,
            methods: Default::default(),
            choices: Default::default(),
            causes: Default::default(),
            demands: Demands::default(),
            layouts: Default::default(),
        };
        graph.variables = program.variables.iter().map(|it| graph.fresh(it.ty)).collect();
        graph.statements(&mut program.library);
        graph.statements(&mut program.statements);
        graph.causes.place = None;
        graph.join_methods(!program.casts_blocks);
        graph.meet_demands(program);
        graph.find_slowed_classes();
        graph
    }

    pub fn findings(&mut self) -> Findings {
        let is_slowed = self.variables.clone().into_iter().map(|it| self.is_slowed(it)).collect();
        Findings { is_slowed, inspects_uniform_values: self.demands.inspects_uniform_values }
    }

    /// Gives every node its final type, and writes the casts.
    pub fn settle(mut self, program: &mut Program) {
        self.slow_holders_of_tags();
        program.uniform_variables = self.uniform_variables();
        for (variable, class) in program.variables.iter_mut().zip(self.variables.clone()) {
            variable.ty = self.layout_of(class);
        }
        self.settle_extensions();
        self.cast_statements(&mut program.library);
        self.cast_statements(&mut program.statements);
        let rekey = |((viewer, _), view): (_, VariableId)| {
            ((viewer, self.types.part(program.variables[view].ty, Part::Argument)), view)
        };
        program.views = std::mem::take(&mut program.views).into_iter().map(rekey).collect();
        program.views.retain(|&(_, viewed), _| !self.types.is_uniform(viewed));
        self.types.find_recursive_tags();
        program.types = self.types;
    }

    fn ground(&self, class: Class) -> Ground {
        self.nodes[class].ground
    }

    fn find(&mut self, class: Class) -> Class {
        let root = self.own_root(class);
        self.nodes[root].parent
    }

    /// The root that a class has, or had before it became uniform.
    fn own_root(&mut self, mut class: Class) -> Class {
        while ![class, UNIFORM].contains(&self.nodes[class].parent) {
            let grandparent = self.nodes[self.nodes[class].parent].parent;
            if grandparent != UNIFORM {
                self.nodes[class].parent = grandparent;
            }
            class = self.nodes[class].parent;
        }
        class
    }

    /// The class of a new place.
    fn fresh(&mut self, ground: Ground) -> Class {
        if self.is_kept_unit(ground) { UNIFORM } else { self.fresh_as_declared(ground) }
    }

    fn is_kept_unit(&self, ground: Ground) -> bool {
        self.keeps_units && ground == Grounds::UNIT
    }

    fn fresh_as_declared(&mut self, ground: Ground) -> Class {
        if ground == UNIFORM || self.types.is_scalar(ground) {
            ground
        } else {
            self.new_node(ground)
        }
    }

    fn new_node(&mut self, ground: Ground) -> Class {
        let parent = if self.is_uniform { UNIFORM } else { self.nodes.next_idx() };
        self.nodes.push(Node { ground, parent, children: IndexMap::default() })
    }

    /// The class of a part, which values of this class must have unless they are uniform.
    fn child(&mut self, class: Class, part: Part) -> Class {
        let is_extension =
            matches!(part, Part::Field(case, _) if self.types.case(case).is_extension());
        let owner = if is_extension { EXTENSIBLE } else { self.find(class) };
        if owner == UNIFORM {
            return UNIFORM;
        }
        if let Some(&child) = self.nodes[owner].children.get(&part) {
            return child;
        }
        let ground = self.types.part(self.ground(owner), part);
        let child = match part {
            // A list and its tail are one class.
            _ if ground == self.ground(owner) => owner,
            Part::Argument | Part::Result if self.is_kept_unit(ground) => UNIFORM,
            // A number that is a result may have to be boxed for the sake of a tail call.
            Part::Result if !self.types.is_word(ground) => self.new_node(ground),
            _ => self.fresh_as_declared(ground),
        };
        self.nodes[owner].children.insert(part, child);
        child
    }

    /// A value flows between two places.
    fn connect(&mut self, left: Class, right: Class) {
        if let Some(held) = &mut self.choices.held {
            return held.push((left, right));
        }
        self.demands.casts_extensions |= (left == EXTENSIBLE) != (right == EXTENSIBLE);
        match [left, right].map(|it| self.types.is_scalar(self.ground(it))) {
            [true, true] => {}
            [true, false] => self.merge(right, UNIFORM),
            [false, true] => self.merge(left, UNIFORM),
            [false, false] => self.merge(left, right),
        }
    }

    /// The class with fewer children joins the other, and the children that both have merge in turn.
    fn merge(&mut self, left: Class, right: Class) {
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let (mut few, mut many) = (self.find(left), self.find(right));
            if few == many {
                continue;
            }
            if self.ground(few) != self.ground(many) {
                let Some(parts) = self.common_parts(few, many) else {
                    self.make_uniform(vec![left, right]);
                    continue;
                };
                for (class, part) in itertools::iproduct!([few, many], parts) {
                    self.child(class, part);
                }
            }
            if self.nodes[few].children.len() > self.nodes[many].children.len() {
                std::mem::swap(&mut few, &mut many);
            }
            self.nodes[few].parent = many;
            for (part, child) in std::mem::take(&mut self.nodes[few].children) {
                let other = *self.nodes[many].children.entry(part).or_insert(child);
                if self.ground(child) == self.ground(other)
                    || self.common_parts(child, other).is_some()
                {
                    pending.push((child, other));
                } else {
                    self.nodes[many].children.insert(part, UNIFORM);
                    pending.extend([(child, UNIFORM), (other, UNIFORM)]);
                }
            }
        }
    }

    /// The parts of two classes, if both are of functions or both of tuples of one size.
    fn common_parts(&mut self, left: Class, right: Class) -> Option<Vec<Part>> {
        match [left, right].map(|it| self.types.form(self.ground(it))) {
            [Form::Arrow(..), Form::Arrow(..)] => Some(vec![Part::Argument, Part::Result]),
            [Form::Tuple(ours), Form::Tuple(theirs)] if ours.len() == theirs.len() => {
                let case = self.types.tuple_case(ours.len());
                Some((0..ours.len()).map(|field| Part::Field(case, field)).collect())
            }
            _ => None,
        }
    }

    fn make_uniform(&mut self, mut pending: Vec<Class>) {
        let cause = self.cause_of_meeting(&pending);
        while let Some(class) = pending.pop() {
            let class = self.find(class);
            self.demands.casts_extensions |= class == EXTENSIBLE;
            let is_shared_scalar = class == self.ground(class);
            if !is_shared_scalar {
                self.nodes[class].parent = UNIFORM;
                self.causes.of_roots.insert(class, cause);
                pending.extend(std::mem::take(&mut self.nodes[class].children).into_values());
            }
        }
    }

    /// The class for a value that is built or used in a way that only some types allow.
    fn require(&mut self, class: Class, is_allowed: bool) -> Class {
        if is_allowed {
            return class;
        }
        self.connect(class, UNIFORM);
        UNIFORM
    }

    fn takes_arguments(&self, mut ground: Ground, count: usize) -> bool {
        for _ in 0..count {
            match self.types.form(ground) {
                Form::Arrow(_, result) => ground = result,
                form => return form == Form::Uniform,
            }
        }
        true
    }
}

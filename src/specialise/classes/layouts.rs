//! The ground type of each class. Most keep the type of their places. One that is uniform, has an
//! identity or holds such a class is *slowed*, and gets a type of its own.
//!
//! ```text
//! let p = ([1.5], 0) and q = ([2.5], 0)            p : uniform * int
//! let b = Box (fst p)                        =>    q : float list * int
//! ```

use super::{Class, EXTENSIBLE, Graph, UNIFORM};
use crate::core::Packing;
use crate::specialise::{Contents, Exposure, Form, Ground, Grounds, Part, Sort};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Layouts {
    /// The classes that cannot keep the type of their places, apart from the uniform one.
    slowed: FxHashSet<Class>,
    /// The classes of which each is a part.
    holders: FxHashMap<Class, Vec<Class>>,
    types: FxHashMap<Class, Ground>,
}

impl Graph {
    pub(super) fn find_slowed_classes(&mut self) {
        let mut pending: Vec<_> = self.demands.identities.iter().copied().collect();
        // An exception is one pointer, whatever its fields are like.
        for class in self.nodes.indices().filter(|&class| class != EXTENSIBLE) {
            for position in 0..self.nodes[class].children.len() {
                let (&part, &child) =
                    self.nodes[class].children.get_index(position).expect("it is there");
                let (root, ground) = (self.find(child), self.ground(class));
                let declared = match ground {
                    Grounds::TAGS => self.ground(child),
                    _ => self.types.part(ground, part),
                };
                if self.ground(root) != declared {
                    pending.push(class);
                } else if root != declared {
                    self.layouts.holders.entry(root).or_default().push(class);
                }
            }
        }
        // A copy of each function for its callers keeps unlike variants apart.
        let has_argument = |part: &Part| matches!(part, Part::Field(_, 0));
        pending.extend(
            self.tag_classes().filter(|&it| self.nodes[it].children.keys().any(has_argument)),
        );
        self.slow(pending);
    }

    /// Tags with no arguments lose no speed by meeting others, but they too get types of their own.
    pub(super) fn slow_holders_of_tags(&mut self) {
        self.slow(self.tag_classes().collect());
    }

    fn tag_classes(&self) -> impl Iterator<Item = Class> {
        let has_tags = |&class: &Class| {
            self.ground(class) == Grounds::TAGS && !self.nodes[class].children.is_empty()
        };
        self.nodes.indices().filter(has_tags)
    }

    fn slow(&mut self, mut pending: Vec<Class>) {
        while let Some(class) = pending.pop() {
            if self.layouts.slowed.insert(class) {
                pending.extend(self.layouts.holders.remove(&class).unwrap_or_default());
            }
        }
    }

    pub(super) fn is_slowed(&mut self, class: Class) -> bool {
        match self.find(class) {
            UNIFORM => class != UNIFORM,
            root => self.layouts.slowed.contains(&root),
        }
    }

    pub(super) fn layout_of(&mut self, class: Class) -> Ground {
        let root = self.find(class);
        if root == UNIFORM {
            return self.uniform_layout(self.ground(class));
        }
        let ground = self.ground(root);
        if !self.layouts.slowed.contains(&root) {
            return ground;
        }
        if let Some(&known) = self.layouts.types.get(&root) {
            return known;
        }
        let form = match self.types.form(ground) {
            _ if ground == Grounds::TAGS => self.variant_of_tags(root),
            Form::Array(_) => Form::Array(self.layout_of_part(root, Part::Element)),
            Form::Arrow(..) => Form::Arrow(
                self.layout_of_part(root, Part::Argument),
                self.layout_of_part(root, Part::Result),
            ),
            Form::Tuple(parts) => {
                let case = self.types.tuple_case(parts.len());
                let parts =
                    (0..parts.len()).map(|it| self.layout_of_part(root, Part::Field(case, it)));
                Form::Tuple(parts.collect())
            }
            Form::Data(data) => Form::Data(self.types.datas.push(self.types.datas[data].clone())),
            scalar => scalar,
        };
        let has_identity = self.demands.identities.contains(&root);
        let layout = self.types.intern_with_identity(form.clone(), has_identity);
        self.layouts.types.insert(root, layout);
        // The fields come last, since they may lead back here.
        if let Form::Data(data) = form {
            for (index, &case) in self.types.datas[data].cases.clone().iter().enumerate() {
                let fields = 0..self.types.case(case).arity();
                let fields =
                    fields.map(|it| self.layout_of_part(root, Part::Field(case, it))).collect();
                self.types.datas[data].fields[index] = fields;
            }
            self.types.datas[data].arguments = self.arguments_as_stored(ground, layout);
        }
        layout
    }

    /// The arguments of a type, as the fields of its `layout` have them. Listings show these.
    fn arguments_as_stored(&self, ground: Ground, layout: Ground) -> Rc<[Ground]> {
        let (declared, kept) = (self.types.contents(ground), self.types.contents(layout));
        let stored = |argument| {
            declared.iter().position(|&it| it == argument).map_or(argument, |field| kept[field])
        };
        self.types.arguments(ground).into_iter().map(stored).collect()
    }

    /// A part with no class is one that the program never makes.
    fn layout_of_part(&mut self, root: Class, part: Part) -> Ground {
        match self.nodes[root].children.get(&part) {
            Some(&child) => self.layout_of(child),
            None if self.ground(root) == Grounds::TAGS => Grounds::UNIT,
            None => self.types.part(self.ground(root), part),
        }
    }

    fn uniform_layout(&mut self, ground: Ground) -> Ground {
        let Form::Array(element) = self.types.form(ground) else { return Grounds::UNIFORM };
        let cases = self.types.cases_of(element);
        let contents = match element {
            Grounds::FLOAT => Contents::Floats,
            Grounds::UNIFORM => Contents::Unknown,
            _ if cases.iter().any(|&it| self.types.case(it).packing == Packing::Unboxed) => {
                Contents::Unknown
            }
            _ if self.types.is_scalar(element) => Contents::Scalars(element),
            _ => Contents::Values,
        };
        self.types.intern(Form::UniformArray(contents))
    }

    fn layout_of_argument(&mut self, part: Part) -> Ground {
        let layout = self.layout_of_part(EXTENSIBLE, part);
        let is_boxed = self.types.exposure == Exposure::Fields && !self.types.is_word(layout);
        if is_boxed { Grounds::UNIFORM } else { layout }
    }

    pub(super) fn settle_extensions(&mut self) {
        for case in self.types.cases.indices() {
            let Sort::Extension { is_local, .. } = self.types.case(case).sort else { continue };
            let fields = 0..self.types.case(case).arity();
            let fields = fields.map(|it| self.layout_of_argument(Part::Field(case, it))).collect();
            self.types.cases[case].sort = Sort::Extension { fields, is_local };
        }
    }
}

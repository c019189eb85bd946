//! Polymorphic variants. They all have one ground type, and each class becomes an ordinary variant
//! whose cases are the tags that the program builds or matches in it.
//!
//! ```text
//! let shapes = [`Dot; `Line (1.0, 2.0)]      =>      type tags = `Dot | `Line of (float * float)
//! ```
//!
//! So `:>` still costs nothing. The argument of a tag has the type that all its uses agree on, or
//! else is uniform.

use super::{Class, Graph, UNIFORM};
use crate::core::ConstructorId;
use crate::specialise::ground::Data;
use crate::specialise::{Form, Ground, Grounds, Part};
use itertools::Itertools;

/// A child at this field only records that a class has the tag.
const PRESENCE: usize = 1;

impl Graph {
    /// The class for values that have this tag.
    pub(super) fn tag_owner(&mut self, class: Class, tag: ConstructorId) -> Class {
        let class = self.require(class, self.ground(class) == Grounds::TAGS);
        let root = self.find(class);
        if root != UNIFORM {
            self.nodes[root].children.insert(Part::Field(tag, PRESENCE), Grounds::UNIT);
        }
        class
    }

    /// The class of a tag's argument, at a use that gives it the type `ground`.
    pub(super) fn tag_argument(
        &mut self,
        owner: Class,
        tag: ConstructorId,
        ground: Ground,
    ) -> Class {
        let root = self.find(owner);
        if root == UNIFORM {
            return UNIFORM;
        }
        // Even a number needs a node, since another use may make it uniform.
        let own = match ground {
            Grounds::UNIFORM | Grounds::EXTENSIBLE => UNIFORM,
            _ => self.new_node(ground),
        };
        let known = *self.nodes[root].children.entry(Part::Field(tag, 0)).or_insert(own);
        self.merge(own, known);
        own
    }

    /// A variant with the tags of a class, in the order of `compare`. Its fields are yet to come.
    pub(super) fn variant_of_tags(&mut self, root: Class) -> Form {
        let tags = self.nodes[root].children.keys().filter_map(|part| match *part {
            Part::Field(tag, PRESENCE) => Some(tag),
            _ => None,
        });
        let order =
            |&tag: &ConstructorId| (self.types.case(tag).arity(), self.types.case(tag).hash());
        let cases = tags.sorted_by_key(order).collect_vec();
        let fields =
            cases.iter().map(|&it| vec![Grounds::UNIT; self.types.case(it).arity()].into());
        let data = Data { fields: fields.collect(), cases: cases.into(), ..Data::of_tags() };
        Form::Data(self.types.datas.push(data))
    }
}

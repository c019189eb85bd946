//! Flow analysis by unification (Steensgaard, "Points-to analysis in almost linear time", 1996).
//!
//! Two pointers are in one class if one may flow to where the other does. A class has a child
//! class for each field, element, argument and result of its objects, so merging two classes
//! merges their children. Objects of different classes are never the same.
//!
//! ```text
//! let rows = [| a; b |] in        a and b are in one class: the elements of rows
//! let c = Array.copy a in         c is in another, so a write to c changes neither of them
//! ```
//!
//! This file keeps the classes and answers questions. `read.rs` finds them in a program.

mod part;
mod read;

pub use part::Part;

use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

index_vec::define_index_type! { pub struct Class = u32; }

/// What the objects of a class are made or used as.
#[derive(Clone, PartialEq)]
enum Form {
    Block(ShapeId),
    Array(Kinds),
    UniformArray(Kind),
    Various,
}

impl Form {
    fn of_array(element: &Element) -> Self {
        match element.is_uniform() {
            true => Self::UniformArray(element.kinds[0]),
            false => Self::Array(element.kinds.clone()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Var(Var),
    Static(StaticId),
    Result(FunctionId, usize),
    Exception,
    /// Every uniform value that unknown code gives or gets, and all that it holds.
    Outside,
}

#[derive(Default)]
pub struct Flow {
    sets: petgraph::unionfind::UnionFind<u32>,
    children: index_vec::IndexVec<Class, FxHashMap<Part, Class>>,
    places: FxHashMap<Place, Class>,
    labels: FxHashMap<Label, Vars>,
    forms: FxHashMap<Class, Form>,
    seen_by_c: FxHashSet<Class>,
}

impl Flow {
    /// The class of a variable or a static object.
    pub fn class(&mut self, atom: Atom) -> Option<Class> {
        let class = self.place(match atom {
            Atom::Var(var) => Place::Var(var),
            Atom::Static(id) => Place::Static(id),
            Atom::Constant(..) => return None,
        });
        Some(self.find(class))
    }

    /// Puts a variable of copied code in the class of its original.
    pub fn note_copy(&mut self, copy: Var, original: Var) {
        if let Some(&class) = self.places.get(&Place::Var(original)) {
            self.places.insert(Place::Var(copy), class);
        }
    }

    /// Puts a new variable in the class of one part of an object.
    pub fn note_part(&mut self, var: Var, object: Var, part: Part) {
        let object = self.place(Place::Var(object));
        let class = self.child(object, part);
        self.places.insert(Place::Var(var), class);
    }

    pub fn outside(&mut self) -> Class {
        let class = self.place(Place::Outside);
        self.find(class)
    }

    /// The class of what a closure of this class gives after `groups` arguments.
    pub fn after(&mut self, closure: Class, groups: usize) -> Class {
        let class = (0..groups).fold(closure, |class, _| self.child(class, Part::Result(0)));
        self.find(class)
    }

    /// The memory that an operation reads or writes, if it is a field or an element.
    pub fn location(&mut self, program: &Program, binding: &Let) -> Option<(Class, Part)> {
        let part = Part::of_access(program, &binding.op)?;
        self.part_of(binding.args[0], part)
    }

    /// Names a part of an object so that parts with different names never overlap.
    pub fn part_of(&mut self, object: Atom, part: Part) -> Option<(Class, Part)> {
        let class = self.class(object)?;
        Some((class, self.widened(class, part)))
    }

    fn widened(&self, class: Class, part: Part) -> Part {
        match part {
            Part::Slot(_) if self.children[class].contains_key(&Part::Slots) => Part::Slots,
            _ => part,
        }
    }

    pub fn is_seen_by_c(&self, class: Class) -> bool {
        self.seen_by_c.contains(&class)
    }

    /// Whether an operation has no effect, and needs only tests of its own arguments to be safe. A
    /// pointer that may be to several forms of object also needs the test of some tag.
    pub fn can_run_early(&mut self, program: &Program, binding: &Let) -> bool {
        match binding.op {
            Op::Load(..) | Op::Get(..) | Op::Length(_) => self
                .class(binding.args[0])
                .is_some_and(|it| self.forms.get(&it) != Some(&Form::Various)),
            Op::External(_) => false,
            ref op => op.is_repeatable(program),
        }
    }

    fn note_form(&mut self, class: Class, form: Form) {
        let class = self.find(class);
        let known = self.forms.entry(class).or_insert_with(|| form.clone());
        if *known != form {
            *known = Form::Various;
        }
    }

    fn find(&mut self, class: Class) -> Class {
        Class::from_raw(self.sets.find_mut(class.raw()))
    }

    fn fresh(&mut self) -> Class {
        self.sets.new_set();
        self.children.push(FxHashMap::default())
    }

    fn place(&mut self, place: Place) -> Class {
        self.places.get(&place).copied().unwrap_or_else(|| {
            let class = self.fresh();
            self.places.insert(place, class);
            class
        })
    }

    fn child(&mut self, parent: Class, part: Part) -> Class {
        let parent = self.find(parent);
        let part = self.widened(parent, part);
        if let Some(&class) = self.children[parent].get(&part) {
            return class;
        }
        let class = self.fresh();
        self.children[parent].insert(part, class);
        if part == Part::Slots {
            take_slots(&mut self.children[parent]).into_iter().for_each(|it| self.merge(class, it));
        }
        class
    }

    fn merge(&mut self, left: Class, right: Class) {
        let mut pending = vec![(left, right)];
        while let Some((left, right)) = pending.pop() {
            let (left, right) = (self.find(left), self.find(right));
            if self.sets.union(left.raw(), right.raw()) {
                let [mut few, mut many] =
                    [left, right].map(|class| std::mem::take(&mut self.children[class]));
                match (few.get(&Part::Slots).copied(), many.get(&Part::Slots).copied()) {
                    (Some(all), None) => {
                        pending.extend(take_slots(&mut many).into_iter().map(|it| (all, it)))
                    }
                    (None, Some(all)) => {
                        pending.extend(take_slots(&mut few).into_iter().map(|it| (all, it)))
                    }
                    _ => {}
                }
                if few.len() > many.len() {
                    std::mem::swap(&mut few, &mut many);
                }
                pending.extend(
                    few.into_iter()
                        .filter_map(|(part, child)| Some((many.insert(part, child)?, child))),
                );
                let root = self.find(left);
                self.children[root] = many;
                let merged = if root == left { right } else { left };
                if let Some(form) = self.forms.remove(&merged) {
                    self.note_form(root, form);
                }
                if self.seen_by_c.remove(&merged) {
                    self.seen_by_c.insert(root);
                }
            }
        }
    }
}

/// Removes the single slots from among a class's children, and gives their classes.
fn take_slots(children: &mut FxHashMap<Part, Class>) -> Vec<Class> {
    let slots = children.extract_if(|part, _| matches!(part, Part::Slot(_)));
    slots.map(|(_, class)| class).collect()
}

//! Where the members of a class go, for [`super::classes`]. `Mlc_object` has the same rules for the
//! classes that are built at run time.

use super::scope::FrameId;
use crate::core::{Expr, VariableId};
use crate::source::Name;
use crate::specialise::Ground;
use rustc_hash::{FxHashMap, FxHashSet};

/// An object starts with its table and its id.
const FIRST_VARIABLE: usize = 2;

#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub frame: FrameId,
    pub code: &'a Expr,
}

/// What a class shares with its ancestors.
#[derive(Default)]
pub struct Layout<'a> {
    variables: usize,
    /// The name of each place, and the position in `methods` of what it holds.
    places: Vec<(Name, Option<usize>)>,
    pub initializers: Vec<usize>,
    /// With those that are overridden. Each has an instance for each type that it is called at.
    pub methods: Vec<Method<'a>>,
    pub instances: Vec<FxHashMap<Ground, VariableId>>,
    pub pending: Vec<(usize, Ground, VariableId)>,
}

/// One class's view of a layout.
#[derive(Default)]
pub struct Builder {
    variables: FxHashMap<Name, usize>,
    methods: FxHashMap<Name, usize>,
    /// The places that an heir sees as virtual, and so does not take from this class.
    withheld: FxHashSet<usize>,
}

impl<'a> Layout<'a> {
    pub fn size(&self) -> usize {
        FIRST_VARIABLE + self.variables
    }

    /// A measure of the work that it took.
    pub fn cost(&self) -> usize {
        self.methods.len() + self.places.len()
    }

    pub fn new_variable(&mut self) -> usize {
        self.variables += 1;
        self.size() - 1
    }

    /// A place for `super`, which keeps what another holds now.
    pub fn copy_place(&mut self, place: usize) -> usize {
        self.new_place(self.places[place].clone())
    }

    pub fn add_initializer(&mut self, action: Method<'a>) {
        let action = self.add_method(action);
        let place = self.new_place(("initializer".into(), Some(action)));
        self.initializers.push(place);
    }

    pub fn method_at(&self, place: usize) -> Option<(usize, Name)> {
        let (name, method) = self.places[place].clone();
        Some((method?, name))
    }

    fn new_place(&mut self, contents: (Name, Option<usize>)) -> usize {
        self.places.push(contents);
        self.places.len() - 1
    }

    fn add_method(&mut self, method: Method<'a>) -> usize {
        self.methods.push(method);
        self.instances.push(FxHashMap::default());
        self.methods.len() - 1
    }
}

impl Builder {
    pub fn variable(&mut self, layout: &mut Layout, name: Name) -> usize {
        *self.variables.entry(name).or_insert_with(|| layout.new_variable())
    }

    pub fn method(&mut self, layout: &mut Layout, name: Name) -> usize {
        *self.methods.entry(name).or_insert_with_key(|name| layout.new_place((name.clone(), None)))
    }

    pub fn set_method<'a>(&self, layout: &mut Layout<'a>, place: usize, method: Method<'a>) {
        if !self.withheld.contains(&place) {
            layout.places[place].1 = Some(layout.add_method(method));
        }
    }

    /// The builder for a class whose type shows only these members. Any other gets a place of its own.
    pub fn narrow(
        &mut self,
        layout: &mut Layout,
        [variables, concrete, virtuals]: [Vec<Name>; 3],
    ) -> Self {
        let mut inner = Self { withheld: self.withheld.clone(), ..Self::default() };
        for name in variables {
            inner.variables.insert(name.clone(), self.variable(layout, name));
        }
        for name in concrete.iter().chain(&virtuals) {
            inner.methods.insert(name.clone(), self.method(layout, name.clone()));
        }
        inner.withheld.extend(virtuals.iter().map(|name| self.methods[name]));
        inner
    }
}

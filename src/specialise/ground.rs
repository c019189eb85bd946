//! Ground types: types with no variables, abbreviations or paths, interned so that equal means
//! identical. Each has one layout.

use super::cases::{Case, Family, Sort};
use crate::core::{ConstructorId, DeclarationId, Packing, Primitive, Type};
use crate::source::Name;
use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;

/// A type of the specialised program, which indexes [`Grounds`].
pub type Ground = Type;

index_vec::define_index_type! { pub struct DataId = u32; }

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Form {
    /// Never `Array`, and `Bytes` is `String`.
    Primitive(Primitive),
    Array(Ground),
    Arrow(Ground, Ground),
    Tuple(Rc<[Ground]>),
    /// A variant or record.
    Data(DataId),
    /// `exn` and every other extensible type.
    Extensible,
    /// A value as OCaml stores it.
    Uniform,
    /// A uniform value that is known to be an array.
    UniformArray(Contents),
}

/// OCaml keeps the elements of a float array unboxed, even where the code is polymorphic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Contents {
    Floats,
    /// Other numbers, or an enumeration, of this type.
    Scalars(Ground),
    Values,
    /// The array's tag says which.
    Unknown,
}

/// A way from a value to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Field(ConstructorId, usize),
    Element,
    Argument,
    Result,
}

#[derive(Clone)]
pub struct Data {
    pub name: Name,
    pub arguments: Rc<[Ground]>,
    pub cases: Rc<[ConstructorId]>,
    /// Those of each case. Empty until they are resolved.
    pub fields: Vec<Rc<[Ground]>>,
    pub is_enumeration: bool,
    /// Whether a value may hold another of its type, other than in a closure or a parameter.
    pub is_recursive: bool,
}

impl Data {
    /// A polymorphic variant that has no tags yet.
    pub(super) fn of_tags() -> Self {
        let (arguments, cases, fields) = Default::default();
        let name = "tags".into();
        Self { name, arguments, cases, fields, is_enumeration: false, is_recursive: false }
    }
}

#[derive(Default)]
pub struct Grounds {
    /// Each with whether its values have an identity.
    forms: IndexSet<(Form, bool), FxBuildHasher>,
    depths: IndexVec<Ground, u32>,
    pub(super) datas: IndexVec<DataId, Data>,
    pub(super) cases: IndexVec<ConstructorId, Case>,
    pub(super) families: FxHashMap<Family, Rc<[ConstructorId]>>,
    pub(super) declared: FxHashMap<DeclarationId, Rc<[ConstructorId]>>,
    /// By arity, and by hash and arity.
    pub(super) tuples: FxHashMap<usize, ConstructorId>,
    pub(super) tags: FxHashMap<(i32, usize), ConstructorId>,
    /// `[]` and `::`.
    pub list_cases: Vec<ConstructorId>,
    /// `false` and `true`.
    pub bool_cases: Vec<ConstructorId>,
    /// Whether `==` may look at a uniform value.
    pub(super) has_uniform_identity: bool,
    /// The cases of each type of which some class has an identity.
    pub(super) kept_in_blocks: FxHashSet<ConstructorId>,
    pub exposure: Exposure,
}

/// What uniform code may see of exceptions and other extensions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Exposure {
    #[default]
    None,
    /// They are cast to and from uniform values.
    Whole,
    /// They are also taken apart, so their fields must be OCaml's.
    Fields,
}

impl Grounds {
    pub const UNIFORM: Ground = Ground::from_raw_unchecked(0);
    pub const EXTENSIBLE: Ground = Ground::from_raw_unchecked(1);
    pub const INT: Ground = Ground::from_raw_unchecked(2);
    pub const CHAR: Ground = Ground::from_raw_unchecked(3);
    pub const FLOAT: Ground = Ground::from_raw_unchecked(4);
    pub const STRING: Ground = Ground::from_raw_unchecked(5);
    /// These two are the first declarations that are resolved.
    pub const UNIT: Ground = Ground::from_raw_unchecked(6);
    pub const BOOL: Ground = Ground::from_raw_unchecked(7);
    /// Every polymorphic variant, until its flow class gives it cases.
    pub const TAGS: Ground = Ground::from_raw_unchecked(8);

    pub(super) fn new() -> Self {
        let mut grounds = Self::default();
        let primitives = [Primitive::Int, Primitive::Char, Primitive::Float, Primitive::String];
        for form in
            [Form::Uniform, Form::Extensible].into_iter().chain(primitives.map(Form::Primitive))
        {
            grounds.intern(form);
        }
        grounds
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Ground> + use<> {
        (0..self.forms.len()).map(Ground::new)
    }

    pub fn form(&self, ground: Ground) -> Form {
        self.forms[ground.index()].0.clone()
    }

    pub fn intern(&mut self, form: Form) -> Ground {
        self.intern_with_identity(form, false)
    }

    pub(super) fn intern_with_identity(&mut self, form: Form, has_identity: bool) -> Ground {
        let (index, is_new) = self.forms.insert_full((form, has_identity));
        let ground = Ground::new(index);
        if is_new {
            let deepest = self.arguments(ground).into_iter().map(|it| self.depths[it]).max();
            self.depths.push(deepest.map_or(0, |depth| depth + 1));
        }
        ground
    }

    pub(super) fn arrows(&mut self, parameters: &[Ground], result: Ground) -> Ground {
        parameters.iter().rev().fold(result, |result, &it| self.intern(Form::Arrow(it, result)))
    }

    /// Whether each value is one object, which may be neither copied nor merged with another.
    pub fn has_identity(&self, ground: Ground) -> bool {
        self.forms[ground.index()].1 || self.has_uniform_identity && self.is_uniform(ground)
    }

    /// Whether a tuple, record or variant can do without a block, if it is small enough.
    pub fn can_be_flat(&mut self, ground: Ground) -> bool {
        let is_mutable = self.cases_of(ground).iter().any(|&it| self.cases[it].has_mutable_field());
        !(is_mutable || self.is_recursive(ground) || self.has_identity(ground))
    }

    /// Whether the values of a type that has blocks must not stand in a word, or be shared.
    pub fn needs_own_blocks(&mut self, ground: Ground) -> bool {
        self.has_identity(ground)
            || self.cases_of(ground).iter().any(|case| self.kept_in_blocks.contains(case))
    }

    pub fn is_uniform(&self, ground: Ground) -> bool {
        matches!(self.forms[ground.index()].0, Form::Uniform | Form::UniformArray(_))
    }

    /// Whether a value of this type is a uniform value just as it is.
    pub fn is_word(&self, ground: Ground) -> bool {
        self.is_uniform(ground) || ground == Self::STRING || ground == Self::EXTENSIBLE
    }

    /// Whether a cast between two types has nothing to do.
    pub fn are_stored_alike(&self, left: Ground, right: Ground) -> bool {
        left == right || self.is_word(left) && self.is_word(right)
    }

    /// Whether a type has one layout wherever it flows, and is converted where it meets another.
    pub(super) fn is_scalar(&self, ground: Ground) -> bool {
        match self.forms[ground.index()].0 {
            Form::Primitive(_) | Form::Extensible => true,
            Form::Data(data) => self.datas[data].is_enumeration,
            _ => false,
        }
    }

    pub fn is_recursive(&self, ground: Ground) -> bool {
        matches!(self.form(ground), Form::Data(data) if self.datas[data].is_recursive)
    }

    /// Every case of a tuple, variant or record.
    pub fn cases_of(&mut self, ground: Ground) -> Rc<[ConstructorId]> {
        match self.form(ground) {
            Form::Tuple(parts) => Rc::new([self.tuple_case(parts.len())]),
            Form::Data(data) => self.datas[data].cases.clone(),
            _ => Rc::new([]),
        }
    }

    pub(super) fn has_case(&mut self, ground: Ground, case: ConstructorId) -> bool {
        match self.cases[case].sort {
            Sort::Declared { index, .. } => self.cases_of(ground).get(index) == Some(&case),
            Sort::Tag(_) => false,
            Sort::Extension { .. } => ground == Self::EXTENSIBLE,
        }
    }

    /// The place of a case among those of a specialised type that has it.
    pub fn position(&self, ground: Ground, case: ConstructorId) -> usize {
        match (&self.cases[case].sort, &self.forms[ground.index()].0) {
            (&Sort::Declared { index, .. }, _) => Some(index),
            (_, &Form::Data(data)) => self.datas[data].cases.iter().position(|&it| it == case),
            _ => None,
        }
        .expect("the type has this case")
    }

    /// Whether a type is a specialised polymorphic variant.
    pub fn has_tags(&self, ground: Ground) -> bool {
        let Form::Data(data) = self.forms[ground.index()].0 else { return false };
        self.datas[data].cases.first().is_some_and(|&it| self.cases[it].hash().is_some())
    }

    /// The type of a part, which a value of type `ground` must have unless it is uniform.
    pub fn part(&self, ground: Ground, part: Part) -> Ground {
        if let Part::Field(case, field) = part {
            return match (&self.cases[case].sort, &self.forms[ground.index()].0) {
                (Sort::Extension { fields, .. }, _) | (_, Form::Tuple(fields)) => fields[field],
                (_, &Form::Data(data)) => {
                    self.datas[data].fields[self.position(ground, case)][field]
                }
                _ if self.cases[case].packing == Packing::Floats => Self::FLOAT,
                _ => Self::UNIFORM,
            };
        }
        match (part, self.form(ground)) {
            (Part::Element, Form::Array(inner))
            | (Part::Argument, Form::Arrow(inner, _))
            | (Part::Result, Form::Arrow(_, inner)) => inner,
            (Part::Element, Form::UniformArray(Contents::Floats)) => Self::FLOAT,
            (Part::Element, Form::Primitive(Primitive::String)) => Self::CHAR,
            _ => Self::UNIFORM,
        }
    }

    pub fn fields(&self, ground: Ground, case: ConstructorId) -> Vec<Ground> {
        (0..self.cases[case].arity())
            .map(|field| self.part(ground, Part::Field(case, field)))
            .collect()
    }

    /// The types of the first `arity` parameters of a function type, and of what is left.
    pub fn split_arrows(&self, mut ground: Ground, arity: usize) -> (Vec<Ground>, Ground) {
        let mut parameters = Vec::new();
        for _ in 0..arity {
            parameters.push(self.part(ground, Part::Argument));
            ground = self.part(ground, Part::Result);
        }
        (parameters, ground)
    }

    /// The types that a type is written with.
    pub(super) fn arguments(&self, ground: Ground) -> Vec<Ground> {
        match &self.forms[ground.index()].0 {
            &Form::Array(element) => vec![element],
            &Form::Arrow(parameter, result) => vec![parameter, result],
            Form::Tuple(parts) => parts.to_vec(),
            &Form::Data(data) => self.datas[data].arguments.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The types of what a value holds, other than in a closure or an extension.
    pub(super) fn contents(&self, ground: Ground) -> Vec<Ground> {
        match self.forms[ground.index()].0 {
            Form::Arrow(..) => Vec::new(),
            Form::Data(data) => self.datas[data].fields.concat(),
            _ => self.arguments(ground),
        }
    }

    /// Whether a cast between two types passes off some other value as `()`.
    pub(super) fn hides_in_unit(&self, from: Ground, to: Ground) -> bool {
        if from == to || from == Self::UNIFORM {
            return false;
        }
        let mut parts = self.arguments(from).into_iter().zip(self.arguments(to));
        to == Self::UNIT || parts.any(|(from, to)| self.hides_in_unit(from, to))
    }

    pub(super) fn depth(&self, ground: Ground) -> u32 {
        self.depths[ground]
    }

    /// Whether `inner` is written somewhere inside `outer`.
    pub(super) fn is_inside(&self, inner: Ground, outer: Ground) -> bool {
        let (mut pending, mut seen) = (self.arguments(outer), FxHashSet::default());
        while let Some(next) = pending.pop() {
            if next == inner {
                return true;
            }
            if self.depths[next] > self.depths[inner] && seen.insert(next) {
                pending.extend(self.arguments(next));
            }
        }
        false
    }

    /// Finds the types that need a block because they hold themselves. In `type t = { next : t
    /// option }` that is `t`, but not `t option`, which holds only its argument.
    pub(super) fn find_recursive_types(&mut self) {
        self.mark_recursive(|this, inner, ground| !this.is_inside(inner, ground));
    }

    /// The same for the types that tags have been given. Any new cycle passes through one of them.
    pub(super) fn find_recursive_tags(&mut self) {
        self.mark_recursive(|this, _, ground| this.has_tags(ground));
    }

    /// Marks each type that holds one which leads back to it, if `breaks` the cycle there.
    fn mark_recursive(&mut self, breaks: impl Fn(&Self, Ground, Ground) -> bool) {
        let mut graph = petgraph::Graph::<(), ()>::new();
        self.depths.iter().for_each(|_| _ = graph.add_node(()));
        for ground in self.depths.indices() {
            let held = self.contents(ground).into_iter();
            graph.extend_with_edges(held.map(|inner| (ground.raw(), inner.raw())));
        }
        let mut components = self.depths.clone();
        for (number, component) in (0..).zip(petgraph::algo::kosaraju_scc(&graph)) {
            component.into_iter().for_each(|node| components[node.index()] = number);
        }
        for ground in self.depths.indices() {
            let Form::Data(data) = self.form(ground) else { continue };
            let leads_back = |&inner: &Ground| {
                components[inner] == components[ground] && breaks(self, inner, ground)
            };
            let is_recursive = self.contents(ground).iter().any(leads_back);
            self.datas[data].is_recursive |= is_recursive;
        }
    }

    /// A type as `--emit=specialised` shows it. `!` marks one whose values have an identity.
    pub fn show(&self, ground: Ground) -> String {
        const DEEPEST_SHOWN: usize = 12;
        self.show_to(ground, DEEPEST_SHOWN)
    }

    fn show_to(&self, ground: Ground, depth: usize) -> String {
        let show_all = |separator: &str| {
            let parts: Vec<_> =
                self.arguments(ground).into_iter().map(|it| self.show_to(it, depth - 1)).collect();
            parts.join(separator)
        };
        let (form, has_identity) = &self.forms[ground.index()];
        let text = match form {
            _ if depth == 0 => "..".into(),
            Form::Primitive(primitive) => format!("{primitive:?}").to_lowercase(),
            Form::Array(_) => format!("{} array", show_all("")),
            Form::Arrow(..) => format!("({})", show_all(" -> ")),
            Form::Tuple(_) => format!("({})", show_all(" * ")),
            &Form::Data(data) => match self.datas[data].arguments.len() {
                0 => self.datas[data].name.to_string(),
                1 => format!("{} {}", show_all(""), self.datas[data].name),
                _ => format!("({}) {}", show_all(", "), self.datas[data].name),
            },
            Form::Extensible => "exn".into(),
            Form::Uniform | Form::UniformArray(_) => "uniform".into(),
        };
        if *has_identity { text + "!" } else { text }
    }
}

//! The constructors of a specialised program. Each says all that is needed to store it uniformly,
//! so the copies of one that signatures make are the same here.

use super::{Ground, Grounds};
use crate::core::{self, ConstructorId, DeclarationId, Definition, Origin, Packing};
use crate::source::Name;
use std::rc::Rc;

/// No type or constructor has this name.
const TUPLE: &str = "(,)";

pub struct Case {
    pub name: Name,
    pub field_names: Vec<Option<Name>>,
    pub sort: Sort,
    pub packing: Packing,
    /// For each field.
    pub is_mutable: Rc<[bool]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sort {
    /// A tuple, a record or a case of a variant.
    Declared {
        /// The same for all the cases of a type, and for those of its copies.
        family: usize,
        index: usize,
        /// OCaml numbers the constant constructors and the others separately.
        number: usize,
        constants: usize,
        blocks: usize,
    },
    /// A polymorphic variant's tag.
    Tag(i32),
    Extension {
        fields: Rc<[Ground]>,
        /// Whether its declaration may run more than once, and so make several constructors.
        is_local: bool,
    },
}

/// What two declarations must share to be one, for each case: its name, its packing, and its fields'
/// names and mutability. A record's own name is its type's, which may vary, and is left out.
pub(super) type Family = Vec<(Name, Packing, Vec<(Option<Name>, bool)>)>;

impl Case {
    pub fn arity(&self) -> usize {
        self.is_mutable.len()
    }

    pub fn has_mutable_field(&self) -> bool {
        self.is_mutable.contains(&true)
    }

    pub fn is_tuple(&self) -> bool {
        self.name == TUPLE
    }

    pub fn is_extension(&self) -> bool {
        matches!(self.sort, Sort::Extension { .. })
    }

    /// The number that OCaml gives it, if it is a tag.
    pub fn hash(&self) -> Option<i32> {
        if let Sort::Tag(hash) = self.sort { Some(hash) } else { None }
    }

    /// How many cases its type has, if that is known.
    pub fn siblings(&self) -> Option<usize> {
        match self.sort {
            Sort::Declared { constants, blocks, .. } => Some(constants + blocks),
            Sort::Tag(_) | Sort::Extension { .. } => None,
        }
    }

    pub(super) fn of(constructor: &core::Constructor, sort: Sort) -> Self {
        Self {
            name: constructor.name.clone(),
            field_names: constructor.fields.iter().map(|field| field.name.clone()).collect(),
            sort,
            packing: constructor.packing,
            is_mutable: constructor.fields.iter().map(|field| field.mutable).collect(),
        }
    }

    fn plain(name: &str, sort: Sort, arity: usize) -> Self {
        let (field_names, is_mutable) = (vec![None; arity], vec![false; arity].into());
        Self { name: name.into(), field_names, sort, packing: Packing::Block, is_mutable }
    }
}

impl Grounds {
    pub fn case(&self, id: ConstructorId) -> &Case {
        &self.cases[id]
    }

    pub fn case_count(&self) -> usize {
        self.cases.len()
    }

    pub fn tuple_case(&mut self, arity: usize) -> ConstructorId {
        let (family, blocks) = (self.cases.len(), usize::from(arity > 0));
        let sort = Sort::Declared { family, index: 0, number: 0, constants: 1 - blocks, blocks };
        *self
            .tuples
            .entry(arity)
            .or_insert_with(|| self.cases.push(Case::plain(TUPLE, sort, arity)))
    }

    pub(super) fn tag_case(&mut self, name: &str, hash: i32, arity: usize) -> ConstructorId {
        let new = || self.cases.push(Case::plain(name, Sort::Tag(hash), arity));
        *self.tags.entry((hash, arity)).or_insert_with(new)
    }

    /// The case for a constructor that is no extension.
    pub(super) fn source_case(&mut self, types: &core::Types, id: ConstructorId) -> ConstructorId {
        let constructor = &types.constructors[id];
        match constructor.origin {
            Origin::Tag(hash) => self.tag_case(&constructor.name, hash, constructor.fields.len()),
            Origin::Declared(owner, index) => self.declared_cases(types, owner)[index],
            Origin::Extension | Origin::Member(..) => unreachable!("an extension needs a scope"),
        }
    }

    pub(super) fn declared_cases(
        &mut self,
        types: &core::Types,
        id: DeclarationId,
    ) -> Rc<[ConstructorId]> {
        if let Some(cases) = self.declared.get(&id) {
            return cases.clone();
        }
        let definition = &types.declarations[id].definition;
        let all: Vec<_> =
            definition.constructors().iter().map(|&it| &types.constructors[it]).collect();
        let describe = |constructor: &&core::Constructor| {
            let is_record = matches!(definition, Definition::Record(_));
            let name = if is_record { Name::default() } else { constructor.name.clone() };
            let fields = constructor.fields.iter().map(|field| (field.name.clone(), field.mutable));
            (name, constructor.packing, fields.collect())
        };
        let family: Family = all.iter().map(describe).collect();
        let cases = self.families.get(&family).cloned().unwrap_or_else(|| self.new_family(&all));
        self.families.insert(family, cases.clone());
        self.declared.insert(id, cases.clone());
        cases
    }

    fn new_family(&mut self, all: &[&core::Constructor]) -> Rc<[ConstructorId]> {
        let (family, mut numbers) = (self.cases.len(), [0, 0]);
        let constants = all.iter().filter(|it| it.fields.is_empty()).count();
        let blocks = all.len() - constants;
        let new_case = |(index, constructor): (usize, &&core::Constructor)| {
            let count = &mut numbers[usize::from(constructor.fields.is_empty())];
            let number = std::mem::replace(count, *count + 1);
            self.cases.push(Case::of(
                constructor,
                Sort::Declared { family, index, number, constants, blocks },
            ))
        };
        all.iter().enumerate().map(new_case).collect()
    }
}

//! The constructors of a specialised program. Each says all that is needed to store it uniformly,
//! so the copies of one that signatures make are the same here.

use super::{Ground, Grounds};
use crate::core::{self, ConstructorId, Definition, Origin, Packing};
use crate::source::Name;
use std::rc::Rc;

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

/// What two constructors must share to be one. A record's name is its type's, which may vary.
pub(super) type CaseKey = (Option<Name>, Sort, Packing, Rc<[bool]>);

impl Case {
    pub fn arity(&self) -> usize {
        self.is_mutable.len()
    }

    pub fn is_extension(&self) -> bool {
        matches!(self.sort, Sort::Extension { .. })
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

    pub fn tuple_case(&mut self, arity: usize) -> ConstructorId {
        let blocks = usize::from(arity > 0);
        let sort = Sort::Declared { index: 0, number: 0, constants: 1 - blocks, blocks };
        self.intern_case(Case::plain("tuple", sort, arity), false)
    }

    /// A tag that the compiler itself makes and matches.
    pub(super) fn tag_case(&mut self, name: &str, hash: i32, arity: usize) -> ConstructorId {
        self.intern_case(Case::plain(name, Sort::Tag(hash), arity), true)
    }

    /// The case for a constructor that is no extension.
    pub(super) fn source_case(&mut self, types: &core::Types, id: ConstructorId) -> ConstructorId {
        if let Some(&case) = self.source_cases.get(&id) {
            return case;
        }
        let constructor = &types.constructors[id];
        match constructor.origin {
            Origin::Tag(hash) => {
                let case = self.intern_case(Case::of(constructor, Sort::Tag(hash)), true);
                self.source_cases.insert(id, case);
                case
            }
            Origin::Declared(owner, index) => {
                let case = self.declared_cases(types, &types.declarations[owner].definition)[index];
                self.source_cases.insert(id, case);
                case
            }
            Origin::Extension | Origin::Member(..) => unreachable!("an extension needs a scope"),
        }
    }

    pub(super) fn declared_cases(
        &mut self,
        types: &core::Types,
        definition: &Definition,
    ) -> Vec<ConstructorId> {
        let all = definition.constructors();
        let is_constant = |id: ConstructorId| types.constructors[id].fields.is_empty();
        let constants = all.iter().filter(|&&id| is_constant(id)).count();
        let (blocks, mut numbers) = (all.len() - constants, [0, 0]);
        let mut cases = Vec::new();
        for (index, &id) in all.iter().enumerate() {
            let number = &mut numbers[usize::from(is_constant(id))];
            let sort = Sort::Declared { index, number: *number, constants, blocks };
            *number += 1;
            let is_named = matches!(definition, Definition::Variant(_));
            let case = self.intern_case(Case::of(&types.constructors[id], sort), is_named);
            self.source_cases.insert(id, case);
            cases.push(case);
        }
        cases
    }

    fn intern_case(&mut self, case: Case, is_named: bool) -> ConstructorId {
        let first_field = || case.field_names.first().cloned().flatten();
        let name = if is_named { Some(case.name.clone()) } else { first_field() };
        let key = (name, case.sort.clone(), case.packing, case.is_mutable.clone());
        *self.case_ids.entry(key).or_insert_with(|| self.cases.push(case))
    }
}

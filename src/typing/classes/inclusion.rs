//! Whether a class has a class type, and whether it meets a signature's description.

use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassDeclaration, ClassSignature, ClassType};
use crate::typing::declared::{ClassMethod, InstanceVariable};
use crate::typing::errors::classes::{ClassDifference as Difference, Member};
use crate::typing::relations::RIGID;
use crate::typing::solve::Copier;
use crate::typing::types::{GENERIC, Type};

/// A class type with its type parameters.
type Parameterised<'a> = (&'a [Type], &'a ClassType);

/// Compares all but the members' types. Only a constraint, which is not `strict`, can make a
/// private method public.
fn compare_members(
    given: &ClassSignature,
    wanted: &ClassSignature,
    strict: bool,
) -> Result<(), Difference> {
    let differs = |member, name: &Name, how| Err(Difference::Member(member, name.clone(), how));
    for (name, wanted) in &wanted.methods {
        let Some(given) = given.methods.get(name) else {
            return differs(Member::Method, name, "is missing");
        };
        match (given.private, wanted.private) {
            (None, Some(_)) => {
                return differs(Member::Method, name, "is public, and cannot become private");
            }
            (Some(_), None) if strict => return differs(Member::Method, name, "is private"),
            _ if given.is_virtual && !wanted.is_virtual => {
                return differs(Member::Method, name, "is virtual");
            }
            _ => {}
        }
    }
    for (name, method) in
        given.methods.iter().filter(|(name, _)| !wanted.methods.contains_key(*name))
    {
        if method.private.is_none() {
            return differs(Member::Method, name, "is public, and cannot be hidden");
        } else if method.is_virtual {
            return differs(Member::Method, name, "is virtual, and cannot be hidden");
        }
    }
    for (name, wanted) in &wanted.variables {
        match given.variables.get(name) {
            None => return differs(Member::Variable, name, "is missing"),
            Some(given) if wanted.is_mutable && !given.is_mutable => {
                return differs(Member::Variable, name, "is not mutable");
            }
            Some(given) if given.is_virtual && !wanted.is_virtual => {
                return differs(Member::Variable, name, "is virtual");
            }
            Some(_) => {}
        }
    }
    let mut hidden =
        given.variables.iter().filter(|(name, _)| !wanted.variables.contains_key(*name));
    match hidden.find(|(_, variable)| variable.is_virtual) {
        Some((name, _)) => differs(Member::Variable, name, "is virtual, and cannot be hidden"),
        None => Ok(()),
    }
}

/// The types of each member of `wanted`, there and in `given`.
fn member_types<'a>(
    given: &'a ClassSignature,
    wanted: &'a ClassSignature,
) -> impl Iterator<Item = (Member, &'a Name, Type, Type)> {
    let method = |(name, it): (&'a Name, &ClassMethod)| {
        (Member::Method, name, given.methods[name].ty, it.ty)
    };
    let variable = |(name, it): (&'a Name, &InstanceVariable)| {
        (Member::Variable, name, given.variables[name].ty, it.ty)
    };
    wanted.methods.iter().map(method).chain(wanted.variables.iter().map(variable))
}

impl Checker<'_> {
    pub fn includes_class(
        &mut self,
        given: &ClassDeclaration,
        wanted: &ClassDeclaration,
        is_class_type: bool,
    ) -> Result<(), Difference> {
        if !is_class_type && given.constructor.is_none() && wanted.constructor.is_some() {
            return Err(Difference::Virtual);
        }
        self.meets_description((&given.parameters, &given.ty), (&wanted.parameters, &wanted.ty))
    }

    fn meets_description(
        &mut self,
        given: Parameterised,
        wanted: Parameterised,
    ) -> Result<(), Difference> {
        let (own, described) = (given.1.signature(), wanted.1.signature());
        compare_members(own, described, true)?;
        if given.0.len() != wanted.0.len() {
            return Err(Difference::TypeParameters);
        }
        let (mut first, mut second) =
            ([given.0, &[own.self_row]].concat(), [wanted.0, &[described.self_row]].concat());
        if !self.are_equal(&first, &second, true) {
            return Err(Difference::TypeParameters);
        }
        for (member, name, given, wanted) in member_types(own, described) {
            first.push(given);
            second.push(wanted);
            if !self.are_equal(&first, &second, true) {
                return Err(Difference::MemberType(member, name.clone(), given, wanted));
            }
            first.pop();
            second.pop();
        }
        self.has_class_type(given, wanted)
    }

    /// Whether `wanted` is an instance of `given`, less what it hides.
    pub(super) fn has_class_type(
        &mut self,
        given: Parameterised,
        wanted: Parameterised,
    ) -> Result<(), Difference> {
        compare_members(given.1.signature(), wanted.1.signature(), false)?;
        let (wanted_parameters, wanted) =
            self.copy_class(&mut Copier::instance(RIGID), wanted.0, wanted.1);
        // The two types of `self` are taken to be one, though their public methods may differ.
        let mut copier = Copier::instance(GENERIC);
        let (own, described) = (given.1.signature(), wanted.signature());
        copier.replace(self.types.resolve(own.self_type), described.self_type);
        copier.replace(self.types.resolve(own.self_row), described.self_row);
        let (given_parameters, given) = self.copy_class(&mut copier, given.0, given.1);
        for (given, wanted) in given_parameters.into_iter().zip(wanted_parameters) {
            self.instantiates_to(given, wanted).map_err(|_| Difference::TypeParameters)?;
        }
        let mut rest = (given.expanded(), wanted.expanded());
        loop {
            match rest {
                (
                    ClassType::Arrow(label, given, next),
                    ClassType::Arrow(other, wanted, other_next),
                ) if self.labels_agree(label, other) => {
                    self.instantiates_to(*given, *wanted)
                        .map_err(|_| Difference::Parameter(*given, *wanted))?;
                    rest = (next.expanded(), other_next.expanded());
                }
                (ClassType::Signature(given), ClassType::Signature(wanted)) => {
                    return member_types(given, wanted).try_for_each(
                        |(member, name, given, wanted)| {
                            self.instantiates_to(given, wanted).map_err(|_| {
                                Difference::MemberType(member, name.clone(), given, wanted)
                            })
                        },
                    );
                }
                _ => return Err(Difference::Parameters),
            }
        }
    }
}

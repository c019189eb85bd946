//! Builds the signature of a class, one field at a time, and keeps the type of `self` in step.
//!
//! While a class is checked, its private methods are part of that type, and so is a marker that
//! nothing can be unified with. The marker stops the type from being closed, or from escaping.

use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassMethod, ClassSignature, ClassType, InstanceVariable};
use crate::typing::errors::Result;
use crate::typing::errors::classes::{ClassProblem, Member};
use crate::typing::solve::{Copier, SELF_MARKER};
use crate::typing::types::{Level, MethodKind, Presence, Shape, Type};
use std::rc::Rc;

impl ClassType {
    pub(super) fn signature_mut(&mut self) -> &mut ClassSignature {
        match self {
            Self::Signature(signature) => Rc::make_mut(signature),
            Self::Named(_, _, inner) | Self::Arrow(_, _, inner) => {
                Rc::make_mut(inner).signature_mut()
            }
        }
    }

    /// What a name stands for.
    pub(super) fn expanded(&self) -> &Self {
        if let Self::Named(_, _, inner) = self { inner.expanded() } else { self }
    }

    /// What is left once every parameter has its argument.
    pub(super) fn result(&self) -> &Self {
        if let Self::Arrow(_, _, inner) = self { inner.result() } else { self }
    }

    pub fn all_types(&self) -> Vec<Type> {
        let mut types = Vec::new();
        self.map(&mut |ty: Type| {
            types.push(ty);
            ty
        });
        types
    }
}

impl ClassSignature {
    pub(super) fn methods_that(&self, test: impl Fn(&ClassMethod) -> bool) -> Vec<Name> {
        self.methods
            .iter()
            .filter(|(_, method)| test(method))
            .map(|(name, _)| name.clone())
            .collect()
    }

    pub(super) fn variables_that(&self, test: impl Fn(&InstanceVariable) -> bool) -> Vec<Name> {
        self.variables
            .iter()
            .filter(|(_, variable)| test(variable))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// Requires a class that is not declared `virtual` to define all that it declares.
    pub(super) fn check_concrete(&self, noun: &'static str, span: Span) -> Result<()> {
        let methods = self.methods_that(|method| method.is_virtual);
        let variables = self.variables_that(|variable| variable.is_virtual);
        if methods.is_empty() && variables.is_empty() {
            return Ok(());
        }
        Err(ClassProblem::NotVirtual { noun, methods, variables }.at(span))
    }
}

impl Checker<'_> {
    /// Runs `check` one level deeper. What cannot be generalised there belongs to no one object,
    /// and so goes down to the level around the class.
    pub(super) fn in_class<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let weak_level = self.context.weak_level;
        self.deeper(|this| {
            this.context.weak_level = weak_level;
            check(this)
        })
    }

    /// Runs `check` on what is evaluated anew for each object, or for each call.
    pub(super) fn per_object<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.at_level(self.context.level, check)
    }

    pub(super) fn copy_class(
        &mut self,
        copier: &mut Copier,
        parameters: &[Type],
        ty: &ClassType,
    ) -> (Vec<Type>, ClassType) {
        let mut copy = |ty: Type| self.types.copy(copier, ty);
        (parameters.iter().map(|&ty| copy(ty)).collect(), ty.map(&mut copy))
    }

    pub(super) fn class_instance(
        &mut self,
        parameters: &[Type],
        ty: &ClassType,
    ) -> (Vec<Type>, ClassType) {
        self.copy_class(&mut Copier::instance(self.context.level), parameters, ty)
    }

    /// The type of a function from the parameters of `class` to an `object`.
    pub(super) fn constructor_type(&mut self, class: &ClassType, object: Type) -> Type {
        let ClassType::Arrow(label, parameter, rest) = class.expanded() else { return object };
        let result = self.constructor_type(rest, object);
        self.arrow_type(label.clone(), *parameter, result)
    }

    pub(super) fn empty_signature(&mut self) -> ClassSignature {
        let self_row = self.fresh_type();
        let self_type = self.new_type(Shape::Object(self_row, None));
        ClassSignature {
            self_type,
            self_row,
            variables: Default::default(),
            methods: Default::default(),
        }
    }

    /// Adds the marker to the type of `self`, which then cannot be seen below the level `scope`.
    pub(super) fn keep_open(&mut self, signature: &mut ClassSignature, scope: Level) {
        let Some((_, ty)) = self.place_method(signature, &SELF_MARKER.into(), Presence::Private)
        else {
            return;
        };
        let marker = self.types.add(Shape::Tuple(Default::default()), self.types.level(ty));
        self.types.set_scope(marker, scope);
        self.types.link(ty, marker);
    }

    /// Finds a method in the type of `self`, or adds it there unless that type is closed.
    fn place_method(
        &mut self,
        signature: &mut ClassSignature,
        name: &Name,
        presence: Presence,
    ) -> Option<(MethodKind, Type)> {
        let mut chain = self.expand(signature.self_type);
        loop {
            match *self.types.shape(chain) {
                Shape::Method(ref other, kind, [ty, _]) if other == name => {
                    return Some((kind, ty));
                }
                Shape::Object(rest, _) | Shape::Method(_, _, [_, rest]) => chain = rest,
                Shape::Variable(_) => break,
                _ => return None,
            }
        }
        let (kind, level) = (self.types.method_kind(presence), self.types.level(chain));
        let [ty, rest] = [(); 2].map(|()| self.types.variable(level));
        let longer = self.types.add(Shape::Method(name.clone(), kind, [ty, rest]), level);
        self.types.link(chain, longer);
        signature.self_row = rest;
        Some((kind, ty))
    }

    /// A method that is declared twice is public if either says so, and concrete likewise.
    pub(super) fn add_method(
        &mut self,
        signature: &mut ClassSignature,
        name: &Name,
        ty: Type,
        (is_private, is_virtual): (bool, bool),
        span: Span,
    ) -> Result<()> {
        let earlier = signature.methods.get(name).copied();
        let is_private = is_private && earlier.is_none_or(|earlier| earlier.private.is_some());
        let presence = if is_private { Presence::Private } else { Presence::Public };
        let (kind, known) = match self.place_method(signature, name, presence) {
            Some(placed) => placed,
            None if is_private => {
                (self.types.method_kind(Presence::Absent), earlier.map_or(ty, |it| it.ty))
            }
            None => {
                return Err(
                    ClassProblem::UnexpectedMethod(name.clone(), signature.self_type).at(span)
                );
            }
        };
        if !is_private && self.types.presence(kind) == Presence::Private {
            let public = self.types.method_kind(Presence::Public);
            self.types.link_kind(kind, public);
        }
        self.require_member(Member::Method, name, ty, known, span)?;
        let is_virtual = is_virtual && earlier.is_none_or(|earlier| earlier.is_virtual);
        signature.methods.insert(
            name.clone(),
            ClassMethod { ty, private: is_private.then_some(kind), is_virtual },
        );
        Ok(())
    }

    pub(super) fn require_member(
        &mut self,
        member: Member,
        name: &Name,
        found: Type,
        expected: Type,
        span: Span,
    ) -> Result<()> {
        self.check_fuel(span)?;
        let outcome = self.unify_at(found, expected, span);
        outcome.map_err(|clash| {
            ClassProblem::MemberType { member, name: name.clone(), found, expected, clash }.at(span)
        })
    }

    /// In a class type a later variable hides an earlier one. In a class it `is_same`.
    pub(super) fn add_variable(
        &mut self,
        signature: &mut ClassSignature,
        name: &Name,
        mut variable: InstanceVariable,
        is_same: bool,
        span: Span,
    ) -> Result<()> {
        if let Some(earlier) = signature.variables.get(name) {
            variable.is_virtual &= earlier.is_virtual;
            if is_same && variable.is_mutable != earlier.is_mutable {
                return Err(ClassProblem::Mutability(name.clone(), earlier.is_mutable).at(span));
            } else if is_same {
                self.require_member(Member::Variable, name, variable.ty, earlier.ty, span)?;
            }
        }
        signature.variables.insert(name.clone(), variable);
        Ok(())
    }

    /// Gives `signature` all that `parent` has. `is_class` is false in a class type.
    pub(super) fn inherit(
        &mut self,
        signature: &mut ClassSignature,
        parent: &mut ClassType,
        is_class: bool,
        span: Span,
    ) -> Result<()> {
        self.complete(parent.signature_mut(), None, span)?;
        let ClassType::Signature(parent) = parent.expanded() else {
            return Err(ClassProblem::InheritsFunction.at(span));
        };
        let (found, expected) = (parent.self_type, signature.self_type);
        if let Err(clash) = self.unify_at(found, expected, span) {
            // Name the method at fault, if there is one.
            for (name, method) in &parent.methods {
                let Some(earlier) = signature.methods.get(name) else { continue };
                self.require_member(Member::Method, name, method.ty, earlier.ty, span)?;
            }
            return Err(ClassProblem::SelfType { found, expected, clash }.at(span));
        }
        for (name, method) in &parent.methods {
            self.add_method(
                signature,
                name,
                method.ty,
                (method.private.is_some(), method.is_virtual),
                span,
            )?;
        }
        parent.variables.iter().try_for_each(|(name, &variable)| {
            self.add_variable(signature, name, variable, is_class, span)
        })
    }

    /// Brings in what unification has taught the type of `self`: a private method may have become
    /// public, and a method that is only used is virtual. `concrete` names what cannot have those.
    pub(super) fn catch_up(
        &mut self,
        signature: &mut ClassSignature,
        concrete: Option<&'static str>,
        span: Span,
    ) -> Result<()> {
        let object = self.expand(signature.self_type);
        let (methods, row) = self.types.methods(object);
        signature.self_row = row;
        let mut undeclared = Vec::new();
        for method in methods.into_iter().filter(|method| method.name != SELF_MARKER) {
            let private =
                (self.types.presence(method.kind) == Presence::Private).then_some(method.kind);
            match signature.methods.get_mut(&method.name) {
                Some(known) => known.private = private,
                None => {
                    undeclared.push(method.name.clone());
                    signature.methods.insert(
                        method.name,
                        ClassMethod { ty: method.ty, private, is_virtual: true },
                    );
                }
            }
        }
        match concrete.filter(|_| !undeclared.is_empty()) {
            Some(noun) => Err(ClassProblem::UndeclaredMethods(noun, undeclared).at(span)),
            None => Ok(()),
        }
    }

    /// Catches up for the last time, and takes the private methods out of the type of `self`.
    pub(super) fn complete(
        &mut self,
        signature: &mut ClassSignature,
        concrete: Option<&'static str>,
        span: Span,
    ) -> Result<()> {
        self.catch_up(signature, concrete, span)?;
        let object = self.expand(signature.self_type);
        let absent = self.types.method_kind(Presence::Absent);
        for method in self.types.methods(object).0 {
            if self.types.presence(method.kind) == Presence::Private {
                self.types.link_kind(method.kind, absent);
            }
        }
        Ok(())
    }

    /// An object that is no class has no heirs, so its type is closed.
    pub(super) fn close_self(&mut self, signature: &ClassSignature, span: Span) -> Result<()> {
        let object = self.expand(signature.self_type);
        let (methods, row) = self.types.methods(object);
        if methods.iter().any(|method| method.name == SELF_MARKER) {
            return Err(ClassProblem::ClosesSelf.at(span));
        }
        if self.types.is_variable(row) {
            let end = self.types.add(Shape::Nil, self.types.level(row));
            self.types.link(row, end);
        }
        Ok(())
    }
}

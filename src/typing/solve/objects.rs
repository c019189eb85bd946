//! Unifying objects. Each side's row grows by what only the other has:
//!
//! ```text
//! < a : int; 'r1 >  =  < b : bool; 'r2 >      'r1 := b : bool; 'r      'r2 := a : int; 'r
//! ```

use super::unify::Operand;
use super::{Clash, Side, Unified};
use crate::source::Name;
use crate::typing::checker::Checker;
use crate::typing::types::*;
use itertools::{EitherOrBoth, Itertools};

/// A private method that keeps the type of `self` open while its class is checked.
pub const SELF_MARKER: &str = "*self*";

/// Of two sorted lists: the methods of the first alone, those of the second alone, and those of both.
pub fn merge_methods(
    first: Vec<Method>,
    second: Vec<Method>,
) -> (Vec<Method>, Vec<Method>, Vec<(Method, Method)>) {
    let (mut only_first, mut only_second, mut both) = (Vec::new(), Vec::new(), Vec::new());
    for method in first.into_iter().merge_join_by(second, |it, other| it.name.cmp(&other.name)) {
        match method {
            EitherOrBoth::Left(method) => only_first.push(method),
            EitherOrBoth::Right(method) => only_second.push(method),
            EitherOrBoth::Both(method, other) => both.push((method, other)),
        }
    }
    (only_first, only_second, both)
}

impl Checker<'_> {
    /// Links two types that may be part of themselves, and then compares what is in them.
    pub(super) fn merge_then(
        &mut self,
        found: Operand,
        expected: Operand,
        compare: impl FnOnce(&mut Self) -> Unified,
    ) -> Unified {
        self.merge(found, expected);
        let loser =
            [found.head, expected.head].into_iter().find(|&it| self.types.resolve(it) != it);
        compare(self).inspect_err(|_| loser.into_iter().for_each(|it| self.types.unlink(it)))
    }

    pub(super) fn unify_objects(&mut self, found: Operand, expected: Operand) -> Unified {
        let (Shape::Object(methods, name), Shape::Object(others, other_name)) =
            (self.types.shape(found.head).clone(), self.types.shape(expected.head).clone())
        else {
            unreachable!("both are objects")
        };
        self.merge_then(found, expected, |this| this.unify_methods(methods, others))?;
        // A name holds for as long as no method has been added.
        let holds = |name: &std::rc::Rc<Abbreviation>| {
            let end = name.arguments.first().map(|&end| self.types.shape(end));
            matches!(end, Some(Shape::Variable(_) | Shape::Universal(_) | Shape::Nil))
        };
        let name = other_name.filter(holds).or(name.filter(holds));
        for object in [found.head, expected.head] {
            if let Shape::Object(methods, _) = self.types.shape(object) {
                self.types.set_shape(object, Shape::Object(*methods, name.clone()));
            }
        }
        Ok(())
    }

    pub(super) fn unify_methods(&mut self, found: Type, expected: Type) -> Unified {
        let ((methods, end), (others, other_end)) =
            (self.types.methods(found), self.types.methods(expected));
        let (only_found, only_expected, both) = merge_methods(methods, others);
        let (level, other_level) = (self.types.level(found), self.types.level(expected));
        let rest = match (only_found.is_empty(), only_expected.is_empty()) {
            (_, true) => end,
            (true, false) => other_end,
            (false, false) => self.types.variable(level.min(other_level)),
        };
        self.growing([end, other_end], |this| {
            let extra = this.types.method_chain(&only_found, rest, level);
            this.unify_parts(extra, other_end)?;
            let extra = this.types.method_chain(&only_expected, rest, other_level);
            this.unify_parts(end, extra)?;
            for (method, other) in both {
                this.unify_kinds(method.kind, other.kind);
                if !this.context.equations.is_empty() {
                    this.lower_like(method.ty, rest)?;
                }
                this.unify_parts(method.ty, other.ty)?;
            }
            Ok(())
        })
    }

    /// If `grow` fails, reopens the `ends` of two rows, so that a message shows what each had.
    pub(super) fn growing(
        &mut self,
        ends: [Type; 2],
        grow: impl FnOnce(&mut Self) -> Unified,
    ) -> Unified {
        let open: Vec<Type> = ends.into_iter().filter(|&end| self.types.is_variable(end)).collect();
        grow(self).inspect_err(|_| open.into_iter().for_each(|end| self.types.unlink(end)))
    }

    /// Unifies a chain of methods with the end of a closed object, which hides the private ones.
    pub(super) fn close_methods(&mut self, found: Type, expected: Type) -> Unified {
        let (chain, nil, side) = match self.types.shape(found) {
            Shape::Nil => (expected, found, Side::Found),
            _ => (found, expected, Side::Expected),
        };
        let (methods, end) = self.types.methods(chain);
        for method in methods {
            if method.name == SELF_MARKER {
                return Err(Clash::SelfClosed);
            }
            if self.types.presence(method.kind) == Presence::Public {
                return Err(Clash::MissingMethod(side, method.name));
            }
            let absent = self.types.method_kind(Presence::Absent);
            self.types.link_kind(method.kind, absent);
        }
        self.unify_parts(end, nil)
    }

    pub fn unify_kinds(&mut self, first: MethodKind, second: MethodKind) {
        match (self.types.presence(first), self.types.presence(second)) {
            (Presence::Private, _) => self.types.link_kind(first, second),
            (_, Presence::Private) => self.types.link_kind(second, first),
            _ => {}
        }
    }

    /// The type of the public method `name`, which `object` gains if it can.
    pub fn method_type(&mut self, object: Type, name: &Name) -> Result<Type, Clash> {
        let head = self.expand_strictly(object)?;
        let (public, level) = (self.types.method_kind(Presence::Public), self.types.level(head));
        if !matches!(self.types.shape(head), Shape::Object(..)) {
            let chain = self.types.variable(level);
            let open = self.types.add(Shape::Object(chain, None), level);
            self.unify(object, open)?;
        }
        let (methods, end) = self.types.methods(head);
        if let Some(method) = methods.iter().find(|method| method.name == *name) {
            self.unify_kinds(method.kind, public);
            return Ok(method.ty);
        }
        let end = self.expand_strictly(end)?;
        match self.types.shape(end) {
            Shape::Variable(_) => {
                let level = self.types.level(end);
                let parts = [(); 2].map(|_| self.types.variable(level));
                let chain = self.types.add(Shape::Method(name.clone(), public, parts), level);
                self.types.link(end, chain);
                Ok(parts[0])
            }
            // An equation has shown more methods.
            Shape::Method(..) => {
                let rest = self.types.add(Shape::Object(end, None), self.types.level(end));
                self.method_type(rest, name)
            }
            _ => Err(Clash::MissingMethod(Side::Found, name.clone())),
        }
    }
}

//! Written types of objects and polymorphic variants.

use super::variables::Reading;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ObjectField, VariantBound, VariantField};
use crate::typing::checker::Checker;
use crate::typing::declared::NameMap;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::Result;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::solve::Copier;
use crate::typing::types::{
    Abbreviation, Fixed, Method, Presence, Row, Shape, Tag, Type, TypeList, hash_of_name,
};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The tags read so far, by the number that stands for each at run time.
type Tags = FxHashMap<i32, (Name, Tag)>;

impl Checker<'_> {
    pub(super) fn read_object(
        &mut self,
        env: &Env,
        fields: &[ObjectField],
        is_open: bool,
        reading: &mut Reading,
    ) -> Result<Type> {
        let mut known = NameMap::default();
        for field in fields {
            let (methods, span) = match field {
                ObjectField::Method(name, scheme) => {
                    (vec![(name.name.clone(), self.read_poly(env, scheme, reading)?)], name.span)
                }
                ObjectField::Inherit(ty) => (self.inherited_methods(env, ty, reading)?, ty.span),
            };
            for (name, ty) in methods {
                let earlier = *known.entry(name.clone()).or_insert(ty);
                if !self.agree(ty, earlier) {
                    return Err(DeclarationProblem::TwoTypes("method", name, earlier, ty).at(span));
                }
            }
        }
        known.sort_keys();
        let kind = self.types.method_kind(Presence::Public);
        let methods: Vec<_> =
            known.into_iter().map(|(name, ty)| Method { name, kind, ty }).collect();
        let end = match is_open {
            true => self.written_variable(None, reading),
            false => self.new_type(Shape::Nil),
        };
        let chain = self.types.method_chain(&methods, end, self.context.level);
        Ok(self.new_type(Shape::Object(chain, None)))
    }

    /// Types with universal variables can be equal where they cannot be unified.
    fn agree(&mut self, first: Type, second: Type) -> bool {
        self.are_equal(&[first], &[second], false) || self.unify(first, second).is_ok()
    }

    fn inherited_methods(
        &mut self,
        env: &Env,
        written: &ast::Type,
        reading: &mut Reading,
    ) -> Result<Vec<(Name, Type)>> {
        let (ty, expanded) = self.read_inherited(env, written, reading)?;
        let (methods, end) = self.types.methods(expanded);
        match (self.types.shape(expanded), self.types.shape(end)) {
            (Shape::Object(..), Shape::Nil) => {
                Ok(methods.into_iter().map(|method| (method.name, method.ty)).collect())
            }
            _ => {
                Err(DeclarationProblem::CannotInherit("a closed object type", ty).at(written.span))
            }
        }
    }

    /// A type whose methods or tags are taken, and its expansion.
    fn read_inherited(
        &mut self,
        env: &Env,
        written: &ast::Type,
        reading: &mut Reading,
    ) -> Result<(Type, Type)> {
        let ty = self.read_type(env, written, reading)?;
        let expanded = self.expand(ty);
        match self.types.head(ty).filter(|_| self.types.is_variable(expanded)) {
            Some(path) => {
                let name = self.types.path_name(path).clone();
                Err(DeclarationProblem::Undefined(name).at(written.span))
            }
            None => Ok((ty, expanded)),
        }
    }

    /// `#c` abbreviates an open object, so each mention is expanded at once, with an end of its own.
    pub(super) fn read_class(
        &mut self,
        env: &Env,
        name: &ast::TypePath,
        arguments: &[ast::Type],
        span: Span,
        reading: &mut Reading,
    ) -> Result<Type> {
        self.lookup_path(env, Namespace::ClassType, name)?;
        let mut open_name = name.clone();
        open_name.last.name = format!("#{}", name.last.name).into();
        let path = self.lookup_path(env, Namespace::Type, &open_name)?;
        let (declaration, arguments) = self.read_arguments(env, path, arguments, span, reading)?;
        let undefined = || DeclarationProblem::Undefined(open_name.last.name.clone()).at(span);
        let body = declaration.manifest.ok_or_else(undefined)?;
        let mut copier = Copier::instance(self.context.level);
        let ty = self.substitute(&mut copier, &declaration.parameters, body, &arguments);
        let ty = ty.map_err(|_| undefined())?;
        reading.created.push(self.types.methods(ty).1);
        Ok(ty)
    }

    /// If the variant `is_named` by an `as` that is quantified, its end is that very variable.
    pub(super) fn read_variant(
        &mut self,
        env: &Env,
        variant: &ast::VariantType,
        is_named: bool,
        reading: &mut Reading,
    ) -> Result<Type> {
        let more = self.written_variable(None, reading);
        let outer_count = reading.enclosing_rows.len();
        reading.enclosing_rows.extend((!is_named).then_some(more));
        let (mut tags, mut name) = (Tags::default(), None);
        for field in &variant.fields {
            match field {
                VariantField::Tag { name: written, is_constant, arguments } => {
                    let arguments = self.read_types(env, arguments, reading)?.into();
                    let tag = self.written_tag(written, *is_constant, arguments, &variant.bound)?;
                    self.add_tag(&mut tags, written, tag)?;
                    name = None;
                }
                VariantField::Inherit(written) => {
                    let is_first = tags.is_empty();
                    let ty = self.inherit_tags(env, written, &variant.bound, &mut tags, reading)?;
                    name = match self.types.shape(ty) {
                        &Shape::Named(path, ref arguments) if is_first => {
                            Some(Rc::new(Abbreviation { path, arguments: arguments.clone() }))
                        }
                        _ => None,
                    };
                }
            }
        }
        reading.enclosing_rows.truncate(outer_count);

        let is_closed = !matches!(variant.bound, VariantBound::AtLeast);
        let row = Row { name, ..Row::new(tags.into_values().collect(), more, is_closed) };
        if let VariantBound::AtMost(present) = &variant.bound
            && let Some(stray) = present.iter().find(|tag| row.tag(&tag.name).is_none())
        {
            return Err(DeclarationProblem::UnlistedTag(stray.name.clone()).at(stray.span));
        }
        if row.is_static() {
            self.types.set_shape(more, Shape::Nil);
        }
        Ok(self.types.variant(row, self.context.level))
    }

    fn inherit_tags(
        &mut self,
        env: &Env,
        written: &ast::Type,
        bound: &VariantBound,
        tags: &mut Tags,
        reading: &mut Reading,
    ) -> Result<Type> {
        let (ty, expanded) = self.read_inherited(env, written, reading)?;
        let is_variant = matches!(self.types.shape(expanded), Shape::Variant(_));
        let Some(row) = is_variant.then(|| self.types.row(expanded)).filter(Row::is_static) else {
            let problem = DeclarationProblem::CannotInherit("an exact polymorphic variant", ty);
            return Err(problem.at(written.span));
        };
        for (name, tag) in row.tags {
            let Tag::Present(argument) = tag else { continue };
            let name = ast::Ident { name, span: written.span };
            let tag =
                self.written_tag(&name, argument.is_none(), argument.as_slice().into(), bound)?;
            self.add_tag(tags, &name, tag)?;
        }
        Ok(ty)
    }

    fn written_tag(
        &mut self,
        name: &ast::Ident,
        is_constant: bool,
        arguments: TypeList,
        bound: &VariantBound,
    ) -> Result<Tag> {
        if let VariantBound::AtMost(present) = bound {
            self.types.fuel.spend_on_searches(1, present.len());
            self.check_fuel(name.span)?;
            if present.iter().all(|tag| tag.name != name.name) {
                return Ok(self.types.possible_tag(is_constant, arguments, false));
            }
        }
        if arguments.len() + usize::from(is_constant) > 1 {
            return Err(DeclarationProblem::PresentConjunction(name.name.clone()).at(name.span));
        }
        Ok(Tag::Present(arguments.first().copied()))
    }

    fn add_tag(&mut self, tags: &mut Tags, written: &ast::Ident, tag: Tag) -> Result<()> {
        let ast::Ident { name, span } = written.clone();
        let Some((other, earlier)) = tags.get(&hash_of_name(&name)) else {
            tags.insert(hash_of_name(&name), (name, tag));
            return Ok(());
        };
        if *other != name {
            return Err(DeclarationProblem::SameHash(other.clone(), name).at(span));
        }
        let [earlier, later] = [earlier.clone(), tag].map(|tag| {
            let row = Row::new(vec![(name.clone(), tag)], self.fresh_type(), true);
            self.types.variant(row, self.context.level)
        });
        match self.agree(later, earlier) {
            true => Ok(()),
            false => {
                let name = format!("`{name}").into();
                Err(DeclarationProblem::TwoTypes("tag", name, earlier, later).at(span))
            }
        }
    }

    /// A variant that ends in a universal variable can never gain or lose a tag.
    pub(super) fn fix_if_universal(&mut self, ty: Type) {
        let Shape::Variant(_) = self.types.shape(ty) else { return };
        let mut row = self.types.row(ty);
        if let Shape::Universal(_) = self.types.shape(row.more) {
            for (_, tag) in &mut row.tags {
                if let Tag::Possible(possible) = tag {
                    possible.is_matched = true;
                }
            }
            row.fixed = Some(Fixed::Universal(row.more));
            self.types.set_shape(ty, Shape::Variant(Rc::new(row)));
        }
    }
}

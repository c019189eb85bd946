//! The type of `x` in `p as x`, which says only as much as `p` shows.
//!
//! ```ocaml
//! let map f = function Ok x -> Ok (f x) | Error _ as e -> e
//! ```
//!
//! `e` is matched as an `('a, 'e) result`, but it is a `('b, 'e) result` for any `'b`.

use super::{Checked, Walk};
use crate::core::{Pattern, PatternKind};
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::descriptions::{Record, Variant};
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::types::{Row, Shape, Tag, Type};
use std::rc::Rc;

/// What a pattern shows of the values that it matches.
pub enum Outline {
    /// No more than that they have this type.
    Exactly(Type),
    Tuple(Vec<Outline>),
    List(Vec<Outline>),
    Variant(Rc<Variant>, Vec<Outline>),
    /// The matched type, and the fields that are written.
    Record(Rc<Record>, Type, Vec<Option<Outline>>),
    Tag(Name, Option<Box<Outline>>),
    /// `#t`, with the row of `t`.
    Tags(Row),
    Or(Vec<(Outline, Span)>),
    Annotated(Box<Outline>, Type),
    Exception,
}

impl Checker<'_> {
    pub(super) fn alias_pattern(
        &mut self,
        walk: &mut Walk,
        inner: &ast::Pattern,
        name: &ast::Ident,
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let (inner, outline) = self.subpattern(walk, inner, expected)?;
        let shown = self.deeper(|this| this.type_shown(&outline, inner.span))?;
        self.generalise(shown);
        let variable = self.bind_name(walk, &name.name, shown, name.span, false)?;
        let ty = self.instance(expected.ty);
        self.stored_types.push((variable, ty));
        Ok((Pattern { kind: PatternKind::Alias(Box::new(inner), variable), ty, span }, outline))
    }

    fn type_shown(&mut self, outline: &Outline, span: Span) -> Result<Type> {
        Ok(match outline {
            Outline::Exactly(ty) => *ty,
            Outline::Exception => self.exn_type(),
            Outline::Tuple(parts) => {
                let parts = parts.iter().map(|part| self.type_shown(part, span));
                let parts: Vec<Type> = parts.collect::<Result<_>>()?;
                self.tuple_type(&parts)
            }
            Outline::List(elements) => {
                let element = self.fresh_type();
                elements.iter().try_for_each(|outline| self.show(outline, element, span))?;
                self.list_type(element)
            }
            Outline::Variant(variant, arguments) => {
                let types = self.instances(&[&[variant.result], &variant.arguments[..]].concat());
                if let (Some(path), [Outline::Exactly(record)]) =
                    (variant.inline_record, &arguments[..])
                {
                    // The first argument of an inline record is its variant, which is to be left free.
                    let mut shown = self.types.parts(*record);
                    shown[0] = self.fresh_type();
                    let record = Outline::Exactly(self.named_type(path, &shown));
                    self.show(&record, types[1], span)?;
                    return Ok(types[0]);
                }
                for (argument, &ty) in arguments.iter().zip(&types[1..]) {
                    self.show(argument, ty, span)?;
                }
                types[0]
            }
            Outline::Record(record, matched, written) => {
                self.record_shown(record, *matched, written, span)?
            }
            Outline::Tag(name, argument) => {
                let argument = argument.as_ref().map(|it| self.type_shown(it, span)).transpose()?;
                let row = Row::new(
                    vec![(name.clone(), Tag::Present(argument))],
                    self.fresh_type(),
                    false,
                );
                self.new_type(Shape::Variant(row.into()))
            }
            Outline::Tags(row) => {
                let row = Row { more: self.fresh_type(), is_closed: false, ..row.clone() };
                self.new_type(Shape::Variant(row.into()))
            }
            Outline::Or(alternatives) => {
                let ty = self.fresh_type();
                alternatives
                    .iter()
                    .try_for_each(|(outline, span)| self.show(outline, ty, *span))?;
                ty
            }
            Outline::Annotated(inner, written) => {
                if !self.types.free_variables(&[*written]).is_empty() {
                    let ty = self.instance(*written);
                    self.show(inner, ty, span)?;
                }
                self.instance(*written)
            }
        })
    }

    /// Makes `ty` what `outline` shows.
    fn show(&mut self, outline: &Outline, ty: Type, span: Span) -> Result<()> {
        let shown = self.type_shown(outline, span)?;
        self.require(Subject::Pattern, span, shown, Expected::inferred(ty))
    }

    fn record_shown(
        &mut self,
        record: &Record,
        matched: Type,
        written: &[Option<Outline>],
        span: Span,
    ) -> Result<Type> {
        let (shown, fields) = self.record_pattern_instance(record);
        let (same, same_fields) = self.record_pattern_instance(record);
        self.require(Subject::Pattern, span, same, Expected::inferred(matched))?;
        for (index, field) in record.fields.iter().enumerate() {
            let is_refinable =
                !field.is_mutable && !matches!(self.types.shape(field.ty), Shape::Poly(..));
            match written[index].as_ref().filter(|_| is_refinable) {
                Some(outline) => self.show(outline, fields[index], span)?,
                None => self.show(&Outline::Exactly(same_fields[index]), fields[index], span)?,
            }
        }
        Ok(shown)
    }
}

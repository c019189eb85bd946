//! Building variants and records, and using the fields of records.
//!
//! When several types have a constructor or a field of one name, the type that is already known
//! chooses among them. Failing that the other fields do, and failing that the latest wins.

use super::expression::block;
use crate::source::Span;
use crate::syntax::ast::{self, Path};
use crate::typing::checker::Checker;
use crate::typing::declaration::check_distinct;
use crate::typing::declared::{Kind, Record, Variant};
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::lookup::Place;
use crate::typing::tree::{Expr, ExprKind};
use crate::typing::types::Type;
use std::rc::Rc;

impl Checker<'_> {
    pub(super) fn choose_constructor(
        &mut self,
        env: &Env,
        path: &Path,
        expected: Expected,
    ) -> Result<Rc<Variant>> {
        let (place, name) = (self.place(env, &path.modules)?, &path.last.name);
        let (_, kind) = self.types.expand_to_kind(expected.ty);
        if let (Kind::Variant(variants), None) = (&kind, &place.module)
            && let Some(variant) = variants.get(name)
        {
            return Ok(variant.clone());
        }
        let meanings = self.meanings(&place, Namespace::Constructor, name);
        let variants = meanings.filter_map(|entry| match entry {
            Entry::Constructor(variant) => Some(variant.clone()),
            _ => None,
        });
        let considered = if matches!(kind, Kind::Abstract) { 1 } else { usize::MAX };
        let candidates: Vec<_> = variants.take(considered).collect();
        let fitting = candidates.iter().find(|it| self.types.same_head(it.result, expected.ty));
        if let Some(variant) = fitting.or(candidates.first()) {
            return Ok(variant.clone());
        }
        Err(match kind {
            Kind::Variant(_) if place.module.is_none() => {
                Problem::NotInType(name.clone(), expected.ty).at(path.last.span)
            }
            _ => self.unbound(&place, Namespace::Constructor, &path.last),
        })
    }

    /// The types of the `given` arguments of a constructor that builds the `expected` type.
    pub(super) fn constructor_arguments(
        &mut self,
        variant: &Rc<Variant>,
        given: usize,
        subject: Subject,
        span: Span,
        expected: Expected,
    ) -> Result<Vec<Type>> {
        if given != variant.arguments.len() {
            return Err(Problem::ConstructorArity(variant.clone(), given).at(span));
        }
        let arguments = variant.arguments.iter().copied();
        let (found, arguments) =
            self.types.instances(variant.result, arguments, self.context.level);
        self.require(subject, span, found, expected)?;
        Ok(arguments)
    }

    pub(super) fn construction(
        &mut self,
        env: &Env,
        path: &Path,
        argument: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let variant = self.choose_constructor(env, path, expected)?;
        let arguments = match argument.map(|argument| &argument.kind) {
            Some(ast::ExprKind::Tuple(parts)) if variant.arguments.len() > 1 => parts.as_slice(),
            _ => argument.map_or(&[][..], std::slice::from_ref),
        };
        let types = self.constructor_arguments(
            &variant,
            arguments.len(),
            Subject::Expression,
            span,
            expected,
        )?;
        if variant.is_private {
            return Err(Problem::Private(expected.ty).at(span));
        }
        let mut fields = Vec::with_capacity(arguments.len());
        for ((argument, ty), &declared) in arguments.iter().zip(types).zip(&variant.arguments) {
            let is_free = self.types.is_unknown(declared) || variant.name == "::";
            let reason =
                if is_free { expected.part(ty).reason } else { Reason::Declared(variant.span) };
            fields.push(self.argument(env, argument, reason.expects(ty))?);
        }
        Ok(match fields.pop_if(|_| variant.inline_record.is_some()) {
            Some(record) => Expr { ty: expected.ty, span, ..record },
            None => {
                Expr { kind: ExprKind::Construct(variant.id.get(), fields), ty: expected.ty, span }
            }
        })
    }

    fn records_with<'p>(
        &'p self,
        place: &'p Place,
        field: &'p ast::Ident,
    ) -> impl Iterator<Item = &'p Rc<Record>> {
        self.meanings(place, Namespace::Field, &field.name).filter_map(|entry| match entry {
            Entry::Field(record) => Some(record),
            _ => None,
        })
    }

    /// The record of the type `known`, if `field` can mean one of its fields at `place`.
    fn record_of(&mut self, known: Type, place: &Place, field: &ast::Ident) -> Option<Rc<Record>> {
        let (_, Kind::Record(record)) = self.types.expand_to_kind(known) else { return None };
        if place.module.is_none() {
            return Some(record);
        }
        let candidates: Vec<_> = self.records_with(place, field).cloned().collect();
        candidates.into_iter().find(|it| self.types.same_head(it.result, known))
    }

    /// The record that has these `fields`, and no others if `is_complete`.
    pub(super) fn choose_record(
        &mut self,
        env: &Env,
        fields: &[&Path],
        known: Type,
        is_complete: bool,
    ) -> Result<Rc<Record>> {
        check_distinct(fields.iter().map(|path| &path.last), "field")?;
        // A module before one of the fields qualifies them all.
        let path = fields.iter().find(|path| !path.modules.is_empty()).unwrap_or(&fields[0]);
        let place = self.place(env, &path.modules)?;
        if let Some(record) = self.record_of(known, &place, &path.last) {
            return Ok(record);
        }
        let candidates = || self.records_with(&place, &path.last);
        let has_all =
            |it: &&Rc<Record>| fields.iter().all(|path| it.fields.contains_key(&path.last.name));
        let fitting = || candidates().filter(has_all);
        let exact = fitting().find(|it| !is_complete || it.fields.len() == fields.len());
        let chosen = exact.or_else(|| fitting().chain(candidates()).next());
        chosen.cloned().ok_or_else(|| self.unbound(&place, Namespace::Field, &path.last))
    }

    pub(super) fn field_index(&mut self, env: &Env, record: &Record, path: &Path) -> Result<usize> {
        let place = self.place(env, &path.modules)?;
        let is_here = self.record_of(record.result, &place, &path.last).is_some();
        let index = record.fields.get_index_of(&path.last.name).filter(|_| is_here);
        index.ok_or_else(|| {
            Problem::NotInType(path.last.name.clone(), record.result).at(path.last.span)
        })
    }

    /// A fresh instance of the type of `record`, and of each field.
    pub(super) fn record_instance(&mut self, record: &Record) -> (Type, Vec<Type>) {
        let fields = record.fields.values().map(|field| field.ty);
        self.types.instances(record.result, fields, self.context.level)
    }

    /// An expression before `.field` or `with`, which are the places where an inline record can be.
    fn record_operand(&mut self, env: &Env, operand: &ast::Expr) -> Result<(Expr, Subject)> {
        match &operand.kind {
            ast::ExprKind::Variable(path) => self.any_variable(env, path, operand.span),
            _ => Ok((self.infer(env, operand)?, Subject::Expression)),
        }
    }

    /// `{ base with x = e }` is `let r = base in { x = e; y = r.y }`.
    pub(super) fn record_value(
        &mut self,
        env: &Env,
        base: Option<&ast::Expr>,
        given: &[(Path, ast::Expr)],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let base = base.map(|base| self.record_operand(env, base)).transpose()?;
        let known = match (&base, self.types.expand_to_kind(expected.ty)) {
            (None, _) | (_, (_, Kind::Record(_))) => expected.ty,
            (Some((base, _)), _) => base.ty,
        };
        let paths: Vec<_> = given.iter().map(|(path, _)| path).collect();
        let record = self.choose_record(env, &paths, known, base.is_none())?;
        if record.is_inline && !self.is_inline_record(expected.ty) {
            return Err(Problem::InlineRecordEscapes.at(span));
        }
        let mut values = vec![None; record.fields.len()];
        for (path, value) in given {
            values[self.field_index(env, &record, path)?] = Some(value);
        }
        let (ty, types) = self.record_instance(&record);
        self.require(Subject::Expression, span, ty, expected)?;
        if record.is_private {
            return Err(Problem::Private(ty).at(span));
        }
        let mut fields = Vec::with_capacity(values.len());
        for ((value, &ty), field) in values.iter().zip(&types).zip(record.fields.values()) {
            let expected = Reason::Declared(field.span).expects(ty);
            fields.push(value.map(|value| self.argument(env, value, expected)).transpose()?);
        }
        let (id, mut statements) = (record.id.get(), Vec::new());
        if let Some((base, subject)) = base {
            // The fields that are replaced may change their types.
            let (original, kept) = self.record_instance(&record);
            let base =
                self.conform(subject, base, Reason::HasField(paths[0].span()).expects(original))?;
            let (base_span, base) = (base.span, self.save("record", base, &mut statements));
            for (index, field) in fields.iter_mut().enumerate().filter(|(_, field)| field.is_none())
            {
                let declared = Reason::Declared(record.fields[index].span).expects(types[index]);
                self.require(Subject::Expression, base_span, kept[index], declared)?;
                let kind = ExprKind::Field(Box::new(self.read(base, base_span)), id, index);
                *field = Some(Expr { kind, ty: kept[index], span: base_span });
            }
        }
        let Some(fields) = fields.into_iter().collect() else {
            let missing = record.fields.keys().zip(values).filter(|(_, value)| value.is_none());
            let names = missing.map(|(name, _)| name.clone()).collect();
            return Err(Problem::MissingFields(names, ty).at(span));
        };
        Ok(block(statements, Expr { kind: ExprKind::Construct(id, fields), ty, span }, span))
    }

    /// `operand.path`, or `operand.path <- assigned`.
    pub(super) fn field(
        &mut self,
        env: &Env,
        operand: &ast::Expr,
        path: &Path,
        assigned: Option<&ast::Expr>,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (operand, subject) = self.record_operand(env, operand)?;
        let record = self.choose_record(env, &[path], operand.ty, false)?;
        let (id, index) = (record.id.get(), self.field_index(env, &record, path)?);
        let field = record.fields[index];
        let (owner, types) = self.types.instances(record.result, [field.ty], self.context.level);
        let has_field = Reason::HasField(path.span()).expects(owner);
        let operand = Box::new(self.conform(subject, operand, has_field)?);
        let Some(assigned) = assigned else {
            let read = Expr { kind: ExprKind::Field(operand, id, index), ty: types[0], span };
            return self.conform(Subject::Variable(field.span), read, expected);
        };
        let assigned =
            self.argument(env, assigned, Reason::Declared(field.span).expects(types[0]))?;
        if !field.is_mutable {
            return Err(Problem::ImmutableField(path.last.name.clone(), field.span).at(span));
        }
        if record.is_private {
            return Err(Problem::Private(owner).at(span));
        }
        let kind = ExprKind::SetField(operand, id, index, Box::new(assigned));
        self.of_unit_type(kind, span, expected)
    }
}

//! Building records, and using their fields.

use super::build::{block, plain_let, wildcard};
use crate::core::{Expr, ExprKind, Pattern, PatternKind, Statement, WIDE_RECORD};
use crate::diagnostic::Warning;
use crate::source::Span;
use crate::syntax::ast::{self, Path};
use crate::typing::checker::Checker;
use crate::typing::descriptions::Record;
use crate::typing::env::Env;
use crate::typing::errors::{Expected, Problem, Reason, Result, Subject};
use crate::typing::types::{Shape, Type, fuel};
use rustc_hash::FxHashSet;
use std::rc::Rc;

impl Checker<'_> {
    /// A fresh instance of the type of `record`, and of each field.
    pub fn record_instance(&mut self, record: &Record) -> (Type, Vec<Type>) {
        self.types.fuel.spend(fuel::NODE * record.fields.len());
        let declared: Vec<Type> =
            record.fields.iter().map(|it| it.ty).chain([record.result]).collect();
        let mut types = self.instances(&declared);
        (types.remove(record.fields.len()), types)
    }

    /// An expression before `.field` or `with`, which are the places where an inline record can be.
    fn record_operand(&mut self, env: &Env, operand: &ast::Expr) -> Result<(Expr, Subject)> {
        match &operand.kind {
            ast::ExprKind::Variable(path) => self.any_variable(env, path, operand.span),
            ast::ExprKind::Record(base, fields) => {
                let unknown = Expected::inferred(self.fresh_type());
                let record =
                    self.any_record(env, base.as_deref(), fields, operand.span, unknown)?;
                Ok((record, Subject::Expression))
            }
            _ => Ok((self.infer(env, operand)?, Subject::Expression)),
        }
    }

    /// The argument of a constructor that has an inline record.
    pub(super) fn inline_record(
        &mut self,
        env: &Env,
        argument: &ast::Expr,
        expected: Expected,
    ) -> Result<Expr> {
        let is_variable = |expr: &ast::Expr| matches!(expr.kind, ast::ExprKind::Variable(_));
        match &argument.kind {
            ast::ExprKind::Record(base, fields) if base.as_deref().is_none_or(is_variable) => {
                self.any_record(env, base.as_deref(), fields, argument.span, expected)
            }
            ast::ExprKind::Variable(path) => {
                let (record, subject) = self.any_variable(env, path, argument.span)?;
                if !self.is_inline_record(record.ty) {
                    return Err(Problem::InlineRecordExpected.at(argument.span));
                }
                // Only the fields must agree, so the variant may come out at another type.
                let mut ty = expected.ty;
                if let Shape::Named(path, mut arguments) = self.types.shape(expected.ty).clone() {
                    arguments.iter_mut().for_each(|argument| *argument = self.instance(*argument));
                    arguments[0] = self.fresh_type();
                    ty = self.named_type(path, &arguments);
                }
                self.conform(subject, record, Expected { ty, ..expected })
            }
            _ => Err(Problem::InlineRecordExpected.at(argument.span)),
        }
    }

    pub(super) fn record_value(
        &mut self,
        env: &Env,
        base: Option<&ast::Expr>,
        given: &[(Path, ast::Expr)],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let record = self.any_record(env, base, given, span, expected)?;
        match self.is_inline_record(record.ty) {
            true => Err(Problem::InlineRecordEscapes.at(span)),
            false => Ok(record),
        }
    }

    /// A record, even an inline one. `{ base with x = e }` is `let r = base in { x = e; y = r.y }`.
    fn any_record(
        &mut self,
        env: &Env,
        base: Option<&ast::Expr>,
        given: &[(Path, ast::Expr)],
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let base = base.map(|base| self.record_operand(env, base)).transpose()?;
        let is_record =
            self.concrete_declaration(expected.ty).is_some_and(|(_, it)| it.is_record());
        let known = base.as_ref().filter(|_| !is_record).map_or(expected.ty, |(base, _)| base.ty);
        let paths: Vec<_> = given.iter().map(|(path, _)| path).collect();
        let (record, positions) = self.choose_record(env, &paths, Some(known), base.is_none())?;
        let mut values = vec![None; record.fields.len()];
        for (position, (_, value)) in positions.into_iter().zip(given) {
            values[position] = Some(value);
        }
        let is_copied = base.is_some()
            && !record.is_private
            && values.len() >= WIDE_RECORD.max(given.len() + 1)
            && self.keeps_its_type(&record, &values);
        let base = match base {
            Some((base, subject)) if is_copied => {
                let has_field = Reason::HasField(paths[0].span());
                let ty = self.instance(record.result);
                let base = self.conform(subject, base, has_field.expects(ty))?;
                self.require(Subject::Expression, span, ty, expected)?;
                return self.wide_update(env, &record, self.retype(base, ty), &values, span);
            }
            other => other,
        };
        let (ty, types) = self
            .decompose(Subject::Expression, span, expected, |this| this.record_instance(&record))?;
        if record.is_private {
            return Err(Problem::Private(ty).at(span));
        }
        let (mut fields, mut is_nonexpansive) = (Vec::with_capacity(values.len()), true);
        for ((value, &ty), field) in values.iter().zip(&types).zip(record.fields.iter()) {
            let expected = Reason::Declared(field.span).expects(ty);
            let value = value.map(|value| self.check_field(env, value, expected)).transpose()?;
            if let (Some(value), Some(_)) = (&value, &base) {
                is_nonexpansive &= !field.is_mutable && self.is_nonexpansive(value);
            }
            fields.push(value);
        }
        let (id, mut statements) = (self.record_id(&record), Vec::new());
        if let Some((base, subject)) = base {
            self.judge(span, is_nonexpansive && self.is_nonexpansive(&base));
            // The fields that are replaced may change their types.
            let (original, kept) = self.record_instance(&record);
            let base =
                self.conform(subject, base, Reason::HasField(paths[0].span()).expects(original))?;
            let (base_span, base) = (base.span, self.retype(base, original));
            let base = self.save("record", base, &mut statements);
            if fields.iter().all(Option::is_some) {
                let (message, label) = ("this `with` keeps nothing", "every field is given anew");
                self.warn(Warning::UselessRecordWith.at(message, span, label));
                // OCaml looks at the record even so, which matters in a `let rec`.
                let parts = kept.iter().map(|&ty| wildcard(ty, base_span)).collect();
                let (kind, value) = (PatternKind::Construct(id, parts), self.read(base, base_span));
                let pattern = Pattern { kind, ty: original, span: base_span };
                statements.push(plain_let(pattern, value, base_span));
            }
            for (index, field) in fields.iter_mut().enumerate().filter(|(_, field)| field.is_none())
            {
                let declared = Reason::Declared(record.fields[index].span).expects(types[index]);
                self.require(Subject::Expression, base_span, kept[index], declared)?;
                let kind = ExprKind::Field(Box::new(self.read(base, base_span)), id, index);
                *field = Some(Expr { kind, ty: kept[index], span: base_span });
            }
        }
        let Some(fields) = fields.into_iter().collect() else {
            let missing = record.fields.iter().zip(values).filter(|(_, value)| value.is_none());
            let names = missing.map(|(field, _)| field.name.clone()).collect();
            return Err(Problem::MissingFields(names, ty).at(span));
        };
        Ok(block(statements, Expr { kind: ExprKind::Construct(id, fields), ty, span }, span))
    }

    /// Whether the fields for which there are no new `values` fix every parameter of the record.
    fn keeps_its_type(&mut self, record: &Record, values: &[Option<&ast::Expr>]) -> bool {
        let mut open = FxHashSet::from_iter(self.types.free_variables(&[record.result]));
        let mut kept = record.fields.iter().zip(values).filter(|(_, value)| value.is_none());
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        while !open.is_empty() {
            let Some(ty) = pending.pop().or_else(|| Some(kept.next()?.0.ty)) else { return false };
            open.remove(&self.types.resolve(ty));
            match self.types.shape(ty).clone() {
                _ if !seen.insert(self.types.resolve(ty)) => {}
                Shape::Arrow(..) | Shape::Tuple(_) => pending.extend(self.types.parts(ty)),
                Shape::Named(path, arguments) => {
                    let uses = arguments.iter().zip(self.variances(path, arguments.len()));
                    pending.extend(uses.filter(|(_, it)| it.is_injective()).map(|(ty, _)| *ty));
                }
                _ => {}
            }
        }
        true
    }

    /// `let r = copy base in r.x <- e; r`. To name each field at each update would take quadratic time.
    fn wide_update(
        &mut self,
        env: &Env,
        record: &Record,
        base: Expr,
        values: &[Option<&ast::Expr>],
        span: Span,
    ) -> Result<Expr> {
        let (id, ty, mut statements) = (self.record_id(record), base.ty, Vec::new());
        let mut is_nonexpansive = self.is_nonexpansive(&base);
        let copy = Expr { kind: ExprKind::Copy(Box::new(base), id), ty, span };
        let copy = self.save("record", copy, &mut statements);
        for (index, (value, field)) in values.iter().zip(record.fields.iter()).enumerate() {
            let Some(value) = value else { continue };
            let types = self.instances(&[record.result, field.ty]);
            self.require(Subject::Expression, span, types[0], Expected::inferred(ty))?;
            let expected = Reason::Declared(field.span).expects(types[1]);
            let value = self.check_field(env, value, expected)?;
            is_nonexpansive &= !field.is_mutable && self.is_nonexpansive(&value);
            let kind =
                ExprKind::SetField(Box::new(self.read(copy, span)), id, index, Box::new(value));
            let unit = Expected::inferred(self.fresh_type());
            statements.push(Statement::Eval(self.of_unit_type(kind, span, unit)?));
        }
        // The last field is computed first.
        statements[1..].reverse();
        self.judge(span, is_nonexpansive);
        Ok(block(statements, self.read(copy, span), span))
    }

    /// The checked `operand`, its record, and the position and type of the field `path`.
    fn field_of(
        &mut self,
        env: &Env,
        operand: &ast::Expr,
        path: &Path,
    ) -> Result<(Expr, Rc<Record>, usize, Type)> {
        let (operand, subject) = self.record_operand(env, operand)?;
        let (record, positions) = self.choose_record(env, &[path], Some(operand.ty), false)?;
        let types = self.instances(&[record.result, record.fields[positions[0]].ty]);
        let operand =
            self.conform(subject, operand, Reason::HasField(path.span()).expects(types[0]))?;
        Ok((self.retype(operand, types[0]), record, positions[0], types[1]))
    }

    pub(super) fn field(
        &mut self,
        env: &Env,
        operand: &ast::Expr,
        path: &Path,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (operand, record, position, ty) = self.field_of(env, operand, path)?;
        let kind = ExprKind::Field(Box::new(operand), self.record_id(&record), position);
        let read = Expr { kind, ty: self.instance_poly(ty, false).1, span };
        self.conform(Subject::Variable(record.fields[position].span), read, expected)
    }

    pub(super) fn assign_field(
        &mut self,
        env: &Env,
        operand: &ast::Expr,
        path: &Path,
        value: &ast::Expr,
        span: Span,
        expected: Expected,
    ) -> Result<Expr> {
        let (operand, record, position, ty) = self.field_of(env, operand, path)?;
        let field = &record.fields[position];
        let value = self.check_field(env, value, Reason::Declared(field.span).expects(ty))?;
        if !field.is_mutable {
            return Err(Problem::ImmutableField(path.last.name.clone(), field.span).at(span));
        }
        if record.is_private {
            return Err(Problem::Private(operand.ty).at(span));
        }
        let kind = ExprKind::SetField(
            Box::new(operand),
            self.record_id(&record),
            position,
            Box::new(value),
        );
        self.of_unit_type(kind, span, expected)
    }
}

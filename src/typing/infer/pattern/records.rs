//! Patterns for records, and for the inline record of a constructor.

use super::{Checked, Outline, Walk};
use crate::core::{Pattern, PatternKind};
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::descriptions::{Record, Variant};
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::types::Type;

impl Checker<'_> {
    /// An inline record is its variant, so the pattern for the `record` must test the constructor.
    pub(super) fn test_constructor(
        &mut self,
        record: Pattern,
        variant: &Variant,
    ) -> Result<Pattern> {
        let Pattern { kind, ty, span } = record;
        let mut tested = |kind| self.test_constructor(Pattern { kind, ty, span }, variant);
        let kind = match kind {
            PatternKind::Variable(it) => {
                PatternKind::Alias(Box::new(tested(PatternKind::Any)?), it)
            }
            PatternKind::Alias(inner, it) => PatternKind::Alias(Box::new(tested(inner.kind)?), it),
            PatternKind::Or(all) => {
                PatternKind::Or(all.into_iter().map(|it| tested(it.kind)).collect::<Result<_>>()?)
            }
            PatternKind::Any => {
                let record = variant.inline_record.and_then(|path| self.record_of(path));
                let (found, types) =
                    self.record_pattern_instance(&record.expect("it has an inline record"));
                self.require(Subject::Pattern, span, found, Expected::inferred(ty))?;
                let fields =
                    types.into_iter().map(|ty| Pattern { kind: PatternKind::Any, ty, span });
                PatternKind::Construct(self.variant_id(variant), fields.collect())
            }
            fields => fields,
        };
        Ok(Pattern { kind, ty, span })
    }

    /// The type of a record and those of its fields, polymorphic ones instantiated too.
    pub(super) fn record_pattern_instance(&mut self, record: &Record) -> (Type, Vec<Type>) {
        let (result, types) = self.record_instance(record);
        (result, types.into_iter().map(|ty| self.instance_poly(ty, false).1).collect())
    }

    pub(super) fn record_pattern(
        &mut self,
        walk: &mut Walk,
        given: &[(ast::Path, ast::Pattern)],
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let paths: Vec<_> = given.iter().map(|(path, _)| path).collect();
        let (record, indices) = self.choose_record(&walk.env, &paths, Some(expected.ty), false)?;
        let (found, types) = self.deeper(|this| {
            let (found, types) = this.record_pattern_instance(&record);
            this.require(Subject::Pattern, span, found, expected).map(|()| (found, types))
        })?;
        self.generalise_structure(found);
        types.iter().for_each(|&ty| self.generalise_structure(ty));
        let mut fields: Vec<_> =
            types.iter().map(|&ty| Pattern { kind: PatternKind::Any, ty, span }).collect();
        let mut outlines: Vec<_> = types.iter().map(|_| None).collect();
        // Equations flow from each field to those that are declared after it.
        let mut written: Vec<_> = indices.into_iter().zip(given).collect();
        written.sort_by_key(|(index, _)| *index);
        for (index, (_, pattern)) in written {
            let (pattern, outline) = self.subpattern(walk, pattern, expected.part(types[index]))?;
            (fields[index], outlines[index]) = (pattern, Some(outline));
        }
        let (kind, ty) =
            (PatternKind::Construct(self.record_id(&record), fields), self.instance(found));
        let is_fixed = record.is_private || record.is_inline;
        let outline =
            if is_fixed { Outline::Exactly(ty) } else { Outline::Record(record, ty, outlines) };
        Ok((Pattern { kind, ty, span }, outline))
    }
}

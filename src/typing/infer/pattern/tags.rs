//! Patterns for polymorphic variants.
//!
//! A tag in a pattern is only possible at first. Once all the cases are known, the row is closed if
//! they need it to be, and otherwise the tags become present.

use super::alternatives::either;
use super::{Checked, Outline, Walk};
use crate::core::{Origin, Pattern, PatternKind};
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::env::{Env, Namespace};
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::types::{Abbreviation, GENERIC, PossibleTag, Row, Shape, Tag, TypeList, fuel};

impl Checker<'_> {
    pub(super) fn tag_pattern(
        &mut self,
        walk: &mut Walk,
        name: &Name,
        argument: Option<&ast::Pattern>,
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let types: TypeList = argument.iter().map(|_| self.types.variable(GENERIC)).collect();
        let tag = self.types.possible_tag(argument.is_none(), types.clone(), true);
        let row = Row::new(vec![(name.clone(), tag)], self.types.variable(GENERIC), false);
        let found = self.types.variant(row, GENERIC);
        let wanted = self.generic_instance(expected.ty);
        if !self.absorb_tag(found, wanted, span) {
            self.take_apart(found, span, expected)?;
        }
        let ty = self.instance(expected.ty);
        let (fields, mut outlines) =
            self.subpatterns(walk, argument.into_iter().zip(types), expected)?;
        let kind = PatternKind::Construct(self.tag_id(name, argument.is_some()), fields);
        Ok((Pattern { kind, ty, span }, Outline::Tag(name.clone(), outlines.pop().map(Box::new))))
    }

    /// `#t`.
    pub(super) fn tags_pattern(
        &mut self,
        env: &Env,
        written: &ast::TypePath,
        span: Span,
        expected: Expected,
    ) -> Result<Checked> {
        let path = self.lookup_path(env, Namespace::Type, written)?;
        let arity = self.type_declaration(path).map_or(0, |declared| declared.parameters.len());
        let arguments: TypeList = (0..arity).map(|_| self.fresh_type()).collect();
        let named = self.named_type(path, &arguments);
        let expanded = self.expand(named);
        let is_variant = matches!(self.types.shape(expanded), Shape::Variant(_));
        let Some(row) = is_variant.then(|| self.types.row(expanded)).filter(Row::is_static) else {
            return Err(PatternProblem::NotTags(named).at(span));
        };
        self.types.fuel.spend(fuel::ITEM * row.tags.len());
        let ty = self.fresh_type();
        let (mut tags, mut alternatives) = (Vec::new(), Vec::new());
        for (name, tag) in &row.tags {
            let &Tag::Present(argument) = tag else { continue };
            tags.push((
                name.clone(),
                self.types.possible_tag(argument.is_none(), tag.arguments().into(), true),
            ));
            let fields = argument.map(|ty| Pattern { kind: PatternKind::Any, ty, span });
            let kind = PatternKind::Construct(
                self.tag_id(name, argument.is_some()),
                Vec::from_iter(fields),
            );
            alternatives.push(Pattern { kind, ty, span });
        }
        let name = Some(Abbreviation { path, arguments }.into());
        let matched = Row { name, ..Row::new(tags, self.fresh_type(), false) };
        let found = self.new_type(Shape::Variant(matched.into()));
        self.types.link(ty, found);
        self.require(Subject::Pattern, span, found, expected)?;
        let pattern =
            either(alternatives).ok_or_else(|| PatternProblem::NotTags(named).at(span))?;
        Ok((pattern, Outline::Tags(row)))
    }

    /// The tag that `pattern` itself tests for.
    pub fn tag_of(&self, pattern: &Pattern) -> Option<Name> {
        let PatternKind::Construct(id, _) = pattern.kind else { return None };
        let constructor = &self.core_types().constructors[id];
        matches!(constructor.origin, Origin::Tag(_)).then(|| constructor.name.clone())
    }

    /// Settles the tags of `pattern`, once the rows of its match have been closed or left open.
    pub fn finalise_variants(&mut self, pattern: &Pattern) -> Result<()> {
        if let Some(name) = self.tag_of(pattern) {
            let ty = self.expand(pattern.ty);
            if let (Some(Tag::Possible(tag)), Some(row)) =
                (self.types.find_tag(ty, &name), self.types.row_ending(ty))
            {
                self.finalise_tag(&row, tag, pattern.span)?;
            }
        }
        pattern.parts().iter().try_for_each(|part| self.finalise_variants(part))
    }

    fn finalise_tag(&mut self, row: &Row, tag: PossibleTag, span: Span) -> Result<()> {
        match (tag.is_constant, &tag.arguments[..]) {
            (true, []) if !row.is_closed => self.types.link_tag(tag.link, Tag::Present(None)),
            (false, &[first, ref others @ ..]) if !row.is_closed => {
                self.types.link_tag(tag.link, Tag::Present(Some(first)));
                for &other in others {
                    self.require(Subject::Pattern, span, other, Expected::inferred(first))?;
                }
            }
            _ if tag.is_matched && self.types.fixed_reason(row).is_none() => {
                let settled = self.types.possible_tag(tag.is_constant, TypeList::new(), false);
                self.types.link_tag(tag.link, settled);
            }
            _ => {}
        }
        Ok(())
    }
}

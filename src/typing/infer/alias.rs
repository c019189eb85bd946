//! Aliases whose type is looser than that of the value they name.
//!
//! ```ocaml
//! let map f = function Ok x -> Ok (f x) | Error _ as e -> e
//! ```
//!
//! `e` is matched as an `('a, 'e) result` and returned as a `('b, 'e) result`. The two need not have
//! one layout, so that use becomes `match e with Error x -> Error x`. A use whose type turns out to
//! be the matched one stays as it is.

use crate::source::Span;
use crate::typing::checker::Checker;
use crate::typing::declared::{Kind, Variant};
use crate::typing::env::{Target, Value};
use crate::typing::tree::{Case, Expr, ExprKind, Pattern, PatternKind, VariableId};
use crate::typing::types::{GENERIC, Shape, Type};
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct LooseAlias {
    variable: VariableId,
    /// The matched type, expanded as far as the declaration of `variants`.
    matched: Type,
    variants: Vec<Rc<Variant>>,
}

impl Checker<'_> {
    /// What `variable` means in `pattern as variable`, if the pattern leaves part of its type free.
    pub(super) fn loose_alias(&mut self, pattern: &Pattern, variable: VariableId) -> Option<Value> {
        let (matched, Kind::Variant(all)) = self.types.expand_to_kind(pattern.ty) else {
            return None;
        };
        let Shape::Named(id, mut arguments) = self.types.shape(matched).clone() else {
            return None;
        };
        let mut indices = BTreeSet::new();
        self.collect_constructors(pattern, &mut indices)?;
        let variants: Vec<_> = indices.into_iter().map(|index| all[index].clone()).collect();
        if variants.iter().any(|variant| variant.is_private || variant.inline_record.is_some()) {
            return None;
        }
        let contents: Vec<_> = variants.iter().flat_map(|variant| variant.contents()).collect();
        let mentioned = self.types.reachable(&contents);
        let mut is_loose = false;
        for (argument, parameter) in arguments.iter_mut().zip(self.types.written_parameters(id)) {
            if !mentioned.contains(&parameter) {
                (*argument, is_loose) = (self.types.variable(GENERIC), true);
            }
        }
        is_loose.then(|| Value {
            target: Target::Alias(Rc::new(LooseAlias { variable, matched, variants })),
            scheme: Some(self.types.compound(Shape::Named(id, arguments))),
            span: self.binders[variable],
        })
    }

    fn collect_constructors(&self, pattern: &Pattern, indices: &mut BTreeSet<usize>) -> Option<()> {
        match &pattern.kind {
            PatternKind::Construct(id, _) => indices.extend([self.types.constructors[*id].index]),
            PatternKind::Or(alternatives) => {
                alternatives.iter().try_for_each(|it| self.collect_constructors(it, indices))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// The use of `alias` at the type `ty`.
    pub(super) fn settle_alias(&mut self, alias: &LooseAlias, ty: Type, span: Span) -> ExprKind {
        if self.types.are_identical(alias.matched, ty) {
            return ExprKind::Variable(alias.variable);
        }
        let cases = alias.variants.iter().map(|variant| {
            let (mut patterns, mut fields) = (Vec::new(), Vec::new());
            for &argument in &variant.arguments {
                let ty = self.types.specialise(argument, alias.matched);
                let field = self.new_variable("field", ty, span);
                patterns.push(self.binder(field, span));
                fields.push(self.read(field, span));
            }
            let kind = PatternKind::Construct(variant.id.get(), patterns);
            let body = Expr { kind: ExprKind::Construct(variant.id.get(), fields), ty, span };
            Case { pattern: Pattern { kind, ty: alias.matched, span }, guard: None, body }
        });
        let cases = cases.collect();
        ExprKind::matching(self.read(alias.variable, span), cases)
    }
}

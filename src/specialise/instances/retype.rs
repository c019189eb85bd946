//! Variables that `as` binds, which OCaml lets have another type than the value that was matched.
//!
//! ```text
//! match (r : (int, string) result) with          .. | Error _ as e ->
//! | Ok n -> Ok (float n)                    =>        retype e (match e with Error x -> Error x)
//! | Error _ as e -> e
//! ```
//!
//! A plain cast would make both types uniform. So the mention offers both the value and the same
//! constructors at the new type, and flow classes take the second only if `==` cannot tell.

use super::Instantiator;
use crate::core::{ConstructorId, Expr, ExprKind, Origin, Pattern, PatternKind, VariableId};
use crate::specialise::Ground;
use crate::specialise::primitives::RETYPE;
use indexmap::IndexMap;

/// The constructors that some patterns allow, with the patterns of each one's fields.
type Alternatives<'a> = IndexMap<ConstructorId, Vec<&'a [Pattern]>>;

impl<'a> Instantiator<'a> {
    pub(super) fn mention_variable(&mut self, variable: VariableId, ty: Ground) -> Expr {
        let value = self.node(ExprKind::Variable(variable), ty);
        let Some(&pattern) = self.aliases.get(&variable) else { return value };
        self.retype(variable, &[pattern], ty).unwrap_or(value)
    }

    fn retype(
        &mut self,
        variable: VariableId,
        patterns: &[&'a Pattern],
        to: Ground,
    ) -> Option<Expr> {
        let (from, mut alternatives) = (self.variables[variable].ty, Alternatives::new());
        if from == to || !patterns.iter().all(|it| self.list_alternatives(it, &mut alternatives)) {
            return None;
        }
        for &case in alternatives.keys() {
            let is_in_both = self.grounds.has_case(from, case) && self.grounds.has_case(to, case);
            if !is_in_both || self.grounds.case(case).has_mutable_field() {
                return None;
            }
        }
        self.resolve_fields(from);
        self.resolve_fields(to);
        let has_fields = alternatives.keys().any(|&case| self.grounds.case(case).arity() > 0);
        let cases =
            alternatives.into_iter().map(|(case, rows)| self.rebuild(case, &rows, from, to));
        let (cases, scrutinee) = (cases.collect(), self.variable(variable));
        let rebuilt = self.matching(scrutinee, cases, to);
        let original = self.variable(variable);
        Some(if has_fields { self.primitive(RETYPE, vec![original, rebuilt], to) } else { rebuilt })
    }

    fn rebuild(
        &mut self,
        case: ConstructorId,
        rows: &[&'a [Pattern]],
        from: Ground,
        to: Ground,
    ) -> (Pattern, Expr) {
        let variables = self.temporaries(&self.grounds.fields(from, case));
        let mut fields = Vec::new();
        for (field, ty) in self.grounds.fields(to, case).into_iter().enumerate() {
            let patterns: Vec<_> = rows.iter().map(|row| &row[field]).collect();
            let rebuilt = self.retype(variables[field], &patterns, ty);
            fields.push(rebuilt.unwrap_or_else(|| self.variable(variables[field])));
        }
        let binders = variables.iter().map(|&it| self.binder(it)).collect();
        let pattern =
            Pattern { kind: PatternKind::Construct(case, binders), ty: from, span: self.span };
        (pattern, self.node(ExprKind::Construct(case, fields), to))
    }

    /// Returns whether the pattern names every constructor that it allows.
    fn list_alternatives(&mut self, pattern: &'a Pattern, found: &mut Alternatives<'a>) -> bool {
        let types = &self.source.types;
        let (case, fields) = match &pattern.kind {
            PatternKind::Alias(inner, _) => return self.list_alternatives(inner, found),
            PatternKind::Or(choices) => {
                return choices.iter().all(|it| self.list_alternatives(it, found));
            }
            PatternKind::Tuple(parts) => (self.grounds.tuple_case(parts.len()), parts),
            PatternKind::Construct(constructor, fields)
                if matches!(types.constructors[*constructor].origin, Origin::Declared(..)) =>
            {
                (self.grounds.source_case(types, *constructor), fields)
            }
            _ => return false,
        };
        found.entry(case).or_default().push(fields);
        true
    }
}

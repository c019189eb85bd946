//! Guards that are tried on only one of the alternatives that match.
//!
//! ```text
//! | (Some x, _) | (_, Some x) when x > 0 -> ..     (Some 0, Some 1) is not chosen
//! ```

use crate::core::{Expr, ExprKind, Pattern, PatternKind, VariableId};
use crate::diagnostic::Warning;
use crate::typing::checker::Checker;
use itertools::Itertools;

/// Every pair of alternatives is compared, so a long list is left alone.
const MAX_ALTERNATIVES: usize = 50;

impl Checker<'_> {
    pub fn check_guard(&mut self, pattern: &Pattern, guard: &Expr) {
        if !self.is_users_own(pattern.span) {
            return;
        }
        let mut ambiguous = Vec::new();
        find_ambiguous(pattern, &mut ambiguous);
        if let Some(variable) = ambiguous.into_iter().find(|&it| mentions(guard, it)) {
            let name = &self.variables[variable].name;
            let message = format!("the guard sees only the first alternative's `{name}`");
            let label = "a value may match several of these";
            let warning = Warning::AmbiguousVariableInGuard.at(message, pattern.span, label);
            self.warn(warning.with_help("give each alternative a case of its own"));
        }
    }
}

fn find_ambiguous(pattern: &Pattern, found: &mut Vec<VariableId>) {
    if let PatternKind::Or(choices) = &pattern.kind
        && choices.len() <= MAX_ALTERNATIVES
    {
        for (first, second) in choices.iter().tuple_combinations().filter(|(a, b)| overlap(a, b)) {
            let differs = |it: &VariableId| position(first, *it) != position(second, *it);
            found.extend(first.variables().into_iter().filter(differs));
        }
    }
    pattern.parts().iter().for_each(|part| find_ambiguous(part, found));
}

/// Whether some value matches both.
fn overlap(left: &Pattern, right: &Pattern) -> bool {
    use PatternKind::*;
    let parts_overlap = || left.parts().iter().zip(right.parts()).all(|(a, b)| overlap(a, b));
    match (&left.kind, &right.kind) {
        (Alias(..) | Or(_), _) => left.parts().iter().any(|part| overlap(part, right)),
        (_, Alias(..) | Or(_)) => overlap(right, left),
        (Constant(first), Constant(second)) => first == second,
        (Construct(first, _), Construct(second, _)) => first == second && parts_overlap(),
        (Array(first), Array(second)) => first.len() == second.len() && parts_overlap(),
        _ => parts_overlap(),
    }
}

/// The fields that lead to a variable, innermost first.
fn position(pattern: &Pattern, variable: VariableId) -> Option<Vec<usize>> {
    match pattern.kind {
        PatternKind::Variable(it) | PatternKind::Alias(_, it) if it == variable => Some(Vec::new()),
        PatternKind::Alias(..) | PatternKind::Or(_) => position(&pattern.parts()[0], variable),
        _ => pattern.parts().iter().enumerate().find_map(|(field, part)| {
            let mut fields = position(part, variable)?;
            fields.push(field);
            Some(fields)
        }),
    }
}

fn mentions(expr: &Expr, variable: VariableId) -> bool {
    let mut is_found = matches!(expr.kind, ExprKind::Variable(it) if it == variable);
    expr.for_each_child(&mut |child| is_found = is_found || mentions(child, variable));
    is_found
}

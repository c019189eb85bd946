//! A value that a match misses, written as a pattern.

use super::coverage::Head;

use crate::typing::types::{Constructor, Definition, Types};
use itertools::Itertools;

/// Parts that lie deeper than this are shown as `...`.
const MAX_DEPTH: usize = 12;

pub enum Example {
    Any,
    Built(Head, Vec<Example>),
}

/// Where a pattern stands, which decides whether it needs parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Free,
    ListHead,
    Argument,
}

impl Example {
    pub fn show(&self, types: &Types) -> String {
        self.show_at(types, Position::Free, MAX_DEPTH)
    }

    fn show_at(&self, types: &Types, position: Position, depth: usize) -> String {
        let Self::Built(head, parts) = self else { return "_".into() };
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let part = |index: usize, position| parts[index].show_at(types, position, depth);
        let all =
            |separator| (0..parts.len()).map(|index| part(index, Position::Free)).join(separator);
        let enclose_from = |from, text| if position >= from { format!("({text})") } else { text };
        let record = |constructor: &Constructor| {
            let named = constructor
                .fields
                .iter()
                .enumerate()
                .filter(|(index, _)| !matches!(parts[*index], Self::Any));
            let mut fields = named
                .filter_map(|(index, field)| {
                    Some(format!("{} = {}", field.name.as_ref()?, part(index, Position::Free)))
                })
                .collect_vec();
            match fields.len() {
                0 => return "_".into(),
                shown if shown < parts.len() => fields.push("_".into()),
                _ => {}
            }
            format!("{{ {} }}", fields.join("; "))
        };
        let constructor = match head {
            Head::Constant(value) => return value.to_string(),
            Head::Tuple(_) => return format!("({})", all(", ")),
            Head::Array(0) => return "[||]".into(),
            Head::Array(_) => return format!("[| {} |]", all("; ")),
            Head::Lazy => {
                return enclose_from(
                    Position::Argument,
                    format!("lazy {}", part(0, Position::Argument)),
                );
            }
            Head::Constructor(id) => &types.constructors[*id],
        };
        let name = &constructor.name;
        if let Definition::Record(_) = types.declarations[constructor.owner].definition {
            return record(constructor);
        }
        let argument = match &constructor.fields[..] {
            [] => return name.to_string(),
            [_, _] if name == "::" => {
                let text =
                    format!("{} :: {}", part(0, Position::ListHead), part(1, Position::Free));
                return enclose_from(Position::ListHead, text);
            }
            [first, ..] if first.name.is_some() => record(constructor),
            [_] => part(0, Position::Argument),
            _ => format!("({})", all(", ")),
        };
        enclose_from(Position::Argument, format!("{name} {argument}"))
    }
}

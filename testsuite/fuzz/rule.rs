//! Reads `rules/*.txt`, which say how to write a term of each type. docs/testing.md gives the notation.
//!
//! ```text
//! 4 'b list = (List.map (fun $x -> `'b; x: 'a`) `'a list`)
//! ```

use itertools::Itertools;

use crate::types::Type;

const FILES: &[&str] = &[
    include_str!("rules/leaves.txt"),
    include_str!("rules/scalars.txt"),
    include_str!("rules/data.txt"),
    include_str!("rules/control.txt"),
    include_str!("rules/functions.txt"),
    include_str!("rules/loops.txt"),
    include_str!("rules/recursion.txt"),
    include_str!("rules/branches.txt"),
    include_str!("rules/vectors.txt"),
    include_str!("rules/chains.txt"),
    include_str!("rules/lanes.txt"),
    include_str!("rules/trees.txt"),
    include_str!("rules/ranges.txt"),
    include_str!("rules/modules.txt"),
    include_str!("rules/language.txt"),
    include_str!("rules/trips.txt"),
];

/// Rules that may make values uniform. A generated file draws on only some of these, or on none.
pub const FEATURES: [&str; 11] = [
    include_str!("rules/variants.txt"),
    include_str!("rules/gadts.txt"),
    include_str!("rules/polymorphism.txt"),
    include_str!("rules/packages.txt"),
    include_str!("rules/recursive_modules.txt"),
    include_str!("rules/objects.txt"),
    include_str!("rules/casts.txt"),
    include_str!("rules/aliases.txt"),
    include_str!("rules/computed.txt"),
    include_str!("rules/effects.txt"),
    include_str!("rules/domains.txt"),
];

/// The place of the feature that turns some passes off for its whole file, and so must be rare.
pub const DOMAINS: usize = FEATURES.len() - 1;

const BYTES_PER_COST: usize = 60;

pub struct Rule {
    /// How often the rule is chosen. A leaf has none: it ends a term, since its holes have smaller types.
    pub weight: Option<u32>,
    /// How much of a term's size the rule takes up: a long one needs room.
    pub cost: usize,
    /// Its place in [`FEATURES`], if it comes from there.
    pub feature: Option<usize>,
    pub result: Type,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Text(&'static str),
    /// `$x`: a name that is fresh for each use of the rule.
    Name(&'static str),
    /// `<<a|b>>`: one of several texts.
    Choice(Vec<Vec<Piece>>),
    Hole(Hole),
}

pub struct Hole {
    pub filling: Filling,
    pub ty: Type,
    /// The names of the rule that the filling may use.
    pub sees: Vec<(&'static str, Type)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Any,
    /// A variable in scope. The rule applies only if there is one.
    Variable,
    /// A term made of variables and leaves, which has no effect.
    Leaf,
    /// A term that uses no variable from outside.
    Closed,
    /// The function that prints values of the type.
    Show,
}

impl Rule {
    pub fn all() -> Vec<Rule> {
        let basics = FILES.iter().flat_map(|file| Rule::parse_file(file, None));
        let features = FEATURES.into_iter().enumerate();
        basics
            .chain(features.flat_map(|(index, file)| Rule::parse_file(file, Some(index))))
            .collect()
    }

    fn parse_file(file: &'static str, feature: Option<usize>) -> Vec<Rule> {
        // A line that starts with a blank continues the rule above it.
        let lines = file.match_indices('\n').map(|(at, _)| at + 1);
        let starts = std::iter::once(0).chain(lines.filter(|&at| !file[at..].starts_with(' ')));
        let entries = starts.tuple_windows().map(|(from, to)| file[from..to].trim());
        entries
            .filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
            .map(|entry| Rule::parse(entry, feature))
            .collect()
    }

    fn parse(entry: &'static str, feature: Option<usize>) -> Rule {
        let (weight, rest) = split(entry, " ");
        let (result, template) = split(rest, " =");
        let weight = (weight != "leaf")
            .then(|| weight.parse().unwrap_or_else(|_| panic!("no weight in: {entry}")));
        let result = Type::parse(result);
        let cost = if result.is_structure() { 1 } else { 1 + template.len() / BYTES_PER_COST };
        Rule { weight, cost, feature, result, pieces: parse_template(template.trim_start()) }
    }

    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.pieces
            .iter()
            .filter_map(|piece| if let Piece::Hole(hole) = piece { Some(hole) } else { None })
    }
}

fn parse_template(mut rest: &'static str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((at, mark)) =
        ["$", "<<", "`", "''"].into_iter().filter_map(|mark| Some((rest.find(mark)?, mark))).min()
    {
        pieces.push(Piece::Text(&rest[..at]));
        let after = &rest[at + mark.len()..];
        let inside;
        (inside, rest) = match mark {
            "$" => after
                .split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len())),
            "<<" => split(after, ">>"),
            "''" => ("`", after),
            _ => split(after, "`"),
        };
        pieces.push(match mark {
            "$" => Piece::Name(inside),
            "''" => Piece::Text(inside),
            "<<" => {
                Piece::Choice(inside.split('|').map(|text| parse_template(text.trim())).collect())
            }
            _ => Piece::Hole(parse_hole(inside)),
        });
    }
    pieces.push(Piece::Text(rest));
    pieces
}

fn parse_hole(text: &'static str) -> Hole {
    let (head, names) = text.split_once(';').unwrap_or((text, ""));
    let (filling, ty) = match head.split_once(' ') {
        Some(("var", ty)) => (Filling::Variable, ty),
        Some(("leaf", ty)) => (Filling::Leaf, ty),
        Some(("closed", ty)) => (Filling::Closed, ty),
        Some(("show", ty)) => (Filling::Show, ty),
        _ => (Filling::Any, head),
    };
    let sees = names.split_terminator(';').map(|entry| split(entry, ":"));
    Hole {
        filling,
        ty: Type::parse(ty),
        sees: sees.map(|(name, ty)| (name.trim(), Type::parse(ty))).collect(),
    }
}

fn split(text: &'static str, separator: &str) -> (&'static str, &'static str) {
    text.split_once(separator).unwrap_or_else(|| panic!("a rule lacks `{separator}` in: {text}"))
}

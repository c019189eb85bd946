//! Writes random well-typed programs: picks a rule whose result is the wanted type, and fills its holes likewise.
//!
//! Programs end because only rules write loops and recursion, each with its own bound, and because code that is
//! stored in a mutable place cannot name that place.

use fastrand::Rng;

use crate::rule::{DOMAINS, FEATURES, Filling, Hole, Piece, Rule};
use crate::term::{Name, Part, Term};
use crate::types::{HOLDERS_OF_CODE, Substitution, Type};

/// The total cost of the rules in a program, and at most in one of its top-level definitions.
const PROGRAM_SIZE: usize = 110;
const DEFINITION_SIZE: usize = 36;
const LONG_RULE: usize = 10;
/// Rules such as `fst` ask for a larger type than they give; this stops the growth.
const LARGEST_TYPE: usize = 7;

const SCALARS: [&str; 16] = [
    "int", "int", "int", "int", "int", "float", "float", "float", "bool", "string", "char", "unit",
    "int64", "int32", "colour", "point",
];
const CONTAINERS: [&str; 11] =
    ["list", "list", "array", "array", "option", "option", "ref", "box", "cell", "tree", "choice"];
/// Each of these is used where the feature that has its rules is.
const FEATURE_CONTAINERS: [&str; 7] =
    ["tagged", "nested", "wrapped", "expr", "hidden", "source", "holder"];

pub struct Generator<'a> {
    rules: Vec<&'a Rule>,
    containers: Vec<&'static str>,
    /// Each file favours some rules and omits others, which reaches rare combinations sooner
    /// (Groce and others, "Swarm Testing").
    weights: Vec<u32>,
    random: Rng,
    scope: Vec<(Name, Type)>,
    next_id: usize,
}

impl<'a> Generator<'a> {
    pub fn new(rules: &'a [Rule], seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let chance = [0, 1, 2, 2, 4, 8][random.usize(..6)];
        let mut is_on = FEATURES.map(|_| random.u8(..8) < chance);
        is_on[DOMAINS] = random.u8(..10) == 0;
        let rules: Vec<_> =
            rules.iter().filter(|rule| rule.feature.is_none_or(|it| is_on[it])).collect();
        let has_rules = |name: &&str| {
            rules
                .iter()
                .any(|rule| matches!(rule.result, Type::Constructed(result, _) if result == *name))
        };
        let containers =
            CONTAINERS.into_iter().chain(FEATURE_CONTAINERS).filter(has_rules).collect();
        let favour = |rule: &&Rule| {
            let factor =
                if rule.result.is_structure() { 1 } else { [0, 1, 1, 1, 4][random.usize(..5)] };
            rule.weight.unwrap_or(0) * factor
        };
        let weights = rules.iter().map(favour).collect();
        Generator { rules, containers, weights, random, scope: Vec::new(), next_id: 0 }
    }

    /// Independent programs, each a module that prints its own name first. They form a balanced tree, so that the
    /// shrinker finds the one at fault by halving.
    pub fn programs(&mut self, count: usize) -> Term {
        let id = self.fresh_id();
        let parts = if count == 1 {
            let opening =
                format!("module Program{id} : sig end = struct\nlet () = announce {id}\n");
            let items = self.term(&Type::named("items"), PROGRAM_SIZE);
            let closing = Part::Text("\nend\n\n".to_owned());
            [Part::Text(opening), Part::Child(items)]
                .into_iter()
                .chain(self.drill())
                .chain([closing])
                .collect()
        } else {
            vec![
                Part::Child(self.programs(count / 2)),
                Part::Child(self.programs(count - count / 2)),
            ]
        };
        Term { id, ty: Type::named("programs"), parts }
    }

    /// The long rules, which aim at one optimisation, seldom find room inside another term.
    fn drill(&mut self) -> Vec<Part> {
        let name = ["int", "int", "float"][self.random.usize(..3)];
        let ty = Type::named(name);
        let is_long = |&rule: &usize| {
            self.weights[rule] > 0
                && self.rules[rule].cost >= LONG_RULE
                && self.rules[rule].result == ty
        };
        let mut candidates: Vec<_> = (0..self.rules.len()).filter(is_long).collect();
        if candidates.is_empty() {
            return Vec::new();
        }
        let drawn = self.draw(&mut candidates);
        let rule = self.rules[drawn];
        let Some(term) = self.apply(rule, Substitution::new(), &ty, rule.cost + LONG_RULE) else {
            return Vec::new();
        };
        vec![
            Part::Text(format!("\nlet () = try show_{name} (")),
            Part::Child(term),
            Part::Text(") with _ -> show_string \"raised\"".to_owned()),
        ]
    }

    /// A last statement outside any handler, since a raise that nothing can catch is compiled differently.
    pub fn file(&mut self, count: usize) -> Term {
        let parts = vec![
            Part::Text("open Prelude\n\n".to_owned()),
            Part::Child(self.programs(count)),
            Part::Text("let () = ".to_owned()),
            Part::Child(self.term(&Type::named("unit"), DEFINITION_SIZE)),
            Part::Text("\n".to_owned()),
        ];
        Term { id: self.fresh_id(), ty: Type::named("file"), parts }
    }

    /// What the shrinker puts in place of a term: the first leaf rule of its type, with its first choices.
    pub fn simplest(&mut self, ty: &Type) -> Option<Term> {
        let (rule, types) = self.leaves(ty).into_iter().next()?;
        let id = self.fresh_id();
        let mut parts = Vec::new();
        for piece in &rule.pieces {
            match piece {
                Piece::Hole(hole) => {
                    let ty = hole.ty.substitute(&mut |letter| types[&letter].clone());
                    parts.push(Part::Child(self.simplest(&ty)?));
                }
                _ => spell(piece, id, &mut |_| 0, &mut parts),
            }
        }
        Some(Term { id, ty: ty.clone(), parts })
    }

    fn term(&mut self, ty: &Type, size: usize) -> Term {
        if size > 0 && ty.size() <= LARGEST_TYPE {
            let is_affordable =
                |&rule: &usize| self.weights[rule] > 0 && self.rules[rule].cost <= size;
            let mut candidates: Vec<usize> = (0..self.rules.len()).filter(is_affordable).collect();
            candidates.retain(|&rule| {
                self.rules[rule].result.matching(ty, &Substitution::new()).is_some()
            });
            while !candidates.is_empty() {
                let drawn = self.draw(&mut candidates);
                let rule = self.rules[drawn];
                let types =
                    rule.result.matching(ty, &Substitution::new()).expect("candidates match");
                if let Some(term) = self.apply(rule, types, ty, size) {
                    return term;
                }
            }
        }
        self.leaf(ty)
    }

    /// Removes one rule from `candidates`, by weight.
    fn draw(&mut self, candidates: &mut Vec<usize>) -> usize {
        let mut ticket =
            self.random.u32(..candidates.iter().map(|&rule| self.weights[rule]).sum::<u32>());
        let mut position = 0;
        while let Some(rest) = ticket.checked_sub(self.weights[candidates[position]]) {
            (ticket, position) = (rest, position + 1);
        }
        candidates.swap_remove(position)
    }

    fn leaf(&mut self, ty: &Type) -> Term {
        let leaves = self.leaves(ty);
        if (leaves.is_empty() || self.random.u8(..5) > 0)
            && let Some(variable) = self.variable(ty, &mut Substitution::new())
        {
            return variable;
        }
        match self.random.choice(leaves) {
            Some((rule, types)) => {
                self.apply(rule, types, ty, 0).expect("a leaf needs no variable")
            }
            // Only a rigid type has no leaf.
            None => Term {
                id: self.fresh_id(),
                ty: ty.clone(),
                parts: vec![Part::Text("(raise Exit)".to_owned())],
            },
        }
    }

    fn leaves(&self, ty: &Type) -> Vec<(&'a Rule, Substitution)> {
        let leaves = self.rules.iter().copied().filter(|rule| rule.weight.is_none());
        leaves
            .filter_map(|rule| Some((rule, rule.result.matching(ty, &Substitution::new())?)))
            .collect()
    }

    /// A variable whose type matches `pattern`; recent ones are likelier.
    fn variable(&mut self, pattern: &Type, types: &mut Substitution) -> Option<Term> {
        let mut matches: Vec<_> = self
            .scope
            .iter()
            .filter_map(|(name, ty)| Some((*name, ty.clone(), pattern.matching(ty, types)?)))
            .collect();
        let chosen = self.random.choice(0..matches.len())?.max(self.random.usize(..matches.len()));
        let (name, ty, extended) = matches.swap_remove(chosen);
        *types = extended;
        Some(Term { id: self.fresh_id(), ty, parts: vec![Part::Name(name)] })
    }

    fn apply(
        &mut self,
        rule: &Rule,
        mut types: Substitution,
        ty: &Type,
        size: usize,
    ) -> Option<Term> {
        let id = self.fresh_id();
        types.insert('p', Type::Rigid { id, is_data: false });
        types.insert('q', Type::Rigid { id, is_data: true });
        let wanted = rule.holes().filter(|hole| hole.filling == Filling::Variable);
        let mut variables = wanted
            .map(|hole| self.variable(&hole.ty, &mut types))
            .collect::<Option<Vec<_>>>()?
            .into_iter();
        let mut sizes = self.share(rule, size).into_iter();

        let mut parts = Vec::new();
        for piece in &rule.pieces {
            let Piece::Hole(hole) = piece else {
                spell(piece, id, &mut |count| self.random.usize(..count), &mut parts);
                continue;
            };
            let size = sizes.next().expect("each hole has a size");
            let ty = self.instantiate(&hole.ty, &mut types);
            parts.push(match hole.filling {
                Filling::Variable => {
                    Part::Child(variables.next().expect("each variable was chosen"))
                }
                Filling::Show => Part::Text(self.show(&ty)),
                _ => Part::Child(self.fill(hole, &ty, id, &mut types, size)),
            });
        }
        Some(Term { id, ty: ty.clone(), parts })
    }

    /// Divides `size` among the holes of a rule.
    fn share(&mut self, rule: &Rule, size: usize) -> Vec<usize> {
        let rest = size.saturating_sub(rule.cost);
        let spent =
            if rule.result.is_structure() { self.random.usize(6..=DEFINITION_SIZE) } else { rest };
        let claim = |hole: &Hole| match hole.filling {
            Filling::Any | Filling::Closed if !hole.ty.is_structure() => {
                self.random.usize(1..6) + hole.sees.len().min(2)
            }
            _ => 0,
        };
        let claims: Vec<usize> = rule.holes().map(claim).collect();
        let total: usize = claims.iter().sum();
        let part = |(hole, claim): (&Hole, usize)| match total {
            0 if hole.ty.is_structure() => rest,
            _ if hole.ty.is_structure() => rest.saturating_sub(spent),
            _ => spent * claim / total.max(1),
        };
        rule.holes().zip(claims).map(part).collect()
    }

    fn fill(
        &mut self,
        hole: &Hole,
        ty: &Type,
        binder: usize,
        types: &mut Substitution,
        size: usize,
    ) -> Term {
        let outer = self.scope.clone();
        if hole.filling == Filling::Closed {
            self.scope.clear();
        }
        for (stem, pattern) in &hole.sees {
            let ty = self.instantiate(pattern, types);
            self.scope.push((Name { stem, binder }, ty));
        }
        let term =
            if ty.is_structure() && size == 0 { self.last_items() } else { self.term(ty, size) };
        self.scope = outer;
        term
    }

    /// Prints each top-level value, so that no definition is dead and every write is seen.
    fn last_items(&mut self) -> Term {
        let statements = self.scope.clone().into_iter().map(|(name, ty)| {
            let show = Part::Text(format!("let () = guard (fun () -> {} ", self.show(&ty)));
            let parts = vec![show, Part::Name(name), Part::Text(")\n".to_owned())];
            Part::Child(Term { id: self.fresh_id(), ty: Type::named("items"), parts })
        });
        let parts = statements.collect();
        Term { id: self.fresh_id(), ty: Type::named("items"), parts }
    }

    /// Combines the prelude's printers. A function is shown by applying it.
    fn show(&mut self, ty: &Type) -> String {
        match ty {
            Type::Constructed("->", sides) => match self.simplest(&sides[0]) {
                Some(argument) => format!("(fun f -> {} (f {argument}))", self.show(&sides[1])),
                None => "ignore".to_owned(),
            },
            Type::Constructed(name, arguments) if arguments.is_empty() => format!("show_{name}"),
            Type::Constructed(name, arguments) => {
                let name = if *name == "*" { &format!("tuple{}", arguments.len()) } else { *name };
                let printers: Vec<String> =
                    arguments.iter().map(|argument| self.show(argument)).collect();
                format!("(show_{name} {})", printers.join(" "))
            }
            Type::Variable(_) | Type::Rigid { .. } => "ignore".to_owned(),
        }
    }

    /// Chooses types for the variables of `pattern` that have none yet.
    fn instantiate(&mut self, pattern: &Type, types: &mut Substitution) -> Type {
        pattern.substitute(&mut |letter| {
            types
                .entry(letter)
                .or_insert_with(|| self.random_type(2, Type::Variable(letter).is_data()))
                .clone()
        })
    }

    fn random_type(&mut self, depth: usize, data_only: bool) -> Type {
        // Types that are already in scope let values flow from one term to another.
        if self.random.bool()
            && let Some((_, ty)) = self.random.choice(&self.scope)
        {
            let ty = self
                .random
                .choice(ty.arguments().iter().chain([ty]).collect::<Vec<_>>())
                .expect("there is one");
            if ty.size() <= 2 * depth + 1 && (ty.is_data() || !data_only) {
                return ty.clone();
            }
        }
        let (name, arity) =
            match if depth == 0 { 0 } else { self.random.u8(..if data_only { 20 } else { 24 }) } {
                0..11 => (SCALARS[self.random.usize(..SCALARS.len())], 0),
                11..17 => (self.random_container(data_only), 1),
                17..20 => ("*", [2, 2, 3][self.random.usize(..3)]),
                20..23 => ("->", 2),
                _ => [("lazy_t", 1), ("exn", 0)][self.random.usize(..2)],
            };
        Type::Constructed(
            name,
            (0..arity).map(|_| self.random_type(depth - 1, data_only)).collect(),
        )
    }

    fn random_container(&mut self, data_only: bool) -> &'static str {
        let is_allowed = |name: &&&str| !data_only || !HOLDERS_OF_CODE.contains(name);
        let allowed: Vec<_> = self.containers.iter().filter(is_allowed).collect();
        allowed[self.random.usize(..allowed.len())]
    }

    fn fresh_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }
}

/// Appends a piece that is not a hole.
fn spell(
    piece: &Piece,
    binder: usize,
    choose: &mut impl FnMut(usize) -> usize,
    parts: &mut Vec<Part>,
) {
    match piece {
        Piece::Text(text) => parts.push(Part::Text((*text).to_owned())),
        Piece::Name(stem) => parts.push(Part::Name(Name { stem, binder })),
        Piece::Choice(texts) => {
            texts[choose(texts.len())].iter().for_each(|piece| spell(piece, binder, choose, parts))
        }
        Piece::Hole(_) => panic!("a choice in a rule holds a hole"),
    }
}

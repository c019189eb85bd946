//! The types of generated terms, and the patterns that rules match them with.

use std::collections::BTreeMap;
use std::iter::Peekable;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// A named type, a tuple (`*`) or a function (`->`), with its arguments.
    Constructed(&'static str, Vec<Type>),
    /// Stands for a type in a rule. `'d` and `'e` stand for data only.
    Variable(char),
    /// A parameter of a polymorphic function, as its body sees it.
    Rigid { id: usize, is_data: bool },
}

pub const HOLDERS_OF_CODE: [&str; 8] =
    ["->", "lazy_t", "exn", "trip", "expr", "hidden", "source", "holder"];

pub type Substitution = BTreeMap<char, Type>;

impl Type {
    pub fn named(name: &'static str) -> Type {
        Type::Constructed(name, Vec::new())
    }

    /// Reads ML's notation, in which constructors take at most one argument.
    pub fn parse(text: &'static str) -> Type {
        let pieces =
            text.split_whitespace().flat_map(|word| word.split_inclusive('(')).flat_map(|word| {
                let name = word.trim_end_matches(')');
                std::iter::once(name).chain(word[name.len()..].matches(')'))
            });
        let mut tokens = pieces.filter(|token| !token.is_empty()).peekable();
        let parsed = parse_function(&mut tokens);
        assert!(tokens.next().is_none(), "`{text}` is not a type");
        parsed
    }

    /// Data can be compared and hashed, and holds no code that could call itself through a `ref`.
    pub fn is_data(&self) -> bool {
        match self {
            Type::Constructed(name, _) if HOLDERS_OF_CODE.contains(name) => false,
            Type::Constructed(_, arguments) => arguments.iter().all(Type::is_data),
            Type::Variable(letter) => matches!(letter, 'd' | 'e'),
            Type::Rigid { is_data, .. } => *is_data,
        }
    }

    /// The types that structure a file have no values.
    pub fn is_structure(&self) -> bool {
        matches!(self, Type::Constructed("programs" | "items", _))
    }

    pub fn arguments(&self) -> &[Type] {
        match self {
            Type::Constructed(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.arguments().iter().map(Type::size).sum::<usize>()
    }

    /// Extends `known` so that this pattern becomes `target`, if it can.
    pub fn matching(&self, target: &Type, known: &Substitution) -> Option<Substitution> {
        let mut extended = known.clone();
        self.bind(target, &mut extended).then_some(extended)
    }

    fn bind(&self, target: &Type, known: &mut Substitution) -> bool {
        match (self, target) {
            (Type::Variable(letter), _) => {
                !target.is_structure()
                    && (!self.is_data() || target.is_data())
                    && known.entry(*letter).or_insert_with(|| target.clone()) == target
            }
            (Type::Constructed(name, patterns), Type::Constructed(other, arguments)) => {
                name == other
                    && patterns.len() == arguments.len()
                    && patterns
                        .iter()
                        .zip(arguments)
                        .all(|(pattern, argument)| pattern.bind(argument, known))
            }
            _ => self == target,
        }
    }

    pub fn substitute(&self, replacement: &mut impl FnMut(char) -> Type) -> Type {
        match self {
            Type::Variable(letter) => replacement(*letter),
            Type::Constructed(name, arguments) => Type::Constructed(
                name,
                arguments.iter().map(|argument| argument.substitute(replacement)).collect(),
            ),
            Type::Rigid { .. } => self.clone(),
        }
    }
}

fn parse_function(tokens: &mut Peekable<impl Iterator<Item = &'static str>>) -> Type {
    let mut factors = vec![parse_application(tokens)];
    while tokens.next_if_eq(&"*").is_some() {
        factors.push(parse_application(tokens));
    }
    let left = if factors.len() == 1 { factors.remove(0) } else { Type::Constructed("*", factors) };
    match tokens.next_if_eq(&"->") {
        Some(arrow) => Type::Constructed(arrow, vec![left, parse_function(tokens)]),
        None => left,
    }
}

fn parse_application(tokens: &mut Peekable<impl Iterator<Item = &'static str>>) -> Type {
    let token = tokens.next().expect("a type in a rule ends early");
    let mut parsed = match token.as_bytes() {
        b"(" => {
            let inner = parse_function(tokens);
            assert_eq!(tokens.next(), Some(")"), "a type in a rule lacks a bracket");
            inner
        }
        [b'\'', letter] => Type::Variable(char::from(*letter)),
        _ => Type::named(token),
    };
    while let Some(constructor) = tokens.next_if(|token| token.starts_with(char::is_alphabetic)) {
        parsed = Type::Constructed(constructor, vec![parsed]);
    }
    parsed
}

//! findlib's `META` files.
//!
//! ```text
//! requires = "unix"
//! archive(native) = "fmt.cmxa"
//! package "tty" ( directory = "tty" archive(native) = "fmt_tty.cmxa" )
//! ```

use itertools::Itertools;
use logos::Logos;
use std::iter::Peekable;

/// What holds of a native program that may have threads.
const PREDICATES: [&str; 3] = ["native", "mt", "mt_posix"];

#[derive(Default)]
pub struct Meta {
    definitions: Vec<Definition>,
    packages: Vec<(String, Meta)>,
}

struct Definition {
    variable: String,
    predicates: Vec<String>,
    is_addition: bool,
    value: String,
}

#[derive(Logos, PartialEq)]
#[logos(skip r"[ \t\r\n,]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
enum Token {
    #[regex(r"-?[A-Za-z0-9_.]+", |lexer| lexer.slice().to_string())]
    Name(String),
    #[regex(r#""([^"\\]|\\.)*""#, |lexer| unquote(lexer.slice()))]
    String(String),
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("=")]
    Set,
    #[token("+=")]
    Add,
}

fn unquote(string: &str) -> String {
    string[1..string.len() - 1].replace("\\\"", "\"").replace("\\\\", "\\")
}

impl Meta {
    /// Absent if the text is malformed.
    pub fn parse(text: &str) -> Option<Self> {
        let tokens: Vec<Token> = Token::lexer(text).try_collect().ok()?;
        let mut tokens = tokens.into_iter().peekable();
        let meta = Self::entries(&mut tokens)?;
        tokens.next().is_none().then_some(meta)
    }

    fn entries(tokens: &mut Peekable<impl Iterator<Item = Token>>) -> Option<Self> {
        let mut meta = Self::default();
        while let Some(token) = tokens.next_if(|token| *token != Token::Close) {
            let Token::Name(variable) = token else { return None };
            if variable == "package" {
                let (Token::String(name), Token::Open) = tokens.next_tuple()? else { return None };
                meta.packages.push((name, Self::entries(tokens)?));
                tokens.next_if_eq(&Token::Close)?;
                continue;
            }
            let mut predicates = Vec::new();
            if tokens.next_if_eq(&Token::Open).is_some() {
                while let Token::Name(predicate) = tokens.next()? {
                    predicates.push(predicate);
                }
            }
            let (operator @ (Token::Set | Token::Add), Token::String(value)) =
                tokens.next_tuple()?
            else {
                return None;
            };
            let is_addition = operator == Token::Add;
            meta.definitions.push(Definition { variable, predicates, is_addition, value });
        }
        Some(meta)
    }

    pub fn into_package(self, name: &str) -> Option<Self> {
        self.packages.into_iter().find(|(other, _)| other == name).map(|(_, package)| package)
    }

    /// The first of the settings with the most predicates that all hold, and then each addition.
    pub fn value(&self, variable: &str) -> String {
        let holds = |predicate: &String| match predicate.strip_prefix('-') {
            Some(negated) => !PREDICATES.contains(&negated),
            None => PREDICATES.contains(&predicate.as_str()),
        };
        let applies = |it: &&Definition| it.variable == variable && it.predicates.iter().all(holds);
        let (additions, settings): (Vec<_>, Vec<_>) =
            self.definitions.iter().filter(applies).partition(|it| it.is_addition);
        let setting = settings.into_iter().rev().max_by_key(|it| it.predicates.len());
        setting.into_iter().chain(additions).map(|it| &it.value).join(" ")
    }

    /// A value that is a list.
    pub fn words(&self, variable: &str) -> Vec<String> {
        let value = self.value(variable);
        let words = value.split(|letter: char| letter == ',' || letter.is_whitespace());
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }
}

//! The scanning half of a format: it collects the readers of `%r`, reads every piece with a call
//! into `Mlc_scan`, and returns a function that passes the values on.

use super::build::Builder;
use super::model;
use super::parse::{Conversion, Count, Kind, Piece};
use crate::source::Name;
use crate::syntax::ast::{Expr, Statement};
use smol_str::format_smolstr;

/// `max_int`, the width of a conversion that gives none.
const UNLIMITED: i64 = i64::MAX >> 1;

pub fn function(build: Builder, pieces: &[Piece]) -> Expr {
    let mut scanner =
        Scanner { build, readers: Vec::new(), statements: Vec::new(), values: Vec::new() };
    let mut pieces = pieces.iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Text(text) | Piece::At(text, _) => scanner.text(text),
            Piece::Format(inner) => scanner.pass_on(model(build, inner)),
            Piece::SkippedFormat => {}
            Piece::Flush => scanner.run("end_of_input", vec![]),
            Piece::Conversion(conversion) => {
                // In `%s@c` and `%[..]@c`, the `c` ends the token.
                let can_stop = matches!(conversion.letter, b's' | b'[');
                match pieces.next_if(|next| can_stop && matches!(next, Piece::At([_, _, ..], _))) {
                    Some(Piece::At([_, stop, text @ ..], _)) => {
                        scanner.conversion(conversion, Some(*stop));
                        scanner.text(text);
                    }
                    _ => scanner.conversion(conversion, None),
                }
            }
        }
    }
    let pass_on =
        build.function(&["receiver"], build.apply(build.local("receiver"), scanner.values));
    let read = build.function(&["scanner", "device"], build.block(scanner.statements, pass_on));
    build.collect_then(&scanner.readers, read)
}

struct Scanner {
    build: Builder,
    readers: Vec<Name>,
    statements: Vec<Statement>,
    /// The receiver's arguments.
    values: Vec<Expr>,
}

impl Scanner {
    fn text(&mut self, text: &[u8]) {
        match text {
            b"" => {}
            b" " => self.run("blanks", vec![]),
            _ => self.run("literal", vec![self.build.string(text)]),
        }
    }

    fn conversion(&mut self, conversion: &Conversion, stop: Option<u8>) {
        let build = self.build;
        let width = self.count(conversion.width);
        let precision = self.count(conversion.precision);
        let letter = build.char(conversion.letter);
        if conversion.flags.contains(&b'-') {
            self.statements.push(Statement::Eval(self.refusal(b'-')));
        }
        let value = match (conversion.kind, conversion.letter) {
            (Kind::Integer(name), _) => self.call(name, vec![letter, width]),
            (Kind::Counter, _) => self.call("counter", vec![letter]),
            (Kind::Float, b'F' | b'h' | b'H') => {
                self.call("float_literal", vec![letter, width, precision])
            }
            (Kind::Float, _) => self.call("float", vec![width, precision]),
            (Kind::String, b'S') => self.call("quoted_string", vec![width]),
            (Kind::String, _) => match stop {
                Some(stop) => self.call("string_until", vec![width, build.char(stop)]),
                None => self.call("word", vec![width]),
            },
            (Kind::Set(bits), _) => match stop {
                Some(stop) => {
                    self.call("set_until", vec![width, build.string(bits), build.char(stop)])
                }
                None => self.call("set", vec![width, build.string(bits)]),
            },
            (Kind::Char, b'C') => self.call("quoted_char", vec![]),
            (Kind::Char, _) if conversion.width.is_some() => self.call("next_char", vec![]),
            (Kind::Char, _) => self.call("char", vec![]),
            (Kind::Bool, _) => self.call("bool", vec![]),
            (Kind::Custom, b'r') => {
                let reader = format_smolstr!("reader{}", self.readers.len());
                let value = build.apply(build.local(&reader), vec![build.local("device")]);
                self.readers.push(reader);
                value
            }
            (Kind::Custom | Kind::Format, letter) => {
                let arity = if letter == b'a' { 2 } else { 1 };
                return self.values.extend(vec![self.refusal(letter); arity]);
            }
        };
        self.pass_on(value);
        if conversion.is_skipped {
            self.values.pop();
        }
    }

    /// Evaluates `value` now, as the receiver's next argument.
    fn pass_on(&mut self, value: Expr) {
        let name = format_smolstr!("a{}", self.statements.len());
        self.statements.push(self.build.bind(&name, value));
        self.values.push(self.build.local(&name));
    }

    fn count(&mut self, count: Option<Count>) -> Expr {
        match count {
            Some(Count::Given(count)) => return self.build.int(count),
            Some(Count::Argument) => self.pass_on(self.refusal(b'*')),
            None => {}
        }
        self.build.int(UNLIMITED)
    }

    /// Raises, in place of what only printing can do.
    fn refusal(&self, letter: u8) -> Expr {
        self.call("refuse", vec![self.build.char(letter)])
    }

    fn call(&self, function: &str, mut arguments: Vec<Expr>) -> Expr {
        arguments.insert(0, self.build.local("scanner"));
        self.build.apply(self.build.value("Mlc_scan", function), arguments)
    }

    fn run(&mut self, function: &str, arguments: Vec<Expr>) {
        self.statements.push(Statement::Eval(self.call(function, arguments)));
    }
}

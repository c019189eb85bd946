//! The printing half of a format: it collects every argument, then makes one call into
//! `Mlc_format` for each piece.

use super::build::Builder;
use super::model;
use super::parse::{Conversion, Count, Directive, Kind, Piece};
use crate::source::Name;
use crate::syntax::ast::{Expr, Statement};
use smol_str::format_smolstr;

pub fn function(build: Builder, pieces: &[Piece]) -> Expr {
    let mut printer = Printer { build, parameters: Vec::new() };
    let mut calls = Vec::new();
    let mut is_in_description = false;
    for (index, piece) in pieces.iter().enumerate() {
        calls.push(Statement::Eval(printer.piece(piece)));
        if let Piece::At(text, directive) = piece {
            is_in_description = matches!((*text, directive), (b"@[" | b"@{", Directive::EndText));
        }
        let is_sized = matches!(pieces.get(index + 1), Some(Piece::At(_, Directive::SizedText(_))));
        if piece.is_text() && !is_in_description && !is_sized {
            let end = build.value("Mlc_format", "end_piece");
            calls.push(Statement::Eval(build.apply(end, vec![build.local("sink")])));
        }
    }
    let emit = build.function(&["sink"], build.block(calls, build.unit()));
    build.collect_then(&printer.parameters, emit)
}

struct Printer {
    build: Builder,
    parameters: Vec<Name>,
}

impl Printer {
    fn piece(&mut self, piece: &Piece) -> Expr {
        let build = self.build;
        let (function, arguments) = match piece {
            Piece::Text([byte]) => ("char", vec![build.char(*byte)]),
            Piece::Text(text) => ("string", vec![build.string(text)]),
            Piece::At(text, directive) => (
                "direct",
                vec![build.local("sink"), build.string(text), self.directive(*directive)],
            ),
            Piece::Format(inner) => ("format_like", vec![model(build, inner), self.parameter()]),
            Piece::SkippedFormat => return build.unit(),
            Piece::Flush => ("flush", vec![build.local("sink")]),
            Piece::Conversion(conversion) => self.conversion(conversion),
        };
        build.apply(build.value("Mlc_format", function), arguments)
    }

    /// The function to call, and its arguments.
    fn conversion(&mut self, conversion: &Conversion) -> (&'static str, Vec<Expr>) {
        let build = self.build;
        let Conversion { flags, width, precision, letter, kind, .. } = conversion;
        if conversion.is_skipped {
            return ("refuse", vec![build.local("sink"), build.char(b'_'), build.unit()]);
        }
        let is_plain = flags.is_empty() && width.is_none() && precision.is_none();
        let point: &[u8] = if precision.is_some() { b"." } else { b"" };
        let style = |letter: u8| build.string([flags, point, &[letter]].concat());
        let width = self.count(*width);
        let precision = self.count(*precision);
        let value = self.parameter();
        match (*kind, *letter) {
            (Kind::Integer("int"), b'd' | b'i') if is_plain => ("decimal", vec![value]),
            (Kind::Integer(name), _) => (name, vec![style(*letter), width, precision, value]),
            (Kind::Counter, _) => ("int", vec![style(b'u'), width, precision, value]),
            (Kind::Float, _) => ("float", vec![style(*letter), width, precision, value]),
            (Kind::String, b's') if is_plain => ("string", vec![value]),
            (Kind::String, _) => ("padded_string", vec![style(*letter), width, value]),
            (Kind::Bool, _) => ("bool", vec![style(*letter), width, value]),
            (Kind::Char, b'c') => ("char", vec![value]),
            (Kind::Char, _) => ("quoted_char", vec![value]),
            (Kind::Custom, b'a') => {
                ("call_with", vec![build.local("sink"), value, self.parameter()])
            }
            (Kind::Custom, b't') => ("call", vec![build.local("sink"), value]),
            (Kind::Custom | Kind::Set(_) | Kind::Format, _) => {
                ("refuse", vec![build.local("sink"), build.char(*letter), value])
            }
        }
    }

    fn directive(&self, directive: Directive) -> Expr {
        let build = self.build;
        let (name, arguments) = match directive {
            Directive::EndText => ("End_text", vec![]),
            Directive::SizedText(size) => ("Sized_text", vec![build.int(size)]),
            Directive::OpenBox => ("Open_box", vec![]),
            Directive::CloseBox => ("Close_box", vec![]),
            Directive::OpenTag => ("Open_tag", vec![]),
            Directive::CloseTag => ("Close_tag", vec![]),
            Directive::OpenDescription => ("Open_description", vec![]),
            Directive::CloseDescription => ("Close_description", vec![]),
            Directive::Break(width, offset) => ("Break", vec![build.int(width), build.int(offset)]),
            Directive::ForceNewline => ("Force_newline", vec![]),
            Directive::Flush => ("Flush", vec![]),
            Directive::FlushNewline => ("Flush_newline", vec![]),
            Directive::Unknown(byte) => ("Unknown", vec![build.char(byte)]),
            Directive::Escaped(byte) => ("Escaped", vec![build.char(byte)]),
        };
        build.construct("Mlc_types", name, arguments)
    }

    fn count(&mut self, count: Option<Count>) -> Expr {
        match count {
            None => self.build.int(0),
            Some(Count::Given(count)) => self.build.int(count),
            Some(Count::Argument) => self.parameter(),
        }
    }

    fn parameter(&mut self) -> Expr {
        let name = format_smolstr!("a{}", self.parameters.len());
        let variable = self.build.local(&name);
        self.parameters.push(name);
        variable
    }
}

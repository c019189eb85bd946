//! Format strings, which become ordinary expressions. Checking the expression gives the format
//! OCaml's type for it, and inlining it gives direct code.
//!
//! ```text
//! "x = %d"   =>   { text = "x = %d"; source = Literal (0, "x = %d");
//!                   print = (fun continue -> fun a0 ->
//!                     continue (fun sink ->
//!                       Mlc_format.string "x = "; Mlc_format.end_piece sink;
//!                       Mlc_format.decimal a0; Mlc_format.end_piece sink));
//!                   scan = (fun continue -> continue (fun scanner device ->
//!                     Mlc_scan.literal scanner "x = ";
//!                     let a0 = Mlc_scan.int scanner 'd' max_int in
//!                     fun receiver -> receiver a0)) }
//! ```
//!
//! The idea is from Olivier Danvy's "Functional unparsing" (1998). The source is for programs that look
//! inside a format; `runtime/stdlib/mlc_format_value.ml` explains that.

mod build;
mod flags;
mod parse;
mod print;
mod scan;

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::Expr;
use build::Builder;
use parse::Piece;

/// What the expected type says that a format is for. The other half is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Printing,
    Scanning,
    Either,
}

/// The value of type `format6` that a string literal stands for. Each has its own `number`.
pub fn expand(
    literal: &[u8],
    number: usize,
    span: Span,
    usage: Usage,
    is_lenient: bool,
) -> Result<Expr, Diagnostic> {
    let pieces = parse::pieces(literal, span, is_lenient)?;
    let build = Builder { span };
    let source = source(build, literal, number);
    let [mut print, mut scan] = halves(build, &pieces, usage);
    if pieces.iter().any(|piece| matches!(piece, Piece::Format(_) | Piece::SkippedFormat)) {
        let interpreted = |function, half| {
            let arguments = vec![half, source.clone(), build.local("continue")];
            let body = build.apply(build.value("Mlc_format_value", function), arguments);
            build.function(&["continue"], body)
        };
        (print, scan) = (interpreted("print_as", print), interpreted("scan_as", scan));
    }
    Ok(record(build, literal, source, [print, scan]))
}

/// A format that has the type of `pieces`, and is never run.
fn model(build: Builder, pieces: &[Piece]) -> Expr {
    record(build, b"", source(build, b"", 0), halves(build, pieces, Usage::Either))
}

fn halves(build: Builder, pieces: &[Piece], usage: Usage) -> [Expr; 2] {
    // Only the scanning half shows the readers of `%r` in the type.
    let has_reader = pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Conversion(conversion) if conversion.letter == b'r'));
    let print = match usage {
        Usage::Scanning => build.value("Mlc_scan", "cannot_print"),
        _ => print::function(build, pieces),
    };
    let scan = match usage {
        Usage::Printing if !has_reader => build.value("Mlc_format", "cannot_scan"),
        _ => scan::function(build, pieces),
    };
    [print, scan]
}

fn source(build: Builder, text: &[u8], number: usize) -> Expr {
    build.construct("Mlc_types", "Literal", vec![build.int(number as i64), build.string(text)])
}

fn record(build: Builder, text: &[u8], source: Expr, [print, scan]: [Expr; 2]) -> Expr {
    let text = build.string(text);
    build
        .record("Mlc_types", [("text", text), ("source", source), ("print", print), ("scan", scan)])
}

//! Format strings, which become ordinary expressions. Checking the expression gives the format
//! OCaml's type for it, and inlining it gives direct code.
//!
//! ```text
//! "x = %d"   =>   { text = "x = %d";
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
//! The idea is from Olivier Danvy's "Functional unparsing" (1998).

mod build;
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

/// The value of type `format6` that a string literal stands for.
pub fn expand(literal: &[u8], span: Span, usage: Usage) -> Result<Expr, Diagnostic> {
    let pieces = parse::pieces(literal, span)?;
    let build = Builder { span };
    // Only the scanning half shows the readers of `%r` in the type.
    let has_reader = pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Conversion(conversion) if conversion.letter == b'r'));
    let print = match usage {
        Usage::Scanning => build.value("Mlc_scan", "cannot_print"),
        _ => print::function(build, &pieces),
    };
    let scan = match usage {
        Usage::Printing if !has_reader => build.value("Mlc_format", "cannot_scan"),
        _ => scan::function(build, &pieces),
    };
    Ok(build
        .record("Mlc_types", [("text", build.string(literal)), ("print", print), ("scan", scan)]))
}

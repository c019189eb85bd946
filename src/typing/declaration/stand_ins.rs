//! The library's values that stand in for OCaml's primitives and for the functions of its runtime.
//!
//! ```text
//! external fill : buffer -> int -> int -> char -> unit = "caml_fill_bytes"
//! fill b 0 n ' '        =>        Mlc_caml.caml_fill_bytes b 0 n ' '
//! ```
//!
//! The mention keeps the declared type. That picks the instance, and is cast where the two differ.

use crate::core::{ExprKind, External};
use crate::source::{Name, Span};
use crate::typing::checker::Checker;
use crate::typing::errors::Result;
use std::rc::Rc;

/// The module and the name under which the library would have a stand-in for `symbol`.
fn place_of(symbol: &str) -> Option<(&'static str, &str)> {
    match symbol.strip_prefix('%') {
        Some(name) => Some(("Mlc_percent", name)),
        None => symbol
            .starts_with("caml_")
            .then(|| ("Mlc_caml", symbol.strip_suffix("_unboxed").unwrap_or(symbol))),
    }
}

/// Whether OCaml itself may supply `symbol`.
pub(super) fn is_built_in(symbol: &str) -> bool {
    place_of(symbol).is_some()
}

impl Checker<'_> {
    /// What a mention of `external` at `span` stands for.
    pub fn external_value(&mut self, external: &Rc<External>, span: Span) -> Result<ExprKind> {
        if let Some(location) = self.location_primitive(external, span)? {
            return Ok(location.kind);
        }
        let is_defined =
            self.is_library(external.span) || self.loader.definer(&external.symbol).is_some();
        let place = place_of(&external.symbol).filter(|_| !is_defined);
        let stand_in = match place {
            Some((module, name)) => self.library_value(module, &Name::from(name), span)?,
            None => None,
        };
        if stand_in.is_none() {
            self.note_c_call(external);
        }
        Ok(stand_in.map_or_else(|| ExprKind::External(external.clone()), |it| it.kind))
    }
}

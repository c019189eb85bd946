//! Decides whether an `external` is a plain C function, or a stub that was written for OCaml.
//!
//! A mark on the declaration decides. So, failing that, does the file that defines the symbol, and
//! last a declaration that makes sense only in OCaml's convention.

use crate::core::{Calling, External, IMPLICIT_PREFIX, Passing, Primitive, Stub};
use crate::syntax::ast;
use crate::typing::Definer;
use crate::typing::checker::Checker;
use crate::typing::errors::Result;
use crate::typing::types::Type;

/// What a declaration says about calling it as a stub.
pub(super) struct Declared {
    pub stub: Stub,
    /// Whether it names one symbol for bytecode, and another for native code.
    pub has_two_symbols: bool,
}

impl Checker<'_> {
    pub(super) fn calling(
        &mut self,
        external: &ast::External,
        symbol: &str,
        Declared { stub, has_two_symbols }: Declared,
    ) -> Calling {
        let is_ours = self.is_library(external.name.span)
            || symbol.starts_with('%')
            || symbol.starts_with(IMPLICIT_PREFIX);
        if external.attributes.has("stub") {
            return Calling::Stub(stub);
        } else if external.attributes.has("plain_c") || is_ours {
            return Calling::Plain;
        }
        let is_for_ocaml = has_two_symbols || symbol.starts_with("caml_");
        let is_in_project = self.sources.file(external.name.span.file).compilation.is_some();
        match self.loader.definer(symbol) {
            _ if is_in_project => Calling::Stub(stub),
            Some(Definer::Stubs) => Calling::Stub(stub),
            Some(Definer::PlainSource) => Calling::Plain,
            _ if is_for_ocaml => Calling::Stub(stub),
            Some(Definer::Unclear(_)) if stub.is_noalloc => Calling::Stub(stub),
            Some(Definer::Unclear(file)) => Calling::Unknown(file),
            None => Calling::Plain,
        }
    }

    /// How a stub gets or gives a value of this type, which may have an `attribute`.
    pub(super) fn passing(&mut self, ty: Type, attribute: Option<&str>) -> Passing {
        let Some(attribute) = attribute else { return Passing::Value };
        let ty = self.expand_private(ty);
        let integers = [
            ("int32", Primitive::Int32),
            ("int64", Primitive::Int64),
            ("nativeint", Primitive::Nativeint),
        ];
        let head = self.types.head(ty);
        match integers.into_iter().find(|(name, _)| head == Some(self.predefined_path(name))) {
            Some((_, integer)) => Passing::Raw(integer),
            None if attribute == "untagged" => Passing::Raw(Primitive::Int),
            None => Passing::Raw(Primitive::Float),
        }
    }

    /// Notes that `external` has no stand-in, and so is called in C.
    pub(super) fn note_c_call(&mut self, external: &External) {
        self.has_stubs |= matches!(&external.calling, Calling::Stub(stub) if !stub.is_noalloc);
    }

    pub fn load_support_for_stubs(&mut self) -> Result<()> {
        let start = self.modules.units.start();
        if self.has_stubs {
            self.library_unit(&"Mlc_stubs".into(), start)?;
            if self.is_library_loaded("Mlc_unix") {
                self.library_unit(&"Mlc_unix_stubs".into(), start)?;
            }
        }
        self.force_required()
    }
}

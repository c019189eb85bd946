//! Decides whether an `external` is a plain C function, or a stub that was written for OCaml.
//!
//! A mark on the declaration decides. So, failing that, does the file that defines the symbol, and
//! last a declaration that makes sense only in OCaml's convention.

use super::externals::Convention;
use crate::core::{Calling, External, IMPLICIT_PREFIX, Passing, Primitive, Stub};
use crate::source::Span;
use crate::syntax::ast;
use crate::typing::Definer;
use crate::typing::checker::Checker;
use crate::typing::env::Namespace;
use crate::typing::errors::Result;
use crate::typing::types::Type;

impl Checker<'_> {
    /// `places` has the type of each parameter and of the result.
    pub(super) fn calling(
        &mut self,
        external: &ast::External,
        symbol: &str,
        convention: &Convention,
        places: &[(Type, Span)],
    ) -> Calling {
        let is_ours = self.is_library(external.name.span)
            || symbol.starts_with('%')
            || symbol.starts_with(IMPLICIT_PREFIX);
        let is_for_ocaml = convention.has_two_symbols || symbol.starts_with("caml_");
        let is_in_project = self.sources.file(external.name.span.file).compilation.is_some();
        match self.loader.definer(symbol) {
            _ if external.attributes.has("stub") => {}
            _ if external.attributes.has("plain_c") || is_ours => return Calling::Plain,
            _ if is_in_project => {}
            Some(Definer::PlainSource) => return Calling::Plain,
            Some(Definer::Unclear(file)) if !is_for_ocaml && !convention.is_noalloc => {
                return Calling::Unknown(file);
            }
            None if !is_for_ocaml => return Calling::PresumedPlain,
            _ => {}
        }
        let raw = places.iter().zip(&convention.raw);
        let passing = raw.map(|(&(ty, _), raw)| self.passing(ty, raw.as_deref())).collect();
        Calling::Stub(Stub { is_noalloc: convention.is_noalloc, passing })
    }

    /// How a stub gets or gives a value of this type, which may have an `attribute`.
    fn passing(&mut self, ty: Type, attribute: Option<&str>) -> Passing {
        let ty = self.expand_private(ty);
        let Some(attribute) = attribute else {
            return if self.is_channel(ty) { Passing::Channel } else { Passing::Value };
        };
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

    fn is_channel(&mut self, ty: Type) -> bool {
        let (env, Some(head)) = (self.initial_env(), self.types.head(ty)) else { return false };
        ["in_channel", "out_channel"].into_iter().any(|name| {
            self.find(&env, Namespace::Type, &name.into()).and_then(|it| it.path()) == Some(head)
        })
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

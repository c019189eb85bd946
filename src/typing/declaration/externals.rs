//! Declarations of primitives and C functions.

use super::stand_ins::is_built_in;
use crate::core::{External, Purity};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Attribute, TypeKind};
use crate::typing::checker::Checker;
use crate::typing::declared::Immediacy;
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::errors::declarations::{DeclarationProblem, Difference};
use crate::typing::signatures::{Scheme, Value};
use crate::typing::types::{Shape, Type};
use std::rc::Rc;

/// How OCaml calls an external. A signature that says `external` must repeat all of it.
#[derive(PartialEq)]
pub struct Convention {
    bytecode_symbol: Name,
    pub(super) has_two_symbols: bool,
    pub(super) is_noalloc: bool,
    /// For each parameter and then the result, whether it is `[@unboxed]` or `[@untagged]`.
    pub(super) raw: Vec<Option<Name>>,
}

/// What the strings after the `=` say: `"bytecode" "noalloc" "native" "float"`. All but the first
/// may be left out, and the two flags are the old spelling of attributes.
struct Strings<'a> {
    bytecode: &'a Name,
    native: Option<&'a Name>,
    is_noalloc: bool,
    is_float: bool,
}

impl<'a> Strings<'a> {
    fn new(strings: &'a [Name]) -> Self {
        let mut rest = strings[1..].iter().peekable();
        let is_noalloc = rest.next_if(|string| *string == "noalloc").is_some();
        let native = rest.next();
        let is_float = rest.next().is_some_and(|string| string == "float");
        Self { bytecode: &strings[0], native, is_noalloc, is_float }
    }
}

impl Checker<'_> {
    pub fn declare_external(&mut self, env: &Env, external: &ast::External) -> Result<Value> {
        let (scheme, span) = (self.value_scheme(env, &external.ty)?, external.name.span);
        let places = self.places(&external.ty.body, scheme);
        let arity = places.len() - 1;
        let strings = Strings::new(&external.strings);
        let symbol = strings.native.unwrap_or(strings.bytecode).clone();
        if arity == 0 && !symbol.starts_with('%') {
            return Err(DeclarationProblem::ExternalIsNoFunction.at(external.ty.body.span));
        }
        let convention = self.convention(external, &strings, &places)?;
        let calling = self.calling(external, &symbol, &convention, &places);
        if !self.is_library(span) {
            self.conventions.insert(span, convention);
        }
        let purity = match (external.attributes.has("pure"), external.attributes.has("reads")) {
            (true, _) => Purity::Pure,
            (_, true) => Purity::Reads,
            _ => Purity::Impure,
        };
        let declared = Rc::new(External { symbol, arity, purity, calling, span });
        if !self.is_library(span) && !declared.symbol.starts_with('%') {
            self.externals.push(declared.clone());
        }
        Ok(Value { scheme: Scheme::Known(scheme), external: Some(declared), span })
    }

    /// Each parameter for which an arrow is written, and then the result.
    fn places(&self, mut written: &ast::Type, mut ty: Type) -> Vec<(Type, Span)> {
        let mut places = Vec::new();
        loop {
            match (&written.kind, self.types.shape(ty)) {
                (TypeKind::Arrow(_, parameter, rest), &Shape::Arrow(_, [from, to])) => {
                    places.push((from, parameter.span));
                    (written, ty) = (rest, to);
                }
                (TypeKind::Alias(inner, _), _) => written = inner,
                _ => break,
            }
        }
        places.push((ty, written.span));
        places
    }

    fn convention(
        &mut self,
        external: &ast::External,
        strings: &Strings,
        places: &[(Type, Span)],
    ) -> Result<Convention> {
        let is_raw = |attribute: &&Attribute| matches!(&*attribute.name, "unboxed" | "untagged");
        let for_all = external.attributes.0.iter().filter(is_raw);
        let inside = external.type_attributes.0.iter().filter(is_raw);
        let refuse = |why, it: &Attribute| Err(DeclarationProblem::CannotPassRaw(why).at(it.span));
        // With no parentheses, an attribute after the result is on the whole arrow.
        let is_placed = |it: &&Attribute| {
            it.after != external.ty.body.span.end
                && places.iter().any(|&(_, span)| self.is_on(it, span))
        };
        if let Some(stray) = inside.clone().find(|it| !is_placed(it)) {
            return refuse("it is not on a whole parameter or result", stray);
        }
        let mut raw = Vec::new();
        for &(ty, span) in places {
            let mut attributes =
                for_all.clone().chain(inside.clone().filter(|it| self.is_on(it, span)));
            let (attribute, second) = (attributes.next(), attributes.next());
            if let Some(second) = second {
                return refuse("the type has another such attribute", second);
            }
            if let Some(attribute) = attribute {
                if let Some(why) = self.obstacle(ty, &attribute.name) {
                    return refuse(why, attribute);
                }
                if strings.native.is_none() {
                    return refuse("it needs two symbols, for bytecode and native code", attribute);
                }
            }
            raw.push(attribute.map(|attribute| attribute.name.clone()));
        }
        let is_noalloc = external.attributes.has("noalloc");
        let repeated = |flag| Err(DeclarationProblem::RepeatedFlag(flag).at(external.name.span));
        if strings.is_noalloc && is_noalloc {
            return repeated("noalloc");
        }
        if strings.is_float {
            if raw.iter().any(Option::is_some) {
                return repeated("float");
            }
            raw.fill(Some("unboxed".into()));
        }
        let is_noalloc = is_noalloc || strings.is_noalloc || strings.is_float;
        let (bytecode_symbol, has_two_symbols) =
            (strings.bytecode.clone(), strings.native.is_some());
        Ok(Convention { bytecode_symbol, has_two_symbols, is_noalloc, raw })
    }

    /// Whether `attribute` follows the type at `span`, as in `(float [@a])` and `((float) [@a])`.
    fn is_on(&self, attribute: &Attribute, span: Span) -> bool {
        let text = &self.sources.file(span.file).bytes;
        let between = text.get(span.end as usize..attribute.after as usize);
        between.is_some_and(|it| it.iter().all(|&byte| byte == b')' || byte.is_ascii_whitespace()))
    }

    /// Why `ty` cannot have the `attribute`.
    fn obstacle(&mut self, ty: Type, attribute: &str) -> Option<&'static str> {
        let ty = self.expand_private(ty);
        let head = self.types.head(ty);
        if attribute == "untagged" {
            let is_immediate = head.is_some() && self.immediacy(ty) != Immediacy::Unknown;
            return (!is_immediate).then_some("only a type that is stored as an integer has a tag");
        }
        let boxed =
            ["float", "int32", "int64", "nativeint"].map(|it| Some(self.predefined_path(it)));
        (!boxed.contains(&head)).then_some("only a float, int32, int64 or nativeint has a box")
    }

    /// A `val` can hide an external, but a signature's `external` must be the module's very one.
    pub fn includes_external(
        &self,
        given: &Value,
        wanted: Option<&External>,
    ) -> std::result::Result<(), Difference> {
        let Some(wanted) = wanted else { return Ok(()) };
        // The library makes its own choice of primitives, and the signature's do the same job.
        let for_bytecode = self.conventions.get(&wanted.span).map(|it| &it.bytecode_symbol);
        if self.is_library(given.span) && is_built_in(for_bytecode.unwrap_or(&wanted.symbol)) {
            return Ok(());
        }
        let given = given.external.as_ref().ok_or(Difference::NotExternal)?;
        let conventions = self.conventions.get(&given.span).zip(self.conventions.get(&wanted.span));
        let is_same = (&given.symbol, given.arity) == (&wanted.symbol, wanted.arity)
            && conventions.is_none_or(|(given, wanted)| given == wanted);
        if is_same { Ok(()) } else { Err(Difference::Convention) }
    }
}

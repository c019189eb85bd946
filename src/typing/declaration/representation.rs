//! What a declaration says about how OCaml stores its values.
//!
//! An array of floats is flat, and is recognised by its first element. So the values of one type
//! must be all floats or none: the type must be *separable* (Colin, Lepigre and Scherer, "Unboxing
//! mutually recursive type definitions in OCaml", 2019). This one is not, and is refused:
//!
//! ```text
//! type any = Any : 'a -> any [@@unboxed]
//! ```

use crate::core::Packing;
use crate::source::Span;
use crate::syntax::ast::{self, Attributes, ConstructorArguments, TypeDefinition};
use crate::typing::checker::Checker;
use crate::typing::declared::{Immediacy, Kind, Separability, TypeDeclaration};
use crate::typing::errors::Result;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::types::{Shape, Tag, Type};
use rustc_hash::FxHashMap;

/// An unboxed type may hold itself, and then has no representation.
const MAX_UNBOXED_LAYERS: usize = 100;

/// Whether the declaration is `[@@unboxed]`.
fn is_unboxed(declaration: &ast::TypeDeclaration) -> Result<bool> {
    let Some(attribute) = declaration.attributes.find("unboxed") else { return Ok(false) };
    let of_fields = |fields: &[ast::FieldDeclaration]| match fields {
        [field] => field.is_mutable.then_some("its field is mutable"),
        _ => Some("it does not have exactly one field"),
    };
    let obstacle = match &declaration.definition {
        _ if declaration.attributes.has("boxed") => Some("it is also marked `[@@boxed]`"),
        TypeDefinition::Abstract => Some("it has no constructor or field"),
        TypeDefinition::Extensible => Some("it is extensible"),
        TypeDefinition::Record(fields) => of_fields(fields),
        TypeDefinition::Variant(constructors) => match &constructors[..] {
            [only] => match &only.arguments {
                ConstructorArguments::Record(fields) => of_fields(fields),
                ConstructorArguments::Tuple(types) => (types.len() != 1)
                    .then_some("its constructor does not have exactly one argument"),
            },
            _ => Some("it does not have exactly one constructor"),
        },
    };
    obstacle.map_or(Ok(true), |why| Err(DeclarationProblem::CannotUnbox(why).at(attribute.span)))
}

pub fn claimed_immediacy(attributes: &Attributes) -> Immediacy {
    match (attributes.has("immediate"), attributes.has("immediate64")) {
        (true, _) => Immediacy::Always,
        (_, true) => Immediacy::On64Bits,
        _ => Immediacy::Unknown,
    }
}

/// The type of the only field of an unboxed type, and the result of its constructor in a GADT.
fn unboxed_contents(declaration: &TypeDeclaration) -> Option<(Type, Option<Type>)> {
    match &declaration.kind {
        _ if !declaration.is_unboxed() => None,
        Kind::Record(fields) => Some((fields[0].ty, None)),
        Kind::Variant(only) => Some((only[0].arguments.types()[0], only[0].result)),
        Kind::Abstract | Kind::Extensible => None,
    }
}

impl Checker<'_> {
    pub(super) fn packing(
        &mut self,
        written: &ast::TypeDeclaration,
        kind: &Kind,
    ) -> Result<Packing> {
        let library_says = |word| self.is_library(written.span) && written.attributes.has(word);
        let (is_transparent, is_suspension) =
            (library_says("transparent"), library_says("suspension"));
        Ok(match kind {
            _ if is_unboxed(written)? => Packing::Unboxed,
            Kind::Record(fields) if fields.iter().all(|it| self.is_float(it.ty)) => Packing::Floats,
            _ if is_transparent => Packing::Transparent,
            _ if is_suspension => Packing::Suspension,
            _ => Packing::Block,
        })
    }

    /// The type whose values those of `ty` are stored as.
    pub fn stored_type(&mut self, mut ty: Type) -> Option<Type> {
        for _ in 0..MAX_UNBOXED_LAYERS {
            ty = self.expand_private(ty);
            let declaration = self.types.head(ty).and_then(|path| self.type_declaration(path));
            let contents = declaration.as_deref().and_then(unboxed_contents);
            let Some((declaration, (mut inner, _))) = declaration.zip(contents) else {
                return Some(ty);
            };
            if let Shape::Poly(body, _) = self.types.shape(inner) {
                inner = *body;
            }
            ty = self.apply(&declaration.parameters, inner, &self.types.parts(ty)).ok()?;
        }
        None
    }

    pub fn is_float(&mut self, ty: Type) -> bool {
        let float = self.predefined_path("float");
        self.stored_type(ty).is_some_and(|stored| self.types.head(stored) == Some(float))
    }

    /// Whether the values of `ty` are all stored as integers.
    pub(super) fn immediacy(&mut self, ty: Type) -> Immediacy {
        match *self.types.shape(ty) {
            Shape::Named(path, _) => {
                self.type_declaration(path).map_or(Immediacy::Unknown, |it| it.immediacy)
            }
            Shape::Variant(_) => {
                let row = self.types.row(ty);
                let is_constant = |tag: &Tag| match tag {
                    Tag::Possible(possible) => possible.is_constant,
                    _ => tag.arguments().is_empty(),
                };
                immediate_if(row.is_closed && row.tags.iter().all(|(_, tag)| is_constant(tag)))
            }
            _ => Immediacy::Unknown,
        }
    }

    /// An abstract type is taken at its word, which `declaration` already holds.
    pub(super) fn immediacy_of(&mut self, declaration: &TypeDeclaration) -> Immediacy {
        if let Some((contents, _)) = unboxed_contents(declaration) {
            return self.stored_type(contents).map_or(Immediacy::Unknown, |ty| self.immediacy(ty));
        }
        match (&declaration.kind, declaration.manifest) {
            (Kind::Variant(constructors), _) => {
                immediate_if(constructors.iter().all(|it| it.arguments.types().is_empty()))
            }
            (Kind::Abstract, Some(manifest)) => self.immediacy(manifest),
            (Kind::Abstract, None) => declaration.immediacy,
            (Kind::Record(_) | Kind::Extensible, _) => Immediacy::Unknown,
        }
    }

    /// What each parameter must be for the type to be separable.
    pub(super) fn separability_of(
        &mut self,
        declaration: &TypeDeclaration,
        span: Span,
    ) -> Result<Vec<Separability>> {
        let for_all = |demand| Ok(vec![demand; declaration.parameters.len()]);
        let (contents, result) = match (unboxed_contents(declaration), declaration.manifest) {
            (Some(unboxed), _) => unboxed,
            _ if !declaration.is_abstract() => return for_all(Separability::Independent),
            (None, Some(manifest)) => (manifest, None),
            _ if declaration.immediacy == Immediacy::Unknown => {
                return for_all(Separability::DeeplySeparable);
            }
            _ => return for_all(Separability::Independent),
        };
        let mut demands = self.separability_demands(contents);
        let indices = result.map_or(declaration.parameters[..].into(), |ty| self.types.parts(ty));
        let mut separability = Vec::new();
        for index in indices {
            let variables = self.types.free_variables(&[index]);
            let strongest = variables.iter().filter_map(|variable| demands.remove(variable)).max();
            separability.push(match strongest {
                None => Separability::Independent,
                Some(demand) if self.types.is_variable(index) => demand,
                Some(_) => Separability::DeeplySeparable,
            });
        }
        // No parameter answers for the variables that are left.
        match demands.into_keys().min().filter(|_| declaration.is_unboxed()) {
            Some(existential) => Err(DeclarationProblem::NotSeparable(existential).at(span)),
            None => Ok(separability),
        }
    }

    /// What the variables of `ty` must be for it to be separable.
    fn separability_demands(&mut self, ty: Type) -> FxHashMap<Type, Separability> {
        let mut demands = FxHashMap::default();
        let mut pending = vec![(ty, Separability::Separable)];
        while let Some((ty, demand)) = pending.pop() {
            let ty = self.types.resolve(ty);
            if demand <= demands.get(&ty).copied().unwrap_or(Separability::Independent) {
                continue;
            }
            demands.insert(ty, demand);
            let parts = self.types.parts(ty).into_iter();
            match *self.types.shape(ty) {
                _ if demand == Separability::DeeplySeparable => {
                    pending.extend(parts.map(|part| (part, demand)));
                }
                Shape::Poly(body, _) => pending.push((body, demand)),
                Shape::Named(path, _) => {
                    let Some(declaration) = self.type_declaration(path) else { continue };
                    pending.extend(parts.zip(declaration.separability.iter().copied()));
                }
                _ => {}
            }
        }
        demands.retain(|&ty, _| self.types.is_variable(ty));
        demands
    }
}

fn immediate_if(condition: bool) -> Immediacy {
    if condition { Immediacy::Always } else { Immediacy::Unknown }
}

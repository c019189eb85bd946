//! Copies of declarations, with each type and path in them changed.

use super::declared::{Arguments, ConstructorDeclaration, FieldDeclaration, Kind};
use super::declared::{ClassDeclaration, ClassSignature, ClassType};
use super::declared::{ExtensionDeclaration, TypeDeclaration};
use super::env::Namespace;
use super::types::{Path, Type};
use std::rc::Rc;

pub trait Rewrite {
    fn ty(&mut self, ty: Type) -> Type;

    fn path(&mut self, _: Namespace, path: Path) -> Path {
        path
    }

    /// Whether a class type may still go by this name.
    fn keeps_name(&mut self, _class_type: Path) -> bool {
        true
    }
}

/// A function changes only the types.
impl<F: FnMut(Type) -> Type> Rewrite for F {
    fn ty(&mut self, ty: Type) -> Type {
        self(ty)
    }
}

fn map_all(types: &[Type], rewrite: &mut impl Rewrite) -> Vec<Type> {
    types.iter().map(|&ty| rewrite.ty(ty)).collect()
}

fn map_fields(fields: &[FieldDeclaration], rewrite: &mut impl Rewrite) -> Rc<[FieldDeclaration]> {
    fields
        .iter()
        .map(|field| FieldDeclaration { ty: rewrite.ty(field.ty), ..field.clone() })
        .collect()
}

impl TypeDeclaration {
    pub fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        Self {
            parameters: map_all(&self.parameters, rewrite),
            kind: self.kind.map(rewrite),
            manifest: self.manifest.map(|ty| rewrite.ty(ty)),
            ..self.clone()
        }
    }
}

impl Kind {
    pub fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        match self {
            Self::Variant(constructors) => {
                Self::Variant(constructors.iter().map(|it| it.map(rewrite)).collect())
            }
            Self::Record(fields) => Self::Record(map_fields(fields, rewrite)),
            Self::Abstract | Self::Extensible => self.clone(),
        }
    }
}

impl ConstructorDeclaration {
    fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        let arguments = match &self.arguments {
            Arguments::Tuple(types) => Arguments::Tuple(map_all(types, rewrite)),
            Arguments::Record(fields) => Arguments::Record(map_fields(fields, rewrite)),
        };
        Self { arguments, result: self.result.map(|ty| rewrite.ty(ty)), ..self.clone() }
    }
}

impl ExtensionDeclaration {
    pub fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        Self {
            extended: rewrite.path(Namespace::Type, self.extended),
            parameters: map_all(&self.parameters, rewrite),
            constructor: self.constructor.map(rewrite),
            ..self.clone()
        }
    }
}

impl ClassDeclaration {
    pub fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        Self {
            parameters: map_all(&self.parameters, rewrite),
            ty: self.ty.map(rewrite),
            path: rewrite.path(Namespace::Type, self.path),
            constructor: self.constructor.map(|ty| rewrite.ty(ty)),
            ..self.clone()
        }
    }
}

impl ClassType {
    pub fn map(&self, rewrite: &mut impl Rewrite) -> Self {
        match self {
            Self::Named(path, _, inner) if !rewrite.keeps_name(*path) => inner.map(rewrite),
            Self::Named(path, arguments, inner) => Self::Named(
                rewrite.path(Namespace::ClassType, *path),
                map_all(arguments, rewrite),
                inner.map(rewrite).into(),
            ),
            Self::Arrow(label, parameter, result) => {
                Self::Arrow(label.clone(), rewrite.ty(*parameter), result.map(rewrite).into())
            }
            Self::Signature(signature) => {
                let mut copy = ClassSignature::clone(signature);
                let variables = copy.variables.values_mut().map(|variable| &mut variable.ty);
                let methods = copy.methods.values_mut().map(|method| &mut method.ty);
                let this = [&mut copy.self_type, &mut copy.self_row];
                for ty in itertools::chain!(this, variables, methods) {
                    *ty = rewrite.ty(*ty);
                }
                Self::Signature(copy.into())
            }
        }
    }
}

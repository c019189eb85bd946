//! Reads one declaration of a type: its parameters, constraints, constructors and fields.

use super::representation::claimed_immediacy;
use crate::source::Span;
use crate::syntax::ast::{self, ConstructorArguments, TypeDefinition, TypeKind, VariantBound};
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::Checker;
use crate::typing::declared::{Arguments, ConstructorDeclaration, FieldDeclaration};
use crate::typing::declared::{Immediacy, Kind, TypeDeclaration};
use crate::typing::env::Env;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::errors::{Expected, Result, Subject, check_distinct};
use crate::typing::types::{Fixed, Id, Path, Shape, Type};
use std::rc::Rc;

/// Each has a tag of its own in a block's header, and OCaml reserves the tags after these.
const MAX_CONSTRUCTORS_WITH_ARGUMENTS: usize = 246;

/// Whether it is like `type t = private < m : int; .. >`, where an abstract type ends the row.
pub fn is_private_row(declaration: &ast::TypeDeclaration) -> bool {
    fn is_open(ty: &ast::Type) -> bool {
        match &ty.kind {
            TypeKind::Alias(inner, _) => is_open(inner),
            TypeKind::Class(..) | TypeKind::Object(_, Some(_)) => true,
            TypeKind::Variant(variant) => !matches!(variant.bound, VariantBound::Exactly),
            _ => false,
        }
    }
    declaration.is_private
        && matches!(declaration.definition, TypeDefinition::Abstract)
        && declaration.manifest.as_ref().is_some_and(is_open)
}

impl Checker<'_> {
    /// The declaration, whose types are not yet generalised. `row` ends it if it is a private row.
    pub(super) fn read_declaration(
        &mut self,
        env: &Env,
        written: &ast::TypeDeclaration,
        id: Id,
        row: Option<Path>,
    ) -> Result<TypeDeclaration> {
        self.with_type_variables(TypeVariables::open(self.context.level), |this| {
            let parameters = this.type_parameters(&written.parameters)?;
            let mut constraints = Vec::new();
            for (left, right) in &written.constraints {
                let span = left.span.to(right.span);
                constraints.push((this.annotation(env, left)?, this.annotation(env, right)?, span));
            }
            let mut declaration = TypeDeclaration::opaque(id, parameters, Some(written.name.span));
            declaration.is_private = written.is_private;
            declaration.hides_fields =
                this.is_library(written.span) && written.attributes.has("abstract");
            declaration.kind = this.read_kind(env, &written.definition, id)?;
            declaration.packing = this.packing(written, &declaration.kind)?;
            let is_closed = !is_private_row(written);
            let manifest =
                written.manifest.as_ref().map(|ty| this.written_type(env, ty, is_closed));
            declaration.manifest = manifest.transpose()?;
            declaration.immediacy = match declaration.manifest {
                None if declaration.is_abstract() => claimed_immediacy(&written.attributes),
                _ => Immediacy::Unknown,
            };
            for (left, right, span) in constraints {
                this.require(Subject::Annotation, span, left, Expected::inferred(right))?;
            }
            if let Some((row, manifest)) = row.zip(declaration.manifest) {
                this.make_row_private(manifest, row, &declaration.parameters, written.span)?;
            }
            Ok(declaration)
        })
    }

    fn read_kind(&mut self, env: &Env, definition: &TypeDefinition, id: Id) -> Result<Kind> {
        Ok(match definition {
            TypeDefinition::Abstract => Kind::Abstract,
            TypeDefinition::Extensible => Kind::Extensible,
            TypeDefinition::Record(fields) => Kind::Record(self.read_fields(env, fields, true)?),
            TypeDefinition::Variant(written) => {
                check_distinct(written.iter().map(|it| &it.name), "constructor")?;
                let path = self.types.id_path(id);
                let constructors = written.iter().map(|it| self.read_constructor(env, it, path));
                let constructors: Rc<[_]> = constructors.collect::<Result<_>>()?;
                let mut blocks = constructors.iter().filter(|it| !it.arguments.types().is_empty());
                if let Some(surplus) = blocks.nth(MAX_CONSTRUCTORS_WITH_ARGUMENTS) {
                    let limit = MAX_CONSTRUCTORS_WITH_ARGUMENTS;
                    return Err(DeclarationProblem::TooManyConstructors(limit).at(surplus.span));
                }
                Kind::Variant(constructors)
            }
        })
    }

    fn read_fields(
        &mut self,
        env: &Env,
        written: &[ast::FieldDeclaration],
        is_closed: bool,
    ) -> Result<Rc<[FieldDeclaration]>> {
        check_distinct(written.iter().map(|field| &field.name), "field")?;
        let mut fields = Vec::new();
        for ast::FieldDeclaration { name, is_mutable, ty } in written {
            let mut ty = self.written_scheme(env, ty, is_closed)?;
            if let Shape::Poly(body, variables) = self.types.shape(ty)
                && variables.is_empty()
            {
                ty = *body;
            }
            let ast::Ident { name, span } = name.clone();
            fields.push(FieldDeclaration { name, span, ty, is_mutable: *is_mutable });
        }
        Ok(fields.into())
    }

    /// A constructor of the type `owner`.
    pub(super) fn read_constructor(
        &mut self,
        env: &Env,
        written: &ast::ConstructorDeclaration,
        owner: Path,
    ) -> Result<ConstructorDeclaration> {
        let ast::Ident { name, span } = written.name.clone();
        let Some(written_result) = &written.result else {
            let arguments = self.read_constructor_arguments(env, &written.arguments, true)?;
            return Ok(ConstructorDeclaration { name, span, arguments, result: None });
        };
        self.with_own_variables(&written.variables, |this, is_closed| {
            let arguments = this.read_constructor_arguments(env, &written.arguments, is_closed)?;
            let result = this.written_type(env, written_result, is_closed)?;
            if this.types.head(result) != Some(owner) {
                let owner = this.types.path_name(owner).clone();
                return Err(DeclarationProblem::WrongResult(owner).at(written_result.span));
            }
            Ok(ConstructorDeclaration { name, span, arguments, result: Some(result) })
        })
    }

    fn read_constructor_arguments(
        &mut self,
        env: &Env,
        written: &ConstructorArguments,
        is_closed: bool,
    ) -> Result<Arguments> {
        Ok(match written {
            ConstructorArguments::Tuple(types) => {
                let types = types.iter().map(|ty| self.written_type(env, ty, is_closed));
                Arguments::Tuple(types.collect::<Result<_>>()?)
            }
            ConstructorArguments::Record(fields) => {
                Arguments::Record(self.read_fields(env, fields, is_closed)?)
            }
        })
    }

    /// Replaces the variable that ends `manifest` with the abstract type `end`.
    fn make_row_private(
        &mut self,
        manifest: Type,
        end: Path,
        parameters: &[Type],
        span: Span,
    ) -> Result<()> {
        let ty = self.expand(manifest);
        let variable = match self.types.shape(ty) {
            Shape::Variant(_) => {
                let mut row = self.types.row(ty);
                let variable = (!row.is_static()).then_some(row.more);
                row.fixed = Some(Fixed::Private);
                self.types.set_shape(ty, Shape::Variant(Rc::new(row)));
                variable
            }
            _ => Some(self.types.methods(ty).1),
        };
        let variable = variable.filter(|&variable| self.types.is_variable(variable));
        let variable = variable.ok_or_else(|| DeclarationProblem::NoRowToHide(ty).at(span))?;
        self.types.set_shape(variable, Shape::Named(end, parameters.into()));
        Ok(())
    }

    /// In `type t = private < m : 'a; .. > as 'a`, makes the `'a` a `t`, which a signature can hide.
    pub(super) fn name_recursion(&mut self, declaration: &mut TypeDeclaration, path: Path) {
        let Some(manifest) = declaration.manifest.map(|ty| self.types.resolve(ty)) else { return };
        if self.types.reachable(&self.types.parts(manifest)).contains(&manifest) {
            let (shape, level) = (self.types.shape(manifest).clone(), self.types.level(manifest));
            declaration.manifest = Some(self.types.add(shape, level));
            self.types.set_shape(manifest, Shape::Named(path, declaration.parameters[..].into()));
        }
    }
}

//! Exceptions, and the constructors that `+=` adds to other extensible types.

use super::variances::{Mark, marks};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::Checker;
use crate::typing::declared::{ConstructorDeclaration, ExtensionDeclaration, Kind};
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::signatures::Meaning;
use crate::typing::types::{GENERIC, Id, Path, Shape, Type};
use crate::typing::variance::Variance;
use std::rc::Rc;

/// A new constructor, and the one that it is another name for.
pub type Extended = (Id, Option<Path>);

/// The type that gains constructors.
struct Target<'a> {
    path: Path,
    declared_parameters: &'a [Type],
    written_parameters: &'a [ast::TypeParameter],
    marks: Vec<Mark>,
    is_private: bool,
}

impl Checker<'_> {
    pub fn declare_exception(&mut self, env: &mut Env, it: &ast::Extension) -> Result<Extended> {
        let target = Target {
            path: self.predefined_path("exn"),
            declared_parameters: &[],
            written_parameters: &[],
            marks: Vec::new(),
            is_private: false,
        };
        Ok(self.add_constructors(env, &target, std::slice::from_ref(it))?[0])
    }

    /// A signature may list constructors even for a type that is private.
    pub fn extend_type(
        &mut self,
        env: &mut Env,
        extension: &ast::TypeExtension,
        is_specification: bool,
    ) -> Result<Vec<Extended>> {
        let ast::TypeExtension { path: written, parameters, is_private, constructors, .. } =
            extension;
        let (name, span) = (written.last.name.clone(), written.span());
        let path = self.lookup_path(env, Namespace::Type, written)?;
        let declaration = self.type_declaration(path);
        let Some(declaration) = declaration.filter(|it| matches!(it.kind, Kind::Extensible)) else {
            return Err(DeclarationProblem::NotExtensible(name).at(span));
        };
        let adds_any = constructors.iter().any(|it| matches!(it, ast::Extension::Declare(_)));
        if declaration.is_private && adds_any && !is_specification {
            return Err(DeclarationProblem::PrivateExtensible(name).at(span));
        }
        if declaration.parameters.len() != parameters.len() {
            let (expected, given) = (declaration.parameters.len(), parameters.len());
            let declared = declaration.span;
            return Err(DeclarationProblem::Arity { name, expected, given, declared }.at(span));
        }
        let mut marks = marks(parameters);
        for (mark, &declared) in marks.iter_mut().zip(&declaration.variance) {
            if !mark.variance.allows(declared) {
                return Err(DeclarationProblem::WrongVariance.at(mark.span));
            }
            mark.variance =
                if declared.is_unused() { Variance::UNKNOWN } else { declared.uncertain() };
        }
        let target = Target {
            path,
            declared_parameters: &declaration.parameters,
            written_parameters: parameters,
            marks,
            is_private: *is_private,
        };
        self.add_constructors(env, &target, constructors)
    }

    fn add_constructors(
        &mut self,
        env: &mut Env,
        target: &Target,
        written: &[ast::Extension],
    ) -> Result<Vec<Extended>> {
        let scope = self.new_scope();
        let mut added = Vec::new();
        for extension in written {
            let (declaration, original) = self.deeper(|this| {
                let variables = TypeVariables::open(this.context.level);
                this.with_type_variables(variables, |this| this.extension(env, target, extension))
            })?;
            let ExtensionDeclaration { parameters, constructor, .. } = &declaration;
            let types = constructor.types();
            parameters.iter().chain(&types).for_each(|&ty| self.generalise(ty));
            if constructor.result.is_none() {
                self.check_bound(parameters, &types, constructor.span)?;
            }
            self.check_extension_variance(parameters, constructor, &target.marks)?;
            let id = self.new_id(&constructor.name, constructor.span, scope);
            self.define(id, Meaning::Extension(Rc::new(declaration)));
            added.push((id, original));
        }
        added.iter().for_each(|&(id, _)| self.bind_id(env, id));
        Ok(added)
    }

    fn extension(
        &mut self,
        env: &Env,
        target: &Target,
        written: &ast::Extension,
    ) -> Result<(ExtensionDeclaration, Option<Path>)> {
        let parameters = self.type_parameters(target.written_parameters)?;
        self.constrain_parameters(
            &parameters,
            target.declared_parameters,
            target.written_parameters,
        )?;
        let (constructor, original) = match written {
            ast::Extension::Declare(it) => (self.read_constructor(env, it, target.path)?, None),
            ast::Extension::Rebind(name, original) => {
                let (constructor, path) = self.rebind(env, target, &parameters, name, original)?;
                (constructor, Some(path))
            }
        };
        let (extended, is_private) = (target.path, target.is_private);
        Ok((ExtensionDeclaration { extended, parameters, constructor, is_private }, original))
    }

    /// Gives new `parameters` the constraints that the `declared` ones have.
    pub(super) fn constrain_parameters(
        &mut self,
        parameters: &[Type],
        declared: &[Type],
        written: &[ast::TypeParameter],
    ) -> Result<()> {
        let pairs = self.instances(declared).into_iter().zip(parameters);
        pairs.zip(written).try_for_each(|((declared, &new), written)| {
            self.require(Subject::Annotation, written.span, declared, Expected::inferred(new))
        })
    }

    /// `exception New = Old`.
    fn rebind(
        &mut self,
        env: &Env,
        target: &Target,
        parameters: &[Type],
        name: &Ident,
        written: &ast::Path,
    ) -> Result<(ConstructorDeclaration, Path)> {
        let entry = self.lookup(env, Namespace::Constructor, written)?;
        let (variant, span) = (self.variant_of(&entry), written.span());
        let extended = self.named_type(target.path, parameters);
        let wrong_type = || DeclarationProblem::WrongRebinding(variant.result, extended).at(span);
        let Entry::Extension(path) = entry else { return Err(wrong_type()) };
        let Some(Meaning::Extension(original)) = self.meaning(Namespace::Constructor, path) else {
            return Err(wrong_type());
        };
        if !self.are_same_type(original.extended, target.path) {
            return Err(wrong_type());
        }
        check_privacy(&original, target, span)?;

        let original = original.map(&mut self.instantiator());
        let ConstructorDeclaration { arguments, result, .. } = original.constructor;
        let (built, wanted) = match result {
            Some(result) => {
                let indices = self.instances(target.declared_parameters);
                (result, self.named_type(target.path, &indices))
            }
            None => (self.named_type(original.extended, &original.parameters), extended),
        };
        // Unifying links one node to the other, and the result must go on naming the extended type.
        let result = result.map(|_| self.new_type(self.types.shape(wanted).clone()));
        self.unify(built, wanted).map_err(|_| wrong_type())?;
        let Ident { name, span } = name.clone();
        Ok((ConstructorDeclaration { name, span, arguments, result }, path))
    }

    /// Whether two paths name one type, with its parameters in the same order.
    fn are_same_type(&mut self, first: Path, second: Path) -> bool {
        let [first, second] = [first, second].map(|path| {
            let parameters = self.type_declaration(path).map(|it| it.parameters.clone());
            self.applied_to_own(path, &parameters.unwrap_or_default())
        });
        self.are_equal(&first, &second, true)
    }

    /// The type `parameters path`, followed by its parameters.
    pub(super) fn applied_to_own(&mut self, path: Path, parameters: &[Type]) -> Vec<Type> {
        let whole = self.types.add(Shape::Named(path, parameters.into()), GENERIC);
        [&[whole], parameters].concat()
    }
}

fn check_privacy(original: &ExtensionDeclaration, target: &Target, span: Span) -> Result<()> {
    match original.is_private && !target.is_private {
        true => Err(DeclarationProblem::PrivateRebinding.at(span)),
        false => Ok(()),
    }
}

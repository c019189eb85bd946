//! `C (type a) (x : a)`, which gives names to the types that a constructor hides.
//!
//! Each name first stands for a variable. The annotation then solves it, and what it has become must
//! be an existential of the constructor, or a type that its equation has brought in.

use super::Walk;
use crate::source::{Name, Span};
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::{Nature, TypeDeclaration};
use crate::typing::env::Entry;
use crate::typing::errors::patterns::PatternProblem;
use crate::typing::errors::{Expected, Result, Subject};
use crate::typing::signatures::Meaning;
use crate::typing::types::{Path, Shape, Type};
use std::rc::Rc;

impl Checker<'_> {
    /// The types of a constructor's `arguments`, as the annotation on all of them writes them.
    pub(super) fn annotate_arguments(
        &mut self,
        arguments: &[Type],
        written: Type,
        span: Span,
    ) -> Result<Vec<Type>> {
        let whole = if let [only] = arguments { *only } else { self.tuple_type(arguments) };
        let found = self.instance(written);
        self.require(Subject::Pattern, span, found, Expected::inferred(whole))?;
        let written = self.instance(written);
        Ok(match self.expanded_shape(written) {
            Shape::Tuple(parts) if arguments.len() > 1 => parts.to_vec(),
            _ => vec![written],
        })
    }

    /// Makes the `a` of `C (type a)` stand for a variable, until the annotation says what it is.
    pub(super) fn name_unknown_type(&mut self, walk: &mut Walk, name: &ast::Ident) -> (Path, Type) {
        let path = self.new_local_type(&name.name, name.span, walk.scope, Nature::LocallyAbstract);
        let variable = self.fresh_type();
        self.set_manifest(path, Some(variable));
        walk.env.add(name.name.clone(), Entry::Type(path));
        walk.types.push((name.name.clone(), path));
        (path, variable)
    }

    fn set_manifest(&mut self, local: Path, manifest: Option<Type>) {
        if let Some((id, declared)) = self.types.path_id(local).zip(self.type_declaration(local)) {
            self.define(
                id,
                Meaning::Type(Rc::new(TypeDeclaration { manifest, ..(*declared).clone() })),
            );
        }
    }

    /// Each existential must have taken one of the names. Any other name is for a type that this
    /// pattern's equations made.
    pub(super) fn settle_named_types(
        &mut self,
        mut named: Vec<(Path, Type)>,
        existentials: &[Type],
        walk: &Walk,
        span: Span,
    ) -> Result<()> {
        let mut taken: Vec<Path> = named.iter().map(|(path, _)| *path).collect();
        let youngest = taken.iter().copied().max();
        for &existential in existentials {
            let end = self.expand(existential);
            let is_its_name = |&(_, variable): &(Path, Type)| {
                self.types.same(variable, end) && self.types.is_variable(end)
            };
            let position = named.iter().position(is_its_name);
            let (path, variable) =
                named.remove(position.ok_or_else(|| PatternProblem::UnnamedExistential.at(span))?);
            self.set_manifest(path, None);
            let abstract_type = self.named_type(path, &[]);
            self.require(Subject::Pattern, span, abstract_type, Expected::inferred(variable))?;
        }
        for (path, variable) in named {
            let ty = self.expand(variable);
            let is_new =
                |made: &Path| Some(*made) > youngest && self.types.path_scope(*made) == walk.scope;
            let Some(made) =
                self.types.head(ty).filter(is_new).filter(|made| !taken.contains(made))
            else {
                let name: Name = self.types.path_name(path).clone();
                return Err(PatternProblem::NotExistential(name, ty).at(span));
            };
            taken.push(made);
            let manifest = self.duplicate(ty);
            self.set_manifest(path, Some(manifest));
        }
        Ok(())
    }
}

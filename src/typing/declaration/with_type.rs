//! The declaration that `S with type t = u` puts in place of the one that `S` has.

use super::is_private_row;
use super::variances::marks;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::TypeDeclaration;
use crate::typing::env::Env;
use crate::typing::errors::{Error, Result};
use crate::typing::types::{Id, Path};

impl Checker<'_> {
    /// The abstract type that ends the private row `written`, in a `with type`.
    pub fn row_type(&mut self, id: Id, written: &ast::TypeDeclaration) -> TypeDeclaration {
        let variance = marks(&written.parameters).iter().map(|mark| mark.variance).collect();
        TypeDeclaration { variance, ..self.opaque_type(id, written) }
    }

    /// The declaration that `with type` gives to `id`, in place of the signature's `old` one.
    pub fn with_type(
        &mut self,
        env: &Env,
        written: &ast::TypeDeclaration,
        id: Id,
        old: &TypeDeclaration,
        row: Option<Path>,
    ) -> Result<TypeDeclaration> {
        let span = written.name.span;
        let mut new = self.deeper(|this| {
            let mut new = this.read_declaration(env, written, id, row)?;
            if new.parameters.len() == old.parameters.len() {
                this.inherit_definition(&mut new, old, written)?;
            }
            Ok::<_, Error>(new)
        })?;
        new.all_types().into_iter().for_each(|ty| self.generalise(ty));
        self.check_closed(&new, span)?;
        if is_private_row(written) {
            let path = self.types.id_path(id);
            self.name_recursion(&mut new, path);
        }
        let marks = marks(&written.parameters);
        self.check_variance(&new, &marks, span)?;
        new.variance = self.variance_of(&new, &marks);
        new.immediacy = self.immediacy_of(&new);
        new.separability = self.separability_of(&new, span)?;
        Ok(new)
    }

    /// `with type` keeps the constraints, constructors and fields that the signature gave.
    fn inherit_definition(
        &mut self,
        new: &mut TypeDeclaration,
        old: &TypeDeclaration,
        written: &ast::TypeDeclaration,
    ) -> Result<()> {
        let old = old.map(&mut self.instantiator());
        self.constrain_parameters(&new.parameters, &old.parameters, &written.parameters)?;
        if !old.is_abstract() {
            let (parameters, manifest) = (new.parameters.clone(), new.manifest);
            let is_private = old.is_private || new.is_private;
            *new = TypeDeclaration { parameters, manifest, is_private, span: new.span, ..old };
        }
        Ok(())
    }
}

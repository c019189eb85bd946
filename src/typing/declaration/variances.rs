//! Infers the variance of a declaration's parameters, and checks it against their marks.
//!
//! ```text
//! type 'a reader = unit -> 'a            covariant
//! type 'a writer = 'a -> unit            contravariant
//! type +'a cell = { mutable v : 'a }     refused: it is invariant
//! type _ t = A : 'a -> 'a list t         invariant, since a GADT's index is matched on
//! ```
//!
//! A parameter that a `constraint` or a GADT has made into a type is as its mark says. Then each
//! variable in it must vary there at least as much as it does in the definition.

use crate::source::Span;
use crate::syntax::ast;
use crate::typing::checker::Checker;
use crate::typing::declared::{Arguments, ConstructorDeclaration, FieldDeclaration};
use crate::typing::declared::{Kind, TypeDeclaration};
use crate::typing::errors::Result;
use crate::typing::errors::declarations::DeclarationProblem;
use crate::typing::types::{Shape, Tag, Type};
use crate::typing::variance::Variance;
use rustc_hash::{FxHashMap, FxHashSet};

/// What the `+`, `-` and `!` before a parameter allow and promise.
#[derive(Clone, Copy)]
pub struct Mark {
    pub variance: Variance,
    pub span: Span,
}

pub fn marks(parameters: &[ast::TypeParameter]) -> Vec<Mark> {
    let mark = |parameter: &ast::TypeParameter| {
        let variance = Variance::at_most(
            parameter.variance != Some(ast::Variance::Contravariant),
            parameter.variance != Some(ast::Variance::Covariant),
        );
        let variance = if parameter.is_injective { variance.injective() } else { variance };
        Mark { variance, span: parameter.span }
    };
    parameters.iter().map(mark).collect()
}

/// Types that share parameters: a whole definition, or one constructor of a GADT.
struct Body {
    parameters: Vec<Type>,
    parts: Vec<(Type, Variance)>,
    /// Whether the marks are part of the result, and not only a claim to check.
    keeps_marks: bool,
    is_abstract: bool,
}

#[derive(Default)]
struct Uses(FxHashMap<Type, Variance>);

impl Uses {
    fn of(&self, ty: Type) -> Variance {
        self.0.get(&ty).copied().unwrap_or(Variance::UNUSED)
    }
}

impl Checker<'_> {
    /// The variance of `declaration`, given that of the types that it mentions.
    pub(super) fn variance_of(
        &mut self,
        declaration: &TypeDeclaration,
        marks: &[Mark],
    ) -> Vec<Variance> {
        let mut variances = vec![Variance::UNUSED; marks.len()];
        if marks.is_empty() {
            return variances;
        }
        let bodies = self.bodies(declaration);
        if bodies.is_empty() {
            let is_new = !declaration.is_abstract();
            let trust =
                |mark: &Mark| if is_new { mark.variance.injective() } else { mark.variance };
            return marks.iter().map(trust).collect();
        }
        for body in bodies {
            let uses = self.uses_in(&body);
            for ((known, &parameter), mark) in variances.iter_mut().zip(&body.parameters).zip(marks)
            {
                let (is_variable, mark) = (self.types.is_variable(parameter), mark.variance);
                *known = known.join(uses.of(parameter));
                if body.keeps_marks || !is_variable {
                    *known = known.join(mark.uncertain());
                }
                if !body.is_abstract {
                    *known =
                        if is_variable { known.injective() } else { known.join(mark.assured()) };
                }
            }
        }
        if !declaration.is_abstract() {
            variances = variances.into_iter().map(Variance::strengthened).collect();
        }
        variances
    }

    pub(super) fn check_variance(
        &mut self,
        declaration: &TypeDeclaration,
        marks: &[Mark],
        span: Span,
    ) -> Result<()> {
        if marks.is_empty() {
            return Ok(());
        }
        if let Kind::Variant(constructors) = &declaration.kind {
            constructors.iter().try_for_each(|it| self.check_marked_indices(it, marks))?;
        }
        self.bodies(declaration).iter().try_for_each(|body| self.check_body(body, marks, span))
    }

    pub(super) fn check_extension_variance(
        &mut self,
        parameters: &[Type],
        constructor: &ConstructorDeclaration,
        marks: &[Mark],
    ) -> Result<()> {
        self.check_marked_indices(constructor, marks)?;
        self.check_body(&self.constructor_body(parameters, constructor), marks, constructor.span)
    }

    /// There are none if nothing is known of the type.
    fn bodies(&self, declaration: &TypeDeclaration) -> Vec<Body> {
        let TypeDeclaration { parameters, manifest, is_private, .. } = declaration;
        let mut whole = Body {
            parameters: parameters.iter().map(|&ty| self.types.resolve(ty)).collect(),
            parts: manifest.iter().map(|&ty| (ty, Variance::COVARIANT)).collect(),
            keeps_marks: *is_private,
            is_abstract: declaration.is_abstract(),
        };
        match &declaration.kind {
            Kind::Abstract | Kind::Extensible if manifest.is_none() => return Vec::new(),
            Kind::Abstract | Kind::Extensible => {}
            Kind::Record(fields) => whole.parts.extend(fields.iter().map(field_part)),
            Kind::Variant(constructors) if constructors.iter().any(|it| it.result.is_some()) => {
                let whole = manifest.map(|_| Body { keeps_marks: true, ..whole });
                let bodies = constructors.iter().map(|it| self.constructor_body(parameters, it));
                return whole.into_iter().chain(bodies).collect();
            }
            Kind::Variant(constructors) => {
                whole.parts.extend(constructors.iter().flat_map(constructor_parts));
            }
        }
        vec![whole]
    }

    fn constructor_body(&self, parameters: &[Type], constructor: &ConstructorDeclaration) -> Body {
        let indices = constructor.result.map_or(parameters.into(), |ty| self.types.parts(ty));
        let parameters = indices.iter().map(|&ty| self.types.resolve(ty)).collect();
        let parts = constructor_parts(constructor);
        Body { parameters, parts, keeps_marks: true, is_abstract: false }
    }

    /// A coercion could turn a GADT's index into one that its constructor does not allow.
    fn check_marked_indices(
        &mut self,
        constructor: &ConstructorDeclaration,
        marks: &[Mark],
    ) -> Result<()> {
        let Some(result) = constructor.result else { return Ok(()) };
        let indices = self.types.parts(result);
        for (position, mark) in marks.iter().enumerate() {
            if mark.variance.allows(Variance::UNKNOWN) {
                continue;
            }
            let mut others = indices.clone();
            let index = self.types.resolve(others.remove(position));
            if !self.types.is_variable(index) || self.types.reachable(&others).contains(&index) {
                return Err(DeclarationProblem::MarkedIndex(constructor.span).at(mark.span));
            }
        }
        Ok(())
    }

    fn check_body(&mut self, body: &Body, marks: &[Mark], span: Span) -> Result<()> {
        let uses = self.uses_in(body);
        let mut constrained = Vec::new();
        for (&parameter, mark) in body.parameters.iter().zip(marks) {
            let found = uses.of(parameter);
            if !self.types.is_variable(parameter) {
                constrained.push((parameter, mark.variance.assured()));
            } else if !mark.variance.allows(found) {
                return Err(DeclarationProblem::WrongVariance.at(mark.span));
            }
            if body.is_abstract && mark.variance.is_injective() && !found.is_injective() {
                return Err(DeclarationProblem::NotInjective.at(mark.span));
            }
        }
        let mut inner_variables = self.types.free_variables(&body.parameters);
        inner_variables.retain(|variable| !body.parameters.contains(variable));
        if inner_variables.is_empty() {
            return Ok(());
        }

        let mut declared = Uses::default();
        self.add_uses(&mut declared, constrained);
        let mut pending: Vec<Type> = body.parts.iter().map(|(ty, _)| *ty).collect();
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop().map(|ty| self.types.resolve(ty)) {
            if !seen.insert(ty) {
                continue;
            }
            // Expanding a constrained type links nodes, which would lose what is noted of them.
            let (mut assured, snapshot) = (Variance::UNUSED, self.types.snapshot());
            for (&other, &variance) in &declared.0 {
                if self.are_equal(&[ty], &[other], false) {
                    assured = assured.join(variance);
                }
            }
            self.types.backtrack(snapshot);
            if assured.covers(uses.of(ty)) {
                continue;
            }
            if inner_variables.contains(&ty) {
                let is_determined = assured.is_injective();
                return Err(DeclarationProblem::HiddenVariable(ty, is_determined).at(span));
            }
            pending.extend(self.types.parts(ty));
        }
        Ok(())
    }

    fn uses_in(&mut self, body: &Body) -> Uses {
        let mut uses = Uses::default();
        self.add_uses(&mut uses, body.parts.clone());
        // A constrained parameter is injective if each of its variables is.
        for &parameter in body.parameters.iter().filter(|_| body.is_abstract) {
            if self.is_determined(parameter, &uses, &mut FxHashSet::default()) {
                self.add_uses(&mut uses, vec![(parameter, Variance::UNUSED.injective())]);
            }
        }
        uses
    }

    fn is_determined(&mut self, ty: Type, uses: &Uses, seen: &mut FxHashSet<Type>) -> bool {
        let ty = self.types.resolve(ty);
        if uses.of(ty).is_injective() || !seen.insert(ty) {
            return true;
        }
        let parts = self.types.parts(ty);
        let by_parts = !self.types.is_variable(ty)
            && parts.into_iter().all(|part| self.is_determined(part, uses, seen));
        let is_determined = by_parts || {
            let expanded = self.expand_private(ty);
            expanded != ty && self.is_determined(expanded, uses, seen)
        };
        if !is_determined {
            seen.remove(&ty);
        }
        is_determined
    }

    /// Notes how each node of the `pending` types is used.
    fn add_uses(&mut self, uses: &mut Uses, mut pending: Vec<(Type, Variance)>) {
        while let Some((ty, variance)) = pending.pop() {
            let ty = self.types.resolve(ty);
            let outer = uses.of(ty).join(variance);
            if outer == uses.of(ty) {
                continue;
            }
            uses.0.insert(ty, outer);
            match self.types.shape(ty).clone() {
                Shape::Arrow(_, [parameter, result]) => {
                    pending.extend([(parameter, outer.reversed()), (result, outer)]);
                }
                Shape::Named(path, arguments) => {
                    let declaration = self.type_declaration(path);
                    for (position, argument) in arguments.into_iter().enumerate() {
                        let inner = declaration.as_ref().and_then(|it| it.variance.get(position));
                        let composed = inner.map_or(Variance::UNKNOWN, |&it| outer.compose(it));
                        pending.push((argument, composed));
                    }
                }
                Shape::Variant(_) => {
                    let row = self.types.row(ty);
                    for (_, tag) in &row.tags {
                        let is_present = matches!(tag, Tag::Present(_));
                        let variance = if is_present { outer } else { outer.uncertain() };
                        pending.extend(tag.arguments().iter().map(|&ty| (ty, variance)));
                    }
                    pending.push((row.more, outer));
                }
                Shape::Object(inner, _) | Shape::Poly(inner, _) => pending.push((inner, outer)),
                Shape::Package(_) => {
                    let variance = outer.compose(Variance::INVARIANT);
                    pending.extend(self.types.parts(ty).into_iter().map(|ty| (ty, variance)));
                }
                _ => pending.extend(self.types.parts(ty).into_iter().map(|ty| (ty, outer))),
            }
        }
    }
}

fn field_part(field: &FieldDeclaration) -> (Type, Variance) {
    (field.ty, if field.is_mutable { Variance::INVARIANT } else { Variance::COVARIANT })
}

fn constructor_parts(constructor: &ConstructorDeclaration) -> Vec<(Type, Variance)> {
    match &constructor.arguments {
        Arguments::Tuple(types) => types.iter().map(|&ty| (ty, Variance::COVARIANT)).collect(),
        Arguments::Record(fields) => fields.iter().map(field_part).collect(),
    }
}

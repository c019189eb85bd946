//! A recursive group of classes, or of class types.
//!
//! `class c` also defines the class type `c`, the type `c` of its objects, and the open type `#c`
//! of its heirs' objects. Within the group these are guesses, with variables that every use shares.
//! Each is unified with the real thing once that is known, and all are generalised at the end.
//!
//! ```text
//! class a = object method next = new b end      `new b` has the guess 'g, and so has `next`
//! and b = object method size = 1 end            'g is unified with `b`, which is `< size : int >`
//! ```

use super::class_expr::Context;
use crate::core::VariableId;
use crate::source::{Name, Span};
use crate::syntax::ast::{self, ClassExprKind, ClassTypeKind, Label};
use crate::typing::annotation::TypeVariables;
use crate::typing::checker::Checker;
use crate::typing::declared::{ClassDeclaration, ClassType, TypeDeclaration};
use crate::typing::env::Env;
use crate::typing::errors::Result;
use crate::typing::errors::classes::ClassProblem;
use crate::typing::signatures::{Grouping, Meaning};
use crate::typing::types::{Abbreviation, Id, Level, Shape, Tag, Type};
use crate::typing::variance::Variance;
use std::rc::Rc;

pub type Declared = Vec<(Id, Grouping)>;

/// One of a group.
struct Member<'a> {
    name: &'a ast::Ident,
    written_parameters: &'a [ast::TypeParameter],
    is_virtual: bool,
    /// Absent for a class type.
    class: Option<Id>,
    class_type: Id,
    object: Guess,
    open_object: Guess,
    /// The type of `new c`.
    constructor: Type,
    /// The first `(self :> c)`.
    coercion: Option<Span>,
}

/// An abbreviation for an object type.
struct Guess {
    id: Id,
    parameters: Vec<Type>,
    ty: Type,
}

/// What stands after a class's name.
pub trait Definition {
    /// The labels of the parameters that can be seen with no checking.
    fn labels(&self) -> Vec<Label>;
}

impl Definition for ast::ClassExpr {
    fn labels(&self) -> Vec<Label> {
        match &self.kind {
            ClassExprKind::Function(parameter, rest) => {
                [vec![parameter.label.clone()], rest.labels()].concat()
            }
            ClassExprKind::Let(_, rest) | ClassExprKind::Constraint(rest, _) => rest.labels(),
            _ => Vec::new(),
        }
    }
}

impl Definition for ast::ClassType {
    fn labels(&self) -> Vec<Label> {
        match &self.kind {
            ClassTypeKind::Arrow(label, _, rest) => [vec![label.clone()], rest.labels()].concat(),
            _ => Vec::new(),
        }
    }
}

impl Checker<'_> {
    /// `values` is absent for class types, and empty in a signature.
    pub(super) fn class_group<D: Definition>(
        &mut self,
        env: &mut Env,
        group: &[ast::ClassDeclaration<D>],
        values: Option<&[VariableId]>,
        mut check: impl FnMut(&mut Self, &Env, &D, Context) -> Result<ClassType>,
    ) -> Result<Declared> {
        let scope = self.new_scope();
        let (members, finals) = self.in_class(|this| -> Result<_> {
            let mut members: Vec<_> = group
                .iter()
                .map(|declared| this.guess_class(env, declared, values.is_some(), scope))
                .collect();
            let ids = members.iter().filter_map(|member| member.class);
            this.classes.values.extend(ids.zip(values.unwrap_or_default().iter().copied()));
            let mut finals = Vec::new();
            for (member, declared) in members.iter_mut().zip(group) {
                let (parameters, ty) = this.check_member(member, |this, context| {
                    check(this, env, &declared.definition, context)
                })?;
                finals.push(this.confirm_guesses(member, &parameters, &ty)?);
            }
            for (member, (declared, _)) in members.iter().zip(&finals) {
                this.collapse_conjunctions(&declared.parameters, member.name.span)?;
            }
            Ok((members, finals))
        })?;
        for (member, (declared, open)) in members.iter().zip(&finals) {
            let guesses = [&member.object, open]
                .into_iter()
                .flat_map(|guess| guess.parameters.iter().chain([&guess.ty]));
            let types = [
                declared.ty.all_types(),
                declared.parameters.clone(),
                guesses.copied().collect(),
                Vec::from_iter(declared.constructor),
            ];
            types.concat().into_iter().for_each(|ty| self.generalise(ty));
        }
        for (member, (declared, open)) in members.iter().zip(&finals) {
            self.check_class_variables(member, declared)?;
            self.define_abbreviation(&member.object, member.name.span);
            self.define_abbreviation(open, member.name.span);
        }
        let objects = members
            .iter()
            .map(|member| (member.object.id, member.written_parameters, member.name.span));
        self.infer_variances(&Vec::from_iter(objects))?;
        let mut ids = Vec::new();
        for (member, (declared, open)) in members.iter().zip(finals) {
            let variance = self
                .type_declaration(declared.path)
                .map(|it| it.variance.clone())
                .unwrap_or_default();
            self.define_class(member, ClassDeclaration { variance, ..declared });
            self.check_coercion(member, &open)?;
            let mut own = member.ids();
            let grouping = if ids.is_empty() { Grouping::First } else { Grouping::Next };
            ids.extend(own.next().map(|id| (id, grouping)));
            ids.extend(own.map(|id| (id, Grouping::Implied)));
        }
        Ok(ids)
    }

    fn guess_class<'a, D: Definition>(
        &mut self,
        env: &mut Env,
        declared: &'a ast::ClassDeclaration<D>,
        is_class: bool,
        scope: Level,
    ) -> Member<'a> {
        let (name, span) = (&declared.name.name, declared.name.span);
        let [object, open_object] = [name.clone(), Name::from(format!("#{name}"))].map(|name| {
            let ty = self.empty_signature().self_type;
            let parameters = declared.parameters.iter().map(|_| self.fresh_type()).collect();
            let guess = Guess { id: self.new_id(&name, span, scope), parameters, ty };
            self.define_abbreviation(&guess, span);
            guess
        });
        let mut constructor = self.fresh_type();
        for label in declared.definition.labels().into_iter().rev() {
            let parameter = self.fresh_parameter(&label);
            constructor = self.arrow_type(label, parameter, constructor);
        }
        let member = Member {
            name: &declared.name,
            written_parameters: &declared.parameters,
            is_virtual: declared.is_virtual,
            class: is_class.then(|| self.new_id(name, span, scope)),
            class_type: self.new_id(name, span, scope),
            object,
            open_object,
            constructor,
            coercion: None,
        };
        let unknown = ClassType::Signature(self.empty_signature().into());
        let declaration = self.declaration_of(&member, Vec::new(), unknown);
        self.define_class(&member, declaration);
        for id in member.ids() {
            self.bind_id(env, id);
            self.classes.unfinished.insert(self.types.id_path(id));
        }
        member
    }

    fn declaration_of(
        &mut self,
        member: &Member,
        parameters: Vec<Type>,
        ty: ClassType,
    ) -> ClassDeclaration {
        ClassDeclaration {
            variance: vec![Variance::UNKNOWN; parameters.len()],
            parameters,
            ty,
            path: self.types.id_path(member.object.id),
            constructor: (!member.is_virtual).then_some(member.constructor),
            span: member.name.span,
        }
    }

    fn define_class(&mut self, member: &Member, declared: ClassDeclaration) {
        let class_type = ClassDeclaration {
            ty: declared.ty.result().clone(),
            constructor: None,
            ..declared.clone()
        };
        self.define(member.class_type, Meaning::ClassType(Rc::new(class_type)));
        if let Some(class) = member.class {
            self.define(class, Meaning::Class(Rc::new(declared)));
        }
    }

    fn define_abbreviation(&mut self, Guess { id, parameters, ty }: &Guess, span: Span) {
        let opaque = TypeDeclaration::opaque(*id, parameters.clone(), Some(span));
        self.define(*id, Meaning::Type(Rc::new(TypeDeclaration { manifest: Some(*ty), ..opaque })));
    }

    /// Gives the class's parameters and its type, of which only the type of `self` is generic.
    fn check_member(
        &mut self,
        member: &mut Member,
        check: impl FnOnce(&mut Self, Context) -> Result<ClassType>,
    ) -> Result<(Vec<Type>, ClassType)> {
        self.classes.coercions.push((self.types.id_path(member.object.id), None));
        let (parameters, ty) = self.in_class(|this| {
            let scope = this.context.level;
            this.with_type_variables(TypeVariables::open(scope), |this| -> Result<_> {
                let parameters = this.type_parameters(member.written_parameters)?;
                Ok((parameters, check(this, Context { is_virtual: member.is_virtual, scope })?))
            })
        })?;
        member.coercion = self.classes.coercions.pop().and_then(|(_, place)| place);
        self.limited_generalise(
            ty.signature().self_row,
            &[parameters.clone(), ty.all_types()].concat(),
        );
        Ok((parameters, ty))
    }

    /// Unifies the guesses with what the class has turned out to be. Gives its final declaration,
    /// and that of `#c`.
    fn confirm_guesses(
        &mut self,
        member: &Member,
        parameters: &[Type],
        ty: &ClassType,
    ) -> Result<(ClassDeclaration, Guess)> {
        let (name, span) = (&member.name.name, member.name.span);
        let agree = |this: &mut Self, what: &str, found: Type, used: Type| {
            let what = format!("{what}{name}");
            this.unify(found, used)
                .map_err(|clash| ClassProblem::UsedOtherwise { what, found, used, clash }.at(span))
        };
        let agree_on_parameters = |this: &mut Self, guess: &Guess, found: &[Type]| {
            let path = this.types.id_path(guess.id);
            let [declared, used] =
                [found, &guess.parameters].map(|arguments| this.named_type(path, arguments));
            let all = found
                .iter()
                .zip(&guess.parameters)
                .try_for_each(|(&found, &used)| this.unify(used, found));
            all.map_err(|_| ClassProblem::Irregular { declared, used }.at(span))
        };
        let path = self.types.id_path(member.object.id);
        let (found, closed) = self.class_instance(parameters, ty);
        let (object, end) =
            (self.named_type(path, &member.object.parameters), self.new_type(Shape::Nil));
        agree(self, "", closed.signature().self_row, end)?;
        agree_on_parameters(self, &member.object, &found)?;
        agree(self, "", closed.signature().self_type, object)?;
        self.name_object(member, parameters, ty);

        let (found, open) = self.class_instance(parameters, ty);
        agree_on_parameters(self, &member.open_object, &found)?;
        agree(self, "#", open.signature().self_type, member.open_object.ty)?;
        let constructor = self.constructor_type(&closed, object);
        agree(self, "new ", constructor, member.constructor)?;

        // The later classes of the group can now inherit from this one.
        let declared = self.declaration_of(member, parameters.to_vec(), ty.clone());
        self.define_class(member, declared);
        for id in member.ids() {
            self.classes.unfinished.remove(&self.types.id_path(id));
        }
        let (open_parameters, open) = self.class_instance(parameters, ty);
        self.name_object(member, &open_parameters, &open);
        let open = Guess {
            id: member.open_object.id,
            parameters: open_parameters,
            ty: open.signature().self_type,
        };
        let (parameters, ty) = self.class_instance(parameters, ty);
        Ok((self.declaration_of(member, parameters, ty), open))
    }

    /// Lets the type of `self` be printed as `#c`.
    fn name_object(&mut self, member: &Member, parameters: &[Type], class: &ClassType) {
        let object = class.signature().self_type;
        let Shape::Object(methods, _) = *self.types.shape(object) else { return };
        let arguments = [&[self.types.methods(object).1], parameters].concat().into();
        let name = Abbreviation { path: self.types.id_path(member.object.id), arguments };
        self.types.set_shape(object, Shape::Object(methods, Some(name.into())));
    }

    /// A tag in a parameter's constraint cannot be left with several types for its argument.
    fn collapse_conjunctions(&mut self, parameters: &[Type], span: Span) -> Result<()> {
        for ty in self.types.reachable(parameters) {
            let Shape::Variant(_) = self.types.shape(ty) else { continue };
            for (name, tag) in self.types.row(ty).tags {
                let Tag::Possible(tag) = tag else { continue };
                let all =
                    tag.arguments.windows(2).try_for_each(|pair| self.unify(pair[0], pair[1]));
                all.map_err(|_| ClassProblem::Conjunction(name).at(span))?;
            }
        }
        Ok(())
    }

    /// Every variable must be generic, and those of public methods must come from the parameters.
    fn check_class_variables(
        &mut self,
        member: &Member,
        declared: &ClassDeclaration,
    ) -> Result<()> {
        let all = [
            declared.parameters.clone(),
            declared.ty.all_types(),
            Vec::from_iter(declared.constructor),
        ]
        .concat();
        for ty in all {
            if !self.weak_variables(ty).is_empty() {
                return Err(ClassProblem::Weak(ty).at(member.name.span));
            }
        }
        let signature = declared.ty.signature();
        let bound = [&declared.parameters[..], &[signature.self_row]].concat();
        for (name, method) in
            signature.methods.iter().filter(|(_, method)| method.private.is_none())
        {
            if self.unbound_variable(&bound, &[method.ty]).is_some() {
                return Err(
                    ClassProblem::UnboundVariable(name.clone(), method.ty).at(member.name.span)
                );
            }
        }
        Ok(())
    }

    /// `(self :> c)` is right if the object of any heir is a `c`.
    fn check_coercion(&mut self, member: &Member, open: &Guess) -> Result<()> {
        let Some(span) = member.coercion else { return Ok(()) };
        let [heir, own] = [open, &member.object]
            .map(|guess| self.instances(&[&[guess.ty], &guess.parameters[..]].concat()));
        let same_parameters = heir
            .iter()
            .zip(&own)
            .skip(1)
            .try_for_each(|(&first, &second)| self.unify(first, second));
        let is_subtype = same_parameters.and_then(|()| self.subtype(heir[0], own[0])).is_ok();
        if is_subtype && self.types.is_variable(self.types.methods(heir[0]).1) {
            return Ok(());
        }
        Err(ClassProblem::SelfCoercion(member.name.name.clone()).at(span))
    }
}

impl Member<'_> {
    fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        self.class.into_iter().chain([self.class_type, self.object.id, self.open_object.id])
    }
}

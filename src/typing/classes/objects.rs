//! Expressions that make and use objects.

use super::code::Offset;
use super::{Ancestor, Body, COPIED, ObjectVariable, value_name};
use crate::core::{Constant, Expr, ExprKind, Statement, VariableId};
use crate::source::{Name, Span};
use crate::syntax::ast::{self, Ident, ObjectExpr};
use crate::typing::checker::Checker;
use crate::typing::declared::ClassType;
use crate::typing::env::{Entry, Env, Namespace};
use crate::typing::errors::classes::{ClassProblem, Member};
use crate::typing::errors::{Error, Expected, Result, Subject, check_distinct};
use crate::typing::infer::build::{block, cast};
use crate::typing::solve::Copier;
use crate::typing::types::{GENERIC, Path, PathKind, Shape, Storage, Type, hash_of_name};
use std::rc::Rc;

impl Checker<'_> {
    pub fn object_expression(&mut self, env: &Env, expr: &ObjectExpr, span: Span) -> Result<Expr> {
        match expr {
            ObjectExpr::Immediate(body) => self.immediate_object(env, body, span),
            ObjectExpr::New(class) => self.new_object(env, class, span),
            ObjectExpr::Send(receiver, method) => self.send(env, receiver, method, span),
            ObjectExpr::Assign(name, value) => self.assign_variable(env, name, value, span),
            ObjectExpr::Copy(fields) => self.copy_object(env, fields, span),
        }
    }

    pub fn object_variable(&mut self, meaning: &ObjectVariable, name: &Ident) -> Result<Expr> {
        let span = name.span;
        let (body, offset, ty) = match meaning {
            ObjectVariable::This(body) => return Ok(self.read(body.this.get(), span)),
            ObjectVariable::Instance(body) => {
                let ty = body.signature.borrow().variables[&name.name].ty;
                (body, self.member_offset(body, Member::Variable, &name.name, span)?, ty)
            }
            ObjectVariable::Captured(body, variable) => {
                (body, self.capture(body, *variable, span)?, self.variables[*variable].ty)
            }
            ObjectVariable::Ancestor(..) => {
                return Err(ClassProblem::BareAncestor(name.name.clone()).at(span));
            }
            ObjectVariable::Unborn(noun) => {
                return Err(ClassProblem::OutsideMethod(noun, name.name.clone()).at(span));
            }
        };
        let ty = self.instance(ty);
        self.get_field(body.this.get(), offset, ty, span)
    }

    /// Whether this is `(self :> c)` within the class `c`, which is checked once `c` is known.
    pub fn coerce_self(&mut self, value: &Expr, target: Type, span: Span) -> bool {
        let (is_self, head) = (self.body_of(value).is_some(), self.types.head(target));
        let class =
            self.classes.coercions.last_mut().filter(|(path, _)| is_self && head == Some(*path));
        class.map(|(_, place)| place.get_or_insert(span)).is_some()
    }

    /// The body that `value` is the `self` of.
    fn body_of(&self, value: &Expr) -> Option<Rc<Body>> {
        let ExprKind::Variable(variable) = &value.kind else { return None };
        self.classes.selves.get(variable).cloned()
    }

    fn object_entry(&mut self, env: &Env, name: &Name) -> Option<Rc<ObjectVariable>> {
        match self.find(env, Namespace::Value, name)? {
            Entry::ObjectVariable(meaning) => Some(meaning),
            _ => None,
        }
    }

    pub(super) fn member_offset(
        &mut self,
        body: &Body,
        member: Member,
        name: &Name,
        span: Span,
    ) -> Result<Offset> {
        self.offset(&mut body.layout.borrow_mut(), member, name, span)
    }

    /// The field in which each object keeps `variable`.
    fn capture(&mut self, body: &Body, variable: VariableId, span: Span) -> Result<Offset> {
        if let Some(&(_, offset)) =
            body.captured.borrow().iter().find(|(other, _)| *other == variable)
        {
            return Ok(offset);
        }
        let mut layout = body.layout.borrow_mut();
        let builder = layout.builder.expect("only a class has parameters");
        let request = self.object_call("new_variable", vec![self.read(builder, span)], span)?;
        let offset = Offset::Held(self.save("captured", request, &mut layout.requests));
        body.captured.borrow_mut().push((variable, offset));
        Ok(offset)
    }

    /// The value that the class at `path` is.
    pub(super) fn class_value(&mut self, path: Path, span: Span) -> Expr {
        let name = value_name(self.types.path_name(path));
        let module = match *self.types.path_kind(path) {
            PathKind::Id(id) => match self.types.ids[id].storage {
                Storage::MemberOf(module) => module,
                _ => return self.read(self.classes.values[&id], span),
            },
            PathKind::Dot(module, _) => self.normalise_module(module),
            PathKind::Apply(..) | PathKind::Inline(..) => unreachable!("a class has a name"),
        };
        Expr {
            kind: ExprKind::Member(self.core_module_path(module), name),
            ty: self.class_value_type(),
            span,
        }
    }

    pub(super) fn class_value_type(&mut self) -> Type {
        let [parameter, result] = [self.uniform_type(), self.uniform_type()];
        self.arrow_type(ast::Label::None, parameter, result)
    }

    pub(super) fn lookup_class(&mut self, env: &Env, name: &ast::Path) -> Result<Path> {
        Ok(self.lookup(env, Namespace::Class, name)?.path().expect("a class has a path"))
    }

    fn new_object(&mut self, env: &Env, name: &ast::Path, span: Span) -> Result<Expr> {
        let path = self.lookup_class(env, name)?;
        let declared = self.class_declaration(Namespace::Class, path, span)?;
        let Some(constructor) = declared.constructor else {
            return Err(ClassProblem::VirtualClass(name.last.name.clone(), declared.span).at(span));
        };
        if let ClassType::Arrow(..) = declared.ty.expanded() {
            self.judge(span, true);
        }
        let (class, ty) = (self.class_value(path, span), self.instance(constructor));
        let maker = self.object_call("maker", vec![class], span)?;
        let no_heir = self.no_heir(span);
        Ok(self.call_code(maker, no_heir, ty, span))
    }

    /// What a class is given when the object is its own to make.
    pub(super) fn no_heir(&mut self, span: Span) -> Expr {
        let zero = self.int_expr(0, span);
        self.uniform(zero)
    }

    fn send(
        &mut self,
        env: &Env,
        receiver: &ast::Expr,
        method: &Ident,
        span: Span,
    ) -> Result<Expr> {
        self.classes.sends.insert(span);
        if let ast::ExprKind::Variable(path) = &receiver.kind
            && path.modules.is_empty()
            && let Some(ObjectVariable::Ancestor(body, ancestor)) =
                self.object_entry(env, &path.last.name).as_deref()
        {
            return self.send_to_ancestor(body, ancestor, method, span);
        }
        let receiver = self.infer(env, receiver)?;
        let (body, receiver_type) = (self.body_of(&receiver), receiver.ty);
        let ty = match &body {
            Some(body) => self.own_method(body, method)?,
            None => self.public_method(receiver_type, method)?,
        };
        let ty = self.method_instance(ty, span)?;
        let mut statements = Vec::new();
        let receiver = self.uniform(receiver);
        let object = self.save("receiver", receiver, &mut statements);
        let code = match &body {
            Some(body) => {
                let offset = self.member_offset(body, Member::Method, &method.name, span)?;
                let arguments = vec![self.read(object, span), self.offset_expr(offset, span)];
                self.object_call("method_at", arguments, span)?
            }
            None => {
                self.classes.sent_labels.insert(Constant::Int(hash_of_name(&method.name).into()));
                let arguments = vec![
                    self.read(object, span),
                    self.int_expr(hash_of_name(&method.name).into(), span),
                ];
                self.object_call("find_method", arguments, span)?
            }
        };
        Ok(block(
            statements,
            self.call_method(&method.name, code, self.read(object, span), ty),
            span,
        ))
    }

    fn public_method(&mut self, object: Type, method: &Ident) -> Result<Type> {
        match self.method_of_abbreviation(object, &method.name) {
            Some(ty) => Ok(ty),
            None => {
                self.method_type(object, &method.name).map_err(|_| self.no_method(object, method))
            }
        }
    }

    /// Copies the type of one method, where expanding `object` would copy them all.
    fn method_of_abbreviation(&mut self, object: Type, name: &Name) -> Option<Type> {
        let declared = self.types.head(object).and_then(|path| self.type_declaration(path))?;
        let whole = self.types.resolve(declared.manifest.filter(|_| !declared.is_private)?);
        if !matches!(self.types.shape(whole), Shape::Object(..))
            || self.types.level(whole) != GENERIC
        {
            return None;
        }
        let method = self.types.methods(whole).0.into_iter().find(|method| method.name == *name)?;
        let (mut copier, arguments) =
            (Copier::instance(self.types.level(object)), self.types.parts(object));
        copier.replace(whole, object);
        self.substitute(&mut copier, &declared.parameters, method.ty, &arguments).ok()
    }

    fn no_method(&mut self, ty: Type, method: &Ident) -> Error {
        let object = self.expand(ty);
        let is_object = matches!(self.types.shape(object), Shape::Object(..));
        let known =
            is_object.then(|| self.types.methods(object).0.into_iter().map(|it| it.name).collect());
        ClassProblem::NoMethod { name: method.name.clone(), ty, known }.at(method.span)
    }

    /// The type of a method of `self`. A virtual class need not declare it.
    fn own_method(&mut self, body: &Body, method: &Ident) -> Result<Type> {
        let mut signature = body.signature.borrow_mut();
        if let Some(known) = signature.methods.get(&method.name) {
            return Ok(known.ty);
        } else if !body.is_virtual {
            let known = Some(signature.methods_that(|_| true));
            return Err(ClassProblem::NoMethod {
                name: method.name.clone(),
                ty: signature.self_type,
                known,
            }
            .at(method.span));
        }
        let ty = self.fresh_type();
        self.add_method(&mut signature, &method.name, ty, (true, true), method.span)?;
        Ok(ty)
    }

    /// A method whose type is not yet known is taken to be monomorphic.
    pub(super) fn method_instance(&mut self, method: Type, span: Span) -> Result<Type> {
        if self.types.is_variable(method) {
            let body = self.fresh_type();
            let poly = self.new_type(Shape::Poly(body, Default::default()));
            self.require(Subject::Expression, span, poly, Expected::inferred(method))?;
        }
        let (_, ty) = self.instance_poly(method, false);
        Ok(self.instance(ty))
    }

    fn send_to_ancestor(
        &mut self,
        body: &Body,
        ancestor: &Ancestor,
        method: &Ident,
        span: Span,
    ) -> Result<Expr> {
        if !ancestor.methods.contains(&method.name) {
            return Err(ClassProblem::NotInherited(method.name.clone(), ancestor.methods.clone())
                .at(method.span));
        }
        let ty = self.own_method(body, method)?;
        let ty = self.method_instance(ty, span)?;
        let offset = self.member_offset(body, Member::Method, &method.name, span)?;
        let builder = body.layout.borrow().builder.expect("what inherits has a builder");
        let arguments = vec![self.read(builder, span), self.offset_expr(offset, span)];
        let current = self.object_call("current_method", arguments, span)?;
        let saved = self.save(&method.name, current, &mut ancestor.saved.borrow_mut());
        Ok(self.call_method(
            &method.name,
            self.read(saved, span),
            self.read(body.this.get(), span),
            ty,
        ))
    }

    fn assign_variable(
        &mut self,
        env: &Env,
        name: &Ident,
        value: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let meaning = self.object_entry(env, &name.name);
        let body = match meaning.as_deref() {
            Some(ObjectVariable::Instance(body)) => body,
            Some(unborn @ ObjectVariable::Unborn(_)) => return self.object_variable(unborn, name),
            _ => return Err(ClassProblem::NotAssignable.at(name.span)),
        };
        if !body.signature.borrow().variables[&name.name].is_mutable {
            return Err(ClassProblem::Immutable(name.name.clone()).at(name.span));
        }
        self.store(env, body, body.this.get(), name, value, span)
    }

    /// Sets an instance variable of `object`.
    fn store(
        &mut self,
        env: &Env,
        body: &Body,
        object: VariableId,
        name: &Ident,
        value: &ast::Expr,
        span: Span,
    ) -> Result<Expr> {
        let ty = body.signature.borrow().variables[&name.name].ty;
        let value = self.check(env, value, Expected::inferred(ty))?;
        let offset = self.member_offset(body, Member::Variable, &name.name, span)?;
        self.set_field(object, offset, value, span)
    }

    fn copy_object(
        &mut self,
        env: &Env,
        fields: &[(Ident, ast::Expr)],
        span: Span,
    ) -> Result<Expr> {
        let meaning = self.object_entry(env, &COPIED.into());
        let Some(ObjectVariable::This(body)) = meaning.as_deref() else {
            return Err(ClassProblem::CopyOutsideMethod.at(span));
        };
        let original = self.read(body.this.get(), span);
        let (ty, mut statements) = (original.ty, Vec::new());
        let copy = self.object_call("copy", vec![original], span)?;
        let copy = self.save("copy", cast(copy, ty), &mut statements);
        check_distinct(fields.iter().map(|(name, _)| name), "instance variable")?;
        for (name, value) in fields {
            if !body.signature.borrow().variables.contains_key(&name.name) {
                let known = body.signature.borrow().variables_that(|_| true);
                return Err(ClassProblem::NoVariable(name.name.clone(), known).at(name.span));
            }
            statements.push(Statement::Eval(self.store(env, body, copy, name, value, span)?));
        }
        Ok(block(statements, self.read(copy, span), span))
    }
}

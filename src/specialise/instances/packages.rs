//! First-class modules, which are uniform records.
//!
//! ```text
//! let p = (module M : sig val x : int val y : float end)        let p = (M.x, M.y)
//! let f (module N : S) = N.y                               =>   let f n = n.1
//! ```
//!
//! A functor among the members is a function. An extension is a record of the functions that make
//! and match it, so the exception itself keeps its own layout.

use super::Instantiator;
use super::modules::{ConstructorValue, ModuleValue};
use crate::core::*;
use crate::source::Name;
use crate::specialise::{Ground, Grounds};
use std::rc::Rc;

/// The fields of a packed extension. `MAKE` takes a record of the arguments, and `MATCH` gives one
/// under a tag. `SETTERS` has a function for each mutable field.
const MAKE: usize = 0;
const MATCH: usize = 1;
const SLOT: usize = 2;
const SETTERS: usize = 3;
const EXTENSION_SIZE: usize = 4;

/// A value inside a package: a variable, and then a field of a record of some size at each step.
#[derive(Clone)]
pub struct Packed {
    root: VariableId,
    steps: Vec<(usize, usize)>,
    /// The number of arguments, for an extension.
    arity: usize,
}

impl Packed {
    pub fn new(root: VariableId) -> Self {
        Self { root, steps: Vec::new(), arity: 0 }
    }

    fn field(&self, index: usize, size: usize) -> Self {
        Self { steps: [&self.steps[..], &[(index, size)]].concat(), ..*self }
    }

    pub fn member<'s>(
        &self,
        shape: &'s Shape,
        name: &Name,
        is_wanted: fn(&Member) -> bool,
    ) -> Option<(Self, &'s Member)> {
        let Shape::Structure(members) = shape else { return None };
        let index = members.iter().position(|(it, member)| it == name && is_wanted(member))?;
        let (_, member) = &members[index];
        let arity = if let Member::Extension(arity) = member { *arity } else { 0 };
        Some((Self { arity, ..self.field(index, members.len()) }, member))
    }
}

impl<'a> Instantiator<'a> {
    pub(super) fn unpack(&mut self, package: Expr, shape: &Rc<Shape>) -> ModuleValue<'a> {
        let package = self.cast(package, Grounds::UNIFORM);
        ModuleValue::Packed(Packed::new(self.bind("package", package)), shape.clone())
    }

    pub(super) fn read_packed(&mut self, packed: &Packed) -> Expr {
        let mut value = self.variable(packed.root);
        for &(index, size) in &packed.steps {
            let case = self.grounds.tuple_case(size);
            value = self.node(ExprKind::Field(Box::new(value), case, index), Grounds::UNIFORM);
        }
        value
    }

    pub(super) fn pack(&mut self, module: &ModuleValue<'a>, shape: &Shape) -> Expr {
        let module = self.follow(module);
        match (shape, &module) {
            (_, ModuleValue::Packed(packed, own)) if **own == *shape => self.read_packed(packed),
            (Shape::Structure(members), _) => {
                let fields = members.iter().map(|(name, it)| self.pack_member(&module, name, it));
                let fields = fields.collect();
                self.record(fields)
            }
            (Shape::Functor(parameter, result), _) => {
                let variable = self.new_variable("argument".into(), Grounds::UNIFORM);
                let argument = ModuleValue::Packed(Packed::new(variable), parameter.clone());
                let apply = |this: &mut Self| {
                    let applied = this.apply_functor(&module, &argument);
                    this.pack(&applied, result)
                };
                let body = self.repeated(|this| this.block(apply));
                self.function(&[variable], body, Inline::Auto)
            }
            (Shape::Abstract, _) => {
                self.refuse_unknown_module();
                self.unit()
            }
        }
    }

    fn pack_member(&mut self, module: &ModuleValue<'a>, name: &Name, member: &Member) -> Expr {
        match member {
            Member::Value => self.value_member(module, name, Grounds::UNIFORM),
            Member::Module(shape) => self.pack(&self.module_member(module, name), shape),
            Member::Extension(_) => match self.extension_member(module, name) {
                ConstructorValue::Packed(packed) => self.read_packed(&packed),
                known @ ConstructorValue::Known(case, _) => {
                    let (make, matcher) = (self.maker(case), self.matcher(case));
                    let fields = vec![make, matcher, self.slot(&known), self.setters(case)];
                    self.record(fields)
                }
            },
        }
    }

    pub(super) fn apply_packed(&mut self, functor: &ModuleValue<'a>, argument: &ModuleValue<'a>) -> ModuleValue<'a> {
        if let ModuleValue::Packed(packed, shape) = functor
            && let Shape::Functor(parameter, result) = &**shape
        {
            let (function, argument) = (self.read_packed(packed), self.pack(argument, parameter));
            let package = self.apply(function, vec![argument], Grounds::UNIFORM);
            return self.unpack(package, result);
        }
        self.refuse_unknown_module();
        ModuleValue::Missing
    }

    fn maker(&mut self, case: ConstructorId) -> Expr {
        let (arity, arguments) = (self.grounds.case(case).arity(), self.temporaries(&[Grounds::UNIFORM]));
        let record = Packed::new(arguments[0]);
        let fields = (0..arity).map(|index| self.read_packed(&record.field(index, arity))).collect();
        let body = self.node(ExprKind::Construct(case, fields), Grounds::EXTENSIBLE);
        self.function(&arguments, body, Inline::Auto)
    }

    fn matcher(&mut self, case: ConstructorId) -> Expr {
        let value = self.temporaries(&[Grounds::EXTENSIBLE]);
        let fields = self.temporaries(&self.grounds.fields(Grounds::EXTENSIBLE, case));
        let binders = fields.iter().map(|&it| self.binder(it)).collect();
        let fields = self.variable_all(&fields);
        let (found, other) = (self.found_tag(), self.grounds.tag_case("Other", 1, 0));
        let found = ExprKind::Construct(found, vec![self.record(fields)]);
        let arms = [(PatternKind::Construct(case, binders), found), (PatternKind::Any, ExprKind::Construct(other, Vec::new()))];
        let arms = arms.map(|(pattern, body)| (self.uniform_pattern(pattern), self.node(body, Grounds::UNIFORM)));
        let scrutinee = self.variable(value[0]);
        let body = self.matching(scrutinee, arms.into(), Grounds::UNIFORM);
        self.function(&value, body, Inline::Auto)
    }

    fn found_tag(&mut self) -> ConstructorId {
        self.grounds.tag_case("Found", 0, 1)
    }

    fn setters(&mut self, case: ConstructorId) -> Expr {
        let mut setters = Vec::new();
        for (field, &is_mutable) in self.grounds.case(case).is_mutable.clone().iter().enumerate() {
            if !is_mutable {
                setters.push(self.unit());
                continue;
            }
            let parameters = self.temporaries(&[Grounds::EXTENSIBLE, Grounds::UNIFORM]);
            let [owner, value] = [0, 1].map(|it| Box::new(self.variable(parameters[it])));
            let body = self.node(ExprKind::SetField(owner, case, field, value), Grounds::UNIT);
            setters.push(self.function(&parameters, body, Inline::Auto));
        }
        self.record(setters)
    }

    pub(super) fn construct_packed(&mut self, extension: &Packed, fields: Vec<Expr>) -> Expr {
        let (make, arguments) = (self.read_packed(&extension.field(MAKE, EXTENSION_SIZE)), self.record(fields));
        self.apply(make, vec![arguments], Grounds::EXTENSIBLE)
    }

    pub(super) fn packed_pattern(&mut self, extension: &Packed, fields: Vec<Pattern>) -> PatternKind {
        let matcher = self.read_packed(&extension.field(MATCH, EXTENSION_SIZE));
        let (record, found) = (self.grounds.tuple_case(fields.len()), self.found_tag());
        let record = self.uniform_pattern(PatternKind::Construct(record, fields));
        let found = self.uniform_pattern(PatternKind::Construct(found, vec![record]));
        PatternKind::View(Box::new(matcher), Box::new(found))
    }

    pub(super) fn packed_field(&mut self, extension: &Packed, owner: Expr, field: usize, ty: Ground) -> Expr {
        let variable = self.temporaries(&[ty])[0];
        let mut fields: Vec<_> = (0..extension.arity).map(|_| self.uniform_pattern(PatternKind::Any)).collect();
        fields[field] = self.binder(variable);
        let pattern = self.packed_pattern(extension, fields);
        let arm = (self.uniform_pattern(pattern), self.variable(variable));
        self.matching(owner, vec![arm], ty)
    }

    pub(super) fn set_packed_field(&mut self, extension: &Packed, owner: Expr, field: usize, value: Expr) -> Expr {
        let setters = extension.field(SETTERS, EXTENSION_SIZE);
        let setter = self.read_packed(&setters.field(field, extension.arity));
        self.apply(setter, vec![owner, value], Grounds::UNIT)
    }

    pub(super) fn packed_slot(&mut self, extension: &Packed) -> Expr {
        self.read_packed(&extension.field(SLOT, EXTENSION_SIZE))
    }
}
